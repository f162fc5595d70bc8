"""What profiles warn of, and how long they take: `python -m benchmarks.profiles --help`."""

from typing import Any

from benchmarks.script import run
from benchmarks.timing import timed
from omaha_agents import profile
from omaha_env import Rules
from tests.profiling.bots import FAULTS, ByTheBook, Flawed

SHIPPED = [(game, 2) for game in ("plo", "plo8", "plo5", "big-o", "flo8")]
SHIPPED += [(game, players) for game in ("plo", "plo8") for players in (3, 6)]


def quiet() -> None:
    """What the shipped policies are warned of."""
    for game, players in SHIPPED:
        for stacks in (40, 200):
            rules = Rules.preset(game, players=players, stacks=stacks)
            print(game, players, stacks, _warned("pretrained", rules), flush=True)


def faults() -> None:
    """The lowest of some rates at which each fault is still found, in a quarter of the usual hands."""
    for fault in FAULTS:
        rules = Rules(players=6 if fault == "plays_every_hand" else 2, hi_lo=fault == "folds_nut_half")
        rates = (1,) if fault.startswith("never") else (0.02, 0.1, 0.25, 0.5, 0.75, 1)
        found = (rate for rate in rates if fault in _warned(Flawed(rules, fault, rate), rules, 10_000))
        print(fault, next(found, None), flush=True)


def speed() -> None:
    """The processor time for a profile of each kind of agent."""
    agents: list[Any] = ["pretrained", lambda _: 1, ByTheBook, "adaptive", "search"]
    for agent in agents:
        profile(agent, hands=10)
        result, seconds = timed(profile, agent)
        found = result.agents[0]
        print(found.name, found.hands, f"{seconds:.1f} s", [each.name for each in found.warnings], flush=True)


def _warned(agent: Any, rules: Rules, hands: int | None = None) -> dict[str, float | None]:
    return {warning.name: warning.share for warning in profile(agent, rules, hands).agents[0].warnings}


if __name__ == "__main__":
    run(quiet, faults, speed)
