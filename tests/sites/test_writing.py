"""Writing PokerStars text."""

import re
from datetime import datetime

import pytest

from omaha_env import Hand, Rules, evaluate, phh
from omaha_env.histories.pokerstars import reading as pokerstars
from omaha_env.histories.pokerstars.writing import _high, safe_names
from omaha_env.histories.sites.hand import SiteHand
from omaha_env.histories.sites.recording import replay_site_hand
from tests.sites.ohh_writer import random_hands
from tests.support import play


def written(tmp_path, hands, **options):
    phh.write(tmp_path / "hands.txt", hands, "pokerstars", **options)
    return (tmp_path / "hands.txt").read_text(encoding="utf-8")


def read_back(text):
    """Each hand's net chips by name."""
    for label, parsed, _ in pokerstars.entries(text):
        assert isinstance(parsed, SiteHand), parsed
        replay = replay_site_hand(parsed, "hands.txt", label)
        assert replay.checked
        yield dict(zip(replay.names, replay.net, strict=True))


def test_random_hands_of_all_games_are_read_back(tmp_path):
    hands = [*random_hands(1, 12), play(Hand(Rules(cash_drop=5), seed=0), "f")]
    text = written(tmp_path, hands)
    assert len({*re.findall(r"Hand #(\d{12}):", text)}) == len(hands)
    for hand, nets in zip(hands, read_back(text), strict=True):
        assert nets == {f"player_{seat}": net for seat, net in enumerate(hand.payoffs)}, str(hand)


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        pytest.param(Rules(players=3, dead_small_blind=True), "f f", id="a walk with nothing in the pot"),
        pytest.param(Rules(big_blind_ante=2, stacks=(50, 1)), "", id="a big-blind ante against an all-in blind"),
    ],
)
def test_the_smallest_pots_are_read_back(tmp_path, rules, moves):
    hands = [play(Hand(rules, seed), moves) for seed in range(6)]
    for hand, nets in zip(hands, read_back(written(tmp_path, hands)), strict=True):
        assert nets == {f"player_{seat}": net for seat, net in enumerate(hand.payoffs)}


def test_the_text_of_a_hand(tmp_path):
    rules = Rules(players=3, blinds=(50, 100), stacks=[200, 300, 400], hi_lo=True, rake=0.05)
    hand = play(Hand(rules, seed=0, holes=["AsAhKsKh", "9c8c7d6d", "QsQh4d5d"], board="Ac2d2hJs3s"), "r300 c c")
    head, body = written(tmp_path, [(hand, ["a", "b", "c"])], start=datetime(2024, 5, 6, 7, 8, 9)).split("\n", 1)
    assert head.endswith(":  Omaha Hi/Lo Pot Limit (50/100) - 2024/05/06 7:08:09 ET")
    assert {
        "Table 'omaha-env' 3-max (Play Money) Seat #3 is the button",
        "c: raises 200 to 300",
        "a: calls 150 and is all-in",
        "*** TURN *** [Ac 2d 2h] [Js]",
        "c: shows [Qs Qh 5d 4d] (HI: a straight, Ace to Five; LO: 5,4,3,2,A)",
        "a collected 285 from main pot",
        "Total pot 800 Main pot 570. Side pot 190. | Rake 40",
        "Seat 1: a (small blind) showed [As Ah Ks Kh] and won (285) with HI: a full house, Aces full of Deuces",
    } <= {*body.splitlines()}, body
    assert "$" not in head + body


@pytest.mark.parametrize(
    ("hole", "board", "words"),
    [
        ("AsKs2d3d", "QsJsTs", "a Royal Flush"),
        ("As9s2d3d", "QsJs4s", "a flush, Ace high"),
        ("Ah9s2d3d", "QsJs7c", "high card Ace"),
        ("6h6s9d3d", "2s2c7c", "two pair, Sixes and Deuces"),
        ("4h4s9d3d", "4c4d7c", "four of a kind, Fours"),
    ],
)
def test_hands_are_named_as_on_the_site(hole, board, words):
    assert _high(evaluate(hole, board)) == words


def test_names_cannot_break_or_forge_a_line(tmp_path):
    names = ["a\nb: folds", "x collected $9 from pot", "*** FLOP *** [As]", "", "Seat", "seat", "\ud800\u2028", "Board"]
    names += ["PokerStars Hand #1:", "Total"]
    hand = play(Hand(Rules(players=10), seed=0), "c " * 40)
    text = written(tmp_path, [(hand, names)])
    assert len(text.splitlines()) == len(written(tmp_path, hand).splitlines())
    assert list(read_back(text)) == [dict(zip(safe_names(names), hand.payoffs, strict=True))]


def test_numbers_depend_only_on_the_hands(tmp_path):
    one, other = (play(Hand("plo", seed=seed), "f") for seed in (1, 2))
    first, again, different = (written(tmp_path, hands) for hands in ([one, one], [one, one], [one, other]))
    assert first == again and first.split(":")[0] != different.split(":")[0]


def test_the_default_is_phh_and_mistakes_leave_no_file(tmp_path):
    path, hand = tmp_path / "hands.txt", Hand("plo", seed=0)
    for options, reason in [
        ({"format": "stars"}, "choose from"),
        ({"format": "pokerstars"}, "only finished"),
        ({"start": datetime(2024, 1, 1)}, "start is for"),
    ]:
        with pytest.raises(ValueError, match=reason):
            phh.write(path, hand, **options)
    assert not path.exists()
    assert phh.write(path, hand) == 1 and path.read_text().startswith("[1]\nvariant")


def test_up_to_four_boards(tmp_path):
    hand = play(Hand(Rules(stacks=6), seed=0), "r6 c")
    hand.run_out(4)
    assert [sorted(nets.values()) for nets in read_back(written(tmp_path, hand))] == [sorted(hand.payoffs)]
    hand.run_out(5)
    with pytest.raises(ValueError, match="at most 4 boards"):
        written(tmp_path, hand)


def test_a_match_is_saved_for_a_tracker(tmp_path):
    evaluation, path = pytest.importorskip("omaha_agents.evaluation"), tmp_path / "match.txt"
    evaluation.match(["maniac", "fold"], hands=8, players=4, save_hands=path, hands_format="pokerstars")
    assert [len(nets) for nets in read_back(path.read_text())] == [4] * 8
    with pytest.raises(ValueError, match="needs a file"):
        evaluation.match(["maniac", "fold"], hands_format="pokerstars")
