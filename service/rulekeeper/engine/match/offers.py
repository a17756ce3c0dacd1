"""A move as a match offers it, with its options, its cost and its chance."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.errors import ErrorCode, Refusal


class Decider(NamedTuple):
    """Whose a move is: the holder of a sheet, or of any one of these parts of it, or else the GM alone."""

    sheet: Sheet
    parts: tuple[str, ...] = ()
    gm_only: bool = False


class OfferKind(Enum):
    """What playing an offer does."""

    ACTION = auto()
    END_TURN = auto()
    WITHDRAW = auto()
    END_ENCOUNTER = auto()
    OTHER = auto()
    """Something that whoever runs the match has added."""


class Switch(NamedTuple):
    """One option of a move, and the move as it would be if that one were ticked or unticked."""

    id: str
    group: str
    text: str
    chosen: bool
    move: "Offer | None"
    """None for a chosen one that others need."""


@dataclass(eq=False)
class Offer:
    """A move that runs none of the game's actions, such as ending a turn. `ActionOffer` is one that does."""

    state: State
    kind: OfferKind
    decider: Decider
    title: str
    """Its text with no option."""
    group: str
    due: bool
    occasion: str = ""
    """The turn or the request that it belongs to."""
    answers: AskedRoll | None = None
    sheet: Sheet = field(init=False)

    def __post_init__(self) -> None:
        self.sheet = self.decider.sheet

    def __repr__(self) -> str:
        return f"<{self.sheet.name}: {self.text}>"

    @property
    def text(self) -> str:
        return self.title

    @property
    def cost(self) -> str | None:
        return None

    @property
    def success(self) -> Fraction | None:
        """The exact chance for whoever decides. None with no roll, or while another has yet to choose."""
        return None

    @property
    def outcomes(self) -> dict[str, Fraction] | None:
        return None

    @property
    def option_ids(self) -> list[str]:
        return []

    @property
    def target_ids(self) -> list[str]:
        return []

    def rests_on(self) -> list[Sheet]:
        """The sheets on which it depends, whatever its options."""
        return []

    def is_legal(self) -> bool:
        return True

    def is_listed(self) -> bool:
        """Whether it is legal, and worth a button."""
        return True

    def require_legal(self) -> None:
        """Raise the refusal that making it would meet."""

    def options(self) -> Iterator[Switch]:
        """Those that the rules would accept, and those that are chosen."""
        return iter(())

    def has_options(self, accepted: set[Hashable]) -> bool:
        """Whether `options` has any. Give all the moves of one list the same set, to spare most trials."""
        return False

    def with_one_more(self) -> Iterator["Offer"]:
        """The move with each further option. The rules have not been asked about them."""
        return iter(())

    def buttons(self) -> Iterator["Offer"]:
        """The move with each further option that is `suggested`, if that is listed."""
        return iter(())

    def with_options(self, names: Sequence[str]) -> "Offer":
        """The move with these options as well, by their ids or texts. Raises `Refusal`."""
        if names:
            raise Refusal(ErrorCode.RULE_VIOLATION, "This move has no options.", "options[0]", public=True)
        return self
