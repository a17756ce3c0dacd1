"""One NPC's attack on another."""

from collections.abc import Iterator

from rulekeeper.engine import (
    Actor,
    GmDecides,
    GmOnly,
    Judged,
    Name,
    Position,
    Rolling,
    Secret,
    Table,
    Target,
    Variant,
    Verdict,
    action,
)
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.combat.blows import Outcome, damage_of, require_no_weapon, strike
from rulekeeper.systems.dime_stories.rolls.core_roll import pool_wins
from rulekeeper.systems.dime_stories.rolls.luck import Assists, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import Lenders, npc_pool
from rulekeeper.systems.dime_stories.rolls.variants import npc_loan_variants, opposition_variants
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Character, Damage
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc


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
