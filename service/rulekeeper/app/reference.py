"""The endpoints that describe the service: its systems, its rules and its limits."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from pydantic import Field

from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint, declare
from rulekeeper.app.shapes import Shapes, bounds_of
from rulekeeper.engine import Concealable, Json, Model, Operation, Scene, System, fold
from rulekeeper.engine.data.marks import GmDecidesMark, GmOnlyMark, marked_fields, model_in
from rulekeeper.engine.data.roles import Role
from rulekeeper.engine.rulebook import Credits, Rule
from rulekeeper.engine.rules.operations import Lookup, OperationKind
from rulekeeper.limits import Limit
from rulekeeper.sessions import SessionModels, caps

_TAG = "reference"


class OperationSummary(Model):
    """One operation of a system."""

    id: str
    """Its GraphQL field, and its id in OpenAPI."""
    kind: OperationKind
    """Whether it looks up, calculates or acts."""
    path: str
    """Its REST route: GET for a lookup, and POST otherwise."""
    description: str
    """What it does."""
    gm_only: bool = False
    """Whether, in a session, only the GM may call it."""
    gm_decides: bool = False
    """Whether, in a strict session, only the GM may call it, or ask a player to."""
    gm_only_inputs: tuple[str, ...] = ()
    """The inputs that only the GM may set in a session. A dot leads into an object or a list's items."""
    gm_decides_inputs: tuple[str, ...] = ()
    """The further inputs that only the GM may set in a strict session."""


class SceneSummary(Model):
    """A ready-made start, which `sceneStart` sets up."""

    title: str
    """Its name."""
    text: str
    """A few sentences that set it up."""
    has_opponents: bool
    """Whether it has foes, or a sheet whose parts compete, which `sheetAutomate` could hand over."""


class GameSystem(Model):
    """A game that the service referees."""

    id: str
    """Its name in routes and rule ids."""
    title: str
    """Its name in print."""
    credits: Credits
    """Who made it."""
    operations: tuple[OperationSummary, ...]
    """All that can be asked of it."""
    rules: tuple[Rule, ...]
    """Its rules."""
    scene: SceneSummary | None
    """Its ready-made start, if it has one."""
    has_encounters: bool
    """Whether `encounterStart` takes its sheets."""
    sheet_kinds: tuple[str, ...]
    """The kinds of its sheets, as cards name them."""


class NamedLimit(Model):
    """A cap, past which a call gets `LIMIT_EXCEEDED`."""

    name: str
    """The name that the error gives."""
    value: int
    """The most that is allowed."""
    unit: str
    """What is counted."""


class FieldBounds(Model):
    """The bounds of an input field, past which a call gets `INVALID_INPUT`. For a list, its items' too."""

    field: str
    """The type and the field: `DiceRollInput.seed`."""
    minimum: float | None = None
    """The lowest number."""
    maximum: float | None = None
    """The highest number."""
    max_length: int | None = None
    """The most characters."""
    max_items: int | None = None
    """The most items."""


class Limits(Model):
    """Every limit of the service."""

    limits: tuple[NamedLimit, ...]
    """The caps on requests, dice, work and sessions."""
    fields: tuple[FieldBounds, ...]
    """The bounds of every number, text and list in an input."""


class Search(Model):
    """What to look for."""

    search: str | None = Field(default=None, max_length=200)
    """Words or a question, in any case or order. The rules that fit best come first."""


class RuleId(Model):
    """The rule to fetch."""

    id: str = Field(min_length=1, max_length=200)
    """The id of a rule, as a step or an error gives it."""


def reference_endpoints(models: SessionModels, shapes: Callable[[], Shapes]) -> list[Endpoint]:
    """`shapes` is a function, because the shapes include those of these endpoints."""
    catalog = models.catalog
    described = [_describe(system) for system in catalog.systems.values()]
    rule_json = {rule.id: rule.as_json() for rule in catalog.rules.values()}
    all_limits = cache(lambda: _limits(shapes(), models.longest_lifetime).as_json())

    @declare("systems", "systems", tuple[GameSystem, ...], tag=_TAG)
    async def systems(caller: Caller, arguments: Search, data: None) -> Any:
        """The games, with their credits, operations and rules. A search looks in the rules too."""
        search = arguments.search or ""
        with_rules = {rule.system for rule in catalog.search_rules(search)}
        return [each for each in described if each["id"] in with_rules or fold(search) in fold(each["title"])]

    @declare("rules", "rules", tuple[Rule, ...], tag=_TAG, example={"search": "armor"})
    async def rules(caller: Caller, arguments: Search, data: None) -> Any:
        """Every rule, or those that a search finds."""
        return [rule_json[rule.id] for rule in catalog.search_rules(arguments.search or "")]

    @declare("rule", "rules/{id}", Rule, tag=_TAG, example={"id": next(iter(catalog.rules))})
    async def rule(caller: Caller, arguments: RuleId, data: None) -> Any:
        """One rule."""
        return rule_json[catalog.rule(arguments.id).id]

    @declare("limits", "limits", Limits, tag=_TAG)
    async def limits(caller: Caller, arguments: None, data: None) -> Any:
        """Every cap of the service, and the bounds of every input."""
        return all_limits()

    return [systems, rules, rule, limits]


def _describe(system: System) -> Json:
    operations = tuple(map(_summary, (*system.operations, *system.lookups)))
    book = system.rulebook
    return GameSystem(
        id=system.id,
        title=book.title,
        credits=book.credits,
        operations=operations,
        rules=book.rules,
        scene=_scene_summary(system.scene) if system.scene else None,
        has_encounters=system.encounters is not None,
        sheet_kinds=tuple(system.sheets),
    ).as_json()


def _scene_summary(scene: Scene) -> SceneSummary:
    has_opponents = any(isinstance(sheet, Concealable) or sheet.parts() for sheet in scene.sheets)
    return SceneSummary(title=scene.title, text=scene.text, has_opponents=has_opponents)


def _summary(operation: Operation[Any, Any] | Lookup) -> OperationSummary:
    summary = OperationSummary(
        id=operation.id, kind=operation.kind, path=f"/v1/{operation.route}", description=operation.description
    )
    if isinstance(operation, Lookup):
        return summary
    return summary.but(
        gm_only=operation.gm_only,
        gm_decides=operation.gm_decides,
        gm_only_inputs=tuple(_marked_paths(operation.input, GmOnlyMark)),
        gm_decides_inputs=tuple(_marked_paths(operation.input, GmDecidesMark)),
    )


def _marked_paths(model: type[Model], mark: type) -> Iterator[str]:
    """Not those within a role, whose sheet a player names by its id."""
    roles = {name for name, _, own in marked_fields(model, Role) if own is not None}
    for name, alias, own in marked_fields(model, mark):
        if own is not None:
            yield alias
        elif name not in roles and (inner := model_in(model.model_fields[name].annotation)):
            yield from (f"{alias}.{path}" for path in _marked_paths(inner, mark))


def _limits(shapes: Shapes, longest_lifetime: int) -> Limits:
    inputs = sorted((name, shape) for name, shape in shapes.types.items() if name.endswith("Input"))
    return Limits(
        limits=tuple(
            NamedLimit(
                name=name, value=longest_lifetime if limit is caps.LIFETIME else limit.value, unit=limit.unit
            )
            for name, limit in sorted(Limit.declared.items())
        ),
        fields=tuple(
            FieldBounds.model_validate({"field": f"{name}.{field}", **bounds})
            for name, shape in inputs
            for field, field_shape in shape["properties"].items()
            if (bounds := bounds_of(field_shape))
        ),
    )
