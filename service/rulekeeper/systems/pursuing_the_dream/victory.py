"""Victory points: gaining them, losing them, and who leads."""

from enum import auto

from pydantic import Field

from rulekeeper.engine import Actor, Choice, Model, Table, Target, action, calculation, require
from rulekeeper.systems.pursuing_the_dream import examples
from rulekeeper.systems.pursuing_the_dream.chaos import Chaos, ChaosInput, check_chaos_table, roll_chaos
from rulekeeper.systems.pursuing_the_dream.lookups import Difficulty
from rulekeeper.systems.pursuing_the_dream.rolls import award_for
from rulekeeper.systems.pursuing_the_dream.rules import rules
from rulekeeper.systems.pursuing_the_dream.sheets import Institution, InstitutionResult, Points


def describe_points(amount: int) -> str:
    return "1 victory point" if amount == 1 else f"{amount} victory points"


def gain(table: Table, institution: Institution, amount: int) -> Institution:
    if not amount:
        return institution
    total = institution.victory_points + amount
    table.tell(rules.VICTORY_POINTS, "Victory points go from {} to {}.", institution.victory_points, total)
    return institution.but(victory_points=total)


class Purchase(Model):
    """Victory points spent."""

    institution: Actor[Institution]
    """Who pays."""
    cost: Points
    """The referee's price, in victory points."""


def require_points(institution: Institution, cost: int) -> None:
    held = institution.victory_points
    message = f"The price is {cost}, and {institution.name} has only {held} to spend."
    require(cost <= held, rules.SPENDING, message, "cost")


def pay(table: Table, institution: Institution, cost: int, bought: str) -> Institution:
    if table.preview:
        table.preview.cost = describe_points(cost) if cost else ""
    table.note(rules.SPENDING, f"The referee's price for {bought}: {cost}.", public=True)
    return gain(table, institution, -cost)


class Merit(Choice):
    """What wins a success with no dice."""

    PROBLEM_SOLVING = auto()
    ROLEPLAY = auto()


class SuccessGrantInput(ChaosInput):
    """A success that the referee grants. Faces: the chaos d6."""

    institution: Actor[Institution]
    """Who succeeds."""
    reason: Merit
    """What earned it."""
    difficulty: Difficulty = Difficulty.MUNDANE
    """How hard the task was, which sets the default award."""
    award: Points | None = None
    """The victory points, in place of the service's default."""


class SuccessGrantResult(InstitutionResult):
    """A success with no test."""

    amount: int
    """The victory points earned."""
    default_award: bool
    """Whether they are the service's default, because the referee named no amount."""
    chaos: Chaos
    """The chaos that follows."""


@action(
    example={"institution": examples.INSTITUTION, "reason": "ROLEPLAY", "difficulty": "GREAT"},
    when=[check_chaos_table],
    gm_only=True,
    describe=lambda request: f"Succeed by {request.reason.label}, and roll for chaos",
)
def success_grant(table: Table, request: SuccessGrantInput) -> SuccessGrantResult:
    """Grant a success for problem-solving or roleplay, with its award and chaos. Faces: the chaos d6."""
    table.note(rules.WITHOUT_DICE, f"The referee grants success for {request.reason.label}.")
    award = award_for(table, request.difficulty, request.award)
    institution = gain(table, request.institution.but(last_test=None), award.amount)
    chaos = roll_chaos(table, request, request.chaos_dice)
    table.conclude(
        f"{institution.name} succeeds by {request.reason.label}. "
        f"Victory points {award.amount:+}. {chaos.describe()}"
    )
    return SuccessGrantResult(
        institution=institution, amount=award.amount, default_award=award.is_default, chaos=chaos
    )


class VictoryPointsAwardInput(Model):
    """Victory points that the referee gives."""

    institution: Actor[Institution]
    """Whose points change."""
    amount: Points
    """How many."""


class VictoryPointsResult(InstitutionResult):
    """A change in victory points."""

    amount: int
    """The points really gained or lost."""


@action(example={"institution": examples.INSTITUTION, "amount": 3}, gm_only=True)
def victory_points_award(table: Table, request: VictoryPointsAwardInput) -> VictoryPointsResult:
    """Give victory points beyond those of a success."""
    table.note(rules.VICTORY_POINTS, f"The referee gives {request.amount}.")
    institution = gain(table, request.institution, request.amount)
    table.conclude(
        f"{institution.name} gains {request.amount}. Victory points: {institution.victory_points}."
    )
    return VictoryPointsResult(institution=institution, amount=request.amount)


class Lapse(Choice):
    """What costs an institution victory points."""

    FAILURE = auto()
    INACTION = auto()
    DISCORD = auto()


class VictoryPointsTakeInput(VictoryPointsAwardInput):
    """Victory points that the referee takes away."""

    reason: Lapse
    """Why."""


@action(example={"institution": examples.VETERAN, "amount": 2, "reason": "DISCORD"}, gm_only=True)
def victory_points_take(table: Table, request: VictoryPointsTakeInput) -> VictoryPointsResult:
    """Take victory points for failure, inaction or discord. They stop at 0."""
    amount, reason = min(request.amount, request.institution.victory_points), request.reason.label
    floor = ", but points stop at 0" if amount < request.amount else ""
    table.note(rules.VICTORY_POINTS, f"The referee takes {request.amount} for {reason}{floor}.")
    institution = gain(table, request.institution, -amount)
    table.conclude(
        f"{institution.name} loses {amount} for {reason}. Victory points: {institution.victory_points}."
    )
    return VictoryPointsResult(institution=institution, amount=amount)


class StandingsInput(Model):
    """The institutions in a game."""

    institutions: tuple[Target[Institution], ...] = Field(min_length=1, max_length=50)
    """The institutions to rank."""


class Standing(Model):
    """Where one institution stands."""

    place: int
    """1, plus the number of institutions with more victory points."""
    name: str
    """Its name."""
    institution_id: str | None
    """The id of its sheet, if it has one."""
    victory_points: int
    """Its victory points."""


class StandingsResult(Model):
    """Who leads."""

    standings: tuple[Standing, ...]
    """The leader first. Those who share a place stay in the order given."""


@calculation(example={"institutions": [examples.INSTITUTION, examples.VETERAN.but(name="Rival College")]})
def standings(table: Table, request: StandingsInput) -> StandingsResult:
    """Rank institutions by victory points."""
    ranked = sorted(request.institutions, key=lambda each: -each.victory_points)
    totals = [each.victory_points for each in ranked]
    rows = tuple(
        Standing(place=totals.index(total) + 1, name=each.name, institution_id=each.id, victory_points=total)
        for each, total in zip(ranked, totals, strict=True)
    )
    for row in rows:
        table.note(rules.WINNING, f"Place {row.place}: {row.name}, with {row.victory_points}.")
    return StandingsResult(standings=rows)
