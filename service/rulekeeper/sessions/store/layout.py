"""Which field holds each part of a session, and as what bytes. The stores know a few of these names too."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from pydantic import ValidationError

from rulekeeper.engine import Json, Model, Sheet
from rulekeeper.sessions.play.state.header import FORMAT, Header
from rulekeeper.sessions.play.state.models import SessionModels
from rulekeeper.sessions.play.state.parts import Kind, Part, UnservedSheet
from rulekeeper.sessions.play.state.roster import Roster
from rulekeeper.sessions.play.state.seats import StoredSeat
from rulekeeper.sessions.play.state.situation import Situation
from rulekeeper.sessions.store import packing
from rulekeeper.sessions.store.faults import unavailable

BYTES_FIELD, UNCOUNTED_FIELD = "bytes", "uncounted"
_KNOWN_HEADERS = tuple(b'{"version":%d,' % version for version in range(1, FORMAT + 1))
USAGE_KEYS = tuple(f"rulekeeper:{{usage}}:{name}" for name in ("sizes", "expiries", "owners"))
"""Kept only in a store whose memory has a cap."""
REPLICAS_KEY = "rulekeeper:replicas"
"""How many replicas the master is expected to have. Kept only by one that has had some."""


def key_of(session_id: str) -> str:
    """The session's hash, and the channel on which its commits are announced."""
    return f"rulekeeper:{{{session_id}}}"


def streams_key_of(session_id: str) -> str:
    return key_of(session_id) + ":streams"


@lru_cache(maxsize=1024)
def owner_of(client: str) -> bytes:
    """How the store names a client, whose address it does not keep."""
    return hashlib.sha256(client.encode()).hexdigest()[:16].encode()


def pointer_key_of(digest: str) -> str:
    """Where the hash of a short invite code leads to its session."""
    return f"rulekeeper:invite:{digest}"


def replicas_key_beside(key: str) -> str:
    """For a cluster: `REPLICAS_KEY` in the slot of a session's key or a pointer's."""
    return f"{key}:replicas" if "{" in key else f"rulekeeper:{{{key}}}:replicas"


def count_key_of(name: str) -> str:
    return "rulekeeper:count:" + hashlib.sha256(name.encode()).hexdigest()[:32]


def compact(text: bytes) -> bytes:
    """A copy to keep among many. orjson's output holds on to its whole buffer, of 4 KiB or more."""
    return bytes(memoryview(text))


class Codec(NamedTuple):
    """How one kind of part is stored. Its field is the prefix and then the part's id."""

    prefix: str
    decode: Callable[[bytes], Any]
    encode: Callable[[Any], bytes]


class Layout:
    """The codec of every kind of part."""

    def __init__(self, models: SessionModels) -> None:
        self.models = models
        self._codecs = {
            Kind.REVISION: Codec("revision", int, _digits),
            Kind.EXPIRES: Codec("expires", int, _digits),
            Kind.RENEWED: Codec("renewed", int, _digits),
            Kind.HEADER: Codec("header", _header, Model.as_json_text),
            Kind.SEAT_IDS: Codec("seats", _ids, orjson.dumps),
            Kind.SHEET_IDS: Codec("sheets", _ids, orjson.dumps),
            Kind.SEAT: Codec("seat:", StoredSeat.model_validate_json, Model.as_json_text),
            Kind.SHEET: Codec("sheet:", self._unpack_sheet, self.pack_sheet),
            Kind.EVENT: Codec("event:", _event, orjson.dumps),
            Kind.RECEIPT: Codec("key:", bytes, bytes),
            Kind.RECORD: Codec("record:", orjson.loads, orjson.dumps),
            Kind.SITUATION: Codec("table", Situation.model_validate_json, Model.as_json_text),
            Kind.ROSTER: Codec("roster", Roster.model_validate_json, Model.as_json_text),
            Kind.STANDING: Codec("standing", orjson.loads, orjson.dumps),
            Kind.STAMP: Codec("stamp:", bytes.decode, str.encode),
            Kind.UNDONE: Codec("undone:", bytes, bytes),
            Kind.INVITED_SEAT: Codec("invite:", bytes.decode, str.encode),
        }

    def prefix(self, kind: Kind) -> str:
        return self._codecs[kind].prefix

    def field(self, part: Part[Any]) -> str:
        return self._codecs[part.kind].prefix + part.id

    def decode(self, kind: Kind, text: bytes | None) -> Any:
        return None if text is None else self._codecs[kind].decode(text)

    def encode(self, kind: Kind, value: Any) -> bytes:
        """Empty for None, which stands for an absent part."""
        return b"" if value is None else self._codecs[kind].encode(value)

    def entry(self, event: bytes, record: bytes) -> tuple[dict[str, bytes], int]:
        """`Commit.logged` and `Commit.uncounted`, from the JSON of an event and of its record.

        The two mostly say the same, so they count once, and unless they are large they are packed as one.
        """
        logged = {self.prefix(Kind.EVENT): event, self.prefix(Kind.RECORD): record}
        if len(event) + len(record) < packing.MOST_BYTES:
            logged = {self.prefix(Kind.EVENT): packing.pack(b'%s,"record":%s}' % (event[:-1], record))}
        return logged, sum(map(len, logged.values())) - max(len(event), len(record))

    def pack_sheet(self, sheet: Sheet, json: Json | None = None) -> bytes:
        """Takes the sheet's JSON, if that is at hand."""
        return b"%s:%s" % (self.models.kind_of(sheet).encode(), orjson.dumps(json or sheet.as_json()))

    def _unpack_sheet(self, text: bytes) -> Sheet | UnservedSheet:
        prefix, _, json = text.partition(b":")
        kind = prefix.decode()
        if kind not in self.models.kinds:
            return UnservedSheet(kind)
        try:
            return self.models.kinds[kind].model_validate_json(json)
        except ValidationError:
            return UnservedSheet(kind)


def _event(text: bytes) -> Any:
    return orjson.loads(packing.unpack(text))


def _digits(number: int) -> bytes:
    return b"%d" % number


def _ids(text: bytes) -> tuple[str, ...]:
    return tuple(orjson.loads(text))


def _header(text: bytes) -> Header:
    if not text.startswith(_KNOWN_HEADERS):
        raise unavailable("This session is stored in a format that this release does not know.")
    return Header.model_validate_json(text)
