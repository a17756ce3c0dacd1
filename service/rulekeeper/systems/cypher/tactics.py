"""How the Cypher System plays itself. A move's worth is the pool points that it saves the characters."""

from collections.abc import Hashable
from functools import cached_property
from math import ceil, sqrt

from rulekeeper.engine import USELESS, Candidate, Sheet, Tactics, chance_of
from rulekeeper.systems.cypher.characters.cyphers import CarriedInput
from rulekeeper.systems.cypher.combat.allies import NpcStrikeInput
from rulekeeper.systems.cypher.combat.attacks import AttackInput, damage_on_a_hit, each_means
from rulekeeper.systems.cypher.combat.defense import DefendAgainInput, DefendInput
from rulekeeper.systems.cypher.combat.fights import InitiativeInput
from rulekeeper.systems.cypher.combat.recovery import RecoveryPlaceInput, RestInput, recovery_points
from rulekeeper.systems.cypher.experience.intrusions import IntrusionAcceptInput
from rulekeeper.systems.cypher.rolls.attempts import Attempt, find_cypher, prepare
from rulekeeper.systems.cypher.rolls.costs import SILENT, Cost
from rulekeeper.systems.cypher.rolls.d20 import FinalDifficulty, roll_succeeds
from rulekeeper.systems.cypher.sheets.blows import Harm
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.terms import STATS, Ruleset, Stat

_SPARE_POINT = 0.1
"""What any point is worth, even one that stands between the character and no blow."""
_ODD_POINT_IN_A_DUEL, _ODD_POINT = 0.2, 0.6
"""The worth of one that lets the character take no further blow. Among several foes, that is less sure."""
_CYPHER = 1.0
_TASK = 12.0
"""What is taken to be at stake in a roll that is no part of a fight."""
_LEAST_THREAT = 0.05
_LEAST_CHANCE = 0.002
"""Against a foe that only Effort can hit, the fight is all but endless without it."""
_MOST_FOES = 8
"""A character reckons with the first so many."""


