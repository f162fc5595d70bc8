"""One learner among opponents at many tables: the core of the Gymnasium and Stable-Baselines3 environments."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.envs.opponents import Opponents
from omaha_agents.play.loop import play_turns
from omaha_env import Tables
from omaha_env.checks import flag, seed_number, whole_number, whole_numbers
from omaha_env.envs.masks import waiting_mask
from omaha_env.game.rules import Game
from omaha_env.pickling import OwnsArrays

_MOST_REDEALS = 1000


class SoloStep(NamedTuple):
    """A row for each table that was stepped. The arrays are new each time, so they can be kept."""

    observation: np.ndarray
    """float32: what the learner sees at its next decision. Without `auto_reset`, a finished hand shows its end."""
    action_mask: np.ndarray
    """int8: the learner's legal actions. Without `auto_reset` there are none at a finished hand."""
    reward: np.ndarray
    """float64: the learner's result in any hands that this step finished."""
    done: np.ndarray
    """Whether this step finished the learner's episode."""
    final_observation: np.ndarray
    """What the learner sees of the last hand of its episode that this step finished, else zeros."""
    truncated: np.ndarray
    """Where it is `done` only because its session has run out of hands."""
    final_hands_played: np.ndarray
    """Where it is `done`, the hands of its session that came before the last."""


