"""Calculations, and the bounded pool of processes for those that are too heavy for the event loop."""

import asyncio
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from rulekeeper.app.fairness.shares import Shares
from rulekeeper.background import shielded
from rulekeeper.dice import GivenFaces, RolledDice
from rulekeeper.engine import Model, System, Table, follow_parent
from rulekeeper.engine.rules.payloads import calculation_payload
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget
from rulekeeper.sessions import hidden_calculation

_INTERRUPT = getattr(signal, "SIGUSR1", None)
"""Windows has no such signal, so there a calculation that has begun runs to its end."""
_INTERRUPT_AGAIN_SECONDS = 0.1


Job = Callable[[Budget], Any]
"""It pays for its work, and can be sent to another process."""


class Calculation(NamedTuple):
    """The job of one of a game's operations."""

    system: System
    name: str
    request: Model
    as_csv: bool = False
    public: bool = False
    """Whether the answer must be fit for players."""

    def run(self, budget: Budget) -> Any:
        """The payload, or the CSV. Raises `TooHeavy` if it must start again in the pool."""
        operation, table = (
            self.system.operation_named(self.name),
            Table(RolledDice(GivenFaces(()), budget), budget),
        )
        try:
            if self.as_csv:
                return operation.run_csv(table, self.request)
            return calculation_payload(table, operation.run(table, self.request), public=self.public)
        finally:
            # In place of any answer or refusal, since either could give the hidden thing away.
            if self.public and table.concealed:
                raise hidden_calculation()


def _run_in_process(job: Job, work: int) -> tuple[Any, int]:
    """The answer, and the work that is left."""
    budget = Budget(work=work)
    try:
        _on_interrupt(_stop_calculation)
        return job(budget), budget.work
    finally:
        _on_interrupt(signal.SIG_IGN)


def _stop_calculation(number: int, frame: object) -> None:
    _on_interrupt(signal.SIG_IGN)
    raise InterruptedError


def _on_interrupt(handler: Any) -> None:
    if _INTERRUPT:
        signal.signal(_INTERRUPT, handler)


def _start_process() -> None:
    """Yield the processor to ordinary rolls."""
    if hasattr(os, "nice"):
        os.nice(10)
    _on_interrupt(signal.SIG_IGN)
    follow_parent()


class _Process:
    """An executor with one process, so that its calculation can be interrupted and no other."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._pid: Future[int] = Future()

    def submit(self, *job: Any) -> asyncio.Future[tuple[Any, int]]:
        if self._executor:
            with suppress(BrokenExecutor):
                return asyncio.wrap_future(self._executor.submit(_run_in_process, *job))
        self.close()
        self._executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_process)
        self._pid = self._executor.submit(os.getpid)
        return asyncio.wrap_future(self._executor.submit(_run_in_process, *job))

    def abandon(self, job: asyncio.Future[Any]) -> None:
        """Until the job ends: a process that is still starting takes no notice."""
        if job.done() or not _INTERRUPT:
            return
        if self._pid.done() and not self._pid.exception():
            with suppress(OSError):
                os.kill(self._pid.result(), _INTERRUPT)
        job.get_loop().call_later(_INTERRUPT_AGAIN_SECONDS, self.abandon, job)

    def close(self, *, wait: bool = False) -> None:
        if self._executor:
            self._executor.shutdown(wait=wait)
            self._executor = None


class CalculationPool:
    """Clients take turns. Each process starts with the first calculation that it is given."""

    def __init__(
        self, workers: int, queue: int, on_queue: Callable[[int], None] = lambda waiting: None
    ) -> None:
        self._processes = [_Process() for _ in range(workers)]
        self._idle = list(self._processes)
        self._waiting: dict[str, deque[asyncio.Future[_Process]]] = {}
        """By client, in the order of their turns."""
        self._places = Shares(
            workers + queue,
            "Too many heavy calculations are waiting.",
            lambda taken: on_queue(max(0, taken - workers)),
        )

    async def run(self, calculation: Job, budget: Budget, client: str) -> Any:
        """Cancelling it drops the work, whether that is waiting or running."""
        with self._places.holding(client):
            # One that fails there may have used everything, so the rest of the request gets no more.
            work, budget.work = budget.work, 0
            process = self._idle.pop() if self._idle else await self._wait_for_process(client)
            try:
                job = process.submit(calculation, work)
            except Exception:
                self._pass_on(process, client)
                raise
            job.add_done_callback(lambda _: self._pass_on(process, client))
            try:
                answer, budget.work = await shielded(job)
            except BrokenExecutor:
                raise Refusal(ErrorCode.UNAVAILABLE, "The calculation was cut short. Try again.") from None
            except asyncio.CancelledError:
                process.abandon(job)
                raise
            return answer

    async def _wait_for_process(self, client: str) -> _Process:
        turn: asyncio.Future[_Process] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(client, deque()).append(turn)
        try:
            return await shielded(turn)
        except asyncio.CancelledError:
            if turn.done():
                self._pass_on(turn.result(), client)
            else:
                self._leave_queue(client, turn)
            raise

    def _pass_on(self, process: _Process, last_client: str) -> None:
        if last_client in self._waiting:
            self._waiting[last_client] = self._waiting.pop(last_client)
        if not self._waiting:
            self._idle.append(process)
            return
        client = next(iter(self._waiting))
        turn = self._waiting[client][0]
        self._leave_queue(client, turn)
        turn.set_result(process)

    def _leave_queue(self, client: str, turn: asyncio.Future[_Process]) -> None:
        self._waiting[client].remove(turn)
        if not self._waiting[client]:
            del self._waiting[client]

    def close(self) -> None:
        """It waits, since a process that is about to exit would leak the pool's semaphores."""
        for process in self._processes:
            process.close(wait=True)
