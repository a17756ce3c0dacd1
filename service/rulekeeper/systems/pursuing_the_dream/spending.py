"""What victory points buy. The referee sets each price, so in a session the GM makes the purchase."""

from enum import auto

from pydantic import Field

from rulekeeper.engine import Choice, Name, Rolling, Table, action, find, fold, require
from rulekeeper.engine.notation import parse
from rulekeeper.systems.pursuing_the_dream import examples
from rulekeeper.systems.pursuing_the_dream.chaos import Chaos, ChaosInput, check_chaos_table, roll_chaos
from rulekeeper.systems.pursuing_the_dream.percentile import Notation, roll_notation
from rulekeeper.systems.pursuing_the_dream.rules import rules
from rulekeeper.systems.pursuing_the_dream.sheets import HIGHEST_SCORE, Asset, Institution, InstitutionResult
from rulekeeper.systems.pursuing_the_dream.victory import Purchase, pay, require_points

_BUYER = {"institution": examples.VETERAN, "cost": 5}


def _affordable(request: Purchase) -> None:
    require_points(request.institution, request.cost)


def _buy(table: Table, request: Purchase, bought: str, **changes: object) -> Institution:
    institution = pay(table, request.institution, request.cost, bought).but(**changes)
    table.conclude(f"{institution.name} pays {request.cost} for {bought}.")
    return institution


def _with_asset(assets: tuple[Asset, ...], new: Asset, what: str) -> tuple[Asset, ...]:
    unique = all(fold(asset.name) != fold(new.name) for asset in assets)
    require(unique, rules.INSTITUTION, f'There is already a {what} named "{new.name}".', f"{what}.name")
    return (*assets, new)


class ResourceBuyInput(Purchase):
    """A resource to buy."""

    resource: Asset
    """The new resource."""


def _new_resources(request: ResourceBuyInput) -> tuple[Asset, ...]:
    return _with_asset(request.institution.resources, request.resource, "resource")


@action(
    example={**_BUYER, "resource": {"name": "New resource", "modifier": 5}},
    when=[_new_resources, _affordable],
    gm_only=True,
)
def resource_buy(table: Table, request: ResourceBuyInput) -> InstitutionResult:
    """Spend victory points on a resource."""
    resources = _new_resources(request)
    bought = f"the resource {request.resource.describe()}"
    return InstitutionResult(institution=_buy(table, request, bought, resources=resources))


class CharacteristicBuyInput(Purchase):
    """A characteristic to buy."""

    characteristic: Asset
    """The new characteristic."""


def _new_characteristics(request: CharacteristicBuyInput) -> tuple[Asset, ...]:
    return _with_asset(request.institution.characteristics, request.characteristic, "characteristic")


@action(
    example={**_BUYER, "characteristic": {"name": "New characteristic", "modifier": 5}},
    when=[_new_characteristics, _affordable],
    gm_only=True,
)
def characteristic_buy(table: Table, request: CharacteristicBuyInput) -> InstitutionResult:
    """Spend victory points on a characteristic."""
    characteristics = _new_characteristics(request)
    bought = f"the characteristic {request.characteristic.describe()}"
    return InstitutionResult(institution=_buy(table, request, bought, characteristics=characteristics))


class CharacteristicChangeInput(CharacteristicBuyInput):
    """A characteristic to trade for another."""

    replaces: Name
    """The name of the characteristic that goes. The new one may have the same name."""


def _replace_characteristic(request: CharacteristicChangeInput) -> tuple[Asset, tuple[Asset, ...]]:
    """The characteristic that goes, and those that the institution then has."""
    held = request.institution.characteristics
    old = find(held, request.replaces, what="characteristic", rule=rules.INSTITUTION, field="replaces")
    kept = tuple(each for each in held if each is not old)
    return old, _with_asset(kept, request.characteristic, "characteristic")


@action(
    example={
        **_BUYER,
        "replaces": "Example characteristic",
        "characteristic": {"name": "New characteristic", "modifier": 5},
    },
    when=[_replace_characteristic, _affordable],
    gm_only=True,
)
def characteristic_change(table: Table, request: CharacteristicChangeInput) -> InstitutionResult:
    """Spend victory points to replace a characteristic, whenever the referee allows it."""
    old, characteristics = _replace_characteristic(request)
    bought = f"{request.characteristic.describe()} in place of {old.describe()}"
    return InstitutionResult(institution=_buy(table, request, bought, characteristics=characteristics))


