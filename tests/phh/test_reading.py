"""One hand: what is accepted, and what each refusal says."""

from decimal import Decimal

import pytest

from omaha_env import phh
from tests.phh.support import DEAL, PREFLOP, RIVER, SHOWDOWN, hand_text, refusal, replayed, saved

HIDDEN_P3 = [*DEAL[:2], "d dh p3 ????????", *RIVER[3:]]
ALL_IN = {"starting_stacks": [7, 100, 100], "actions": PREFLOP}


def amounts(replay):
    return [str(stack * replay.unit) for stack in replay.hand.stacks]


def three_way_tie(**changes):
    """The button's raise is called by two of the same hand. The small blind folds."""
    deal = ["d dh p2 AsKs2c3c", "d dh p3 AhKh2d3d", "d dh p4 AdKd2h3h"]
    checks = ["p2 cc", "p3 cc", "p4 cc"]
    actions = [*deal, "p3 cc", "p4 cc", "p1 f", "p2 cc", "d db QcJdTh", *checks, "d db 7s", *checks, "d db 7c", *checks]
    stakes = {"antes": 0, "blinds_or_straddles": [2, 4], "min_bet": 4, "starting_stacks": [100] * 4}
    return stakes | {"actions": actions} | changes


def test_the_sample(tmp_path):
    replay = replayed(tmp_path, finishing_stacks=[119, 98, 83], players=["Ann", "Bo", ""], event="Friday")
    assert replay.hand.payoffs == (19, -2, -17)
    assert (replay.names, replay.checked, replay.unit, replay.fields["event"]) == (
        ("Ann", "Bo", "p3"),
        True,
        1,
        "Friday",
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"actions": RIVER},
        {"actions": [*RIVER, "p3 sm -", "p1 sm As Ah"]},
        {"actions": [*RIVER, "p1 sm AsAhKsKh", "p3 sm"]},
        {"actions": [*HIDDEN_P3, "p3 sm"]},
        {"actions": [*HIDDEN_P3, "p3 sm ????????", "p3 sm JhJsQhQs"]},
        {"actions": ["d dh p1 ????????", *RIVER[1:], "p3 sm"]},
        {"actions": SHOWDOWN[3:]},
        {"actions": ["", "# a remark", *(f"  {action.upper()}  # why" for action in SHOWDOWN)]},
        {"actions": ["d dh p1 A♠ A♥", "d dh p1 Ks,Kh", *(each.replace("Td", "10d") for each in SHOWDOWN[1:])]},
        {"variant": "po", "antes": 0, "blinds_or_straddles": [1, 2], "min_bet": 2.0},
        {"seats": [9, 12, 4], "seat_count": 12, "_notes": b"{ any = [1, 2] }", "time": b"12:30:00"},
        {"winnings": [36, 0, 0]},
        {"winnings": [0, 0, 0]},
    ],
)
def test_ways_to_write_the_same_hand(changes, tmp_path):
    replay = replayed(tmp_path, **changes)
    assert (replay.hand.stacks, replay.notes) == ((119, 98, 83), ())


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        (DEAL, "p1 cc", "out of turn: p3 is to act"),
        (DEAL, "p3 cbr 8", "must come to 4 to 7, not 8"),
        (DEAL, "p3 cbr 3.5", "must come to 4.00 to 7.00, not 3.50"),
        (DEAL, "p3 cbr 4,5", "not an amount"),
        (DEAL, "p3 cbr -4", "not an amount"),
        (DEAL, "p3 cbr nan", "not an amount"),
        (DEAL, "p3 cbr 1e999", "over the limit"),
        (DEAL, "p3 cbr 4.0000001", "more than 6 decimal places"),
        (DEAL, "p4 f", "this hand has p1 to p3"),
        (DEAL, "p3 raises", "not an action"),
        (DEAL, "p3 sd As", "no draws"),
        (DEAL, 7, "must be text"),
        (DEAL, "d db 2d6h9c", "no board card is due: p3 is to act"),
        (DEAL, "p3 sm", "the betting is not over"),
        (DEAL, "d dh p1 5c", "more than the 4 hole cards"),
        (DEAL[:2], "d dh p3 AsQhJsJh", "As has already been dealt"),
        (DEAL[:2], "d dh p3 QxQhJsJh", "not a card"),
        ([*DEAL[:2], "d dh p3 QsQh"], "p3 f", "p3 has 2 hole cards, not 4"),
        ([*DEAL[:2], "p3 f"], DEAL[2], "dealt before all else"),
        (PREFLOP, "p1 cc", "the flop must be dealt first"),
        (PREFLOP, "d db 2d6h9cTd", "the flop needs 3 of these 4 cards"),
        ([*DEAL, "p3 f", "p1 f"], "d db 2d6h9c", "the betting is over"),
        ([*DEAL, "p3 f", "p1 f"], "p2 cc", "the betting is over"),
        (RIVER, "p1 cc", "the betting is over"),
        (RIVER, "d db 5c", "only a hand that is all-in before the river is run again"),
        (RIVER, "p1 sm AsAhKsKd", "shows other cards than were dealt"),
        (HIDDEN_P3, "p3 sm TdQhJsJh", "Td has already been dealt"),
        ([*RIVER, "p1 sm"], "p3 sm", "p3 has the last claim"),
        ([*RIVER, "p1 sm"], "p1 sm AsAhKsKh", "already mucked"),
    ],
)
def test_a_bad_action_is_named(before, action, reason, tmp_path):
    error = refusal(tmp_path, actions=[*before, action])
    assert error.action == (len(before) + 1, str(action))
    assert reason in error.reason
    assert str(error).startswith(f'{tmp_path / "hand.phh"}, action {len(before) + 1} "{action}": ')


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"variant": "NT"}, "'NT' is not supported; the Omaha games are PO, PO/8"),
        ({"min_bet": None}, "min_bet is missing"),
        ({"min_bet": 4, "_omaha_env": b"{ format = 1, blinds = [1, 2] }"}, "min_bet that is not the big blind"),
        ({"min_bet": 6}, "must come to 8 or more, by the min_bet"),
        ({"variant": "FO/8", "small_bet": 2, "big_bet": 6}, "not twice the small_bet"),
        ({"starting_stacks": [100] * 11}, "2 to 10 stacks"),
        ({"starting_stacks": [100, 0, 100]}, "more than 0"),
        ({"starting_stacks": [100, "100", True]}, "must be a number, not '100'"),
        ({"antes": b"[0, inf, 0]"}, "unknown amounts are not supported"),
        ({"starting_stacks": b"[100, inf, 100]", "finishing_stacks": [119, 98, 83]}, "inf must be so in both"),
        ({"starting_stacks": b"[100, nan, 100]"}, "must be a number"),
        ({"starting_stacks": b"[100, 1e999999, 100]"}, "over the limit"),
        ({"starting_stacks": [100, 10**11, 0.5]}, "over the limit"),
        ({"antes": [1, 0, 2]}, "these antes are not supported"),
        ({"antes": [0, 0, 0, 0]}, "each of the 3 players"),
        ({"blinds_or_straddles": [0, 0, 0]}, "a bomb pot needs an ante"),
        ({"blinds_or_straddles": [0, 0, 0], "antes": 1}, "before the flop each player may only check"),
        ({"blinds_or_straddles": [0, 0, 0], "antes": [1, 2, 1]}, "all players pay the same antes"),
        ({"blinds_or_straddles": [1, 2, -3]}, "these blinds_or_straddles"),
        ({"blinds_or_straddles": [4, 2, 0, 4], "antes": 0, "starting_stacks": [9] * 5}, "these blinds_or_straddles"),
        ({"players": ["Ann"]}, "each of the 3 players"),
        ({"_omaha_env": b"{ format = 3 }"}, "reads formats up to 2"),
        ({"_omaha_env": b"{ format = 1, hi_lo = true }"}, "contradicts the variant"),
        ({"_omaha_env": b"{ format = 1 }", "seats": [1, 3, 2]}, "clockwise"),
        ({"finishing_stacks": [118, 98, 84]}, "p1 ends with 119, not 118; p3 ends with 83, not 84"),
        ({"finishing_stacks": [110, 98, 83]}, "a rake is at most 15%"),
        ({"finishing_stacks": [119, 97, 83]}, "p2 ends with 98, not 97"),
        ({"finishing_stacks": [117, 98, 83], "_omaha_env": b"{ format = 1 }"}, "p1 ends with 119, not 117"),
        ({"winnings": [0, 0, 36]}, "winnings gives p1 0, but the replay gives 36"),
        ({"winnings": [37, 0, 0]}, "winnings gives p1 37"),
        ({"actions": DEAL}, "truncated: p3 is still to act"),
        ({"actions": RIVER[:-1], "finishing_stacks": [119, 98, 83]}, "truncated: p3 is still to act"),
        ({"actions": PREFLOP}, "truncated: the actions end before the flop is dealt"),
        (ALL_IN | {"actions": [*PREFLOP, "d db 2d6h9c", "d db Td"]}, "truncated: the actions end before the river"),
        (ALL_IN | {"actions": [*PREFLOP, "d db 2d6h9cTd??"]}, "the board has unknown cards"),
        ({"actions": HIDDEN_P3}, "the cards of p3 are unknown"),
        ({"actions": [*HIDDEN_P3, "p3 sm QsQh????"]}, "the cards of p3 are unknown"),
        ({"actions": HIDDEN_P3, "finishing_stacks": [83, 98, 119]}, "the cards of p3 are unknown"),
    ],
)
def test_a_bad_hand_says_why(changes, reason, tmp_path):
    assert reason in refusal(tmp_path, **changes).reason


