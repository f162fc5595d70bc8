"""A profile's figures, against bots whose play is known."""

import json
import random
import sys
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest

from omaha_agents import AgentError, profile
from omaha_agents.belief.kinds import Strengths, by_shape, by_strength
from omaha_env import SPOTS, Hand, Range, Rules, evaluate
from omaha_env.cards import card_set, parse_cards
from omaha_env.engine.ranking import rank_hand
from tests.profiling.bots import ByTheBook, Tilter
from tests.support import GAMES, real_table_rules


def cards(*texts):
    return np.array([card_set(parse_cards(text)) for text in texts])


def moves(mix):
    return mix.folds, mix.checks, mix.calls, mix.raises


@pytest.fixture(scope="module")
def book():
    return profile(ByTheBook, hands=1200, players=3).agents[0]


def test_preflop_by_position_and_action(book):
    first_in = book.preflop["first in"]["position"]
    assert list(first_in) == ["all", "BTN", "SB"]
    assert (moves(first_in["BTN"]), moves(first_in["SB"])) == ((0, 0, 0.25, 0.75), (0.5, 0, 0.5, 0))
    assert moves(book.preflop["after a limp"]["position"]["BB"]) == (0, 1, 0, 0)
    for breakdown in book.preflop["first in"].values():
        assert sum(mix.count for mix in breakdown.values()) == 2 * first_in["all"].count


def test_it_is_asked_what_its_own_play_never_asks(book):
    assert book.summary["three_bets"].share == book.summary["raises_bets"].share == 0
    assert book.summary["folds_to_three_bets"].share == 0.3
    assert book.summary["folds_to_three_bets"].count > 30
    assert book.folds_to_bets["river"]["up to 20%"].count > 10
    assert "against a raise" in book.postflop["flop"]


def test_folding_just_what_the_price_allows(book):
    cells = [cell for street in book.folds_to_bets.values() for cell in street.values()]
    assert len(cells) == 15
    assert [cell.share for cell in cells] == pytest.approx([cell.benchmark for cell in cells], abs=0.003)
    assert book.folds_to_bets["flop"]["85 to 100%"].benchmark == pytest.approx(0.5, abs=0.002)


def test_bet_sizes_and_the_bluffs_that_balance_them(book):
    assert {size: each.share for size, each in book.bet_sizes["turn bets"].items() if each.share} == {
        "40 to 60%": 0.75,
        "85 to 100%": 0.25,
    }
    assert book.bet_sizes["preflop raises"]["85 to 100%"].share == 1
    assert book.river_bluffs["85 to 100%"].benchmark == pytest.approx(1 / 3, abs=1e-4)


def test_bluffs_in_the_textbook_river():
    class Textbook:
        def decide(self, view):
            if view.position != "button" or view.to_call:
                return "call"
            return "pot" if "Ks" in view.hole else {"pot": 0.5, "check": 0.5}

    found = profile(Textbook, "river-textbook", 8000).agents[0]
    bluffs = found.river_bluffs["all"]
    low, high = bluffs.interval()
    assert bluffs.share == pytest.approx(1 / 3, abs=0.04)
    assert (low, high) == pytest.approx(
        binomtest(round(bluffs.share * bluffs.count), bluffs.count).proportion_ci(), abs=0.002
    )
    assert (found.preflop, list(found.postflop), found.warnings) == ({}, ["river"], ())


def test_starting_hands_go_by_the_ranges_percentages():
    best = Range("15%")

    class Nit:
        def decide(self, view):
            return "call" if view.hole in best or not view.to_call else "fold"

    ranks = profile(Nit, hands=400).agents[0].preflop["first in"]["rank"]
    assert [mix.calls for name, mix in ranks.items() if name != "all"] == [1, 1, 0, 0, 0, 0]


def test_tracker_statistics_are_from_its_own_play():
    maniac, caller = profile(["maniac", "call"], hands=400, players=4).agents
    assert (maniac.summary["vpip"].share, maniac.summary["opens"].share, caller.summary["pfr"].share) == (1, 1, 0)
    assert (caller.summary["vpip"].share, caller.summary["limps"].share) == (0.75, 1)
    assert maniac.summary["continuation_bets"].share == 1
    assert caller.summary["continuation_bets"].share is None


@pytest.mark.parametrize("game", ["plo", "big-o"])
def test_the_nuts_by_brute_force(game):
    rules, holes, boards, expected = Rules.preset(game), [], [], []
    for seed in range(150):
        deck = random.Random(seed).sample(range(52), 52)
        hole, board, rest = np.split(deck, [rules.hole_cards, rules.hole_cards + 3 + seed % 3])
        holes.append(card_set(hole.tolist()))
        boards.append(card_set(board.tolist()))
        rivals = np.max([rank_hand(card_set(two), boards[-1]) for two in combinations(rest.tolist(), 2)], axis=0)
        expected.append(bool((rank_hand(holes[-1], boards[-1]) >= rivals)[: 1 + rules.hi_lo].all()))
    assert any(expected)
    assert Strengths.of(rules, np.array(holes), np.array(boards)).nuts.tolist() == expected


