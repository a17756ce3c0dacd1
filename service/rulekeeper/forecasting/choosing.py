"""Choosing a move by a strategy."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from rulekeeper.engine import Offer, Source, Strategy
from rulekeeper.engine.match.actions import ActionOffer, Viewpoint
from rulekeeper.engine.match.lazy_list import LazyList
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Decider
from rulekeeper.engine.match.state import State
from rulekeeper.forecasting.beliefs import Beliefs
from rulekeeper.forecasting.weighing import Weighing, may_pass

T = TypeVar("T")

MOST_WEIGHED = 40
"""Of one decision's moves."""
_MOST_KEPT = 10_000


class Chooser:
    """Makes the decisions of one fight. It keeps those for which the game's tactics give a key."""

    def __init__(self) -> None:
        self._best_moves: dict[Hashable, list[int]] = {}
        self._best_options: dict[Hashable, list[str]] = {}

    def next_move(
        self, state: State, viewpoint: Viewpoint, strategy_of: Callable[[Decider], Strategy], source: Source
    ) -> Offer | None:
        """The move of whoever is first to decide. None if play waits for nobody."""
        for decider, offers in Listing(state, viewpoint).decisions():
            if move := self.choose(offers, strategy_of(decider), source):
                return move
        return None

    def choose(
        self, offers: Iterator[Offer], strategy: Strategy, source: Source, beliefs: Beliefs | None = None
    ) -> Offer | None:
        """One of a decider's moves. None if none is legal, or the turn is better ended.

        With `beliefs`, moves are weighed by those alone. `source` breaks ties.
        """
        first = next(offers)
        if not isinstance(first, ActionOffer):
            return next((offer for offer in chain([first], offers) if offer.is_listed()), None)
        actions = chain([first], (offer for offer in offers if isinstance(offer, ActionOffer)))
        if strategy is Strategy.RANDOM:
            # Ending the turn counts as one more move.
            return _any_of([*actions, None] if may_pass(first) else [*actions], source)
        weighing = Weighing(first, strategy is Strategy.STRONG, beliefs)
        return self._best_of(LazyList(islice(actions, MOST_WEIGHED)), weighing, source)

    def _best_of(self, actions: Sequence[ActionOffer], weighing: Weighing, source: Source) -> Offer | None:
        decision = weighing.decision_key()
        best = _kept(self._best_moves, decision, lambda: weighing.best_among(actions))
        if not best:
            return None
        index = best[source.draw(len(best)) - 1 if len(best) > 1 else 0]
        move = actions[index]
        key = weighing.options_key(move) or (decision and (decision, index))
        if key is None:
            return weighing.improved(move)
        return move.with_options(_kept(self._best_options, key, lambda: weighing.improved(move).option_ids))


def _kept(known: dict[Hashable, T], key: Hashable | None, find: Callable[[], T]) -> T:
    if key is None:
        return find()
    if (found := known.get(key)) is None:
        if len(known) == _MOST_KEPT:
            known.clear()
        found = known[key] = find()
    return found


def _any_of(offers: list[ActionOffer | None], source: Source) -> Offer | None:
    while offers:
        offer = offers.pop(source.draw(len(offers)) - 1)
        if offer is None or offer.is_listed():
            return offer
    return None
