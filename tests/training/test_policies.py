import json
import pickle
import random
import zipfile

import numpy as np
import pytest

from omaha_agents import load, match
from omaha_agents.policies import Encoder, Policy
from omaha_agents.policies.archive import read_archive, write_archive
from omaha_env import ActionMenu, Layout, Rules
from tests.support import GAMES, python, random_rules
from tests.training.support import FIXTURES, decisions, random_policy, with_other_suits


@pytest.fixture
def saved(tmp_path):
    random_policy().save(tmp_path / "bot.npz")
    return tmp_path / "bot.npz"


def rewrite(path, header=(), arrays=(), version=1):
    old_header, old_arrays = read_archive(path, "policy", 1)
    del old_header["format"]
    write_archive(path, "policy", version, old_header | dict(header), old_arrays | dict(arrays))


@pytest.mark.parametrize("game", GAMES)
def test_inputs_are_bounded_in_every_game(game):
    rules = random_rules(game, random.Random(game))
    inputs = Encoder(rules)(decisions(rules, 8, 25)[0])
    assert inputs.dtype == np.float32
    assert np.abs(inputs).max() < 30


def test_inputs_ignore_the_names_of_suits_and_the_size_of_a_chip():
    observations, _ = decisions("plo8")
    renamed = with_other_suits(observations, "plo8")
    dearer = Encoder(Rules.preset("plo8", blinds=(50, 100), stacks=10_000))
    assert np.allclose(Encoder("plo8")(observations), dearer(renamed), atol=1e-4)


def test_the_pot_can_be_read_back():
    observations, _ = decisions("plo")
    seen = [Layout("plo").decode(row) for row in observations]
    assert Encoder.pots(Encoder("plo")(observations)) == pytest.approx(
        [(s["pot"] + s["to_call"]) / 2 for s in seen], 1e-4
    )


def test_a_file_gives_back_the_same_policy_and_says_what_it_is_for(saved):
    spots = decisions("plo")
    assert np.array_equal(load(saved, "plo").probabilities(*spots), load(random_policy(), "plo").probabilities(*spots))
    header = json.loads(zipfile.ZipFile(saved).read("header.json"))
    assert (header["format"], header["rules"], header["layout"]["hole"]) == (1, Rules().to_dict(), "0:52")
    assert header["menu"]["actions"] == list(ActionMenu("plo").names)


@pytest.mark.parametrize("name", ["policy.npz", "run"])
def test_the_saved_fixtures_play_as_they_did(name):
    expected = json.loads((FIXTURES / "probabilities.json").read_text())[name]
    agent = load(FIXTURES / name, Policy.load(FIXTURES / name).rules)
    spots = decisions(agent.rules, 2, 16, pot_fractions=agent.menu.pot_fractions)
    assert np.allclose(agent.probabilities(*spots), expected, atol=1e-4)


def test_playing_needs_no_torch():
    code = (
        "import sys, omaha_agents as a; a.match(['pretrained', sys.argv[1]], hands=10); "
        "print(bool({'torch', 'pydantic'} & set(sys.modules)))"
    )
    assert python("-c", code, FIXTURES / "run").stdout == "False\n"


@pytest.mark.parametrize("changes", [{"stacks": 7}, {"stacks": [10**9, 500], "blinds": (5, 10), "ante": 3}])
def test_any_stacks_and_blinds_will_do(saved, changes):
    observations, masks = decisions(Rules(**changes))
    assert np.array_equal(load(saved, Rules(**changes)).checked_probabilities(observations, masks) > 0, masks > 0)


@pytest.mark.parametrize(
    ("rules", "difference"),
    [
        (Rules(players=6), "players is 6, not 2"),
        ("flo8", "betting is fixed-limit, not pot-limit; hi_lo is True, not False"),
        ("plo5", "hole_cards is 5, not 4"),
    ],
)
def test_another_game_is_refused_with_the_difference(saved, rules, difference):
    with pytest.raises(ValueError, match=difference):
        load(saved, rules)


def test_a_policy_brings_its_own_menu_and_refuses_another():
    policy = random_policy(pot_fractions=[0.6])
    assert load(policy, "plo").menu == ActionMenu("plo", [0.6])
    assert match([policy, "call"], hands=20).hands == 20
    with pytest.raises(ValueError, match=r"trained with .*0\.6 pot.*this game has .*0\.33 pot"):
        load(policy, "plo", menu=ActionMenu("plo"))


def test_another_layout_or_format_is_refused(saved):
    layout = read_archive(saved, "policy", 1)[0]["layout"]
    rewrite(saved, {"layout": layout | {"flop": "60:112"}, "encoding": 0})
    with pytest.raises(ValueError, match="encoding is 0 in the file and 1 here; flop is 60:112 in the file and 52:104"):
        Policy.load(saved)
    rewrite(saved, version=2)
    with pytest.raises(ValueError, match="format 2; this release reads formats up to 1"):
        Policy.load(saved)


def test_damage_anywhere_is_refused_or_harmless(saved):
    whole, original, rng, refused = saved.read_bytes(), Policy.load(saved), random.Random(0), 0
    for trial in range(300):
        place = rng.randrange(len(whole))
        flipped = whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :]
        saved.write_bytes(flipped if trial % 3 else whole[:place])
        try:
            policy = Policy.load(saved)
        except ValueError as error:
            assert "bot.npz is damaged" in str(error)
            refused += 1
        else:  # only a date or the like in the zip's own records was hit
            assert policy.rules == original.rules
            np.testing.assert_equal(policy.layers, original.layers)
    assert refused > 250


@pytest.mark.parametrize(
    ("header", "arrays"),
    [
        ({}, {"weights_1": np.full((7, 8), np.nan, np.float32)}),
        ({}, {"weights_0": np.zeros((8, 3), np.float32)}),
        ({}, {"weights_2": np.zeros((7, 7), np.float32)}),
        ({}, {"biases_0": np.array(["text"] * 8)}),
        ({"menu": {"pot_fractions": []}}, {}),
        ({"rules": None}, {}),
        ({"layout": 3}, {}),
    ],
)
def test_contents_that_make_no_policy_are_refused(saved, header, arrays):
    rewrite(saved, header, arrays)
    with pytest.raises(ValueError, match="damaged"):
        Policy.load(saved)


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("a file was unpickled",)


def test_nothing_is_unpickled(saved, tmp_path):
    with zipfile.ZipFile(saved, "a") as archive, archive.open("extra.npy", "w") as member:
        np.save(member, np.array([Tripwire()]))
    (tmp_path / "bot.pkl").write_bytes(pickle.dumps(Tripwire()))
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr("policy.pth", pickle.dumps(Tripwire()))
    for name, cause in [("bot.npz", "allow_pickle"), ("bot.pkl", "not a zip"), ("model.zip", "Stable-Baselines3")]:
        with pytest.raises(ValueError, match=cause):
            load(tmp_path / name, "plo")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("runs/gone", "no such file or folder"),
        ("gone.npz", "no such file or folder"),
        ("pretraind", "did you mean 'pretrained'"),
        ("bot.py", "bot.py:my_bot"),
        (str(FIXTURES.parent), "holds no policy.npz"),
        (str(FIXTURES / "run" / "checkpoint.npz"), "not a policy file: it holds a 'checkpoint'"),
    ],
)
def test_what_is_no_policy_is_explained(name, message):
    with pytest.raises(ValueError, match=message):
        load(name, "plo")
