"""Dice that give every possible answer in turn, each with its exact weight."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import prod
from typing import TypeVar

from rulekeeper.dice.rolling import Band, Comparison, Dice, Die, Labels, Ranking, RolledDice
from rulekeeper.dice.sources import SeededFaces
from rulekeeper.limits import Budget

K = TypeVar("K", bound=Hashable)
Answers = list[tuple[int, int]]
"""Each answer to a question, with the number of equally likely ways to get it."""
Question = Callable[[Sequence[int]], Answers]


def _highest(pool: Sequence[int]) -> Answers:
    at_most = [prod([min(face, sides) for sides in pool]) for face in range(max(pool) + 1)]
    return [(face, at_most[face] - at_most[face - 1]) for face in range(1, len(at_most))]


def _signs(mark: int, pool: Sequence[int]) -> Answers:
    """Whether the highest face is below the mark (-1), on it (0) or above it (1)."""
    below = level = every = 1
    for sides in pool:
        below *= max(min(mark - 1, sides), 0)
        level *= max(min(mark, sides), 0)
        every *= sides
    answers = (-1, below), (0, level - below), (1, every - level)
    return [answer for answer in answers if answer[1]]


def _pool_signs(pool: Sequence[int], against: Sequence[int]) -> Answers:
    """Whether the highest face of a pool is below that of another (-1), on it (0) or above it (1)."""
    opposing = dict(_highest(against))
    above = level = lower = 0
    for face, ways in _highest(pool):
        equal = opposing.get(face, 0)
        above += ways * lower
        level += ways * equal
        lower += equal
    answers = (-1, prod(pool) * prod(against) - above - level), (0, level), (1, above)
    return [answer for answer in answers if answer[1]]


def _total(pool: Sequence[int]) -> Answers:
    ways = [1]
    for sides in pool:
        ways = [sum(ways[max(0, end - sides) : end]) for end in range(1, len(ways) + sides)]
    return list(enumerate(ways, len(pool)))


def _bands(thresholds: Sequence[int], pool: Sequence[int]) -> Answers:
    ascending, by_band = sorted(thresholds), defaultdict[int, int](int)
    for total, ways in _total(pool):
        by_band[bisect_right(ascending, total)] += ways
    return list(by_band.items())


def _counts(faces: Container[int], pool: Sequence[int]) -> Answers:
    ways = [1]
    for sides in pool:
        hits = sum(face in faces for face in range(1, sides + 1))
        ways = [
            same * (sides - hits) + fewer * hits for same, fewer in zip([*ways, 0], [0, *ways], strict=True)
        ]
    return [answer for answer in enumerate(ways) if answer[1]]


def _against(mark: int, pools: Sequence[Sequence[int]]) -> Answers:
    """The best face if it is above the mark. Otherwise 0 or less: minus the number of pools that equal it."""
    ways = [1]
    for pool in pools:
        below, level = (prod([min(face, sides) for sides in pool]) for face in (mark - 1, mark))
        ways = [
            less * below + more * (level - below) for less, more in zip([*ways, 0], [0, *ways], strict=True)
        ]
    above = _highest([sides for pool in pools for sides in pool])[mark:]
    return [(-count, each) for count, each in enumerate(ways) if each] + above


@dataclass(slots=True)
class _Fork:
    """A question on the path that is being walked, and the answer that it is being given."""

    answer: int
    ways: int
    """For the whole path down to this answer, as is `out_of`."""
    out_of: int
    ways_before: int
    untried: Iterator[tuple[int, int]]


class WeighedDice(Dice):
    """Walks the tree of a rule's questions, depth first, by running the rule once for each leaf."""

    def __init__(self, budget: Budget, run_cost: int, on_question: Callable[[], None]) -> None:
        self._on_question = on_question
        self._budget = budget
        self._run_cost = run_cost
        self._path = [_Fork(0, 1, 1, 1, iter(()))]
        self._depth = 0

    def weigh(self, run: Callable[[], K]) -> dict[K, Fraction]:
        """The exact chance of each thing that `run`, which rolls these dice, can return."""
        self._budget.spend(self._run_cost)
        tally: dict[tuple[K, int], int] = defaultdict(int)
        path = self._path
        while path:
            self._depth = 0
            result = run()
            tally[result, path[-1].out_of] += path[-1].ways
            while path:
                fork = path[-1]
                if following := next(fork.untried, None):
                    fork.answer, fork.ways = following[0], fork.ways_before * following[1]
                    break
                path.pop()
        chances: dict[K, Fraction] = {}
        for (result, out_of), ways in tally.items():
            chance = Fraction(ways, out_of)
            chances[result] = chances[result] + chance if result in chances else chance
        return chances

    def roll(self, sides: int, label: str, *, secret: bool = False) -> Die:
        return Die(sides, self.highest((sides,), label), label)

    def highest(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        return self._ask(_highest, pool)

    def total(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        return self._ask(_total, pool)

    def band(self, pool: Sequence[int], label: Labels, thresholds: Sequence[int]) -> Band:
        return Band(self._ask(partial(_bands, thresholds), pool), None)

    def count(
        self, pool: Sequence[int], label: Labels, faces: Container[int], *, secret: bool = False
    ) -> int:
        return self._ask(partial(_counts, faces), pool)

    def compare_highest(
        self, pool: Sequence[int], label: Labels, mark: int, *, secret: bool = False
    ) -> Comparison:
        return Comparison(self._ask(partial(_signs, mark), pool), None)

    def compare_pools(self, pool: Sequence[int], against: Sequence[int]) -> int:
        return self._ask(lambda _: _pool_signs(pool, against), [*pool, *against])

    def roll_off(self, sides: int, labels: Sequence[str]) -> int:
        return self.highest((len(labels),), "") - 1

    def rank_highest(self, pools: Sequence[Sequence[int]], labels: Sequence[str]) -> Ranking:
        first, others = self.highest(pools[0], ""), pools[1:]
        if not others:
            return Ranking(first, first, 0, None)
        answer = self._ask(lambda _: _against(first, others), [sides for pool in others for sides in pool])
        return Ranking(first, answer, 0, None) if answer > 0 else Ranking(first, first, -answer, None)

    def aside(self) -> Dice:
        return RolledDice(SeededFaces(""), Budget())

    def _ask(self, question: Question, pool: Sequence[int]) -> int:
        self._depth = depth = self._depth + 1
        if depth == len(self._path):
            self._branch(question, pool)
        return self._path[depth].answer

    def _branch(self, question: Question, pool: Sequence[int]) -> None:
        """Meet a new question, and pay now for a run on each of its other answers."""
        self._on_question()
        self._budget.foresee(sum(pool) * self._run_cost)
        answers = question(pool)
        self._budget.spend((len(answers) - 1) * self._run_cost)
        before, untried = self._path[-1], iter(answers)
        answer, ways = next(untried)
        self._path.append(_Fork(answer, before.ways * ways, before.out_of * prod(pool), before.ways, untried))
