"""Betting that sites allow and our rules do not, and the looser forms of Open Hand History."""

import copy
import json
import pickle
import random
from decimal import Decimal

import numpy as np
import pytest

from omaha_agents import decisions, review
from omaha_env import ActionMenu, phh
from tests.phh.test_writing import round_trip
from tests.sites.home_game import HomeGame
from tests.sites.ohh_writer import to_ohh
from tests.sites.test_ohh import cents, parse, replayed, showdown
from tests.support import omaha_here

KINDS = {"sb": "Post SB", "bb": "Post BB", "dead": "Post Dead", "extra": "Post Extra Blind", "straddle": "Straddle"}
KINDS |= {"f": "Fold", "x": "Check", "c": "Call", "b": "Bet", "r": "Raise"}
BOARD = {"Preflop": [], "Flop": ["Qd", "7c", "2s"], "Turn": ["9h"], "River": ["3d"]}
HOLES = {"a": ["Qs", "Qc", "5h", "4h"], "b": ["As", "Ac", "6d", "8d"]}


def told(stacks, line, **wins):
    """Blinds of 1 and 2, with the button last. Players are a, b, c..., and a beats b. A slash ends a round."""
    names, streets = "abcdef"[: len(stacks)], line.split("/")
    rounds = [{"street": street, "cards": BOARD[street], "actions": []} for street in [*BOARD][: len(streets)]]
    rounds[0]["actions"] += [
        {"player_id": names.index(name), "action": "Dealt Cards", "cards": HOLES[name]} for name in HOLES
    ]
    for each, street in zip(rounds, streets, strict=True):
        for name, kind, *chips in filter(None, map(str.split, street.split(","))):
            action = {"player_id": names.index(name), "action": KINDS[kind], "amount": float(*chips)}
            each["actions"].append(action)
    paid = [{"player_id": names.index(name), "win_amount": chips} for name, chips in wins.items()]
    seats = [{"id": n, "seat": n + 1, "name": names[n], "starting_stack": chips} for n, chips in enumerate(stacks)]
    hand = {"game_type": "Omaha", "bet_limit": {"bet_type": "PL"}, "dealer_seat": len(stacks), "players": seats}
    hand |= {"small_blind_amount": 1, "big_blind_amount": 2, "rounds": rounds}
    return {"ohh": hand | {"pots": [{"amount": sum(wins.values()), "player_wins": paid}]}}


def replay_of(document):
    return replayed(*parse(document))


