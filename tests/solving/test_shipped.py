"""The shipped policies of `pretrained-v2`: their files, their results, and that they make poker sense."""

import pytest

from omaha_agents import advise, exploit, load, match
from omaha_agents.policies import Policy
from omaha_agents.policies.pretrained import GENERATIONS, newest_generation
from omaha_agents.solving import RECIPES, SolveConfig
from omaha_env import ActionMenu, Rules
from tests.solving.spots import (
    MOST_SEATS,
    SOLVER_PREFLOP,
    answers,
    preflop_frequencies,
    random_river_bets,
    spot,
    worst_inversion,
)

SHIPPED = [name for name in RECIPES if name.startswith("pretrained-")]
ENDS = [(game, players) for game, most in MOST_SEATS.items() for players in (2, most)]


@pytest.mark.parametrize("recipe", SHIPPED)
def test_each_is_small_and_was_made_by_its_recipe(recipe):
    config, path = SolveConfig.load(recipe), GENERATIONS["pretrained-v2"] / f"{recipe.removeprefix('pretrained-')}.npz"
    training = Policy.load(path).training
    assert path.stat().st_size < 1_000_000 and len(list(path.parent.iterdir())) == len(SHIPPED)
    assert SolveConfig.load(training["config"]) == SolveConfig.load(config, rules=config.game_rules().to_dict())
    assert training["steps"] >= config.steps


def test_they_are_what_pretrained_means():
    tables = [
        Rules.preset(game, players=players) for game, most in MOST_SEATS.items() for players in range(2, most + 1)
    ]
    assert {*map(newest_generation, tables)} == {"pretrained-v2"}
    assert sum(path.stat().st_size for path in GENERATIONS["pretrained-v2"].parent.rglob("*.npz")) < 25e6


@pytest.mark.parametrize(
    ("game", "players", "depth"),
    [(game, *table) for game, most in MOST_SEATS.items() for table in ((2, 15), (2, 200), (4, 15), (most, 200))],
)
def test_each_beats_the_best_baseline_short_and_deep(game, players, depth):
    rules = Rules.preset(game, players=players, stacks=2 * depth)
    # The lead is smallest, beside the noise, with few players, deep stacks and no low.
    hands = 4000 if players > 2 else (6000 if rules.hi_lo else 12_000) * (2 if depth == 200 else 1)
    ours = match(["pretrained", "equity"], rules, hands, seed=11, reruns=False).agents[0]
    assert ours.bb_per_100 > ours.ci95


@pytest.mark.parametrize("players", [2, 6])
def test_they_beat_the_first_generation(players):
    ours = match(["pretrained", "pretrained-v0"], hands=8000, seed=11, players=players).agents[0]
    assert ours.bb_per_100 > ours.ci95


def test_a_local_best_response_takes_little_from_the_heads_up_policy():
    assert exploit("pretrained", hands=1500, seed=11, method="local").bb_per_100 < 100


@pytest.mark.parametrize(("line", "solver"), SOLVER_PREFLOP.values())
def test_its_preflop_frequencies_are_near_a_commercial_solvers(line, solver):
    assert preflop_frequencies(load("pretrained", "plo"), line, 20_000) == pytest.approx(solver, abs=6)


@pytest.mark.parametrize("line", ["call,pot,min,pot,pot", "pot,pot,min,pot,pot", "call,min,min,pot,pot"])
def test_a_bluffer_cannot_win_a_raising_war_that_a_rare_re_raise_began(line):
    assert preflop_frequencies(load("pretrained", "plo"), line)[0] < 25


@pytest.mark.parametrize("game", ["plo", "plo8"])
def test_six_handed_they_are_tight_under_the_gun_and_raise_freely_on_the_button(game):
    agent = load("pretrained", Rules.preset(game, players=6))
    (folds, limps, raises), button = preflop_frequencies(agent, ""), preflop_frequencies(agent, "f,f,f")
    assert folds > 65 and raises > max(limps, 10)
    assert button[2] > max(35, 1.5 * raises)
    observations, chances = answers(agent, spot(agent.rules, ""))
    aces = chances[agent.layout.split(observations)["hole"][:, 12::13].sum(axis=1) == 2]
    assert aces[:, ActionMenu.FOLD].mean() < 0.02 and aces[:, ActionMenu.LEAST :].sum(axis=1).mean() > 0.6


