"""Pickles, and ranges whose text is read otherwise today, mean what they did when a release stored them."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import omaha_agents
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.solving.config import SolveConfig
from omaha_env import Hand, Layout, Range, Rules
from tests.compatibility.support import assert_holds

STORED = Path(__file__).with_name("release-0.2")
TYPED = STORED / "typed"
THEN = json.loads((STORED / "objects.json").read_text())


@pytest.fixture
def objects():
    return pickle.loads((STORED / "objects.pickle").read_bytes())


def assert_plays_on(hand, then):
    assert Layout(hand.rules, features=False).observe(hand, 0).sum() == pytest.approx(then["observation"])
    while not hand.is_over:
        hand.check_or_call()
    now = {name: getattr(hand, name) for name in ("holes", "boards", "payoffs", "mucked")}
    now |= {"moves": list(map(str, hand.actions)), "observation": then["observation"]}
    assert json.loads(json.dumps(now)) == then


def counts(rules):
    return [Range(text).count for text in rules.start.ranges]


def test_hands_and_views(objects):
    for name, then in THEN["hands"].items():
        assert_plays_on(objects["hands"][name], then)
    assert objects["view"].key == objects["view"].sample_hand(0).view().key == THEN["view"]


def test_a_hand_of_the_first_release_is_refused():
    with pytest.raises(ModuleNotFoundError, match=r"omaha_env\.hand"):
        pickle.loads((STORED.with_name("release-0.1") / "hand.pickle").read_bytes())


def test_an_old_record_is_read_by_its_names_and_refused_if_it_does_not_add_up(objects):
    running = objects["hands"]["running"]
    table = running._table
    other = np.zeros(1, [("spare", "i8"), *((name, table.dtype[name]) for name in reversed(table.dtype.names))])
    for name in table.dtype.names:
        other[name] = table[name]
    (hand := Hand.__new__(Hand)).__setstate__(vars(running) | {"_table": other})
    assert_plays_on(hand, THEN["hands"]["running"])
    with pytest.raises(ValueError, match="cannot be read: its moves"):
        Hand.__new__(Hand).__setstate__(vars(running) | {"_log": running._log[:-1]})


def test_ranges(objects):
    assert [each.count for each in objects["ranges"]] == THEN["ranges"]
    assert [each.count for each in pickle.loads(pickle.dumps(objects["ranges"]))] == THEN["ranges"]
    assert objects["ranges"][-2].weight("AsAh3c2d") == 0.005
    assert objects["ranges"][-1] == Range("AA, KK$ds@50")
    assert pickle.loads(pickle.dumps(Range("AAds"))).count == 864


def test_a_spot_keeps_its_ranges_through_changes_and_saves(objects):
    rules = Rules.from_dict(THEN["spot"])
    assert rules == objects["hands"]["spot"].rules == Rules.from_dict(rules.to_dict())
    assert counts(rules) == counts(Rules.preset(rules, rake=0.05)) == counts(pickle.loads(pickle.dumps(rules)))
    assert counts(rules) == [1603, Range("AAKK,KsA").count]


def test_a_game_file_that_a_report_may_have_given_must_name_its_notation(tmp_path):
    def read(**notation):
        (tmp_path / "game.toml").write_text(tomli_w.dumps(THEN["spot"] | {"start": THEN["spot"]["start"] | notation}))
        return counts(Rules.preset(tmp_path / "game.toml"))[0]

    assert (read(notation=1), read(notation=2)) == (1603, 864)
    with pytest.raises(ValueError, match="add `notation = 1`"):
        read()
    with pytest.raises(ValueError, match="notation of its ranges"):
        read(notation=3)


def test_a_spot_that_is_typed_into_a_config_is_read_as_today():
    config = SolveConfig.load({"rules": {"start": {"board": "", "actions": "", "ranges": ["any", "AAds"]}}})
    assert counts(config.game_rules()) == [270_725, 864]


def test_a_run_a_policy_a_result_and_a_checkpoint(tmp_path):
    result = json.loads((TYPED / "match.json").read_text())
    rules = StoredPolicy.load(TYPED / "run").rules
    assert counts(rules) == [Range("QQJT").count, Range("KK7s8").count]
    assert rules == SolveConfig.load(TYPED / "run" / "config.toml").game_rules()
    assert rules == Rules.from_dict(result["settings"]["rules"])
    folder = shutil.copytree(TYPED / "match", tmp_path / "match")
    again = omaha_agents.match(["call", "maniac"], rules, hands=200, checkpoint=folder)
    assert_holds(again.to_dict()["agents"], result["agents"])
