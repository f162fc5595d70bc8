"""A spot works wherever a game does."""

import collections
import json
import pickle

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test
from scipy.stats import chisquare

from omaha_agents import advise, exploit, match, solve, train
from omaha_agents.evaluation import replay_hand
from omaha_env import SPOTS, Hand, Range, Rules, Tables, env, phh, sample_actions
from tests.spots.support import CHECKED_DOWN, SMALL, deals, spot
from tests.support import omaha_here

FLOP = spot("Kd??3s", "AA", "*", "KK", actions="r7 f c", players=3, stacks=(50, 90, 120))
FILE = """stacks = 18
[start]
board = "Kd8c3s9h2d"
actions = "r6 c / x x / x x"
ranges = ["AsAhQdQc", "KsKh4d4c,6d5c4s4h"]
"""


def test_a_game_file_starts_every_hand_there(tmp_path):
    (tmp_path / "spot.toml").write_text(FILE)
    rules = Rules.preset(tmp_path / "spot.toml")
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == pickle.loads(pickle.dumps(rules)) == rules
    for button in (0, 1):
        hand = Hand(rules, seed=0, button=button)
        assert (hand.street, hand.pot, hand.actor, len(hand.actions)) == ("river", 12, 1 - button, 6)
        assert ("".join(hand.board), "".join(hand.holes[1 - button])) == ("Kd8c3s9h2d", "AsAhQdQc")
    assert "start" not in Rules().to_dict()
    assert list(rules.differences(Rules(stacks=18))) == ["start"]


def test_deals_follow_the_weights_with_card_removal():
    rules, count = SMALL["high"], 20_000
    tables = Tables(rules, count, seed=0)
    tables.reset()
    dealt, chances = map(tables.deal_at, range(count)), deals(rules)
    seen = collections.Counter((deal.holes[1 - deal.button], deal.holes[deal.button]) for deal in dealt)
    assert seen.keys() == chances.keys() and len(chances) < 16
    assert chisquare([seen[holes] for holes in chances], [count * chance for chance in chances.values()]).pvalue > 0.001


@pytest.mark.parametrize("options", [{}, {"plain": True}, {"session_hands": 3}])
def test_the_views_agree_and_stacks_and_ranges_go_by_position(options):
    tables, game, rng, boards = Tables(FLOP, 2, 5, **options), env(FLOP, **options), np.random.default_rng(0), set()
    step = tables.reset()
    game.reset(seed=5)
    for _ in range(150):
        hand = game.hand
        assert np.array_equal(step.observation[0], game.last()[0]["observation"])
        assert tables.hand_at(0).actions == hand.actions
        places = [(hand.button + step) % 3 for step in (1, 2, 3)]
        assert [hand.starting_stacks[seat] for seat in places] == [50, 90, 120]
        assert hand.holes[places[0]] in Range("AA") and hand.holes[places[2]] in Range("KK")
        assert (hand.board[0], hand.board[2], places[0] in hand.live) == ("Kd", "3s", False)
        boards.add(hand.board[1])
        actions = sample_actions(step.action_mask, rng)
        step = tables.step(actions)
        game.step(actions[0])
        if step.done[0]:
            game.reset()
    assert len(boards) > 10


def test_fixed_and_redealt_cards_keep_to_the_spot():
    hand = Hand(FLOP, seed=0, holes=[None, "AsAh7c7d"])
    assert {"Ac", "Ad"} <= set(hand.holes[0])
    guesses = [hand.view(1).sample_hand(seed) for seed in range(10)]
    assert all(guess.holes[2] in Range("KK") and guess.board == hand.board for guess in guesses)
    assert len({guess.holes[2] for guess in guesses}) > 5
    for cards in ({"board": "Kc"}, {"holes": ["KdQd2c2d"]}):
        with pytest.raises(ValueError, match="do not fit the spot"):
            Hand(FLOP, seed=0, **cards)


