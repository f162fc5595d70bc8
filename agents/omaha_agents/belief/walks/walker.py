"""A batch of walks: deal, sample the betting against the opponents, and work out the learner's gradient."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.readers import StrategyReader, equities_of
from omaha_agents.belief.states import NO_ORDER, PublicStates
from omaha_agents.belief.walks.deals import Deals, Seating
from omaha_agents.belief.walks.kernels import learning, sampling
from omaha_agents.belief.walks.kernels.lanes import HANDS
from omaha_agents.belief.walks.kernels.nodes import NO_PARENT, Emphasis, empty_walks
from omaha_agents.belief.walks.networks import CardInputs, DealtNetwork
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.solved import TINY_PRICE, keep_live_hands
from omaha_env import ActionMenu
from omaha_env.game.moves import board_sizes
from omaha_env.game.opening import opening_orders
from omaha_env.kernels import (
    BOARD_CARDS,
    RIVER,
    STREAM,
    STREETS,
    as_bytes,
    empty_records,
    forced_record,
    layout_record,
    menu_record,
)

_USUAL_NODES = 200  # in a walk


class _Betting(NamedTuple):
    """Some nodes, as a network is asked about them."""

    rows: np.ndarray
    inputs: np.ndarray
    starts: np.ndarray
    """The logits to which the network's are added."""
    deals: np.ndarray
    prices: np.ndarray
    """The pot odds."""


