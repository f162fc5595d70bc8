import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test
from scipy import stats

from omaha_env import PRESETS, env, equity

FOLD, CALL, LEAST, MOST = 0, 1, 2, 6
OPTIONS = [
    {"exact": True},
    {"features": True, "players": 6},
    {"pot_fractions": [0.1, 2], "betting": "no-limit", "reward": "chips"},
    {"stack_range": (1, 30), "all_in_ev": True, "players": 3},
    {"session_hands": 30, "stacks": 20, "players": 4},
    {"session_hands": 300, "stacks": 10, "players": 5, "rebuy": False, "exact": True, "straddle": 4},
]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")


def started(*actions, options=None, **settings):
    game = env(**settings)
    game.reset(seed=0, options={"button": game.rules.players - 1} | (options or {}))
    for action in actions:
        game.step(action)
    return game


def play_episode(game, seed):
    """Each agent's total reward from random play, as `last` hands it out."""
    rng, totals = np.random.default_rng(seed), dict.fromkeys(game.possible_agents, 0.0)
    for agent in game.agent_iter():
        seen, reward, terminated, truncated, info = game.last()
        assert game.observation_space(agent).contains(seen)
        assert np.array_equal(info["action_mask"], seen["action_mask"])
        totals[agent] += reward
        game.step(None if terminated or truncated else rng.choice(np.flatnonzero(seen["action_mask"])))
    return list(totals.values())


@pytest.mark.parametrize("settings", [*({"game": name} for name in PRESETS), *OPTIONS], ids=str)
def test_pettingzoo_accepts_it(settings):
    api_test(env(**settings))
    seed_test(lambda: env(**settings))


def test_it_is_registered_under_versioned_ids():
    assert pettingzoo.make("aec", "omaha_env/omaha-v1", game="flo8", players=3).rules.name == "fixed-limit Omaha hi-lo"
    assert pettingzoo.make("aec", "omaha_env/big-o-v1").rules.hole_cards == 5


def test_actions_say_what_they_mean():
    game = started(2 + 24, CALL, 2 + 49, blinds=(5, 10), stacks=1000, exact=True)
    assert [game.describe_action(action) for action in (FOLD, CALL, 201)] == ["fold", "call 50", "raise to 200"]
    assert started(MOST, CALL).legal_actions() == {
        1: "check",
        2: "bet 2",
        3: "bet 4",
        4: "bet 6",
        5: "bet 9",
        6: "bet 12",
    }


@pytest.mark.parametrize("action", [FOLD, -1, 7, 2**70, 1.5, float("nan"), None, "1", True, np.array([1, 1])], ids=repr)
def test_an_illegal_action_lists_the_legal_ones_and_changes_nothing(action):
    game = started(CALL)
    before = pickle.dumps(game)
    with pytest.raises(ValueError, match=r"1 \(check\), 2 \(raise to 4\)"):
        game.step(action)
    assert pickle.dumps(game) == before


def test_steps_outside_an_episode_are_refused():
    with pytest.raises(ValueError, match="reset"):
        env().step(CALL)
    with pytest.raises(ValueError, match="only valid action is None"):
        started(FOLD, CALL)
    with pytest.raises(ValueError, match="episode is over"):
        started(FOLD, None, None, None)


def test_a_move_behind_the_environments_back_is_noticed():
    game = started()
    game.hand.fold()
    with pytest.raises(ValueError, match="directly"):
        game.step(CALL)


def test_a_refused_reset_keeps_the_hand():
    game = started(CALL)
    before = pickle.dumps(game)
    with pytest.raises(ValueError, match="repeated"):
        game.reset(options={"board": "AsAs"})
    assert pickle.dumps(game) == before


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda game: game.layout.split(game.last()[0]), "not the whole dict"),
        (lambda game: game.layout.observe(game), "type Hand"),
        (lambda game: game.menu.play(game, CALL), "type Hand"),
        (lambda game: game.action_space("player_2"), "player_0, player_1"),
        (lambda game: game.reset(options=["AsKsQdJd"]), "options"),
        (lambda game: env(stacks={300, 100}), "stacks"),
        (lambda game: env(pot_fractions=[10**400]), "pot_fractions"),
        (lambda game: env(rebuy="no"), "true or false"),
    ],
)
def test_likely_slips_are_explained(slip, cause):
    with pytest.raises(ValueError, match=cause):
        slip(started())


def test_a_misspelt_option_gets_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'features'"):
        env(feature=True)


def test_folded_players_are_paid_and_ended_with_the_hand():
    game = started(FOLD, players=3)
    assert not any(game.terminations.values())
    game.step(FOLD)
    assert game.rewards == {"player_0": -0.5, "player_1": 0.5, "player_2": 0}
    assert all(game.terminations.values())


