"""What an Open Hand History's amounts mean. Its writers differ, so the hand's own figures decide."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from omaha_env.histories.amounts import ZERO
from omaha_env.histories.ohh.objects import Object, items, money, player, value
from omaha_env.histories.sites.contributions import Contributions, uncalled
from omaha_env.histories.sites.hand import BIG_BLIND, DEAD, SMALL_BLIND, CashOut, Post, SiteHand, SiteMove

READINGS: tuple[tuple[str, ...], ...] = ((), ("raise",), ("raise", "call"))
"""The moves whose amount is the round's total. By the specification none is: each gives the chips that it adds."""


class StatedMove(NamedTuple):
    move: SiteMove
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
    """The chips that go in with these posts under one of READINGS, and how often that contradicts the hand."""

    def __init__(
        self, hand: SiteHand, posts: list[Post], moves: Sequence[StatedMove], ante: Decimal, totals: tuple[str, ...]
    ) -> None:
        self.posts = posts
        self._stacks = {seat.name: seat.stack for seat in hand.seats}
        self._paid = paid = Contributions(Decimal)
        self.moves, self.faults, self.folded_all_in = list[SiteMove](), 0, set[str]()
        bigs = {post.name for post in posts if post.kind == BIG_BLIND}
        small = next((post for post in posts if post.kind == SMALL_BLIND and post.name not in bigs), None)
        for post in posts:
            paid.post(post.name, DEAD if post.kind == SMALL_BLIND and post is not small else post.kind, post.amount)
        most_ante = ante if len(paid.antes) > 1 else ZERO  # one player's ante for the table need not be matched
        street = 0
        for move, is_all_in in moves:
            if move.street != street:
                street = move.street
                paid.bets.clear()
            self._move(move, is_all_in, move.kind in totals, hand.blinds[1] * (street == 0))
        matched = {name: paid.live[name] + min(paid.antes[name], most_ante) for name in self._stacks}
        self.bettor, self.uncalled = next(iter(uncalled(matched).items()), ("", ZERO))
        self.pot = paid.total() + hand.cash_drop - self.uncalled

    def _move(self, move: SiteMove, is_all_in: bool, is_total: bool, blind: Decimal) -> None:
        name, paid = move.name, self._paid
        if move.kind in ("call", "raise"):
            price = max(paid.bets.values(), default=ZERO)
            paid.bet(name, added := move.amount - paid.bets[name] * is_total)
            left, bet = self._stacks[name] - paid.of(name), paid.bets[name]
            is_right = not left or (bet >= price if move.kind == "raise" else bet in (price, max(price, blind)))
            self.faults += (added <= 0 < move.amount) or left < 0 or (is_all_in and left > 0) or not is_right
            move = move._replace(amount=bet if move.kind == "raise" else move.amount and added)
        elif paid.of(name) == self._stacks[name]:  # an absent player is folded even when all-in
            self.folded_all_in.update([name] * (move.kind == "fold"))
            return
        elif move.kind == "check" and not move.street:
            self.faults += paid.bets[name] < max(paid.bets.values())
        self.moves.append(move)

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
            paid, fee = money(win, "cashout_amount"), money(win, "cashout_fee")
            if paid or fee:
                before = hand.cashed_out.get(name, CashOut(ZERO))
                hand.cashed_out[name] = CashOut(before.paid + paid, (before.fee or ZERO) + fee or None)
            if bonus := money(win, "bonus_amount"):
                bonuses = hand.fields.setdefault("bonuses", {})
                bonuses[name] = bonuses.get(name, ZERO) + bonus
        fees += money(pot, "rake") + money(pot, "jackpot")
        pots[number] = StatedPot(chips + money(pot, "amount", required=True), fees, wins)
    return [pots[number] for number in sorted(pots)]


def pay(hand: SiteHand, pots: list[StatedPot], betting: Betting) -> None:
    """Fill in the payout, less an uncalled bet that is counted in it. The referee then checks who was paid what."""
    returned, gross = betting.uncalled, sum(pot.paid + pot.fees for pot in pots)
    is_overpaid = sum(pot.amount for pot in pots) == sum(pot.paid for pot in pots) == betting.pot
    is_won_back = bool(returned) and gross == betting.pot + returned and not is_overpaid
    spare = ZERO if is_won_back else returned
    for pot in pots:
        if pot.amount == pot.paid + pot.fees + spare:
            spare = ZERO
        elif pot.amount not in (pot.paid + pot.fees, pot.paid):
            raise ValueError(f"a pot of {pot.amount:,f} pays {pot.paid:,f}, with {pot.fees:,f} for rake and jackpot")
    if is_won_back:
        for pot in reversed(pots):
            if sum(won for name, won in pot.wins if name == betting.bettor) >= returned:
                pot.wins.append((betting.bettor, -returned))
                break
    collected = defaultdict[str, Decimal](Decimal)
    for name, won in (win for pot in pots for win in pot.wins):
        collected[name] += won
    hand.payout.collected = {name: won for name, won in collected.items() if won}
    hand.payout.pots = [pot.paid for pot in pots if pot.paid]
    hand.payout.deducted = sum((pot.fees for pot in pots), ZERO)
