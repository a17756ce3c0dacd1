"""Attacking an NPC."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic import Field

from rulekeeper.engine import (
    GmDecides,
    Modifier,
    Name,
    Narrator,
    Position,
    Secret,
    Table,
    Target,
    Variant,
    Verdict,
    action,
    find,
    fold,
    violation,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.attempts import (
    MOST_NAMED,
    WELL_FORMED,
    Attempt,
    Obstacle,
    condition_modifiers,
    prepare,
    remember_roll,
    roll_die,
)
from rulekeeper.systems.cypher.rolls.costs import SILENT
from rulekeeper.systems.cypher.rolls.effects import TaskResult, apply_hit, apply_roll, conclude_roll
from rulekeeper.systems.cypher.rolls.purposes import Purpose
from rulekeeper.systems.cypher.rolls.variants import aid_variants, effort_variants, with_own_skills
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import (
    UNARMED,
    WEAPON_DAMAGE,
    Ability,
    AttackStyle,
    Weapon,
    WeaponWeight,
)
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.harm import defeat_news
from rulekeeper.systems.cypher.sheets.last_roll import RollKind, SpecialRollChoice, Strike
from rulekeeper.systems.cypher.sheets.npc import Npc, require_standing
from rulekeeper.systems.cypher.sheets.requirements import able_to_act
from rulekeeper.systems.cypher.terms import TOP_EFFORT, RollUse, Ruleset, Stat


@lru_cache(maxsize=1024)
def _purpose_of_weapon(name: str, weight: WeaponWeight, style: AttackStyle) -> Purpose:
    reach = "Melee" if style is AttackStyle.HAND_TO_HAND else "Ranged"
    names = (name, f"{weight.label} weapon", f"{reach} attack", f"{reach} weapon")
    return Purpose(RollUse.ATTACK, names, "Attack")


class AttackInput(Attempt):
    """An attack on an NPC."""

    npc: Target[Npc]
    """The target."""
    weapon: Name | None = None
    """A weapon on the sheet. Without one, or an ability that has `damage`, the attack is unarmed."""
    pool: GmDecides[Stat | None] = None
    """The pool that pays for Effort. By default, that of the weapon's style or of the ability."""
    resisted_by: GmDecides[Stat | None] = None
    """The NPC's defense that it tests. By default Speed, or what the ability says."""
    damage_effort: int = Field(default=0, ge=0, le=TOP_EFFORT)
    """Under `FULL`, further levels of Effort that add damage instead of easing."""
    area: GmDecides[bool] = False
    """Whether it is an area attack, on which a level of Effort adds 2 damage instead of 3."""
    special_roll: SpecialRollChoice = SpecialRollChoice.DAMAGE
    """Under `FULL`, what to take from a 19 or a 20."""

    @property
    def paid_effort(self) -> int:
        return self.effort + self.damage_effort

    def means(self) -> Weapon | Ability:
        """What the attack is made with."""
        if self.weapon:
            name, weapons = self.weapon, (*self.character.weapons, UNARMED)
            for weapon in weapons:
                if weapon.name == name:  # As every move spells it, which needs no folding.
                    return weapon
            return find(weapons, name, what="weapon", rule=rules.ATTACK, field="weapon", public=True)
        return next((ability for ability in self.used_abilities() if ability.damage is not None), UNARMED)

    def effort_pool(self) -> Stat:
        return self.pool or self.means().pool

    def use(self) -> RollUse:
        return RollUse.ATTACK

    def purpose(self) -> Purpose:
        means = self.means()
        if type(means) is Weapon:
            return _purpose_of_weapon(means.name, means.weight, means.style)
        return Purpose(RollUse.ATTACK, (means.name,), "Attack")

    def obstacle(self, narrator: Narrator) -> Obstacle:
        npc, means = self.npc, self.means()
        defense = self.resisted_by or means.resisted_by
        level = npc.level_defending(defense)
        if level == npc.level:
            narrator.tell(rules.ATTACK, "Attacking {} is a task at its level, {}.", npc.name, level)
        else:
            narrator.tell(
                rules.NPC_LEVELS, "{} has a {} defense of level {}.", npc.name, defense.label, level
            )
        modifiers = condition_modifiers(npc, -1)
        if self.ruleset is Ruleset.FULL and isinstance(means, Weapon) and means.weight is WeaponWeight.LIGHT:
            modifiers.append(Modifier(-1, rules.FULL_LIGHT_WEAPONS, "Light weapon"))
        return Obstacle(level, npc.hidden, modifiers)


