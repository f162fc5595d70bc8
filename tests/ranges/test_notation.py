import dataclasses
import pickle
import random
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omaha_env import Range
from omaha_env.game.cards import CARD_NAMES
from omaha_env.ranges import evaluation
from tests.ranges import brute_force


def with_aces(least, cards=4):
    return sum(comb(4, aces) * comb(48, cards - aces) for aces in range(least, 5))


@pytest.mark.parametrize(
    ("text", "cards", "count"),
    [
        *((text, cards, comb(52, cards)) for text in ("*", "100%", "Random") for cards in (4, 5)),
        *(("AA", cards, with_aces(2, cards)) for cards in (4, 5, 6)),
        ("AA!AAA", 4, 6 * comb(48, 2)),
        ("AxAyxy", 4, 6 * 12 * 12),
        ("RROO", 4, comb(13, 2) * 36),
        ("RRON", 4, 13 * 6 * comb(12, 2) * 16),
        ("AARR", 4, 6 * 12 * 6),
        ("JRON", 4, comb(12, 3) * 4**4),
        ("ssxx", 4, 3 * comb(13, 2) ** 2),
        ("xxxx", 4, 4 * comb(13, 4)),
        ("wxyz", 4, 13**4),
        ("$ds", 4, 6 * comb(13, 2) ** 2),
        ("*$ss", 4, 4 * comb(13, 2) * 3 * 13**2),
        ("$np", 5, comb(13, 5) * 4**5),
        ("$0g", 4, 10 * 4**4),
        ("[A-T][A-T][A-T][A-T]", 4, comb(20, 4)),
        ("{$W$W$W$W}", 4, 5 * 4**4),
        ("xxyyzz", 6, 4 * comb(13, 2) ** 3),
        ("RROONN", 6, comb(13, 3) * 6**3),
        ("AsKs", 5, comb(50, 3)),
        ("AsKsQdJd,JdQdKsAs,2c3c4c5c@1,6c7c8c9c@0", 4, 2),
    ],
)
def test_counts_match_closed_forms(text, cards, count):
    assert Range(text, cards).count == count


@pytest.mark.parametrize(
    "pair",
    [
        "AAxx = AA",
        "aaXX$DS = AxAyxy",
        "Axxx = A",
        "AKxx = AK",
        "AAKx = AAK",
        "AsKsxx = AsKs",
        "RRxx = RR",
        "Axx = Ayyy,Ayy",
        "AK*xx = AK*yy",
        "AxKxxx = AyKyyy",
        "A♠ 10♠ ?? ?? = AsTs",
        "TT+ = TT,JJ,QQ,KK,AA",
        "44- = 44,33,22",
        "TT-88 = 88-TT",
        "KQJT-JT98 = KQJT,QJT9,JT98",
        "QJ+ = QJ,KQ,AK",
        "AK-AJ = AK,AQ,AJ",
        "AxKx-QxJx = AxKx,KxQx,QxJx",
        "QQxx+ = QQ+",
        "[Q+] = A-Q",
        "[2-4]s = 2s,3s,4s",
        "K[2s,Jc,T] = K2s,KJc,KT",
        "Ax[2x-4x] = Ax2x,Ax3x,Ax4x",
        "[KK-QQ][3-] = KK3,KK2,QQ3,QQ2",
        "A[s,h] = A*s,A*h",
        "[$F,2]$Bs = [K,Q,J,2][A-J]s",
        "AA,KK:xxyy = AA,(KK$ds)",
        "A!K:Q = (A:Q)!K",
        "A!K$ds = (A!K):xxyy",
        "AA!$np = AA",
        "$op,$tp = RR$nt",
        "5%-10% = 10%!5%",
        "15%6h = 15%",
        "1%-100% = ****",
        "AA!KK@50 = (AA!KK)@50",
        "(AA@50,KK)$ds@50 = AA$ds@25,KK$ds@50",
        "xxyy:(AA@50,KK) = AA$ds@50,KK$ds",
        "AA@20,A@70 = A@70",
    ],
)
def test_two_ways_to_write_one_range(pair):
    np.testing.assert_equal(*(Range(text).holdings() for text in pair.split(" = ")))


def test_blanks_in_longer_hands():
    assert Range("AAxxx", 5).count == Range("AAxx", 5).count == with_aces(2, 5)


@pytest.mark.parametrize("cards", [4, 5, 6])
def test_random_patterns_match_brute_force(cards):
    rng = random.Random(cards)
    for _ in range({4: 120, 5: 40, 6: 12}[cards]):
        size, braced = rng.randint(1, cards), rng.choice([0, 0, 2, 3])
        ranks = rng.choices(["", "", "A", "A", "K", "R", "R", "O", "N", "AKQ", "K2"], k=size)
        suits = rng.choices(["", "", "", "", "s", "h", "w", "y", "y", "z"], k=size)
        slots = [(rank, suit, at < braced) for at, (rank, suit) in enumerate(zip(ranks, suits, strict=True))]
        parts = [(f"[{','.join(rank)}]" if rank[1:] else rank or "*") + suit for rank, suit, _ in slots]
        text = ("{" + "".join(parts[:braced]) + "}" if braced else "") + "".join(parts[braced:])
        hands = [rng.sample([card for card in CARD_NAMES if card[0] in "AKQ72"], cards) for _ in range(60)]
        try:
            found = Range(text, cards)
        except ValueError as error:
            assert "no hand can hold" in str(error)
            assert not any(brute_force.matches(slots, hand) for hand in hands), text
            continue
        members = found.holdings(brute_force.bits(CARD_NAMES[1:11]))[0] if cards < 6 else []
        hands += [brute_force.names(int(rng.choice(members))) for _ in range(min(len(members), 10))]
        assert [hand in found for hand in hands] == [brute_force.matches(slots, hand) for hand in hands], text


