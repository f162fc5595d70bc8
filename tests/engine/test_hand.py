import copy
import pickle
import random

import numpy as np
import pytest
from scipy import stats

from omaha_env import Hand, Move, Rules
from omaha_env.game.cards import CARD_NAMES
from tests.support import play, play_out


def test_no_seed_means_fresh_cards():
    for game in ("plo", "river-flush"):
        assert len({Hand(game).holes for _ in range(20)}) > 10  # no seed
        assert Hand(game, 0).holes == Hand(game, 0).holes


def test_the_log_keeps_every_move():
    hand = play(Hand(Rules(stacks=(20, 200)), seed=0), "r6 c c r12 r14 c")
    assert hand.actions[0] == Move(1, "preflop", "raise", 6, False)
    assert [str(move) for move in hand.actions[1:]] == ["call 4", "check", "bet 12", "raise to 14 (all-in)", "call 2"]


@pytest.mark.parametrize("amount", [3, 7, 0, -1, 10**30, 4.5, float("nan"), "4", None, True])
def test_an_illegal_raise_changes_nothing(amount):
    hand = Hand(Rules(), seed=0)
    before = pickle.dumps(hand)
    with pytest.raises(ValueError, match="from 4 to 6"):
        hand.raise_to(amount)
    assert pickle.dumps(hand) == before


@pytest.mark.parametrize("move", ["f", "c", "r10"])
def test_nobody_acts_after_the_end(move):
    with pytest.raises(ValueError, match="hand is over"):
        play(Hand(Rules(), seed=0), f"f {move}")


@pytest.mark.parametrize("clone", [Hand.copy, copy.copy, copy.deepcopy, lambda hand: pickle.loads(pickle.dumps(hand))])
def test_a_copy_plays_on_alone(clone):
    hand = play(Hand(Rules(players=3), seed=4), "r6 c c r10")
    before, twin = str(hand), clone(hand)
    play_out(twin, random.Random(1))
    assert str(hand) == before
    assert str(play_out(hand, random.Random(1))) == str(twin)


def test_a_stacked_deck_is_dealt_round_the_table_with_burns():
    deck = "2c AsKs AhKh AdKd AcKc 3c QsJsTs 4c 9s 5c 8s"
    hand = play(Hand(Rules(), seed=0, button=0, deck=deck), "c c c c c c c c")
    assert hand.holes == (("Ks", "Kh", "Kd", "Kc"), ("As", "Ah", "Ad", "Ac"))
    assert hand.board == ("Qs", "Js", "Ts", "9s", "8s")


def test_nine_players_with_five_cards_leave_no_room_for_burns():
    hand = play(Hand(Rules(players=9, hole_cards=5), seed=0, deck=CARD_NAMES), "c " * 36)
    assert set(hand.holes[0]) == set(CARD_NAMES[:45:9])
    assert hand.board == CARD_NAMES[45:50]


def test_a_burnt_card_is_never_dealt():
    assert not any("As" in sum(Hand(Rules(players=10), seed, deck="As").holes, ()) for seed in range(20))


def test_fixed_cards_leave_the_rest_to_chance():
    hands = [play(Hand(Rules(), seed, holes=["AsAh????", None], board="2c??7d"), "c c") for seed in range(20)]
    assert all({"As", "Ah"} < set(hand.holes[0]) and hand.board[::2] == ("2c", "7d") for hand in hands)
    assert len({hand.holes for hand in hands}) == 20


def test_redealing_keeps_what_the_seat_sees_and_is_uniform_over_the_rest():
    hand = play(Hand(Rules(), seed=1), "r6 c")
    counts = dict.fromkeys(set(CARD_NAMES) - {*hand.holes[0], *hand.board}, 0)
    for seed in range(1500):
        twin = hand.redeal(0, seed)
        assert (twin.holes[0], twin.board, twin.actions) == (hand.holes[0], hand.board, hand.actions)
        for card in (*twin.holes[1], play(twin, "c c").board[3]):
            counts[card] += 1
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_a_redeal_does_not_depend_on_the_hidden_cards():
    hands = [Hand(Rules(), seed, holes=["AsKsQdJd"]) for seed in (1, 2)]
    assert hands[0].redeal(0, 9).holes == hands[1].redeal(0, 9).holes


def test_a_mucked_hand_cannot_win():
    hand = play(Hand(Rules(), seed=0, holes=["AsAh7c2d", "KsKh7d2h"], board="AdKd9c5h3s"), "c c c c c c c c")
    hand.muck(0)
    assert hand.payoffs == (-2, 2)
    with pytest.raises(ValueError, match="last claim"):
        hand.muck(1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"holes": ["AsKsQdJd", "As2c3c4c"]}, "As is repeated"),
        ({"holes": ["AsKsQdJd"], "board": "Jd"}, "Jd is repeated"),
        ({"holes": ["AsKsQd"]}, "needs 4 hole cards"),
        ({"holes": "AsKsQdJd"}, "must be a list"),
        ({"holes": [None] * 3}, "each of the 2 seats"),
        ({"board": "2c3c4c5c6c7c"}, "at most 5"),
        ({"deck": "As", "board": "2c"}, "not both"),
        ({"button": 2}, "from 0 to 1"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_deals_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Hand(Rules(), **arguments)


def test_any_seed_works():
    assert len({Hand(Rules(), seed).holes for seed in (0, np.uint32(1), 2**63, 2**64, 2**200, None)}) == 6
