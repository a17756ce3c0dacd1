"""Loading as much of a session as a pure question turns out to need."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.context import CallContext, no_session
from rulekeeper.sessions.play.state.parts import Kind, Part
from rulekeeper.sessions.play.state.snapshot import NotLoaded, Snapshot
from rulekeeper.sessions.store.faults import unavailable
from rulekeeper.sessions.store.interface import Store
from rulekeeper.sessions.store.layout import Layout
from rulekeeper.sessions.store.packing import plain_size
from rulekeeper.sessions.store.recent import Known, RecentSessions
from rulekeeper.sessions.store.waiting import Turns

T = TypeVar("T")

_MOST_LOADS = 20
_ALWAYS: tuple[Part[Any], ...] = (parts.REVISION, parts.EXPIRES, parts.HEADER)
_TO_ENTER = len(_ALWAYS) + 1
"""With the caller's seat, those are enough to let a call in or turn it away."""

_FEW_PARTS, _FEW_SHEETS = 24, 3
"""So few are read without first asking for their size."""
_LARGE_READ_BYTES = 512 * 1024


class LargeReads:
    """They are done one at a time and off the event loop, so that no other table waits behind them."""

    def __init__(self) -> None:
        self._turns = Turns()
        self.thread = ThreadPoolExecutor(1, "large-read")

    async def in_turn(self, context: CallContext, read: Callable[[], Awaitable[T]]) -> T:
        """Clients take turns, and so do the sessions of one client."""
        session = ("session", context.session_id)
        if self._turns.length(session) >= caps.LARGE_READS.value:
            raise Refusal(ErrorCode.RATE_LIMITED, caps.LARGE_READS.refusal().message)
        among_all = partial(self._turns.run, "all", read)
        among_clients_sessions = partial(self._turns.run, ("client", context.client), among_all)
        return await self._turns.run(session, among_clients_sessions)


class Snapshots:
    """Makes the loader of each call."""

    def __init__(self, store: Store, layout: Layout) -> None:
        self.store, self.layout = store, layout
        self.large_reads = LargeReads()
        self.recent = RecentSessions()

    def loader(self, context: CallContext, hints: Iterable[Part[Any]] = ()) -> "Loader":
        """`hints` are loaded at once, which saves a round trip if they are needed."""
        context.check_form()
        return Loader(self, context, [*_ALWAYS, parts.seat(context.seat_id), *hints])

    def close(self) -> None:
        self.large_reads.thread.shutdown(wait=False, cancel_futures=True)


class Loader:
    """The parts that one call has loaded, all as they were at one instant."""

    __slots__ = ("_context", "_known", "_paid", "_shared", "_wanted", "texts", "values")

    def __init__(self, shared: Snapshots, context: CallContext, wanted: list[Part[Any]]) -> None:
        self._shared, self._context, self._wanted = shared, context, wanted
        self.values: dict[Part[Any], Any] = {}
        self._known = shared.recent.get(context.session_id)
        self._paid = 0
        self.texts: dict[Part[Any], bytes | None] = {}

    async def ask(self, question: Callable[[Snapshot], T]) -> T:
        """Read the session afresh, and again with more of it for as long as the question lacks a part."""
        for _ in range(_MOST_LOADS):
            try:
                return await self._load_and_ask(question)
            except NotLoaded as missing:
                self._wanted += missing.parts
        raise unavailable("The session is changing too fast to be read.")

    def recall(self, known: Known, absent: Part[Any]) -> bool:
        """Begin with what is known, and one part taken to be absent. False if that lacks a wanted part."""
        self.texts, self.values = {**known.texts, absent: None}, {**known.values, absent: None}
        return all(map(self.texts.__contains__, self._wanted))

    def fields(self) -> list[str]:
        return list(map(self._shared.layout.field, self._wanted))

    def decode(self, texts: Sequence[bytes | None]) -> None:
        """Take what `fields` hold, or the first of them. A part that has not changed is not parsed again."""
        if not all(texts[: len(_ALWAYS)]):
            raise no_session()
        fresh, values = dict(zip(self._wanted, texts, strict=False)), {}
        known = self._known
        for part, text in fresh.items():
            if part in self.values and self.texts[part] == text:
                values[part] = self.values[part]
            elif known and part in known.values and known.texts[part] == text:
                values[part] = known.values[part]
            else:
                values[part] = self._shared.layout.decode(part.kind, text)
        self.values, self.texts = values, fresh

    def snapshot(self, context: CallContext) -> Snapshot:
        """What was decoded, for a caller whose seat is among it."""
        return Snapshot(self._shared.layout.models, context, self.values, int(time.time()), self.texts)

    def pay(self, size: int) -> None:
        """Charge the request for a read of this size. Reading the same again after a lost race is free."""
        if self._context.budget and size >= self._paid:
            self._context.budget.pay_for_read(size - self._paid)
            self._paid = size

    async def _load_and_ask(self, question: Callable[[Snapshot], T]) -> T:
        store, session_id, fields = self._shared.store, self._context.session_id, self.fields()
        if len(fields) <= _FEW_PARTS and sum(part.kind is Kind.SHEET for part in self._wanted) <= _FEW_SHEETS:
            texts = await store.read(session_id, fields)
            size = sum(map(plain_size, texts))
        else:
            size, texts = await store.read_within(session_id, fields, _LARGE_READ_BYTES, _TO_ENTER)
        self.pay(size)
        if len(texts) == len(fields):
            return self._answer(texts, question)

        async def read_all() -> T:
            texts = await store.read(session_id, fields, size)
            thread = self._shared.large_reads.thread
            return await asyncio.get_running_loop().run_in_executor(thread, self._answer, texts, question)

        # Only a seat of the session may join the queue.
        self.decode(texts)
        self.snapshot(self._context)
        return await self._shared.large_reads.in_turn(self._context, read_all)

    def _answer(self, texts: Sequence[bytes | None], question: Callable[[Snapshot], T]) -> T:
        self.decode(texts)
        return question(self.snapshot(self._context))
