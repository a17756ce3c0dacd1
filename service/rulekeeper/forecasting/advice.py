"""The move that a strategy would make, for each decision that is due."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from rulekeeper.engine import Offer, Source, Strategy
from rulekeeper.engine.match.actions import Viewpoint
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Decider
from rulekeeper.engine.match.state import State
from rulekeeper.forecasting.beliefs import Beliefs
from rulekeeper.forecasting.choosing import Chooser
from rulekeeper.forecasting.sides import is_gm_pick


def advise(
    state: State, viewpoint: Viewpoint, strategy_of: Callable[[Decider], Strategy], source: Source
) -> Iterator[Offer]:
    """One move for each of a viewpoint's deciders, with no option that the GM would have to agree to."""
    strict = state if state.strict else replace(state, strict=True)
    beliefs = cache(lambda: None if viewpoint.sees_hidden else Beliefs(strict))
    chooser, decided = Chooser(), set()
    for decider, offers in Listing(strict, viewpoint).decisions():
        who = decider.sheet.id, decider.parts, is_gm_pick(decider)
        if who not in decided and (move := chooser.choose(offers, strategy_of(decider), source, beliefs())):
            decided.add(who)
            move.state = state
            yield move
