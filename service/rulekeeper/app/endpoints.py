"""An endpoint: one thing that the service answers, declared once for every transport."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, get_type_hints

from rulekeeper.app.caller import Caller
from rulekeeper.engine import Json, Model, Operation

Handler = Callable[[Caller, Any, Any], Awaitable[Any]]
"""Takes the caller, the parsed arguments and the raw input. Returns JSON, or for a subscription an async
generator of it. The arguments are None if there are none, and the handler parses the input itself."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Endpoint:
    """GraphQL makes a root field of it, and REST one route or two."""

    id: str
    kind: Literal["query", "mutation", "subscription"] = "query"
    tag: str
    description: str
    handle: Handler
    reply: Any
    """A model, or a tuple of one."""
    path: str | None = None
    """Its place among the resources, with arguments in braces: `sessions/{id}/events`."""
    input: type[Model] | None = None
    """What it works on."""
    arguments: type[Model] | None = None
    """What it takes beside the input, such as the session."""
    has_user_errors: bool = False
    """Whether GraphQL adds `userErrors` to the reply. Without it, every refusal goes to `errors`."""
    example: Json = field(default_factory=dict)
    """The arguments of a working call, `input` among them."""
    operation: Operation[Any, Any] | None = None
    """The action or calculation of a game that it runs."""
    gm_only: bool = False
    """In a session, only the GM may call it."""
    gm_decides: bool = False
    """In a strict session, only the GM may call it, or ask a player to."""


def declare(name: str, path: str | None, reply: Any, **fields: Any) -> Callable[[Handler], Endpoint]:
    """Make an endpoint of a handler, whose docstring describes it and whose signature types its arguments."""

    def endpoint_of(handle: Handler) -> Endpoint:
        arguments = get_type_hints(handle)["arguments"]
        return Endpoint(
            id=name,
            description=inspect.getdoc(handle) or "",
            handle=handle,
            reply=reply,
            path=path,
            arguments=arguments if issubclass(arguments, Model) else None,
            **fields,
        )

    return endpoint_of
