"""PokerStars' text and GGPoker's. The fixtures are model-written, and the samples are real."""

import random
import re
import time
from decimal import Decimal
from pathlib import Path

import pytest

from omaha_env.history.replay import Replay
from omaha_env.limits import MAX_PHH_HAND_CHARACTERS
from omaha_env.sites import pokerstars
from omaha_env.sites.hand import SiteHand, Skipped, Unreadable
from omaha_env.sites.pokerstars.amounts import NUMBER, number
from omaha_env.sites.recording import replay_site_hand
from tests.support import ROOT

FIXTURES = Path(__file__).parent / "fixtures" / "pokerstars"
SAMPLES = ROOT.parent / "shared" / "hands" / "pokerstars"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real hands are not beside this checkout")
FOLDERS = [pytest.param(FIXTURES, id="fixtures"), pytest.param(SAMPLES, id="samples", marks=needs_samples)]


def texts(folder):
    files = [path.read_text(encoding="utf-8-sig") for path in sorted(folder.glob("*.txt"))]
    return [text for file in files for text in re.split(r"(?m)^(?=P\w*oker.* #\w+:)", file)[1:]]


def fixture(label):
    return next(text for text in texts(FIXTURES) if f"#{label}:" in text.splitlines()[0])


def outcomes(text):
    for parsed in pokerstars.hands(text.splitlines()):
        try:
            yield replay_site_hand(parsed, "") if isinstance(parsed, SiteHand) else parsed
        except ValueError as error:
            yield error


def is_checked(text):
    return any(isinstance(each, Replay) and each.checked for each in outcomes(text))


@pytest.mark.parametrize(
    ("label", "game", "net"),
    [
        ("1", "pot-limit Omaha", {"al: folds": "3", "b (1) [x]": "-1", "late": "-1.5", "half": "-0.5", "al": "0"}),
        ("2", "pot-limit Courchevel hi-lo", {"ann": "-135", "bob": "-75", "cy": "-10", "di": "220"}),
        ("3", "no-limit six-card Omaha", {"ann": "-40", "bob": "9"}),
        ("4", "fixed-limit Omaha hi-lo", {"ann": "0", "bob": "-0.5", "cy": "0.46"}),
        ("5", "pot-limit Omaha", {"ann": "-50", "bob": "50"}),
        ("6", "pot-limit Omaha", {"ann": "-500", "bob": "917", "cy": "-500"}),
        (
            "OM1",
            "pot-limit five-card Omaha",
            {"Hero": "8.66", "aa11": "-1", "bb22": "-2", "cc33": "-5.66", "dd44": "-3"},
        ),
        ("RC2", "pot-limit Omaha", {"Hero": "-5", "aa11": "-0.25", "bb22": "9"}),
        ("OM4", "pot-limit Omaha", {"Hero": "-2.62", "aa11": "-10", "bb22": "9.62"}),
        ("OM5", "pot-limit Omaha", {"Hero": "-4", "aa11": "-1", "bb22": "-4", "cc33": "9"}),
        ("TM3", "pot-limit Omaha", {"Hero": "1550", "aa11": "-1550"}),
    ],
)
def test_a_hand_replays_to_what_the_site_paid(label, game, net):
    (replay,) = outcomes(fixture(label))
    assert isinstance(replay, Replay), str(replay)
    assert replay.checked
    assert replay.hand.rules.name == game
    assert dict(zip(replay.names, replay.net, strict=True)) == {name: Decimal(won) for name, won in net.items()}


def test_the_fields_name_the_hero_and_only_a_cash_game_has_a_currency():
    (cash,), (tournament,) = outcomes(fixture("1")), outcomes(fixture("2"))
    assert cash.fields.items() >= {"hero": "b (1) [x]", "currency": "EUR", "table": "It's (ours)"}.items()
    assert "currency" not in tournament.fields


@pytest.mark.parametrize("text", ["1,234.56", "1.234,56", "1 234,56", "1\u00a0234,56", "1'234.56", "1234,56"])
def test_any_separators(text):
    assert number(text) == Decimal("1234.56")


def test_only_this_format_is_recognised():
    assert all(pokerstars.recognises(path.read_text(encoding="utf-8")) for path in FIXTURES.glob("*.txt"))
    for other in ("", "# PokerStars Hand #1: Omaha\nvariant = 'PO'", "Full Tilt Poker Game #1: Table A\nSeat 1: a"):
        assert not pokerstars.recognises(other)


@pytest.mark.parametrize("joint", ["", "\ufeff", "\n\ufeff", "\r\n"])
def test_joined_files(joint):
    assert [each.checked for each in outcomes(joint.join([fixture("4").strip()] * 3))] == [True] * 3


def test_other_games_and_cancelled_hands_are_skipped():
    other = fixture("4").replace("HORSE (Omaha Hi/Lo", "Mixed Omaha (Hold'em")
    cancelled = fixture("4").replace("*** HOLE CARDS ***", "Hand cancelled")
    double = fixture("6").replace("*** FLOP ***", "*** FIRST FLOP *** [2c 3c 4c]\n*** SECOND FLOP ***")
    assert [type(each) for each in outcomes(other + cancelled + double)] == [Skipped] * 3


def test_a_refusal_names_the_line():
    (refusal,) = outcomes(fixture("4").replace("calls $0.25", "calls lots"))
    assert refusal == Unreadable("4", "this line cannot be read", (10, "bob: calls lots"))
    (refusal,) = outcomes(fixture("4").partition("*** SUMMARY")[0])
    assert refusal.reason.startswith("truncated")


