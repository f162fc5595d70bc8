"""Start-up time and memory, each measured in a new process."""

import os
import subprocess
import sys
import tempfile
import time

_FIRST_STEP = "import omaha_env; game = omaha_env.env('plo'); game.reset(); game.last(); game.step(1)"
_FIRST_MATCH = ["-m", "omaha_agents", "match", "equity", "tight", "--hands", "100"]
_MEMORY = """
import sys, psutil
from benchmarks.ours import tables

def megabytes():
    return psutil.Process().memory_info().rss / 1e6

tables(count=1, plain=True)()
start = megabytes()
work = tables(count=int(sys.argv[1]), plain=True)
done = work() + work() + work()
early = megabytes() - start
while done < int(sys.argv[2]):
    done += work()
print(early, megabytes() - start)
"""


def _run(*arguments: str, **environment: str) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    output = subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ | environment).stdout
    return time.perf_counter() - start, output


def start_up() -> dict[str, str]:
    figures = {
        "import to first step, warm cache": min(_run("-c", _FIRST_STEP)[0] for _ in range(3)),
        "omaha --help": min(_run("-m", "omaha_agents", "--help")[0] for _ in range(3)),
    }
    for name, arguments in {"import to first step": ["-c", _FIRST_STEP], "omaha match": _FIRST_MATCH}.items():
        with tempfile.TemporaryDirectory() as empty:
            figures[f"{name}, nothing cached"] = _run(*arguments, NUMBA_CACHE_DIR=empty)[0]
    return {name: f"{seconds:.1f} s" for name, seconds in figures.items()}


def memory() -> dict[str, str]:
    figures = {}
    for count in (20_000, 100_000):
        early, _ = map(float, _run("-c", _MEMORY, str(count), "0")[1].split())
        figures[f"memory of {count:,} plain tables and their observations"] = f"{early:.0f} MB"
    early, late = map(float, _run("-c", _MEMORY, "1024", str(10**8))[1].split())
    return figures | {"growth in memory over 100 M decisions": f"{late - early:.1f} MB"}
