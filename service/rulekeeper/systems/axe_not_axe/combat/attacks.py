"""A dwarf's attack."""

from collections.abc import Iterator

from rulekeeper.engine import (
    Actor,
    Modifier,
    Position,
    Rolling,
    Secret,
    Table,
    Target,
    Variant,
    Verdict,
    action,
    require,
)
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.combat.fights import join_fight
from rulekeeper.systems.axe_not_axe.dwarves.conditions import able
from rulekeeper.systems.axe_not_axe.lookups import (
    ATTACK_PENALTY,
    DAMAGE_PENALTY,
    MAIN_WEAPON_DIE,
    WEAPON_DICE,
    Consequence,
    Feature,
    Weapon,
)
from rulekeeper.systems.axe_not_axe.rolls import (
    Outcome,
    RollKind,
    RollResult,
    any_succeeds,
    axe_modifier,
    note_unmatched_nemesis,
    roll_2d6,
    situation,
)
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Chooser, Dwarf, PendingChoice
from rulekeeper.systems.axe_not_axe.sheets.enemy import Enemy, not_slain, standing_foes, wound
from rulekeeper.systems.axe_not_axe.sheets.enemy_types import same_type

_MOST_PAIRED = 8
"""Only pairs among the first so many foes get a button, since pairs grow as the square."""

_HINDRANCES = {Consequence.HARDER_ATTACK: "A harder attack", Consequence.DEFENSIVE: "On the defensive"}
_CHOOSERS = {Outcome.FAILURE: Chooser.GM, Outcome.PARTIAL: Chooser.PLAYER}
_PICKS = {
    Outcome.FAILURE: "The GM picks two consequences.",
    Outcome.PARTIAL: "The player picks one consequence.",
    Outcome.SUCCESS: "There is no consequence.",
}


class AttackInput(Rolling):
    """An attack. Faces: 2d6, then the damage die on a hit; then the same again for a second enemy."""

    dwarf: Actor[Dwarf]
    """Who attacks."""
    enemy: Target[Enemy]
    """The enemy attacked."""
    second_enemy: Target[Enemy] | None = None
    """Another enemy, for the double attack of a Flying weapon."""
    weapon: Weapon | None = None
    """The weapon used. Leave it out for the main weapon, or name that one."""


class Strike(RollResult):
    """One attack roll against one enemy."""

    damage: Secret[int]
    """The damage, after the enemy's armor."""
    defeated: Secret[bool]
    """Whether the enemy fell."""


class AttackResult(Strike):
    """How an attack came out. Unless it was a clean hit, the dwarf's `pending` holds a choice."""

    second_strike: Strike | None
    """The roll against the second enemy of a double attack."""
    dwarf: Dwarf
    """The dwarf after the attack."""
    enemy: Enemy
    """The enemy after the attack."""
    second_enemy: Enemy | None
    """The second enemy after a double attack."""

    def verdict(self) -> Verdict:
        if not (second := self.second_strike):
            return Verdict(self.outcome, self.success, self.damage)
        outcome = f"{self.outcome}_AND_{second.outcome}"
        return Verdict(outcome, self.success or second.success, self.damage + second.damage)


def _other_weapon(request: AttackInput) -> Weapon | None:
    """The weapon used, unless it is the main one."""
    weapon = request.weapon
    return None if weapon is None or request.dwarf.is_main_weapon(weapon) else weapon


def _no_lost_turn(request: AttackInput) -> None:
    dwarf = request.dwarf
    message = f"{dwarf.name} has lost a turn, and must pass or make another move first."
    require(Consequence.LOSE_TURN not in dwarf.penalties, rules.CONSEQUENCES, message, "dwarf", public=True)


def _may_attack_two(request: AttackInput) -> None:
    if not request.second_enemy:
        return
    dwarf = request.dwarf
    message = "Only a Flying weapon attacks two enemies at once."
    require(Feature.FLYING in dwarf.features, rules.FLYING, message, "secondEnemy", public=True)
    message = "Only the main weapon is Flying."
    require(not _other_weapon(request), rules.FEATURES, message, "weapon", public=True)
    message = f"{dwarf.name} has already made the double attack of this fight."
    require(not dwarf.flying_used, rules.FLYING, message, "secondEnemy", public=True)


