"""Attacks of one character on another, and of one NPC on another."""

from collections.abc import Iterator

from rulekeeper.engine import (
    Actor,
    GmDecides,
    GmOnly,
    Judged,
    Name,
    Position,
    Reply,
    Rolling,
    Secret,
    Table,
    Target,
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
from rulekeeper.systems.dime_stories.rolls.core_roll import pool_wins
from rulekeeper.systems.dime_stories.rolls.luck import Assists, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import ImprovisedWeapon, Lenders, npc_pool
from rulekeeper.systems.dime_stories.rolls.rivals import (
    RivalContest,
    RivalContestResult,
    RivalInput,
    rival_variants,
)
from rulekeeper.systems.dime_stories.rolls.variants import (
    attempt_variants,
    fighting_ability_variants,
    npc_loan_variants,
    opposition_variants,
)
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Character, Damage
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc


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


def _attack_variants(request: RivalAttackInput, position: Position) -> Iterator[Variant[RivalAttackInput]]:
    yield Variant(request)
    may_be_armed = request.damage is None
    yield from attempt_variants(request, position, suggests_weapons=may_be_armed, takes_weapon=may_be_armed)
    yield from fighting_ability_variants(request)


@action(
    example={
        "character": examples.CHARACTER,
        "trait": "Dead Eye",
        "weapon": "Coil Pistol",
        "rival": examples.PARTNER,
        "defense": {"ability": "GRIT", "loot": "Ore Harness", "luck": {"stepUp": 1}},
    },
    when=[alive("character"), alive("rival"), named_damage_is_unarmed],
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


class NpcAttackInput(Rolling):
    """One NPC's attack on another."""

    npc: Actor[Npc]
    """Who attacks."""
    trait: GmDecides[Name | None] = None
    """The Trait that it rolls, which is its weapon. By default, its best weapon."""
    assists: Assists = ()
    """Characters who lend the attacker dice."""
    opponent: Target[Npc]
    """Who is attacked, and wins a tie."""
    opponent_trait: GmDecides[Name | None] = None
    """The Trait that the opponent rolls. By default, its `defendsWith`, or its best that is no weapon."""
    opponent_assists: Assists = ()
    """Characters who lend the opponent dice."""
    damage: GmOnly[Damage | None] = None
    """The damage of a Trait that is no weapon, if it is not 1."""


class NpcAttackResult(Judged):
    """How one NPC's attack on another came out."""

    success: bool
    """Whether it hit."""
    score: Secret[int]
    """The attacker's highest die."""
    opponent_score: Secret[int]
    """The opponent's highest die."""
    outcome: Outcome
    """What happened to the opponent."""
    damage: Secret[int]
    """The damage dealt, which is 0 on a miss."""
    opponent: Npc
    """The opponent afterward."""
    allies: tuple[Character, ...]
    """Everyone listed as lending dice, afterward: the attacker's, then the opponent's."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage)


def _npc_attack_variants(request: NpcAttackInput, position: Position) -> Iterator[Variant[NpcAttackInput]]:
    yield Variant(request)
    yield from npc_loan_variants(request, request.npc, request.assists, position)
    yield from opposition_variants(request, "opponent", position)


@action(
    example={"npc": examples.NPC, "opponent": examples.HENCHMAN},
    when=[alive("npc"), alive("opponent")],
    turn="npc",
    variants=_npc_attack_variants,
    describe=lambda request: f"{request.npc.name} attacks {request.opponent.name}",
)
def npc_attack(table: Table, request: NpcAttackInput) -> NpcAttackResult:
    """Have an NPC attack another, who wins a tie. Faces: Trait, lent dice; then the same for the opponent."""
    npc, opponent = request.npc, request.opponent
    weapon = npc.trait_to_roll(request.trait, "trait", attacking=True)
    if request.damage is not None:
        require_no_weapon(weapon, rules.AT_ODDS)
    lenders = Lenders(table)
    pool = npc_pool(table, npc, weapon, rules.AT_ODDS)
    lenders.lend(pool, request.assists, "assists")
    defense = opponent.defending_trait(request.opponent_trait, "opponentTrait")
    against = npc_pool(table, opponent, defense, rules.AT_ODDS)
    lenders.lend(against, request.opponent_assists, "opponentAssists")
    if preview := table.preview:
        preview.cost = cost_text(0, (*request.assists, *request.opponent_assists))
        preview.rolls(pool_wins, pool.sorted_dice(), against.sorted_dice(), True)

    lands, score, opposing = pool.roll_against(table, against, at_odds=True)
    damage = damage_of(weapon, request.damage)
    opponent, outcome = strike(
        table, rules.AT_ODDS, npc.name, opponent, damage, lands=lands, scores=f"{score} against {opposing}"
    )
    return NpcAttackResult(
        success=lands,
        score=score,
        opponent_score=opposing,
        outcome=outcome,
        damage=damage if lands else 0,
        opponent=opponent,
        allies=tuple(lenders.allies),
    )
