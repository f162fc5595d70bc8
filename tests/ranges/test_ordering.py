import hashlib
from math import comb
from pathlib import Path

import numpy as np
import pytest

from omaha_env import Range
from omaha_env.ranges import ordering

GAMES = {
    (4, False): ("AsAhKsKh", "2s2h2d2c"),
    (4, True): ("AsAh2s3h", "9s9h9d9c"),
    (5, False): ("AsAhKsKhQd", "2s2h2d2c3c"),
    (5, True): ("AsAh2s3hKd", "9s9h9d9c2c"),
    (6, False): ("AsAhKsKhQdJd", "2s2h2d2c3c3d"),
    (6, True): ("AsAh2s3hKd4d", "9s9h9d9c8c8d"),
}


@pytest.mark.parametrize("game", GAMES)
def test_percentages_hold_that_many_hands_and_the_right_ones(game):
    best, worst = GAMES[game]
    assert 0 <= Range("15%", *game).count / comb(52, game[0]) - 0.15 < 0.0005
    assert best in Range("0.1%", *game)
    assert worst in Range("99%-100%", *game)


@pytest.mark.parametrize("hi_lo", [False, True])
def test_suits_are_alike(hi_lo):
    top = Range("23%", 4, hi_lo)
    hands, _ = top.holdings()
    for order in ((1, 0, 2, 3), (1, 2, 3, 0)):
        assert top.weights_of(sum((hands >> 13 * old & 8191) << 13 * new for new, old in enumerate(order))).all()


def test_the_orderings_never_change():
    with np.load(Path(ordering.__file__).with_name("orderings.npz")) as file:
        tables = b"".join(file[name].astype("<i4").tobytes() for name in sorted(file))
    assert hashlib.sha256(tables).hexdigest()[:16] == "c0c017601d6b8e1d"