def _attack_options(request: AttackInput, position: Position) -> Iterator[Variant[AttackInput]]:
    """Another weapon or a second enemy. They exclude each other, since only the main weapon is Flying."""
    yield Variant(request)
    if request.weapon or request.second_enemy:
        return
    dwarf, dice_with_buttons = request.dwarf, set()
    for weapon, die in WEAPON_DICE.items():
        if not dwarf.is_main_weapon(weapon):
            text, is_first = f"{weapon.label} (d{die})", die not in dice_with_buttons
            yield Variant(request.but(weapon=weapon), text, group="Weapon", suggested=is_first)
            dice_with_buttons.add(die)
    if Feature.FLYING in dwarf.features and not dwarf.flying_used:
        is_later = False
        for index, foe in enumerate(standing_foes(position)):
            if foe is request.enemy or (foe.id and foe.id == request.enemy.id):
                is_later = True
            else:
                double, suggested = request.but(second_enemy=foe), is_later and index < _MOST_PAIRED
                yield Variant(double, f"and {foe.name} at once", group="Double attack", suggested=suggested)


def describe_attack(request: AttackInput) -> str:
    text = f"Attack {request.enemy.name}"
    if request.second_enemy:
        text += f" and {request.second_enemy.name}"
    return f"{text}, {request.weapon.label}" if request.weapon else text


@action(
    example={"dwarf": examples.DWARF, "enemy": examples.ENEMY},
    when=[able, _no_lost_turn, not_slain("enemy"), not_slain("second_enemy"), _may_attack_two],
    turn="dwarf",
    variants=_attack_options,
    describe=describe_attack,
)
def attack(table: Table, request: AttackInput) -> AttackResult:
    """Attack an enemy, or two with a Flying weapon. The odds of a double attack cover both rolls.

    Faces: 2d6, then the damage die on a hit; then the same again for a second enemy.
    """
    dwarf, enemy, second_enemy = request.dwarf, request.enemy, request.second_enemy
    other_weapon = _other_weapon(request)
    dwarf = join_fight(table, dwarf)
    if second_enemy:
        table.note(rules.FLYING, "The one double attack of this fight.", public=True)
        if table.preview:
            table.preview.cost = "This fight's double attack"
            unhindered = dwarf.but(penalties=())
            first_bonus, second_bonus = roll_bonus(dwarf, enemy), roll_bonus(unhindered, second_enemy)
            table.preview.rolls(any_succeeds, first_bonus, second_bonus)
        dwarf = dwarf.but(flying_used=True)
    first, dwarf, enemy = _strike(table, dwarf, enemy, other_weapon)
    strikes, second = [(first, enemy)], None
    if second_enemy:
        second, dwarf, second_enemy = _strike(table, dwarf, second_enemy, other_weapon)
        strikes.append((second, second_enemy))

    if table.explains:
        table.conclude(
            " ".join(_summarize(dwarf, *each, figures=True) for each in strikes),
            public=" ".join(_summarize(dwarf, *each, figures=False) for each in strikes),
        )
    return AttackResult(
        **first.__dict__, second_strike=second, dwarf=dwarf, enemy=enemy, second_enemy=second_enemy
    )


