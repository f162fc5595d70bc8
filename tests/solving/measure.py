"""The figures in docs/solving.md: `python -m tests.solving.measure preflop|baseline`."""

import sys

from omaha_agents import load, match
from omaha_agents.evaluation.results import Rate
from omaha_env import Rules
from tests.solving.spots import SOLVER_PREFLOP, preflop_frequencies

TABLES = [(game, 2) for game in ("plo", "plo8", "plo5", "big-o", "flo8")]
TABLES += [(game, players) for game in ("plo", "plo8") for players in range(3, 7)]
DEPTHS = (10, 15, 40, 100, 200)


def preflop():
    def row(name, *mixes):
        print(f"| {name} |", *(" / ".join(f"{share:.0f}" for share in mix) + " |" for mix in mixes))

    heads_up, six = load("pretrained-v1", "plo"), [load("pretrained-v1", Rules(players=6, hi_lo=low)) for low in (0, 1)]
    for name, (line, solver) in SOLVER_PREFLOP.items():
        row(name, solver, preflop_frequencies(heads_up, line, 20_000))
    for folds, name in enumerate(("Under the gun", "Hijack", "Cutoff", "Button", "Small blind")):
        row(name, *(preflop_frequencies(agent, "f," * folds, 20_000) for agent in six))


def baseline(*games):
    for game, players in TABLES:
        if not games or f"{game}-{players}" in games:
            tables = (Rules.preset(game, players=players, stacks=2 * depth) for depth in DEPTHS)
            rates = (match(["pretrained-v1", "equity"], rules, 6000, seed=2027).agents[0] for rules in tables)
            print(f"| `{game}` | {players} |", *(f"{Rate(rate.bb_per_100, rate.ci95)} |" for rate in rates), flush=True)


if __name__ == "__main__":
    {"preflop": preflop, "baseline": baseline}[sys.argv[1]](*sys.argv[2:])
