import dataclasses
import json
import random
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from scipy.stats import entropy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from omaha_agents import load, match, train
from omaha_agents.policies import Encoder, Policy
from omaha_agents.policies.archive import read_archive
from omaha_agents.runs import loop
from omaha_agents.training import Config, Run
from omaha_agents.training.config import PPO
from omaha_agents.training.league import League
from omaha_agents.training.learner import PpoLearner, borrowed_globals
from omaha_env import Hand, Rules
from tests.support import play
from tests.training.support import FIXTURES, TINY, UPDATE, decisions, random_policy


def test_a_short_run_of_self_play_learns(tmp_path):
    """An untrained policy plays at random, which loses hundreds of bb/100 to `equity` and wins none from `call`."""
    ppo = {
        "tables": 512,
        "rollout": 4,
        "batch_size": 256,
        "layers": [64],
        "learning_rate": [0.004, 0.001],
        "entropy": 0.05,  # with less, an odd seed settles on a poor strategy
    }
    league = {"agents": {"equity": 0.3, "call": 0.08}}
    run = train({"seed": 1, "steps": 200_000, "ppo": ppo, "league": league, "matches": {"opponents": []}}, tmp_path)
    trained, untrained = (match([agent, "equity"], hands=2000, reruns=False).agents[0] for agent in (run, "random"))
    assert trained.bb_per_100 - trained.ci95 > untrained.bb_per_100 + untrained.ci95 + 250
    caller = match([run, "call"], hands=2000, reruns=False).agents[0]
    assert caller.bb_per_100 - caller.ci95 > 100


def test_training_against_one_agent_finds_its_best_response(tmp_path):
    """Nothing wins more from `fold` than taking both blinds every time, at 75 bb/100."""
    ppo = {"tables": 128, "layers": [16], "batch_size": 256, "learning_rate": 0.01, "entropy": 0}
    run = train({"steps": 20_000, "ppo": ppo, "matches": {"count": 1}}, tmp_path, against="fold")
    (score,) = run.scores
    assert score.opponent == "fold"
    assert 70 < score.bb_per_100 <= 75 + 2 * score.ci95  # one interval would fail a perfect policy on 1 seed in 40


@pytest.mark.parametrize(
    "game", [{"game": "plo"}, {"game": "flo8", "rules": {"players": 4}}, {"game": "nlo", "pot_fractions": [1]}], ids=str
)
def test_the_exported_policy_gives_the_torch_models_probabilities(game, tmp_path):
    config = Config.load(TINY | game | {"ppo": TINY["ppo"] | {"layers": [16, 8]}})
    with borrowed_globals(1):
        learner = PpoLearner(config)
        for parameter in learner.model.policy.parameters():
            torch.nn.init.normal_(parameter, std=0.5)
    learner.policy().save(tmp_path / "bot.npz")
    rules = config.game_rules()
    observations, masks = decisions(rules, pot_fractions=config.pot_fractions)
    with torch.no_grad():
        expected = learner.model.policy.get_distribution(torch.tensor(Encoder(rules)(observations)), masks)
    found = load(tmp_path / "bot.npz", rules).probabilities(observations, masks)
    assert np.abs(found - masks / masks.sum(axis=1, keepdims=True)).max() > 0.1
    assert np.allclose(found, expected.distribution.probs, atol=1e-5)


def weights_after_two_updates(**ppo):
    with borrowed_globals(1):
        learner = PpoLearner(Config.load(TINY | {"ppo": TINY["ppo"] | {"learning_rate": 0.02, "entropy": 0.02} | ppo}))
        for progress in (0, 0.5):
            learner.learn_against(["maniac"], [1], progress)
    return np.concatenate([weights.ravel() for weights, _ in learner.policy().layers])


OTHER_SETTINGS = {
    "layers": [9],
    "tables": 64,
    "rollout": 2,
    "batch_size": 32,
    "epochs": 2,
    "learning_rate": [0.02, 0.01],
    "entropy": [0.02, 0.5],
    "size_mixing": 0,
    "clip_range": 0.001,
    "gae_lambda": 1,
    "reward_scale": 1,
    "pot_power": 0,
    "runouts": 0,
}


def test_every_setting_of_the_learner_changes_what_is_learned():
    usual = weights_after_two_updates()
    assert np.array_equal(weights_after_two_updates(), usual)
    for name in (field.name for field in dataclasses.fields(PPO)):
        assert not np.array_equal(weights_after_two_updates(**{name: OTHER_SETTINGS[name]}), usual), name


