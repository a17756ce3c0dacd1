"""Staging and deleting a session's sheets, and what a direct edit of one entails."""

from rulekeeper.engine import Model, Sheet, fold
from rulekeeper.engine.data.roles import is_hidden
from rulekeeper.engine.data.secrecy import public_json
from rulekeeper.engine.data.sheets import SheetId
from rulekeeper.engine.rules.payloads import summarize
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.commands.automating import follow_automated_parts
from rulekeeper.sessions.play.commands.sheet_edits import renamed_parts
from rulekeeper.sessions.play.rostering import named_for_stage
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventBody, EventKind
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.differences import differences


class SheetDeleteInput(Model):
    """The sheet to delete."""

    sheet_id: SheetId
    """The sheet."""


class SheetDeleteResult(Model):
    """A sheet that is gone."""

    sheet_id: SheetId
    """The id that it had."""


class SheetStageInput(SheetDeleteInput):
    """A sheet to take off stage, or to bring on."""

    off_stage: bool
    """Whether no other seat is to know that it exists."""


class SheetStageResult(Model):
    """A sheet that was taken off stage, or brought on."""

    sheet_id: SheetId
    """The sheet."""


def stage(snapshot: Snapshot, request: SheetStageInput) -> Change:
    """Take a sheet off stage, where no other seat learns that it exists, or bring it on. For the GM."""
    snapshot.require_gm("move a sheet on or off stage")
    change, sheet = Change(snapshot), snapshot.find_sheet(request.sheet_id, "sheetId")
    sheet = write_sheet(change, sheet, sheet, off_stage=request.off_stage)
    summary = f"{sheet.name} {'leaves' if request.off_stage else 'enters'} the scene."
    event: EventBody = {"kind": EventKind.SHEET_STAGED, "summary": summary, "sheetId": request.sheet_id}
    return change.log(event, is_secret=request.off_stage and request.sheet_id in snapshot.situation.off_stage)


def delete(snapshot: Snapshot, request: SheetDeleteInput) -> Change:
    """Remove a sheet, and every seat's hold on it. For the GM."""
    snapshot.require_gm("delete a sheet")
    change, gone = Change(snapshot), request.sheet_id
    snapshot.need([parts.sheet(gone), parts.stamp(gone), parts.SHEET_IDS, parts.SEAT_IDS, parts.ROSTER])
    sheet = snapshot.find_sheet(gone, "sheetId")
    remove_sheet(change, gone)
    event: EventBody = {
        "kind": EventKind.SHEET_DELETED,
        "summary": f"The GM removed {sheet.name}.",
        "sheetId": gone,
    }
    return change.log(event, is_secret=gone in snapshot.situation.off_stage)


def remove_sheet(change: Change, gone: str) -> None:
    change.delete_sheet(gone)
    for seat_id in change.snapshot.seats():
        seat = change.get(parts.seat(seat_id))
        if seat and seat.names(gone):
            holdings = [each for each in seat.holdings if each.sheet_id != gone]
            consents = [each for each in seat.consents if each.sheet_id != gone]
            change.put_seat(seat.but(holdings=holdings, consents=consents))


def require_unused(change: Change, sheet: Sheet) -> None:
    """Refuse to take off stage a sheet that other seats would still see named."""
    situation, cause = change.situation, None
    if situation.encounter and sheet.id in situation.encounter.sheet_ids:
        cause = "it is in the encounter"
    elif any(sheet.id in each.named for each in situation.requests):
        cause = "an open request names it"
    elif seats := [seat for seat in change.snapshot.seats().values() if seat.names(sheet.id)]:
        cause = f"{seats[0].name} holds it, or has a consent for it"
    if cause:
        raise Refusal(ErrorCode.RULE_VIOLATION, f"{sheet.name} cannot go off stage: {cause}.", "offStage")


def write_sheet(
    change: Change, before: Sheet | None, sheet: Sheet, *, off_stage: bool | None = None
) -> Sheet:
    """Add a sheet, or put it in the place of `before`. Gives it as it is stored, perhaps with a number."""
    was_off_stage = sheet.id in change.situation.off_stage
    off_stage = was_off_stage if off_stage is None else off_stage
    if off_stage:
        require_unused(change, sheet)
    elif was_off_stage or before is None or before.name != sheet.name:
        sheet = named_for_stage(change, sheet, before)
    if before:
        change.put_sheet(sheet)
    else:
        change.add_sheet(sheet)
    change.set_off_stage(sheet.id or "", off_stage)
    follow_parts(change, before, sheet)
    return sheet


def follow_parts(change: Change, before: Sheet | None, after: Sheet) -> None:
    """Whoever holds a part of a shared sheet goes on holding it under its new name, as does a strategy."""
    renamed = renamed_parts(before, after) if before else {}
    if change.situation.automated and before and before.parts():
        follow_automated_parts(change, after, renamed)
    for seat_id in change.snapshot.seats() if renamed else ():
        seat = change.get(parts.seat(seat_id))
        if seat and seat.names(after.id):
            holdings = [
                each.but(part=renamed.get(fold(each.part), each.part))
                if each.part and each.sheet_id == after.id
                else each
                for each in seat.holdings
            ]
            change.put_seat(seat.but(holdings=holdings))


def log_put(change: Change, before: Sheet | None, sheet: Sheet, deed: str) -> Change:
    """The summary says what changed. For players, that is as far as they could see it before and after."""
    snapshot = change.snapshot
    event: EventBody = {
        "kind": EventKind.SHEET_PUT,
        "summary": f"{deed}.",
        "sheetId": sheet.id or "",
        "sheet": {snapshot.models.kind_of(sheet): sheet.as_json()},
    }
    is_secret = sheet.id in change.situation.off_stage
    if before and type(before) is type(sheet) and (changed := differences(before.as_json(), sheet.as_json())):
        event["summary"] = f"{deed}: {changed.removesuffix('.')}."
        seen = "" if sheet.id in snapshot.situation.off_stage else _public_differences(before, sheet)
        if seen != changed and not is_secret:
            told = summarize(f"{deed}: {seen}." if seen else f"{deed}.", [])
            event["playerView"] = {"summary": told, "steps": []}
    return change.log(event, is_secret=is_secret)


def _public_differences(before: Sheet, after: Sheet) -> str:
    if is_hidden(before) or is_hidden(after):
        before, after = before.but(hidden=True), after.but(hidden=True)
    return differences(public_json(before), public_json(after))
