"""A character's attacks, on an NPC or on another character, and defense against an NPC."""

from collections.abc import Iterator
from typing import TypeVar

from rulekeeper.engine import GmOnly, Name, Position, Reply, Secret, Table, Variant, Verdict, action
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.combat.blows import Outcome, damage_of, require_no_weapon, strike
from rulekeeper.systems.dime_stories.rolls.contests import Contest, ContestResult, OpposedInput
from rulekeeper.systems.dime_stories.rolls.pools import ImprovisedWeapon
from rulekeeper.systems.dime_stories.rolls.rivals import (
    RivalContest,
    RivalContestResult,
    RivalInput,
    rival_variants,
)
from rulekeeper.systems.dime_stories.rolls.variants import (
    attempt_variants,
    fighting_ability_variants,
    opposition_variants,
)
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Damage
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc, NpcTrait

DEFENSES = (Ability.DRAW, Ability.GRIT)
"""The Abilities that an attacked character has buttons for: to dodge a blow, or to withstand it."""

Attack = TypeVar("Attack", "AttackInput", "RivalAttackInput")


class CombatInput(OpposedInput):
    """What attacks and defenses both take."""

    ability: Ability = Ability.DRAW
    """The Ability that fits."""
    improvised: GmOnly[ImprovisedWeapon | None] = None
    """An improvised weapon that the character wields, in the pool's place for Loot."""
    damage: GmOnly[Damage | None] = None
    """The damage of a blow struck with no weapon, if it is not 1."""


class AttackInput(CombatInput):
    """A character's attack on an NPC."""

    at_most_one = (("weapon", "improvised"),)
    loot_field = "weapon"

    weapon: Name | None = None
    """The Loot used. If it is not a weapon, it adds its die and the attack counts as unarmed."""

    def trait_of_npc(self) -> NpcTrait:
        return self.npc.defending_trait(self.npc_trait, "npcTrait")


class AttackResult(ContestResult):
    """How an attack came out."""

    outcome: Outcome
    """What happened to the NPC."""
    damage: int
    """The damage dealt, which is 0 on a miss."""
    npc: Npc
    """The NPC afterward."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage)


class RivalAttackInput(RivalInput):
    """A character's attack on another."""

    at_most_one = (("weapon", "improvised"),)
    loot_field = "weapon"

    ability: Ability = Ability.DRAW
    """The Ability that fits."""
    weapon: Name | None = None
    """The Loot used. If it is not a weapon, it adds its die and the attack counts as unarmed."""
    improvised: GmOnly[ImprovisedWeapon | None] = None
    """An improvised weapon that the attacker wields, in the pool's place for Loot."""
    damage: GmOnly[Damage | None] = None
    """The damage of a blow struck with no weapon, if it is not 1."""


class RivalAttackResult(RivalContestResult):
    """How an attack on another character came out."""

    outcome: Outcome
    """What happened to the rival."""
    damage: int
    """The damage dealt, which is 0 on a miss."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage)


def _named_damage_is_unarmed(request: AttackInput | RivalAttackInput) -> None:
    if request.damage is not None:
        loot = request.character.loot_named(request.weapon, "weapon") if request.weapon else None
        require_no_weapon(request.improvised or loot, rules.ATTACK)


def with_weapon(request: AttackInput | RivalAttackInput) -> str:
    """The words that end an attack's description."""
    weapon = request.improvised.name if request.improvised else request.weapon
    if weapon:
        return f" with {weapon}"
    return "" if request.damage is None else " unarmed"


def _scores(result: ContestResult) -> str:
    return f"{result.character.name}'s {result.score} against {result.npc_score}"


def _attack_variants(request: Attack, position: Position) -> Iterator[Variant[Attack]]:
    yield Variant(request)
    may_be_armed = request.damage is None
    yield from attempt_variants(request, position, suggests_weapons=may_be_armed, takes_weapon=may_be_armed)
    yield from fighting_ability_variants(request)
    if type(request) is AttackInput:
        yield from opposition_variants(request, "npc", position)


