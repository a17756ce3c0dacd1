"""The document as OpenAPI 3.0, in only the forms from which Kotlin, Java and Swift get good types.

What those forms cannot say goes into a description. The service checks it all the same.
"""

import orjson

from rulekeeper.api.rest.compact import compact, operations_in
from rulekeeper.app.shapes import GM_DECIDES, GM_ONLY, bounds_of, without_null
from rulekeeper.engine import Json

_INTRODUCTION = (
    "Rulekeeper's REST API, written for code generators. A field that is not required may also be null, "
    "which means the same as absent."
)
_KEPT = (
    "type",
    "deprecated",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    GM_ONLY,
    GM_DECIDES,
    "x-secret",
)


def as_openapi_3_0(whole: Json) -> Json:
    document = compact(whole)
    document["openapi"] = "3.0.3"
    document["info"]["description"] = _INTRODUCTION
    components = document["components"]
    components["schemas"] = {name: _schema(shape) for name, shape in components["schemas"].items()}
    parameters = list(components["parameters"].values())
    for operation in operations_in(document):
        parameters += [each for each in operation["parameters"] if "schema" in each]
        success = next(iter(operation["responses"].values()))
        for message in filter(None, (success, operation.get("requestBody"))):
            # A generated client accepts every type that is listed, and so would get a stream or CSV.
            shape = message["content"]["application/json"]["schema"]
            message["content"] = {"application/json": {"schema": _schema(shape)}}
    for parameter in parameters:
        parameter["schema"] = _schema(parameter["schema"])
    return document


def _schema(given: Json) -> Json:
    shape, nullable = without_null(given)
    if "$ref" in shape:
        # 3.0 allows nothing beside a reference, and Apple's generator makes a wrapper type of an `allOf`.
        return {"$ref": shape["$ref"]}
    schema = {key: shape[key] for key in _KEPT if key in shape}
    if nullable:
        schema["nullable"] = True
    if description := " ".join(filter(None, (shape.get("description"), *_notes(shape)))):
        schema["description"] = description
    match shape["type"]:
        case "object":
            schema |= _fields(shape)
        case "array":
            schema["items"] = _schema(shape["items"])
        case "integer":
            # With no `enum`, since Kotlin's default library would write its values as text.
            schema |= bounds_of(shape)
        case "number":
            schema |= {"format": "double", **bounds_of(shape)}
        case "string" if "const" in shape or "enum" in shape:
            schema["enum"] = shape.get("enum") or [shape["const"]]
    return schema


def _fields(shape: Json) -> Json:
    """A field that may be null is not required, which is how generators know to make it optional."""
    fields = shape["properties"]
    required = [name for name in shape.get("required", ()) if not without_null(fields[name])[1]]
    return {
        "properties": {name: _schema(field) for name, field in fields.items()},
        **({"required": required} if required else {}),
    }


def _notes(shape: Json) -> list[str]:
    notes = []
    if shape.get("x-one-of"):
        notes.append("Exactly one field is set.")
    if shape["type"] == "integer" and "enum" in shape:
        notes.append(f"One of {', '.join(map(str, shape['enum']))}.")
    # As a keyword, a default would be sent with every call, even where a session's house rules differ.
    if "default" in shape and shape["type"] not in ("array", "object"):
        notes.append(f"The default is {orjson.dumps(shape['default']).decode()}.")
    return notes
