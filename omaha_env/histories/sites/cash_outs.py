"""A player who is all-in may sell the hand to the house for its equity, less a fee. That price can be checked."""

import dataclasses
from collections.abc import Iterator

from omaha_env.cards import HIDDEN
from omaha_env.game.hand import Hand
from omaha_env.game.moves import RIVER, STREETS, Pot, board_sizes
from omaha_env.histories.amounts import ZERO, in_chips, spelt
from omaha_env.histories.payouts import MOST_RAKE, without_cash_drop, won_from
from omaha_env.histories.record import HandRecord
from omaha_env.histories.replay import Replay, finished_hand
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
    from_cash_outs = replay.from_cash_outs + sum(net) - sum(replay.net)
    return dataclasses.replace(replay, net=tuple(net), notes=tuple(notes), from_cash_outs=from_cash_outs)


def with_cash_outs_named(site: SiteHand, record: HandRecord) -> SiteHand:
    """Those of the `awards` that are not what the cards won are taken for cash-outs."""
    if not (hand := finished_hand(record)) or not hand.showdown_order:
        raise ValueError("the players do not collect the total pot, and no all-in with known cards explains that")
    pots = (without_cash_drop(hand) if site.payout.omits_cash_drop else hand).pots
    rounding = (len(hand.boards) * len(hand.live) + hand.rake * (len(pots) > 1)) * record.unit
    won = {name: won_from(pots, seat) * record.unit for seat, name in enumerate(record.names)}
    paid = {name: site.awards.get(name, ZERO) for name in won}
    sales = {name: CashOut(paid[name]) for name in won if abs(paid[name] - won[name]) > rounding * bool(won[name])}
    collected = {name: won[name] if name in sales else paid[name] for name in won}
    if winners := [name for name in sales if won[name]]:  # only the others' figures show how the site rounds
        collected[winners[0]] += sum(won.values()) - sum(collected.values())
    payout = dataclasses.replace(site.payout, collected={name: chips for name, chips in collected.items() if chips})
    return dataclasses.replace(site, payout=payout, cashed_out=sales, awards={})


def _check(site: SiteHand, replay: Replay, seat: int, sale: CashOut) -> None:
    hand, name, unit = replay.hand, replay.names[seat], replay.unit
    if seat not in hand.showdown_order or hand.street == STREETS[RIVER]:
        raise ValueError(f"{name} cashes out, and is not in an all-in with cards to come")
    if not 0 <= sale.paid <= sum(site.payout.collected.values()):
        raise ValueError(f"{name} cashes out for {sale.paid:,}, which is not a part of the pot")
    if sale.fee and sale.fee - unit > float(MOST_RAKE) * float(sale.paid + sale.fee):
        raise ValueError(f"{name} cashes out for {sale.paid:,}, which is too little for a fee of {sale.fee:,}")
    if sale.is_insurance or any(HIDDEN in replay.known_holes[each] for each in hand.showdown_order):
        return
    pots, slack = hand.pots, 0
    if len(site.payout.pots) == len(pots) and sum(site.payout.pots) == sum(site.payout.collected.values()):
        amounts = [in_chips(pot, unit) for pot in site.payout.pots]
        pots = tuple(pot._replace(amount=amount) for pot, amount in zip(pots, amounts, strict=True))
    elif len(pots) > 1:
        slack = hand.rake
    price = float((sale.paid + (sale.fee or 0)) / unit)
    is_exact = sale.fee is not None and site.payout.is_from_pokerstars
    margin = slack + hand.rules.cash_drop + len(pots) + _PRECISION * hand.pot * (not is_exact)
    kept, values = 1 - _MOST_FEE * (sale.fee is None), list[float]()
    for value in _values(hand, seat, pots, is_at_once=is_exact):
        values.append(value)
        possible = [*values, won_from(pots, seat)] if sale.is_in_parts else [value]
        if min(possible) * kept - margin <= price <= max(possible) + margin:
            return
    worth = " or ".join(dict.fromkeys(spelt(round(value), unit) for value in values))
    fee = f" and a fee of {sale.fee:,}" if sale.fee else ""
    raise ValueError(f"{name} cashes out for {sale.paid:,}{fee}, and before the fee the hand is worth {worth}")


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
