"""From a site's hand to a `HandRecord`: who sits where, what they do, and what the house took."""

import contextlib
from collections.abc import Iterator
from decimal import ROUND_UP, Decimal
from functools import lru_cache
from typing import Any

from omaha_env.cards import HIDDEN
from omaha_env.checks import shown
from omaha_env.game.moves import board_sizes
from omaha_env.game.rules import Rules
from omaha_env.game.structure import with_stakes
from omaha_env.histories.amounts import amount, in_chips, unit_for
from omaha_env.histories.openings import LooseOpening
from omaha_env.histories.record import CALL, DEAL_BOARD, DEAL_HOLE, FOLD, MUCK, RAISE, Action, HandRecord, Payout
from omaha_env.histories.replay import Replay, replay_record
from omaha_env.histories.sites.cash_outs import with_cash_outs, with_cash_outs_named
from omaha_env.histories.sites.hand import BIG_BLIND, STRADDLE, SiteHand
from omaha_env.histories.sites.posts import Posts
from omaha_env.histories.sites.seating import Seating, other_seatings, usual_seating
from omaha_env.limits import MAX_CHIPS, MAX_RAKE

_VERBS = {"fold": FOLD, "check": CALL, "call": CALL, "raise": RAISE}
_CENT, _LAST_YEAR_OF_NICKELS = Decimal("0.01"), 2011


def replay_site_hand(hand: SiteHand, file: str, label: str) -> Replay:
    """Raises ValueError for a hand that is wrong."""
    try:
        return _replay(hand, file, label)
    except ValueError:
        for options in _other_readings(hand):
            with contextlib.suppress(ValueError):
                return _replay(hand, file, label, **options)
        raise


def _replay(hand: SiteHand, file: str, label: str, **reading: Any) -> Replay:
    record = _record(hand, **reading)
    if hand.awards:
        hand = with_cash_outs_named(hand, record)
        record = _record(hand, **reading)
    return with_cash_outs(hand, replay_record(record, hand.fields, file, label))


def _other_readings(hand: SiteHand) -> Iterator[dict[str, Any]]:
    """No site says what an all-in blind or straddle leaves to call, who acts first, or what its smallest chip is."""
    blinds: list[dict[str, Any]] = [{}]
    if any(post.kind == STRADDLE for post in hand.posts):
        blinds.append({"short_straddles": True})
    if any(post.kind == BIG_BLIND and post.amount < hand.blinds[1] for post in hand.posts):
        blinds.append({"lowers_price": True})
    yield from blinds[1:]
    yield from ({"seating": seating} | each for seating in other_seatings(hand) for each in blinds)
    if "currency" in hand.fields and not hand.payout.is_from_pokerstars:
        is_home_game = not (hand.payout.deducted or hand.cashed_out or hand.awards)
        if is_home_game and hand.blinds[1] > 1 and not any(seat.stack % 1 for seat in hand.seats):
            yield {"chip": Decimal(1)}
    elif "currency" in hand.fields and hand.fields.get("year", 0) <= _LAST_YEAR_OF_NICKELS:
        yield {"chip": Decimal("0.05")}


def _record(
    hand: SiteHand,
    short_straddles: bool = False,
    lowers_price: bool = False,
    chip: Decimal | None = None,
    seating: Seating | None = None,
) -> HandRecord:
    seating, payout = seating or usual_seating(hand), hand.payout
    seats, first = seating.seats, seating.first_blind
    names = [seat.name for seat in seats]
    if strangers := {*payout.collected, *hand.cashed_out, *hand.awards} - {*names}:
        raise ValueError(f"{shown(min(strangers))} is paid, and was not in the hand")
    if payout.deducted and "event" in hand.fields and "currency" not in hand.fields:
        raise ValueError(f"the house keeps {payout.deducted:,}, and a tournament's pots pay no rake")
    amounts = {*hand.blinds, hand.cash_drop, *payout.collected.values(), *payout.pots, payout.deducted}
    amounts.update([seat.stack for seat in seats], [post.amount for post in hand.posts])
    amounts.update([move.amount for move in hand.moves], hand.awards.values())
    unit = _unit(amounts, "currency" in hand.fields)
    if chip and not any(each % chip for each in amounts - {seat.stack for seat in seats}):
        unit = chip
    posts = Posts(hand, seats[first:] + seats[:first], unit, seating.small_blind)
    fields, extra = hand.game | posts.rules(short_straddles), posts.extra_dead
    stacks = [in_chips(seat.stack, unit) - extra.get(seat.name, 0) for seat in seats]
    rules = _rules(stacks, fields, *_rake(payout, unit))
    return HandRecord(
        rules=rules,
        seats=list(range(len(seats))),
        stacks=stacks,
        names=tuple(names),
        unit=unit,
        actions=list(_actions(hand, names, rules)),
        posted=[(posts.paid.of(name) - extra.get(name, 0)) * unit for name in names],
        extra_dead=tuple([extra.get(name, 0) for name in names]) if extra else (),
        payout=payout,
        opening=_opening(seating, posts, names, lowers_price),
        notes=(*hand.notes, *seating.notes, *posts.notes),
    )


