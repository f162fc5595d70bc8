"""What solving a river or a turn costs, and how long `search` thinks: `python -m benchmarks.rivers --help`."""

import resource
import tempfile

import numpy as np

from benchmarks.script import run
from benchmarks.timing import timed
from omaha_agents import Agent, exploit, load, solve
from omaha_agents.play.asking import ONLY_TABLE, draw_orders
from omaha_env import Hand, Rules
from omaha_env.game.dealer import Dealer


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


def decisions(hands: int = 60) -> None:
    """The processor time that `search` takes with nothing cached, against an opponent who bets any amounts."""
    for rules in (Rules(), Rules.preset("big-o", stacks=2000), Rules.preset("nlo8", stacks=2000), Rules.preset("flo")):
        rng, times = np.random.default_rng(0), {"turn": list[float](), "river": list[float]()}
        for seed in range(hands):
            hand = Hand(rules, seed)
            while hand.actor is not None:
                if hand.street in times and hand.actor == seed % 2:
                    times[hand.street].append(timed(play_turn, load("search", rules), hand)[1])
                elif (span := hand.raise_range) and rng.random() < 0.4:
                    hand.raise_to(int(rng.integers(span[0], min(span[1], 2 * span[0] + hand.pot // 2) + 1)))
                else:
                    hand.check_or_call()
        print(
            rules.name,
            *(f"{name}: {np.median(own):.2f} s, at most {max(own[1:]):.2f} s;" for name, own in times.items()),
        )


if __name__ == "__main__":
    run(solving, turns, decisions)
