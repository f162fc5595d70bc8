"""Going through every way to deal several ranges together."""

import numpy as np

from omaha_env.engine.bits import DECK
from omaha_env.engine.compiling.jit import entry, scratch_record, threaded_entry
from omaha_env.engine.ranges.equity import BOARD, QUESTION, fill_from, new_deal, new_memo, new_tally, next_deal, score
from omaha_env.engine.state import MAX_SEATS

SEARCH = np.dtype(
    [
        ("turn", np.int64),  # -1 when the search is over
        ("next", np.int64, MAX_SEATS),  # by turn: the place of the next hand to try
        ("gone", np.int64, MAX_SEATS),  # by turn: the cards of the turns before it
        ("steps", np.int64),
    ],
    align=True,
)
_new_question = scratch_record(QUESTION)


@entry
def find_deals(hands: np.ndarray, starts: np.ndarray, searches: np.ndarray, most_steps: int, found: np.ndarray) -> int:
    """Write the next deals, as places in `hands`, until `found` is full or the steps are used. Returns how many.

    The hands of each turn begin at `starts[turn]`. The search, zeroed at first, keeps the place.
    """
    search, last_turn, count, steps = searches[0], len(starts) - 2, 0, 0
    turn = search.turn
    while turn >= 0 and count < len(found) and steps < most_steps:
        place, stop, gone = search.next[turn], starts[turn + 1], search.gone[turn]
        while place < stop and hands[place] & gone:
            place += 1
        steps += place + 1 - search.next[turn]
        search.next[turn] = place + 1
        if place == stop:
            turn -= 1
        elif turn < last_turn:
            turn += 1
            search.next[turn], search.gone[turn] = starts[turn], gone | hands[place]
        else:
            for each in range(last_turn + 1):
                found[count, each] = search.next[each] - 1
            count += 1
    search.turn, search.steps = turn, search.steps + steps
    return count


@threaded_entry
def score_deals(
    questions: np.ndarray, seats: np.ndarray, holes: np.ndarray, weights: np.ndarray, endings: int, totals: np.ndarray
) -> None:
    """Give each row of `holes` to the `seats`, and add up its `endings` showdowns by its weight, as a tally's rows."""
    question, filled, deal, memo, tally = questions[0], _new_question(), new_deal(), new_memo(), new_tally()
    filled.hands, filled.hole_cards = question.hands, question.hole_cards
    for slot in range(BOARD + 1):
        filled.known[slot] = question.known[slot]
    for row in range(len(holes)):
        filled.gone = question.gone
        for turn in range(len(seats)):
            filled.known[seats[turn]] = holes[row, turn]
            filled.gone |= holes[row, turn]
        fill_from(filled, deal, 0, DECK & ~filled.gone)
        for ending in range(endings):
            if ending:
                next_deal(filled, deal)
            score(question, deal, memo, tally)
        for hand in range(question.hands):
            totals[0, hand] += weights[row] * tally.high[hand]
            totals[1, hand] += weights[row] * tally.low[hand]
            totals[3, hand] += weights[row] * tally.scoops[hand]
            tally.high[hand] = tally.low[hand] = tally.squares[hand] = tally.scoops[hand] = 0
