"""The endpoints of the games: one for each operation and each lookup."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from rulekeeper.app.caller import Caller
from rulekeeper.app.dispatch import run_operation
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.payload_types import payload_type
from rulekeeper.app.sessions.arguments import InSession
from rulekeeper.engine import Operation
from rulekeeper.engine.rules.operations import Lookup, OperationKind
from rulekeeper.sessions import SessionModels


def game_endpoints(models: SessionModels) -> Iterator[Endpoint]:
    for system in models.catalog.systems.values():
        yield from (_operation_endpoint(each, models) for each in system.operations)
        yield from map(_lookup_endpoint, system.lookups)


def _operation_endpoint(operation: Operation[Any, Any], models: SessionModels) -> Endpoint:
    async def handle(caller: Caller, arguments: InSession | None, data: Any) -> Any:
        return await run_operation(caller, operation, data, arguments.session if arguments else None)

    description = operation.description
    if operation.gm_only:
        description += "\n\nIn a session, only the GM may call it."
    return Endpoint(
        id=operation.id,
        kind="mutation" if operation.kind is OperationKind.ACTION else "query",
        tag=operation.system,
        description=description,
        handle=handle,
        reply=payload_type(operation, models),
        path=operation.route,
        input=operation.input,
        arguments=InSession,
        has_user_errors=True,
        example={"input": operation.example},
        operation=operation,
        gm_only=operation.gm_only,
        gm_decides=operation.gm_decides,
    )


def _lookup_endpoint(lookup: Lookup) -> Endpoint:
    answer = cache(lookup.as_json)

    async def handle(caller: Caller, arguments: None, data: None) -> Any:
        return answer()

    return Endpoint(
        id=lookup.id,
        tag=lookup.system,
        description=lookup.description,
        handle=handle,
        reply=lookup.result,
        path=lookup.route,
    )
