"""The one way in for a transport, and the one choice between a stateless call, a session and the pool."""

from contextlib import suppress
from time import perf_counter
from typing import Any

from rulekeeper import tracing
from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.pool import Calculation
from rulekeeper.app.sessions.arguments import SessionReference, context_in
from rulekeeper.engine import Json, Operation
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.rules.operations import OperationKind
from rulekeeper.limits import TooHeavy

_LIGHT_WORK_OVER_LIMIT = 2_000
"""For a client that is over its limit on time, all but the lightest calculations go to the pool."""


@tracing.operation
async def call(caller: Caller, endpoint: Endpoint, arguments: Json) -> Any:
    """The reply of an endpoint to its arguments, `input` among them. Raises only `Refusal`."""
    started, has_failed = perf_counter(), False
    caller.operation = endpoint.id
    others = dict(arguments)
    data = others.pop("input", None) or {}
    try:
        caller.usage.admit_field()
        parsed = None
        if endpoint.arguments and (others or not endpoint.operation):
            parsed = parse(endpoint.arguments, others)
        return await caller.usage.measured(endpoint.handle(caller, parsed, data))
    except Exception as error:
        has_failed = True
        # In a variable, the refusal and this frame would hold each other: see `release_frames`.
        raise caller.refusal_for(error) from None
    finally:
        outcome = caller.outcome if has_failed else "OK"
        caller.service.metrics.record(endpoint.id, caller.transport, outcome, perf_counter() - started)


async def run_operation(
    caller: Caller,
    operation: Operation[Any, Any],
    data: Any,
    session: SessionReference | None = None,
    *,
    as_csv: bool = False,
) -> Any:
    """The payload of a game's action or calculation, or the calculation's CSV."""
    if operation.kind is OperationKind.ACTION:
        if session:
            return await caller.sessions.act(context_in(caller, session), operation, data, caller.budget)
        return operation.answer(operation.parse(data), caller.budget)
    if session:
        request, public = await caller.sessions.prepare(context_in(caller, session), operation, data)
    else:
        request, public = operation.parse(data), False
    calculation = Calculation(
        caller.service.catalog.systems[operation.system], operation.name, request, as_csv, public
    )
    if caller.usage.is_over_limit:
        caller.budget.light_work = min(caller.budget.light_work, _LIGHT_WORK_OVER_LIMIT)
    work = caller.budget.work
    with suppress(TooHeavy):
        return calculation.run(caller.budget)
    caller.budget.work = work
    pool = caller.service.pool
    return await caller.unless_gone(pool.run(calculation.run, caller.budget, caller.client.name))
