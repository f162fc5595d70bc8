import json
import shutil

import numpy as np
import pytest
import tomli_w
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

from omaha_agents import exploit, load, match, solve, train
from omaha_agents.cli import app
from omaha_agents.policies import Policy
from omaha_agents.solving import RECIPES, SolveConfig, starting
from omaha_agents.solving.updates import Networks
from omaha_env import ActionMenu, Rules
from tests.solving.support import NETWORK, TINY, UPDATE
from tests.support import GAMES
from tests.training import support as ppo
from tests.training.support import contents, decisions


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return solve(TINY, tmp_path_factory.mktemp("run")).folder


def run_command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in words else result


def test_a_short_run_is_harder_to_exploit_than_the_best_baseline(tmp_path):
    network = {"board": 16, "hand": 32, "hand_top": 32, "line": 32, "traits": 12}
    method = {"batch": UPDATE, "walks": 1, "lag": 5, "learning_rate": [0.01, 0.002], "temperature": 0.03}
    run = solve(TINY | {"rules": {}}, tmp_path, steps=8000, checkpoint_every=500, network=network, method=method)
    solved, baseline = (exploit(agent, "plo", 2000, method="local", range_size=32) for agent in (run, "equity"))
    assert solved.bb_per_100 + solved.ci95 < baseline.bb_per_100 - baseline.ci95


@pytest.mark.parametrize("game", GAMES)
def test_every_game_is_solved_at_an_awkward_table(game, tmp_path):
    players = 2 + list(GAMES).index(game) % {4: 9, 5: 8, 6: 6}[GAMES[game]["hole_cards"]]
    stacks = [3 + 7 * seat for seat in range(players)]
    rules = {"players": players, "stacks": stacks, "ante": 1, "big_blind_ante": 2, **GAMES[game]}
    method = TINY["method"] | {"polish": 0.5}
    run = solve(TINY, tmp_path, rules=rules, pot_fractions=[0.7], real_tables=0.5, method=method, steps=2 * UPDATE)
    agent = load(run, Rules(**rules))
    assert agent.menu == ActionMenu(agent.rules, [0.7])
    assert Policy.load(run).layers["line_out"].any()
    assert match([run, "call"], hands=20).settings.rules == Rules(**rules)


def test_one_policy_plays_a_range_of_tables_and_is_measured_at_a_depth_that_it_knows(tmp_path):
    matches = {"opponents": ["fold"], "hands": 100, "count": 1, "exploit_hands": 30}
    run = solve(TINY, tmp_path, rules={"players": 5}, least_players=3, stack_range=(10, 30), matches=matches)
    assert [score.opponent for score in run.exploitability] == ["learned best response"]
    assert match([run, "call"], hands=20, players=3).settings.rules == Rules(players=3, stacks=20)
    with pytest.raises(ValueError, match="players is 6, not 3 to 5"):
        load(run, Rules(players=6))


def test_the_learned_best_response_finds_a_leak_at_a_larger_table(tmp_path):
    """After one update the policy still plays at random."""
    matches = {"opponents": [], "count": 1, "exploit_hands": 400}
    (taken,) = solve(TINY, tmp_path, players=3, steps=1, matches=matches).exploitability
    assert taken.bb_per_100 > taken.ci95 > 0


