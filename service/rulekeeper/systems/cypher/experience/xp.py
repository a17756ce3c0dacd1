"""Earning XP, and spending it on temporary skills."""

from enum import auto

from pydantic import Field

from rulekeeper.engine import Actor, Choice, EverySheet, Name, Table, Target, action, find, fold, require
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import TemporarySkill
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.requirements import alive
from rulekeeper.systems.cypher.terms import MOST_FIGHTERS, HouseRules, Ruled

TEMPORARY_SKILL_XP = 2


class CharacterResult(Ruled):
    """A character who has changed."""

    character: Character
    """The character afterward."""


def spend_xp(table: Table, character: Character, cost: int, rule: str) -> int:
    """The XP that is left after paying."""
    left = character.xp - cost
    message = f"It costs {cost} XP, and {character.name} has {character.xp}."
    require(left >= 0, rule, message, "character", public=True)
    table.note(rule, f"{character.name} spends {cost} XP, and has {left}.", public=True)
    return left


def gain_xp(table: Table, character: Character, amount: int, rule: str) -> Character:
    table.note(rule, f"{character.name} gains {amount} XP, and has {character.xp + amount}.")
    return character.but(xp=character.xp + amount)


class XpReason(Choice):
    """A personal goal rewards one character, and a mission objective the whole party."""

    PERSONAL_GOAL = auto()
    MISSION_OBJECTIVE = auto()


class XpAwardInput(HouseRules):
    """An award of XP."""

    characters: EverySheet[tuple[Target[Character], ...]] = Field(default=(), max_length=MOST_FIGHTERS)
    """Who earned it. In a session, naming nobody means the whole party: every character on stage."""
    amount: int = Field(ge=1, le=1000)
    """The XP for each."""
    reason: XpReason = XpReason.MISSION_OBJECTIVE
    """What it is for."""


class XpAwardResult(Ruled):
    """Those who earned XP."""

    characters: tuple[Character, ...]
    """The characters afterward, in the order given."""


@action(example={"characters": [examples.CHARACTER], "amount": 2, "reason": "PERSONAL_GOAL"}, gm_only=True)
def xp_award(table: Table, request: XpAwardInput) -> XpAwardResult:
    """Reward a personal goal or a mission objective with XP."""
    require(request.characters, rules.XP_AWARDS, "There is no character to award it to.", "characters")
    fitting = request.reason is XpReason.MISSION_OBJECTIVE or len(request.characters) == 1
    require(fitting, rules.XP_AWARDS, "A personal goal rewards one character.", "characters")
    characters = tuple(gain_xp(table, each, request.amount, rules.XP_AWARDS) for each in request.characters)
    names = ", ".join(each.name for each in characters)
    table.conclude(f"{request.amount} XP for a {request.reason.label}: {names}.")
    return XpAwardResult(ruleset=request.ruleset, characters=characters)


def _is(skill: TemporarySkill, name: str, setting: str | None) -> bool:
    return fold(skill.name) == fold(name) and (setting is None or fold(skill.setting) == fold(setting))


class TemporarySkillBuyInput(HouseRules):
    """Training for one setting."""

    character: Actor[Character]
    """Who buys it."""
    skill: Name
    """What it covers."""
    setting: Name
    """Where it holds."""


@action(example={"character": examples.VETERAN, "skill": "Swimming", "setting": "The marsh"}, when=[alive])
def temporary_skill_buy(table: Table, request: TemporarySkillBuyInput) -> CharacterResult:
    """Spend 2 XP to be trained in a skill within a setting, until the GM ends it."""
    character, held = request.character, request.character.temporary_skills
    training = f"trained in {request.skill} within {request.setting}"
    known = any(_is(skill, request.skill, request.setting) for skill in held)
    require(not known, rules.TEMPORARY_SKILL, f"{character.name} is already {training}.", "skill")
    after = character.but(
        xp=spend_xp(table, character, TEMPORARY_SKILL_XP, rules.TEMPORARY_SKILL),
        temporary_skills=(*held, TemporarySkill(name=request.skill, setting=request.setting)),
    )
    table.conclude(f"{character.name} is {training}.")
    return CharacterResult(ruleset=request.ruleset, character=after)


class TemporarySkillEndInput(HouseRules):
    """Training that has run its course."""

    character: Target[Character]
    """Who has it."""
    skill: Name
    """What it covers."""
    setting: Name | None = None
    """Where it ends. By default, everywhere."""


@action(example={"character": examples.VETERAN, "skill": "Tracking"}, gm_only=True)
def temporary_skill_end(table: Table, request: TemporarySkillEndInput) -> CharacterResult:
    """End a temporary skill."""
    character, held = request.character, request.character.temporary_skills
    name = find(held, request.skill, what="temporary skill", rule=rules.TEMPORARY_SKILL, field="skill").name
    kept = tuple(skill for skill in held if not _is(skill, name, request.setting))
    require(kept != held, rules.TEMPORARY_SKILL, f"{name} was bought for another setting.", "setting")
    table.announce(rules.TEMPORARY_SKILL, "{}'s temporary training in {} ends.", character.name, name)
    return CharacterResult(ruleset=request.ruleset, character=character.but(temporary_skills=kept))
