"""How soon `omaha solve plo` gets as far as the last release's does, and what a second worker adds."""

import json
from pathlib import Path
from statistics import median

from benchmarks.commands import solve_arguments
from benchmarks.releases import LAST_RELEASE, ROOT, checked_out, omaha

_DEALS, _SHARES = 50_000, (0.5, 0.2)
_TURNS = 3  # a shared machine's speed drifts by a tenth from one run to the next


def exploitability_in_time(folder: Path) -> dict[str, str]:
    """Today's exploiter measures each policy."""
    seconds = _seconds_solving(checked_out(LAST_RELEASE, folder), folder, solve_arguments(folder, _DEALS))
    figures = {f"{LAST_RELEASE}, {_DEALS:,} deals in {seconds:.0f} s": _exploited(folder)}
    for share in _SHARES:
        _seconds_solving(ROOT, folder, [*solve_arguments(folder, 10 * _DEALS), "--minutes", f"{share * seconds / 60}"])
        figures[f"today, in {share:.0%} of that time"] = _exploited(folder)
    return figures


def gain_of_a_second_worker(folder: Path) -> dict[str, str]:
    """With the default settings, and so with the matches and best responses of the run's curve."""
    arguments = ["solve", "plo", "--steps", "30000", "--out", "solved", "--overwrite", "--workers"]
    seconds = [_seconds_solving(ROOT, folder, [*arguments, workers]) for workers in "12" * _TURNS]
    ratios = sorted(one / two for one, two in zip(seconds[::2], seconds[1::2], strict=True))
    return {"two workers against one": f"{median(ratios):.2f} times as fast ({ratios[0]:.2f} to {ratios[-1]:.2f})"}


def _seconds_solving(tree: Path, folder: Path, arguments: list[str]) -> float:
    """By the run's own clock, which leaves out starting up."""
    return float(json.loads(omaha(tree, folder, *arguments, "--json").output)["seconds"])


def _exploited(folder: Path) -> str:
    found = json.loads(omaha(ROOT, folder, "exploit", "solved", "--hands", "8000", "--seed", "101", "--json").output)
    return f"loses {found['bb_per_100']:.0f} ± {found['ci95']:.0f} bb/100"
