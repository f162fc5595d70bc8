"""One learner among opponents at many tables: the core of the Gymnasium and Stable-Baselines3 environments."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.asking import ask_seated, check_length, draw
from omaha_agents.loading import load
from omaha_env import Layout, Step, Tables
from omaha_env.checks import flag, seed_number, shown, whole_number
from omaha_env.game.rules import Game
from omaha_env.kernels import as_bytes, table_records
from omaha_env.pickling import OwnsArrays

_MOST_REDEALS = 1000


class SoloStep(NamedTuple):
    """A row for each table that was stepped. The arrays are new each time, so they can be kept."""

    observation: np.ndarray
    """float32: what the learner sees at its next decision. Without `auto_reset`, a finished hand shows its end."""
    action_mask: np.ndarray
    """int8: the learner's legal actions. Without `auto_reset` there are none at a finished hand."""
    reward: np.ndarray
    """float64: the learner's result in the hand that this step finished, else 0."""
    done: np.ndarray
    """Whether this step finished the learner's hand."""
    final_observation: np.ndarray
    """What the learner sees of the finished hand where `done`, else zeros."""


class SoloTables(OwnsArrays):
    """`count` tables, each with one learner. The other seats play inside `step`, a batch for each opponent.

    An episode is one hand, and its last step pays the learner, whoever made the last move. The learner's seat is drawn
    for each hand unless `seat` fixes it; the button moves either way. A hand that ends before the learner's first
    decision is redealt, and counted in `skipped_hands` and `skipped_reward`.

    `opponents` is anything that `load` takes, or a list of such from which every other seat draws for each hand, in
    proportion to `weights`. The remaining options are those of `Tables`.

    >>> solo = SoloTables("plo", 8, opponents="fold")
    >>> step = solo.reset()
    >>> solo.step(np.full(8, 2)).reward.tolist()  # a raise takes the big blind
    [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
    """

    def __init__(
        self,
        rules: Game,
        count: int,
        opponents: Any = "equity",
        seed: int | None = 0,
        *,
        weights: Sequence[float] | None = None,
        seat: int | None = None,
        features: bool = False,
        auto_reset: bool = True,
        **options: Any,
    ) -> None:
        seed = seed_number(seed)
        # Features are added to the learner's rows alone: an opponent works out those that it needs.
        self.tables = Tables(rules, count, seed, auto_reset=False, **options)
        self.rules, self.count, self.menu = self.tables.rules, self.tables.count, self.tables.menu
        self.layout = Layout(self.rules, features)
        self._auto_reset = flag("auto_reset", auto_reset)
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, self.rules.players - 1)

        self.seats = np.zeros(self.count, np.int64)
        """The learner's seat at each table."""
        self.skipped_hands = np.zeros(self.count, np.int64)
        """At each table since the last seed: the hands in which the learner had no decision."""
        self.skipped_reward = np.zeros(self.count)
        """What the learner won in those hands. Add it to the rewards to get a true win rate."""
        self._lineups = np.zeros((self.count, self.rules.players), np.int64)
        self._observations = np.zeros((self.count, self.tables.layout.size), np.float32)
        self._masks = np.zeros((self.count, self.menu.size), np.int8)
        self._actors = np.zeros(self.count, np.int64)
        self._playing = False
        self._restart(seed, self._chosen(None))
        self.set_opponents(opponents, weights)

    def __len__(self) -> int:
        return self.count

    def set_opponents(self, opponents: Any, weights: Sequence[float] | None = None) -> None:
        """Change the opponents. A seat in mid-hand passes to the agent at the same place in the new list."""
        pool = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not pool:
            raise ValueError("opponents must be an agent or a list of at least one")
        shares = _shares(weights, len(pool))
        agents = [load(each, self.rules, menu=self.menu) for each in pool]
        for agent in agents:
            if agent.menu != self.menu:
                raise ValueError(f"opponent {agent.name!r} was loaded for another action menu")
        self.opponents: tuple[Agent, ...] = tuple(agents)
        self._shares = shares
        self._lineups %= len(agents)
        self._seed_opponents()

    def reset(self, seed: int | None = None, indices: Any = None) -> SoloStep:
        """Deal on to the learner's next decision at every table, or at those in `indices`, which must rise.

        A `seed` starts their cards, the seating and the opponents' choices again.
        """
        if indices is not None:
            self._check_playing()
        if seed is not None and indices is not None:
            self.tables.current(indices)  # which checks them
            self._restart_cards(seed, self._chosen(indices))
        dealt, chosen = self.tables.reset(seed if indices is None else None, indices), self._chosen(indices)
        if seed is not None:
            self._restart(seed_number(seed), chosen)
            self._seed_opponents()
        self._draw_seats(chosen)
        return self._play_on(chosen, dealt, has_acted=False)

    def step(self, actions: Any, indices: Any = None) -> SoloStep:
        """Take the learner's action at every table, or at those in `indices`, and play on to its next decision.

        If any action is illegal, this raises ValueError and no table changes.
        """
        self._check_playing()
        moved = self.tables.step(actions, indices)
        return self._play_on(self._chosen(indices), moved, has_acted=True)

    def action_masks(self) -> np.ndarray:
        """The learner's legal actions at every table."""
        self._check_playing()
        return self._masks.copy()

    def _check_playing(self) -> None:
        if not self._playing:
            raise ValueError("no hands are in play: call reset() first")

    def _chosen(self, indices: Any) -> np.ndarray:
        return np.arange(self.count) if indices is None else np.asarray(indices, np.int64)

    def _restart(self, seed: int, tables: np.ndarray) -> None:
        self._rng = np.random.default_rng(seed)
        self.skipped_hands[tables] = self.skipped_reward[tables] = 0

    def _restart_cards(self, seed: int, tables: np.ndarray) -> None:
        """Put these tables just before the first hand that `seed` gives them."""
        fresh = Tables(self.rules, self.count, seed)
        as_bytes(table_records(self.tables))[tables] = as_bytes(table_records(fresh))[tables]

    def _seed_opponents(self) -> None:
        for agent, rng in zip(self.opponents, self._rng.spawn(len(self.opponents)), strict=True):
            agent.rng = rng

    def _draw_seats(self, tables: np.ndarray) -> None:
        players = self.rules.players
        fixed = self._fixed_seat
        self.seats[tables] = self._rng.integers(players, size=len(tables)) if fixed is None else fixed
        self._lineups[tables] = self._rng.choice(len(self._shares), (len(tables), players), p=self._shares)

    def _play_on(self, chosen: np.ndarray, step: Step, has_acted: bool) -> SoloStep:
        """Let the opponents move, and deal again as needed, until each chosen table waits for the learner."""
        self._playing = False  # and it stays so if an opponent raises, which leaves the tables between turns
        reward, done = np.zeros(len(chosen)), np.zeros(len(chosen), bool)
        final = np.zeros((len(chosen), self.layout.size), np.float32)
        redeals, moves = np.zeros((2, len(chosen)), np.int64)
        rows = np.arange(len(chosen))
        while len(rows):
            tables = chosen[rows]
            self._keep(tables, step)
            moves[rows] = (moves[rows] + 1) * ~step.done
            check_length(moves.max())
            if step.done.any():
                over, ended = rows[step.done], tables[step.done]
                won = step.reward[step.done, self.seats[ended]]
                played = ~done[over] & has_acted
                reward[over[played]], done[over[played]] = won[played], True
                final[over[played]] = self._seen(self.tables.observe(self.seats[ended[played]], ended[played]))
                self.skipped_hands[ended[~played]] += 1
                self.skipped_reward[ended[~played]] += won[~played]
                redeals[over] += 1
                if redeals.max() > _MOST_REDEALS:
                    raise ValueError(
                        f"the learner had no decision in {_MOST_REDEALS} hands running: give it more chips"
                    )
                self._redeal(ended if self._auto_reset else ended[~played])
            actors = self._actors[tables]
            rows = rows[(actors >= 0) & (actors != self.seats[tables])]
            if len(rows):
                step = self.tables.step(self._opponents_actions(chosen[rows]), chosen[rows])
        self._playing = True

        observation = self._seen(self._observations[chosen])
        if not self._auto_reset:
            observation[done] = final[done]
        return SoloStep(observation, self._masks[chosen], reward, done, final)

    def _keep(self, tables: np.ndarray, step: Step) -> None:
        self._observations[tables], self._masks[tables] = step.observation, step.action_mask
        self._actors[tables] = step.actor

    def _redeal(self, tables: np.ndarray) -> None:
        self._draw_seats(tables)
        self._keep(tables, self.tables.reset(indices=tables))

    def _opponents_actions(self, tables: np.ndarray) -> np.ndarray:
        movers = self._lineups[tables, self._actors[tables]]
        return ask_seated(self.opponents, movers, self._observations[tables], self._masks[tables], draw)

    def _seen(self, observations: np.ndarray) -> np.ndarray:
        if not self.layout.features:
            return observations
        return np.concatenate([observations, self.layout.hand_features(observations)], axis=1)


def _shares(weights: Any, count: int) -> np.ndarray:
    try:
        shares = np.ones(count) if weights is None else np.asarray(weights, np.float64)
    except (TypeError, ValueError):
        shares = np.empty(0)
    if shares.shape != (count,) or not ((shares >= 0).all() and 0 < shares.sum() < np.inf):
        raise ValueError(f"weights must be {count} numbers, none negative and not all 0, not {shown(weights)}")
    return shares / shares.sum()
