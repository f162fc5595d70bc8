"""What a command writes. Each asks before its work starts whether it may write its files."""

import contextlib
import itertools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from omaha_agents.cli.console import print_json
from omaha_agents.cli.streams import bots_on_stderr
from omaha_agents.commands import EXEC, EXPLOITER

OverwriteOption = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace an existing file that is no report or table of ours. An input is never replaced.",
        rich_help_panel="Output",
    ),
]

# How the pages and the tables of every release begin.
_OUR_PAGE = (
    rb"""\s*<!doctype html>.{0,250}?content="default-src 'none';.{0,4000}?"""
    rb"<title>(Match|Tournament|Exploit|Profile|Review): "
)
_OUR_TABLE = rb'"name","bb_per_100","ci95",[^\n]*,"hands","game","players","seed","format"'
_OUR_STRATEGY = rb"hand,share,probability [^\n]*,position,board,format"
_HEAD_BYTES = 2**16


def check_outputs(
    *outputs: Path | None,
    overwrite: bool,
    agents: Sequence[str],
    game: str | None = None,
    histories: Sequence[Path] = (),
    checkpoint: Path | None = None,
) -> None:
    """Refuse files that could not be written, or whose writing would lose something. The keywords are the inputs."""
    paths = [path for path in outputs if path is not None]
    for path, other in itertools.combinations(paths, 2):
        if _is_same(path, other):
            raise ValueError(f"{path} is given for two outputs: name a file for each")
    for path in paths:
        _check_writable(path, checkpoint)
    # A device, a pipe or an empty file has nothing to lose.
    if not (taken := [path for path in paths if path.is_file() and path.stat().st_size]):
        return
    inputs = [*histories, *filter(None, [checkpoint]), *_game_files(game)]
    inputs += [Path(os.path.expanduser(name)) for agent in agents for name in _agent_files(agent)]  # noqa: PTH111 (it never raises)
    for path in taken:
        if any(_is_same(path, each) for each in inputs):
            raise ValueError(f"cannot write {path}: it is an input of this command")
        if _is_ours(path):
            continue
        if folder := next((each for each in inputs if _holds(each, path)), None):
            raise ValueError(f"cannot write {path}: it is a file of {folder}, which is an input of this command")
        if not overwrite:
            raise ValueError(f"{path} exists already; choose another name, or replace it with --overwrite")


def show(
    result: Any, print_text: Callable[[Any], None], as_json: bool, report: Path | None, csv: Path | None = None
) -> None:
    """Print the result, and write its files."""
    from omaha_agents import showing

    try:
        if as_json:
            print_json(result.to_dict())
        else:
            print_text(result)
    finally:  # a closed pipe must not cost the files, nor a full disk the printed result
        if csv:
            showing.write_csv(getattr(result, "match", result), csv)
        if report:
            showing.write_report(result, report)


def _check_writable(path: Path, checkpoint: Path | None) -> None:
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    if checkpoint and (_is_same(path, checkpoint) or (path.suffix == ".json" and _is_same(folder, checkpoint))):
        raise ValueError(f"cannot write {path}: the checkpoint needs that name")
    if not folder.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {folder}")
    needed = [folder, path] if path.is_file() else [path] if path.exists() else [folder]
    if not all(os.access(each, os.W_OK) for each in needed):
        raise ValueError(f"cannot write {path}: permission denied")


def _is_same(path: Path, other: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.samefile(other)
    return Path(os.path.realpath(path)) == Path(os.path.realpath(other))


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return any(re.match(pattern, head, re.DOTALL) for pattern in (_OUR_PAGE, _OUR_TABLE, _OUR_STRATEGY))


def _holds(folder: Path, path: Path) -> bool:
    from omaha_env.histories.folders import files_in

    return any(_is_same(path, file) for file in files_in(folder))


def _game_files(game: str | None) -> list[Path]:
    """It may be a preset, a file or a run folder."""
    from omaha_env.files import CONFIGS

    return [*CONFIGS.rglob("*.toml"), *([Path(os.path.expanduser(game))] if game else [])]  # noqa: PTH111


def _agent_files(agent: str) -> Iterator[str]:
    """The files and the run folder that it may be made from."""
    from omaha_agents import loading
    from omaha_agents.bots.importing import import_bot
    from omaha_agents.bots.onnx import is_onnx, model_parts
    from omaha_agents.bots.sb3 import SB3, possible_files

    if mixture := loading.mixture_in(agent):
        yield from (file for member in mixture.agents for file in _agent_files(member))
    elif agent.startswith(EXEC):
        with contextlib.suppress(ValueError):  # loading it will say what is wrong with the command
            for word in shlex.split(agent.removeprefix(EXEC), posix=os.name != "nt"):
                name = word.strip('"')
                # A program, a script, --option=FILE or -m MODULE.
                names = shutil.which(name), name, name.partition("=")[2], f"{name.replace('.', '/')}.py"
                yield from filter(os.path.isfile, filter(None, names))
    elif agent.startswith(EXPLOITER):
        file, _, target = agent.removeprefix(EXPLOITER).partition(",")
        yield from (file, *_agent_files(target))
    elif agent.startswith(SB3):
        yield from possible_files(agent)
    elif is_onnx(agent):
        yield from map(str, model_parts(Path(os.path.expanduser(agent))))  # noqa: PTH111
    elif loading.names_attribute(agent) and not os.path.exists(agent):  # noqa: PTH110 (it never raises)
        with bots_on_stderr():
            import_bot(agent)
        # Its own module is among these now, with those that it imports.
        files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        yield from (file for file in files if isinstance(file, str))
    elif not loading.known_name(agent):
        yield agent
