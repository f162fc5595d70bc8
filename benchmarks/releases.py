"""Running today's code and earlier releases' in processes of their own. It needs a clone with its history."""

import contextlib
import io
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Work
from omaha_agents.evaluation.execution.pools import ONE_THREAD

ROOT = Path(__file__).parents[1]
FIRST_RELEASE, LAST_RELEASE = "feebfdd", "b488e27"
_SERVE_WORK = """
import sys
from benchmarks import ours
from omaha_env import env
work = {}
for _ in sys.stdin:
    print(work(), flush=True)
"""


class Finished(NamedTuple):
    output: str
    seconds: float
    processor_seconds: float


def checked_out(commit: str, folder: Path) -> Path:
    if not (tree := folder / commit).exists():
        archive = subprocess.run(["git", "archive", "--format=zip", commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise SystemExit(f"this clone lacks commit {commit}: run `git fetch --unshallow`")
        with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
            files.extractall(tree)
    return tree


def python(tree: Path, folder: Path, *arguments: str, **environment: str) -> Finished:
    """Run the code of `tree` in `folder`."""
    start, before, command = time.perf_counter(), _seconds_used(), [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=_environment(tree) | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"`python {' '.join(arguments)}` failed in {tree}:\n{done.stderr}")
    return Finished(done.stdout, time.perf_counter() - start, _seconds_used() - before)


def omaha(tree: Path, folder: Path, *arguments: str) -> Finished:
    return python(tree, folder, "-m", "omaha_agents", *arguments)


@contextlib.contextmanager
def work_in(tree: Path, expression: str) -> Iterator[Work]:
    """The work that `expression` makes with that tree's own `ours` and `env`."""
    command, pipe = [sys.executable, "-c", _SERVE_WORK.format(expression)], subprocess.PIPE
    with subprocess.Popen(command, cwd=tree, env=_environment(tree), stdin=pipe, stdout=pipe, text=True) as process:

        def work() -> int:
            assert process.stdin and process.stdout
            print(file=process.stdin, flush=True)
            return int(process.stdout.readline())

        yield work


def _environment(tree: Path) -> dict[str, str]:
    return os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, (tree, tree / "agents")))}


def _seconds_used() -> float:
    times = os.times()
    return times.children_user + times.children_system
