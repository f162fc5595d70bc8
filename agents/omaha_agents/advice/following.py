"""Following whole ranges down a line, a decision at a time, for an onlooker who sees no hole cards.

What was read is kept, so a step further down the line costs one decision.
"""

import math
from collections.abc import Callable, Hashable
from typing import NamedTuple, Self

import numpy as np
from cachetools import LRUCache

from omaha_agents.advice.ranges import RARE
from omaha_agents.agent import Agent
from omaha_agents.belief.cards import board_of
from omaha_agents.belief.ranges import evenly_spaced, random_holdings
from omaha_agents.belief.readers import MoveChances, reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.translation import nearest
from omaha_env import Hand, Range
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.kernels import CALL_ORDER, CARDS, FOLD_ORDER

MOST_SIZES = 7
"""An agent's raises are gathered into at most so many sizes."""
_FIRST_SHARE, _LATER_SHARE, _FEWEST_HANDS = 0.2, 0.075, 100  # of the questions, for a seat's first and later decisions
_MOST_BESIDE_ONE_CARD = 2000  # there, hand features take fifty times as long
_BATCHES = 50  # of all the questions
_HANDS_KEPT = 1_000_000  # over all decisions: under 100 MB

Part = Range | int | None
"""Of a range: the hands of a filter, one holding, or all."""


class Combos(NamedTuple):
    """Distinct holdings in rising order. The weights count combinations, also where a sample stands for more."""

    holdings: np.ndarray
    weights: np.ndarray
    is_sample: bool = False

    def scaled(self, factors: np.ndarray) -> Self:
        kept = (weights := self.weights * factors) > 0
        return self._replace(holdings=self.holdings[kept], weights=weights[kept])

    def beside(self, hand: Hand) -> Self:
        return self.scaled(self.holdings & board_of(hand) == 0)

    def thinned(self, most: int) -> "Combos":
        """A systematic sample, which keeps the total weight."""
        if len(self.holdings) <= most:
            return self
        order = np.random.default_rng(0).permutation(len(self.holdings))
        picked = order[evenly_spaced(self.weights[order], most)]
        holdings, counts = np.unique(self.holdings[picked], return_counts=True)
        return Combos(holdings, counts * (self.weights.sum() / most), True)


class RangePlay(NamedTuple):
    """One decision."""

    hands: Combos
    orders: list[int]
    chances: np.ndarray
    """By hand and order."""

    @property
    def mix(self) -> np.ndarray:
        return self.hands.weights @ self.chances / self.hands.weights.sum()

    def counted_as(self, order: int) -> list[int]:
        """The columns that tell of a move: its nearest size, else any raise, and none if no hand makes it."""
        mix, column = self.mix, nearest(order, self.orders)
        raises = [place for place, each in enumerate(self.orders) if each > CALL_ORDER and mix[place]]
        if order > CALL_ORDER and order not in self.orders and mix[column] < RARE * mix[raises].sum():
            return raises
        return [column] if mix[column] and (order > CALL_ORDER) == (column in raises) else raises * (order > CALL_ORDER)


