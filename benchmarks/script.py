"""What the measuring scripts share: a command line, and rows for the tables in the docs."""

from collections.abc import Callable

import typer


def run(*commands: Callable[..., None]) -> None:
    """Each function is a subcommand, unless there is only one."""
    app = typer.Typer(add_completion=False, no_args_is_help=True)
    for command in commands:
        app.command()(command)
    app()


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
