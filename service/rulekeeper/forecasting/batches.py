"""Spreading many plays over processes, in flat memory."""

import os
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Self, TypeVar

from rulekeeper.engine import SeededFaces, follow_parent

T = TypeVar("T")
MOST_PLAYS = 1_000_000_000


class Counts:
    """A dataclass of whole numbers and counters, so that batches add up the same however a run is split."""

    def add(self, other: Self) -> None:
        for name, count in vars(other).items():
            if isinstance(count, int):
                setattr(self, name, getattr(self, name) + count)
            else:
                getattr(self, name).update(count)


def seed_or_new(seed: str | None) -> str:
    return secrets.token_hex(4) if seed is None else seed


def faces_of_play(seed: str, number: int) -> SeededFaces:
    """Each play has its own dice, so it comes out the same alone, and in any process."""
    return SeededFaces(f"{seed}#{number}")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(play: Callable[[range], T], numbers: range, size: int, workers: int) -> Iterator[T]:
    """What `play` gives for each batch of these plays, in order. Only a few are under way at a time."""
    starts = range(0, len(numbers), size)
    batches = (numbers[start : start + size] for start in starts)
    workers = min(workers, len(starts))
    if workers == 1:
        yield from map(play, batches)
        return
    with ProcessPoolExecutor(workers, initializer=follow_parent) as pool:
        pending: deque[Future[T]] = deque()
        for batch in batches:
            pending.append(pool.submit(play, batch))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)
