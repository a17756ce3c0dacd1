"""Changing a session exactly once, however many race for it and however often a request is sent."""

import asyncio
import hashlib
import os
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from rulekeeper.engine import Sheet
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.json_values import end_of_value
from rulekeeper.sessions.play.commands.lifecycle import NewSession
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change, SheetChange
from rulekeeper.sessions.play.state.context import CallContext
from rulekeeper.sessions.play.state.parts import Kind, LogEntry, Part
from rulekeeper.sessions.play.state.snapshot import NotLoaded, Snapshot
from rulekeeper.sessions.store.faults import StoreFull, unavailable
from rulekeeper.sessions.store.interface import Commit, Usage
from rulekeeper.sessions.store.layout import BYTES_FIELD, UNCOUNTED_FIELD, compact, owner_of
from rulekeeper.sessions.store.packing import plain_size
from rulekeeper.sessions.store.pressure import Pressure
from rulekeeper.sessions.store.recent import Known
from rulekeeper.sessions.store.snapshots import Loader, Snapshots
from rulekeeper.sessions.store.waiting import Turns

_ATTEMPTS = 60
_FINGERPRINT = 16


class Made(NamedTuple):
    """A change that is in the log, whether it was made now or before, and the snapshot that led to it."""

    snapshot: Snapshot
    entry: LogEntry
    sheets: Mapping[str, SheetChange] | None = None
    """Those of the entry's record, if the change was made now."""


class _Call(NamedTuple):
    """What every attempt at one change works with."""

    context: CallContext
    loader: Loader
    receipt: Part[bytes]
    fingerprint: bytes
    decide: Callable[[Snapshot], Change]
    capped: bool

    def decide_unless_made(self, snapshot: Snapshot) -> Change | Made:
        if done := snapshot.get(self.receipt):
            return _replay(snapshot, done, self.fingerprint)
        snapshot.require_revision()
        return self.decide(snapshot)