def _strike(
    table: Table, dwarf: Dwarf, enemy: Enemy, other_weapon: Weapon | None
) -> tuple[Strike, Dwarf, Enemy]:
    table.tell(rules.ATTACK, "{} attacks {}.", dwarf.name, enemy.name, public=True)
    note_unmatched_nemesis(table, dwarf, enemy.enemy_type)
    modifiers = _roll_modifiers(dwarf, enemy, other_weapon)
    rolled = roll_2d6(table, rules.ATTACK, modifiers, f"Attack on {enemy.name}")
    hit = rolled.success
    damage = 0
    if hit:
        damage, enemy = wound(table, enemy, _roll_damage(table, dwarf, enemy, other_weapon))

    pending = dwarf.pending
    if chooser := _CHOOSERS.get(rolled.outcome):
        table.note(rules.ATTACK, _PICKS[rolled.outcome], public=True)
        choice = PendingChoice(
            chooser=chooser,
            enemy_name=enemy.name,
            damage_reduction=dwarf.guard,
            damage=enemy.damage,
            piercing=enemy.piercing,
            ignores_armor=enemy.ignores_armor,
            hidden=table.concealed,
        )
        pending = (*pending, choice)
    ended = (*_HINDRANCES, Consequence.WEAKER_DAMAGE) if hit else _HINDRANCES
    if used := [each.label for each in ended if each in dwarf.penalties]:
        table.tell(rules.CONSEQUENCES, "Now used up: {}.", used, public=True)
    strike = Strike(**rolled.__dict__, damage=damage, defeated=enemy.hit_points == 0)
    return strike, dwarf.but(penalties=dwarf.penalties_except(*ended), pending=pending), enemy


def _roll_modifiers(dwarf: Dwarf, enemy: Enemy, other_weapon: Weapon | None) -> Iterator[Modifier]:
    yield axe_modifier(dwarf.axe, RollKind.OTHER_WEAPON if other_weapon else RollKind.MAIN_WEAPON)
    yield from situation(dwarf, quick=True, enemy_type=enemy.enemy_type)
    if dwarf.shield:
        yield Modifier(-1, rules.SHIELD, "Shield")
    for penalty, reason in _HINDRANCES.items():
        if count := dwarf.penalties.count(penalty):
            yield Modifier(-ATTACK_PENALTY * count, rules.CONSEQUENCES, reason)


def damage_bonus(dwarf: Dwarf, enemy: Enemy) -> int:
    """With the main weapon."""
    return sum(each.amount for each in _damage_modifiers(dwarf, enemy, None))


def roll_bonus(dwarf: Dwarf, enemy: Enemy) -> int:
    """With the main weapon."""
    return sum(each.amount for each in _roll_modifiers(dwarf, enemy, None))


def _roll_damage(table: Table, dwarf: Dwarf, enemy: Enemy, other_weapon: Weapon | None) -> int:
    sides = WEAPON_DICE[other_weapon] if other_weapon else MAIN_WEAPON_DIE
    face = table.dice.face(sides, f"Damage to {enemy.name}")
    name = other_weapon.label.capitalize() if other_weapon else dwarf.main_weapon
    table.tell(rules.DAMAGE, "{}: the d{} shows {}.", name, sides, face, public=True)
    return face + table.apply(_damage_modifiers(dwarf, enemy, other_weapon), public=True)


def _damage_modifiers(dwarf: Dwarf, enemy: Enemy, other_weapon: Weapon | None) -> Iterator[Modifier]:
    features = () if other_weapon else dwarf.features
    if Feature.SHARP in features:
        yield Modifier(1, rules.SHARP, "Sharp")
    if Feature.SLAYER in features and dwarf.is_nemesis(enemy.enemy_type):
        yield Modifier(2, rules.SLAYER, "Slayer")
    if same_type(enemy.enemy_type, dwarf.damage_nemesis):
        yield Modifier(1, rules.NEMESIS, f"Nemesis ({dwarf.damage_nemesis})")
    if count := dwarf.penalties.count(Consequence.WEAKER_DAMAGE):
        yield Modifier(-DAMAGE_PENALTY * count, rules.CONSEQUENCES, "A weaker blow")


def _summarize(dwarf: Dwarf, strike: Strike, enemy: Enemy, *, figures: bool) -> str:
    verb = "misses" if not strike.success else "slays" if figures and strike.defeated else "hits"
    damage = f" for {strike.damage} damage" if figures and strike.success else ""
    return f"{dwarf.name} makes {strike.total} and {verb} {enemy.name}{damage}. {_PICKS[strike.outcome]}"
