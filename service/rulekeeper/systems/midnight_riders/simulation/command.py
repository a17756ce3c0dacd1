"""`rulekeeper simulate`. What only a terminal needs is imported when the command runs."""

from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated

import typer
from pydantic import ValidationError
from pydantic.alias_generators import to_snake
from typer import Option

from rulekeeper.engine import Budget
from rulekeeper.forecasting import terminal
from rulekeeper.forecasting.batches import MOST_PLAYS, in_batches, seed_or_new, usable_cores
from rulekeeper.systems.midnight_riders.enums import Finale
from rulekeeper.systems.midnight_riders.scores import csv_header
from rulekeeper.systems.midnight_riders.settings import Thresholds
from rulekeeper.systems.midnight_riders.simulation.batches import Tally, play_batch, play_game
from rulekeeper.systems.midnight_riders.simulation.operations import SimulationReplayInput, simulation_replay
from rulekeeper.systems.midnight_riders.simulation.report import report_on
from rulekeeper.systems.midnight_riders.simulation.setup import Run, Setup
from rulekeeper.systems.midnight_riders.simulation.strategies import Strategy

_BATCH = 250
_MOST_CSV_BYTES_IN_MEMORY = 2**20
_STRATEGIES = f"One for all riders, or one each, with commas between: {terminal.spellings(Strategy)}."


def simulate(
    riders: Annotated[int, Option(help="How many riders play, from 3 to 6.")] = 5,
    games: Annotated[int, Option(min=1, help="How many games to play.")] = 1,
    seed: Annotated[str | None, Option(help="Any text. Without it, one is made up and shown.")] = None,
    csv: Annotated[Path | None, Option(help="Write the scores to this file, or - for stdout.")] = None,
    plot: Annotated[Path | None, Option(help="Draw the scores and win rates in this image file.")] = None,
    strategies: Annotated[str, Option(help=_STRATEGIES)] = "random",
    starting_score: Annotated[int, Option(help="Where both tracks start.")] = 0,
    minimum_score: Annotated[int, Option(help="No score falls below this.")] = 0,
    thresholds: Annotated[str, Option(help="The lowest scores with a d6, a d8 and a d10.")] = "1,7,12",
    finale: Annotated[str, Option(help=f"The seventh Event: {terminal.spellings(Finale)}.")] = "beta",
    best_of: Annotated[int, Option(help="The most rounds in the bracket's final battle: 3 or 5.")] = 3,
    apply_happenings: Annotated[
        bool, Option("--apply-happenings", help="Let Happenings take effect.")
    ] = False,
    roll_order: Annotated[
        bool, Option("--roll-order", help="Roll for the order of Scenes in each Event.")
    ] = False,
    replay: Annotated[int | None, Option(min=1, help="Tell only this game, in full.")] = None,
    workers: Annotated[
        int | None, Option(min=1, max=1024, help="Processes to use; one a core if unset.")
    ] = None,
) -> None:
    """Play games of Midnight Riders with no story, and report on their balance."""
    from rulekeeper.systems.midnight_riders.simulation.printing import print_replay, print_report

    for number, flag in ((games, "games"), (replay or 1, "replay")):
        if number > MOST_PLAYS:
            raise _bad_flag(flag, f"A run has at most {MOST_PLAYS:,} games.")
    if replay and seed is None:
        raise typer.BadParameter("Give the --seed of the run that the game is from.", param_hint="--replay")
    setup = _checked_setup(
        riders=riders,
        seed=seed_or_new(seed),
        strategies=[terminal.read_choice(Strategy, each, "--strategies") for each in strategies.split(",")],
        starting_score=starting_score,
        minimum_score=minimum_score,
        thresholds=_read_thresholds(thresholds),
        finale=terminal.read_choice(Finale, finale, "--finale"),
        best_of=best_of,
        apply_happenings=apply_happenings,
        roll_order=roll_order,
    )
    terminal.check_outputs(csv, plot)
    run, numbers = setup.run(), range(replay, replay + 1) if replay else range(1, games + 1)
    with terminal.ending_plainly():
        report = report_on(run, _play(run, numbers, workers, csv))
        with terminal.printing_beside(csv):
            if replay:
                request = SimulationReplayInput(**dict(setup), game_number=replay)
                print_replay(simulation_replay.answer(request, Budget()))
            else:
                print_report(report, run.seed)
        if plot:
            from rulekeeper.systems.midnight_riders.simulation.plot import draw

            draw(report, play_game(run, numbers[0]).history if len(numbers) == 1 else None, plot)


def _read_thresholds(text: str) -> Thresholds:
    try:
        d6, d8, d10 = map(int, text.replace(",", " ").split())
        return Thresholds(d6=d6, d8=d8, d10=d10)
    except ValueError:
        message = "Give the lowest scores for a d6, a d8 and a d10, from -999 to 999, such as 1,7,12."
        raise _bad_flag("thresholds", message) from None


def _checked_setup(**values: object) -> Setup:
    try:
        setup = Setup.model_validate(values)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise _bad_flag(str(error["loc"][0]), f"{error['msg'].replace('Tuple', 'The list')}.") from None
    for fault in setup.faults():
        raise _bad_flag(fault.field, fault.message)
    return setup


def _bad_flag(field: str, message: str) -> typer.BadParameter:
    return typer.BadParameter(message, param_hint=f"--{to_snake(field).replace('_', '-')}")


def _play(run: Run, games: range, workers: int | None, csv: Path | None) -> Tally:
    """The CSV is written only once the run is complete, so one that is stopped leaves the file as it was."""
    total, many = Tally(), len(games) > 1
    play = partial(play_batch, run, csv=csv is not None, numbered=many)
    with SpooledTemporaryFile(_MOST_CSV_BYTES_IN_MEMORY) as rows:
        rows.write(csv_header(len(run.names), many=many).encode())
        with terminal.progress_bar(len(games)) as advance:
            for tally, text in in_batches(play, games, _BATCH, workers or usable_cores()):
                total.add(tally)
                rows.write(text.encode())
                advance(tally.games)
        if csv:
            rows.seek(0)
            terminal.write_csv(csv, rows)
    return total
