"""What the replayer is told of a hand."""

import itertools
import random

import pytest

from omaha_agents.reports.replays import replay_of
from omaha_agents.reports.snapshots import snapshots_of
from omaha_env import SPOTS, Hand, Rules
from omaha_env.game.moves import KINDS
from tests.support import GAMES, play, play_out, random_move, real_table_rules


def log(snapshots):
    return [(line.seat, line.text) for snapshot in snapshots for line in snapshot.lines]


def chips(snapshot):
    return sum(snapshot.stacks) + sum(snapshot.bets) + sum(amount for _, amount in snapshot.pots) + snapshot.rake


@pytest.mark.parametrize("game", GAMES)
def test_snapshots_follow_the_engine_and_keep_every_chip(game):
    rng = random.Random(game)
    for seed in range(12):
        rules = real_table_rules(game, rng)
        hand, before_moves = Hand(rules, seed, rng.randrange(rules.players)), []
        while not hand.is_over:
            before_moves.append((hand.actor, hand.pot, hand.stacks, hand.bets, hand.board))
            random_move(hand, rng)
        snapshots = snapshots_of(hand, str)
        assert before_moves == [
            (
                move.lines[0].seat,
                chips(snapshot) - sum(snapshot.stacks),
                snapshot.stacks,
                snapshot.bets,
                snapshot.boards[0],
            )
            for snapshot, move in itertools.pairwise(snapshots)
            if move.kind in KINDS
        ]
        assert {chips(snapshot) for snapshot in snapshots} == {sum(hand.starting_stacks)}
        assert all(amount > 0 for snapshot in snapshots for _, amount in snapshot.pots)
        unpaid = next(snapshot for snapshot, then in itertools.pairwise(snapshots) if then.kind == "award")
        if not any(unpaid.bets):
            assert [amount for _, amount in unpaid.pots] == [pot.amount for pot in hand.pots if pot.amount]
        last = snapshots[-1]
        assert (last.stacks, last.boards, last.pots, last.rake) == (hand.stacks, hand.boards, (), hand.rake)
        assert set(last.out) == set(range(rules.players)) - set(hand.live)


@pytest.mark.parametrize("spot", SPOTS)
def test_a_spot_opens_with_its_chips_and_board(spot):
    hand = play_out(Hand(Rules.preset(spot), seed=0), random.Random(spot))
    snapshots = snapshots_of(hand, str)
    assert {chips(snapshot) for snapshot in snapshots} == {sum(hand.starting_stacks)}
    assert snapshots[-1].boards == hand.boards


def test_side_pots_halves_rake_and_a_returned_bet_are_told():
    rules = Rules(3, "no-limit", hi_lo=True, stacks=[20, 50, 200], ante=1, rake=0.05, rake_cap=3)
    hand = Hand(rules, seed=0, button=2, holes=["AhKhQsJs", "As2sTdTc", "7d7cKdQc"], board="3h4h8h9cJd")
    snapshots = snapshots_of(play(hand, "r199 c c"), str)
    assert log(snapshots) == [
        (None, "Preflop"),
        (None, "Each player posts an ante of 1"),
        (0, "posts a small blind of 1"),
        (1, "posts a big blind of 2"),
        (2, "raises to 199 and is all-in"),
        (0, "calls 18 and is all-in"),
        (1, "calls 47 and is all-in"),
        (2, "takes back 150, uncalled"),
        *[(2, "shows"), (0, "shows"), (1, "shows"), (None, "Flop"), (None, "Turn"), (None, "River")],
        (2, "has a pair of sevens; no low"),
        (0, "has a flush, ace high; no low"),
        (1, "has a pair of tens; a low of 8-4-3-2-A"),
        (None, "The house takes a rake of 3"),
        (0, f"wins {hand.pots[0].high[0]} from the main pot for high with a flush, ace high"),
        (1, f"wins {hand.pots[0].low[1]} from the main pot for low with 8-4-3-2-A"),
        (1, f"wins {hand.pots[1].high[1]} from side pot 1 for high with a pair of tens"),
        (1, f"wins {hand.pots[1].low[1]} from side pot 1 for low with 8-4-3-2-A"),
        *[(None, "Result"), (0, f"is up {hand.payoffs[0]}"), (1, f"is up {hand.payoffs[1]}"), (2, "is down 50")],
    ]
    assert next(snapshot.pots for snapshot in snapshots if snapshot.kind == "return") == (
        ("Main pot", 60),
        ("Side pot 1", 60),
    )
    assert snapshots[-1].halves == (("high",), ("high", "low"), ())
    assert set(snapshots[-2].playing) == {"As", "2s", "3h", "4h", "8h"}