@pytest.mark.parametrize("cards", [4, 5])
def test_holdings_and_their_weights(cards):
    found, dead = Range("KK@25, AA, Qs@12.5, 2c3c4c5c@75", cards), brute_force.bits(["Ah", "Ks", "2d"])
    every, _ = Range("*", cards).holdings()

    def held(*names):
        return sum(every >> CARD_NAMES.index(name) & 1 for name in names)

    tests = [held("Ac", "Ad", "Ah", "As") > 1, held("2c", "3c", "4c", "5c") > 3, held("Kc", "Kd", "Kh", "Ks") > 1]
    expected = np.select([*tests, held("Qs") > 0], [1, 0.75, 0.25, 0.125])
    assert np.all(np.diff(every) > 0)
    assert np.array_equal(found.weights_of(every), expected)
    live = (expected > 0) & (every & dead == 0)
    np.testing.assert_equal(found.holdings(dead), (every[live], expected[live]))
    for wrong in (0, 7, 127, -1, 15 << 50):
        with pytest.raises(ValueError, match=f"{cards} cards"):
            found.weights_of(np.array([wrong]))


def test_a_long_list_of_hands():
    rng = random.Random(0)
    weights = {"".join(sorted(rng.sample(CARD_NAMES, 6))): rng.randint(1, 1000) / 10 for _ in range(6000)}
    found = Range(",".join(f"{hand}@{weight}" for hand, weight in weights.items()), 6)
    assert found.count == len(weights)
    assert all(found.weight(hand) == weight / 100 for hand, weight in weights.items())


def test_a_range_is_a_value():
    kings = Range("KK,5%", 5, True)
    stored = pickle.dumps(kings)
    assert len(stored) < 200
    assert {kings: 1}[pickle.loads(stored)] and pickle.loads(stored).count == kings.count
    with pytest.raises(dataclasses.FrozenInstanceError):
        kings.text = "AA"


@pytest.mark.parametrize(
    ("text", "character", "cause"),
    [
        ("", 1, "not the end"),
        ("AA,,KK", 4, "not ','"),
        ("AA,(KK", 4, "never closed"),
        ("AA)", 3, r"not '\)'"),
        ("[A-", 1, "never closed"),
        ("KK,AAKKQ", 4, "has 5 cards, and a hand has 4"),
        ("AA KK QQ JJ", 1, "put commas"),
        ("KK,AsAs", 6, "As is repeated"),
        ("KK,AxAx", 4, "no hand can hold"),
        ("AA:KK:QQ", 6, "empty"),
        ("AA!A", 3, "empty"),
        ("0%", 1, "empty"),
        ("AA@0", 3, "empty"),
        ("AA@101", 4, "0 to 100"),
        ("AA@50@50", 6, "weight already"),
        ("A!(K@50)", 2, "weights cannot"),
        ("101%", 1, "at most 100"),
        ("10%-5%", 1, "smaller"),
        ("TT-76", 3, "move together"),
        ("TTs-77", 4, "same suits"),
        ("AA$xs", 3, r"\$ds"),
        pytest.param("(" * 33 + "A" + ")" * 33, 33, "32 deep", id="deep"),
        pytest.param("A," * 100_001, 200_001, "at most 200,000", id="long"),
        pytest.param("[AA-22,AK-32]" * 4, 1, "simpler ones", id="wide"),
    ],
)
def test_errors_point_at_the_place(text, character, cause):
    with pytest.raises(ValueError, match=f"at character {character}: .*{cause}") as caught:
        Range(text)
    _, quoted, mark = str(caught.value).split("\n")
    assert quoted[mark.index("^") :][:1] == text[character - 1 : character]


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_STEPS", 10**7)
    with pytest.raises(ValueError, match="too much work"):
        Range("A" + ":A" * 1000)


MARKS = [*"AKT52shxyRO*,,::!()[]{}+-@%$. ?", "10", "50", "$ds", "$np", "$B", "$1g", "15%", "@50", "AsKs", "random"]


@settings(derandomize=True, database=None, deadline=None, max_examples=800)
@given(st.lists(st.sampled_from(MARKS), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_is_a_range_or_is_refused_with_a_place(text):
    try:
        found = Range(text)
    except ValueError as error:
        assert str(error).startswith("bad range at character ")
    else:
        assert found.count == Range(f"({text}):*").count > 0
