"""Playing a move."""

from rulekeeper.engine import Budget, Name, Offer, Rolling
from rulekeeper.engine.data.models import Faces
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.match.offers import OfferKind
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.actions import permissions
from rulekeeper.sessions.play.actions.running import perform
from rulekeeper.sessions.play.commands import encounters, requests
from rulekeeper.sessions.play.moves.move_ids import find_move
from rulekeeper.sessions.play.moves.offers import SessionOffer
from rulekeeper.sessions.play.moves.previewing import MovePreviewInput
from rulekeeper.sessions.play.moves.viewpoint import consents_for, served_operation
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.snapshot import Snapshot


class MovePlayInput(MovePreviewInput):
    """A move from `sessionMoves`."""

    faces: Faces | None = None
    """What real dice showed, if the session allows them, in the order that the move's operation describes."""
    label: Name | None = None
    """What it is for, such as "Climb the mast". It leads the summary."""


def play_move(snapshot: Snapshot, request: MovePlayInput, budget: Budget) -> Change:
    snapshot.require_player()
    snapshot.require_open()
    offer = find_move(snapshot, request.move_id, request.options)
    action = offer if isinstance(offer, ActionOffer) and not offer.asked_sheet else None
    if request.faces and not (action and isinstance(action.request, Rolling)):
        raise Refusal(ErrorCode.DICE_MISMATCH, "Too many faces: this move rolls no dice.", "faces")
    if snapshot.context.secret:
        snapshot.require_gm("act in secret", "secret")
    if not action:
        snapshot.refuse_secret()
    return make_move(snapshot, offer, budget, label=request.label, faces=request.faces)


def make_move(
    snapshot: Snapshot,
    offer: Offer,
    budget: Budget,
    *,
    label: str | None = None,
    faces: tuple[int, ...] | None = None,
) -> Change:
    """Make a move that this snapshot offers."""
    if not isinstance(offer, ActionOffer):
        change = _command(snapshot, offer)
        change.label = label
        return change
    stored = snapshot.situation.request(offer.answers.id) if offer.answers else None
    change, operation, request = Change(snapshot), served_operation(offer), offer.request
    label, consents = label or (stored.label if stored else None), consents_for(snapshot, offer)
    if rolls := offer.rolls_to_ask():
        if stored:
            change.close_request(stored.id)
        change.use_consents(consents)
        asker_id = stored.seat_id if stored else snapshot.seat.id
        return requests.ask(change, [each._replace(operation=operation) for each in rolls], label, asker_id)
    if faces is not None and isinstance(request, Rolling):
        request = request.but(faces=faces)
        permissions.check_dice(snapshot, request)
    change.label = label
    return perform(
        change, operation, request, budget, consents=consents, turn_of=offer.turn_of, answers=offer.answers
    )


def _command(snapshot: Snapshot, offer: Offer) -> Change:
    if isinstance(offer, SessionOffer):
        return offer.decide(snapshot)
    if offer.kind is OfferKind.END_TURN:
        return encounters.end_turn(snapshot, encounters.TurnEndInput(sheet_id=offer.sheet.id or ""))
    if offer.answers:
        return requests.withdraw(snapshot, requests.RequestWithdrawInput(request_id=offer.answers.id))
    return encounters.end(snapshot, None)
