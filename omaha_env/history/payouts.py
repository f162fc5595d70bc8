"""Checking a finished hand against what a site paid. Sites agree on who wins, but not on which pot pays the rake."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from omaha_env.game.hand import Hand
from omaha_env.game.moves import Pot
from omaha_env.game.payout import merged
from omaha_env.history.amounts import in_chips, spelt
from omaha_env.history.record import Payout, Record

MOST_RAKE = Fraction(15, 100)
"""Card rooms take up to 10%, and some add a drop for a jackpot."""
_MOST_FEE = 3  # big blinds, which a stated fee for a jackpot may add
_RATES = [Fraction(step, 400) for step in range(1, 61)]


def check_posts(record: Record, payout: Payout, start: Hand) -> None:
    for seat, posted, due in zip(record.seats, payout.posted, start.invested, strict=True):
        if posted != due * record.unit:
            raise ValueError(f"{record.player(seat)} posts {posted:,}, where {spelt(due, record.unit)} is due")


def check_payout(record: Record, payout: Payout, hand: Hand) -> list[int]:
    """Raise ValueError unless some fair share of the deductions among the pots explains it. Returns the net chips."""
    unraked = hand._without_rake()
    by_board = unraked.pots_by_board
    pots = merged(by_board)
    amounts = [pot.amount for pot in pots]
    collected = [in_chips(each, record.unit) for each in payout.collected]
    rake = sum(amounts) - sum(collected)
    _check_total(record, payout, sum(amounts), rake)
    shares = [_shares(parts, len(collected)) for parts in zip(*by_board, strict=True)]
    slack = [
        sum(_odd_chips(pot, seat, len(by_board), rake) for run in by_board for pot in run) for seat in record.seats
    ]
    stated = [in_chips(pot, record.unit) for pot in payout.pots]
    for left in _after_rake(pots, rake, stated, record.rules.big_blind):
        due = [sum(chips * share[seat] for chips, share in zip(left, shares, strict=True)) for seat in record.seats]
        if all(-most <= ours - theirs <= most for ours, theirs, most in zip(due, collected, slack, strict=True)):
            won = _won(pots, record.seats)
            return [net - ours + theirs for net, ours, theirs in zip(unraked.payoffs, won, collected, strict=True)]
    won = _won(hand.pots, record.seats)
    wrong = [
        f"{record.player(seat)} wins {spelt(ours, record.unit)}, not {spelt(theirs, record.unit)}"
        for seat, ours, theirs in zip(record.seats, won, collected, strict=True)
        if ours != theirs
    ]
    raise ValueError(f"the replay does not pay what the site did: {'; '.join(wrong) or 'its pots differ'}")


def _won(pots: Sequence[Pot], seats: list[int]) -> list[int]:
    return [sum(pot.high.get(seat, 0) + pot.low.get(seat, 0) for pot in pots) for seat in seats]


def _check_total(record: Record, payout: Payout, pots: int, rake: int) -> None:
    told = f"the pots hold {spelt(pots, record.unit)}, and the site pays {spelt(pots - rake, record.unit)}"
    if payout.deducted is not None and rake != in_chips(payout.deducted, record.unit):
        raise ValueError(f"{told} and keeps {payout.deducted:,}")
    fee = 0 if payout.deducted is None else _MOST_FEE * record.rules.big_blind
    if not 0 <= rake <= max(MOST_RAKE * pots + fee, Fraction(1)) or rake >= pots:
        raise ValueError(f"{told}, which no rake explains")


def _shares(parts: Sequence[Pot], players: int) -> list[Fraction]:
    """Of one pot, by seat, from its part on each board."""
    shares = [Fraction(0)] * players
    for part in parts:
        halves = [half for half in (part.high, part.low) if half]
        for half in halves:
            for seat in half:
                shares[seat] += Fraction(1, len(parts) * len(halves) * len(half))
    return shares


def _odd_chips(pot: Pot, seat: int, boards: int, rake: int) -> Fraction:
    """How far rounding can move a seat's part of this pot: in the rake, between boards and halves, and in a tie."""
    cuts = bool(rake) + (boards > 1) + Fraction(bool(pot.low), 2)
    return sum(
        (cuts + Fraction((len(half) - 1) ** 2, len(half)) for half in (pot.high, pot.low) if seat in half), Fraction(0)
    )


def _after_rake(pots: Sequence[Pot], rake: int, stated: list[int], fee: int) -> Iterator[Sequence[Fraction | int]]:
    """The pots as stated, or else as they are left by a rake in proportion, or by one that starts on the main pot.

    GGPoker may share a jackpot's `fee` in proportion and start the rest on the main pot.
    """
    amounts = [pot.amount for pot in pots]
    if len(stated) == len(amounts) and sum(stated) == sum(amounts) - rake:
        if all(chips <= amount for chips, amount in zip(stated, amounts, strict=True)):
            yield stated
        return
    yield _in_proportion(amounts, rake)
    if rake and len(amounts) > 1:
        yield from _main_pot_first(amounts, rake)
        if fee < rake:
            yield from _main_pot_first(_in_proportion(amounts, fee), rake - fee)
            after_fee = _after_fee_by_player(pots, fee)
            yield from _main_pot_first(after_fee, rake - fee)
            sides = [chips - chips * (rake - fee) // sum(after_fee) for chips in after_fee[1:]]
            yield [sum(amounts) - rake - sum(sides), *sides]


def _after_fee_by_player(pots: Sequence[Pot], fee: int) -> list[int]:
    """GGPoker rounds down each player's part of the fee in a side pot, and leaves the rest to the main pot."""
    total = sum(pot.amount for pot in pots)
    sides = [pot.amount - pot.amount * fee // (total * len(pot.eligible)) * len(pot.eligible) for pot in pots[1:]]
    return [total - fee - sum(sides), *sides]


def _in_proportion(amounts: list[int], rake: int) -> list[Fraction]:
    return [amount - Fraction(rake * amount, sum(amounts)) for amount in amounts]


def _main_pot_first(amounts: Sequence[Fraction | int], rake: int) -> Iterator[list[Fraction]]:
    for rate in (*_RATES, Fraction(1)):
        left, due = list[Fraction](), Fraction(rake)
        for amount in amounts:
            taken = min(due, rate * amount)
            left, due = [*left, amount - taken], due - taken
        if not due:
            yield left
