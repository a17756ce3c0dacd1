"""The commands on seats: issuing, changing and revoking them, their entropy, and consent."""

from enum import auto

from rulekeeper.engine import Choice, Model, Name, Sheet, fold, nearest
from rulekeeper.engine.data.sheets import SheetId
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change, new_id
from rulekeeper.sessions.play.state.events import EventBody, EventKind
from rulekeeper.sessions.play.state.seats import (
    Consent,
    Entropy,
    Holdings,
    OperationId,
    Seat,
    SeatId,
    SeatRole,
    StoredSeat,
    derive_token,
    forbidden,
    hash_token,
)
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.latecomers import unseen_now


class GuestRole(Choice):
    """The roles of the seats that a GM issues."""

    PLAYER = auto()
    SPECTATOR = auto()


class SeatIssueInput(Model):
    """A new seat."""

    name: Name
    """Who will sit there."""
    role: GuestRole = GuestRole.PLAYER
    """What it may do."""
    holdings: Holdings = ()
    """What it will own."""


class SeatRevokeInput(Model):
    """The seat to revoke."""

    seat_id: SeatId
    """The seat."""


class SeatUpdateInput(SeatRevokeInput):
    """What to change of a seat."""

    name: Name | None = None
    """Its new name."""
    holdings: Holdings | None = None
    """All that it owns from now on."""


class EntropySetInput(Model):
    """A seat's own part in its dice."""

    entropy: Entropy
    """Any text that the service could not have guessed when it published its commitment."""


class ConsentWithdrawInput(Model):
    """The consent to take back."""

    sheet_id: SheetId
    """The sheet that would pay, which the caller owns."""
    seat_id: SeatId
    """The seat that would spend from it."""


class ConsentGrantInput(ConsentWithdrawInput):
    """The consent to give."""

    operation: OperationId | None = None
    """The only action that it is good for, by its GraphQL name. Without it, any."""


class SeatResult(Model):
    """A seat after a change."""

    seat: Seat
    """The seat."""


class IssuedSeat(SeatResult):
    """A seat and its token."""

    token: str
    """Its bearer token. The service keeps only a hash, so pass it on now."""


def issue(snapshot: Snapshot, request: SeatIssueInput) -> Change:
    """Add a player or a spectator, and get their token. For the GM."""
    snapshot.require_gm("issue a seat")
    change, seat_id = Change(snapshot), new_id()
    caps.SEATS.check(len(snapshot.seat_ids()) + 1)
    token_hash = hash_token(derive_token(seat_id, snapshot.context.token or ""))
    role = SeatRole(request.role)
    seat = StoredSeat(
        id=seat_id, name=request.name, role=role, holdings=request.holdings, token_hash=token_hash
    )
    _check_holdings(snapshot, seat)
    change.add_seat(seat.but(unseen=unseen_now(snapshot)))
    return change.log(about_seat(seat, EventKind.SEAT_ISSUED, f"{seat.name} has a seat as a {role.label}."))


def update(snapshot: Snapshot, request: SeatUpdateInput) -> Change:
    """Rename a seat, or say which sheets it owns. For the GM."""
    snapshot.require_gm("change a seat")
    seat = find_seat(snapshot, request.seat_id)
    if request.holdings is not None:
        seat = seat.but(holdings=request.holdings)
        _check_holdings(snapshot, seat)
    seat = seat.but(name=request.name or seat.name)
    return _put(snapshot, seat, about_seat(seat, EventKind.SEAT_UPDATED, f"The seat of {seat.name} changed."))


def revoke(snapshot: Snapshot, request: SeatRevokeInput) -> Change:
    """Take a seat away. Its token stops working, its streams end and its consents lapse. For the GM."""
    snapshot.require_gm("revoke a seat")
    seat = find_seat(snapshot, request.seat_id)
    if seat.is_gm:
        raise forbidden("The GM's seat cannot be revoked.", "seatId")
    change = Change(snapshot)
    change.delete_seat(seat.id)
    change.close_consent_requests(seat.id)
    return change.log(about_seat(seat, EventKind.SEAT_REVOKED, f"{seat.name} lost their seat."))


