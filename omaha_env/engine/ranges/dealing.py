"""Dealing hands from several ranges at once, so that a deal's chance is the product of its hands' weights.

Whole deals are tried, and one with any clash is dropped: drawing again for only the hand that clashed would favour the
hands drawn before it. Two things make clashes rare, and neither changes the chances.

- The few *contested* cards that the ranges want most are shared out first, by their exact joint chances. A *listed*
  hand is then drawn from the *bucket* of its range that holds just its share of them.
- A hand with a wide range is *dealt* from the cards left, and the deal is kept with that hand's weight as its chance.
"""

import numpy as np

from omaha_env.engine.bits import DECK
from omaha_env.engine.compiling.jit import Record, compiled, entry, inlined, scratch_record
from omaha_env.engine.ranges.grid import level_of
from omaha_env.engine.state import MAX_SEATS
from omaha_env.engine.streams import new_stream, random_bits

TRIES = 256
"""Deals are tried side by side, a hand at a time, which leaves no branch to mispredict and overlaps the reads."""
LISTED_WORK, CONTESTED_WORK, DEALT_WORK = 1, 6, 30
"""The cost of drawing one hand in each way."""

new_tries = scratch_record(
    np.dtype(
        [
            ("hands", np.int64, (MAX_SEATS, TRIES)),  # by turn
            ("gone", np.int64, TRIES),
            ("taken", np.int64, TRIES),  # the contested cards that are gone, numbered as a bucket
            ("alive", np.int64, TRIES),  # the tries with no clash so far
            ("work", np.int64),
        ],
        align=True,
    )
)

# The tables of a plan, which the functions below take as one tuple. Ranges take *turns*, the listed ones first.
#   hands          the listed ranges' hands, in *runs* that have one bucket and one weight
#   run_starts     where each run starts
#   run_chances    the chance of each run or an earlier one, in its bucket
#   first_runs     by listed turn and bucket
#   bucket_chances by listed turn and the contested cards taken: the chance of each bucket or an earlier one
#   pieces         the dealt ranges, as in `grid`
#   row_starts     by dealt turn
#   weights        by dealt turn and level, with a 0 at the end
Plan = tuple[np.ndarray, ...]


@inlined
def _fraction(stream: Record) -> float:
    return (random_bits(stream) >> 10) * 2.0**-53


@inlined
def draw_evenly(stream: Record, gone: int, count: int) -> int:
    """Like `streams.draw_cards`, with ten tries from each random number and no branch between them."""
    unseen = DECK & ~gone
    while count:
        bits = int(random_bits(stream))
        for _ in range(10):
            card, bits = bits & 63, bits >> 6
            found = unseen >> card & (count > 0)
            unseen, count = unseen ^ found << card, count - found
    return DECK & ~gone ^ unseen


@inlined
def _pick(chances: np.ndarray, first: int, count: int, stream: Record) -> int:
    """A random one of `count` entries. Their chances add up as they go, to exactly 1."""
    fraction = _fraction(stream) if count > 1 else 0.0
    while count > 1:
        half = count >> 1
        first, count = first + half * (chances[first + half - 1] <= fraction), count - half
    return first


@compiled
def _draw_listed(plan: Plan, turn: int, tries: Record, count: int, stream: Record) -> int:
    hands, run_starts, run_chances, first_runs, bucket_chances = plan[:5]
    buckets, kept = bucket_chances.shape[2], 0
    tries.work += count * (CONTESTED_WORK if buckets > 1 else LISTED_WORK)
    if first_runs[turn, buckets] - first_runs[turn, 0] == buckets == 1:
        start, stop = run_starts[first_runs[turn, 0]], run_starts[first_runs[turn, 1]]
        for index in range(count):
            tries.hands[turn, tries.alive[index]] = start + int(_fraction(stream) * (stop - start))
    else:
        for index in range(count):
            attempt = tries.alive[index]
            bucket = _pick(bucket_chances[turn, tries.taken[attempt]], 0, buckets, stream)
            first_run = first_runs[turn, bucket]
            run = _pick(run_chances, first_run, first_runs[turn, bucket + 1] - first_run, stream)
            start, stop = run_starts[run], run_starts[run + 1]
            tries.hands[turn, attempt] = start + int(_fraction(stream) * (stop - start))
            tries.taken[attempt] |= bucket
    for index in range(count):  # on its own, so that many slow reads are under way at once
        attempt = tries.alive[index]
        tries.hands[turn, attempt] = hands[tries.hands[turn, attempt]]
    for index in range(count):
        attempt = tries.alive[index]
        tries.alive[kept] = attempt
        kept += tries.hands[turn, attempt] & tries.gone[attempt] == 0
        tries.gone[attempt] |= tries.hands[turn, attempt]
    return kept


@compiled
def _draw_dealt(plan: Plan, turn: int, hole_cards: int, tries: Record, count: int, stream: Record) -> int:
    pieces, row_starts, weights = plan[5:]
    dealt_turn, kept = turn - len(plan[3]), 0
    tries.work += count * DEALT_WORK
    for index in range(count):
        attempt = tries.alive[index]
        tries.hands[turn, attempt] = hand = draw_evenly(stream, tries.gone[attempt], hole_cards)
        tries.gone[attempt] |= hand
        tries.alive[kept] = attempt
        kept += _fraction(stream) < weights[dealt_turn, level_of(pieces, row_starts[dealt_turn], hand)]
    return kept


@compiled
def try_deals(plan: Plan, hole_cards: int, gone: int, tries: Record, stream: Record) -> int:
    """Returns how many of the tries are deals. They are listed in `tries.alive`."""
    for attempt in range(TRIES):
        tries.alive[attempt], tries.gone[attempt], tries.taken[attempt] = attempt, gone, 0
    count, listed, dealt = len(tries.alive), len(plan[3]), len(plan[6])
    for turn in range(listed):
        count = _draw_listed(plan, turn, tries, count, stream)
    for turn in range(listed, listed + dealt):
        count = _draw_dealt(plan, turn, hole_cards, tries, count, stream)
    return count


@entry
def rehearse(plan: Plan, hole_cards: int, gone: int, most_deals: int, most_work: int) -> tuple[int, int, int]:
    """Try deals until either limit is reached. Returns the deals made, the tries and the work."""
    tries, stream, deals, tried = new_tries(), new_stream(), 0, 0
    while deals < most_deals and tries.work < most_work:
        deals, tried = deals + try_deals(plan, hole_cards, gone, tries, stream), tried + TRIES
    return deals, tried, tries.work


@entry
def sort_into_runs(
    hands: np.ndarray, level_starts: np.ndarray, contested: np.ndarray, starts: np.ndarray, out: np.ndarray
) -> None:
    """Sort hands that are in order of level by bucket and then level. `starts`, zeroed, gets each run's start."""
    levels = len(level_starts) - 1
    for writing in range(2):
        for level in range(levels):
            for hand in hands[level_starts[level] : level_starts[level + 1]]:
                bucket = 0
                for index in range(len(contested)):
                    bucket |= (hand >> contested[index] & 1) << index
                run = bucket * levels + level
                starts[run] += 1 - 2 * writing
                if writing:
                    out[starts[run]] = hand
        if not writing:
            for run in range(1, len(starts)):
                starts[run] += starts[run - 1]