def test_batches_keep_each_decision_whole_and_divide_its_advantage_by_the_pot():
    with borrowed_globals(1):
        learner = PpoLearner(Config.load(TINY | {"ppo": TINY["ppo"] | {"learning_rate": 1e-12, "pot_power": 0.5}}))
        learner.learn_against(["maniac"], [1], 0)
        batch = next(learner.model.rollout_buffer.get())
    values, log_chances, _ = learner.model.policy.evaluate_actions(
        batch.observations, batch.actions.long().flatten(), batch.action_masks
    )
    assert torch.allclose(log_chances, batch.old_log_prob, atol=1e-5)
    assert torch.allclose(values.flatten(), batch.old_values, atol=1e-5)
    unscaled = batch.advantages.numpy() * np.sqrt(Encoder.pots(batch.observations.numpy()))
    assert np.allclose(unscaled, batch.returns - batch.old_values, atol=1e-4)


def test_the_leagues_copies_draw_their_actions_by_their_probabilities():
    observations, masks = (rows[:8] for rows in decisions(Rules.preset("plo")))
    for agent in League(Config.load({})).lineup(random_policy(), np.random.default_rng(0))[0][:2]:
        agent.rng = np.random.default_rng(0)
        actions = agent.act_batch(*(np.tile(rows, (4000, 1)) for rows in (observations, masks)))
        shares = np.eye(masks.shape[1])[actions].reshape(4000, *masks.shape).mean(axis=0)
        assert shares == pytest.approx(agent.probabilities(observations, masks), abs=0.04)
        assert not shares[masks == 0].any()


def test_the_entropy_bonus_counts_a_raise_once_and_favours_an_even_mix_of_sizes():
    with borrowed_globals(1):
        network = PpoLearner(Config.load(TINY | {"ppo": TINY["ppo"] | {"size_mixing": 2}})).model.policy
    chances = np.array([0.2, 0.3, 0.4, 0, 0, 0, 0.1])
    with torch.no_grad():
        network.action_net.weight.zero_()
        network.action_net.bias.copy_(torch.tensor(np.log(chances + (chances == 0))))
        inputs, masks = torch.zeros(1, Encoder("plo").size), torch.tensor(chances[None] > 0)
        _, log_chance, bonus = network.evaluate_actions(inputs, torch.tensor([6]), masks)
    assert log_chance.exp().item() == pytest.approx(0.1)
    assert bonus.item() == pytest.approx(entropy([0.2, 0.3, 0.5]) - 2 * 0.5 * entropy([0.8, 0.2], [0.5, 0.5]), 1e-5)


