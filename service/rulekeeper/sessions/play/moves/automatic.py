"""Advice on a seat's due moves, and the next move of a sheet that plays itself."""

from collections.abc import Callable, Iterator
from itertools import islice

from rulekeeper.engine import Budget, Concealable, Json, Offer, SeededFaces, Sheet, Strategy
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Decider
from rulekeeper.engine.match.state import State
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.advice import advise
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.moves.describing import Describer
from rulekeeper.sessions.play.moves.moving import make_move
from rulekeeper.sessions.play.moves.viewpoint import SeatViewpoint, plays
from rulekeeper.sessions.play.moves.waiting import strategy_for, waits_among
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.matches import states_of
from rulekeeper.sessions.play.state.seats import GM_SEAT
from rulekeeper.sessions.play.state.snapshot import Snapshot


class NothingAutomatic(Refusal):
    """No sheet that plays itself has a due move."""


def advice_for(snapshot: Snapshot) -> Json:
    states = states_of(Change(snapshot), _on_stage(snapshot))
    viewpoint, describer, rows = SeatViewpoint(snapshot, _budget()), Describer(snapshot), list[Json]()
    for state in () if snapshot.header.closed else states.values():
        for offer in _chosen(snapshot, state, viewpoint, lambda _: Strategy.STRONG):
            move = describer.move(offer)
            plain_id = "-".join(move["id"].split("-")[:2])
            shown = {name: move[name] for name in ("sheetId", "text", "cost", "standIn")}
            rows.append({"moveId": plain_id, "options": offer.option_ids, **shown})
    return {"advice": sorted(rows, key=lambda row: row["standIn"])}


def play_automatically(snapshot: Snapshot, budget: Budget) -> Change:
    """One move, made in the name and with the dice of the seat whose move it is."""
    snapshot.require_player()
    snapshot.require_open()
    if snapshot.context.secret:
        raise Refusal(ErrorCode.RULE_VIOLATION, "Automatic moves cannot be secret.", "secret")
    change, sheets = Change(snapshot), _on_stage(snapshot) if snapshot.situation.automated else []
    states = states_of(change, sheets)
    for wait in waits_among(change, states, sheets):
        if wait.is_automatic:
            seats = snapshot.seats()
            holder = next((seat for seat in seats.values() if plays(seat, wait.decider)), seats[GM_SEAT])
            acting, state = (
                snapshot.acting_as(holder),
                states[snapshot.models.system_of(wait.decider.sheet).id],
            )
            viewpoint = _AutomaticViewpoint(acting, state, wait.decider)
            for offer in _chosen(acting, state, viewpoint, viewpoint.strategy_of):
                return make_move(acting, offer, budget)
    raise NothingAutomatic(ErrorCode.RULE_VIOLATION, "No automated sheet has a due move.")


class _AutomaticViewpoint(SeatViewpoint):
    """That of one sheet. A player's sheet knows what players do, even if nobody holds it."""

    def __init__(self, snapshot: Snapshot, state: State, waited_for: Decider) -> None:
        super().__init__(snapshot, _budget())
        self._state, self._sheet_id, self._is_for_gm = state, waited_for.sheet.id, _is_for_gm(waited_for)
        self.sees_hidden = snapshot.seat.is_gm and self._is_for_gm

    def decides(self, decider: Decider) -> bool:
        return (
            decider.sheet.id == self._sheet_id
            and _is_for_gm(decider) == self._is_for_gm
            and super().decides(decider)
            and strategy_for(self._snapshot.situation, self._state, decider) is not None
        )

    def strategy_of(self, decider: Decider) -> Strategy:
        return strategy_for(self._snapshot.situation, self._state, decider) or Strategy.PLAIN


def _is_for_gm(decider: Decider) -> bool:
    return decider.gm_only or isinstance(decider.sheet, Concealable)


def _on_stage(snapshot: Snapshot) -> list[Sheet]:
    snapshot.need_seats_and_sheets()
    return snapshot.on_stage()


def _budget() -> Budget:
    return Budget(work=caps.ADVICE_WORK.value, limit=caps.ADVICE_WORK)


def _chosen(
    snapshot: Snapshot, state: State, viewpoint: SeatViewpoint, strategy_of: Callable[[Decider], Strategy]
) -> Iterator[Offer]:
    """As many as the work pays for, and at least the first due move. No die of the session is drawn."""
    has_chosen = False
    try:
        for offer in advise(state, viewpoint, strategy_of, SeededFaces(str(snapshot.revision))):
            has_chosen = True
            yield offer
    except Refusal as refusal:
        if refusal.code is not ErrorCode.LIMIT_EXCEEDED:
            raise
        viewpoint.budget.work = caps.MOVE_WORK.value
        listed = (offer for offer in Listing(state, viewpoint).due() if offer.is_listed())
        yield from islice(listed, 0 if has_chosen else 1)
