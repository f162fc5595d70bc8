"""Playing duplicate hands and taking their luck out, without changing any mean. docs/evaluation.md has the method.

Every term that is subtracted is a value after a random event, less the mean of that value over all that could have
happened, times a weight that was fixed before the event. So its mean is 0 whatever the agents do.
Each also sums to 0 over the seats, so in a raked game the values fall short of 0 by just the rake.
"""

from typing import cast

import numpy as np

from omaha_agents.evaluation.contributions import rake_paid
from omaha_agents.evaluation.lines import Lines
from omaha_agents.evaluation.luck.fitting import fitted_luck
from omaha_agents.evaluation.luck.values import add_choice_luck, write_opening_shares, write_values
from omaha_agents.evaluation.played import Played, PlayedTurn
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.loop import Turn
from omaha_env.kernels import FLOP, PREFLOP, RIVER, STREETS, as_bytes

_RUNOUTS = (128, 48, 48, 1)
"""Boards to value a hand on, by the street whose cards are known. From the turn on that is all of them."""
_ALL_IN_RUNOUTS = 256
_STAKE_PER_LINE = 1.2
"""A hand is spread over one line for each so many big blinds at stake. This narrowed intervals most for the time."""
_MOST_LINES = 32
_MOST_MASK_CELLS = 6_400_000  # in all the lines of a chunk, which binds only with an action for every amount

# The terms whose weights are fitted: two for agents' choices, and two a street for the bets that its cards provoke.
_STAYING, _SIZING, _PROVOKED = range(3)
_FIRST_GUESS = np.array([0.8, 0.8, *[0.0, 0.0] * (STREETS - 1)])


def less_fitted_luck(schedule: Schedule, played: Played) -> Played:
    """Take the `luck_terms` out of whole deals or sessions."""
    luck = fitted_luck(schedule, played.values, cast(np.ndarray, played.luck_terms), _FIRST_GUESS)
    return played._replace(values=played.values - luck, luck_terms=None)


def play_with_ledger(lines: Lines) -> Played:
    """Play a betting round at a time, and take out the luck that needs no fitted weight."""
    ledger, weights = _MatchLedger(lines), np.ones(len(lines.numbers))
    shares, card_luck = np.empty_like(lines.payoffs), np.zeros_like(lines.payoffs)
    write_opening_shares(lines.records, _RUNOUTS[FLOP], shares)
    for street in range(lines.records["street"][0], STREETS):
        terms = np.zeros((len(_FIRST_GUESS), *lines.payoffs.shape))
        if street > PREFLOP:
            first = _PROVOKED + 2 * (street - FLOP)
            terms[first : first + 2] = _provoked(lines)[:, :, None] * card_luck
        for turn in lines.play(one_round=True):
            for places, (orders, probabilities, _), columns in turn.draws:
                drawn = turn.rows[places], orders, probabilities, columns
                add_choice_luck(lines.records, shares, *drawn, terms[_STAYING], terms[_SIZING])
            ledger.add_turn(lines, turn)
        ledger.add_round(lines, weights, _results(lines) - card_luck, terms)

        waiting = np.flatnonzero(lines.running)
        if not len(waiting):
            break
        before = _winnings(lines, waiting, _RUNOUTS[street], streets_back=1)
        counts = _branch_counts(lines, waiting, weights)
        parents = np.repeat(np.arange(len(waiting)), counts)
        branches = np.arange(len(parents)) - (counts.cumsum() - counts)[parents]
        lines, weights = lines.branched(waiting[parents], branches), (weights[waiting] / counts)[parents]
        after = _winnings(lines, np.arange(len(parents)), _RUNOUTS[street + 1])
        shares, card_luck = after / lines.records["pot"][:, None], after - before[parents]
    return ledger.closed()


