"""The commands that users wait for, beside earlier releases."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.releases import FIRST_RELEASE, LAST_RELEASE, ROOT, checked_out, omaha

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


def solve_arguments(folder: Path, deals: int) -> list[str]:
    (folder / "solve.toml").write_text('game = "plo"' + _ONE_MATCH + "exploit_hands = 0\n")
    return ["solve", "solve.toml", "--steps", str(deals), "--out", "solved", "--overwrite"]


def _exploit(folder: Path, hands: int) -> list[str]:
    return ["exploit", "equity", "--hands", str(hands)]


def _replay(folder: Path, hands: int) -> list[str]:
    name = f"{hands}.phhs"
    if not (folder / name).exists():
        seats = ["equity", "tight", "call", "random", "equity", "tight"]
        omaha(ROOT, folder, "match", *seats, "--raw", "--hands", str(hands), "--save-hands", name)
    return ["replay", name]


COMMANDS = {
    "omaha train plo": Command(FIRST_RELEASE, _train, 2**15, 2**20),
    "omaha solve plo": Command(LAST_RELEASE, solve_arguments, 320, 4800),
    "omaha exploit equity --method local": Command(FIRST_RELEASE, _exploit, 2, 1800, ("--method", "local")),
    "omaha replay": Command(FIRST_RELEASE, _replay, 36, 9000),
    "omaha replay --quiet": Command(FIRST_RELEASE, lambda *work: [*_replay(*work), "--quiet"], 36, 9000),
}


def compare(command: Command, folder: Path, rounds: int) -> tuple[Rates, Rates]:
    """Today's rates and the earlier commit's. They take turns, and as noise only slows a run, the quickest counts."""
    trees = (ROOT, command.today), (checked_out(command.earlier, folder), ())

    def quickest(work: int, turns: int) -> list[float]:
        arguments = command.arguments(folder, work)
        seconds = [
            [omaha(tree, folder, *arguments, *more).processor_seconds for tree, more in trees] for _ in range(turns)
        ]
        return [min(each) for each in zip(*seconds, strict=True)]

    short, long = quickest(command.little, 2), quickest(command.much, rounds)  # the very first run may have to compile
    ours, theirs = (
        Rates(command.much / whole, (command.much - command.little) / (whole - start))
        for start, whole in zip(short, long, strict=True)
    )
    return ours, theirs
