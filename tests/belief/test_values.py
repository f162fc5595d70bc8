"""Showdowns, best responses and CFR at any table, against every deal played on the engine."""

import math

import numpy as np
import pytest

from omaha_agents import load
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.responses import AgainstAgent
from omaha_agents.belief.showdowns import HeadsUpShowdowns, MultiwayShowdowns
from omaha_agents.belief.spots import spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree
from omaha_agents.search.cfr import Cfr
from omaha_env import ActionMenu, Hand, Rules
from tests.belief.support import BOARD, deals, river_spot, value

RAKED = {"rake": 0.13, "rake_cap": 4}


@pytest.mark.parametrize("house", [{}, RAKED])
@pytest.mark.parametrize("hi_lo", [False, True])
@pytest.mark.parametrize(("players", "hands"), [(2, 6), (3, 4), (4, 3), (7, 2)])
def test_showdown_values_are_the_engines_payoffs(players, hands, hi_lo, house):
    rules, rng = river_spot(players, hands, seed=players, bet_cap=2, hi_lo=hi_lo, **house), np.random.default_rng(0)
    root, menu, lines = Hand(rules, seed=0), ActionMenu(rules), []
    for _ in range(24):
        line = ()
        while not (hand := root.copy().play_orders(line)).is_over:
            line += (int(rng.choice([0, *PublicStates.of(hand).legal_orders(menu)[0]])),)
        lines.append(line)
    assert players == 2 or any(len(root.copy().play_orders(line).pots) > 1 for line in lines)

    showdowns = spot_showdowns(rules)
    reaches = [rng.random((len(lines), len(weights))) for weights in showdowns.weights]
    wanted, dealt = [np.zeros_like(reach) for reach in reaches], list(deals(rules, showdowns.ranges))
    for places, _, hand in dealt:
        for leaf, line in enumerate(lines):
            chances = [reach[leaf, place] for reach, place in zip(reaches, places, strict=True)]
            for seat, chips in enumerate(hand.copy().play_orders(line).payoffs):
                wanted[seat][leaf, places[seat]] += chips * math.prod(chances) / chances[seat]
    payoffs = showdowns.payoffs(PublicStates.of(root).following(lines))
    for seat in range(players):
        found = showdowns.values(seat, reaches[:seat] + reaches[seat + 1 :], payoffs[seat])
        assert found == pytest.approx(wanted[seat], abs=1e-9)
    assert showdowns.deals == pytest.approx(sum(weight for _, weight, _ in dealt))


@pytest.mark.parametrize("hi_lo", [False, True])
def test_the_sweep_and_the_list_of_deals_agree_on_larger_ranges(hi_lo):
    start = {"board": BOARD, "actions": "r5 c / x x / x x", "ranges": ["A23,KKQ@30", "A76,A32@50"], "bet_cap": 2}
    rules = Rules(stacks=(30, 41), hi_lo=hi_lo, start=start, **RAKED)
    ranges, leaves = spot_showdowns(rules).ranges, BettingTree.of_menu(Hand(rules, seed=0), ActionMenu(rules)).leaves()
    ranges = [type(hands)(*(part[::17] for part in hands)) for hands in ranges]
    for seat in range(2):
        reach = np.random.default_rng(seat).random((len(leaves.rows), len(ranges[1 - seat].weights)))
        swept, listed = (
            each.values(seat, [reach], each.payoffs(leaves)[seat])
            for each in (HeadsUpShowdowns(ranges), MultiwayShowdowns(ranges))
        )
        np.testing.assert_allclose(swept, listed, atol=1e-8)


class OddBettor:
    def decide(self, view):
        if view.raise_range and view.hole[0][0] == "A":
            return {f"raise to {min(view.raise_range[0] + 1, view.raise_range[1])}": 0.4, "call": 0.6}
        return {"fold": 0.3, "call": 0.7} if view.to_call and view.hole[-1][0] != "2" else "call"


@pytest.mark.parametrize(
    ("players", "hands", "bot", "options"),
    [
        (2, 3, "equity", {"hi_lo": True, "bet_cap": 2}),
        (3, 2, "equity", RAKED),
        (3, 2, OddBettor, {"hi_lo": True, "bet_cap": 2}),
        (4, 2, OddBettor, {"hi_lo": True} | RAKED),
    ],
)
def test_values_against_an_agent_are_those_of_plain_enumeration(players, hands, bot, options, monkeypatch):
    rules = river_spot(players, hands, **options)
    menu, showdowns = ActionMenu(rules, []), spot_showdowns(rules)
    agent, dealt = load(bot, rules, menu=menu), list(deals(rules, showdowns.ranges))
    against, root = AgainstAgent(reader_for(agent).moves, showdowns), PublicStates.of(Hand(rules, seed=0))
    seat = players - 2
    best = [
        value(agent, held, seat, menu) if held else 0
        for own in range(len(showdowns.weights[seat]))
        for held in [[(hand, weight) for places, weight, hand in dealt if places[seat] == own]]
    ]
    own = value(agent, [(hand, weight) for _, weight, hand in dealt], seat)
    assert sum(best) > own
    for cells in (2**22, 25, 0):  # one tree, a few, and one for each decision
        monkeypatch.setattr("omaha_agents.belief.responses.MOST_CELLS", cells)
        found = against.best_response(root, showdowns.weights, seat, menu)
        assert showdowns.weights[seat] * found == pytest.approx(best)
        assert against.self_play(root, showdowns.weights)[seat] == pytest.approx(own)


def test_cfr_nears_an_equilibrium_of_three_seats():
    rules = river_spot(3, 4, hi_lo=True)
    cfr = Cfr(BettingTree.of_menu(Hand(rules, seed=0), ActionMenu(rules, [])), spot_showdowns(rules))
    at_first = cfr.exploitability()
    cfr.iterate(100)
    assert 0 <= cfr.exploitability() < at_first / 100


def test_too_many_deals_are_refused():
    start = {"board": BOARD, "actions": "c c x / x x x / x x x", "ranges": ["AA", "KK", "QQ"]}
    with pytest.raises(ValueError, match="deals, and exact answers take up to"):
        spot_showdowns(Rules(3, start=start))
