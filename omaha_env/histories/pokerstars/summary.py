"""The lines after `*** SUMMARY ***`, which repeat the payout and may reveal more cards."""

import re

from omaha_env.checks import shown
from omaha_env.histories.pokerstars.amounts import MONEY, number
from omaha_env.histories.pokerstars.cards import cards_in
from omaha_env.histories.pokerstars.ledger import ZERO, Ledger, Source
from omaha_env.histories.sites.hand import SiteHand

RUNS = ("FIRST", "SECOND", "THIRD", "FOURTH")
_TOTAL = re.compile(rf"Total pot:? {MONEY}")
_POT = re.compile(rf"((?:Main|Side) pot(?:-\d\d?)?) {MONEY}")
_FEE = re.compile(rf" ?[A-Za-z][A-Za-z -]{{0,30}}?:? {MONEY}\.? ?")
_NO_FEE = re.compile(r"Main pot|Side pot|STP")
_BOARD = re.compile(rf"(?:({'|'.join(RUNS)}) )?Board:? ?\[", re.IGNORECASE)
_SEAT = re.compile(r"Seat (\d\d?): (.*)")
_WON = re.compile(rf"\b(?:won|collected) \(?{MONEY}")
_HOLE = re.compile(r"\b(showed|mucked) (\[[^\[\]]*\])")
_INSURED = re.compile(rf"(Cashout Risk|EV Cashout|AII Premium) \({MONEY}\)")


def read_summary(source: Source, hand: SiteHand, ledger: Ledger) -> None:
    line = source[1]
    if line.startswith("Total pot"):
        _read_total(source, ledger)
    elif board := _BOARD.match(line):
        _check_board(RUNS.index((board[1] or RUNS[0]).upper()), cards_in(line), hand)
    elif seat := _SEAT.match(line):
        name = next((each.name for each in hand.seats if each.number == int(seat[1])), None)
        if name is not None and f"{seat[2]} ".startswith((f"{name} ", f"{name}:", f"{name}(")):
            _read_seat(name, seat[2][len(name) :], source, hand, ledger)
        elif _WON.search(seat[2]):
            raise ValueError(f"the winner in the summary is not who sat in seat {seat[1]}")


def _read_total(source: Source, ledger: Ledger) -> None:
    pots, *rest = source[1].split("|")
    total, fees = _TOTAL.match(pots), [_FEE.fullmatch(fee) for fee in rest if fee.strip()]
    if ledger.total_line:
        raise ValueError("the hand has a second total pot")
    if not total or not all(fees):
        raise ValueError("the total pot and its deductions cannot be read")
    ledger.total_line, ledger.total = source, number(total[1])
    ledger.pots = {name.lower(): number(chips) for name, chips in _POT.findall(source[1])}
    ledger.fees = sum((number(fee[1]) for fee in fees if fee and not _NO_FEE.search(fee[0])), ZERO)
    ledger.rake = sum((number(fee[1]) for fee in fees if fee and "Rake" in fee[0]), ZERO)


def _check_board(run: int, cards: tuple[str, ...], hand: SiteHand) -> None:
    """GGPoker leaves out the cards that a later board shares, and some apps add those that would have come."""
    dealt = hand.boards[run] if run < len(hand.boards) else ()
    if cards and cards != dealt[-len(cards) :] and cards[: len(dealt)] != dealt:
        raise ValueError(f"the board that was dealt is {' '.join(dealt)}")


def _read_seat(name: str, text: str, source: Source, hand: SiteHand, ledger: Ledger) -> None:
    if name in ledger.summaries:
        raise ValueError(f"the summary has a second line for {shown(name)}")
    won = [number(chips) for chips in _WON.findall(text)]
    ledger.summaries[name] = sum(won, ZERO) if won else None, source
    if "[" not in text and "Cashout" not in text:
        return
    for verb, cards in _HOLE.findall(text):
        hand.holes.setdefault(name, set()).update(cards_in(cards))
        if verb == "showed":
            hand.mucked.discard(name)  # PPPoker writes "mucks hand" for hands that it shows, even the winner's
    if insured := _INSURED.findall(text):
        paid = sum(number(chips) * (1 if kind == "EV Cashout" else -1) for kind, chips in insured)
        if paid != ledger.insured[name] and not (ledger.has_insurance and ledger.insured[name] > 0):
            raise ValueError(f"the summary's cash-out for {shown(name)} is not the one that was paid")
