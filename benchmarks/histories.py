"""The speed of hand histories: `python -m benchmarks.histories`."""

import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.script import run
from benchmarks.timing import timed
from omaha_env import Hand, Rules, phh
from tests.sites.ohh_writer import to_ohh
from tests.support import play_out


def speed(hands: int = 5000) -> None:
    """The processor time to write, to replay and to describe a hand in each format."""
    rules, rng = Rules.preset("plo", players=6), random.Random(0)
    played = [play_out(Hand(rules, seed=seed, button=seed % rules.players), rng) for seed in range(hands)]
    with tempfile.TemporaryDirectory() as folder:
        for format in ("phh", "pokerstars", "ohh"):
            _measure(Path(folder, format), played, format)


def _measure(path: Path, hands: list[Hand], format: Any) -> None:
    def report(label: str, work: Callable[[], object]) -> None:
        print(f"{format}: {label} {timed(work)[1] / len(hands) * 1e6:,.0f} µs", flush=True)

    if format == "ohh":  # which we only read
        path.write_text("\n\n".join(json.dumps(to_ohh(hand)) for hand in hands))
    else:
        report("written in", lambda: phh.write(path, hands, format))
    phh.describe(phh.read_hand(path))  # loads the compiled code
    report("replayed in", lambda: sum(replay.checked for replay in phh.read(path)))
    report("with its text", lambda: sum(len(phh.describe(each)) for each in phh.read(path)))


if __name__ == "__main__":
    run(speed)
