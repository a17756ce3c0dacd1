"""An operation, declared once: a typed function with a docstring and an example."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import auto
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from rulekeeper.dice import RolledDice
from rulekeeper.engine.data.marks import marked, marked_fields
from rulekeeper.engine.data.models import Json, Model, source_for
from rulekeeper.engine.data.parsing import parse, path_text
from rulekeeper.engine.data.roles import Role, Roles, is_hidden
from rulekeeper.engine.data.sheets import Sheet, require_legal
from rulekeeper.engine.rules.odds import Judged, Odds, odds_of
from rulekeeper.engine.rules.payloads import action_payload, calculation_payload
from rulekeeper.engine.rules.table import Table
from rulekeeper.engine.rules.variants import Reply, Variants
from rulekeeper.errors import Choice, ErrorCode, Refusal
from rulekeeper.limits import Budget

In = TypeVar("In", bound=Model)
Out = TypeVar("Out", bound=Model)
Condition = Callable[[In], object]
"""Takes a request, and refuses it with `require` or `violation` if it may not be made."""


class OperationKind(Choice):
    """A lookup takes no input, a calculation rolls and changes nothing, and an action may do both."""

    LOOKUP = auto()
    CALCULATION = auto()
    ACTION = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Named:
    """What every operation has: a place in both transports, and a description."""

    name: str
    """In its system, as in a route: `roll-odds`."""
    kind: OperationKind
    description: str
    system: str = ""

    @cached_property
    def id(self) -> str:
        """Across systems, as in GraphQL: `cypherRollOdds`."""
        return to_camel(f"{self.system}-{self.name}".replace("-", "_"))

    @property
    def route(self) -> str:
        return f"{self.system}/{self.name}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Lookup(Named):
    """Rows that a game publishes, or an example sheet."""

    kind: OperationKind = OperationKind.LOOKUP
    function: Callable[[], Any]
    result: Any

    def as_json(self) -> Json | list[Json]:
        value = self.function()
        return value.as_json() if isinstance(value, Model) else [row.as_json() for row in value]


@dataclass(frozen=True, eq=False, kw_only=True)
class Operation(Named, Generic[In, Out]):
    """An action or a calculation. `action` explains its fields. Calling it applies its rule."""

    function: Callable[[Table, In], Out]
    input: type[In]
    result: type[Out]
    example: Json = field(repr=False)
    when: Sequence[Condition[In]] = ()
    gm_only: bool = False
    gm_decides: bool = False
    creates: bool = False
    turn: str | None = None
    ends: Literal["round", "fight"] | None = None
    redoes: bool = False
    variants: Variants[In] | None = None
    reply: Reply[In] | None = None
    describe: Callable[[In], str] | None = None
    csv: Callable[[Table, In], str] | None = None

    def __call__(self, table: Table, request: In) -> Out:
        self.check(request)
        return self.function(table, request)

    def parse(self, data: Any, stored: Mapping[str, Sheet] | None = None) -> In:
        return parse(self.input, data, stored)

    def turn_taker(self, request: In) -> Sheet | None:
        """The sheet whose turn it would use up."""
        sheet: Sheet | None = getattr(request, self.turn) if self.turn else None
        return sheet

    def check(self, request: In) -> None:
        """Refuse a request that fails one of the conditions."""
        for condition in self.when:
            condition(request)

    def apply(self, table: Table, request: In) -> Out:
        """The rule alone, on a request that has been checked."""
        try:
            return self.function(table, request)
        except ValidationError as failure:
            error = failure.errors()[0]
            message = f"The change would take {failure.title}.{path_text(error['loc'])} past its limit."
            raise Refusal(ErrorCode.LIMIT_EXCEEDED, f"{message} {error['msg']}.") from failure

    def run(self, table: Table, request: In) -> Out:
        """Check the sheets in a request and the conditions, then apply the rule."""
        if marked_fields(self.input, Role):
            check_sheets(table, request)
        self.check(request)
        return self.apply(table, request)

    def run_csv(self, table: Table, request: In) -> str:
        """The answer as CSV, of an operation that declares one."""
        assert self.csv
        check_sheets(table, request)
        self.check(request)
        return self.csv(table, request)

    def answer(self, request: In, budget: Budget) -> Json:
        """The payload of a call outside a session."""
        dice = RolledDice(source_for(request), budget)
        table = Table(dice, budget)
        result = self.run(table, request)
        if self.kind is OperationKind.CALCULATION:
            return calculation_payload(table, result)
        dice.source.finish()
        return action_payload(table, dice, result)

    def odds(self) -> "Operation[In, Odds] | None":
        """The odds calculation of an action whose result has a verdict."""
        if self.kind is not OperationKind.ACTION or not issubclass(self.result, Judged):
            return None
        rule: Callable[[Table, In], Any] = self.function
        return Operation(
            name=f"{self.name}-odds",
            kind=OperationKind.CALCULATION,
            description=f"The exact odds of `{self.id}`, for the same input. Nothing is rolled or changed.",
            system=self.system,
            function=lambda table, request: odds_of(table, lambda trial: rule(trial, request)),
            input=self.input,
            result=Odds,
            example=self.example,
            when=self.when,
        )


def check_sheets(table: Table, request: Model) -> None:
    """Conceal the call if a sheet in it is hidden, and refuse a sheet that is illegal or named twice."""
    roles = marked(request, Role)
    for _, _, sheet in roles:
        table.concealed = table.concealed or is_hidden(sheet)
    _require_distinct(roles)
    for path, role, sheet in roles:
        if role is not Role.EXAMINED:
            require_legal(sheet, f"{path}.sheet.")


def require_distinct_sheets(request: Model) -> None:
    _require_distinct(marked(request, Role))


def _require_distinct(roles: Roles) -> None:
    ids = set()
    for path, _, sheet in roles:
        if sheet.id is not None and sheet.id in ids:
            message = "One sheet cannot fill two roles in a call."
            raise Refusal(ErrorCode.RULE_VIOLATION, message, path, public=True)
        ids.add(sheet.id)


def example_json(value: Any) -> Any:
    """An example as it goes on the wire. A `Sheet` in it stands for its role."""
    if isinstance(value, Sheet):
        return {"sheet": value.model_dump(mode="json", exclude_defaults=True)}
    if isinstance(value, dict):
        return {key: example_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [example_json(item) for item in value]
    return value.value if isinstance(value, Choice) else value


RuleFunction = Callable[[Table, In], Out]


def _declare(function: RuleFunction[In, Out], kind: OperationKind, example: Json) -> Operation[In, Out]:
    _, request, result = get_type_hints(function).values()
    return Operation(
        name=function.__name__.replace("_", "-"),
        kind=kind,
        description=inspect.getdoc(function) or "",
        function=function,
        input=request,
        result=result,
        example=example_json(example),
    )


def action(
    *,
    example: Json,
    when: Sequence[Condition[Any]] = (),
    gm_only: bool = False,
    gm_decides: bool = False,
    creates: bool = False,
    turn: str | None = None,
    ends: Literal["round", "fight"] | None = None,
    redoes: bool = False,
    variants: Variants[Any] | None = None,
    reply: Reply[Any] | None = None,
    describe: Callable[[Any], str] | None = None,
) -> Callable[[RuleFunction[In, Out]], Operation[In, Out]]:
    """Declare something that rolls or changes sheets.

    example: An input that succeeds whatever the dice show.
    when: What must hold, checked in order. The same conditions refuse a call and keep a move off a list.
    gm_only: In a session, only the GM may call it.
    gm_decides: In a `strict` session, only the GM may call it, or ask a player to.
    creates: It makes a new sheet, which a session stores.
    turn: The field of the input whose sheet uses up its turn in an encounter.
    ends: Called on sheets that are in an encounter, it ends that round or that fight for all of them.
    redoes: It makes its actor's last roll again. The end of a round or a fight that followed is taken back.
    variants: The options of the acting player, for moves and for a roll that the GM asks for.
    reply: The options of a second party.
    describe: What a request asks for, such as "Defend against the Guard". No hidden figure may shape it.
    """
    return lambda rule: replace(
        _declare(rule, OperationKind.ACTION, example),
        when=tuple(when),
        gm_only=gm_only,
        gm_decides=gm_decides,
        creates=creates,
        turn=turn,
        ends=ends,
        redoes=redoes,
        variants=variants,
        reply=reply,
        describe=describe,
    )


def calculation(
    *, example: Json, when: Sequence[Condition[Any]] = (), csv: Callable[[Table, Any], str] | None = None
) -> Callable[[RuleFunction[In, Out]], Operation[In, Out]]:
    """Declare a question that changes nothing. If it can take long, it pays `table.budget` first.

    `csv` gives the answer as CSV instead.
    """
    return lambda rule: replace(_declare(rule, OperationKind.CALCULATION, example), when=tuple(when), csv=csv)


def lookup(function: Callable[[], Any]) -> Lookup:
    """Declare rows to look up: a function with no input that returns a model or a tuple of them."""
    return Lookup(
        name=function.__name__.replace("_", "-"),
        description=inspect.getdoc(function) or "",
        function=function,
        result=get_type_hints(function)["return"],
    )
