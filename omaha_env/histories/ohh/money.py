"""What an Open Hand History's amounts mean. Its writers differ, so the hand's own figures decide."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from omaha_env.histories.ohh.objects import Object, items, money, player, value
from omaha_env.histories.sites.hand import ANTE, BIG_BLIND, SMALL_BLIND, STRADDLE, CashOut, SiteHand, SiteMove

ZERO = Decimal(0)
READINGS: tuple[tuple[str, ...], ...] = ((), ("raise",), ("raise", "call"))
"""The moves whose amount is the round's total. By the specification none is: each gives the chips that it adds."""


class WrittenMove(NamedTuple):
    step: SiteMove
    """With the amount as the file has it."""
    is_all_in: bool


class StatedPot(NamedTuple):
    amount: Decimal
    fees: Decimal
    wins: list[tuple[str, Decimal]]

    @property
    def paid(self) -> Decimal:
        return sum((won for _, won in self.wins), ZERO)


class Betting:
    """The chips that go in under one of READINGS, and how often that contradicts the hand."""

    def __init__(self, hand: SiteHand, moves: Sequence[WrittenMove], ante: Decimal, totals: tuple[str, ...]) -> None:
        self._stacks = {seat.name: seat.stack for seat in hand.seats}
        self._bets, self._matched, self._spent = (defaultdict[str, Decimal](Decimal) for _ in range(3))
        self.steps, self.faults = list[SiteMove](), 0
        self.folded_all_in: set[str] = set()
        self._post(hand, ante)
        street = 0
        for step, is_all_in in moves:
            if step.street != street:
                street = step.street
                self._bets.clear()
            self._move(step, is_all_in, step.kind in totals, hand.blinds[1] * (street == 0))
        (most, self.bettor), (second, _), *_ = sorted(
            [(chips, name) for name, chips in self._matched.items()] + [(ZERO, "")] * 2, reverse=True
        )
        self.uncalled = most - second
        self.pot = sum(self._spent.values(), hand.cash_drop) - self.uncalled

    def _post(self, hand: SiteHand, ante: Decimal) -> None:
        bigs = {post.name for post in hand.posts if post.kind == BIG_BLIND}
        small = next((post for post in hand.posts if post.kind == SMALL_BLIND and post.name not in bigs), None)
        antes = defaultdict[str, Decimal](Decimal)
        for post in hand.posts:
            if post.kind in (BIG_BLIND, STRADDLE) or post is small:
                self._bet(post.name, post.amount - self._bets[post.name] * (post.kind == STRADDLE))
            else:
                self._spent[post.name] += post.amount
            if post.kind == ANTE:
                antes[post.name] += post.amount
        if len(antes) > 1:  # one player's ante for the table need not be matched
            for name, chips in antes.items():
                self._matched[name] += min(chips, ante)

    def _move(self, step: SiteMove, is_all_in: bool, is_total: bool, blind: Decimal) -> None:
        name, price = step.name, max(self._bets.values(), default=ZERO)
        if step.kind in ("call", "raise"):
            added = step.amount - self._bets[name] * is_total
            self._bet(name, added)
            left, bet = self._stacks[name] - self._spent[name], self._bets[name]
            is_right = bet > price if step.kind == "raise" else bet in (price, max(price, blind)) or not left
            self.faults += (added <= 0 < step.amount) or left < 0 or (is_all_in and left > 0) or not is_right
            step = step._replace(amount=bet if step.kind == "raise" else max(added, ZERO))
        elif self._spent[name] == self._stacks[name]:  # an absent player is folded even when all-in
            self.folded_all_in.update([name] * (step.kind == "fold"))
            return
        self.steps.append(step)

    def _bet(self, name: str, chips: Decimal) -> None:
        for counts in (self._bets, self._matched, self._spent):
            counts[name] += chips

    def misfit(self, pots: Sequence[StatedPot]) -> int:
        return self.faults + (sum(pot.paid + pot.fees for pot in pots) - self.pot not in (0, self.uncalled))


def stated_pots(source: Object, names: dict[int, str], hand: SiteHand) -> list[StatedPot]:
    """Main pot first, with the boards' parts of one pot added up. Cash-outs and bonuses go straight into `hand`."""
    pots: dict[int, StatedPot] = {}
    for place, pot in enumerate(items(source, "pots")):
        number = value(pot, "number", int, place)
        chips, fees, wins = pots.get(number, StatedPot(ZERO, ZERO, []))
        for win in items(pot, "player_wins"):
            name = player(win, names)
            wins.append((name, money(win, "win_amount")))
            if paid := money(win, "cashout_amount"):
                hand.cashed_out[name] = CashOut(hand.cashed_out.get(name, CashOut(ZERO)).paid + paid)
            if bonus := money(win, "bonus_amount"):
                bonuses = hand.fields.setdefault("bonuses", {})
                bonuses[name] = bonuses.get(name, ZERO) + bonus
        fees += money(pot, "rake") + money(pot, "jackpot")
        pots[number] = StatedPot(chips + money(pot, "amount", required=True), fees, wins)
    return [pots[number] for number in sorted(pots)]


def pay(hand: SiteHand, pots: list[StatedPot], betting: Betting) -> None:
    """Fill in the payout, less an uncalled bet that is counted in it. The referee then checks who was paid what."""
    uncalled, gross = betting.uncalled, sum(pot.paid + pot.fees for pot in pots)
    is_won_back = bool(uncalled) and gross == betting.pot + uncalled
    spare = ZERO if is_won_back else uncalled
    for pot in pots:
        if pot.amount == pot.paid + pot.fees + spare:
            spare = ZERO
        elif pot.amount not in (pot.paid + pot.fees, pot.paid):
            raise ValueError(f"a pot of {pot.amount:,f} pays {pot.paid:,f}, with {pot.fees:,f} for rake and jackpot")
    if is_won_back:
        for pot in reversed(pots):
            if sum(won for name, won in pot.wins if name == betting.bettor) >= uncalled:
                pot.wins.append((betting.bettor, -uncalled))
                break
    collected = defaultdict[str, Decimal](Decimal)
    for name, won in (win for pot in pots for win in pot.wins):
        collected[name] += won
    hand.collected = {name: won for name, won in collected.items() if won}
    hand.pots = [pot.paid for pot in pots if pot.paid]
    hand.deducted = sum((pot.fees for pot in pots), ZERO)
