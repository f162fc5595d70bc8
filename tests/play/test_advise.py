import json
import random

import pytest
from typer.testing import CliRunner

from omaha_agents import advise, load
from omaha_agents.cli import app
from omaha_env import PRESETS, Hand, Rules, env, equity, phh
from tests.support import random_move

SPOT = {"hole": "AsKsQdJd", "board": "Ts9s3h", "actions": "r6 c / pot"}
RECORD = """variant = "PO"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
actions = ["d dh p1 ????????", "d dh p2 7h7c2d2s", "d dh p3 AsKsQdJd", "p3 cbr 6", "p1 f", "p2 cc",
           "d db Ts9s3h", "p2 cbr 13", "p3 f"]
"""


def command(*arguments):
    return CliRunner().invoke(app, ["advise", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "hand.phh"
    path.write_text(RECORD)
    return path


def test_it_gives_what_the_agent_does_in_the_environment():
    game = env("plo")
    game.reset(seed=5, options={"holes": [None, SPOT["hole"]], "board": SPOT["board"], "button": 1})
    for action in (6, 1, 6):
        game.step(action)
    seen = game.last()[0]
    expected = load("equity", "plo").checked_probabilities(seen["observation"][None], seen["action_mask"][None])[0]

    advice = advise("equity", **SPOT)
    assert {choice.action: str(choice.move) for choice in advice.choices} == game.legal_actions()
    assert [choice.probability for choice in advice.choices] == expected[seen["action_mask"] > 0].tolist()
    assert (advice.position, advice.pot, advice.to_call, advice.pot_odds) == ("button", 24, 12, 12 / 36)
    assert advice.equity_against_random == equity([SPOT["hole"], None], SPOT["board"]).shares[0]


@pytest.mark.parametrize("preset", PRESETS)
def test_hidden_cards_change_nothing(preset):
    hand, rng = Hand(Rules.preset(preset, players=4), 0), random.Random(preset)
    for _ in range(2):
        random_move(hand, rng)
    before = str(hand)
    advice = advise(hand=hand, samples=500)
    assert advice == advise(hand=hand.redeal(hand.actor, seed=1), samples=500)
    assert sum(choice.probability for choice in advice.choices) == pytest.approx(1)
    assert str(hand) == before


def test_pot_odds_leave_out_what_a_short_stack_cannot_win():
    rules = Rules.preset("nlo", players=3, stacks=[200, 20, 200])
    advice = advise("call", rules, hole="AsKsQdJd", actions="r100 c", samples=1)
    assert (advice.position, advice.to_call, advice.pot_odds) == ("big blind", 18, 18 / 60)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"board": "Ts9s"}, "flop betting, where the board has 3 cards, not 2"),
        ({"actions": "r6 c x x"}, "turn betting, where the board has 4 cards, not 3"),
        ({"actions": "r6"}, "has no cards, not 3; give every move from the first up to the flop"),
        ({"actions": "r6 / c"}, "the big blind has still to act in the preflop"),
        ({"actions": "r6 c turn: x"}, "still to act in the flop"),
        ({"actions": "r6 f"}, "already over, as all but one player have folded"),
        ({"actions": "r6 f c"}, "already over before move 3"),
        ({"actions": "r6 c r13"}, r"move 3, 'r13' \(big blind, flop\): a bet here must be from 2 to 12, not 13"),
        ({"actions": [1, 1]}, "actions must be text"),
        ({"hole": "AsKsQd"}, "4 hole cards, not 3"),
        ({"board": "As9s3h"}, "As is repeated"),
        ({"hole": None}, "exactly one way"),
        ({"at": 3}, "go with a PHH file"),
    ],
)
def test_inconsistent_spots_name_the_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        advise("call", **SPOT | changes)


def test_courchevel_needs_its_first_board_card():
    assert advise("call", "courchevel", hole="AsKsQdJd2c", board="7h", samples=1).board == ("7h",)
    with pytest.raises(ValueError, match="1 card, not 0"):
        advise("call", "courchevel", hole="AsKsQdJd2c")