def test_a_chop_breaks_even():
    hand = Hand(Rules(betting="no-limit"), seed=0, holes=["AhKh2c3c", "AdKd2s3s"], board="QcJsTh7d7h")
    snapshots = snapshots_of(play(hand, "r200 c"), str)
    assert (0, "wins 200 with a straight, ace high, in a tie") in log(snapshots)
    assert (snapshots[-1].stacks, snapshots[-1].pots, snapshots[-1].notes) == ((200, 200), (), ("even", "even"))


def test_each_board_is_dealt_and_paid():
    hand = Hand(Rules(betting="no-limit"), seed=0, button=0, holes=["AhAd2c3c", "KhKd2s3s"], board="QcJs8h7d7h")
    play(hand, "c c r198 c").run_out(2, ["Ks4d"])
    snapshots = snapshots_of(hand, str)
    assert snapshots[-1].boards == hand.boards
    assert (None, "Turn on board 2") in log(snapshots)
    assert (0, "wins 200 on board 1 with two pair, aces and sevens") in log(snapshots)
    assert (1, "wins 200 on board 2 with three of a kind, kings") in log(snapshots)
    assert {chips(snapshot) for snapshot in snapshots} == {400}


def test_straddles_and_posts_are_told():
    rules = Rules(5, straddle=4, big_blind_ante=2, posts=[0, 0, 0, 2, 0], dead_posts=[0, 0, 0, 1, 0], cash_drop=10)
    snapshots = snapshots_of(play(Hand(rules, seed=0, button=4), "f f f f"), str)
    told = {"a straddle of 4", "a big-blind ante of 2", "a live blind of 2", "a dead blind of 1"}
    assert told <= {text.removeprefix("posts ") for _, text in log(snapshots)}
    assert {chips(snapshot) for snapshot in snapshots[1:]} == {1010}


def test_a_record_that_pays_less_than_the_rules_still_adds_up():
    hand = play(Hand(Rules(), seed=0, button=0), "r6 c r12 f")
    table = replay_of(hand, "ab", move=2, in_big_blinds=True, net=[-6, 5.5]).table
    opening, record, result = (table["snapshots"][step] for step in (table["opening"], -2, -1))
    assert opening["lines"][0].text == "bets 6"
    assert [line.text for line in record["lines"]] == ["By the record, the house takes 0.25", "gets 0.25 less"]
    assert (result["stacks"], result["rake"], result["notes"]) == ((194, 205.5), 0.5, ("net -3", "net +2.75"))


@pytest.mark.parametrize(
    ("holes", "board", "words"),
    [
        (["AhKh7d7c", "AdJd7h7s"], "AsQd8c5h2s", "a pair of aces, king kicker"),
        (["AhJh3d3c", "AdTd3h3s"], "AsKd8c6h2s", "a pair of aces, king-jack kickers"),
        (["AhQh3d3c", "AdQd3h3s"], "AsKd8c6h2s", "a pair of aces, in a tie"),
        (["Qh2h3d3c", "Jh4h5d5s"], "AhKh8h9c9s", "a flush, ace-king-queen high"),
        (["Kh8h3d2c", "KdQdJhJs"], "KsKc8c6h2s", "a full house, kings full of eights"),
    ],
)
def test_a_showdown_names_the_kicker_that_decides_it(holes, board, words):
    hand = play(Hand("plo", holes=holes, board=board), "c c " * 4)
    award = next(each for each in snapshots_of(hand, str) if each.kind == "award").lines[0]
    assert award.text.endswith(f"with {words}") and len(award.cards) == 5
