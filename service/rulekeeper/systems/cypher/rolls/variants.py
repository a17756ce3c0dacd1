"""A player's options on any d20 roll. Each function yields those that an attempt still leaves open."""

from collections.abc import Iterator
from typing import TypeVar

from rulekeeper.engine import Model, Position, Variant, fold
from rulekeeper.systems.cypher.rolls.attempts import MOST_NAMED, Attempt
from rulekeeper.systems.cypher.rolls.purposes import Aid, may_serve
from rulekeeper.systems.cypher.sheets.belongings import Skill, SkillLevel
from rulekeeper.systems.cypher.sheets.character import Pool
from rulekeeper.systems.cypher.terms import MOST_EXTRA_POINTS, RollUse

A = TypeVar("A", bound=Attempt)
In = TypeVar("In", bound=Model)
_EASING = (SkillLevel.TRAINED, SkillLevel.SPECIALIZED)


def roll_variants(request: A, position: Position) -> Iterator[Variant[A]]:
    """The plain roll, then all its options."""
    attempt = with_own_skills(request)
    yield Variant(attempt)
    yield from effort_variants(attempt)
    yield from aid_variants(attempt, position)


def with_own_skills(attempt: A) -> A:
    """With any training that is called as the roll is, and so needs no choosing."""
    use, names = attempt.use(), attempt.skills
    for skill in attempt.character.skills:
        if may_serve(skill, use) and skill.level in _EASING and attempt.purpose().is_called(skill.name):
            names += (skill.name,) if _is_open(skill.name, names) else ()
    return attempt if names == attempt.skills else attempt.but(skills=names)


def effort_variants(attempt: A, suffix: str = "") -> Iterator[Variant[A]]:
    if not attempt.effort:
        for effort in range(1, attempt.character.effort - attempt.paid_effort + 1):
            yield Variant(attempt.but(effort=effort), f"Effort {effort}{suffix}", group="Effort")


def aid_variants(attempt: A, position: Position) -> Iterator[Variant[A]]:
    """All on the sheet that could serve. What the rules give no figure for is left without a button."""
    yield from _skills(attempt, position)
    yield from _temporary_skills(attempt, position)
    for item in attempt.character.equipment:
        if item.eases and _is_open(item.name, attempt.equipment) and _serves(item, attempt, position):
            taken = attempt.but(equipment=(*attempt.equipment, item.name))
            yield Variant(taken, f"with {item.name}", group="Equipment", stacks=True)
    yield from _abilities(attempt, position)
    for cypher in () if attempt.cypher else attempt.character.cyphers:
        if _serves(cypher, attempt, position):
            taken, text = attempt.but(cypher=cypher.name), f"using up {cypher.name}"
            yield Variant(taken, text, group="Cypher", suggested=cypher.eases > 0)


def _is_open(name: str, named: tuple[str, ...]) -> bool:
    return not named or (len(named) < MOST_NAMED and fold(name) not in map(fold, named))


def _serves(aid: Aid, attempt: Attempt, position: Position) -> bool:
    purpose = attempt.purpose()
    return purpose.plainly_admits(aid) if position.strict else purpose.admits(aid)


def _skills(attempt: A, position: Position) -> Iterator[Variant[A]]:
    for skill in attempt.character.skills:
        eases = skill.level in _EASING
        hinders = skill.level is SkillLevel.INABILITY and not attempt.purpose().always_hindered_by(skill)
        if (eases or hinders) and _is_open(skill.name, attempt.skills) and _serves(skill, attempt, position):
            taken, text = attempt.but(skills=(*attempt.skills, skill.name)), skill.name
            yield Variant(
                taken, text if eases else f"{text} (inability)", group="Skills", stacks=True, suggested=eases
            )


def _temporary_skills(attempt: A, position: Position) -> Iterator[Variant[A]]:
    """Where the GM has named no setting and need not, taking one says that the roll is made in its own."""
    for skill in attempt.character.temporary_skills:
        holds = attempt.is_set_in(skill.setting)
        if (holds or not (attempt.setting or position.strict)) and _serves(
            Skill(name=skill.name), attempt, position
        ):
            skills = (*attempt.skills, skill.name) if _is_open(skill.name, attempt.skills) else attempt.skills
            taken = attempt.but(skills=skills, setting=attempt.setting if holds else skill.setting)
            yield Variant(taken, skill.text, group="Temporary skill")


def _abilities(attempt: A, position: Position) -> Iterator[Variant[A]]:
    if not attempt.character.abilities:
        return
    used, is_attack = attempt.used_abilities(), attempt.purpose().use is RollUse.ATTACK
    for ability in attempt.character.abilities if len(attempt.abilities) < MOST_NAMED else ():
        helps = ability.eases > 0 or (is_attack and ability.is_for_attacks)
        matters = helps or ((ability.cost or ability.variable_cost) and not ability.is_for_attacks)
        if matters and ability.damage is None and ability not in used and _serves(ability, attempt, position):
            taken = attempt.but(abilities=(*attempt.abilities, ability.name))
            yield Variant(taken, ability.name, group="Abilities", stacks=True, suggested=helps)
    variable = next((ability for ability in used if ability.variable_cost), None)
    if variable and not attempt.extra_cost:
        pool = variable.paying_pool(attempt.effort_pool())
        yield from extra_point_variants(attempt, attempt.character.pool(pool))


def extra_point_variants(request: In, pool: Pool) -> Iterator[Variant[In]]:
    """For a request that uses an ability with `variableCost`, which this pool pays for."""
    for points in range(1, min(pool.current + pool.edge, MOST_EXTRA_POINTS) + 1):
        yield Variant(
            request.but(extra_cost=points), f"spending {points} more", group="Extra points", suggested=False
        )
