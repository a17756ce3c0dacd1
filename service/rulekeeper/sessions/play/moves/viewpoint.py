"""What a seat may see and do, as the engine asks it when it lists moves."""

from typing import Any

from rulekeeper.engine import Budget, Operation, Sheet
from rulekeeper.engine.data.roles import Role
from rulekeeper.engine.match.actions import ActionOffer, Viewpoint
from rulekeeper.engine.match.offers import Decider
from rulekeeper.sessions.play.actions import permissions
from rulekeeper.sessions.play.asking import require_room
from rulekeeper.sessions.play.state.seats import Consent, Seat
from rulekeeper.sessions.play.state.snapshot import Snapshot

_TARGET = Role.TARGET


def plays(seat: Seat, decider: Decider) -> bool:
    """Whether a move is this player's own. The GM has none such, and may make any."""
    if decider.gm_only or seat.is_gm:
        return False
    return seat.owns(decider.sheet.id) or any(seat.owns(decider.sheet.id, part) for part in decider.parts)


def served_operation(action: ActionOffer) -> Operation[Any, Any]:
    """A game names its actions as it declared them, before they were given its id."""
    operation = action.operation
    return operation if operation.system else action.state.system.operation_named(operation.name)


def consents_for(snapshot: Snapshot, action: ActionOffer) -> list[Consent]:
    """Those that a move uses up. Whoever asked for a roll has answered for the sheets that it names."""
    exempt = action.answers.named if action.answers else ()
    if action.may_ask and (asked := action.asked_sheet):
        exempt += (asked.id or "",)
    return permissions.check_roles(
        snapshot, served_operation(action), action.named_in(action.request).roles, exempt
    )


class SeatViewpoint(Viewpoint):
    def __init__(self, snapshot: Snapshot, budget: Budget) -> None:
        super().__init__(budget)
        self._snapshot, self._seat = snapshot, snapshot.seat
        self.sees_hidden = self._is_gm = snapshot.seat.is_gm
        self._owned = {each.sheet_id for each in self._seat.holdings if each.part is None}

    def decides(self, decider: Decider) -> bool:
        is_own = not decider.gm_only and decider.sheet.id in self._owned
        return is_own or self._is_gm or plays(self._seat, decider)

    def parts_in(self, sheet: Sheet) -> tuple[str, ...]:
        if self._is_gm or not (parts := sheet.parts()):
            return ()
        return tuple(part for part in parts if self._seat.owns(sheet.id, part))

    def check(self, action: ActionOffer) -> None:
        snapshot = self._snapshot
        for _, role, sheet in action.named_in(action.request).roles:
            # Most moves name only a sheet of the seat's own and some targets, and so need no more thought.
            if sheet.id not in self._owned and (role is not _TARGET or sheet.id is None):
                consents_for(snapshot, action)
                break
        if action.may_ask and not action.answers and action.asked_sheet:
            require_room(snapshot.situation.requests, self._seat.id, 1 + len(action.move.also_asks))
        elif action.operation.creates:
            permissions.check_room_for_sheet(snapshot)
