"""A smaller OpenAPI document, for a team that only wants a client: the same routes and types."""

from collections import Counter
from copy import deepcopy

import orjson

from rulekeeper.engine import Json

_PROBLEM = {
    "description": "A refusal. With 429 and 503, Retry-After says how many seconds to wait.",
    "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def operations_in(document: Json) -> list[Json]:
    return [operation for methods in document["paths"].values() for operation in methods.values()]


def compact(whole: Json) -> Json:
    """With no links, one response for all refusals, and each repeated parameter written once."""
    document = deepcopy(whole)
    operations = operations_in(document)
    for operation in operations:
        status, success = next(iter(operation["responses"].items()))
        success.pop("links", None)
        operation["responses"] = {status: success, "default": {"$ref": "#/components/responses/Refused"}}
    components = document["components"]
    components["responses"] = {"Refused": _PROBLEM}
    components["parameters"] = _share_parameters(operations)
    return document


def _share_parameters(operations: list[Json]) -> Json:
    """Of the parameters with one name, the commonest becomes a component."""
    counts = Counter(orjson.dumps(each) for operation in operations for each in operation["parameters"])
    shared: Json = {}
    for text, count in counts.most_common():
        parameter = orjson.loads(text)
        if count > 1:
            shared.setdefault(parameter["name"], parameter)
    for operation in operations:
        operation["parameters"] = [
            {"$ref": f"#/components/parameters/{each['name']}"} if shared.get(each["name"]) == each else each
            for each in operation["parameters"]
        ]
    return shared
