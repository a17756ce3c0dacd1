"""The spans. Like the logs, they hold no URL, body, token, Redis key or message of an exception."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, wraps
from importlib.metadata import version
from typing import Any

from opentelemetry import context, propagate, trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer
from structlog.typing import EventDict, WrappedLogger

from rulekeeper.errors import Refusal

Json = dict[str, Any]
Traced = Callable[..., Awaitable[Any]]

_PROBES = ("/healthz", "/readyz", "/metrics")
_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS")
_OUR_FAILURES = ("FAULT", "UNAVAILABLE")


@cache
def _tracer() -> Tracer:
    """Made when first needed, so that only a process that serves has an exporter. It flushes at exit."""
    ours = Resource.create({"service.name": "rulekeeper", "service.version": version("rulekeeper")})
    provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider.get_tracer("rulekeeper")


def _span(name: str, kind: SpanKind = SpanKind.INTERNAL) -> AbstractContextManager[Span]:
    return _tracer().start_as_current_span(
        name, kind=kind, record_exception=False, set_status_on_exception=False
    )


def requests(app: Traced) -> Traced:
    async def traced(scope: Json, receive: Traced, send: Traced) -> None:
        if scope["type"] == "lifespan" or scope["path"].endswith(_PROBES):
            await app(scope, receive, send)
            return
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        token = context.attach(propagate.extract(headers))
        try:
            if scope["type"] == "http":
                await _request(app, scope, receive, send)
            else:
                # A WebSocket can last for hours, so only its operations get spans.
                await app(scope, receive, send)
        finally:
            context.detach(token)

    return traced


async def _request(app: Traced, scope: Json, receive: Traced, send: Traced) -> None:
    async def note_status(message: Json) -> None:
        if message["type"] == "http.response.start":
            span.set_attribute("http.response.status_code", message["status"])
            if message["status"] >= 500:
                span.set_status(StatusCode.ERROR)
        await send(message)

    known = scope["method"] in _METHODS
    with _span(scope["method"] if known else "HTTP", SpanKind.SERVER) as span:
        span.set_attribute("http.request.method", scope["method"] if known else "_OTHER")
        span.set_attribute("url.scheme", scope.get("scheme", "http"))
        await app(scope, receive, note_status)


def route(view: Traced, template: str) -> Traced:
    @wraps(view)
    async def traced(request: Any, *others: Any) -> Any:
        span, path = trace.get_current_span(), request.prefix + template
        span.set_attribute("http.route", path)
        span.update_name(f"{request.scope['method']} {path}")
        return await view(request, *others)

    return traced


def operation(call: Traced) -> Traced:
    @wraps(call)
    async def traced(caller: Any, endpoint: Any, *others: Any) -> Any:
        with _span(endpoint.id) as span:
            try:
                reply = await call(caller, endpoint, *others)
            except Refusal:
                _describe(span, caller, caller.outcome)
                raise
            _describe(span, caller, "OK")
            return reply

    return traced


def rest_operation(view: Traced) -> Traced:
    @wraps(view)
    async def traced(request: Any, *others: Any) -> Any:
        with _span("rest") as span:
            reply = await view(request, *others)
            span.update_name(request.caller.operation)
            _describe(span, request.caller, request.caller.outcome)
            return reply

    return traced


def _describe(span: Span, caller: Any, outcome: str) -> None:
    span.set_attribute("rulekeeper.transport", caller.transport)
    span.set_attribute("rulekeeper.request_id", caller.request_id)
    span.set_attribute("rulekeeper.outcome", outcome)
    if outcome in _OUR_FAILURES:
        span.set_status(StatusCode.ERROR)


def redis_call(send: Traced) -> Traced:
    @wraps(send)
    async def traced(self: Any, command: Sequence[Any], *others: Any, **options: Any) -> Any:
        if not trace.get_current_span().is_recording():
            # Work in the background, such as a sample each second, would begin a trace with every call.
            return await send(self, command, *others, **options)
        with _span(command[0], SpanKind.CLIENT) as span:
            span.set_attributes({"db.system.name": "redis", "db.operation.name": command[0]})
            try:
                return await send(self, command, *others, **options)
            except BaseException as error:
                span.set_attribute("error.type", type(error).__name__)
                # A script that Redis has not seen yet is simply sent in full.
                if type(error).__name__ != "NoScriptError":
                    span.set_status(StatusCode.ERROR)
                raise

    return traced


def add_trace_id(_: WrappedLogger, method: str, entry: EventDict) -> EventDict:
    current = trace.get_current_span().get_span_context()
    if current.is_valid:
        entry["trace_id"] = trace.format_trace_id(current.trace_id)
        entry["span_id"] = trace.format_span_id(current.span_id)
    return entry
