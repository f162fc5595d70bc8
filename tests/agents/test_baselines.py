import random

import numpy as np
import pytest

import omaha_agents
from omaha_agents import BASELINES, load
from omaha_env import ActionMenu, Hand, Layout, Rules, Tables, env, sample_actions
from tests.support import GAMES, play, random_rules

MENUS = [{}, {"exact": True}, {"pot_fractions": []}, {"pot_fractions": [0.2, 3]}]


def advice(name, hand):
    rules = hand.rules
    seen, mask = Layout(rules).observe(hand), ActionMenu(rules).mask(hand)
    fold, call, *raises = load(name, rules).checked_probabilities(seen[None], mask[None])[0]
    return {"fold": fold, "call": call, "raise": sum(raises)}


@pytest.mark.parametrize("game", GAMES)
def test_every_baseline_plays_legally_at_any_table(game):
    rng = random.Random(game)
    for options in MENUS:
        tables = Tables(random_rules(game, rng), 48, seed=0, **options)
        agents, step = [load(name, tables.rules, menu=tables.menu) for name in BASELINES], tables.reset()
        for turn in range(24):
            answers = [agent.checked_probabilities(step.observation, step.action_mask) for agent in agents]
            assert not (np.array(answers) * (1 - step.action_mask)).any()
            step = tables.step(sample_actions(answers[1 + turn % 5], agents[0].rng))


def test_the_simple_four():
    facing_a_raise, free = play(Hand("plo", seed=0), "r6"), play(Hand("plo", seed=0), "c")
    assert (advice("fold", facing_a_raise)["fold"], advice("fold", free)["call"]) == (1, 1)
    assert advice("call", facing_a_raise)["call"] == 1
    assert advice("random", facing_a_raise)["fold"] == pytest.approx(1 / 6)
    game = env()
    game.reset(seed=0)
    assert game.describe_action(load("maniac", "plo").act(game.last()[0])) == "raise to 6"


@pytest.mark.parametrize("name", ["tight", "equity"])
def test_the_nuts_raise_and_nothing_folds(name):
    def facing_a_river_bet(hole):
        return play(Hand("plo", seed=0, holes=[None, hole], board="KsQs7s4d2h"), "c c c c c c r4")

    assert advice(name, facing_a_river_bet("AsJs3c3d"))["raise"] == 1
    assert advice(name, facing_a_river_bet("9c8c6d3d"))["fold"] == 1


def test_tight_plays_more_hands_in_position():
    def opens(folds):
        hands = (play(Hand(Rules(players=6), seed), "f " * folds) for seed in range(400))
        return sum(advice("tight", hand)["raise"] for hand in hands)

    assert opens(3) > 1.5 * opens(0) > 0


@pytest.mark.parametrize("name", ["tight", "equity"])
def test_the_nut_low_counts_only_in_hi_lo(name):
    def folds(game):
        return advice(name, play(Hand(game, seed=0, holes=[None, "Ac2c9d9h"], board="KsQs7s4d8h"), "c c c c c c r3"))[
            "fold"
        ]

    assert (folds("plo"), folds("plo8")) == (1, 0)


@pytest.mark.parametrize(("game", "players"), [("plo", 2), ("flo8", 2), ("nlo", 2), ("big-o", 6)])
@pytest.mark.parametrize("name", ["tight", "equity"])
def test_the_thinking_baselines_clearly_beat_the_others(name, game, players):
    for other in ("fold", "call", "random", "maniac"):
        result = omaha_agents.match([name, other], Rules.preset(game, players=players), 9000, seed=1, raw=True)
        assert result.agents[0].bb_per_100 > result.agents[0].ci95, other
