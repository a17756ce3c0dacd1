"""A match as a player could believe it to be, with a guess in place of each hidden figure."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from rulekeeper.engine import Concealable, Model, Sheet, System
from rulekeeper.engine.data.marks import GmDecidesMark, GmOnlyMark, SecretMark, marked_fields
from rulekeeper.engine.data.roles import is_hidden, names_hidden_sheet
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.match.state import State

M = TypeVar("M", bound=Model)


class Beliefs:
    """A hidden sheet is taken to be like its game's example of that kind."""

    def __init__(self, state: State) -> None:
        self._examples = _examples_of(state.system)
        rules = state.system.encounters
        # A guess at the figures of a hidden sheet that is down would stand it up again.
        fallen = {
            sheet_id
            for sheet_id, sheet in state.sheets.items()
            if is_hidden(sheet) and rules and rules.side(sheet) and not rules.can_fight(sheet)
        }
        self.state = replace(
            state,
            sheets={each: self._guessed(sheet) for each, sheet in state.sheets.items() if each not in fallen},
            encounter=state.encounter and state.encounter.without(fallen).but(scores=()),
            requests=(),
            aftermath=None,
        )

    def offer(self, offer: ActionOffer) -> ActionOffer:
        return offer.supposing(self.state, list(map(self.request, offer.requests)))

    def request(self, request: M) -> M:
        """Without the terms that the GM has set unseen."""
        marks = (GmOnlyMark, GmDecidesMark) if names_hidden_sheet(request) else (GmOnlyMark,)
        return self._guessed(_without_marked(request, marks))

    def _guessed(self, model: M, *, hidden: bool = False) -> M:
        if isinstance(model, Concealable | Sheet):
            hidden = is_hidden(model)
        example, guesses = self._examples.get(type(model)), dict[str, Any]()
        for name, _, mark in marked_fields(type(model), SecretMark):
            value = getattr(model, name)
            if mark and hidden:
                guesses[name] = getattr(example, name, None)
            elif isinstance(value, tuple):
                guesses[name] = tuple(self._guessed(each, hidden=hidden) for each in value)
            elif isinstance(value, Model):
                guesses[name] = self._guessed(value, hidden=hidden)
        return model.model_copy(update=guesses)


def _without_marked(request: M, marks: tuple[type, ...]) -> M:
    fields, changes = type(request).model_fields, dict[str, Any]()
    for name, _, own in (each for mark in marks for each in marked_fields(type(request), mark)):
        value = getattr(request, name)
        if own and not fields[name].is_required():
            changes[name] = fields[name].get_default(call_default_factory=True)
        elif isinstance(value, Model) and not isinstance(value, Sheet):
            changes.setdefault(name, _without_marked(value, marks))
    return request.model_copy(update=changes)


@cache
def _examples_of(system: System) -> dict[type[Model], Model]:
    """The first of each kind of model in the game's example sheets."""
    found = [model for sheet in system.sheets.values() for model in _models_in(sheet)]
    return {type(model): model for model in reversed(found)}


def _models_in(value: Any) -> Iterator[Model]:
    if isinstance(value, Model):
        yield value
        value = tuple(vars(value).values())
    for each in value if isinstance(value, tuple) else ():
        yield from _models_in(each)
