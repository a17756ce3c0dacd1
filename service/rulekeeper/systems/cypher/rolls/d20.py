"""The d20 against a difficulty: what eases it, what that costs, and what the die means."""

from collections.abc import Collection, Iterator
from enum import auto
from functools import cache, cached_property
from typing import NamedTuple, TypedDict

from pydantic import Field

from rulekeeper.engine import Choice, GmDecides, Judged, Modifier, Narrator, Rolling, Secret, Table, Verdict
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import SkillLevel
from rulekeeper.systems.cypher.sheets.last_roll import SpecialRollChoice
from rulekeeper.systems.cypher.terms import TOP_DIFFICULTY, TOP_EFFORT, HouseRules, Ruled, Ruleset, Steps

MOST_ASSETS = 2
HARDEST_POSSIBLE = 6


class Outcome(Choice):
    """How a task ended. `IMPOSSIBLE` and `AUTOMATIC_SUCCESS` take no roll; `INTRUSION` fails on a 1."""

    IMPOSSIBLE = auto()
    INTRUSION = auto()
    FAILURE = auto()
    SUCCESS = auto()
    BONUS_DAMAGE = auto()
    MINOR_EFFECT = auto()
    MAJOR_EFFECT = auto()
    AUTOMATIC_SUCCESS = auto()

    @cached_property
    def success(self) -> bool:
        return self not in _FAILURES

    @cached_property
    def phrase(self) -> str:
        return _PHRASES.get(self) or self.label


_FAILURES = {Outcome.IMPOSSIBLE, Outcome.INTRUSION, Outcome.FAILURE}
_PHRASES = {
    Outcome.INTRUSION: "failure, and a GM intrusion",
    Outcome.BONUS_DAMAGE: "success with bonus damage",
    Outcome.MINOR_EFFECT: "success with a minor effect",
    Outcome.MAJOR_EFFECT: "success with a major effect",
}


class RollResult(Ruled, Judged):
    """How a task came out."""

    roll: int | None
    """The d20, or null if none was needed."""
    final_difficulty: Secret[int]
    """The difficulty after every ease and hindrance, 0 at least."""
    target: Secret[int]
    """What the d20 had to equal or beat."""
    success: bool
    """Whether the task succeeded."""
    outcome: Outcome
    """How it ended, with any special roll."""
    cost: int
    """The points paid, after Edge and any refund."""
    beats: int | None = None
    """If no difficulty was given, the highest that the roll beats, from 0 to 10."""
    warnings: tuple[str, ...]
    """What was asked for and did not count."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.beats, self.ruleset)


class RollFields(TypedDict):
    """The fields of a `RollResult` that follow from the die."""

    ruleset: Ruleset
    roll: int | None
    final_difficulty: int
    target: int
    success: bool
    outcome: Outcome
    cost: int
    beats: int | None


class FinalDifficulty(NamedTuple):
    """What a d20 is read against."""

    value: int
    """After every ease and hindrance. With no difficulty given, that of a task of difficulty 1."""
    net_steps: int | None = None
    """Only with no difficulty given: the steps that hinder less those that ease."""

    @property
    def needs_roll(self) -> bool:
        return self.net_steps is not None or 0 < self.value <= HARDEST_POSSIBLE

    @property
    def impossible(self) -> bool:
        return self.value > 0 and not self.needs_roll


class Circumstances(Rolling, HouseRules):
    """What eases or hinders any task."""

    assets: GmDecides[Steps] = 0
    """Steps from equipment and other assets. Only 2 count."""
    eased: GmDecides[Steps] = 0
    """Any other steps that the GM allows."""
    hindered: GmDecides[Steps] = 0
    """The steps by which the GM makes it harder."""
    effort: int = Field(default=0, ge=0, le=TOP_EFFORT)
    """Levels of Effort, each of which eases by one step."""
    free_effort: GmDecides[int] = Field(default=0, ge=0, le=TOP_EFFORT)
    """Levels of Effort that cost nothing and may pass the character's limit, up to 6 levels in all."""

    @property
    def paid_effort(self) -> int:
        return self.effort

    def modifiers(self, skills: Collection[SkillLevel], gear: int, warnings: list[str]) -> Iterator[Modifier]:
        """Each change to the difficulty. `gear` is the steps from assets on a sheet."""
        if skills:
            yield from _skill_modifiers(skills)
        assets = self.assets + gear
        if assets > MOST_ASSETS:
            warnings.append(f"Assets ease by {MOST_ASSETS} at most: {assets - MOST_ASSETS} more is ignored.")
            yield Modifier(-MOST_ASSETS, rules.ASSETS, f"Assets ({assets} offered, the excess ignored)")
        elif assets:
            yield Modifier(-assets, rules.ASSETS, "Assets")
        if self.effort:
            yield Modifier(-self.effort, rules.EFFORT, "Effort")
        if self.free_effort:
            yield Modifier(-self._free_levels(warnings), rules.EFFORT, "Free Effort")
        if self.eased:
            yield Modifier(-self.eased, rules.STEPS, "Eased")
        if self.hindered:
            yield Modifier(self.hindered, rules.STEPS, "Hindered")

    def _free_levels(self, warnings: list[str]) -> int:
        levels = min(self.free_effort, TOP_EFFORT - self.paid_effort)
        if excess := self.free_effort - levels:
            warnings.append(f"Effort stops at {TOP_EFFORT} levels: {excess} of the free ones are ignored.")
        return levels


