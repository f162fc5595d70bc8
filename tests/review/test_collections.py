"""Files as players keep them: with copies, several kinds of money, mixed stakes and linked folders."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from omaha_agents import decisions, match, review
from omaha_env import Hand, Rules, phh
from tests.sites.ohh_writer import to_ohh
from tests.support import omaha_here, play

FIXTURES = Path(__file__).parent / "fixtures"
REAL, PLAY, TOURNAMENT, LOW = ((FIXTURES / f"{name}.txt").read_text() for name in ("real", "play", "tournament", "low"))
EUROS = REAL.replace("$", "€").replace("USD", "EUR")
BOBS = REAL.replace("Dealt to me [As Ks Qd Jd]", "Dealt to bob [2c 2d 7h 8h]")
AS_PHH = """
variant = "PO"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [200, 200]
players = ["bob", "me"]
actions = ["d dh p1 ????????", "d dh p2 JdQdKsAs", "p2 cbr 6", "p1 cbr 18", "p2 f"]
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(*texts):
    paths = [Path(f"{number}.txt") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def counts(files, player="me"):
    found = review(files, player, "call")
    return found.winnings.hands + sum(each.hands for each in found.other_money.values()), found.duplicates.count


@pytest.mark.parametrize(
    "texts",
    [
        (REAL, REAL),
        (f"{REAL}\n\n{REAL}",),
        (REAL, "\ufeff" + REAL.replace("\n", "\r\n")),
        (REAL, AS_PHH + "hand = 1001"),
    ],
    ids=["two files", "one file", "saved by Windows", "two formats"],
)
def test_a_hand_counts_once(texts):
    found = review(files := saved(*texts), agent="call")
    assert (found.winnings.hands, found.winnings.big_blinds, found.judged, found.money) == (1, -3, 2, "USD")
    assert found.duplicates.first == [
        f"{files[-1]}{', hand 1001' * ('PO' not in texts[-1])}: a copy of 0.txt, hand 1001"
    ]
    assert decisions(files).hands.tolist() == [0, 0]


@pytest.mark.parametrize(
    "other",
    [
        REAL.replace("#1001", "#10011"),
        REAL.replace("PokerStars Hand", "Poker Hand"),
        REAL.replace("As Ks", "Ah Kh"),
        REAL.replace("bob", "eve"),
        REAL.replace("$12 to $18", "$6 to $12").replace("bet ($12)", "bet ($6)"),
        LOW.replace("#1004", "#1001"),
        EUROS,
        AS_PHH,
    ],
    ids=["number", "site", "cards", "players", "moves", "stakes", "currency", "no number"],
)
def test_hands_that_look_alike_both_count(other):
    assert counts(saved(REAL, other)) == (2, 0)


@pytest.mark.parametrize("texts", [(REAL, BOBS), (BOBS, REAL)])
def test_two_players_files_of_one_hand_each_add_their_cards(texts):
    found = review(files := saved(*texts), "me", "call")
    assert (found.winnings.hands, found.judged, found.unknown_cards, found.duplicates.count) == (1, 2, 0, 1)
    assert decisions(files).hands.tolist() == [0, 0, 0]


def test_the_sites_record_names_the_money_of_its_copy():
    Path("0.phh").write_text(AS_PHH + "hand = 1001")
    Path("1.txt").write_text(REAL)
    found = review(".", "me", "call")
    assert (found.money, found.other_money, found.winnings.hands) == ("USD", {}, 1)


def test_an_unfinished_copy_adds_no_decision():
    short = AS_PHH.replace(', "p1 cbr 18", "p2 f"', "")
    for texts in ((short, AS_PHH), (AS_PHH, short)):
        assert decisions(saved(*(text + "hand = 7" for text in texts))).hands.tolist() == [0, 0]


def test_a_match_counts_once_in_every_format_and_in_overlapping_parts():
    for name, format in (("all.phhs", "phh"), ("all.txt", "pokerstars")):
        match(["tight", "random"], hands=20, raw=True, save_hands=name, hands_format=format)
    phh.write("part.phhs", [(each.hand, each.names) for each in phh.read("all.phhs")][13:])
    found, alone = review(".", "tight", "call"), review("all.phhs", "tight", "call")
    assert (found.winnings, found.judged, found.money) == (alone.winnings, alone.judged, "chips")
    assert (found.duplicates.count, found.other_money) == (27, {})
    assert len(decisions(".").actions) == len(decisions("all.phhs").actions)


def test_a_spots_hands_recur_and_still_all_count():
    for seed in (1, 2):
        match(["call", "maniac"], "river-textbook", 20, seed, raw=True, save_hands=f"{seed}.phhs")
    assert counts(".", "call") == (40, 0)
    shutil.copy("1.phhs", "again.phhs")
    assert counts(".", "call") == (40, 20)


def test_kinds_of_money_are_never_added():
    files = saved(PLAY, PLAY.replace("#1002", "#2"), TOURNAMENT, EUROS, REAL, LOW)
    found = review(files, agent="call")
    assert (found.money, found.winnings.hands, found.winnings.big_blinds, found.judged) == ("USD", 2, -6, 4)
    others = {money: each.big_blinds for money, each in found.other_money.items()}
    assert others == {"EUR": -3, "play money": 18, "tournament chips": 9}
    assert review(files[::-1], agent="call").to_dict() == found.to_dict()
    chosen = json.loads(omaha_here("review", *files, "--agent", "call", "--money", "Play", "--json").stdout)
    assert (chosen["money"], chosen["winnings"]["big_blinds"], chosen["judged"]) == ("play money", 18, 4)
    with pytest.raises(ValueError, match=r"no hand was played for 'GBP'; choose from: USD \(2\); EUR \(1\)"):
        review(files, agent="call", money="GBP")


def test_decisions_need_a_choice_of_money():
    files = saved(PLAY, EUROS, REAL)
    with pytest.raises(ValueError, match=r"several kinds of money.*EUR \(1\); USD \(1\); play money \(1\)"):
        decisions(files)
    with pytest.raises(ValueError, match="no hand was played for 'GBP'"):
        decisions(files, money="GBP")
    assert decisions(files, money="play").hands.tolist() == [0, 0]
    forth, back = (decisions(order, money=["usd", "eur", "play"]) for order in (files, files[::-1]))
    assert len(forth.actions) == 6 and all(map(np.array_equal, forth, back))


def as_ohh(**fields):
    ohh = to_ohh(play(Hand("plo", 1), "r6 f"))["ohh"]
    return json.dumps({"ohh": ohh | fields}).replace('"p0"', '"me"')


@pytest.mark.parametrize(
    ("text", "money"),
    [
        (lambda: REAL.replace(" USD", "").replace("$", "R$"), "R$"),
        (lambda: REAL.replace(" USD", "").replace("$", "₩"), "₩"),
        (lambda: REAL.replace("2-max", "2-max (Play Money)"), "play money"),
        (lambda: PLAY.replace(" (Play Money)", ""), "play money"),
        (lambda: PLAY.replace(" (Play Money)", "").replace("PokerStars", "PPPoker"), "PPPoker chips"),
        (lambda: AS_PHH + 'currency_symbol = "€"', "EUR"),
        (lambda: AS_PHH + 'currency = "USD"\nlevel = 3', "tournament chips"),
        (lambda: AS_PHH + 'currency = "USD"\nevent = "The big cash game"', "USD"),
        (lambda: as_ohh(currency="PPC"), "play money"),
        (lambda: as_ohh(tournament=True), "tournament chips"),
    ],
)
def test_each_format_tells_its_money(text, money):
    assert review(saved(text()), "me", "call").money == money


def test_each_hand_is_judged_by_a_bot_for_its_own_rules():
    class Bot:
        def __init__(self, rules):
            self.rules = rules

        def decide(self, view):
            assert view.rules == self.rules
            return "call" if view.to_call <= 3 * self.rules.big_blind else "fold"

    files = saved(REAL, LOW, REAL.replace("$200", "$77"))
    assert [review(order, agent=Bot).agreement for order in (files, files[::-1])] == [0.5, 0.5]


def test_a_bot_that_takes_no_rules_is_made_once():
    made = []

    class Bot:
        def __init__(self):
            made.append(self)

        def decide(self, view):
            return "call"

    assert (review(saved(REAL, LOW), agent=Bot).judged, len(made)) == (4, 1)


def test_a_bot_knows_a_rakes_rule_but_not_what_a_site_took():
    class Bot:
        def decide(self, view):
            caps.add(view.rules.rake_cap)
            return "call"

    hand, caps = play(Hand(Rules(rake=0.05, rake_cap=6), 1), "r6 c r12 c c c c c"), set()
    for format, cap in (("phh", 6), ("pokerstars", None)):
        phh.write("hand", [(hand, ["me", "bob"])], format)
        caps.clear()
        review("hand", "me", Bot)
        assert caps == {cap}


def test_linked_folders_are_followed_once_and_loops_end():
    for name, text in (("hands/a.txt", REAL), ("disk/b.txt", LOW), ("other.txt", PLAY)):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    links = {
        "hands/old": "../disk",
        "hands/twice": "../disk",
        "disk/back": "../hands",
        "hands/up": "..",
        "hands/x": "x",
    }
    for link, target in links.items():
        Path(link).symlink_to(target)
    found = review(["hands", "disk/b.txt"], agent="call")
    assert (found.winnings.hands, found.duplicates.count, found.other_money) == (2, 0, {})
    assert [each.partition(":")[0] for each in found.skipped.first + found.bad.first] == ["hands/up", "hands/x"]
    assert json.loads(omaha_here("replay", "hands", "--json").stdout)["replayed"] == 2


def test_the_page_shows_other_money_and_copies(browser):
    review(saved(REAL, REAL, PLAY, TOURNAMENT), agent="call").write_report(page := Path("page.html").resolve())
    browser.open(page).assert_reads_well()
    assert browser.texts("h1") == ["me: -3.0 bb in 1 hand for USD"]
    assert {"play money", "tournament chips"} <= {*browser.texts("tbody th")}
    assert browser.texts("#omissions summary") == ["Left out as copies: 1 hand."]
