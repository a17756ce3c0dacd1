"""Named limits, and the budget of dice and work that one request may use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rulekeeper.errors import ErrorCode, Refusal


@dataclass(frozen=True)
class Limit:
    """A cap. Declaring one publishes it at `/v1/limits`."""

    declared: ClassVar[dict[str, "Limit"]] = {}

    name: str
    value: int
    unit: str
    """What is counted, as it reads after the number: "dice in one request"."""

    def __post_init__(self) -> None:
        self.declared[self.name] = self

    def refusal(self, field: str | None = None) -> Refusal:
        message = f"Over the limit {self.name}: at most {self.value:,} {self.unit}."
        return Refusal(ErrorCode.LIMIT_EXCEEDED, message, field)

    def check(self, amount: int, field: str | None = None) -> None:
        if amount > self.value:
            raise self.refusal(field)


BODY_BYTES = Limit("bodyBytes", 256 * 1024, "bytes in a request body or a WebSocket message")
REQUEST_DICE = Limit("requestDice", 5_000, "dice in one request")
REQUEST_WORK = Limit("requestWork", 10_000_000, "units of work (about a microsecond each) in one request")


class TooHeavy(Exception):
    """The work is within the limit, but too long for the event loop: run it elsewhere."""


@dataclass(slots=True)
class Budget:
    """What a request has left. Every field of a GraphQL document draws on the same one."""

    dice: int = REQUEST_DICE.value
    work: int = REQUEST_WORK.value
    light_work: int = REQUEST_WORK.value
    """The part of `work` that may be done where the request is running now."""
    on_read: Callable[[int], None] | None = None
    """Charges the caller for bytes from the store, and may refuse."""
    limit: Limit = REQUEST_WORK
    """The one that `work` is the rest of."""

    def pay_for_read(self, size: int) -> None:
        """Pay for so many bytes of a session before they are fetched, or at least before they are decoded."""
        if self.on_read:
            self.on_read(size)

    def foresee(self, work: int) -> None:
        """Stop now if this much work would not fit."""
        if work > self.work:
            raise self.limit.refusal()
        if work > self.light_work:
            raise TooHeavy

    def spend(self, work: int) -> None:
        """Pay for work before doing it. Only a calculation may, since it can be started again elsewhere."""
        if work > self.light_work or work > self.work:
            self.foresee(work)
        self.work -= work
        self.light_work -= work
