"""Simulating a run, and replaying one of its games, as operations."""

from pydantic import Field

from rulekeeper.engine import Budget, Limit, Model, RolledDice, Table, calculation
from rulekeeper.forecasting.batches import MOST_PLAYS, faces_of_play
from rulekeeper.systems.midnight_riders.flow.choices import Move
from rulekeeper.systems.midnight_riders.flow.phases import perform
from rulekeeper.systems.midnight_riders.flow.saving import save
from rulekeeper.systems.midnight_riders.flow.state import State
from rulekeeper.systems.midnight_riders.rules import rules
from rulekeeper.systems.midnight_riders.scores import Csv, csv_header, csv_rows
from rulekeeper.systems.midnight_riders.settings import settings_are_legal
from rulekeeper.systems.midnight_riders.sheets.game import Game
from rulekeeper.systems.midnight_riders.simulation.batches import play_batch
from rulekeeper.systems.midnight_riders.simulation.report import Report, report_on
from rulekeeper.systems.midnight_riders.simulation.setup import Run, Setup
from rulekeeper.systems.midnight_riders.simulation.strategies import Strategy, simulated_decisions

SIMULATION_GAMES = Limit("simulationGames", 10_000, "games in one simulation (the command has no such limit)")


def _work(run: Run, games: int) -> int:
    """An estimate from timing each kind of rider, with a part for the report and for weighing Scenes."""
    plain, careful = (300, 800) if run.settings.apply_happenings else (70, 500)
    riders = sum(careful if strategy is Strategy.BEST_POINTS else plain for strategy in run.strategies)
    return games * riders + (50_000 if Strategy.BEST_POINTS in run.strategies else 1_000)


class SimulateInput(Setup):
    """A run of simulated games."""

    games: int = Field(default=1, ge=1, le=MOST_PLAYS)
    """How many games to play, up to the limit `simulationGames`."""
    include_csv: bool = False
    """Whether the result carries every game's scores."""


class SimulateResult(Report):
    """What a simulation found, and its scores if they were asked for."""

    csv: Csv | None
    """The scores after each Event. With several games, a leading `Game` column numbers them from 1."""


def _as_csv(table: Table, request: SimulateInput) -> str:
    return simulate(table, request.but(include_csv=True)).csv or ""


@calculation(example={"riders": 5, "games": 20, "seed": "midnight"}, when=[settings_are_legal], csv=_as_csv)
def simulate(table: Table, request: SimulateInput) -> SimulateResult:
    """Play whole games with no story, and report win rates and the designer's balance aims."""
    SIMULATION_GAMES.check(request.games, "games")
    run, many = request.run(), request.games > 1
    table.budget.spend(_work(run, request.games))
    tally, rows = play_batch(run, range(1, request.games + 1), csv=request.include_csv, numbered=many)
    table.note(
        rules.SIMULATION, f"{request.riders} riders play {request.games:,} {'games' if many else 'game'}."
    )
    csv = csv_header(request.riders, many=many) + rows if request.include_csv else None
    return SimulateResult(**dict(report_on(run, tally)), csv=csv)


class SimulationReplayInput(Setup):
    """One game of a run, given by the run's own settings and seed."""

    game_number: int = Field(default=1, ge=1, le=MOST_PLAYS)
    """Which game of the run, from 1."""


class ReplayedMove(Model):
    """One move of a simulated game. Sent to `play` with its faces, it has the same result."""

    move: Move
    """What was done."""
    faces: tuple[int, ...]
    """What the dice showed."""
    summary: str
    """What came of it."""
    step_count: int
    """How many of the payload's steps explain it. They follow those of the move before."""


class SimulationReplayResult(Model):
    """A simulated game in full."""

    game: Game
    """The game at its end."""
    moves: tuple[ReplayedMove, ...]
    """Every move, in order."""
    csv: Csv
    """Its scores after each Event."""


def _replay_as_csv(table: Table, request: SimulationReplayInput) -> str:
    return simulation_replay(table, request).csv


@calculation(
    example={"riders": 3, "seed": "midnight", "gameNumber": 7}, when=[settings_are_legal], csv=_replay_as_csv
)
def simulation_replay(table: Table, request: SimulationReplayInput) -> SimulationReplayResult:
    """Play one game of a simulation again, with every move, die and step."""
    run = request.run()
    table.budget.spend(_work(run, games=10))
    source = faces_of_play(run.seed, request.game_number)
    state, moves = State.new(run.settings, run.names), []
    for decision in simulated_decisions(state, run.strategies, source.draw):
        move, dice = Move.of(state, decision), RolledDice(source, Budget())
        explained = Table(dice, table.budget)
        perform(explained, state, decision)
        table.steps += explained.steps
        faces = tuple(die.face for die in dice.rolled)
        moves.append(
            ReplayedMove(move=move, faces=faces, summary=explained.headline, step_count=len(explained.steps))
        )
    return SimulationReplayResult(
        game=save(state, f"Game {request.game_number}"),
        moves=tuple(moves),
        csv=csv_header(request.riders) + csv_rows(state.history),
    )
