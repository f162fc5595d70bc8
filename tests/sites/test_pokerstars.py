"""PokerStars' text and GGPoker's. The fixtures are model-written, and the samples are real."""

import random
import re
from decimal import Decimal
from pathlib import Path

import pytest

from omaha_env import phh
from omaha_env.histories.errors import Skipped
from omaha_env.histories.pokerstars import reading as pokerstars
from omaha_env.histories.pokerstars.amounts import number
from omaha_env.histories.replay import Replay
from omaha_env.histories.sites.hand import SiteHand
from omaha_env.histories.sites.recording import replay_site_hand
from omaha_env.limits import MAX_HAND_CHARACTERS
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
    for label, parsed, _ in pokerstars.entries(text):
        try:
            yield replay_site_hand(parsed, "", label) if isinstance(parsed, SiteHand) else parsed
        except ValueError as error:
            yield error


def is_checked(text):
    return any(isinstance(each, Replay) and each.checked for each in outcomes(text))


@pytest.mark.parametrize(
    ("label", "game", "net"),
    [
        ("1", "pot-limit Omaha", {"al: folds": "3", "b (1) [x]": "-1", "late": "-1.5", "half": "-0.5", "al": "0"}),
        ("2", "pot-limit Courchevel hi-lo", {"ann": "-135", "bob": "-75", "cy": "-10", "di": "220"}),
        ("3", "no-limit six-card Omaha", {"ann": "-40", "bob": "-15.65"}),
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
    assert (refusal.reason, refusal.action) == ("this line cannot be read", (10, "bob: calls lots"))
    (refusal,) = outcomes(fixture("4").partition("*** SUMMARY")[0])
    assert refusal.reason.startswith("truncated")


def test_a_hand_that_is_too_long_does_not_stop_the_next():
    first, second = outcomes(fixture("4") + "chatter\n" * (MAX_HAND_CHARACTERS // 7) + fixture("5"))
    assert "longer than the limit" in first.reason
    assert second.checked


@pytest.mark.parametrize("piece", ["1", "1,", " 111", " (1", "[", "{", "$1/", " ", "Omaha ", "' "])
def test_a_repetitive_line_spoils_only_its_own_hand(piece):
    """A pattern that backtracks would never get to the end."""
    lines, following = fixture("3").splitlines(), fixture("5")
    for place, line in enumerate(lines):
        longer = line[: len(line) * 2 // 3] + piece * (800 // len(piece))
        assert [*outcomes("\n".join([*lines[:place], longer, *lines[place + 1 :], "", following]))][-1].checked


@needs_samples
def test_the_real_hands():
    """One is cancelled, and in the other the award and the rake do not add up to the pot."""
    paths = sorted(SAMPLES.glob("*.txt"))
    unchecked = [path.stem for path in paths if not is_checked(path.read_text(encoding="utf-8"))]
    assert unchecked == ["cancelled-hand", "utc-timestamp-format"]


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


def changed(label, *changes):
    text = fixture(label)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def nets(text):
    (replay,) = outcomes(text)
    assert isinstance(replay, Replay) and replay.checked, str(replay)
    return dict(zip(replay.names, replay.net, strict=True))


@pytest.mark.parametrize(
    ("label", "changes"),
    [
        ("4", ("\n", "\n ", "PokerStars Game", "*********** # 1 **************\n PokerStars Game")),
        ("4", ("cy: raises", "Table leave user\ncy: has a thought\n# {}\ncy: raises")),
        ("1", ("half: posts small blind", "half: posts dead")),
        ("1", ("late: posts small & big blinds 1,50 €", "late: posts dead 0,50 €\nlate: posts 1 €")),
        ("2", ("[4d Kh Kd] [9s]", "[4d Kh Kd] []", "[4d Kh Kd 9s] [Jc]", "[4d Kh Kd] [Jc]")),
        ("2", ("bob: folds\n", "bob: folds\ncy: folds\n", "cy: shows", "cy: had")),
        ("TM3", ("bet (1,250)", "bet (2,500)", "3,100", "1,850")),
        ("OM1", ("PLO-5 (", "Omaha5 (")),
    ],
)
def test_other_ways_to_tell_the_same_hand(label, changes):
    assert nets(changed(label, *changes)) == nets(fixture(label))


def test_an_absent_player_is_folded_with_nothing_to_call():
    shows = fixture("5").partition("*** FLOP")[2].partition("bob collected")[0]
    assert nets(changed("5", f"*** FLOP{shows}", "ann: folds\n", "showed [Ks Kc 2c 3c] and ", "")) == nets(fixture("5"))


def test_run_it_once_repeats_the_winnings_and_splashes_the_pot():
    text = changed("4", "PokerStars Game", "Run It Once Poker Hand", "cy: raises", "STP added: $2\ncy: raises")
    text = text.replace(
        "bob: folds\n", "bob: checks\ncy: bets $0.25\nbob: folds\nUncalled bet ($0.96) returned to cy\n"
    )
    text = text.replace("$0.96", "$2.96").replace("pot $1 |", "pot $3 | Main pot $1 | STP $2 |")
    assert nets(text)["cy"] == Decimal("2.46")


_STRADDLED = """Poker Hand #OM9: PLO ($1/$2) - 2024/01/01 00:00:00
Table 'T' 6-max Seat #{button} is the button
{seats}
a: posts small blind $1
b: posts big blind $2
{straddles}
*** HOLE CARDS ***
{folds}
Uncalled bet (${back}) returned to {winner}
*** SHOWDOWN ***
{winner} collected ${pot} from pot
*** SUMMARY ***
Total pot ${pot} | Rake $0 | Jackpot $0 | Bingo $0
"""


@pytest.mark.parametrize(
    ("names", "straddles", "folds", "back", "pot"),
    [
        ("abcde", "a4", "bcde", 2, 4),
        ("abcde", "b4", "cdea", 3, 2),
        ("abcde", "d4", "eabc", 2, 5),
        ("abcde", "b4 e8", "abcd", 4, 9),
        ("abcde", "e4 c8 a16", "bcde", 8, 22),
        ("abcde", "d4 c8 d16", "eabc", 8, 19),
        ("ab", "a4", "b", 2, 4),
        ("ab", "a4 b8", "a", 4, 8),
    ],
)
def test_any_seat_may_straddle_and_acts_last(names, straddles, folds, back, pot, tmp_path):
    def text(order):
        return _STRADDLED.format(
            button=len(names) if len(names) > 2 else 1,
            seats="\n".join(f"Seat {seat}: {name} ($200 in chips)" for seat, name in enumerate(names, 1)),
            straddles="\n".join(f"{each[0]}: straddle ${each[1:]}" for each in straddles.split()),
            folds="\n".join(f"{name}: folds" for name in order),
            winner=straddles.split()[-1][0],
            back=back,
            pot=pot,
        )

    (replay,) = outcomes(text(folds))
    assert replay.checked and replay.hand.rules.blinds == (100, 200)
    assert len(folds) == 1 or not is_checked(text(folds[1:] + folds[0]))
    for format in ("phh", "pokerstars"):
        phh.write(tmp_path / "again", replay.hand, format)
        assert phh.read_hand(tmp_path / "again").hand.payoffs == replay.hand.payoffs
