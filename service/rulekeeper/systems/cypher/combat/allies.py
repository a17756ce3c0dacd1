"""A fight between two NPCs, of which one is the characters' ally. The ally rolls."""

from enum import auto

from pydantic import Field

from rulekeeper.engine import (
    Choice,
    Judged,
    Name,
    Rolling,
    Secret,
    SheetId,
    Table,
    Target,
    Verdict,
    action,
    require,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.attempts import condition_modifiers
from rulekeeper.systems.cypher.rolls.d20 import final_difficulty, roll_d20, succeeds
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.harm import damage_npc, defeat_news
from rulekeeper.systems.cypher.sheets.npc import Npc, NpcAttack, require_able_to_attack, require_standing
from rulekeeper.systems.cypher.terms import MOST_FIGHTERS, HouseRules, Ruled, Ruleset, Stat

BETWEEN_EQUALS = 3


class NpcStrikeInput(Rolling, HouseRules):
    """An ally's attack on a foe, or a foe's on an ally."""

    attacker: Target[Npc]
    """Who attacks."""
    npcs: tuple[Target[Npc], ...] = Field(min_length=1, max_length=MOST_FIGHTERS)
    """The targets, on the other side: one, or up to the attack's `targets`."""
    attack: Name | None = None
    """One of the attacker's `attacks`, if not its usual one."""
    have_acted: tuple[SheetId, ...] = Field(default=(), max_length=MOST_FIGHTERS)
    """The ids of targets that have had their turn this round, so that a condition counts from the next."""


class NpcStrikeOutcome(Choice):
    """How an attack between NPCs ended."""

    MISS = auto()
    HIT = auto()


class NpcStrikeResult(Ruled, Judged):
    """How an attack between NPCs came out."""

    outcome: NpcStrikeOutcome
    """Whether the attack hit anyone, whoever rolled."""
    damage: Secret[int]
    """All the damage after Armor, 0 on a miss."""
    npcs: tuple[Npc, ...]
    """The targets afterward, in the order given."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.outcome is NpcStrikeOutcome.HIT, self.damage, self.ruleset)


def _opposed(request: NpcStrikeInput) -> None:
    attacker = request.attacker
    require_able_to_attack(attacker, "attacker")
    for index, npc in enumerate(request.npcs):
        require_standing(npc, f"npcs[{index}]")
        message = f"{attacker.name} and {npc.name} are on one side. `damage-deal` deals a blow with no roll."
        require(attacker.side is not npc.side, rules.SIDES, message, f"npcs[{index}]", public=True)
    most = (attacker.find_attack(request.attack) or attacker).targets
    require(len(request.npcs) <= most, rules.NPC_TRAITS, f"This attack's `targets` is {most}.", "npcs")


def _hits(table: Table, attacker: Npc, attack_level: int, defender: Npc, defense: Stat) -> bool:
    """The ally rolls, whichever of the two it is."""
    gap = defender.level_defending(defense) - attack_level
    ally, foe, gap = (attacker, defender, gap) if attacker.is_ally else (defender, attacker, -gap)
    table.tell(
        rules.SIDES, "{} rolls at {} + {}, the foe's level less its own.", ally.name, BETWEEN_EQUALS, gap
    )
    modifiers = condition_modifiers(ally, 1) + condition_modifiers(foe, -1)
    difficulty = final_difficulty(table, BETWEEN_EQUALS + gap, modifiers)
    success = succeeds(
        roll_d20(table, difficulty, Ruleset.CONDENSED, hidden=ally.hidden or foe.hidden), difficulty
    )
    table.tell(rules.SIDES, "{} {}.", ally.name, "succeeds" if success else "fails", public=True)
    return success == attacker.is_ally


def _strike(
    table: Table, attacker: Npc, attack: NpcAttack | None, npc: Npc, *, has_acted: bool
) -> tuple[Npc, int | None]:
    """The target afterward, and the damage, which is None on a miss."""
    level, second = attacker.level_attacking(attack), (attack or attacker).second_defense
    if not _hits(table, attacker, level, npc, attack.defense_pool if attack else Stat.SPEED):
        return npc, None
    npc, damage = damage_npc(table, npc, attacker.harm(attack).counted_from(next_round=has_acted))
    if second and npc.health:
        table.note(rules.NPC_TRAITS, "The hit calls for a second defense.", public=True)
        if _hits(table, attacker, second.level or level, npc, second.pool):
            npc, more = damage_npc(table, npc, second.harm.counted_from(next_round=has_acted))
            damage += more
    return npc, damage


@action(
    example={"attacker": examples.ALLY, "npcs": [examples.NPC]},
    when=[_opposed],
    gm_only=True,
    turn="attacker",
)
def npc_strike(table: Table, request: NpcStrikeInput) -> NpcStrikeResult:
    """Have an NPC attack NPCs of the other side. Faces: for each, the ally's d20 and any second one."""
    attacker, attack = request.attacker, request.attacker.find_attack(request.attack)
    npcs, dealt, headlines, public = [], [], [], []
    for target in request.npcs:
        npc, damage = _strike(table, attacker, attack, target, has_acted=target.id in request.have_acted)
        npcs.append(npc)
        opening, figures = f"{attacker.name} misses {npc.name}", ""
        if damage is not None:
            opening, figures = f"{attacker.name} hits {npc.name}", f" for {damage} damage"
            dealt.append(damage)
        headlines.append(f"{opening}{figures}.{defeat_news(npc)}")
        public.append(f"{opening}.{defeat_news(npc)}")
    table.conclude(" ".join(headlines), public=" ".join(public))
    outcome = NpcStrikeOutcome.HIT if dealt else NpcStrikeOutcome.MISS
    return NpcStrikeResult(ruleset=request.ruleset, outcome=outcome, damage=sum(dealt), npcs=tuple(npcs))
