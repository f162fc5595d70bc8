"""Start-up time and memory, each measured in a new process."""

import tempfile
from pathlib import Path

from benchmarks.releases import LAST_RELEASE, ROOT, checked_out, python

_FIRST_STEP = "import omaha_env; game = omaha_env.env('plo'); game.reset(); game.last(); game.step(1)"
_FIRST_MATCH = ["-m", "omaha_agents", "match", "equity", "tight"]
_MEMORY = """
import sys, psutil
from benchmarks.ours import tables

def megabytes():
    return psutil.Process().memory_info().rss / 1e6

tables(count=1)()
start = megabytes()
work = tables(count=int(sys.argv[1]))
done = work() + work() + work()
early = megabytes() - start
while done < int(sys.argv[2]):
    done += work()
print(early, megabytes() - start)
"""


def start_up(folder: Path) -> dict[str, str]:
    """Today's, and in brackets the last release's."""

    def warm(tree: Path, arguments: list[str]) -> float:
        return min(python(tree, folder, *arguments).seconds for _ in range(3))

    def cold(tree: Path, arguments: list[str]) -> float:
        return python(tree, folder, *arguments, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)).seconds

    starts = {
        "import to first step": (warm, ["-c", _FIRST_STEP]),
        "omaha --help": (warm, ["-m", "omaha_agents", "--help"]),
        "import to first step, nothing cached": (cold, ["-c", _FIRST_STEP]),
        "omaha match equity tight, nothing cached": (cold, _FIRST_MATCH),
    }
    earlier = checked_out(LAST_RELEASE, folder)
    return {name: f"{run(ROOT, words):.1f} s ({run(earlier, words):.1f} s)" for name, (run, words) in starts.items()}


def memory() -> dict[str, str]:
    figures = {f"memory of {count:,} tables": f"{_megabytes(count, 0)[0]:.0f} MB" for count in (20_000, 100_000)}
    early, late = _megabytes(1024, 10**8)
    return figures | {"growth in memory over 100 M decisions": f"{late - early:.1f} MB"}


def _megabytes(tables: int, decisions: int) -> list[float]:
    """After a few steps, and after so many decisions."""
    return list(map(float, python(ROOT, ROOT, "-c", _MEMORY, str(tables), str(decisions)).output.split()))
