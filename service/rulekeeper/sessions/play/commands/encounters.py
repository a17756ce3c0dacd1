"""The commands on an encounter: starting it, changing who is in it, ending a turn, and ending it."""

from pydantic import Field

from rulekeeper.engine import Model, Sheet, SheetId
from rulekeeper.engine.match.progress import Progress
from rulekeeper.engine.match.state import State
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventKind
from rulekeeper.sessions.play.state.matches import encounter_state, keep, state_of
from rulekeeper.sessions.play.state.seats import forbidden
from rulekeeper.sessions.play.state.situation import SessionEncounter, SheetIds
from rulekeeper.sessions.play.state.snapshot import Snapshot


class EncounterStartInput(Model):
    """Who fights."""

    sheet_ids: tuple[SheetId, ...] = Field(min_length=2, max_length=caps.SHEETS.value)
    """Sheets of one game, on both sides."""


class EncounterUpdateInput(Model):
    """Who joins the encounter, and who leaves it."""

    add: SheetIds = ()
    """The sheets that join."""
    remove: SheetIds = ()
    """The sheets that leave."""


class TurnEndInput(Model):
    """A turn that is ended with no action."""

    sheet_id: SheetId
    """The sheet whose turn it is."""


class EncounterResult(Model):
    """An encounter after a change."""

    encounter: SessionEncounter | None
    """The encounter, or null if it is over."""


def start(snapshot: Snapshot, request: EncounterStartInput) -> Change:
    """Begin a fight, in which the session keeps the round and the turn. For the GM."""
    snapshot.require_gm("start an encounter")
    sheets = snapshot.find_sheets(request.sheet_ids, "sheetIds")
    summary = f"An encounter begins: {_names(sheets)}."
    change = Change(snapshot).log({"kind": EventKind.ENCOUNTER_STARTED, "summary": summary})
    begin(change, sheets)
    return change


def begin(change: Change, sheets: list[Sheet]) -> None:
    snapshot = change.snapshot
    if change.situation.encounter:
        raise _violation("An encounter is under way. End it first.")
    snapshot.require_on_stage(sheets, "sheetIds")
    change.put_situation(aftermath=None)
    state = state_of(change, snapshot.models.system_of(sheets[0]), sheets)
    progress = Progress(state)
    progress.begin_encounter(sheets, snapshot.revision, "sheetIds")
    keep(change, state, progress)


def update(snapshot: Snapshot, request: EncounterUpdateInput) -> Change:
    """Add sheets to the encounter, or take them out of it. For the GM."""
    snapshot.require_gm("change an encounter")
    state = _current(snapshot)
    if both := set(request.add) & set(request.remove):
        raise _violation(f'The sheet "{min(both)}" cannot both join and leave.', "remove")
    joining = [each for each in snapshot.find_sheets(request.add, "add") if not state.fights(each.id)]
    leaving = [each for each in snapshot.find_sheets(request.remove, "remove") if state.fights(each.id)]
    if not joining and not leaving:
        raise _violation(
            "This changes nothing: add a sheet that is not in the encounter, or remove one that is."
        )
    snapshot.require_on_stage(joining, "add")

    news = [
        f"{verb} the encounter: {_names(who)}."
        for verb, who in (("Joining", joining), ("Leaving", leaving))
        if who
    ]
    change = Change(snapshot).log({"kind": EventKind.ENCOUNTER_UPDATED, "summary": " ".join(news)})
    state = state_of(change, state.system, joining)
    progress = Progress(state)
    progress.change_encounter(joining, leaving)
    keep(change, state, progress)
    return change


def end(snapshot: Snapshot, _: None) -> Change:
    """End the encounter before a side has fallen. For the GM."""
    snapshot.require_gm("end an encounter")
    state = _current(snapshot)
    change = Change(snapshot).log({"kind": EventKind.ENCOUNTER_ENDED, "summary": "The encounter is over."})
    progress = Progress(state)
    progress.end_encounter()
    keep(change, state, progress)
    return change


def end_turn(snapshot: Snapshot, request: TurnEndInput) -> Change:
    """End a sheet's turn with no action. For its holder or the GM."""
    sheet = snapshot.find_sheet(request.sheet_id, "sheetId")
    if not snapshot.seat.owns(sheet.id):
        raise forbidden(f"This seat does not own {sheet.name}.", "sheetId")
    state = _current(snapshot)
    change = Change(snapshot).log(
        {"kind": EventKind.TURN_ENDED, "summary": f"{sheet.name}'s turn ends.", "sheetId": request.sheet_id}
    )
    progress = Progress(state)
    progress.end_turn(sheet)
    keep(change, state, progress)
    return change


def _current(snapshot: Snapshot) -> State:
    if state := encounter_state(Change(snapshot)):
        return state
    if encounter := snapshot.situation.encounter:
        raise Refusal(ErrorCode.UNAVAILABLE, f"This server lacks the encounter's game, {encounter.system}.")
    raise _violation("No encounter is under way.")


def _names(sheets: list[Sheet]) -> str:
    return ", ".join(sheet.name for sheet in sheets)


def _violation(message: str, field: str | None = None) -> Refusal:
    return Refusal(ErrorCode.RULE_VIOLATION, message, field)
