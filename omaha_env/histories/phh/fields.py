"""One hand's fields, checked and put in the engine's terms."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from omaha_env.checks import flag, shown, whole_number
from omaha_env.engine.state import MAX_SEATS
from omaha_env.game.rules import Rules
from omaha_env.game.structure import with_stakes
from omaha_env.histories.amounts import INFINITE, Amount, amount, in_chips, spelt, unit_for
from omaha_env.histories.errors import HandError
from omaha_env.histories.openings import LooseOpening
from omaha_env.histories.phh.notation import parse_actions
from omaha_env.histories.phh.openings import OPENING, implied_opening, stated_opening
from omaha_env.histories.phh.stakes import (
    ANY_RAISE,
    EXTENSION,
    EXTRA_DEAD,
    FORMAT,
    Stakes,
    bet_fields,
    big_blind_of,
    implied_rules,
    known_variant,
    stakes_of,
)
from omaha_env.histories.record import HandRecord
from omaha_env.histories.replay import Replay, replay_record
from omaha_env.limits import MAX_CHIPS

_USUAL_DEPTH = 100  # big blinds


class _Extension(dict[str, Any]):
    """The rules in our own field. It is hashed as it is spelt, so that `1` is never taken for `true`."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


def replay_fields(fields: Mapping[str, Any], file: str, label: str) -> Replay:
    """Raises ValueError for a hand that is wrong. One that is only incomplete comes back as `unfinished`."""
    record = _record(fields)
    try:
        return replay_record(record, fields, file, label)
    except ValueError as error:
        if record.is_ours:
            raise
        for other in _other_openings(record) if isinstance(error, HandError) else _other_readings(record, fields):
            with contextlib.suppress(ValueError):
                return replay_record(other, fields, file, label)
        raise


def _other_openings(record: HandRecord) -> Iterator[HandRecord]:
    """PHH does not tell a post from a straddle of the same size, whose owner acts last."""
    rules = record.rules
    posters = [seat for seat, chips in enumerate(rules.posts) if chips == rules.big_blind]
    if posters and max(rules.posts) == rules.big_blind and not rules.straddles and not record.opening:
        note = f"{record.player(posters[-1])} posts a big blind and acts last, where our rules keep the usual order."
        yield dataclasses.replace(record, opening=LooseOpening(note, last=posters[-1]))


def _other_readings(record: HandRecord, fields: Mapping[str, Any]) -> Iterator[HandRecord]:
    """PHH says neither who gets odd chips nor how small a chip the table had. That is less than a big blind."""
    yield _with_spread_chips(record)
    coarse = _record(fields, coarse=True)
    if coarse.unit > record.unit and coarse.rules.big_blind > 1:
        yield from (coarse, _with_spread_chips(coarse))


def _with_spread_chips(record: HandRecord) -> HandRecord:
    return dataclasses.replace(record, rules=dataclasses.replace(record.rules, odd_chips="spread"))