def _skill_modifiers(skills: Collection[SkillLevel]) -> Iterator[Modifier]:
    if SkillLevel.SPECIALIZED in skills:
        yield Modifier(-2, rules.SKILLS, "Specialized")
    elif SkillLevel.TRAINED in skills:
        yield Modifier(-1, rules.SKILLS, "Trained")
    if SkillLevel.INABILITY in skills:
        yield Modifier(1, rules.SKILLS, "Inability")


def target_of(difficulty: int) -> int:
    return 3 * difficulty


def effort_cost(levels: int) -> int:
    return 2 * levels + 1


def final_difficulty(
    narrator: Narrator, difficulty: int | None, modifiers: list[Modifier]
) -> FinalDifficulty:
    steps = narrator.apply(modifiers, public=True)
    if difficulty is None:
        return FinalDifficulty(max(0, 1 + steps), steps)
    final = max(0, difficulty + steps)
    change = "" if final == difficulty else f" becomes {final}"
    narrator.tell(rules.DIFFICULTY, "Difficulty {}{}: target {}.", difficulty, change, target_of(final))
    return FinalDifficulty(final)


def price_effort(
    narrator: Narrator, levels: int, ruleset: Ruleset, *, impaired: bool, armor_cost: int
) -> int:
    """The cost of Effort before Edge. `armor_cost` is 0 for any pool but Speed."""
    if not levels:
        return 0
    costs = [Modifier(effort_cost(levels), rules.EFFORT, f"Cost of Effort {levels}")]
    if impaired:
        costs.append(Modifier(levels, rules.DAMAGE_TRACK, "Cost of Effort while impaired"))
    if armor_cost and ruleset is Ruleset.FULL:
        costs.append(Modifier(levels * armor_cost, rules.FULL_ARMOR_COST, "Cost of Speed Effort in armor"))
    return narrator.apply(costs, public=True)


def less_edge(narrator: Narrator, cost: int, edge: int, points: str = "points") -> int:
    left = max(0, cost - edge)
    if cost:
        narrator.note(rules.EDGE, f"A cost of {cost} less Edge {edge} leaves {left} {points}.", public=True)
    return left


@cache
def _lowest_faces(difficulty: int, ruleset: Ruleset) -> tuple[int, ...]:
    """Where each run of faces that `read_d20` treats alike begins."""
    special = (17, 18, 19, 20) if ruleset is Ruleset.FULL else (19, 20)
    return tuple(sorted((1, 2, target_of(difficulty), *special)))


def d20_face(table: Table, label: str, difficulty: FinalDifficulty, ruleset: Ruleset) -> int:
    """Under odds, the lowest face of a run stands for all of it."""
    if difficulty.net_steps is not None:
        return table.dice.face(20, label)
    lowest = _lowest_faces(difficulty.value, ruleset)
    band = table.dice.band((20,), label, lowest)
    return band.total or lowest[band.reached - 1]


