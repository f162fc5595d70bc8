"""Ranges as players type them."""

import re

import numpy as np
import pytest

from omaha_env import Range, Rules, equity

MEANT = {
    "*": ["any", "ALL", "Any hand", "any two", "any4", "anything", "all hands", "random hand", "bottom 100%"],
    "AA:xxyy": ["AAds", "aaxxDS", "AA ds", "AA:ds", "AA double-suited", "AA**ds", "aces double suited", "AA $ds"],
    "AA:xxyz": ["AAss", "AAxxss", "AA single suited"],
    "AA!xxyy": ["AA!ds"],
    "K!(AA:xxyy)": ["K!AAds"],
    "QQ+:xxyy": ["QQ+ds", "QQds+"],
    "JT98:xxyy": ["JT98ds", "J1098ds", "J T 9 8 ds"],
    "[A-T][A-T]:xxyy": ["[A-T][A-T]ds"],
    "wxyz": ["rainbow"],
    "AKQJ:wxyz": ["AKQJ rainbow", "AKQJrb"],
    "AA,KK": [
        "AA\nKK",
        "\ufeffAA\r\n\r\nKK\r\n",
        "AA,\nKK,\n",
        "AA\n,KK",
        "AA;KK",
        "AA or KK",
        "aces, kings",
        "AA\rKK",
    ],
    "AA,$ds": ["AA\n$ds"],
    "AA:KK": ["AA:\nKK", "A A K K"],
    "AA,KK,QQ,JJ": ["AA\u2013JJ", "AA - JJ"],
    "AsKsQdJd,2c3c4c5c": ["As Ks Qd Jd\n2c 3c 4c 5c"],
    "AxKx": ["AKs", "aks", "KAs", "AK suited", "AKs+"],
    "AxKy": ["AKo", "AK offsuit"],
    "KsA": ["AK♠", "ppt=AKs"],
    "Ayy": ["Axs", "Axs+"],
    "AsAh:xxyy": ["AsAhds"],
    "xxyy": ["ds", "xxxxds"],
    "AK,AQ,AJ,AT": ["AT+", "A10+", "ATxx+"],
    "KxQx,KxJx,KxTx": ["KTs+", "KQs-KTs"],
    "QxJx,KxQx,AxKx": ["QJs+"],
    "TT+,AxKx,AxQx,AxKy": ["TT+, AQs+, AKo", "1010+;AQs+;AKo"],
    "10%": ["top 10%", "Top10%", "best 10 percent", "10 %"],
    "90%-100%": ["bottom 10%"],
    "2.5%": ["2,5%", "top 2,5%", "2,5 %"],
    "AA:12.5%": ["AA:12,5%"],
    "2.5%-7.5%": ["2,5%-7,5%", "2,5-7,5%"],
    "(99-22),5%": ["99-22,5%"],
    "(A2),5%": ["A2,5%"],
    "AA@50,KK": ["AA:0.5,KK", "AA:0,5,KK:1", "AA:50\nKK:100", "AA:.5,KK:1.0,QQ:0"],
    "AA@12.5": ["AA:0.125", "AA:12.5"],
    "AA@50,(99)": ["AA@50,99", "AA:0.5,99"],
    "AA@50,(99)@25": ["AA:0.5,99:0.25", "AA@50,99@25"],
    "AA25": ["AA:(25)", "ppt=AA:25"],
}


@pytest.mark.parametrize(("typed", "meant"), [(typed, meant) for meant, ways in MEANT.items() for typed in ways])
def test_what_is_plainly_meant_is_read(typed, meant):
    np.testing.assert_equal(Range(typed).holdings(), Range(f"ppt={meant}").holdings())


