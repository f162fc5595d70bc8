import copy
import pickle
import random

import numpy as np
import pytest

from omaha_env import Hand, Rules, Tables, env
from tests.support import GAMES, play, random_move, real_table_rules


@pytest.mark.parametrize("game", GAMES)
def test_every_point_of_a_hand_can_be_left_and_come_back_to(game):
    rng = random.Random(game)
    hand, told = Hand(real_table_rules(game, rng), seed=1), []
    while not hand.is_over:
        told.append(hand.events())
        for move in hand.legal_moves():
            child = hand.after(move)
            assert child.actions[-1] == move == hand.move_of(child.orders[-1])
        assert hand.events() == told[-1]
        random_move(hand, rng)
    assert hand.legal_moves() == () and hand.pot_after_call == 0
    for made, events in enumerate(told):
        assert hand.rewound(made).events() == hand.rewound(made - len(told)).events() == events
        assert hand.rewound(made).play_orders(hand.orders[made:]).events() == hand.events()


def test_the_legal_moves_and_the_pot_after_a_call():
    hand = Hand("plo", seed=0)
    assert [*map(str, hand.legal_moves())] == ["fold", "call 1", "raise to 4", "raise to 6"]
    assert [*map(str, hand.after("call").legal_moves())] == ["check", "raise to 4", "raise to 6"]
    assert len(Hand(Rules(betting="fixed-limit")).legal_moves()) == 3
    assert (hand.pot_after_call, hand.after("pot").pot_after_call) == (4, 12)
    assert Hand(Rules(4), button=1).seated == (2, 3, 0, 1)


@pytest.mark.parametrize("order", [-2, 3, 7, 2**70, 4.5, "call", None])
def test_an_illegal_order_is_refused(order):
    hand = Hand("plo", seed=0)
    for attempt in (lambda: hand.play_orders([order]), lambda: hand.move_of(order)):
        with pytest.raises(ValueError, match="must be a whole number"):
            attempt()
    assert hand.orders == ()


def test_there_is_nothing_before_the_first_move_or_after_the_last():
    hand = Hand("plo", seed=0).after("fold")
    with pytest.raises(ValueError, match="the hand is over"):
        hand.play_orders([0])
    for moves in (-2, 2):
        with pytest.raises(ValueError, match="from -1 to 1"):
            hand.rewound(moves)


def test_other_cards_in_the_same_betting():
    hand = play(Hand(Rules(stacks=6), seed=0), "r6 c")
    hand.run_out(2)
    holes, before = ["AsAhKsKh", "9c8c7d6d"], hand.events()
    won, lost = (hand.with_cards(each, "Ac2d2h3sJc") for each in (holes, holes[::-1]))
    assert (won.payoffs, lost.payoffs) == ((6, -6), (-6, 6))
    assert won.actions == hand.actions and hand.events() == before


def test_a_hand_that_lacks_its_first_moves_keeps_its_new_cards():
    tables = Tables("plo", 1, seed=0)
    tables.reset()
    tables.step(np.array([1]))
    hand = tables.hand_at(0).after("check")
    assert not hand.has_all_moves and not hand.rewound(0).has_all_moves and hand.orders == (0,)
    for other in (hand.with_cards(["AsAhKsKh"]), hand.redeal(0, seed=1)):
        assert other.rewound(0).holes == pickle.loads(pickle.dumps(other)).holes == other.holes != hand.holes


def test_a_views_hand_is_a_copy_without_the_hidden_cards():
    view = (hand := Hand("plo", seed=3).after("pot")).view()
    own = view.to_hand()
    assert own.orders == hand.orders and own.holes[0] == hand.holes[0] and own.holes[1] != hand.holes[1]
    own.fold()
    assert view.to_act


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copied_environment_plays_on_in_its_own_hand(clone):
    game = env("plo", plain=True)
    game.reset(seed=0)
    (twin := clone(game)).step(1)
    assert (twin.hand.orders, twin.hand.pot, game.hand.orders) == ((0,), 4, ())