def _opening(seating: Seating, posts: Posts, names: list[str], lowers_price: bool) -> LooseOpening | None:
    if not (seating.departure or posts.matching_posts or lowers_price):
        return None
    notes = [seating.departure] * bool(seating.departure)
    notes += [f"{name} posts as much as a straddle, which our rules do not allow." for name in posts.matching_posts]
    notes += ["A short big blind lowers the price of a call, which by our rules it does not."] * lowers_price
    bets = tuple(posts.matching_posts.get(name, 0) for name in names)
    return LooseOpening(" ".join(notes), seating.first_blind, seating.last, bets, lowers_price)


def _unit(amounts: set[Decimal], is_money: bool) -> Decimal:
    """Whole dollars are still split to the cent."""
    if is_money and 0 <= min(amounts) <= max(amounts) <= MAX_CHIPS and not any(each % _CENT for each in amounts):
        return _CENT
    unit = unit_for([amount("an amount", each) for each in amounts])
    return min(unit, _CENT) if is_money else unit


def _rules(stacks: list[int], fields: dict[str, Any], rake: float, rake_cap: int | None) -> Rules:
    if min(stacks) < 1:
        raise ValueError("a player with no chips is in the hand")
    return with_stakes(_table_rules(len(stacks), **fields), tuple(stacks), rake, rake_cap)


@lru_cache(256)
def _table_rules(players: int, **fields: Any) -> Rules:
    return Rules(players=players, bet_cap=None, **fields)


def _rake(payout: Payout, unit: Decimal) -> tuple[float, int | None]:
    """Sites state the chips and not their rule, so this is a share and a cap that take just those."""
    if not payout.deducted:
        return 0.0, None
    share = payout.deducted / (payout.deducted + sum(payout.collected.values()))
    return min(float(share.quantize(Decimal("0.001"), ROUND_UP)), MAX_RAKE), in_chips(payout.deducted, unit)


def _actions(hand: SiteHand, names: list[str], rules: Rules) -> Iterator[Action]:
    """Every known card counts as dealt face up, since sites let players show at any time."""
    for player, name in enumerate(names):
        cards = sorted(hand.holes.get(name, ()))
        hidden = [HIDDEN] * (rules.hole_cards - len(cards))
        yield Action((0, f"{name} holds {' '.join(cards)}"), DEAL_HOLE, player, (*cards, *hidden))
    board, dealt, sizes = hand.boards[0] if hand.boards else (), 0, board_sizes(rules.courchevel)
    for source, street, name, kind, chips in hand.moves:
        if sizes[street] > dealt:
            yield from _deal(board[dealt : sizes[street]])
            dealt = sizes[street]
        verb = _VERBS[kind]
        yield Action(
            source, verb, names.index(name), (), chips if verb == RAISE else 0, chips if verb == CALL else None
        )
    yield from _deal(board[dealt:])
    for further in hand.boards[1:]:
        yield from _deal(tuple(card for place, card in enumerate(further) if board[place : place + 1] != (card,)))
    for player, name in enumerate(names):
        is_hidden = len(hand.holes.get(name, ())) < rules.hole_cards
        if (is_hidden or name in hand.mucked) and not hand.payout.collected.get(name) and hand.payout.collected:
            yield Action((0, f"{name} mucks"), MUCK, player)


def _deal(cards: tuple[str, ...]) -> Iterator[Action]:
    if cards:
        yield Action((0, f"the board's {' '.join(cards)}"), DEAL_BOARD, cards=cards)
