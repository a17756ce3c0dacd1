"""Operations on distributions, priced before any of them is carried out.

Prices are in the budget's units, about a microsecond each. `benchmarks/odds.py --estimates` checks them.
"""

import operator
from collections.abc import Callable, Sequence
from math import comb, e, log2, prod
from typing import NamedTuple

from rulekeeper.dice.notation import bounds, tree
from rulekeeper.dice.notation.bounds import Bounds
from rulekeeper.dice.notation.refusals import checked, zero_divisor
from rulekeeper.dice.odds import distributions
from rulekeeper.dice.odds.distributions import Distribution
from rulekeeper.limits import REQUEST_WORK, Budget, Limit

DIGITS = Limit("oddsDigits", 4_000, "digits in the denominator of a chance")
SIZE = Limit("oddsSize", 16_000_000, "characters in a distribution, or in any on the way to it")
PARTS = Limit("oddsParts", 3_000, "partial distributions in the odds of one notation")

_BITS_IN_DIGIT = log2(10)
_ROW_CHARACTERS = 80
_PART_WORK = 20

Runs = list[tuple[range, int]]
"""Runs of values, with the weight of each value in the run."""


class Priced(NamedTuple):
    """A distribution that is yet to be computed, and the most that it can hold."""

    compute: Callable[[], Distribution]
    bounds: Bounds
    size: int
    """Values that can occur."""
    bits: float
    """The length of a weight."""
    changes: int
    """Places where the weight differs from that of the value before."""

    @property
    def span(self) -> int:
        return self.bounds.highest - self.bounds.lowest + 1


def _multiplying(bits: float, other_bits: float) -> float:
    """The work of multiplying two integers and adding the product to a third."""
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    # Python holds 30 bits to a digit, and turns to Karatsuba's method at 70 digits.
    per_digit: float = short if short < 70 else 70 * (short / 70) ** 0.585
    return 0.0016 * long * (per_digit + 1.5)


