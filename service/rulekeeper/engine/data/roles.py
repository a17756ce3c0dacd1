"""The roles in which an operation takes sheets.

On the wire a role is `{sheet: {…}}` or `{id: "…"}`. The rule code only ever sees the sheet.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, GetCoreSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from rulekeeper.engine.data.marks import marked, marked_fields
from rulekeeper.engine.data.models import Alternatives, Model, new_model
from rulekeeper.engine.data.sheets import Concealable, Sheet, SheetId

S = TypeVar("S", bound=Sheet)
M = TypeVar("M", bound=Model)


class _Reference(Alternatives):
    exactly_one = (("sheet", "id"),)


@cache
def reference_to(kind: type[Sheet]) -> type[_Reference]:
    """The wire form of a role for one kind of sheet."""
    sheet: Any = kind | None
    reference: type[_Reference] = new_model(
        f"{kind.__name__}Role",
        "A sheet, given whole or by its id in a session.",
        _Reference,
        kind.__module__,
        sheet=(sheet, Field(default=None, description="The whole sheet.")),
        id=(SheetId | None, Field(default=None, description="The id of a sheet in the session.")),
    )
    return reference


def _resolve(kind: type[Sheet], reference: Any, stored: Mapping[str, Sheet] | None) -> Sheet:
    sheet: Sheet | None = reference.sheet
    if sheet is not None:
        # In a session an id means "stored", so a sheet that is sent whole cannot keep one.
        return sheet if stored is None or sheet.id is None else sheet.but(id=None)
    if stored is None:
        raise PydanticCustomError(
            "not_found", "An id names a sheet in a session; outside one, send the sheet"
        )
    sheet = stored.get(reference.id)
    if not isinstance(sheet, kind):
        raise PydanticCustomError("not_found", f"The session holds no {kind.__name__} sheet with this id")
    return sheet


class Role(Enum):
    """What an operation does with a sheet, which decides who may name it in a session."""

    ACTOR = "It acts, so the seat must own it."
    ALLY = "It pays for another's action, so its owner must consent."
    TARGET = "It is acted on or shared, so any player may name it."
    EXAMINED = "It is only looked over, so it may have faults."

    def __get_pydantic_core_schema__(self, kind: type[Sheet], handler: GetCoreSchemaHandler) -> CoreSchema:
        def resolve(reference: Any, info: ValidationInfo) -> Sheet:
            return _resolve(kind, reference, info.context)

        reference = handler.generate_schema(reference_to(kind))
        return core_schema.json_or_python_schema(
            json_schema=core_schema.with_info_after_validator_function(resolve, reference),
            python_schema=core_schema.is_instance_schema(kind),
        )


Roles = list[tuple[str, Role, Sheet]]
"""What `marked` finds in a request: the path, the role and the sheet."""
Actor = Annotated[S, Role.ACTOR]
Ally = Annotated[S, Role.ALLY]
Target = Annotated[S, Role.TARGET]


def sheets_in(request: Model) -> list[Sheet]:
    """Every sheet that a request names."""
    return [sheet for _, _, sheet in marked(request, Role)]


def actor_in(request: Model) -> Sheet | None:
    for _, role, sheet in marked(request, Role):
        if role is Role.ACTOR:
            return cast(Sheet, sheet)
    return None


def with_sheets(request: M, sheets: Mapping[str, Sheet]) -> M:
    """The same request, on these versions of the sheets that it names."""

    def current(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(current, value))
        if isinstance(value, Sheet):
            return sheets.get(value.id or "", value)
        return value and with_sheets(value, sheets)

    roles = marked_fields(type(request), Role)
    return request.model_copy(update={name: current(getattr(request, name)) for name, _, _ in roles})


def is_hidden(model: Model) -> bool:
    # The cheap question comes first: `isinstance` on a model is slow when the answer is no.
    return bool(model.__dict__.get("hidden")) and isinstance(model, Concealable)


def names_hidden_sheet(request: Model) -> bool:
    return any(map(is_hidden, sheets_in(request)))
