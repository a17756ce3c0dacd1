"""What sessions need of a store. A session is a set of named fields, whose values are opaque bytes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol


@dataclass(slots=True)
class Commit:
    """One commit. Empty text stands for an absent field."""

    watched: Mapping[str, bytes]
    """What it relied on, as it was read. The receipt is among it, so a resent commit does nothing."""
    writes: Mapping[str, bytes]
    logged: Mapping[str, bytes]
    """The event and what lies beside it, by the prefix that the event's number will follow."""
    uncounted: int
    """How many more bytes `logged` takes than `sessionBytes` counts of it. Below 0 if it is packed."""
    receipt: str
    fingerprint: bytes
    lifetime: int
    owner: bytes
    """The client that the session is charged to, unless it has one already."""
    guest: str = ""
    """The seat whose share it draws on. The GM has no share, and may fill the session."""
    unread: bool = False
    """No read has just shown that the store answers, so it lapses rather than land after its call failed."""
    growth: int = field(init=False)
    """The bytes that it adds to the store."""

    def __post_init__(self) -> None:
        replaced = filter(None, map(self.watched.get, self.writes))
        self.growth = sum(map(len, [*self.logged.values(), *self.writes.values()])) - sum(map(len, replaced))


class Allowance(NamedTuple):
    """The size in bytes from which a session may not grow, given how full the store is."""

    usual: int
    by_owner: Mapping[bytes, int]


class Usage(NamedTuple):
    """What one session holds, and for whom."""

    revision: int
    size: int
    owner: bytes
    expires: int


class Fullness(NamedTuple):
    """How full a store is, in bytes."""

    used: int
    capacity: int
    """0 if it has no cap."""
    owners: Mapping[bytes, int]
    """What the clients that hold the most are holding."""


class Page(NamedTuple):
    """Some fields of a session, and a stretch of its log."""

    values: list[bytes | None]
    rows: list[list[bytes | None]]
    """For each entry, one text for each prefix."""
    next_size: int
    """The bytes of the entry that did not fit, or 0."""
    mark: bytes
    """For a stream: `mark_of` the event before the first row. Empty if there is none."""


def mark_of(event: bytes) -> bytes:
    """What tells an event from another that took its number, as `page.lua` has it. It stays in the process.

    An event begins with its time and its seat. It ends with its summary and its proof, or with a checksum.
    """
    return b"%d%s%s" % (len(event), event[:200], event[-500:])


class Store(Protocol):
    """Every method is atomic, and answers within its deadline or refuses with `UNAVAILABLE`.

    A session that has expired is one that has no fields. What is read is measured by `packing.plain_size`.
    """

    async def read(self, session_id: str, fields: Sequence[str], size: int = 0) -> list[bytes | None]:
        """The values of these fields. `size` is that of a read that is known to be large."""

    async def read_within(
        self, session_id: str, fields: Sequence[str], room: int, at_least: int
    ) -> tuple[int, list[bytes | None]]:
        """The size of these fields, and all their values if that is within `room`, or else the first few."""

    async def page(
        self,
        session_id: str,
        fields: Sequence[str],
        prefixes: Sequence[str],
        after: int,
        limit: int,
        stream_room: int | None = None,
        before: int | None = None,
    ) -> Page:
        """Some fields, and the log after a number: up to `limit` entries, or fewer if they are large.

        The first prefix is that of events. A stream gets no entry at all if the first is over its room.
        With `before`, the entries go backward from that number.
        """

    async def commit(self, session_id: str, commit: Commit, allowance: Allowance | None) -> Usage | None:
        """The session afterwards, or None if something that the commit watched has moved.

        With no allowance, the commit is held to no cap.
        """

    async def confirm(self, session_id: str, receipt: str, text: bytes) -> None:
        """Refuse unless the commit that left this receipt is safe from being lost."""

    async def stage(self, session_id: str, fields: Mapping[str, bytes]) -> None:
        """Fill a new session, which nobody sees before its header is committed. Left alone, it expires."""

    async def renew(self, session_id: str, lifetime: int) -> Usage:
        """Put off a session's expiry, without bringing back one that has gone."""

    async def delete(self, session_id: str, revision: int | None = None) -> bool:
        """False, and nothing is deleted, if the session has moved on from a given revision."""

    async def lease(self, session_id: str, places: Sequence[str], seconds: int, *, renewal: bool) -> None:
        """Count streams against the session's cap for some seconds. A place is named `seat:anything`."""

    async def release(self, session_id: str, places: Sequence[str]) -> None:
        """Give back the places of streams that have ended."""

    async def put_pointer(self, digest: str, session_id: str, owner: bytes, seconds: int) -> None:
        """Let the hash of a short invite code lead to its session, unless it leads somewhere already."""

    async def read_pointer(self, digest: str) -> tuple[str, bytes] | None:
        """The session of an invite, and the client that made it."""

    async def count(self, name: str, seconds: int, more: int = 1) -> tuple[int, int]:
        """Count one more, or none. Gives the window's count, and its seconds left."""

    async def measure(self, changed: Mapping[str, Usage], last_session: str) -> Fullness:
        """How full it is, given what this process has changed since it last asked, and where it did last."""

    def listen(self, session_id: str, wake: Callable[[], None]) -> AbstractContextManager[None]:
        """Have `wake` called whenever any process may have changed a session, which has one listener."""

    async def close(self) -> None:
        """Let go of its connections and its tasks."""