class Walker:
    """Its methods are called in their order here, once for each batch."""

    def __init__(
        self,
        seating: Seating,
        menu: ActionMenu,
        deals: int,
        walks_per_deal: int,
        emphasis: Emphasis,
        opposing_menu: ActionMenu | None = None,
    ) -> None:
        """`opposing_menu` has the sizes that the opponents bet for our menu's actions, if they differ."""
        self._seating, self._menu, self._deal_count, self._walk_count = seating, menu, deals, deals * walks_per_deal
        self._inputs, self._line = Inputs(seating.rules), np.array(opening_orders(seating.rules), np.int64)
        self._emphasis, self._menus = emphasis, menu_record(menu).repeat(2)
        self._menus[1] = menu_record(opposing_menu or menu)[0]
        self.walks, self.count = empty_walks(self._walk_count * _USUAL_NODES, seating.players, menu.size), 0
        self.deals: Deals
        self._own: list[list[_Betting]]
        self._decided: list[tuple[DealtNetwork, np.ndarray, np.ndarray]]

    def deal(self, rng: np.random.Generator) -> list[CardInputs]:
        """By street."""
        boards, holes, _ = self.deals = Deals.draw(
            self._seating.rules, self._deal_count, rng, self._seating.players - 1
        )
        cards = []
        for face_up in board_sizes(self._seating.rules.courchevel):
            shown = np.add.reduceat(boards * (np.arange(BOARD_CARDS) < face_up), [0, 3, 4], axis=1)
            cards.append(CardInputs(self._inputs.hands(holes, shown), self._inputs.boards(shown)))
        return cards

    def sample(
        self,
        opponents: Sequence[DealtNetwork] | StrategyReader,
        guide: Sequence[DealtNetwork],
        rng: np.random.Generator,
        as_policy: bool = False,
    ) -> None:
        """The other seats play by a network for each street, or as a reader's agent does.

        `guide` plays about as the learner does, and so tells which of its raises are worth following.
        Networks that play `as_policy` keep live hands against tiny bets.
        """
        rules, menus, records, emphasis = self._seating.rules, self._menus, self.deals.records, self._emphasis
        streams = rng.integers(2**63, size=1).view(STREAM)
        as_bytes(self.walks.tables)[: self._walk_count] = as_bytes(empty_records(rules, self._walk_count))
        seatings, stacks = self._seating.draw(self._deal_count, self._walk_count // self._deal_count, rng)
        wandering = np.diff(np.floor((np.arange(self._walk_count + 1) * emphasis.wandering) + 0.5)) > 0
        roots = seatings, stacks, self._line, wandering
        self.count = sampling.start_walks(self.walks, forced_record(rules), menus, records, *roots)
        self._own = [[self._betting(np.empty(0, np.int64))] for _ in range(STREETS)]
        while True:
            rows = np.empty(self.count, np.int64)
            rows = rows[: sampling.next_to_expand(self.walks.nodes[: self.count], rows)]
            if not len(rows):
                return
            self._make_room(self.count + len(rows) * sampling.MOST_CHILDREN + 1)
            common, first = (self.walks, self.count, rows, menus, records), self.walks.nodes[rows[0]]
            if first["learning"]:
                streets = self.walks.nodes["street"][rows]
                for street in sorted(set(streets.tolist())):
                    self._own[street].append(betting := self._betting(rows[streets == street]))
                    self._write_chances(guide[street], betting)
                self.count = sampling.expand_learner(*common, emphasis, streams)
                continue
            betting = self._betting(rows)
            if isinstance(opponents, StrategyReader):
                self._ask(opponents, rows)
            else:
                self._write_chances(opponents[first["street"]], betting)
                if as_policy and (is_tiny := (betting.prices > 0) & (betting.prices <= TINY_PRICE)).any():
                    self._keep_live_hands(rows[is_tiny], betting.prices[is_tiny])
            self.count = sampling.expand_opponents(*common, betting.starts, emphasis, streams)

    def decide(self, networks: Sequence[DealtNetwork], temperature: float, magnet: float = 0.0) -> None:
        """The learner plays by these. It pays for straying from even odds, and from the guide: see `MethodSettings`."""
        self._decided = []
        for street, (network, parts) in enumerate(zip(networks, self._own, strict=True)):
            rows, inputs, starts, deals, _ = map(np.concatenate, zip(*parts, strict=True))
            lines, warmth = network.lines(inputs, deals), self._emphasis.river_warmth * (street == RIVER)
            learning.decide(self.walks, rows, starts, lines, network.traits, temperature + warmth, magnet)
            self._decided.append((network, rows, lines))
        learning.pass_reach_down(self.walks, self.count, self.deals.records)

    def results(self) -> np.ndarray:
        """What the learner wins, in big blinds, by deal and walk."""
        learning.back_up(self.walks, self.count, self.deals.records, results := np.zeros(self._walk_count))
        return results.reshape(self._deal_count, -1)

    def gradients(self) -> dict[str, np.ndarray]:
        """Of the layers that the learner decided by."""
        self.results()
        learning.write_logit_gradients(self.walks, self.count, self.deals.records, self._emphasis.reach_power)
        by_street = []
        for network, rows, lines in self._decided:
            of_outputs = np.zeros_like(lines), np.zeros_like(network.traits)
            learning.add_gradients(self.walks, rows, lines, network.traits, *of_outputs)
            by_street.append(network.gradients(*of_outputs))
        return {name: np.stack([each[name] for each in by_street]) for name in by_street[0]}

    def _betting(self, rows: np.ndarray) -> _Betting:
        layout = self._inputs.layout
        observations = np.zeros((len(rows), layout.size), np.float32)
        sampling.observe(self.walks.tables, rows, layout_record(layout), observations)
        inputs, starts = self._inputs.lines(observations, self.walks.masks[rows])
        prices = observations[:, layout.slices["pot_odds"].start].copy()
        return _Betting(rows, inputs, starts, self.walks.nodes["deal"][rows], prices)

    def _write_chances(self, network: DealtNetwork, betting: _Betting) -> None:
        lines = network.lines(betting.inputs, betting.deals)
        sampling.write_chances(self.walks, betting.rows, lines, betting.starts, network.traits)

    def _hands_at(self, rows: np.ndarray) -> np.ndarray:
        """The deals whose hands the actors hold."""
        return self.walks.nodes["deal"][rows] ^ self.walks.nodes["sample"][rows]

    def _keep_live_hands(self, rows: np.ndarray, prices: np.ndarray) -> None:
        deals, places = np.unique(self._hands_at(rows), return_inverse=True)
        boards = self.deals.boards[deals, : self.walks.tables["face_up"][rows[0]]].sum(axis=1).repeat(HANDS)
        equities = equities_of(self._seating.rules, self.deals.holes[deals].ravel(), boards)[0][:, 0].reshape(-1, HANDS)
        passive = self.walks.chances[rows, : ActionMenu.LEAST].swapaxes(1, 2).reshape(-1, ActionMenu.LEAST)
        keep_live_hands(passive, prices.repeat(HANDS), equities[places].ravel().take)
        self.walks.chances[rows, : ActionMenu.LEAST] = passive.reshape(len(rows), HANDS, -1).swapaxes(1, 2)

    def _ask(self, reader: StrategyReader, rows: np.ndarray) -> None:
        """Fill in the chances at these nodes, for the hands that come there."""
        deals, states = self._hands_at(rows), self._states(rows)
        places, hands = np.nonzero(self.walks.ranges["reach"][rows, states.actors] > sampling.FAINTEST_REACH)
        order = np.argsort(deals[places] * HANDS + hands, kind="stable")  # so a hand is described once
        places, hands = places[order], hands[order]
        chances = reader.ask(states, places, self.deals.holes[deals[places], hands])
        self.walks.chances[rows] = 0
        self.walks.chances[rows[places], :, hands] = states.translated(chances, places, reader.menu, self._menu)

    def _states(self, rows: np.ndarray) -> PublicStates:
        """The nodes' tables keep no moves, so these are played again."""
        nodes, lines, earlier = self.walks.nodes, list[np.ndarray](), rows
        while (has_parent := nodes["parent"][earlier] != NO_PARENT).any():
            lines.insert(0, np.where(has_parent, nodes["order"][earlier], NO_ORDER))
            earlier = np.where(has_parent, nodes["parent"][earlier], earlier)
        boards = np.log2(self.deals.boards[nodes["deal"][rows]]).astype(np.int64)
        return PublicStates.first(self._seating.rules).played(self.walks.tables["button"][rows], lines).showing(boards)

    def _make_room(self, rows: int) -> None:
        if rows > len(self.walks.nodes):
            old, self.walks = self.walks, empty_walks(2 * rows, self.walks.ranges.shape[1], self.walks.masks.shape[1])
            for before, after in zip(old, self.walks, strict=True):
                after[: self.count] = before[: self.count]
