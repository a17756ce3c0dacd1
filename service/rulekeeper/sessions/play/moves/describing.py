"""A move as a seat is shown it."""

from rulekeeper.engine import Json, Offer
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.match.offers import Decider, OfferKind
from rulekeeper.engine.rules.odds import chance_json
from rulekeeper.sessions.play.moves.move_ids import MoveIds
from rulekeeper.sessions.play.moves.offers import SessionOffer
from rulekeeper.sessions.play.moves.viewpoint import plays, served_operation
from rulekeeper.sessions.play.state.snapshot import Snapshot

_COMMANDS = {
    OfferKind.END_TURN: "turnEnd",
    OfferKind.WITHDRAW: "requestWithdraw",
    OfferKind.END_ENCOUNTER: "encounterEnd",
}


class Describer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._seat = snapshot, snapshot.seat
        self._ids = MoveIds(snapshot)
        self._has_one_sheet = len({held.sheet_id for held in self._seat.holdings}) == 1
        self._seats = list(snapshot.seats().values()) if self._seat.is_gm else []

    def stands_in(self, decider: Decider) -> bool:
        """Whether the GM would make it for a player."""
        return bool(self._seats) and any(plays(seat, decider) for seat in self._seats)

    def move(self, offer: Offer) -> Json:
        """A `SessionMove`, with placeholders for `success` and `hasOptions`, which take work."""
        ends_encounter, name, text = offer.kind is OfferKind.END_ENCOUNTER, offer.sheet.name, offer.text
        says_whose = ends_encounter or offer.decider.parts or name in offer.group
        whose = "" if says_whose or self._has_one_sheet else f"{name}: "
        return {
            "id": self._ids.of(offer),
            "operation": _operation_of(offer),
            "sheetId": None if ends_encounter else offer.sheet.id,
            "targetIds": offer.target_ids,
            "due": offer.due,
            "standIn": self.stands_in(offer.decider),
            "group": whose + offer.group,
            "text": text if text.startswith(f"{name} ") else whose + text,
            "cost": offer.cost,
            "hasOptions": True,
            "success": None,
        }


def success_json(offer: Offer) -> Json | None:
    success = offer.success
    return None if success is None else chance_json(success)


def _operation_of(offer: Offer) -> str:
    if isinstance(offer, ActionOffer):
        return "rollRequest" if offer.may_ask and offer.asked_sheet else served_operation(offer).id
    return offer.command if isinstance(offer, SessionOffer) else _COMMANDS[offer.kind]
