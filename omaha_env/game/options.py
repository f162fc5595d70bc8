"""How an environment starts and pays its hands: the options that every environment shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omaha_env.checks import flag, one_of, shown, whole_number
from omaha_env.engine import one_table
from omaha_env.engine.dealing import TABLE_OPTIONS
from omaha_env.engine.pots import write_rakes
from omaha_env.engine.state import NOBODY
from omaha_env.game.structure import Structure, empty_tables
from omaha_env.limits import MAX_CHIPS, MAX_RUNOUTS

DEFAULT_RUNOUTS = 1000
"""Enough to take every board after an all-in on the flop."""
# The forced bets come last in the record, and are far quicker to copy as bytes.
_FORCED_AT = TABLE_OPTIONS.itemsize - TABLE_OPTIONS["forced"].itemsize


def fixed_stacks(rules: Structure, stacks: Sequence[int]) -> np.ndarray:
    """A TABLE_OPTIONS record that deals exactly these stacks. A seat with none is left empty."""
    options = np.frombuffer(bytearray(_FORCED_AT) + rules._forced.tobytes(), TABLE_OPTIONS)
    options["least_stack"][0, : len(stacks)] = options["most_stack"][0, : len(stacks)] = stacks
    return options


def table_options(
    rules: Structure,
    stack_range: Any = None,
    reward: str = "chips",
    all_in_ev: bool = False,
    runouts: int = DEFAULT_RUNOUTS,
) -> np.ndarray:
    """A TABLE_OPTIONS record from an environment's options, which it checks."""
    if rules.cash_drop:
        raise ValueError("a cash_drop is for a single Hand: environments, matches and training take none")
    options = fixed_stacks(rules, rules.seat_stacks)
    if stack_range is not None:
        if rules.start:
            raise ValueError("a spot's line of betting needs its own stacks, so it takes no stack_range")
        if np.shape(stack_range) != (2,):
            raise ValueError(f"stack_range must be the least and the most chips, not {shown(stack_range)}")
        least = whole_number("the start of stack_range", stack_range[0], 1, MAX_CHIPS)
        options["least_stack"] = least
        options["most_stack"] = whole_number("the end of stack_range", stack_range[1], least, MAX_CHIPS)
    options["reward_unit"] = 1 if one_of("reward", reward, ("big_blinds", "chips")) == "chips" else rules.big_blind
    options["runouts"] = whole_number("runouts", runouts, 1, MAX_RUNOUTS) * flag("all_in_ev", all_in_ev)
    if one_table.deal(empty_tables(rules), options, NOBODY) == NOBODY:
        raise ValueError(
            "the blinds and antes put these stacks all-in, so nobody would ever act: make the stacks larger"
        )
    return options


def deepest_stack(options: np.ndarray) -> int:
    return int(options["most_stack"].max())


def rake_on(rules: Structure, pots: np.ndarray) -> np.ndarray:
    """The chips that the house takes from pots of so many chips, in hands that see a flop."""
    rakes = np.zeros(len(pots), np.int64)
    if rules.rake:
        write_rakes(empty_tables(rules), np.rint(pots).astype(np.int64), rakes)
    return rakes
