"""A fight: everyone rolls initiative, and then acts in that order."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulekeeper.engine import (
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
from rulekeeper.systems.dime_stories.combat.healing import MedicalCareInput, TimePassInput
from rulekeeper.systems.dime_stories.combat.initiative import (
    CharacterCombatant,
    InitiativeInput,
    InitiativeResult,
    NpcCombatant,
    initiative,
    turn_rank,
)
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Character
from rulekeeper.systems.dime_stories.sheets.npc import Npc

# A match asks these questions at every step, and `isinstance` on a model is slow when the answer is no.


class Fight(EncounterRules):
    def side(self, sheet: Sheet) -> str | None:
        return sheet.side_key if type(sheet) is Character or type(sheet) is Npc else None

    def can_fight(self, sheet: Sheet) -> bool:
        return (type(sheet) is Character or type(sheet) is Npc) and sheet.health > 0

    def needs_initiative(self, sheet: Sheet, scores: Scores) -> bool:
        return sheet.id not in scores

    def initiative_moves(self, sheet: Sheet, position: Position) -> Iterator[Move[Any]]:
        text = f"Roll initiative for {sheet.name}"
        if type(sheet) is Character:
            yield Move(initiative, InitiativeInput(characters=(CharacterCombatant(character=sheet),)), text)
        elif type(sheet) is Npc:
            yield Move(initiative, InitiativeInput(npcs=(NpcCombatant(npc=sheet),)), text, gm=True)

    def scores_in(self, result: Model) -> Scores:
        if type(result) is not InitiativeResult:
            return {}
        return {turn.id: turn.score for turn in result.order if turn.id}

    def order(self, sheets: Sequence[Sheet], scores: Scores) -> list[list[Sheet]]:
        ranked = sorted(sheets, key=lambda sheet: turn_rank(scores[sheet.id or ""], type(sheet) is Npc))
        return [[sheet] for sheet in ranked]

    def check(self, operation: Operation[Any, Any], request: Model, encounter: Encounter) -> None:
        """What takes hours has no room in a fight."""
        if type(request) is MedicalCareInput:
            named = (request.caring, request.treated)
            _require_out_of(encounter, named, rules.MEDICAL_CARE, "Medical care takes an hour")
        elif type(request) is TimePassInput and (request.days or request.hours):
            everyone = (*request.characters, *request.npcs)
            _require_out_of(encounter, everyone, rules.NATURAL_HEALING, "No hour passes during a fight")


def _require_out_of(encounter: Encounter, sheets: Sequence[Sheet], rule: str, reason: str) -> None:
    for sheet in sheets:
        message = f"{reason}, and {sheet.name} is in an encounter. End it first."
        require(sheet.id not in encounter.sheet_ids, rule, message, public=True)
