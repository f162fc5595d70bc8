"""Moves as people write them: `r6 c`, `raise to 6, call`, `pot`, `bet 1/2 pot`, `all-in`."""

import math
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeVar

from omaha_env.checks import shown
from omaha_env.game.display.wording import position, raise_verb
from omaha_env.game.moves import STREETS
from omaha_env.game.state import HandState

MOVES_HELP = "write fold, check, call, raise 12, bet 2.5bb, pot, 1/2 pot, 75%, min, max or all-in (or f, x, c, r12)"
ROUND_END = "round end"
AnyHand = TypeVar("AnyHand", bound=HandState)

_STREET_AFTER = {0: "preflop", 1: "preflop", 3: "flop", 4: "turn", 5: "river"}
_END = r"(?![a-z])"
_SHORT_END = r"(?=[fckxrb]*(?![a-z]))"  # single letters may run together, as in r6cc
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}(?:\.\d{1,9})?|\.\d{1,9})(?![\d.]\d|\d)"
_NAMED_SHARES = {"half": "1/2", "third": "1/3", "quarter": "1/4"}
_SIZE = rf"""
    (?P<percent>{_NUMBER})\s*%(?:\s*(?:of\s+)?pot{_END})?
  | (?P<share>\d{{1,3}}/[1-9]\d{{0,2}}|\d{{0,3}}\.\d{{1,9}}|\d{{1,3}}(?=x)|{"|".join(_NAMED_SHARES)})x?[\s-]*pot{_END}
  | (?P<named_share>{"|".join(_NAMED_SHARES)}){_END}
  | (?P<blinds>{_NUMBER})\s*bb{_END}
  | (?P<chips>{_NUMBER})
  | (?:(?P<pot>pots?|p)|(?P<least>min(?:-?raise|imum)?|least)|(?P<most>max(?:imum)?|most)
      |(?P<all_in>all[\s_-]?in|all|a|shoves?|jams?)){_END}
"""
_RAISE = rf"(?:(?:re-?)?raises?|bets?|opens?|[3-6]-?bets?){_END}|[rb]{_SHORT_END}"
_ALL_IN_NOTE = r"(?:\s*\(all-in\))?"
_TOKEN = re.compile(
    rf"""(?P<fold>folds?{_END}|f{_SHORT_END})
      | (?P<check>checks?{_END}|[xk]{_SHORT_END})
      | (?P<call>(?:calls?|limps?){_END}|c{_SHORT_END})(?:\s*(?P<called>{_NUMBER})(?![\w/%-]|\s*pot))?{_ALL_IN_NOTE}
      | (?P<street>(?:pre-?flop|flop|turn|river){_END}:?|[/|])
      | (?:(?P<verb>{_RAISE})(?:\s*to{_END})?\s*)?(?:{_SIZE}){_ALL_IN_NOTE}
      | (?P<bare>{_RAISE})
    """,
    re.VERBOSE,
)
_DECIMAL_COMMA = re.compile(r"(?<![\d.])\d{1,18},\d{1,2}(?:\s*(?:bb|%|x?\s*pot))")
_GAP = re.compile(r"(?:[\s,;>-]|\.(?!\d)|(?:then|and)(?![a-z]))*")


class TypedMove(NamedTuple):
    """One move, or the mark between two rounds."""

    text: str
    kind: str
    """"fold", "check", "call", "raise" or ROUND_END."""
    unit: str | None = None
    """Of the amount: "chips", "blinds" or "pot". Or "least", "most" or "all_in", which need no amount."""
    amount: Fraction = Fraction(1)


def read_moves(text: str) -> Iterator[TypedMove]:
    plain, place = unicodedata.normalize("NFKC", text).lower(), 0
    plain = re.sub(r"(?<![\d.,])0,(?=\d)", "0.", plain)  # no move has the size 0
    if doubt := _DECIMAL_COMMA.search(plain):
        point, parted = (doubt[0].replace(",", mark) for mark in (".", ", "))
        raise ValueError(f"{doubt[0]} is unclear: write {point} for one size, or {parted} for two moves")
    while (place := _GAP.match(plain, place).end()) < len(plain):  # type: ignore[union-attr]
        token = _TOKEN.match(plain, place)
        if token is None:
            raise ValueError(f"{shown(plain[place:].split()[0].rstrip(',;'))} is not a move: {MOVES_HELP}")
        yield _written(token)
        place = token.end()


def read_move(text: str) -> TypedMove:
    moves = list(read_moves(text))
    if len(moves) != 1 or moves[0].kind == ROUND_END or text.lstrip().startswith("-"):
        raise ValueError(f"{shown(text)} is not one move: {MOVES_HELP}")
    return moves[0]