class CypherTactics(Tactics):
    def worth(self, move: Candidate) -> float:
        request = move.request
        if type(self.sheet) is Npc:
            return sum(map(_harm_done, move.requests))
        if isinstance(request, Attempt):
            return self._of_attempt(request, is_answer=move.is_answer)
        if type(request) is RestInput:
            return self._of_rest()
        if type(request) is RecoveryPlaceInput:
            return self._of_regaining(request.by_stat()) + request.track_step * self._staying_power({})
        if type(request) is CarriedInput:
            restores = find_cypher(self._character, request.cypher).restores
            if restores:
                points = restores.by_stat()
                return self._of_regaining(points) - _CYPHER if self._wastes_none(points) else USELESS
        return 0 if move.is_answer or type(request) is IntrusionAcceptInput else USELESS

    def is_free(self, move: Candidate) -> bool:
        return not (move.cost or getattr(move.request, "cypher", None))

    @staticmethod
    def most_in_view(sheet: Sheet) -> int:
        targets = [sheet.targets, *(each.targets for each in sheet.attacks)] if type(sheet) is Npc else []
        return max([_MOST_FOES, *targets])

    def decision_key(self, first: Candidate) -> Hashable | None:
        sheet, sheets, request = self.sheet, self.position.sheets, first.request
        if first.is_answer and type(request) is not DefendInput:
            return None
        if type(sheet) is not Character:
            return tuple(map(_standing, sheets))
        others = tuple([_standing(each) if type(each) is Npc else _standing(each)[0] for each in sheets])
        attack = (request.npc.id, request.attack, request.damage) if type(request) is DefendInput else None
        to_settle = sheet.pending_recovery, sheet.pending_defenses, sheet.faces_intrusion
        return (
            others,
            _standing(sheet),
            attack,
            to_settle,
            sheet.cyphers,
            sheet.next_rest,
            sheet.extra_rests_taken,
        )

    def _of_attempt(self, attempt: Attempt, *, is_answer: bool) -> float:
        prepared = prepare(SILENT, attempt)
        chance, paid = _chance(prepared.difficulty.value), prepared.cost
        left = self._staying_power(paid)
        price = (
            self._staying_power({})
            - left
            + _SPARE_POINT * sum(paid.values())
            + _CYPHER * bool(attempt.cypher)
        )
        if type(attempt) is AttackInput:
            # Among attacks that cannot hit as they stand, Effort is tried on the hardest blow.
            return max(chance, 1e-6) * self._of_hit(attempt) - price
        if type(attempt) is DefendInput or type(attempt) is DefendAgainInput:
            return -(1 - chance) * (left - self._staying_power(paid, _points_at_stake(attempt))) - price
        if type(attempt) is InitiativeInput:
            return chance * self._threat - price
        return chance * _TASK - price if is_answer else USELESS

    def _of_hit(self, attack: AttackInput) -> float:
        """A foe is worth what it would deal in the rest of the fight, and a hit its share of that."""
        npc = attack.npc
        damage, ignores_armor = damage_on_a_hit(attack)
        dealt = max(0, damage - (0 if ignores_armor else npc.armor))
        usual = self._usual_damage(npc)
        by_hits = 1 - ceil(max(0, npc.health - dealt) / usual) / ceil(npc.health / usual)
        share = (by_hits + min(1, dealt / npc.health)) / 2
        return share * max(self._threats.get(npc.id, 0), _LEAST_THREAT) * self._rounds_left

    def _of_rest(self) -> float:
        character = self._character
        points = (recovery_points(character, 3) + recovery_points(character, 4)) / 2
        room = sum(map(character.room_in, self._pools_at_risk))
        return points if room >= points else USELESS

    def _of_regaining(self, points: Cost) -> float:
        regained = {stat: -min(amount, self._character.room_in(stat)) for stat, amount in points.items()}
        return self._staying_power(regained) - self._staying_power({}) - _SPARE_POINT * sum(regained.values())

    def _wastes_none(self, points: Cost) -> bool:
        """Or little, so that what works once is kept until it is needed."""
        used = sum(min(amount, self._character.room_in(stat)) for stat, amount in points.items())
        return 3 * used >= 2 * sum(points.values())

    def _staying_power(self, paid: Cost, damage: float = 0) -> float:
        """The damage that the character could still take and fight on, after a cost and a blow."""
        points = [held - paid.get(stat, 0) for stat, held in self._pools]
        pools_to_spare = 2 - self._character.track_steps - sum(each <= 0 for each in points)
        left = sum([each for each in points if each > 0][: max(pools_to_spare, 0)]) - damage
        if left <= 0:
            return 0
        odd = _ODD_POINT_IN_A_DUEL if len(self._foes) == 1 else _ODD_POINT
        return odd * left + (1 - odd) * self._usual_blow * ceil(left / self._usual_blow)

    @property
    def _character(self) -> Character:
        assert type(self.sheet) is Character
        return self.sheet

    @cached_property
    def _foes(self) -> list[Npc]:
        return [npc for npc in self.position.every(Npc) if npc.health and not npc.is_ally]

    @cached_property
    def _threats(self) -> dict[str | None, float]:
        """The points that each foe can be expected to take in a round."""
        character = self._character
        return {
            npc.id: npc.attacks_per_round
            * (1 - _chance(npc.level_attacking(None)))
            * _points(npc.harm(None), character)
            for npc in self._foes[:_MOST_FOES]
        }

    @property
    def _threat(self) -> float:
        return sum(self._threats.values())

    @cached_property
    def _worst_foe(self) -> Npc | None:
        return max(self._foes[:_MOST_FOES], key=lambda npc: self._threats[npc.id], default=None)

    @cached_property
    def _usual_blow(self) -> float:
        return max(_points(self._worst_foe.harm(None), self._character), 1) if self._worst_foe else 1

    @cached_property
    def _pools(self) -> list[tuple[Stat, int]]:
        """In the order in which damage empties them."""
        first = self._worst_foe.damage_pool if self._worst_foe else Stat.MIGHT
        return [(stat, self._character.pool(stat).current) for stat in dict.fromkeys((first, *STATS))]

    @property
    def _pools_at_risk(self) -> list[Stat]:
        return [stat for stat, _ in self._pools[:2]]

    @cached_property
    def _best_damage(self) -> int:
        return max(means.damage or 0 for means in each_means(self._character))

    def _usual_damage(self, npc: Npc) -> int:
        return max(self._best_damage - npc.armor, 1)

    @cached_property
    def _rounds_left(self) -> float:
        """Between the time that the party needs to win and the time that it can last."""
        party = min(sum(each.can_act for each in self.position.every(Character)), _MOST_FOES) or 1
        attacks = sum(
            ceil(npc.health / self._usual_damage(npc))
            / max(_chance(npc.level_defending(Stat.SPEED)), _LEAST_CHANCE)
            for npc in self._foes[:_MOST_FOES]
        )
        to_last = party * self._staying_power({}) / max(self._threat, _LEAST_THREAT)
        return sqrt(attacks / party * to_last)


