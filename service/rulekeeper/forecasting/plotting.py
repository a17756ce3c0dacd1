"""What the pictures of many plays share. It needs matplotlib, so import it only to draw."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rulekeeper.forecasting.figures import Rate

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555")
"""They are told apart with any common color blindness."""


def rate_bars(axes: Axes, title: str, rows: Sequence[tuple[str, Rate]], color: str, label: str = "") -> None:
    """A bar with its interval for each name, from the top down."""
    names, rates = zip(*rows, strict=True)
    places, widths = range(len(rows)), [each.rate for each in rates]
    errors = [[each.rate - each.low for each in rates], [each.high - each.rate for each in rates]]
    axes.barh(places, widths, 0.6, xerr=errors, capsize=3, color=color, alpha=0.6, label=label)
    axes.set_yticks(places, names)
    axes.set(title=title, ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def save(figure: Figure, title: str, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title, fontweight="bold")
    figure.savefig(path, format=path.suffix[1:].lower())
