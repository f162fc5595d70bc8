import itertools

import numpy as np
import pytest

from omaha_agents import Agent, AgentError, load
from omaha_agents.envs.solo import SoloTables
from omaha_env import Layout, Rules, sample_actions
from tests.support import BUTTON_ON_SEAT_1


def play(solo, steps, seed=None):
    rng, seen = np.random.default_rng(0), [solo.reset(seed)]
    for _ in range(steps):
        seen.append(solo.step(sample_actions(seen[-1].action_mask, rng)))
    return seen


def same(first, second):
    return all(
        np.array_equal(a, b) for one, other in zip(first, second, strict=True) for a, b in zip(one, other, strict=True)
    )


@pytest.mark.parametrize("fault", ["raised KeyError", "chose the illegal action 0"])
def test_an_opponents_own_act_batch_is_named_in_its_faults_and_cannot_change_what_is_legal(fault):
    class Direct(Agent):
        probabilities = None

        def act_batch(self, observations, masks):
            masks[:] = 1
            return np.zeros(len(masks), int) if "illegal" in fault else {}["action"]

    with pytest.raises(AgentError, match=f"'Direct' {fault}"):
        solo = SoloTables("plo", 1, Direct, seed=BUTTON_ON_SEAT_1, seat=1)
        solo.reset()
        solo.step([1])  # a limp, after which there is nothing to fold to


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_learner_always_has_the_move_and_takes_every_position(players):
    solo = SoloTables(Rules(players=players), 64, ["random", "call"], seed=0, redeal=True)
    steps = play(solo, 10)
    seen = solo.layout.split(np.vstack([step.observation for step in steps]))
    assert seen["actor"][:, 0].all()
    assert solo.layout.split(steps[0].observation)["button"].any(axis=0).all()


def test_the_final_observation_is_the_learners_view_of_the_finished_hand():
    solo = SoloTables("plo", 64, "random", seed=0)
    steps = play(solo, 6)
    for before, after in itertools.pairwise(steps):
        final, last = solo.layout.split(after.final_observation), solo.layout.split(before.observation)
        assert np.array_equal(final["hole"][after.done], last["hole"][after.done])
        assert not final["actor"].any()
        assert not after.final_observation[~after.done].any()
        assert not after.reward[~after.done].any()


@pytest.mark.parametrize("seat", [None, 0])
@pytest.mark.parametrize("players", [2, 6])
def test_walks_are_redealt_and_counted(players, seat):
    solo = SoloTables(Rules(players=players), 16, "fold", seed=0, seat=seat, redeal=True)
    solo.reset()
    for _ in range(20):
        assert solo.step(np.full(16, 2)).done.all()
    assert 0.7 / players < solo.skipped_hands.sum() / (solo.skipped_hands.sum() + 16 * 21) < 1.3 / players
    assert np.array_equal(solo.skipped_reward, solo.skipped_hands / 2)


@pytest.mark.parametrize("players", [2, 6])
@pytest.mark.parametrize("options", [{}, {"session_hands": 6}])
def test_players_who_only_fold_break_even_over_whole_orbits(players, options):
    solo = SoloTables(Rules(players=players), 8, "fold", seed=0, seat=0, **options)
    step, total, episodes, wanted = solo.reset(), np.zeros(8), np.zeros(8), 2 if options else 2 * players
    while episodes.min() < wanted:
        step = solo.step(step.action_mask.argmax(axis=1))
        total += step.reward * (episodes < wanted)
        episodes += step.done
    assert not total.any() and not solo.skipped_hands.any()


def test_a_learner_who_can_never_act_is_an_error_and_no_hang():
    solo = SoloTables(Rules(players=3, ante=1, stacks=[1, 200, 200]), 1, "fold", seed=0, seat=0, redeal=True)
    with pytest.raises(ValueError, match="no decision in 1000 hands"):
        solo.reset()


def test_a_seed_repeats_everything():
    solo = SoloTables(Rules(players=3), 16, ["random", "equity"], seed=4)
    first = play(solo, 8)
    assert same(first, play(solo, 8, seed=4))
    assert not same(first, play(solo, 8, seed=5))


