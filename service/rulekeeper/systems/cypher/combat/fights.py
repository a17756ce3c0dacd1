"""The course of a fight: initiative, the order of turns, and the end of a round and of the fight."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import Field

from rulekeeper.engine import EverySheet, GmDecides, Narrator, Table, Target, action, calculation, require
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.attempts import (
    WELL_FORMED,
    Attempt,
    Obstacle,
    prepare,
    remember_roll,
    roll_die,
)
from rulekeeper.systems.cypher.rolls.effects import TaskResult, apply_roll, conclude_roll
from rulekeeper.systems.cypher.rolls.purposes import INITIATIVE, Purpose
from rulekeeper.systems.cypher.rolls.variants import roll_variants
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.blows import Harm
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.conditions import (
    after_fight,
    after_round,
    costing_turns,
    hindrance,
    namesake,
)
from rulekeeper.systems.cypher.sheets.harm import (
    damage_character,
    damage_npc,
    defeat_news,
    heal_npc,
    note_track,
)
from rulekeeper.systems.cypher.sheets.last_roll import RollKind
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.sheets.requirements import able_to_defend
from rulekeeper.systems.cypher.terms import MOST_FIGHTERS, HouseRules, Initiative, Ruled, Stat

Fighter = TypeVar("Fighter", Character, Npc)

_NOBODY = "No sheet was named, so nothing changes."
_FIGHT = {"characters": [examples.FIGHTING], "npcs": [examples.POISONED_NPC]}


class InitiativeInput(Attempt):
    """One character's roll at the start of a fight."""

    npcs: GmDecides[tuple[Target[Npc], ...]] = Field(min_length=1, max_length=MOST_FIGHTERS)
    """The other side. The highest level among standing foes, less any hindrance, is the difficulty."""
    pool: GmDecides[Stat] = Stat.SPEED
    """The pool that pays for Effort."""

    def effort_pool(self) -> Stat:
        return self.pool

    def purpose(self) -> Purpose:
        return INITIATIVE

    def foes(self) -> list[Npc]:
        return [npc for npc in self.npcs if npc.health and not npc.is_ally]

    def obstacle(self, narrator: Narrator) -> Obstacle:
        foes = self.foes()
        level = max((npc.initiative_level or npc.level) - hindrance(npc.conditions) for npc in foes)
        narrator.tell(rules.INITIATIVE, "The highest level among the NPCs is {}.", level)
        return Obstacle(level, any(npc.hidden for npc in foes))


class InitiativeResult(TaskResult):
    """When a character acts."""

    initiative: Initiative
    """Before or after the NPCs, in every round."""


def _yet_to_roll(request: InitiativeInput) -> None:
    character = request.character
    message = f"{character.name} already has a place in this fight, and keeps it until the fight ends."
    require(character.initiative is None, rules.INITIATIVE, message, "character", public=True)


def _some_npc_standing(request: InitiativeInput) -> None:
    require(request.foes(), rules.NPC, "Every NPC is already defeated, or an ally.", "npcs", public=True)


ROLL_INITIATIVE = "Roll initiative"


@action(
    example={"character": examples.CHARACTER, "npcs": [examples.NPC]},
    when=[_yet_to_roll, _some_npc_standing, able_to_defend, *WELL_FORMED],
    variants=roll_variants,
    describe=lambda _: ROLL_INITIATIVE,
)
def initiative(table: Table, request: InitiativeInput) -> InitiativeResult:
    """Join a fight. Faces: a d20, if one is needed or an NPC is hidden."""
    before, prepared = request.character, prepare(table, request)
    roll = remember_roll(table, request, prepared, roll_die(table, request, prepared), RollKind.INITIATIVE)
    character, effects = apply_roll(table, before, prepared, roll)
    first = effects.rolled["success"]
    conclude_roll(table, f"acts {'before' if first else 'after'} the NPCs", effects, before, character)
    return InitiativeResult(
        **effects.rolled,
        warnings=prepared.warnings,
        character=character,
        damage_track=character.damage_track,
        initiative=Initiative.BEFORE_NPCS if first else Initiative.AFTER_NPCS,
    )


class FightInput(HouseRules):
    """Everyone in a fight. In a session, naming nobody means every character and NPC."""

    characters: EverySheet[tuple[Target[Character], ...]] = Field(default=(), max_length=MOST_FIGHTERS)
    """The players' characters."""
    npcs: EverySheet[tuple[Target[Npc], ...]] = Field(default=(), max_length=MOST_FIGHTERS)
    """The NPCs."""


class TurnOrderResult(Ruled):
    """Who acts when in every round, by name. Whoever is out of the fight or loses turns is left out."""

    before_npcs: tuple[str, ...]
    """The characters who act first."""
    npcs: tuple[str, ...]
    """The NPCs, who act next."""
    after_npcs: tuple[str, ...]
    """The characters who act last."""
    yet_to_roll: tuple[str, ...]
    """The characters who have no initiative."""


def turn_groups(
    characters: Sequence[Character], npcs: Sequence[Npc]
) -> tuple[list[Character], list[Npc], list[Character]]:
    """Of those who can fight, who acts first, next and last. Within a group the order is free."""
    first: list[Character] = []
    last: list[Character] = []
    for each in characters:
        if each.initiative and not costing_turns(each.conditions):
            (first if each.initiative is Initiative.BEFORE_NPCS else last).append(each)
    return first, [npc for npc in npcs if not costing_turns(npc.conditions)], last


