"""How `Rules` and PHH's fields for the game and its forced bets map to each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from omaha_env.checks import shown
from omaha_env.game.rules import Rules
from omaha_env.game.structure import BETTING, blind_sizes, blinds_by_position
from omaha_env.histories.record import straddles_in_turn

EXTENSION = "_omaha_env"
"""The field for what PHH lacks: a `format` version, and any rule that the standard fields do not imply."""
FORMAT = 2
"""It adds the rules from `rake` on, and several straddles or boards. A hand without them is still written as 1."""
ANY_RAISE = "any_raise"
"""A key of that field, for a site's hand with a raise that our rules forbid."""
EXTRA_DEAD = "extra_dead"
"""Another, for dead posts of several sizes: by player, the part of `antes` that its `cash_drop` stands for."""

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
    """PHH's own fields, in chips. The lists start left of the button, but heads-up at the button, who is p2."""

    variant: str
    antes: tuple[int, ...]
    blinds: tuple[int, ...]
    """PokerKit, and release 0.2, mark a post by making it negative."""
    big_blind: int


def known_variant(variant: Any) -> str:
    code = variant.strip().upper() if isinstance(variant, str) else None
    if code not in _GAMES:
        raise ValueError(f"the variant {shown(variant)} is not supported; the Omaha games are {', '.join(_GAMES)}")
    return code


def bet_fields(variant: str) -> dict[str, int]:
    """The fields that give a game's bet sizes, and how many big blinds each must be."""
    return {"small_bet": 1, "big_bet": 2} if variant.startswith("F") else {"min_bet": 1}


def big_blind_of(blinds: Sequence[int], min_bet: int) -> int:
    """In another program's hand, where `min_bet` may be more or less."""
    first, second, *others = blinds
    if not others or first == min_bet > second:
        return max(first, second, 0) or min_bet
    return next((chips for chips in (second, first, *others) if chips > 0), min_bet)


def stakes_of(rules: Rules, players: int) -> Stakes:
    """What PHH says of `rules` when `players` seats are taken."""
    posts = rules.posts[:players] if rules.posts and (players > 2 or rules.players == 2) else [0] * players
    sizes = blind_sizes(rules, players)
    blinds = [max(sizes.get(position, 0), chips) for position, chips in enumerate(posts)]
    antes = [rules.ante + chips for chips in rules.dead_posts[:players] or [0] * players]
    for position, kind in blinds_by_position(rules, players).items():
        antes[position] += rules.big_blind_ante * (kind == "big blind")
    variant = _VARIANTS[tuple(getattr(rules, name) for name in _GAME_FIELDS)]
    return Stakes(variant, turned(antes), turned(blinds), rules.big_blind)


def implied_rules(stakes: Stakes, stacks: Sequence[int]) -> dict[str, Any]:
    """The fields of the `Rules` that come nearest to `stakes`. `stacks` is by seat, with 0 for an empty one."""
    game = dict(zip(_GAME_FIELDS, _GAMES[stakes.variant], strict=True))
    taken = [stack or max(stacks) for stack in stacks]
    blinds, big_blind_at = _implied_blinds(stakes)
    dead = [chips - min(stakes.antes) for chips in turned(stakes.antes)]
    big_blind_ante, dead[big_blind_at] = dead[big_blind_at], 0
    by_position: dict[str, Sequence[int]] = {"posts": turned(blinds.pop("posts")), "dead_posts": dead}
    empty_seats = [0] * (len(stacks) - len(dead))
    return {
        **game,
        "players": len(stacks),
        "stacks": taken[0] if len(set(taken)) == 1 else taken,
        **blinds,
        "ante": min(stakes.antes),
        "big_blind_ante": big_blind_ante,
        **{name: [*chips, *empty_seats] if any(chips) else [] for name, chips in by_position.items()},
        "bet_cap": "none" if game["betting"] == "fixed-limit" else Rules.bet_cap,
        "odd_chips": Rules.odd_chips,
        "cash_drop": Rules.cash_drop,
        "rake": Rules.rake,
        "rake_cap": Rules.rake_cap,
    }


def _implied_blinds(stakes: Stakes) -> tuple[dict[str, Any], int]:
    """Those fields, and the big blind's position. A straddle that `straddle` cannot express is one of the `posts`."""
    (first, second, *others), least = stakes.blinds, stakes.big_blind
    bomb_pot = not any(stakes.blinds)
    small_blind_first = not others and first == least > abs(second)
    dead_small_blind = bool(others) and first == least != second
    big_blind_at = int(not small_blind_first and not dead_small_blind)
    small, big = (
        (second, first) if small_blind_first else (0 if dead_small_blind else first, stakes.blinds[big_blind_at])
    )
    after_blinds = 2 - dead_small_blind
    later = [chips * (chips > least) for chips in stakes.blinds[after_blinds:]]
    in_turn = max(small, big) <= least and straddles_in_turn(later)
    straddles, button = in_turn or ([], 0)
    posts = [
        abs(chips) * (chips < 0 or (not in_turn if chips > least else position >= after_blinds))
        for position, chips in enumerate(stakes.blinds)
    ]
    if bomb_pot or dead_small_blind or not 0 <= small <= least:
        small = least // 2 if small >= 0 else min(least // 2, -small - 1)
    return {
        "blinds": [small, least if bomb_pot else min(big, least)],
        "straddle": straddles if len(straddles) > 1 else sum(straddles),
        "button_straddle": button,
        "posts": posts,
        "dead_small_blind": dead_small_blind,
        "small_blind_first": small_blind_first,
        "bomb_pot": bomb_pot,
    }, int(small_blind_first or (bool(others) and not dead_small_blind))


def turned(chips: Sequence[int]) -> tuple[int, ...]:
    """Between the order of the players and that of PHH's lists, either way."""
    return tuple(chips[::-1] if len(chips) == 2 else chips)
