"""Sites that imitate PokerStars, names that imitate its lines, and formats that we do not read."""

from decimal import Decimal

import pytest

from omaha_env import phh
from tests.phh.support import hand_text, saved
from tests.sites.test_pokerstars import is_checked, nets, outcomes

FOLDED = """CoinPoker Hand #1: PLO 4 (₮1/₮2) 2025/03/02 10:00:00 CET
Table '7' 6-max Seat #3 is the button
Seat 1: al (₮80 in chips)
Seat 2: NAME (₮80 in chips)
Seat 3: cat (₮80 in chips)
al: posts small blind ₮1
NAME: posts big blind ₮2
*** HOLE CARDS ***
Dealt to NAME [Ah Ad 5c 4c]
cat: calls ₮2
al: folds
NAME: checks
*** FLOP *** [Qs 8d 2c]
NAME has timed out
NAME: bets ₮3
cat: folds
Uncalled bet (₮3) returned to NAME
NAME collected ₮4.80 from pot
NAME: doesn't show hand
*** SUMMARY ***
Total pot ₮5 | Rake ₮0.20
Board [Qs 8d 2c]
Seat 2: NAME (big blind) collected (₮4.80)
"""
ALL_IN = """CoinPoker Hand #2: PLO 4 (₮5/₮10) 2025/03/02 10:00:00 CET
Table '7' 6-max Seat #1 is the button
Seat 1: al (₮80 in chips)
Seat 2: cat (₮21 in chips)
al: posts small blind ₮5
cat: posts big blind ₮10
*** HOLE CARDS ***
al: calls ₮5
cat: checks
*** FLOP *** [Qd 7c 2s]
cat: checks
al: checks
*** TURN *** [Qd 7c 2s] [Kh]
cat: ALLIN ₮11
al: calls ₮11
*** RIVER *** [Qd 7c 2s Kh] [3d]
al: shows [Qs Qc 5h 4h]
cat: shows [As Ac 6d 8d]
al collected ₮40 from pot
*** SUMMARY ***
Total pot ₮42 | Rake ₮2
"""
"""On the turn, al's hand is worth 38 and cat's 2."""
PLAIN = {"al": -1, "NAME": Decimal("2.80"), "cat": -2}


def edited(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    "changes",
    [
        ("in chips", "in Chips"),
        ("cat: calls ₮2", "cat: AUTOBB ₮2\ncat: checks"),
        ("cat: calls ₮2", "cat: raises ₮0 to ₮2"),
        ("*** FLOP *** [Qs 8d 2c]", "*** FLOP *** [Qs] [Qs8d 2c]"),
        ("*** FLOP *** [Qs 8d 2c]", "*** FLOP *** [Qs 8"),
        ("*** FLOP *** [Qs 8d 2c]", "*** FLOP *** [Qs 2c]"),
    ],
)
def test_other_ways_to_tell_a_hand(changes):
    text = edited(FOLDED, *changes)
    assert nets(text) == PLAIN
    assert not is_checked(edited(text, "NAME collected", "cat collected", "Seat 2: NAME (big", "Seat 3: cat (big"))
    assert not is_checked(edited(text, "₮4.80", "₮4.90"))


def test_a_garbled_board_must_agree_with_the_summary():
    (replay,) = outcomes(edited(FOLDED, "*** [Qs 8d 2c]", "*** [Qs8d 2c]"))
    assert replay.known_board == ("Qs", "8d", "2c") and "garbled" in replay.notes[0]
    assert not is_checked(edited(FOLDED, "*** [Qs 8d 2c]", "*** [Qs9d 2c]"))
    assert not is_checked(edited(FOLDED, "*** [Qs 8d 2c]", "*** [Qs8d 2c]", "Board [Qs 8d 2c]\n", ""))


def test_an_automatic_blind_must_be_paid_for():
    assert not is_checked(edited(FOLDED, "cat: calls ₮2", "cat: AUTOBB ₮1\ncat: checks"))


@pytest.mark.parametrize("post", ["posts big blind ₮1", "posts big blind ₮2", "AUTOBB ₮1", "AUTOBB ₮2"])
def test_a_small_blind_is_topped_up_by_the_rest_or_to_the_whole(post):
    text = edited(FOLDED, "*** HOLE", f"al: {post}\n*** HOLE", "₮4.80", "₮5.80", "pot ₮5 ", "pot ₮6 ")
    assert nets(text) == {"al": -2, "NAME": Decimal("3.80"), "cat": -2}


def test_a_splash_is_paid_in_the_pot_or_beside_it():
    beside = edited(FOLDED, "al: posts", "SPLASH dropped ₮10\nal: posts", "pot ₮5 ", "pot ₮15 ")
    assert nets(beside) == nets(edited(beside, "₮4.80", "₮14.80")) == PLAIN | {"NAME": Decimal("12.80")}
    for lie in (("dropped ₮10", "dropped ₮11"), ("₮4.80", "₮5.80"), ("Rake ₮0.20", "Rake ₮0.30")):
        assert not is_checked(edited(beside, *lie))


