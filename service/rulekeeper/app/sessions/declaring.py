"""Declaring the reads and the changes of a session."""

from collections.abc import Callable
from typing import Any

from rulekeeper.app.endpoints import Endpoint, Handler, declare
from rulekeeper.app.payload_types import session_payload_type
from rulekeeper.app.sessions.arguments import EXAMPLE_ID
from rulekeeper.engine import Json, Model
from rulekeeper.sessions import SessionModels

TAG = "sessions"


def session_query(
    name: str, path: str, reply: Any, example: Json | None = None
) -> Callable[[Handler], Endpoint]:
    """A read. The handler's `arguments` are a `SessionId`, or a subclass whose own fields `example` shows."""
    return declare(name, path, reply, tag=TAG, example={"id": EXAMPLE_ID, **(example or {})})


def session_mutation(
    name: str,
    path: str,
    result: type[Model],
    takes: type[Model] | None = None,
    example: Json | None = None,
    *,
    logged_in: SessionModels | None = None,
    gm_only: bool = False,
) -> Callable[[Handler], Endpoint]:
    """A change, whose handler returns `{"result": …}`, with `"event"` and `"changes"` if it is logged.

    `takes` is its input, of which `example` is one. The handler's `arguments` are an `OfSession`,
    unless the path names no session.
    """
    examples: Json = {"session": {"id": EXAMPLE_ID}} if "{id}" in path else {}
    if takes:
        examples["input"] = example
    return declare(
        name,
        path,
        session_payload_type(name, result, logged_in),
        kind="mutation",
        tag=TAG,
        input=takes,
        has_user_errors=True,
        example=examples,
        gm_only=gm_only,
    )
