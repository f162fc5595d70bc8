"""Playing a profile's hands. Each question comes in a real hand that is played out, so any bot can answer."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.belief.cards import card_sets
from omaha_agents.belief.kinds import Strengths
from omaha_agents.play.asking import Choices
from omaha_agents.play.loop import WAIT, Turn, play_turns
from omaha_agents.play.seating import CALLER, Seats, seat_copies, seated, seeded
from omaha_agents.profiling.decisions import (
    DEALT_THE_NUTS,
    DECISION,
    OWN_PLAY,
    RESTACKED,
    SPARRING,
    STEERED,
    PreflopRaises,
    add_choices,
    situations,
)
from omaha_agents.profiling.examples import Example
from omaha_agents.profiling.sparring import Partners
from omaha_agents.profiling.steering import Steering, other_stacks
from omaha_env import Hand, Rules
from omaha_env.cards import CARD_NAMES, names_in
from omaha_env.game.dealer import Dealer
from omaha_env.game.options import table_options
from omaha_env.kernels import NOBODY
from omaha_env.limits import MAX_CHIPS

_OWN_SEATS = 0.7  # seats that the agent fills in its own play, for each hand of the profile
_NUTS_SHARE, _NUTS_DEALS = 0.08, 40
_STEERED_SHARE = 0.1  # on top of the profile's hands
_MOST_TABLES, _MASK_CELLS, _LEAST_BATCHES = 4096, 200_000, 8
_BOTS_AT_ONCE = 20  # a bot with memory may be a process
_MOST_RAISES = 6  # the rest of a raising war would outweigh all other hands


class ProfilePlan(NamedTuple):
    rules: Rules
    hands: int
    seed: int
    session_hands: int | None
    forgiving: bool

    @property
    def parts(self) -> dict[int, int]:
        """The hands in each."""
        own, nuts = round(self.hands * _OWN_SEATS / self.rules.players), round(self.hands * _NUTS_SHARE)
        steered = round(self.hands * _STEERED_SHARE)
        restacked = 0 if self.rules.start else steered // 2
        parts = {OWN_PLAY: own, SPARRING: self.hands - own - nuts, DEALT_THE_NUTS: nuts}
        return parts | {STEERED: steered - restacked, RESTACKED: restacked}


class ProfileHands:
    """Plays the plan's hands, and keeps the agent's decisions. `advance` is told of each batch of hands."""

    def __init__(self, agent: Agent, plan: ProfilePlan, advance: Callable[[int], None]) -> None:
        self.plan, self._agent, self._advance, self._dealt = plan, agent, advance, 0
        self._house = table_options(plan.rules)
        self._decisions = [np.zeros(0, DECISION)]
        self._moves: list[tuple[np.ndarray, np.ndarray]] = []
        self._stacks: dict[int, list[int]] = {}  # by hand, where they are not the game's
        self.failure: str | None = None
        """How it failed at other stacks. It need not be built for them, so that does not end its profile."""
        for part, hands in plan.parts.items():
            try:
                for batch, (tables, count) in enumerate(self._batches(part, hands)):
                    self._play_batch(part, tables, count, np.random.default_rng([plan.seed, part, batch]))
            except AgentError as error:
                if part != RESTACKED:
                    raise
                self.failure = str(error)
                advance(sum(plan.parts.values()) - self._dealt)
        self.decisions = np.concatenate(self._decisions)
        self._decisions.clear()

    def example(self, decision: np.void) -> Example:
        orders = [int(order) for hands, made in self._moves for order in made[hands == decision["hand"]]]
        game, stacks = self.plan.rules, self._stacks.get(int(decision["hand"]))
        hand = Hand(Rules.preset(game, stacks=stacks) if stacks else game, seed=0, button=int(decision["button"]))
        hand.play_orders(orders[: decision["moves_before"]])
        board = [CARD_NAMES[card] for card in decision["cards"][: len(hand.board)]]
        return Example.of(hand, game)._replace(hole="".join(names_in(int(decision["hole"]))), board="".join(board))

    def _batches(self, part: int, hands: int) -> Iterator[tuple[int, int]]:
        """How many tables play side by side, and how many hands each."""
        length, bots = self.plan.session_hands or 1, self.plan.rules.players if part == OWN_PLAY else 1
        most = min(_MOST_TABLES, _MASK_CELLS // self._agent.menu.size, self.plan.hands // _LEAST_BATCHES)
        most = max(_BOTS_AT_ONCE // bots if self.plan.session_hands else most, 1)
        while hands:
            tables, count = min(max(hands // length, 1), most), min(length, hands)
            yield tables, count
            hands -= tables * count

    def _play_batch(self, part: int, tables: int, count: int, rng: np.random.Generator) -> None:
        rules, rows = self.plan.rules, np.arange(tables)
        dealer = Dealer(rules, tables, self._house, keep_moves=True)
        dealer.seed(rows, int(rng.integers(2**63)), NOBODY)
        seats = rng.integers(rules.players, size=tables)
        lineups = np.where((np.arange(rules.players) == seats[:, None]) | (part == OWN_PLAY), 0, CALLER)
        partners_rng, moves_rng, bots_rng = rng.spawn(3)
        with self._seated(lineups, bots_rng) as bots:
            for _ in range(count):
                dealer.deal(rows)
                if part >= DEALT_THE_NUTS:
                    _deal_until_nuts(dealer, seats)
                if part == RESTACKED:
                    self._restack(dealer, rows, partners_rng)
                partners = (
                    Steering(dealer, seats, partners_rng)
                    if part >= STEERED
                    else Partners(dealer, seats, partners_rng, wait_for_river=part == DEALT_THE_NUTS)
                )
                try:
                    self._play_hands(part, dealer, bots, partners, moves_rng)
                except AgentError as error:
                    hand = dealer.hand_at(error.row or 0)
                    raise AgentError(f"{error}. It was {Example.of(hand, rules)}") from error.__cause__ or error
                if self.plan.session_hands:
                    bots.show_ends(range(tables), dealer.hand_at)
                self._dealt += tables
                self._advance(tables)

    def _restack(self, dealer: Dealer, rows: np.ndarray, rng: np.random.Generator) -> None:
        most = max(dealer.rules.seat_stacks) if self._agent.menu.exact else MAX_CHIPS  # such a menu ends there
        dealer.restack(rows, stacks := other_stacks(dealer.rules, len(rows), most, rng))
        self._stacks.update(enumerate(stacks.tolist(), self._dealt))

    @contextlib.contextmanager
    def _seated(self, lineups: np.ndarray, rng: np.random.Generator) -> Iterator[Seats]:
        agent, taken = self._agent, lineups != CALLER
        if self.plan.session_hands:
            seeds = np.zeros_like(lineups)
            seeds[taken] = rng.integers(2**31, size=taken.sum())
            with seated([agent], lineups, seeds) as seats, seeded(seats.bots, rng):
                yield seats
            return
        with seeded([agent], rng):
            # No deal comes twice, so where it has one seat at each table, one copy will do.
            players = self.plan.rules.players
            copies = seat_copies(agent, players) if taken.all() else seat_copies(agent, 1) * players
            with Seats.of([copies]).mixed(lineups) as seats:
                yield seats

    def _play_hands(
        self, part: int, dealer: Dealer, seats: Seats, partners: Partners | Steering, rng: np.random.Generator
    ) -> None:
        raises = PreflopRaises(dealer)

        def dice(rows: np.ndarray, _: int) -> np.ndarray:
            uniforms, is_agent = np.zeros(len(rows)), seats.places[rows, dealer.actors(rows)] != CALLER
            uniforms[is_agent] = rng.random(is_agent.sum())
            return uniforms

        for moves, turn in enumerate(play_turns(dealer, seats, dice=dice, forgiving=self.plan.forgiving)):
            asked = turn.orders != WAIT
            np.copyto(turn.orders, partners.orders(turn.rows), where=~asked | (part >= STEERED))
            if len(rows := turn.rows[asked]):
                made = situations(dealer, rows)
                made["part"], made["hand"], made["moves_before"] = part, self._dealt + rows, moves
                made["order"] = turn.orders[asked]
                raises.add_to(made, rows)
                add_choices(made, dealer, rows, _joined_choices(turn, asked))
                self._decisions.append(made[(made["raises"] <= _MOST_RAISES) | (part >= STEERED)])
            self._moves.append((self._dealt + turn.rows, turn.orders))
            raises.note(turn.rows, turn.orders)


def _joined_choices(turn: Turn, asked: np.ndarray) -> Choices:
    """Those of all the bots, as one batch with a row for each table that is `asked`."""
    shape, rows = (asked.sum(), max(draw.choices.orders.shape[1] for draw in turn.draws)), asked.cumsum() - 1
    whole = Choices(np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape, bool))
    for places, choices, _ in turn.draws:
        for all_rows, own in zip(whole, choices, strict=True):
            if all_rows is not None and own is not None:
                all_rows[rows[places], : own.shape[1]] = own
    return whole


def _deal_until_nuts(dealer: Dealer, seats: np.ndarray) -> None:
    """Deal again where the seat will not have the nuts on the river. A spot's ranges may never give them."""
    rows = np.arange(len(seats))
    for _ in range(_NUTS_DEALS):
        holes = dealer.records["seats"]["hole"][rows, seats[rows]]
        rows = rows[~Strengths.of(dealer.rules, holes, card_sets(dealer.records["board"][rows])).nuts]
        if not len(rows):
            return
        dealer.deal(rows)
