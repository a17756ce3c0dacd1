"""The JSON Schema of every input and reply. OpenAPI and the GraphQL types are both made from it."""

import inspect
from collections.abc import Iterable
from typing import Any, get_args

from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from rulekeeper.app.endpoints import Endpoint
from rulekeeper.engine import Alternatives, Catalog, Json, Model, capitalized

REF = "#/components/schemas/"
NULL = {"type": "null"}
GM_ONLY, GM_DECIDES = "x-gm-only", "x-gm-decides"


def without_null(shape: Json) -> tuple[Json, bool]:
    """A shape less its null, and whether it had one."""
    if "anyOf" not in shape:
        return shape, False
    (kept,) = (each for each in shape["anyOf"] if each != NULL)
    return {**kept, **{key: value for key, value in shape.items() if key != "anyOf"}}, True


def ref_name(shape: Json) -> str | None:
    return str(shape["$ref"]).removeprefix(REF) if shape.get("$ref", "").startswith(REF) else None


def gm_marks_of(marked: Json | Endpoint) -> list[str]:
    """The keys that say of an endpoint, or of an input field or its items, that it is the GM's."""
    if isinstance(marked, Endpoint):
        return [key for key, holds in ((GM_ONLY, marked.gm_only), (GM_DECIDES, marked.gm_decides)) if holds]
    shape, _ = without_null(marked)
    return [key for key in (GM_ONLY, GM_DECIDES) if key in shape or key in shape.get("items", ())]


def bounds_of(shape: Json) -> Json:
    """The `minimum`, `maximum`, `maxLength` and `maxItems` of a field and its items, where it has them."""
    shape, _ = without_null(shape)
    bounds: Json = {
        key: shape[key] for key in ("minimum", "maximum", "maxLength", "maxItems") if key in shape
    }
    if shape.get("type") == "integer" and "enum" in shape:
        bounds = {"minimum": min(shape["enum"]), "maximum": max(shape["enum"])}
    for exclusive, inclusive, step in (
        ("exclusiveMinimum", "minimum", 1),
        ("exclusiveMaximum", "maximum", -1),
    ):
        if exclusive in shape:
            bounds[inclusive] = shape[exclusive] + step * (shape["type"] == "integer")
    return {**bounds_of(shape["items"]), **bounds} if "items" in shape else bounds


class _Generator(GenerateJsonSchema):
    """Names each type after its system, and adds what pydantic cannot say: nulls and alternatives."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(ref_template=REF + "{model}")
        self._catalog = catalog

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        return {**super().enum_schema(schema), "x-name": self._name(schema["cls"])}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model, shape = schema["cls"], super().model_schema(schema)
        shape["x-name"] = self._name(model)
        shape["description"] = inspect.getdoc(model)
        if self.mode == "serialization":
            # Later releases may add fields to a reply.
            shape.pop("additionalProperties", None)
            for field in shape["properties"].values():
                field.pop("default", None)
            return shape
        shape["x-name"] = shape["x-name"].removesuffix("Input") + "Input"
        for name, field in shape["properties"].items():
            if name not in shape.get("required", ()):
                shape["properties"][name] = _optional(field)
        if issubclass(model, Alternatives):
            shape.update(_alternatives(model))
        if refused := getattr(model, "refused_shapes", ()):
            shape["not"] = {"anyOf": [*shape.get("not", {}).get("anyOf", ()), *refused]}
        return shape

    def _name(self, kind: type) -> str:
        for system in self._catalog.systems.values():
            if f"{kind.__module__}.".startswith(f"{system.package}."):
                return capitalized(system.wire_name(kind.__name__))
        return getattr(kind, "model_config", {}).get("title") or kind.__name__


def _optional(field: Json) -> Json:
    """A field that may be null or absent.

    Its default goes inside `anyOf`: beside it, openapi-typescript would make the field required.
    """
    kept = {key: value for key, value in without_null(field)[0].items() if value is not None}
    notes: Json = {key: kept.pop(key) for key in ("description", GM_ONLY, GM_DECIDES) if key in kept}
    return {"anyOf": [kept, NULL], **notes}


def _alternatives(model: type[Alternatives]) -> Json:
    def given(*names: str) -> Json:
        return {"required": list(names), "properties": {name: {"not": NULL} for name in names}}

    at_most = [list(map(to_camel, group)) for group in model.at_most_one]
    exactly = [list(map(to_camel, group)) for group in model.exactly_one]
    if [len(group) for group in exactly] == [len(model.model_fields)]:
        return {"x-one-of": True, "oneOf": [given(name) for name in exactly[0]]}
    banned = [
        given(a, b) for group in at_most + exactly for at, a in enumerate(group) for b in group[at + 1 :]
    ]
    banned += [{"properties": dict.fromkeys(group, NULL)} for group in exactly]
    return {"not": {"anyOf": banned}} if banned else {}


class Shapes:
    """The named types, and the one that stands for each endpoint's input, arguments and reply."""

    def __init__(
        self, catalog: Catalog, endpoints: Iterable[Endpoint], other_replies: Iterable[type[Model]]
    ) -> None:
        wanted: dict[tuple[type[Model], JsonSchemaMode], None] = {
            (model, "serialization"): None for model in other_replies
        }
        for endpoint in endpoints:
            wanted[(get_args(endpoint.reply) or [endpoint.reply])[0], "serialization"] = None
            for model in filter(None, (endpoint.input, endpoint.arguments)):
                wanted[model, "validation"] = None
        schemas = [(model, mode, model.__pydantic_core_schema__) for model, mode in wanted]
        refs, definitions = _Generator(catalog).generate_definitions(schemas)

        names = {REF + key: shape.pop("x-name") for key, shape in definitions.items()}
        self.types: dict[str, Json] = {}
        for key, shape in definitions.items():
            del shape["title"]
            name, renamed = names[REF + key], _renamed(shape, names)
            if self.types.setdefault(name, renamed) != renamed:
                raise TypeError(f"Two different types are named {name}.")
        # Pydantic drops a field's description where it equals that of the field's type.
        for shape in self.types.values():
            for field in shape.get("properties", {}).values():
                if "description" not in field and (inherited := self.resolve(field).get("description")):
                    field["description"] = inherited
        self._refs: dict[tuple[type[Model], JsonSchemaMode], Json] = _renamed(refs, names)

    def of_input(self, model: type[Model]) -> Json:
        return self._refs[model, "validation"]

    def of_reply(self, reply: Any) -> Json:
        if item := get_args(reply):
            return {"type": "array", "items": self.of_reply(item[0])}
        return self._refs[reply, "serialization"]

    def resolve(self, shape: Json) -> Json:
        """The type behind a field, which may be nullable or a reference."""
        shape, _ = without_null(shape)
        return self.types[name] if (name := ref_name(shape)) else shape

    def reachable(self, *roots: Any) -> dict[str, Json]:
        """The named types to which these shapes refer, at any depth, in order of name."""
        found: dict[str, Json] = {}
        pending = list(roots)
        while pending:
            value = pending.pop()
            if isinstance(value, dict) and (name := ref_name(value)) and name not in found:
                found[name] = self.types[name]
                pending.append(found[name])
            elif isinstance(value, dict | list):
                pending += value.values() if isinstance(value, dict) else value
        return dict(sorted(found.items()))


def _renamed(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: REF + names[item] if key == "$ref" else _renamed(item, names) for key, item in value.items()}
