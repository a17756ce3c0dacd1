"""Trying an action without making it: whether its rule accepts it, and what its chances are."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

from rulekeeper.dice import Dice
from rulekeeper.dice.odds.weighing import WeighedDice
from rulekeeper.engine.data.models import Model
from rulekeeper.engine.rules.odds import RUN_COST, Judged, Verdict
from rulekeeper.engine.rules.operations import Operation
from rulekeeper.engine.rules.previews import Preview
from rulekeeper.engine.rules.table import Table
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget

Verdicts = Mapping[Verdict, Fraction]
"""The chance of each way in which a roll can end."""

_PLAIN_VERDICTS = {True: Verdict("SUCCESS", True), False: Verdict("FAILURE", False)}


class _FirstDie(Exception):
    """The rule has asked for a die, and so has no refusal left to make."""


class _NoDice(Dice):
    def roll(self, *_: Any, **__: Any) -> NoReturn:
        raise _FirstDie

    highest = total = band = roll_off = roll


_NO_DICE = _NoDice()


class Trial:
    """An action whose rule has been run as far as its first die. Making one raises the rule's refusal."""

    __slots__ = ("_concealed", "_operation", "_request", "preview")

    def __init__(
        self,
        operation: Operation[Any, Any],
        request: Model,
        parts: tuple[str, ...] = (),
        is_reply: bool = False,
    ) -> None:
        self._operation, self._request = operation, request
        table = Table(_NO_DICE, Budget(), explains=False)
        self.preview = table.preview = Preview(parts, is_reply)
        operation.check(request)
        try:  # noqa: SIM105 - this runs for every move, and `suppress` is slow
            operation.apply(table, request)
        except _FirstDie:
            pass
        self._concealed = table.concealed

    def verdicts(self, budget: Budget, *, sees_hidden: bool, whole: bool = False) -> Verdicts | None:
        """None if it has no verdict, or its rule has used something that is hidden from whoever asks.

        They come from the roll that the rule has named, if it has. With `whole`, the action's own come first.
        """
        if self._concealed and not sees_hidden:
            return None
        is_judged = issubclass(self._operation.result, Judged)
        if self.preview.roll and not (whole and is_judged):
            return _of_named_roll(*self.preview.roll)
        return self._of_whole_rule(budget, sees_hidden) if is_judged else None

    def _of_whole_rule(self, budget: Budget, sees_hidden: bool) -> Verdicts | None:
        dice = WeighedDice(budget, RUN_COST, on_question=lambda: None)
        table, rule = Table(dice, budget, explains=False), self._operation.apply
        try:
            verdicts: Verdicts = dice.weigh(lambda: rule(table, self._request).verdict())
        except Refusal as refusal:
            if refusal.code is ErrorCode.LIMIT_EXCEEDED:
                raise
            return None
        return None if table.concealed and not sees_hidden else verdicts


@lru_cache(maxsize=2048)
def _of_named_roll(roll: Callable[..., Verdict | bool], terms: tuple[Hashable, ...]) -> Verdicts:
    budget = Budget()
    dice = WeighedDice(budget, RUN_COST, on_question=lambda: None)
    table = Table(dice, budget, explains=False)
    ends = dice.weigh(lambda: roll(table, *terms))
    return {_PLAIN_VERDICTS[end] if isinstance(end, bool) else end: chance for end, chance in ends.items()}


@lru_cache(maxsize=2048)
def chance_of(roll: Callable[..., Verdict | bool], *terms: Hashable) -> float:
    """How likely `roll(table, *terms)` is to succeed. It must depend on nothing but its terms."""
    return float(sum(chance for verdict, chance in _of_named_roll(roll, terms).items() if verdict.success))
