"""What a character brings to any d20 roll: all that is known before the die."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from rulekeeper.engine import Actor, GmDecides, Modifier, Name, Narrator, Table, find, fold, violation
from rulekeeper.systems.cypher.rolls.costs import (
    Cost,
    cost_of,
    find_ability,
    require_effort,
    require_payable,
    require_variable_cost,
)
from rulekeeper.systems.cypher.rolls.d20 import (
    MOST_ASSETS,
    Circumstances,
    FinalDifficulty,
    final_difficulty,
    roll_d20,
    roll_succeeds,
)
from rulekeeper.systems.cypher.rolls.purposes import Aid, Purpose, may_serve
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import Ability, Cypher, Item, Skill, SkillLevel
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.conditions import namesake
from rulekeeper.systems.cypher.sheets.last_roll import Blow, LastRoll, PendingDefense, RollKind, Strike
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.terms import TOP_DIFFICULTY, Points, RollUse, SmallAmount, Stat, points_text

MOST_NAMED = 10
"""Skills, items or abilities in one roll."""


class Obstacle(NamedTuple):
    """What a roll is made against."""

    difficulty: int | None
    hidden: bool = False
    modifiers: Sequence[Modifier] = ()
    """Those that belong to one kind of roll."""
    hopeless: bool = False
    """Whether it fails whatever eases it."""


def condition_modifiers(bearer: Character | Npc, sign: int) -> list[Modifier]:
    """The sign is 1 for the one who rolls, and -1 for the NPC that the roll is against."""
    if not bearer.conditions:
        return []
    return [
        Modifier(sign * each.hinders, rules.CONDITIONS, f"{bearer.name} is {each.name}")
        for each in bearer.conditions
        if each.hinders
    ]


class Attempt(Circumstances):
    """A character's try at something."""

    character: Actor[Character]
    """Who rolls."""
    skills: tuple[Name, ...] = Field(default=(), max_length=MOST_NAMED)
    """The skills and inabilities on the sheet that apply. An inability that names the roll always does."""
    setting: GmDecides[Name | None] = None
    """Where it happens, which decides whether a temporary skill holds."""
    equipment: tuple[Name, ...] = Field(default=(), max_length=MOST_NAMED)
    """The equipment on the sheet that helps. It adds to `assets`."""
    ability: Name | None = None
    """An ability on the sheet to use and pay for."""
    abilities: tuple[Name, ...] = Field(default=(), max_length=MOST_NAMED)
    """Any further abilities to use and pay for."""
    extra_cost: SmallAmount = 0
    """Further points to spend on the first of the abilities that has `variableCost`."""
    cypher: Name | None = None
    """A cypher on the sheet to use up. It adds to `assets`."""

    @abstractmethod
    def obstacle(self, narrator: Narrator) -> Obstacle: ...

    @abstractmethod
    def effort_pool(self) -> Stat | None: ...

    @abstractmethod
    def purpose(self) -> Purpose: ...

    def use(self) -> RollUse:
        """That of its `purpose`, which can take far longer to find."""
        return self.purpose().use

    def is_set_in(self, setting: str) -> bool:
        return self.setting is not None and fold(self.setting) == fold(setting)

    def aids(self) -> Iterator[tuple[Aid, str]]:
        """All on the sheet that it names, each with the field that names it. A wrong name is refused."""
        character = self.character
        for index, name in enumerate(self.skills):
            yield _skill(character, name, f"skills[{index}]") or Skill(name=name), f"skills[{index}]"
        for index, name in enumerate(self.equipment):
            yield _item(character, name, f"equipment[{index}]"), f"equipment[{index}]"
        if self.ability:
            yield find_ability(character, self.ability), "ability"
        for index, name in enumerate(self.abilities):
            yield find_ability(character, name, f"abilities[{index}]"), f"abilities[{index}]"
        if self.cypher:
            yield find_cypher(character, self.cypher), "cypher"

    def used_abilities(self) -> list[Ability]:
        """Each counts once, however often it is named."""
        if not (self.ability or self.abilities):
            return []
        used = [find_ability(self.character, self.ability)] if self.ability else []
        for index, name in enumerate(self.abilities):
            ability = find_ability(self.character, name, f"abilities[{index}]")
            if ability not in used:
                used.append(ability)
        return used


