"""Asking another seat for a roll or a consent, and taking that back."""

from collections.abc import Sequence
from typing import Any

import orjson
from pydantic import Field

from rulekeeper.engine import Model, Rolling, Sheet, SheetId
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.data.roles import actor_in, sheets_in
from rulekeeper.engine.match.state import AskedRoll
from rulekeeper.engine.rules.operations import require_distinct_sheets
from rulekeeper.engine.rules.payloads import summarize
from rulekeeper.engine.rules.trials import Trial
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.actions.inputs import OperationCall, read_input
from rulekeeper.sessions.play.asking import require_room
from rulekeeper.sessions.play.commands.editing import remove_sheet
from rulekeeper.sessions.play.commands.seating import require_action
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventKind
from rulekeeper.sessions.play.state.matches import encounter_state
from rulekeeper.sessions.play.state.seats import OperationId, forbidden
from rulekeeper.sessions.play.state.situation import RequestKind, SessionRequest, StoredRequest
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import request_for


class ConsentRequestInput(Model):
    """The consent to ask for."""

    sheet_id: SheetId
    """The sheet that would pay, which another seat owns."""
    operation: OperationId | None = None
    """The only action that it would be good for, by its GraphQL name. Without it, any."""


class RequestWithdrawInput(Model):
    """The request to close."""

    request_id: str = Field(min_length=1, max_length=20)
    """Its id."""


class RequestResult(Model):
    """A request that was made or closed."""

    request: SessionRequest
    """The request."""


def request_roll(snapshot: Snapshot, data: Any) -> Change:
    """Ask the holder of a sheet for a roll. They get due moves that keep all that you set. For the GM."""
    snapshot.require_gm("ask for a roll")
    call = _call_in(snapshot, data)
    terms: Any = parse(snapshot.models.roll_request, data, snapshot.sheets(call.sheet_ids) if call else {})
    assert call, "an input that parses has one action"
    operation, (request, _) = call.operation, read_input(snapshot, call)
    where = f"request.{operation.id}"
    if isinstance(request, Rolling) and (request.seed is not None or request.faces is not None):
        raise forbidden("A request takes no seed or faces, since whoever answers it rolls.", where)
    if any(sheet.id is None for sheet in sheets_in(request)):
        raise Refusal(ErrorCode.RULE_VIOLATION, "A request names the session's sheets by their ids.", where)
    roller = actor_in(request) or (terms.sheet_id and snapshot.find_sheet(terms.sheet_id, "sheetId"))
    if not roller:
        message = "This action names no acting sheet, so say whose holder is to roll."
        raise Refusal(ErrorCode.RULE_VIOLATION, message, "sheetId")
    require_distinct_sheets(request)
    Trial(operation, request)
    change, taker = Change(snapshot), operation.turn_taker(request)
    state = encounter_state(change)
    has_turn = taker and state and state.round and taker.id in state.round.turn
    turn_of = taker.id if taker and state and has_turn and not state.holding_turn(taker.id) else None
    return ask(
        change, [AskedRoll.of(operation, request, roller, turn_of=turn_of)], terms.label, snapshot.seat.id
    )


def _call_in(snapshot: Snapshot, data: Any) -> OperationCall | None:
    """The action in an input that has not been checked yet."""
    keyed = data.get("request") if isinstance(data, dict) else None
    for name, inner in keyed.items() if isinstance(keyed, dict) else ():
        if inner is not None and name in snapshot.models.catalog.operations:
            return OperationCall.of(snapshot.models.catalog.operations[name], inner)
    return None


