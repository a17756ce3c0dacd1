"""A session at one instant, as far as it was loaded, and the seat that is calling it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from rulekeeper.engine import Sheet
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.context import CallContext
from rulekeeper.sessions.play.state.header import FORMAT, Header
from rulekeeper.sessions.play.state.models import SessionModels
from rulekeeper.sessions.play.state.parts import Kind, LogEntry, Part, UnservedSheet
from rulekeeper.sessions.play.state.roster import Roster, with_namesakes_numbered
from rulekeeper.sessions.play.state.seats import SeatRole, StoredSeat, forbidden
from rulekeeper.sessions.play.state.situation import EMPTY_SITUATION, Situation

T = TypeVar("T")


class NotLoaded(Exception):
    """A snapshot lacks these parts. The store loads them, and asks its question again from the start."""

    def __init__(self, missing: Iterable[Part[Any]]) -> None:
        self.parts = list(missing)


class Snapshot:
    """It notes each part that is read, and a commit succeeds only if all of those are still as they were.

    `loaded` holds the revision, the expiry, the header and the caller's seat at least. In it, None stands
    for a part that the session does not have. `texts` has the same parts as they are stored.
    """

    def __init__(
        self,
        models: SessionModels,
        context: CallContext,
        loaded: Mapping[Part[Any], Any],
        now: int,
        texts: Mapping[Part[Any], bytes | None],
    ) -> None:
        own = parts.seat(context.seat_id)
        seat: StoredSeat | None = loaded[own]
        if seat is None or not (seat.admits(context.token or "") or seat.invites(context.invite, now)):
            message = "This token belongs to no seat in the session. It may have been revoked."
            raise Refusal(ErrorCode.UNAUTHENTICATED, message)
        self._loaded, self.texts = loaded, texts
        self._upgraded: dict[Part[Any], Any] | None = None
        self._situation: Situation | None = None
        self.models, self.context, self.now, self.seat = models, context, now, seat
        self.caller = seat
        """It differs from `seat`, which acts, only in automatic play."""
        self.header: Header = loaded[parts.HEADER]
        self.revision: int = loaded[parts.REVISION]
        self.expires: int = loaded[parts.EXPIRES]
        self.read: set[Part[Any]] = {parts.HEADER, own}

    def acting_as(self, seat: StoredSeat) -> "Snapshot":
        """The same snapshot, in which what is read is noted too."""
        other = copy(self)
        other.seat = seat
        return other

    def get(self, part: Part[T]) -> T | None:
        """The part, or None if the session has none such."""
        try:
            value: T | None = self._loaded[part]
        except KeyError:
            raise NotLoaded([part]) from None
        self.read.add(part)
        if self.header.version < FORMAT and part.kind in (Kind.SHEET, Kind.ROSTER):
            value = self.upgraded().get(part, value)
        return value

    def upgraded(self) -> dict[Part[Any], Any]:
        """The parts that an older format stores otherwise, since it has no numbers for namesakes."""
        if self._upgraded is None:
            wanted = list(map(parts.sheet, self.sheet_ids()))
            self.need(wanted)
            self.read.update(wanted)
            stored = [sheet for part in wanted if isinstance(sheet := self._loaded[part], Sheet)]
            sheets, roster = with_namesakes_numbered(stored, self.situation.off_stage, Roster())
            self._upgraded = {parts.ROSTER: roster}
            for sheet_id, sheet in sheets.items():
                if sheet is not self._loaded[parts.sheet(sheet_id)]:
                    self._upgraded[parts.sheet(sheet_id)] = sheet
        return self._upgraded

    def need(self, wanted: Iterable[Part[Any]]) -> None:
        """Have these parts loaded together, and not by a round trip each."""
        if missing := [part for part in wanted if part not in self._loaded]:
            raise NotLoaded(missing)

    def sheet_ids(self) -> tuple[str, ...]:
        return self.get(parts.SHEET_IDS) or ()

    def seat_ids(self) -> tuple[str, ...]:
        return self.get(parts.SEAT_IDS) or ()

    def sheet(self, sheet_id: str) -> Sheet | None:
        sheet = self.get(parts.sheet(sheet_id))
        if not self.may_know_of(sheet_id):
            return None
        if isinstance(sheet, UnservedSheet):
            raise sheet.refusal()
        return sheet

    def find_sheet(self, sheet_id: str, field: str) -> Sheet:
        if sheet := self.sheet(sheet_id):
            return sheet
        raise Refusal(ErrorCode.NOT_FOUND, "The session holds no sheet with this id.", field)

    def find_sheets(self, sheet_ids: Sequence[str], field: str) -> list[Sheet]:
        """Each once, however often it is named."""
        self.need(map(parts.sheet, sheet_ids))
        found = {each: self.find_sheet(each, f"{field}[{index}]") for index, each in enumerate(sheet_ids)}
        return list(found.values())

    def may_know_of(self, sheet_id: str) -> bool:
        """To every seat but the GM's, a sheet that is off stage does not exist."""
        return self.seat.is_gm or sheet_id not in self.situation.off_stage

    @property
    def situation(self) -> Situation:
        if self._situation is None:
            self._situation = self.get(parts.SITUATION) or EMPTY_SITUATION
        return self._situation

    def sheets(self, sheet_ids: Iterable[str]) -> dict[str, Sheet]:
        """Those of these sheets that the session holds, by id."""
        sheet_ids = list(sheet_ids)
        self.need(map(parts.sheet, sheet_ids))
        return {each: sheet for each in sheet_ids if (sheet := self.sheet(each))}

    def served_sheets(self, sheet_ids: Iterable[str]) -> list[Sheet]:
        """Those of these sheets whose game this server has, whoever calls."""
        wanted = list(map(parts.sheet, sheet_ids))
        self.need(wanted)
        return [sheet for part in wanted if isinstance(sheet := self.get(part), Sheet)]

    def known_sheets(self) -> list[Sheet]:
        return self.served_sheets(filter(self.may_know_of, self.sheet_ids()))

    def on_stage(self) -> list[Sheet]:
        return self.served_sheets(each for each in self.sheet_ids() if each not in self.situation.off_stage)

    def need_seats_and_sheets(self) -> None:
        self.need([parts.SEAT_IDS, parts.SHEET_IDS])
        self.need([*map(parts.seat, self.seat_ids()), *map(parts.sheet, self.sheet_ids())])

    def find_seat(self, seat_id: str) -> StoredSeat | None:
        return self.get(parts.seat(seat_id))

    def seats(self) -> dict[str, StoredSeat]:
        """Every seat that has not been revoked, by id."""
        self.need(map(parts.seat, self.seat_ids()))
        return {each: seat for each in self.seat_ids() if (seat := self.find_seat(each))}

    def entry(self, number: int) -> LogEntry | None:
        wanted: list[Part[Any]] = [Part(kind, str(number)) for kind in parts.LOGGED]
        self.need(wanted)
        if self.get(parts.event(number)) is None:
            return None
        return LogEntry.of(number, {part.kind: self.get(part) for part in wanted})

    def require_gm(self, deed: str, field: str | None = None) -> None:
        if not self.seat.is_gm:
            raise forbidden(f"Only the GM may {deed}.", field)

    def require_player(self) -> None:
        if self.seat.role is SeatRole.SPECTATOR:
            raise forbidden("A spectator may only read.")

    def require_open(self) -> None:
        if self.header.closed:
            raise forbidden("The session is closed. To play on, export it and import it as a new one.")

    def require_on_stage(self, sheets: Iterable[Sheet], field: str | None = None) -> None:
        for sheet in sheets:
            if sheet.id in self.situation.off_stage:
                raise Refusal(
                    ErrorCode.RULE_VIOLATION, f"{sheet.name} is off stage. Bring it on first.", field
                )

    def refuse_secret(self) -> None:
        if self.context.secret:
            raise Refusal(ErrorCode.RULE_VIOLATION, "Only a game's action can be secret.", "secret")

    def require_revision(self) -> None:
        expected = self.context.if_revision
        if expected is not None and expected != self.get(parts.REVISION):
            message = f"The session is at revision {self.revision}, not {expected}."
            raise Refusal(ErrorCode.REVISION_CONFLICT, message, "ifRevision")
