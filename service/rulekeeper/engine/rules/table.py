"""All that a rule may touch beside its input."""

from collections.abc import Callable
from typing import Any, TypeVar

from rulekeeper.dice import Dice
from rulekeeper.engine.data.sheets import Concealable, Sheet
from rulekeeper.engine.rules.narration import Narrator
from rulekeeper.engine.rules.previews import Preview
from rulekeeper.limits import Budget

Memory = TypeVar("Memory", bound=Concealable)


class Table(Narrator):
    """It has six jobs.

    1. Dice: `dice`.
    2. Paying for long work: `budget`.
    3. Reasons and the summary: the methods of `Narrator`.
    4. Secrecy: `concealed`, `conceal_if_hidden` and `remember`.
    5. Who may decide for a shared sheet: `act_for` and `strict`.
    6. What a move shows before it is made: `preview`.
    """

    __slots__ = ("budget", "concealed", "dice", "permit", "preview", "strict")

    def __init__(self, dice: Dice, budget: Budget, *, explains: bool = True) -> None:
        super().__init__(explains=explains)
        self.dice = dice
        self.budget = budget
        self.concealed = False
        """Whether the action involves something hidden, so that players see only its public parts."""
        self.permit: Callable[[Sheet, tuple[str, ...]], None] | None = None
        """Set by a session, to refuse a caller who owns none of these parts of a shared sheet."""
        self.strict = False
        """Whether a player wrote this call in a `strict` session, and may use only what the rules grant."""
        self.preview: Preview | None = None
        """Set while the action is only tried, for a list of moves."""

    def quiet(self) -> "Table":
        """A table with the same dice and budget that takes down nothing, for trying things out."""
        return Table(self.dice, self.budget, explains=False)

    def conceal_if_hidden(self, used: Concealable) -> None:
        """Declare that the action builds on a sheet, or on something that a sheet remembers."""
        self.concealed = self.concealed or used.hidden

    def remember(self, kind: type[Memory], /, **fields: Any) -> Memory:
        """Something for a sheet to keep of this action, such as a roll. It is hidden if the action is."""
        return kind(**fields, hidden=self.concealed)

    def act_for(self, sheet: Sheet, *parts: str) -> None:
        """Declare, before any die, that the caller decides for any one of these parts of a shared sheet."""
        if self.permit:
            self.permit(sheet, parts)
