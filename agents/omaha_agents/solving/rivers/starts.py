"""Rivers to which a policy's own play leads, with the two ranges that come there."""

from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.ranges import percentiles, ranked
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.walks.deals import Seating
from omaha_agents.belief.walks.kernels.deals import draw_pools
from omaha_agents.belief.walks.networks import LayerArrays
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import networks_of
from omaha_agents.policies.solved import rectify
from omaha_env import ActionMenu, sample_actions
from omaha_env.kernels import BOARD_CARDS, CALL_ORDER, FOLD_ORDER, NOBODY, RIVER

_BOARDS, _LINES_PER_BOARD = 4, 4
_HANDS, _POOL_PER_HAND = 128, 12  # a line leaves few of the pool in a range
_TOP_DENSITY, _TOP_POWER = 2, 5  # raises are made with the best hands, so those are drawn more often
_FREQUENCY_POWER, _GROWTH_POWER = 0.8, 0.5  # rare moves and large pots are drawn more often than they occur
_LEAST_LOGIT = -20  # products of smaller chances would be subnormal, which is slow


class RiverStarts(NamedTuple):
    """Arrays are by river, and then by *place*: 0 for the seat that acts first there, and 1 for the other."""

    states: PublicStates
    holes: np.ndarray
    ranges: np.ndarray
    """The weights of those holes, which sum to 1."""
    weights: np.ndarray
    """Each pot in big blinds, times how much more often it occurs than it is drawn."""

    @classmethod
    def draw(
        cls, seating: Seating, menu: ActionMenu, layers: LayerArrays, rng: np.random.Generator, hands: int = _HANDS
    ) -> Self:
        """Lines that do not leave just two players with chips are dropped, so there may be none."""
        rules, cards = seating.rules, np.empty((_BOARDS, BOARD_CARDS), np.int64)
        pools = np.empty((_BOARDS, hands * _POOL_PER_HAND), np.int64)
        draw_pools(int(rng.integers(2**63)), rules.hole_cards, cards, pools)
        high, low = ranked(pools, cards.sum(axis=1), rules.hi_lo)
        merits, order = np.maximum(percentiles(high), percentiles(low)), (low << 16 | high).argsort(kind="stable")
        pools, merits = (np.take_along_axis(each, order, 1) for each in (pools, merits))

        lines = _Lines(seating, menu, cards, pools, rng)
        lines.play_to_river(layers, rng)
        records = lines.dealer.records
        states = lines.at(
            rows := np.flatnonzero((records["actor"] != NOBODY) & (np.bitwise_count(records["live"]) == 2))
        )
        seats = np.column_stack([states.actors, other_seats(states)])
        deals, leanings = lines.deals[rows, None, None], 1 + _TOP_DENSITY * merits**_TOP_POWER
        chosen = _systematic(lines.reach[rows[:, None], seats] * leanings[deals[:, 0]], hands, rng)
        ranges = 1 / leanings[deals, chosen].astype(np.float32)
        weights = lines.weights[rows] * records["pot"][rows] / rules.big_blind
        return cls(states, pools[deals, chosen], ranges / ranges.sum(axis=2, keepdims=True), weights)