def test_a_hand_that_is_too_long_does_not_stop_the_next():
    first, second = outcomes(fixture("4") + "chatter\n" * (MAX_PHH_HAND_CHARACTERS // 7) + fixture("5"))
    assert "longer than the limit" in first.reason
    assert second.checked


@pytest.mark.parametrize("piece", ["1", "1,", " 111", " (1", "[", "{", "$1/", " ", "Omaha ", "' "])
def test_repetitive_lines_are_quick(piece):
    lines = fixture("3").splitlines()
    start = time.process_time()
    for place, line in enumerate(lines):
        longer = line[: len(line) * 2 // 3] + piece * (800 // len(piece))
        list(pokerstars.hands([*lines[:place], longer, *lines[place + 1 :]]))
    assert time.process_time() - start < 1


@needs_samples
def test_the_real_hands():
    """One is cancelled, and in the other the award and the rake do not add up to the pot."""
    paths = sorted(SAMPLES.glob("*.txt"))
    unchecked = [path.stem for path in paths if not is_checked(path.read_text(encoding="utf-8"))]
    assert unchecked == ["cancelled-hand", "utc-timestamp-format"]


def falsified(text):
    """Each figure of the payout changed a little and a lot, and each payment sent to every other player."""
    names = re.findall(r"(?m)^Seat \d+: (.+) \(.* in chips", text)
    figures = rf"(?:collected|won|[Tt]otal pot|Main pot|Side pot|\| Rake|Jackpot|Uncalled bet|Risk) \(?\D?({NUMBER})"
    lines = text.splitlines()
    for place, line in enumerate(lines):
        changes = []
        for figure in re.finditer(figures, line) if "said" not in line else ():
            value = number(figure[1])
            for other in {value + Decimal("0.01"), value - Decimal("0.01"), value + 1, value * 2, 0} - {value}:
                changes.append(f"{line[: figure.start(1)]}{other}{line[figure.end(1) :]}")
        for name in names:
            for form in ("{} collected ", "returned to {}\n"):
                if form.format(name) in f"{line.rstrip()}\n" and "said" not in line:
                    changes += [
                        f"{line.rstrip()}\n".replace(form.format(name), form.format(other))
                        for other in {*names, "nobody"} - {name}
                    ]
        for change in changes:
            yield change, "\n".join([*lines[:place], change, *lines[place + 1 :]])


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_falsified_payout_is_checked(folder):
    changes = [each for text in texts(folder) if is_checked(text) for each in falsified(text)]
    assert len(changes) > 200
    assert [line for line, text in changes if is_checked(text)] == []


def test_a_payout_that_is_falsified_throughout_is_left_to_the_referee():
    text = fixture("5").replace("bob collected", "ann collected").replace("Seat 2: bob (big blind)", "Seat 1: ann")
    (error,) = outcomes(text.replace("ann showed [Ks Kc 2c 3c]", "ann showed [As Ac 2h 3h]"))
    assert isinstance(error, ValueError)


@pytest.mark.parametrize("folder", FOLDERS)
def test_mutations_never_crash(folder):
    rng, hands = random.Random(0), texts(folder)
    words = [word for text in hands for word in text.split()] + ["0", "$0", "9" * 14, "9" * 30, "0.000001", "٣", ""]
    for _ in range(1500):
        lines = rng.choice(hands).splitlines()
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(lines))
            match rng.randrange(5):
                case 0:
                    del lines[place]
                case 1:
                    lines.insert(place, rng.choice(rng.choice([lines, rng.choice(hands).splitlines()])))
                case 2:
                    lines.insert(rng.randrange(len(lines)), lines.pop(place))
                case 3:
                    lines[place] = re.sub(r"\d+", rng.choice(["0", "1", "7", "9" * 14]), lines[place], count=2)
                case _:
                    parts = lines[place].split(" ")
                    parts[rng.randrange(len(parts))] = rng.choice(words)
                    lines[place] = " ".join(parts)
        list(outcomes("\n".join(lines)))


_JACKPOT = """Poker Hand #OM9: PLO ($2/$5) - 2024/01/01 00:00:00
Table 'T' 6-max Seat #4 is the button
Seat 1: a ($15 in chips)
Seat 2: b ($17 in chips)
Seat 3: c ($17 in chips)
Seat 4: d ($17 in chips)
a: posts small blind $2
b: posts big blind $5
*** HOLE CARDS ***
c: raises $12 to $17 and is all-in
d: calls $17 and is all-in
a: calls $13 and is all-in
b: calls $12 and is all-in
a: shows [As Ac 3h 4h]
b: shows [Ks Kc 3d 4d]
c: shows [Qs Qc 3s 4s]
d: shows [6s 6c 3c 4c]
*** FLOP *** [Ah Kd 9c]
*** TURN *** [Ah Kd 9c] [8s]
*** RIVER *** [Ah Kd 9c 8s] [8d]
*** SHOWDOWN ***
a collected ${} from pot
b collected ${} from pot
*** SUMMARY ***
Total pot $66 | Rake $3.3 | Jackpot $5 | Bingo $0
"""


def test_ggpoker_rounds_down_each_players_part_of_the_jackpot():
    text = _JACKPOT.replace("$15 in", "$15.05 in").replace("calls $13 ", "calls $13.05 ").replace("$66 ", "$66.05 ")
    assert is_checked(text.format("52.61", "5.14"))
    assert not is_checked(text.format("52.91", "4.84"))


def test_a_straddle_by_the_small_blind_is_refused_by_name():
    text = _JACKPOT.format("52.45", "5.25").replace("*** HOLE", "a: straddle $10\n*** HOLE")
    (error,) = outcomes(text.replace("calls $13 ", "calls $5 "))
    assert "straddle by the small blind" in str(error)
