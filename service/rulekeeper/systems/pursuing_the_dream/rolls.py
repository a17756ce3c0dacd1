"""How a test is judged, and the roll that needs no sheet."""

from collections.abc import Iterable
from enum import auto
from typing import NamedTuple

from pydantic import Field

from rulekeeper.engine import Choice, GmDecides, GmOnly, Judged, Modifier, Secret, Table, Verdict, action
from rulekeeper.systems.pursuing_the_dream.chaos import (
    Chaos,
    ChaosInput,
    HouseRules,
    check_chaos_table,
    roll_chaos,
)
from rulekeeper.systems.pursuing_the_dream.lookups import DIFFICULTIES, Difficulty, difficulty_modifier
from rulekeeper.systems.pursuing_the_dream.percentile import roll_d100
from rulekeeper.systems.pursuing_the_dream.rules import rules
from rulekeeper.systems.pursuing_the_dream.sheets import HIGHEST_SCORE, Points, Terms


class Outcome(Choice):
    """How a test ends."""

    CRITICAL_FAILURE = auto()
    FAILURE = auto()
    SUCCESS = auto()
    CRITICAL_SUCCESS = auto()


class Task(ChaosInput):
    """What the referee settles about a test."""

    difficulty: GmDecides[Difficulty] = Difficulty.MUNDANE
    """How hard it is. An EFFORTLESS test rolls no d100."""
    difficulty_modifier: GmDecides[int | None] = Field(default=None, ge=-999, le=999)
    """The exact modifier, for a difficulty that has a range."""
    situational: GmDecides[int] = Field(default=0, ge=-30, le=30)
    """The situational modifier."""
    convincing: GmOnly[bool] = False
    """Whether the roleplay convinced the referee. An EFFORTLESS test fails unless it did."""
    waive_automatic_failure: GmOnly[bool] = False
    """Judge a 99 against the target like any other roll."""
    criticals: GmOnly[bool] = True
    """Whether doubles are critical."""
    award: GmOnly[Points | None] = None
    """The victory points for a success, in place of the service's default."""
    critical_award: GmOnly[Points | None] = None
    """The extra points for a critical success. By default its levels, or none if `award` is given."""


class RollResult(Judged):
    """How a test came out."""

    roll: int | None
    """The d100, from 0 to 99. An EFFORTLESS test has none."""
    target: Secret[int]
    """The highest roll that succeeds, 00 and 99 aside."""
    success: bool
    """Whether it succeeded."""
    critical: bool
    """Whether the success or failure is critical."""
    outcome: Outcome
    """Both of those in one."""
    is_double: bool
    """Whether both dice showed the same digit, critical or not."""
    levels: Secret[int]
    """How many tens the roll lies from the target."""
    amount: Secret[int]
    """The victory points earned."""
    default_award: bool
    """Whether some of those points come from the service's default, because the referee named no amount."""
    chaos: Chaos
    """The chaos that follows."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.amount)


def check_task(task: Task) -> None:
    """Refuse a chaos table or a modifier that the rules do not allow."""
    check_chaos_table(task)
    difficulty_modifier(task.difficulty, task.difficulty_modifier)


def describe_difficulty(task: Task) -> str:
    modifier = difficulty_modifier(task.difficulty, task.difficulty_modifier)
    return f"{modifier.reason} ({modifier.amount:+})"


def set_terms(table: Table, task: Task, score: int, modifiers: Iterable[Modifier] = ()) -> Terms:
    """Work out a task's target."""
    modifiers = [difficulty_modifier(task.difficulty, task.difficulty_modifier), *modifiers]
    if task.situational:
        modifiers.append(Modifier(task.situational, rules.SITUATIONAL, "The situation"))
    target = score + table.apply(modifiers)
    table.tell(rules.TEST, "From an attribute of {}, that makes a target of {}.", score, target)
    return table.remember(
        Terms,
        difficulty=task.difficulty,
        target=target,
        waive_automatic_failure=task.waive_automatic_failure,
        criticals=task.criticals,
        award=task.award,
        critical_award=task.critical_award,
        chaos_dice=task.chaos_dice,
    )


def _succeeds(table: Table, roll: int, target: int, waives_99: bool) -> bool:
    if roll == 0:
        table.note(rules.AUTOMATIC, "00 always succeeds.", public=True)
        return True
    if roll == HIGHEST_SCORE:
        if not waives_99:
            table.note(rules.AUTOMATIC, "99 always fails.", public=True)
            return False
        table.note(rules.AUTOMATIC, "The referee has waived the automatic failure of a 99.", public=True)
    success = roll <= target
    table.tell(rules.TEST, "{:02} is {} {}.", roll, "at or below" if success else "above", target)
    return success


def _d100_succeeds(table: Table, target: int, waives_99: bool) -> bool:
    """Only the d100 of a test, which is all that its chance needs."""
    return _succeeds(table, roll_d100(table), target, waives_99)