class _Lines:
    """Several on each board. Every seat's range is over that board's pool of hands."""

    def __init__(
        self, seating: Seating, menu: ActionMenu, cards: np.ndarray, pools: np.ndarray, rng: np.random.Generator
    ) -> None:
        seatings, stacks = seating.draw(len(cards), _LINES_PER_BOARD, rng)
        self._menu, self._pools, self._inputs = menu, pools, Inputs(seating.rules)
        self.deals, _, buttons = seatings.T
        self._states = PublicStates.first(seating.rules).take(buttons)
        self._boards, self.dealer = card_flags(cards.ravel()).argmax(axis=1).reshape(cards.shape), self._states.dealer
        self.dealer.restack(self._states.rows, stacks)
        self.reach = np.ones((len(stacks), seating.rules.players, pools.shape[1]), np.float32)
        self.weights = np.ones(len(stacks))

    def at(self, rows: np.ndarray) -> PublicStates:
        return self._states.take(rows).showing(self._boards[self.deals[rows]])

    def play_to_river(self, layers: LayerArrays, rng: np.random.Generator) -> None:
        inputs, records = self._inputs, self.dealer.records
        for street, network in enumerate(networks_of(layers, rectify)[:RIVER]):
            traits = dict[int, np.ndarray]()
            while len(rows := np.flatnonzero((records["street"] == street) & (records["actor"] != NOBODY))):
                states, deals = self.at(rows), self.deals[rows].tolist()
                for_hands, for_lines = network.board(inputs.boards(states.board_parts))
                for row, deal in enumerate(deals):
                    if deal not in traits:
                        hands = inputs.hands(self._pools[deal, None], states.board_parts[row, None])[0]
                        traits[deal] = network.hand(hands, for_hands[row]).T
                lines, starts = inputs.lines(states.observations(inputs.layout), states.legal_actions(self._menu))
                logits = [own @ traits[deal] for own, deal in zip(network.line(lines, for_lines), deals, strict=True)]
                self._move(rows, states, softmax(logits + starts[..., None]), rng)

    def _move(self, rows: np.ndarray, states: PublicStates, chances: np.ndarray, rng: np.random.Generator) -> None:
        reach, orders = self.reach[rows, states.actors], states.dealer.orders(self._menu, states.rows)
        frequencies = (chances @ reach[..., None])[..., 0].astype(float) / reach.sum(axis=1, keepdims=True)
        drawn = frequencies**_FREQUENCY_POWER * _appeal(states, orders) * states.legal_actions(self._menu)
        drawn /= drawn.sum(axis=1, keepdims=True)
        made = states.rows, sample_actions(drawn, rng)
        self.weights[rows] *= frequencies[made] / drawn[made]
        reach *= chances[made]
        self.reach[rows, states.actors] = reach / reach.max(axis=1, keepdims=True)
        self.dealer.play(rows, orders[made])


def _appeal(states: PublicStates, orders: np.ndarray) -> np.ndarray:
    """By state and action: more for a larger pot, and 0 if no betting on the river could follow."""
    records = states.dealer.records
    growth = 2 * np.maximum(orders - records["price"][:, None], 0) / (records["pot"] + states.prices[:, 0])[:, None]
    chips = records["seats"]["stack"] + records["seats"]["bet"]
    chips *= states.live[:, None] >> np.arange(chips.shape[1]) & 1
    all_in = np.minimum(chips[states.rows, states.actors], np.sort(chips, axis=1)[:, -2])
    goes_on = np.where(orders == FOLD_ORDER, np.bitwise_count(states.live)[:, None] > 2, orders < all_in[:, None])
    return (goes_on | (orders == CALL_ORDER)) * (1 + growth) ** _GROWTH_POWER


def _systematic(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Places along the last axis, at equal steps of the weight from a random first one."""
    ends = weights.reshape(-1, weights.shape[-1]).cumsum(axis=1, dtype=float)
    places = [own.searchsorted((np.arange(count) + rng.random()) / count * own[-1]) for own in ends]
    return np.array(places, np.int64).reshape(*weights.shape[:-1], count)


def other_seats(states: PublicStates) -> np.ndarray:
    """The one that is live beside the actor."""
    return np.bitwise_count((states.live ^ 1 << states.actors) - 1).astype(np.int64)


def softmax(logits: np.ndarray) -> np.ndarray:
    """In place, over the actions of an array that ends in actions by hands."""
    logits -= logits.max(axis=-2, keepdims=True)
    np.exp(np.maximum(logits, _LEAST_LOGIT, out=logits), out=logits)
    logits *= 1 / logits.sum(axis=-2, keepdims=True)
    return logits
