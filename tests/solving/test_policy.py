"""A solved policy's inputs, its play and its file."""

import pickle
import random

import numpy as np
import pytest

from omaha_agents import load
from omaha_agents.policies import Policy
from omaha_agents.policies.archive import read_archive, write_archive
from omaha_agents.policies.inputs import Inputs
from omaha_env import ActionMenu, Hand, Layout, Rules
from tests.solving.support import as_policy, random_layers
from tests.support import GAMES, play, random_rules
from tests.training.support import decisions, with_other_suits

POLICY = as_policy(random_layers(ActionMenu("plo8")), Rules(hi_lo=True))


def all_inputs(rules, observations, masks):
    inputs = Inputs(rules)
    holes, boards = inputs.cards(observations)
    return np.hstack(
        [inputs.hands(holes[:, None], boards)[:, 0], inputs.boards(boards), inputs.lines(observations, masks)[0]]
    )


def inputs_at(hand):
    return all_inputs(hand.rules, Layout(hand.rules).observe(hand)[None], ActionMenu(hand.rules).mask(hand)[None])


@pytest.mark.parametrize("game", GAMES)
def test_inputs_are_bounded_and_owe_nothing_to_the_other_rows(game):
    rules = random_rules(game, random.Random(game))
    observations, masks = decisions(rules, 8, 40)
    inputs = all_inputs(rules, observations, masks)
    assert np.abs(inputs).max() < 12
    assert np.array_equal(inputs[::-1], all_inputs(rules, observations[::-1].copy(), masks[::-1].copy()))


def test_play_ignores_the_names_of_suits_and_the_size_of_a_chip():
    observations, masks = decisions("plo8")
    renamed = with_other_suits(observations, "plo8")
    dearer = load(POLICY, Rules.preset("plo8", blinds=(50, 100), stacks=10_000))
    assert np.allclose(
        load(POLICY, "plo8").probabilities(observations, masks), dearer.probabilities(renamed, masks), atol=1e-4
    )


def test_a_smaller_table_looks_like_a_larger_one_whose_first_players_have_folded():
    cards = {"holes": ["AsKsQdJd"], "board": "Ts9s3h"}
    six, four = (
        play(Hand(Rules(players=6), seed=0, **cards), "f f r7 c c f"),
        play(Hand(Rules(players=4), seed=0, **cards), "r7 c c f"),
    )
    assert np.allclose(inputs_at(six), inputs_at(four), atol=1e-6)


def test_a_file_and_a_pickle_give_back_the_same_play(tmp_path):
    POLICY.save(tmp_path / "bot.npz")
    agent, spots = load(POLICY, "plo8"), decisions("plo8")
    expected = agent.checked_probabilities(*spots)
    for twin in (load(tmp_path / "bot.npz", "plo8"), pickle.loads(pickle.dumps(agent))):
        assert np.array_equal(twin.checked_probabilities(*spots), expected)
    assert agent.probabilities(spots[0][:0], spots[1][:0]).shape == (0, 7)


@pytest.mark.parametrize(
    ("header", "arrays", "message"),
    [
        ({"inputs": 0}, {}, "damaged.*inputs"),
        ({"inputs": 1}, {}, "damaged.*hand_in has shape"),
        ({"format": 3}, {}, "format 3; this release reads formats up to 2"),
        ({"least_players": 3}, {}, "damaged.*least_players"),
        ({"menu": {"pot_fractions": []}}, {}, "damaged.*line_out has shape"),
        ({}, {"board": np.full((4, 65, 4), np.inf, np.float16)}, "damaged.*finite"),
        ({}, {"hand_in": np.zeros((4, 3, 8), np.float16)}, "damaged.*hand_in has shape"),
        ({}, {"line_in": np.zeros(3, np.float16)}, "damaged.*stack of matrices"),
    ],
)
def test_contents_that_make_no_policy_are_refused(header, arrays, message, tmp_path):
    POLICY.save(path := tmp_path / "bot.npz")
    old_header, old_arrays = read_archive(path, "solved policy", 2)
    write_archive(path, "solved policy", 2, old_header | header, old_arrays | arrays)
    with pytest.raises(ValueError, match=message):
        Policy.load(path)


def test_what_is_no_observation_is_refused_or_harmless():
    agent, (observations, masks), rng = load(POLICY, "plo8"), decisions("plo8"), np.random.default_rng(0)
    with pytest.raises(ValueError, match="needs a mask of 7 actions"):
        agent.probabilities(observations, masks[:10])
    noisy = observations.copy()
    after_cards = noisy[:, agent.layout.slices["street"].start :]
    after_cards[:] = rng.random(after_cards.shape)
    assert agent.probabilities(noisy, masks).shape == masks.shape
    noisy[3, agent.layout.slices["flop"]] = 1
    with pytest.raises(ValueError, match="row 3 is no observation"):
        agent.probabilities(noisy, masks)
