"""Rivers with rake, where the two seats' results do not cancel."""

import numpy as np
import pytest

from omaha_agents import advise, exploit, load, solve
from omaha_agents.belief.showdowns import LOSE, WHOLE, WIN, HeadsUpShowdowns
from omaha_agents.belief.tree import BettingTree
from omaha_agents.search.model import GroupShowdowns, Model
from omaha_agents.search.ranges import Sample
from omaha_env import ActionMenu, Hand, Rules
from tests.spots.support import (
    SMALL,
    after,
    answers,
    best_response,
    deals,
)

TEXTBOOK = Rules.preset("river-textbook", rake=0.25, rake_cap=6)


def own_values(agent, hand):
    if hand.is_over:
        return np.array(hand.payoffs)
    return sum(share * own_values(agent, after(hand, move)) for move, share in answers(agent, hand).items() if share)


@pytest.mark.parametrize("name", ["odd chips", "mid-river"])
def test_exploitability_is_the_gain_over_the_agents_own_play(name):
    rules = Rules.preset(SMALL[name], rake=0.15, rake_cap=4)
    agent = load("random", rules, menu=ActionMenu(rules, [0.5]))
    own = sum(chance * own_values(agent, Hand(rules, seed=0, holes=holes)) for holes, chance in deals(rules).items())
    gains = [best_response(agent, rules, seat, agent.menu) - own[seat] for seat in range(2)]
    result = exploit(agent, rules, exact=True)
    assert (result.bb_per_100, result.to_dict()["rake"]) == pytest.approx((50 * np.mean(gains), -50 * own.mean()))


def test_the_raked_textbook_river_has_its_closed_form(tmp_path):
    """A bluff risks 12 to win 9, and a call risks 12 to win 18."""
    run = solve(TEXTBOOK, tmp_path, target=0.01, pot_fractions=[])
    result = exploit(run, exact=True)
    assert 0 <= result.percent_of_pot < 0.01
    assert run.exploitability[-1].bb_per_100 == pytest.approx(result.bb_per_100, abs=1e-3)

    def chance(hole, actions, move):
        choices = advise(run, hole=hole, actions=actions, samples=1).choices
        return {str(each.move): each.probability for each in choices}[move]

    assert chance("JcTc8d7d", "x", "bet 12 (all-in)") == pytest.approx(12 / 18, abs=0.02)
    assert chance("QsQhJdTd", "x pot", "call 12 (all-in)") == pytest.approx(9 / 21, abs=0.02)


def test_a_solution_can_be_measured_under_another_rake(tmp_path):
    run = solve("river-textbook", tmp_path)
    assert exploit(run, TEXTBOOK, exact=True).percent_of_pot > 1
    assert "rake" not in exploit(run, exact=True).to_dict()


def test_search_counts_the_rake_of_each_line():
    root = Hand(Rules.preset("river-textbook", rake=0.25), seed=0)
    sample = Sample.of(root, (0, 1))
    model, leaves = (
        Model(sample, sample.starts, (0, 1), False),
        BettingTree.of_menu(root, ActionMenu(root.rules)).leaves(),
    )
    showdowns = GroupShowdowns(model, model.weights)
    found = showdowns.values(0, [np.tile(model.weights[1], (len(leaves.rows), 1))], showdowns.payoffs(leaves)[0])
    met, led = (matrix[0] @ model.weights[1] for matrix in model.meetings())
    lose, win = (HeadsUpShowdowns.payoffs(leaves)[0, :, WHOLE, outcome, None] for outcome in (LOSE, WIN))
    wanted = (win * (met + led) + lose * (met - led)) / 2
    assert found - found[0] == pytest.approx(wanted - wanted[0], abs=1e-4)
    assert exploit("search", root.rules, exact=True).percent_of_pot < 1
