"""A hand's summary and its other figures, which must agree with each other before the referee sees any of them."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from functools import partial

from omaha_env.checks import shown
from omaha_env.histories.amounts import ZERO
from omaha_env.histories.errors import HandError, Source
from omaha_env.histories.pokerstars.amounts import MONEY, number
from omaha_env.histories.pokerstars.lines import RUNS, cards_in
from omaha_env.histories.sites.contributions import Contributions, uncalled
from omaha_env.histories.sites.hand import CashOut, SiteHand

_TOTAL = re.compile(rf"Total pot:? {MONEY}")
_POT = re.compile(rf"((?:Main|Side) pot(?:-\d\d?)?) {MONEY}")
_FEE = re.compile(rf" ?[A-Za-z][A-Za-z -]{{0,30}}?:? {MONEY}\.? ?")
_NO_FEE = re.compile(r"Main pot|Side pot|STP")
_BOARD = re.compile(rf"(?:({'|'.join(RUNS)}) )?Board:? ?\[", re.IGNORECASE)
_SEAT = re.compile(r"Seat (\d\d?): (.*)")
_WON = re.compile(rf"\b(?:won|collected) \(?{MONEY}")
_HOLE = re.compile(r"\b(showed|mucked) (\[[^\[\]]*\])")
_INSURED = re.compile(rf"(Cashout Risk|EV Cashout|AII Premium) \({MONEY}\)")
_sums = partial(defaultdict[str, Decimal], Decimal)


class Ledger:
    """Sums are by player, unless they say otherwise."""

    def __init__(self, hand: SiteHand) -> None:
        self._hand, self.paid = hand, Contributions(Decimal)
        self.returned, self.collected = _sums(), _sums()
        self.by_pot = _sums()
        """What was collected, by the pot's name."""
        self.cash_out_fees, self.cashed_out = _sums(), _sums()
        """PokerStars pays this in place of the pot."""
        self.insured = _sums()
        """GGPoker pays the pot, and this beside it. A premium is negative."""
        self.sales, self.payments = Counter[str](), Counter[str]()
        """How many lines announce such a cash-out, and how many settle one."""
        self.has_insurance = self.has_splash = False
        self.return_line: Source | None = None
        self._total_line: Source | None = None
        self._total = ZERO
        self._pots: dict[str, Decimal] = {}
        self._summaries: dict[str, tuple[Decimal | None, Source]] = {}
        """What each player's line in the summary says was won."""

    def read_summary(self, source: Source) -> None:
        """A line after `*** SUMMARY ***`. These repeat the payout, and may reveal more cards."""
        hand, line = self._hand, source[1]
        if line.startswith("Total pot"):
            self._read_total(source)
        elif board := _BOARD.match(line):
            _check_board(RUNS.index((board[1] or RUNS[0]).upper()), cards_in(line), hand)
        elif seat := _SEAT.match(line):
            name = next((each.name for each in hand.seats if each.number == int(seat[1])), None)
            if name is not None and f"{seat[2]} ".startswith((f"{name} ", f"{name}:", f"{name}(")):
                self._read_seat(name, seat[2][len(name) :], source)
            elif _WON.search(seat[2]):
                raise ValueError(f"the winner in the summary is not who sat in seat {seat[1]}")

    def _read_total(self, source: Source) -> None:
        pots, *rest = source[1].split("|")
        total, fees = _TOTAL.match(pots), [_FEE.fullmatch(fee) for fee in rest if fee.strip()]
        if self._total_line:
            raise ValueError("the hand has a second total pot")
        if not total or not all(fees):
            raise ValueError("the total pot and its deductions cannot be read")
        self._total_line, self._total = source, number(total[1])
        self._pots = {name.lower(): number(chips) for name, chips in _POT.findall(source[1])}
        payout = self._hand.payout
        payout.deducted = sum((number(fee[1]) for fee in fees if fee and not _NO_FEE.search(fee[0])), ZERO)
        payout.jackpot = payout.deducted - sum(number(fee[1]) for fee in fees if fee and "Rake" in fee[0])

    def _read_seat(self, name: str, text: str, source: Source) -> None:
        if name in self._summaries:
            raise ValueError(f"the summary has a second line for {shown(name)}")
        won = [number(chips) for chips in _WON.findall(text)]
        self._summaries[name] = sum(won, ZERO) if won else None, source
        if "[" not in text and "Cashout" not in text:
            return
        for verb, cards in _HOLE.findall(text):
            self._hand.holes.setdefault(name, set()).update(cards_in(cards))
            if verb == "showed":  # PPPoker writes "mucks hand" for hands that it shows, even the winner's
                self._hand.mucked.discard(name)
        if insured := _INSURED.findall(text):
            paid = sum(number(chips) * (1 if kind == "EV Cashout" else -1) for kind, chips in insured)
            if paid != self.insured[name] and not (self.has_insurance and self.insured[name] > 0):
                raise ValueError(f"the summary's cash-out for {shown(name)} is not the one that was paid")

    def settle(self) -> None:
        """Fill in the payout, or raise HandError."""
        if not self._total_line:
            raise HandError("truncated: the text ends before the summary's total pot")
        beside_cash_outs = {name: self.collected[name] for name in self.cashed_out}
        self._check_summaries()
        hand, payout, collected = self._hand, self._hand.payout, sum(self.collected.values())
        if collected + payout.deducted != self._total and self.has_splash:
            payout.omits_cash_drop = True
            self._total -= hand.cash_drop
        if collected + payout.deducted == self._total:
            payout.pots = [] if hand.cash_drop and len(self._pots) == 1 else self._stated_pots()
            self._check_bets(hand)
            payout.collected = {name: won for name, won in self.collected.items() if won}
        elif hand.fields["venue"] == "CoinPoker" and not self.cashed_out:  # it words a cash-out like a pot
            self._check_bets(hand, self._total - payout.deducted - collected)
            hand.awards = {name: won for name, won in self.collected.items() if won}
        if not hand.awards and collected + payout.deducted != self._total:
            told = f"the players collect {collected:,} and the house keeps {payout.deducted:,}"
            raise HandError(f"{told}, which is not the total pot of {self._total:,}", self._total_line)
        for name, paid in self.cashed_out.items():
            hand.cashed_out[name] = CashOut(paid + beside_cash_outs[name], self.cash_out_fees[name])
        for name, paid in self.insured.items():
            if paid:
                is_in_parts = max(self.sales[name], self.payments[name]) > 1
                hand.cashed_out[name] = CashOut(self.collected[name] + paid, None, self.has_insurance, is_in_parts)

    def _check_summaries(self) -> None:
        if all(won is None for won, _ in self._summaries.values()):
            return  # some apps give no figures there
        for name, (won, source) in self._summaries.items():
            if name in self.cashed_out and self.collected[name] <= (won or ZERO):
                self.collected[name] = won or ZERO  # only the summary tells of a pot that was not awarded
            elif (won or ZERO) != self.collected[name]:
                told = f"{shown(name)} collects {self.collected[name]:,}"
                raise HandError(f"{told}, and the summary says {won or 0:,}", source)

    def _stated_pots(self) -> list[Decimal]:
        stated, collected = sum(self._pots.values()), sum(self.collected.values())
        if not self._pots or stated == self._total != collected:
            return [*self._pots.values()]  # some apps state the pots before the rake
        is_named = self.by_pot.keys() == self._pots.keys() and not self.cashed_out
        if stated != collected or (is_named and self.by_pot != self._pots):
            raise HandError("the main and side pots are not what the players collect", self._total_line)
        return [pot for pot in self._pots.values() if pot]

    def _check_bets(self, hand: SiteHand, unawarded: Decimal = ZERO) -> None:
        live, antes = self.paid.live, self.paid.antes
        bet = self.paid.total() + hand.cash_drop * (not hand.payout.omits_cash_drop)
        unmatched = uncalled(live)
        with_antes = uncalled({name: live[name] + antes[name] for name in {*live, *antes}})
        returned = {name: chips for name, chips in self.returned.items() if chips}
        is_only_winner = returned.keys() == {name for name, won in self.collected.items() if won} == unmatched.keys()
        if is_only_winner and returned != unmatched and all(live[name] == returned[name] for name in returned):
            for name, chips in returned.items():  # converters give a blind that wins a walk back whole
                self.collected[name] += chips - unmatched[name]
        elif is_only_winner and hand.fields["venue"] == "Run It Once" and returned.items() <= self.collected.items():
            pass  # Run It Once repeats the winnings in that line
        elif self.return_line:
            if returned not in (unmatched, with_antes):
                due = "".join(f"{chips:,} from {shown(name)}" for name, chips in unmatched.items()) or "nothing"
                raise HandError(f"what nobody calls is {due}", self.return_line)
            unmatched = returned
        elif bet == self._total and all(self.collected[name] >= chips for name, chips in unmatched.items()):
            for name, chips in unmatched.items():  # some apps pay an uncalled bet as a part of the pot
                self.collected[name] -= chips
                hand.payout.pots = []
        called = bet - sum(unmatched.values())
        if called != sum(self.collected.values()) + hand.payout.deducted + unawarded:
            raise HandError(f"the bets come to {called:,}, not to the total pot of {self._total:,}", self._total_line)


def _check_board(run: int, cards: tuple[str, ...], hand: SiteHand) -> None:
    """GGPoker leaves out the cards that a later board shares, and some apps add those that would have come."""
    dealt = hand.boards[run] if run < len(hand.boards) else ()
    if cards and cards != dealt[-len(cards) :] and cards[: len(dealt)] != dealt:
        raise ValueError(f"the board that was dealt is {' '.join(dealt)}")
