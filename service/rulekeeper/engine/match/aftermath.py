"""Taking back the end of a round or a fight, when the roll that led to it is made again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import orjson

from rulekeeper.engine.data.encounter import Aftermath, Encounter
from rulekeeper.engine.data.models import Json, Model
from rulekeeper.engine.data.roles import actor_in, with_sheets
from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.match.state import State
from rulekeeper.engine.rules.operations import Operation

In = TypeVar("In", bound=Model)


def aftermath_of(
    actor_id: str,
    before: Encounter,
    after: Encounter | None,
    sheets_before: Mapping[str, Sheet],
    sheets_after: Mapping[str, Sheet],
) -> Aftermath:
    changes: dict[str, list[Json]] = {}
    for sheet_id in before.sheet_ids:
        old, new = sheets_before.get(sheet_id), sheets_after.get(sheet_id)
        if old is not new and old and new:
            changed = old.fields_unlike(new)
            changes[sheet_id] = [each.model_dump(mode="json", include=changed) for each in (old, new)]
    return Aftermath(sheet_id=actor_id, before=before, after=after, changes=orjson.dumps(changes).decode())


def rewound_for(state: State, operation: Operation[In, Any], request: In) -> tuple[State, In]:
    """The state on which an action is made, and its request there. Only one that `redoes` goes back."""
    aftermath = state.aftermath
    if not (operation.redoes and aftermath and aftermath.after == state.encounter):
        return state, request
    actor = actor_in(request)
    if actor is None or actor.id != aftermath.sheet_id or any(each.turn_of for each in state.requests):
        return state, request
    sheets = _sheets_before(aftermath, state.sheets)
    if sheets is None:
        return state, request
    earlier = replace(state, sheets=sheets, encounter=aftermath.before, aftermath=None)
    return earlier, with_sheets(request, sheets)


def _sheets_before(aftermath: Aftermath, now: Mapping[str, Sheet]) -> dict[str, Sheet] | None:
    """None if a fighter is gone, or something that the aftermath changed has changed again."""
    if not now.keys() >= set(aftermath.before.sheet_ids):
        return None
    sheets = dict(now)
    try:
        for sheet_id, (before, after) in orjson.loads(aftermath.changes).items():
            json = now[sheet_id].as_json()
            if json | after != json:
                return None
            sheets[sheet_id] = type(now[sheet_id]).model_validate(json | before)
    except (ValueError, TypeError, LookupError, AttributeError):  # An imported file can hold any text here.
        return None
    return sheets
