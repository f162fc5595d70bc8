"""The game in OpenSpiel's own checks and algorithms, and agents that cross over either way."""

import collections
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import cfr, exploitability, ismcts, mcts

from omaha_agents import exploit, load, match
from omaha_agents.openspiel import AgentPolicy
from omaha_env import PRESETS, SPOTS, ActionMenu, Hand, Rules
from omaha_env.openspiel import dealing, load_game
from tests.spots.support import deals, spot

RANGES = "AhKh3d3c,QsQd5c4c@40,8d8c6s5s", "JsTs6d6c,9d9c4d5d,Kh8d4h3s@70"
TURN = spot("Qh7h2c9s", *RANGES, actions="r6 c / x x", bet_cap=1, to_come="8d4hKc", stacks=9)
THREE = spot(
    "Qh7h2c9s3h",
    *RANGES,
    "AsAd8c7c,KsKd5c2d",
    actions="c c x / x x x / x x x",
    bet_cap=1,
    players=3,
    stacks=4,
    rake=0.2,
)
WIDE = Rules(players=3, start={"actions": "r7 f c", "board": "Kd??3s", "ranges": ["*", "30%", "AA"]})


@pytest.mark.parametrize("name", [*PRESETS, *SPOTS])
def test_every_preset_passes_the_random_simulation(name):
    game = pyspiel.load_game("omaha", {"game": name})
    assert game.rules == Rules.preset(name)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("rules", [WIDE, THREE, Rules(players=6, stacks=(9, 40, 3, 7, 80, 80)), Rules(stacks=1)])
def test_so_do_other_tables_and_they_survive_saving(rules):
    game = load_game(rules, [0.5])
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    for again in pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game)):
        assert (again.rules, again.menu) == (rules, ActionMenu(rules, [0.5]))


def test_a_state_is_the_hand_as_the_environment_shows_it():
    game = pyspiel.load_game("omaha", {"game": "plo8", "players": 3, "stacks": 40})
    hand = Hand(game.rules, seed=3, button=0).after("pot", "fold", "call", "check")
    state, seat = game.state_of(hand), hand.seated.index(hand.actor)
    assert state.current_player() == seat and state.information_state_string() == hand.view().key
    assert state.information_state_tensor() == game.layout.observe(hand).tolist()
    assert state.legal_actions_mask() == game.menu.mask(hand).tolist()
    while not hand.is_over:
        hand.check_or_call()
    assert game.state_of(hand).returns() == [hand.payoffs[seat] / 2 for seat in hand.seated]
    with pytest.raises(ValueError, match="a move that this game lacks"):
        game.state_of(Hand(Rules.preset(game.rules, stacks=41)).after("pot", "raise 13"))
    with pytest.raises(ValueError, match="illegal"):
        state.apply_action(0)


@pytest.mark.parametrize("most", [dealing.MOST_LISTED_DEALS, 0], ids=["listed", "with misdeals"])
@pytest.mark.parametrize("rules", [TURN, THREE, spot("Qh7h2c9s", *RANGES, actions="r6 c / x x", to_come="8d4h")])
def test_hands_are_dealt_by_their_joint_chance(rules, most, monkeypatch):
    monkeypatch.setattr(dealing, "MOST_LISTED_DEALS", most)
    found, waiting = collections.Counter(), [(load_game(rules).new_initial_state(), 1)]
    while waiting:
        state, chance = waiting.pop()
        if not state.is_chance_node():
            found[state.hand.holes] += chance
        elif not state.history() or str(state) != str(state.get_game().new_initial_state()):
            waiting += [(state.child(card), chance * share) for card, share in state.chance_outcomes()]
    assert (found.total() == pytest.approx(1)) == bool(most)
    assert {holes: chance / found.total() for holes, chance in found.items()} == pytest.approx(deals(rules))


@pytest.mark.parametrize("rules", [TURN, THREE])
def test_its_exploitability_of_our_agent_is_ours(rules):
    game = load_game(rules)
    theirs = exploitability.nash_conv(game, AgentPolicy(game, "equity"))
    assert 100 * theirs == pytest.approx(exploit("equity", rules, exact=True).nash_conv, abs=1e-3)


@pytest.mark.parametrize("solver", [cfr.CFRSolver, pyspiel.CFRSolver])
def test_and_ours_of_its_policy_is_its_own(solver):
    solver = solver(game := load_game(TURN))
    for _ in range(4):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    measure = exploitability if isinstance(policy, spiel_policy.Policy) else pyspiel
    ours = exploit(policy, TURN, exact=True).bb_per_100
    assert ours == pytest.approx(100 * measure.exploitability(game, policy), abs=1e-3)
    assert ours < exploit("random", TURN, exact=True).bb_per_100 / 2


def test_its_policy_meets_bets_that_its_game_lacks():
    table = spiel_policy.TabularPolicy(load_game("river-textbook", []))
    agent, hand = load(table, "river-textbook"), Hand("river-textbook", seed=0).after("bet 7")
    chances = agent.probabilities(agent.layout.observe(hand)[None], agent.menu.mask(hand)[None])
    assert chances.tolist() == [[0.5, 0.5, 0, 0]]  # as against the all-in, which is nearest
    assert match([table, "random"], "river-textbook", 20).hands == 20
    with pytest.raises(ValueError, match="another game, which differs in"):
        load(table, "plo")
    with pytest.raises(ValueError, match="kuhn_poker"):
        load(spiel_policy.TabularPolicy(pyspiel.load_game("kuhn_poker")), "plo")


def test_a_policy_that_does_not_tell_its_bet_sizes_needs_them_given():
    policy = pyspiel.UniformRandomPolicy(game := load_game("river-textbook", [0.5]))
    with pytest.raises(ValueError, match="load it with menu="):
        match([policy, "call"], "river-textbook", 20)
    assert match([load(policy, game.rules, menu=game.menu), "call"], "river-textbook", 20).hands == 20


def test_is_mcts_searches_without_seeing_the_other_hand():
    game = pyspiel.load_game("omaha")
    state = game.state_of(Hand("plo", seed=1).after("call", "check"))
    other = state.resample_from_infostate(0, lambda: 0.3)
    assert other.information_state_string(0) == state.information_state_string(0)
    assert other.hand.holes[1] != state.hand.holes[1]
    rng = np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(random_state=rng), 2, 5, random_state=rng)
    assert match([bot, "call"], hands=2).agents[0].name == "ISMCTSBot"


def test_an_agent_with_memory_is_no_policy():
    with pytest.raises(ValueError, match="has memory"):
        AgentPolicy(load_game("plo"), "adaptive")
