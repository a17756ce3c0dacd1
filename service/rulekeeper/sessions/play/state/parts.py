"""The parts of a session, each of which is loaded, watched and written by itself.

A new kind of part needs a `Kind` and a typed name here, and a line in the store's `Layout`.
"""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from rulekeeper.engine import Json, Sheet
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.state.events import Event
from rulekeeper.sessions.play.state.header import Header
from rulekeeper.sessions.play.state.records import Record
from rulekeeper.sessions.play.state.roster import Roster
from rulekeeper.sessions.play.state.seats import StoredSeat
from rulekeeper.sessions.play.state.situation import Situation

T = TypeVar("T")


class Kind(IntEnum):
    """The kinds of part."""

    REVISION = auto()
    EXPIRES = auto()
    HEADER = auto()
    SEAT_IDS = auto()
    SHEET_IDS = auto()
    SEAT = auto()
    SHEET = auto()
    EVENT = auto()
    RECEIPT = auto()
    RECORD = auto()
    SITUATION = auto()
    STAMP = auto()
    UNDONE = auto()
    INVITED_SEAT = auto()
    RENEWED = auto()
    STANDING = auto()
    ROSTER = auto()


class Part(NamedTuple, Generic[T]):
    """The name of one part, whose value is a `T`. Values are shared, so nothing changes one in place."""

    kind: Kind
    id: str = ""


class UnservedSheet(NamedTuple):
    """A stored sheet that this server cannot read, and so leaves as it is."""

    kind: str

    def refusal(self) -> Refusal:
        message = (
            f"This needs a sheet of kind {self.kind}, whose game this server lacks or has in an older"
            " version. The sheet is kept whole for a server that has it."
        )
        return Refusal(ErrorCode.UNAVAILABLE, message, public=True)


LOGGED = (Kind.EVENT, Kind.RECORD)
"""The kinds of part whose id is the number of an event. They are written and read together."""


class LogEntry(NamedTuple):
    """An event, with all that is stored beside it."""

    number: int
    event: Event
    record: Record
    """Empty for some events of format 1."""

    @staticmethod
    def of(number: int, logged: Mapping[Kind, Any]) -> "LogEntry":
        """A stored event may hold its record."""
        event = logged[Kind.EVENT].copy()
        record = event.pop("record", None) or logged.get(Kind.RECORD)
        return LogEntry(number, event, record or Record())

    def names_any(self, sheets: Mapping[str, str]) -> bool:
        """Whether it is an action, or the undoing of one, that took one of these sheets: names by id."""
        if "named" in self.record:
            return any(each in sheets for each in self.record["named"])
        if "operation" not in self.event and "sheets" in self.record:
            return False
        # In an imported log, or one of an older format, only its words tell.
        texts = [self.event["summary"], *(step["text"] for step in self.event.get("steps", ()))]
        return any(name in text for name in sheets.values() for text in texts)


REVISION: Part[int] = Part(Kind.REVISION)
EXPIRES: Part[int] = Part(Kind.EXPIRES)
RENEWED: Part[int] = Part(Kind.RENEWED)
"""The revision at which the session was last renewed."""
HEADER: Part[Header] = Part(Kind.HEADER)
SEAT_IDS: Part[tuple[str, ...]] = Part(Kind.SEAT_IDS)
SHEET_IDS: Part[tuple[str, ...]] = Part(Kind.SHEET_IDS)
SITUATION: Part[Situation] = Part(Kind.SITUATION)
STANDING: Part[Json] = Part(Kind.STANDING)
"""The `waitingFor` and the `encounter` of the last event."""
ROSTER: Part[Roster] = Part(Kind.ROSTER)


def seat(seat_id: str) -> Part[StoredSeat]:
    return Part(Kind.SEAT, seat_id)


def sheet(sheet_id: str) -> Part[Sheet | UnservedSheet]:
    return Part(Kind.SHEET, sheet_id)


def event(number: int) -> Part[Event]:
    return Part(Kind.EVENT, str(number))


def record(number: int) -> Part[Record]:
    return Part(Kind.RECORD, str(number))


def stamp(sheet_id: str) -> Part[str]:
    """The stamp of the record of a sheet's last change."""
    return Part(Kind.STAMP, sheet_id)


def undone(number: int) -> Part[bytes]:
    """It is there once the event with this number has been undone."""
    return Part(Kind.UNDONE, str(number))


def invited_seat(digest: str) -> Part[str]:
    """The id of the seat that a code was made for, by the code's hash. The seat says if it still works."""
    return Part(Kind.INVITED_SEAT, digest)


def receipt(key: str) -> Part[bytes]:
    """What the store remembers of a request that it has carried out."""
    return Part(Kind.RECEIPT, key)