def set_entropy(snapshot: Snapshot, request: EntropySetInput) -> Change:
    """Mix a text of your own into your fair dice, so that the service cannot have chosen them."""
    snapshot.require_player()
    seat = snapshot.seat.but(entropy=request.entropy)
    return _put(
        snapshot, seat, about_seat(seat, EventKind.ENTROPY_SET, f"{seat.name} added entropy to their dice.")
    )


def grant_consent(snapshot: Snapshot, request: ConsentGrantInput) -> Change:
    """Let another seat spend from a sheet of yours, such as its Luck or XP, in one action."""
    require_action(snapshot, request.operation)
    seat, name = _without_consent(snapshot, request)
    consent = Consent(sheet_id=request.sheet_id, granted_by=snapshot.seat.id, operation=request.operation)
    seat = seat.but(consents=(*seat.consents, consent))
    event = about_seat(seat, EventKind.CONSENT_GRANTED, f"{seat.name} may spend from {name} once.")
    change = _put(snapshot, seat, {**event, "sheetId": request.sheet_id})
    change.close_consent_requests(seat.id, request.sheet_id)
    return change


def require_action(snapshot: Snapshot, operation: str | None) -> None:
    actions = snapshot.models.results
    if operation not in (None, *actions):
        suggestion = nearest(operation or "", actions)
        raise Refusal(ErrorCode.NOT_FOUND, "There is no such action.", "operation", suggestion=suggestion)


def withdraw_consent(snapshot: Snapshot, request: ConsentWithdrawInput) -> Change:
    """Take back a consent that has not been used."""
    seat, name = _without_consent(snapshot, request)
    event = about_seat(seat, EventKind.CONSENT_WITHDRAWN, f"{seat.name} may not spend from {name}.")
    return _put(snapshot, seat, {**event, "sheetId": request.sheet_id})


def _without_consent(snapshot: Snapshot, request: ConsentWithdrawInput) -> tuple[StoredSeat, str]:
    sheet = _on_stage(snapshot, request.sheet_id, "sheetId")
    if not snapshot.seat.owns(sheet.id):
        raise forbidden(f"This seat does not own {sheet.name}.", "sheetId")
    seat = find_seat(snapshot, request.seat_id)
    return seat.but(consents=[each for each in seat.consents if each.sheet_id != sheet.id]), sheet.name


def _on_stage(snapshot: Snapshot, sheet_id: str, field: str) -> Sheet:
    """Every seat sees what the others hold, so none may hold a sheet that is off stage."""
    sheet = snapshot.find_sheet(sheet_id, field)
    snapshot.require_on_stage([sheet], field)
    return sheet


def find_seat(snapshot: Snapshot, seat_id: str) -> StoredSeat:
    if seat := snapshot.find_seat(seat_id):
        return seat
    raise Refusal(ErrorCode.NOT_FOUND, "The session has no seat with this id.", "seatId")


def _check_holdings(snapshot: Snapshot, seat: Seat) -> None:
    if seat.holdings and seat.role is not SeatRole.PLAYER:
        raise Refusal(ErrorCode.RULE_VIOLATION, "Only a player's seat has holdings.", "holdings")
    snapshot.need(parts.sheet(held.sheet_id) for held in seat.holdings)
    for index, held in enumerate(seat.holdings):
        sheet = _on_stage(snapshot, held.sheet_id, f"holdings[{index}].sheetId")
        if held.part is not None and fold(held.part) not in map(fold, sheet.parts()):
            message, field = f'{sheet.name} has no part named "{held.part}".', f"holdings[{index}].part"
            raise Refusal(ErrorCode.NOT_FOUND, message, field, suggestion=nearest(held.part, sheet.parts()))


def about_seat(seat: StoredSeat, kind: EventKind, summary: str) -> EventBody:
    return {"kind": kind, "summary": summary, "seat": seat.shown()}


def _put(snapshot: Snapshot, seat: StoredSeat, event: EventBody) -> Change:
    change = Change(snapshot)
    change.put_seat(seat)
    return change.log(event)