class Pricer:
    """Prices each operation and adds up the work. It stops as soon as that no longer fits the budget."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._work = 0.0
        self._parts = 0

    def pay_and_compute(self, wanted: Sequence[Priced]) -> list[Distribution]:
        """Pay for everything, down to writing each chance in lowest terms, and only then compute."""
        self._work += sum(each.size * (8 + each.bits / 70 + (each.bits / 400) ** 2) for each in wanted)
        self._budget.spend(int(self._work))
        return [each.compute() for each in wanted]

    def runs(self, runs: Runs, out_of: int) -> Priced:
        def compute() -> Distribution:
            ways: dict[int, int] = {}
            for run, weight in runs:
                ways.update({value: ways.get(value, 0) + weight for value in run})
            return Distribution(ways, out_of)

        limits = Bounds(min(run[0] for run, _ in runs), max(run[-1] for run, _ in runs))
        size = sum(len(run) for run, _ in runs)
        return self._priced(size * 0.2, compute, limits, size, log2(out_of), 2 * len(runs))

    def constant(self, value: int) -> Priced:
        return self.runs([(range(value, value + 1), 1)], 1)

    def mapped(self, source: Priced, change: Callable[[int], int], limits: Bounds) -> Priced:
        def compute() -> Distribution:
            return distributions.mapped(source.compute(), change)

        return self._priced(
            source.size * (0.5 + source.bits / 10_000), compute, limits, source.size, source.bits
        )

    def combined(self, left: Priced, sign: str, right: Priced, position: int = 0) -> Priced:
        """An operation of `tree.ARITHMETIC`. The cases in which it divides by zero are left out."""
        if sign == "-":
            negated = Bounds(-right.bounds.highest, -right.bounds.lowest)
            if negated.highest < 2**31:
                return self.combined(left, "+", self.mapped(right, operator.neg, negated))

        def by_pairs() -> Distribution:
            first, second = left.compute(), right.compute()
            if sign == "/":
                second.ways.pop(0, None)
                if not second.ways:
                    raise zero_divisor(position)
            return distributions.paired(first, second, tree.ARITHMETIC[sign])

        def packed() -> Distribution:
            return distributions.added(left.compute(), right.compute())

        limits = bounds.combined(left.bounds, sign, right.bounds)
        size, bits = left.size * right.size, left.bits + right.bits
        work = size * (0.25 + _multiplying(left.bits, right.bits))
        work += min(size, limits.highest - limits.lowest) * 0.3
        if sign != "+":
            return self._priced(work, by_pairs, limits, size, bits)
        slot, span = bits + 8, left.span + right.span
        packed_work = span * (0.8 + slot / 2000) + _multiplying(left.span * slot, right.span * slot)
        pack = packed_work < work and span * slot / 8 <= SIZE.value
        changes = min(left.changes * right.size, right.changes * left.size)
        return self._priced(
            packed_work if pack else work, packed if pack else by_pairs, limits, size, bits, changes
        )

    def either(self, cases: Sequence[Priced], times: Callable[[], Sequence[int]] | None = None) -> Priced:
        """Cases that exclude each other. `times` gives how often each counts, if not once."""

        def compute() -> Distribution:
            counts = times() if times else [1] * len(cases)
            return distributions.either((case.compute(), n) for case, n in zip(cases, counts, strict=True))

        limits = Bounds(min(case.bounds.lowest for case in cases), max(case.bounds.highest for case in cases))
        size, bits = sum(case.size for case in cases), max(case.bits for case in cases)
        work = sum((case.size + 20) * (0.4 + _multiplying(case.bits, bits)) for case in cases)
        return self._priced(work, compute, limits, size, bits, sum(case.changes for case in cases))

    def repeated(self, die: Priced, times: int) -> Priced:
        """The sum of one or more of the same die."""
        if times == 1:
            return die
        limits = Bounds(die.bounds.lowest * times, die.bounds.highest * times)
        size, bits = limits.highest - limits.lowest + 1, die.bits * times
        terms = min(2 * die.changes, die.span + 1)
        work = die.span * 0.4 + size * (terms + 3) * (0.13 + _multiplying(die.bits + 30, bits))
        return self._priced(work, lambda: distributions.repeated(die.compute(), times), limits, size, bits)

    def ranked(self, kinds: Sequence[tuple[Priced, int]], selection: tree.Selection) -> Priced:
        """What a selection makes of one or more values of each kind."""
        dice = sum(count for _, count in kinds)
        ranks = selection.ranks(dice)
        bits = sum(kind.bits * count for kind, count in kinds)
        from_top = dice - ranks.start <= ranks.stop
        places = range(dice - ranks.stop, dice - ranks.start) if from_top else ranks
        # With nothing kept, one place is still handed out, to weigh the cases that are not left out.
        places = places or range(1, 1)

        def compute() -> Distribution:
            each = [(kind.compute(), count) for kind, count in kinds]
            return distributions.ranked(each, places, selection.score, from_top=from_top)

        values = Bounds(min(k.bounds.lowest for k, _ in kinds), max(k.bounds.highest for k, _ in kinds))
        limits = bounds.combined(bounds.scored(selection, values), "*", Bounds(len(places), len(places)))
        span = limits.highest - limits.lowest + 1
        length = span * (bits + 8)
        work = span * (0.4 + bits / 4000)
        states = min(_states(kinds, places.stop), SIZE.value)
        SIZE.check(int(states * length / 32))
        filling = 2 + len(kinds) / 4 + _multiplying(length / 4, bits * (1 - places.stop / dice))
        filling += _multiplying(length / 2, 0) + _multiplying(bits / 2, bits / 2)
        for kind, count in kinds:
            movable = min(count, places.stop)
            # A kind's first value makes each state once, and its last leaves each only one move.
            moves = min(kind.size, 2) + max(kind.size - 2, 0) * (movable + 2) / 2
            move = 1.5 + len(kinds) / 20 + movable / 50 + _multiplying(bits / 2, bits / 2)
            move += _multiplying(length / 5, _factor_bits(kind, count, movable / 3))
            work += kind.size * (2 + states * filling) + states * moves * move
        faces = sum(kind.size for kind, _ in kinds)
        return self._priced(work, compute, limits, faces if len(places) == 1 else span, bits)

    def best_of_fair(self, faces: range, dice: int, kept: int) -> Priced:
        """The sum of the best of some fair dice, whose faces are listed worst first."""
        sides, bits = len(faces), dice * log2(len(faces))
        limits = Bounds(*sorted((kept * faces[0], kept * faces[-1])))
        size = limits.highest - limits.lowest + 1
        work = sides * (1 + kept * (3 + 2 * _multiplying(dice, bits)) + 2 * _multiplying(bits / 2, bits / 2))
        work += sides * kept * (kept + 1) / 2 * (0.2 + _multiplying(kept / 2, bits))
        work += kept * size * (0.06 + bits / 20_000) + kept * (kept * 0.3 + dice * 0.2)
        return self._priced(work, lambda: distributions.best_of_fair(faces, dice, kept), limits, size, bits)

    def _priced(
        self,
        work: float,
        compute: Callable[[], Distribution],
        limits: Bounds,
        size: int,
        bits: float,
        changes: int = 2**32,
    ) -> Priced:
        span = checked(limits.highest) - checked(limits.lowest) + 1
        size, digits = min(size, span), int(bits / _BITS_IN_DIGIT) + 1
        DIGITS.check(digits)
        SIZE.check(size * (2 * digits + _ROW_CHARACTERS))
        self._work += work + _PART_WORK
        self._parts += 1
        PARTS.check(self._parts)
        if self._work > self._budget.work:
            raise REQUEST_WORK.refusal()
        # Only the pricing so far, so that heavy work is not sent to wait in a queue and then be refused.
        self._budget.foresee(self._parts * _PART_WORK)
        return Priced(compute, limits, size, bits, min(changes, 2 * size, span + 1))


def _factor_bits(kind: Priced, count: int, chosen: float) -> float:
    """The mean length of the number of ways for `chosen` of `count` dice to show one value."""
    choices = min(chosen * log2(e * count / chosen), count - chosen)
    return choices + chosen * max(kind.bits - log2(kind.size) + 0.6, 0)


def _states(kinds: Sequence[tuple[Priced, int]], places: int) -> int:
    """The most states that `distributions.ranked` holds at once. A kind with one value moves as one."""
    counts = [count for kind, count in kinds if kind.size > 1]
    return min(prod(min(count + 1, places) for count in counts), comb(places - 1 + len(counts), len(counts)))
