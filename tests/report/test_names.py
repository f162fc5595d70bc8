import itertools
import random

import pytest

from omaha_agents.reports.names import LONGEST_NAME, short_names


@pytest.mark.parametrize(
    ("pattern", "parts"),
    [
        ("runs/2026-experiments/plo-6max-seed{}", ["1", "2", "10"]),
        ("runs/sweep-of-monday/{}-batch512-long/policy.npz", ["lr1e4", "lr3e4"]),
        ("{}/a-folder-with-a-long-name/policy.npz", ["alpha", "beta"]),
        ("runs/a-folder-with-a-long-name/run{}", ["", " (2)", " (3)"]),
        ("C:\\Users\\me\\runs\\experiment_{}\\policy.npz", ["old", "new"]),
        ("x" * 40 + "{}" + "x" * 40, ["A", "B"]),
    ],
)
def test_the_part_that_differs_is_kept(pattern, parts):
    short = short_names(["tight", *map(pattern.format, parts)])
    assert short["tight"] == "tight"
    assert all(part in short[pattern.format(part)] for part in parts)
    assert max(map(len, short.values())) <= LONGEST_NAME


def test_names_that_differ_in_two_places_keep_both():
    pairs = list(itertools.product(["plo", "nlo"], ["seed1", "seed2"]))
    short = short_names(f"runs/{game}/with-a-very-long-middle-part/{seed}/policy.npz" for game, seed in pairs)
    assert all(game in name and seed in name for (game, seed), name in zip(pairs, short.values(), strict=True))


def test_no_two_names_ever_look_alike():
    rng = random.Random(0)
    for _ in range(30):
        names = {"".join(rng.choices("aaaaaaaaaab/…", k=rng.randint(15, 40))) for _ in range(64)}
        assert len(set(short_names(sorted(names)).values())) == len(names)
