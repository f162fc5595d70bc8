import pytest

from omaha_agents import BASELINES, load, match
from omaha_agents.policies import Policy
from omaha_agents.policies.pretrained import SHIPPED, pretrained_fits
from omaha_agents.training import Config
from omaha_env import Rules
from tests.support import ROOT

RECIPES = ("plo", "plo-6max", "flo8")


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_is_small_and_was_trained_by_its_recipe(recipe):
    config, path = Config.load(recipe), SHIPPED / f"{recipe}.npz"
    training = Policy.load(path).training
    assert path.stat().st_size < 3_000_000
    assert Config.load(training["config"]) == Config.load(config, rules=config.game_rules().to_dict())
    assert training["steps"] >= config.steps
    assert "tight" not in {*config.league.agents, *config.matches.opponents}


@pytest.mark.parametrize("baseline", BASELINES)
@pytest.mark.parametrize("recipe", RECIPES)
def test_each_beats_every_baseline(recipe, baseline):
    ours = match(["pretrained-v0", baseline], Config.load(recipe).game_rules(), 4000, seed=11, reruns=False).agents[0]
    assert ours.bb_per_100 > ours.ci95


def test_the_example_opponent_is_a_sensible_player():
    reader = match([f"{ROOT}/examples/bots/range_reader.py:RangeReader", "call"], hands=200, reruns=False).agents[0]
    assert reader.bb_per_100 > reader.ci95


def test_it_fits_its_games_at_any_stakes_and_names_them_otherwise():
    assert load("Pretrained", Rules(players=6, blinds=(5, 10), stacks=400, ante=1)).name == "pretrained"
    assert pretrained_fits("flo8") and not pretrained_fits(Rules(hole_cards=6, hi_lo=True))
    with pytest.raises(ValueError, match=r"no pretrained-v1 policy for pot-limit Omaha with 7 .* with 3 to 6 players"):
        load("pretrained-v1", Rules(players=7))
    with pytest.raises(ValueError, match=r"no pretrained-v0 policy for pot-limit Omaha with 3 .* Omaha with 6 players"):
        load("pretrained-v0", Rules(players=3))
