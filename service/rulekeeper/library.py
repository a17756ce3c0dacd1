"""Dice, forecasts and advice for Python programs. It runs the code that the service does."""

from collections.abc import Mapping, Sequence

from rulekeeper.dice import RandomFaces
from rulekeeper.engine import (
    Budget,
    Json,
    Match,
    Model,
    Offer,
    RolledDice,
    SeededFaces,
    Sheet,
    Strategy,
    Table,
)
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.installed import read_sheets, scene_of, system_named
from rulekeeper.engine.match.actions import Viewpoint
from rulekeeper.engine.rules.payload_parts import Die, Step
from rulekeeper.forecasting.advice import advise
from rulekeeper.forecasting.fights import Fight, Terms, match_among
from rulekeeper.forecasting.plays import play_all
from rulekeeper.forecasting.report import Forecast, report_on
from rulekeeper.systems.notation import chances, rolls


class Roll(rolls.RollResult):
    """How a notation came out, with its dice and its reasons."""

    dice: tuple[Die, ...]
    """Each die, in the order that it was rolled."""
    steps: tuple[Step, ...]
    """The reasons for the total."""
    summary: str
    """One plain line for a chat."""

    def __str__(self) -> str:
        return self.summary


def roll(notation: str, *, seed: str | None = None, faces: Sequence[int] | None = None) -> Roll:
    """Roll a notation such as `4d6kh3` or `1d20+5>=15`. Raises `Refusal`.

    The same `seed` always gives the same dice. `faces` are what real dice showed.
    """
    given = {"notation": notation, "seed": seed, "faces": None if faces is None else list(faces)}
    payload = rolls.roll.answer(rolls.roll.parse(given), Budget())
    return Roll(**payload["result"], dice=payload["dice"], steps=payload["steps"], summary=payload["summary"])


def odds(notation: str, *, explosion_depth: int = 10) -> chances.OddsResult:
    """The exact chance of each total of a notation, and of passing its test. Raises `Refusal`.

    `explosion_depth` is how many explosions in a row are followed for each die.
    """
    request = chances.odds.parse({"notation": notation, "explosionDepth": explosion_depth})
    budget = Budget()
    return chances.odds.run(Table(RolledDice(RandomFaces(), budget), budget), request)


def forecast(
    fight: str | Match | Sequence[Sheet | Json],
    *,
    plays: int = 400,
    seed: str | None = None,
    strategy: str = Strategy.STRONG,
    strategies: Mapping[str, str] | None = None,
    house_rules: Model | Json | None = None,
    workers: int = 1,
) -> Forecast:
    """Play a fight many times: a game's scene by its id, some sheets, or a match from where it stands.

    A sheet may be JSON under its kind. `strategies` are by sheet id or by side. Raises `Refusal`.
    """
    if isinstance(fight, str):
        system = system_named(fight)
        match = match_among(scene_of(system).sheets, house_rules, system)
    else:
        match = fight if isinstance(fight, Match) else match_among(read_sheets(fight), house_rules, None)
    chosen = [
        {"sheetId" if name in match.sheets else "side": name, "strategy": each}
        for name, each in (strategies or {}).items()
    ]
    terms = parse(Terms, {"plays": plays, "seed": seed, "strategy": strategy, "strategies": chosen})
    planned = Fight.of(match, terms)
    return report_on(planned, play_all(planned, workers))


def advice(match: Match, *, strategy: str = Strategy.STRONG, seed: str | None = None) -> list[Offer]:
    """What a strategy would do for each who has a due move, ready for `match.play`. `seed` breaks ties."""
    chosen = parse(Terms, {"strategy": strategy}).strategy
    source = RandomFaces() if seed is None else SeededFaces(seed)
    return list(advise(match.state, Viewpoint(), lambda _: chosen, source))
