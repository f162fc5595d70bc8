"""The commands that users wait for, beside earlier commits of this project. It needs a clone with its history."""

import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
RELEASE, FIRST_SOLVER = "feebfdd", "8eceb7c"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ONE_MATCH = '\n[matches]\nopponents = ["call"]\ncount = 1\nhands = 100\n'


class Command(NamedTuple):
    earlier: str
    """The commit to compare with."""
    arguments: Callable[[Path, int], list[str]]
    """For so much work, with any files that it needs in a folder."""
    little: int
    much: int
    today: tuple[str, ...] = ()
    """More arguments, with which today's command does what the earlier one did."""


class Rates(NamedTuple):
    """Work a second of processor time."""

    whole: float
    running: float
    """Of what the long run did beyond the short one, which leaves out the start-up."""


def _train(folder: Path, steps: int) -> list[str]:
    (folder / "train.toml").write_text((ROOT / "configs/training/plo.toml").read_text() + _ONE_MATCH)
    return ["train", "train.toml", "--steps", str(steps), "--out", "trained", "--overwrite"]


def _solve(folder: Path, deals: int) -> list[str]:
    (folder / "solve.toml").write_text('game = "plo"' + _ONE_MATCH + "exploit_hands = 0\n")
    return ["solve", "solve.toml", "--steps", str(deals), "--out", "solved", "--overwrite"]


def _exploit(folder: Path, hands: int) -> list[str]:
    return ["exploit", "equity", "--hands", str(hands)]


def _replay(folder: Path, hands: int) -> list[str]:
    name = f"{hands}.phhs"
    if not (folder / name).exists():
        seats = ["equity", "tight", "call", "random", "equity", "tight"]
        _run(ROOT, folder, ["match", *seats, "--raw", "--hands", str(hands), "--save-hands", name])
    return ["replay", name]


COMMANDS = {
    "omaha train plo": Command(RELEASE, _train, 2**15, 2**20),
    "omaha solve plo": Command(FIRST_SOLVER, _solve, 320, 4800),
    "omaha exploit equity --method local": Command(RELEASE, _exploit, 2, 1800, ("--method", "local")),
    "omaha replay": Command(RELEASE, _replay, 36, 9000),
    "omaha replay --quiet": Command(RELEASE, lambda *work: [*_replay(*work), "--quiet"], 36, 9000),
}


def compare(command: Command, folder: Path, rounds: int) -> tuple[Rates, Rates]:
    """Today's rates and the earlier commit's. They take turns, and as noise only slows a run, the quickest counts."""
    trees = (ROOT, command.today), (_checked_out(command.earlier, folder), ())

    def quickest(work: int, turns: int) -> list[float]:
        arguments = command.arguments(folder, work)
        seconds = [[_run(tree, folder, [*arguments, *more]) for tree, more in trees] for _ in range(turns)]
        return [min(each) for each in zip(*seconds, strict=True)]

    short, long = quickest(command.little, 2), quickest(command.much, rounds)  # the very first run may have to compile
    ours, theirs = (
        Rates(command.much / whole, (command.much - command.little) / (whole - start))
        for start, whole in zip(short, long, strict=True)
    )
    return ours, theirs


def _checked_out(commit: str, folder: Path) -> Path:
    if not (tree := folder / commit).exists():
        archive = subprocess.run(["git", "archive", "--format=zip", commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise SystemExit(f"this clone lacks commit {commit}: run `git fetch --unshallow`, or pass --no-commands")
        with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
            files.extractall(tree)
    return tree


def _run(tree: Path, folder: Path, arguments: list[str]) -> float:
    """The processor's seconds."""
    environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, (tree, tree / "agents")))}
    before = _seconds_used()
    command = [sys.executable, "-m", "omaha_agents", *arguments]
    if (done := subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)).returncode:
        raise SystemExit(f"`omaha {' '.join(arguments)}` failed in {tree}:\n{done.stderr}")
    return _seconds_used() - before


def _seconds_used() -> float:
    times = os.times()
    return times.children_user + times.children_system
