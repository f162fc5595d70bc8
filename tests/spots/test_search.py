import pickle

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from omaha_agents import exploit, load, match
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.responses import AgainstAgent
from omaha_agents.belief.spots import spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.search import subgame
from omaha_agents.search.safety import order_folds
from omaha_env import SPOTS, ActionMenu, Hand, Rules, env
from tests.solving.spots import random_river_bets, worst_inversion
from tests.spots.support import answers, spot
from tests.support import play

BOARD, TO_THE_RIVER = "Kh9h5c2dJh", "r6 c c r8 c c c"


def on_the_river(line="", hole="AhQc4d3s", other=None, game="plo"):
    """The big blind holds `hole`."""
    return play(Hand(game, seed=0, holes=[hole, other], board=BOARD), f"{TO_THE_RIVER} {line}")


@pytest.mark.parametrize("name", [name for name in SPOTS if name not in ("small-flop", "small-three")])
def test_it_is_near_an_equilibrium_where_that_can_be_told(name):
    searching, beneath = (exploit(agent, name, exact=True).percent_of_pot for agent in ("search", "pretrained"))
    assert searching < min(1, beneath / 10)


def best_values(agent, rules, menu):
    """What the best play wins with each hand of each seat, as a share of the pot."""
    showdowns, root = spot_showdowns(rules), Hand(rules, seed=0)
    against, weights, found = AgainstAgent(reader_for(load(agent, rules)).moves, showdowns), showdowns.weights, []
    for seat in (0, 1):
        values = (
            against.best_response(PublicStates.of(root), weights, seat, menu),
            showdowns.met(seat, weights[1 - seat]),
        )
        won, met = (each.reshape(-1, rules.start.ranges[seat].count(",") + 1).sum(axis=0) for each in values)
        found.append(won / met / root.pot)
    return np.concatenate(found)


@pytest.mark.parametrize(
    ("table", "sizes"),
    [({"stacks": 16}, None), ({"stacks": 24}, [0.2, 0.4, 0.6, 0.85]), ({"stacks": 16, "rake": 0.05}, [0.2, 0.6])],
    ids=["menu", "other sizes", "rake"],
)
def test_no_hand_gains_more_from_it_than_from_the_policy_beneath(table, sizes):
    """So no range does. The flop is the policy's, so the opponent may come to the turn with any."""
    rules = Rules.preset("small-flop", **table)
    searching, beneath = (best_values(agent, rules, ActionMenu(rules, sizes)) for agent in ("search", "pretrained"))
    assert (searching - beneath).max() < 0.001 and (searching - beneath).mean() < -0.02


def test_against_a_raise_its_better_hands_fold_no_more_than_worse_ones():
    agent = load("search", "plo")
    raised = (hand for hand in random_river_bets(agent, 60, seed=2027) if hand.actions[-2].kind in ("bet", "raise"))
    assert max(worst_inversion(agent, hand) for hand in raised) < 0.1


def test_ordering_the_folds_changes_them_as_little_as_it_can():
    rng = np.random.default_rng(0)
    chances, reach = rng.dirichlet([1, 1, 1], 50).T.copy(), rng.random(50)
    passive, raises = chances[:2].sum(axis=0), chances[2].copy()
    nearest = isotonic_regression(chances[0] / passive, weights=reach * passive, increasing=False).x
    order_folds(chances, reach)
    np.testing.assert_allclose(chances, [nearest * passive, (1 - nearest) * passive, raises])


def test_before_the_turn_and_among_three_it_is_the_shipped_policy():
    rules = Rules(players=3, hi_lo=True)
    search, policy = (load(name, rules) for name in ("search", "pretrained"))
    for line, is_searched in [("r6 f c c", False), ("c c c c c c r4", False), ("c c c c c c r4 f", True)]:
        hand = play(Hand(rules, seed=0), line)
        assert (answers(search, hand) != answers(policy, hand)) == is_searched