def play_written(hand: HandState, move: TypedMove) -> None:
    """Make the move for the actor, or raise a ValueError that says why it is illegal."""
    if move.kind == "fold":
        hand.fold()
    elif move.kind == "check" and hand.to_call:
        raise ValueError(f"a check is not possible, with {hand.to_call:,} to call")
    elif move.kind == "call" and move.unit and move.amount not in (hand.to_call, _price(hand)):
        raise ValueError(f"a call costs {hand.to_call:,} here, not {move.amount}")
    elif move.kind in ("check", "call") or (move.unit == "all_in" and _call_ends_betting(hand)):
        hand.check_or_call()
    else:
        hand.raise_to(_raise_amount(hand, move))


def play_line(hand: AnyHand, line: str) -> AnyHand:
    """Make all its moves, with errors that say where it went wrong."""
    for move in list(read_moves(line)):
        made = hand.actions
        if move.kind == ROUND_END:
            _check_round_end(hand, move.text)
        elif hand.actor is None:
            raise ValueError(f"the hand is already over before move {len(made) + 1}, {move.text!r}")
        else:
            try:
                play_written(hand, move)
            except ValueError as error:
                where = f"{position(hand, hand.actor)}, {hand.street}"
                raise ValueError(f"move {len(made) + 1}, {move.text!r} ({where}): {error}") from None
    return hand


def _check_round_end(hand: HandState, mark: str) -> None:
    if hand.actor is None:
        return
    named = mark.rstrip(":").replace("-", "")
    if any(move.street == hand.street for move in hand.actions) or (named in STREETS and named != hand.street):
        raise ValueError(
            f"{mark!r} after move {len(hand.actions)} starts a new round, but the {position(hand, hand.actor)} "
            f"has still to act in the {hand.street} betting"
        )


def check_board(hand: HandState, given: int) -> None:
    needed = len(hand.board)
    if given == needed:
        return
    problem = f"the actions end in the {hand.street} betting, where the board has {needed or 'no'} card"
    problem += f"{'' if needed == 1 else 's'}, not {given}"
    if given > needed and _STREET_AFTER.get(given, hand.street) != hand.street:
        problem += f"; give every move from the first up to the {_STREET_AFTER[given]}"
    raise ValueError(problem)


def _written(token: re.Match[str]) -> TypedMove:
    text = token[0].strip()
    if token["street"]:
        return TypedMove(text, ROUND_END)
    if token["called"]:
        return TypedMove(text, "call", "chips", _number(token["called"]))
    for kind in ("fold", "check", "call"):
        if token[kind]:
            return TypedMove(text, kind)
    if token["percent"]:
        return TypedMove(text, "raise", "pot", _number(token["percent"]) / 100)
    if share := token["share"] or token["named_share"]:
        return TypedMove(text, "raise", "pot", Fraction(_NAMED_SHARES.get(share, share)))
    for unit in ("chips", "blinds"):
        if token[unit]:
            return TypedMove(text, "raise", unit, _number(token[unit]))
    return TypedMove(text, "raise", next((unit for unit in ("pot", "least", "most", "all_in") if token[unit]), None))


def _number(text: str) -> Fraction:
    return Fraction(text.replace(",", ""))


def _price(hand: HandState) -> int:
    """What the actor has in for this round after a call."""
    return hand.bets[hand.actor or 0] + hand.to_call


def _call_ends_betting(hand: HandState) -> bool:
    """Whether a call is as far in as the actor can go, for want of own chips or of an opponent's."""
    stacks, bets = hand.stacks, hand.bets
    deepest_rival = max(stacks[seat] + bets[seat] for seat in hand.live if seat != hand.actor)
    return hand.to_call == stacks[hand.actor or 0] or deepest_rival <= _price(hand)


def _raise_amount(hand: HandState, move: TypedMove) -> int:
    if hand.raise_range is None:
        passive = f"call {hand.to_call:,} or fold" if hand.to_call else "check"
        raise ValueError(f"no raise is possible here, only {passive}")
    (least, most), verb, seat = hand.raise_range, raise_verb(hand), hand.actor or 0
    span = f"exactly {least:,}" if least == most else f"from {least:,} to {most:,}"
    if move.unit is None and least < most:
        raise ValueError(f'a {verb} needs an amount, {span}, such as "{verb} {most}"')
    everything = hand.bets[seat] + hand.stacks[seat]
    named = {None: least, "least": least, "most": most, "all_in": everything}
    if move.unit in named:
        amount = Fraction(named[move.unit])
    elif move.unit != "pot":
        amount = move.amount * (hand.rules.big_blind if move.unit == "blinds" else 1)
    elif move.amount == 1 and hand.rules.betting == "pot-limit":
        amount = Fraction(most)
    else:
        added = math.floor(move.amount * (hand.pot + hand.to_call) + Fraction(1, 2))
        amount = Fraction(min(_price(hand) + added, everything))
    if amount.denominator > 1:
        raise ValueError(f"chips are whole, so {float(amount):g} cannot be bet; a {verb} goes {span}")
    if not least <= amount <= most:
        raise ValueError(f"a {verb} here must be {span}, not {int(amount):,}")
    return int(amount)
