"""Beer and rest."""

from enum import auto

from pydantic import Field

from rulekeeper.engine import Actor, Choice, Judged, Model, Rolling, Table, Verdict, action, require
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.dwarves.conditions import able, alive, require_no_fight
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Dwarf, Sobriety


class HealingResult(Model):
    """What a drink or a rest did for a dwarf."""

    amount: int
    """The hit points regained."""
    dwarf: Dwarf
    """The changed sheet."""


def _heal(table: Table, dwarf: Dwarf, offered: int, sobriety: Sobriety) -> HealingResult:
    amount = min(offered, dwarf.max_hit_points - dwarf.hit_points)
    dwarf = dwarf.but(hit_points=dwarf.hit_points + amount, sobriety=sobriety)
    table.tell(rules.HIT_POINTS, "{:+} HP makes {} of {}.", amount, dwarf.hit_points, dwarf.max_hit_points)
    return HealingResult(amount=amount, dwarf=dwarf)


class BeerOutcome(Choice):
    """A beer goes down well, leaves the player a choice, or on the last chance floors the dwarf."""

    SUCCESS = auto()
    CHOICE_PENDING = auto()
    PASSED_OUT = auto()


class BeerInput(Rolling):
    """One beer. Faces: 2d6."""

    dwarf: Actor[Dwarf]
    """Who drinks it."""


class BeerResult(HealingResult, Judged):
    """How a beer went down."""

    total: int
    """The dice."""
    success: bool
    """Whether they reached the dwarf's hit points."""
    outcome: BeerOutcome
    """What follows."""

    def verdict(self) -> Verdict:
        return Verdict(self.outcome, self.success, self.amount)


def _roll_beer(table: Table) -> int:
    return table.dice.total((6, 6), "Beer")


def _goes_down_well(table: Table, hit_points: int) -> bool:
    return _roll_beer(table) >= hit_points


def _free_to_drink(request: BeerInput) -> None:
    require_no_fight(request.dwarf, rules.BEER, "drink")


@action(
    example={"dwarf": examples.HURT_DWARF}, when=[able, _free_to_drink], describe=lambda _: "Drink a beer"
)
def beer(table: Table, request: BeerInput) -> BeerResult:
    """Drink a beer to heal, outside a fight. Faces: 2d6."""
    dwarf = request.dwarf
    table.tell(rules.BEER, "2d6 must reach the dwarf's {} HP.", dwarf.hit_points)
    if table.preview:
        table.preview.is_wasted = dwarf.hit_points == dwarf.max_hit_points
        table.preview.rolls(_goes_down_well, dwarf.hit_points)
    total = _roll_beer(table)
    success = total >= dwarf.hit_points
    if success:
        outcome, sobriety, telling = BeerOutcome.SUCCESS, Sobriety.SOBER, "it goes down well"
    elif dwarf.sobriety is Sobriety.LAST_CHANCE:
        outcome, sobriety, telling = BeerOutcome.PASSED_OUT, Sobriety.PASSED_OUT, "the dwarf passes out"
    else:
        outcome, sobriety, telling = BeerOutcome.CHOICE_PENDING, Sobriety.CHOOSING, "the player must choose"
    table.tell(rules.BEER, "It makes {}: {}.", total, telling)
    healed = _heal(table, dwarf, 1 if success else 0, sobriety)
    table.conclude(f"{dwarf.name}'s beer makes {total}: {telling}, at {healed.dwarf.hit_points} HP.")
    return BeerResult(**dict(healed), total=total, success=success, outcome=outcome)


class BeerChoice(Choice):
    """After a failed beer: gain the hit point and pass out, or gain nothing and keep a last chance."""

    PASS_OUT = auto()
    TRY_AGAIN = auto()


class BeerChooseInput(Model):
    """The player's answer to a failed beer."""

    dwarf: Actor[Dwarf]
    """Who drank it."""
    choice: BeerChoice
    """What comes of it. After TRY_AGAIN, the dwarf's next beer is the second roll."""


def _has_failed_a_beer(request: BeerChooseInput) -> None:
    message = f"{request.dwarf.name} has no failed beer to decide on."
    require(request.dwarf.sobriety is Sobriety.CHOOSING, rules.BEER, message, "dwarf")


@action(
    example={"dwarf": examples.HURT_DWARF.but(sobriety=Sobriety.CHOOSING), "choice": "PASS_OUT"},
    when=[alive, _has_failed_a_beer],
)
def beer_choose(table: Table, request: BeerChooseInput) -> HealingResult:
    """Decide what comes of a failed beer."""
    dwarf = request.dwarf
    if request.choice is BeerChoice.PASS_OUT:
        offered, sobriety, telling = 1, Sobriety.PASSED_OUT, "drains the mug and passes out in shame"
    else:
        offered, sobriety, telling = 0, Sobriety.LAST_CHANCE, "gains nothing, and has one more try"
    table.note(rules.BEER, f"{dwarf.name} {telling}.")
    result = _heal(table, dwarf, offered, sobriety)
    table.conclude(f"{dwarf.name} {telling}, at {result.dwarf.hit_points} HP.")
    return result


class RestInput(Model):
    """Time spent resting."""

    dwarf: Actor[Dwarf]
    """Who rests."""
    weeks: int = Field(default=0, ge=0, le=520)
    """The whole weeks of rest. 0 is a shorter rest, which only sobers the dwarf up."""


def _free_to_rest(request: RestInput) -> None:
    require_no_fight(request.dwarf, rules.REST, "rest")


@action(example={"dwarf": examples.HURT_DWARF, "weeks": 2}, when=[alive, _free_to_rest], gm_only=True)
def rest(table: Table, request: RestInput) -> HealingResult:
    """Let a dwarf rest, to sober up and to regain a hit point for each week."""
    dwarf = request.dwarf
    table.note(rules.REST, f"Whole weeks of rest, at 1 HP each: {request.weeks}. The dwarf wakes up sober.")
    result = _heal(table, dwarf, request.weeks, Sobriety.SOBER)
    table.conclude(f"{dwarf.name} rests, regains {result.amount} HP and has {result.dwarf.hit_points}.")
    return result
