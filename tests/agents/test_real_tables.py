"""Every kind of agent under rake, posts, straddles and bomb pots."""

import numpy as np
import pytest

from omaha_agents import advise, load
from omaha_agents.policies import Encoder
from omaha_agents.policies.inputs import Inputs
from omaha_env import ActionMenu, Hand, Layout, Rules
from tests.bots.support import OddRaiser, played_by
from tests.support import play
from tests.training.support import decisions

HEADS_UP = {
    "rake": Rules(rake=0.05, rake_cap=6),
    "bomb pot": Rules(bomb_pot=True, ante=4),
    "small blind first": Rules(small_blind_first=True, dead_posts=(1, 0)),
}
SIX_HANDED = {
    "straddles": Rules(players=6, straddle=(4, 8), button_straddle=16),
    "posts": Rules(players=6, posts=(0, 0, 0, 2, 2, 0), dead_posts=(0, 0, 0, 1, 0, 0), rake=0.05),
    "full bomb pot": Rules(players=6, bomb_pot=True, ante=4),
}
TABLES = HEADS_UP | SIX_HANDED


@pytest.mark.parametrize("table", TABLES)
def test_every_agent_plays(table):
    rules = TABLES[table]
    names = ["fold", "random", "maniac", "tight", "equity", "adaptive", "pretrained-v0", "pretrained", OddRaiser]
    caller = load("call", rules)
    for name in names + ["search"] * (rules.players == 2):
        agent = load(name, rules)
        for seed in range(rules.players):
            hand = played_by([agent] + [caller] * (rules.players - 1), Hand(rules, seed=seed, button=seed))
            assert sum(hand.payoffs) == -hand.rake


@pytest.mark.parametrize("name", ["tight", "equity"])
def test_baselines_fold_more_as_the_rake_grows(name):
    observations, masks = decisions(Rules(), tables=128)
    free, capped, uncapped = (
        load(name, Rules(**house)).probabilities(observations, masks)[:, ActionMenu.FOLD].sum()
        for house in ({}, {"rake": 0.2, "rake_cap": 2}, {"rake": 0.2})
    )
    assert free < capped < uncapped


def test_a_posters_check_is_no_limp():
    def start_of_call(hand):
        inputs = Inputs(hand.rules)
        return inputs.lines(inputs.layout.observe(hand)[None], ActionMenu(hand.rules).mask(hand)[None])[1][0, 1]

    assert (
        start_of_call(Hand(Rules(players=4, posts=(0, 0, 2, 0)), seed=0))
        == 0
        > start_of_call(Hand(Rules(players=4), seed=0))
    )


def test_a_bet_in_a_bomb_pot_is_measured_against_the_antes():
    def inputs(rules, line):
        hand = play(Hand(rules, seed=0, holes=["AsKsQdJd", None], board="Ts9s3h"), line)
        return Encoder(rules)(Layout(rules).observe(hand)[None])[0]

    bomb, raised = Rules(bomb_pot=True, ante=6), Rules()
    changes = [
        inputs(rules, f"{line} c r12") - inputs(rules, f"{line} c r6") for rules, line in ((bomb, ""), (raised, "r6 c"))
    ]
    assert np.allclose(*changes, atol=1e-5)


@pytest.mark.parametrize(("house", "pot"), [({}, 36), ({"rake": 0.1}, 33), ({"rake": 0.1, "rake_cap": 2}, 34)])
def test_advice_in_a_bomb_pot_starts_on_the_flop_and_its_odds_are_after_rake(house, pot):
    advice = advise("equity", Rules(bomb_pot=True, ante=6, **house), hole="AsKsQdJd", board="Ts9s3h", actions="pot")
    assert (advice.street, advice.pot_odds, advice.break_even) == ("flop", 12 / pot, 12 / pot)