class RangeFollower:
    """The agent plays every seat. `questions` is about what it answers in a second, and sets the samples' sizes."""

    def __init__(self, agent: Agent, questions: int) -> None:
        self._reader, self._rules, self._batch = reader_for(agent), agent.rules, max(questions // _BATCHES, 1)
        questions //= 1 if agent.rules.players == 2 else 2  # its lines are longer
        self._first, self._later = (max(int(questions * part), _FEWEST_HANDS) for part in (_FIRST_SHARE, _LATER_SHARE))
        if agent.rules.courchevel and not agent.rules.start:
            self._first = min(self._first, _MOST_BESIDE_ONE_CARD)
        self._plays: LRUCache[Hashable, RangePlay] = LRUCache(_HANDS_KEPT, lambda play: len(play.chances) + 100)
        self.on_batch: Callable[[float], None] = lambda share: None
        """Called with each batch's share of its decision. It may raise to stop the work."""

    def range_of(self, hand: Hand, seat: int, part: Part = None) -> Combos:
        """What `seat` may hold by now."""
        hands = None
        for made in self.decisions_of(hand, seat):
            before = hand.rewound(made)
            play = self._plays.get(_key(before, part)) or self._read(before, hands, part)
            columns = self.play_at(before).counted_as(hand.orders[made])
            hands = play.hands.scaled(play.chances[:, columns].sum(axis=1)) if columns else play.hands
        return self._ready(hand, seat, hands, part)

    def play_at(self, hand: Hand, part: Part = None) -> RangePlay:
        """How the actor plays its range."""
        return self._plays.get(_key(hand, part)) or self._read(hand, self.range_of(hand, hand.actor or 0, part), part)

    def chances_of(self, hand: Hand, holdings: np.ndarray) -> np.ndarray:
        """As in `play_at`, for any hands."""
        return _gathered(self._answers(hand, holdings), self.play_at(hand).orders, len(holdings))

    def decisions_of(self, hand: Hand, seat: int) -> list[int]:
        """Its places in `hand.actions`. A spot's ranges allow for the spot's own moves."""
        first = len(opening_orders(self._rules))
        return [made for made, move in enumerate(hand.actions) if made >= first and move.seat == seat]

    def is_read(self, hand: Hand) -> bool:
        return _key(hand, None) in self._plays

    def _ready(self, hand: Hand, seat: int, hands: Combos | None, part: Part) -> Combos:
        hands = (hands or self._dealt(hand, seat, part)).beside(hand).thinned(self._first)
        if part is None and not len(hands.holdings):
            raise ValueError("on this board, a seat has no hand left that plays this way: change a card or a move")
        return hands

    def _dealt(self, hand: Hand, seat: int, part: Part) -> Combos:
        rules, place = self._rules, hand.seated.index(seat)
        has_ranges = rules.start and rules.start.ranges
        if part is not None:
            hands = Combos(*part.holdings()) if isinstance(part, Range) else Combos(np.array([part]), np.ones(1))
            return hands.scaled(opening_of(rules).ranges[place].weights_of(hands.holdings)) if has_ranges else hands
        if has_ranges:
            return Combos(*opening_of(rules).holdings(place))
        holdings, counts = np.unique(random_holdings(0, rules.hole_cards, self._first, place), return_counts=True)
        return Combos(holdings, counts * (math.comb(CARDS, rules.hole_cards) / self._first), True)

    def _read(self, hand: Hand, hands: Combos | None, part: Part) -> RangePlay:
        seat = hand.actor or 0
        hands = self._ready(hand, seat, hands, part)
        hands = hands.thinned(self._later) if self.decisions_of(hand, seat) else hands
        answers = self._answers(hand, hands.holdings)
        orders = _columns(hand, answers, hands.weights) if part is None else self.play_at(hand).orders
        play = self._plays[_key(hand, part)] = RangePlay(hands, orders, _gathered(answers, orders, len(hands.holdings)))
        return play

    def _answers(self, hand: Hand, holdings: np.ndarray) -> list[tuple[slice, MoveChances]]:
        states, answers = PublicStates.of(hand), []
        for first in range(0, len(holdings), self._batch):
            rows = slice(first, first + self._batch)
            answers.append((rows, next(self._reader.moves(states, [holdings[rows]]))))
            self.on_batch(len(holdings[rows]) / len(holdings))
        return answers


def _key(hand: Hand, part: Part) -> Hashable:
    return hand.button, hand.orders, hand.board, part


def _columns(hand: Hand, answers: list[tuple[slice, MoveChances]], weights: np.ndarray) -> list[int]:
    """The fold and the call, and the agent's sizes. Of too many, those that part its raises into equal shares."""
    made: dict[int, float] = {}
    for rows, answer in answers:
        for order, chances in answer.items():
            made[order] = made.get(order, 0) + weights[rows] @ chances
    sizes = sorted(order for order in made if order > CALL_ORDER)
    if len(sizes) > MOST_SIZES:
        sizes = [size for size in sizes if made[size]]
    if len(sizes) > MOST_SIZES:
        sizes = sorted({sizes[at] for at in evenly_spaced(np.array([made[size] for size in sizes]), MOST_SIZES)})
    return [FOLD_ORDER] * bool(hand.to_call or made.get(FOLD_ORDER)) + [CALL_ORDER, *sizes]


def _gathered(answers: list[tuple[slice, MoveChances]], orders: list[int], hands: int) -> np.ndarray:
    gathered = np.zeros((hands, len(orders)))
    for rows, answer in answers:
        for order, chances in answer.items():
            gathered[rows, nearest(order, orders)] += chances
    return gathered
