import random
from itertools import combinations

import numpy as np
import pytest

from omaha_env import Hand, Layout, Rules, Tables, equity, evaluate, sample_actions
from omaha_env.game.cards import CARD_NAMES
from tests.engine import brute_force


def features_of(rules, hole, board):
    hand, layout = Hand(rules, seed=0, holes=[hole], board=board), Layout(rules)
    while len(hand.board) < len(board):
        hand.check_or_call()
    return layout.named_features(layout.observe(hand, 0))


def random_spots(rules, board_cards, count):
    rng = random.Random(board_cards)
    deals = (rng.sample(CARD_NAMES, rules.hole_cards + board_cards) for _ in range(count))
    return [(cards[: rules.hole_cards], cards[rules.hole_cards :]) for cards in deals]


@pytest.mark.parametrize("game", ["plo", "plo8", "big-o", "plo6", "courchevel"])
def test_the_equity_estimate_is_near_the_truth(game):
    rules, errors = Rules.preset(game), []
    for board_cards in (int(rules.courchevel), 3, 4, 5):
        for hole, board in random_spots(rules, board_cards, 20):
            truth = [equity([hole, *[None] * rivals], board, rules.hi_lo, 5000).shares[0] for rivals in (1, 2)]
            errors.append(features_of(rules, hole, board)["equity"][:2] - truth)
    assert np.sqrt(np.mean(np.square(errors))) < 0.03


@pytest.mark.parametrize("board_cards", [3, 4, 5])
def test_distance_from_the_nuts_is_exact(board_cards):
    rules = Rules(hi_lo=True)
    for hole, board in random_spots(rules, board_cards, 8):
        features, (high, low) = features_of(rules, hole, board), brute_force.best(hole, board)
        rivals = [brute_force.best(two, board) for two in combinations(sorted({*CARD_NAMES} - {*hole, *board}), 2)]
        better_lows = [theirs is not None and (low is None or theirs < low) for _, theirs in rivals]
        assert features["nut_distance"] == pytest.approx(np.mean([theirs > high for theirs, _ in rivals]))
        assert features["nut_low_distance"] == pytest.approx(np.mean(better_lows))
        assert features["category"].argmax() == high[0]


def test_draws():
    hole, board = ["As", "2s", "Jd", "Td"], ["9s", "8s", "3c", "Kh"]
    rivers = [evaluate(hole, [*board, card]) for card in CARD_NAMES if card not in hole + board]
    features = features_of(Rules(hi_lo=True), hole, board)
    assert features["flush_chance"] == features["nut_flush_chance"] == pytest.approx(9 / 44)
    assert features["straight_chance"] == pytest.approx(8 / 44)
    assert features["low_chance"] == features["nut_low_chance"] == pytest.approx(np.mean([bool(v.low) for v in rivers]))
    assert features["flush_blocker"] == 1


def test_suits_are_interchangeable():
    rules, swap = Rules(hi_lo=True), str.maketrans("cdhs", "hscd")
    for hole, board in random_spots(rules, 3, 10):
        swapped = ([card.translate(swap) for card in cards] for cards in (hole, board))
        plain, other = features_of(rules, hole, board), features_of(rules, *swapped)
        assert all(np.allclose(plain[name], other[name]) for name in plain)


def test_features_follow_from_the_plain_observation():
    plain, featured = (Tables("courchevel8", 100, 0, plain=True, features=wanted) for wanted in (False, True))
    steps = plain.reset(), featured.reset()
    for _ in range(8):
        seen = steps[0].observation
        assert np.array_equal(np.hstack([seen, plain.layout.hand_features(seen)]), steps[1].observation)
        steps = plain.step(np.ones(100, int)), featured.step(np.ones(100, int))


def test_any_vector_is_safe_to_ask_about():
    layout, rng = Layout("plo", plain=True), np.random.default_rng(0)
    noise = (rng.random((3000, layout.size)) < rng.random((3000, 1)) / 8).astype(np.float32)
    noise[0], noise[1:10] = 0, np.nan
    features = layout.hand_features(noise)
    assert ((features >= 0) & (features <= 1)).all()


@pytest.mark.parametrize("game", ["plo", "courchevel8"])
def test_a_batch_has_the_features_of_its_rows_however_they_repeat(game):
    tables, rng = Tables(game, 300, 0, plain=True), np.random.default_rng(0)
    step = tables.reset()
    for _ in range(12):
        step = tables.step(np.where(rng.random(300) < 0.8, 1, sample_actions(step.action_mask, rng)))
    assert tables.layout.split(step.observation)["street"].any(axis=0).all()
    alone = np.array([tables.layout.hand_features(seen) for seen in step.observation])
    for rows in (np.arange(300), np.sort(rng.integers(300, size=900)), np.repeat([5, 6, 5], 130)):
        assert np.array_equal(tables.layout.hand_features(step.observation[rows]), alone[rows])


def test_scaled_features_are_the_logarithms_of_the_others():
    tables = Tables("plo8", 2000, 0)
    tables.reset(), tables.step(np.ones(2000, int))
    seen = tables.layout.split(tables.step(np.ones(2000, int)).observation)
    shares = np.column_stack([seen["equity"], seen["strength"]]).astype(float)
    edges = np.log([1, 2, 4, 8, 1] * (shares + 0.01) / (1.01 - shares)).clip(-4, 4)
    assert np.column_stack([seen["edge"], seen["made_edge"]]) == pytest.approx(edges, abs=2e-6)
    assert seen["nut_closeness"] == pytest.approx(-np.log(seen["nut_distance"] + 0.002) / 2, abs=2e-6)


def test_what_is_kept_for_an_exposed_card_serves_only_like_hands():
    def low_chance(game, hole, exposed):
        return features_of(Rules.preset(game), hole, [exposed])["low_chance"]

    beside_a_low_card = low_chance("courchevel8", "As2sKdQdJc", "5h")
    assert low_chance("courchevel", "As2sKdQdJc", "5h") == 0
    assert low_chance("courchevel8", "Ah2dKcQsJc", "5s") == beside_a_low_card
    assert beside_a_low_card > low_chance("courchevel8", "As2sKdQdJc", "Th") > 0
    assert low_chance("courchevel8", "As9sKdQdJc", "5h") == 0