def roll_d20(
    table: Table, difficulty: FinalDifficulty, ruleset: Ruleset, *, hidden: bool = False
) -> int | None:
    """The d20, if one is needed."""
    if difficulty.needs_roll:
        return d20_face(table, "Roll", difficulty, ruleset)
    if hidden:
        # Otherwise a refusal for too many or too few faces would tell a player of the difficulty.
        table.dice.aside().roll(20, "Roll").kept = False
    return None


def succeeds(die: int | None, difficulty: FinalDifficulty) -> bool:
    """With no die, only a difficulty of 0 is met. A 1 meets none."""
    return not difficulty.value if die is None else die >= max(2, target_of(difficulty.value))


def roll_succeeds(table: Table, difficulty: FinalDifficulty, ruleset: Ruleset) -> bool:
    """The roll alone, from which a move takes its chance."""
    return succeeds(roll_d20(table, difficulty, ruleset), difficulty)


def _successful_outcome(
    table: Table, die: int, ruleset: Ruleset, impaired: bool, special_roll: SpecialRollChoice | None
) -> Outcome:
    """What a die that met its target gives. `special_roll` is None for all but attacks."""
    if die >= 17 and ruleset is Ruleset.FULL:
        if special_roll and (impaired or die < 19 or special_roll is SpecialRollChoice.DAMAGE):
            return Outcome.BONUS_DAMAGE
        if impaired and die >= 19:
            table.note(rules.FULL_IMPAIRED, "An impaired character gains no special effect.", public=True)
            return Outcome.SUCCESS
    return Outcome.MAJOR_EFFECT if die == 20 else Outcome.MINOR_EFFECT if die == 19 else Outcome.SUCCESS


def highest_beaten(die: int, net_steps: int) -> int:
    return max(0, min(TOP_DIFFICULTY, die // 3 - net_steps))


def read_d20(
    table: Table,
    die: int | None,
    difficulty: FinalDifficulty,
    cost: int,
    ruleset: Ruleset,
    *,
    impaired: bool,
    special_roll: SpecialRollChoice | None = None,
) -> RollFields:
    """What the die means, and whether the cost is paid."""
    final, beats = difficulty.value, None
    if die is not None and difficulty.net_steps is not None:
        beats = highest_beaten(die, difficulty.net_steps)
        final = max(0, max(1, beats) + difficulty.net_steps)
        table.tell(rules.OPEN_ROLL, "With no difficulty given, the roll {}.", beats_text(beats), public=True)
    target = target_of(final)
    if die is None and not succeeds(die, difficulty):
        outcome, cost = Outcome.IMPOSSIBLE, 0
        table.note(rules.NO_ROLL, "No d20 can reach the target: it fails, and costs nothing.", public=True)
    elif die is None:
        outcome = Outcome.AUTOMATIC_SUCCESS
        table.note(rules.NO_ROLL, "It succeeds with no roll.", public=True)
    else:
        if die == 1:
            outcome = Outcome.INTRUSION
        elif not succeeds(die, difficulty):
            outcome = Outcome.FAILURE
        else:
            outcome = _successful_outcome(table, die, ruleset, impaired, special_roll)
        rule = rules.SPECIAL_ROLLS if die in (1, 19, 20) else rules.DIFFICULTY
        table.note(rule, f"The d20 shows {die}: {outcome.phrase}.", public=True)
    if die == 20 and cost and ruleset is Ruleset.FULL:
        table.tell(rules.FULL_REFUND, "A 20 gives back the cost of {}.", cost, public=True)
        cost = 0
    return RollFields(
        ruleset=ruleset,
        roll=die,
        final_difficulty=final,
        target=target,
        success=outcome.success,
        outcome=outcome,
        cost=cost,
        beats=beats,
    )


def beats_text(beats: int) -> str:
    return f"beats difficulty {beats}" if beats else "beats no difficulty"


def aim_text(rolled: RollFields) -> str:
    """The target, or what a roll with no difficulty beats."""
    return f"target {rolled['target']}" if rolled["beats"] is None else beats_text(rolled["beats"])