@calculation(example=_FIGHT)
def turn_order(table: Table, request: FightInput) -> TurnOrderResult:
    """The order of turns that the initiative rolls have set."""
    able = [each for each in request.characters if each.can_act]
    first, npcs, last = turn_groups(able, [npc for npc in request.npcs if npc.health])
    table.note(rules.INITIATIVE, "Those who succeeded act first, then the NPCs, then the rest.", public=True)
    return TurnOrderResult(
        ruleset=request.ruleset,
        before_npcs=tuple(each.name for each in first),
        npcs=tuple(each.name for each in npcs),
        after_npcs=tuple(each.name for each in last),
        yet_to_roll=tuple(each.name for each in able if each.initiative is None),
    )


class FightResult(Ruled):
    """Everyone in a fight afterward, in the order given."""

    characters: tuple[Character, ...]
    """The players' characters."""
    npcs: tuple[Npc, ...]
    """The NPCs."""


def changes_with_the_round(sheet: Character | Npc) -> bool:
    """Whether the end of a round may change it. Of a hidden NPC, that is not told."""
    if isinstance(sheet, Character):
        return sheet.alive and bool(sheet.ongoing_damage or sheet.conditions)
    hurt = sheet.ongoing_damage or (sheet.regains and sheet.health < sheet.max_health)
    return sheet.health > 0 and bool(hurt or sheet.conditions or sheet.hidden)


def _count_down(table: Table, bearer: Fighter) -> tuple[Fighter, str]:
    """The bearer with a round off each condition, and those that end, as the end of a headline."""
    if not bearer.conditions:
        return bearer, ""
    left, news = after_round(bearer.conditions), ""
    for ended in bearer.conditions:
        if not namesake(left, ended.name):
            table.tell(rules.CONDITIONS, "{} is no longer {}.", bearer.name, ended.name, public=True)
            news += f" {bearer.name} is no longer {ended.name}."
    return bearer.but(conditions=left), news


def _character_after_round(table: Table, before: Character) -> tuple[Character, str]:
    after, news = before, ""
    if before.ongoing_damage and before.alive:
        table.note(rules.ATTACK, f"{before.name} suffers {before.ongoing_damage}.", public=True)
        after, damage, _ = damage_character(table, before, Harm(before.ongoing_damage, ignores_armor=True))
        news = f" {before.name} takes {damage}.{note_track(table, before, after)}"
    after, ended = _count_down(table, after)
    return after, news + ended


def _npc_after_round(table: Table, npc: Npc) -> tuple[Npc, str, str]:
    """The NPC, what befell it, and what players are told of that."""
    news = without_figures = ""
    if npc.ongoing_damage and npc.health:
        npc, damage = damage_npc(table, npc, Harm(npc.ongoing_damage, ignores_armor=True))
        news = f" {npc.name} takes {damage}.{defeat_news(npc)}"
        without_figures = f" {npc.name} takes ongoing damage.{defeat_news(npc)}"
    if npc.regains and 0 < npc.health < npc.max_health:
        npc, gain = heal_npc(table, npc, npc.regains, rules.NPC_TRAITS)
        news += f" {npc.name} regains {gain}."
    npc, ended = _count_down(table, npc)
    return npc, news + ended, (without_figures if npc.hidden else news) + ended


@action(example=_FIGHT, gm_only=True, ends="round")
def round_end(table: Table, request: FightInput) -> FightResult:
    """End a round: ongoing damage falls whatever the Armor, NPCs regain health, and conditions run down."""
    table.note(rules.ATTACK, "The round ends, and any ongoing damage falls.", public=True)
    characters, npcs = [], []
    headline = public = "The round ends." if request.characters or request.npcs else _NOBODY
    for before in request.characters:
        character, news = _character_after_round(table, before)
        characters.append(character)
        headline, public = headline + news, public + news
    for standing in request.npcs:
        npc, news, public_news = _npc_after_round(table, standing)
        npcs.append(npc)
        headline, public = headline + news, public + public_news
    table.conclude(headline, public=public)
    return FightResult(ruleset=request.ruleset, characters=tuple(characters), npcs=tuple(npcs))


@action(example=_FIGHT, gm_only=True, ends="fight")
def fight_end(table: Table, request: FightInput) -> FightResult:
    """End a fight: initiative, ongoing damage and the conditions that are counted in rounds all lapse."""
    table.note(rules.INITIATIVE, "The order of turns lapses.", public=True)
    table.note(rules.ATTACK, "All ongoing damage stops.", public=True)
    fighters: tuple[Character | Npc, ...] = (*request.characters, *request.npcs)
    if any(condition.rounds for each in fighters for condition in each.conditions):
        table.note(rules.CONDITIONS, "Conditions that are counted in rounds end.", public=True)
    headline = "The fight is over." if fighters else _NOBODY
    table.conclude(headline, public=headline)
    return FightResult(
        ruleset=request.ruleset,
        characters=tuple(
            each.but(
                initiative=None,
                ongoing_damage=0,
                conditions=after_fight(each.conditions),
                pending_defenses=(),
            )
            for each in request.characters
        ),
        npcs=tuple(npc.but(ongoing_damage=0, conditions=after_fight(npc.conditions)) for npc in request.npcs),
    )
