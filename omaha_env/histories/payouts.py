"""Checking a finished hand against what a site paid. Sites agree on who wins, but not on which pot pays the rake."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import TypeAlias

from omaha_env.game.hand import Hand
from omaha_env.game.moves import Pot
from omaha_env.game.payout import merged
from omaha_env.histories.amounts import in_chips
from omaha_env.histories.record import HandRecord, Payout
from omaha_env.kernels import hand_record

MOST_RAKE = Fraction(15, 100)
"""Card rooms take up to 10%, and some add a drop for a jackpot."""
_MOST_FEE = 3  # big blinds, which a stated fee for a jackpot may add
_USUAL_RATE = 0.05

Bounds: TypeAlias = tuple[int, int]
"""The fewest and the most chips."""


def check_payout(record: HandRecord, payout: Payout, hand: Hand) -> tuple[list[str], tuple[Decimal, ...]]:
    """Like `check_result`. It agrees if a known way to take the deductions from the pots explains it."""
    whole = hand.without_rake()
    unraked = without_cash_drop(whole) if payout.omits_cash_drop else whole
    by_board = unraked.pots_by_board
    pots, paid = merged(by_board), [payout.collected.get(name, 0) for name in record.names]
    collected = [in_chips(each, record.unit) for each in paid]
    rake = (total := sum(pot.amount for pot in pots)) - sum(collected)
    _check_total(record, payout, total, rake)
    for left in _after_rake(record, payout, pots, rake):
        due = _winnings(by_board, left, len(collected), payout.is_from_pokerstars)
        if all(least <= chips <= most for chips, (least, most) in zip(collected, due, strict=True)):
            break
    else:
        wrong = [
            f"{record.player(seat)} wins {record.spelt(ours)}, not {record.spelt(theirs)}"
            for seat, theirs in enumerate(collected)
            if (ours := won_from(hand.pots, seat)) != theirs
        ]
        raise ValueError(f"the replay does not pay what the site did: {'; '.join(wrong) or 'its pots differ'}")
    net = tuple([payoff - won_from(pots, seat) + collected[seat] for seat, payoff in enumerate(whole.payoffs)])
    notes = []
    if payout.omits_cash_drop:
        notes.append(
            f"The site pays its {record.spelt(record.rules.cash_drop)} beside the pots, and `net` counts that."
        )
    elif net != hand.payoffs:
        winners = ", ".join(f"{name} {chips:,}" for name, chips in zip(record.names, paid, strict=True) if chips)
        notes.append(f"The site divides the rake or the odd chips in its own way, and pays {winners}.")
    return notes, tuple(chips * record.unit for chips in net)


def without_cash_drop(hand: Hand) -> Hand:
    twin = hand.copy()
    table = hand_record(twin)
    table["pot"] -= table["cash_drop"]
    table["cash_drop"] = 0
    return twin


def won_from(pots: Sequence[Pot], seat: int) -> int:
    return sum([pot.high.get(seat, 0) + pot.low.get(seat, 0) for pot in pots])


def _check_total(record: HandRecord, payout: Payout, pots: int, rake: int) -> None:
    beyond_fee = rake - _MOST_FEE * record.rules.big_blind
    if rake != in_chips(payout.deducted, record.unit):
        fault = f" and keeps {payout.deducted:,}"
    elif rake and (not 0 < rake < pots or beyond_fee > MOST_RAKE * pots):
        fault = ", which no rake explains"
    else:
        return
    raise ValueError(f"the pots hold {record.spelt(pots)}, and the site pays {record.spelt(pots - rake)}{fault}")


def _winnings(by_board: Sequence[Sequence[Pot]], amounts: list[Bounds], players: int, in_order: bool) -> list[Bounds]:
    """By seat, from pots of these `amounts`. Each is cut between the boards, then the halves, then tied hands."""
    least, most = [0] * players, [0] * players
    for pots in by_board:
        for pot, amount in zip(pots, amounts, strict=True):
            part = _cut(amount, len(by_board), None)
            halves = [half for half in (pot.high, pot.low) if half]
            for place, winners in enumerate(halves):
                half = _cut(part, len(halves), place if in_order else None)
                for turn, seat in enumerate(sorted(winners)):
                    fewest, largest = _cut(half, len(winners), turn if in_order else None)
                    least[seat] += fewest
                    most[seat] += largest
    return list(zip(least, most, strict=True))


def _cut(chips: Bounds, parts: int, place: int | None) -> Bounds:
    """One of equal parts. Odd chips go to the first or are spread from there, or with no `place` go to any."""
    least, most = chips
    fewest = least // parts + (place == 0 and least % parts > 0)
    if place:
        return fewest, most // parts + (most % parts > place)
    return fewest, max(each // parts + each % parts for each in range(max(least, most - parts + 1), most + 1))


def _after_rake(record: HandRecord, payout: Payout, pots: Sequence[Pot], rake: int) -> Iterator[list[Bounds]]:
    """The pots as stated, or else as each known way to take the `rake` leaves them."""
    amounts, stated = [pot.amount for pot in pots], [in_chips(pot, record.unit) for pot in payout.pots]
    if len(stated) == len(amounts) and sum(stated) == sum(amounts) - rake:
        if all(chips <= amount for chips, amount in zip(stated, amounts, strict=True)):
            yield [(chips, chips) for chips in stated]
    elif len(stated) == len(amounts) and sum(stated) == sum(amounts) and stated != amounts:
        return
    elif len(amounts) == 1 or not rake:
        yield [(amount - rake, amount - rake) for amount in amounts]
    else:
        # GGPoker rounds each player's part of a side pot's rake and of its fee, and the main pot makes up for it.
        sides = [len(pot.eligible) * (1 + bool(payout.jackpot)) for pot in pots[1:]]
        cash_drop = 0 if payout.omits_cash_drop else record.rules.cash_drop
        for taken in _rakes(amounts, cash_drop, rake, in_chips(payout.jackpot, record.unit)):
            yield [
                (max(floor(amount - part) - slack, 0), min(ceil(amount - part) + slack, amount))
                for amount, part, slack in zip(amounts, taken, [sum(sides), *sides], strict=True)
            ]


def _rakes(amounts: list[int], cash_drop: int, rake: int, jackpot: int) -> Iterator[list[float]]:
    """What each pot pays: in proportion, or with the rake but not the jackpot's fee begun on the main pot."""
    bets = [amounts[0] - cash_drop, *amounts[1:]]
    yield [rake * chips / sum(amounts) for chips in amounts]
    yield [rake * chips / sum(bets) for chips in bets]
    for rate in (max(_USUAL_RATE, (rake - jackpot) / sum(bets)), 1):
        taken, due = [], float(rake - jackpot)
        for chips in bets:
            taken.append(min(due, rate * chips) + jackpot * chips / sum(bets))
            due -= min(due, rate * chips)
        yield taken
