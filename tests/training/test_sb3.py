import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_env import Layout, Rules, sample_actions


def by_the_cards(observation):
    """Folds, calls and raises, with no chance in it, so that a `Hand` can be played the same way."""
    legal = np.flatnonzero(observation["action_mask"])
    choices = legal[0], legal[0], 1, legal[-1]
    return int(choices[np.flatnonzero(observation["observation"][:208]).sum() % 4])


@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(players=6, hi_lo=True, stacks=[9, 200, 31, 77, 14, 50], ante=1), Rules.preset("flo8", players=3)],
    ids=lambda rules: rules.name,
)
def test_observations_masks_and_rewards_are_those_of_the_same_play_in_a_hand(rules):
    env, layout, rng = (
        OmahaVecEnv(rules, 8, by_the_cards, seed=3, reward="chips", redeal=True),
        Layout(rules),
        np.random.default_rng(0),
    )
    solo, menu = env.solo, env.solo.menu

    def on_to_learner(hand, seat):
        while not hand.is_over and hand.actor != seat:
            menu.play(hand, by_the_cards({"observation": layout.observe(hand), "action_mask": menu.mask(hand)}))
        return hand

    observations, hands, wins_by_fold = env.reset(), [None] * 8, 0
    for _ in range(40):
        seats, masks = solo.seats.copy(), env.action_masks()
        actions = sample_actions(masks, rng)
        for table, seat in enumerate(seats):
            hand = hands[table] = hands[table] or on_to_learner(solo.tables.deal_at(table), seat)
            assert np.array_equal(observations[table], layout.observe(hand))
            assert np.array_equal(masks[table], menu.mask(hand))
            menu.play(hand, actions[table])
            on_to_learner(hand, seat)
        observations, rewards, dones, infos = env.step(actions)
        for table, (hand, seat) in enumerate(zip(hands, seats, strict=True)):
            assert (dones[table], rewards[table]) == (hand.is_over, hand.payoffs[seat] if hand.is_over else 0)
            if hand.is_over:
                assert np.array_equal(infos[table]["terminal_observation"], layout.observe(hand, seat))
                wins_by_fold += rewards[table] > 0 and not hand.showdown_order
                hands[table] = None
    assert wins_by_fold


def test_a_users_own_sb3_code_runs():
    env = VecNormalize(VecMonitor(OmahaVecEnv("plo", 16, "equity", seed=0)))
    model = MaskablePPO("MlpPolicy", env, n_steps=8, batch_size=64, n_epochs=1, seed=0).learn(256)
    assert model.observation_space.shape == (Layout("plo").size,)
    assert {abs(episode["r"]) <= 100 for episode in model.ep_info_buffer} == {True}
    rewards, _ = evaluate_policy(model, env, 32, deterministic=False, return_episode_rewards=True)
    assert len(rewards) == 32


def test_a_seed_takes_effect_at_the_next_reset_only():
    env = OmahaVecEnv("plo", 4, "random", seed=0)
    env.seed(7)
    first = env.reset()
    assert not np.array_equal(first, env.reset())
    env.seed(7)
    assert np.array_equal(first, env.reset())


def test_observations_are_never_reused():
    env = OmahaVecEnv("plo", 4, "call", seed=0)
    first = env.reset()
    kept = first.copy()
    env.step(np.ones(4, int))
    assert np.array_equal(first, kept)


def test_attributes_and_masks_by_table():
    env = OmahaVecEnv("plo", 4, "random", seed=0)
    with pytest.raises(ValueError, match="reset"):
        env.step(np.ones(4, int))
    env.reset()
    assert env.get_attr("rules", [0, 2]) == [Rules(), Rules()]
    assert np.array_equal(env.env_method("action_masks", indices=2), env.action_masks()[2:3])
    assert env.has_attr("action_masks") and not env.has_attr("chips")


def test_what_is_set_takes_effect_or_is_refused():
    env = OmahaVecEnv("plo", 16, "call", seed=0)
    env.set_attr("opponents", "fold")
    env.set_attr("seat", 1)
    env.reset()
    assert (env.solo.seats == 1).all() and env.step(np.full(16, 2))[2].all()
    with pytest.raises(ValueError, match="only 'opponents' and 'seat' can be set"):
        env.set_attr("stacks", 50)
    with pytest.raises(ValueError, match="only some of them"):
        env.set_attr("seat", 0, [1, 2])
    env.set_options({})
    with pytest.raises(ValueError, match="takes no options"):
        env.set_options({"button": 0})


def test_the_logged_return_of_players_who_only_fold_is_nothing():
    env, returns = VecMonitor(OmahaVecEnv("plo", 4, "fold", seed=0, seat=0)), []
    env.reset()
    for _ in range(10):
        returns += [info["episode"]["r"] for info in env.step(env.action_masks().argmax(axis=1))[3]]
    assert sorted(returns) == [-0.5] * 20 + [0.5] * 20


def test_a_session_that_runs_out_of_hands_is_truncated():
    env = OmahaVecEnv("plo", 1, "call", seed=0, session_hands=2)
    env.reset()
    while not (step := env.step(np.ones(1, int)))[2][0]:
        pass
    assert step[3][0]["TimeLimit.truncated"] is True
