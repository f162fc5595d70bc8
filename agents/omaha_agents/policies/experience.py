"""Whether a table is one that a policy was trained for."""

import logging
import math
from collections.abc import Iterator
from functools import lru_cache

from omaha_agents.commands import public_name
from omaha_agents.policies.stored import StoredPolicy
from omaha_env import Rules

MOST_RAKE = 0.1
MOST_ANTE, MOST_BOMB_ANTE, MOST_STRADDLE = 2, 10, 8
"""What `real_tables` teaches. These three are in big blinds."""
_NEAR = 1.25  # a policy does about as well with an amount this many times larger or smaller


def note_strange_table(name: str, policy: StoredPolicy, rules: Rules) -> None:
    """Log a warning, once, if the policy can play by these rules but never learned to."""
    if config := policy.training.get("config"):
        found = [*_strange_stacks(policy.rules, config.get("stack_range"), rules)]
        if config.get("own_stacks") and not any(_strange_stacks(policy.rules, None, rules)):
            found = []
        found += ["any game but its own spot"] * (policy.rules.start not in (None, rules.start))
        found += _strange_rules(policy.rules, bool(config.get("real_tables")), rules)
        if found:
            _warn(f"{public_name(name)} was not trained for {' or '.join(found)}, and may play badly here")


@lru_cache(256)
def _warn(message: str) -> None:
    logging.getLogger("omaha_agents").warning(message)


def _strange_stacks(own: Rules, stack_range: list[int] | None, rules: Rules) -> Iterator[str]:
    """The deepest stack does not count, as nobody can match it."""
    least, most = (chips / own.big_blind for chips in stack_range or (min(own.seat_stacks), max(own.seat_stacks)))
    depths, slack = sorted(chips / rules.big_blind for chips in rules.seat_stacks), 1 if stack_range else _NEAR
    if depths[0] < least / slack:
        yield f"stacks under {least:,g} big blinds"
    if depths[-2] > most * slack and rules.betting != "fixed-limit":
        yield f"stacks over {most:,g} big blinds"


def _strange_rules(own: Rules, knows_real_tables: bool, rules: Rules) -> Iterator[str]:
    usual = _house_rules(own)
    for name, (amount, most) in _house_rules(rules).items():
        if not math.isclose(amount, usual[name][0], rel_tol=_NEAR - 1) and not (knows_real_tables and amount <= most):
            yield f"this table's {name}" if amount else f"a table with no {name}"


def _house_rules(rules: Rules) -> dict[str, tuple[float, float]]:
    """How large each is, and the most that `real_tables` has."""
    blind, ante = rules.big_blind, max(rules.ante, rules.big_blind_ante) / rules.big_blind
    straddle = max(0, rules.button_straddle, *rules.straddles, *(post for post in rules.posts if post > blind))
    return {
        "rake": (rules.rake, MOST_RAKE),
        "rake cap": (bool(rules.rake) * (rules.rake_cap or 0) / blind, math.inf),
        "ante": (ante * (not rules.bomb_pot), MOST_ANTE),
        "bomb pot": (ante * rules.bomb_pot, MOST_BOMB_ANTE),
        "straddle": (straddle / blind, MOST_STRADDLE),
        "post": (any(0 < post <= blind for post in rules.posts[2 * (rules.players > 2) :]) or any(rules.dead_posts), 1),
        "small blind": (not rules.dead_small_blind and rules.blinds[0] / blind, 1),
        "small_blind_first": (rules.small_blind_first and rules.players == 2, 1),
    }