def _record(fields: Mapping[str, Any], coarse: bool = False) -> HandRecord:
    """With `coarse`, a chip is the largest that all the amounts allow."""
    variant = known_variant(_required(fields, "variant"))
    listed = _required(fields, "starting_stacks")
    if not isinstance(listed, list) or not 2 <= len(listed) <= MAX_SEATS:
        raise ValueError(f"starting_stacks must list 2 to {MAX_SEATS} stacks, not {shown(listed)}")
    players = len(listed)
    starting = _stacks(fields, "starting_stacks", players)
    if 0 in starting:
        raise ValueError("every one of starting_stacks must be more than 0")
    antes, blinds = _forced_bets(fields, "antes", players), _forced_bets(fields, "blinds_or_straddles", players)
    bets = {name: amount(name, _required(fields, name)) for name in bet_fields(variant)}
    actions = parse_actions(_required(fields, "actions"), players)
    finishing = _stacks(fields, "finishing_stacks", players, exact=False) if "finishing_stacks" in fields else None
    winnings = _amounts(fields, "winnings", players, exact=False) if "winnings" in fields else None
    if finishing and [stack is None for stack in finishing] != [stack is None for stack in starting]:
        raise ValueError("a stack that is inf must be so in both starting_stacks and finishing_stacks")
    staked: list[Amount] = [*antes, *map(abs, blinds), *[action.amount for action in actions if action.amount]]  # type: ignore[list-item]
    amounts = [*filter(None, (*starting, *staked, *bets.values(), *(finishing or ()), *(winnings or ())))]
    unit = unit_for(amounts)
    if coarse:
        unit *= math.gcd(*(int(each / unit) for each in amounts)) or 1
    deep: Amount = 0
    if None in starting:
        deep = max(_USUAL_DEPTH * min(bets.values()), max(stack or 0 for stack in starting) + 2 * sum(staked))

    extension = _extension(fields)
    seats, seat_count = (list(range(players)), players) if extension is None else _seats(fields, players)
    stacks = [0] * seat_count
    for seat, stack in zip(seats, starting, strict=True):
        stacks[seat] = in_chips(stack or deep, unit)
    least_bet = min(bets.values())
    if any(bets[name] != size * least_bet for name, size in bet_fields(variant).items()):
        raise ValueError("a big_bet that is not twice the small_bet is not supported")
    ante_chips, blind_chips = (tuple([in_chips(bet, unit) if bet else 0 for bet in each]) for each in (antes, blinds))
    extra_dead: tuple[int, ...] = ()
    if extension and EXTRA_DEAD in extension:
        extra_dead = _extra_dead(extension, seats, stacks, ante_chips, unit)
        stacks = [stack - chips for stack, chips in zip(stacks, extra_dead, strict=True)]
        ante_chips = tuple(ante - extra_dead[seat] for seat, ante in zip(seats, ante_chips, strict=True))
    min_bet = in_chips(least_bet, unit)
    big_blind = big_blind_of(blind_chips, min_bet) if extension is None and "min_bet" in bets else min_bet
    stakes, opening, notes = Stakes(variant, ante_chips, blind_chips, big_blind), None, tuple[str, ...]()
    if extension is None:
        stakes, opening = implied_opening(stakes)
    elif OPENING in extension and seats == list(range(seat_count)):
        stakes, opening = stated_opening(stakes, extension.pop(OPENING))
    if min_bet != big_blind:
        notes = (f"The least bet is {least_bet:,}, where our rules have the big blind of {spelt(big_blind, unit)}.",)
    allows_any_raise = extension is not None and flag(ANY_RAISE, extension.pop(ANY_RAISE, False))
    rules = _table_rules(stakes, stacks, extension or _Extension())
    trims_antes = flag("ante_trimming_status", fields.get("ante_trimming_status", False))
    if trims_antes and rules.dead_posts and extension is None:
        raise ValueError("uneven antes are dead chips, which are not supported with ante_trimming_status = true")
    return HandRecord(
        rules=rules,
        seats=seats,
        stacks=stacks,
        names=_names(fields, seats, seat_count),
        unit=unit,
        actions=actions,
        finishing_stacks=finishing,
        winnings=winnings if winnings and any(winnings) else None,  # converters write zeros for "not known"
        unknown_stacks=tuple([seat for seat, stack in zip(seats, starting, strict=True) if stack is None]),
        is_coarse=coarse,
        is_ours=extension is not None,
        trims_antes=trims_antes,
        extra_dead=extra_dead,
        least_bet=None if min_bet == big_blind else min_bet,
        allows_any_raise=allows_any_raise,
        opening=opening,
        notes=notes,
    )


def _required(fields: Mapping[str, Any], name: str) -> Any:
    if name not in fields:
        raise ValueError(f"the field {name} is missing")
    return fields[name]


def _by_player(name: str, values: Any, players: int) -> list[Any]:
    if not isinstance(values, list) or len(values) != players:
        raise ValueError(f"{name} must be a list with an entry for each of the {players} players, not {shown(values)}")
    return values


def _amounts(fields: Mapping[str, Any], name: str, players: int, exact: bool = True) -> list[Amount]:
    if _are_chips(values := _by_player(name, fields[name], players)):
        return values
    return [amount(f"an entry of {name}", value, exact) for value in values]


def _are_chips(values: list[Any]) -> bool:
    """Whether they are all whole amounts, which need no closer look."""
    for value in values:  # noqa: SIM110 (a generator takes twice as long)
        if type(value) is not int or not 0 <= value <= MAX_CHIPS:
            return False
    return True


def _stacks(fields: Mapping[str, Any], name: str, players: int, exact: bool = True) -> list[Amount | None]:
    """None for `inf`, which is PHH for unknown."""
    if _are_chips(values := _by_player(name, fields[name], players)):
        return values
    return [None if value == INFINITE else amount(f"an entry of {name}", value, exact) for value in values]


def _forced_bets(fields: Mapping[str, Any], name: str, players: int) -> list[Amount]:
    """One number stands for every player's, and a short list is filled up with zeros. A negative blind is a post."""
    values = _required(fields, name)
    values = values + [0] * (players - len(values)) if isinstance(values, list) else [values] * players
    if len(values) == players and _are_chips(values):
        return values
    posts = [name != "antes" and type(value) in (int, Decimal) and str(value)[0] == "-" for value in values]
    sizes = [-value if is_post else value for value, is_post in zip(values, posts, strict=True)]
    return [
        -size if is_post else size for size, is_post in zip(_amounts({name: sizes}, name, players), posts, strict=True)
    ]


