"""Files as people save them, files of many hands, and the stated limits."""

import codecs

import pytest

from omaha_env import phh
from omaha_env.histories.phh import sections
from omaha_env.limits import MAX_HAND_CHARACTERS, MAX_HISTORY_BYTES
from tests.phh.support import DEAL, hand_text, saved

GOOD = hand_text(players=["Zoë", "Bo", "Cy"])


def many(*texts):
    return "".join(f"[{number}]\n{text}\n" for number, text in enumerate(texts, 1))


def outcome(folder, text):
    errors = []
    return [replay.label for replay in phh.read(saved(folder, text, "all.phhs"), on_error=errors.append)], errors


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [GOOD, many(GOOD, GOOD)], ids=["one", "many"])
def test_encodings_line_ends_and_comments(text, encoding, newline, tmp_path):
    commented = "# saved on Friday\n" + text.replace("\n", "  # so\n")
    replays = list(phh.read(saved(tmp_path, commented.replace("\n", newline).encode(encoding))))
    assert [(replay.names[0], replay.hand.stacks) for replay in replays] == [("Zoë", (119, 98, 83))] * text.count("PO")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (hand_text(actions=[*DEAL, "p1 f"]), 'hand 2, action 4 "p1 f": out of turn'),
        (hand_text(min_bet=b"= 2"), "hand 2: not valid TOML: Invalid value (at line 14, column 11)"),
        (hand_text(actions=b'["p3 f",'), "hand 2: not valid TOML"),
        (hand_text(event=b'"""never closed'), "hand 2: not valid TOML"),
        (GOOD[:150], "hand 2: not valid TOML"),
        (GOOD + GOOD, "hand 2: not valid TOML"),
        ("", "hand 2: the field variant is missing"),
        (hand_text(_deep=b"[" * 40 + b"]" * 40), "hand 2: values are nested more than 32 deep"),
        (hand_text(_deep=b"[" * 100_000), "hand 2: values are nested more than 32 deep"),
        (GOOD + "a." * 200_000 + "a = 1", "hand 2: values are nested more than 32 deep"),
        (hand_text(event="x" * MAX_HAND_CHARACTERS), "hand 2: the hand is longer than the limit"),
    ],
    ids=range(11),
)
def test_a_bad_hand_costs_only_itself(bad, message, tmp_path):
    labels, (error,) = outcome(tmp_path, many(GOOD, bad, GOOD))
    assert labels == ["1", "3"]
    assert str(error).startswith(f"{tmp_path / 'all.phhs'}, {message}")


def test_a_broken_header_costs_only_its_hand(tmp_path):
    labels, (error,) = outcome(tmp_path, many(GOOD, GOOD, GOOD).replace("[2]", "[2"))
    assert (labels, error.label) == (["1", "3"], "2")


@pytest.mark.parametrize(
    "extra",
    ['_notes = """\n[7]\n[8]\n"""\n', "_grid = [\n[1],\n[2]\n]\n", "[1._more]\nx = 1\n", "[_more]\nx = 1\n"],
)
def test_what_only_looks_like_a_header(extra, tmp_path):
    assert outcome(tmp_path, many(GOOD + extra, GOOD)) == (["1", "2"], [])
    assert outcome(tmp_path, GOOD + extra) == ([""], [])


def test_joined_files_and_named_hands(tmp_path):
    text = many(GOOD).encode() + codecs.BOM_UTF8 + many(GOOD).encode() + f'[ "the big one" ]\n{GOOD}'.encode()
    assert outcome(tmp_path, text) == (["1", "1", "the big one"], [])


def test_without_a_handler_errors_are_raised_after_the_good_hands(tmp_path):
    labels = []
    with pytest.raises(ValueError, match=r"2 hands are bad:\n.*hand 1: .*\n.*hand 3: "):
        for replay in phh.read(saved(tmp_path, many("", GOOD, "", GOOD))):
            labels.append(replay.label)
    assert labels == ["2", "4"]


def test_one_hand_by_its_label(tmp_path):
    path = saved(tmp_path, many(GOOD, "broken", hand_text(actions=DEAL)))
    assert (phh.read_hand(path).label, phh.read_hand(path, 3).hand.actor) == ("1", 2)
    with pytest.raises(phh.HandError, match="no hand 4; choose from 1, 2, 3"):
        phh.read_hand(path, 4)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "no hands"),
        (b"# only this\n", "no hands"),
        (b"PK\3\4\0\0", "not a text file"),
        (GOOD.encode("utf-16-le"), "UTF-16 with no byte-order mark; save it as UTF-8"),
        (GOOD.encode("utf-16-be"), "UTF-16 with no byte-order mark; save it as UTF-8"),
        (b"Hand #1: Omaha", "TOML"),
    ],
)
def test_files_that_hold_no_history(content, reason, tmp_path):
    with pytest.raises(phh.HandError, match=reason):
        list(phh.read(saved(tmp_path, content)))


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.phhs").open("wb") as file:
        file.truncate(MAX_HISTORY_BYTES + 1)
    with pytest.raises(phh.HandError, match=r"larger than the limit.*split it"):
        phh.read(tmp_path / "huge.phhs")


@pytest.mark.parametrize("text", [GOOD, 'event = """'], ids=["good", "unclosed"])
def test_the_text_parsed_grows_in_line_with_the_file(text, tmp_path, monkeypatch):
    parse, parsed = sections.parse_toml, []
    monkeypatch.setattr(sections, "parse_toml", lambda part, number: parsed.append(len(part)) or parse(part, number))
    outcome(tmp_path, many(*[text] * 30))
    small = sum(parsed)
    outcome(tmp_path, many(*[text] * 300))
    assert sum(parsed) - small < 12 * small
