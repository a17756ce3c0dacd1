"""Rolls against a difficulty, and the rolls of friendly NPCs."""

from collections.abc import Iterator, Sequence

from rulekeeper.engine import (
    Actor,
    GmDecides,
    Judged,
    Name,
    Narrator,
    Position,
    Rolling,
    Secret,
    Table,
    Target,
    Variant,
    Verdict,
    action,
    require,
)
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.rolls.attempts import (
    Attempt,
    AttemptInput,
    CheckResult,
    DecidingRoll,
    name_in_headline,
)
from rulekeeper.systems.dime_stories.rolls.core_roll import (
    DIFFICULTIES,
    Difficulty,
    HouseRules,
    RollResult,
    beats,
    difficulty_name,
    pass_routine,
    result_of,
    score_of,
    verdict_of,
)
from rulekeeper.systems.dime_stories.rolls.luck import Assists, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import Lenders, npc_pool
from rulekeeper.systems.dime_stories.rolls.variants import attempt_variants, npc_loan_variants
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Character
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc


class CheckInput(AttemptInput, HouseRules):
    """A task against a difficulty."""

    loot: Name | None = None
    """A piece of Loot that helps."""
    difficulty: GmDecides[Difficulty]
    """How hard the GM says that it is."""


def fits_the_difficulty(request: CheckInput) -> None:
    if request.difficulty is Difficulty.ROUTINE:
        message = "A Routine task is not rolled, so no Trait can hinder it."
        require(not request.hindrance, rules.HINDRANCE, message, "hindrance", public=True)
        require_unaided(request.choices().cost, "luck")
        require_unaided(sum(assist.cost for assist in request.assists), "assists")
    message = "Against a difficulty there is no NPC's pool to step down."
    require(not request.luck.step_down, rules.LUCK_STEP_DOWN, message, "luck.stepDown", public=True)


class Check(Attempt):
    """An attempt against a difficulty."""

    def __init__(self, narrator: Narrator, request: CheckInput) -> None:
        super().__init__(narrator, request)
        self.difficulty, self.ties_succeed = request.difficulty, request.ties_succeed

    def deciding_roll(self) -> DecidingRoll:
        (ability, *others), hindrance = self.pool.dice, self.pool.hindrance
        dice = (ability, *sorted(others)) if hindrance else self.pool.sorted_dice()
        return DecidingRoll(_passes, (dice, hindrance and hindrance.die, self.difficulty, self.ties_succeed))

    def wastes_luck(self) -> bool:
        """A die that is too small to succeed adds nothing, and nor does a step that leaves it so."""
        pool = self.pool
        useful = self._useful(pool.dice)
        if pool.choices.luck.step_up and useful == self._useful(pool.restepped(-1)):
            return True
        return useful[pool.first_extra :].count(0) > pool.choices.free_extras

    def _useful(self, dice: Sequence[int]) -> list[int]:
        """The highest figure that each die can give, or 0 if that fails."""
        least = DIFFICULTIES[self.difficulty][1] + (not self.ties_succeed)
        highest = [dice[0] - bool(self.pool.hindrance), *dice[1:]]
        return [each if each >= least else 0 for each in highest]

    def roll(self, table: Table) -> RollResult:
        if self.difficulty is Difficulty.ROUTINE:
            return pass_routine(table)
        pool = self.pool
        if hindrance := pool.hindrance:
            score = _hindered_score(table, pool.dice, pool.labels, hindrance.die, hindrance.name)
        else:
            score = score_of(table, pool.dice, pool.labels)
        return result_of(score, beats(table, score, self.difficulty, self.ties_succeed))


def _passes(
    table: Table, dice: Sequence[int], hindering: int | None, difficulty: Difficulty, ties_succeed: bool
) -> bool:
    """A whole check with no words, which is all that its chance needs."""
    if difficulty is Difficulty.ROUTINE:
        return True
    labels = [""] * len(dice)
    score = (
        _hindered_score(table, dice, labels, hindering, "") if hindering else score_of(table, dice, labels)
    )
    return beats(table, score, difficulty, ties_succeed)


def _hindered_score(
    table: Table, dice: Sequence[int], labels: Sequence[str], hindering: int, name: str
) -> int:
    """The first of the dice is the Ability's."""
    (die, *others), (label, *other_labels) = dice, labels
    ability = table.dice.roll(die, label)
    against = table.dice.roll(hindering, name)
    score = difference = ability.face - against.face
    if others:
        score = max(difference, table.dice.highest(others, other_labels))
        if score == difference:
            table.dice.drop(len(others))
        else:
            ability.kept = against.kept = False
    if table.explains:
        text = f"{name} d{hindering} hinders {label}: {ability.face} - {against.face}"
        table.note(rules.HINDRANCE, f"{text} = {difference}.", public=True)
        table.note(rules.POOL, f"The highest figure scores: {score}.", public=True)
    return score