def test_features_are_those_of_the_plain_observation():
    plain, rich = (
        play(SoloTables("plo8", 8, "random", seed=0, plain=True, features=features), 3)[-1]
        for features in (False, True)
    )
    assert np.array_equal(
        rich.observation, np.hstack([plain.observation, Layout("plo8").hand_features(plain.observation)])
    )


@pytest.mark.parametrize("actions", [[1, 1, 1], [1, 1, 1, 7], [1, 1, 1, -1], [1.5] * 4, [np.nan] * 4, [[1] * 4], None])
def test_a_refused_batch_changes_nothing(actions):
    solo, twin = SoloTables("plo", 4, "random", seed=0), SoloTables("plo", 4, "random", seed=0)
    solo.reset(), twin.reset()
    with pytest.raises(ValueError, match="action"):
        solo.step(actions)
    assert same([solo.step([1] * 4)], [twin.step([1] * 4)])


def test_without_auto_reset_a_finished_hand_waits():
    solo = SoloTables("plo", 2, "fold", seed=0, redeal=True, auto_reset=False)
    solo.reset()
    step = solo.step([2], indices=[1])
    assert step.done[0] and not step.action_mask.any()
    assert np.array_equal(step.observation, step.final_observation)
    with pytest.raises(ValueError, match="over"):
        solo.step([1, 1])
    assert solo.reset(indices=[1]).action_mask.any()


def test_weights_decide_who_plays():
    solo = SoloTables("plo", 4000, ["fold", "call", "maniac"], seed=0, weights=[3, 1, 0], seat=1)
    first_to_act = solo.layout.split(solo.reset().observation)["button"][:, 0] > 0
    folded = solo.step(np.where(first_to_act, 2, 1)).done[first_to_act]
    assert folded.mean() == pytest.approx(0.75, abs=0.04)


def test_a_faulty_opponent_is_named_and_the_tables_need_a_reset():
    solo = SoloTables("plo", 2, lambda _: 99, seed=BUTTON_ON_SEAT_1, seat=1)
    solo.reset()
    with pytest.raises(AgentError, match="illegal action 99"):
        solo.step([1, 1])
    with pytest.raises(ValueError, match="reset"):
        solo.step([1, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": []}, "at least one"),
        ({"opponents": "equty"}, "did you mean 'equity'"),
        ({"opponents": load("call", Rules(players=3))}, "another game"),
        ({"opponents": load("call", "plo8")}, "another game"),
        ({"weights": [1, 1]}, "weights must be 1 number"),
        ({"weights": [np.nan]}, "weights"),
        ({"weights": "heavy"}, "weights"),
        ({"seat": 2}, "seat must be"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        SoloTables("plo", 2, seed=0, **options)


class OneSeat:
    """It fails if it is shown two seats, and raises only with an odd seed."""

    def __init__(self, seed=0):
        self.seed, self.seat = seed, None

    def decide(self, view):
        assert self.seat in (None, view.seat)
        self.seat = view.seat
        return "min" if self.seed % 2 and view.raise_range and view.pot < 9 else "call"


@pytest.mark.parametrize("bot", [OneSeat, OneSeat()])
def test_a_bot_that_keeps_state_never_sees_two_seats(bot):
    assert sum(step.done.sum() for step in play(SoloTables(Rules(players=4), 4, bot, seed=0), 20)) > 4


def test_a_class_is_seeded_from_the_tables_seed():
    solo = SoloTables("plo", 8, OneSeat, seat=0)
    pots = [solo.layout.split(solo.reset(seed % 12).observation)["raises"].any() for seed in range(24)]
    assert pots[:12] == pots[12:] and set(pots) == {False, True}


def test_an_object_that_is_still_learning_plays_as_it_is_now():
    class Learning(Agent):
        action = 1

        def probabilities(self, observations, masks):
            return np.eye(7)[np.where(masks[:, self.action], self.action, 1)]

    opponent = Learning(Rules(players=3))
    solo = SoloTables(opponent.rules, 8, opponent, seed=0)
    opponent.action = 0
    solo.reset()
    assert solo.step(np.full(8, 2)).done.all()
