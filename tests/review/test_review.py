import dataclasses
import json
import re

import pytest
from typer.testing import CliRunner

import omaha_agents
from omaha_agents import loading
from omaha_agents.cli import app
from omaha_env import Hand, Rules, phh
from tests.sites.test_loose_betting import COVERING
from tests.sites.test_pokerstars import fixture

HIDDEN_RIVAL = """
variant = "PO"
antes = [0, 0]
blinds_or_straddles = [0.25, 0.5]
min_bet = 0.5
starting_stacks = [50, 50]
players = ["villain", "</script><b>me"]
hero = "</script><b>me"
actions = ["d dh p1 ????????", "d dh p2 AsKsQdJd", "p2 cbr 1.35", "p1 cc", "d db 2c3c4h", "p1 cc", "p2 cbr 1", "p1 f"]
winnings = [0, 2.6]
"""


@pytest.fixture
def hidden(tmp_path):
    (path := tmp_path / "hidden.phh").write_text(HIDDEN_RIVAL)
    return path


def limped(**rules):
    hand = Hand(Rules(**rules), seed=0)
    while not hand.is_over:
        hand.check_or_call()
    return hand, ["me", *(f"rival {seat}" for seat in range(1, hand.rules.players))]


def test_results_and_statistics_are_those_of_the_match(played):
    result, path = played
    rake = 0
    for agent in result.agents:
        review = omaha_agents.review(path, agent.label, "call")
        assert review.winnings.bb_per_100 == pytest.approx(agent.bb_per_100)
        assert dataclasses.asdict(review.statistics) == pytest.approx(dataclasses.asdict(agent.statistics))
        for name, position in review.positions.items():
            assert position.bb_per_100 == pytest.approx(agent.positions[name].bb_per_100)
        rake += review.rake + review.winnings.big_blinds
    assert rake == pytest.approx(0, abs=1e-6)


def test_a_bot_agrees_with_itself_and_the_largest_pots_come_first(played):
    assert omaha_agents.review(played[1], "call", "call").agreement == 1
    every, few = (omaha_agents.review(played[1], "random", "call", top=top) for top in (1000, 3))
    pots = [each.pot for each in every.disagreements]
    assert pots == sorted(pots, reverse=True)
    assert len(pots) == every.disputed == few.disputed > 3
    assert few.disagreements == every.disagreements[:3]


def test_mixed_tables_and_bad_hands(tmp_path, monkeypatch):
    path, loads, load = tmp_path / "mixed.phhs", [], loading.load
    phh.write(path, [limped(), limped(blinds=(5, 10), stacks=777), limped(players=7, hole_cards=6, betting="no-limit")])
    path.write_text(path.read_text() + '\n[4]\nvariant = "PO"\n')
    monkeypatch.setattr(loading, "load", lambda *given: loads.append(given) or load(*given))
    review = omaha_agents.review(tmp_path, "me")
    assert (review.winnings.hands, review.judged, review.bad.count, len(loads)) == (3, 8, 1, 2)
    assert review.unfit["no-limit six-card Omaha with 7 players"].first == [f"{path}, hand 3"]


def test_search_judges_each_hand_at_its_own_stakes(tmp_path):
    def agreement(*hands):
        phh.write(tmp_path / "hands.phhs", hands)
        return omaha_agents.review(tmp_path / "hands.phhs", "me", "search").agreement

    plain, straddled = limped(stacks=20), limped(stacks=20, posts=(0, 4))
    assert agreement(plain, straddled) == pytest.approx((agreement(plain) + agreement(straddled)) / 2)


def test_wrong_names(played):
    with pytest.raises(ValueError, match="did you mean 'tight'"):
        omaha_agents.review(played[1], "Tihgt")
    with pytest.raises(ValueError, match=r"--player.*'tight' \(90\)"):
        omaha_agents.review(played[1])
    with pytest.raises(ValueError, match="unknown agent"):
        omaha_agents.review(played[1], "tight", "pretraned")


def test_unknown_cards_are_not_judged(hidden):
    review = omaha_agents.review(hidden, "villain", "call")
    assert (review.judged, review.unknown_cards, review.winnings.big_blinds) == (0, 1, -2.7)


def test_the_command_finds_the_hero_and_its_page_keeps_secrets(hidden, tmp_path):
    page, command = tmp_path / "page.html", ["review", str(hidden), "--agent", "call"]
    assert "Played: raise to 2.7" in CliRunner().invoke(app, command).stdout
    result = json.loads(CliRunner().invoke(app, [*command, "--json", "--report", str(page)]).stdout)
    assert (result["format"], result["winnings"]["big_blinds"], result["rake"]) == (1, 2.5, pytest.approx(0.1))
    text = page.read_text(encoding="utf-8")
    assert "<b>me" not in text
    assert "://" not in text
    assert set(re.findall(r'"([2-9TJQKA][cdhs])"', text)) == {"As", "Ks", "Qd", "Jd", "2c", "3c", "4h"}


def test_decisions_beyond_our_rules_are_counted_in_the_terminal_and_on_the_page(tmp_path):
    (path := tmp_path / "hands.ohh").write_text(json.dumps(COVERING))
    arguments = ["review", str(path), "--player", "b", "--agent", "call", "--report", str(page := tmp_path / "r.html")]
    for text in CliRunner().invoke(app, arguments).output, page.read_text("utf-8"):
        assert "Not judged, as the hand had left our rules: 1 decision." in text


def test_a_cash_out_is_no_rake(tmp_path):
    (tmp_path / "gg.txt").write_text(fixture("RC2"), "utf-8")
    review = omaha_agents.review(tmp_path / "gg.txt", "Hero", agent="call")
    assert review.rake == pytest.approx(0.75 / 0.5 * 5 / 10.25)