DEEP, BLINDS = [100] * 4, "a sb 1, b bb 2"
COVERING = told([100, 20], "b sb 1, a bb 2, b r 5, a c 4 / a b 3, b r 12, a r 11, b c 2 / /", a=40)
LOOSE = {
    "a raise that only covers": (COVERING, 5, "a raises to 14 on the flop, where our rules allow 21"),
    "a bet that only covers": (told([100, 7], "b sb 1, a bb 2, b r 5, a c 4 / a b 1, b c 1 / /", a=14), 3, "a bets 1"),
    "a call as a raise": (told([100, 6], "b sb 1, a bb 2, b r 5, a r 4 / / /", a=12), None, "played as the call"),
    "a short call as a raise": (told([5, 100], "b sb 1, a bb 2, b r 5, a r 3 / / /", a=10), None, "played as the call"),
    "a small raise for nobody": (
        told([100, 6], "b sb 1, a bb 2, b r 5, a r 5 / / /", a=12),
        None,
        "played as the call",
    ),
    "small raises over a straddle": (
        told(DEEP, f"{BLINDS}, c straddle 4, d c 4, a r 5, b f, c f, d r 4, a f", d=18),
        2,
        "a raises to 6 before the flop",
    ),
    "a short all-in that reopens": (
        told([100, 9, 100], f"{BLINDS}, c r 7, a c 6, b r 7, c r 12, a c 12 / a b 5, c f / /", a=47),
        3,
        "where our rules allow no raise",
    ),
    "a topped-up small blind": (told(DEEP, f"{BLINDS}, a dead 1, a extra 1, c f, d f, a x, b f", a=5), None, "tops"),
    "a newcomer as the button": (
        told(DEEP, "b sb 1, c bb 2, a extra 2, d f, a x, b f, c x / c b 2, a f", c=5),
        None,
        "counts as the button",
    ),
    "a newcomer who opens the flop": (
        told(DEEP, "b sb 1, c bb 2, a extra 2, d f, a x, b f, c x / a b 2, c f", a=5),
        0,
        "a acts first after the flop",
    ),
    "a newcomer between the blinds": (told(DEEP, "a sb 1, c bb 2, b extra 2, d f, a f, b x, c f", b=5), 0, "between"),
    "a post as large as a straddle": (
        told(DEEP, f"{BLINDS}, c straddle 4, d extra 4, d x, a f, b f, c f", d=11),
        0,
        "as much as a straddle",
    ),
    "a large post that acts in turn": (told(DEEP, f"{BLINDS}, d extra 4, c f, d x, a f, b f", d=5), 0, "b acts last"),
    "any step over a straddle": (told(DEEP, f"{BLINDS}, c straddle 4, d r 5, a f, b f, c f", d=11), 1, "raises to 5"),
    "any step after short all-ins": (
        told([100, 9, 100, 8], f"{BLINDS}, c r 7, d r 8, a r 8, b f, c f / / /", a=25),
        3,
        "a raises to 9",
    ),
    "two straddles of one size": (
        told(DEEP, f"{BLINDS}, c straddle 4, d straddle 4, a f, b f, c x, d r 4, c f", d=11),
        0,
        "c posts as much as a straddle",
    ),
    "the first of two such straddles acts last": (
        told(DEEP, f"{BLINDS}, c straddle 4, d straddle 4, d x, a f, b f, c r 4, d f", c=11),
        0,
        "c acts last",
    ),
    "a straddle of one big blind": (told(DEEP, f"{BLINDS}, c straddle 2, d f, a f, b x, c f", b=5), 0, "c acts last"),
    "dead posts of two sizes": (
        told(DEEP, f"{BLINDS}, c dead 1, d dead 2, c c 2, d f, a f, b f", c=8),
        None,
        "1 more from d",
    ),
    "a short blind as the price": (
        told([100, 1, 100], "a sb 1, b bb 1, c c 1, a x / a b 2, c f / /", a=3),
        0,
        "lowers the price",
    ),
}


@pytest.mark.parametrize(("document", "left_rules_at", "note"), LOOSE.values(), ids=LOOSE)
def test_a_loose_hand_replays_and_says_where(document, left_rules_at, note):
    replay = replay_of(document)
    assert (replay.checked, sum(replay.net), replay.left_rules_at) == (True, 0, left_rules_at)
    assert note in phh.describe(replay)
    assert pickle.loads(pickle.dumps(replay.hand)).payoffs == replay.hand.payoffs
    assert [replay.at(count).moves for count in range(len(replay.moves))][-1] == replay.moves[:-1]


def test_every_loose_hand_is_written_as_phh_and_read_back(tmp_path):
    replays = [replay_of(document) for document, *_ in LOOSE.values()]
    again = round_trip(tmp_path, [replay.hand for replay in replays])
    assert [(each.left_rules_at, each.net) for each in again] == [(each.left_rules_at, each.net) for each in replays]
    with pytest.raises(ValueError, match="write it as PHH"):
        phh.write(tmp_path / "hands.txt", [replay.hand for replay in replays], "pokerstars")


@pytest.mark.parametrize(
    ("old", "new"),
    [("[0, 1, 2, 0]", "[0, 0, 2, 0]"), ("[0, 1, 2, 0]", "[0, 1, 2, 9]"), ("last = 3", "last = 4"), ("last", "first")],
)
def test_a_written_opening_must_fit_the_hand(old, new, tmp_path):
    document = told(DEEP, "b sb 1, c bb 2, d f, a c 2, b f, c x / a b 2, c f", a=5)
    phh.write(path := tmp_path / "hand.phh", replay_of(document).hand)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(phh.HandError):
        phh.read_hand(path)