@pytest.mark.parametrize(
    "text",
    [
        *(
            "AA:ss",
            "Ahh",
            "Ass",
            "AK*ss",
            "AA:15%",
            "AA:5",
            "A:234",
            "AKs,AKh",
            "JRON",
            "rron",
            "RONP",
            "PPEE",
            "AAR",
            "[2,5]",
        ),
        *("AA@50,15%", "AA@0.5,KK@50", "AA@0.5%", "JT+", "AKQJ+", "AA xx", "5%,10%", "10-20%", "[KK]", "KK,22,33"),
    ],
)
def test_the_notation_of_propokertools_is_left_alone(text):
    np.testing.assert_equal(Range(text).holdings(), Range(f"ppt={text}").holdings())


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("AA KK", ["AA,KK", "AAKK"]),
        ("AsKs QdJd", ["AsKs,QdJd", "AsKsQdJd"]),
        ("AA and KK", ["AA,KK", "AA:KK", "AA!KK"]),
        ("AA:25", ["@25", ":(25)"]),
        ("AA:10", ["@10", ":(10)"]),
        ("AA@0.5", ["@50", "@0.5%"]),
        ("AA@0,5", ["@50", "@0.5%"]),
        ("AA@12,5", ["@12.5", "@12, 5"]),
        ("AA:12,5", ["@12.5", "@12, 5"]),
        ("AA@33,33", ["@33.33", "@33, 33"]),
        ("22,5%", ["22.5%", "22, 5%"]),
        ("K9+", ["KQ-K9", "K9-AT"]),
        ("AKss", ["AK$ss", "AsKs", "AK:ss"]),
        ("AKhh", ["AK:hh", "AhKh"]),
        ("AAs", ["AA$s", "AsA"]),
        ("JT98s", ["JT98$s", "JT98:s"]),
        ("AKQJr", ["AKQJ:wxyz", "AKQJ$o"]),
        ("KK-ds", ["KK$ds", "(KK-)$ds"]),
        ("dsAA", ["AA$ds", "AA:*d*s"]),
        ("AA:r", ["wxyz", "R"]),
        ("AKxs", ["AKx$s", "AKx:s"]),
        ("AAT+", ["AA[T+]", "AAT"]),
        ("[AKQ]", ["[A,K,Q]", "AKQ"]),
        ("AA:ds,KK:ss", ["$ss", "*s*s"]),
    ],
)
def test_two_likely_readings_are_refused_with_a_way_to_write_each(text, readings):
    with pytest.raises(ValueError, match="is unclear") as caught:
        Range(text)
    assert re.findall(r"(?:write|, or) (.+?) for ", str(caught.value)) == readings
    assert all(Range("AA" * (reading[0] in "@:") + reading).count for reading in readings)


@pytest.mark.parametrize(
    "word", ["nuts", "top", "set", "air", "UTG", "BTN", "co", "none", "low", "draw", "wrap", "pair"]
)
def test_other_words_are_not_taken_for_cards(word):
    with pytest.raises(ValueError, match=f"character 4: '{word}' is no hand"):
        Range(f"AA,{word}")


def test_an_error_marks_the_place_in_what_was_typed():
    with pytest.raises(ValueError, match="character 16: the card As is repeated\n  any AKs,AAds,AsAs"):
        Range("any\nAKs,AAds,AsAs")


def test_equity_and_spots_read_the_same_way(tmp_path):
    def shares(text):
        return equity([text, "QdJdTc9c"], "2c7d8h3s", samples=None).shares

    assert shares("AAds") == shares("AA$ds")
    assert shares("AsAh\nKsKh") == shares(Range("AsAh,KsKh")) != shares("AsAhKsKh")
    (tmp_path / "spot.toml").write_text('format = 1\n[start]\nboard = ""\nactions = ""\nranges = ["any", "AAds"]')
    start = {"board": "", "actions": "", "ranges": ["any", "AAds"]}
    for rules in (Rules.preset(tmp_path / "spot.toml"), Rules.preset(Rules(), start=start), Rules(start=start)):
        assert [Range(text).count for text in Rules.from_dict(rules.to_dict()).start.ranges] == [270_725, 864]
