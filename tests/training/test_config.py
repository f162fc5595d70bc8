import numpy as np
import pytest
import tomli_w

from omaha_agents.training import RECIPES, Config
from omaha_env import Rules
from omaha_env.files import CONFIGS


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_loads_by_name_anywhere_and_survives_being_written_out(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = Config.load(name.upper())
    assert config == Config.load(f"configs/training/{name}.toml") == Config.load(CONFIGS / "training" / f"{name}.toml")
    (tmp_path / "copy.toml").write_text(tomli_w.dumps(config.to_dict()))
    assert Config.load("copy.toml") == config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_as_people_save_it(encoding, tmp_path):
    text = 'game = "PLO8"  # hi-lo\r\nsteps = 2e6\r\n[rules]\r\nplayers = 3\r\n[ppo]\r\nentropy = 0.1\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    config = Config.load(tmp_path / "mine.toml", seed=5)
    assert (config.steps, config.seed, config.ppo.entropy) == (2_000_000, 5, (0.1, 0.1))
    assert config.game_rules() == Rules(players=3, hi_lo=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stpes = 5", "did you mean 'steps'"),
        ("[ppo]\nlerning_rate = 0.1", r"in \[ppo\] 'lerning_rate' \(did you mean 'learning_rate'"),
        ("[leage]\npast = 1", "did you mean 'league'"),
        ("[rules]\nplayer = 3", "did you mean 'players'"),
        ("[ppo]\nseed = 1", "'seed' belongs before the first table"),
        ("players = 6", r"'players' belongs in \[rules\]"),
        ("steps = 0", "steps must be a whole number"),
        ('steps = "many"', "steps must be a whole number"),
        ("minutes = nan", "minutes must be a number above 0"),
        ("steps = true", "steps must be a whole number .* not True"),
        ('steps = "5"', "steps must be a whole number .* not '5'"),
        ("minutes = true", "minutes must be a number above 0, not True"),
        ("minutes = inf", "minutes must be a number above 0, not inf"),
        ('[league]\nbluffer_gives_up = "yes"', r"\[league\] bluffer_gives_up must be true or false"),
        ("[ppo]\nentropy = -1", r"\[ppo\] entropy must be a number of at least 0, not -1"),
        ("[ppo]\nentropy = [1, -1]", r"\[ppo\] each of entropy must be a number of at least 0, not -1"),
        ('against = " "', "against must be text"),
        ("ppo = 3", "ppo must be a table"),
        ("[ppo]\nentropy = [1, 2, 3]", "entropy must be a list of 2"),
        ("[ppo]\ngae_lambda = 2", "at most 1"),
        ("[ppo]\nlayers = []", "layers must be a list of 1 to 8"),
        ("[ppo]\nbatch_size = 1000", "must divide"),
        ("[ppo]\nrollout = 1_000_000", "over the limit"),
        ("[league]\ncurrent = 0\nbluffer = 0\npast = 0\nagents = {}", "nobody to play against"),
        ("[league.agents]\nequity = -1", "agents.equity must be a number"),
        ('game = "holdem"', "unknown game"),
        ("format = 2", "format 2"),
    ],
)
def test_a_mistake_is_named_with_its_file(text, message, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ValueError, match=rf"mine\.toml.*{message}"):
        Config.load(tmp_path / "mine.toml")


def test_a_config_made_in_python_is_checked_alike(tmp_path):
    config = Config(steps=np.int64(5), minutes=np.float32(2), against=tmp_path, ppo={"layers": [8.0]})
    assert repr((config.steps, config.minutes, config.against, config.ppo.layers)) == repr(
        (5, 2.0, str(tmp_path), (8,))
    )
    with pytest.raises(
        ValueError, match=r"^\[league\] agents\.exec:sh \[\w+\] must be a number of at least 0, not -1$"
    ):
        Config(league={"agents": {"exec:sh --key secret": -1}})


def test_an_unknown_recipe_lists_the_known():
    with pytest.raises(ValueError, match=r"did you mean 'plo-6max'.*demo"):
        Config.load("plo-6")
