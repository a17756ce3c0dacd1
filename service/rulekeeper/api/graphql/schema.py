"""The Strawberry schema, made from the shapes. Values stay plain JSON on their way in and out."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Mapping
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, NamedTuple

import orjson
import strawberry
from graphql import GraphQLInputObjectType, GraphQLSchema
from strawberry.annotation import StrawberryAnnotation
from strawberry.schema.config import StrawberryConfig
from strawberry.schema_directive import Location
from strawberry.schema_directives import OneOf
from strawberry.types.base import StrawberryObjectDefinition
from strawberry.types.field import StrawberryField

from rulekeeper.api.graphql.errors import as_graphql_error
from rulekeeper.api.graphql.fields import RootField
from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.shapes import (
    GM_DECIDES,
    GM_ONLY,
    REF,
    Shapes,
    bounds_of,
    gm_marks_of,
    ref_name,
    without_null,
)
from rulekeeper.engine import Json

_SCALARS = {"integer": int, "number": float, "string": str, "boolean": bool}
_ROOTS = {
    "query": "Lookups and calculations. None rolls or changes anything.",
    "mutation": "Actions, which roll dice or change sheets. They run in order.",
    "subscription": "Live streams, over graphql-transport-ws or server-sent events.",
}
_USER_ERRORS = {
    "type": "array",
    "items": {"$ref": REF + "UserError"},
    "description": "Why the call was refused. When there are any, the result is null.",
}


_MARKABLE = [Location.FIELD_DEFINITION, Location.INPUT_FIELD_DEFINITION]


@strawberry.schema_directive(locations=_MARKABLE, description="In a session, only the GM may call or set it.")
class GmOnly:
    pass


@strawberry.schema_directive(
    locations=_MARKABLE, description="In a strict session, only the GM may call or set it."
)
class GmDecides:
    pass


def _directives(marked: Json | Endpoint) -> list[object]:
    return [{GM_ONLY: GmOnly, GM_DECIDES: GmDecides}[key]() for key in gm_marks_of(marked)]


class Context(NamedTuple):
    """What the standard executor hands to root fields."""

    caller: Caller
    turn: asyncio.Lock
    """Queries take turns as mutations do, so that they cannot spend the same budget side by side."""


class GraphQLTypes:
    """Builds the schema."""

    def __init__(self, shapes: Shapes, endpoints: Mapping[str, Endpoint]) -> None:
        self._shapes = shapes
        self._built: dict[str, Any] = {}
        self._resolved = cache(StrawberryAnnotation)
        self._payloads = {ref_name(shapes.of_reply(e.reply)) for e in endpoints.values() if e.has_user_errors}
        self.fields = {name: RootField(each, self._list_fields(each)) for name, each in endpoints.items()}
        roots: dict[str, Any] = {
            kind: self._root(kind) for kind in {each.kind for each in endpoints.values()}
        }
        config = StrawberryConfig(default_resolver=lambda json, name: json.get(name))
        self.schema = strawberry.Schema(**roots, config=config)
        self.core: GraphQLSchema = self.schema._schema
        # Strawberry checks @oneOf with a rule of its own, and does not tell graphql-core of it.
        for name, built in self.core.type_map.items():
            if isinstance(built, GraphQLInputObjectType):
                built.is_one_of = "x-one-of" in shapes.types[name]

    def _list_fields(self, endpoint: Endpoint) -> list[str]:
        fields = self._shapes.resolve(self._shapes.of_reply(endpoint.reply)).get("properties", {})
        return [name for name, shape in fields.items() if shape.get("type") == "array"]

    def _annotation(self, shape: Json, *, optional: bool = False) -> Any:
        shape, nullable = without_null(shape)
        annotation: Any
        if name := ref_name(shape):
            annotation = self._built.get(name) or self._built.setdefault(name, self._named(name))
        elif shape["type"] == "array":
            annotation = list[self._annotation(shape["items"])]  # type: ignore[misc]
        else:
            annotation = _SCALARS[shape["type"]]
        return annotation | None if nullable or optional else annotation

    def _named(self, name: str) -> Any:
        shape = self._shapes.types[name]
        if "enum" in shape:
            members: Any = StrEnum(name, {value: value for value in shape["enum"]})  # type: ignore[misc]
            return strawberry.enum(members, description=shape["description"])
        is_input, is_payload = name.endswith("Input"), name in self._payloads
        fields = {**shape["properties"], **({"userErrors": _USER_ERRORS} if is_payload else {})}
        # Made as Strawberry's integrations make theirs. Its decorators would also generate a dataclass, which
        # is never instantiated here and would take a fifth of the start-up.
        built: Any = type(name, (), {})
        built.__strawberry_definition__ = StrawberryObjectDefinition(
            name=name,
            description=shape["description"],
            fields=[self._field(*each, is_input=is_input, is_payload=is_payload) for each in fields.items()],
            directives=[OneOf()] if "x-one-of" in shape else [],
            from_input=lambda kind, value, context: value,
            origin=built,
            is_input=is_input,
            is_interface=False,
            interfaces=[],
            extend=False,
            is_type_of=None,
            resolve_type=None,
        )
        return built

    def _field(self, name: str, shape: Json, *, is_input: bool, is_payload: bool) -> StrawberryField:
        annotation = self._annotation(shape, optional=is_payload and shape.get("type") != "array")
        return StrawberryField(
            python_name=name,
            graphql_name=name,
            type_annotation=self._resolved(annotation),
            description=_describe_input(shape) if is_input else shape.get("description"),
            directives=_directives(shape) if is_input else (),
        )

    def _root(self, kind: str) -> Any:
        declare: Any = strawberry.subscription if kind == "subscription" else strawberry.field
        namespace = {
            name: declare(
                self._resolver(field),
                name=name,
                description=field.endpoint.description,
                directives=_directives(field.endpoint),
            )
            for name, field in self.fields.items()
            if field.endpoint.kind == kind
        }
        return strawberry.type(type(kind.capitalize(), (), namespace), description=_ROOTS[kind])

    def _resolver(self, field: RootField) -> Any:
        async def resolve(info: strawberry.Info, **arguments: Any) -> Any:
            given = {name: value for name, value in arguments.items() if value is not strawberry.UNSET}
            async with info.context.turn:
                return await field.answer(info.context.caller, given)

        async def subscribe(info: strawberry.Info, **arguments: Any) -> AsyncGenerator[Any]:
            items = await resolve(info, **arguments)
            try:
                async for item in items:
                    yield item
            except Exception as error:
                raise as_graphql_error(info.context.caller.refusal_for(error)) from None

        endpoint = field.endpoint
        streams = endpoint.kind == "subscription"
        reply = self._annotation(self._shapes.of_reply(endpoint.reply), optional=not streams)
        resolver: Any = subscribe if streams else resolve
        resolver.__signature__ = inspect.Signature(
            [_keyword("info", strawberry.Info), *self._arguments(endpoint)],
            return_annotation=AsyncGenerator[reply, None] if streams else reply,  # type: ignore[valid-type]
        )
        return resolver

    def _arguments(self, endpoint: Endpoint) -> list[inspect.Parameter]:
        shapes, fields = self._shapes, {}
        if endpoint.input:
            fields["input"] = {
                **shapes.of_input(endpoint.input),
                "description": "What the call is to work on.",
            }
        if endpoint.arguments:
            fields |= shapes.resolve(shapes.of_input(endpoint.arguments))["properties"]
        return [
            _keyword(
                name,
                Annotated[
                    self._annotation(shape),
                    strawberry.argument(name=name, description=_describe_input(shape)),
                ],
                optional="anyOf" in shape,
            )
            for name, shape in fields.items()
        ]


def _keyword(name: str, annotation: Any, *, optional: bool = False) -> inspect.Parameter:
    default = strawberry.UNSET if optional else inspect.Parameter.empty
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _describe_input(shape: Json) -> str:
    """GraphQL has no words for bounds. Defaults go here too, so that absent stays absent."""
    notes, bounds = [shape.get("description", "")], bounds_of(shape)
    inner = without_null(shape)[0]
    if choices := inner.get("items", inner).get("enum"):
        notes.append(f"One of {', '.join(map(str, choices))}.")
    elif "minimum" in bounds and "maximum" in bounds:
        notes.append(f"From {bounds['minimum']} to {bounds['maximum']}.")
    for key, unit in (("maxLength", "characters"), ("maxItems", "items")):
        if key in bounds:
            notes.append(f"At most {bounds[key]} {unit}.")
    if inner.get("default") not in (None, []):
        notes.append(f"Default: {orjson.dumps(inner['default']).decode()}.")
    if shape.get(GM_ONLY):
        notes.append("In a session, only the GM may set it.")
    return " ".join(notes)
