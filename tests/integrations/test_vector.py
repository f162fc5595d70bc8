import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, NormalizeObservation, RecordEpisodeStatistics

from omaha_agents import Agent
from omaha_agents.envs.gym_vector import SoloVectorEnv
from omaha_env import sample_actions
from tests.support import BUTTON_ON_SEAT_1

PLO = "omaha_env/plo-v1"


def buttons(count=4, **options):
    """Tables at which the learner is first to act, so that folding ends the hand."""
    envs = SoloVectorEnv(count, opponents="call", seat=1, **options)
    envs.reset(seed=BUTTON_ON_SEAT_1)
    return envs


def test_make_vec_is_native_and_batches_the_opponents():
    batches = []

    class Caller(Agent):
        def probabilities(self, observations, masks):
            batches.append(len(masks))
            return np.eye(self.menu.size)[np.ones(len(masks), int)]

    envs = gymnasium.make_vec(PLO, 64, opponents=Caller, seat=0)
    observations, _ = envs.reset(seed=0)
    assert isinstance(envs, SoloVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert observations in envs.observation_space
    assert batches == [envs.layout.split(observations)["button"][:, 1].sum()]
    assert batches[0] > 16


def test_infos_have_the_form_of_gymnasiums_own():
    native, sync = (gymnasium.make_vec(PLO, 3, mode, opponents="call") for mode in ("vector_entry_point", "sync"))

    def form(returned):
        *arrays, infos = returned
        return [(each.shape, each.dtype) for each in arrays], {key: (x.shape, x.dtype) for key, x in infos.items()}

    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)
    assert form(native.reset(seed=0)) == form(sync.reset(seed=0))
    assert form(native.step([1, 1, 1])) == form(sync.step([1, 1, 1]))


def test_next_step_ignores_the_action_after_the_end():
    envs = buttons(2)
    _, rewards, terminations, _, infos = envs.step([0, 1])
    assert (rewards.tolist(), terminations.tolist()) == ([-0.5, 0], [True, False])
    assert infos["action_mask"][0].tolist() == [0, 1, 0, 0, 0, 0, 0]
    observations, rewards, terminations, _, infos = envs.step([6, 1])
    assert not (rewards.any() or terminations.any() or infos["illegal_action"].any())
    assert [envs.layout.decode(each)["street"] for each in observations] == ["preflop", "turn"]


def test_same_step_hands_over_the_final_observation():
    ended, *_ = buttons(2).step([0, 1])
    observations, _, _, _, infos = buttons(2, autoreset_mode="same-step").step([0, 1])
    assert infos["_final_obs"].tolist() == [True, False]
    assert np.array_equal(infos["final_obs"][0], ended[0])
    assert not np.array_equal(observations[0], ended[0])


def test_same_step_hands_over_all_that_next_step_says_of_a_sessions_end():
    def ending(mode):
        envs = buttons(1, session_hands=3, autoreset_mode=mode)
        while True:
            _, _, terminations, truncations, infos = envs.step([1])
            if terminations[0] or truncations[0]:
                return (terminations[0], truncations[0]), infos

    (ends, wanted), (same_ends, infos) = ending("next_step"), ending("same_step")
    assert ends == same_ends == (False, True)
    assert wanted["hands_played"] == [2] and wanted["last_hand"].any()
    assert data_equivalence(infos["final_info"], wanted, exact=True)
    assert infos["hands_played"] == [0] and not infos["last_hand"].any()


def test_disabled_waits_for_a_reset_mask():
    envs = buttons(2, autoreset_mode=AutoresetMode.DISABLED)
    before, _, terminations, _, _ = envs.step([0, 1])
    with pytest.raises(ValueError, match="table 0 is over"):
        envs.step([1, 1])
    after, _ = envs.reset(options={"reset_mask": terminations})
    assert (before == after).all(axis=1).tolist() == [False, True]
    assert not envs.step([1, 1])[2].any()


def test_gymnasiums_wrappers_work():
    envs = gymnasium.make_vec(PLO, 8, opponents="random")
    envs = DictInfoToList(RecordEpisodeStatistics(NormalizeObservation(envs), buffer_length=1000))
    _, infos = envs.reset(seed=0)
    rng, paid = np.random.default_rng(0), []
    for _ in range(20):
        masks = np.stack([info["action_mask"] for info in infos])
        _, rewards, terminations, _, infos = envs.step(sample_actions(masks, rng))
        paid += rewards[terminations].tolist()
    assert len(paid) > 20
    assert list(envs.env.return_queue) == paid


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_a_seed_repeats_everything_and_returns_can_be_kept(mode):
    envs = gymnasium.make_vec(PLO, 8, players=3, opponents=["random", "fold"], autoreset_mode=mode)

    def run():
        envs.action_space.seed(0)
        return [envs.reset(seed=5), *(envs.step(envs.action_space.sample()) for _ in range(10))]

    first = run()
    assert data_equivalence(first, run(), exact=True)
    assert not np.array_equal(first[1][0], first[2][0])
    assert any(step[-1]["illegal_action"].any() for step in first)


@pytest.mark.parametrize(
    "actions", [[1, 1, 1, 3], [1, 1, 1, -1], [1, 1, 1, 7], [1, 1, 1], [[1]] * 4, [1, 1, 1, 1.5], [np.nan] * 4, None]
)
def test_a_refused_batch_changes_no_table(actions):
    envs = buttons()
    with pytest.raises(ValueError, match=r"table 3|actions must"):
        envs.step(actions)
    assert data_equivalence(envs.step([1] * 4), buttons().step([1] * 4), exact=True)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda: SoloVectorEnv(2).step([1, 1]), "call reset"),
        (lambda: SoloVectorEnv(2).reset(options={"reset_mask": np.array([True, False])}), "call reset"),
        (lambda: SoloVectorEnv(2).reset(seed=[1, 2]), "seed must be a whole number"),
        (lambda: buttons().reset(options={"reset_mask": [0, 1]}), "must be 4 booleans"),
        (lambda: buttons().reset(options={"board": "2c"}), "the only option"),
        (lambda: SoloVectorEnv(0), "number of tables"),
        (lambda: SoloVectorEnv(autoreset_mode="never"), "next_step, same_step, disabled"),
        (lambda: SoloVectorEnv(render_mode="ansi"), "does not render"),
    ],
)
def test_wrong_use_is_explained(wrong, message):
    with pytest.raises(ValueError, match=message):
        wrong()
