"""A session as a file: exporting it, and importing it whole or not at all."""

from collections.abc import AsyncGenerator, Container, Iterable
from typing import Any, NamedTuple

import orjson

from rulekeeper.engine import Model, Sheet, require_legal
from rulekeeper.engine.data.models import Json
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.archive import undo_history
from rulekeeper.sessions.archive.files import ExportFile, read_part, unfit
from rulekeeper.sessions.archive.situation_checks import check_situation
from rulekeeper.sessions.archive.verify import verify
from rulekeeper.sessions.play.commands.lifecycle import NewSession, create, new_header
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.context import CallContext
from rulekeeper.sessions.play.state.events import Visibility
from rulekeeper.sessions.play.state.models import SessionModels, sheet_in
from rulekeeper.sessions.play.state.parts import Kind, LogEntry, Part
from rulekeeper.sessions.play.state.records import Record
from rulekeeper.sessions.play.state.roster import Roster, with_namesakes_numbered
from rulekeeper.sessions.play.state.seats import GM_SEAT, Seat
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import event_for
from rulekeeper.sessions.play.views.latecomers import unseen_among
from rulekeeper.sessions.play.views.session import export_head
from rulekeeper.sessions.store.faults import unavailable
from rulekeeper.sessions.store.layout import Layout
from rulekeeper.sessions.store.log import Log
from rulekeeper.sessions.store.packing import pack

_EXPORT_PAGE = 50
_MOST_UNSERVED_RULE_BYTES = 4096


class Head(NamedTuple):
    """All of an export that comes before its first event."""

    text: bytes
    revision: int
    with_undo: bool


def head_of(snapshot: Snapshot) -> Head:
    session = export_head(snapshot)
    # This refuses if the server lacks the game of a sheet, for an export is whole or nothing.
    snapshot.sheets(snapshot.sheet_ids())
    # With the house rules of every game, which are no secret.
    session["settings"] |= snapshot.header.settings()
    text = orjson.dumps(session)
    return Head(text.removesuffix(b"}") + b',"events":[', snapshot.revision, snapshot.seat.is_gm)


async def export(log: Log, context: CallContext, head: Head) -> AsyncGenerator[bytes, None]:
    """The session, and its log up to that instant, with one page of it in memory at a time."""
    for start in range(0, len(head.text), caps.MEBIBYTE):
        yield head.text[start : start + caps.MEBIBYTE]
    done, revision, with_undo = 0, head.revision, head.with_undo
    del head
    while done < revision:
        count, text = await _page(log, context, done, min(revision - done, _EXPORT_PAGE))
        yield b"," + text if done else text
        done += count
    if with_undo:
        yield b'],"undo":['
        comma = b""
        async for text in undo_history.export(log, context, revision):
            yield comma + text
            comma = b","
    yield b"]}"


async def _page(log: Log, context: CallContext, after: int, limit: int) -> tuple[int, bytes]:
    """How many events, and their JSON."""
    snapshot, entries = await log.page(context, after, limit)
    if not entries:
        raise unavailable()
    return len(entries), orjson.dumps([_exported(snapshot, entry) for entry in entries])[1:-1]


def _exported(snapshot: Snapshot, entry: LogEntry) -> Json:
    models, event = snapshot.models, entry.event
    view = event_for(snapshot.seat, models, entry, with_changes=False)
    # The refusal would tell a player what a secret action was.
    if snapshot.seat.is_gm or event["visibility"] != Visibility.SECRET:
        _require_served(event.get("result", {}), models.results)
        _require_served(event.get("sheet", {}), models.kinds)
    if "settings" in view:
        view["settings"] |= event["settings"]
    return view


def _require_served(keyed: Json, served: Container[str]) -> None:
    for name in keyed:
        if name not in served:
            message = f"The log holds {name}, whose game this server lacks. Export it from one that has it."
            raise Refusal(ErrorCode.UNAVAILABLE, message)


class Restored(NamedTuple):
    session: NewSession
    past: list[bytes]


