"""What each sheet in a match might do, and whom play is waiting for."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any, NamedTuple

from rulekeeper.engine.data.sheets import Concealable, Sheet
from rulekeeper.engine.match.actions import ActionOffer, Viewpoint
from rulekeeper.engine.match.offers import Decider, Offer, OfferKind
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.engine.rules.moves import Move

_DECLARING_COST = 10
"""Units of work for a game to come up with one move."""
_is_due, _decider_of = attrgetter("due"), attrgetter("decider")


class Wait(NamedTuple):
    """Someone who has a due move."""

    decider: Decider
    text: str


class Listing:
    """The offers of one state from one viewpoint. They come lazily, and always in the same order.

    The rules have not been asked about them yet: keep those that are `is_listed`.
    """

    def __init__(self, state: State, viewpoint: Viewpoint) -> None:
        self._state, self._viewpoint = state, viewpoint

    def due(self) -> Iterator[Offer]:
        """Answers and choices first, then initiative and the turn, and ending anything last."""
        for sheet in self._likeliest_first():
            yield from takewhile(_is_due, self.of(sheet))
        for sheet in self._likeliest_first():
            yield from filter(_is_due, self.endings(sheet))

    def decisions(self) -> Iterator[tuple[Decider, Iterator[Offer]]]:
        """The due moves, in groups among which one decider chooses. A sheet's endings follow its actions."""
        for sheet in self._likeliest_first():
            yield from groupby(takewhile(_is_due, self.of(sheet)), _decider_of)
            yield from groupby(filter(_is_due, self.endings(sheet)), _decider_of)

    def of(self, sheet: Sheet) -> Iterator[Offer]:
        """One sheet's actions, the due ones first."""
        state, current = self._state, self._state.round
        for asked in self._requests_to(sheet) if state.requests else ():
            if answer := self._answer(sheet, asked, self._viewpoint):
                yield answer
        if current and sheet.id in current.to_roll:
            # Initiative is against the whole fight, whatever is in view.
            for move in current.rules.initiative_moves(sheet, state.position_of(sheet)):
                if offer := self._offer(sheet, move, due=True, occasion=self._turn_name(sheet)):
                    yield offer
        yield from filter(None, self._declared(sheet))

    def endings(self, sheet: Sheet) -> Iterator[Offer]:
        """The moves that end a sheet's turn or a request to it. With the first fighter, the encounter."""
        state, offers = self._state, list[Offer]()
        for asked in self._requests_to(sheet):
            text, is_due = f"Withdraw: {asked.text}", self._is_stuck(sheet, asked)
            gm = Decider(sheet, gm_only=True)
            offers.append(
                Offer(state, OfferKind.WITHDRAW, gm, text, text, is_due, f"request {asked.id}", asked)
            )
        if state.may_act(sheet.id):
            text = "End the turn"
            offers.append(
                Offer(state, OfferKind.END_TURN, _of_turn(sheet), text, text, True, self._turn_name(sheet))
            )
        if state.encounter and self._leads_encounter(sheet):
            text, gm, began = "End the encounter", Decider(sheet, gm_only=True), str(state.encounter.began_at)
            offers.append(Offer(state, OfferKind.END_ENCOUNTER, gm, text, text, self._is_stalled(), began))
        return (offer for offer in offers if self._viewpoint.decides(offer.decider))

    def waits(self, sheet: Sheet) -> Iterator[Wait]:
        """What play is waiting for from one sheet. It is far cheaper than listing its moves."""
        yield from self._waits_in_play(sheet)
        if self._leads_encounter(sheet) and self._is_stalled():
            yield Wait(Decider(sheet, gm_only=True), "The encounter cannot go on, and must be ended.")

    def _waits_in_play(self, sheet: Sheet) -> Iterator[Wait]:
        state = self._state
        for asked in self._requests_to(sheet) if state.requests else ():
            yield Wait(Decider(sheet, gm_only=self._is_stuck(sheet, asked)), f"{sheet.name}: {asked.text}.")
        if state.round and sheet.id in state.round.to_roll:
            yield Wait(_of_turn(sheet), f"{sheet.name} must roll initiative.")
        elif state.may_act(sheet.id):
            yield Wait(_of_turn(sheet), f"{sheet.name}'s turn.")
        if not state.system.has_due_moves(sheet):
            return
        waited_for = set()
        for move in takewhile(_is_due, self._moves(sheet)):
            decider = _decider(sheet, move)
            if decider[1:] not in waited_for and ActionOffer(state, decider, move, Viewpoint()).is_listed():
                waited_for.add(decider[1:])
                who = move.parts[0] if len(move.parts) == 1 else sheet.name
                yield Wait(decider, f"A decision for {who}.")

    def _declared(self, sheet: Sheet) -> Iterator[Offer | None]:
        """Those that its game declares. In an encounter, one that takes a turn waits for that turn."""
        state, later = self._state, []
        own_turn = self._turn_name(sheet) if state.may_act(sheet.id) else None
        for move in self._moves(sheet):
            taker = sheet if move.takes_turn else move.operation.turn_taker(move.request)
            if own_turn and taker is sheet:
                yield self._offer(sheet, move, due=True, occasion=own_turn, turn_of=sheet.id)
            elif taker is not None and state.fights(taker.id):
                if state.may_act(taker.id):
                    yield self._offer(
                        sheet, move, due=True, occasion=self._turn_name(taker), turn_of=taker.id
                    )
            elif own_turn and not move.due:
                later.append(move)
            else:
                yield self._offer(sheet, move, due=move.due)
        for move in later:
            yield self._offer(sheet, move, due=False)

    def _moves(self, sheet: Sheet) -> Iterator[Move[Any]]:
        moves, budget = self._state.system.moves, self._viewpoint.budget
        for move in moves(sheet, self._viewpoint.position_of(self._state, sheet)) if moves else ():
            budget.spend(_DECLARING_COST)
            yield move

    def _offer(
        self, sheet: Sheet, move: Move[Any], *, due: bool, occasion: str = "", turn_of: str | None = None
    ) -> Offer | None:
        """None if it is not the viewpoint's to decide."""
        decider = _decider(sheet, move)
        if not self._viewpoint.decides(decider):
            return None
        return ActionOffer(self._state, decider, move, self._viewpoint, due, occasion, turn_of)

    def _answer(self, sheet: Sheet, asked: AskedRoll, viewpoint: Viewpoint) -> ActionOffer | None:
        if not (asked.operation and viewpoint.decides(Decider(sheet))):
            return None
        if (request := asked.request(self._state.sheets)) is None:
            return None
        move, occasion = Move(asked.operation, request, asked.text), f"request {asked.id}"
        return ActionOffer(self._state, Decider(sheet), move, viewpoint, True, occasion, asked.turn_of, asked)

    def _is_stuck(self, sheet: Sheet, asked: AskedRoll) -> bool:
        """Whether a roll can no longer be made, so that play waits for the GM to withdraw it."""
        answer = self._answer(sheet, asked, Viewpoint())
        return not (answer and answer.is_legal())

    def _is_stalled(self) -> bool:
        """Whether nobody in the encounter can go on, as after an import whose sheets were edited."""
        current = self._state.round
        if current is None or ((current.turn or current.to_roll) and not current.choosing):
            return False
        return not any(any(self._waits_in_play(sheet)) for sheet in current.sheets)

    def _leads_encounter(self, sheet: Sheet) -> bool:
        current = self._state.round
        return current is not None and bool(current.sheets) and sheet is current.sheets[0]

    def _likeliest_first(self) -> Iterator[Sheet]:
        state, current = self._state, self._state.round
        ids: list[Any] = [each.sheet_id for each in state.requests]
        if current:
            ids += (*current.choosing, *current.to_roll, *current.turn)
        likely = dict.fromkeys(ids)
        yield from (state.sheets[each] for each in likely if each in state.sheets)
        yield from (sheet for each, sheet in state.sheets.items() if each not in likely)

    def _requests_to(self, sheet: Sheet) -> list[AskedRoll]:
        return [each for each in self._state.requests if each.sheet_id == sheet.id]

    def _turn_name(self, sheet: Sheet) -> str:
        encounter = self._state.encounter
        assert encounter
        name = f"round {encounter.round} after {encounter.began_at}"
        return (
            f"{name}, action {encounter.acted.count(sheet.id) + 1}" if sheet.id in encounter.acted else name
        )


def _of_turn(sheet: Sheet) -> Decider:
    """An NPC's turn is the GM's, even if a player holds its sheet."""
    return Decider(sheet, gm_only=isinstance(sheet, Concealable))


def _decider(sheet: Sheet, move: Move[Any]) -> Decider:
    operation = move.operation
    return Decider(
        sheet, move.parts, move.gm or (not move.asks and (operation.gm_only or operation.gm_decides))
    )
