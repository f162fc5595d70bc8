"""Whole ranges at a decision, beside the same worked out hand by hand."""

import itertools
import math
import random

import numpy as np
import pytest

from omaha_agents import Agent, advise, load
from omaha_agents.advice.explorer import Explorer
from omaha_agents.belief.draws import HandsOnBoard
from omaha_env import Hand, Range, Rules, equity, evaluate
from omaha_env.cards import CARD_NAMES, card_set, names_in, parse_cards
from omaha_env.game.opening import opening_of


class Aces(Agent):
    """It makes the largest raise with two aces, half the time with one, and otherwise calls."""

    plain = True

    def probabilities(self, observations, masks):
        aces = observations[:, self.layout.slices["hole"]][:, 12::13].sum(axis=1).clip(0, 2)
        out, largest = np.zeros(masks.shape), masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        out[np.arange(len(out)), largest] = aces / 2
        out[:, 1] += 1 - aces / 2
        return out


def as_set(cards):
    return card_set(parse_cards(cards))


def test_a_small_spot_is_exact():
    rules = Rules.preset("small-turn")
    agent, hand = load("equity", rules), Hand(rules, 0).after("x")
    view = Explorer(agent).view(hand)

    def chances(before, hole):
        advice = advise(agent, rules, hole=hole, actions=before, samples=1, seconds=0)
        return np.array([choice.probability for choice in advice.choices])

    first, second = ([names_in(held) for held in opening_of(rules).holdings(place)[0].tolist()] for place in (0, 1))
    assert view.sample is None and view.mix == pytest.approx(np.mean([chances("x", hole) for hole in second], axis=0))
    for groups in view.sortings.values():
        assert sum(group.share * np.array(group.mix) for group in groups) == pytest.approx(view.mix)

    checks, won, total = {hole: chances("", hole)[0] for hole in first}, 0, 0
    for ours, theirs in itertools.product(first, second):
        rivers = {"4h", "8d", "7d", "2s"} - {*ours, *theirs}
        for river in rivers if not {*ours} & {*theirs} else ():
            mine, other = (evaluate(hole, (*hand.board, river)).high for hole in (ours, theirs))
            won += checks[ours] / len(rivers) * (np.sign(mine - other) + 1) / 2
            total += checks[ours] / len(rivers)
    assert view.seats[0].combos == pytest.approx(sum(checks.values()))
    assert [seat.equity.mean for seat in view.seats] == pytest.approx([won / total, 1 - won / total], abs=0.015)


def test_a_sampled_range_follows_bayes_and_a_narrow_filter_gets_its_own_hands():
    explorer, hand = Explorer(Aces("plo")), Hand("plo", board="Ts9s3h").after("pot", "call", "check")
    one, more = 4 * math.comb(45, 3) / 2, Range("AA").holdings(as_set("Ts9s3h"))[1].sum()
    view = explorer.view(hand, only="AAKK", hole="AsKsQdJd")
    assert view.seats[1].combos == pytest.approx(one + more, rel=0.03)
    assert view.mix[-1] == pytest.approx((one / 2 + more) / (one + more), abs=0.01)
    assert view.filtered.share == pytest.approx(36 / (one + more), rel=0.03) and view.filtered.mix[-1] == 1
    assert [group.name for group in view.sortings["made hand"]] == ["overpair"]
    assert (view.hand.share, view.hand.mix[-1], view.notes) == (0.5, 0.5, [])
    assert explorer.view(hand.with_cards(board="Ts9s3h"), "AAKK", "AsKsQdJd") == view

    outside = explorer.view(hand, only="2345", hole="2c3c4c5c")
    assert (outside.filtered, outside.hand.share, outside.hand.mix[0]) == (None, 0, 1) and "No hand" in outside.notes[0]
    assert "counts as 6" in explorer.view(Hand("plo").after("min")).notes[0]
    slipped = explorer.view(hand, only="AA,", hole="TsKsQdJd")
    assert (slipped.mix, slipped.filtered, slipped.hand) == (view.mix, None, None)
    assert "character 4" in slipped.mistakes[0] and "Ts is repeated" in slipped.mistakes[1]


