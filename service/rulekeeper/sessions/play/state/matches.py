"""A session's sheets, encounter and requests as the engine's matches, one for each game, and back again."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from rulekeeper.engine import Encounter, EncounterRules, Json, Model, Operation, Sheet, System
from rulekeeper.engine.data.marks import marked
from rulekeeper.engine.data.roles import sheets_in
from rulekeeper.engine.match.aftermath import rewound_for
from rulekeeper.engine.match.progress import Progress
from rulekeeper.engine.match.rounds import Round
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.engine.rules.moves import with_house_rules
from rulekeeper.errors import Refusal
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.models import SessionModels
from rulekeeper.sessions.play.state.situation import RequestKind, StoredRequest


def state_of(change: Change, system: System, sheets: Iterable[Sheet] = ()) -> State:
    """One game as a change leaves it, with these sheets and those of its encounter."""
    situation, models = change.situation, change.snapshot.models
    encounter, aftermath = situation.encounter, situation.aftermath
    if encounter and encounter.system != system.id:
        encounter = aftermath = None
    elif aftermath and aftermath.before.system != system.id:
        aftermath = None
    fighters = change.served_sheets(encounter.sheet_ids) if encounter else []
    return State(
        system,
        {sheet.id: sheet for sheet in (*sheets, *fighters) if sheet.id},
        encounter,
        tuple(_asked_roll(change, each) for each in situation.requests if each.kind is RequestKind.ROLL),
        models.house_rules_of(system, change.header.house_rules),
        change.header.strict,
        aftermath,
    )


def states_of(change: Change, sheets: Iterable[Sheet]) -> dict[str, State]:
    """The same for each game among some sheets, by its id."""
    by_game: dict[System, list[Sheet]] = {}
    for sheet in sheets:
        by_game.setdefault(change.snapshot.models.system_of(sheet), []).append(sheet)
    return {system.id: state_of(change, system, its) for system, its in by_game.items()}


def state_for(change: Change, operation: Operation[Any, Any], request: Model) -> State:
    """All that an action can touch."""
    sheets, situation = sheets_in(request), change.situation
    if operation.redoes and situation.aftermath:
        on_stage = [each for each in situation.aftermath.before.sheet_ids if each not in situation.off_stage]
        sheets += change.served_sheets(on_stage)
    return state_of(change, change.snapshot.models.catalog.systems[operation.system], sheets)


def encounter_state(change: Change) -> State | None:
    """The game of the encounter, if there is one and this server has that game."""
    encounter = change.situation.encounter
    system = encounter and change.snapshot.models.catalog.systems.get(encounter.system)
    return state_of(change, system) if system and system.encounters else None


def keep(change: Change, before: State, progress: Progress) -> None:
    """Write into a change what has come of a step that was taken from `before`, or from an earlier state."""
    after = progress.settled()
    for sheet_id, sheet in after.sheets.items():
        if sheet is not change.get(parts.sheet(sheet_id)):
            change.put_sheet(sheet)
    fields = {
        name: getattr(after, name)
        for name in ("encounter", "aftermath")
        if getattr(after, name) is not getattr(before, name)
    }
    if closed := {each.id for each in before.requests} - {each.id for each in after.requests}:
        fields["requests"] = [each for each in change.situation.requests if each.id not in closed]
    if fields:
        change.put_situation(**fields)
    change.news += progress.news


class MatchStep:
    """An action's way through its game's match. With nothing under way, it only changes sheets."""

    def __init__(self, change: Change, operation: Operation[Any, Any], request: Model) -> None:
        self._change, self._operation, self.request = change, operation, request
        self._states: tuple[State, State] | None = None
        """The present one, and the one on which the action is made."""
        situation = change.situation
        if situation.encounter or situation.requests or situation.aftermath:
            current = state_for(change, operation, request)
            state, self.request = rewound_for(current, operation, request)
            self._states = current, state

    def check(self) -> None:
        if self._states:
            self._states[1].check(self._operation, self.request)

    def keep(self, result: Model, turn_of: str | None, answers: AskedRoll | None) -> None:
        if self._states:
            progress = Progress(self._states[1])
            progress.act(self._operation, self.request, result, turn_of=turn_of, answers=answers)
            keep(self._change, self._states[0], progress)
            return
        stored = {sheet.id: sheet for sheet in sheets_in(self.request) if sheet.id}
        for _, _, sheet in marked(result, Sheet):
            if stored.get(sheet.id, sheet) is not sheet:
                self._change.put_sheet(sheet)


def round_json(current: Round | None) -> Json | None:
    """As a `SessionEncounter`."""
    if current is None:
        return None
    return {
        "system": current.encounter.system,
        "round": current.encounter.round,
        "sheetIds": list(current.encounter.sheet_ids),
        "order": [{"sheetId": sheet.id, "name": sheet.name} for sheet in current.order],
        "turn": current.turn,
    }


def rules_of(models: SessionModels, encounter: Encounter) -> EncounterRules | None:
    """None if this server lacks the game."""
    system = models.catalog.systems.get(encounter.system)
    return system.encounters if system else None


def fights_in(models: SessionModels, encounter: Encounter, sheet: Sheet) -> bool:
    """Whether the sheet is of a kind that can be in this encounter."""
    rules = rules_of(models, encounter)
    return bool(rules and models.system_of(sheet).id == encounter.system and rules.side(sheet))


def _asked_roll(change: Change, stored: StoredRequest) -> AskedRoll:
    models = change.snapshot.models
    operation = models.catalog.operations.get(stored.operation or "")

    def request(_: Mapping[str, Sheet]) -> Model | None:
        """It may name sheets of another game, so they are taken from the change."""
        if operation is None:
            return None
        named = {sheet.id or "": sheet for sheet in change.served_sheets(stored.named)}
        try:
            parsed: Model = operation.parse(orjson.loads(stored.input), named)
        except (Refusal, orjson.JSONDecodeError):
            return None
        system = models.catalog.systems[operation.system]
        return with_house_rules(parsed, models.house_rules_of(system, change.header.house_rules))

    return AskedRoll(
        stored.id,
        stored.sheet_id,
        stored.text,
        operation,
        request,
        stored.named,
        stored.is_reply,
        stored.turn_of,
    )