def test_the_button_moves_between_resets():
    game, buttons = started(players=3), []
    for _ in range(4):
        buttons.append(game.hand.button)
        game.reset()
    assert buttons == [2, 0, 1, 2]


def test_only_the_actor_has_a_mask_and_infos_hold_nothing_else():
    game = started(players=3)
    assert [game.observe(agent)["action_mask"].any() for agent in game.agents] == [False, False, True]
    assert [(list(info), info["action_mask"].any()) for info in game.infos.values()] == [
        (["action_mask"], acts) for acts in (False, False, True)
    ]


def test_betting_that_ends_in_the_same_pot_looks_different_later():
    lines = [(5, 13, CALL), (7, 13, CALL), (CALL, 7, 13, CALL), (5, 9, 13, CALL), (6, 9, 13, CALL)]
    games = [started(*line, CALL, CALL, exact=True) for line in lines]
    assert {game.hand.pot for game in games} == {24}
    assert len({game.last()[0]["observation"].tobytes() for game in games}) == len(lines)


def test_state_shows_every_hole_but_no_undealt_card():
    holes = ["AsKsQdJd", "2c3c4c5c"]
    states = [started(options={"holes": holes, "board": board}).state() for board in ("7h", "8h")]
    assert np.array_equal(*states)
    assert env().state_space.contains(states[0])
    assert np.flatnonzero(states[0][-52:]).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(("before", "board"), [((CALL, CALL), "4c5d9h"), ((CALL,) * 4, "4c5d9hTs"), ((), "")])
def test_all_in_ev_pays_the_equity(before, board):
    holes = ["AsAh2s3h", "KdKcQdJc"]
    settings = {"game": "nlo8", "all_in_ev": True, "runouts": 1000 if board else 50_000, "reward": "chips"}
    game = started(*before, 8, CALL, options={"holes": holes, "board": board}, **settings)
    expected = equity(holes, board, hi_lo=True, samples=None).shares[0] * 400 - 200
    assert game.rewards["player_0"] == -game.rewards["player_1"] == pytest.approx(expected, abs=1e-9 if board else 2.5)


def test_stacks_are_drawn_from_the_range_and_no_hand_starts_finished():
    game, stacks = started(stack_range=(1, 4), players=3, ante=1), set()
    for _ in range(200):
        game.reset()
        assert not game.hand.is_over
        stacks.update(game.hand.starting_stacks)
    assert stacks == {1, 2, 3, 4}


@pytest.mark.parametrize("seed", range(12))
def test_a_session_carries_stacks_until_one_player_is_left(seed):
    game = env(players=4, stacks=12, ante=1, straddle=4, session_hands=5000, rebuy=False, reward="chips")
    game.reset(seed=seed)
    totals = play_episode(game, seed)
    assert sorted(totals) == [-12, -12, -12, 36]
    assert game.hand.stacks[np.argmax(totals)] == 48


def test_a_session_with_rebuys_is_cut_off_after_its_hands():
    game = started(game="nlo", session_hands=3, options={"holes": ["AsAh7c2d", "KsKh7d2h"], "board": "AdKd9c5h3s"})
    for action in (8, CALL):
        game.step(action)
    assert (game.rewards["player_0"], game.previous_hand.payoffs) == (100, (200, -200))
    assert (game.hand.starting_stacks, game.hand.button) == ((400, 200), 0)
    for action in (FOLD, FOLD):
        game.step(action)
    assert all(game.truncations.values())
    assert not any(game.terminations.values())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_keeps_the_hand_in_progress(clone):
    game = started(MOST, CALL, players=3, session_hands=4)
    assert play_episode(clone(game), 1) == play_episode(game, 1)


def test_threads_that_observe_at_once_each_get_their_own_seat():
    game, interval = env("plo"), sys.getswitchinterval()
    game.reset(seed=0)

    def views(agent):
        return {game.observe(agent)["observation"].tobytes() for _ in range(20_000)}

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert [len(each) for each in pool.map(views, game.agents)] == [1, 1]
    finally:
        sys.setswitchinterval(interval)


def test_masked_sampling_is_uniform_over_the_legal_actions():
    space, mask = env().action_space("player_0"), np.array([0, 1, 1, 0, 0, 1, 0], np.int8)
    space.seed(0)
    counts = np.bincount([space.sample(mask) for _ in range(3000)], minlength=7)
    assert counts[mask == 0].sum() == 0
    assert stats.chisquare(counts[mask == 1]).pvalue > 0.001


def test_text_from_one_seat_hides_the_other_cards():
    text = started(options={"holes": ["AsKsQdJd", "2c3c4c5c"]}, render_mode="ansi", render_seat=0).render()
    assert "As Ks Qd Jd" in text
    assert "5c" not in text
