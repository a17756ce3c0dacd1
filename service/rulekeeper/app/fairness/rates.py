"""Rate limits on requests and on time. Each process keeps its own, so that they need no Redis."""

import math

from rulekeeper.errors import ErrorCode, Refusal

MINUTE = 60.0
_CLIENTS_REMEMBERED = 50_000


class _Buckets:
    """A token bucket for each client, kept as the time at which it will be full again."""

    def __init__(self) -> None:
        # Two generations bound the memory with no sweep.
        self._full_at: dict[str, float] = {}
        self._older: dict[str, float] = {}

    def debt(self, client: str, now: float) -> float:
        """The seconds until its bucket is full."""
        full_at = self._full_at.get(client) or self._older.get(client, now)
        return full_at - now if full_at > now else 0.0

    def _set_full_at(self, client: str, full_at: float) -> None:
        if len(self._full_at) >= _CLIENTS_REMEMBERED:
            self._older, self._full_at = self._full_at, {}
        self._full_at[client] = full_at


class RateLimiter(_Buckets):
    """Requests: a minute's worth at once, regained evenly."""

    def __init__(self, per_minute: int) -> None:
        super().__init__()
        self._per_minute = per_minute
        self._interval = MINUTE / per_minute

    def take(self, client: str, now: float) -> None:
        to_fill = self.debt(client, now) + self._interval
        if to_fill > MINUTE + 1e-6:
            message = f"Over the rate limit of {self._per_minute:,} requests a minute."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after=math.ceil(to_fill - MINUTE))
        self._set_full_at(client, now + to_fill)


class TimeLimiter(_Buckets):
    """The processor time of costly requests: six seconds' worth at once, regained evenly.

    A payer is a client, or one table of a client. Its debt is the seconds that it needs to regain everything.
    """

    BURST = 6.0
    """With more debt than this, its costly requests are refused."""
    PACE = BURST / 2
    """With more, its streams wait. That leaves room for its requests."""
    CUT_OFF = 2.5 * BURST
    """With more, all its requests are refused: it keeps sending some whose cost cannot be foreseen."""

    def __init__(self, milliseconds_a_second: float, subject: str = "costly requests") -> None:
        super().__init__()
        self._milliseconds, self._subject = milliseconds_a_second, subject
        self.burst_seconds = self.BURST * milliseconds_a_second / 1000
        """The processor time that may be used at once."""
        self.debts_end = 0.0
        """After this time nobody has any debt."""

    def charge(self, payer: str, seconds: float, now: float) -> None:
        full_at = now + self.debt(payer, now) + seconds * 1000 / self._milliseconds
        self._set_full_at(payer, full_at)
        self.debts_end = max(self.debts_end, full_at)

    def check(self, payer: str, now: float, most_debt: float) -> None:
        debt = self.debt(payer, now)
        if debt > most_debt:
            message = f"Over the rate limit of {self._milliseconds:,g} ms a second for {self._subject}."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after=math.ceil(debt - self.BURST))


class ForecastLimiter(TimeLimiter):
    """Forecasts run beside the event loop, so many may come at once, and their debt holds up nothing else."""

    BURST = 240.0
