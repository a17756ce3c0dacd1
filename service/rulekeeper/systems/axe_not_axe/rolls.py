"""The 2d6 roll, and moves other than attacks."""

from collections.abc import Iterable, Iterator
from enum import auto

from pydantic import Field

from rulekeeper.engine import (
    Actor,
    Band,
    Choice,
    GmDecides,
    Judged,
    Model,
    Modifier,
    Name,
    Position,
    Rolling,
    Table,
    Variant,
    Verdict,
    action,
)
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.dwarves.conditions import able
from rulekeeper.systems.axe_not_axe.lookups import Consequence, Feature
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Dwarf
from rulekeeper.systems.axe_not_axe.sheets.enemy_types import mentions, same_type

PARTIAL_FROM = 7
SUCCESS_FROM = 10


class RollKind(Choice):
    """What a roll is for, which decides how Axe counts."""

    MAIN_WEAPON = auto()
    OTHER_WEAPON = auto()
    MOVE = auto()


class Outcome(Choice):
    """6 or less fails, 7 to 9 succeeds at a cost, and 10 or more succeeds."""

    FAILURE = auto()
    PARTIAL = auto()
    SUCCESS = auto()


class RollResult(Judged):
    """How a 2d6 roll came out."""

    total: int
    """The dice with every modifier."""
    outcome: Outcome
    """What the total means."""
    success: bool
    """Whether it hit or succeeded, at a cost or not."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success)


def axe_modifier(axe: int, kind: RollKind) -> Modifier:
    if kind is RollKind.MAIN_WEAPON:
        return Modifier(axe, rules.ATTACK, "Axe")
    if kind is RollKind.OTHER_WEAPON:
        return Modifier(-abs(axe), rules.OTHER_WEAPON, "Not the main weapon")
    return Modifier(-axe, rules.MOVE, "Not Axe")


def situation(dwarf: Dwarf, *, quick: bool, enemy_type: str | None) -> Iterator[Modifier]:
    """The modifiers that attacks and other moves have in common."""
    if quick and dwarf.armor.ac:
        yield Modifier(-dwarf.armor.ac, rules.ARMOR, f"Moving quickly in {dwarf.armor.label}")
        if Feature.LIGHT in dwarf.features:
            yield Modifier(1, rules.LIGHT, "Light")
    if enemy_type is not None and same_type(enemy_type, dwarf.roll_nemesis):
        yield Modifier(1, rules.NEMESIS, f"Nemesis ({dwarf.roll_nemesis})")


def note_unmatched_nemesis(table: Table, dwarf: Dwarf, enemy_type: str) -> None:
    """Say why an Orc Chief gives no bonus to a dwarf who hates Orcs."""
    if not table.explains:
        return
    for nemesis in dict.fromkeys((dwarf.roll_nemesis, dwarf.damage_nemesis)):
        if mentions(enemy_type, nemesis):
            text = f'The type "{enemy_type}" is not the nemesis "{nemesis}", so it gives no bonus for that.'
            table.note(rules.NEMESIS, text, public=True)


_OUTCOMES = (Outcome.FAILURE, Outcome.PARTIAL, Outcome.SUCCESS)


def _roll_band(table: Table, bonus: int, label: str) -> Band:
    return table.dice.band((6, 6), label, (PARTIAL_FROM - bonus, SUCCESS_FROM - bonus))


def any_succeeds(table: Table, *bonuses: int) -> bool:
    """Of one roll with each bonus."""
    return any(_roll_band(table, bonus, "Roll").reached for bonus in bonuses)


def roll_2d6(table: Table, rule: str, modifiers: Iterable[Modifier], label: str = "Roll") -> RollResult:
    bonus = table.apply(modifiers, public=True)
    if table.preview and not table.preview.roll:
        table.preview.rolls(any_succeeds, bonus)
    band = _roll_band(table, bonus, label)
    outcome = _OUTCOMES[band.reached]
    total = bonus + (band.total or 0)  # Odds have no total, and read only the outcome.
    table.tell(rule, "2d6{:+} makes {}: {}.", bonus, total, outcome.label, public=True)
    return RollResult(total=total, outcome=outcome, success=outcome is not Outcome.FAILURE)


class RollInput(Rolling):
    """A roll with no sheet. Faces: 2d6."""

    axe: int = Field(ge=-2, le=2)
    """The dwarf's Axe score."""
    kind: RollKind
    """What the roll is for."""
    modifier: GmDecides[int] = Field(default=0, ge=-100, le=100)
    """The sum of any other modifiers."""


def _describe_roll(request: RollInput) -> str:
    return "Roll a move" if request.kind is RollKind.MOVE else "Roll an attack"