def test_uneven_dead_posts_cost_their_owners_and_are_no_rake(tmp_path):
    document = told([100, 10, 100, 100], f"{BLINDS}, c dead 1, d dead 3, c f, d c 2, a r 9, b c 8, d f / / /", a=26)
    assert replay_of(document).net == (16, -10, -1, -5)
    (path := tmp_path / "hands.ohh").write_text(json.dumps(document))
    found = review(path, "d", "call")
    assert (found.winnings.big_blinds, found.rake) == (-2.5, 0)


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
@pytest.mark.parametrize(
    ("line", "wins"),
    [
        ("c dead 1, d dead 3, c f, d c 2, a r 9, b c 8, d f / / /", {"a": 26}),
        ("a dead 2, b dead 1, c dead 1, d dead 4, c f, d c 2, a c 1, b x / a b 2, b f, d f", {"a": 14}),
    ],
)
def test_an_export_charges_uneven_dead_posts_to_their_owners(line, wins, format, tmp_path):
    replay = replay_of(told([100, 10, 100, 100], f"{BLINDS}, {line}", **wins))
    phh.write(path := tmp_path / "hand", pickle.loads(pickle.dumps(replay.hand)), format)
    again = phh.read_hand(path)
    assert (again.checked, again.net, again.hand.stacks) == (True, replay.net, replay.hand.stacks)
    assert again.hand.rules.cash_drop == replay.hand.rules.cash_drop > 0
    assert "Cash Drop" not in path.read_text()


@pytest.mark.parametrize("extra", ["[0, 0, 2]", "[0, 0, 0, 3]", "[2, 0, 0, 0]", "[0, 0, 0, -2]", '"2"'])
def test_written_extra_dead_must_fit_the_hand(extra, tmp_path):
    replay = replay_of(told(DEEP, f"{BLINDS}, c dead 1, d dead 3, c f, d c 2, a f, b r 4, d f", b=9))
    phh.write(path := tmp_path / "hand.phh", replay.hand)
    path.write_text(path.read_text().replace("extra_dead = [0, 0, 0, 2]", f"extra_dead = {extra}"))
    with pytest.raises(ValueError, match="extra_dead"):
        phh.read_hand(path)


def falsified(document):
    """With a wrong winner, a wrong award, a rake that was not taken, and a wrong call."""
    for lie in range(4):
        twin = copy.deepcopy(document)
        hand = twin["ohh"]
        (pot,) = hand["pots"]
        win = max(pot["player_wins"], key=lambda win: win["win_amount"])
        losers = {each["id"] for each in hand["players"]} - {each["player_id"] for each in pot["player_wins"]}
        calls = [action for each in hand["rounds"] for action in each["actions"] if action["action"] == "Call"]
        if lie == 0 and losers and win["win_amount"] > 0.1:
            win["player_id"] = min(losers)
        elif lie == 1:
            win["win_amount"] += 1000
            pot["amount"] += 1000
        elif lie == 2:
            pot["rake"] = 0.01
        elif calls and lie == 3:
            calls[0]["amount"] += 0.01
        else:
            continue
        yield twin


@pytest.mark.parametrize("name", LOOSE)
def test_a_falsified_loose_hand_is_refused(name):
    for document in falsified(LOOSE[name][0]):
        with pytest.raises(ValueError):
            replay_of(document)


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (told(DEEP, f"{BLINDS}, c r 7, d r 9, a f, b f, c f", d=17), "must come to 12 to 24, not 9"),
        (told([100, 9, 100, 9], f"{BLINDS}, c r 7, d f, a r 8, b f, c f", a=16), "must come to 12"),
        (told([100, 8], "b sb 1, a bb 2, b r 5, a r 30, b f", a=12), "not 32"),
        (told(DEEP, f"{BLINDS}, c straddle 4, d r 10, a r 11, b f, c f, d f", a=26), "not 12"),
        (told(DEEP, f"{BLINDS}, c f, d f, a c 1, b x / a b 1, b f", a=4), "not 1"),
        (told(DEEP, "a sb 2, b bb 2, c f, d f, a c 1, b f", a=4), "0 to call"),
        (told(DEEP, f"{BLINDS}, c r 7, d r 6, a f, b f, c f", d=15), "7 to call, not 6"),
    ],
)
def test_a_raise_that_no_table_allows_is_refused(document, reason):
    with pytest.raises(ValueError, match=reason):
        replay_of(document)


