"""An endpoint's arguments, as REST carries them in the path, the query and headers."""

import re
from typing import Any
from urllib.parse import parse_qsl

from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.rest.routes import Parameter, Route
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.shapes import Shapes, without_null
from rulekeeper.engine import Json, Model, nearest
from rulekeeper.engine.data.parsing import parse
from rulekeeper.errors import ErrorCode, Refusal

_INTEGER = re.compile(r'(?:W/)?"?(-?[0-9]{1,18})(?:-[0-9]+(?="))?"?')
"""If-Match takes a session's ETag: a number in quotes, perhaps after W/ and before an expiry."""
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])+)"')


def shape_of(shapes: Shapes, endpoint: Endpoint, parameter: Parameter) -> Json:
    assert endpoint.arguments
    shape = shapes.of_input(endpoint.arguments)
    for step in parameter.argument.split("."):
        shape = shapes.resolve(shape)["properties"][step]
    return without_null(shape)[0]


def _unquoted(text: str) -> str:
    """The draft standard writes an Idempotency-Key as a string of RFC 8941: in quotes, with escapes."""
    quoted = _QUOTED.fullmatch(text)
    return re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else text


def _typed(text: str, kind: str | None) -> Any:
    if kind == "integer" and (match := _INTEGER.fullmatch(text.strip())):
        return int(match[1])
    if kind == "boolean":
        return {"true": True, "false": False}.get(text.lower(), text)
    return text


class ArgumentReader:
    """Reads the arguments of one route."""

    def __init__(self, shapes: Shapes, endpoint: Endpoint, route: Route) -> None:
        self._model = endpoint.arguments
        self._names = {each.argument: each.name for each in route.parameters}
        self._in_query = {each.name for each in route.parameters if each.place == "query"}
        self._readers = [
            (
                each,
                each.name.lower().encode(),
                each.argument.split("."),
                shape_of(shapes, endpoint, each).get("type"),
            )
            for each in route.parameters
        ]

    def read(self, request: HttpRequest, in_path: dict[str, str]) -> Model | None:
        query = self._query(request) if request.scope["query_string"] else {}
        if not (self._readers and self._model):
            return None
        arguments: Json = {}
        for parameter, header, (*parents, name), kind in self._readers:
            if parameter.place == "header":
                text = request.header(header) if header in request.headers else None
            else:
                text = (in_path if parameter.place == "path" else query).get(parameter.name)
            if text is not None and (header, text) != (b"if-match", "*"):
                holder = arguments
                for parent in parents:
                    holder = holder.setdefault(parent, {})
                holder[name] = _unquoted(text) if header == b"idempotency-key" else _typed(text, kind)
        try:
            return parse(self._model, arguments)
        except Refusal as refusal:
            for each in (refusal, *refusal.others):
                if wire_name := self._names.get(each.field or ""):
                    each.message = wire_name + each.message.removeprefix(each.field or "")
                    each.field = wire_name
            raise

    def _query(self, request: HttpRequest) -> dict[str, str]:
        query: dict[str, str] = {}
        for name, value in parse_qsl(
            request.scope["query_string"].decode("utf-8", "replace"), keep_blank_values=True
        ):
            if name not in self._in_query:
                message = f"{name[:100]}: There is no such query parameter."
                raise Refusal(
                    ErrorCode.INVALID_INPUT, message, name[:100], suggestion=nearest(name, self._in_query)
                )
            if name in query:
                raise Refusal(ErrorCode.INVALID_INPUT, f"{name}: Give this parameter once.", name)
            query[name] = value
        return query
