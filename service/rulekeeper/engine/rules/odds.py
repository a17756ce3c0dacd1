"""Exact odds, from running a rule's own code over every answer that its dice can give."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rulekeeper.dice.odds.weighing import WeighedDice
from rulekeeper.engine.data.models import Json, Model
from rulekeeper.engine.rules.table import Table

RUN_COST = 40
"""Units of work for one run of a rule."""


class Verdict(NamedTuple):
    """The part of a result that odds are given for."""

    outcome: str
    success: bool
    amount: int | None = None
    """The damage or points, where the action has any."""
    ruleset: str | None = None


class Judged(Model):
    """A result with a verdict. An action that returns one gains an odds calculation."""

    @abstractmethod
    def verdict(self) -> Verdict: ...


class Chance(Model):
    """An exact chance."""

    fraction: str
    """In lowest terms, from 0/1 to 1/1."""
    probability: float
    """The same as a number from 0 to 1."""

    @staticmethod
    def of(chance: Fraction | int) -> "Chance":
        return Chance(**chance_json(chance))


def chance_json(chance: Fraction | int) -> Json:
    ways, out_of = chance.as_integer_ratio()
    return {"fraction": f"{ways}/{out_of}", "probability": ways / out_of}


class OutcomeChance(Model):
    """One way for a roll to end."""

    outcome: str
    """Its name."""
    chance: Chance
    """How likely it is."""


class ValueChance(Model):
    """One value that a roll can give."""

    value: int
    """The value."""
    chance: Chance
    """How likely it is."""


class Odds(Model):
    """The exact odds of an action."""

    outcomes: tuple[OutcomeChance, ...]
    """Every outcome that can happen, failures first. The chances add up to 1."""
    success: Chance
    """The chance of any kind of success."""
    distribution: tuple[ValueChance, ...] | None
    """The damage or points, lowest first, where the action has any."""
    mean: float | None
    """The mean of the distribution."""
    ruleset: str | None
    """The ruleset under which these odds hold, in a game that has several."""


def odds_of(table: Table, play: Callable[[Table], Judged]) -> Odds:
    """The odds of `play`. What it explains before its first die is noted on `table`."""

    def stop_explaining() -> None:
        trial.explains = False

    dice = WeighedDice(table.budget, RUN_COST, on_question=stop_explaining)
    trial = Table(dice, table.budget, explains=table.explains)
    trial.steps, trial.concealed = table.steps, table.concealed
    try:
        chances = dice.weigh(lambda: play(trial).verdict())
    finally:
        table.concealed = trial.concealed

    outcomes: dict[str, Fraction] = defaultdict(Fraction)
    amounts: dict[int, Fraction] = defaultdict(Fraction)
    for verdict in sorted(chances, key=lambda verdict: verdict.success):
        outcomes[verdict.outcome] += chances[verdict]
        if verdict.amount is not None:
            amounts[verdict.amount] += chances[verdict]
    distribution = tuple(
        ValueChance(value=value, chance=Chance.of(amounts[value])) for value in sorted(amounts)
    )
    return Odds(
        outcomes=tuple(OutcomeChance(outcome=name, chance=Chance.of(p)) for name, p in outcomes.items()),
        success=Chance.of(sum(chance for verdict, chance in chances.items() if verdict.success)),
        distribution=distribution or None,
        mean=float(sum(value * chance for value, chance in amounts.items())) if amounts else None,
        ruleset=next(iter(chances)).ruleset,
    )
