"""Reading Open Hand History."""

import copy
import json
import random
from decimal import Decimal

import pytest

from omaha_env import Hand, Rules
from omaha_env.histories.errors import HandError, Skipped
from omaha_env.histories.ohh import reading as ohh
from omaha_env.histories.sites.hand import SiteHand
from omaha_env.histories.sites.recording import replay_site_hand
from omaha_env.limits import MAX_HAND_CHARACTERS
from tests.sites.ohh_writer import random_hands, to_ohh
from tests.support import play


def hands_in(*lines):
    return [entry.hand for entry in ohh.entries("\n".join(lines))]


def parse(*documents):
    return hands_in(*map(json.dumps, documents))


def replayed(parsed):
    if not isinstance(parsed, SiteHand):
        raise ValueError(parsed.reason)
    return replay_site_hand(parsed, "file", "")


def cents(replay):
    assert replay.checked
    return {name: net * 100 for name, net in zip(replay.names, replay.net, strict=True)}


def payoffs(hand):
    return {f"p{seat}": net for seat, net in enumerate(hand.payoffs)}


def showdown(moves="r6 c c c c c c c", **rules):
    """p0 wins with aces."""
    return play(Hand(Rules(**rules), seed=0, holes=["AsAhKsKh", "9c8c7d6d"], board="Ac2d2hJs3s"), moves)


@pytest.mark.parametrize("totals", [(), ("raise",), ("raise", "call")])
@pytest.mark.parametrize("uncalled_is_won", [False, True])
def test_random_hands_are_read_back(totals, uncalled_is_won):
    hands = [showdown("r6 r18 c c c c c c c"), *random_hands(len(totals) + 3 * uncalled_is_won, 4)]
    for hand, parsed in zip(hands, parse(*(to_ohh(hand, totals, uncalled_is_won) for hand in hands)), strict=True):
        assert cents(replayed(parsed)) == payoffs(hand), str(hand)


def test_a_falsified_payout_is_never_checked():
    rng = random.Random(1)
    for hand in random_hands(9, 4):
        document = to_ohh(hand, uncalled_is_won=rng.random() < 0.5)
        pot = rng.choice([pot for pot in document["ohh"]["pots"] if pot["player_wins"]])
        win = max(pot["player_wins"], key=lambda win: win["win_amount"])
        winners = {win["player_id"] for pot in document["ohh"]["pots"] for win in pot["player_wins"]}
        losers, lie = sorted({*range(hand.rules.players)} - winners), rng.randrange(4)
        if lie == 0 and losers:
            win["player_id"] = losers[0]
        elif lie == 1:
            win["win_amount"] -= 0.01
        else:
            win["win_amount"] += 0.1 if lie == 2 else 0.01  # more than the odd chips, which sites place as they like
            pot["amount"] += 0.1 * (lie == 2)
        with pytest.raises(ValueError):
            replayed(*parse(document))


@pytest.mark.parametrize("indent", [None, 2])
def test_layouts(indent):
    document = to_ohh(showdown())
    document["ohh"]["players"][0]["name"] = name = '{"ohh": }'
    one = json.dumps(document, indent=indent)
    for text in (f"\ufeff{one}\n\n{one}\n", f"{one}\n{one}", one * 2, json.dumps([document] * 2, indent=indent)):
        assert ohh.recognises(text)
        assert [hand.fields["hero"] for hand in hands_in(text)] == [name] * 2
    assert not any(map(ohh.recognises, ["", "[1]\nvariant = 'PO'", '{"a": 1}', f"PokerStars Hand #1\n{one}"]))


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ('{"ohh": {"players": [', "JSON is broken on line"),
        ('{"ohh": 3}', "must be an object"),
        ('{"ohh": {}}', "game_type is missing"),
        ('{"oh": {}}', "line 2 is not in"),
        ('{"ohh": ' + "[" * 10**5, "too deeply"),
        ('{"ohh": "' + "x" * MAX_HAND_CHARACTERS, "over the limit"),
    ],
    ids=range(6),
)
def test_a_broken_hand_does_not_stop_the_rest(broken, reason):
    good = json.dumps(to_ohh(showdown()))
    first, second, third = hands_in(good, broken, good)
    assert type(second) is HandError and reason in second.reason
    assert replayed(first).checked and replayed(third).checked