def test_a_point_in_a_file_is_the_same_spot_as_in_words(record):
    in_words = advise("equity", Rules(players=3), hole="AsKsQdJd", board="Ts9s3h", actions="r6 f c pot", samples=500)
    assert advise("equity", phh=record, at=4, samples=500) == in_words
    assert advise("equity", phh=record, at="flop", samples=1).hole == ("7h", "7c", "2s", "2d")


def test_fractional_amounts_become_whole_chips(record):
    record.write_text(RECORD.replace("cbr 13", "cbr 12.5"))
    advice = advise("call", phh=record, at=-1, samples=1)
    assert advice.chip_value < 1
    assert advice.to_call * advice.chip_value == pytest.approx(12.5)


def test_a_hand_is_picked_by_its_label(tmp_path):
    hands = [Hand("plo", seed=seed) for seed in range(2)]
    for hand in hands:
        hand.fold()
    phh.write(tmp_path / "two.phhs", hands)
    assert advise("call", phh=tmp_path / "two.phhs", label=2, at=0, samples=1).hole == hands[1].holes[1]


@pytest.mark.parametrize(("at", "cause"), [(None, "is over at that point"), (1, "does not record the hole cards")])
def test_points_with_no_answer(record, at, cause):
    with pytest.raises(ValueError, match=cause):
        advise("call", phh=record, at=at)


def test_the_command_prints_amounts_equity_and_odds():
    spot = ["A♠", "K♠", "Qd", "jd", "--board", "Ts9s3h", "--actions", "raise 6, call, pot", "--agent", "Call"]
    printed, advice = command(*spot), advise("call", **SPOT)
    for part in ("call 12", "100.0%", "raise to 48", f"Equity {advice.equity:.1%}", "Pot odds 33.3% (2.0 to 1)"):
        assert part in printed
    assert json.loads(command(*spot, "--json")) == advice.to_dict()


def test_the_command_takes_stacks_and_files(record):
    short = json.loads(command("AsKsQdJd", "--stacks", "50 60 70", "--samples", 1, "--json"))
    assert (short["stack"], short["opponents"]) == (70, 2)
    assert json.loads(command("--phh", record, "--at", 4, "--samples", 1, "--json"))["to_call"] == 13


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "either hole cards"),
        ("AsKsQdJd --stacks 1,500", "thousands or seats"),
        ("AsKsQdJd --stacks deep", "whole chips"),
        ("--phh hand.phh --game plo8", "brings its own"),
    ],
)
def test_the_command_refuses_wrong_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        command(*arguments.split())


RIVER = Rules(
    stacks=36,
    start={"board": "Kd8c3s9h2d", "actions": "r6 c / x b6 c / x x", "ranges": ["KK,QJ", "AA"], "bet_cap": 2},
)


def in_spot(rules, actions):
    return advise("equity", rules, hole="AsAc6d5d", actions=actions, samples=100)


@pytest.mark.parametrize(
    ("whole", "own"), [("r6 c / x b6 c / x x / b12", "b12"), ("pot, call, check, 1/2 pot, call, check, check", "")]
)
def test_a_spots_moves_may_begin_at_the_blinds(whole, own):
    assert in_spot(RIVER, whole) == in_spot(RIVER, own)
    assert in_spot(RIVER, whole).to_call == 12 * bool(own)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ("r4 c / x b6 c / x x / b12", "this spot starts after 'r6 c / x b6 c / x x'"),
        ("r6 c / x b6 c / x x / b99", "move 8, 'b99'"),
        ("r6 c / x b6 c / x x / b2 r4 r8", "may not raise"),
    ],
)
def test_moves_that_miss_the_spot_or_break_its_cap_are_refused(actions, cause):
    with pytest.raises(ValueError, match=cause):
        in_spot(RIVER, actions)


def test_moves_that_fit_both_ways_are_refused_with_a_way_to_write_each():
    rules = Rules(players=6, start={"actions": "f"})
    with pytest.raises(ValueError, match="'preflop: f' for the first, or 'preflop: f f'"):
        in_spot(rules, "f")
    assert [in_spot(rules, line).opponents for line in ("preflop: f", "preflop: f f")] == [4, 3]
