"""What the commands that play many games share: flags, files, a progress bar and tables."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeVar

import typer
from typer import BadParameter

from rulekeeper.engine import Choice, nearest

if TYPE_CHECKING:
    from rich.table import Column

C = TypeVar("C", bound=Choice)

STDOUT = Path("-")
PLOT_FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")


def _spelling(choice: Choice) -> str:
    return choice.name.lower().replace("_", "-")


def spellings(kind: type[Choice]) -> str:
    return ", ".join(map(_spelling, kind))


def read_choice(kind: type[C], text: str, flag: str) -> C:
    by_spelling = {_spelling(choice): choice for choice in kind}
    if choice := by_spelling.get(re.sub(r"[\s_]+", "-", text.strip().lower())):
        return choice
    guess = nearest(text, by_spelling)
    hint = f" Did you mean {guess}?" if guess else ""
    raise BadParameter(f"{text!r} is not one of {spellings(kind)}.{hint}", param_hint=flag)


def check_outputs(csv: Path | None, plot: Path | None) -> None:
    for path, flag in ((csv, "--csv"), (plot, "--plot")):
        if path and path != STDOUT and (cause := _why_unwritable(path)):
            raise BadParameter(f"Cannot write {path}: {cause}.", param_hint=flag)
    if plot is None:
        return
    if plot.suffix.lower() not in PLOT_FORMATS:
        raise BadParameter(f"The name must end in one of {', '.join(PLOT_FORMATS)}.", param_hint="--plot")
    if csv and csv.resolve() == plot.resolve():
        raise BadParameter("The plot would overwrite the CSV.", param_hint="--plot")
    if find_spec("matplotlib") is None:
        message = f"Plots need the extra `plot`. Get it with: {sys.executable} -m pip install matplotlib"
        raise BadParameter(message, param_hint="--plot")


def _why_unwritable(path: Path) -> str | None:
    try:
        if path.is_dir():
            return "it is a folder"
        if not path.parent.is_dir():
            return "its folder does not exist"
        return None if os.access(path if path.exists() else path.parent, os.W_OK) else "permission denied"
    except OSError as error:
        return error.strerror


def write_csv(csv: Path, rows: IO[bytes]) -> None:
    with nullcontext(sys.stdout.buffer) if csv == STDOUT else csv.open("wb") as file:
        shutil.copyfileobj(rows, file)


def printing_beside(csv: Path | None) -> AbstractContextManager[object]:
    """Where the CSV takes stdout, all else goes to stderr."""
    return redirect_stdout(sys.stderr if csv == STDOUT else sys.stdout)


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    """Gives the function that is told how many more have been played."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refreshing thread, since the workers may be forked.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, disable=total == 1) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda played: bar.update(task, advance=played, refresh=True)


@contextmanager
def ending_plainly() -> Iterator[None]:
    """A file that cannot be written, or a worker that is killed, ends the command with one line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, BrokenExecutor) as error:
        typer.echo(f"The run could not be finished: {error}", err=True)
        raise typer.Exit(1) from None


def print_table(rows: Iterable[Iterable[str]], *columns: "str | Column") -> None:
    """No text in it is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False).print("", table)
