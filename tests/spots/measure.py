"""The figures of docs/spots.md: `python -m tests.spots.measure solving|decisions|versus`."""

import resource
import sys
import tempfile
import time

import numpy as np

from omaha_agents import exploit, load, solve
from omaha_agents.asking import consult, play_turn
from omaha_agents.river.kernels.outcomes import draw_holdings
from omaha_env import Hand, Rules
from omaha_env.game.cards import card_set, parse_cards
from omaha_env.game.dealer import Dealer

_DICE = np.random.default_rng(1)


def solving():
    """Pot 12, with 48 behind. The sizes are the least, half the pot and the pot, and a bet can be raised once."""
    cases = [
        ("Kd8c3s9h2d", "*", False),
        ("Kh9h5c2dJh", "*", False),
        ("Kh8h5c2dJh", "*", True),
        ("Kh9h5c2dJh", "90%", False),
    ]
    for board, hands, hi_lo in cases:
        start = {"board": board, "actions": "r6 c / x x / x x", "ranges": [hands] * 2, "bet_cap": 2}
        rules, began = Rules(stacks=54, hi_lo=hi_lo, start=start), time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            run = solve(rules, folder, pot_fractions=[0.5])
            seconds, megabytes = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
            taken = exploit(folder, exact=True).percent_of_pot
        print(
            board,
            hands,
            hi_lo,
            f"{run.steps} iterations, {seconds:.1f} s, {megabytes} MB so far, {taken:.3f}%",
            end=" ",
        )
        print(f"checked in {time.process_time() - began - seconds:.0f} s", flush=True)


def decisions():
    players, seconds = (load("search", "plo"), load("pretrained-v1", "plo")), []
    for seed in range(400):
        hand, firsts = Hand("plo", seed, button=seed % 2), []
        while not hand.is_over:
            began, is_timed = time.process_time(), hand.actor == 0 and hand.street == "river"
            play_turn(players[hand.actor], hand)
            firsts += [time.process_time() - began] * is_timed
        seconds += firsts[:1]
    print(
        f"First decisions, {len(seconds) - 1} rivers: mean {np.mean(seconds[1:]):.3f} s, most {max(seconds[1:]):.3f} s"
    )


def versus(rivers=400, pairs=400):
    """What `search` wins from `pretrained`. Only their rivers differ, so each is summed over many hands."""
    search, usual = load("search", "plo"), load("pretrained-v1", "plo")
    rng, gains, seed = np.random.default_rng(0), [], 0
    while np.count_nonzero(gains) < rivers:
        hand, seed = Hand("plo", seed), seed + 1
        while not hand.is_over and hand.street != "river":
            play_turn(usual, hand)
        if hand.is_over:
            gains.append(0)
            continue
        holes = np.column_stack([_likely_hands(usual, hand, seat, 2 * pairs, rng) for seat in range(2)])
        dealer = _dealt(hand, holes[holes[:, 0] & holes[:, 1] == 0])
        ones = np.ones(len(dealer.records))
        won = _expected(dealer, (search, usual), ones)[0] + _expected(dealer, (usual, search), ones)[1]
        gains.append(won / len(ones) / 2 * 50)
    print(f"{np.mean(gains):+.1f} ± {1.96 * np.std(gains) / len(gains) ** 0.5:.1f} bb/100 in {len(gains)} hands")


def _dealt(hand, holes):
    dealer = Dealer.of(hand).copy(np.zeros(len(holes), np.int64))
    dealer.records["seats"]["hole"][:, :2] = holes
    return dealer


def _likely_hands(agent, hand, seat, count, rng):
    pool = np.empty(6000, np.int64)
    draw_holdings(card_set(parse_cards(hand.board)), 4, int(rng.integers(2**62)), pool)
    weights, earlier = np.ones(len(pool)), hand._beginning()
    for order in hand._orders():
        if earlier.actor == seat:
            orders, chances, _ = consult(agent, _dealt(earlier, pool[:, None]), np.arange(len(pool)))
            weights *= (chances * (orders == order)).sum(axis=1)
        earlier._play_orders([order])
    return rng.choice(pool, count, p=weights / weights.sum())


def _expected(dealer, agents, reach):
    """By seat, summed over the tables."""
    rows = np.arange(len(reach))
    if (actor := dealer.actors(rows)[0]) < 0:
        return reach @ dealer.payoffs(rows)
    (orders, chances, _), total = consult(agents[actor], dealer, rows), np.zeros(2)
    for column in range(orders.shape[1]):
        # A light table goes on with a chance that its weight makes up for, which keeps the sum unbiased.
        own = reach * chances[:, column]
        kept = np.flatnonzero(own > 0.05 * _DICE.random(len(own)))
        if len(kept):
            child = dealer.copy(kept)
            child.play(np.arange(len(kept)), orders[kept, column])
            total += _expected(child, agents, np.maximum(own[kept], 0.05))
    return total


if __name__ == "__main__":
    {"solving": solving, "decisions": decisions, "versus": versus}[sys.argv[1]]()
