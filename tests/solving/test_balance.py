"""The river's balance term, against what the engine pays."""

import numpy as np
import pytest

from omaha_agents.belief.walks.deals import Deals
from omaha_agents.belief.walks.kernels.nodes import NO_PARENT, SETTLED, empty_walks
from omaha_agents.solving.balance import add_balance
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.kernels import RIVER, as_bytes, hand_record
from tests.support import play


@pytest.mark.parametrize("house", [{}, {"rake": 0.25}, {"rake": 0.25, "rake_cap": 5}])
def test_a_shift_towards_calls_goes_by_what_each_seat_wins(house):
    """The learner bluffs 12 into 12 with every hand, so a call always wins."""
    rules = Rules(**house)
    facing = play(Hand(rules, seed=0, holes=["7c4d3s3h", "KsKd8c8d"], board="Kh9h5c2dJh"), "r6 c c c c c r12")
    fold, call = (np.array(play(facing.copy(), move).payoffs) / rules.big_blind for move in "fc")
    walks, deals = empty_walks(1, 2, ActionMenu(rules).size), Deals.draw(rules, 1, np.random.default_rng(0))[2]
    deals["meets"], deals["beats"], deals["ties"] = 1 / deals["weights"].shape[-1], 0, 0
    as_bytes(walks.tables)[:] = as_bytes(hand_record(facing))
    walks.nodes[0], walks.values[:], walks.undecided[:] = 0, 0, 1
    walks.ranges["reach"] = walks.ranges["mass"] = 1
    walks.nodes["street"], walks.nodes["facing_bet"], walks.nodes["pot"] = RIVER, True, 18
    add_balance(walks, 1, deals, 1.0)
    ours, theirs = call - fold
    assert walks.values[0, SETTLED] == pytest.approx(ours * theirs / 18, rel=1e-4)


def test_a_bet_that_a_spot_begins_with_has_no_bluffs_to_shift():
    rules = Rules()
    walks, deals = empty_walks(2, 2, ActionMenu(rules).size), Deals.draw(rules, 1, np.random.default_rng(0))[2]
    as_bytes(walks.tables)[:] = as_bytes(hand_record(play(Hand(rules, seed=0), "r6 c c c c c r12")))
    walks.nodes[:], walks.penalties[:], walks.chances[:], walks.undecided[:], walks.ranges["reach"] = 0, 0, 1, 1, 1
    root = {"parent": NO_PARENT, "learning": True, "street": RIVER, "facing_bet": True, "pot": 18, "stakes": 18}
    for name, value in root.items():
        walks.nodes[name][0] = value
    add_balance(walks, 1, deals, 1.0)
    assert not walks.penalties.any()
