"""How `Rules` and PHH's fields for the game and its forced bets map to each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from omaha_env.checks import shown
from omaha_env.game.rules import BETTING, Rules

EXTENSION = "_omaha_env"
"""The field for what PHH lacks: a `format` version, and any rule that the standard fields do not imply."""
FORMAT = 1

_DEALS = {"O": (4, False), "O5": (5, False), "O6": (6, False), "C": (5, True)}
_GAME_FIELDS = ("betting", "hi_lo", "hole_cards", "courchevel")
# PHH defines PO and FO/8. The others follow its pattern, so that another reader refuses them and never misreads them.
_GAMES = {
    f"{betting[0].upper()}{letters}{'/8' * hi_lo}": (betting, hi_lo, *deal)
    for betting in BETTING
    for letters, deal in _DEALS.items()
    for hi_lo in (False, True)
}
_VARIANTS = {game: variant for variant, game in _GAMES.items()}


class Stakes(NamedTuple):
    """PHH's own fields, in chips. The lists start at the small blind, even heads-up, where that player is p2."""

    variant: str
    antes: list[int]
    blinds: list[int]
    least_bet: int


def known_variant(variant: Any) -> str:
    code = variant.strip().upper() if isinstance(variant, str) else None
    if code not in _GAMES:
        raise ValueError(f"the variant {shown(variant)} is not supported; the Omaha games are {', '.join(_GAMES)}")
    return code


def bet_fields(variant: str) -> dict[str, int]:
    """The fields that give a game's bet sizes, and how many big blinds each must be."""
    return {"small_bet": 1, "big_bet": 2} if variant.startswith("F") else {"min_bet": 1}


def stakes_of(rules: Rules, players: int) -> Stakes:
    """What PHH says of `rules` when `players` seats are taken."""
    small, big = rules.blinds
    if players == 2:
        blinds = [0 if rules.dead_small_blind else small, big]
    else:
        blinds = [big, rules.straddle] if rules.dead_small_blind else [small, big, rules.straddle]
    antes = [rules.ante] * players
    antes[0 if rules.dead_small_blind and players > 2 else 1] += rules.big_blind_ante
    variant = _VARIANTS[tuple(getattr(rules, name) for name in _GAME_FIELDS)]
    return Stakes(variant, antes, blinds + [0] * (players - len(blinds)), big)


def implied_rules(stakes: Stakes, stacks: Sequence[int]) -> dict[str, Any]:
    """The `Rules.to_dict` that comes nearest to `stakes`. `stacks` is by seat, with 0 for an empty one."""
    first, second, third = [*stakes.blinds, 0][:3]
    dead_small_blind = len(stakes.blinds) > 2 and first == stakes.least_bet != second
    game = dict(zip(_GAME_FIELDS, _GAMES[stakes.variant], strict=True))
    taken = [stack or max(stacks) for stack in stacks]
    return game | {
        "players": len(stacks),
        "stacks": taken[0] if len(set(taken)) == 1 else taken,
        "blinds": [first // 2, first] if dead_small_blind else [first, second],
        "straddle": second if dead_small_blind else third,
        "dead_small_blind": dead_small_blind,
        "ante": min(stakes.antes),
        "big_blind_ante": max(stakes.antes) - min(stakes.antes),
        "bet_cap": "none" if game["betting"] == "fixed-limit" else Rules.bet_cap,
        "odd_chips": Rules.odd_chips,
    }