def test_a_fixed_limit_raise_may_fall_short_only_to_cover():
    short, deep = (told([stack, 100], "b sb 1, a bb 2, b r 2, a f", b=4) for stack in (3, 100))
    for each in (short, deep):
        each["ohh"]["bet_limit"]["bet_type"] = "FL"
    assert replay_of(short).left_rules_at == 1
    with pytest.raises(ValueError, match="must come to 4, not 3"):
        replay_of(deep)
    turn = told([100, 100], "b sb 1, a bb 2, b c 1, a x / a x, b x / a b 2, b f", a=4)
    turn["ohh"]["bet_limit"]["bet_type"] = "FL"
    with pytest.raises(ValueError, match="must come to 4, not 2"):
        replay_of(turn)


def test_the_command_counts_the_hands_that_left_the_rules(tmp_path):
    (tmp_path / "hands.ohh").write_text(json.dumps(COVERING))
    result = omaha_here("replay", tmp_path / "hands.ohh", "--quiet")
    assert result.returncode == 0 and "1 hand left our rules" in result.stdout


def test_a_hand_that_was_replayed_loosely_still_keeps_to_the_rules():
    replay = replay_of(COVERING)
    assert replay.at(4).left_rules_at is None
    with pytest.raises(ValueError):
        replay.at(4).hand.apply(replay.moves[4])


def test_random_home_games(tmp_path):
    rng = random.Random(0)
    games = [HomeGame(rng) for _ in range(600)]
    replays = [*map(replayed, parse(*(game.document for game in games)))]
    assert [*map(cents, replays)] == [game.net for game in games]
    assert sum(replay.left_rules_at is not None for replay in replays) > 100
    again = round_trip(tmp_path, [replay.hand for replay in replays[:200]])
    assert any(replay.left_rules_at for replay in again)
    for parsed in parse(*(twin for game in games[:150] for twin in falsified(game.document))):
        with pytest.raises(ValueError):
            replayed(parsed)


def test_a_review_counts_the_money_and_leaves_out_what_no_legal_hand_reaches(tmp_path):
    path = tmp_path / "hands.ohh"
    path.write_text(json.dumps(COVERING))
    raiser, caller = (review(path, name, "call") for name in "ab")
    assert (raiser.winnings.big_blinds, raiser.judged, raiser.unreachable) == (10, 3, 0)
    assert (caller.winnings.big_blinds, caller.judged, caller.unreachable) == (-10, 2, 1)
    with pytest.warns(UserWarning, match=r"no legal hand reaches were left out \(1\)"):
        data = decisions(path, menu=ActionMenu(replay_of(COVERING).hand.rules, exact=True))
    assert data.exact.tolist() == [True] * 4 + [False] and data.masks[range(5), data.actions].all()
    path.write_text(json.dumps(LOOSE["a newcomer who opens the flop"][0]))
    found = review(path, "c", "call")
    assert ([*found.positions], found.judged, found.unreachable) == (["BB"], 0, 2)


@pytest.mark.parametrize(
    ("posts", "move", "live", "dead"),
    [
        ("d extra 2", "x", 2, 0),
        ("d bb 2", "x", 2, 0),
        ("d dead 2", "x", 2, 0),
        ("d dead 2", "c 2", 0, 2),
        ("d extra 2", "c 2", 0, 2),
        *((f"d {kind} 1", "c 2", 0, 1) for kind in ("extra", "dead", "sb")),
        *((f"d {kind} 1", "c 1", 1, 0) for kind in ("extra", "dead", "sb")),
        *((f"d {kind} 3", "x", 2, 1) for kind in ("extra", "dead", "bb")),
        ("d dead 3", "c 2", 0, 3),
        ("d extra 1, d extra 2", "x", 2, 1),
        ("d extra 2, d dead 1", "x", 2, 1),
        ("d sb 1, d bb 2", "x", 2, 1),
    ],
)
def test_the_players_own_move_shows_how_much_of_a_post_is_live(posts, move, live, dead):
    start = replay_of(told(DEEP, f"{BLINDS}, {posts}, c f, d {move}, a f, b x / b b 2, d f", b=5 + dead)).start
    assert (start.bets[3], start.invested[3]) == (live, live + dead)


