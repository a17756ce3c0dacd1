"""The options of a roll: more Effort, a use of Luck, another skill."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from typing import Generic, TypeVar

from rulekeeper.engine.data.models import Model
from rulekeeper.engine.rules.odds import Judged, Odds, odds_of
from rulekeeper.engine.rules.table import Table

In = TypeVar("In", bound=Model)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Variant(Generic[In]):
    """A request with one more option taken. It keeps all that was set or chosen before.

    Its words are shown to players, so no hidden figure may shape them.
    """

    request: In
    text: str = ""
    """The option, such as "Effort 1". Empty for the plain roll."""
    cost: str | None = None
    """What the option costs, unless the rule tells `table.preview` the cost of the whole roll."""
    _: KW_ONLY
    group: str = "Options"
    """The heading under which it stands. It replaces another of its group, unless it `stacks`."""
    stacks: bool = False
    suggested: bool = True
    """False for one that a preview and a search offer, but that gets no button of its own in a flat list."""

    @property
    def id(self) -> str:
        return _option_id(self.group, self.text)


@lru_cache(maxsize=4096)
def _option_id(group: str, text: str) -> str:
    return hashlib.blake2b(f"{group}\0{text}".encode(errors="replace"), digest_size=4).hexdigest()


Variants = Callable[..., Iterable[Variant[In]]]
"""Takes a request, and the `Position` too if it has a second parameter. Gives each option that is still open.

It is called again on the request of each option that is taken, which is how options mix.
"""


@dataclass(frozen=True)
class Reply(Generic[In]):
    """A second party to a roll. When a move or a request leads to it, that party's seat chooses last."""

    role: str
    """The field of the input that holds the second party's sheet."""
    variants: Variants[In]
    """Their options. The chance that they are shown is that of the roll failing."""


def compare_variants(
    table: Table,
    variants: Iterable[T],
    play: Callable[[T, Table], Judged],
    key: Callable[[T], Hashable] | None = None,
) -> Iterator[tuple[T, Odds]]:
    """Each variant with its odds, which add no steps. Those with the same `key` are weighed once."""
    quiet = table.quiet()
    known: dict[Hashable, Odds] = {}
    for index, variant in enumerate(variants):
        name = key(variant) if key else index
        if name not in known:
            known[name] = odds_of(quiet, partial(play, variant))
            table.concealed = table.concealed or quiet.concealed
        yield variant, known[name]