class _MatchLedger:
    """Gathers what happens on all lines under the hands that they stem from."""

    def __init__(self, dealt: Lines) -> None:
        self._numbers = dealt.numbers
        self._turns: list[PlayedTurn] = []
        self._records = dealt.records
        self._payoffs, self._values = np.zeros_like(dealt.payoffs), np.zeros_like(dealt.payoffs)
        self._terms = np.zeros((*dealt.payoffs.shape, len(_FIRST_GUESS)))
        self._rerun_decisions = 0
        self._rake = np.zeros_like(dealt.payoffs) if dealt.schedule.rules.rake and dealt.schedule.reruns else None

    def add_turn(self, lines: Lines, turn: Turn) -> None:
        real = np.flatnonzero(lines.as_dealt[turn.rows])
        self._rerun_decisions += len(turn.rows) - len(real)
        if len(real):
            hands = self._numbers.searchsorted(lines.numbers[turn.rows[real]])
            columns = PlayedTurn.of(lines.dealer, turn)[1:]
            self._turns.append(PlayedTurn(hands, *(column[real] for column in columns)))

    def add_round(self, lines: Lines, weights: np.ndarray, values: np.ndarray, terms: np.ndarray) -> None:
        hands, real = self._numbers.searchsorted(lines.numbers), lines.as_dealt
        as_bytes(self._records)[hands[real]] = as_bytes(lines.records)[real]
        self._payoffs[hands[real]] = lines.payoffs[real]
        present, starts = np.unique(hands, return_index=True)  # a hand's lines lie together
        self._values[present] += np.add.reduceat(weights[:, None] * values, starts)
        self._terms[present] += np.add.reduceat(weights[:, None] * terms, starts, axis=1).transpose(1, 2, 0)
        if self._rake is not None:  # a line that is still running has no payoffs, and so no rake
            self._rake[present] += np.add.reduceat(weights[:, None] * rake_paid(lines.records, lines.payoffs), starts)

    def closed(self) -> Played:
        hands = self._numbers, self._turns, self._records, self._payoffs, self._values
        return Played(*hands, self._rerun_decisions, self._rake, self._terms)


def _winnings(lines: Lines, rows: np.ndarray, runouts: int, streets_back: int = 0) -> np.ndarray:
    out = np.empty((len(rows), lines.schedule.rules.players))
    write_values(lines.records, rows, streets_back, runouts, out)
    return out


def _results(lines: Lines) -> np.ndarray:
    """The payoffs of the lines that have ended, with those all-in before the river paid their expected value."""
    results, live = lines.payoffs.copy(), lines.records["live"]
    rows = np.flatnonzero(~lines.running & (live & live - 1 > 0) & (lines.records["street"] < RIVER))
    results[rows] += _winnings(lines, rows, _ALL_IN_RUNOUTS) - _winnings(lines, rows, 0)
    return results


def _chips_behind(lines: Lines) -> np.ndarray:
    """The most that a player can still lose: the second largest live stack."""
    players = lines.schedule.rules.players
    live = lines.records["live"][:, None] >> np.arange(players) & 1
    return np.sort(lines.records["seats"]["stack"][:, :players] * live, axis=1)[:, -2]


def _provoked(lines: Lines) -> np.ndarray:
    """Two guesses at how much more will be bet, as multiples of the pot."""
    room = _chips_behind(lines) / lines.records["pot"]
    return np.array([np.minimum(room, 1), np.sqrt(room)])


def _branch_counts(lines: Lines, waiting: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How many boards each waiting line goes on with. It is settled before any of them is seen.

    The hands of a deal get the same number and the same boards, so that what duplicate cancels stays cancelled.
    """
    schedule = lines.schedule
    if not schedule.reruns:
        return np.ones(len(waiting), np.int64)
    stakes = np.minimum(lines.records["pot"], 2 * _chips_behind(lines))[waiting] / schedule.rules.big_blind
    _, twins = np.unique(lines.records["key"][waiting], return_inverse=True)
    stakes = np.sqrt(np.bincount(twins, stakes**2) / schedule.agents)[twins]
    wanted = np.minimum(
        stakes / _STAKE_PER_LINE, min(_MOST_LINES, _MOST_MASK_CELLS / (schedule.chunk_hands * schedule.menu.size))
    )
    return np.maximum(np.rint(wanted * weights[waiting]), 1).astype(np.int64)
