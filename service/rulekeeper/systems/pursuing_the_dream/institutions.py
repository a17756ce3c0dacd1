"""Making an institution, and testing its attributes."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from rulekeeper.engine import (
    Actor,
    GmDecides,
    Model,
    Modifier,
    Name,
    Position,
    Rolling,
    Table,
    Variant,
    action,
    find,
    repeated,
    require,
    require_legal,
    violation,
)
from rulekeeper.systems.pursuing_the_dream import examples
from rulekeeper.systems.pursuing_the_dream.chaos import HouseRules, check_chaos_table
from rulekeeper.systems.pursuing_the_dream.lookups import Difficulty
from rulekeeper.systems.pursuing_the_dream.rolls import (
    RollResult,
    Task,
    check_task,
    conclude_test,
    describe_difficulty,
    resolve,
    set_terms,
)
from rulekeeper.systems.pursuing_the_dream.rules import rules
from rulekeeper.systems.pursuing_the_dream.sheets import (
    MOST_ASSETS,
    Asset,
    Assets,
    Attribute,
    Institution,
    InstitutionResult,
    LastTest,
    Terms,
)
from rulekeeper.systems.pursuing_the_dream.variants import asset_variants
from rulekeeper.systems.pursuing_the_dream.victory import Purchase, describe_points, gain, pay, require_points


class InstitutionCreateInput(Model):
    """What the referee and the players have settled about an institution."""

    name: Name
    """What it is called."""
    attributes: tuple[Attribute, ...] = Field(min_length=6, max_length=6)
    """Infrastructure (INFR), and the five attributes that the referee names."""
    resources: Assets = ()
    """What it has."""
    characteristics: Assets = ()
    """What it is like."""


@action(
    example=examples.INSTITUTION.model_dump(
        mode="json", include=set(InstitutionCreateInput.model_fields), exclude_none=True
    ),
    gm_only=True,
    creates=True,
)
def institution_create(table: Table, request: InstitutionCreateInput) -> InstitutionResult:
    """Make an institution, with no victory points."""
    institution = Institution(**dict(request))
    require_legal(institution)
    scores = ", ".join(f"{attribute.name} {attribute.score}" for attribute in institution.attributes)
    table.note(rules.INSTITUTION, f"Attributes: {scores}.")
    table.conclude(f"{institution.name} opens its doors.")
    return InstitutionResult(institution=institution)


Names = Annotated[tuple[Name, ...], Field(max_length=MOST_ASSETS)]


class TestInput(Task):
    """A test of an attribute. Faces: the tens d10, the ones d10 (10 reads as zero), then the chaos d6."""

    institution: Actor[Institution]
    """Who is tested."""
    attribute: Name
    """The name or abbreviation of the attribute."""
    resources: GmDecides[Names] = ()
    """The names of the resources that apply."""
    characteristics: GmDecides[Names] = ()
    """The names of the characteristics that apply."""


class TestResult(RollResult):
    """How an institution's test came out."""

    institution: Institution
    """The sheet, with its award and this test as its last."""


def _asset_modifiers(assets: Sequence[Asset], names: Sequence[str], what: str) -> Iterator[Modifier]:
    if twice := repeated(names):
        raise violation(rules.TEST, f'"{twice[0]}" applies only once.', f"{what}s")
    for index, name in enumerate(names):
        asset = find(assets, name, what=what, rule=rules.INSTITUTION, field=f"{what}s[{index}]")
        yield Modifier(asset.modifier, rules.TEST, asset.name)


def _record(
    table: Table, institution: Institution, attribute: str, terms: Terms, result: RollResult
) -> TestResult:
    last = None
    if result.roll is not None:
        last = LastTest(
            **{**terms.__dict__, "attribute": attribute, "earned": result.amount, "success": result.success}
        )
    institution = gain(table, institution.but(last_test=last), result.amount)
    return TestResult(**result.__dict__, institution=institution)