@pytest.mark.parametrize(("al", "cat"), [("40", "1.98"), ("37.62", "0"), ("37.62", "1.98")])
def test_a_cash_out_that_is_worded_like_a_pot(al, cat):
    def paid(first, second):
        return edited(ALL_IN, "al collected ₮40", f"cat collected ₮{second} from pot\nal collected ₮{first}")

    al, cat = Decimal(al), Decimal(cat)
    assert nets(paid(al, cat)) == {"al": al - 21, "cat": cat - 21}
    assert not any(map(is_checked, (paid(cat, al), paid(al - 1, cat), paid(al + 1, cat), paid(al, cat + 1))))
    assert not is_checked(paid(al, cat).replace("CoinPoker", "PokerStars"))


def test_two_cash_outs_leave_between_the_hands_worth_and_the_pot():
    def risking(chips):
        sale = f"al: Chooses to EV Cashout\nal: Pays Cashout Risk (₮{chips})\n"
        return edited(ALL_IN, "al collected", f"{sale * 2}al collected")

    assert nets(risking("0.25"))["al"] == Decimal("18.50")
    assert not is_checked(risking(3))
    assert not is_checked(risking("0.25") + "Seat 1: al won (₮40), Cashout Risk (₮0.25)\n")


NAMES = ["Top Hand #1", "Poker Hand #1", "a Game #2: 1/2", "PokerStars Hand #5: x", "Hand cancelled", "Hand canceled x"]
NAMES += ["Hand was cancelled", "variant='PO'", "actions=[", "[1]", '{"ohh":', "*** SUMMARY ***", "*** FLOP ***", "***"]
NAMES += ["Seat 3", "Seat #1 is the button", "Table 'x'", "Dealt", "Dealt to al", "Uncalled", "SPLASH dropped 5"]
NAMES += ["x collected 5 from pot", "al: bets 5", "Total pot 9", "Board [As]", "Winamax Poker - x", "Hand #1 - x"]
NAMES += ["a Hand #1: 2024/1/2", "PokerStars Hand #9: 2024/01/02"]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_only_a_name(name, tmp_path):
    text = FOLDED.replace("NAME", name)
    replays = list(phh.read(saved(tmp_path, f"{text}\n{text}", "hands.txt"), on_skip=pytest.fail))
    assert [(each.names[1], each.net, each.fields["hero"]) for each in replays] == [
        (name, (*PLAIN.values(),), name)
    ] * 2
    assert phh.read_hand(saved(tmp_path, hand_text(players=["a", name, "c"]), "hand.txt")).names[1] == name


def test_an_onlookers_name_changes_nothing_and_a_real_notice_still_cancels():
    talk = "Hand cancelled joins the table at seat #5\nTop Hand #1: is sitting out\n"
    assert nets(edited(FOLDED, "al: folds\n", f"al: folds\n{talk}")) == PLAIN
    (skip,) = outcomes(edited(FOLDED, "NAME", "Hand cancelled", "*** HOLE CARDS ***", "Hand cancelled"))
    assert skip.reason == "cancelled"


@pytest.mark.parametrize(
    ("site", "text"),
    [
        ("PokerNow's CSV", 'entry,at,order\n"-- ending hand #2 --",2024-01-01T00:00:00.000Z,170\n'),
        ("Winamax", "Winamax Poker - CashGame - HandId: #1-2-3 - Omaha pot limit (1€/2€)\nactions=1 posts 1€\n"),
        ("Winamax", "Winamax Poker - CashGame - HandId: #1-2-3\nPokerStars Hand #1: posts 1€\n"),
        ("PokerNow's CSV", '"""al @ x1-Y"" folds",2024-01-01T00:00:00.000Z,170\n'),
        ("iPoker", "<session><general><gametype>Omaha PL $1/$2</gametype></general></session>"),
        ("888", "#Game No : 5\n***** 888poker Hand History for Game 5 *****\n$1/$2 Blinds Pot Limit Omaha\n"),
        ("Bovada", "Ignition Hand #31 TBL#2 OMAHA Pot Limit - 2024-01-01 00:00:00\nSeat 1: UTG ($9 in chips)\n"),
        ("partypoker", "***** Hand History For Game 5 *****\n1/2 Omaha Hi (PL)\n"),
        ("Winning", "Hand #12 - Omaha (Pot Limit) - $1.00/$2.00 - 2024/01/01 00:00:00 UTC\n"),
        ("Winning", "Game started at: 2014/1/4 1:2:3\nGame ID: 1 1/2 Table (Omaha)\n"),
        ("iPoker", '<?xml version="1.0"?>\n<session sessioncode="4">\n<general/></session>\n'),
    ],
)
def test_a_format_that_we_do_not_read_is_named(site, text, tmp_path):
    with pytest.raises(phh.HandError, match=f"{site}.*; convert it to Open Hand History"):
        phh.read(saved(tmp_path, text, "hands.txt"))
    skips = []
    assert not list(phh.read(tmp_path, on_skip=skips.append)) and site in skips[0].reason


def test_only_what_begins_like_toml_is_called_broken_toml(tmp_path):
    with pytest.raises(phh.HandError, match="this is not PHH"):
        phh.read(saved(tmp_path, '<html lang="en">\n', "page.txt"))
    with pytest.raises(phh.HandError, match="not valid TOML"):
        list(phh.read(saved(tmp_path, "# a hand\nantes = [0,\n", "hand.txt")))
    quoting = f"_source = '''\n{FOLDED}'''\n{hand_text()}"
    assert phh.read_hand(saved(tmp_path, quoting, "hand.txt")).hand.payoffs == (19, -2, -17)
