import json

import pytest

from omaha_env import PRESETS, Rules


def test_the_presets():
    assert {name: Rules.preset(name).name for name in PRESETS} == {
        "plo": "pot-limit Omaha",
        "plo8": "pot-limit Omaha hi-lo",
        "plo5": "pot-limit five-card Omaha",
        "big-o": "pot-limit five-card Omaha hi-lo",
        "plo6": "pot-limit six-card Omaha",
        "courchevel": "pot-limit Courchevel",
        "courchevel8": "pot-limit Courchevel hi-lo",
        "flo": "fixed-limit Omaha",
        "flo8": "fixed-limit Omaha hi-lo",
        "nlo": "no-limit Omaha",
        "nlo8": "no-limit Omaha hi-lo",
    }
    assert Rules.preset("plo") == Rules()
    assert Rules.preset(" Big_O ", players=6) == Rules(players=6, hole_cards=5, hi_lo=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_game_file_as_people_save_it(tmp_path, encoding, newline):
    text = '# café game\nplayers = 3\nbetting = "No Limit"  # deep\nstacks = [400.0, 300, 1_000]\n'
    path = tmp_path / "home game.toml"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert Rules.preset(path) == Rules.preset(str(path)) == Rules(3, "no-limit", stacks=(400, 300, 1000))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("playres = 3", "did you mean 'players'"),
        ("players = ", "not valid TOML"),
        ("blinds = [0.5, 1]", "whole number.*0.5"),
        ("", "no settings"),
        ("```toml", "not valid TOML.*```toml"),
        ("a." * 50_000 + "a = 1", "nested"),
        ("format = 2", "format 2"),
        ("stacks = " + "[" * 40 + "]" * 40, "nested"),
        ("stacks = " + "[" * 5000 + "]" * 5000, "nested"),
        ("#" * 2**21, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_game_file_is_named_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ValueError, match=f"bad.toml.*{cause}"):
        Rules.preset(path)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"players": 11}, "from 2 to 10"),
        ({"players": 10, "hole_cards": 5}, "2 to 9 players"),
        ({"players": 8, "hole_cards": 6}, "2 to 7 players"),
        ({"courchevel": True}, "hole_cards=5"),
        ({"betting": "spread"}, "pot-limit, no-limit, fixed-limit"),
        ({"hi_lo": "no"}, "true or false"),
        ({"blinds": (2, 1)}, "small blind"),
        ({"blinds": 2}, "a small and a big blind"),
        ({"stacks": (1, 2, 3)}, "each of the 2 players"),
        ({"stacks": 0}, "stacks"),
        ({"stacks": 10**13}, "1,000,000,000,000"),
        ({"ante": -1}, "ante"),
        ({"straddle": 4}, "three or more"),
        ({"straddle": 2, "players": 3}, "more than the big blind"),
        ({"bet_cap": 0}, "bet_cap"),
    ],
)
def test_bad_rules_are_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**fields)


def test_an_unknown_game_lists_the_presets():
    with pytest.raises(ValueError, match=r"unknown game 'holdem'.*big-o.*plo8"):
        Rules.preset("holdem")


def test_rules_survive_json():
    rules = Rules(3, "fixed-limit", stacks=(5, 6, 7), bet_cap=None)
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
