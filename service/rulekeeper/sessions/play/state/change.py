"""What one call does to a session: the parts that it writes, and the event that tells of it."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeVar

from rulekeeper.engine import Json, Model, Sheet, Table
from rulekeeper.engine.data.marks import marked_fields
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.events import Event, EventBody, Visibility, stamped
from rulekeeper.sessions.play.state.header import Header
from rulekeeper.sessions.play.state.parts import Kind, Part
from rulekeeper.sessions.play.state.seats import Consent, StoredSeat
from rulekeeper.sessions.play.state.situation import RequestKind, Situation
from rulekeeper.sessions.play.state.snapshot import Snapshot

T = TypeVar("T")


def new_id() -> str:
    """For a sheet or a seat."""
    return secrets.token_hex(6)


class SheetChange(NamedTuple):
    """None stands for a sheet that is not in the session."""

    before: Sheet | None
    after: Sheet | None


class Change:
    """The store commits all of it or none. It never alters its snapshot."""

    event: Event

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.header = snapshot.header
        """As the change leaves it."""
        self.seat = snapshot.seat
        """The caller's, as the change leaves it."""
        self.label: str | None = None
        """What the caller says that it is for, to lead the summary."""
        self.named: list[str] | None = None
        """The ids of the sheets that an action took, changed or not."""
        self.news: list[Table] = []
        """What its match did by itself, for its event to tell."""
        self.sheets: dict[str, SheetChange] = {}
        self.writes: dict[Part[Any], Any] = {}
        """None deletes a part."""
        self.logged: dict[Kind, Any] = {}
        """The parts whose id is the number that the commit gives the event."""
        self._json: dict[str | None, tuple[Sheet, Json]] = {}

    def get(self, part: Part[T]) -> T | None:
        """A part as the change leaves it."""
        value: T | None = self.writes[part] if part in self.writes else self.snapshot.get(part)
        return value

    def put(self, part: Part[T], value: T | None) -> None:
        self.writes[part] = value

    def log(self, body: EventBody, *, is_secret: bool = False) -> Self:
        """Finish the change with its event."""
        if is_secret:
            body["visibility"] = Visibility.SECRET
        self.event = self.logged[Kind.EVENT] = stamped(body, self.seat.id, self.snapshot.now)
        return self

    def put_header(self, header: Header) -> None:
        self.header = header
        self.put(parts.HEADER, header)

    def add_sheet(self, sheet: Sheet) -> None:
        """Add a sheet whose id the session does not hold."""
        assert sheet.id
        ids = (*self._ids(parts.SHEET_IDS), sheet.id)
        caps.SHEETS.check(len(ids))
        self.put(parts.SHEET_IDS, ids)
        self.sheets.setdefault(sheet.id, SheetChange(None, None))
        self._write_sheet(sheet.id, sheet)

    def put_sheet(self, sheet: Sheet) -> None:
        """Replace the sheet with this one's id, or add it if there is none."""
        assert sheet.id
        if self.get(parts.sheet(sheet.id)) is None:
            self.add_sheet(sheet)
        else:
            self._write_sheet(sheet.id, sheet)

    def delete_sheet(self, sheet_id: str) -> None:
        self._write_sheet(sheet_id, None)
        self._remove_id(parts.SHEET_IDS, sheet_id)
        self.put_situation(
            off_stage=[each for each in self.situation.off_stage if each != sheet_id],
            automated=[each for each in self.situation.automated if each.sheet_id != sheet_id],
        )

    def note_json(self, result: Model, json: Json) -> None:
        """Keep the JSON of a result's own sheets, which the record, the store and the cards need again."""
        for name, alias, kind in marked_fields(type(result), Sheet):
            sheet = getattr(result, name)
            if type(sheet) is kind:
                self._json[sheet.id] = sheet, json[alias]

    def json_of(self, sheet: Sheet) -> Json:
        """It is shared, so nothing may change it."""
        kept = self._json.get(sheet.id)
        if kept is None or kept[0] is not sheet:
            kept = self._json[sheet.id] = sheet, sheet.as_json()
        return kept[1]

    def served_sheets(self, sheet_ids: Sequence[str]) -> list[Sheet]:
        """Those of these sheets that the change leaves in the session, and that this server can read."""
        wanted = [parts.sheet(each) for each in sheet_ids]
        self.snapshot.need(part for part in wanted if part not in self.writes)
        return [sheet for part in wanted if isinstance(sheet := self.get(part), Sheet)]

    def set_off_stage(self, sheet_id: str, off_stage: bool) -> None:
        """A sheet that comes on stage goes to the end of the list, where other seats see it arrive."""
        if off_stage == (sheet_id in self.situation.off_stage):
            return
        others = [each for each in self.situation.off_stage if each != sheet_id]
        self.put_situation(off_stage=[*others, sheet_id] if off_stage else others)
        if not off_stage:
            self._remove_id(parts.SHEET_IDS, sheet_id)
            self.put(parts.SHEET_IDS, (*self._ids(parts.SHEET_IDS), sheet_id))

    @property
    def situation(self) -> Situation:
        """As the change leaves it."""
        situation: Situation = self.writes.get(parts.SITUATION) or self.snapshot.situation
        return situation

    def put_situation(self, **fields: Any) -> None:
        if (situation := self.situation.but(**fields)) != self.situation:
            self.put(parts.SITUATION, situation)

    def close_request(self, request_id: str) -> None:
        self.put_situation(requests=[each for each in self.situation.requests if each.id != request_id])

    def close_consent_requests(self, seat_id: str, sheet_id: str | None = None) -> None:
        """Those that a seat has made: for one sheet, or for any."""
        for each in self.situation.requests:
            if (
                each.kind is RequestKind.CONSENT
                and each.seat_id == seat_id
                and sheet_id in (None, each.sheet_id)
            ):
                self.close_request(each.id)

    def seats(self) -> list[StoredSeat]:
        """As the change leaves them."""
        wanted = [parts.seat(each) for each in self._ids(parts.SEAT_IDS)]
        self.snapshot.need(part for part in wanted if part not in self.writes)
        return [seat for part in wanted if (seat := self.get(part))]

    def use_consents(self, used: Sequence[Consent]) -> None:
        if used:
            self.put_seat(self.seat.but(consents=[each for each in self.seat.consents if each not in used]))

    def add_seat(self, seat: StoredSeat) -> None:
        self.put(parts.SEAT_IDS, (*self._ids(parts.SEAT_IDS), seat.id))
        self.put_seat(seat)

    def put_seat(self, seat: StoredSeat) -> None:
        self.put(parts.seat(seat.id), seat)
        if seat.id == self.seat.id:
            self.seat = seat

    def delete_seat(self, seat_id: str) -> None:
        self.put(parts.seat(seat_id), None)
        self._remove_id(parts.SEAT_IDS, seat_id)

    def relied_on(self) -> set[Part[Any]]:
        """The parts that must not have changed since the snapshot.

        A seat that is deleted is not among them, or it could put off its revocation by acting without pause.
        """
        revoked = {part for part, value in self.writes.items() if value is None and part.kind is Kind.SEAT}
        return self.snapshot.read - revoked

    def _write_sheet(self, sheet_id: str, after: Sheet | None) -> None:
        earlier = self.sheets.get(sheet_id)
        before = earlier.before if earlier else self.snapshot.sheet(sheet_id)
        self.sheets[sheet_id] = SheetChange(before, after)
        self.writes[parts.sheet(sheet_id)] = after

    def _ids(self, index: Part[tuple[str, ...]]) -> tuple[str, ...]:
        return self.get(index) or ()

    def _remove_id(self, index: Part[tuple[str, ...]], gone: str) -> None:
        self.put(index, tuple(each for each in self._ids(index) if each != gone))
