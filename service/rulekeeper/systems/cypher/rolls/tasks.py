"""A character's tasks."""

from collections.abc import Iterator

from rulekeeper.engine import (
    GmDecides,
    Model,
    Narrator,
    Position,
    Secret,
    Table,
    Target,
    Variant,
    action,
    calculation,
    fold,
    require,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.attempts import (
    Attempt,
    Obstacle,
    PreparedRoll,
    names_on_sheet,
    prepare,
    remember_roll,
    roll_die,
    within_effort,
)
from rulekeeper.systems.cypher.rolls.costs import shortfall
from rulekeeper.systems.cypher.rolls.d20 import target_of
from rulekeeper.systems.cypher.rolls.effects import TaskResult, apply_roll, conclude_roll
from rulekeeper.systems.cypher.rolls.purposes import Purpose
from rulekeeper.systems.cypher.rolls.variants import aid_variants, effort_variants
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.challenge import Challenge
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.last_roll import RollKind
from rulekeeper.systems.cypher.sheets.requirements import able_to_act
from rulekeeper.systems.cypher.terms import STATS, Difficulty, Points, RollUse, Ruled, Stat


class TaskInput(Attempt):
    """A task. With neither a difficulty nor a challenge, the result says which difficulty the roll beats."""

    at_most_one = (("difficulty", "challenge"),)

    difficulty: GmDecides[Difficulty | None] = None
    """From 0 to 10."""
    challenge: Target[Challenge] | None = None
    """A task that the GM has set, whose difficulty may be hidden."""
    pool: Stat | None = None
    """The pool that pays for Effort. By default, the challenge's."""

    def obstacle(self, narrator: Narrator) -> Obstacle:
        if self.challenge:
            return Obstacle(self.challenge.difficulty, self.challenge.hidden)
        return Obstacle(self.difficulty)

    def effort_pool(self) -> Stat | None:
        return (self.challenge.pool if self.challenge else None) or self.pool

    def is_set_in(self, setting: str) -> bool:
        """A challenge is a setting of its own."""
        return super().is_set_in(setting) or bool(
            self.challenge and fold(self.challenge.name) == fold(setting)
        )

    def purpose(self) -> Purpose:
        return Purpose(RollUse.TASK, (self.challenge.name,) if self.challenge else ())


def _pool_fits(request: TaskInput) -> None:
    fits = request.pool in (None, request.effort_pool())
    require(fits, rules.EFFORT, "The GM set this task on another pool.", "pool", public=True)


def _pool_named(request: TaskInput) -> None:
    named = request.effort_pool() or not request.effort
    require(named, rules.EFFORT, "Name the pool that pays for the Effort.", "pool", public=True)


def _variants(request: TaskInput, position: Position) -> Iterator[Variant[TaskInput]]:
    if request.effort_pool():
        yield from effort_variants(request)
    else:
        # The GM named no pool, so the player names the one that pays.
        for stat in STATS:
            yield from effort_variants(request.but(pool=stat), f" on {stat.label}")
    yield from aid_variants(request, position)


def describe_task(request: TaskInput) -> str:
    if request.challenge:
        return f"Attempt {request.challenge.name}"
    pool = f" on {request.pool.label}" if request.pool else ""
    difficulty = "" if request.difficulty is None else f" of difficulty {request.difficulty}"
    return f"Attempt a task{difficulty}{pool}"


@action(
    example={
        "character": examples.CHARACTER,
        "difficulty": 5,
        "pool": "SPEED",
        "skills": ["Climbing"],
        "effort": 1,
    },
    when=[_pool_fits, able_to_act, within_effort, _pool_named, names_on_sheet],
    turn="character",
    variants=_variants,
    describe=describe_task,
)
def task(table: Table, request: TaskInput) -> TaskResult:
    """Attempt a task, and pay for it. Faces: a d20, if one is needed or the difficulty is hidden."""
    prepared = prepare(table, request)
    roll = remember_roll(table, request, prepared, roll_die(table, request, prepared), RollKind.TASK)
    character, effects = apply_roll(table, request.character, prepared, roll)
    what = f"attempts {request.challenge.name if request.challenge else 'a task'}"
    conclude_roll(table, what, effects, request.character, character)
    return TaskResult(
        **effects.rolled, warnings=prepared.warnings, character=character, damage_track=character.damage_track
    )


class Preview(Model):
    """What a roll would cost and need."""

    final_difficulty: Secret[int]
    """The difficulty after every ease and hindrance, 0 at least."""
    target: Secret[int]
    """What the d20 must equal or beat."""
    cost: int
    """The points to pay, after Edge. It is 0 for a task that is known to be impossible."""
    cost_by_pool: Points
    """The same for each pool."""
    affordable: bool
    """Whether the pools can pay for what is asked. If not, the roll is refused."""

    @staticmethod
    def of(character: Character, prepared: PreparedRoll) -> "Preview":
        cost = Points.of(prepared.known_cost)
        return Preview(
            final_difficulty=prepared.difficulty.value,
            target=target_of(prepared.difficulty.value),
            cost=cost.total,
            cost_by_pool=cost,
            affordable=shortfall(character, prepared.cost) is None,
        )


class TaskPreviewResult(Preview, Ruled):
    """What a task would cost and need."""

    warnings: tuple[str, ...]
    """What was asked for and would not count."""


@calculation(example=task.example, when=task.when)
def task_preview(table: Table, request: TaskInput) -> TaskPreviewResult:
    """The cost and the target of a task, before the player commits to it."""
    prepared = prepare(table, request)
    preview = Preview.of(request.character, prepared)
    return TaskPreviewResult(**dict(preview), ruleset=request.ruleset, warnings=prepared.warnings)
