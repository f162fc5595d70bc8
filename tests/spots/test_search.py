import pickle

import pytest

from omaha_agents import exploit, load, match
from omaha_agents.search import agent as search
from omaha_env import SPOTS, Hand, Rules, env
from tests.spots.support import answers, spot
from tests.support import play

BOARD, TO_THE_RIVER = "Kh9h5c2dJh", "r6 c c r8 c c c"


def on_the_river(line="", hole="AhQc4d3s", other=None, game="plo"):
    """The big blind holds `hole`."""
    return play(Hand(game, seed=0, holes=[hole, other], board=BOARD), f"{TO_THE_RIVER} {line}")


@pytest.mark.parametrize("name", [name for name in SPOTS if name.startswith("river")])
def test_it_is_near_an_equilibrium_where_that_can_be_told(name):
    assert (
        exploit("search", name, exact=True).percent_of_pot
        < 1
        < 10
        < exploit("pretrained", name, exact=True).percent_of_pot
    )


def test_before_the_river_it_is_the_shipped_policy():
    hand = play(Hand("plo8", seed=0), "r6 c c")
    assert answers(load("search", "plo8"), hand) == answers(load("pretrained-v1", "plo8"), hand)


def test_its_answers_owe_nothing_to_hidden_cards_or_to_earlier_questions():
    used = load("search", "plo")
    for line in ("c r13", "r9 r20", "c"):
        answers(used, on_the_river(line))
    wanted = answers(load("search", "plo"), on_the_river("c r17", other="2c2h3c3h"))
    assert answers(used, on_the_river("c r17", other="ThQhAsAd")) == wanted
    assert answers(pickle.loads(pickle.dumps(used)), on_the_river("c r17")) == wanted


def test_a_public_state_is_solved_once(monkeypatch):
    solves, real = [], search.Cfr
    monkeypatch.setattr(search, "Cfr", lambda *given: solves.append(1) or real(*given))
    agent = load("search", "plo")
    for line in ("", "c r14", "c r28"):
        for hole in ("AhQh4d3s", "2c3c4c6d"):
            answers(agent, on_the_river(line, hole))
    assert len(solves) == 1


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
        spot("Kd8c3s", "AA", "25%", actions="r6 c", stacks=80),
    ],
)
def test_it_plays_every_game_that_has_a_heads_up_policy(rules):
    result = match(["search", "random"], rules, 24)
    assert not result.settings.reruns and result.agents[0].statistics.went_to_showdown > 0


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


def test_other_tables_are_refused():
    with pytest.raises(ValueError, match="search plays heads-up"):
        load("search", Rules(players=3))
    with pytest.raises(ValueError, match="there is no pretrained-v1 policy"):
        load("search", "nlo")
