"""Any action or calculation of any game, in a session."""

from typing import Any, cast

from rulekeeper.dice import Die, GivenFaces, RolledDice
from rulekeeper.engine import Model, Operation, Rolling, Sheet, Table
from rulekeeper.engine.data.marks import marked
from rulekeeper.engine.data.models import Json
from rulekeeper.engine.data.roles import is_hidden, sheets_in
from rulekeeper.engine.match.state import AskedRoll
from rulekeeper.engine.rules.payloads import action_payload, dice_json, steps_json, summarize
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget
from rulekeeper.sessions.play.actions import permissions
from rulekeeper.sessions.play.actions.adopting import adopt
from rulekeeper.sessions.play.actions.fair import FairDice
from rulekeeper.sessions.play.actions.inputs import OperationCall, read_input
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventBody, EventKind, Visibility
from rulekeeper.sessions.play.state.matches import MatchStep
from rulekeeper.sessions.play.state.seats import Consent
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import refusal_for

_REFUSED = "The action was refused after its dice were drawn."


def play(snapshot: Snapshot, call: OperationCall, budget: Budget) -> Change:
    """Run an action that a seat called by its name."""
    operation, change = call.operation, Change(snapshot)
    permissions.check_caller(snapshot, operation)
    request, _ = read_input(snapshot, call)
    permissions.check_dice(snapshot, request)
    consents = permissions.check_input(snapshot, operation, request)
    permissions.check_turn(change, operation, request)
    taker, change.label = operation.turn_taker(request), snapshot.context.label
    turn_of = taker.id if taker else None
    strict = not snapshot.seat.is_gm and permissions.is_strict_for(snapshot, request)
    perform(change, operation, request, budget, consents=consents, turn_of=turn_of, strict=strict)
    permissions.check_outcome(change, operation, request)
    return change


def perform(
    change: Change,
    operation: Operation[Any, Any],
    request: Model,
    budget: Budget,
    *,
    consents: list[Consent],
    turn_of: str | None,
    answers: AskedRoll | None = None,
    strict: bool = False,
) -> Change:
    """Run an action that the seat may make. One that `answers` a request needs no hold on a shared sheet."""
    snapshot = change.snapshot
    if operation.creates:
        permissions.check_room_for_sheet(snapshot)
    is_secret = _is_off_stage(snapshot, request) or snapshot.context.secret
    seat, faces = snapshot.seat, request.faces if isinstance(request, Rolling) else None
    dice = (
        FairDice(snapshot.header.secret, seat.id, seat.entropy, seat.rolls, budget)
        if faces is None
        else RolledDice(GivenFaces(faces), budget)
    )
    table, step = Table(dice, budget), MatchStep(change, operation, request)
    table.concealed, table.strict, request = is_secret, strict, step.request
    table.permit = None if answers else permissions.permit(seat)
    try:
        step.check()
        result = operation.run(table, request)
        dice.source.finish()
    except Refusal as refusal:
        _check_faces(snapshot, table, faces)
        if faces is not None or not dice.rolled:
            raise refusal_for(seat, snapshot.models, refusal, concealed=table.concealed) from None
        # These dice are spent, or a call that is made to fail would be a way to peek at the next roll.
        event: EventBody = {
            "kind": EventKind.REFUSAL,
            "summary": summarize(_REFUSED, dice.rolled),
            "dice": dice_json(dice.rolled),
            "diceSource": dice.source.kind,
            "steps": [],
            "error": refusal.as_json()[0],
        }
        table.public_headline, table.steps = _REFUSED, []
    else:
        _check_faces(snapshot, table, faces)
        if operation.creates:
            result = adopt(change, operation, request, result, table, in_secret=is_secret)
        for _, _, sheet in marked(result, Sheet):
            table.concealed = table.concealed or is_hidden(sheet)
        change.use_consents(consents)
        step.keep(result, turn_of, answers)
        payload = action_payload(table, dice, result)
        change.note_json(result, payload["result"])
        event = cast(
            EventBody, {"kind": EventKind.ACTION, **payload, "result": {operation.id: payload["result"]}}
        )
    event["operation"], change.named = operation.id, [each.id for each in sheets_in(request) if each.id]
    # A concealed action always counts as a roll, since whether an opponent rolled may itself be a secret.
    if faces is None and (dice.rolled or table.concealed):
        event["proof"] = _count_roll(change, dice.rolled)
    _mark_secrecy(event, table, dice.rolled, is_secret=is_secret)
    return change.log(event)


def _is_off_stage(snapshot: Snapshot, request: Model) -> bool:
    """An action on sheets that are off stage is secret. It may touch no other, which could remember them."""
    if not snapshot.situation.off_stage:
        return False
    stored = [sheet for sheet in sheets_in(request) if sheet.id]
    unknown = [sheet for sheet in stored if sheet.id in snapshot.situation.off_stage]
    if 0 < len(unknown) < len(stored):
        message = f"{unknown[0].name} is off stage. Bring it on before it meets a sheet that players know of."
        raise Refusal(ErrorCode.RULE_VIOLATION, message)
    return bool(unknown)


def _check_faces(snapshot: Snapshot, table: Table, faces: object) -> None:
    """Which faces fit, and how many are needed, would give hidden figures away."""
    if faces is not None and table.concealed:
        snapshot.require_gm("give faces for an action that involves something hidden", "faces")


def _count_roll(change: Change, dice: list[Die]) -> Json:
    """Move the seat's counter on, and give the proof of this roll."""
    seat = change.seat
    change.put_seat(seat.model_copy(update={"rolls": seat.rolls + 1}))
    proof = {"commitment": change.header.commitment, "entropy": seat.entropy, "counter": seat.rolls}
    return {**proof, "ownDice": sum(not die.secret for die in dice)}


def _mark_secrecy(event: EventBody, table: Table, dice: list[Die], *, is_secret: bool) -> None:
    """Add what the filter needs to know to show this action to players."""
    if opposed := [index for index, die in enumerate(dice) if die.secret]:
        event["opponentDice"] = opposed
    if is_secret:
        event["visibility"] = Visibility.SECRET
    elif table.concealed:
        summary = summarize(table.public_headline, [die for die in dice if not die.secret])
        event["visibility"] = Visibility.CONCEALED
        event["playerView"] = {"summary": summary, "steps": steps_json(table, public=True)}
