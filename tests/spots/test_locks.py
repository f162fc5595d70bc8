"""Locked decisions, and each hand's strategy and values."""

import csv

import numpy as np
import pytest

from omaha_agents import exploit, load, solve, strategy
from omaha_env import Hand, Rules
from tests.spots.support import answers, deals, left_to_come, spot
from tests.support import omaha_here

RANGES = "AhKh3d3c,QsQd5c4c@40,8d8c6s5s", "JsTs6d6c,9d9c4d5d,Kh8d4h3s@70"
TURN = spot("Qh7h2c9s", *RANGES, actions="r6 c / x x", bet_cap=1, to_come="8d4hKc", stacks=9, rake=0.1)
MERGED = spot("Kh9h5c2dJh", "AAQQ,8876", "AhQhTT,5544", bet_cap=1, stacks=9)
THREE = spot(
    "Qh7h2c9s3h", *RANGES, "AsAd8c7c,KsKd5c2d", actions="c c x / x x x / x x x", bet_cap=1, players=3, stacks=4
)


def value(agent, hand, seat, board):
    """What the seat wins if the agent plays on. Only `board` has been dealt for real."""
    if len(hand.board) > len(board):
        boards = [(*board, card) for card in left_to_come(hand.rules, hand.holes, board)]
        return np.mean([value(agent, hand.with_cards(hand.holes, each), seat, each) for each in boards])
    if hand.is_over:
        return hand.payoffs[seat]
    return sum(chance * value(agent, hand.after(move), seat, board) for move, chance in answers(agent, hand).items())


@pytest.mark.parametrize(
    ("rules", "actions", "come"), [(TURN, "x", ()), (TURN, "x x b2", ("8d",)), (THREE, "x b2", ())]
)
def test_strategies_shares_and_values_are_those_of_playing_it_out(rules, actions, come, tmp_path):
    run = solve(rules, tmp_path, steps=10)
    found, agent = strategy(run, actions, come), load(run, rules)
    masses, wins = np.zeros((2, len(found.hands))), np.zeros(found.values.shape)
    for holes, chance in deals(rules).items():
        left = left_to_come(rules, holes, ())
        if not {*come} <= {*left}:
            continue
        hand, reach = Hand(rules, seed=0, holes=holes, board=found.board), np.ones(rules.players)
        for written in actions.split():
            reach[hand.actor] *= answers(agent, hand).get(hand.after(written).actions[-1], 0)
            hand.apply(written)
        row, seat, moves = found.hands.index("".join(holes[hand.actor])), hand.actor, agent.menu.legal_moves(hand)
        weight = chance / len(left) ** len(come) * np.delete(reach, seat).prod()
        masses[:, row] += weight, weight * reach[seat]
        wins[row] += [
            weight * (value(agent, hand.after(each), seat, found.board) + hand.invested[seat])
            for each in moves.values()
        ]
        assert found.probabilities[row] == pytest.approx(
            [answers(agent, hand).get(each, 0) for each in moves.values()], abs=1e-6
        )
    assert found.moves == tuple(map(str, moves.values()))
    assert found.values == pytest.approx(wins / masses[0, :, None], abs=1e-4)
    assert found.shares == pytest.approx(masses[1] / masses[1].sum(), abs=1e-6)


def test_a_bluff_catcher_that_is_locked_to_fold_too_much_is_always_bluffed(tmp_path):
    locks = [{"actions": "x pot", "play": {"fold": 0.7, "call": 0.3}}, {"actions": "x b2", "play": "call"}]
    run = solve("river-textbook", tmp_path, pot_fractions=[], locks=locks, target=0.01)
    assert run.nearness == 1 and strategy(run, "x b12").probabilities[0] == pytest.approx([0.7, 0.3], abs=1e-5)
    first = strategy(run, "x")
    bluff = first.values[:, -1].argmin()
    assert first.probabilities[bluff, -1] > 0.99 and first.values[bluff, -1] == pytest.approx(
        0.7 * 12 - 0.3 * 12, abs=1e-4
    )
    assert exploit(run, exact=True).percent_of_pot > 5
    assert solve(tmp_path, resume=True, target=0.005).config.locks == run.config.locks
    with pytest.raises(ValueError, match="other settings: locks"):
        solve(tmp_path, resume=True, locks=[])


