"""OpenTelemetry traces, which the standard OTEL_* variables turn on.

The hooks are chosen once, on import. With tracing off, each gives back the very function that it is given,
and OpenTelemetry is not imported.
"""

import os
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def _variable(*names: str) -> str:
    """The first of these that is set."""
    return next(filter(None, (os.environ.get(f"OTEL_{name}", "").strip().lower() for name in names)), "")


def _load() -> tuple[Any, str | None]:
    """The module of spans, if tracing is on. Or else why not, if the operator asked for it."""
    exporter = _variable("TRACES_EXPORTER")
    asked = exporter or _variable("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT")
    if not asked or exporter == "none" or _variable("SDK_DISABLED") == "true":
        return None, None
    protocol = _variable("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL")
    if exporter not in ("", "otlp") or protocol not in ("", "http/protobuf"):
        return None, "Tracing is off: the only exporter is otlp, and its only protocol is http/protobuf."
    try:
        from rulekeeper.tracing import spans
    except ModuleNotFoundError:
        return None, "Tracing is off: the OTEL_* variables need the extra, rulekeeper[otel]."
    return spans, None


_spans, WARNING = _load()
MIDDLEWARE = [_spans.requests] if _spans else []
LOG_PROCESSORS = [_spans.add_trace_id] if _spans else []


def route(view: F, template: str) -> F:
    """For the view of a route, which names the request's span after the template of its path."""
    return _spans.route(view, template) if _spans else view


def operation(call: F) -> F:
    """For the dispatcher's `call(caller, endpoint, arguments)`."""
    return _spans.operation(call) if _spans else call


def rest_operation(view: F) -> F:
    """For a REST view, which answers a refusal itself."""
    return _spans.rest_operation(view) if _spans else view


def redis_call(send: F) -> F:
    """For a method that sends one command, given as a sequence."""
    return _spans.redis_call(send) if _spans else send
