"""What must hold of the character in a request. None of it is hidden, so every refusal is public."""

from typing import Protocol

from rulekeeper.engine import violation
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.conditions import costing_turns


class _OfCharacter(Protocol):
    @property
    def character(self) -> Character: ...


def require_alive(character: Character, field: str = "character") -> None:
    if not character.alive:
        raise violation(rules.DAMAGE_TRACK, f"{character.name} is dead.", field, public=True)


def alive(request: _OfCharacter) -> None:
    require_alive(request.character)


def no_points_to_place(request: _OfCharacter) -> None:
    """Nobody keeps recovered points back for later."""
    character = request.character
    if character.pending_recovery:
        message = f"{character.name} must first place {character.pending_recovery} recovered points."
        raise violation(rules.RECOVERY, message, "character", public=True)


def able_to_defend(request: _OfCharacter) -> None:
    """Alive, with no points to place, and not debilitated."""
    character = request.character
    if character.pending_recovery or not character.can_act:
        alive(request)
        no_points_to_place(request)
        message = f"{character.name} is debilitated, and can only rest."
        raise violation(rules.DAMAGE_TRACK, message, "character", public=True)


def no_defense_to_roll(request: _OfCharacter) -> None:
    character = request.character
    if character.pending_defenses:
        attacker = character.pending_defenses[0].npc_name
        message = f"{character.name} must first roll a second defense against {attacker}."
        raise violation(rules.NPC_TRAITS, message, "character", public=True)


def able_to_act(request: _OfCharacter) -> None:
    able_to_defend(request)
    no_defense_to_roll(request)
    character = request.character
    if character.conditions and (condition := costing_turns(character.conditions)):
        message = f"{character.name} has no turn until this ends: {condition.name}."
        raise violation(rules.CONDITIONS, message, "character", public=True)
