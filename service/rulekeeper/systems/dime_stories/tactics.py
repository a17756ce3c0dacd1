"""How Dime Stories plays itself. A move's worth is the share of someone's Health that it takes or saves."""

from collections.abc import Hashable
from math import ceil

from rulekeeper.engine import USELESS, Candidate, Narrator, Sheet, Tactics, chance_of
from rulekeeper.systems.dime_stories.combat.attacks import AttackInput, DefendInput, RivalAttackInput
from rulekeeper.systems.dime_stories.combat.blows import damage_of
from rulekeeper.systems.dime_stories.combat.npc_attacks import NpcAttackInput
from rulekeeper.systems.dime_stories.rolls.contests import Contest
from rulekeeper.systems.dime_stories.rolls.pools import CharacterPool
from rulekeeper.systems.dime_stories.rolls.rivals import RivalContest
from rulekeeper.systems.dime_stories.sheets.character import MOST_LUCK, Character
from rulekeeper.systems.dime_stories.sheets.npc import Npc

_QUIET = Narrator(explains=False)
_LUCK = 0.06
"""The change in a chance for which Luck is spent or earned, where the stake is highest."""
_EMPTY_PLACE = 1e-6
_MOST_IN_VIEW = 8
_OTHER_ROLL = 0.3
"""What is taken to be at stake in a roll that is no blow."""


class DimeTactics(Tactics):
    """Nobody spends an ally's Luck."""

    def worth(self, move: Candidate) -> float:
        request = move.request
        if getattr(request, "assists", ()) or getattr(request, "npc_assists", ()):
            return USELESS
        if type(request) is AttackInput:
            contest, npc = Contest(_QUIET, request), request.npc
            share = _share(damage_of(contest.pool.wielded, request.damage), npc)
            return _danger(npc) * (self._chance(contest) * share - self._price(contest.pool, npc))
        if type(request) is DefendInput:
            contest = Contest(_QUIET, request)
            share = _share(damage_of(contest.npc_trait, request.damage), request.character)
            loss = (1 - self._chance(contest)) * share
            return -loss - self._price(contest.pool, request.npc) if move.is_answer else loss
        if type(request) is RivalAttackInput:
            return self._at_odds(request)
        if type(request) is NpcAttackInput:
            trait = request.npc.trait_to_roll(request.trait, "trait", attacking=True)
            return float(move.success or 0) * _share(damage_of(trait, request.damage), request.opponent)
        return (float(move.success or 0) - _LUCK * bool(move.cost)) * _OTHER_ROLL

    @staticmethod
    def most_in_view(sheet: Sheet) -> int:
        return _MOST_IN_VIEW

    def decision_key(self, first: Candidate) -> Hashable | None:
        """A fight changes nothing but Health and Luck."""
        sheet, sheets = self.sheet, self.position.sheets
        if first.is_answer or not isinstance(sheet, Character | Npc):
            return None
        healths = [
            each.health
            for each in sheets
            if isinstance(each, Character | Npc) and each.side_key != sheet.side_key
        ]
        return tuple(healths), (sheet.health, sheet.luck) if type(sheet) is Character else None

    def options_key(self, move: Candidate) -> Hashable | None:
        """Only the ratio of the stakes bears on how Luck is spent."""
        request = move.request
        if type(request) is AttackInput and request.weapon and not move.is_answer:
            stake = _share(damage_of(request.character.loot_named(request.weapon, ""), None), request.npc)
        elif type(request) is DefendInput and not (request.damage or request.improvised or request.trait):
            stake = _share(damage_of(request.trait_of_npc(), None), request.character)
        else:
            return None
        character, npc = request.character, request.npc
        return (npc.id, request.npc_trait), self.spends and (
            character.luck,
            _highest_stake(character, npc) / stake,
        )

    def _chance(self, contest: Contest) -> float:
        """A free place counts as all but filled, so that a hindrance is weighed against the whole pool."""
        pool, (roll, (_, *others)) = contest.pool, contest.deciding_roll()
        choices, character = pool.choices, pool.picker.character
        missing = []
        if character.traits and not (choices.trait or choices.hindrance):
            missing.append(max(each.die for each in character.traits))
        if character.loot and not (
            choices.loot or choices.improvised or contest.request.loot_field == "weapon"
        ):
            missing.append(max(each.die for each in character.loot))
        return chance_of(roll, tuple(sorted((*pool.dice, *missing))), *others) - _EMPTY_PLACE * len(missing)

    def _price(self, pool: CharacterPool, foe: Character | Npc) -> float:
        character = pool.picker.character
        earns = self.spends and pool.hindrance is not None and character.luck - pool.cost < MOST_LUCK
        return _LUCK * _highest_stake(character, foe) * (pool.cost - earns) if pool.cost != earns else 0

    def _at_odds(self, request: RivalAttackInput) -> float:
        contest = RivalContest(_QUIET, request)
        if contest.against.choices.assists:
            return USELESS
        roll, terms = contest.deciding_roll()
        damage = damage_of(contest.pool.wielded, request.damage)
        harm = chance_of(roll, *terms) * _share(damage, request.rival)
        if self.sheet.id == request.rival.id:
            return -harm - self._price(contest.against, request.character)
        return harm - self._price(contest.pool, request.rival)


def _share(damage: int, target: Character | Npc) -> float:
    """Of the blows that it takes to bring the target down."""
    return 1 / ceil(max(target.health, 1) / max(damage, 1))


def _danger(npc: Npc) -> float:
    """1 for an average NPC's d8 and 2 damage."""
    weapon = npc.trait_to_roll(None, "", attacking=True)
    return weapon.die * damage_of(weapon, None) / 16


def _highest_stake(one: Character | Npc, other: Character | Npc) -> float:
    return max(_share(_hardest_blow(one), other), _share(_hardest_blow(other), one))


def _hardest_blow(who: Character | Npc) -> int:
    return max(
        [each.damage or 1 for each in (who.loot if isinstance(who, Character) else who.traits)], default=1
    )
