"""The agent `search`: the shipped policy, improved by solving each turn and river on which two players are left."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.belief.cards import board_of
from omaha_agents.belief.ranges import move_likelihoods
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.states import Orders, PublicStates
from omaha_agents.policies import PolicyAgent
from omaha_agents.policies.experience import note_strange_table
from omaha_agents.policies.inputs import CANNOT_LOSE, Inputs
from omaha_agents.policies.pretrained import newest_generation, pretrained_policy
from omaha_agents.search.model import Model
from omaha_agents.search.observations import probabilities_from
from omaha_agents.search.ranges import Sample
from omaha_agents.search.subgame import Subgame
from omaha_agents.translation import nearest
from omaha_env import ActionMenu, Hand, Layout
from omaha_env.forks import cached_property
from omaha_env.game.moves import RIVER, STREETS, TURN
from omaha_env.game.opening import opening_orders
from omaha_env.game.rules import Game
from omaha_env.kernels import FOLD_ORDER

SEARCH = "search"
_SUBGAMES_KEPT = 512  # a match has some hundreds of hands in play at once
# The opponent need not play as the policy does. So any hand may make any move, and some of its range is any hand.
_LEAST_CHANCE, _UNEXPECTED, _NEVER = 0.004, 0.02, 1e-6
_FAINT_FOLD = 0.1  # a group that folds less often calls, since a sample cannot place its edge so finely
_RE_RAISE = 3  # bets in a round


@dataclass(frozen=True)
class _Root:
    """A hand and the searcher's seat, as the argument of a cached function."""

    hand: Hand = field(compare=False)
    seat: int
    key: Hashable


class SearchAgent(Agent):
    """Its answers depend on the observation alone. The cache only saves time."""

    def __init__(self, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None) -> None:
        super().__init__(rules, seed, menu)
        self.blueprint = PolicyAgent(pretrained_policy(self.rules), self.rules, menu=menu, name=SEARCH)
        self.layout = Layout(self.rules, features=False)
        note_strange_table(SEARCH, self.blueprint.policy, self.rules)

    @property
    def method(self) -> str:
        """It changes whenever its play does, so that results are never mixed."""
        return f"safe turns, rivers and odd sizes, with ordered folds, over {newest_generation(self.rules)}"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_subgame_at"}

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        observations, out, fields = self.layout.convert(observations), np.zeros(masks.shape), self.layout.slices
        is_late = observations[:, fields["street"]][:, TURN:].any(axis=1)
        is_duel = observations[:, fields["live"]].sum(axis=1) == 2
        searched = is_late & is_duel & (np.count_nonzero(masks, axis=1) > 1)
        if not searched.all():
            plain = self.layout.without_features(observations[~searched])
            out[~searched] = self.blueprint.probabilities(plain, masks[~searched])
        out[searched] = probabilities_from(self._strategy, self.menu, self.layout, observations[searched])
        return out

    @cached_property
    def _subgame_at(self) -> Callable[[_Root], Subgame]:
        return lru_cache(_SUBGAMES_KEPT)(self._subgame)

    def _strategy(self, hand: Hand, holdings: np.ndarray) -> tuple[Orders, np.ndarray]:
        first, on_river = _first_searched(hand, TURN), _first_searched(hand, RIVER)
        # A listed turn is solved with its true rivers, and is safe only if it keeps to them.
        if hand.street == STREETS[RIVER]:
            keeps_to_turn = first < on_river and self.rules.start and self._at(hand, first).sample.is_listed
            first = first if keeps_to_turn else on_river
        subgame = self._at(hand, first)
        river = int((subgame.sample.rivers == board_of(hand)).argmax())
        orders, chances = subgame.strategy(hand.orders[first:], river, holdings)
        if orders[0] == FOLD_ORDER:
            folds = self._folds(PublicStates.of(hand), holdings, chances[0], subgame.sample.is_listed)
            chances[:2] += np.outer([-1, 1], chances[0] - folds)
        return orders, chances

    def _folds(self, state: PublicStates, holdings: np.ndarray, solved: np.ndarray, is_listed: bool) -> np.ndarray:
        """What stays of the `solved` ones. A sample has too few hands that re-raise to overrule the policy."""
        folds = solved * (1 - Inputs(self.rules).hands(holdings[None], state.board_parts)[0, :, CANNOT_LOSE])
        if is_listed:
            return folds
        if state.raises_on(state.streets)[0] >= _RE_RAISE:
            folds = np.minimum(folds, next(reader_for(self.blueprint).moves(state, [holdings]))[FOLD_ORDER])
        return folds * (folds >= _FAINT_FOLD)

    def _at(self, hand: Hand, first: int) -> Subgame:
        root = hand.rewound(first)
        return self._subgame_at(_Root(root, hand.actor or 0, (root.starting_stacks, root.board, root.orders)))

    def _subgame(self, root: _Root) -> Subgame:
        hand, blueprint, (first, second) = root.hand, reader_for(self.blueprint), root.hand.live
        sample, searched = Sample.of(hand, seats := (first, second)), _first_searched(hand, TURN)
        holdings, ranges = sample.hands.holdings, sample.starts.copy()
        likelihoods = move_likelihoods(blueprint, hand, holdings)
        for made, (seat, chances) in enumerate(likelihoods, len(opening_orders(self.rules))):
            if seat == root.seat and made >= searched:
                orders, by_move = self._strategy(hand.rewound(made), holdings)
                chances = by_move[nearest(hand.orders[made], orders)]
            if seat in seats:
                own = ranges[seats.index(seat)]
                own *= chances + (_NEVER if seat == root.seat else _LEAST_CHANCE)
                own /= own.sum()
        doubts = np.where(np.array(seats) == root.seat, _NEVER, _UNEXPECTED)[:, None]
        ranges, starts = (each / each.sum(axis=1, keepdims=True) for each in (ranges, sample.starts))
        return Subgame(
            blueprint, hand, Model(sample, ranges + doubts * (starts - ranges), seats, self.rules.hi_lo), root.seat
        )


def _first_searched(hand: Hand, street: int) -> int:
    """How many moves there were by the time that this street had come, and two players were left."""
    moves = hand.actions
    folds = [made + 1 for made, move in enumerate(moves) if move.kind == "fold"]
    earlier = sum(STREETS.index(move.street) < street for move in moves)
    return max(earlier, *folds, len(opening_orders(hand.rules)))