def test_other_games_are_skipped():
    holdem, double = to_ohh(showdown()), to_ohh(showdown())
    holdem["ohh"]["game_type"] = "Holdem"
    double["ohh"]["rounds"].insert(1, {"street": "Flop", "cards": ["4c", "4d", "4h"]})
    assert [type(each) for each in parse(holdem, double)] == [Skipped, Skipped]


def test_jackpots_cash_outs_and_what_is_beside_the_play():
    hand = showdown("r6 c", stacks=6, rake=0.2, cash_drop=3)
    document = to_ohh(hand)
    pot, rounds = document["ohh"]["pots"][0], document["ohh"]["rounds"]
    rounds[0]["cards"], document["ohh"]["dealer_seat"], pot["amount"] = "", "2", str(pot["amount"])
    pot["rake"], pot["jackpot"] = pot["rake"] - 0.01, 0.01
    pot["player_wins"].append({"player_id": 1, "win_amount": 0, "cashout_amount": 0.02, "bonus_amount": 5})
    aside = ("Sits Down", "Stands Up", "Added Chips", "Player Adjustment")
    rounds.append({"street": "Showdown", "actions": [{"player_id": 1, "action": kind, "amount": 1} for kind in aside]})
    rounds[-1]["actions"].append({"player_id": 1, "action": "Disconnects"})
    rounds[2]["cards"] = rounds[1]["cards"] + rounds[2]["cards"]
    replay = replayed(*parse(document))
    assert cents(replay) == {"p0": hand.payoffs[0], "p1": -4}
    assert replay.fields["bonuses"] == {"p1": 5} and replay.fields["currency"] == "USD" and replay.fields["day"] == 3


def test_a_cap_and_a_tournament():
    document = to_ohh(showdown("r6 c", stacks=6))
    document["ohh"] |= {"tournament": True, "bet_limit": {"bet_type": "PL", "bet_cap": 0.06}}
    for each in document["ohh"]["players"]:
        each["starting_stack"] = 9
    replay = replayed(*parse(document))
    assert max(replay.net) == Decimal("0.06") and "currency" not in replay.fields


@pytest.mark.parametrize("kind", ["Post Dead", "Post Extra Blind"])
def test_both_missed_blinds_as_one_post(kind):
    hand = play(Hand(Rules(players=4, posts=[0, 0, 2, 0], dead_posts=[0, 0, 1, 0]), seed=0), "r6 f f f")
    document = to_ohh(hand)
    document["ohh"]["rounds"][0]["actions"][2:4] = [{"player_id": 2, "action": kind, "amount": 0.03}]
    assert cents(replayed(*parse(document))) == payoffs(hand)


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def test_mutations_never_give_a_traceback():
    rng, documents = random.Random(2), [to_ohh(hand) for hand in random_hands(3, 1)]
    odd = [None, True, -1, 0, 1, 0.5, 1e-7, 1e300, 10**30, float("nan"), "", "As", "Flop", "Post BB", [], {}, [[]]]
    for _ in range(1500):
        document = copy.deepcopy(rng.choice(documents))
        spots = list(places(document))
        (node, key), (other, its) = rng.sample(spots, 2)
        if rng.random() < 0.25:
            del node[key]
        else:
            node[key] = copy.deepcopy(rng.choice([*odd, *[other[its]] * 5]))
        text = json.dumps(document)
        cut = rng.randrange(len(text))
        for parsed in hands_in(text[:cut] + text[cut + rng.choice([0, 0, 0, 3]) :]):
            try:
                replayed(parsed)
            except ValueError as error:
                assert str(error)
