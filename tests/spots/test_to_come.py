"""`to_come` holds wherever cards come or are averaged over."""

import itertools
import pickle
from collections import Counter

import numpy as np
import pytest

from omaha_env import Hand, Rules, Tables, env

START = {
    "board": "Qh7h2c",
    "actions": "r6 c",
    "ranges": ["AhKh3d3c,QsQd8d4h,9h8d5c4c", "JsTs6d6c,Kc9c4d2d"],
    "bet_cap": 1,
    "to_come": "8d4h2dKc9s",
}
SPOT = Rules(stacks=18, start=START)
TO_COME = {"8d", "4h", "2d", "Kc", "9s"}


def chances():
    """Of each pair of hands with each turn and river. One pair leaves a single card, and so is never dealt."""
    hands = ([frozenset(cards(text)) for text in own.split(",")] for own in START["ranges"])
    deals = [deal for deal in itertools.product(*hands) if len(TO_COME.difference(*deal)) > 1]
    assert len(deals) == 5
    runouts = {deal: list(itertools.permutations(TO_COME.difference(*deal), 2)) for deal in deals}
    return {(*deal, *runout): 1 / len(deals) / len(own) for deal, own in runouts.items() for runout in own}


def cards(text):
    return [text[at : at + 2] for at in range(0, len(text), 2)]


def checked_down(hand):
    while not hand.is_over:
        hand.check_or_call()
    return (*(frozenset(hand.holes[seat]) for seat in hand.seated), *hand.board[3:])


def assert_drawn_from(expected, hands):
    counts, total = Counter(map(checked_down, hands)), sum(expected.values())
    assert counts.keys() <= expected.keys()
    means = np.array(list(expected.values())) / total * counts.total()
    misfit = ((np.array([counts[key] for key in expected]) - means) ** 2 / means).sum()
    assert misfit < len(means) + 5 * (2 * len(means)) ** 0.5


def test_hands_tables_and_environments_deal_by_the_stated_chances():
    assert_drawn_from(chances(), (Hand(SPOT, seed=seed) for seed in range(1500)))
    tables, game = Tables(SPOT, 1500), env(SPOT)
    tables.reset(seed=1)
    assert_drawn_from(chances(), map(tables.hand_at, range(1500)))
    game.reset(seed=2)
    assert_drawn_from(chances(), (game.reset() or game.unwrapped.hand.copy() for _ in range(500)))


def test_a_redeal_weighs_hands_by_the_cards_that_have_come():
    hand = Hand(SPOT, seed=0, holes=["AhKh3d3c"], board="Qh7h2c9s").after("x", "x")
    seen = {key: chance for key, chance in chances().items() if "Ah" in key[0] and key[2] == "9s"}
    assert_drawn_from(seen, map(hand.view(0).sample_hand, range(1500)))
    assert_drawn_from(seen, (Hand(SPOT, seed).with_cards(["AhKh3d3c"], "Qh7h2c9s") for seed in range(500)))
    assert checked_down(hand.view(0).to_hand())[3] in TO_COME


def test_all_in_hands_are_averaged_and_run_twice_over_the_cards_to_come():
    holes = ["9h8d5c4c", "JsTs6d6c"]
    hand = Hand(SPOT, seed=0, holes=holes).after("pot", "call")
    boards = ["Qh7h2c" + "".join(pair) for pair in itertools.combinations(TO_COME - {"8d"}, 2)]
    mean = np.mean([hand.with_cards(holes, board).payoffs for board in boards], axis=0)
    assert hand.expected_payoffs() == pytest.approx(mean)
    assert pickle.loads(pickle.dumps(hand)).expected_payoffs() == pytest.approx(mean)
    with pytest.raises(ValueError, match="to_come lacks As"):
        hand.run_out(2, ["As"])
    with pytest.raises(ValueError, match="with the cards left"):
        hand.run_out(3)
    hand.run_out(2)
    assert {card for board in hand.boards for card in board[3:]} == TO_COME - {"8d"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"to_come": "8d"}, "at least 2 cards"),
        ({"to_come": "8d8d4h"}, "to_come: the card 8d is repeated"),
        ({"to_come": "8d??"}, "to_come: .* is not a card"),
        ({"to_come": 3}, "to_come: cards must be text"),
        ({"to_come": "8dQh4h"}, "Qh, which the board has"),
        ({"to_come": "JsKc"}, "no deal"),
        ({"board": "Qh7h2c3s3h", "actions": "r6 c / x x / x x"}, "no card is left to come"),
    ],
)
def test_a_spot_that_cannot_be_dealt_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(stacks=18, start=START | changes)


def test_fixed_cards_must_fit():
    with pytest.raises(ValueError, match="to_come lacks As"):
        Hand(SPOT, board="Qh7h2cAs")
    with pytest.raises(ValueError, match="leave too few"):
        Hand(SPOT, holes=["QsQd8d4h", "Kc9c4d2d"])


def test_it_is_stored_only_if_set():
    assert Rules.from_dict(SPOT.to_dict()) == SPOT
    assert "to_come" not in Rules.preset("river-flush").to_dict()["start"]
