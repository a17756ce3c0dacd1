"""What a simulation is asked to play, and how each of its games begins."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field

from rulekeeper.engine import Fault, Text
from rulekeeper.systems.midnight_riders.enums import Finale
from rulekeeper.systems.midnight_riders.rules import rules
from rulekeeper.systems.midnight_riders.settings import FEWEST_RIDERS, MOST_RIDERS, Settings
from rulekeeper.systems.midnight_riders.simulation.strategies import Strategy


class Setup(Settings):
    """The riders, the settings and the seed of a run. The defaults are those of the author's simulator."""

    riders: int = Field(default=5, ge=FEWEST_RIDERS, le=MOST_RIDERS)
    """How many riders play."""
    strategies: tuple[Strategy, ...] = Field(default=(), max_length=MOST_RIDERS)
    """One for each rider in seat order, or one for them all. With none, all play at random."""
    seed: Text = "0"
    """Any text. The same seed and settings give the same games."""
    finale: Finale = Finale.BETA
    """How the seventh Event is played."""
    apply_happenings: bool = False
    """Whether Happenings take effect, or are only rolled."""
    roll_order: bool = False
    """Whether each Event rolls for the order of Scenes, or keeps to seat order."""

    def faults(self, path: str = "") -> Iterator[Fault]:
        yield from super().faults(path)
        if len(self.strategies) not in (0, 1, self.riders):
            message = f"Give one strategy for all, or one for each of the {self.riders} riders."
            yield Fault(field=f"{path}strategies", rule=rules.SIMULATION, message=message)

    def run(self) -> "Run":
        strategies = self.strategies or (Strategy.RANDOM,)
        names = tuple(f"Rider {seat}" for seat in range(1, self.riders + 1))
        return Run(self.settings_only(), names, strategies * (self.riders // len(strategies)), self.seed)


class Run(NamedTuple):
    """A setup with no faults, spelled out seat by seat."""

    settings: Settings
    names: tuple[str, ...]
    strategies: tuple[Strategy, ...]
    seed: str
