"""What every command prints with. Results go to standard output, and all else to standard error."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from omaha_agents.cli.streams import bots_on_stderr

WRONG_INPUT = 2
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

# Markup is off so that users' names print as they were written. Style with rich.text.Text.
out = Console(markup=False, emoji=False, highlight=False)
notices = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def new_table(*columns: str, title: str | None = None, text_columns: int = 1) -> Table:
    """A table in the house style. The columns after the first `text_columns` hold numbers."""
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, min_width=len(title or ""))
    for index, column in enumerate(columns):
        table.add_column(column, justify="left" if index < text_columns else "right", overflow="fold")
    return table


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


@contextlib.contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float, float | None], None]]:
    """A bar on a terminal, and nothing elsewhere. Yields a function to call with the work done and the total."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=notices, transient=True, disable=not notices.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: None if bar.disable else bar.update(task, completed=done, total=total)


@contextlib.contextmanager
def working(description: str) -> Iterator[Callable[[float, float | None], None]]:
    """A `progress_bar` for work that runs bots. What they print stays out of the result."""
    with bots_on_stderr(), progress_bar(description) as progress:
        yield progress


def harmless(text: str) -> str:
    """Lines that may quote a bot or a file, with any codes that would steer the terminal spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def fail(error: Exception) -> NoReturn:
    """Say what was wrong, and exit."""
    message = "there is not enough memory for these settings" if isinstance(error, MemoryError) else str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    notices.print(f"error: {harmless(message)}", style="red")
    sys.exit(WRONG_INPUT)