def _named_assets(request: TestInput) -> list[Modifier]:
    institution = request.institution
    return [
        *_asset_modifiers(institution.resources, request.resources, "resource"),
        *_asset_modifiers(institution.characteristics, request.characteristics, "characteristic"),
    ]


def _names_are_on_the_sheet(request: TestInput) -> None:
    request.institution.attribute(request.attribute)
    _named_assets(request)


def _describe_test(request: TestInput) -> str:
    text = f"Test {request.institution.attribute(request.attribute).name}, {describe_difficulty(request)}"
    assets = [modifier.reason for modifier in _named_assets(request)]
    return f"{text}, with {', '.join(assets)}" if assets else text


def _test_variants(request: TestInput, position: Position) -> Iterator[Variant[TestInput]]:
    """What applies is the referee's to agree to, and nothing moves a test that is not rolled."""
    if not position.strict and request.difficulty is not Difficulty.EFFORTLESS:
        yield from asset_variants(request, request.institution, buttons=True)


@action(
    example={
        "institution": examples.INSTITUTION,
        "attribute": "INFR",
        "difficulty": "SUPERB",
        "resources": ["Example resource"],
    },
    when=[_names_are_on_the_sheet, check_task],
    gm_decides=True,
    variants=_test_variants,
    describe=_describe_test,
)
def test(table: Table, request: TestInput) -> TestResult:
    """Test an attribute, earn victory points and roll for chaos.

    Faces: the tens d10, the ones d10 (10 reads as zero), then the chaos d6.
    """
    institution, modifiers = request.institution, _named_assets(request)
    attribute = institution.attribute(request.attribute)
    if institution.bought_shift and request.difficulty is not Difficulty.EFFORTLESS:
        modifiers.append(Modifier(institution.bought_shift, rules.SPENDING, "The bought shift"))
        institution = institution.but(bought_shift=0)
    terms = set_terms(table, request, attribute.score, modifiers)
    result = resolve(table, terms, request, convincing=request.convincing)
    conclude_test(table, result, f"{institution.name} tests {attribute.name}. ")
    return _record(table, institution, attribute.name, terms, result)


class RerollInput(Purchase, Rolling, HouseRules):
    """A bought reroll. Faces: the tens d10, the ones d10 (10 reads as zero), then the chaos d6."""


def _test_to_reroll(request: RerollInput) -> LastTest:
    """Its refusals rest on a test that may be hidden, so they come after concealment and not in `when`."""
    institution, last = request.institution, request.institution.last_test
    if last is None or last.difficulty is Difficulty.EFFORTLESS:
        raise violation(rules.SPENDING, f"{institution.name} has no rolled test to reroll.", "institution")
    left = institution.victory_points - last.earned
    message = f"{institution.name} no longer has the award that a reroll would withdraw."
    require(left >= 0, rules.SPENDING, message, "institution")
    require_points(institution.but(victory_points=left), request.cost)
    return last


@action(
    example={"institution": examples.VETERAN, "cost": 3},
    when=[check_chaos_table],
    gm_only=True,
    describe=lambda _: "Reroll the last test",
)
def reroll(table: Table, request: RerollInput) -> TestResult:
    """Give back the last test's award, pay the price, and roll that test again on the same terms.

    Faces: the tens d10, the ones d10 (10 reads as zero), then the chaos d6.
    """
    institution = request.institution
    if institution.last_test:
        table.conceal_if_hidden(institution.last_test)
    last = _test_to_reroll(request)
    if last.earned:
        table.note(rules.SPENDING, f"The award of the last test is withdrawn: {-last.earned:+}.")
    institution = pay(table, gain(table, institution, -last.earned), request.cost, "a reroll")
    if table.preview and (last.success or last.earned):
        table.preview.is_wasted = True
        table.preview.cost = f"{describe_points(request.cost)} and the last test's award"
    table.note(rules.SPENDING, f"{last.attribute} is tested again, with the same target of {last.target}.")
    result = resolve(table, last, request)
    conclude_test(table, result, f"{institution.name} pays {request.cost} to reroll {last.attribute}. ")
    return _record(table, institution, last.attribute, last, result)