class AttributeRerollInput(Purchase, Rolling):
    """An attribute to roll anew. Faces: those of the notation, with a tens and a ones d10 for a d100."""

    attribute: Name
    """The name or abbreviation of the attribute."""
    notation: Notation = "d100"
    """The dice that the referee gives for it."""


class AttributeRerollResult(InstitutionResult):
    """A newly rolled attribute."""

    previous_score: int
    """The score before."""
    score: int
    """The score now."""


def _rolls_a_score(request: AttributeRerollInput) -> None:
    request.institution.attribute(request.attribute)
    parsed = parse(request.notation, percentile=True)
    require(not parsed.test, rules.SPENDING, "A score is an amount, and cannot end in a test.", "notation")


@action(
    example={**_BUYER, "attribute": "INFR"},
    when=[_rolls_a_score, _affordable],
    gm_only=True,
    describe=lambda request: f"Roll a new score for {request.attribute}",
)
def attribute_reroll(table: Table, request: AttributeRerollInput) -> AttributeRerollResult:
    """Spend victory points on a new score, for better or worse. Faces: tens and ones, or the notation's."""
    old = request.institution.attribute(request.attribute)
    parsed = parse(request.notation, percentile=True)
    institution = pay(table, request.institution, request.cost, f"a new roll of {old.name}")
    total = roll_notation(table, parsed).total
    score = min(max(total, 0), HIGHEST_SCORE)
    if score != total:
        table.note(rules.INSTITUTION, f"An attribute is 0 to 99, so {total} counts as {score}.")
    change = f"{old.name} goes from {old.score} to {score}."
    table.note(rules.SPENDING, change)
    table.conclude(f"{institution.name} pays {request.cost} for a new roll. {change}")
    attributes = tuple(each.but(score=score) if each == old else each for each in institution.attributes)
    return AttributeRerollResult(
        institution=institution.but(attributes=attributes), previous_score=old.score, score=score
    )


class ShiftBuyInput(Purchase):
    """A better target to buy."""

    amount: int = Field(ge=1, le=99)
    """What is added to the target."""


@action(example={**_BUYER, "amount": 10}, when=[_affordable], gm_only=True)
def shift_buy(table: Table, request: ShiftBuyInput) -> InstitutionResult:
    """Spend victory points to raise the target of the institution's next rolled test."""
    shift = request.institution.bought_shift + request.amount
    bought = f"{request.amount:+} on its next target"
    return InstitutionResult(institution=_buy(table, request, bought, bought_shift=shift))


class Advice(Choice):
    """Help that the referee can give with a task."""

    HINT = auto()
    GUIDANCE = auto()


class AdviceBuyInput(Purchase):
    """Help to buy."""

    advice: Advice
    """Which kind."""


@action(example={**_BUYER, "advice": "HINT"}, when=[_affordable], gm_only=True)
def advice_buy(table: Table, request: AdviceBuyInput) -> InstitutionResult:
    """Spend victory points on a hint or on guidance, which the referee then gives."""
    bought = "a hint" if request.advice is Advice.HINT else "guidance"
    return InstitutionResult(institution=_buy(table, request, bought))


class SuccessBuyInput(Purchase, ChaosInput):
    """An automatic success to buy. Faces: the chaos d6."""


class SuccessBuyResult(InstitutionResult):
    """A bought success."""

    chaos: Chaos
    """The chaos that follows."""


@action(
    example=_BUYER,
    when=[check_chaos_table, _affordable],
    gm_only=True,
    describe=lambda _: "Buy a success, and roll for chaos",
)
def success_buy(table: Table, request: SuccessBuyInput) -> SuccessBuyResult:
    """Spend victory points on a success. It earns none, and chaos follows. Faces: the chaos d6."""
    institution = _buy(table, request, "an automatic success", last_test=None)
    chaos = roll_chaos(table, request, request.chaos_dice)
    table.conclude(f"{table.headline} {chaos.describe()}")
    return SuccessBuyResult(institution=institution, chaos=chaos)
