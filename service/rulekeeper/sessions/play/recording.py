"""Writing the record of a change, from which come its event's `changes` and its undoing."""

from typing import Any

from rulekeeper.engine import Json, Model, Sheet
from rulekeeper.engine.data.roles import is_hidden
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change, new_id
from rulekeeper.sessions.play.state.events import EventKind, Visibility
from rulekeeper.sessions.play.state.parts import Kind
from rulekeeper.sessions.play.state.records import Record, SeatRecord, SheetRecord
from rulekeeper.sessions.play.views.cards import Place
from rulekeeper.sessions.play.views.filter import sheet_view

_NEVER_UNDONE = (EventKind.SEAT_UPDATED, EventKind.SEAT_REVOKED)


def record(change: Change) -> None:
    snapshot = change.snapshot
    staged = set(snapshot.situation.off_stage) ^ set(change.situation.off_stage)
    fields = {sheet_id: _changed_fields(*each) for sheet_id, each in change.sheets.items()}
    changed = [sheet_id for sheet_id, names in fields.items() if names != set() or sheet_id in staged]
    snapshot.need([parts.stamp(sheet_id) for sheet_id in changed if change.sheets[sheet_id].before])
    # An automated sheet's card has changed. It keeps its stamp, so that its last move can still be undone.
    recorded = fields if change.event["kind"] is EventKind.SHEET_AUTOMATED else changed
    sheets = [_of_sheet(change, sheet_id, fields[sheet_id]) for sheet_id in recorded]
    written: Record = {"seatName": change.seat.name, "sheets": sheets}
    if change.named is not None:
        written["named"] = change.named
    # An undoing has begun its own record.
    written.update(change.logged.get(Kind.RECORD, {}))
    change.logged[Kind.RECORD] = written

    others: Record = (
        {} if change.event["kind"] in _NEVER_UNDONE else _of_situation(change) | _of_seats(change)
    )
    if changed or others:
        stamp = new_id()
        for sheet_id in changed:
            change.writes.setdefault(parts.stamp(sheet_id), stamp)
        if change.event["kind"] not in _NEVER_UNDONE:
            written.update(others)
            written["stamp"] = stamp


def _changed_fields(before: Sheet | None, after: Sheet | None) -> set[str] | None:
    """None stands for all of them: the sheet is new, gone, or of another kind."""
    if before is after:
        return set()
    return before.fields_unlike(after) if before and after and type(after) is type(before) else None


def _of_sheet(change: Change, sheet_id: str, fields: set[str] | None) -> SheetRecord:
    snapshot, (before, after) = change.snapshot, change.sheets[sheet_id]
    kind_of = snapshot.models.kind_of
    written: SheetRecord = {"id": sheet_id}
    if after:
        written["after"] = {kind_of(after): change.json_of(after)}
    if before:
        written["before"] = {kind_of(before): before.model_dump(mode="json", include=fields)}
    stamp = parts.stamp(sheet_id)
    if stamp in change.writes:
        written["stampAfter"] = change.writes[stamp]
    if (before or stamp in change.writes) and (earlier := snapshot.get(stamp)):
        written["stampBefore"] = earlier
    was_off_stage, off_stage = (
        sheet_id in snapshot.situation.off_stage,
        sheet_id in change.situation.off_stage,
    )
    if was_off_stage:
        written["wasOffStage"] = True
    if off_stage:
        written["offStage"] = True
    if automated := change.situation.automation_json(sheet_id):
        written["automated"] = automated

    if before and after and not (was_off_stage or off_stage):
        unnoticed = _may_be_secret(change, after) and _public(change, before) == _public(change, after)
    else:
        unnoticed = (was_off_stage or not before) and (off_stage or not after)
    if unnoticed:
        written["unnoticed"] = True
    return written


def _may_be_secret(change: Change, sheet: Sheet) -> bool:
    return change.event["visibility"] != Visibility.FULL or is_hidden(sheet)


def _public(change: Change, sheet: Sheet) -> Json:
    return sheet_view(change.snapshot.models, sheet, Place(), for_gm=False)


def _of_situation(change: Change) -> Record:
    before, after = change.snapshot.situation, change.situation
    written: Record = {}
    if before is after:
        return written
    if before.encounter != after.encounter:
        written["encounter"] = [
            each.as_json() if each else None for each in (before.encounter, after.encounter)
        ]
    if before.aftermath != after.aftermath:
        written["aftermathBefore"] = before.aftermath.as_json() if before.aftermath else None
    if closed := _missing(before.requests, after.requests):
        written["requestsClosed"] = closed
    if opened := _missing(after.requests, before.requests):
        written["requestsOpened"] = opened
    return written


def _of_seats(change: Change) -> Record:
    written: list[SeatRecord] = []
    for part, after in change.writes.items():
        if part.kind is not Kind.SEAT or after is None or part not in change.snapshot.read:
            continue
        before = change.snapshot.find_seat(part.id)
        if before is None or (before.holdings, before.consents) == (after.holdings, after.consents):
            continue
        seat: SeatRecord = {
            "id": part.id,
            "holdingsLost": _missing(before.holdings, after.holdings),
            "holdingsGained": _missing(after.holdings, before.holdings),
            "consentsLost": _missing(before.consents, after.consents),
            "consentsGained": _missing(after.consents, before.consents),
        }
        if seat["holdingsLost"] or seat["holdingsGained"] or seat["consentsLost"] or seat["consentsGained"]:
            written.append(seat)
    return {"seats": written} if written else {}


def _missing(these: tuple[Model, ...], among: tuple[Any, ...]) -> list[Json]:
    return [each.as_json() for each in these if each not in among]
