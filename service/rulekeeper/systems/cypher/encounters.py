"""A fight's rounds: those who won initiative, then the NPCs, then the other characters."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulekeeper.engine import (
    Call,
    Encounter,
    EncounterRules,
    Model,
    Move,
    Operation,
    Position,
    Scores,
    Sheet,
    require,
)
from rulekeeper.systems.cypher.combat.fights import (
    ROLL_INITIATIVE,
    FightInput,
    InitiativeInput,
    changes_with_the_round,
    fight_end,
    initiative,
    round_end,
    turn_groups,
)
from rulekeeper.systems.cypher.experience.rerolls import RerollInput
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.last_roll import RollKind
from rulekeeper.systems.cypher.sheets.npc import Npc

# A match asks these questions at every step, and `isinstance` on a model is slow when the answer is no.


def _characters(sheets: Sequence[Sheet]) -> tuple[Character, ...]:
    return tuple([each for each in sheets if type(each) is Character])


def _npcs(sheets: Sequence[Sheet]) -> tuple[Npc, ...]:
    return tuple([each for each in sheets if type(each) is Npc])


class Fights(EncounterRules):
    def side(self, sheet: Sheet) -> str | None:
        if type(sheet) is Npc:
            return "characters" if sheet.is_ally else "NPCs"
        return "characters" if type(sheet) is Character else None

    def can_fight(self, sheet: Sheet) -> bool:
        if type(sheet) is Character:
            return sheet.can_act
        return type(sheet) is Npc and sheet.health > 0

    def order(self, sheets: Sequence[Sheet], scores: Scores) -> Sequence[Sequence[Sheet]]:
        """If everyone has lost their turns, they pass them, so that the rounds still go by."""
        groups: list[Sequence[Sheet]] = [
            each for each in turn_groups(_characters(sheets), _npcs(sheets)) if each
        ]
        return groups or [sheets]

    def needs_initiative(self, sheet: Sheet, scores: Scores) -> bool:
        return type(sheet) is Character and sheet.initiative is None and sheet.can_act

    def initiative_moves(self, sheet: Sheet, position: Position) -> Iterator[Move[Any]]:
        foes = tuple(npc for npc in position.every(Npc) if npc.health and not npc.is_ally)
        if type(sheet) is Character and foes:
            yield Move(initiative, InitiativeInput(character=sheet, npcs=foes), ROLL_INITIATIVE, due=True)

    def is_choosing(self, sheet: Sheet) -> bool:
        return (
            type(sheet) is Character
            and bool(sheet.pending_recovery or sheet.pending_defenses or sheet.faces_intrusion)
            and sheet.alive
        )

    def actions_per_turn(self, sheet: Sheet) -> int:
        return sheet.attacks_per_round if type(sheet) is Npc else 1

    def check(self, operation: Operation[Any, Any], request: Model, encounter: Encounter) -> None:
        if type(request) is RerollInput and request.character.id in encounter.sheet_ids:
            last = request.character.last_roll
            has_begun = encounter.round > 1 or encounter.done or encounter.acted
            too_late = has_begun and last and last.kind is RollKind.INITIATIVE
            message = "Too late to reroll initiative: the first turn has been taken."
            require(not too_late, rules.REROLL, message, "character", public=True)

    def on_round_end(self, sheets: Sequence[Sheet]) -> Call | None:
        characters = tuple(filter(changes_with_the_round, _characters(sheets)))
        npcs = tuple(filter(changes_with_the_round, _npcs(sheets)))
        return Call(round_end, FightInput(characters=characters, npcs=npcs)) if characters or npcs else None

    def on_leave(self, sheets: Sequence[Sheet]) -> Call | None:
        request = FightInput(characters=_characters(sheets), npcs=_npcs(sheets))
        return Call(fight_end, request) if sheets else None
