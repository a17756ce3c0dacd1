"""`/openapi.json`: the whole document, or that of one game, in either version."""

from collections.abc import Collection
from functools import cache
from urllib.parse import parse_qsl, quote

import orjson
from starlette.responses import Response

from rulekeeper.api.contract import OPENAPI_VERSIONS, Contract
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.http.router import View
from rulekeeper.engine import fold, nearest
from rulekeeper.errors import ErrorCode, Refusal


def openapi_view(contract: Contract) -> View:
    @cache
    def document(system: str | None, version: str) -> bytes:
        return orjson.dumps(contract.openapi_for(system, version))

    async def view(request: HttpRequest, in_path: dict[str, str]) -> Response:
        request.caller.operation = "page"
        query = dict(parse_qsl(request.scope["query_string"].decode("latin-1")))
        system = _choice(query, "system", contract.catalog.systems)
        body = document(system, _choice(query, "openapi", OPENAPI_VERSIONS) or "3.1")
        if request.prefix:
            body = b'%b,"servers":%b}' % (body[:-1], orjson.dumps([{"url": quote(request.prefix)}]))
        return Response(body, media_type="application/json", headers={"x-content-type-options": "nosniff"})

    return view


def _choice(query: dict[str, str], name: str, options: Collection[str]) -> str | None:
    if name not in query:
        return None
    if (value := fold(query[name])) in options:
        return value
    message = f"{name}: Give one of {', '.join(options)}."
    raise Refusal(ErrorCode.INVALID_INPUT, message, name, suggestion=nearest(value, options))
