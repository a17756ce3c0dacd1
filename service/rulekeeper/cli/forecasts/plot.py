"""A picture of a forecast. It needs matplotlib, so import it only to draw."""

from itertools import cycle
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rulekeeper.cli.forecasts.printing import Row
from rulekeeper.engine.rules.payloads import plain_line
from rulekeeper.forecasting.plotting import COLORS, rate_bars, save


def draw(rows: list[Row], path: Path) -> None:
    """Each side's wins against what was varied. With nothing varied, who wins and who goes down."""
    values, first = rows[0]
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(10, 5), dpi=100, layout="constrained")
        if values:
            _lines(figure.add_subplot(), rows)
        else:
            left, right = figure.subplots(1, 2, subplot_kw={"xlim": (0, 1)})
            wins = [(plain_line(side.name), side.wins) for side in first.sides]
            down = [(plain_line(sheet.name), sheet.down) for sheet in first.sheets]
            rate_bars(left, "Wins", wins, COLORS[0])
            rate_bars(right, "Goes down", down, COLORS[1])
        save(figure, f"{first.plays:,} plays, with 95% intervals", path)


def _lines(axes: Axes, rows: list[Row]) -> None:
    places, by_side = range(len(rows)), zip(*(row.forecast.sides for row in rows), strict=False)
    for sides, color in zip(by_side, cycle(COLORS), strict=False):
        rates, label = [side.wins for side in sides], plain_line(f"Wins: {sides[0].name}")
        lows, highs = [each.low for each in rates], [each.high for each in rates]
        axes.fill_between(places, lows, highs, color=color, alpha=0.18)
        axes.plot([each.rate for each in rates], color=color, marker="o", label=label)
    axes.axhline(0.5, color=COLORS[-1], linestyle=":")
    axes.set_xticks(places, [", ".join(map(str, row.values.values())) for row in rows])
    axes.set(xlabel=", ".join(rows[0].values), ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False)
