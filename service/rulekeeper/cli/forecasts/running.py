"""Checking every row of a forecast, playing them, and giving the results out."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from rulekeeper.cli.forecasts import printing
from rulekeeper.cli.forecasts.sources import Source
from rulekeeper.cli.forecasts.varying import Variable, refusal_in, variations
from rulekeeper.engine import Json, Strategy, fold
from rulekeeper.engine.data.parsing import parse
from rulekeeper.errors import Refusal
from rulekeeper.forecasting import terminal
from rulekeeper.forecasting.batches import seed_or_new, usable_cores
from rulekeeper.forecasting.fights import Fight, Terms
from rulekeeper.forecasting.plays import play_all
from rulekeeper.forecasting.report import report_on


def plan(
    source: Source, vary: Sequence[str], strategies: Sequence[str], plays: int, seed: str | None
) -> list[tuple[Json, Fight]]:
    """Every row has the same seed, so that its differences are less those of luck."""
    terms = parse(Terms, {"plays": plays, "seed": seed_or_new(seed), **_strategies(source, strategies)})
    rows = []
    for values, varied in variations(source, list(map(Variable.read, vary))):
        try:
            rows.append((values, Fight.of(varied.match(), terms)))
        except Refusal as refusal:
            raise refusal_in(values, refusal) from None
    return rows


def _strategies(source: Source, flags: Sequence[str]) -> Json:
    names = {fold(each) for sheet in source.sheets for each in (sheet.name, sheet.id or "")}
    terms: Json = {"strategies": []}
    for who, _, name in (flag.rpartition("=") for flag in flags):
        strategy = terminal.read_choice(Strategy, name, "--strategy")
        if not who:
            terms["strategy"] = strategy
        else:
            whose = {"sheetId": source.find(who).id} if fold(who) in names else {"side": who}
            terms["strategies"].append({**whose, "strategy": strategy})
    return terms


def play(planned: list[tuple[Json, Fight]], workers: int | None) -> list[printing.Row]:
    with terminal.progress_bar(sum(fight.plays for _, fight in planned)) as advance:
        return [
            printing.Row(values, report_on(fight, play_all(fight, workers or usable_cores(), advance)))
            for values, fight in planned
        ]


def show(rows: list[printing.Row], csv: Path | None, plot: Path | None) -> None:
    with terminal.printing_beside(csv):
        printing.print_report(rows)
    if csv:
        terminal.write_csv(csv, BytesIO(printing.as_csv(rows).encode()))
    if plot:
        from rulekeeper.cli.forecasts.plot import draw

        draw(rows, plot)