@action(example={"axe": 2, "kind": "MAIN_WEAPON"}, describe=_describe_roll)
def roll(table: Table, request: RollInput) -> RollResult:
    """Roll an attack or a move with no sheet. Faces: 2d6."""
    rule = rules.MOVE if request.kind is RollKind.MOVE else rules.ATTACK
    modifiers = [axe_modifier(request.axe, request.kind)]
    if request.modifier:
        modifiers.append(Modifier(request.modifier, rule, "Other modifiers"))
    result = roll_2d6(table, rule, modifiers)
    table.conclude(f"{result.outcome.label.capitalize()}: {result.total}.")
    return result


def end_lost_turn(table: Table, dwarf: Dwarf) -> Dwarf:
    """A turn without an attack, which is what a lost turn asks for."""
    if Consequence.LOSE_TURN not in dwarf.penalties:
        return dwarf
    table.note(rules.CONSEQUENCES, f"The lost turn is over: {dwarf.name} may attack again.")
    return dwarf.but(penalties=dwarf.penalties_except(Consequence.LOSE_TURN))


class MoveInput(Rolling):
    """Anything that a dwarf tries, other than an attack. Faces: 2d6."""

    dwarf: Actor[Dwarf]
    """Who tries it."""
    quick: GmDecides[bool] = False
    """Whether it takes quick movement, which armor hampers."""
    enemy_type: GmDecides[Name | None] = None
    """The type of the enemy that it goes against, which may be a nemesis."""
    sways_dwarves: GmDecides[bool] = False
    """Whether it is meant to sway dwarves who know which weapon this one holds."""


class MoveResult(RollResult):
    """How a move came out."""

    dwarf: Dwarf
    """The dwarf, with any lost turn behind them."""


_TELLING = {
    Outcome.FAILURE: "fails, and the GM tells how",
    Outcome.PARTIAL: "succeeds at a cost",
    Outcome.SUCCESS: "succeeds, and the player tells how",
}


def _move_modifiers(request: MoveInput) -> Iterator[Modifier]:
    dwarf = request.dwarf
    yield axe_modifier(dwarf.axe, RollKind.MOVE)
    yield from situation(dwarf, quick=request.quick, enemy_type=request.enemy_type)
    if request.sways_dwarves and Feature.FAMOUS in dwarf.features:
        yield Modifier(1, rules.FAMOUS, "Famous")


def _move_options(request: MoveInput, position: Position) -> Iterator[Variant[MoveInput]]:
    """What the fiction may add, where it bears on this dwarf's roll. In a strict session, the GM says."""
    yield Variant(request)
    if position.strict:
        return
    dwarf, kind = request.dwarf, "Circumstances"
    if not request.enemy_type:
        against = request.but(enemy_type=dwarf.roll_nemesis)
        yield Variant(against, f"against {dwarf.roll_nemesis}", group=kind, stacks=True)
    if Feature.FAMOUS in dwarf.features and not request.sways_dwarves:
        yield Variant(request.but(sways_dwarves=True), "to sway dwarves", group=kind, stacks=True)
    if dwarf.armor.ac and not request.quick:
        yield Variant(request.but(quick=True), "moving quickly", group=kind, stacks=True, suggested=False)


def _describe_move(request: MoveInput) -> str:
    text = "Make a quick move" if request.quick else "Make a move"
    if request.enemy_type:
        text += f" against {request.enemy_type}"
    return f"{text} to sway dwarves" if request.sways_dwarves else text


@action(
    example={"dwarf": examples.DWARF, "quick": True},
    when=[able],
    turn="dwarf",
    variants=_move_options,
    describe=_describe_move,
)
def move(table: Table, request: MoveInput) -> MoveResult:
    """Try anything but an attack. It counts as passing a turn. Faces: 2d6."""
    dwarf = request.dwarf
    if request.enemy_type:
        note_unmatched_nemesis(table, dwarf, request.enemy_type)
    rolled = roll_2d6(table, rules.MOVE, _move_modifiers(request))
    table.conclude(f"{dwarf.name} makes {rolled.total} and {_TELLING[rolled.outcome]}.")
    return MoveResult(**dict(rolled), dwarf=end_lost_turn(table, dwarf))


class TurnPassInput(Model):
    """A turn in which a dwarf does nothing."""

    dwarf: Actor[Dwarf]
    """Who passes."""


class TurnPassResult(Model):
    """A turn gone by."""

    dwarf: Dwarf
    """The dwarf, with any lost turn behind them."""


@action(
    example={"dwarf": examples.DWARF.but(in_fight=True, penalties=(Consequence.LOSE_TURN,))},
    when=[able],
    turn="dwarf",
)
def turn_pass(table: Table, request: TurnPassInput) -> TurnPassResult:
    """Let a turn go by, after which a dwarf who had lost a turn may attack again."""
    dwarf = request.dwarf
    table.note(rules.CONSEQUENCES, f"{dwarf.name} makes no attack this turn.")
    table.conclude(f"{dwarf.name} passes.")
    return TurnPassResult(dwarf=end_lost_turn(table, dwarf))
