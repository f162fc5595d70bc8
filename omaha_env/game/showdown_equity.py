"""Each hand's share of the pot if all the cards were dealt out."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from omaha_env.checks import flag, seed_number, shown, whole_number
from omaha_env.engine import equity as engine
from omaha_env.engine.bits import CARDS
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS
from omaha_env.game.cards import Cards, card_set, check_distinct, parse_cards
from omaha_env.limits import MAX_SHOWDOWNS, MAX_THREADS

_FIRST_BATCH, _BATCH = 2**17, 2**24  # showdowns between chances to notice Ctrl-C: at first, and at most
_QUICK_SECONDS = 0.1  # a batch that took less is doubled


@dataclass(frozen=True)
class Equity:
    """Each tuple has an entry for each hand."""

    shares: tuple[float, ...]
    """The expected share of the pot. They sum to 1."""
    high: tuple[float, ...]
    """The part of the share that is won with the high hand."""
    low: tuple[float, ...]
    """The part that is won with the low."""
    scoop: tuple[float, ...]
    """The chance of taking the whole pot alone."""
    standard_error: tuple[float, ...]
    """Of the shares. 0 when they are exact."""
    samples: int
    """How many showdowns were counted."""
    exact: bool


def equity(
    hands: Sequence[Cards | None],
    board: Cards | None = "",
    hi_lo: bool = False,
    samples: int | None = 100_000,
    seed: int | None = 0,
    threads: int = 1,
    *,
    dead: Cards | None = "",
    hole_cards: int | None = None,
) -> Equity:
    """The equity of two to ten hands. `None` is a random hand, `??` a random card, and `dead` cards are never dealt.

    The answer is exact if there are no more than `samples` possible deals, or if `samples` is None.
    The number of `threads` does not change it. `hole_cards` is needed only when all hands are random.

    >>> round(equity(["AsAhKsKh", "9c8c7d6d"], board="Ac5d4h").shares[0], 3)
    0.589
    """
    question, deals = _question(hands, board, dead, flag("hi_lo", hi_lo), hole_cards)
    showdowns = deals if samples is None else min(deals, whole_number("samples", samples, 1, MAX_SHOWDOWNS))
    if showdowns > MAX_SHOWDOWNS:
        raise ValueError(
            f"an exact answer needs {deals:,} showdowns, over the limit of {MAX_SHOWDOWNS:,}; give samples"
        )
    parts = min(whole_number("threads", threads, 1, MAX_THREADS), math.ceil(showdowns / engine.BLOCK))
    key, exact = seed_number(seed), showdowns == deals

    def count(part: int, start: int, stop: int, tickets: np.ndarray) -> np.ndarray:
        tally = np.zeros(1, engine.TALLY)
        if exact:
            engine.enumerate_deals(question, cursors[part], stop - start, part, parts, tally)
        else:
            engine.sample_deals(question, start, stop, key, tickets, tally)
        return tally.view(np.int64).reshape(-1, MAX_SEATS)[:, : len(hands)]

    cursors = [np.zeros(1, engine.DEAL) for _ in range(parts)]
    totals = np.zeros((len(engine.TALLY.descr), len(hands)), np.int64)
    with ThreadPoolExecutor(parts) as pool:
        start, batch = 0, min(_FIRST_BATCH, _BATCH)
        while start < showdowns:
            began, work = time.monotonic(), (start, min(start + batch, showdowns), np.zeros(1, np.int64))
            others = [pool.submit(count, part, *work) for part in range(1, parts)]
            totals += count(0, *work) + sum(other.result() for other in others)
            start, batch = start + batch, min(batch * (1 + (time.monotonic() - began < _QUICK_SECONDS)), _BATCH)
    return _summary(totals, showdowns, exact)


def _question(
    hands: Sequence[Cards | None], board: Cards | None, dead: Cards | None, hi_lo: bool, hole_cards: int | None
) -> tuple[np.ndarray, int]:
    """The engine's record of what is asked, and how many deals fit it."""
    if isinstance(hands, str) or not isinstance(hands, Sequence) or not 2 <= len(hands) <= MAX_SEATS:
        raise ValueError(
            f"equity needs a list of 2 to {MAX_SEATS} hands, with None for a random one, not {shown(hands)}"
        )
    holes = [parse_cards(hand, allow_unknown=True) for hand in hands]
    board_cards, dead_cards = parse_cards(board, allow_unknown=True), parse_cards(dead)
    check_distinct(*holes, board_cards, dead_cards)
    sizes = {len(hole) for hole in holes if hole}
    if hole_cards is not None:
        sizes.add(whole_number("hole_cards", hole_cards, 4, 6))
    if len(sizes) > 1 or not sizes <= {4, 5, 6}:
        raise ValueError(f"all hands need the same 4, 5 or 6 hole cards, not {' and '.join(map(str, sorted(sizes)))}")
    if len(board_cards) > BOARD_CARDS:
        raise ValueError(f"a board has at most {BOARD_CARDS} cards, not {len(board_cards)}")
    size = max(sizes, default=4)
    needed = size * len(holes) + BOARD_CARDS + len(dead_cards)
    if needed > CARDS:
        raise ValueError(f"these hands, a board and the dead cards need {needed} cards, and the deck has {CARDS}")

    question = np.zeros(1, engine.QUESTION)
    question["hands"], question["hole_cards"], question["hi_lo"] = len(holes), size, hi_lo
    question["known"][0, : len(holes)] = [card_set(hole) for hole in holes]
    question["known"][0, -1] = card_set(board_cards)
    question["gone"] = gone = sum(map(card_set, (*holes, board_cards, dead_cards)))

    deals, unseen = 1, CARDS - gone.bit_count()
    for cards, wanted in (*((hole, size) for hole in holes), (board_cards, BOARD_CARDS)):
        missing = wanted - card_set(cards).bit_count()
        deals, unseen = deals * math.comb(unseen, missing), unseen - missing
    return question, deals


def _summary(totals: np.ndarray, showdowns: int, exact: bool) -> Equity:
    high, low, squares, scoops = totals / showdowns
    shares = (totals[0] + totals[1]) / (showdowns * engine.WHOLE)
    variance = np.maximum(squares / engine.WHOLE**2 - shares**2, 0) if showdowns > 1 else np.full_like(shares, 0.25)
    error = np.zeros_like(shares) if exact else np.sqrt(variance / max(showdowns - 1, 1))
    columns = (tuple(column.tolist()) for column in (shares, high / engine.WHOLE, low / engine.WHOLE, scoops, error))
    return Equity(*columns, samples=showdowns, exact=exact)  # type: ignore[misc, arg-type]
