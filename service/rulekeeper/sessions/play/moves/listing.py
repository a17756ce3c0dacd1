"""The list of what a seat can do now."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import chain

from rulekeeper.engine import Budget, Json, Offer, Sheet
from rulekeeper.engine.match.offers import Decider, OfferKind
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.moves.describing import Describer, success_json
from rulekeeper.sessions.play.moves.offers import SeatOffers
from rulekeeper.sessions.play.moves.searching import Search
from rulekeeper.sessions.play.moves.waiting import waiting_for, waits_among
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.matches import round_json
from rulekeeper.sessions.play.state.snapshot import Snapshot

# Units of work for each stage of a list, which is made on the event loop.
_FINDING_WORK = 350_000
_OPTIONS_WORK = 100_000
_ODDS_WORK = 150_000


def list_moves(snapshot: Snapshot, search: str | None, compact: bool, budget: Budget) -> Json:
    snapshot.need_seats_and_sheets()
    listing = _List(snapshot)
    moves = listing.moves(search or "", compact=compact)
    budget.work -= listing.work
    rounds = (state.round for state in listing.offers.states.values())
    return {
        "revision": snapshot.revision,
        "encounter": round_json(next(filter(None, rounds), None)),
        "waitingFor": waiting_for(Change(snapshot), listing.waits),
        "moves": moves,
        "truncated": listing.truncated,
    }


class _List:
    def __init__(self, snapshot: Snapshot) -> None:
        on_stage = snapshot.on_stage()
        self.offers, self._describer = SeatOffers(snapshot, on_stage), Describer(snapshot)
        self.waits = waits_among(Change(snapshot), self.offers.states, on_stage)
        self.truncated, self.work = False, 0
        # Those that play waits for come first, and for the GM, their own before those of players.
        stands_in = self._describer.stands_in
        deciders = sorted((wait.decider for wait in self.waits), key=stands_in)
        waited_for = {each.sheet.id: each.sheet for each in deciders}
        own = [] if snapshot.header.closed else list(filter(self.offers.may_have_some, on_stage))
        others = [sheet for sheet in own if sheet.id not in waited_for]
        self._waited_for = list(filter(self.offers.may_have_some, waited_for.values()))
        self._others = sorted(others, key=lambda sheet: stands_in(Decider(sheet)))

    def moves(self, search: str, *, compact: bool) -> list[Json]:
        found = self._found(search, compact) if search.strip() else self._plain()
        self.truncated |= len(found) > caps.MOVES.value
        listed = found[: caps.MOVES.value]
        # The plain moves get their chances before any work goes into their options.
        rows = dict(zip(listed, self._described(listed), strict=True))
        if compact:
            return list(rows.values())
        buttons = self._buttons(listed)
        more = list(chain.from_iterable(buttons.values()))
        rows.update(zip(more, self._described(more), strict=True))
        return [rows[each] for offer in listed for each in (offer, *buttons.get(offer, ()))]

    def _plain(self) -> list[Offer]:
        """Each move once: the due ones, with room for every sheet that has some, and then the rest."""
        urgent = [offer for sheet in self._waited_for for offer in self.offers.endings(sheet) if offer.due]
        rest: list[Offer] = []
        with self._work(_FINDING_WORK):
            try:
                due: list[list[Offer]] = [[] for _ in self._waited_for]
                leftovers = self._take_due(due, caps.MOVES.value - len(urgent))
            finally:
                urgent[:0] = chain.from_iterable(due)
            sheets = [*self._waited_for, *self._others]
            for sheet, offers in zip(sheets, chain(leftovers, map(self._listed, self._others)), strict=True):
                for offer in chain(offers, (each for each in self.offers.endings(sheet) if not each.due)):
                    if len(urgent) + len(rest) >= caps.MOVES.value:
                        self.truncated = True
                        return self._sorted(urgent) + rest
                    rest.append(offer)
        return self._sorted(urgent) + rest

    def _take_due(self, due: list[list[Offer]], room: int) -> list[Iterator[Offer]]:
        """Fill in each sheet's due moves, one of each at a time. Gives what is left of each sheet's moves."""
        leftovers = [self._listed(sheet) for sheet in self._waited_for]
        going = list(range(len(leftovers)))
        while going and room > 0:
            for index in going[:room]:
                offer = next(leftovers[index], None)
                if offer and offer.due:
                    due[index].append(offer)
                    room -= 1
                else:
                    going.remove(index)
                    leftovers[index] = chain([offer] if offer else [], leftovers[index])
        return leftovers

    def _sorted(self, due: list[Offer]) -> list[Offer]:
        stands_in = self._describer.stands_in
        return sorted(due, key=lambda offer: (stands_in(offer.decider), offer.kind is OfferKind.END_TURN))

    def _listed(self, sheet: Sheet) -> Iterator[Offer]:
        return (offer for offer in self.offers.of(sheet) if offer.is_listed())

    def _found(self, query: str, compact: bool) -> list[Offer]:
        search = Search(query)
        with self._work(_FINDING_WORK):
            for sheet in search.named_first([*self._waited_for, *self._others]):
                search.consider(chain(self.offers.of(sheet), self.offers.endings(sheet)))
        with self._work(_OPTIONS_WORK):
            search.try_best(caps.MOVES.value + 1, compact=compact)
        return search.ranked()

    def _buttons(self, listed: list[Offer]) -> dict[Offer, list[Offer]]:
        """Each move with each one further option, as far as the list has room."""
        buttons: dict[Offer, list[Offer]] = {}
        room, shown = caps.MOVES.value - len(listed), {(each.sheet.id, each.text) for each in listed}
        with self._work(_OPTIONS_WORK):
            for offer in listed:
                for button in () if offer.option_ids else offer.buttons():
                    if (button.sheet.id, button.text) not in shown:
                        if room == 0:
                            self.truncated = True
                            return buttons
                        buttons.setdefault(offer, []).append(button)
                        room -= 1
        return buttons

    def _described(self, offers: list[Offer]) -> list[Json]:
        rows = list(map(self._describer.move, offers))
        accepted: set[Hashable] = set()
        with self._work(_OPTIONS_WORK):
            for row, offer in zip(rows, offers, strict=True):
                row["hasOptions"] = offer.has_options(accepted)
        with self._work(_ODDS_WORK):
            for row, offer in zip(rows, offers, strict=True):
                row["success"] = success_json(offer)
        return rows

    @contextmanager
    def _work(self, units: int) -> Iterator[None]:
        """A stage that stops where its work runs out, and leaves the list truncated."""
        budget = self.offers.budget
        budget.work = budget.light_work = units
        try:
            yield
        except Refusal as refusal:
            if refusal.code is not ErrorCode.LIMIT_EXCEEDED:
                raise
            self.truncated = True
        finally:
            self.work += units - budget.work
