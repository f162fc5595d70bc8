"""Warnings fire for bots that were built with each fault, and for no sound one."""

import pytest

from omaha_agents import advise, profile
from omaha_env import Rules
from tests.profiling.bots import FAULTS, Flawed

TABLES = {"plays_every_hand": Rules(players=6), "folds_nut_half": Rules(hi_lo=True)}


def warnings_for(agent, rules, hands=2000):
    return {warning.name: warning for warning in profile(agent, rules, hands).agents[0].warnings}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found(fault):
    rules = TABLES.get(fault, Rules())
    assert fault in warnings_for(Flawed(rules, fault), rules)


@pytest.mark.parametrize("fault", ["folds_nuts", "folds_to_tiny_bets", "calls_with_nothing", "folds_premiums"])
def test_and_when_it_is_committed_one_time_in_five(fault):
    found = warnings_for(Flawed(Rules(), fault, 0.2), Rules(), 5000)
    assert found[fault].share == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(("game", "players"), [("plo", 2), ("big-o", 2), ("flo8", 2), ("plo", 6), ("plo8", 4)])
def test_sound_policies_get_none(game, players):
    assert warnings_for("pretrained", Rules.preset(game, players=players), 4000) == {}


def test_limping_is_sound_with_short_stacks():
    found = profile("pretrained", Rules(stacks=40), 2000).agents[0]
    assert found.summary["limps"].share > 0.5
    assert found.warnings == ()


def test_the_first_six_handed_policy_limps_three_hands_in_four():
    found = warnings_for("pretrained-v0", Rules(players=6))
    assert found["limps"].share == pytest.approx(0.75, abs=0.03)


def test_half_of_a_hi_lo_pot_is_not_the_nuts():
    rules = Rules(hi_lo=True)
    assert "folds_nuts" not in warnings_for(Flawed(rules, "folds_nut_half"), rules)
    assert warnings_for(Flawed(rules, "folds_nuts"), rules)["folds_nuts"].share == 1


def test_the_example_is_a_hand_in_which_it_does_that():
    bot = Flawed(Rules(), "folds_nuts")
    example = warnings_for(bot, Rules(), 500)["folds_nuts"].example
    advice = advise(bot, hole=example.hole, board=example.board, actions=example.actions)
    assert [choice.probability for choice in advice.choices if choice.move.kind == "fold"] == [1]


def test_folding_with_nothing_to_call():
    class Quitter:
        def decide(self, view):
            return "fold"

    assert warnings_for(Quitter, Rules(), 50)["folds_for_free"].share == 1


def test_a_few_hands_prove_no_habit():
    found = profile("call", hands=4).agents[0]
    assert found.warnings == ()
    assert {"Limps too much", "Hardly ever folds"} <= set(found.unchecked)