def _extension(fields: Mapping[str, Any]) -> _Extension | None:
    if EXTENSION not in fields:
        return None
    if not isinstance(fields[EXTENSION], dict):
        raise ValueError(f"{EXTENSION} must be a table, not {shown(fields[EXTENSION])}")
    settings = _Extension(fields[EXTENSION])
    version = settings.pop("format", None)
    if version not in range(1, FORMAT + 1):
        raise ValueError(f"{EXTENSION} has format {shown(version)}; this release reads formats up to {FORMAT}")
    return settings


def _extra_dead(
    extension: _Extension, seats: list[int], stacks: list[int], antes: tuple[int, ...], unit: Decimal
) -> tuple[int, ...]:
    """It is taken out of the `extension`, and given by seat."""
    extra = [0] * len(stacks)
    for seat, ante, listed in zip(seats, antes, _amounts(extension, EXTRA_DEAD, len(seats)), strict=True):
        most = min(ante, stacks[seat] - 1)
        extra[seat] = whole_number(f"each of {EXTRA_DEAD}", in_chips(listed, unit), 0, most)
    whole_number(f"with that {EXTRA_DEAD}, the cash_drop", extension.get("cash_drop", 0), sum(extra))
    del extension[EXTRA_DEAD]
    return tuple(extra)


def _seats(fields: Mapping[str, Any], players: int) -> tuple[list[int], int]:
    count = whole_number("seat_count", fields.get("seat_count", players), players, MAX_SEATS)
    numbers = _by_player("seats", fields.get("seats", list(range(1, players + 1))), players)
    if not (_are_chips(numbers) and min(numbers) >= 1 and max(numbers) <= count):
        numbers = [whole_number("each of seats", number, 1, count) for number in numbers]
    seats = [number - 1 for number in numbers]
    lowest = seats.index(min(seats))
    if seats[lowest:] + seats[:lowest] != sorted(set(seats)):
        raise ValueError(f"seats must go once round the table, clockwise, not {numbers}")
    return seats, count


def _names(fields: Mapping[str, Any], seats: list[int], seat_count: int) -> tuple[str, ...]:
    names = _by_player("players", fields.get("players", [""] * len(seats)), len(seats))
    if {*map(type, names)} != {str}:
        raise ValueError(f"players must be names in quotes, not {shown(names)}")
    by_seat = [""] * seat_count
    for player, seat in enumerate(seats):
        by_seat[seat] = names[player] or f"p{player + 1}"
    return tuple(by_seat)


def _table_rules(stakes: Stakes, stacks: list[int], extension: _Extension) -> Rules:
    """A file's hands mostly differ in nothing but their stacks, so the rest is checked once."""
    if "stacks" in extension or min(stacks) <= 0:
        return _rules(stakes, tuple(stacks), extension)
    rules = _rules(stakes, (MAX_CHIPS,) * len(stacks), extension)
    return with_stakes(rules, stacks[0] if len({*stacks}) == 1 else tuple(stacks), rules.rake, rules.rake_cap)


@lru_cache(256)
def _rules(stakes: Stakes, stacks: tuple[int, ...], extension: _Extension) -> Rules:
    implied = implied_rules(stakes, stacks)
    small, big = implied["blinds"]
    unsupported_blinds = ValueError(
        "these blinds_or_straddles are not supported: list a small blind and a big blind. Any seat may straddle for "
        "more than the big blind, each for another amount, or post no more than that"
    )
    straddles = [chips for chips in stakes.blinds if chips > stakes.big_blind]
    if "blinds" not in extension and (not 0 <= small <= big or not big or len({*straddles}) < len(straddles)):
        raise unsupported_blinds
    if implied["bomb_pot"] and len(set(stakes.antes)) > 1:
        raise ValueError("a hand without blinds is a bomb pot, in which all players pay the same antes")
    if "dead_posts" not in extension and len(set(implied["dead_posts"]) - {0}) > 1:
        raise ValueError("these antes are not supported: apart from the big blind's, any larger ones must be alike")
    rules = Rules.from_dict(implied | extension)
    expected = stakes_of(rules, len(stakes.blinds))
    if expected.blinds != tuple(map(abs, stakes.blinds)) or min(stakes.blinds) < -rules.big_blind:
        raise unsupported_blinds
    if expected.antes != stakes.antes:
        raise ValueError(f"{EXTENSION} contradicts the antes")
    if expected.big_blind != stakes.big_blind:
        raise ValueError(f"a {next(iter(bet_fields(stakes.variant)))} that is not the big blind is not supported")
    if expected.variant != stakes.variant or rules.players != len(stacks):
        raise ValueError(f"{EXTENSION} contradicts the variant or the seat_count")
    return rules