def within_effort(attempt: Attempt) -> None:
    if levels := attempt.paid_effort:
        require_effort(attempt.character, levels, "effort" if attempt.effort else "damageEffort")


def names_on_sheet(attempt: Attempt) -> None:
    """Each name is on the sheet, and is for this kind of roll."""
    for aid, field in attempt.aids():
        if aid.applies_to and not attempt.purpose().admits(aid):
            message = f"{aid.name} is only for: {', '.join(use.label for use in aid.applies_to)}."
            raise violation(rules.APPLIES_TO, message, field, public=True)
    if attempt.extra_cost:
        require_variable_cost(attempt.used_abilities(), attempt.extra_cost)


WELL_FORMED = (within_effort, names_on_sheet)
"""What every attempt must meet, even to be previewed. None of it depends on the difficulty."""


class PreparedRoll(NamedTuple):
    """An attempt that is ready for its die."""

    difficulty: FinalDifficulty
    cost: Cost
    cypher: Cypher | None
    warnings: tuple[str, ...]
    hidden: bool
    spare_steps: int
    """How far it is eased past a difficulty of 0, as far as players know."""

    @property
    def known_cost(self) -> Cost:
        """A task that is seen to be impossible costs nothing."""
        return {} if self.difficulty.impossible and not self.hidden else self.cost


def prepare(narrator: Narrator, attempt: Attempt) -> PreparedRoll:
    """Work out the final difficulty and the cost."""
    obstacle, abilities = attempt.obstacle(narrator), attempt.used_abilities()
    cypher = find_cypher(attempt.character, attempt.cypher) if attempt.cypher else None
    gear_steps = _gear_steps(narrator, _gear(attempt, cypher)) if cypher or attempt.equipment else 0
    warnings: list[str] = []
    skills = _skill_levels(narrator, attempt, warnings)
    modifiers = [*obstacle.modifiers, *attempt.modifiers(skills, gear_steps, warnings)]
    for ability in abilities:
        if ability.eases:
            modifiers.append(Modifier(-ability.eases, rules.STEPS, ability.name))
    modifiers += condition_modifiers(attempt.character, 1)
    if obstacle.hopeless:
        difficulty = FinalDifficulty(TOP_DIFFICULTY)
    else:
        difficulty = final_difficulty(narrator, obstacle.difficulty, modifiers)
    spare = 0
    if not (difficulty.value or obstacle.hidden or obstacle.difficulty is None):
        spare = -obstacle.difficulty - sum(each.amount for each in modifiers)
    cost: Cost = {}
    if (effort := attempt.paid_effort) or abilities:
        pool = attempt.effort_pool()
        cost = cost_of(
            narrator, attempt.character, attempt.ruleset, pool, effort, abilities, attempt.extra_cost
        )
    return PreparedRoll(difficulty, cost, cypher, tuple(warnings), obstacle.hidden, spare)


def find_cypher(character: Character, name: str) -> Cypher:
    return find(character.cyphers, name, what="cypher", rule=rules.CYPHERS, field="cypher", public=True)


def _item(character: Character, name: str, field: str) -> Item:
    return find(character.equipment, name, what="item", rule=rules.ASSETS, field=field, public=True)


def _skill(character: Character, name: str, field: str) -> Skill | None:
    """None for a name that only a temporary skill has."""
    wanted = fold(name)
    is_temporary = any(fold(skill.name) == wanted for skill in character.temporary_skills)
    if is_temporary and all(fold(skill.name) != wanted for skill in character.skills):
        return None
    return find(character.skills, name, what="skill", rule=rules.SKILLS, field=field, public=True)


def _gear(attempt: Attempt, cypher: Cypher | None) -> list[Item | Cypher]:
    """What is offered as assets. An item counts once, however often it is named."""
    gear: list[Item | Cypher] = []
    for index, name in enumerate(attempt.equipment):
        item = _item(attempt.character, name, f"equipment[{index}]")
        if item not in gear:
            gear.append(item)
    if cypher:
        gear.append(cypher)
    return gear


def _gear_steps(narrator: Narrator, gear: list[Item | Cypher]) -> int:
    offers = [f"{each.name} {each.eases}" for each in gear]
    narrator.tell(rules.ASSETS, "Steps offered as assets: {}.", offers, public=True)
    return sum(each.eases for each in gear)


