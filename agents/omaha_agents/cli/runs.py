"""What `omaha train` and `omaha solve` share: their options, and watching the run."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from omaha_agents.cli.console import notices, print_json, working
from omaha_agents.cli.options import TableOptions
from omaha_agents.shell import command_line

if TYPE_CHECKING:
    from omaha_agents.runs.run import Run

_INTERRUPTED = 130

MinutesOption = Annotated[float | None, typer.Option(help="A time limit, to which the schedules are fitted.")]


@dataclasses.dataclass(frozen=True)
class FolderOptions:
    """Where a run is kept."""

    out: Annotated[Path | None, typer.Option(help="The run's folder. By default, runs/NAME.")] = None
    resume: Annotated[bool, typer.Option("--resume", help="Carry on from the folder's last checkpoint.")] = False
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the folder's run, once the new one has saved.")
    ] = False


@dataclasses.dataclass(frozen=True)
class RunOptions(TableOptions):
    """The settings that both kinds of config have."""

    stack_range: Annotated[
        tuple[int, int] | None, typer.Option(metavar="LEAST MOST", help="Learn every depth between these, in chips.")
    ] = None
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed and steps give the same policy.")] = None


def run_and_show(
    launch: Callable[..., "Run"], source: str, folder: FolderOptions, settings: dict[str, Any], as_json: bool
) -> "Run":
    """`launch` is `train` or `solve`. A setting that is None was not given."""
    from omaha_agents.cli.terminal.runs import RunWatcher, print_run, run_as_json

    given = {name: value for name, value in settings.items() if value is not None}
    watcher = RunWatcher()
    try:
        with working("Learning") as progress:

            def watch(run: "Run") -> None:
                progress(run.progress, 1)
                watcher.report(run)

            run = launch(source, folder.out, resume=folder.resume, overwrite=folder.overwrite, watch=watch, **given)
    except KeyboardInterrupt:
        if watcher.run:
            notices.print(f"Stopped. {_way_on(watcher.run)}")
        raise typer.Exit(_INTERRUPTED) from None
    if as_json:
        print_json(run_as_json(run))
    else:
        print_run(run)
    return run


def _way_on(run: "Run") -> str:
    from omaha_agents.commands import public_name

    if run.is_replacing:
        return f"Nothing was saved yet, so {run.folder} still holds the earlier run."
    if any(public_name(name) != name for name in run.config.opponents):
        return "To carry on, repeat your command with --resume and no --overwrite: a program's arguments are not kept."
    return f"To carry on: {command_line(['omaha', run.config.COMMAND, run.folder, '--resume'])}"
