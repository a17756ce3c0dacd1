"""One session's log, read once for all the streams of a process that have come equally far."""

import asyncio
import time
import weakref
from contextlib import suppress

from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.store.faults import Outage
from rulekeeper.sessions.store.interface import Page, Store
from rulekeeper.sessions.store.log import Log
from rulekeeper.sessions.store.streams.events import Hold, Holds, SharedEvent, Views
from rulekeeper.sessions.store.streams.stream import Stream
from rulekeeper.sessions.store.waiting import wait_for

CHECK_SECONDS = 60
"""How often a feed renews its streams' places and looks at the log unasked."""
LEASE_SECONDS = 3 * CHECK_SECONDS

_RETRY_SECONDS = 1
_PAGE_EVENTS = 100
_PAGE_BYTES = 32 * 1024
"""What a stream may always hold. A larger event needs a `Hold`."""


class Feed:
    """`run` does all its reading, one page at a time, for as long as it has streams."""

    def __init__(self, session_id: str, store: Store, log: Log, holds: Holds) -> None:
        self._session_id, self._store, self._log, self._holds = session_id, store, log, holds
        self.streams: set[Stream] = set()
        self._waiting: dict[int, set[Stream]] = {}
        """Streams that want more, by the number of their last event."""
        self._left: list[str] = []
        """Places to give back."""
        self._revision: int | None = None
        self._stale = True
        """Whether the session may have changed since it was last read."""
        self._work = asyncio.Event()
        self._expires = float("inf")
        self._next_check = time.monotonic() + CHECK_SECONDS
        self._views = Views()
        self._large = weakref.WeakValueDictionary[tuple[int, int], SharedEvent]()

    def wake(self) -> None:
        self._stale = True
        self._work.set()

    def request(self, stream: Stream) -> None:
        self._waiting.setdefault(stream.after, set()).add(stream)
        if self._stale or stream.after != self._revision:
            self._work.set()

    def leave(self, stream: Stream) -> None:
        if stream in self.streams:
            self.streams.remove(stream)
            self._waiting.get(stream.after, set()).discard(stream)
            self._left.append(stream.place)
            self._work.set()

    def fail(self, failure: Exception) -> None:
        for stream in list(self.streams):
            stream.fail(failure)

    async def run(self) -> None:
        while self.streams or self._left:
            self._work.clear()
            try:
                await self._keep_places()
                unserved = await self._serve()
            except Outage:
                self._stale = True
                self._work.clear()
                unserved = True
            except Exception as fault:
                self.fail(fault)
                continue
            if self.streams:
                await wait_for(self._work, _RETRY_SECONDS if unserved else self._quiet_seconds())

    def _quiet_seconds(self) -> float:
        return min(self._next_check - time.monotonic(), max(self._expires - time.time(), 0) + 1)

    async def _keep_places(self) -> None:
        """A place that cannot be given back lapses, and one that cannot be renewed has two more chances."""
        if self._left:
            left, self._left = self._left, []
            with suppress(Refusal):
                await self._store.release(self._session_id, left)
        if time.time() > self._expires:
            self._stale = True
        if time.monotonic() >= self._next_check:
            self._next_check, self._stale = time.monotonic() + CHECK_SECONDS, True
            for stream in list(self.streams):
                if not (stream.asked or stream.is_waiting):
                    stream.fail(resume_elsewhere("The stream was not being read."))
                stream.asked = False
            if places := [stream.place for stream in self.streams]:
                with suppress(Refusal):
                    await self._store.lease(self._session_id, places, LEASE_SECONDS, renewal=True)

    async def _serve(self) -> bool:
        """Read for every group of streams that may have something to get. True if one must wait for room."""
        self._waiting = {after: group for after, group in self._waiting.items() if group}
        if not self._waiting:
            return False
        stale, self._stale = self._stale, False
        unserved = False
        for after in sorted(self._waiting, reverse=True):
            if (stale or after != self._revision) and (group := list(self._waiting[after])):
                unserved |= not await self._serve_group(after, group, stale)
        return unserved

    async def _serve_group(self, after: int, group: list[Stream], stale: bool) -> bool:
        """False if the next event is large, and there is no room for it yet."""
        size = 0 if stale else group[0].large_size
        if not size:
            page, admitted = await self._read(after, group, _PAGE_EVENTS, _PAGE_BYTES)
            if page.rows or not page.next_size:
                self._deliver(admitted, self._shared(after, page))
                return True
            size = page.next_size
            if event := self._large.get((after + 1, size)):
                self._deliver(admitted, [event])
                return True
            group = list(admitted)
        hold = self._holds.take((stream.context for stream in group), size)
        if hold is None:
            for stream in group:
                stream.large_size = size
            return False
        await self._serve_large(after, group, size, hold)
        return True

    async def _serve_large(self, after: int, group: list[Stream], size: int, hold: Hold) -> None:
        page, admitted = await self._read(after, group, 1, size)
        events = self._shared(after, page)
        for event in events:
            event.hold = hold
            self._large[event.number, size] = event
        if not events:
            self.wake()
        self._deliver(admitted, events)

    async def _read(
        self, after: int, group: list[Stream], limit: int, room: int
    ) -> tuple[Page, dict[Stream, Snapshot]]:
        """A page, and the streams that may have it. The others are ended."""
        seats = {parts.seat(stream.context.seat_id) for stream in group}
        loader, page = await self._log.fetch(group[0].context, after, limit, room, seats)
        by_token: dict[str | None, Snapshot] = {}
        admitted = {}
        for stream in self.streams.intersection(group):
            try:
                token = stream.context.token
                snapshot = by_token[token] = by_token.get(token) or loader.snapshot(stream.context)
                stream.check(snapshot, page.mark)
            except Refusal as refusal:
                stream.fail(refusal)
            else:
                admitted[stream] = snapshot
        any_snapshot = next(iter(by_token.values()), None)
        self._revision = any_snapshot.revision if any_snapshot else None
        if any_snapshot:
            self._expires = any_snapshot.expires
        else:
            self._work.set()
        return page, admitted

    def _shared(self, after: int, page: Page) -> list[SharedEvent]:
        return [SharedEvent(self._log, self._views, *each) for each in enumerate(page.rows, after + 1)]

    def _deliver(self, admitted: dict[Stream, Snapshot], events: list[SharedEvent]) -> None:
        for stream, snapshot in admitted.items():
            if events:
                self._waiting[stream.after].discard(stream)
            stream.receive(snapshot, events)


def resume_elsewhere(cause: str) -> Refusal:
    return Refusal(ErrorCode.UNAVAILABLE, f"{cause} Resume after the last event that you saw.")
