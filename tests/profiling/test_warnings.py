"""Warnings fire for bots that were built with each fault, and for no sound one."""

import pytest

from omaha_agents import advise, profile
from omaha_env import Rules
from tests.profiling.bots import FAULTS, Flawed, Picky, holds_nuts

TABLES = {"plays_every_hand": Rules(players=6), "folds_nut_half": Rules(hi_lo=True)}


def warnings_for(agent, rules, hands=2000):
    return {warning.name: warning for warning in profile(agent, rules, hands).agents[0].warnings}


def chance_of_folding(agent, rules, example):
    rules = Rules.preset(rules, stacks=example.stacks or rules.stacks)
    advice = advise(agent, rules, hole=example.hole, board=example.board, actions=example.actions, samples=1, seconds=0)
    assert (advice.position, advice.pot, advice.to_call) == (example.position, example.pot, example.to_call)
    return advice.choices[0].probability


def assert_sound_unless_steered(agent, rules, hands):
    """What it is warned of on steered lines, it really does."""
    for name, warning in warnings_for(agent, rules, hands).items():
        assert name == "folds_nuts" and "on random lines" in warning.text
        assert chance_of_folding(agent, rules, warning.example) > 0.1


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found(fault):
    rules = TABLES.get(fault, Rules())
    assert fault in warnings_for(Flawed(rules, fault), rules)


@pytest.mark.parametrize("fault", ["folds_nuts", "folds_to_tiny_bets", "calls_with_nothing", "folds_premiums"])
def test_and_when_it_is_committed_one_time_in_five(fault):
    found = warnings_for(Flawed(Rules(), fault, 0.2), Rules(), 5000)
    assert found[fault].share == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(("game", "players"), [("plo", 2), ("big-o", 2), ("flo8", 2), ("plo", 6), ("plo8", 4)])
def test_sound_policies_get_none_on_their_own_lines(game, players):
    assert_sound_unless_steered("pretrained", Rules.preset(game, players=players), 4000)


def test_limping_is_sound_with_short_stacks():
    found = profile("pretrained", Rules(stacks=40), 2000).agents[0]
    assert found.summary["limps"].share > 0.5
    assert all("on random lines" in warning.text for warning in found.warnings)


def test_the_first_six_handed_policy_limps_three_hands_in_four():
    found = warnings_for("pretrained-v0", Rules(players=6))
    assert found["limps"].share == pytest.approx(0.75, abs=0.03)


def test_half_of_a_hi_lo_pot_is_not_the_nuts():
    rules = Rules(hi_lo=True)
    assert "folds_nuts" not in warnings_for(Picky(rules, lambda spots: ~holds_nuts(spots)), rules)
    assert warnings_for(Flawed(rules, "folds_nuts"), rules)["folds_nuts"].share == 1


def test_the_example_is_a_hand_in_which_it_does_that():
    bot = Flawed(Rules(), "folds_nuts")
    example = warnings_for(bot, Rules(), 500)["folds_nuts"].example
    advice = advise(bot, hole=example.hole, board=example.board, actions=example.actions, seconds=0)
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


def test_the_six_handed_policy_folds_the_nuts_on_steered_lines():
    rules = Rules(players=6)
    example = warnings_for("pretrained-v1", rules, 10_000)["folds_nuts"].example
    assert chance_of_folding("pretrained-v1", rules, example) > 0.5


@pytest.mark.parametrize(
    "where",
    [
        lambda spots: spots.opponents > 3,
        lambda spots: spots.raises_now > 4,
        lambda spots: (spots.raises_now > 2) & (spots.opponents > 2),
    ],
)
def test_folding_the_nuts_on_one_kind_of_line(where):
    bot = Picky(rules := Rules(players=6), where)
    assert chance_of_folding(bot, rules, warnings_for(bot, rules)["folds_nuts"].example) == 1


class FoldsWhen:
    def __init__(self, when):
        self.when = when

    def decide(self, view):
        return "fold" if view.street == "river" and view.to_call and self.when(view) else "call"


class Remembering(FoldsWhen):
    def hand_finished(self, view):
        assert view.is_over


@pytest.mark.parametrize("kind", [FoldsWhen, Remembering])
def test_and_only_when_deep_with_the_stacks_in_the_example(kind):
    bot, rules = kind(lambda view: view.stacks[view.seat] > 1000), Rules(players=3, stacks=[100, 200, 300])
    example = warnings_for(bot, rules, 200)["folds_nuts"].example
    assert chance_of_folding(bot, rules, example) == 1
    assert " ".join(map(str, example.stacks)) in str(example)


def test_and_only_against_a_raise_of_an_odd_size():
    def is_odd(view):
        raises = [move.amount for move in view.moves if move.street == "river" and move.kind == "raise"]
        return bool(raises) and raises[-1] % 2 == 1 and not view.moves[-1].all_in

    assert "folds_nuts" in warnings_for(FoldsWhen(is_odd), Rules(), 500)


@pytest.mark.parametrize("hi_lo", [False, True])
def test_a_fold_is_no_fault_where_the_rake_makes_a_split_pot_lose(hi_lo):
    def loses_if_all_tie(view):
        hand, seat = view.to_hand(), view.seat
        called = hand.invested[seat] + view.to_call
        return 0.1 * called > hand.invested[seat]

    rules = Rules.preset("nlo", players=4, rake=0.1, hi_lo=hi_lo)
    found = profile(FoldsWhen(loses_if_all_tie), rules, 500).agents[0]
    assert found.postflop["river"]["against a raise"]["strength"]["all"].folds > 0
    assert "folds_nuts" not in [warning.name for warning in found.warnings]
    assert "folds_nuts" in warnings_for(FoldsWhen(lambda view: len(view.live) > 3), rules, 300)


def test_a_bot_that_knows_only_the_games_stacks_still_gets_its_profile():
    bot = FoldsWhen(lambda view: {200: False}[view.starting_stacks[0]])
    found = warnings_for(bot, Rules(), 100)
    assert "KeyError" in found["fails_at_other_stacks"].text and "from stacks of" in found["fails_at_other_stacks"].text
    assert "never_bets" in found
