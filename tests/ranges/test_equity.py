import json
import random

import numpy as np
import pytest

from omaha_env import Range, equity
from omaha_env.game.cards import CARD_NAMES
from omaha_env.ranges import equity as showdown_equity
from omaha_env.ranges import joint, planning
from tests.ranges import brute_force
from tests.support import omaha_here

RIVER = "2c7d8hTs3s"


def crowded_ranges(count, hands, cards=4):
    """Weighted lists from a short deck, so that most deals clash."""
    rng = random.Random(count)
    deck = [card for card in CARD_NAMES if card[0] in "AKQJT9842"[: count * cards // 2 + 1]]
    return [
        {"".join(sorted(rng.sample(deck, cards))): rng.choice([5, 30, 100]) for _ in range(hands)} for _ in range(count)
    ]


def written(weights):
    return ",".join(f"{hand}@{weight}" for hand, weight in weights.items())


def assert_close(sampled, shares):
    assert not sampled.exact
    assert np.all(np.abs(np.subtract(sampled.shares, shares)) <= 4 * np.array(sampled.standard_error) + 1e-12)


@pytest.mark.parametrize(
    ("count", "hands", "cards", "others", "board"),
    [(2, 25, 4, [], "2c7d8h"), (3, 20, 4, ["5c5d6c??"], "2c7d8hTs"), (2, 30, 6, [], RIVER), (2, 4, 4, [], "")],
)
def test_exact_answers_match_brute_force(count, hands, cards, others, board):
    ranges, options = crowded_ranges(count, hands, cards), {"hi_lo": True, "dead": "4h"}
    shares, showdowns = brute_force.shares([*({hand: 1} for hand in others), *ranges], board, **options)
    result = equity([*others, *map(written, ranges)], board, samples=None, **options)
    assert (result.exact, result.samples) == (True, showdowns)
    assert np.allclose(result.shares, shares, rtol=1e-12)


def test_a_range_beside_a_random_hand_is_enumerated_too():
    ranges = [{"AsAhKsKh": 100, "5c5d6c6d": 10}, {None: 1}]
    result = equity([written(ranges[0]), None], "2c7d8hTs", samples=None)
    assert np.allclose(result.shares, brute_force.shares(ranges, "2c7d8hTs")[0])


def test_the_answer_is_exact_just_when_deals_are_few():
    deals = Range("AA").holdings(brute_force.bits(["Kd", "Qd", "Jc", "Tc", "2c", "7d", "8h", "Ts", "3s"]))[0].size
    assert equity(["AA", "KdQdJcTc"], RIVER, samples=deals).exact
    assert not equity(["AA", "KdQdJcTc"], RIVER, samples=deals - 1).exact


@pytest.mark.parametrize("listed", [1, 2, 3])
@pytest.mark.parametrize("contested", [False, True])
def test_every_way_of_dealing_has_the_right_chances(listed, contested, monkeypatch):
    def one_plan(ranges, gone):
        parts = planning.live_parts(ranges, gone)
        tables, _ = planning._listed_tables(parts[:listed], gone, contested, range(3))
        return planning.DealingPlan((0, 1, 2), (*tables, *planning._dealt_tables(parts[listed:])), 1, 1e-9, 1)

    hands, board = ["AA@30,KK,99", "A,QQ@10", "K@40,J9,AQ@5"], "2c7d8hTsJs"
    kept = board + "AcAdAhAs KcKdKhKs QdQhQs Jh 9h9s"
    question = {"hands": hands, "board": board, "dead": [card for card in CARD_NAMES if card not in kept]}
    truth = equity(**question, samples=None)
    monkeypatch.setattr(joint, "best_plan", one_plan)
    assert_close(equity(**question, samples=60_000), truth.shares)


@pytest.mark.parametrize("cards", [4, 5, 6])
def test_samples_agree_with_exact_answers(cards):
    partly_known = "5c5d6c6d7c"[: 2 * cards - 2] + "??"
    question = {"hands": [partly_known, *map(written, crowded_ranges(2, 20, cards))], "board": "3s7d8h", "hi_lo": True}
    truth = equity(**question, samples=None)
    assert_close(equity(**question, samples=min(truth.samples - 1, 100_000)), truth.shares)


def test_errors_are_honest_when_boards_share_a_deal(monkeypatch):
    hands = [*map(written, crowded_ranges(3, 12))]
    truth = equity(hands, "2c7d", samples=None).shares[0]
    monkeypatch.setattr(joint.JointRanges, "pace", lambda *_: (16, 1024))
    results = [equity(hands, "2c7d", samples=2005, seed=seed) for seed in range(300)]
    scores = [(result.shares[0] - truth) / result.standard_error[0] for result in results]
    assert abs(np.mean(scores)) < 0.2
    assert 0.87 < np.std(scores) < 1.13


@pytest.mark.parametrize("hands", [["A"] * 4, ["15%"] * 6, ["70%"] * 10], ids=len)
def test_equal_ranges_have_equal_shares(hands):
    assert_close(equity(hands, samples=30_000), 1 / len(hands))


@pytest.mark.parametrize(
    "question",
    [
        {"hands": ["AA@30,KK", "20%", "AsKs????", "25%"]},
        {"hands": ["AAK$ds@33,KKQ$ds", "QQJ$ds@7,JJT$ds"], "board": "2c7d8hTs", "samples": None},
    ],
)
def test_dividing_the_work_does_not_change_the_answer(question, monkeypatch):
    alone = equity(**question)
    monkeypatch.setattr(showdown_equity, "_BATCH", 2**14)
    assert equity(**question, threads=3) == alone


@pytest.mark.parametrize(
    ("hands", "same"),
    [
        (["AAxx", "KdQdJcTc"], [Range("AA"), "KdQdJcTc"]),
        (["AA", "KdQdJcTc9c"], [Range("AA", 5), "KdQdJcTc9c"]),
        (["AAxxxx", "KK"], [Range("AA", 6), "KK"]),
        (["*", "AsKs,QdJd"], [None, "AsKsQdJd"]),
        (["random", "As,Ks,Qd,Jd"], [None, "AsKsQdJd"]),
        (["AsAh,KsKh,QsQh", "2c3c4c5c"], [Range("AsAh,KsKh,QsQh"), "2c3c4c5c"]),
        (["KsKh4d4c,6d5c4s4h", "AA"], [Range("KsKh4d4c,6d5c4s4h"), "AA"]),
    ],
)
def test_how_hands_are_read(hands, same):
    assert equity(hands, samples=500) == equity(same, samples=500)


def test_percentages_follow_the_game():
    assert equity(["5%", None], hi_lo=True, samples=500) == equity([Range("5%", 4, True), None], "", True, 500)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"hands": ["AAA", "KK", "AA"]}, r"hands 1 \('AAA'\) and 3 \('AA'\) can never be dealt together"),
        ({"hands": ["A"] * 5}, "never be dealt together"),
        ({"hands": ["AsKsQsJs,2c3c4c5c", "As2c7h7d"]}, "hand 1 .* never be dealt without the known cards As"),
        ({"hands": ["KK", "AA"], "board": "AsAhAd"}, r"hand 2 \('AA'\) can never"),
        ({"hands": ["ssss$op,ssss![5-]"] * 3}, "never be dealt together"),
        ({"hands": ["sss"] * 5}, "too rarely"),
        ({"hands": ["15%"] * 6, "board": RIVER, "samples": 10**9}, "too rarely for 1,000,000,000 samples: ask for"),
        ({"hands": ["AA", "KK"], "samples": None}, "over the limit"),
        ({"hands": ["50%"] * 3, "board": RIVER, "samples": None}, "over the limit"),
        ({"hands": [Range("AA", 5), "KdQdJcTc"]}, "same 4, 5 or 6"),
        ({"hands": ["As,Ks,As,Jd", None]}, "As is repeated"),
        ({"hands": ["AA,", None]}, "at character 4"),
    ],
)
def test_bad_questions_are_refused(question, cause, monkeypatch):
    monkeypatch.setattr(planning, "_REHEARSED_WORK", planning._REHEARSED_WORK[:2])
    monkeypatch.setattr(joint, "MAX_SEARCH_STEPS", 2**26)
    with pytest.raises(ValueError, match=cause):
        equity(**question)


def test_the_command_takes_ranges():
    first, second = json.loads(omaha_here("equity", "AAxx", "kd qd jc tc", "--samples", "5000", "--json").stdout)[
        "hands"
    ]
    assert (first["hand"], second["hand"]) == ("AAxx", "KdQdJcTc")
    assert first["share"] == equity(["AA", "KdQdJcTc"], samples=5000).shares[0]