class SoloTables(OwnsArrays):
    """`count` tables, each with one learner. The other seats play inside `step`, a batch for each opponent.

    An episode is one hand, or with `session_hands` a session. A hand is paid in the step that finishes it, whoever made
    the last move. The learner's seat is drawn for each episode unless `seat` fixes it; the button moves either way. An
    episode that ends before the learner's first decision takes one step all the same, so that the mean return is the
    win rate: the learner sees its end, the mask allows only action 1, and any action collects the result. With `redeal`
    such an episode is passed over instead, and counted in `skipped_hands` and `skipped_reward`.

    `opponents` is anything that `load` takes, or a list of such from which every other seat draws for each episode, in
    proportion to `weights`. The remaining options are those of `Tables`.

    >>> solo = SoloTables("plo", 8, opponents="fold", redeal=True)
    >>> step = solo.reset()
    >>> solo.step(np.full(8, 2)).reward.tolist()  # a raise takes the big blind
    [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
    """

    def __init__(
        self,
        rules: Game,
        count: int,
        opponents: Any = "equity",
        seed: int | None = None,
        *,
        weights: Sequence[float] | None = None,
        seat: int | None = None,
        redeal: bool = False,
        auto_reset: bool = True,
        **options: Any,
    ) -> None:
        seed = seed_number(seed)
        self.tables = tables = Tables(rules, count, seed, auto_reset=False, **options)
        self.rules, self.count, self.menu, self.layout = tables.rules, tables.count, tables.menu, tables.layout
        self._auto_reset, self._redeals = flag("auto_reset", auto_reset), flag("redeal", redeal)
        self.set_seat(seat)

        self.seats = np.zeros(self.count, np.int64)
        """The learner's seat at each table."""
        self.skipped_hands = np.zeros(self.count, np.int64)
        """At each table since the last seed: the hands that `redeal` passed over."""
        self.skipped_reward = np.zeros(self.count)
        """What the learner won in those hands. Add it to the rewards to get a true win rate."""
        self._unpaid_hands, self._unpaid = np.zeros(self.count, np.int64), np.zeros(self.count)
        self._uncollected = np.zeros(self.count, bool)
        """Where an episode has ended before the learner's first decision, and waits for its one step."""
        self._truncated = np.zeros(self.count, bool)
        self._masks = np.zeros((self.count, self.menu.size), np.int8)
        self._opponents = Opponents(tables)
        self._playing = False
        self._restart(seed, self._chosen(None))
        self.set_opponents(opponents, weights)

    def __len__(self) -> int:
        return self.count

    @property
    def opponents(self) -> tuple[Agent, ...]:
        return self._opponents.agents

    def set_opponents(self, opponents: Any, weights: Sequence[float] | None = None) -> None:
        """Change the opponents. A seat in mid-hand passes to the agent at the same place in the new list."""
        self._opponents.choose(opponents, weights, self._playing)
        self._opponents.seed(self._rng, afresh=False)

    def set_seat(self, seat: int | None) -> None:
        """Fix the learner's seat from the next episode on, or with None have it drawn for each."""
        self.seat = None if seat is None else whole_number("seat", seat, 0, self.rules.players - 1)

    def reset(self, seed: int | None = None, indices: Any = None) -> SoloStep:
        """Deal on to the learner's next decision at every table, or at those in `indices`, which must rise.

        A `seed` starts their cards, the seating and the opponents' choices again.
        """
        if indices is not None:
            self._check_playing()
        chosen = self._chosen(indices)
        if seed is not None:
            self.tables.dealer.seed(chosen, seed_number(seed))
            self._restart(seed_number(seed), chosen)
            self._opponents.seed(self._rng, afresh=True)
        self._deal(chosen)
        return self._play_on(chosen, has_acted=False)

    def step(self, actions: Any, indices: Any = None, *, final_observation: bool = True) -> SoloStep:
        """Take the learner's action at every table, or at those in `indices`, and play on to its next decision.

        If any action is illegal, this raises ValueError and no table changes. Without `final_observation` that field
        has no columns, which is quicker.
        """
        self._check_playing()
        chosen, dealer = self._chosen(indices), self.tables.dealer
        deciding = ~self._uncollected[chosen]
        actions, tables = whole_numbers("actions", actions, len(chosen))[deciding], chosen[deciding]
        dealer.play(
            tables, dealer.orders(self.menu, tables, dealer.checked_actions(self.menu, self._masks, tables, actions))
        )
        return self._play_on(chosen, has_acted=True, final_observation=final_observation)

    def action_masks(self) -> np.ndarray:
        """The learner's legal actions at every table."""
        self._check_playing()
        return self._masks.copy()

    def deciding(self) -> np.ndarray:
        """The tables at which the learner's next action will be played."""
        return self.tables.dealer.actors(self._chosen(None)) >= 0

    def close(self) -> None:
        """Stop any opponents' programs."""
        self._opponents.close()

    def _check_playing(self) -> None:
        if not self._playing:
            raise ValueError("no hands are in play: call reset() first")

    def _chosen(self, indices: Any) -> np.ndarray:
        return np.arange(self.count) if indices is None else self.tables.dealer.checked_rows(indices)

    def _restart(self, seed: int, tables: np.ndarray) -> None:
        self._rng = np.random.default_rng(seed)
        self.skipped_hands[tables] = self.skipped_reward[tables] = 0

    def _deal(self, tables: np.ndarray) -> None:
        fixed, self._uncollected[tables] = self.seat, False
        self.seats[tables] = self._rng.integers(self.rules.players, size=len(tables)) if fixed is None else fixed
        self._opponents.draw_seats(tables, self.seats[tables], self._rng)
        self._unpaid_hands[tables] = self._unpaid[tables] = 0
        self.tables.dealer.deal(tables)

    def _play_on(self, chosen: np.ndarray, has_acted: bool, final_observation: bool = True) -> SoloStep:
        """Let the opponents move, and deal again as needed, until each chosen table waits for the learner."""
        dealer, deals = self.tables.dealer, np.zeros(len(chosen), np.int64)
        step = _blank_step(len(chosen), self.layout.size * final_observation)

        def deal_on(tables: np.ndarray) -> None:
            over = chosen.searchsorted(tables.compress(dealer.actors(tables) < 0))
            while len(over):
                played = ~step.done[over] & has_acted
                if final_observation:
                    shown = chosen[over[played]]
                    step.final_observation[over[played]] = dealer.observe(self.layout, shown, self.seats[shown])
                ended = self._finish_hands(chosen[over], played, step, over)
                dealt = ended & np.where(played, self._auto_reset, self._redeals)
                deals[over] += dealt
                if deals.max() > _MOST_REDEALS:
                    raise ValueError(
                        f"the learner had no decision in {_MOST_REDEALS} hands running: give it more chips"
                    )
                if len(again := over[dealt]):
                    self._deal(chosen[again])
                over = over[(dealt | ~ended) & (dealer.actors(chosen[over]) < 0)]

        self._playing = False  # and it stays so if an opponent raises, which leaves the tables between turns
        deal_on(chosen)
        for _ in play_turns(dealer, self._opponents, chosen, after_turn=deal_on):
            pass
        self._playing = True

        if has_acted:
            playing = chosen[goes_on := ~step.done]
            step.reward[goes_on], self._unpaid[playing] = self._unpaid[playing], 0
        masks = dealer.masks(self.menu, chosen)
        masks[self._uncollected[chosen]] = waiting_mask(self.menu.size)
        self._masks[chosen] = masks
        return step._replace(observation=dealer.observe(self.layout, chosen, self.seats[chosen]), action_mask=masks)

    def _finish_hands(self, tables: np.ndarray, played: np.ndarray, step: SoloStep, rows: np.ndarray) -> np.ndarray:
        """Returns where that ends an episode. Those that the learner has `played` go into these `rows` of `step`."""
        ended = self._uncollected[tables]
        ended[~ended] = self._settle(tables[~ended])
        paid, rows, unplayed = tables[ended & played], rows[ended & played], tables[ended & ~played]
        step.done[rows], step.reward[rows], step.truncated[rows] = True, self._unpaid[paid], self._truncated[paid]
        if self.tables.sessions:
            step.final_hands_played[rows] = self.tables.sessions.played[paid]
        self._uncollected[paid], self._uncollected[unplayed] = False, not self._redeals
        if self._redeals:
            self.skipped_hands[unplayed] += self._unpaid_hands[unplayed]
            self.skipped_reward[unplayed] += self._unpaid[unplayed]
        return ended

    def _settle(self, tables: np.ndarray) -> np.ndarray:
        """Book these finished hands, and deal on in their sessions. Returns where the learner's episode has ended."""
        dealer, sessions, seats = self.tables.dealer, self.tables.sessions, self.seats[tables]
        own = np.arange(len(tables)), seats
        self._unpaid[tables] += dealer.payoffs(tables)[own]
        self._unpaid_hands[tables] += 1
        if not sessions:
            return np.ones(len(tables), bool)
        self._opponents.show_ends(tables.tolist(), dealer.hand_at)
        stacks = sessions.stacks_after(dealer.records, tables)
        could_go_on = (stacks[own] > 0) & (np.count_nonzero(stacks, axis=1) > 1)
        goes_on = could_go_on.copy()
        goes_on[goes_on] = sessions.deal_on(dealer.records, tables[goes_on])
        self._truncated[tables] = could_go_on & ~goes_on
        dealer.begin(tables[goes_on])
        return ~goes_on


def _blank_step(rows: int, width: int) -> SoloStep:
    (done, truncated), nothing = np.zeros((2, rows), bool), np.empty(0)
    final = np.zeros((rows, width), np.float32)
    return SoloStep(nothing, nothing, np.zeros(rows), done, final, truncated, np.zeros(rows, np.int64))