class Commits:
    """Runs changes to the end."""

    def __init__(self, snapshots: Snapshots, pressure: Pressure) -> None:
        self._snapshots, self._pressure = snapshots, pressure
        self._store, self._layout = snapshots.store, snapshots.layout
        self._turns = Turns()
        self.recent = snapshots.recent

    async def create(self, new: NewSession, client: str, past: Sequence[bytes] = ()) -> None:
        """Store a new session, after the events of its past if it is an import."""
        layout, session_id = self._layout, new.context.session_id
        owner = owner_of(client)
        writes = {
            layout.field(part): compact(layout.encode(part.kind, value))
            for part, value in new.contents.items()
        }
        await self._pressure.admit_session(owner, sum(map(len, [*writes.values(), *past])))
        watched = self._encoded({parts.HEADER: None})
        if past:
            writes |= {layout.field(parts.event(number)): text for number, text in enumerate(past, 1)}
            revision = self._encoded({parts.REVISION: len(past)})
            stored, plain = (sum(map(size, writes.values())) for size in (len, plain_size))
            sizes = {BYTES_FIELD: b"%d" % plain, UNCOUNTED_FIELD: b"%d" % (stored - plain)}
            await self._store.stage(session_id, writes | sizes | revision)
            watched, writes = watched | revision, {}
        writes |= self._encoded({parts.HEADER: new.header})
        entry = layout.entry(layout.encode(Kind.EVENT, new.event), layout.encode(Kind.RECORD, new.record))
        receipt = layout.field(parts.receipt("first"))
        commit = Commit(watched, writes, *entry, receipt, b"", new.header.lifetime_seconds, owner)
        if usage := await self._store.commit(session_id, commit, None):
            self._pressure.note(session_id, usage, usage.size)
        await self._store.confirm(session_id, receipt, b"%d" % (len(past) + 1))

    async def make(
        self,
        context: CallContext,
        request: Any,
        decide: Callable[[Snapshot], Change],
        *,
        hints: Sequence[Part[Any]] = (),
        capped: bool = True,
    ) -> Made:
        """Decide and commit, until it holds. `request` is what must be the same when a key is used again."""
        session_id = context.session_id
        receipt, fingerprint = _receipt_for(context, request)
        loader = self._snapshots.loader(context, (receipt, *hints))
        call = _Call(context, loader, receipt, fingerprint, decide, capped)

        async def persist() -> Made:
            for lost in range(_ATTEMPTS):
                if made := await self._attempt(call):
                    return made
                await asyncio.sleep(random.uniform(0, 0.001 * min(lost, 20)))
            raise unavailable("Too many calls are changing the same sheets.")

        async def try_then_persist() -> Made:
            made = None
            if not self._turns.length(session_id):
                made = await self._attempt_without_reading(call) or await self._attempt(call)
            return made or await self._turns.run(session_id, persist)

        # One seat's calls would only beat each other, and so would the losers of a race, so both take turns.
        made = await self._turns.run((session_id, context.token), try_then_persist)
        # A replay too, since the first call may have been refused for this.
        await self._store.confirm(
            session_id, self._layout.field(receipt), fingerprint + b"%d" % made.entry.number
        )
        return made

    async def _attempt(self, call: _Call) -> Made | None:
        change = await call.loader.ask(call.decide_unless_made)
        if isinstance(change, Made):
            return change
        return await self._commit(call, change, self._commit_of(call, change))

    async def _attempt_without_reading(self, call: _Call) -> Made | None:
        known = self.recent.get(call.context.session_id)
        if not (known and call.loader.recall(known, absent=call.receipt) and known.likely_current):
            return None
        try:
            snapshot = call.loader.snapshot(call.context)
            snapshot.read.add(parts.REVISION)
            change = call.decide_unless_made(snapshot)
            assert isinstance(change, Change)
            commit = self._commit_of(call, change, unread=True)
        except (Refusal, NotLoaded):
            return None
        call.loader.pay(sum(map(len, commit.watched.values())))
        # Whether this commit holds or not, another call that guessed the same would lose.
        known.likely_current = False
        return await self._commit(call, change, commit)

    def _commit_of(self, call: _Call, change: Change, *, unread: bool = False) -> Commit:
        field = self._layout.field
        event, record = (self._layout.encode(kind, change.logged[kind]) for kind in parts.LOGGED)
        if len(event) > caps.EVENT_VALUES.value:
            # Or the session's export could not be imported.
            end_of_value(event, 0, caps.EVENT_BYTES, caps.EVENT_VALUES)
        return Commit(
            {field(part): call.loader.texts[part] or b"" for part in change.relied_on()},
            {field(part): self._text_of(call.loader, change, part) for part in change.writes},
            *self._layout.entry(event, record),
            field(call.receipt),
            call.fingerprint,
            change.header.seconds_to_live(change.snapshot.now),
            owner_of(call.context.client),
            "" if change.snapshot.caller.is_gm else change.snapshot.caller.id,
            unread,
        )

    def _text_of(self, loader: Loader, change: Change, part: Part[Any]) -> bytes:
        value = change.writes[part]
        if value is loader.values.get(part):
            return loader.texts.get(part) or b""
        if isinstance(value, Sheet):
            return self._layout.pack_sheet(value, change.json_of(value))
        return self._layout.encode(part.kind, value)

    async def _commit(self, call: _Call, change: Change, commit: Commit) -> Made | None:
        """None if something that it relied on has moved."""
        session_id, loader = call.context.session_id, call.loader
        usage = await self._store_commit(session_id, commit, call.capped)
        if usage is None:
            return None
        self._pressure.note(session_id, usage, commit.growth)
        texts, values = loader.texts.copy(), loader.values | change.writes
        for part, text in zip(change.writes, commit.writes.values(), strict=True):
            texts[part] = compact(text) or None
        for part, number in (parts.REVISION, usage.revision), (parts.EXPIRES, usage.expires):
            texts[part], values[part] = b"%d" % number, number
        is_next = usage.revision == change.snapshot.revision + 1
        self.recent.keep(session_id, Known(texts, values, usage.revision if is_next else None))
        return Made(change.snapshot, LogEntry.of(usage.revision, change.logged), change.sheets)

    async def _store_commit(self, session_id: str, commit: Commit, capped: bool) -> Usage | None:
        if not capped:
            return await self._store.commit(session_id, commit, None)
        try:
            return await self._store.commit(session_id, commit, await self._pressure.allowance())
        except StoreFull:
            # Nobody is refused on an old sample: room may have been freed since.
            await self._pressure.refresh()
            return await self._store.commit(session_id, commit, await self._pressure.allowance())

    def _encoded(self, values: Mapping[Part[Any], Any]) -> dict[str, bytes]:
        layout = self._layout
        return {layout.field(part): layout.encode(part.kind, value) for part, value in values.items()}


def _receipt_for(context: CallContext, request: Any) -> tuple[Part[bytes], bytes]:
    """Where this call's receipt goes, and the fingerprint of its request."""
    if context.idempotency_key is None:
        return parts.receipt(os.urandom(12).hex()), b"-" * _FINGERPRINT
    key = _digest(context.idempotency_key.encode(errors="replace")).hex()
    fingerprint = _digest(orjson.dumps([_plain(request), context.secret], option=orjson.OPT_SORT_KEYS))
    return parts.receipt(f"{context.seat_id}:{key}"), fingerprint


def _replay(snapshot: Snapshot, receipt: bytes, fingerprint: bytes) -> Made:
    if receipt[:_FINGERPRINT] != fingerprint:
        message = "This seat has already used this key for another request."
        raise Refusal(ErrorCode.IDEMPOTENCY_CONFLICT, message, "idempotencyKey")
    entry = snapshot.entry(int(receipt[_FINGERPRINT:]))
    if entry is None:
        raise unavailable()
    return Made(snapshot, entry)


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()[:_FINGERPRINT]


def _plain(value: Any) -> Any:
    """JSON without the differences that parsing ignores: null is absent, and 3.0 is 3."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