@action(
    example={
        "character": examples.CHARACTER,
        "trait": "Dead Eye",
        "weapon": "Coil Pistol",
        "npc": examples.NPC,
        "npcTrait": "Slippery",
    },
    when=[alive("character"), alive("npc"), _named_damage_is_unarmed],
    turn="character",
    variants=_attack_variants,
    describe=lambda request: f"Attack {request.npc.name}{with_weapon(request)}",
)
def attack(table: Table, request: AttackInput) -> AttackResult:
    """Attack an NPC.

    Faces: Ability, Trait, weapon, extra dice (Abilities, Traits, Loot), lent dice; then the NPC's Trait, a
    hindering Trait, dice lent to the NPC.
    """
    contest = Contest(table, request)
    damage = damage_of(contest.pool.wielded, request.damage)
    result = contest.play(table)
    lands = result.success
    npc, outcome = strike(
        table, rules.ATTACK, request.character.name, request.npc, damage, lands=lands, scores=_scores(result)
    )
    return AttackResult(**result.__dict__, outcome=outcome, damage=damage if lands else 0, npc=npc)


@action(
    example={
        "character": examples.CHARACTER,
        "trait": "Dead Eye",
        "weapon": "Coil Pistol",
        "rival": examples.PARTNER,
        "defense": {"ability": "GRIT", "loot": "Ore Harness", "luck": {"stepUp": 1}},
    },
    when=[alive("character"), alive("rival"), _named_damage_is_unarmed],
    turn="character",
    variants=_attack_variants,
    reply=Reply(
        "rival", lambda request, position: rival_variants(request, position, DEFENSES, suggests_weapons=False)
    ),
    describe=lambda request: f"{request.character.name} attacks {request.rival.name}{with_weapon(request)}",
)
def rival_attack(table: Table, request: RivalAttackInput) -> RivalAttackResult:
    """Attack another character, who builds a full pool and wins a tie.

    Faces: the attacker's Ability, Trait, weapon, extra dice (Abilities, Traits, Loot), lent dice and the
    rival's hindering Trait; then the same for the rival.
    """
    contest = RivalContest(table, request)
    damage = damage_of(contest.pool.wielded, request.damage)
    result = contest.play(table)
    lands, scores = result.success, f"{result.score} against {result.rival_score}"
    rival, outcome = strike(
        table, rules.AT_ODDS, request.character.name, result.rival, damage, lands=lands, scores=scores
    )
    fields = {**result.__dict__, "rival": rival}
    return RivalAttackResult(**fields, outcome=outcome, damage=damage if lands else 0)


class DefendInput(CombatInput):
    """An NPC's attack on a character. The Trait that the NPC rolls is its weapon."""

    at_most_one = (("loot", "improvised"),)

    loot: Name | None = None
    """A piece of Loot that helps."""

    def trait_of_npc(self) -> NpcTrait:
        return self.npc.trait_to_roll(self.npc_trait, "npcTrait", attacking=True)


class DefendResult(ContestResult):
    """How a defense came out. It is a success if the NPC misses."""

    outcome: Outcome
    """What happened to the character."""
    damage: Secret[int]
    """The damage taken, which is 0 on a miss."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage)


def _defense_variants(request: DefendInput, position: Position) -> Iterator[Variant[DefendInput]]:
    yield Variant(request)
    yield from fighting_ability_variants(request, DEFENSES)
    yield from attempt_variants(request, position, suggests_weapons=False)
    yield from opposition_variants(request, "npc", position)


def _npc_damage_is_unarmed(request: DefendInput) -> None:
    if request.damage is not None:
        require_no_weapon(request.trait_of_npc(), rules.DEFEND)


def _describe_defense(request: DefendInput) -> str:
    weapon = f"'s {request.npc_trait}" if request.npc_trait else ""
    return f"Defend against {request.npc.name}{weapon}"


@action(
    example={
        "character": examples.CHARACTER,
        "loot": "Long Coat",
        "luck": {"stepUp": 1},
        "npc": examples.NPC,
        "npcTrait": "Scattergun",
    },
    when=[alive("character"), alive("npc"), _npc_damage_is_unarmed],
    gm_decides=True,
    turn="npc",
    variants=_defense_variants,
    describe=_describe_defense,
)
def defend(table: Table, request: DefendInput) -> DefendResult:
    """Defend against an NPC's attack.

    Faces: Ability, Trait, Loot, extra dice (Abilities, Traits, Loot), lent dice; then the NPC's Trait, a
    hindering Trait, dice lent to the NPC.
    """
    contest = Contest(table, request)
    damage = damage_of(contest.npc_trait, request.damage)
    result = contest.play(table)
    lands = not result.success
    character, outcome = strike(
        table, rules.DEFEND, request.npc.name, result.character, damage, lands=lands, scores=_scores(result)
    )
    fields = {**result.__dict__, "character": character}
    return DefendResult(**fields, outcome=outcome, damage=damage if lands else 0)
