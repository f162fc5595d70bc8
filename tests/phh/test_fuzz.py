"""Whatever the card and PHH parsers are given, they answer rightly or raise a ValueError."""

import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from omaha_env import phh
from omaha_env.cards import CARD_NAMES, parse_cards
from tests.phh.support import FIXTURES, hand_text, saved

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

TEXT = (FIXTURES / "format-1.phhs").read_text("utf-8")
HANDS = [*tomllib.loads(TEXT).values(), tomllib.loads(hand_text(winnings=[35, 0, 0], finishing_stacks=[118, 98, 83]))]
FIELDS = sorted({name for hand in HANDS for name in hand})
RULES = ["format", "blinds", "stacks", "players", "bet_cap", "ante", "dead_small_blind", "hole_cards"]
SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))

numbers = st.integers(-2, 12) | st.integers() | st.floats() | st.sampled_from([0.5, 1e-7, 10**12])
values = st.recursive(
    numbers | st.booleans() | st.text(max_size=6) | st.dates(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(RULES), inner, max_size=2),
    max_leaves=5,
)
cards = st.lists(st.sampled_from([*CARD_NAMES, *["??"] * 20]), min_size=1, max_size=5).map("".join)
players = st.sampled_from(["p1", "p2", "p3", "p4"])
actions = st.one_of(
    st.tuples(players, st.sampled_from(["f", "cc", "sm", "sm -"])),
    st.tuples(players, st.just("cbr"), numbers.map(str)),
    st.tuples(players, st.just("sm"), cards),
    st.tuples(st.just("d dh"), players, cards),
    st.tuples(st.just("d db"), cards),
).map(" ".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def read_all(folder, content):
    """The labels of the good hands, which must conserve chips. All that is said of any hand must be printable."""
    errors, labels = [], []
    try:
        for replay in phh.read(saved(folder, content), unfinished=True, on_error=errors.append):
            assert "\x1b" not in phh.describe(replay)
            if not replay.unfinished:
                assert sum(replay.hand.stacks) == sum(replay.hand.starting_stacks)
            labels.append(replay.label)
    except phh.HandError as error:
        errors.append(error)
    assert labels or errors
    assert not any(mark in str(error) for error in errors for mark in "\x1b\n\r\0")
    return labels


@seeded
@given(st.text() | st.text("AaKkTt1092cdhsSH♠♥?, ") | st.lists(st.text(max_size=3) | st.none()) | values)
def test_any_cards(text):
    try:
        parsed = parse_cards(text)
    except ValueError:
        return
    assert parse_cards([CARD_NAMES[card] for card in parsed]) == parsed
    assert all(0 <= card < len(CARD_NAMES) for card in parsed) and len(set(parsed)) == len(parsed)


@seeded
@given(st.lists(st.sampled_from(CARD_NAMES), unique=True, max_size=7), st.data())
def test_cards_in_any_mix_of_spellings(names, data):
    text = ""
    for rank, suit in names:
        text += data.draw(st.sampled_from([rank, rank.lower(), rank.replace("T", "10")]))
        text += data.draw(st.sampled_from([suit, suit.upper(), SYMBOLS[suit], SYMBOLS[suit] + "\ufe0f"]))
        text += data.draw(st.sampled_from(["", " ", ",", ", ", "\t"]))
    assert [CARD_NAMES[card] for card in parse_cards(text)] == names


@seeded
@given(st.binary(max_size=200) | st.text("[]\"'\n=.,#1a_ \x1b").map(str.encode))
def test_any_bytes(folder, content):
    assert read_all(folder, content) == []


@seeded
@given(st.integers(TEXT.index("[2]\n") + 4, TEXT.index("[3]\n") - 42), st.integers(0, 40), st.text(max_size=4))
def test_damage_inside_one_hand_spares_the_others(folder, start, length, filling):
    damaged = TEXT[:start] + filling.replace("\0", "") + TEXT[start + length :]
    assert set(read_all(folder, damaged)) >= {"1", "3", "4", "5"}


@seeded
@given(st.sampled_from(HANDS), st.sampled_from(FIELDS), values, st.data())
def test_any_value_in_any_field(folder, hand, name, value, data):
    old = hand.get(name)
    if isinstance(old, list) and data.draw(st.booleans()):
        place = data.draw(st.integers(0, len(old) - 1))
        value = [*old[:place], value, *old[place + 1 :]]
    elif isinstance(old, dict):
        value = old | {data.draw(st.sampled_from(RULES)): value}
    read_all(folder, tomli_w.dumps(hand | {name: value}))


@seeded
@given(st.sampled_from(HANDS), st.integers(0, 20), st.integers(0, 20), st.lists(actions, max_size=3))
def test_any_actions(folder, hand, start, length, inserted):
    changed = [*hand["actions"][:start], *inserted, *hand["actions"][start + length :]]
    read_all(folder, tomli_w.dumps(hand | {"actions": changed}))
