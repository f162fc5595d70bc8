"""What a table charges beyond its two blinds: the checks on those fields of `Rules`, and their engine record."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from omaha_env.checks import as_list, shown, whole_number
from omaha_env.engine.forced import FORCED
from omaha_env.limits import MAX_CHIPS, MAX_RAKE

if TYPE_CHECKING:
    from omaha_env.game.rules import Rules

_AS_NAMED = (
    "ante",
    "big_blind_ante",
    "button_straddle",
    "cash_drop",
    "dead_small_blind",
    "small_blind_first",
    "bomb_pot",
)


def checked_fields(rules: "Rules", players: int) -> dict[str, Any]:
    """In one form for each meaning, so that equal games are equal `Rules`."""
    rake, listed = rules.rake, as_list(rules.straddle)
    if (
        isinstance(rake, bool)
        or not isinstance(rake, int | float | Decimal | Fraction | np.floating)
        or rake != rake
        or not 0 <= rake <= MAX_RAKE
    ):
        raise ValueError(f"rake must be a share from 0 to {MAX_RAKE}, such as 0.05 for 5%, not {shown(rake)}")
    straddles = [
        whole_number("straddle", chips, 0, MAX_CHIPS) for chips in ([rules.straddle] if listed is None else listed)
    ]
    return {
        "rake": float(rake),
        "rake_cap": None if rules.rake_cap is None else whole_number("rake_cap", rules.rake_cap, 1, MAX_CHIPS),
        "straddle": tuple(straddles) if len(straddles) > 1 else sum(straddles),
        "posts": _by_position("posts", rules.posts, players),
        "dead_posts": _by_position("dead_posts", rules.dead_posts, players),
    }


def _by_position(name: str, value: Any, players: int) -> tuple[int, ...]:
    if (listed := as_list(value)) is None or len(listed) not in (0, players):
        raise ValueError(
            f"{name} must list the chips of each of the {players} positions, from the button's left round to the "
            f"button, not {shown(value)}"
        )
    each = tuple(whole_number(f"each of {name}", chips, 0, MAX_CHIPS) for chips in listed)
    return each if any(each) else ()


def check_combination(rules: "Rules") -> None:
    if rules.small_blind_first and rules.dead_small_blind:
        raise ValueError("small_blind_first needs a small blind, so it cannot go with dead_small_blind")
    if rules.bomb_pot:
        if not rules.ante:
            raise ValueError("a bomb pot needs an ante, which everyone pays")
        for name in ("big_blind_ante", "straddle", "button_straddle", "posts", "dead_posts"):
            if getattr(rules, name):
                raise ValueError(f"a bomb pot has only its ante, so it takes no {name}")
    _check_straddles(rules)
    _check_posts(rules)


def _check_straddles(rules: "Rules") -> None:
    straddles = [*rules.straddles, *[rules.button_straddle] * bool(rules.button_straddle)]
    if straddles and (rules.players < 3 or rules.betting == "fixed-limit"):
        raise ValueError("a straddle needs three or more players, and pot-limit or no-limit betting")
    if straddles and straddles[0] <= rules.big_blind:
        raise ValueError(f"straddle must be more than the big blind of {rules.big_blind}, not {straddles[0]}")
    if any(later <= earlier for earlier, later in pairwise(straddles)):
        raise ValueError(f"each straddle must be larger than the last, with the button's the largest, not {straddles}")
    if len(straddles) > (seats := rules.players - 2 + rules.dead_small_blind):
        raise ValueError(f"there are {len(straddles)} straddles, and the blinds leave seats for {seats}")


def _check_posts(rules: "Rules") -> None:
    straddles = [chips for chips in (*rules.straddles, rules.button_straddle, *rules.posts) if chips > rules.big_blind]
    if straddles and rules.betting == "fixed-limit":
        raise ValueError("a post above the big blind is a straddle, which needs pot-limit or no-limit betting")
    if len({*straddles}) < len(straddles):
        raise ValueError(f"a post above the big blind is a straddle, and no two of those may be alike: {straddles}")
    if len({*rules.dead_posts} - {0}) > 1:
        raise ValueError(f"all dead_posts must be of one size, not {list(rules.dead_posts)}")


def blinds_by_position(rules: "Rules", seated: int) -> dict[int, str]:
    """The names of the blinds and straddles that the engine posts, in their order. The button is the last position."""
    if rules.bomb_pot:
        return {}
    if seated == 2 and not rules.small_blind_first:
        return {0: "big blind"} if rules.dead_small_blind else {1: "small blind", 0: "big blind"}
    names = ["small blind"] * (not rules.dead_small_blind) + ["big blind"] + ["straddle"] * len(rules.straddles)
    blinds = dict(enumerate(names[:seated]))
    return blinds | {seated - 1: "straddle"} if rules.button_straddle and seated > 2 else blinds


def blind_sizes(rules: "Rules", seated: int) -> dict[int, int]:
    """What each of `blinds_by_position` asks for."""
    sizes, straddles = {}, iter(rules.straddles)
    for position, kind in blinds_by_position(rules, seated).items():
        if kind == "straddle":
            sizes[position] = (position == seated - 1 and rules.button_straddle) or next(straddles)
        else:
            sizes[position] = rules.blinds[kind == "big blind"]
    return sizes


@lru_cache(256)
def rake_share(rake: float) -> Fraction:
    """The fraction that was meant, so that 0.29 of 100 chips is 29, and 1/30 of 30 is 1."""
    return Fraction(rake).limit_denominator(10**6)


def pack_forced_bets(rules: "Rules") -> np.ndarray:
    """As a FORCED record."""
    record = np.zeros(1, FORCED)
    for name in _AS_NAMED:
        record[name] = getattr(rules, name)
    record["small_blind"] = rules.blinds[0]
    record["largest"] = max(*rules.blinds, *rules.straddles, rules.button_straddle, *rules.posts)
    record["straddles"][0, : len(rules.straddles)] = rules.straddles
    record["posts"][0, : len(rules.posts)] = rules.posts
    record["dead_post"], record["has_posts"] = max(rules.dead_posts, default=0), bool(rules.posts or rules.dead_posts)
    record["dead_posters"] = sum(1 << position for position, chips in enumerate(rules.dead_posts) if chips)
    return record
