"""What a character does on a turn, and what must be settled before it."""

from collections.abc import Iterator
from typing import Any

from rulekeeper.engine import Move, Position
from rulekeeper.systems.cypher.characters.abilities import AbilityUseInput, ability_use
from rulekeeper.systems.cypher.characters.cyphers import CarriedInput, cypher_use
from rulekeeper.systems.cypher.combat.attacks import AttackInput, attack, each_means, means_text, naming
from rulekeeper.systems.cypher.combat.defense import DefendAgainInput, defend_again, describe_second_defense
from rulekeeper.systems.cypher.combat.recovery import (
    RecoveryPlaceInput,
    RestInput,
    describe_rest,
    placed_where_lowest,
    recovery_place,
    rest,
)
from rulekeeper.systems.cypher.rolls.tasks import TaskInput, describe_task, task
from rulekeeper.systems.cypher.rolls.variants import with_own_skills
from rulekeeper.systems.cypher.sheets.challenge import Challenge
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.terms import STATS, Points, Stat, points_text

_PLACE = "Place the recovered points"


def challenges(position: Position) -> list[Challenge]:
    return [each for each in (*position.sheets, *position.bystanders) if type(each) is Challenge]


def second_defense(character: Character) -> Iterator[Move[Any]]:
    if character.pending_defenses:
        request = DefendAgainInput(character=character)
        yield Move(defend_again, request, describe_second_defense(request), due=True)


def _placed_first_in(first: Stat, character: Character, points: int) -> dict[Stat, int]:
    placed = dict.fromkeys(STATS, 0)
    for stat in dict.fromkeys((first, *STATS)):
        placed[stat] = min(points - sum(placed.values()), character.room_in(stat))
    return placed


def placements(character: Character) -> Iterator[Move[Any]]:
    """Recovered points go wherever a pool is lowest, or fill one pool first, or undo a step on the track."""
    if not (points := character.pending_recovery):
        return
    if character.track_steps:
        request = RecoveryPlaceInput(character=character, track_step=True)
        yield Move(recovery_place, request, "Recover a step on the damage track", group=_PLACE, due=True)
    ways = [placed_where_lowest(character), *(_placed_first_in(stat, character, points) for stat in STATS)]
    for placed in dict.fromkeys(map(Points.of, ways)):
        if placed.total or not character.track_steps:
            request = RecoveryPlaceInput(character=character, **dict(placed))
            text = f"Recover {points_text(placed.by_stat()) or 'nothing: every pool is full'}"
            yield Move(recovery_place, request, text, group=_PLACE, due=True)


def attacks(character: Character, position: Position) -> Iterator[Move[Any]]:
    foes = [npc for npc in position.every(Npc) if npc.health and not npc.is_ally]
    ways = [
        (with_own_skills(AttackInput(character=character, npc=foes[0], **naming(means))), means_text(means))
        for means in (each_means(character) if foes else ())
    ]
    for npc in foes:
        for way, text in ways:
            yield Move(
                attack, way.model_copy(update={"npc": npc}), f"Attack {npc.name} {text}", is_complete=True
            )


def other_actions(character: Character, position: Position) -> Iterator[Move[Any]]:
    for challenge in challenges(position):
        attempt = TaskInput(character=character, challenge=challenge)
        yield Move(task, attempt, describe_task(attempt))
    resting = RestInput(character=character, in_fight=position.in_encounter)
    yield Move(rest, resting, describe_rest(resting), has_odds=False)
    # One that eases is an option of a roll, and one that restores is no use to full pools.
    is_hurt = any(map(character.room_in, STATS))
    usable = (each for each in character.cyphers if (is_hurt if each.restores else not each.eases))
    for name in dict.fromkeys(each.name for each in usable):
        yield Move(cypher_use, CarriedInput(character=character, cypher=name), f"Use up {name}")
    yield from _ability_uses(character)


def _ability_uses(character: Character) -> Iterator[Move[Any]]:
    """Those that cost something and are no part of a roll."""
    for ability in character.abilities:
        if ability.cost and not (ability.eases or ability.is_for_attacks):
            group = f"Use {ability.name}"
            for pool in dict.fromkeys((ability.pool, ability.other_pool or ability.pool)):
                request = AbilityUseInput(character=character, ability=ability.name, pool=pool)
                text = f"{group} on {pool.label}" if ability.other_pool else group
                yield Move(ability_use, request, text, group=group)
