"""Errors as GraphQL carries them: in `errors`, with the code under `extensions`."""

import re
from typing import Any

from graphql import GraphQLError

from rulekeeper.app.caller import Caller
from rulekeeper.app.faults import release_frames
from rulekeeper.engine import nearest
from rulekeeper.errors import ErrorCode, Refusal

_OFFER = re.compile(r"(?P<opening> Did you mean (?:the enum value )?)(?P<names>(?:'\w+'(?:,? or |, )?)+)\?")
_TYPED = re.compile(r"""(?:field|Value|Unknown argument|Unknown type|value:) ['"]([^'"]*)""")


class BadRequest(Exception):
    """A request that fails before any field runs."""

    def __init__(self, *errors: GraphQLError) -> None:
        self.errors = [with_code(error) for error in errors]


class PersistedQueryNotFound(BadRequest):
    """Asks the client for the text of its query."""

    def __init__(self) -> None:
        extensions = {"code": "PERSISTED_QUERY_NOT_FOUND"}
        super().__init__(GraphQLError("PersistedQueryNotFound", extensions=extensions))


def with_code(error: GraphQLError) -> GraphQLError:
    """Give one of graphql-core's errors the code, field and suggestion that ours carry."""
    if not error.extensions:
        error.extensions = {"code": ErrorCode.INVALID_INPUT}
        if field := re.match(r"Variable '\$\w+' has invalid value at \.?([^:]+):", error.message):
            error.extensions["field"] = field[1]
        _narrow_suggestions(error, error.extensions)
        if len(error.message) > 1000:
            error.message = f"{error.message[:500]} … {error.message[-500:]}"
    return error


def _narrow_suggestions(error: GraphQLError, extensions: dict[str, Any]) -> None:
    """graphql-core offers up to five names that merely look alike. Keep the one that was meant, or none."""
    offer = _OFFER.search(error.message)
    if offer is None:
        return
    before, after = error.message[: offer.start()], error.message[offer.end() :]
    typed = _TYPED.search(before)
    suggestion = nearest(typed[1], re.findall(r"'(\w+)'", offer["names"])) if typed else None
    if suggestion:
        extensions["suggestion"] = suggestion
        before += f"{offer['opening']}'{suggestion}'?"
    error.message = before + after


def as_graphql_error(refusal: Refusal) -> GraphQLError:
    details = {
        key: value for key, value in refusal.as_json()[0].items() if key != "message" and value is not None
    }
    if refusal.code in (ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE):
        details["retryAfter"] = refusal.retry_after
    return GraphQLError(refusal.message, extensions=details)


def request_errors(caller: Caller, error: Exception) -> list[Any]:
    """The `errors` of a request that failed as a whole, counted in the metrics."""
    if isinstance(error, BadRequest):
        caller.outcome, errors = ErrorCode.INVALID_INPUT.value, error.errors
        for each in (error, *errors):
            release_frames(each)
    else:
        errors = [as_graphql_error(caller.refusal_for(error))]
    caller.service.metrics.record("none", "graphql", caller.outcome, 0)
    return [each.formatted for each in errors]
