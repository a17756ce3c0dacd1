"""Defending against an NPC. The player rolls."""

from typing import TypeVar

from rulekeeper.engine import (
    GmDecides,
    GmOnly,
    Name,
    Narrator,
    Secret,
    Table,
    Target,
    Verdict,
    action,
    require,
    violation,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.attempts import (
    WELL_FORMED,
    Attempt,
    Obstacle,
    PreparedRoll,
    condition_modifiers,
    prepare,
    remember_roll,
    roll_die,
)
from rulekeeper.systems.cypher.rolls.effects import TaskResult, apply_roll, conclude_roll
from rulekeeper.systems.cypher.rolls.purposes import DEFENSES, Purpose
from rulekeeper.systems.cypher.rolls.variants import roll_variants
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.conditions import hindrance
from rulekeeper.systems.cypher.sheets.last_roll import LastRoll, PendingDefense, RollKind
from rulekeeper.systems.cypher.sheets.npc import Npc, NpcAttack, require_able_to_attack
from rulekeeper.systems.cypher.sheets.requirements import able_to_defend, alive
from rulekeeper.systems.cypher.terms import Amount, DamageTrack, Stat


class DefendInput(Attempt):
    """An NPC's attack on a character."""

    npc: Target[Npc]
    """The attacker."""
    attack: GmOnly[Name | None] = None
    """One of the NPC's `attacks`, if not its usual one."""
    pool: GmDecides[Stat] = Stat.SPEED
    """The pool that pays for Effort. `SPEED` gives way to the `defensePool` of a named attack."""
    damage: GmOnly[Amount | None] = None
    """What this attack deals, if not the NPC's usual damage."""
    damage_pool: GmOnly[Stat | None] = None
    """The pool that it strikes, if not the NPC's usual one."""
    ignores_armor: GmOnly[bool | None] = None
    """Whether Armor is useless against it, if not as the NPC's sheet says."""

    def effort_pool(self) -> Stat:
        attack = self.npc.find_attack(self.attack)
        return attack.defense_pool if attack and self.pool is Stat.SPEED else self.pool

    def purpose(self) -> Purpose:
        return DEFENSES[self.effort_pool()]

    def obstacle(self, narrator: Narrator) -> Obstacle:
        npc = self.npc
        level = npc.level_attacking(npc.find_attack(self.attack))
        if level == npc.level:
            narrator.tell(rules.DEFENSE, "Defending against {} is a task at its level, {}.", npc.name, level)
        else:
            narrator.tell(rules.NPC_LEVELS, "{} attacks at level {}.", npc.name, level)
        return Obstacle(level, npc.hidden, condition_modifiers(npc, -1))


class DefendResult(TaskResult):
    """How a defense came out."""

    damage: Secret[int]
    """The damage taken after Armor, 0 on a success."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage, self.ruleset)


R = TypeVar("R", bound=DefendResult)


def _settle(
    table: Table, result: type[R], what: str, before: Character, prepared: PreparedRoll, roll: LastRoll
) -> R:
    after, effects = apply_roll(table, before, prepared, roll)
    figures = "" if effects.rolled["success"] else f", {effects.damage} damage"
    conclude_roll(table, what, effects, before, after, figures=figures)
    return result(
        **effects.rolled,
        warnings=prepared.warnings,
        character=after,
        damage_track=after.damage_track,
        damage=effects.damage,
    )


def _open_to_defense(request: DefendInput) -> None:
    """The NPC can make this attack, and it does not simply hit."""
    require_able_to_attack(request.npc)
    if request.character.damage_track is DamageTrack.DEBILITATED:
        message = f"{request.character.name} is debilitated and cannot defend, so the GM deals the damage."
        raise violation(rules.DAMAGE_TRACK, message, "character", public=True)
    request.npc.find_attack(request.attack)


def _describe(request: DefendInput) -> str:
    npc, pool = request.npc, request.effort_pool()
    attack = f"'s {request.attack}" if request.attack and not npc.hidden else ""
    with_pool = "" if pool is Stat.SPEED else f" with {pool.label}"
    return f"Defend against {npc.name}{attack}{with_pool}"


def second_defense_after(npc: Npc, attack: NpcAttack | None, character: Character) -> PendingDefense | None:
    """The one that a hit of this attack would call for."""
    second = (attack or npc).second_defense
    if second is None:
        return None
    return PendingDefense(
        hidden=npc.hidden,
        npc_name=npc.name,
        pool=second.pool,
        difficulty=max(0, (second.level or npc.level_attacking(attack)) - hindrance(npc.conditions)),
        blow=second.harm.against(character),
    )


@action(
    example={"character": examples.CHARACTER, "npc": examples.NPC},
    when=[_open_to_defense, able_to_defend, *WELL_FORMED],
    turn="npc",
    variants=roll_variants,
    describe=_describe,
)
def defend(table: Table, request: DefendInput) -> DefendResult:
    """Avoid an NPC's attack, or take its damage. Faces: a d20, if one is needed or the NPC is hidden."""
    before, npc, prepared = request.character, request.npc, prepare(table, request)
    attack = npc.find_attack(request.attack)
    harm = npc.harm(attack).but(
        damage=request.damage, pool=request.damage_pool, ignores_armor=request.ignores_armor
    )
    die = roll_die(table, request, prepared)
    blow, second = harm.against(before), second_defense_after(npc, attack, before)
    roll = remember_roll(
        table, request, prepared, die, RollKind.DEFENSE, blow=blow, second_defense=second, attacker_id=npc.id
    )
    return _settle(table, DefendResult, f"defends against {npc.name}", before, prepared, roll)


class DefendAgainInput(Attempt):
    """The second defense that a hit has called for."""

    @property
    def pending(self) -> PendingDefense:
        waiting = self.character.pending_defenses
        message = f"{self.character.name} has no second defense to roll."
        require(waiting, rules.NPC_TRAITS, message, "character", public=True)
        return waiting[0]

    def effort_pool(self) -> Stat:
        return self.pending.pool

    def purpose(self) -> Purpose:
        return DEFENSES[self.pending.pool]

    def obstacle(self, narrator: Narrator) -> Obstacle:
        pending, hopeless = self.pending, not self.character.can_act
        narrator.tell(rules.NPC_TRAITS, "The second defense has difficulty {}.", pending.difficulty)
        if hopeless:
            narrator.note(rules.DAMAGE_TRACK, "The debilitated cannot defend.", public=True)
        return Obstacle(pending.difficulty, pending.hidden, hopeless=hopeless)


class DefendAgainResult(DefendResult):
    """How a second defense came out."""

    damage: Secret[int]
    """The further damage taken after Armor, 0 on a success."""


def _figures_known(request: DefendAgainInput) -> None:
    known = request.pending.difficulty is not None and request.pending.blow
    message = "This copy of the sheet lacks the hidden figures of its second defense."
    require(known, rules.HIDDEN_DIFFICULTY, message, "character", public=True)


def describe_second_defense(request: DefendAgainInput) -> str:
    return f"Defend again against {request.pending.npc_name} with {request.pending.pool.label}"


@action(
    example={"character": examples.BITTEN},
    when=[alive, _figures_known, *WELL_FORMED],
    variants=roll_variants,
    describe=describe_second_defense,
)
def defend_again(table: Table, request: DefendAgainInput) -> DefendAgainResult:
    """Roll the oldest second defense on the sheet. Faces: a d20, if one is needed or the NPC is hidden."""
    pending = request.pending
    table.conceal_if_hidden(pending)
    prepared = prepare(table, request)
    die = roll_die(table, request, prepared)
    roll = remember_roll(table, request, prepared, die, RollKind.DEFENSE, blow=pending.blow)
    before = request.character.but(pending_defenses=request.character.pending_defenses[1:])
    return _settle(
        table, DefendAgainResult, f"defends again against {pending.npc_name}", before, prepared, roll
    )
