"""The moves with which a player earns and spends XP."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rulekeeper.engine import Move, Position, fold
from rulekeeper.systems.cypher.experience.advancement import POOL_POINTS, STEP_XP, AdvanceInput, advance
from rulekeeper.systems.cypher.experience.intrusions import (
    IntrusionAcceptInput,
    IntrusionRefuseInput,
    intrusion_accept,
    intrusion_refuse,
)
from rulekeeper.systems.cypher.experience.rerolls import RerollInput, describe_reroll, reroll
from rulekeeper.systems.cypher.experience.xp import (
    TEMPORARY_SKILL_XP,
    TemporarySkillBuyInput,
    temporary_skill_buy,
)
from rulekeeper.systems.cypher.moves.actions import challenges
from rulekeeper.systems.cypher.sheets.belongings import SkillLevel
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.last_roll import RollKind
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.terms import STATS, AdvancementStep, Points

_ACCEPT = "Accept the intrusion"
# A move takes no text, so it offers these by name. The operations take any other.
_EVERYDAY_SKILLS = ("Climbing", "Jumping", "Swimming", "Stealth", "Perception", "Persuasion")
_FIGHTING_SKILLS = tuple(f"{stat.label} defense" for stat in STATS)
_SKILL_STEPS = {
    SkillLevel.INABILITY: "lose the inability in",
    SkillLevel.PRACTICED: "train in",
    SkillLevel.TRAINED: "specialize in",
}


def intrusion_answers(character: Character, position: Position) -> Iterator[Move[Any]]:
    if not character.faces_intrusion:
        return
    others = [each for each in position.every(Character) if each.id != character.id and each.alive]
    if character.rolled_intrusion or not others:
        yield Move(intrusion_accept, IntrusionAcceptInput(character=character), _ACCEPT, due=True)
    else:
        for other in others:
            request = IntrusionAcceptInput(character=character, recipient=other)
            text = f"{_ACCEPT}, and give 1 XP to {other.name}"
            yield Move(intrusion_accept, request, text, group=_ACCEPT, due=True)
    refusal = IntrusionRefuseInput(character=character)
    yield Move(intrusion_refuse, refusal, "Refuse the intrusion", cost="1 XP", due=True)


def rerolls(character: Character, position: Position) -> Iterator[Move[Any]]:
    if (last := character.last_roll) and character.xp:
        targets = (npc for npc in position.every(Npc) if last.strike and npc.id == last.strike.npc_id)
        request = RerollInput(character=character, npc=next(targets, None))
        has_odds = last.kind is not RollKind.RECOVERY
        yield Move(reroll, request, describe_reroll(request), cost="1 XP", has_odds=has_odds)


def _skills_to_learn(character: Character, position: Position) -> list[str]:
    known = {fold(skill.name) for skill in character.skills}
    names = _FIGHTING_SKILLS if position.in_encounter else _EVERYDAY_SKILLS
    return [name for name in names if fold(name) not in known]


def temporary_skills(character: Character, position: Position) -> Iterator[Move[Any]]:
    """For each challenge. Any other setting needs the GM's word in a strict session, and gets no move."""
    if character.xp < TEMPORARY_SKILL_XP:
        return
    skills = {(each.name, each.name): each.name for each in challenges(position)}
    if not position.strict:
        setting = "this fight" if position.in_encounter else "this place"
        skills |= {(name, setting): f"{name} in {setting}" for name in _skills_to_learn(character, position)}
    group, cost = "Gain a temporary skill", f"{TEMPORARY_SKILL_XP} XP"
    for (skill, setting), text in skills.items():
        request = TemporarySkillBuyInput(character=character, skill=skill, setting=setting)
        yield Move(temporary_skill_buy, request, f"{group}: {text}", cost=cost, group=group)


def advances(character: Character, position: Position) -> Iterator[Move[Any]]:
    if character.xp < STEP_XP:
        return
    step = partial(AdvanceInput, character=character)
    choices = {f"Effort {character.effort + 1}": step(step=AdvancementStep.EFFORT)}
    for stat in STATS:
        points = Points.of({stat: POOL_POINTS})
        choices[f"{stat.label} +{POOL_POINTS}"] = step(step=AdvancementStep.POOLS, points=points)
        choices[f"{stat.label} Edge {character.pool(stat).edge + 1}"] = step(
            step=AdvancementStep.EDGE, pool=stat
        )
    for skill in character.skills:
        if skill.level in _SKILL_STEPS:
            choices[f"{_SKILL_STEPS[skill.level]} {skill.name}"] = step(
                step=AdvancementStep.SKILL, skill=skill.name
            )
    known = {fold(skill.name) for skill in character.skills}
    practiced = [skill.name for skill in character.temporary_skills if fold(skill.name) not in known]
    for name in (*practiced, *_skills_to_learn(character, position)):
        choices[f"train in {name}"] = step(step=AdvancementStep.SKILL, skill=name)
    for text, request in choices.items():
        yield Move(advance, request, f"Advance: {text}", cost=f"{STEP_XP} XP", group="Advance")
