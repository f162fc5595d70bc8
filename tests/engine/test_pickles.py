import copy
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from omaha_env import Hand, Layout, Rules, Tables
from tests.support import GAMES, play, random_move, real_table_rules


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def assert_same(twin, hand):
    assert twin._table.tobytes() == hand._table.tobytes()
    assert (twin.rules, twin.events(), twin.boards) == (hand.rules, hand.events(), hand.boards)


@pytest.mark.parametrize("game", GAMES)
def test_every_point_of_a_hand_comes_back(game):
    rng = random.Random(game)
    for seed in range(6):
        rules = real_table_rules(game, rng)
        hand = Hand(rules, seed, rng.randrange(rules.players))
        while True:
            assert_same(pickled(hand), hand)
            assert pickled(hand.view(0)).to_dict() == hand.view(0).to_dict()
            if hand.is_over:
                break
            random_move(hand, rng)


@pytest.mark.parametrize("clone", [pickled, copy.deepcopy])
def test_mucks_run_outs_spots_and_a_users_own_attributes(clone):
    mucked, twice = play(Hand("plo", 1), "c " * 8), play(Hand(Rules(stacks=6), 2), "r6 c")
    mucked.muck(0)
    twice.run_out(3)
    capped = Hand(Rules(start={"actions": "r4 r6 r8 c", "ranges": ["AAds", "KK"], "bet_cap": 2}), 3)
    for hand in (mucked, twice, capped):
        hand.note = ["mine"]
        assert_same(twin := clone(hand), hand)
        assert twin.note == hand.note and twin.note is not hand.note


@pytest.mark.parametrize("options", [{}, {"keep_moves": True}, {"session_hands": 20, "rebuy": False}])
def test_hands_taken_from_tables(options):
    tables, rng = Tables("plo", 4, seed=0, players=3, stacks=20, auto_reset=False, **options), np.random.default_rng(0)
    step, layout = tables.reset(), Layout(tables.rules, features=False)
    for _ in range(40):
        step = tables.step((step.action_mask * rng.uniform(1, 2, step.action_mask.shape)).argmax(axis=1))
        for hand in map(tables.hand_at, range(4)):
            if not hand.is_over:
                hand.check_or_call()
            assert_same(twin := pickled(hand), hand)
            assert np.array_equal(layout.observe(twin, hand.live[0]), layout.observe(hand, hand.live[0]))
        tables.reset(indices=np.flatnonzero(step.done))
        step = tables.current()


def test_a_pickle_holds_no_record():
    assert b"numpy" not in pickle.dumps(play(Hand("plo", 0), "r6 c"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "has format 2"), ({"rules": Rules(blinds=(1, 3))}, "do not fit"), ({"streams": None}, "damaged")],
)
def test_what_cannot_be_read_rightly_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        Hand.__new__(Hand).__setstate__(play(Hand("plo", 0), "c c").__getstate__() | change)


def test_the_paths_of_release_0_2_are_found_before_the_package_is_imported():
    names = ["game.ranges.range\nRange", "game.player_view\nView", "game.showdown_equity\nEquity", "engine.crew\nCrew"]
    reference = ("".join(f"comaha_env.{name}\n" for name in names) + ".").encode()
    subprocess.run([sys.executable, "-c", f"import pickle; pickle.loads({reference!r})"], check=True)