def _double_is_critical(table: Table, terms: Terms, roll: int) -> bool:
    if not terms.criticals:
        exception = "the referee has switched criticals off"
    elif roll == HIGHEST_SCORE and terms.waive_automatic_failure:
        exception = "a waived 99 is never critical"
    elif 0 < roll == terms.target < HIGHEST_SCORE:
        exception = "one that equals the target is a plain success"
    else:
        table.note(rules.DOUBLES, "A double is critical.")
        return True
    table.tell(rules.DOUBLES, "It is a double, but {}.", exception)
    return False


class Award(NamedTuple):
    amount: int
    is_default: bool


def award_for(table: Table, difficulty: Difficulty, named: int | None) -> Award:
    """The victory points for a success."""
    if named is not None:
        table.tell(rules.VICTORY_POINTS, "The referee's award: {:+}.", named)
        return Award(named, is_default=False)
    amount = DIFFICULTIES[difficulty].default_award
    table.tell(rules.VICTORY_POINTS, "The service's default award for {}: {:+}.", difficulty.heading, amount)
    return Award(amount, is_default=True)


def _award_with_critical(table: Table, terms: Terms, *, critical: bool, levels: int) -> Award:
    award = award_for(table, terms.difficulty, terms.award)
    if critical and terms.critical_award is not None:
        extra, reason = terms.critical_award, "The referee's extra award for a critical"
    elif critical and award.is_default:
        extra, reason = max(1, levels), "The service's default for a critical, its levels or at least 1"
    else:
        return award
    table.tell(rules.VICTORY_POINTS, "{}: {:+}.", reason, extra)
    return award._replace(amount=award.amount + extra)


def resolve(table: Table, terms: Terms, house_rules: HouseRules, *, convincing: bool = False) -> RollResult:
    """Play a test on its terms: the d100, the award and the chaos."""
    roll, is_double, critical, levels = None, False, False, 0
    if terms.difficulty is Difficulty.EFFORTLESS:
        success = convincing
        finding = "found" if convincing else "has not found"
        table.tell(rules.EFFORTLESS, "There is no roll, and the referee {} the roleplay convincing.", finding)
    else:
        if convincing:
            table.note(rules.EFFORTLESS, "This task is not Effortless, so roleplay does not settle the test.")
        if table.preview:
            table.preview.rolls(_d100_succeeds, terms.target, terms.waive_automatic_failure)
        roll = roll_d100(table)
        success = _succeeds(table, roll, terms.target, terms.waive_automatic_failure)
        is_double = roll % 11 == 0
        critical = is_double and _double_is_critical(table, terms, roll)
        levels = abs(roll // 10 - min(max(terms.target, 0), HIGHEST_SCORE) // 10)
        table.tell(rules.LEVELS, "Levels between the roll and the target: {}.", levels)
    if success:
        award = _award_with_critical(table, terms, critical=critical, levels=levels)
        outcome = Outcome.CRITICAL_SUCCESS if critical else Outcome.SUCCESS
    else:
        award = Award(0, is_default=False)
        outcome = Outcome.CRITICAL_FAILURE if critical else Outcome.FAILURE
    return RollResult(
        roll=roll,
        target=terms.target,
        success=success,
        critical=critical,
        outcome=outcome,
        is_double=is_double,
        levels=levels,
        amount=award.amount,
        default_award=award.is_default,
        chaos=roll_chaos(table, house_rules, terms.chaos_dice),
    )


def conclude_test(table: Table, result: RollResult, opening: str = "") -> None:
    if not table.explains:
        return
    outcome = opening + result.outcome.label.capitalize()
    how = "no roll" if result.roll is None else f"{result.roll:02} against {result.target}"
    levels = f", levels {result.levels}" if result.critical else ""
    points = f" Victory points {result.amount:+}." if result.success else ""
    chaos = result.chaos.describe()
    table.conclude(f"{outcome}: {how}{levels}.{points} {chaos}", public=f"{outcome}. {chaos}")


class RollInput(Task):
    """A test with no sheet. Faces: the tens d10, the ones d10 (10 reads as zero), then the chaos d6."""

    attribute: int = Field(ge=0, le=HIGHEST_SCORE)
    """The score tested."""
    modifier: GmDecides[int] = Field(default=0, ge=-999, le=999)
    """The sum of the resources and characteristics that apply."""


@action(
    example={"attribute": 75, "difficulty": "GREAT"},
    when=[check_task],
    describe=lambda request: f"Test a score of {request.attribute}, {describe_difficulty(request)}",
)
def roll(table: Table, request: RollInput) -> RollResult:
    """Test a score with no sheet. Faces: the tens d10, the ones d10 (10 reads as zero), the chaos d6."""
    assets = [Modifier(request.modifier, rules.TEST, "Resources and characteristics")]
    terms = set_terms(table, request, request.attribute, assets if request.modifier else ())
    result = resolve(table, terms, request, convincing=request.convincing)
    conclude_test(table, result)
    return result
