"""What solving a river or a turn costs, and what searching a river gains: `python -m benchmarks.rivers --help`."""

import resource
import tempfile

import numpy as np

from benchmarks.script import run
from benchmarks.timing import timed
from omaha_agents import Agent, exploit, load, solve
from omaha_agents.belief.ranges import move_likelihoods, random_holdings
from omaha_agents.belief.readers import reader_for
from omaha_agents.play.asking import ONLY_TABLE, consult, draw_orders
from omaha_env import Hand, Rules
from omaha_env.cards import card_set, parse_cards
from omaha_env.game.dealer import Dealer

_DICE = np.random.default_rng(1)


def solving() -> None:
    """Pot 12, with 48 behind. The sizes are the least, half the pot and the pot, and a bet can be raised once."""
    cases = [
        ("Kd8c3s9h2d", "*", False),
        ("Kh9h5c2dJh", "*", False),
        ("Kh8h5c2dJh", "*", True),
        ("Kh9h5c2dJh", "90%", False),
    ]
    for board, hands, hi_lo in cases:
        start = {"board": board, "actions": "r6 c / x x / x x", "ranges": [hands] * 2, "bet_cap": 2}
        rules = Rules.preset("plo", stacks=54, hi_lo=hi_lo, start=start)
        print(board, hands, hi_lo, _solved(rules, [0.5]), flush=True)


def turns() -> None:
    """A whole turn with 402 hands against 340. Pot 12, with 24 behind, and the default sizes."""
    ranges = ["KQJT,T987,9988,Ah876", "AAKK,AhQJT,8765,Ah543"]
    for cap in (1, 2):
        start = {"board": "Qh7h2c9s", "actions": "r6 c / x x", "ranges": ranges, "bet_cap": cap}
        print(f"bet_cap {cap}:", _solved(Rules.preset("plo", stacks=30, start=start), None), flush=True)


def _solved(rules: Rules, pot_fractions: list[float] | None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        solved, seconds = timed(solve, rules, folder, pot_fractions=pot_fractions, exact=True)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        taken, checking = timed(lambda: exploit(folder, exact=True))
    cost = f"{solved.steps} iterations, {seconds:.1f} s, {megabytes} MB so far"
    return f"{cost}, {taken.percent_of_pot:.3f}% checked in {checking:.0f} s"


def play_turn(agent: Agent, hand: Hand) -> None:
    hand.play_orders(draw_orders(agent, Dealer.of(hand), ONLY_TABLE).tolist())


def decisions(hands: int = 400) -> None:
    """The processor time that `search` takes for its first decision on a river."""
    players, firsts = (load("search", "plo"), load("pretrained-v1", "plo")), []
    for seed in range(hands):
        hand, on_the_river = Hand("plo", seed, button=seed % 2), []
        while hand.actor is not None:
            is_searching = hand.actor == 0 and hand.street == "river"
            _, seconds = timed(play_turn, players[hand.actor], hand)
            if is_searching:
                on_the_river.append(seconds)
        firsts += on_the_river[:1]
    del firsts[0]  # which loaded the compiled code
    print(f"First decisions, {len(firsts)} rivers: mean {np.mean(firsts):.3f} s, most {max(firsts):.3f} s")


def versus(rivers: int = 400, pairs: int = 400) -> None:
    """What `search` wins from `pretrained`. Only their rivers differ, so each is summed over many hands."""
    search, usual = load("search", "plo"), load("pretrained-v1", "plo")
    rng, gains, seed = np.random.default_rng(0), list[float](), 0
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


def _dealt(hand: Hand, holes: np.ndarray) -> Dealer:
    dealer = Dealer.of(hand).copy(np.zeros(len(holes), np.int64))
    dealer.records["seats"]["hole"][:, :2] = holes
    return dealer


def _likely_hands(agent: Agent, hand: Hand, seat: int, count: int, rng: np.random.Generator) -> np.ndarray:
    pool = random_holdings(card_set(parse_cards(hand.board)), 4, 6000, rng.integers(2**62))
    moves = move_likelihoods(reader_for(agent), hand, pool)
    weights = np.prod([chances for mover, chances in moves if mover == seat], axis=0, dtype=float)
    return rng.choice(pool, count, p=weights / weights.sum())


def _expected(dealer: Dealer, agents: tuple[Agent, Agent], reach: np.ndarray) -> np.ndarray:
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
    run(solving, turns, decisions, versus)
