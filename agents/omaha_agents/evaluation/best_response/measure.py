"""`exploit`: tune the exploiter on pilot deals, then count what it wins on fresh ones."""

import copy
import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from omaha_agents.agent import Agent
from omaha_agents.bots.custom import FunctionAgent
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.program import closing
from omaha_agents.evaluation.best_response.batches import batches, first_pilot_hand, play_measured, play_pilot
from omaha_agents.evaluation.best_response.exact import exact_exploit
from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.result import ExploitResult
from omaha_agents.evaluation.best_response.values import Lessons, Valuation
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.jobs import Progress, run_in_order
from omaha_agents.evaluation.execution.method import Method
from omaha_agents.evaluation.execution.pools import Pool, Work, open_pool
from omaha_agents.evaluation.play.entrants import Entrant, enter
from omaha_agents.evaluation.play.schedule import Schedule
from omaha_agents.loading import BASELINES, game_for
from omaha_env import ActionMenu
from omaha_env.checks import flag, whole_number
from omaha_env.game.moves import RIVER
from omaha_env.game.rules import Game, as_rules

EXPLOITER = "best response"
MAX_RANGE_SIZE = 2048
MAX_PILOT_HANDS = 100_000
MAX_ACTIONS = 2500
_MOST_DEFAULT_PILOT_HANDS = 6000
_LEAST_DEFAULT_PILOT_HANDS = 200  # fewer would fit noise
_PILOT_ROUNDS = 3


def exploit(
    agent: Any,
    game: "Game | None" = None,
    hands: int | None = None,
    seed: int | None = 0,
    *,
    range_size: int | None = None,
    pilot_hands: int | None = None,
    call_rounds: int = 0,
    workers: int = 1,
    progress: Progress | None = None,
    exact: bool = False,
) -> Any:
    """What a local best response wins from `agent` heads-up: a lower bound on its exploitability, in bb/100.

    The exploiter weighs about `range_size` of the agent's possible hands at each decision, and only checks and calls
    in the first `call_rounds` betting rounds. It is tuned on `pilot_hands` other hands, by default a third of `hands`.
    `game` is by default a run folder's own, or else "plo".

    With `exact`, in a heads-up river spot, it plays no hands, and returns the true exploitability as an `ExactResult`
    in place of an `ExploitResult`.
    """
    if flag("exact", exact):
        if (hands, range_size, pilot_hands, call_rounds) != (None, None, None, 0):
            raise ValueError("an exact answer plays no hands, so it takes no hands, range size, pilot or call rounds")
        (target,) = enter([agent], rules := as_rules(game_for(game, [agent])))
        _check_stateless(target)
        with closing([target.agent]):
            return exact_exploit(target.agent, rules, progress)
    settings = Method.checked(as_rules(game_for(game, [agent])), seed, reruns=False).settings_for([], hands)
    if settings.rules.players != 2:
        raise ValueError(
            f"a best response is played heads-up, so the game needs 2 seats, not {settings.rules.players}. "
            "At a larger table, train a learned best response: "
            f"omaha train GAME --players {settings.rules.players} --against AGENT"
        )
    target = _questionable(*enter([agent], settings.rules))
    if (actions := target.agent.menu.size) > MAX_ACTIONS:
        cause = "; a bot that thinks in moves has one for each chip of a stack" * isinstance(target.agent, MoveAgent)
        raise ValueError(f"a best response takes a menu of up to {MAX_ACTIONS:,} actions, not {actions:,}{cause}")
    usual_hands, usual_range_size = _defaults(target.agent)
    hands = usual_hands if hands is None else hands
    range_size = usual_range_size if range_size is None else range_size
    label = f"{target.name} (2)" if target.name == EXPLOITER else target.name
    entrants = [target._replace(name=EXPLOITER, label=EXPLOITER), target._replace(label=label)]
    contest = Contest(entrants, (0, 1), settings, hands)
    pilot = _pilot_hands(pilot_hands, contest.most_hands)
    strategy = Strategy(
        whole_number("range_size", range_size, 1, MAX_RANGE_SIZE), whole_number("call_rounds", call_rounds, 0, RIVER)
    )
    with open_pool([target], workers) as pool:
        runner = _Runner(pool, contest.schedule, _is_slow(target), pilot + contest.most_hands, progress)
        strategy = _tuned(strategy, runner, pilot)
        for tally in runner.play(play_measured, range(contest.most_hands), strategy):
            contest.add(tally)
    played = contest.result()
    exploiter = dataclasses.replace(played.agents[0], generation=None, slow=False)
    return ExploitResult(
        dataclasses.replace(played, agents=(exploiter, played.agents[1])),
        pilot,
        strategy.range_size,
        strategy.call_rounds,
    )


def _check_stateless(target: Entrant) -> None:
    if target.agent.has_memory:
        raise ValueError(
            f"agent {target.name!r} has memory, so no best response can measure it. That asks how it would play "
            "thousands of hands that it was not dealt, and needs answers that depend on those hands alone, where this "
            "bot's depend on all that it has seen. Play it in sessions against other bots: omaha match AGENT pretrained"
        )


def _questionable(target: Entrant) -> Entrant:
    """The entrant as one that can be asked about any hand, with an action for every move that it may make."""
    _check_stateless(target)
    if not isinstance(target.agent, MoveAgent) or target.agent.rules.betting == "fixed-limit":
        return target
    agent = copy.copy(target.agent)
    agent.menu = ActionMenu(agent.rules, exact=True)
    return target._replace(agent=agent)


def _is_slow(target: Entrant) -> bool:
    return target.is_slow or isinstance(target.agent, FunctionAgent)


def _defaults(agent: Agent) -> tuple[int, int]:
    """The hands and the range size. They go by the kind of agent and not by a clock, so that a seed repeats."""
    if isinstance(agent, FunctionAgent | MoveAgent):  # it answers one decision at a time
        return 600, 32
    return 1800 if agent.name in BASELINES else 1200, 64


def _pilot_hands(asked: Any, hands: int) -> int:
    if asked is not None:
        return whole_number("pilot_hands", asked, 0, MAX_PILOT_HANDS)
    return min(hands // 3, _MOST_DEFAULT_PILOT_HANDS) if hands // 3 >= _LEAST_DEFAULT_PILOT_HANDS else 0


class _Runner:
    def __init__(
        self, pool: Pool, schedule: Schedule, is_slow: bool, total_hands: int, progress: Progress | None
    ) -> None:
        self.schedule, self._is_slow = schedule, is_slow
        self._pool, self._total_hands, self._progress, self._hands = pool, total_hands, progress, 0

    def play(self, work: Work, hands: range, strategy: Strategy) -> Iterator[Any]:
        """What `work` makes of each batch of these hands. They come in order, whichever worker is first."""
        for batch, future in run_in_order(self._pool, work, batches(self.schedule, hands, strategy, self._is_slow)):
            yield future.result()
            self._hands += len(batch.hands)
            if self._progress:
                self._progress(self._hands, self._total_hands)


def _tuned(strategy: Strategy, runner: _Runner, hands: int) -> Strategy:
    """Each round plays with what the earlier ones taught, so the values come to be those of the tuned exploiter."""
    first, lessons = first_pilot_hand(runner.schedule), list[Lessons]()
    for start, end in itertools.pairwise(first + hands * part // _PILOT_ROUNDS for part in range(_PILOT_ROUNDS + 1)):
        hasty = strategy._replace(range_size=(strategy.range_size + 1) // 2)
        lessons += itertools.chain.from_iterable(runner.play(play_pilot, range(start, end), hasty))
        strategy = strategy._replace(valuation=Valuation.fit(lessons))
    return strategy
