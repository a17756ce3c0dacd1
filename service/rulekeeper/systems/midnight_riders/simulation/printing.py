"""A report or a replay, for a terminal."""

from itertools import islice

import typer
from rich.console import Console
from rich.table import Column

from rulekeeper.engine import Json
from rulekeeper.forecasting.terminal import print_table
from rulekeeper.systems.midnight_riders.simulation.operations import SimulationReplayResult
from rulekeeper.systems.midnight_riders.simulation.report import CLOSE_LEAD, Balance, Report, WinRate


def print_report(report: Report, seed: str) -> None:
    games = f"{report.games:,} game{'s' * (report.games > 1)}"
    Console().out(f"Midnight Riders: {len(report.seats)} riders, {games}, seed {seed!r}", highlight=False)
    rate_columns = Column("Wins", justify="right"), Column("Rate", justify="right"), Column("95% interval")
    seats = ((str(each.seat), each.strategy.label, *_rate(each.win_rate)) for each in report.seats)
    strategies = (
        (each.strategy.label, str(each.seats), *_rate(each.win_rate), f"{each.win_rate_per_seat.rate:.1%}")
        for each in report.strategies
    )
    print_table(seats, "Seat", "Strategy", *(column.copy() for column in rate_columns))
    print_table(strategies, "Strategy", "Seats", *rate_columns, Column("Per seat", justify="right"))
    print_table(_aims(report.balance), "Aim", Column("Figure", justify="right"), "Measure")


def _rate(rate: WinRate) -> tuple[str, ...]:
    return f"{rate.wins:,}", f"{rate.rate:.1%}", f"{rate.low:.1%} to {rate.high:.1%}"


def _aims(figures: Balance) -> list[tuple[str, ...]]:
    steadiness = "slowest Event's rise, over the fastest's"
    return [
        ("Scores rise steadily", f"{figures.points_per_event:.2f}", "points that a rider gains in an Event"),
        ("", f"{figures.score_steadiness:.1%}", steadiness),
        ("Dice rise steadily", f"{figures.sides_per_event:.2f}", "sides that a die gains in an Event"),
        ("", f"{figures.die_steadiness:.1%}", steadiness),
        ("Games end close", f"{figures.mean_lead:.2f}", "points between the top two totals"),
        ("", f"{figures.close_games:.1%}", f"of games end within {CLOSE_LEAD} points"),
        ("Event 7 is usual", f"{figures.seventh_event:.1%}", "of games reach it"),
        ("Few stay on a d4", f"{figures.small_die_on_either:.1%}", "of riders end with one on either track"),
        ("", f"{figures.small_die_on_both:.1%}", "of riders end with one on both tracks"),
        ("Few are far behind", f"{figures.far_behind:.1%}", "of riders gain under half the leader's points"),
    ]


def print_replay(payload: Json) -> None:
    replay, unread = SimulationReplayResult.model_validate(payload["result"]), iter(payload["steps"])
    for number, move in enumerate(replay.moves, 1):
        faces = f" Faces: {', '.join(map(str, move.faces))}." if move.faces else ""
        typer.echo(f"{number:>3}. {move.summary}{faces}")
        for step in islice(unread, move.step_count):
            typer.echo(f"       {step['text']}")