def test_its_answers_owe_nothing_to_hidden_cards_or_to_earlier_questions():
    used = load("search", "plo")
    for line in ("c r13", "r9 r20", "c"):
        answers(used, on_the_river(line))
    wanted = answers(load("search", "plo"), on_the_river("c r17", other="2c2h3c3h"))
    assert answers(used, on_the_river("c r17", other="ThQhAsAd")) == wanted
    assert answers(pickle.loads(pickle.dumps(used)), on_the_river("c r17")) == wanted


def test_a_public_state_is_solved_once(monkeypatch):
    solves, real = [], subgame.Resolver
    monkeypatch.setattr(subgame, "Resolver", lambda *given: solves.append(1) or real(*given))
    agent = load("search", "plo")
    for line in ("", "c r14", "c r28"):
        for hole in ("AhQh4d3s", "2c3c4c6d"):
            answers(agent, on_the_river(line, hole))
    assert len(solves) == 2  # the turn, and the river


@pytest.mark.parametrize("game", ["plo", "plo8"])
def test_it_answers_bets_of_any_size_with_sense(game):
    agent = load("search", game)

    def chance(kind, line, hole):
        return sum(
            share for move, share in answers(agent, on_the_river(line, hole, game=game)).items() if move.kind == kind
        )

    for bet in (3, 11, 19, 27):
        assert chance("raise", f"c r{bet}", "QhTh4d3s") > 0.9
        assert chance("call", f"c r{bet}", "7c6c4d3s") < 0.05
    assert chance("fold", "c r3", "9s9d4d3s") < 0.05
    assert chance("fold", "r5 r13 r23 r47", "QhTh4d3s") == pytest.approx(0, abs=0.01)
    assert chance("fold", "c r27", "9s8s4d3s") > 0.7


@pytest.mark.parametrize(
    "rules",
    [
        Rules.preset("big-o", ante=1, stacks=(40, 90)),
        Rules.preset("flo8", bet_cap=None),
        Rules.preset("nlo", stacks=2000),
        spot("Kd8c3s", "AA", "25%", actions="r6 c", stacks=80),
        Rules.preset("plo", players=4, stacks=(30, 50, 80, 200), rake=0.05),
    ],
)
def test_it_plays_any_game_that_has_a_policy(rules):
    result = match(["search", "call" if rules.players == 2 else "tight"], rules, 8 if rules.players == 2 else 40)
    assert not result.settings.reruns and result.agents[0].statistics.went_to_showdown > 0


def test_a_long_war_of_odd_raises_takes_few_solves_and_then_goes_to_the_policy(monkeypatch):
    solves, real, rules = [], subgame.Resolver, Rules(stacks=2000)
    monkeypatch.setattr(subgame, "Resolver", lambda *given: solves.append(1) or real(*given))
    hand = play(Hand(rules, seed=0), "r6 c c c " + " ".join(f"r{amount}" for amount in range(3, 60, 3)))
    assert answers(load("search", rules), hand) == pytest.approx(answers(load("pretrained", rules), hand), abs=1e-4)
    assert len(solves) == 3


def test_it_acts_on_observations_as_it_does_on_the_hand():
    game, agent = env("plo"), load("search", "plo")
    game.reset(seed=0)
    while game.hand.street != "river":
        game.step(1)
    while not game.hand.is_over:
        seen = game.last()[0]
        (chances,) = agent.checked_probabilities(seen["observation"][None], seen["action_mask"][None])
        by_move = {move: chances[action] for action, move in agent.menu.legal_moves(game.hand).items()}
        assert by_move == pytest.approx(answers(agent, game.hand), abs=1e-6)
        game.step(agent.act(seen))


def test_the_best_response_plays_rivers_against_it():
    assert exploit("search", spot("Kh9h5c2dJh", "*", "*"), hands=8, range_size=8).by_street["river"].hands == 8


def test_a_game_with_no_policy_is_refused():
    with pytest.raises(ValueError, match="there is no pretrained policy"):
        load("search", Rules(hole_cards=6, hi_lo=True))
