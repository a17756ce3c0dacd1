"""What a forecast is asked to play, in a form that can go to another process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from rulekeeper.engine import (
    Alternatives,
    Encounter,
    Json,
    Match,
    Model,
    Name,
    Sheet,
    SheetId,
    Strategy,
    System,
    Text,
    fold,
    nearest,
)
from rulekeeper.engine.data.encounter import MOST_FIGHTERS
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.batches import MOST_PLAYS, seed_or_new
from rulekeeper.forecasting.sides import sides_of


class StrategyChoice(Alternatives):
    """The strategy of one side, or of one sheet. A sheet's comes before its side's."""

    exactly_one = (("side", "sheet_id"),)

    side: Name | None = None
    """The side, as a forecast names it."""
    sheet_id: SheetId | None = None
    """The sheet."""
    strategy: Strategy
    """How it plays."""


class Terms(Model):
    """How a fight is to be played."""

    plays: int = Field(default=400, ge=1, le=MOST_PLAYS)
    """How many times. A request plays fewer if its limit on work runs out."""
    seed: Text | None = None
    """Any text. The same seed gives the same figures. Without one, one is made up."""
    strategy: Strategy = Strategy.STRONG
    """How everyone plays who is not in `strategies`."""
    strategies: tuple[StrategyChoice, ...] = Field(default=(), max_length=2 * MOST_FIGHTERS)
    """For single sides or sheets."""


class _WaitingRoll(NamedTuple):
    operation: str
    request: Model
    sheet_id: str
    is_reply: bool
    turn_of: str | None


@dataclass(frozen=True)
class Fight:
    """A match with at least two sides, and how each of its sheets or parts plays."""

    system: System
    sheets: tuple[Sheet, ...]
    encounter: Encounter | None
    house_rules: Model | None
    rolls: tuple[_WaitingRoll, ...]
    sides: dict[str, list[str]]
    strategies: dict[str, Strategy]
    """By sheet id in an encounter, and otherwise by part."""
    seed: str
    plays: int

    @staticmethod
    def of(match: Match, terms: Terms) -> "Fight":
        state = match.state
        sides = sides_of(state)
        if len(sides) < 2 or match.is_over:
            raise _no_two_sides(state)
        if state.encounter is None and len({ids[0] for ids in sides.values()}) > 1:
            raise Refusal(ErrorCode.RULE_VIOLATION, "Each sheet is a whole game. Give one.", "sheets")
        return Fight(
            state.system,
            tuple(state.round.sheets if state.round else state.sheets.values()),
            state.encounter,
            state.house_rules,
            tuple(_waiting_rolls(state)),
            sides,
            _strategies(state, sides, terms),
            seed_or_new(terms.seed),
            terms.plays,
        )

    def start(self) -> Match:
        """It is strict: nobody takes an option that the GM would have to agree to."""
        sheets = {sheet.id or "": sheet for sheet in self.sheets}
        requests = tuple(
            AskedRoll.of(
                self.system.operation_named(name),
                request,
                sheets[sheet_id],
                is_reply=is_reply,
                turn_of=turn_of,
            )._replace(id=f"before.{index}")
            for index, (name, request, sheet_id, is_reply, turn_of) in enumerate(self.rolls)
        )
        return Match(State(self.system, sheets, self.encounter, requests, self.house_rules))


def match_among(sheets: Sequence[Sheet], house_rules: Model | Json | None, system: System | None) -> Match:
    """All who can fight are in an encounter. With none such, one sheet may hold a whole game."""
    match = Match.from_sheets(sheets, house_rules, system=system, fight=False)
    system = match.state.system
    if system.encounters and any(map(system.encounters.side, sheets)):
        return Match.from_sheets(sheets, house_rules, system=system)
    return match


def _no_two_sides(state: State) -> Refusal:
    message = f"A forecast needs two sides, and these sheets of {state.system.rulebook.title} have none."
    if any(sheet.winning_parts() for sheet in state.sheets.values()):
        message = "This game is over, so there is nothing to forecast."
    return Refusal(ErrorCode.RULE_VIOLATION, message, "sheets")


def _waiting_rolls(state: State) -> Iterable[_WaitingRoll]:
    """Those that are part of the fight."""
    for asked in state.requests:
        request = asked.request(state.sheets)
        if asked.operation and request and all(map(state.fights, asked.named)):
            yield _WaitingRoll(asked.operation.name, request, asked.sheet_id, asked.is_reply, asked.turn_of)


def _strategies(state: State, sides: dict[str, list[str]], terms: Terms) -> dict[str, Strategy]:
    members = sides if state.encounter else {part: [part] for part in sides}
    strategies = {each: terms.strategy for ids in members.values() for each in ids}
    by_side = {fold(side): ids for side, ids in members.items()}
    by_sheet = {each: [each] if state.encounter else list(sides) for ids in sides.values() for each in ids}
    for index, choice in sorted(enumerate(terms.strategies), key=lambda each: each[1].side is None):
        chosen = by_side.get(fold(choice.side)) if choice.side else by_sheet.get(choice.sheet_id or "")
        if chosen is None:
            field, names = ("side", list(sides)) if choice.side else ("sheetId", list(by_sheet))
            wanted = choice.side or choice.sheet_id or ""
            message = f'The fight has no "{wanted}". It has: {", ".join(names[:20])}.'
            path = f"strategies[{index}].{field}"
            raise Refusal(ErrorCode.NOT_FOUND, message, path, suggestion=nearest(wanted, names))
        strategies |= dict.fromkeys(chosen, choice.strategy)
    return strategies
