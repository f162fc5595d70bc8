"""A hand's own figures, which must agree with each other before the referee sees any of them."""

from collections import defaultdict
from decimal import Decimal

from omaha_env.checks import shown
from omaha_env.histories.errors import HandError
from omaha_env.histories.sites.hand import CashOut, SiteHand

Source = tuple[int, str]
ZERO = Decimal(0)


class Sums(defaultdict[str, Decimal]):
    def __init__(self) -> None:
        super().__init__(Decimal)

    def total(self) -> Decimal:
        return sum(self.values(), ZERO)


class Ledger:
    """Sums are by player, unless they say otherwise."""

    def __init__(self) -> None:
        self.live, self.antes, self.dead, self.returned, self.collected = (Sums() for _ in range(5))
        self.by_pot = Sums()
        """What was collected, by the pot's name."""
        self.cash_out_fees, self.cashed_out = Sums(), Sums()
        """PokerStars pays this in place of the pot."""
        self.insured = Sums()
        """GGPoker pays the pot, and this beside it. A premium is negative."""
        self.has_insurance = False
        self.return_line: Source | None = None
        self.total_line: Source | None = None
        self.total = ZERO
        self.fees = self.rake = ZERO
        self.pots: dict[str, Decimal] = {}
        self.summaries: dict[str, tuple[Decimal | None, Source]] = {}
        """What each player's line in the summary says was won."""

    def put_in(self, name: str) -> Decimal:
        return self.live[name] + self.antes[name] + self.dead[name]

    def settle(self, hand: SiteHand) -> None:
        """Fill in the payout, or raise HandError."""
        if not self.total_line:
            raise HandError("truncated: the text ends before the summary's total pot")
        beside_cash_outs = {name: self.collected[name] for name in self.cashed_out}
        self._check_summaries()
        hand.deducted, hand.jackpot = self.fees, self.fees - self.rake
        if self.collected.total() + hand.deducted != self.total:
            told = f"the players collect {self.collected.total():,} and the house keeps {hand.deducted:,}"
            raise HandError(f"{told}, which is not the total pot of {self.total:,}", self.total_line)
        hand.pots = [] if hand.cash_drop and len(self.pots) == 1 else self._pots()
        self._check_bets(hand)
        hand.collected = {name: won for name, won in self.collected.items() if won}
        for name, paid in self.cashed_out.items():
            hand.cashed_out[name] = CashOut(paid + beside_cash_outs[name], self.cash_out_fees[name])
        for name, paid in self.insured.items():
            if paid:
                hand.cashed_out[name] = CashOut(self.collected[name] + paid, None, self.has_insurance)

    def _check_summaries(self) -> None:
        if all(won is None for won, _ in self.summaries.values()):
            return  # some apps give no figures there
        for name, (won, source) in self.summaries.items():
            if name in self.cashed_out and self.collected[name] <= (won or ZERO):
                self.collected[name] = won or ZERO  # only the summary tells of a pot that was not awarded
            elif (won or ZERO) != self.collected[name]:
                told = f"{shown(name)} collects {self.collected[name]:,}"
                raise HandError(f"{told}, and the summary says {won or 0:,}", source)

    def _pots(self) -> list[Decimal]:
        stated = sum(self.pots.values(), ZERO)
        if not self.pots or stated == self.total != self.collected.total():
            return [*self.pots.values()]  # some apps state the pots before the rake
        is_named = self.by_pot.keys() == self.pots.keys() and not self.cashed_out
        if stated != self.collected.total() or (is_named and self.by_pot != self.pots):
            raise HandError("the main and side pots are not what the players collect", self.total_line)
        return [pot for pot in self.pots.values() if pot]

    def _check_bets(self, hand: SiteHand) -> None:
        bet = self.live.total() + self.antes.total() + self.dead.total() + hand.cash_drop
        uncalled = _unmatched(self.live)
        with_antes = _unmatched({name: self.live[name] + self.antes[name] for name in {*self.live, *self.antes}})
        returned = {name: chips for name, chips in self.returned.items() if chips}
        is_only_winner = returned.keys() == {name for name, won in self.collected.items() if won} == uncalled.keys()
        if is_only_winner and returned != uncalled and all(self.live[name] == returned[name] for name in returned):
            for name, chips in returned.items():  # converters give a blind that wins a walk back whole
                self.collected[name] += chips - uncalled[name]
        elif is_only_winner and hand.fields["venue"] == "Run It Once" and returned.items() <= self.collected.items():
            pass  # Run It Once repeats the winnings in that line
        elif self.return_line:
            if returned not in (uncalled, with_antes):
                due = "".join(f"{chips:,} from {shown(name)}" for name, chips in uncalled.items()) or "nothing"
                raise HandError(f"what nobody calls is {due}", self.return_line)
            uncalled = returned
        elif bet == self.total and all(self.collected[name] >= chips for name, chips in uncalled.items()):
            for name, chips in uncalled.items():  # some apps pay an uncalled bet as a part of the pot
                self.collected[name] -= chips
                hand.pots = []
        called = bet - sum(uncalled.values())
        if called != self.collected.total() + self.fees:
            raise HandError(f"the bets come to {called:,}, not to the total pot of {self.total:,}", self.total_line)


def _unmatched(bets: dict[str, Decimal]) -> dict[str, Decimal]:
    second = sorted([ZERO, ZERO, *bets.values()])[-2]
    return {name: chips - second for name, chips in bets.items() if chips > second}
