"""`python -m tests.phh`: the CPU time to write, to replay and to describe a hand in each format."""

import json
import random
import tempfile
import time
from pathlib import Path

from omaha_env import Hand, Rules, phh
from tests.sites.ohh_writer import to_ohh
from tests.support import play_out

HANDS = 5000


def microseconds(work):
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) / HANDS * 1e6:,.0f} µs"


def measure(path, hands, format):
    if format == "ohh":
        path.write_text("\n\n".join(json.dumps(to_ohh(hand)) for hand in hands))
    else:
        print(f"{format}: written in", microseconds(lambda: phh.write(path, hands, format)))
    phh.describe(phh.read_hand(path))
    print(f"{format}: replayed in", microseconds(lambda: sum(replay.checked for replay in phh.read(path))))
    print(f"{format}: with its text", microseconds(lambda: sum(len(phh.describe(each)) for each in phh.read(path))))


def main():
    rules, rng = Rules.preset("plo", players=6), random.Random(0)
    hands = [play_out(Hand(rules, seed=seed, button=seed % rules.players), rng) for seed in range(HANDS)]
    with tempfile.TemporaryDirectory() as folder:
        for format in ("phh", "pokerstars", "ohh"):
            measure(Path(folder, "hands"), hands, format)


if __name__ == "__main__":
    main()