def restore(layout: Layout, content: bytes, now: int) -> Restored:
    """Check all of a file, and give what a new session needs of it. It takes a while for a large one."""
    models = layout.models
    file = ExportFile(content)
    members = {**file.members, "seats": [], "sheets": [], "events": []}
    unserved_rules = _take_unserved_rules(models, members)
    head: Any = read_part(models.export, members)
    if head.viewer != GM_SEAT:
        raise unfit(
            "Only the GM's export can be imported, since any other leaves hidden things out.", "viewer"
        )
    off_stage = head.table.off_stage if head.table else ()
    numbered, roster = with_namesakes_numbered(_sheets(file, models), off_stage, head.roster or Roster())
    sheets = list(numbered.values())
    seats = _seats(file, {sheet.id for sheet in sheets})

    past, size = [], sum(len(layout.encode(Kind.SHEET, sheet)) for sheet in sheets)
    records: dict[Part[Any], Record] = {}
    undoings: dict[int, int] = {}
    for where, data in file.values("events"):
        unserved = _take_unserved_rules(models, data)
        event = read_part(models.event, data, where)
        text = layout.encode(Kind.EVENT, _stored_event(event, unserved))
        past.append(pack(text))
        if seat_name := vars(event)["seat_name"]:
            records[parts.record(len(past))] = {"seatName": seat_name}
        if undone := vars(event)["undone_number"]:
            undoings[len(past)] = undone
        size += len(text)
        # A full session ends a little past its cap, by its last action and the sheets that it wrote.
        caps.BYTES.check(size - caps.IMPORT_ENTRY_BYTES.value, "events")
    if not past:
        raise unfit("The log is empty, but every session has a first event.", "events")
    if faults := verify(file).faults:
        raise unfit(f"The log does not verify. {faults[0]}", "events")
    history = undo_history.restore(file, models, len(past), undoings)
    # The file may come from a server that allows a longer lifetime.
    lifetime = min(head.settings.lifetime_seconds, models.longest_lifetime)
    header = new_header(models, head.settings.but(lifetime_seconds=lifetime), lifetime, now)
    header = header.but(created_at=head.created_at, house_rules=header.house_rules | unserved_rules)
    if head.table:
        check_situation(models, head.table, sheets, seats, len(past))
    # Whoever takes a seat now may not be who sat there.
    unseen = unseen_among(sheets, off_stage, roster, len(past))
    session = create(header, now, seats, sheets, situation=head.table, unseen=unseen, imported=True)
    session.contents.update({**history, parts.ROSTER: roster})
    for part, record in records.items():
        session.contents[part] = history.get(part, {}) | record
    return Restored(session, past)


def _stored_event(event: Model, unserved_rules: dict[str, Json]) -> Any:
    """Without what is stored beside an event, or follows from its place."""
    stored = event.model_dump(mode="json", exclude={"number", "seat_name", "changes", "undoable"})
    if "settings" in stored and not stored["settings"]["strict"]:
        del stored["settings"]["strict"]
    if unserved_rules:
        stored["settings"]["houseRules"] = stored["settings"].get("houseRules", {}) | unserved_rules
    return stored


def _take_unserved_rules(models: SessionModels, holder: Any) -> dict[str, Json]:
    """Take the house rules of games that this server lacks out of `settings`, to be kept as they are.

    Every session has the house rules of every game of the server that began it, played or not.
    """
    match holder:
        case {"settings": {"houseRules": dict(rules)} as settings}:
            unserved = {game: each for game, each in rules.items() if game not in models.rules}
        case _:
            return {}
    if not all(isinstance(each, dict | None) for each in unserved.values()):
        return {}
    if len(orjson.dumps(unserved)) > _MOST_UNSERVED_RULE_BYTES:
        raise unfit("The house rules of games that this server lacks are too long.", "settings.houseRules")
    holder["settings"] = {name: value for name, value in settings.items() if name != "houseRules"}
    if served := {game: each for game, each in rules.items() if game in models.rules}:
        holder["settings"]["houseRules"] = served
    return {game: each for game, each in unserved.items() if each}


def _sheets(file: ExportFile, models: SessionModels) -> list[Sheet]:
    sheets: list[Sheet] = []
    for index, (kind, sheet) in enumerate(map(sheet_in, file.entries("sheets", models.any_sheet))):
        caps.SHEETS.check(index + 1, "sheets")
        require_legal(sheet, f"sheets[{index}].{kind}.")
        _require_own_id(sheet.id, sheets, f"sheets[{index}].{kind}.id")
        sheets.append(sheet)
    return sheets


def _seats(file: ExportFile, sheet_ids: set[str | None]) -> list[Seat]:
    seats: list[Seat] = []
    for index, seat in enumerate(file.entries("seats", Seat)):
        caps.SEATS.check(index + 1, "seats")
        _require_own_id(seat.id, seats, f"seats[{index}].id")
        if seat.is_gm != (seat.id == GM_SEAT):
            raise unfit(f'The GM, and only the GM, has the seat "{GM_SEAT}".', f"seats[{index}].role")
        if not sheet_ids >= {each.sheet_id for each in seat.holdings} | {c.sheet_id for c in seat.consents}:
            raise unfit(f"The seat of {seat.name} names a sheet that the file lacks.", f"seats[{index}]")
        seats.append(seat)
    if not any(seat.is_gm for seat in seats):
        raise unfit("The GM's seat is missing.", "seats")
    return seats


def _require_own_id(entry_id: str | None, earlier: Iterable[Seat | Sheet], field: str) -> None:
    if entry_id is None or any(each.id == entry_id for each in earlier):
        raise unfit("Each sheet and each seat needs an id of its own.", field)