def test_a_bet_cap_holds_in_pot_limit():
    hand = Hand(spot("", actions="r4 r6 r8 c", stacks=200, bet_cap=2), seed=0)
    hand.apply("min")
    hand.apply("min")
    assert hand.raise_range is None


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"board": "Kd8c3s", "actions": CHECKED_DOWN}, "the board has 5 cards, not 3"),
        ({"board": "Kd8c3s9h2d", "actions": "r6 c"}, "give every move from the first up to the river"),
        ({"actions": "r60"}, r"move 1, 'r60' \(button, preflop\)"),
        ({"actions": "r6 f"}, "the hand is over"),
        ({"actions": "r6 / c"}, "has still to act"),
        ({"ranges": ["AA"]}, "one for each of the 2 players"),
        ({"ranges": "AA"}, "must be a list"),
        ({"ranges": ["AA", "K%"]}, "bad range at character"),
        ({"ranges": ["AAA", "AA"]}, "never be dealt together"),
        ({"board": "AsAhAd", "actions": "c x", "ranges": ["AA", "*"]}, "without the known cards"),
        ({"board": "AsAs"}, "is repeated"),
        ({"range": []}, "did you mean 'ranges'"),
        ("river", "must be a table"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(start, message):
    with pytest.raises(ValueError, match=message):
        Rules(start=start)


def test_other_stacks_are_refused():
    with pytest.raises(ValueError, match="takes no stack_range"):
        env("river-textbook", stack_range=(10, 20))
    with pytest.raises(ValueError, match="cannot be carried over"):
        match(["call", "call"], "river-textbook", carry_stacks=True)


@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("name", SPOTS)
def test_the_presets(name):
    api_test(env(name))
    game = gymnasium.make(f"omaha_env/{name}-v1", opponents="call")
    game.reset(seed=0)
    assert any(game.step(1)[2] for _ in range(3))
    most = {"river-textbook": 2, "river-hi-lo": 99, "river-flush": 999}.get(name, 12)
    assert all(most // 10 < Range(text).count <= most for text in Rules.preset(name).start.ranges)


def test_matches_count_all_the_chips_and_save_whole_hands(tmp_path):
    first = match(["maniac", "fold"], "river-textbook", 200).agents[0]
    assert first.bb_per_100 == pytest.approx(300)
    result = match(["random", "equity"], FLOP, 3000, save_hands=tmp_path / "hands.phhs")
    raw = match(["random", "equity"], FLOP, 30_000, raw=True).agents[0]
    assert abs(result.agents[0].bb_per_100 - raw.bb_per_100) < 1.5 * np.hypot(raw.ci95, result.agents[0].ci95)
    largest, saved = result.largest_pots[0], next(phh.read(tmp_path / "hands.phhs"))
    assert [str(move) for move in saved.hand.actions[:3]] == ["raise to 7", "fold", "call 5"]
    assert replay_hand(["random", "equity"], FLOP, largest.number).to_dict() == largest.to_dict()


@pytest.mark.parametrize("agent", ["equity", "random"])
def test_the_local_best_response_knows_the_ranges_and_stays_below_the_true_one(agent):
    true, local = exploit(agent, "river-flush", exact=True).bb_per_100, exploit(agent, "river-flush", 400)
    assert 0.5 * true < local.bb_per_100 < true + local.ci95


def test_advice_goes_on_from_the_start():
    advice = advise("call", "river-textbook", hole="KsKh8c7c", actions="check", samples=10)
    assert (advice.position, advice.pot, "".join(advice.board)) == ("button", 12, "Kc9d6h3s2c")


def test_range_form_training_comes_near_the_equilibrium(tmp_path):
    network = {"board": 4, "hand": 16, "hand_top": 16, "line": 32, "traits": 8}
    method, matches = {"batch": 32, "walks": 1, "lag": 5}, {"count": 1, "opponents": []}
    run = solve("river-textbook", tmp_path, steps=6400, exact=False, network=network, method=method, matches=matches)
    result = exploit(run, exact=True)
    assert run.exploitability[-1].bb_per_100 == pytest.approx(result.bb_per_100, abs=0.01)
    assert result.percent_of_pot < 3


def test_ppo_moves_towards_it(tmp_path):
    ppo = {"tables": 512, "rollout": 2, "batch_size": 256, "layers": [64, 64], "clip_range": 0.01, "entropy": 0.15}
    league = {"bluffer": 0, "past": 0, "agents": {}}
    run = train("river-flush", tmp_path, steps=60_000, ppo=ppo, league=league, matches={"count": 1, "opponents": []})
    assert exploit(run, exact=True).bb_per_100 < 0.7 * exploit("random", "river-flush", exact=True).bb_per_100


def test_a_spot_before_the_river_is_solved_by_a_network(tmp_path):
    run = solve(FLOP, tmp_path, steps=64, matches={"count": 1, "hands": 100, "exploit_hands": 10})
    assert run.exploitability[-1].opponent == "learned best response"


def test_the_commands(tmp_path):
    (tmp_path / "spot.toml").write_text(FILE)
    shown = omaha_here(
        "match", "equity", "call", "--game", "spot.toml", "--hands", 20, "--report", "page.html", cwd=tmp_path
    )
    assert "[start]" in (tmp_path / "page.html").read_text(), shown.stderr
    played = omaha_here("play", "search", "--game", "river-textbook", "--hands", 2, input="c\n" * 6)
    assert "Hand 2" in played.stdout and "Forced bets: 1 from You, 2 from search" in played.stdout, played.stderr
