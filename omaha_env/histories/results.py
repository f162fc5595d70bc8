"""Checking a finished hand against the `finishing_stacks` and `winnings` that its record gives."""

from collections.abc import Sequence
from decimal import Decimal

from omaha_env.game.hand import Hand
from omaha_env.game.moves import FLOP_CARDS
from omaha_env.histories.amounts import FLOAT_NOISE, Amount
from omaha_env.histories.payouts import MOST_RAKE, check_payout
from omaha_env.histories.record import HandRecord

_UNRAKED = "The replay takes no rake."


def check_result(record: HandRecord, hand: Hand) -> tuple[list[str], tuple[Decimal, ...]]:
    """Raise ValueError unless the record agrees with `hand`. Returns notes on any allowance, and `Replay.net`."""
    if record.payout:
        return check_payout(record, record.payout, hand)
    _check_antes(record, hand)
    if not record.winnings and not record.is_coarse:
        exact = tuple([chips * record.unit for chips in hand.payoffs])
        final = [record.stacks[seat] * record.unit + exact[seat] for seat in record.seats]
        if record.finishing_stacks in (None, final):
            return [], exact
    notes, stacks = _check_stated(record, hand)
    by_seat = dict(zip(record.seats, stacks, strict=True))
    return notes, tuple(by_seat.get(seat, 0) - stack * record.unit for seat, stack in enumerate(record.stacks))


def _check_stated(record: HandRecord, hand: Hand) -> tuple[list[str], Sequence[Amount]]:
    """The notes, and the stacks that the record leaves."""
    paid = _won(record, hand, split_chips=False)
    if record.is_coarse:
        return [f"The split shows that the smallest chip was {record.unit:,}."], _compare(record, hand, paid, paid)[1]
    try:
        return _compare(record, hand, paid, paid)
    except ValueError as mismatch:
        try:
            notes, stacks = _compare(record, hand, paid, _won(record, hand, split_chips=True))
        except ValueError:
            raise mismatch from None
        return [*notes, f"The record divides odd chips of {record.unit}, which the replay pays whole."], stacks


def _check_antes(record: HandRecord, hand: Hand) -> None:
    if record.is_ours or record.trims_antes:
        return
    for seat in record.seats:
        if record.stacks[seat] < hand.rules.ante and hand.stacks[seat]:
            raise ValueError(
                f"{record.player(seat)} wins without having paid a full ante, which is supported only with "
                "ante_trimming_status = true"
            )


def _won(record: HandRecord, hand: Hand, split_chips: bool) -> list[Decimal]:
    """What each player takes from the pots, as the file counts. With `split_chips`, no chip is ever odd."""
    won = dict.fromkeys(record.seats, Decimal(0))
    for pot in (pot for pots in hand.pots_by_board for pot in pots):
        halves = (pot.high, pot.low) if pot.low else (pot.high,)
        for half in halves:
            for seat, chips in half.items():
                won[seat] += Decimal(pot.amount) / (len(halves) * len(half)) if split_chips else chips
    return [chips * record.unit for chips in won.values()]


def _compare(
    record: HandRecord, hand: Hand, paid: list[Decimal], won: list[Decimal]
) -> tuple[list[str], Sequence[Amount]]:
    """`paid` is what the engine paid from the pots, and `won` what the record is taken to have paid."""
    final = hand.stacks
    stacks = [final[seat] * record.unit - paid[player] + won[player] for player, seat in enumerate(record.seats)]
    rakes = _rakes(record, hand, paid, won) if record.winnings else [Decimal(0)] * len(won)
    after_rake = [stack - rake for stack, rake in zip(stacks, rakes, strict=True)]
    if record.finishing_stacks:
        stated = [
            ours if theirs is None else theirs for theirs, ours in zip(record.finishing_stacks, after_rake, strict=True)
        ]
        if not _same(stated, stacks) and not _same(stated, after_rake):
            if record.winnings or record.is_ours:
                raise ValueError(_mismatch(stated, after_rake))
            shortfall = _rake_in(record, hand, won, stated, stacks)
            return [f"The finishing_stacks show a rake of {shortfall:,}. {_UNRAKED}"], stated
    rake = sum(rakes)
    return [f"The winnings leave out a rake of {rake:,}. {_UNRAKED}"] * (rake > FLOAT_NOISE), after_rake


