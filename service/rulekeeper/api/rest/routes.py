"""The REST routes of an endpoint. They follow from its path and its arguments, but for the few named here."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic.alias_generators import to_camel
from starlette.responses import Response

from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.rest import answers, files
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.sessions.arguments import EXAMPLE_ID, OfSession
from rulekeeper.app.sessions.files import EXAMPLE_FILE
from rulekeeper.engine import Json, Model, Operation
from rulekeeper.sessions import SessionModels


@dataclass(frozen=True)
class Parameter:
    """Where a request carries one of the arguments."""

    argument: str
    """Its path in the arguments: `session.ifRevision`."""
    place: Literal["path", "query", "header"]
    name: str
    example: str | None = None
    """For where the endpoint's example leaves the argument out."""


@dataclass(frozen=True)
class Route:
    """One way to reach an endpoint."""

    method: Literal["GET", "POST", "DELETE"]
    path: str
    parameters: tuple[Parameter, ...] = ()
    status: int = 200
    id_suffix: str = ""
    """Tells the routes of one endpoint apart in OpenAPI."""
    other_media: Mapping[str, Callable[[HttpRequest, Any, Any], Awaitable[Response]]] = field(
        default_factory=dict
    )
    """Replies other than JSON, by the media type that the client accepts."""
    answer: Callable[[HttpRequest, Any], Awaitable[Response]] | None = None
    """In place of the endpoint's handler. It takes the arguments, and reads any body itself."""
    reply: type[Model] | None = None
    """With `answer`: what it replies, if not the endpoint's reply."""
    body: type[Model] | None = None
    """With `answer`: the reply of another route that it takes as its body, of which `example` is one."""
    example: Json | None = None

    @property
    def needs_token(self) -> bool:
        return self.path.startswith("/v1/sessions/{id}")


_SESSION = Parameter("session.id", "path", "id", EXAMPLE_ID)
_KEY = Parameter("session.idempotencyKey", "header", "Idempotency-Key")
_REVISION = Parameter("session.ifRevision", "header", "If-Match")
_SECRET = Parameter("session.secret", "query", "secret")
_LABEL = Parameter("session.label", "query", "label")
_HEADERS = {"lastEventId": "Last-Event-ID", "idempotencyKey": "Idempotency-Key"}


def routes_of(models: SessionModels, endpoint: Endpoint) -> tuple[Route, ...]:
    if endpoint.path is None:
        return ()
    if endpoint.operation:
        return _operation_routes(endpoint, endpoint.operation)
    method: Literal["GET", "POST"] = "POST" if endpoint.input or endpoint.kind == "mutation" else "GET"
    route = Route(method, f"/v1/{endpoint.path}", tuple(_parameters(endpoint, endpoint.path)))
    return (_adjusted(models, endpoint, route),)


def _operation_routes(endpoint: Endpoint, operation: Operation[Any, Any]) -> tuple[Route, Route]:
    media = {"text/csv": answers.csv_of(operation)} if operation.csv else {}
    parameters = (_SESSION, _KEY, _REVISION, _SECRET, _LABEL) if endpoint.kind == "mutation" else (_SESSION,)
    in_session = f"/v1/sessions/{{id}}/{endpoint.path}"
    return (
        Route("POST", f"/v1/{endpoint.path}", other_media=media),
        Route("POST", in_session, parameters, id_suffix="InSession", other_media=media),
    )


def _parameters(endpoint: Endpoint, path: str) -> Iterator[Parameter]:
    if endpoint.arguments is None:
        return
    for name in map(to_camel, endpoint.arguments.model_fields):
        if name == "session" and issubclass(endpoint.arguments, OfSession):
            yield from (_SESSION, _KEY, _REVISION) if endpoint.kind == "mutation" else (_SESSION,)
        elif f"{{{name}}}" in path:
            yield Parameter(name, "path", name)
        elif name in _HEADERS:
            yield Parameter(name, "header", _HEADERS[name])
        else:
            yield Parameter(name, "query", name)


def _adjusted(models: SessionModels, endpoint: Endpoint, route: Route) -> Route:
    match endpoint.id:
        case "sessionCreate":
            return replace(route, status=201)
        case "session":
            return replace(route, answer=answers.tagged_session)
        case "sessionRenew":
            return replace(route, parameters=(_SESSION,))
        case "sessionDelete":
            return replace(route, method="DELETE", parameters=(_SESSION, _REVISION))
        case "movePlay":
            return replace(route, parameters=(*route.parameters, _SECRET))
        case "sessionEventPage":
            return replace(route, other_media={"text/event-stream": answers.stream_events})
        case "sessionExport":
            return replace(route, answer=files.download, reply=models.export)
        case "sessionImport":
            file = models.export
            return replace(route, status=201, answer=files.upload, body=file, example=EXAMPLE_FILE)
    return route