def test_a_lock_holds_only_its_hands_on_its_board(tmp_path):
    locks = [{"actions": "x x", "board": "4h", "play": "min"}, {"actions": "x x", "hands": "QQ", "play": "check"}]
    run = solve(TURN, tmp_path, locks=locks)
    hearts, other = (strategy(run, "r6 c / x x / x x", board) for board in ("Qh7h2c9s4h", "Kc"))
    for found in hearts, other:
        assert found.probabilities[found.hands.index("QsQd5c4c"), 0] == pytest.approx(1)
    assert hearts.probabilities[:, 1].sum() == pytest.approx(2) and other.probabilities[:, 1].sum() < 1.9
    assert run.nearness == 1


def test_hands_that_are_solved_as_one_are_listed_and_locked_apart(tmp_path):
    merged = solve(MERGED, tmp_path / "merged", steps=20)
    lock = {"actions": "x b2", "hands": "AsAdQsQd", "play": "fold"}
    apart = solve(MERGED, tmp_path / "apart", steps=20, locks=[lock])
    assert load(merged, MERGED).policy.is_merged and not load(apart, MERGED).policy.is_merged
    one, other = strategy(merged, "x b2"), strategy(apart, "x b2")
    assert one.hands == other.hands and len(one.hands) == 36 + 6 * 16 and one.shares.sum() == pytest.approx(1)
    assert (one.values[:, 0] == pytest.approx(0, abs=1e-5)) and other.probabilities[
        other.hands.index("AsAdQsQd"), 0
    ] == 1


def test_the_command_locks_and_writes_a_decision(tmp_path):
    words = "solve", "river-textbook", "--out", tmp_path / "run", "--csv", (path := tmp_path / "after.csv"), "--at"
    result = omaha_here(*words, "x pot", "--lock", "=check", "--lock", "x = pot")
    assert "within the locks" in result.stdout, result.stderr
    (row,) = csv.DictReader(path.read_text().splitlines())
    found = strategy(tmp_path / "run", "x pot")
    assert (row["hand"], row["position"], row["value fold"]) == (found.hands[0], "big blind", "0")
    assert float(row["value call 12 (all-in)"]) == pytest.approx(found.values[0, 1])
    assert omaha_here("solve", tmp_path / "run", "--resume", *words[4:], "x b2").returncode == 0
    assert next(csv.DictReader(path.read_text().splitlines()))["value fold"] == ""  # nobody bets that
    path.write_text("my notes")
    assert "exists already" in omaha_here(*words, "x").stderr and path.read_text() == "my notes"


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ({"play": "bet 5"}, "lock 1: bet 5 is not among the solver's moves there, which are check, bet 2"),
        ({"actions": "b5", "play": "call"}, "bet 5 is not among"),
        ({"actions": "b2 f", "play": "call"}, "the hand is over"),
        ({"actions": "x x x x x x x x x", "play": "call"}, "no line from the spot's start"),
        ({"play": {"check": 0.5}}, "sum to 0.5"),
        ({"play": "x", "hands": "2222"}, "no hand of '2222'"),
        ({"play": "x", "hands": "*@50"}, "takes no weights"),
        ({"play": "x", "board": "8d"}, "by then 0 have come"),
        ({"play": "x", "actions": "x x", "board": "As"}, "cannot come"),
        ({"actions": "x"}, "number 1: the key 'play' is missing"),
        ({"play": "x", "hand": "AA"}, "did you mean 'hands'"),
        ({"play": {"x": 50}}, "play.x must be a number"),
        ("x", "must be a table"),
    ],
)
def test_a_wrong_lock_is_explained_and_writes_nothing(lock, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        solve(Rules.preset("small-turn"), tmp_path / "run", locks=[lock])
    assert not (tmp_path / "run").exists()


def test_what_has_no_answer_says_why(tmp_path):
    with pytest.raises(ValueError, match="only CFR can keep to locks"):
        solve("plo", tmp_path, locks=[{"play": "call"}])
    with pytest.raises(ValueError, match="needs the board's cards, such as Qh7h2c9s"):
        strategy(solve(TURN, tmp_path, steps=1), "x x")
    with pytest.raises(ValueError, match="no spot solved by CFR"):
        strategy(load("pretrained-v1", "plo").policy)
