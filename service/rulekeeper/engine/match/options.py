"""Mixing a move's options. A game offers them one at a time, and is asked again after each."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from rulekeeper.engine.data.models import Model
from rulekeeper.engine.rules.moves import Position
from rulekeeper.engine.rules.variants import Variant, Variants
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget

_OPTION_COST = 15
"""Units of work for a game to come up with one option."""


class Mix(NamedTuple):
    """A request with some options taken, in the order in which they were."""

    request: Model
    taken: tuple[Variant[Any], ...] = ()

    def plus(self, option: Variant[Any]) -> "Mix":
        return Mix(option.request, (*self.taken, option))


class Options:
    """Those of one request, whether or not the rules would accept them."""

    __slots__ = ("_budget", "_position", "_variants", "plain", "plain_cost")

    def __init__(
        self, request: Model, variants: Variants[Any] | None, position: Position, budget: Budget
    ) -> None:
        self._variants, self._position, self._budget = variants, position, budget
        try:
            first = next(iter(self._variants_of(request)), None)
        except Refusal:
            first = None
        plain = first if first and not first.text else None
        self.plain = Mix(plain.request if plain else request)
        """With no option taken, but with whatever the game applies unasked."""
        self.plain_cost = plain.cost if plain else None

    def open_in(self, mix: Mix) -> Iterator[Variant[Any]]:
        """Each that could be added to a mix."""
        seen = {each.id for each in mix.taken}
        closed = {each.group for each in mix.taken if not each.stacks}
        for option in self._declared(mix.request):
            self._budget.spend(_OPTION_COST)
            if option.text and option.id not in seen and (option.stacks or option.group not in closed):
                seen.add(option.id)
                yield option

    def mix_of(self, names: Sequence[str], start: Mix | None = None) -> Mix:
        """Take the options with these ids or texts: in this order, but for one that a later one opens."""
        mix = start or self.plain
        taken = {name for each in mix.taken for name in (each.id, each.text)}
        wanted = [name for name in dict.fromkeys(names) if name not in taken]
        while wanted:
            found: dict[str, Variant[Any]] = {}
            for option in self.open_in(mix):
                found.setdefault(option.id, option)
                found.setdefault(option.text, option)
                if wanted[0] in found:
                    break
            name = next((each for each in wanted if each in found), None)
            if name is None:
                raise self._refusal(wanted[0], mix, f"options[{names.index(wanted[0])}]")
            wanted.remove(name)
            mix = mix.plus(found[name])
        return mix

    def switched(self, mix: Mix) -> Iterator[tuple[Variant[Any], Mix | None]]:
        """Each option, with the mix as it would be if that one were switched. None if it cannot be."""
        if not mix.taken:
            return ((option, mix.plus(option)) for option in self.open_in(mix))
        switches: dict[str, tuple[Variant[Any], Mix | None]] = {}
        for index, option in enumerate(mix.taken):
            rest = self._without(mix, index)
            switches[option.id] = option, rest
            for other in self.open_in(rest) if rest and not option.stacks else ():
                if rest and other.group == option.group and not other.stacks:
                    switches.setdefault(other.id, (other, rest.plus(other)))
        for option in self.open_in(mix):
            switches.setdefault(option.id, (option, mix.plus(option)))
        # They keep their places as they are ticked.
        places = [option.id for option in self.open_in(self.plain)]
        return (switches[each] for each in dict.fromkeys([*places, *switches]) if each in switches)

    def _without(self, mix: Mix, index: int) -> Mix | None:
        earlier = Mix(mix.taken[index - 1].request, mix.taken[:index]) if index else self.plain
        try:
            return self.mix_of([each.id for each in mix.taken[index + 1 :]], earlier)
        except Refusal as refusal:
            if refusal.code is ErrorCode.LIMIT_EXCEEDED:
                raise
            return None

    def _declared(self, request: Model) -> Iterator[Variant[Any]]:
        """They end where working them out meets a refusal."""
        try:
            yield from self._variants_of(request)
        except Refusal:
            return

    def _variants_of(self, request: Model) -> Iterable[Variant[Any]]:
        if (variants := self._variants) is None:
            return ()
        return variants(request, self._position) if _takes_position(variants) else variants(request)

    def _refusal(self, name: str, mix: Mix, field: str) -> Refusal:
        alone = next((each for each in self.open_in(self.plain) if name in (each.id, each.text)), None)
        if alone:
            others = [each for each in mix.taken if each.group == alone.group] or mix.taken
            message = f'"{alone.text}" cannot be taken with "{", ".join(each.text for each in others)}".'
        else:
            message = f'This move has no option "{name}". Preview the move for those that it has.'
        return Refusal(ErrorCode.RULE_VIOLATION, message, field, public=True)


@cache
def _takes_position(variants: Variants[Any]) -> bool:
    parameters = inspect.signature(variants).parameters.values()
    return sum(each.default is each.empty for each in parameters) > 1
