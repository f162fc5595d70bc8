"""The views with one learner, beside `Hand` and `Tables`, for the same cards and actions."""

import zlib

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from omaha_agents.envs.gym_single import SoloEnv
from omaha_agents.envs.gym_vector import SoloVectorEnv
from omaha_env import ActionMenu, Layout, Rules, Tables

SEED, HANDS = 11, 8
GAMES = [
    (Rules.preset("plo"), False),
    (Rules.preset("big-o", players=4, stacks=(30, 200, 75, 9), ante=1), True),
    (Rules.preset("flo8", players=3), False),
    (Rules.preset("courchevel", players=6, betting="no-limit"), False),
]


def bot(seen):
    """Varied play that depends on nothing but the decision, so it is the same in every view."""
    legal = np.flatnonzero(seen["action_mask"])
    roll = zlib.crc32(seen["observation"][:150].tobytes())
    return 1 if roll % 3 == 0 else int(legal[roll // 3 % len(legal)])


def learn(observation, mask):
    return bot({"observation": observation, "action_mask": np.asarray(mask)})


def by_hand(rules, plain, table):
    """Seat 0's episodes at one table, played in `Hand` with the cards of `Tables`: decisions, last view and reward."""
    tables, layout, menu = Tables(rules, table + 1, SEED), Layout(rules, plain=plain), ActionMenu(rules)
    episodes = []
    while len(episodes) < HANDS:
        tables.reset()
        hand, decisions = tables.deal_at(table), []
        while not hand.is_over:
            observation, mask = layout.observe(hand), menu.mask(hand)
            if hand.actor == 0:
                decisions.append((observation.tolist(), mask.tolist()))
            menu.play(hand, learn(observation, mask))
        last = layout.observe(hand, 0).tolist()
        only_step = last, [action == ActionMenu.CALL for action in range(menu.size)]
        episodes.append((decisions or [only_step], last, hand.payoffs[0] / rules.big_blind))
    return episodes


def by_vector(observations, get_masks, step):
    """Each table's episodes in a view that redeals at once. `step` gives observations, rewards and last views."""
    episodes, decisions = [[] for _ in observations], [[] for _ in observations]
    while min(map(len, episodes)) < HANDS:
        masks = get_masks().astype(int)
        for table, each in enumerate(decisions):
            each.append((observations[table].tolist(), masks[table].tolist()))
        observations, rewards, finals = step(np.array(list(map(learn, observations, masks))))
        for table, final in enumerate(finals):
            if final is None:
                assert rewards[table] == 0
            else:
                episodes[table].append((decisions[table], final.tolist(), rewards[table]))
                decisions[table] = []
    return [each[:HANDS] for each in episodes]


def by_sb3(envs):
    def step(actions):
        observations, rewards, _, infos = envs.step(actions)
        return observations, rewards, [info.get("terminal_observation") for info in infos]

    envs.seed(SEED)
    return by_vector(envs.reset(), lambda: np.stack(envs.env_method("action_masks")), step)


@pytest.mark.parametrize(("rules", "plain"), GAMES)
def test_gymnasium(rules, plain):
    env, episodes = SoloEnv(rules, bot, seat=0, plain=plain), []
    for hand in range(HANDS):
        observation, info = env.reset(seed=None if hand else SEED)
        decisions, terminated = [], False
        while not terminated:
            decisions.append((observation.tolist(), info["action_mask"].tolist()))
            observation, reward, terminated, _, info = env.step(learn(observation, info["action_mask"]))
            assert terminated or reward == 0
        episodes.append((decisions, observation.tolist(), reward))
    assert episodes == by_hand(rules, plain, 0)


@pytest.mark.parametrize("mode", ["same_step", "next_step", "disabled"])
@pytest.mark.parametrize(("rules", "plain"), GAMES)
def test_gymnasium_vector(rules, plain, mode):
    envs = SoloVectorEnv(3, rules, bot, seat=0, plain=plain, autoreset_mode=mode)
    observations, infos = envs.reset(seed=SEED)
    episodes, decisions, over = [[], [], []], [[], [], []], np.zeros(3, bool)
    while min(map(len, episodes)) < HANDS:
        masks = infos["action_mask"]
        for table in np.flatnonzero(~over):
            decisions[table].append((observations[table].tolist(), masks[table].tolist()))
        observations, rewards, done, _, infos = envs.step(list(map(learn, observations, masks)))
        assert not rewards[~done].any()
        for table in np.flatnonzero(done):
            episodes[table].append(
                (decisions[table], infos.get("final_obs", observations)[table].tolist(), rewards[table])
            )
            decisions[table] = []
        over = done & (mode == "next_step")
        if mode == "disabled":
            observations, infos = envs.reset(options={"reset_mask": done})
    assert [each[:HANDS] for each in episodes] == [by_hand(rules, plain, table) for table in range(3)]


@pytest.mark.parametrize(("rules", "plain"), GAMES)
def test_stable_baselines(rules, plain):
    from omaha_agents.envs.sb3 import OmahaVecEnv

    envs = OmahaVecEnv(rules, 3, bot, seed=0, seat=0, plain=plain)
    assert by_sb3(envs) == [by_hand(rules, plain, table) for table in range(3)]


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_subprocesses(start_method):
    from stable_baselines3.common.vec_env import SubprocVecEnv

    def make():
        return gymnasium.make("omaha_env:omaha_env/plo-v1", opponents=bot, seat=0, threads=2)

    expected = by_hand(Rules.preset("plo"), False, 0)
    envs = SubprocVecEnv([make], start_method)
    try:
        assert by_sb3(envs) == [expected]
    finally:
        envs.close()


@pytest.mark.parametrize("options", [{}, {"plain": True}])
def test_hidden_cards_change_nothing_that_is_returned(options):
    """Callers play alike with any cards, so until the showdown swapping theirs must go unnoticed."""
    env, twin = (SoloEnv("plo8", "call", players=3, **options) for _ in range(2))
    for seed in range(5):
        _, info = env.reset(seed=seed)
        twin.reset(seed=seed)
        holes = twin.solo.tables.dealer.records["seats"]["hole"][0]
        others = [seat for seat in range(3) if seat != info["seat"]]
        holes[others] = holes[others[::-1]]
        assert env.solo.tables.hand_at(0).holes != twin.solo.tables.hand_at(0).holes
        for action in (1, 2, 1):
            assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert info.keys() == {"action_mask", "illegal_action", "seat", "skipped_hands", "skipped_reward"}
