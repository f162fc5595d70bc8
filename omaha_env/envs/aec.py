"""The PettingZoo AEC environment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from omaha_env.checks import flag, instance_of, seed_number, unknown, whole_number
from omaha_env.engine import one_table
from omaha_env.engine.one_table import ILLEGAL
from omaha_env.engine.state import NOBODY, TABLE
from omaha_env.envs.spaces import action_space, observation_space, state_space
from omaha_env.game.actions import ActionMenu, action_number
from omaha_env.game.hand import Hand, View, hand_at, opened
from omaha_env.game.observation import VERSION, Layout
from omaha_env.game.options import DEFAULT_RUNOUTS, deepest_stack, table_options
from omaha_env.game.rules import Game, changed_rules
from omaha_env.game.sessions import Sessions
from omaha_env.game.state import ONLY_TABLE, copy_table
from omaha_env.game.structure import empty_tables
from omaha_env.game.tables import SHARED_OPTIONS
from omaha_env.kernels import hand_record, layout_record, menu_record, move_log, turns_record
from omaha_env.pickling import SameRelease
from omaha_env.render.modes import RENDER_FPS, RENDER_MODES, Renderer

Observation = dict[str, np.ndarray]
_PLAIN_ACTIONS = int, np.int64


class OmahaEnv(SameRelease, AECEnv[str, Observation, int]):
    """Omaha as a PettingZoo AEC environment. `"player_3"` is seat 3, and an episode is one hand.

    Args:
        game: A preset's name, a TOML file or `Rules`.
        version: The version of the environment that the program was written for. Any but 1 is refused.
        plain: Observe the plain fields alone, which is faster, and harder to learn from.
        pot_fractions: The bet sizes between the least and the most.
        exact: One action for each chip amount instead.
        features: Whether the observation has the hand features. By default it has, unless it is `plain`.
        reward: The unit of rewards, "big_blinds" or "chips".
        all_in_ev: Pay a hand that is all-in before the river its mean over the boards that could come.
        runouts: The most boards in that mean. Beyond it they are sampled.
        stack_range: Draw each seat's stack for each episode from these chips, both ends included.
        session_hands: Make an episode this many hands.
        rebuy: In a session, a busted player buys in again. Otherwise that player leaves.
        carry_stacks: In a session, stacks carry over. Otherwise every hand has those of the first.
        render_mode: "ansi" returns text, "rgb_array" returns a picture, and "human" shows every step.
        render_seat: Render only the cards that this seat can see.
        **changes: Any field of `Rules`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (PettingZoo reads it from the class too)
        "name": f"omaha_v{VERSION}",
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Game = "plo",
        *,
        version: int = VERSION,
        plain: bool = False,
        pot_fractions: Sequence[float] | None = None,
        exact: bool = False,
        features: bool | None = None,
        reward: str = "big_blinds",
        all_in_ev: bool = False,
        runouts: int = DEFAULT_RUNOUTS,
        stack_range: tuple[int, int] | None = None,
        session_hands: int | None = None,
        rebuy: bool = True,
        carry_stacks: bool = True,
        render_mode: str | None = None,
        render_seat: int | None = None,
        **changes: Any,
    ) -> None:
        self.rules = rules = changed_rules(game, changes, (*SHARED_OPTIONS, "render_mode", "render_seat"))
        self.layout = Layout(rules, features, version, plain)
        self.version = self.layout.version
        self._renderer = Renderer(render_mode, render_seat, rules.players)
        self.render_mode = self._renderer.mode
        self._options = table_options(rules, stack_range, reward, all_in_ev, runouts)
        rebuy, deepest, self._session = flag("rebuy", rebuy), deepest_stack(self._options), None
        if session_hands is not None:
            self._session = Sessions(rules, 1, session_hands, rebuy, carry_stacks)
            deepest = self._session.deepest_stack(deepest)
        self.menu = ActionMenu(rules, pot_fractions, exact, deepest)
        self._record = np.zeros(1, one_table.ENV)
        self._record["options"], self._record["menu"] = self._options, menu_record(self.menu)
        self._record["offsets"], self._record["first_feature"] = layout_record(self.layout), self.layout.plain_size

        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: observation_space(self.layout, self.menu.size) for agent in self._seats}
        self.action_spaces = {agent: action_space(rules, self.menu) for agent in self._seats}
        self.state_space = state_space(self.layout)
        self.agents: list[str] = []
        self.previous_hand: Hand | None = None
        """In a session, the hand before the one in play."""
        self.finished_hands: list[Hand] = []
        """In a session, all its finished hands so far. A step finishes several if the blinds put players all-in."""
        self._hand: Hand | None = None
        self._table, self._log = empty_tables(rules), list[one_table.LoggedMove]()
        """The hand's own record and moves. Steps work on these, which is quicker than asking the hand."""
        self._actor = NOBODY
        self._moves_seen = 0
        self._mask, self._payoffs = np.zeros(self.menu.size, np.int8), np.zeros(rules.players)
        # Callers get copies of these, which are quicker to make than new arrays.
        self._blank, self._no_actions = np.zeros(self.layout.size, np.float32), self._mask.copy()
        self._idle = self._no_actions.copy()
        self._no_rewards = dict.fromkeys(self._seats, 0.0)
        self._none_finished, self._all_finished = dict.fromkeys(self._seats, False), dict.fromkeys(self._seats, True)

    @property
    def hand(self) -> Hand:
        """The hand in play. It holds every card, so keep it from agents. To try moves in it, use a copy."""
        if self._hand is None:
            raise ValueError("no hand has been dealt yet: call reset() first")
        return self._hand

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces.get(agent) or self._refuse(agent)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces.get(agent) or self._refuse(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the next hand, or with `seed` the first of a new stream.

        `options` may fix the "button", and the "holes" and "board" or the "deck", as for `Hand`.
        """
        if seed is None and self._hand is not None and not (options or self.rules.start):
            table = np.frombuffer(bytearray(TABLE.itemsize), TABLE)  # np.empty is far slower
            actor = one_table.env_deal.call(self._table, table, self._record, self._mask)
            self._table, self._log, self._moves_seen = table, [], 0
            self._hand = hand_at(self.rules, table, self._log)
        else:
            self._take_up(hand := self._deal(seed, options or {}))
            actor = hand.actor
        if self._session:
            self._session.start(self._table, ONLY_TABLE)

        self.previous_hand, self.finished_hands = None, []
        self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = self._no_rewards.copy(), self._no_rewards.copy()
        self.terminations, self.truncations = self._none_finished.copy(), self._none_finished.copy()
        self.infos, self._idle = {}, self._no_actions.copy()
        for agent in self.agents:
            self.infos[agent] = {"action_mask": self._idle}
        self._give_turn(actor)
        if self.render_mode == "human":
            self.render()

    def step(self, action: int | None) -> None:
        """Take the selected agent's action. An illegal one raises ValueError and changes nothing."""
        hand = self._hand
        if hand is None or not self.agents:
            raise ValueError(f"{'the episode is over' if hand else 'no hand has been dealt'}: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(agent, action)
            return
        number, actor = int(action) if type(action) in _PLAIN_ACTIONS else action_number(action), ILLEGAL  # type: ignore[arg-type]
        if len(self._log) != self._moves_seen:
            raise ValueError("a move was made in the environment's hand directly; try moves in hand.copy(), or reset()")
        if 0 <= number < len(self._mask):
            actor, move = one_table.env_step.call(self._table, self._record, number, self._mask)
        if actor == ILLEGAL:
            self.menu.move(hand, action)  # type: ignore[arg-type]  # raises, listing the legal actions

        self._log.append(move)
        self._moves_seen += 1
        self.infos[agent] = {"action_mask": self._idle}
        self._cumulative_rewards[agent] = 0.0
        if self._session:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        if actor == NOBODY:
            self._finish_hand(hand)
        else:
            self._give_turn(actor)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self._seats.get(agent)
        if seat is None:
            self._refuse(agent)
        hand, seen = self._hand or self.hand, self._blank.copy()
        if len(self._log) != self._moves_seen:
            seen = self.layout.observe(hand, seat)
        elif self.layout.features:
            one_table.env_observe_with_features.call(self._table, self._record, self.layout._odds, seat, seen)
        else:
            one_table.env_observe.call(self._table, self._record, seat, seen)
        mask = self._mask if seat == self._actor else self._no_actions
        return {"observation": seen, "action_mask": mask.copy()}

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise ValueError("no agent is left to observe: call reset()")
        agent = self.agent_selection
        return (
            self.observe(agent) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """As PettingZoo's, at a third of the cost."""
        _ = self.hand
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def state(self) -> np.ndarray:
        """The full view for centralised critics: seat 0's observation, then every other seat's hole cards."""
        return self.layout.state(self.hand)

    def view(self, agent: str) -> View:
        """What an agent may know of the hand, in plain terms. Its `key` is the exact information set."""
        return self.hand.view(self._seats[agent] if agent in self._seats else self._refuse(agent))

    def describe_action(self, action: int) -> str:
        """What a legal action means now, such as "call 50" or "raise to 200"."""
        return str(self.menu.move(self.hand, action))

    def legal_actions(self) -> dict[int, str]:
        """Each legal action with what it means now."""
        return {action: str(move) for action, move in self.menu.legal_moves(self.hand).items()}

    def render(self) -> Any:
        return self._renderer.render(self.hand)

    def close(self) -> None:
        self._renderer.close()

    def _refuse(self, agent: Any) -> NoReturn:
        raise unknown("agent", agent, self._seats)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self._hand:
            self._table, self._log = hand_record(self._hand), move_log(self._hand)

    def _deal(self, seed: int | None, options: dict[str, Any]) -> Hand:
        if seed is None and self._hand is not None:
            table = copy_table(self._table)
        else:
            one_table.seed(table := empty_tables(self.rules), seed_number(seed), NOBODY)
        instance_of("options", options, Mapping)
        button = options.get("button")
        button = NOBODY if button is None else whole_number("button", button, 0, self.rules.players - 1)
        one_table.deal(table, self._options, button)
        if (hand := opened(hand_at(self.rules, table, []))).is_over:
            raise ValueError(f"with the button on seat {button} the blinds leave nobody a decision")
        return hand.with_cards(options.get("holes"), options.get("board"), options.get("deck")) if options else hand

    def _take_up(self, hand: Hand) -> None:
        self._hand, self._table, self._log = hand, hand_record(hand), move_log(hand)
        self._moves_seen, self._mask[:] = len(self._log), 0
        one_table.mask(self._table, menu_record(self.menu), self._mask)
        if not self.layout.plain:
            self._record["turns"] = turns_record(hand)

    def _give_turn(self, actor: int) -> None:
        self._actor = actor
        self.agent_selection = agent = self.possible_agents[actor]
        self.infos[agent] = {"action_mask": self._mask.copy()}

    def _finish_hand(self, hand: Hand) -> None:
        self._actor = NOBODY
        self._pay(self._table)
        if self._session:
            self._continue_session(self._session, hand)
        else:
            self.terminations = self._all_finished.copy()
            self.agent_selection = self.agents[0]

    def _pay(self, table: np.ndarray) -> None:
        one_table.env_payoffs.call(table, self._record, self._payoffs)
        payoffs = self._payoffs.tolist()
        for agent in self.agents:
            self.rewards[agent] += (payoff := payoffs[self._seats[agent]])
            self._cumulative_rewards[agent] += payoff

    def _continue_session(self, session: Sessions, hand: Hand) -> None:
        self.finished_hands.append(hand)
        while (following := _next_hand(session, hand)) and following.is_over:
            self.previous_hand, hand = hand, following
            self.finished_hands.append(hand)
            self._pay(hand_record(hand))
        stacks = session.stacks_after(hand_record(hand), ONLY_TABLE)[0]
        one_left = np.count_nonzero(stacks) < 2
        for agent in self.agents:
            self.terminations[agent] = bool(one_left or not stacks[self._seats[agent]])
            self.truncations[agent] = following is None and not self.terminations[agent]
        if following is not None and following.actor is not None:
            self.previous_hand = hand
            self._take_up(following)
            self._give_turn(following.actor)
        elif hand is not self._hand:
            self._take_up(hand)
        self._select_next()

    def _retire(self, agent: str, action: int | None) -> None:
        if action is not None:
            raise ValueError(f"{agent} has finished, so its only valid action is None")
        self.agents.remove(agent)
        del self.terminations[agent], self.truncations[agent], self._cumulative_rewards[agent], self.infos[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._select_next()

    def _select_next(self) -> None:
        """Finished agents take their last step before play goes on."""
        for agent in self.agents:
            if self.terminations[agent] or self.truncations[agent]:
                self.agent_selection = agent
                return
        if self.agents:
            self.agent_selection = self.possible_agents[self._actor]


def _next_hand(session: Sessions, finished: Hand) -> Hand | None:
    table = copy_table(hand_record(finished))
    return opened(hand_at(finished.rules, table, [])) if session.deal_on(table, ONLY_TABLE)[0] else None


env = OmahaEnv