def test_a_rare_kind_has_as_sure_an_equity_as_a_common_one():
    kinds = Explorer(load("call", "plo")).view(Hand("plo", board="Ts9s3h").after("c", "x")).sortings["made hand"]
    top_set = equity(["TT", None], "Ts9s3h").shares[0]
    assert kinds[0].name == "top set" and kinds[0].equity == pytest.approx(top_set, abs=0.025)
    assert sum(kind.share * kind.equity for kind in kinds) == pytest.approx(0.5, abs=0.015)


def test_a_move_that_is_never_made_leaves_the_range_and_any_amounts_become_a_few_sizes():
    view = Explorer(load("call", "plo")).view(Hand("plo").after("pot"))
    assert view.seats[1].combos == pytest.approx(math.comb(52, 4)) and "never makes" in view.notes[0]

    class Sizer:
        def decide(self, view):
            return f"raise {4 + sum(parse_cards(view.hole)) % 50}"

    view = Explorer(load(Sizer(), "nlo")).view(Hand("nlo"))
    assert len(view.moves) == 9 and sum(view.mix[2:]) == pytest.approx(1) and min(view.mix[2:]) > 0.08


def test_work_that_is_stopped_can_be_taken_up_again_and_memory_is_refused():
    explorer, hand, shares = Explorer(Aces("plo")), Hand("plo").after("pot"), []

    def leave(share):
        if share > 0.7:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        explorer.view(hand, progress=leave)
    assert explorer.view(hand, progress=shares.append) == Explorer(Aces("plo")).view(hand)
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    with pytest.raises(ValueError, match="has memory"):
        Explorer(load("adaptive", "plo"))


@pytest.mark.parametrize(
    ("board", "hole", "made", "draw", "low"),
    [
        ("Ts9s3h", "AsKsQdJd", "no pair", "flush and straight draw", "no low"),
        ("Ts9s3h", "KhQcJd2d", "no pair", "wrap, 9+ outs", "no low"),
        ("Ts9s3h", "TcThAs2d", "top set", "no draw", "no low"),
        ("As7s3h", "Ks2s4d9c", "no pair", "nut flush draw", "nut low"),
        ("Kd7s3h", "AcAd2c8h", "overpair", "no draw", "nut low draw"),
        ("8d7s6h", "Tc9c2d2h", "top straight", "no draw", "no low"),
        ("8d7s6h", "9c5c4d8h", "lower straight", "no draw", "other low"),
        ("Ah7h3h", "Kh2hQcQd", "nut flush", "no draw", "no low"),
        ("KdKs5h", "Ac5cQdJh", "two pair", "no draw", "no low"),
        ("KdKs5h5c", "Ac9cQdJh", "the board's pair", "no draw", "no low"),
    ],
)
def test_hands_get_the_names_that_players_use(board, hole, made, draw, low):
    hands = HandsOnBoard(Rules(hi_lo=True), np.array([as_set(hole)]), as_set(board))
    sortings = hands.by_made_hand(), hands.by_draw(), hands.by_low()
    assert [name for kinds in sortings for name, members in kinds.items() if members[0]] == [made, draw, low]


def test_draws_are_those_that_the_next_card_can_complete():
    rng = random.Random(0)
    for _ in range(150):
        rng.shuffle(deck := list(CARD_NAMES))
        hole, board = deck[:5], deck[5 : 5 + rng.choice([3, 4])]
        hands = HandsOnBoard(Rules(hole_cards=5, hi_lo=True), np.array([as_set(hole)]), as_set(board))
        draw, low = (next(name for name in kinds if kinds[name][0]) for kinds in (hands.by_draw(), hands.by_low()))
        now, ends = evaluate(hole, board), [evaluate(hole, [*board, card]) for card in deck[5 + len(board) :]]
        assert ("draw" in low) == (not now.low and any(end.low for end in ends))
        assert (low in ("nut low", "other low")) == bool(now.low)
        if now.category in ("high card", "pair"):
            outs = sum(end.category == "straight" for end in ends)
            assert ("flush" in draw) == any("flush" in end.category for end in ends)
            assert "flush" in draw or draw.startswith(["no", "gutshot", "straight", "wrap"][min(-(-outs // 4), 3)])
