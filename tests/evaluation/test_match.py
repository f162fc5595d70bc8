import collections
import csv
import dataclasses
import json
import math
import tracemalloc

import numpy as np
import pytest

from omaha_agents import load, match
from omaha_agents.evaluation import write_csv
from omaha_agents.play.positions import position_names
from omaha_env import ActionMenu, Hand, Rules, phh
from tests.evaluation.bots import SHORT, Plodder, Weathervane, pair_raiser


@pytest.mark.parametrize("raw", [False, True])
def test_walks_are_counted(raw):
    winner, loser = match(["maniac", "fold"], hands=1000, raw=raw).agents
    assert (winner.bb_per_100, winner.ci95, loser.bb_per_100) == (75, 0, -75)
    assert {name: rate.bb_per_100 for name, rate in loser.positions.items()} == {"BTN": -50, "BB": -100}


def test_an_agent_draws_with_itself():
    result = match(["equity", "Equity"], hands=200)
    assert [(agent.name, agent.label) for agent in result.agents] == [("equity", "equity"), ("equity", "equity (2)")]
    assert result.agents[0].bb_per_100 == result.agents[0].ci95 == 0


@pytest.mark.parametrize(("agents", "players", "seats"), [(2, 6, 6), (2, 3, 3), (3, None, 3), (3, 5, 5), (4, 10, 10)])
def test_each_agent_has_each_seat_once_in_a_deal(agents, players, seats, tmp_path):
    names = ["call", "random", "maniac", "fold"][:agents]
    result = match(names, hands=2 * agents, players=players, save_hands=tmp_path / "hands.phhs")
    deal = list(phh.read(tmp_path / "hands.phhs"))[:agents]
    assert result.settings.rules.players == seats
    assert len({(replay.hand.holes, replay.hand.button) for replay in deal}) == 1
    assert all(sorted(sitters) == sorted(names) for sitters in zip(*(replay.names for replay in deal), strict=True))
    assert sum(agent.bb_per_100 for agent in result.agents) == pytest.approx(0, abs=1e-8)


def test_raw_deals_are_independent(tmp_path):
    match(["call", "call"], hands=20, raw=True, save_hands=tmp_path / "hands.phhs")
    assert len({frozenset(replay.hand.holes) for replay in phh.read(tmp_path / "hands.phhs")}) == 20


@pytest.mark.parametrize(
    ("agents", "asked", "played"), [(2, 1, 2), (2, 2, 2), (2, 4, 4), (3, 100, 102), (2, 4100, 4100)]
)
def test_hands_are_whole_deals_and_few_give_finite_figures(agents, asked, played):
    result = match(["call", "random", "maniac"][:agents], hands=asked, reruns=False)
    assert result.hands == result.curve.hands[-1] == played
    assert all(0 < agent.ci95 < math.inf for agent in result.agents)
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_seed_fixes_the_result():
    first, again, other = (match(["random", pair_raiser], hands=40, seed=seed).to_dict() for seed in (1, 1, 2))
    assert first == again
    assert first["agents"] != other["agents"]


