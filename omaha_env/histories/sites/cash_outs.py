"""A player who is all-in may sell the hand to the house for its equity, less a fee. That price can be checked."""

import dataclasses
from collections.abc import Iterator

from omaha_env.cards import HIDDEN
from omaha_env.game.hand import Hand
from omaha_env.game.moves import RIVER, STREETS, Pot, board_sizes
from omaha_env.histories.amounts import ZERO, in_chips, spelt
from omaha_env.histories.payouts import won_from
from omaha_env.histories.replay import Replay
from omaha_env.histories.sites.hand import CashOut, SiteHand
from omaha_env.ranges.equity import equity

_MOST_FEE = 0.03  # where none is stated. GGPoker takes up to 2%
_PRECISION = 1e-4  # of a site's own equities


def with_cash_outs(site: SiteHand, replay: Replay) -> Replay:
    """The replay with a `net` that counts them. Raises ValueError for one that the cards do not justify."""
    if not site.cashed_out or replay.net is None:
        return replay
    net, notes = list(replay.net), list(replay.notes)
    for name, sale in site.cashed_out.items():
        seat, won = replay.names.index(name), site.payout.collected.get(name, ZERO)
        if sale.paid != won or sale.fee:
            _check(site, replay, seat, sale)
        net[seat] += sale.paid - won
        notes.append(f"{name} cashed out for {sale.paid:,}, which `net` counts in place of what the cards won.")
    return dataclasses.replace(
        replay, net=tuple(net), notes=tuple(notes), from_cash_outs=sum(net) - sum(replay.net, ZERO)
    )


def _check(site: SiteHand, replay: Replay, seat: int, sale: CashOut) -> None:
    hand, name, unit = replay.hand, replay.names[seat], replay.unit
    if seat not in hand.showdown_order or hand.street == STREETS[RIVER]:
        raise ValueError(f"{name} cashes out, and is not in an all-in with cards to come")
    if not 0 <= sale.paid <= sum(site.payout.collected.values()):
        raise ValueError(f"{name} cashes out for {sale.paid:,}, which is not a part of the pot")
    if sale.is_insurance or any(HIDDEN in replay.known_holes[each] for each in hand.showdown_order):
        return
    pots, slack = hand.pots, 0
    if len(site.payout.pots) == len(pots) and sum(site.payout.pots) == sum(site.payout.collected.values()):
        amounts = [in_chips(pot, unit) for pot in site.payout.pots]
        pots = tuple(pot._replace(amount=amount) for pot, amount in zip(pots, amounts, strict=True))
    elif len(pots) > 1:
        slack = hand.rake
    price = float((sale.paid + (sale.fee or 0)) / unit)
    margin = slack + hand.rules.cash_drop + len(pots) + _PRECISION * hand.pot * (sale.fee is None)
    values = []
    for value in _values(hand, seat, pots, is_at_once=sale.fee is not None):
        if value * (1 - _MOST_FEE * (sale.fee is None)) - margin <= price <= value + margin:
            return
        values.append(spelt(round(value), unit))
    worth = " or ".join(dict.fromkeys(values))
    raise ValueError(f"{name} cashes out for {sale.paid:,}, and before the fee the hand is worth {worth}")


def _values(hand: Hand, seat: int, pots: tuple[Pot, ...], is_at_once: bool) -> Iterator[float]:
    """PokerStars buys the hand at once. GGPoker may wait for more cards, and may leave the side pots to them."""
    sizes = board_sizes(hand.rules.courchevel)[STREETS.index(hand.street) : RIVER]
    for size in sizes[:1] if is_at_once else sizes[::-1]:  # a longer board is far quicker to count
        main, *sides = (pot.amount * _share(hand, seat, pot, size) for pot in pots)
        yield main + sum(sides)
        if not is_at_once:
            yield main + won_from(pots[1:], seat)


def _share(hand: Hand, seat: int, pot: Pot, board_cards: int) -> float:
    if seat not in pot.eligible or len(pot.eligible) == 1:
        return float(seat in pot.eligible)
    holes = hand.holes
    dead = [card for other in hand.live if other not in pot.eligible for card in holes[other]]
    rivals = [holes[each] for each in pot.eligible]
    shares = equity(rivals, hand.board[:board_cards], hand.rules.hi_lo, samples=None, dead=dead).shares
    return shares[pot.eligible.index(seat)]