def test_the_folder_records_the_run_and_its_exploitability(tmp_path):
    run = solve(TINY, tmp_path, seed=9, matches={"opponents": ["call"], "count": 3, "hands": 100, "exploit_hands": 10})
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["seed"], record["steps"], record["finished"]) == (9, 6 * UPDATE, True)
    assert [score["steps"] // UPDATE for score in record["exploitability"]] == [2, 4, 6]
    halves = [exploit(run, hands=5, seed=2**40 + seed).bb_per_100 for seed in (9, 10)]
    assert run.exploitability[-1].bb_per_100 == sum(halves) / 2
    assert (
        SolveConfig.load(tmp_path / "config.toml")
        == SolveConfig.load(Policy.load(run).training["config"])
        == run.config
    )
    assert Image.open(tmp_path / "curve.png").width > 900
    assert len(EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("exploitability")) == 3


@pytest.mark.parametrize("updates", [1, 3, 6])
def test_an_interrupted_run_resumes_to_the_same_policy(updates, undisturbed, tmp_path):
    def watch(run):
        if run.steps >= updates * UPDATE:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(TINY, tmp_path, watch=watch)
    solve(tmp_path, resume=True)
    assert (tmp_path / "policy.npz").read_bytes() == (undisturbed / "policy.npz").read_bytes()


def test_the_seed_decides_the_policy_and_threads_and_matches_do_not(undisturbed, tmp_path):
    threads, plain = torch.get_num_threads(), Policy.load(undisturbed).layers
    matches = {"opponents": ["call"], "hands": 100, "exploit_hands": 4}
    np.testing.assert_equal(Policy.load(solve(TINY, tmp_path / "a", threads=2, matches=matches)).layers, plain)
    assert not np.array_equal(Policy.load(solve(TINY, tmp_path / "b", seed=1)).layers["board"], plain["board"])
    assert torch.get_num_threads() == threads


def test_minutes_alone_decide_the_length_and_the_last_policy_is_measured(tmp_path):
    assert SolveConfig.load("plo", minutes=600).step_limit is None
    run = solve(
        TINY | {"steps": None},
        tmp_path,
        minutes=1e-9,
        matches={"opponents": ["call"], "hands": 100, "exploit_hands": 0},
    )
    assert (run.progress, run.scores[-1].steps) == (1, UPDATE)


def test_a_run_starts_from_a_solved_policy_of_another_game_and_then_needs_it_no_more(undisturbed, tmp_path):
    start, method = shutil.copytree(undisturbed, tmp_path / "start"), TINY["method"] | {"learning_rate": 0}
    run = solve(TINY, tmp_path / "next", game="flo8", start=start, method=method, network=None, steps=1)
    before, after = Policy.load(start).layers, Policy.load(run).layers
    assert np.array_equal(before["hand_in"], after["hand_in"])
    assert np.array_equal(before["line_out"][..., 12:16], after["line_out"][..., 8:])  # a third of the pot
    shutil.rmtree(start)
    assert solve(run.folder, resume=True, steps=2 * UPDATE).steps == 2 * UPDATE


def test_a_run_from_a_policy_of_the_first_inputs_begins_by_playing_as_that_did(tmp_path):
    method = TINY["method"] | {"learning_rate": 0}
    run = solve(TINY | {"rules": {}}, tmp_path, start="pretrained-v1", method=method, network=None, steps=1)
    ours, theirs = (load(each, "plo").probabilities(*decisions("plo")) for each in (run, "pretrained-v1"))
    assert Policy.load(run).header()["inputs"] == 2 and np.quantile(np.abs(ours - theirs), 0.995) < 1e-5


def test_a_run_starts_from_any_other_agent_by_imitating_it(tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "_IMITATION_UPDATES", 80)
    network = dict.fromkeys(NETWORK, 24)
    run = solve(TINY | {"rules": {}}, tmp_path, start="pretrained-v0", network=network, steps=1)
    ours, theirs, anyones = (
        load(each, "plo").probabilities(*decisions("plo")) for each in (run, "pretrained-v0", "random")
    )
    assert np.abs(ours - theirs).mean() < np.abs(anyones - theirs).mean() / 2.5


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 4, "least_players": 2, "seat_weights": [1, 2]}, "seat_weights needs 3 numbers"),
        ({"game": "small-turn", "rules": {}, "real_tables": 0.5}, "takes no real_tables"),
        ({"game": "small-turn", "rules": {}, "method": {"polish": 0.5}}, "a spot takes none"),
        ({"method": {"polish": 0, "sharpen": 2}}, "this run has none"),
        ({"least_players": 3}, "least_players is 3"),
        ({"stack_range": (50, 10)}, "least and then the most"),
        ({"stacks": 1}, "nobody would ever act"),
        ({"start": "equty"}, "did you mean 'equity'"),
        ({"start": "pretrained-v0", "start_game": "flo8"}, "only a solved policy"),
        ({"start_game": "plo"}, "no start is given"),
        ({"method": {"temperature": 0}}, "temperature must be a number above 0"),
        ({"magnet": 1}, r"'magnet' belongs in \[method\]"),
        ({"method": {"learning_rate": 1e30}}, "overflowed .* learning_rate"),
    ],
)
def test_what_cannot_be_solved_is_explained_and_leaves_no_policy(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        solve(TINY, tmp_path, **changes)
    assert not list(tmp_path.glob("*.npz"))


def test_neither_command_spoils_the_others_run(undisturbed, tmp_path):
    trained = train(ppo.TINY, tmp_path, steps=1).folder
    before = contents(trained), contents(undisturbed)
    with pytest.raises(ValueError, match=r"made by `omaha train`.*--from"):
        solve(trained, resume=True)
    with pytest.raises(ValueError, match="made by `omaha solve`"):
        train(ppo.TINY, undisturbed, resume=True)
    assert (contents(trained), contents(undisturbed)) == before


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_survives_being_written_out(name, tmp_path):
    (tmp_path / "copy.toml").write_text(tomli_w.dumps(SolveConfig.load(name).to_dict()))
    assert SolveConfig.load(tmp_path / "copy.toml") == SolveConfig.load(name)


def test_ctrl_c_says_how_to_carry_on_and_that_works(undisturbed, tmp_path, monkeypatch):
    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(tomli_w.dumps(TINY))
    with monkeypatch.context() as patch:
        patch.setattr(Networks, "update", press_ctrl_c)
        stopped = run_command("solve", "tiny.toml")
    assert stopped.exit_code == 130
    assert run_command(*stopped.stderr.partition("To carry on: omaha ")[2].split(), "--json")["steps"] == 6 * UPDATE
    assert (tmp_path / "runs/tiny/policy.npz").read_bytes() == (undisturbed / "policy.npz").read_bytes()


def test_a_game_file_is_solved_and_its_run_brings_that_game_to_every_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text("hi_lo = true\nante = 1")
    assert run_command("solve", "mine.toml", "--stacks", "12 20", "--steps", 1, "--json")["exploitability"]["ci95"] > 0
    rules, run = Rules(hi_lo=True, ante=1, stacks=(12, 20)), "runs/mine"
    for words in (["match", "call", run], ["tournament", run, "call"], ["exploit", run]):
        assert run_command(*words, "--hands", 4, "--json")["settings"]["rules"] == rules.to_dict()
        assert run_command(*words, "--hands", 4, "--stacks", 9, "--json")["settings"]["rules"]["stacks"] == 9
    assert run_command("advise", "AsKsQdJd", "--agent", run, "--json")["stack"] == 18
    assert "hi-lo" in run_command("play", run).stdout
    assert "stack 31" in run_command("play", run, "--stacks", 33).stdout


def test_one_new_limit_extends_a_finished_run(tmp_path):
    assert solve(TINY, tmp_path, minutes=1e-9).steps == UPDATE
    assert solve(tmp_path, resume=True, steps=3 * UPDATE).steps == 3 * UPDATE


def test_no_cap_stays_no_cap():
    config = SolveConfig.load("flo", rules={"bet_cap": None})
    assert SolveConfig.load(config).game_rules().bet_cap is None


def test_the_command_that_replays_a_fault_has_the_game_that_a_run_supplied(undisturbed, tmp_path):
    (tmp_path / "bot.py").write_text("def act(observation): return 99")
    with pytest.raises(ValueError, match=f"omaha match .*bot.py:act call --game {undisturbed} "):
        run_command("tournament", f"{tmp_path}/bot.py:act", "call", undisturbed)
    assert match(["call", "fold"], undisturbed, hands=2).settings.rules.stacks == 20
