"""The tables that a policy learns at, what it is told of them, and what it says at others."""

import logging

import numpy as np
import pytest

from omaha_agents import load
from omaha_agents.belief.walks.deals import Seating
from omaha_agents.policies import experience
from omaha_agents.policies.inputs.table import house_of
from omaha_agents.solving.tables import TableMix
from omaha_env import ActionMenu, Rules
from omaha_env.game.rules import REAL_TABLE_FIELDS


@pytest.fixture
def notes(caplog):
    experience._warn.cache_clear()
    caplog.set_level(logging.WARNING, "omaha_agents")
    return caplog


@pytest.mark.parametrize("game", ["nlo", "flo8"])
def test_real_tables_have_every_house_rule_and_stay_within_the_stated_limits(game):
    rules, rng = Rules.preset(game, players=10), np.random.default_rng(0)
    mix = TableMix(Seating(rules, 10, (20, 2000)), ActionMenu(rules), range(2, 11), (4, *[1] * 8), 0.75)
    seatings, menus = zip(*(mix.draw(rng) for _ in range(1200)), strict=True)
    wanted = {"ante", "big_blind_ante", "straddle", "dead_small_blind", *REAL_TABLE_FIELDS} - {"cash_drop"}
    wanted -= {"straddle", "button_straddle"} if game == "flo8" else set()
    assert {name for each in seatings for name in rules.differences(each.rules)} - wanted == {
        "blinds",
        "stacks",
        "players",
    }
    assert all(any(getattr(each.rules, name) for each in seatings) for name in wanted)
    assert np.mean([each.players == 2 for each in seatings]) == pytest.approx(1 / 3, abs=0.04)
    assert {each.stack_range[1] / each.rules.big_blind for each in seatings} == {1000}
    assert not any(list(experience._strange_rules(rules, True, each.rules)) for each in seatings)
    assert {menu.size for menu in menus} == {mix.menu.size} and (len({*menus}) > 100) == (game == "nlo")


def test_a_plain_table_adds_nothing_to_the_inputs_and_a_straddle_is_told_by_its_seat():
    for players in (2, 3, 9):
        (house,) = house_of(Rules(players=players, blinds=(50, 100)))
        assert not any(np.any(house[name]) for name in house.dtype.names if name != "rake_cap")
    (house,) = house_of(Rules(players=5, button_straddle=8, ante=1))
    assert (house["straddle"], house["posted"].nonzero()[0].tolist()) == (2, [4])
    assert house["dead"] == pytest.approx(np.log1p(2.5))


@pytest.mark.parametrize(
    ("agent", "changes", "strange"),
    [
        ("pretrained", {"stacks": 2000, "rake": 0.1, "ante": 1}, None),
        ("pretrained", {"players": 6, "stacks": [20] * 5 + [10**6], "straddle": [4, 8]}, None),
        ("pretrained", {"stacks": 4000}, "stacks over 1,000 big blinds"),
        ("search", {"stacks": 10, "rake": 0.2}, "stacks under 10 big blinds or this table's rake"),
        ("pretrained-v1", {"stacks": 1000}, "stacks over 200 big blinds"),
        ("pretrained-v1", {"players": 6, "straddle": 4}, "this table's straddle"),
        ("pretrained-v1", {"bomb_pot": True, "ante": 4}, "this table's bomb pot"),
        ("pretrained-v1", {"players": 3, "posts": [1, 2, 0]}, None),
        ("pretrained-v1", {"blinds": (2, 2)}, "this table's small blind"),
        ("pretrained-v0", {"blinds": (50, 100), "stacks": 9000}, None),
    ],
)
def test_a_policy_says_once_what_it_was_not_trained_for(agent, changes, strange, notes):
    for _ in range(2):
        load(agent, Rules(**changes))
    assert notes.messages == [f"{agent} was not trained for {strange}, and may play badly here"] * bool(strange)
