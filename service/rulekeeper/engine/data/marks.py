"""Marks on fields, which tell sessions what needs the GM and what may be secret, and how to find them."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from rulekeeper.engine.data.models import Model

T = TypeVar("T")


class GmOnlyMark:
    """In a session, only the GM may move this input from its default."""

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {**handler(schema), "x-gm-only": True}


class GmDecidesMark:
    """The rulebook leaves this input to the GM. In a `strict` session, players must leave it alone."""

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {**handler(schema), "x-gm-decides": True}


class EverySheetMark:
    """On a list of roles. In a session, if all such lists are empty, each means every sheet of its kind."""


class SecretMark:
    """Players get null here when the value could give a hidden sheet away."""

    def __init__(self, *, shows_zero: bool = False) -> None:
        self.shows_zero = shows_zero

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        shape = handler(schema)
        if {"type": "null"} not in shape.get("anyOf", ()):
            # In an input too, so that the type of a returned sheet fits that of the next call's.
            shape = {"anyOf": [shape, {"type": "null"}]}
        return shape if handler.mode == "validation" else {**shape, "x-secret": True}


GmOnly = Annotated[T, GmOnlyMark()]
GmDecides = Annotated[T, GmDecidesMark()]
EverySheet = Annotated[T, EverySheetMark()]
Secret = Annotated[T, SecretMark()]
SecretUnlessZero = Annotated[T, SecretMark(shows_zero=True)]


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def models_in(annotation: Any) -> list[type[Model]]:
    """The models that a field may hold: alone, in a list or in a union."""
    return [part for part in _parts(annotation) if isinstance(part, type) and issubclass(part, Model)]


def model_in(annotation: Any) -> type[Model] | None:
    """The model that a field holds, alone, in a list or in place of null."""
    return next(iter(models_in(annotation)), None)


@cache
def marked_fields(model: type[Model], mark: type) -> tuple[tuple[str, str, Any], ...]:
    """The fields that carry a mark, or hold a model that does: name, name on the wire, and the mark or None.

    A subclass of `Model` may stand for a mark, to find the fields of that type.
    """
    found = []
    for name, field in model.model_fields.items():
        parts = [*field.metadata, *_parts(field.annotation)]
        models = [part for part in parts if isinstance(part, type) and issubclass(part, Model)]
        own = [part for part in parts if isinstance(part, mark)] + [m for m in models if issubclass(m, mark)]
        if own or any(marked_fields(nested, mark) for nested in models):
            found.append((name, field.alias or name, own[0] if own else None))
    return tuple(found)


def marked(model: Model, mark: type, prefix: str = "") -> list[tuple[str, Any, Any]]:
    """Every marked value in a model that is not its field's default: its path, its mark and the value."""
    found, values = [], model.__dict__
    for name, alias, own, default in _with_defaults(type(model), mark):
        value = values[name]
        if value is None or (default is not None and value == default):
            continue
        if type(value) is not tuple:
            found += (
                marked(value, mark, f"{prefix}{alias}.") if own is None else [(prefix + alias, own, value)]
            )
            continue
        for index, item in enumerate(value):
            if own is not None:
                found.append((f"{prefix}{alias}[{index}]", own, item))
            elif item is not None:
                found += marked(item, mark, f"{prefix}{alias}[{index}].")
    return found


@cache
def _with_defaults(model: type[Model], mark: type) -> list[tuple[str, str, Any, Any]]:
    """The marked fields, each with its default or None."""
    fields = model.model_fields
    return [
        (name, alias, own, None if fields[name].is_required() else fields[name].default)
        for name, alias, own in marked_fields(model, mark)
    ]
