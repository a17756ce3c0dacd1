"""The commands and scripts that are sent to Redis."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.resources import files
from itertools import chain
from typing import Any

from redis import exceptions

from rulekeeper.sessions import caps
from rulekeeper.sessions.store.faults import store_full, store_nearly_full, unavailable, unconfirmed
from rulekeeper.sessions.store.interface import Allowance, Commit, Fullness, Page, Store, Usage
from rulekeeper.sessions.store.layout import (
    REPLICAS_KEY,
    USAGE_KEYS,
    count_key_of,
    key_of,
    pointer_key_of,
    replicas_key_beside,
    streams_key_of,
)
from rulekeeper.sessions.store.redis.connection import CONNECTIONS, Backend
from rulekeeper.sessions.store.redis.wakeups import Wakeups
from rulekeeper.sessions.store.waiting import DEADLINE, Deadline

_BATCH_BYTES = caps.MEBIBYTE
_BATCH_FIELDS = 500
_STAGING_SECONDS = 60
_SHARED_BYTES = 64 * 1024
"""A larger command or reply has a connection to itself."""
_REPLICA_MILLISECONDS = 1000
_PATIENCE_MILLISECONDS = 6000
"""How long a missing replica is still waited for. Sentinel names one that it has promoted in about 1 s."""
_USABLE_IF_EVICTING = 0.75
"""Of `maxmemory`. It is below the stop in `before_eviction.lua`, so that a seat can still be revoked."""
_SECONDS_PER_BYTE = 1 / caps.MEBIBYTE
"""What the deadline grows by for a large command or reply."""

_SESSION_OVERHEAD, _EVENT_OVERHEAD = 2000, 200

_CAPS = {cap.name.encode(): cap for cap in (caps.EVENTS, caps.BYTES, caps.SEAT_EVENTS, caps.SEAT_BYTES)}

log = logging.getLogger("rulekeeper.sessions")

Argument = str | bytes | int


class _Script:
    def __init__(self, *names: str) -> None:
        self.text = b"".join((files(__package__) / "scripts" / f"{name}.lua").read_bytes() for name in names)
        self.sha = hashlib.sha1(self.text, usedforsecurity=False).hexdigest()


_COMMIT, _RENEW, _DELETE, _LEASE, _COUNT, _USAGE, _MEMORY = map(
    _Script, ("commit", "renew", "delete", "lease", "count", "usage", "memory")
)
_READ, _PAGE = _Script("sizes", "read"), _Script("sizes", "page")
_CONFIRM, _REPLICAS, _POINTER = map(_Script, ("confirm", "replicas", "pointer"))
_COMMIT_BEFORE_EVICTION, _STAGE = _Script("before_eviction", "commit"), _Script("before_eviction", "stage")


class RedisStore(Store):
    """A session is one hash, so it is read, changed, moved and expired as a whole."""

    def __init__(self, backend: Backend, replicas: int | None = None) -> None:
        """A change waits for so many `replicas`, or without a number for those that its master has."""
        self._backend, self._replicas = backend, replicas
        # A sample may rule these out, but not in a cluster, whose nodes can differ.
        self._may_evict = self._may_have_replicas = True
        self._warning: str | None = None
        self._wakeups = Wakeups(backend)
        self._connections = asyncio.Semaphore(CONNECTIONS)
        # Waiting for replicas that are down must leave connections for reading.
        self._confirmations = asyncio.Semaphore(CONNECTIONS // 2)
        self._evicts, self._large_commands = False, asyncio.Lock()
        """Where Redis evicts, large commands take turns, since their buffers count as its memory."""
        self._timeouts = self._unconfirmed = 0
        self._complained = -float("inf")

    async def read(self, session_id: str, fields: Sequence[str], size: int = 0) -> list[bytes | None]:
        values: list[bytes | None] = await self._send("HMGET", key_of(session_id), *fields, size=size)
        return values

    async def read_within(
        self, session_id: str, fields: Sequence[str], room: int, at_least: int
    ) -> tuple[int, list[bytes | None]]:
        size, values = await self._run(_READ, [key_of(session_id)], room, at_least, *fields)
        return size, values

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
        room, for_stream = (_BATCH_BYTES, "") if stream_room is None else (stream_room, "1")
        arguments: list[Argument] = [after, limit, room, for_stream, "" if before is None else before]
        arguments += [len(prefixes), *prefixes, *fields]
        return Page(*await self._run(_PAGE, [key_of(session_id)], *arguments, size=stream_room or 0))

    async def commit(self, session_id: str, commit: Commit, allowance: Allowance | None) -> Usage | None:
        now = int(time.time())
        expires = now + commit.lifetime
        limits: list[Argument] = ["", "", "", "", ""]
        if allowance:
            by_owner = b" ".join(b"%s=%d" % pair for pair in allowance.by_owner.items())
            limits = [caps.EVENTS.value, caps.BYTES.value, caps.SEAT_SHARE, allowance.usual, by_owner]
        lapses = now + int(DEADLINE) - 1 if commit.unread else 0
        pairs: Iterable[Argument] = chain(
            *commit.watched.items(), *commit.logged.items(), *commit.writes.items()
        )
        outcome = await self._run(
            _COMMIT_BEFORE_EVICTION if self._may_evict else _COMMIT,
            [key_of(session_id)],
            *(commit.lifetime, expires, commit.growth - commit.uncounted, commit.uncounted),
            *(commit.receipt, commit.fingerprint, commit.owner, commit.guest),
            *limits,
            *(lapses, len(commit.watched), len(commit.logged)),
            *pairs,
            size=max(commit.growth, 0),
        )
        if isinstance(outcome, list):
            return Usage(outcome[0], outcome[1], outcome[2], expires)
        if outcome == b"moved":
            return None
        if outcome == b"allowance":
            raise store_nearly_full() if allowance and allowance.usual else store_full()
        raise _CAPS[outcome].refusal()

    async def confirm(self, session_id: str, receipt: str, text: bytes) -> None:
        """The master that confirms may not be the one that took the commit, so it looks for the receipt."""
        if not self._waits_for_replicas:
            return
        if not await self._run_replicated(_CONFIRM, [key_of(session_id)], receipt, text):
            raise unconfirmed()

    async def stage(self, session_id: str, fields: Mapping[str, bytes]) -> None:
        """Fill a new session in batches, so that a large one does not hold Redis up."""
        batch: list[Argument] = []
        size = 0
        for count, (field, value) in enumerate(fields.items(), 1):
            batch += field, value
            size += len(value)
            if count == len(fields) or size >= _BATCH_BYTES or len(batch) >= 2 * _BATCH_FIELDS:
                if (
                    await self._run(_STAGE, [key_of(session_id)], _STAGING_SECONDS, *batch, size=size)
                    != count
                ):
                    raise unavailable("The session store lost a part of the import.")
                batch, size = [], 0

    async def renew(self, session_id: str, lifetime: int) -> Usage:
        expires = int(time.time()) + lifetime
        revision, counted, uncounted, owner = await self._run_replicated(
            _RENEW, [key_of(session_id)], lifetime, expires
        )
        return Usage(int(revision or 0), int(counted or 0) + int(uncounted or 0), owner or b"", expires)

    async def delete(self, session_id: str, revision: int | None = None) -> bool:
        keys = [key_of(session_id), streams_key_of(session_id)]
        return bool(await self._run_replicated(_DELETE, keys, "" if revision is None else revision))

    async def lease(self, session_id: str, places: Sequence[str], seconds: int, *, renewal: bool) -> None:
        keys = [key_of(session_id), streams_key_of(session_id)]
        most: Argument = "" if renewal else caps.STREAMS.value
        if not await self._run(_LEASE, keys, seconds, most, caps.SEAT_STREAMS.value, *places):
            raise caps.STREAMS.refusal()

    async def release(self, session_id: str, places: Sequence[str]) -> None:
        await self._send("ZREM", streams_key_of(session_id), *places)

    async def put_pointer(self, digest: str, session_id: str, owner: bytes, seconds: int) -> None:
        target = b"%s %s" % (session_id.encode(), owner)
        await self._run_replicated(_POINTER, [pointer_key_of(digest)], target, seconds)

    async def read_pointer(self, digest: str) -> tuple[str, bytes] | None:
        session_id, _, owner = (await self._send("GET", pointer_key_of(digest)) or b"").partition(b" ")
        return (session_id.decode(), owner) if session_id else None

    async def count(self, name: str, seconds: int, more: int = 1) -> tuple[int, int]:
        count, left = await self._run(_COUNT, [count_key_of(name)], seconds, more)
        return count, max(left, 1)

    async def measure(self, changed: Mapping[str, Usage], last_session: str) -> Fullness:
        """In a cluster, the busiest node is the likeliest to have had the last change."""
        used, capacity = await self._memory(last_session)
        if self._replicas is None and not self._backend.is_cluster:
            # This also starts the wait for a replica that goes missing while nobody plays.
            self._may_have_replicas = await self._count_replicas(key_of(last_session)) >= 0
        if not capacity:
            return Fullness(used, 0, {})
        total, owners = await self._record_usage(changed)
        if total > used:
            # The sums are of a whole cluster, and the memory is one node's.
            owners = {owner: held * used // total for owner, held in owners.items()}
        return Fullness(used, capacity, owners)

    def listen(self, session_id: str, wake: Callable[[], None]) -> AbstractContextManager[None]:
        return self._wakeups.listen(session_id, wake)

    async def close(self) -> None:
        await self._wakeups.close()
        await self._backend.close()

    async def _memory(self, session_id: str) -> tuple[int, int]:
        """The bytes in use on the server of a session, and how many it may use, which is 0 for any."""
        memory = await self._run(_MEMORY, [key_of(session_id)])
        if memory is None:
            self._warn_once(
                "The Redis user may not run INFO, so nothing guards against a full store or an eviction,"
                " and replicas are not found. Allow it."
            )
            return 0, 0
        used, capacity, policy = memory
        self._evicts = bool(capacity) and policy != b"noeviction"
        self._may_evict = self._evicts or self._backend.is_cluster
        if not self._evicts:
            return used, capacity
        self._warn_once(
            f"Redis has maxmemory-policy {policy.decode()}, which drops whole sessions, so they are held to"
            f" {_USABLE_IF_EVICTING:.0%} of its maxmemory. Set noeviction."
        )
        return used, int(capacity * _USABLE_IF_EVICTING)

    @property
    def _waits_for_replicas(self) -> bool:
        return self._may_have_replicas if self._replicas is None else self._replicas > 0

    async def _count_replicas(self, key: str) -> int:
        """Those to wait for on the server of a key. A script in a cluster is held to its key's slot."""
        if self._backend.is_cluster:
            where, seconds = replicas_key_beside(key), 10
        else:
            where, seconds = REPLICAS_KEY, 31 * 24 * 3600
        count: int = await self._run(_REPLICAS, [where], _PATIENCE_MILLISECONDS, seconds)
        return count

    async def _run_replicated(self, script: _Script, keys: Sequence[str], *arguments: Argument) -> Any:
        """Run a script that writes, and refuse unless the replicas then have all that their master has."""
        if not self._waits_for_replicas:
            return await self._run(script, keys, *arguments)
        failures = self._unconfirmed
        async with self._confirmations:
            if self._unconfirmed != failures:
                raise unconfirmed()
            wanted = self._replicas or max(await self._count_replicas(keys[0]), 0)
            reply, replicas = await self._send(
                "EVAL",
                script.text,
                len(keys),
                *keys,
                *arguments,
                then=("WAIT", wanted, _REPLICA_MILLISECONDS),
            )
        if replicas < wanted:
            self._unconfirmed += 1
            self._complain("Only %d of %d replicas of Redis confirmed a change.", replicas, wanted)
            raise unconfirmed()
        return reply

    async def _record_usage(self, sessions: Mapping[str, Usage]) -> tuple[int, dict[bytes, int]]:
        """Gives the size of all sessions together, and the largest owners' sums."""
        arguments: list[Argument] = []
        for session_id, usage in sessions.items():
            memory = usage.size + _SESSION_OVERHEAD + usage.revision * _EVENT_OVERHEAD
            arguments += session_id, usage.owner, memory, usage.expires
        total, top = await self._run(_USAGE, USAGE_KEYS, int(time.time()), *arguments)
        return total, {owner: int(float(size)) for owner, size in zip(top[::2], top[1::2], strict=True)}

    async def _run(self, script: _Script, keys: Sequence[str], *arguments: Argument, size: int = 0) -> Any:
        try:
            return await self._send("EVALSHA", script.sha, len(keys), *keys, *arguments, size=size)
        except exceptions.NoScriptError:
            return await self._send("EVAL", script.text, len(keys), *keys, *arguments, size=size)

    async def _send(self, *command: Argument, size: int = 0, then: Sequence[Argument] = ()) -> Any:
        """The wait for a connection is ours and not Redis's, so it is outside the deadline."""
        timeouts, is_large = self._timeouts, size > _SHARED_BYTES
        turn = self._large_commands if is_large and self._evicts else nullcontext()
        try:
            async with turn, self._connections:
                if self._timeouts != timeouts:
                    raise unavailable()
                async with asyncio.timeout(None) as timeout:
                    with Deadline(timeout, DEADLINE + size * _SECONDS_PER_BYTE):
                        return await self._send_twice_if_need_be(command, then, is_large)
        except exceptions.NoScriptError:
            raise
        except (exceptions.RedisError, exceptions.RedisClusterException, OSError) as failure:
            self._timeouts += isinstance(failure, TimeoutError | exceptions.TimeoutError)
            self._complain("Redis failed: %s: %.200s", type(failure).__name__, failure)
            if isinstance(failure, exceptions.OutOfMemoryError):
                raise store_full() from failure
            await self._backend.drop_idle()
            raise unavailable() from failure

    def _warn_once(self, message: str) -> None:
        if message != self._warning:
            self._warning = message
            log.warning(message)

    def _complain(self, message: str, *values: object) -> None:
        if time.monotonic() > self._complained + 10:
            self._complained = time.monotonic()
            log.warning(message, *values)

    async def _send_twice_if_need_be(
        self, command: Sequence[Argument], then: Sequence[Argument], alone: bool
    ) -> Any:
        """Every command is safe to repeat. redis-py's own timeouts can run out while this process is busy."""
        try:
            return await self._backend.send(command, then, alone=alone)
        except (exceptions.ConnectionError, exceptions.ReadOnlyError, exceptions.TimeoutError):
            await self._backend.drop_idle()
            return await self._backend.send(command, then, alone=alone)