def test_unknown_cards_lose_only_if_the_result_says_so(tmp_path):
    replay = replayed(tmp_path, actions=HIDDEN_P3, finishing_stacks=[119, 98, 83])
    assert (replay.hand.mucked, replay.known_holes[2]) == ((2,), ("??",) * 4)
    assert "cards of p3 are unknown, and count as mucked" in phh.describe(replay)


def test_a_winner_with_unknown_cards_is_not_given_a_hand(tmp_path):
    story = phh.describe(replayed(tmp_path, actions=[*HIDDEN_P3, "p1 sm"]))
    assert "p3 wins 36" in story and "shows" not in story


def test_rake_is_reported(tmp_path):
    replay = replayed(tmp_path, winnings=[34.2, 0, 0], finishing_stacks=[117.2, 98, 83])
    assert amounts(replay) == ["119.00", "98.00", "83.00"]
    assert "a rake of 1.80" in replay.notes[0]


def test_a_short_ante_wins_only_what_it_matched(tmp_path):
    actions = [*DEAL, "p3 f", "d db 2d6h9cTd5s"]
    actions[:2] = "d dh p1 2c3c7d8d", "d dh p2 AsAhKsKh"
    fields = {"antes": 5, "starting_stacks": [3, 100, 100], "actions": actions}
    assert replayed(tmp_path, ante_trimming_status=True, **fields).hand.stacks == (9, 99, 95)
    assert "only with ante_trimming_status = true" in refusal(tmp_path, **fields).reason