@pytest.mark.parametrize(("game", "players"), [*ENDS, ("plo", 3), ("plo", 6), ("plo8", 6)])
@pytest.mark.parametrize("checks", [0, 2, 4], ids=["flop", "turn", "river"])
def test_none_folds_a_live_hand_to_a_tiny_bet_nor_the_nuts_to_any(game, players, checks):
    """After a raise, a re-raise and another, the pot is 4 to 30 times the least bet."""
    agent = load("pretrained", Rules.preset(game, players=players, stacks=400))
    opening = "f," * (players - 3) + "max," + "f," * (players > 2) + "max,max,c," + "x," * checks
    opening = opening.replace("max", "pot") if agent.rules.betting == "no-limit" else opening
    for seed in range(8):
        observations, chances = answers(agent, spot(agent.rules, opening + "min", seed), 500)
        live = agent.layout.named_features(observations)["equity"][:, 0] > (0.7 if game.startswith("flo") else 0.5)
        assert chances[live, ActionMenu.FOLD].mean() < 0.02
        if checks == 4:
            observations, chances = answers(agent, spot(agent.rules, opening + "max", seed))
            nuts = agent.layout.named_features(observations)["nuts"] > 0
            assert chances[nuts, ActionMenu.FOLD].max(initial=0) < 0.01


@pytest.mark.parametrize(("game", "players"), [("plo", 2), ("plo", 6), ("plo5", 9), ("nlo", 2), ("flo", 10)])
def test_on_random_lines_a_better_hand_folds_no_more_than_a_worse(game, players):
    agent = load("pretrained", Rules.preset(game, players=players))
    inversions = [worst_inversion(agent, hand) for hand in random_river_bets(agent, 50, seed=11)]
    assert sorted(inversions)[-2] < 0.1 and max(inversions) < 0.3


@pytest.mark.parametrize(
    ("hole", "board", "actions", "players"),
    [
        ("AsAcKs8d", "4s5d2h9s3s", "c c c c c x / x x x x x x / x x x x x x / pot pot pot", 6),
        ("KsKc7s3c", "Kh9h9c2d4s", "r6 c / x x / x x / b2 r4 r6 r8 r10 r12 pot", 2),
        ("Ah3h7s7c", "Kh9h5c2dTh", "r6 c / x b12 c / x x / b36 r144 max", 2),
    ],
)
@pytest.mark.parametrize("agent", ["pretrained", "search"])
def test_huge_hands_stay_in_on_lines_that_it_would_never_play(agent, hole, board, actions, players):
    advice = advise(agent, Rules(players=players), hole=hole, board=board, actions=actions, seconds=0)
    assert advice.choices[0].action == ActionMenu.FOLD and advice.choices[0].probability < 0.05


def test_the_big_blind_defends_less_with_rake_and_more_with_antes():
    def folds(line, **house):
        return preflop_frequencies(load("pretrained", Rules(blinds=(50, 100), stacks=10_000, **house)), line)[0]

    assert folds("pot", rake=0.08) > folds("pot") + 4
    assert folds("min", ante=50) < 0.75 * folds("min")


def test_results_say_which_generation_played(tmp_path):
    result = match(["pretrained", "pretrained-v0", "call"], hands=3, players=6, checkpoint=tmp_path)
    assert [(agent["name"], agent["generation"]) for agent in result.to_dict()["agents"]] == [
        *(("pretrained", "pretrained-v2"), ("pretrained-v0", "pretrained-v0"), ("call", None))
    ]
    assert (
        match(["pretrained", "pretrained-v0", "call"], hands=3, players=6, checkpoint=tmp_path).agents == result.agents
    )
    assert [agent.generation for agent in exploit("pretrained", hands=2).match.agents] == [None, "pretrained-v2"]


@pytest.mark.parametrize("changes", [{"blinds": (50, 100), "stacks": 10_000, "ante": 20}, {"straddle": 4}])
def test_they_win_at_stakes_that_they_never_saw(changes):
    ours = match(["pretrained", "equity"], Rules(players=4, **changes), 12_000, reruns=False).agents[0]
    assert ours.bb_per_100 > ours.ci95