class AttackResult(TaskResult):
    """How an attack came out."""

    damage: Secret[int]
    """The damage after Armor, 0 on a miss."""
    defeated: bool
    """Whether the NPC has no health left."""
    npc: Npc
    """The NPC afterward."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.damage, self.ruleset)


def _one_means(request: AttackInput) -> None:
    for ability in request.used_abilities():
        if ability.damage is not None and ability is not (means := request.means()):
            message = f"{ability.name} is an attack of its own, and cannot be made with {means.name}."
            raise violation(
                rules.ABILITIES, message, "weapon" if request.weapon else "abilities", public=True
            )


def _npc_standing(request: AttackInput) -> None:
    require_standing(request.npc)


def _damage_effort_allowed(request: AttackInput) -> None:
    if request.damage_effort and request.ruleset is not Ruleset.FULL:
        message = "Effort adds damage only under FULL."
        raise violation(rules.FULL_EFFORT_DAMAGE, message, "damageEffort", public=True)


def each_means(character: Character) -> Iterator[Weapon | Ability]:
    """Each weapon, each ability that is an attack, and bare hands."""
    yield from character.weapons
    yield from (ability for ability in character.abilities if ability.damage is not None)
    if all(fold(weapon.name) != fold(UNARMED.name) for weapon in character.weapons):
        yield UNARMED


def naming(means: Weapon | Ability) -> dict[str, Any]:
    """The field of an attack that names it."""
    return {"weapon" if type(means) is Weapon else "ability": means.name}


def means_text(means: Weapon | Ability) -> str:
    return "unarmed" if means is UNARMED else f"with {means.name}"


def describe_attack(request: AttackInput) -> str:
    if request.weapon or request.means() is not UNARMED:
        return f"Attack {request.npc.name} {means_text(request.means())}"
    return f"Attack {request.npc.name}"


def _variants(request: AttackInput, position: Position) -> Iterator[Variant[AttackInput]]:
    attempt = with_own_skills(request)
    yield Variant(attempt)
    if not attempt.weapon and attempt.means() is UNARMED:
        yield from _means_variants(attempt)
    yield from effort_variants(attempt)
    if attempt.ruleset is Ruleset.FULL:
        yield from _damage_variants(attempt)
    yield from aid_variants(attempt, position)


def _means_variants(unarmed: AttackInput) -> Iterator[Variant[AttackInput]]:
    """For an attack that the GM asked for. A skill that names only bare hands gives way to the new means'."""
    abilities = (*filter(None, [unarmed.ability]), *unarmed.abilities)[:MOST_NAMED]
    for means in each_means(unarmed.character):
        armed = unarmed.but(**{"ability": None, "abilities": abilities, **naming(means)})
        old, new = unarmed.purpose(), armed.purpose()
        skills = tuple(name for name in armed.skills if new.is_named_in(name) or not old.is_named_in(name))
        yield Variant(with_own_skills(armed.but(skills=skills)), means_text(means), group="Weapon")


def _damage_variants(attempt: AttackInput) -> Iterator[Variant[AttackInput]]:
    for levels in range(1, 1 if attempt.damage_effort else attempt.character.effort - attempt.effort + 1):
        harder = attempt.but(damage_effort=levels)
        yield Variant(harder, f"+{_effort_damage(harder)} damage", group="Effort for damage")
    if attempt.special_roll is SpecialRollChoice.DAMAGE and not attempt.character.steps_down:
        effect = attempt.but(special_roll=SpecialRollChoice.EFFECT)
        yield Variant(effect, "for an effect on a 19 or 20", group="Special roll", suggested=False)


def _effort_damage(request: AttackInput) -> int:
    return request.damage_effort * (2 if request.area else 3)


def damage_on_a_hit(request: AttackInput, narrator: Narrator = SILENT) -> tuple[int, bool]:
    """Before Armor, and whether it ignores that."""
    means, abilities = request.means(), request.used_abilities()
    on_a_hit = f"Damage on a hit ({means.name})"
    if isinstance(means, Weapon):
        parts = [Modifier(WEAPON_DAMAGE[means.weight], rules.ATTACK, on_a_hit)]
        if means.bonus_damage:
            parts.append(Modifier(means.bonus_damage, rules.ATTACK, "Damage from the weapon's bonus"))
    else:
        parts = [Modifier(means.damage or 0, rules.ABILITIES, on_a_hit)]
    for ability in abilities:
        if ability.bonus_damage:
            parts.append(Modifier(ability.bonus_damage, rules.ABILITIES, f"Damage from {ability.name}"))
    if request.damage_effort:
        parts.append(Modifier(_effort_damage(request), rules.FULL_EFFORT_DAMAGE, "Damage from Effort"))
    ignores_armor = means.ignores_armor or any(ability.ignores_armor for ability in abilities)
    return narrator.apply(parts, public=True), ignores_armor


def _strike(table: Table, request: AttackInput, means: Weapon | Ability) -> Strike:
    npc, (damage, ignores_armor) = request.npc, damage_on_a_hit(request, table)
    return Strike(
        damage=damage,
        ignores_armor=ignores_armor,
        ongoing_damage=means.ongoing_damage if isinstance(means, Weapon) else 0,
        special_roll=request.special_roll,
        npc_name=npc.name,
        npc_id=npc.id,
        npc_health=npc.health,
        npc_ongoing_damage=npc.ongoing_damage,
        npc_hits_taken=npc.hits_taken,
    )


@action(
    example={"character": examples.CHARACTER, "npc": examples.NPC, "weapon": "Pistol", "effort": 1},
    when=[_one_means, _npc_standing, _damage_effort_allowed, able_to_act, *WELL_FORMED],
    turn="character",
    variants=_variants,
    describe=describe_attack,
)
def attack(table: Table, request: AttackInput) -> AttackResult:
    """Attack an NPC, and deal the damage. Faces: a d20, if one is needed or the NPC is hidden."""
    means, prepared = request.means(), prepare(table, request)
    warnings = prepared.warnings
    if means is UNARMED and not request.weapon and (request.ability or request.abilities):
        warnings += ("The attack is unarmed: it names no weapon, and no ability that has `damage`.",)
    die, strike = roll_die(table, request, prepared), _strike(table, request, means)
    roll = remember_roll(table, request, prepared, die, RollKind.ATTACK, strike=strike)
    character, effects = apply_roll(table, request.character, prepared, roll)
    rolled = effects.rolled
    npc, damage = apply_hit(table, request.npc, roll, strike, rolled["outcome"])
    what = f"attacks {npc.name}"
    if means is UNARMED or not request.weapon:
        what += f" {means_text(means)}"
    figures = f", {damage} damage" if rolled["success"] else ""
    conclude_roll(table, what, effects, request.character, character, figures=figures, news=defeat_news(npc))
    return AttackResult(
        **rolled,
        warnings=warnings,
        character=character,
        damage_track=character.damage_track,
        damage=damage,
        defeated=not npc.health,
        npc=npc,
    )