def test_the_idle_check_that_pokerkit_writes_is_allowed_once(tmp_path):
    actions = [*DEAL, "p3 cc", "p1 f", "p2 cc", "d db 2d6h9cTd4c"]
    assert replayed(tmp_path, starting_stacks=[100, 100, 2], actions=actions).hand.stacks == (99, 103, 0)
    actions.insert(5, "p2 cc")
    assert refusal(tmp_path, starting_stacks=[100, 100, 2], actions=actions).action == (7, "p2 cc")


def test_fixed_limit_has_no_cap_unless_the_file_gives_one(tmp_path):
    raises = [f"p{(2 + turn) % 3 + 1} cbr {4 + 2 * turn}" for turn in range(6)]
    fields = {"variant": "FO/8", "small_bet": 2, "big_bet": 4, "actions": [*DEAL, *raises, "p3 f", "p1 f"]}
    assert replayed(tmp_path, **fields).hand.payoffs == (-12, 22, -10)
    assert "may not raise now" in refusal(tmp_path, _omaha_env=b"{ format = 1, bet_cap = 4 }", **fields).reason


@pytest.mark.parametrize(("stacks", "rule"), [([98, 102, 100, 100], "first"), ([98, 101, 101, 100], "spread")])
def test_either_way_of_paying_odd_chips_is_right(stacks, rule, tmp_path):
    hand = replayed(tmp_path, **three_way_tie(finishing_stacks=stacks)).hand
    assert (list(hand.stacks), hand.rules.odd_chips) == (stacks, rule)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"blinds_or_straddles": [1.5, 4]}, ["98.50", "100.50", "100.50", "100.50"]),
        ({"blinds_or_straddles": [0.5, 4]}, ["99.50", "100.18", "100.16", "100.16"]),
        ({"blinds_or_straddles": [0.1 + 0.2, 4]}, ["99.70", "100.10", "100.10", "100.10"]),
        ({"blinds_or_straddles": [0.003, 4]}, ["99.997", "100.001", "100.001", "100.001"]),
    ],
)
def test_fractions_are_exact_and_split_to_the_cent(changes, expected, tmp_path):
    assert amounts(replayed(tmp_path, **three_way_tie(**changes))) == expected


def test_a_record_may_divide_odd_chips(tmp_path):
    third = 100 + Decimal(2) / 3
    replay = replayed(tmp_path, **three_way_tie(finishing_stacks=f"[98, {third}, {third}, {third}]".encode()))
    assert replay.checked and "divides odd chips of 0.01" in replay.notes[0]
    assert "finishing_stacks" in refusal(tmp_path, **three_way_tie(finishing_stacks=[98, 100.5, 100.5, 101])).reason


def test_the_hand_at_any_point(tmp_path):
    replay = replayed(tmp_path, actions=[*HIDDEN_P3, "p3 sm"])
    assert [replay.at(count).hand.actor for count in (0, 1, 3, -1, len(replay.moves))] == [2, 0, 0, 2, None]
    turn = replay.at(street="Turn")
    assert turn.known_board == turn.hand.board == ("2d", "6h", "9c", "Td")
    turn.hand.fold()
    assert (turn.hand.pot, turn.hand.actor, turn.known_holes[2]) == (16, 0, ("??",) * 4)
    with pytest.raises(ValueError, match="from -9 to 9"):
        replay.at(10)


@pytest.mark.parametrize("changes", [{"actions": PREFLOP}, ALL_IN, {"actions": HIDDEN_P3}])
def test_an_unfinished_replay_never_shows_a_made_up_board_or_result(changes, tmp_path):
    replay = phh.read_hand(saved(tmp_path, hand_text(**changes)))
    with pytest.raises(phh.HandError, match=r"truncated|unknown"):
        _ = replay.hand
    assert replay.at(-1).hand.to_call
    assert "No result" in phh.describe(replay) and "wins" not in phh.describe(replay)