def test_the_big_blind_and_a_straddler_may_owe_missed_blinds():
    line = f"{BLINDS}, b dead 1, b extra 0, c dead 1, c extra 2, c straddle 2, d f, a f, b f"
    assert replay_of(told(DEEP, line, c=7)).net == (-1, -3, 4, 0)


def test_single_precision_is_rounded_away_and_fine_amounts_are_kept():
    rng = random.Random(1)
    for game in (HomeGame(rng) for _ in range(40)):
        noisy = json.loads(json.dumps(game.document), parse_float=lambda text: float(np.float32(text)))
        noisy["ohh"]["pots"][0]["rake"] = rng.choice([2e-7, -2e-7])
        assert cents(replay_of(noisy)) == game.net
    fine = json.loads(json.dumps(to_ohh(showdown())), parse_float=lambda text: float(text) / 10**4)
    assert max(replay_of(fine).net) == Decimal("0.000006")


@pytest.mark.parametrize(("name", "read"), [("", "Anonymous"), (None, "Anonymous"), ("Player", "Player")])
def test_anonymous_players_are_told_by_their_seats(name, read):
    document = copy.deepcopy(COVERING)
    for each in document["ohh"]["players"]:
        each["name"] = name
    assert cents(replay_of(document)) == {f"{read} (seat 1)": 2000, f"{read} (seat 2)": -2000}


@pytest.mark.parametrize("line", ["d f, a sb 1, b bb 2, c f, a f", "a sb 1, b bb 2, c f, a f, d f"])
def test_a_fold_by_someone_who_sits_out_is_no_move(line):
    document = told(DEEP, line, b=2)
    with pytest.raises(ValueError, match="out of turn"):
        replay_of(document)
    document["ohh"]["players"][3]["is_sitting_out"] = True
    assert replay_of(document).names == ("a", "b", "c")


def test_actions_and_rounds_go_by_their_numbers():
    rng = random.Random(2)
    for game in (HomeGame(rng) for _ in range(30)):
        rounds = game.document["ohh"]["rounds"]
        for listed in (rounds, *(each["actions"] for each in rounds)):
            rng.shuffle(listed)
        assert cents(replay_of(game.document)) == game.net


def cashed_out(amount, fee):
    """b is all-in on the turn with 2 outs in 40, which are worth 2 of the pot of 40."""
    document = told([100, 20], "b sb 1, a bb 2, b r 5, a c 4 / a b 12, b c 12 / a b 2, b c 2 /", a=40)
    document["ohh"]["currency"], document["ohh"]["rounds"][2]["cards"] = "USD", ["Kh"]
    document["ohh"]["pots"][0]["player_wins"].append({"player_id": 1, "cashout_amount": amount, "cashout_fee": fee})
    return document


def test_a_cash_out_and_its_fee_come_to_what_the_hand_was_worth():
    assert replay_of(cashed_out(1.98, 0.02)).net == (20, Decimal("-18.02"))
    for amount, fee in ((1.98, 500), (1.98, 0.1), (1.9, 0.02), (1, 1), (None, 0.5)):
        with pytest.raises(ValueError, match="cashes out for"):
            replay_of(cashed_out(amount, fee))


def test_a_home_game_may_have_no_cents():
    document = told([100, 100, 100], f"{BLINDS}, c c 2, a f, b x" + " / b x, c x" * 3, b=3, c=2)
    document["ohh"]["currency"] = "USD"
    document["ohh"]["rounds"][-1]["actions"].append({"player_id": 2, "action": "Shows Hand", "cards": "AhAd6c8c"})
    assert replay_of(document).net == (-1, 1, 0)
