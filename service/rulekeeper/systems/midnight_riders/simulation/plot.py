"""A picture of a run. It needs matplotlib, so import it only to draw."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rulekeeper.forecasting.plotting import COLORS, rate_bars, save
from rulekeeper.systems.midnight_riders.enums import TRACKS
from rulekeeper.systems.midnight_riders.simulation.report import Report, Spread, WinRate


def draw(report: Report, history: Mapping[int, Sequence[int]] | None, path: Path) -> None:
    """Each track over the Events, as one game's lines if there is a `history`, and below them who won."""
    figure = Figure(figsize=(10, 7), dpi=100, layout="constrained")
    compared = len(report.strategies) > 1
    panels = figure.subplot_mosaic([["M", "R"], ["seats", "strategies" if compared else "seats"]])
    tracks, seats = (panels["M"], panels["R"]), panels["seats"]
    tracks[1].sharey(tracks[0])
    for index, (track, axes) in enumerate(zip(TRACKS, tracks, strict=True)):
        if history:
            _lines(axes, [row[index::2] for row in history.values()])
        else:
            _band(axes, [(event.madness, event.reputation)[index] for event in report.events])
        axes.set(title=track.label, xlabel="After Event", ylabel="Score")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    tracks[0].legend(frameon=False, loc="upper left")

    even = 1 / len(report.seats)
    by_seat = [(f"{each.seat}: {each.strategy.label}", each.win_rate) for each in report.seats]
    _wins(seats, "Wins by seat", by_seat, [even] * len(by_seat))
    if compared:
        rows = [(f"{each.strategy.label} ×{each.seats}", each.win_rate) for each in report.strategies]
        evens = [each.seats * even for each in report.strategies]
        _wins(panels["strategies"], "Wins by strategy", rows, evens)
    figure.legend(*seats.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    games = "one game" if report.games == 1 else f"{report.games:,} games"
    save(figure, f"Midnight Riders: {games}, {len(report.seats)} riders", path)


def _lines(axes: Axes, rows: list[Sequence[int]]) -> None:
    for seat, scores in enumerate(zip(*rows, strict=True)):
        # Ever thinner, so that riders with the same score all show.
        style = {"color": COLORS[seat], "linewidth": 4 - 0.6 * seat, "markersize": 10 - 1.4 * seat}
        axes.plot(scores, marker="o", label=f"Rider {seat + 1}")[0].update(style)


def _band(axes: Axes, spreads: list[Spread]) -> None:
    lows, highs = [each.low for each in spreads], [each.high for each in spreads]
    axes.fill_between(
        range(len(spreads)), lows, highs, color=COLORS[0], alpha=0.18, label="Middle 80% of riders"
    )
    axes.plot([each.mean for each in spreads], color=COLORS[0], marker="o", label="Mean")
    axes.plot([each.median for each in spreads], color=COLORS[0], linestyle=":", label="Median")


def _wins(axes: Axes, title: str, rows: list[tuple[str, WinRate]], evens: list[float]) -> None:
    """Each row's win rate, and what an even game would give it."""
    rate_bars(axes, title, rows, COLORS[0], "Games won, with the 95% interval")
    label = "An even share, without teams"
    axes.scatter(evens, range(len(rows)), marker="D", color=COLORS[1], zorder=3, label=label)
