"""The OpenAPI document."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from pydantic import ValidationError

from rulekeeper.api.http.problems import STATUSES, Problem
from rulekeeper.api.rest.links import add_links
from rulekeeper.api.rest.parameters import shape_of
from rulekeeper.api.rest.routes import Parameter, Route
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.sessions.examples import session_example
from rulekeeper.app.shapes import Shapes, gm_marks_of
from rulekeeper.engine import Catalog, Json, Model

_INTRODUCTION = (
    "Send what a character does. Rulekeeper rolls, applies the whole rule, and answers with the outcome, "
    "the changed sheets and the reason for every number. Null means the same as absent. "
    "To generate Kotlin, Java or Swift, use `/openapi.json?openapi=3.0`. Add `system=ID` for one game only."
)
_PROBLEMS = {
    400: "InvalidInput",
    401: "Unauthenticated",
    403: "Forbidden",
    404: "NotFound",
    412: "RevisionConflict",
    413: "BodyTooLarge",
    422: "Refused",
    429: "RateLimited",
    503: "Unavailable",
}
_SECURITY_SCHEMES = {
    "seatToken": {"type": "http", "scheme": "bearer", "description": "The token of a seat in a session."},
    "apiKey": {
        "type": "apiKey",
        "in": "header",
        "name": "X-API-Key",
        "description": "If the operator asks for one.",
    },
}


def openapi(catalog: Catalog, shapes: Shapes, routes: Mapping[Endpoint, Iterable[Route]]) -> Json:
    paths: Json = {}
    for endpoint, its_routes in routes.items():
        for route in its_routes:
            paths.setdefault(route.path, {})[route.method.lower()] = _operation(shapes, endpoint, route)
    add_links([operation for methods in paths.values() for operation in methods.values()])
    problems = {name: _problem(shapes, status) for status, name in _PROBLEMS.items()}
    tags = [
        {"name": system.id, "description": f"{system.rulebook.title}. {system.rulebook.credits.authors}."}
        for system in catalog.systems.values()
    ]
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rulekeeper", "version": version("rulekeeper"), "description": _INTRODUCTION},
        "tags": tags,
        "paths": paths,
        "components": {
            "schemas": shapes.reachable(paths, problems),
            "responses": problems,
            "securitySchemes": _SECURITY_SCHEMES,
        },
    }


def _operation(shapes: Shapes, endpoint: Endpoint, route: Route) -> Json:
    content: Json = {"application/json": {"schema": shapes.of_reply(route.reply or endpoint.reply)}}
    content |= {media_type: {"schema": {"type": "string"}} for media_type in route.other_media}
    responses: Json = {str(route.status): {"description": "The answer.", "content": content}}
    if route.method == "GET":
        responses["304"] = {"description": "The same as the reply whose ETag is in If-None-Match."}
    if "text/event-stream" in route.other_media:
        responses["204"] = {"description": "For a stream: the session is closed, and no event is left."}
    for status in _refusals(endpoint, route):
        responses[str(status)] = {"$ref": f"#/components/responses/{_PROBLEMS[status]}"}

    token: Json = {"seatToken": []} if route.needs_token else {}
    operation: Json = {
        "operationId": endpoint.id + route.id_suffix,
        "tags": [f"{endpoint.tag} in a session" if route.id_suffix else endpoint.tag],
        "summary": " ".join(endpoint.description.split()).partition(". ")[0].removesuffix("."),
        "description": endpoint.description,
        "security": [token, {**token, "apiKey": []}],
        "parameters": [_parameter(shapes, endpoint, each) for each in route.parameters],
        "responses": responses,
    }
    if route.needs_token:
        operation |= dict.fromkeys(gm_marks_of(endpoint), True)
    if endpoint.input:
        shape = shapes.of_reply(route.body) if route.body else shapes.of_input(endpoint.input)
        body = {"schema": shape, "example": _example(endpoint, route)}
        operation["requestBody"] = {
            "required": not _may_be_empty(endpoint.input),
            "content": {"application/json": body},
        }
    return operation


def _example(endpoint: Endpoint, route: Route) -> Any:
    if endpoint.operation and route.needs_token:
        return session_example(endpoint.operation)
    return route.example or endpoint.example["input"]


def _may_be_empty(model: type[Model]) -> bool:
    try:
        model.model_validate({})
    except ValidationError:
        return False
    return True


def _refusals(endpoint: Endpoint, route: Route) -> list[int]:
    statuses = {400, 401, 429}
    if route.parameters:
        statuses |= {404}
    if endpoint.input:
        statuses |= {404, 413, 422, 503}
    if route.needs_token:
        statuses |= {403, 412, 422, 503}
    return sorted(statuses)


def _parameter(shapes: Shapes, endpoint: Endpoint, parameter: Parameter) -> Json:
    shape = {key: value for key, value in shape_of(shapes, endpoint, parameter).items() if value is not None}
    example: Any = endpoint.example
    for step in parameter.argument.split("."):
        example = (example or {}).get(step)
    example = parameter.example if example is None else example
    return {
        "name": parameter.name,
        "in": parameter.place,
        "required": parameter.place == "path",
        "description": shape.pop("description"),
        "schema": shape,
        **({} if example is None else {"example": example}),
    }


def _problem(shapes: Shapes, status: int) -> Json:
    codes = [code.value for code, usual in STATUSES.items() if usual == status] or ["LIMIT_EXCEEDED"]
    response: Json = {
        "description": ", ".join(codes) + ".",
        "content": {"application/problem+json": {"schema": shapes.of_reply(Problem)}},
    }
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response["headers"] = {
            "Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}
        }
    return response
