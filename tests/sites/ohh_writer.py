"""Random hands, and a small writer of Open Hand History with the habits of several real ones."""

import random

from omaha_env import Hand
from tests.support import GAMES, play_out, real_table_rules

ACTIONS = {
    "ante": "Post Ante",
    "big-blind ante": "Post Ante",
    "small blind": "Post SB",
    "big blind": "Post BB",
    "straddle": "Straddle",
    "post": "Post Extra Blind",
    "dead post": "Post Dead",
    "cash drop": "Add to Pot",
    "hole": "Dealt Cards",
    "show": "Shows Cards",
    "muck": "Mucks Cards",
    **{kind: kind.capitalize() for kind in ("fold", "check", "call", "bet", "raise")},
}


def random_hands(seed, each):
    """Of all the games, with some run twice."""
    rng = random.Random(seed)
    for game in list(GAMES) * each:
        rules = real_table_rules(game, rng)
        hand = play_out(Hand(rules, seed=rng.randrange(10**9), button=rng.randrange(rules.players)), rng)
        has_cards = rules.players * rules.hole_cards <= 36
        if hand.showdown_order and hand.street != "river" and has_cards and rng.random() < 0.5:
            hand.run_out(2)
        if not has_unposted_blind(hand):
            yield hand


def has_unposted_blind(hand):
    """Sites state the chips posted, so they lose a straddle or a whole pair of blinds that the antes used up."""
    rules, kinds = hand.rules, [event.kind for event in hand.events()]
    no_blinds = not rules.bomb_pot and not {"small blind", "big blind"} & {*kinds}
    return no_blinds or kinds.count("straddle") < len(rules.straddles) + bool(rules.button_straddle)


def to_ohh(hand, totals=(), uncalled_is_won=False):
    """A chip is a cent. `totals` are the moves whose amount is the round's total."""
    rules, rounds, before = hand.rules, [{"street": "Preflop", "actions": []}], hand.starting_stacks
    pots = [{"number": number, "chips": pot.amount, "rake": 0, "wins": []} for number, pot in enumerate(hand.pots)]
    for pot, unraked in zip(pots, hand.without_rake().pots, strict=True):
        pot["rake"], pot["chips"] = unraked.amount - pot["chips"], unraked.amount
    for event in hand.events():
        if event.kind == "board" and event.street == "preflop":
            rounds[0]["cards"] = list(event.cards)
        elif event.kind == "board":
            rounds.append({"street": event.street.capitalize(), "cards": list(event.cards), "actions": []})
        elif event.kind == "award":
            pots[event.pot_index]["wins"].append((event.seat, event.amount))
        elif event.kind == "return" and uncalled_is_won:
            pots[-1]["chips"] += event.amount
            pots[-1]["wins"].append((event.seat, event.amount))
        elif event.kind in ACTIONS:
            chips = event.amount if event.seat is None else before[event.seat] - event.stacks[event.seat]
            chips = event.bets[event.seat] if event.kind in totals else chips
            action = {"player_id": event.seat, "action": ACTIONS[event.kind], "amount": chips / 100}
            rounds[-1]["actions"].append(action | {"is_allin": event.all_in, "cards": list(event.cards)})
        before = event.stacks
    ohh = {
        "site_name": "Test",
        "game_number": "7",
        "start_date_utc": "2024-02-03T04:05:06Z",
        "game_type": "OmahaHiLo" if rules.hi_lo else "Omaha",
        "bet_limit": {"bet_type": f"{rules.betting[0].upper()}L", "bet_cap": 0},
        "currency": "USD",
        "dealer_seat": hand.button + 1,
        "small_blind_amount": rules.blinds[0] / 100,
        "big_blind_amount": rules.blinds[1] / 100,
        "ante_amount": rules.ante / 100,
        "hero_player_id": 0,
        "players": [
            {"id": seat, "seat": seat + 1, "name": f"p{seat}", "starting_stack": stack / 100}
            for seat, stack in enumerate(hand.starting_stacks)
        ],
        "rounds": rounds,
        "pots": [
            {
                "number": pot["number"],
                "amount": pot["chips"] / 100,
                "rake": pot["rake"] / 100,
                "player_wins": [{"player_id": seat, "win_amount": won / 100} for seat, won in pot["wins"]],
            }
            for pot in pots
        ],
    }
    return {"ohh": ohh}
