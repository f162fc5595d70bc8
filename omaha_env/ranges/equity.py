"""Each hand's share of the pot if all the cards were dealt out."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from omaha_env.cards import Cards, card_set, check_distinct, parse_cards
from omaha_env.checks import flag, seed_number, shown, whole_number
from omaha_env.engine.bits import CARDS
from omaha_env.engine.ranges import equity as engine
from omaha_env.engine.ranges.enumerating import score_deals
from omaha_env.engine.ranges.showdowns import sample_range_deals
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS
from omaha_env.limits import MAX_SHOWDOWNS, MAX_THREADS
from omaha_env.ranges import Range
from omaha_env.ranges.joint import JointRanges
from omaha_env.ranges.reading import read_hands

_FIRST_BLOCKS, _BATCH = 32, 2**24  # between chances to notice Ctrl-C: blocks at first, and showdowns at most
_PIECE, _LONGEST_PIECE = 2**16, 2**21  # showdowns in one call when ranges are enumerated: as a rule, and at most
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
    hands: Sequence[Cards | Range | None],
    board: Cards | None = "",
    hi_lo: bool = False,
    samples: int | None = 100_000,
    seed: int | None = 0,
    threads: int = 1,
    *,
    dead: Cards | None = "",
    hole_cards: int | None = None,
) -> Equity:
    """The equity of two to ten hands or ranges. `None` is a random hand, and `??` a random card.

    The answer is exact if there are no more than `samples` possible deals, or if `samples` is None.
    The number of `threads` does not change it. `dead` cards are never dealt.
    `hole_cards` is needed only when no hand shows how many there are.

    >>> round(equity(["AsAhKsKh", "9c8c7d6d"], board="Ac5d4h").shares[0], 3)
    0.589
    >>> round(equity(["AA", "KdQdJcTc"]).shares[0], 2)
    0.59
    """
    question, ranges, endings = _question(hands, board, dead, flag("hi_lo", hi_lo), hole_cards)
    samples = None if samples is None else whole_number("samples", samples, 1, MAX_SHOWDOWNS)
    threads, key = whole_number("threads", threads, 1, MAX_THREADS), seed_number(seed)
    joint = JointRanges(ranges, int(question["gone"][0])) if ranges else None
    most = samples or MAX_SHOWDOWNS
    deals = joint.count(most // endings, insist=samples is None) if joint else 1

    if deals is not None and deals * endings <= most:
        if joint:
            totals, weight = _enumerate_ranges(question, joint, endings, threads)
        else:
            totals, weight = _enumerate(question, endings, threads), 1
        return _summary(totals, weight * endings, np.zeros(len(hands)), deals * endings, exact=True)
    if samples is None:
        needs = "too many showdowns" if joint else f"{endings:,} showdowns"
        raise ValueError(f"an exact answer needs {needs}, over the limit of {MAX_SHOWDOWNS:,}; give samples")
    totals, boards = _sample(question, joint, samples, key, threads)
    return _summary(totals, samples, _standard_error(totals, samples, boards), samples, exact=False)


def _question(
    hands: Sequence[Cards | Range | None], board: Cards | None, dead: Cards | None, hi_lo: bool, hole_cards: int | None
) -> tuple[np.ndarray, dict[int, Range], int]:
    """The engine's record of what is asked, the ranges by seat, and the ways to deal the rest once those are dealt."""
    if isinstance(hands, str) or not isinstance(hands, Sequence) or not 2 <= len(hands) <= MAX_SEATS:
        raise ValueError(
            f"equity needs a list of 2 to {MAX_SEATS} hands, with None for a random one, not {shown(hands)}"
        )
    read, size = read_hands(hands, hole_cards, hi_lo)
    ranges = {seat: hand for seat, hand in enumerate(read) if isinstance(hand, Range)}
    holes = [[] if isinstance(hand, Range) else hand for hand in read]
    board_cards, dead_cards = parse_cards(board, allow_unknown=True), parse_cards(dead)
    check_distinct(*holes, board_cards, dead_cards)
    if len(board_cards) > BOARD_CARDS:
        raise ValueError(f"a board has at most {BOARD_CARDS} cards, not {len(board_cards)}")
    needed = size * len(holes) + BOARD_CARDS + len(dead_cards)
    if needed > CARDS:
        raise ValueError(f"these hands, a board and the dead cards need {needed} cards, and the deck has {CARDS}")

    question = np.zeros(1, engine.QUESTION)
    question["hands"], question["hole_cards"], question["hi_lo"] = len(holes), size, hi_lo
    question["known"][0, : len(holes)] = [card_set(hole) for hole in holes]
    question["known"][0, -1] = card_set(board_cards)
    question["gone"] = gone = sum(map(card_set, (*holes, board_cards, dead_cards)))

    endings, unseen = 1, CARDS - gone.bit_count() - size * len(ranges)
    unranged = [(hole, size) for seat, hole in enumerate(holes) if seat not in ranges]
    for cards, wanted in (*unranged, (board_cards, BOARD_CARDS)):
        missing = wanted - card_set(cards).bit_count()
        endings, unseen = endings * math.comb(unseen, missing), unseen - missing
    return question, ranges, endings


