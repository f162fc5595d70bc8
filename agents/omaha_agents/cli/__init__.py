"""The `omaha` command. Each command has a module, which imports the engine only when the command runs."""

import atexit
import gc
import os
import sys

import typer

from omaha_agents.cli import (
    advise,
    equity,
    exploit,
    match,
    play,
    profile,
    replay,
    review,
    serve,
    solve,
    tournament,
    train,
)
from omaha_agents.cli.compiling import announce_compiling
from omaha_agents.cli.console import fail
from omaha_agents.cli.contests import RayCommand
from omaha_agents.cli.options import with_option_groups
from omaha_agents.cli.streams import close_results

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # the imports make many, and little garbage

app = typer.Typer(
    help="Omaha poker for reinforcement learning: play, train and evaluate bots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in (match, tournament, exploit, profile, solve, train, play, serve, advise, equity, replay, review):
    _command = getattr(_module, _module.__name__.rpartition(".")[2])
    app.command(cls=RayCommand if _module in (match, tournament, solve) else None)(with_option_groups(_command))


@app.callback()
def _before_any_command(context: typer.Context) -> None:
    if not {"-h", "--help"} & set(sys.argv):
        announce_compiling(plays_hands=context.invoked_subcommand not in ("equity", "replay"))
        gc.freeze()  # no bot is loaded yet, and going through the libraries' objects would slow the exit


def main() -> None:
    """Run the command line. Wrong input exits with status 2 and a short message; OMAHA_DEBUG=1 shows the traceback."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app(prog_name="omaha")
    except (ValueError, OSError, ImportError, MemoryError) as error:
        if os.getenv("OMAHA_DEBUG"):
            raise
        fail(error)
    finally:
        atexit.register(close_results)  # the last to be registered runs first
