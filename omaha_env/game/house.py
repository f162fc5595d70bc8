"""How an environment starts and pays its hands: the options that every environment shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omaha_env.checks import flag, one_of, shown, whole_number
from omaha_env.engine import single
from omaha_env.engine.dealing import HOUSE
from omaha_env.engine.pots import write_rakes
from omaha_env.engine.state import NOBODY
from omaha_env.game.rules import Rules, empty_tables
from omaha_env.limits import MAX_CHIPS, MAX_RUNOUTS

DEFAULT_RUNOUTS = 1000
"""Enough to take every board after an all-in on the flop."""
_FORCED_AT = HOUSE.itemsize - HOUSE["forced"].itemsize  # it comes last, and bytes are far quicker to copy


def fixed_stacks(rules: Rules, stacks: Sequence[int]) -> np.ndarray:
    """A HOUSE record that deals exactly these stacks. A seat with none is left empty."""
    house = np.frombuffer(bytearray(_FORCED_AT) + rules._forced.tobytes(), HOUSE)
    house["least_stack"][0, : len(stacks)] = house["most_stack"][0, : len(stacks)] = stacks
    return house


def make_house(rules: Rules, stack_range: Any, reward: str, all_in_ev: bool, runouts: int) -> np.ndarray:
    """A HOUSE record from an environment's options, which it checks."""
    if rules.cash_drop:
        raise ValueError("a cash_drop is for a single Hand: environments, matches and training take none")
    house = fixed_stacks(rules, rules.seat_stacks)
    if stack_range is not None:
        if rules.start:
            raise ValueError("a spot's line of betting needs its own stacks, so it takes no stack_range")
        if np.shape(stack_range) != (2,):
            raise ValueError(f"stack_range must be the least and the most chips, not {shown(stack_range)}")
        least = whole_number("the start of stack_range", stack_range[0], 1, MAX_CHIPS)
        house["least_stack"] = least
        house["most_stack"] = whole_number("the end of stack_range", stack_range[1], least, MAX_CHIPS)
    house["reward_unit"] = 1 if one_of("reward", reward, ("big_blinds", "chips")) == "chips" else rules.big_blind
    house["runouts"] = whole_number("runouts", runouts, 1, MAX_RUNOUTS) * flag("all_in_ev", all_in_ev)
    if single.deal(empty_tables(rules), house, NOBODY) == NOBODY:
        raise ValueError(
            "the blinds and antes put these stacks all-in, so nobody would ever act: make the stacks larger"
        )
    return house


def deepest_stack(house: np.ndarray) -> int:
    return int(house["most_stack"].max())


def rake_on(rules: Rules, pots: np.ndarray) -> np.ndarray:
    """The chips that the house takes from pots of so many chips, in hands that see a flop."""
    rakes = np.zeros(len(pots), np.int64)
    if rules.rake:
        write_rakes(empty_tables(rules), np.rint(pots).astype(np.int64), rakes)
    return rakes
