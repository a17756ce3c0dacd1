"""A system: one game's rules, sheets and operations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from pydantic.alias_generators import to_camel, to_snake

from rulekeeper.engine.data.models import Model, new_model
from rulekeeper.engine.data.roles import Role
from rulekeeper.engine.data.sheets import Sheet, SheetReport
from rulekeeper.engine.rulebook import Rulebook
from rulekeeper.engine.rules.encounters import EncounterRules
from rulekeeper.engine.rules.moves import Helpers, Moves
from rulekeeper.engine.rules.operations import Lookup, Operation, OperationKind, example_json
from rulekeeper.engine.rules.table import Table
from rulekeeper.engine.rules.tactics import Tactics


class Scene(NamedTuple):
    """A ready-made start, for trying a game out."""

    title: str
    text: str
    """A few sentences that set it up."""
    sheets: Sequence[Sheet]
    """Each with an id."""
    encounter: bool = False
    """Whether it opens with an encounter among all of them."""


class System:
    """Gathers what a game declares, and adds what follows: odds, sheet checks and example sheets."""

    def __init__(
        self,
        package: str,
        rulebook: Rulebook,
        *,
        operations: Sequence[Operation[Any, Any] | Lookup],
        sheets: Sequence[Sheet] = (),
        house_rules: type[Model] | None = None,
        commands: Sequence[Callable[..., None] | str] = (),
        moves: Moves | None = None,
        has_due_moves: Callable[[Sheet], bool] = lambda _: True,
        helpers: Helpers | None = None,
        encounters: EncounterRules | None = None,
        tactics: type[Tactics] | None = None,
        scene: Scene | None = None,
    ) -> None:
        """
        `sheets` holds one example of each kind of sheet. The inputs that depend on `house_rules` inherit
        from that model, and a session fills those fields in. `commands` join the command line: each is a
        function, or its `module:name` if importing it is slow. `moves` and `encounters` let a client that
        knows no game play this one, and `tactics` help it to play itself. With `helpers`, a player has moves
        that ask for their holders' consent. `has_due_moves` saves time by ruling out, at a glance, the sheets
        for which `moves` marks none as due.
        """
        self.id = rulebook.system
        self.package = package
        self.location = f"{package}:SYSTEM"
        """Where another process finds it."""
        self.rulebook = rulebook
        self.house_rules = house_rules
        self.commands = tuple(commands)
        self.moves = moves
        self.has_due_moves = has_due_moves
        self.helpers = helpers
        self.encounters = encounters
        self.tactics = tactics
        self.scene = scene
        self.sheets = {self.wire_name(type(sheet).__name__): sheet for sheet in sheets}
        """The example of each kind of sheet, by the kind's name across systems: `cypherNpc`."""

        generated = [each for sheet in sheets for each in _operations_on(sheet)]
        declared = [replace(each, system=self.id) for each in (*operations, *generated)]
        self.lookups = tuple(each for each in declared if isinstance(each, Lookup))
        self.operations = tuple(
            each for one in declared if isinstance(one, Operation) for each in (one, one.odds()) if each
        )
        self.has_rerolls = any(each.redoes for each in self.operations)
        self._kinds = {type(sheet) for sheet in sheets}
        self._by_name = {each.name: each for each in self.operations}

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (self.location,)

    def operation_named(self, name: str) -> Operation[Any, Any]:
        """The operation as this system serves it, for one as its game declared it."""
        return self._by_name[name]

    def has_kind_of(self, sheet: Sheet) -> bool:
        return type(sheet) in self._kinds

    def wire_name(self, name: str = "") -> str:
        """A name led by the system's own, in camelCase."""
        return _camel_case(self.id) + name


@cache
def _camel_case(system_id: str) -> str:
    return to_camel(system_id.replace("-", "_"))


def _operations_on(example: Sheet) -> Iterator[Operation[Any, Any] | Lookup]:
    kind = type(example)
    role = to_snake(kind.__name__)
    noun = role.replace("_", " ").replace("npc", "NPC")

    def validate(table: Table, request: Model) -> SheetReport:
        report = SheetReport.on(getattr(request, role))
        for fault in (*report.faults, *report.signs_of_play):
            table.note(fault.rule, fault.message)
        return report

    fields: dict[str, Any] = {
        role: (Annotated[kind, Role.EXAMINED], Field(description=f"The {noun} to check."))
    }
    yield Operation(
        name=f"{role}-validate".replace("_", "-"),
        kind=OperationKind.CALCULATION,
        description=f"List every fault of the {noun} at once, and tell a new sheet from an advanced one.",
        function=validate,
        input=new_model(
            f"{kind.__name__}ValidateInput", "A sheet to check.", Model, kind.__module__, **fields
        ),
        result=SheetReport,
        example={to_camel(role): example_json(example)},
    )
    yield Lookup(
        name=f"{role}-example".replace("_", "-"),
        description=f"A ready-made {noun}, valid as input.",
        function=lambda: example,
        result=kind,
    )
