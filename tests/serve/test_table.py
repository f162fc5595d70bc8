"""Playing through the server's addresses."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import pytest

from omaha_agents import load, solve
from omaha_agents.advice.luck import expected_payoffs
from omaha_env import Hand, Rules, equity, phh
from tests.serve.support import serving

CARD = "[2-9TJQKA][cdhs]"
BOT = """
import os, pathlib, time

class Bot:
    def decide(self, view):
        print("thinking")
        mood = pathlib.Path(__file__).with_name("mood").read_text()
        if mood == "hang":
            time.sleep(600)
        if mood == "exit":
            os._exit(3)
        if mood == "raise":
            raise KeyError(view.hole)
        return "call"
"""


def cards_in(text):
    return {
        card for run in re.findall(rf"(?<![A-Za-z\d])(?:{CARD})+(?![a-z\d])", text) for card in re.findall(CARD, run)
    }


@pytest.mark.parametrize(
    "choice",
    [
        {"game": "plo8", "stacks": "30 9 60 41"},
        {"game": "courchevel", "players": 3},
        {"game": "flo", "players": 10},
        {"game": "small-three"},
        {"game": "nlo", "stacks": "1"},
    ],
)
def test_hands_show_only_what_was_seen_and_come_back_as_files_and_positions(player, choice, tmp_path):
    rng, total = random.Random(1), 0
    player.sit("random", adviser="call", **choice).raise_for_status()
    for number in range(1, 4):
        player.play_out(lambda moves: rng.choice(moves)["move"])
        (file := tmp_path / "hand.phh").write_bytes(player.get(f"/hands/{number}.phh").content)
        record, told = phh.read_hand(file), player.table["hand"]
        hero, shown = record.names.index("Hero"), record.hand.showdown_order
        assert all(("??" not in hole) == (seat in (hero, *shown)) for seat, hole in enumerate(record.known_holes))
        seen = {*record.known_board, *(card for hole in record.known_holes for card in hole)} - {"??"}
        spots = cards_in(player.table["title"])
        assert (
            cards_in(" ".join([*player.heard, player.get(f"/hands/{number}").text, file.read_text()])) == seen | spots
        )
        assert player.table["score"]["won"][0] == (total := total + record.hand.payoffs[hero])

        for step, link in told["links"].items():
            question, before = dict(parse_qsl(urlsplit(link).query)), told["snapshots"][int(step) - 1]
            position = player.post("/api/position", json=question).json()
            (there,), seat = position["hand"]["snapshots"], told["snapshots"][int(step)]["lines"][0][0]
            assert (there["boards"], there["pots"]) == (before["boards"], before["pots"])
            assert position["hand"]["positions"][position["actor"]] == told["positions"][seat]
            assert there["stacks"][position["actor"]] == before["stacks"][seat]
        player.heard.clear()
        player.change("deal").raise_for_status()
    (file := tmp_path / "all.phhs").write_bytes(player.get("/hands.phhs").content)
    assert len(list(phh.read(file))) == player.state["finished"] >= 3


def test_the_explorer_names_each_seat_as_its_label_does(player):
    hand = player.post("/api/position", json={"game": "plo", "players": 8}).json()["hand"]
    assert hand["positions"][2:6] == ["UTG", "UTG+1", "LJ", "HJ"]
    assert hand["names"][2:6] == ["Under the gun", "Under the gun + 1", "Lojack", "Hijack"]


def test_only_legal_moves_are_taken_and_each_only_once(player):
    player.sit("call", adviser="equity")
    assert [move["text"] for move in player.table["moves"]] == [
        "Fold",
        "Call 1",
        "Raise to 4",
        "Raise to 5",
        "Raise to 6",
    ]
    assert sum(choice["share"] for choice in player.change("hint").json()["choices"]) == pytest.approx(1)
    for move in "raise 7", "raise -4", "raise 4.5", "check", "raise fold", "", "r4 c", 4, None:
        assert player.change("move", move=move).status_code == 400
    assert [player.change(action).status_code for action in ("advance", "deal")] == [400, 400]
    assert player.get("/api/table").json() == player.state and player.get("/hands/1").status_code == 404

    click = {"version": player.state["version"], "move": "raise 2.5bb"}
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda _: player.post("/api/table/move", json=click).status_code, range(4))
    assert sorted(statuses) == [200, 409, 409, 409]
    player.state = player.get("/api/table").json()
    assert player.table["hand"]["snapshots"][-1]["bets"] == [5, 2]
    assert player.change("move", move="call").status_code == player.change("hint").status_code == 400
    player.change("advance"), player.change("advance")
    assert "no bet to fold to" in player.change("move", move="fold").text


def test_a_bad_table_is_refused_and_a_new_one_keeps_the_past_hands(player):
    player.sit("call")
    player.play_out()
    for choice in {"players": 11}, {"stacks": "1,000"}, {"stacks": "0"}, {"players": 3, "stacks": "5 6"}:
        assert player.sit("call", **choice).status_code == 400
    assert player.sit("call", "fold").status_code == 400 and player.table["score"]["hands"] == 1
    player.sit("adaptive", "call", game="plo5", players=4)
    assert player.table["hand"]["names"] == ["Hero", "adaptive#1", "call", "adaptive#3"]
    player.play_out()
    assert [len(hand["hole"]) for hand in player.get("/api/hands").json()] == [4, 5]


@pytest.mark.parametrize(("game", "players"), [("plo", 2), ("plo8", 6), ("flo", 9)])
def test_the_shipped_agents_on_offer_are_those_that_load(player, game, players):
    def loads(name):
        try:
            return bool(load(name, Rules.preset(game, players=players)))
        except ValueError:
            return False

    offer = player.post("/api/offer", json={"game": game, "players": players}).json()
    assert all((name in offer["agents"]) == loads(name) for name in offer["short"])
    assert set(offer["agents"]) - set(offer["without_memory"]) == {"adaptive"}


def test_all_in_luck_goes_by_the_cards_that_were_shown():
    holes, board = ["AsAhKsKh", "9c8c7d6d"], "Ac5d4h"
    share = equity(holes, board, samples=None).shares[0]
    for folded in "3c3d3h3s", "QcQdJcJd":  # its outs or not
        hand = Hand(Rules(3, stacks=6), 0, 2, [*holes, folded], board + "2s2c").after("f", "c", "x", "max", "c")
        assert expected_payoffs(hand.view(0)) == pytest.approx((12 * share - 6, 6 - 12 * share, 0), abs=0.02)


def test_a_bot_that_fails_hangs_or_exits_gives_a_message_and_the_table_goes_on(tmp_path, caplog):
    (file := tmp_path / "<img src=x>.py").write_text(BOT)
    (mood := tmp_path / "mood").write_text("raise")
    with serving(name := f"{file}:Bot", move_seconds=1) as player:
        player.sit(name)
        player.play_out()
        assert "failed" in player.table["fault"] and "KeyError" in caplog.text
        assert cards_in(" ".join(player.heard)) == set(player.table["hand"]["holes"][0])
        assert "KeyError" in player.explore(agent=name)["error"]
        for trouble, words in ("hang", "no answer in 1 s"), ("exit", "exited with status 3"):
            mood.write_text(trouble)
            assert words in player.change("advance").json()["table"]["fault"]
        mood.write_text("well")
        player.change("advance")
        player.play_out()
        assert player.state["finished"] == 1 and not player.table["fault"]
        assert "<img" not in player.get("/hands/1").text


def test_a_solved_spot_is_offered_with_its_game_and_only_there(tmp_path):
    (game := tmp_path / "mine.toml").write_text(
        'stacks = 18\n[start]\nboard = "Qh7h2c9s3d"\nactions = "r6 c / x x / x x"\nbet_cap = 1\n'
        'ranges = ["QsQd5c4c,JsTs6d6c", "AcAd8c8d"]'
    )
    solve(game, out=(folder := str(tmp_path / "solved")))
    with serving(folder) as player:
        assert folder not in player.post("/api/offer", json={"game": "plo"}).json()["agents"]
        view = player.explore(game=folder, agent=folder)["answer"]
        bets = {group["name"]: 1 - group["mix"][0] for group in view["sortings"]["made hand"]}
        assert view["sample"] is None and bets == pytest.approx({"top set": 1, "lower pair": 0.5}, abs=0.03)
        player.sit(game=folder)
        player.play_out()
        assert player.table["hand"]["names"] == ["Hero", folder] and player.state["finished"] == 1
