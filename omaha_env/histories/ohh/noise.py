"""Writers that count in single precision give 0.1 as 0.10000000149, and a difference of nothing as 2e-7."""

import re
from decimal import Decimal
from typing import Any

from omaha_env.histories.amounts import MAX_DECIMALS
from omaha_env.limits import MAX_CHIPS

_MANY_PLACES, _TINY = re.compile(r"\.[0-9]{3}[0-9]*+(?!Z)"), re.compile(r"-(?<=[0-9][eE]-)")
_RELATIVE, _LEAST, _MOST = Decimal(2) ** -21, Decimal("5e-7"), Decimal("0.004")
_CHIPS = [Decimal(10) ** -places for places in range(2, MAX_DECIMALS + 1)]


def may_be_noisy(text: str) -> bool:
    return bool(_MANY_PLACES.search(text) or _TINY.search(text))


def without_noise(hand: dict[str, Any]) -> dict[str, Any]:
    """Each amount gets the fewest decimal places that it can have, given the rounding of the largest stack."""
    players = hand["players"] if isinstance(hand.get("players"), list) else []
    stacks: list[Any] = [each.get("starting_stack") for each in players if isinstance(each, dict)]
    noise = min(max([_LEAST, *(stack * _RELATIVE for stack in stacks if _is_amount(stack))]), _MOST)
    nodes: list[Any] = [hand]
    for node in nodes:
        for key, each in node.items() if type(node) is dict else enumerate(node):
            if type(each) in (dict, list):
                nodes.append(each)
            elif type(each) is Decimal and _is_amount(each):
                nearest = (each.quantize(chip) + 0 for chip in _CHIPS)  # adding 0 drops the sign of -0
                node[key] = next((near for near in nearest if abs(near - each) <= noise), each)
    return hand


def _is_amount(value: Any) -> bool:
    return type(value) in (int, Decimal) and value == value and -MAX_CHIPS <= value <= MAX_CHIPS
