"""Running a GraphQL request, whichever way it arrived."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, NamedTuple

import orjson
from cachetools import LRUCache
from graphql import ExecutionResult, GraphQLError, GraphQLResolveInfo, execute, subscribe

from rulekeeper.api.graphql.bounds import INTROSPECTED, INTROSPECTED_BESIDE
from rulekeeper.api.graphql.documents import Documents, Prepared
from rulekeeper.api.graphql.errors import BadRequest, with_code
from rulekeeper.api.graphql.schema import Context, GraphQLTypes
from rulekeeper.app.caller import Caller
from rulekeeper.engine import Json
from rulekeeper.engine.data.parsing import MOST_ERRORS
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Limit

INTROSPECTION_CACHE_BYTES = 32 * 2**20
_BYTES_PER_FIELD = 100
_SECONDS_PER_FIELD = 10e-6
"""Roughly, to charge for the standard executor, which works in tasks of its own or in a thread."""


class Request(NamedTuple):
    """A request that is ready to run."""

    prepared: Prepared
    variables: Json


class _OverLimit(BaseException):
    """Not an `Exception`, which the executor would turn into one error for each remaining field."""


class _Meter:
    """Counts fields, and bounds those that are introspected. Any other is bounded by its root field."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit
        self.fields = 0
        self.introspected = 0

    def resolve(
        self, resolve: Callable[..., Any], parent: Any, info: GraphQLResolveInfo[Any], /, **arguments: Any
    ) -> Any:
        self.fields += 1
        if info.parent_type.name.startswith("__"):
            self.introspected += 1
            if self.introspected > self.limit.value:
                raise _OverLimit
        return resolve(parent, info, **arguments)


def _part(body: Json, name: str, kind: type, noun: str) -> Any:
    value = body.get(name)
    if value is not None and not isinstance(value, kind):
        raise Refusal(ErrorCode.INVALID_INPUT, f"{name}: This must be {noun}.", name)
    return value


class Executor:
    """Uses a document's plan where it can, and graphql-core's executor otherwise."""

    def __init__(self, types: GraphQLTypes) -> None:
        self._schema = types.core
        self._documents = Documents(types)
        self._introspected: LRUCache[tuple[Any, ...], tuple[Json, int]] = LRUCache(
            INTROSPECTION_CACHE_BYTES, lambda entry: entry[1]
        )
        self._introspecting = asyncio.Lock()

    def read(self, caller: Caller, body: Any) -> Request:
        """Raises `Refusal` for a malformed request or one past a limit, and `BadRequest` for a bad query."""
        if not isinstance(body, dict):
            raise Refusal(
                ErrorCode.INVALID_INPUT, "A GraphQL request is one JSON object; batches are not taken."
            )
        query = _part(body, "query", str, "text")
        extensions = _part(body, "extensions", dict, "an object")
        name = _part(body, "operationName", str, "text")
        variables = _part(body, "variables", dict, "an object")
        if extensions and (persisted := _part(extensions, "persistedQuery", dict, "an object")):
            query = self._documents.persisted(query, persisted)
        if query is None:
            raise Refusal(ErrorCode.INVALID_INPUT, "query: This field is required.", "query")
        return Request(self._documents.prepare(query, name or None, caller.usage), variables or {})

    async def run(self, caller: Caller, request: Request) -> Json:
        """The reply to a query or a mutation."""
        prepared, variables = request
        caller.budget.work //= prepared.copies
        caller.usage.copies = prepared.copies
        if prepared.plan and (accepted := prepared.plan.inputs.accept(variables)) is not None:
            return await prepared.plan.run(caller, accepted)
        if prepared.introspects:
            return await self._introspect(caller, request)
        return await self.run_standard(caller, request)

    async def run_standard(self, caller: Caller, request: Request) -> Json:
        meter = _Meter(INTROSPECTED_BESIDE)
        try:
            return await self._execute(caller, request, meter)
        finally:
            caller.usage.charge(meter.fields * _SECONDS_PER_FIELD)

    async def _execute(self, caller: Caller, request: Request, meter: _Meter) -> Json:
        try:
            return _formatted(await self._start(execute, caller, request, middleware=[meter]))
        except _OverLimit:
            raise meter.limit.refusal() from None

    async def _introspect(self, caller: Caller, request: Request) -> Json:
        """The whole schema takes long enough to describe that it is done in a thread, and remembered."""
        place = request.prepared.operation.loc
        assert place
        key = place.source.body, place.start, orjson.dumps(request.variables)
        if key not in self._introspected:
            async with self._introspecting:
                if key not in self._introspected:
                    reply, fields = await self._introspect_in_thread(caller, request)
                    size = _BYTES_PER_FIELD * fields + 4 * len(key[0]) + len(key[2]) + 1000
                    self._introspected[key] = reply, size
        return self._introspected[key][0]

    async def _introspect_in_thread(self, caller: Caller, request: Request) -> tuple[Json, int]:
        """The reply, and the number of its fields."""
        caller.usage.admit_costly_work()
        meter = _Meter(INTROSPECTED)
        try:
            return await asyncio.to_thread(asyncio.run, self._execute(caller, request, meter)), meter.fields
        finally:
            caller.usage.charge(meter.fields * _SECONDS_PER_FIELD)

    async def stream(self, caller: Caller, request: Request) -> AsyncGenerator[bytes]:
        """The replies to an operation of any kind, as JSON."""
        if request.prepared.kind != "subscription":
            reply = orjson.dumps(await self.run(caller, request))
            caller.hold_reply(len(reply), can_refuse=request.prepared.kind == "query")
            yield reply
            return
        results = await self._start(subscribe, caller, request)
        if isinstance(results, ExecutionResult):
            yield orjson.dumps(_formatted(results))
            return
        async with aclosing(results):
            try:
                async for result in results:
                    yield orjson.dumps(_formatted(result))
            except GraphQLError as error:
                yield orjson.dumps({"data": None, "errors": [error.formatted]})

    async def _start(
        self, function: Callable[..., Any], caller: Caller, request: Request, **options: Any
    ) -> Any:
        name = request.prepared.operation.name
        result = function(
            self._schema,
            request.prepared.document,
            context_value=Context(caller, asyncio.Lock()),
            variable_values=request.variables,
            operation_name=name and name.value,
            max_coercion_errors=MOST_ERRORS,
            **options,
        )
        return await result if inspect.isawaitable(result) else result


def _formatted(result: ExecutionResult) -> Json:
    errors = result.errors or []
    if result.data is None and not any(error.path for error in errors):
        raise BadRequest(*errors)
    reply: Json = {"data": result.data}
    return {**reply, "errors": [with_code(error).formatted for error in errors]} if errors else reply
