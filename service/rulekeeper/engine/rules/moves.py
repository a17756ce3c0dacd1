"""The moves that a game declares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from rulekeeper.engine.data.encounter import Encounter
from rulekeeper.engine.data.models import Model
from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.rules.operations import Operation
from rulekeeper.engine.rules.variants import Variants

In = TypeVar("In", bound=Model)
S = TypeVar("S", bound=Sheet)


@dataclass(slots=True)
class Move(Generic[In]):
    """Something that the holder of a sheet might do. One that the rules would refuse is left out for you.

    Its options are its action's `variants`, and the house rules are filled in for you. No hidden figure may
    shape its text, its cost, or whether it is offered.
    """

    operation: Operation[In, Any]
    request: In
    text: str
    _: KW_ONLY
    cost: str | None = None
    """What it costs with no option, unless the rule tells `table.preview`."""
    group: str | None = None
    """The button under which it stands with others, if not its own text."""
    due: bool = False
    """Play waits for it, or for one of its like. An encounter marks the moves of a turn by itself."""
    gm: bool = False
    """The GM decides it, and not the sheet's holder."""
    parts: tuple[str, ...] = ()
    """On a shared sheet: the holder of any one of these parts decides it."""
    asks: bool = False
    """It asks the holder of the request's `Actor` to roll: an NPC attacks, and a player must defend."""
    also_asks: tuple[In, ...] = ()
    """Further rolls that it asks for at once, as when one attack has several targets."""
    takes_turn: bool = False
    """In an encounter it is this sheet's turn, although its action declares no `turn`."""
    has_odds: bool = True
    """False if it has no chance to show, although its action's result is `Judged`."""
    variants: Variants[In] | None = None
    """Its own options, in place of its action's. For one that `asks`, the terms that the asker may set."""
    is_complete: bool = False
    """Its request has all that its options would apply unasked, which saves a list from asking them."""


@dataclass(frozen=True, slots=True)
class Position:
    """What a game's moves and options may depend on, beside the sheet that makes them."""

    sheets: Sequence[Sheet]
    """The game's sheets that are on stage. For a sheet in an encounter, only those in it."""
    house_rules: Model | None = None
    encounter: Encounter | None = None
    """The one that the sheet is in."""
    strict: bool = False
    """Whether options that the GM would have to agree to are left out."""
    bystanders: Sequence[Sheet] = ()
    """For a sheet in an encounter, the game's other sheets that are on stage."""
    turn: Sequence[str | None] | None = None
    """For a sheet in an encounter, the ids of those whose turn it is."""

    def has_turn(self, sheet: Sheet) -> bool:
        """If not, its moves that take a turn are left out, so a game need not make them."""
        return self.turn is None or sheet.id in self.turn

    @property
    def in_encounter(self) -> bool:
        return self.encounter is not None

    def every(self, kind: type[S]) -> list[S]:
        # `isinstance` on a pydantic model is several times slower when the answer is no.
        return [sheet for sheet in self.sheets if kind in type(sheet).__mro__]  # type: ignore[misc]


Moves = Callable[[Sheet, Position], Iterable[Move[Any]]]
"""A game's moves for one sheet: a pure function."""

Helpers = Callable[[Sheet, Position], Iterable[Sheet]]
"""The other sheets that could pay for an option of this one's next roll."""


def with_house_rules(request: In, house_rules: Model | None) -> In:
    if house_rules is None or type(house_rules) not in type(request).__mro__:
        return request
    given, rules = request.__dict__, house_rules.__dict__
    if rules.items() <= given.items():
        return request
    changed = {name: value for name, value in rules.items() if value not in (None, given[name])}
    return request.but(**changed) if changed else request