def _standing(sheet: Sheet) -> tuple[Hashable, ...]:
    """All that a fight does to a sheet and that another can see, led by whether it can act."""
    if type(sheet) is Character:
        pools = sheet.might.current, sheet.speed.current, sheet.intellect.current
        return sheet.can_act, pools, sheet.track_steps, sheet.conditions
    assert type(sheet) is Npc
    return sheet.health, sheet.conditions


def _chance(difficulty: int) -> float:
    return chance_of(roll_succeeds, FinalDifficulty(difficulty), Ruleset.CONDENSED)


def _points(harm: Harm, character: Character) -> float:
    """All that comes with a hit, as if it were damage."""
    armor = character.armor if harm.pool is Stat.MIGHT and not harm.ignores_armor else 0
    points: float = (
        max(0, harm.damage - armor) + 2 * harm.ongoing + harm.track_steps * character.might.maximum
    )
    if condition := harm.condition:
        points += (3 * condition.loses_turns + condition.hinders) * min(condition.rounds or 3, 3)
    return points


def _points_at_stake(defense: DefendInput | DefendAgainInput) -> float:
    if type(defense) is DefendInput:
        attack = defense.npc.find_attack(defense.attack)
        second = (attack or defense.npc).second_defense
        points = _points(defense.npc.harm(attack).but(damage=defense.damage), defense.character)
        return points + (_points(second.harm, defense.character) / 2 if second else 0)
    assert type(defense) is DefendAgainInput
    blow = defense.pending.blow
    if blow is None:
        return _TASK / 2
    harm = Harm(
        blow.damage - blow.armor, blow.pool, True, blow.ongoing_damage, blow.condition, blow.track_steps
    )
    return _points(harm, defense.character)


def _harm_done(request: object) -> float:
    """By an NPC: the share that it can expect to take of what its target has left."""
    if type(request) is DefendInput:
        character = request.character
        hits = 1 - _chance(prepare(SILENT, request).difficulty.value)
        held = [points for stat in STATS if (points := character.pool(stat).current)]
        left = sum(held[: 2 - character.steps_down])
        return hits * min(1, _points_at_stake(request) / max(left, 1))
    if type(request) is NpcStrikeInput:
        attack = request.attacker.find_attack(request.attack)
        level, harm = request.attacker.level_attacking(attack), request.attacker.harm(attack)
        return sum(
            min(1, max(0.1, 0.5 + 0.15 * (level - npc.level_defending(Stat.SPEED))))
            * min(1, max(0, harm.damage - (0 if harm.ignores_armor else npc.armor)) / npc.health)
            for npc in request.npcs
        )
    return USELESS
