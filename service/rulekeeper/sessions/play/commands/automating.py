"""Letting a sheet play itself, and giving it back to its person."""

from collections.abc import Mapping

from rulekeeper.engine import Concealable, Model, Name, Sheet, SheetId, Strategy, fold, nearest
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventBody, EventKind
from rulekeeper.sessions.play.state.seats import forbidden
from rulekeeper.sessions.play.state.situation import AutomatedSheet
from rulekeeper.sessions.play.state.snapshot import Snapshot


class SheetAutomateInput(Model):
    """A sheet, and how it is to be played."""

    sheet_id: SheetId
    """The sheet."""
    part: Name | None = None
    """One part of a shared sheet. Without it, the whole sheet."""
    strategy: Strategy | None = None
    """How it plays itself. Without one, it goes back to its person."""


class SheetAutomateResult(Model):
    """A sheet whose card says who plays it."""

    sheet_id: SheetId
    """The sheet."""


def automate(snapshot: Snapshot, request: SheetAutomateInput) -> Change:
    """Let `autoPlay` make a sheet's due moves, or stop that. For the GM, or whoever holds the sheet."""
    snapshot.require_player()
    sheet_id, strategy = request.sheet_id, request.strategy
    sheet = snapshot.find_sheet(sheet_id, "sheetId")
    part = request.part and _part_named(sheet, request.part)
    if isinstance(sheet, Concealable):
        snapshot.require_gm(f"say how {sheet.name} plays", "sheetId")
    if not snapshot.seat.owns(sheet_id, part):
        raise forbidden(f"This seat does not play {part or sheet.name}.", "part" if part else "sheetId")

    change, situation = Change(snapshot), snapshot.situation
    strategies = {each: situation.strategy_of(sheet_id, each) for each in sheet.parts() or [None]}
    strategies |= dict.fromkeys([part] if part else strategies, strategy)
    automated = [each for each in situation.automated if each.sheet_id != sheet_id]
    automated += [
        AutomatedSheet(sheet_id=sheet_id, part=each, strategy=how) for each, how in strategies.items() if how
    ]
    caps.AUTOMATED.check(len(automated))
    change.put_situation(automated=automated)
    change.put_sheet(sheet)
    how = f"plays automatically ({strategy.label})" if strategy else "is played by a person"
    event: EventBody = {
        "kind": EventKind.SHEET_AUTOMATED,
        "summary": f"{part or sheet.name} {how}.",
        "sheetId": sheet_id,
    }
    return change.log(event, is_secret=sheet_id in situation.off_stage)


def follow_automated_parts(change: Change, sheet: Sheet, renamed: Mapping[str, str]) -> None:
    """After an edit of a shared sheet. `renamed` has the new names by the old ones, as names are compared."""
    parts, kept = set(map(fold, sheet.parts())), []
    for each in change.situation.automated:
        if each.sheet_id != sheet.id or each.part is None:
            kept.append(each)
        elif fold(part := renamed.get(fold(each.part), each.part)) in parts:
            kept.append(each.but(part=part))
    change.put_situation(automated=kept)


def _part_named(sheet: Sheet, name: str) -> str:
    for part in sheet.parts():
        if fold(part) == fold(name):
            return part
    message = f'{sheet.name} has no part named "{name}".'
    raise Refusal(ErrorCode.NOT_FOUND, message, "part", suggestion=nearest(name, sheet.parts()))