def _rake_in(
    record: HandRecord, hand: Hand, won: list[Decimal], stated: list[Amount], stacks: list[Decimal]
) -> Decimal:
    """What the `stated` stacks lack, if that is a rake."""
    rakes = [ours - theirs for ours, theirs in zip(stacks, stated, strict=True)]
    if not all(
        -FLOAT_NOISE <= rake <= max(chips - record.unit, FLOAT_NOISE) for rake, chips in zip(rakes, won, strict=True)
    ):
        raise ValueError(_mismatch(stated, stacks))
    if len(hand.board) < FLOP_CARDS:
        raise ValueError(f"{_mismatch(stated, stacks)}. A rake before the flop needs winnings to say so")
    try:
        _check_rake(record, hand, won, rakes)
    except ValueError as error:
        raise ValueError(f"{_mismatch(stated, stacks)}. So the {error}") from None
    return sum(rakes, Decimal(0))


def _rakes(record: HandRecord, hand: Hand, paid: list[Decimal], won: list[Decimal]) -> list[Decimal]:
    """What each player's `winnings` fall short by. Some sites count an uncalled bet as won."""
    rakes = []
    for player, (seat, stated) in enumerate(zip(record.seats, record.winnings or (), strict=True)):
        taken = hand.payoffs[seat] + hand.invested[seat] + (record.unmatched or {}).get(seat, 0)
        uncalled = taken * record.unit - paid[player]
        rake = won[player] - stated
        if rake < -FLOAT_NOISE:
            rake += uncalled
        if rake < -FLOAT_NOISE or (won[player] and not stated):
            raise ValueError(f"winnings gives p{player + 1} {stated:,}, but the replay gives {won[player]:,}")
        rakes.append(rake)
    _check_rake(record, hand, won, rakes)
    return rakes


def _check_rake(record: HandRecord, hand: Hand, won: list[Decimal], rakes: list[Decimal]) -> None:
    """A shortfall is a rake only if it is of a size that card rooms take, and falls on the winners in proportion."""
    rake, pots = sum(rakes), sum(won)
    if rake <= FLOAT_NOISE:
        return
    shortfall = f"winnings fall {rake:,} short of the {pots:,} in the pots"
    if record.is_coarse or record.rules.rake:
        raise ValueError(f"{shortfall}, beyond any rake that the file states")
    if rake > max(Decimal(pots) * MOST_RAKE.numerator / MOST_RAKE.denominator, record.unit) + FLOAT_NOISE:
        raise ValueError(f"{shortfall}, and a rake is at most {float(MOST_RAKE):.0%}")
    shares = sum(len(pot.high) + len(pot.low) for pots in hand.pots_by_board for pot in pots)
    rounding = record.unit * max(len(hand.pots), shares - 1) + FLOAT_NOISE
    for player, (chips, own) in enumerate(zip(won, rakes, strict=True), 1):
        if abs(own - rake * chips / pots) > rounding:
            raise ValueError(
                f"{shortfall}, but not as a rake, which the winners share in proportion: p{player} wins {chips:,} "
                f"and is given {chips - own:,}"
            )


def _same(stated: Sequence[Amount], replayed: Sequence[Decimal]) -> bool:
    return all(abs(one - other) <= FLOAT_NOISE for one, other in zip(stated, replayed, strict=True))


def _mismatch(stated: Sequence[Amount], replayed: Sequence[Decimal]) -> str:
    pairs = list(zip(stated, replayed, strict=True))
    wrong = [
        f"p{player} ends with {ours:,}, not {theirs:,}"
        for player, (theirs, ours) in enumerate(pairs, 1)
        if abs(theirs - ours) > FLOAT_NOISE
    ]
    return f"the replay does not end on finishing_stacks: {'; '.join(wrong)}"
