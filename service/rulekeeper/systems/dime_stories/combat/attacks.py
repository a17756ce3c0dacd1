"""Attacks and defenses between a character and an NPC."""

from collections.abc import Iterator

from rulekeeper.engine import (
    GmOnly,
    Name,
    Position,
    Secret,
    Table,
    Variant,
    Verdict,
    action,
)
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.combat.blows import (
    DEFENSES,
    Outcome,
    damage_of,
    named_damage_is_unarmed,
    require_no_weapon,
    strike,
    with_weapon,
)
from rulekeeper.systems.dime_stories.rolls.contests import Contest, ContestResult, OpposedInput
from rulekeeper.systems.dime_stories.rolls.pools import ImprovisedWeapon
from rulekeeper.systems.dime_stories.rolls.variants import (
    attempt_variants,
    fighting_ability_variants,
    opposition_variants,
)
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Damage
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc, NpcTrait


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


def _scores(result: ContestResult) -> str:
    return f"{result.character.name}'s {result.score} against {result.npc_score}"


def _attack_variants(request: AttackInput, position: Position) -> Iterator[Variant[AttackInput]]:
    yield Variant(request)
    may_be_armed = request.damage is None
    yield from attempt_variants(request, position, suggests_weapons=may_be_armed, takes_weapon=may_be_armed)
    yield from fighting_ability_variants(request)
    yield from opposition_variants(request, "npc", position)


@action(
    example={
        "character": examples.CHARACTER,
        "trait": "Dead Eye",
        "weapon": "Coil Pistol",
        "npc": examples.NPC,
        "npcTrait": "Slippery",
    },
    when=[alive("character"), alive("npc"), named_damage_is_unarmed],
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
