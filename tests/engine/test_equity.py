from itertools import combinations

import numpy as np
import pytest

from omaha_env import equity
from omaha_env.game.cards import CARD_NAMES
from omaha_env.ranges import equity as showdown_equity
from tests.engine import brute_force

HANDS = ["AsAh2s3h", "KdKcQdJc", "Ad2c5s6s"]


def _cards(text):
    return tuple(text[start : start + 2] for start in range(0, len(text), 2))


def _split(holes, board):
    highs, lows = zip(*(brute_force.best(hole, board) for hole in holes), strict=True)
    high = np.array([each == max(highs) for each in highs], float)
    low = np.array([each is not None and each == min(filter(None, lows)) for each in lows], float)
    return (high / high.sum() / 2, low / low.sum() / 2) if low.any() else (high / high.sum(), low)


def test_exact_shares_match_brute_force():
    board, dead = "4c5d9h", "7c8cKs"
    unseen = [card for card in CARD_NAMES if card not in "".join([*HANDS, board, dead])]
    splits = np.array([_split(map(_cards, HANDS), _cards(board) + rest) for rest in combinations(unseen, 2)])
    result = equity(HANDS, board, hi_lo=True, dead=dead)
    assert (result.exact, result.samples, result.standard_error) == (True, len(splits), (0, 0, 0))
    assert np.allclose([result.high, result.low], splits.mean(axis=0))
    assert np.allclose(result.shares, splits.sum(axis=1).mean(axis=0))
    assert np.allclose(result.scoop, (splits.sum(axis=1) == 1).mean(axis=0))


def test_unknown_cards_are_enumerated_too():
    unseen = [card for card in CARD_NAMES if card not in "AsAh2s3h KdKcQd 4c5d9hTs"]
    each = [equity(["AsAh2s3h", "KdKcQd" + card], "4c5d9hTs").shares for card in unseen]
    result = equity(["AsAh2s3h", "KdKcQd??"], "4c5d9hTs")
    assert result.exact
    assert np.allclose(result.shares, np.mean(each, axis=0))


def test_a_board_may_have_unknown_cards():
    assert equity(HANDS, "4c??5d9h") == equity(HANDS, "4c5d9h")


def test_the_standard_error_is_honest():
    truth = equity(HANDS, hi_lo=True, samples=None).shares[0]
    results = [equity(HANDS, hi_lo=True, samples=2000, seed=seed) for seed in range(400)]
    scores = [(result.shares[0] - truth) / result.standard_error[0] for result in results]
    assert abs(np.mean(scores)) < 0.15
    assert 0.9 < np.std(scores) < 1.1


@pytest.mark.parametrize("question", [{"hands": ["AsKsQdJd", None]}, {"hands": HANDS, "board": "4c", "samples": None}])
def test_dividing_the_work_does_not_change_the_answer(question, monkeypatch):
    alone = equity(**question)
    monkeypatch.setattr(showdown_equity, "_BATCH", 2**14)
    assert equity(**question, threads=2) == equity(**question, threads=7) == alone


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"hands": ["AsKsQdJd"]}, "2 to 10 hands"),
        ({"hands": ["AsKsQdJd", "2c3c4c5c6c"]}, "same 4, 5 or 6"),
        ({"hands": HANDS, "dead": "As"}, "As is repeated"),
        ({"hands": [None] * 8, "hole_cards": 6}, "deck has 52"),
        ({"hands": HANDS, "samples": 0}, "samples"),
        ({"hands": HANDS, "samples": 10**12}, "10,000,000,000"),
        ({"hands": [None, None], "samples": None}, "over the limit"),
        ({"hands": HANDS, "threads": 0}, "threads"),
    ],
)
def test_bad_questions_are_refused(question, cause):
    with pytest.raises(ValueError, match=cause):
        equity(**question)
