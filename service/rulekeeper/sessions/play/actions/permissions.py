"""What a seat may ask of an action, as the marks on its input say."""

from collections.abc import Callable, Container
from typing import Any

from rulekeeper.engine import Model, Operation, Rolling, Sheet
from rulekeeper.engine.data.marks import GmDecidesMark, GmOnlyMark, marked
from rulekeeper.engine.data.roles import Role, Roles, names_hidden_sheet
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import Visibility
from rulekeeper.sessions.play.state.matches import state_for
from rulekeeper.sessions.play.state.seats import Consent, Seat, forbidden
from rulekeeper.sessions.play.state.snapshot import Snapshot

_NEED_OWNER = (Role.ACTOR, Role.ALLY)


def check_caller(snapshot: Snapshot, operation: Operation[Any, Any]) -> None:
    snapshot.require_player()
    snapshot.require_open()
    if operation.gm_only:
        snapshot.require_gm(f"call {operation.id}")
    if operation.gm_decides and snapshot.header.strict:
        snapshot.require_gm(f"call {operation.id} in a strict session")
    if snapshot.context.secret:
        snapshot.require_gm("act in secret", "secret")


def check_room_for_sheet(snapshot: Snapshot) -> None:
    held = len(snapshot.sheet_ids())
    caps.SHEETS.check(held + 1)
    owned = {each.sheet_id for each in snapshot.seat.holdings}
    if len(owned) >= caps.SEAT_SHARE * (caps.SHEETS.value - held):
        raise caps.SEAT_SHEETS.refusal()


def check_dice(snapshot: Snapshot, request: Model) -> None:
    if not isinstance(request, Rolling):
        return
    if request.seed is not None:
        raise forbidden("A session takes no seed, since whoever picks the seed picks the dice.", "seed")
    if request.faces is not None and not snapshot.header.physical_dice:
        raise forbidden("The GM has not allowed physical dice in this session.", "faces")


def check_input(snapshot: Snapshot, operation: Operation[Any, Any], request: Model) -> list[Consent]:
    """Refuse what is not a player's to decide. Returns the consents that the action will use up."""
    if snapshot.seat.is_gm:
        return []
    used = check_roles(snapshot, operation, marked(request, Role))
    _refuse_marked(request, GmOnlyMark, "Only the GM may set {}.")
    if is_strict_for(snapshot, request):
        _refuse_gm_decisions(snapshot, operation, request)
    return used


def check_turn(change: Change, operation: Operation[Any, Any], request: Model) -> None:
    """Refuse a player's ordinary call that is out of turn. Only a request's moves keep what the GM set."""
    sheet, snapshot = operation.turn_taker(request), change.snapshot
    if snapshot.seat.is_gm or sheet is None or snapshot.situation.encounter is None:
        return
    state, strict = state_for(change, operation, request), is_strict_for(snapshot, request)
    if strict and state.round and sheet.id in state.round.turn and not snapshot.seat.owns(sheet.id):
        raise forbidden(f"Here the GM decides what {sheet.name} does. Wait for your move.")
    state.require_turn(operation, request, by_move_only=strict)


def check_outcome(change: Change, operation: Operation[Any, Any], request: Model) -> None:
    """Only running an action shows that it builds on something hidden which a sheet remembers."""
    if not change.seat.is_gm and change.event["visibility"] != Visibility.FULL:
        _refuse_gm_decisions(change.snapshot, operation, request)


def is_strict_for(snapshot: Snapshot, request: Model) -> bool:
    """A player who could set the terms of a roll against a hidden sheet could find its figures by trial."""
    return snapshot.header.strict or names_hidden_sheet(request)


def _refuse_gm_decisions(snapshot: Snapshot, operation: Operation[Any, Any], request: Model) -> None:
    where = "In a strict session" if snapshot.header.strict else "With something hidden involved"
    if operation.gm_decides:
        raise forbidden(f"{where}, only the GM may call {operation.id}. Wait to be asked.")
    message = f"{where}, only the GM may set {{}}. Leave it out, or wait to be asked."
    _refuse_marked(request, GmDecidesMark, message)


def _refuse_marked(request: Model, mark: type, message: str) -> None:
    for path, _, _ in marked(request, mark):
        if not path.startswith(tuple(f"{role}." for role, _, _ in marked(request, Role))):
            raise forbidden(message.format(path), path)


def check_roles(
    snapshot: Snapshot, operation: Operation[Any, Any], roles: Roles, exempt: Container[str] = ()
) -> list[Consent]:
    """Refuse a sheet that the seat may not use, but for those that another has answered for or will."""
    seat = snapshot.seat
    used: list[Consent] = []
    if seat.is_gm:
        return used
    for path, role, sheet in roles:
        if sheet.id is None:
            raise forbidden("A player names a sheet of the session by its id.", f"{path}.sheet")
        if role in _NEED_OWNER and sheet.id not in exempt and not seat.owns(sheet.id):
            if role is Role.ACTOR:
                raise forbidden(f"This seat does not own {sheet.name}.", path)
            used.append(_consent(snapshot, operation, sheet, path))
    return used


def _consent(snapshot: Snapshot, operation: Operation[Any, Any], sheet: Sheet, path: str) -> Consent:
    for consent in snapshot.seat.consents:
        fits = consent.sheet_id == sheet.id and consent.operation in (None, operation.id)
        if fits and consent.stands(snapshot.find_seat(consent.granted_by)):
            return consent
    raise forbidden(f"The owner of {sheet.name} has not consented to this.", path)


def permit(seat: Seat) -> Callable[[Sheet, tuple[str, ...]], None]:
    """The check that a rule makes before a seat decides for a part of a shared sheet."""

    def check(sheet: Sheet, parts: tuple[str, ...]) -> None:
        if not any(seat.owns(sheet.id, part) for part in parts):
            raise forbidden(f"This seat does not play {' or '.join(parts)} in {sheet.name}.")

    return check