def _sample(
    question: np.ndarray, joint: JointRanges | None, samples: int, key: int, threads: int
) -> tuple[np.ndarray, int]:
    """The totals, and how many showdowns in a row had the same deal of the ranges."""
    cards_to_come = BOARD_CARDS - int(question["known"][0, -1]).bit_count()
    boards, block = joint.pace(samples, int(question["hands"][0]), cards_to_come) if joint else (1, engine.BLOCK)

    def count(_: int, start: int, stop: int, tickets: np.ndarray, tally: np.ndarray) -> None:
        if joint:
            plan, seats = joint.plan.tables, joint.seats(joint.plan.order)
            sample_range_deals(question, plan, seats, boards, block, start, stop, key, tickets, tally)
        else:
            engine.sample_deals(question, start, stop, key, tickets, tally)

    return _in_batches(question, count, samples, min(threads, math.ceil(samples / block)), block), boards


def _enumerate(question: np.ndarray, showdowns: int, threads: int) -> np.ndarray:
    cursors = [np.zeros(1, engine.DEAL) for _ in range(min(threads, math.ceil(showdowns / engine.BLOCK)))]

    def count(part: int, start: int, stop: int, _: np.ndarray, tally: np.ndarray) -> None:
        engine.enumerate_deals(question, cursors[part], stop - start, part, len(cursors), tally)

    return _in_batches(question, count, showdowns, len(cursors), engine.BLOCK)


def _in_batches(question: np.ndarray, count: Callable[..., None], showdowns: int, parts: int, block: int) -> np.ndarray:
    """The rows of the tallies that `count` writes, added up by hand."""

    def counted(*work: int | np.ndarray) -> np.ndarray:
        tally = np.zeros(1, engine.TALLY)
        count(*work, tally)
        return tally.view(np.int64).reshape(-1, MAX_SEATS)[:, : question["hands"][0]]

    totals = np.zeros((len(engine.TALLY.descr), question["hands"][0]), object)  # the squares can pass 64 bits
    with ThreadPoolExecutor(parts) as pool:
        start, batch = 0, min(_FIRST_BLOCKS * block, _BATCH)
        while start < showdowns:
            began, work = time.monotonic(), (start, min(start + batch, showdowns), np.zeros(1, np.int64))
            others = [pool.submit(counted, part, *work) for part in range(1, parts)]
            totals += counted(0, *work) + sum(other.result() for other in others)
            start, batch = start + batch, min(batch * (1 + (time.monotonic() - began < _QUICK_SECONDS)), _BATCH)
    return totals.astype(float)


def _enumerate_ranges(question: np.ndarray, joint: JointRanges, endings: int, threads: int) -> tuple[np.ndarray, float]:
    """The weighted totals, and the weight of all deals. Threads change neither the pieces nor the order of the sum."""
    shape, at_once = (len(engine.TALLY.descr), question["hands"][0]), max(_PIECE // endings, 1)

    def scored(seats: np.ndarray, holes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        piece = np.zeros(shape)
        score_deals(question, seats, holes, weights, endings, piece)
        return piece

    totals, weight = np.zeros(shape), 0.0
    with ThreadPoolExecutor(threads) as pool:
        for seats, holes, weights in joint.every_deal():
            weight += weights.sum()
            if endings > _LONGEST_PIECE:
                for hands, each in zip(holes, weights, strict=True):
                    known = question.copy()
                    known["known"][0, seats], known["gone"] = hands, known["gone"] + hands.sum()
                    totals += each * _enumerate(known, endings, threads)
                continue
            cuts = range(at_once, len(holes), at_once)
            pieces = repeat(seats), np.split(holes, cuts), np.split(weights, cuts)
            totals += sum(pool.map(scored, *pieces) if threads > 1 else map(scored, *pieces))
    return totals, weight


def _standard_error(totals: np.ndarray, showdowns: int, boards: int) -> np.ndarray:
    """The squares are of sums over `boards` showdowns, and only those sums are independent."""
    if showdowns == 1:
        return np.full(totals.shape[1], 0.5)
    shares, squares = (totals[0] + totals[1]) / (showdowns * engine.WHOLE), totals[2] / showdowns
    mean_run = (showdowns // boards * boards**2 + (showdowns % boards) ** 2) / showdowns
    return np.sqrt(np.maximum(squares / engine.WHOLE**2 - shares**2 * mean_run, 0) / (showdowns - boards))


def _summary(totals: np.ndarray, weight: float, error: np.ndarray, showdowns: int, exact: bool) -> Equity:
    high, low, _, scoops = totals / weight
    shares = (totals[0] + totals[1]) / (weight * engine.WHOLE)
    columns = (tuple(column.tolist()) for column in (shares, high / engine.WHOLE, low / engine.WHOLE, scoops, error))
    return Equity(*columns, samples=showdowns, exact=exact)  # type: ignore[misc, arg-type]
