"""The figures of docs/profiles.md: python -m tests.profiling.measure quiet|faults|speed"""

import sys
import time

from omaha_agents import profile
from omaha_env import Rules
from tests.profiling.bots import FAULTS, ByTheBook, Flawed

SHIPPED = [(game, 2) for game in ("plo", "plo8", "plo5", "big-o", "flo8")]
SHIPPED += [(game, players) for game in ("plo", "plo8") for players in (3, 6)]


def warned(agent, rules, hands=None):
    return {warning.name: warning.share for warning in profile(agent, rules, hands).agents[0].warnings}


def quiet():
    """What the shipped policies are warned of."""
    for game, players in SHIPPED:
        for stacks in (40, 200):
            print(game, players, stacks, warned("pretrained", Rules.preset(game, players=players, stacks=stacks)))


def faults():
    """The lowest of some rates at which each fault is still found, in a quarter of the usual hands."""
    for fault in FAULTS:
        rules = Rules(players=6 if fault == "plays_every_hand" else 2, hi_lo=fault == "folds_nut_half")
        rates = (1,) if fault.startswith("never") else (0.02, 0.1, 0.25, 0.5, 0.75, 1)
        print(fault, next((rate for rate in rates if fault in warned(Flawed(rules, fault, rate), rules, 10_000)), None))


def speed():
    for agent in ("pretrained", lambda _: 1, ByTheBook, "adaptive", "search"):
        profile(agent, hands=10)
        start = time.process_time()
        found = profile(agent).agents[0]
        print(found.name, found.hands, f"{time.process_time() - start:.1f} s", [each.name for each in found.warnings])


if __name__ == "__main__":
    {"quiet": quiet, "faults": faults, "speed": speed}[sys.argv[1]]()