def test_the_folder_records_the_run(tmp_path):
    run = train(TINY, tmp_path, seed=9, matches={"opponents": ["call", "random"], "count": 2, "hands": 100})
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["format"], record["seed"], record["steps"], record["finished"]) == (1, 9, 8 * UPDATE, True)
    assert record["versions"]["numpy"] == np.__version__ and "torch" in record["versions"]
    assert [(score["steps"] // UPDATE, score["opponent"]) for score in record["scores"]] == [
        *((4, "call"), (4, "random"), (8, "call"), (8, "random"))
    ]
    assert Config.load(tmp_path / "config.toml") == Config.load(Policy.load(run).training["config"]) == run.config
    assert Image.open(tmp_path / "curve.png").width > 500
    logs = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step // UPDATE for event in logs.Scalars("train/value_loss")] == [2, 4, 6, 8]
    assert logs.Scalars("bb_per_100/call")[-1].value == pytest.approx(run.latest_scores[0].bb_per_100)


def test_the_seed_decides_the_policy_and_matches_do_not(tmp_path):
    plain = Policy.load(train(TINY, tmp_path / "plain")).layers
    watched = train(TINY, tmp_path / "watched", matches={"opponents": ["call"], "count": 2, "hands": 100})
    np.testing.assert_equal(Policy.load(watched).layers, plain)
    assert not np.array_equal(Policy.load(train(TINY, tmp_path / "other", seed=1)).layers[0][0], plain[0][0])


def test_global_generators_are_left_as_they_were(tmp_path):
    def states():
        return random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()  # noqa: NPY002

    before = states()
    train(TINY, tmp_path, steps=1)
    np.testing.assert_equal(states(), before)


def test_a_time_limit_finishes_the_run(tmp_path):
    run = train(TINY, tmp_path, steps=10**9, minutes=1e-9)
    assert (run.steps, run.progress, Policy.load(run).training["steps"]) == (UPDATE, 1, UPDATE)


def test_matches_that_use_up_the_time_are_the_last(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0.0, time_ns=lambda: 0, monotonic=lambda: clock.now)

    def slow_match(*arguments, **options):
        clock.now += 100
        return match(*arguments, **options)

    monkeypatch.setattr(loop, "time", clock)
    monkeypatch.setattr(loop, "match", slow_match)
    run = train(TINY, tmp_path, minutes=1, matches={"opponents": ["call"], "count": 4, "hands": 100})
    assert (run.progress, run.seconds, [score.steps for score in run.scores]) == (1, 100, [run.steps])


def test_opponents_without_a_menu_get_the_runs(tmp_path):
    (tmp_path / "bot.py").write_text("def act(seen): return 8 if seen['action_mask'][8] else 1")
    bot, sizes = f"{tmp_path}/bot.py:act", [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    matches = {"opponents": [bot, "pretrained"], "count": 1, "hands": 100}
    league = {"agents": {bot: 1, "pretrained": 1}}
    run = train(TINY, tmp_path / "run", steps=UPDATE, pot_fractions=sizes, league=league, matches=matches)
    assert [score.opponent for score in run.scores] == [bot, "pretrained"]


def test_the_league_mixes_the_current_policy_a_bluffer_past_ones_and_fixed_agents():
    mix = {"current": 5, "bluffer": 3, "past": 4, "agents": {"equity": 1}, "snapshots": 3}
    league, rng = League(Config.load({"league": mix})), np.random.default_rng(0)
    for steps in range(10):
        league.remember(steps, random_policy(), rng)
    current = random_policy()
    agents, weights = league.lineup(current, rng)
    assert len(league.snapshots) == 3 and 9 in league.snapshots
    assert weights == [5, 3, 2, 2, 1]
    assert agents[0].policy is current and agents[-1].name == "equity"
    assert all(any(agent.policy is past for past in league.snapshots.values()) for agent in agents[2:4])
    usual, bold = (agent.probabilities(*decisions(Rules.preset("plo")))[:, 2:].sum(axis=1) for agent in agents[:2])
    assert (bold >= usual).all() and bold.mean() > usual.mean() + 0.1


def test_a_bluffer_that_gives_up_plays_as_usual_once_raised():
    league = League(Config.load({"league": {"bluffer_gives_up": True}}))
    usual, bluffer, *_ = league.lineup(random_policy(), np.random.default_rng(0))[0]
    hand = Hand("plo", seed=0)
    for moves, is_bold in [("", True), ("r6", True), ("r18", False), ("c", True)]:
        spot = usual.layout.observe(play(hand, moves))[None], usual.menu.mask(hand)[None]
        assert np.allclose(usual.probabilities(*spot), bluffer.probabilities(*spot)) != is_bold


def test_the_saved_run_folder_resumes(tmp_path):
    folder = shutil.copytree(FIXTURES / "run", tmp_path / "run")
    before, seen = json.loads((folder / "run.json").read_text()), []
    run = train(folder, resume=True, steps=before["steps"] + UPDATE, watch=lambda run: seen.append(run.steps))
    assert (seen[0], seen[-1]) == (before["steps"], before["steps"] + UPDATE)
    assert [score._asdict() for score in run.scores[: len(before["scores"])]] == before["scores"]
    assert set(json.loads((folder / "run.json").read_text())["league"]) & set(before["league"])


STORED_RUNS = ["training/fixtures/run", "compatibility/release-0.1/run", "compatibility/release-0.2/trained"]


@pytest.mark.parametrize("name", STORED_RUNS)
def test_a_released_checkpoint_is_restored_whole_and_adam_carries_on(name):
    folder = FIXTURES.parents[1] / name
    header, stored = read_archive(folder / "checkpoint.npz", "checkpoint", 1)
    with borrowed_globals(1):
        learner = PpoLearner(config := Config.load(folder / "config.toml"))
        learner.restore(stored, Run(folder, config, header["steps"]))
        np.testing.assert_equal(learner.state(), stored)
        learner.learn_against(["call"], [1], 0)
    batches = config.ppo.epochs * config.ppo.tables * config.ppo.rollout // config.ppo.batch_size
    assert learner.state()["adam/action_net.bias/step"] == stored["adam/action_net.bias/step"] + batches
    assert learner.model.policy.optimizer.param_groups[0]["eps"] == 1e-5
