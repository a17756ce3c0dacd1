"""Forecasts for a terminal, and as CSV."""

import csv
import io
from typing import NamedTuple

import typer

from rulekeeper.engine import Json
from rulekeeper.engine.rules.payloads import plain_line
from rulekeeper.forecasting.figures import Rate
from rulekeeper.forecasting.report import Forecast, SheetForecast
from rulekeeper.forecasting.terminal import print_table

_MOST_DOWN_COLUMNS = 4


class Row(NamedTuple):
    values: Json
    """Those that were varied, by their labels."""
    forecast: Forecast


def print_report(rows: list[Row]) -> None:
    values, first = rows[0]
    typer.echo(f"{first.plays:,} play{'s' * (first.plays > 1)}{' a row' * bool(values)}, seed {first.seed!r}")
    if values:
        _print_rows(rows)
        return
    typer.echo(first.summary)
    sides = [*((side.name, side.wins) for side in first.sides), ("Undecided", first.undecided)]
    print_table(((plain_line(name), _rate(rate)) for name, rate in sides), "Side", "Wins (95% interval)")
    print_table(map(_sheet_row, first.sheets), "Sheet", "Down", "At the start → on average at the end")


def _print_rows(rows: list[Row]) -> None:
    values, first = rows[0]
    side = first.sides[0]
    own = [index for index, each in enumerate(first.sheets) if each.sheet_id in side.sheet_ids]
    own = own[:_MOST_DOWN_COLUMNS]
    cells = (
        (
            *map(str, row.values.values()),
            _rate(row.forecast.sides[0].wins),
            f"{row.forecast.undecided.rate:.0%}",
            f"{row.forecast.rounds.mean:.1f}",
            *(f"{row.forecast.sheets[index].down.rate:.0%}" for index in own),
        )
        for row in rows
    )
    downs = (f"{first.sheets[index].name} down" for index in own)
    print_table(cells, *map(plain_line, (*values, f"Wins: {side.name}", "Undecided", "Rounds", *downs)))


def _rate(rate: Rate) -> str:
    return f"{rate.rate:.1%} ({100 * rate.low:.0f} to {100 * rate.high:.0f})"


def _sheet_row(sheet: SheetForecast) -> tuple[str, ...]:
    changed = (
        f"{each.label} {each.start} → {each.mean:.1f}" for each in sheet.figures if each.mean != each.start
    )
    return plain_line(sheet.name), f"{sheet.down.rate:.1%}", plain_line(", ".join(changed))


def as_csv(rows: list[Row]) -> str:
    """A heading begins with a word of ours, so that no spreadsheet takes a name for a formula."""
    text, lines = io.StringIO(), list(map(_cells, rows))
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(heading for heading, _ in lines[0])
    writer.writerows((value for _, value in line) for line in lines)
    return text.getvalue()


def _cells(row: Row) -> list[tuple[str, object]]:
    forecast = row.forecast
    cells: list[tuple[str, object]] = [(f"Value: {label}", value) for label, value in row.values.items()]
    cells += [
        ("Plays", forecast.plays),
        ("Rounds", forecast.rounds.mean),
        ("Undecided", forecast.undecided.rate),
    ]
    for side in forecast.sides:
        name, wins = side.name, side.wins
        cells += [(f"Wins: {name}", wins.rate), (f"Low: {name}", wins.low), (f"High: {name}", wins.high)]
    cells += [(f"Down: {sheet.name}", sheet.down.rate) for sheet in forecast.sheets]
    return [(heading, round(value, 4) if isinstance(value, float) else value) for heading, value in cells]
