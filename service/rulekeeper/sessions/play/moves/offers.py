"""All that might be offered to a seat: the moves of its games, and the session's own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from rulekeeper.engine import Budget, Offer, Sheet
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Decider, OfferKind
from rulekeeper.engine.match.state import State
from rulekeeper.errors import Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.asking import require_room
from rulekeeper.sessions.play.commands import approvals, requests, seating
from rulekeeper.sessions.play.moves.viewpoint import SeatViewpoint
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.matches import states_of
from rulekeeper.sessions.play.state.situation import RequestKind, StoredRequest
from rulekeeper.sessions.play.state.snapshot import Snapshot


@dataclass(eq=False, repr=False, kw_only=True)
class SessionOffer(Offer):
    """A move that runs one of the session's own commands."""

    command: str
    decide: Callable[[Snapshot], Change]


class SeatOffers:
    """Those of one snapshot, among some sheets that are on stage. The rules have not been asked yet."""

    def __init__(self, snapshot: Snapshot, sheets: list[Sheet]) -> None:
        self._snapshot, self._seat = snapshot, snapshot.seat
        self._held = {each.sheet_id for each in self._seat.holdings}
        self.budget = Budget(work=caps.MOVE_WORK.value, limit=caps.MOVE_WORK)
        self._viewpoint = SeatViewpoint(snapshot, self.budget)
        self.states = states_of(Change(snapshot), sheets)

    def may_have_some(self, sheet: Sheet) -> bool:
        return sheet.id in self._held or self._seat.is_gm

    def of(self, sheet: Sheet) -> Iterator[Offer]:
        """One sheet's, the due ones first, but for its `endings`."""
        for asked in self._snapshot.situation.requests:
            if asked.sheet_id == sheet.id and asked.kind is not RequestKind.ROLL:
                decider = Decider(sheet, gm_only=asked.kind is RequestKind.SHEET)
                if self._viewpoint.decides(decider):
                    yield from self._answers(decider, asked)
        yield from Listing(self._state(sheet), self._viewpoint).of(sheet)
        yield from self._consent_requests(sheet)

    def endings(self, sheet: Sheet) -> Iterator[Offer]:
        return Listing(self._state(sheet), self._viewpoint).endings(sheet)

    def _consent_requests(self, sheet: Sheet) -> Iterator[Offer]:
        """When a player may be about to roll, a move for each ally whose options need a consent."""
        state, seat, waiting = self._state(sheet), self._seat, self._snapshot.situation.requests
        if seat.is_gm or not (state.system.helpers and seat.owns(sheet.id)):
            return
        is_asked = any(each.sheet_id == sheet.id for each in state.requests)
        if state.fights(sheet.id) and not (is_asked or state.may_act(sheet.id)):
            return
        try:
            require_room(waiting, seat.id, 1)
        except Refusal:
            return
        settled = {
            each.sheet_id for each in waiting if each.kind is RequestKind.CONSENT and each.seat_id == seat.id
        }
        settled |= {
            each.sheet_id
            for each in seat.consents
            if each.operation is None and each.stands(self._snapshot.find_seat(each.granted_by))
        }
        for helper in state.system.helpers(sheet, state.position_of(sheet)):
            if helper.id and helper.id not in settled and not seat.owns(helper.id):
                asking = partial(
                    requests.request_consent, request=requests.ConsentRequestInput(sheet_id=helper.id)
                )
                text = f"Ask {helper.name} for help"
                yield SessionOffer(
                    state,
                    OfferKind.OTHER,
                    Decider(sheet),
                    text,
                    "Ask for help",
                    False,
                    command="consentRequest",
                    decide=asking,
                )

    def _answers(self, decider: Decider, asked: StoredRequest) -> Iterator[Offer]:
        if asked.kind is RequestKind.SHEET:
            if approvals.can_be_approved(self._snapshot, asked):
                approving = partial(
                    approvals.approve, request=approvals.SheetApproveInput(request_id=asked.id)
                )
                yield self._answer(decider, asked, "agree", "sheetApprove", approving)
        elif self._snapshot.find_seat(asked.seat_id):
            terms = seating.ConsentGrantInput(
                sheet_id=asked.sheet_id, seat_id=asked.seat_id, operation=asked.operation
            )
            granting = partial(seating.grant_consent, request=terms)
            yield self._answer(decider, asked, "agree", "consentGrant", granting)
        closing = partial(requests.withdraw, request=requests.RequestWithdrawInput(request_id=asked.id))
        yield self._answer(decider, asked, "decline", "requestWithdraw", closing)

    def _answer(
        self,
        decider: Decider,
        asked: StoredRequest,
        word: str,
        command: str,
        decide: Callable[[Snapshot], Change],
    ) -> Offer:
        return SessionOffer(
            self._state(decider.sheet),
            OfferKind.OTHER,
            decider,
            f"{asked.text}: {word}",
            asked.text,
            due=True,
            occasion=f"request {asked.id}",
            command=command,
            decide=decide,
        )

    def _state(self, sheet: Sheet) -> State:
        return self.states[self._snapshot.models.system_of(sheet).id]
