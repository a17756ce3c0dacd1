"""Is the Effort worth it? Each level's cost and chance, side by side."""

from typing import Any, TypeVar

from rulekeeper.engine import Chance, Odds, Operation, Secret, Table, calculation, compare_variants
from rulekeeper.systems.cypher.combat import attacks, defense, fights
from rulekeeper.systems.cypher.rolls import tasks
from rulekeeper.systems.cypher.rolls.attempts import Attempt, prepare
from rulekeeper.systems.cypher.rolls.costs import SILENT
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.terms import Ruled

A = TypeVar("A", bound=Attempt)


class EffortOption(tasks.Preview):
    """One choice of Effort."""

    effort: int
    """The levels that ease the roll."""
    success: Secret[Chance | None]
    """The chance of success, or null if the pools cannot pay."""
    odds: Secret[Odds | None]
    """The chance of each outcome and of each amount of damage, or null if the pools cannot pay."""


class OptionsResult(Ruled):
    """Every choice of Effort."""

    options: tuple[EffortOption, ...]
    """From no Effort up to the character's limit."""


def _compare(table: Table, request: A, operation: Operation[A, Any]) -> OptionsResult:
    """The conditions are checked here, since the `effort` that was given counts for nothing."""
    character, plain = request.character, request.but(effort=0)
    levels = range(max(0, character.effort - plain.paid_effort) + 1)
    attempts = [request.but(effort=effort) for effort in levels]
    for attempt in attempts:
        operation.check(attempt)
    previews = [
        tasks.Preview.of(character, prepare(SILENT if each.effort else table, each)) for each in attempts
    ]
    affordable = [effort for effort in levels if previews[effort].affordable]
    odds_by_effort = dict(
        compare_variants(table, affordable, lambda effort, trial: operation.function(trial, attempts[effort]))
    )

    options = []
    for effort, preview in enumerate(previews):
        odds = odds_by_effort.get(effort)
        success = odds.success if odds else None
        options.append(EffortOption(**dict(preview), effort=effort, success=success, odds=odds))
        beyond = "" if odds else ", more than the pools can pay"
        table.tell(rules.EFFORT, "With Effort {} it costs {}{}.", effort, preview.cost, beyond, public=True)
    return OptionsResult(ruleset=request.ruleset, options=tuple(options))


@calculation(example=tasks.task.example)
def task_options(table: Table, request: tasks.TaskInput) -> OptionsResult:
    """The cost and the odds of a task at each level of Effort, whatever `effort` is given."""
    return _compare(table, request, tasks.task)


@calculation(example=fights.initiative.example)
def initiative_options(table: Table, request: fights.InitiativeInput) -> OptionsResult:
    """The cost and the odds of acting first at each level of Effort, whatever `effort` is given."""
    return _compare(table, request, fights.initiative)


@calculation(example=attacks.attack.example)
def attack_options(table: Table, request: attacks.AttackInput) -> OptionsResult:
    """The cost and the odds of an attack at each level of Effort that `damageEffort` leaves free."""
    return _compare(table, request, attacks.attack)


@calculation(example=defense.defend.example)
def defend_options(table: Table, request: defense.DefendInput) -> OptionsResult:
    """The cost and the odds of a defense at each level of Effort, whatever `effort` is given."""
    return _compare(table, request, defense.defend)
