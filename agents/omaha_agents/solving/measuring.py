"""The exploitability on a run's curve. Workers import this, so it must not load torch."""

import contextlib
import math

from omaha_agents.evaluation.execution.pools import Pool, finished
from omaha_agents.evaluation.results import Rate
from omaha_agents.exploiting import exploit
from omaha_agents.policies import SolvedPolicy
from omaha_agents.runs.run import EXACT
from omaha_env import Rules

_EXPLOITERS = 2  # they share the hands, and can run side by side


def rough_exploitability(
    policy: SolvedPolicy, rules: Rules, hands: int, seed: int, pool: Pool | None
) -> tuple[str, float, float]:
    """The best response's name, and its bb/100 with their interval. Larger tables have so many `hands` in each seat."""
    if rules.start:
        with contextlib.suppress(ValueError):  # the spot may be too large for that
            return EXACT, exploit(policy, rules, exact=True).bb_per_100, 0.0
    hands = math.ceil(hands * (1 if rules.players == 2 else rules.players) / _EXPLOITERS)
    submit = pool.submit if pool else finished
    parts = [submit(_exploit, (policy, rules, hands, seed + each)) for each in range(_EXPLOITERS)]
    methods, gains = zip(*(part.result() for part in parts), strict=True)
    gain = Rate.mean_of(gains)
    return f"{methods[0]} best response", gain.bb_per_100, gain.ci95


def _exploit(job: tuple[SolvedPolicy, Rules, int, int], agents: object = None) -> tuple[str, Rate]:
    found = exploit(*job, workers=1)
    return found.method, found.gain
