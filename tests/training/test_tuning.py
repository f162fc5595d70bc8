"""Policies as torch modules, and training that starts from one."""

import numpy as np
import pytest
import torch

from omaha_agents import load, solve, train
from omaha_agents.policies import Policy, SolvedPolicy
from omaha_agents.training.modules import PolicyModule
from omaha_env import Hand, Rules, Tables, sample_actions
from tests.spots.support import spot
from tests.support import omaha_here
from tests.training.support import TINY, UPDATE

TURN = spot("Qh7h2c9s", "AhKh3d3c,QsQd5c4c", "JsTs6d6c,9d9c4d5d", actions="r6 c / x x", to_come="8d4h", stacks=14)


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    return solve(TURN, tmp_path_factory.mktemp("spot"), steps=10, pot_fractions=[]).folder


def decisions(agent):
    """From every street. In a whole game the last is a strong hand that faces a tiny bet."""
    tables, rng, seen = Tables(agent.rules, 16), np.random.default_rng(0), []
    step = tables.reset(seed=0)
    for _ in range(6):
        seen += [tables.hand_at(row) for row in range(16)]
        step = tables.step(sample_actions(step.action_mask * (1 + 9 * (np.arange(tables.menu.size) == 1)), rng))
    if agent.rules == Rules():
        seen.append(Hand("plo", holes=[None, "AsAhKsKh"], board="2c7d9h").after("pot", "pot", "pot", "call", "min"))
    return (np.array(list(map(each, seen))) for each in (tables.layout.observe, agent.menu.mask))


@pytest.mark.parametrize("name", ["pretrained-v0", "pretrained-v1", "pretrained", "spot"])
def test_a_module_plays_as_its_agent_learns_and_saves_as_one(name, solved, tmp_path):
    agent, game = (solved, TURN) if name == "spot" else (name, "plo")
    module, player = PolicyModule(agent), load(agent, game)
    seen, masks = decisions(player)
    before = player.checked_probabilities(seen, masks)
    assert module(torch.tensor(seen), torch.tensor(masks)).softmax(1).detach().numpy() == pytest.approx(
        before, abs=1e-4
    )
    assert torch.equal(module(seen), module(seen, masks))

    optimiser = torch.optim.Adam(module.parameters(), 0.3 if name == "spot" else 1e-3)
    for _ in range(3):
        optimiser.zero_grad()
        (-module(seen, masks).log_softmax(1)[:, 1].mean()).backward()
        optimiser.step()
    module.save(tmp_path / "calling.npz")
    after = load(tmp_path / "calling.npz", game).checked_probabilities(seen, masks)
    assert after == pytest.approx(module(seen, masks).softmax(1).detach().numpy(), abs=0.03)
    assert after[:, 1].mean() > before[:, 1].mean() + 0.02
    assert np.array_equal(load(agent, game).checked_probabilities(seen, masks), before)


def test_what_has_no_weights_or_plays_another_game_is_refused(tmp_path):
    with pytest.raises(ValueError, match="'tight' has no weights"):
        train(TINY, tmp_path / "run", start="tight")
    with pytest.raises(ValueError, match="pot_fractions="):
        train(TINY, tmp_path / "run", start="pretrained-v0", pot_fractions=[0.5])
    with pytest.raises(ValueError, match="this game differs"):
        PolicyModule(load("pretrained-v1", "plo").policy, "plo8")
    assert not (tmp_path / "run").exists()


def test_a_run_keeps_the_play_until_it_is_warm_and_resumes_without_its_start(tmp_path):
    start = load("pretrained-v1", "plo").policy
    start.save(tmp_path / "start.npz")
    config = TINY | {"start": tmp_path / "start.npz", "tuning": {"warm_up": 2, "entropy": 0.01}}
    config["ppo"] = TINY["ppo"] | {"learning_rate": 1e-3}
    whole, parts = (
        train(config, tmp_path / "whole", steps=4 * UPDATE),
        train(config, tmp_path / "parts", steps=2 * UPDATE),
    )
    assert all(np.array_equal(layer, SolvedPolicy.load(parts).layers[name]) for name, layer in start.layers.items())
    (tmp_path / "start.npz").unlink()
    train(parts.folder, resume=True, steps=4 * UPDATE)
    ours, theirs = (SolvedPolicy.load(run).layers for run in (whole, parts))
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)
    assert not np.array_equal(ours["line_out"], start.layers["line_out"])


def test_the_command_tunes_against_a_mixture_in_its_own_game(tmp_path):
    (tmp_path / "tiny.toml").write_text(
        "[ppo]\ntables = 32\nrollout = 4\n[matches]\nhands = 100\n[tuning]\nwarm_up = 0"
    )
    words = "--from", "pretrained-v0", "--against", "mix:call+maniac", "--stacks", 50, "--steps", UPDATE
    result = omaha_here("train", "tiny.toml", *words, cwd=tmp_path)
    assert "mix:call+maniac" in result.stdout, result.stderr
    assert Policy.load(tmp_path / "runs" / "tiny").rules == Rules(stacks=50)


def test_a_spots_solution_is_tuned_too(solved, tmp_path):
    run = train(TINY | {"rules": TURN.to_dict()}, tmp_path, start=solved, pot_fractions=[], steps=3 * UPDATE)
    assert type(load(run, TURN).policy) is type(load(solved, TURN).policy)