@pytest.mark.parametrize(
    ("game", "hole", "board", "kind"),
    [
        ("plo8", "AsKs2d9c", "3s4s8sJhQd", "the nuts"),
        ("plo8", "AsKsTd9c", "3s4s8sJhQd", "nut high"),
        ("plo8", "AsKsTd9c", "3s4s9sJhQd", "the nuts"),
        ("plo8", "Ad2cTd9c", "3s4s8sJhKd", "nut low"),
        ("plo8", "Ad2cTd9c", "7s6sKh", "draw"),
        ("plo", "AsKsTd9c", "3s4s8sJhQd", "the nuts"),
        ("plo", "AsKd6d7c", "3s4s8sJsQs", "weak"),
        ("plo", "As5s2d2c", "Ks9s7h", "draw"),
        ("plo", "9d9c2d3c", "Ks9s4h", "strong"),
    ],
)
def test_kinds_after_the_flop(game, hole, board, kind):
    rules = Rules.preset(game)
    groups = by_strength(Strengths.of(rules, cards(hole), cards(board)), rules.hi_lo)
    assert [name for name, group in groups.items() if group[0]] == [kind], evaluate(hole, board)


def test_shapes_before_it():
    high = {"AsAh7d2c": "A-A", "KsKhKd2c": "trips", "9s8h7d5c": "rundown", "As8s3d3c": "suited ace"}
    hi_lo = {"AsAh3d2c": "A-A", "As2h9dKc": "A-2", "KsQhJdTc": "four high cards", "Ks9h8d2c": "the rest"}
    for game, shapes in (("plo", high), ("plo8", hi_lo)):
        groups = by_shape(Rules.preset(game), cards(*shapes))
        assert all(groups[shape][place] for place, shape in enumerate(shapes.values()))


@pytest.mark.parametrize("game", [*GAMES, *SPOTS])
def test_every_game_at_awkward_tables(game):
    rules = real_table_rules(game, random.Random(game)) if game in GAMES else Rules.preset(game)
    found = json.loads(json.dumps(profile("random", rules, 120).to_dict(), allow_nan=False))["agents"][0]
    tables = [*found["preflop"].values(), *(face for street in found["postflop"].values() for face in street.values())]
    assert found["postflop"]
    for mix in (mix for table in tables for breakdown in table.values() for mix in breakdown.values()):
        assert mix["folds"] + mix["checks"] + mix["calls"] + mix["raises"] == pytest.approx(1, abs=1e-4)
    for example in filter(None, (warning["example"] for warning in found["warnings"])):
        assert len(example["hole"]) == 2 * rules.hole_cards


def test_the_seed_fixes_it_and_a_neighbour_changes_nothing():
    alone, beside, other = (
        profile(agents, hands=300, seed=seed).agents[-1]
        for agents, seed in (("equity", 4), (["tight", "equity"], 4), ("equity", 5))
    )
    assert alone == beside != other


def test_memory_starts_afresh_in_each_session():
    def folds(session_hands):
        return profile(Tilter, hands=800, session_hands=session_hands).agents[0].preflop["first in"]["position"]["all"]

    assert folds(5).folds == 0
    assert folds(20).folds == pytest.approx(0.75, abs=0.06)


def test_a_function_a_program_and_search(tmp_path):
    program = tmp_path / "bot.py"
    program.write_text("import sys\nfor line in sys.stdin:\n    if '\"decide\"' in line: print('call', flush=True)")
    named = profile("call", hands=60).agents[0]
    for caller in profile([lambda _: 1, f"exec:{sys.executable} {program}"], hands=60).agents:
        assert (caller.preflop, caller.postflop) == (named.preflop, named.postflop)
    assert profile("search", hands=12).agents[0].postflop["river"]


def test_a_failing_bot_is_traced_to_a_decision_that_can_be_set_up_again():
    class Slipper:
        def decide(self, view):
            return "check" if view.street == "turn" else "call"

    with pytest.raises(AgentError, match=r"illegal move 'check'.*It was the .* after \"[^\"]* b\d+\": \d+ to call"):
        profile(Slipper, hands=50)
    warnings = profile(Slipper, hands=50, on_illegal="check-or-fold").agents[0].warnings
    example = next(warning.example for warning in warnings if warning.name == "illegal_moves")
    hand = Hand("plo", seed=0, board=example.board)
    for move in example.actions.replace("/", "").split():
        hand.apply(move)
    assert (hand.street, hand.pot, hand.to_call) == ("turn", example.pot, example.to_call)


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [([], {}, "one agent, or two"), (["call"] * 3, {}, "not 3"), ("call", {"hands": 0}, "hands"), (7, {}, "an agent")],
)
def test_wrong_input(agents, options, message):
    with pytest.raises(ValueError, match=message):
        profile(agents, **options)