def _skill_levels(narrator: Narrator, attempt: Attempt, warnings: list[str]) -> list[SkillLevel]:
    character, levels = attempt.character, []
    for index, name in enumerate(attempt.skills):
        wanted = fold(name)
        settings = [skill.setting for skill in character.temporary_skills if fold(skill.name) == wanted]
        if skill := _skill(character, name, f"skills[{index}]"):
            levels.append(skill.level)
            narrator.tell(rules.SKILLS, "{} applies: {}.", skill.name, skill.level.label, public=True)
        if any(map(attempt.is_set_in, settings)):
            levels.append(SkillLevel.TRAINED)
            narrator.tell(rules.TEMPORARY_SKILL, "Training in {} holds in this setting.", name, public=True)
        elif settings:
            warnings.append(f"The temporary skill {name} holds only in {' or '.join(settings)}.")
            narrator.note(rules.TEMPORARY_SKILL, warnings[-1], public=True)
    if (inability := SkillLevel.INABILITY) not in levels:
        for skill in character.skills:
            if (
                skill.level is inability
                and may_serve(skill, attempt.use())
                and attempt.purpose().always_hindered_by(skill)
            ):
                levels.append(skill.level)
                narrator.tell(rules.SKILLS, "{} applies: {}.", skill.name, skill.level.label, public=True)
    return levels


def _require_plainly_admitted(attempt: Attempt) -> None:
    for aid, field in attempt.aids():
        if not attempt.purpose().plainly_admits(aid):
            message = (
                f"In a strict session, the GM decides whether {aid.name} counts for this roll: "
                "by asking for it, or by listing it in `appliesTo`."
            )
            raise violation(rules.APPLIES_TO, message, field, public=True)


def _is_wasteful(attempt: Attempt, prepared: PreparedRoll) -> bool:
    """Whether it spends Effort, a cypher or an ability's cost on steps that players can see do nothing."""
    bought = [1] if attempt.effort else []
    if (cypher := prepared.cypher) and cypher.eases:
        other_assets = attempt.assets + sum(each.eases for each in _gear(attempt, None))
        bought.append(min(cypher.eases, MOST_ASSETS - other_assets))
    if attempt.abilities and any(prepared.cost.values()):
        paid_for = (each for each in attempt.used_abilities() if each.cost and not each.is_for_attacks)
        bought += [each.eases for each in paid_for if each.eases]
    hopeless = prepared.difficulty.impossible and not prepared.hidden
    return any(hopeless or steps <= prepared.spare_steps for steps in bought)


def roll_die(table: Table, attempt: Attempt, prepared: PreparedRoll) -> int | None:
    """The d20, if one is needed. A move is tried as far as this."""
    if prepared.cost:
        field = "ability" if not attempt.effort and attempt.used_abilities() else "effort"
        require_payable(attempt.character, prepared.cost, field)
    if table.strict:
        _require_plainly_admitted(attempt)
    if preview := table.preview:
        preview.cost = points_text(prepared.known_cost) if prepared.cost else ""
        preview.is_wasted = bool(prepared.cost or prepared.cypher) and _is_wasteful(attempt, prepared)
        preview.rolls(roll_succeeds, prepared.difficulty, attempt.ruleset)
    return roll_d20(table, prepared.difficulty, attempt.ruleset, hidden=prepared.hidden)


def remember_roll(
    table: Table,
    attempt: Attempt,
    prepared: PreparedRoll,
    die: int | None,
    kind: RollKind,
    *,
    strike: Strike | None = None,
    blow: Blow | None = None,
    second_defense: PendingDefense | None = None,
    attacker_id: str | None = None,
) -> LastRoll:
    character = attempt.character
    if prepared.hidden:
        table.note(rules.HIDDEN_DIFFICULTY, "The GM keeps the difficulty hidden.", public=True)
    return table.remember(
        LastRoll,
        kind=kind,
        ruleset=attempt.ruleset,
        roll=die,
        final_difficulty=prepared.difficulty.value,
        net_steps=prepared.difficulty.net_steps,
        pools_before=character.points,
        ongoing_damage_before=character.ongoing_damage,
        track_steps_before=character.track_steps,
        condition_before=namesake(character.conditions, blow.condition.name)
        if blow and blow.condition
        else None,
        cost=Points.of(prepared.cost),
        strike=strike,
        blow=blow,
        second_defense=second_defense,
        attacker_id=attacker_id,
    )