def ask(change: Change, rolls: Sequence[AskedRoll], label: str | None, asker_id: str) -> Change:
    """Open a request for each roll. One that is passed on to a second party keeps its `asker_id`."""
    snapshot, opened, summaries = change.snapshot, [], []
    for index, roll in enumerate(rolls):
        named = snapshot.sheets(roll.named)
        snapshot.require_on_stage(named.values())
        stored_input = orjson.dumps(_as_input(roll.request(named)))
        caps.REQUEST_BYTES.check(len(stored_input))
        asked = StoredRequest(
            id=f"{_new_id(snapshot)}.{index}" if index else _new_id(snapshot),
            kind=RequestKind.ROLL,
            sheet_id=roll.sheet_id,
            seat_id=asker_id,
            operation=roll.operation.id if roll.operation else None,
            text=summarize(f"{label}: {roll.text}" if label else roll.text, []),
            input=stored_input.decode(),
            named=roll.named,
            label=label,
            is_reply=roll.is_reply,
            turn_of=roll.turn_of,
        )
        opened.append(asked)
        summaries.append(f"{named[roll.sheet_id].name} is asked to roll. {asked.text}.")
    return _open(change, opened, " ".join(summaries))


def _as_input(value: Any) -> Any:
    """A request as a client would send it in a session."""
    if isinstance(value, Sheet) and value.id:
        return {"id": value.id}
    if isinstance(value, Model):
        fields = type(value).model_fields
        return {
            fields[name].alias or name: _as_input(item)
            for name, item in value
            if item != fields[name].default
        }
    return list(map(_as_input, value)) if isinstance(value, tuple) else value


def request_consent(snapshot: Snapshot, request: ConsentRequestInput) -> Change:
    """Ask the owner of a sheet for leave to spend from it once. They get due moves to grant or decline."""
    snapshot.require_player()
    require_action(snapshot, request.operation)
    seat, sheet = snapshot.seat, snapshot.find_sheet(request.sheet_id, "sheetId")
    if seat.owns(sheet.id):
        raise Refusal(ErrorCode.RULE_VIOLATION, f"This seat needs no consent for {sheet.name}.", "sheetId")
    change = Change(snapshot)
    change.close_consent_requests(seat.id, request.sheet_id)
    asked = StoredRequest(
        id=_new_id(snapshot),
        kind=RequestKind.CONSENT,
        sheet_id=request.sheet_id,
        seat_id=seat.id,
        operation=request.operation,
        text=summarize(f"{seat.name} asks to spend from {sheet.name}", []),
        named=(request.sheet_id,),
    )
    return _open(change, [asked], f"{asked.text}.")


def withdraw(snapshot: Snapshot, request: RequestWithdrawInput) -> Change:
    """Close a request unanswered. For the GM, the seat that asked, or one that declines a consent.

    A brought sheet that was waiting for the GM's yes leaves the session.
    """
    snapshot.require_player()
    seat, change = snapshot.seat, Change(snapshot)
    asked = snapshot.situation.request(request.request_id)
    if asked is None:
        raise Refusal(ErrorCode.NOT_FOUND, "No request with this id is open.", "requestId")
    declines = asked.kind is RequestKind.CONSENT and seat.owns(asked.sheet_id)
    if not (seat.is_gm or seat.id == asked.seat_id or declines):
        raise forbidden("Only the GM, or the seat that asked, may withdraw this.", "requestId")
    change.close_request(asked.id)
    if asked.kind is RequestKind.SHEET:
        declines = seat.is_gm
        is_in_play = any(each.names(asked.sheet_id) for each in snapshot.seats().values())
        if not (asked.input or is_in_play):
            remove_sheet(change, asked.sheet_id)
    summary = f"{'Declined' if declines else 'Withdrawn'}: {asked.text}."
    return change.log(
        {"kind": EventKind.REQUEST_WITHDRAWN, "summary": summary, "request": request_for(asked)}
    )


def _new_id(snapshot: Snapshot) -> str:
    """Two requests cannot be made at one revision, since each changes what the other read."""
    return str(snapshot.revision + 1)


def _open(change: Change, asked: Sequence[StoredRequest], summary: str) -> Change:
    requests = change.situation.requests
    require_room(requests, asked[0].seat_id, len(asked))
    change.put_situation(requests=(*requests, *asked))
    return change.log({"kind": EventKind.REQUESTED, "summary": summary, "request": request_for(asked[0])})