def count_by_hand(replays, name):
    """The figures of one agent, from whole hands in the plainest way."""
    count, chips = collections.Counter(), []
    for replay in replays:
        hand, seat = replay.hand, replay.names.index(name)
        chips.append(hand.payoffs[seat])
        early = [move.kind for move in hand.actions if move.seat == seat and move.street == "preflop"]
        late = [move.kind for move in hand.actions if move.seat == seat and move.street != "preflop"]
        count["decided"] += bool(early)
        count["vpip"] += "call" in early or "raise" in early
        count["pfr"] += "raise" in early
        raises = [place for place, move in enumerate(hand.actions) if (move.street, move.kind) == ("preflop", "raise")]
        for place, move in enumerate(hand.actions):
            if (move.seat, move.street) == (seat, "preflop") and sum(each < place for each in raises) == 1:
                count["chances"] += replay.at(place).hand.raise_range is not None
                count["3bet"] += move.kind == "raise"
        count["bets"] += late.count("bet") + late.count("raise")
        count["calls"] += late.count("call")
        count["folds"] += late.count("fold")
        count["flops"] += "fold" not in early and len(hand.board) >= 3
        if seat in hand.showdown_order:
            taken = sum(pot.high.get(seat, 0) + pot.low.get(seat, 0) for pot in hand.pots)
            reach = sum(pot.amount for pot in hand.pots if seat in pot.eligible)
            count["shown"] += 1
            count["won"] += taken > 0
            count["all"] += taken == reach
            count["quarter"] += taken in (reach // 4, -(-reach // 4))
    return count, chips


@pytest.mark.parametrize("raw", [False, True])
def test_figures_agree_with_the_saved_hands(raw, tmp_path):
    rules = Rules.preset("plo8", players=3, stacks=[200, 40, 90], big_blind_ante=2)
    result = match(["equity", "random", "tight"], rules, 300, raw=raw, save_hands=tmp_path / "hands.phhs")
    replays = list(phh.read(tmp_path / "hands.phhs"))
    assert len(replays) == 300
    assert result.decisions == sum(len(replay.hand.actions) for replay in replays)
    pots = sorted((sum(pot.amount for pot in replay.hand.pots) for replay in replays), reverse=True)
    assert [pot.pot for pot in result.largest_pots] == pots[:10]
    for agent in result.agents:
        count, chips = count_by_hand(replays, agent.name)
        deals = np.reshape(chips, (-1, 3)).mean(axis=1) * 100 / rules.big_blind
        assert agent.counted.bb_per_100 == pytest.approx(deals.mean())
        assert agent.counted.ci95 == pytest.approx(1.9842 * deals.std(ddof=1) / 10, rel=1e-4)
        assert np.mean([rate.bb_per_100 for rate in agent.positions.values()]) == pytest.approx(agent.bb_per_100)
        assert dataclasses.asdict(agent.statistics) == {
            "vpip": count["vpip"] / count["decided"],
            "pfr": count["pfr"] / count["decided"],
            "three_bet": count["3bet"] / count["chances"],
            "aggression_factor": count["bets"] / count["calls"],
            "aggression_frequency": count["bets"] / (count["bets"] + count["calls"] + count["folds"]),
            "went_to_showdown": count["shown"] / count["flops"],
            "won_at_showdown": count["won"] / count["shown"],
            "scoops": count["all"] / count["shown"],
            "quarters": count["quarter"] / count["shown"],
        }


def test_positions_have_the_names_that_players_use():
    assert position_names(Rules(players=4)) == ("BTN", "SB", "BB", "UTG")
    assert position_names(Rules(players=6)) == ("BTN", "SB", "BB", "UTG", "HJ", "CO")
    assert position_names(Rules(players=9)) == ("BTN", "SB", "BB", "UTG", "UTG+1", "UTG+2", "LJ", "HJ", "CO")
    folder = match(["fold", "maniac"], hands=40, players=4, raw=True).agents[0]
    assert [rate.bb_per_100 for rate in folder.positions.values()] == [0, -50, -100, 0]


def test_the_largest_pots_replay_from_their_json():
    saved = json.loads(json.dumps(match(["tight", "random"], "nlo8", 100).to_dict()))
    for pot in saved["largest_pots"]:
        hand = Hand(
            Rules.from_dict(saved["settings"]["rules"]),
            seed=0,
            button=pot["button"],
            holes=pot["holes"],
            board=pot["board"],
        )
        for move in pot["moves"]:
            if move["kind"] in ("bet", "raise"):
                hand.raise_to(move["amount"])
            else:
                hand.fold() if move["kind"] == "fold" else hand.check_or_call()
        assert list(hand.payoffs) == pot["payoffs"]


def test_a_long_match_has_a_short_even_curve_and_flat_memory():
    def play(hands):
        tracemalloc.start()
        result = match(["call", "random"], hands=hands, raw=True)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result, peak

    (_, short_peak), (result, long_peak) = play(12_000), play(120_000)
    assert long_peak < 1.2 * short_peak
    curve, first = result.curve, result.agents[0]
    assert len(curve.hands) < 600
    assert 0 < np.diff(curve.hands).min() <= np.diff(curve.hands).max() < 1500
    assert curve.winnings[0][-1] == pytest.approx(first.bb_per_100 * 1200, abs=0.01)
    assert curve.ci95[0][-1] == pytest.approx(first.ci95 * 1200, abs=0.01)


def test_precision_stops_at_the_first_chunk_that_reaches_it():
    def play(**options):
        return match([Weathervane, Plodder], SHORT, raw=True, **options)

    result = play(precision=6)
    assert result.agents[0].ci95 <= 6 < play(hands=result.hands - 4096).agents[0].ci95
    assert result.agents == play(hands=result.hands).agents
    assert play(precision=1e6).hands == 8192
    assert play(precision=0.01, hands=500).hands == 500


def test_an_agent_with_a_menu_of_its_own_meets_any_other():
    exact = load("random", SHORT, menu=ActionMenu(SHORT, exact=True))
    result = match(["equity", exact], SHORT, 400)
    assert result.agents[0].bb_per_100 > result.agents[0].ci95
    assert result.agents == match([load("equity", SHORT), exact], SHORT, 400).agents


def test_names_stay_text_in_csv(tmp_path):
    names = ['=HYPERLINK("x")', " @sum", "-1+1", 'plain, "quoted"\nnäme']
    result = match(dict(zip(names, ["call", "fold", "maniac", "random"], strict=True)), hands=40)
    write_csv(result, tmp_path / "match.csv")
    with (tmp_path / "match.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [*(f"'{name}" for name in names[:3]), names[3]]
    assert [float(row["bb_per_100"]) for row in rows] == [agent.bb_per_100 for agent in result.agents]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agents": "call"}, "must be a list"),
        ({"agents": ["call"]}, "2 to 10 agents, not 1"),
        ({"agents": ["call"] * 11}, "2 to 10 agents, not 11"),
        ({"agents": ["call"] * 3, "players": 2}, "3 agents do not fit 2 seats"),
        ({"agents": ["call", "tigth"]}, "did you mean 'tight'"),
        ({"agents": ["call", load("call", "plo8")]}, "made for 2 seats of pot-limit Omaha hi-lo"),
        ({"hands": 0}, "hands must be a whole number from 1"),
        ({"hands": 10**11}, "10,000,000,000"),
        ({"precision": 0}, "precision must be"),
        ({"precision": math.nan}, "precision must be"),
        ({"precision": 1e-300, "raw": True}, "more than the limit"),
        ({"workers": 0}, "workers must be a whole number from 1 to 256"),
        ({"ray": 3}, "ray must be"),
        ({"seed": -1}, "seed must be"),
        ({"checkpoint": "a", "save_hands": "b"}, "cannot be saved"),
    ],
)
def test_wrong_input_is_refused_with_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        match(**{"agents": ["call", "random"]} | options)
