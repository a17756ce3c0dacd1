"""Answering an endpoint over REST."""

from time import perf_counter

from starlette.responses import Response

from rulekeeper import tracing
from rulekeeper.api.http.bodies import COSTLY_BYTES, decode_json, read_body
from rulekeeper.api.http.problems import problem
from rulekeeper.api.http.replies import JsonReply
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.http.router import View
from rulekeeper.api.rest.parameters import ArgumentReader
from rulekeeper.api.rest.routes import Route
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.shapes import Shapes
from rulekeeper.engine.data.parsing import parse_if_clean


def rest_view(shapes: Shapes, endpoint: Endpoint, route: Route) -> View:
    reader = ArgumentReader(shapes, endpoint, route)
    is_query, is_stateless = endpoint.kind == "query", endpoint.operation and not route.needs_token

    async def answer(request: HttpRequest, in_path: dict[str, str]) -> Response:
        if is_query:
            request.watch_for_disconnect()
        arguments, data = reader.read(request, in_path), None
        if route.answer:
            return await route.answer(request, arguments)
        if endpoint.input:
            body = await read_body(request) or b"{}"
            is_quick = is_stateless and len(body) <= COSTLY_BYTES
            data = (is_quick and parse_if_clean(endpoint.input, body)) or decode_json(body)
        for media_type, answer_as in route.other_media.items():
            request.reply_headers.append((b"vary", b"Accept"))
            if request.accepts(b"accept", media_type):
                return await answer_as(request, arguments, data)
        return JsonReply(await endpoint.handle(request.caller, arguments, data), route.status)

    @tracing.rest_operation
    async def view(request: HttpRequest, in_path: dict[str, str]) -> Response:
        caller, started = request.caller, perf_counter()
        caller.operation = endpoint.id
        try:
            caller.admit()
            reply = await caller.usage.measured(answer(request, in_path))
            caller.hold_reply(len(getattr(reply, "body", b"")), can_refuse=is_query)
            return reply
        except Exception as error:
            return problem(request, error)
        finally:
            caller.service.metrics.record(endpoint.id, "rest", caller.outcome, perf_counter() - started)

    return view