def require_unaided(luck: int, field: str) -> None:
    message = "A Routine task is not rolled, so Luck would be wasted on it."
    require(not luck, rules.DIFFICULTY, message, field, public=True)


def _check_variants(request: CheckInput, position: Position) -> Iterator[Variant[CheckInput]]:
    if request.difficulty is not Difficulty.ROUTINE:
        yield from attempt_variants(request, position, opposed=False)


@action(
    example={"character": examples.CHARACTER, "ability": "DRAW", "trait": "Dead Eye", "difficulty": "HARD"},
    when=[fits_the_difficulty, alive("character")],
    turn="character",
    variants=_check_variants,
    describe=lambda request: f"Roll {request.ability.label} against {difficulty_name(request.difficulty)}",
)
def check(table: Table, request: CheckInput) -> CheckResult:
    """Try a task against a difficulty.

    Faces: Ability, Trait or hindering Trait, Loot, extra dice (Abilities, Traits, Loot), lent dice.
    """
    result = Check(table, request).play(table)
    name_in_headline(table, request.character.name)
    return result


class NpcCheckInput(Rolling, HouseRules):
    """A friendly NPC's task, against a difficulty or another NPC."""

    exactly_one = (("difficulty", "opponent"),)

    npc: Actor[Npc]
    """Who rolls."""
    trait: GmDecides[Name | None] = None
    """The Trait that it rolls. By default, its best that is no weapon."""
    assists: Assists = ()
    """Characters who lend it dice."""
    difficulty: GmDecides[Difficulty | None] = None
    """The difficulty to beat."""
    opponent: Target[Npc] | None = None
    """The NPC who opposes it."""
    opponent_trait: GmDecides[Name | None] = None
    """The Trait that the opponent rolls. By default, its best that is no weapon."""


class NpcCheckResult(Judged):
    """How a friendly NPC's roll came out."""

    success: bool
    """Whether it succeeded."""
    score: Secret[int | None]
    """Its highest die, or null for a Routine task."""
    allies: tuple[Character, ...]
    """Everyone listed as lending dice, afterward, in the order given."""

    def verdict(self) -> Verdict:
        return verdict_of(self.success)


def _names_its_opponent(request: NpcCheckInput) -> None:
    message = "A Trait is given for an opponent, but no opponent."
    require(request.opponent or not request.opponent_trait, rules.CONTEST, message, "opponentTrait")


def _describe_npc_check(request: NpcCheckInput) -> str:
    if request.difficulty:
        return f"Roll for {request.npc.name} against {difficulty_name(request.difficulty)}"
    assert request.opponent, "the input holds a difficulty or an opponent"
    return f"Roll for {request.npc.name} against {request.opponent.name}"


@action(
    example={
        "npc": examples.NPC,
        "trait": "Smooth Talker",
        "assists": [{"ally": examples.CHARACTER, "traits": ["Hot Temper"]}],
        "difficulty": "EASY",
    },
    when=[_names_its_opponent, alive("npc"), alive("opponent")],
    turn="npc",
    variants=lambda request, position: npc_loan_variants(request, request.npc, request.assists, position),
    describe=_describe_npc_check,
)
def npc_check(table: Table, request: NpcCheckInput) -> NpcCheckResult:
    """Roll for a friendly NPC, with any dice that characters lend it. Faces: Trait, lent dice, opponent."""
    opponent, difficulty = request.opponent, request.difficulty
    pool = npc_pool(table, request.npc, request.npc.trait_to_roll(request.trait, "trait"), rules.POOL)
    lenders = Lenders(table)
    lenders.lend(pool, request.assists, "assists")
    if table.preview:
        table.preview.cost = cost_text(0, request.assists)

    score = None
    if opponent:
        against = npc_pool(table, opponent, opponent.trait_to_roll(request.opponent_trait, "opponentTrait"))
        success, score, _ = pool.roll_against(table, against)
    elif difficulty in DIFFICULTIES:
        score = score_of(table, pool.dice, pool.labels, secret=True)
        success = beats(table, score, difficulty, request.ties_succeed)
    else:
        require_unaided(sum(assist.cost for assist in request.assists), "assists")
        success = pass_routine(table).success
    name_in_headline(table, request.npc.name)
    return NpcCheckResult(success=success, score=score, allies=tuple(lenders.allies))
