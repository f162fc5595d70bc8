"""`exploit`: tune the exploiter on pilot deals, then count what it wins on fresh ones."""

import copy
import dataclasses
from functools import partial
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.belief.readers import ObservationReader, reader_for
from omaha_agents.bots.custom import FunctionAgent
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.program import closing
from omaha_agents.evaluation.best_response.batches import play_measured
from omaha_agents.evaluation.best_response.exact import exact_exploit
from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.findings.audit import Audit
from omaha_agents.evaluation.best_response.findings.leaks import largest_leaks
from omaha_agents.evaluation.best_response.findings.sources import Sources
from omaha_agents.evaluation.best_response.result import ExploitResult
from omaha_agents.evaluation.best_response.tuning import Runner, covering_interval, tuned
from omaha_agents.evaluation.execution.contest import Contest, run_job
from omaha_agents.evaluation.execution.jobs import Progress
from omaha_agents.evaluation.execution.method import Method
from omaha_agents.evaluation.execution.pools import open_pool
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.play.entrants import Entrant, enter
from omaha_agents.evaluation.play.schedule import Log
from omaha_agents.evaluation.results import PlayedHand, Rate
from omaha_agents.loading import BASELINES, game_for
from omaha_env import ActionMenu
from omaha_env.checks import flag, seed_number, whole_number
from omaha_env.game.moves import RIVER
from omaha_env.game.rules import Game, as_rules

EXPLOITER = "best response"
MAX_RANGE_SIZE = 2048
MAX_PILOT_HANDS = 100_000
MAX_TUNINGS = 100
MAX_ACTIONS = 2500
_MOST_DEFAULT_PILOT_HANDS = 6000
_LEAST_DEFAULT_PILOT_HANDS = 200  # fewer would fit noise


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
    tunings: int = 1,
) -> Any:
    """What a local best response wins from `agent` heads-up: a lower bound on its exploitability, in bb/100.

    The exploiter weighs about `range_size` of the agent's possible hands at each decision, and only checks and calls
    in the first `call_rounds` betting rounds. It is tuned on `pilot_hands` other hands, by default a third of `hands`.
    Several `tunings` share the hands among that many exploiters, each with pilot hands of its own, and the interval
    then covers the tuning. `game` is by default a run folder's own, or else "plo".

    With `exact`, in a heads-up river spot, it plays no hands, and returns the true exploitability as an `ExactResult`
    in place of an `ExploitResult`.
    """
    if flag("exact", exact):
        if (hands, range_size, pilot_hands, call_rounds, tunings) != (None, None, None, 0, 1):
            raise ValueError(
                "an exact answer plays no hands, so it takes no hands, range size, pilot, tunings or call rounds"
            )
        (target,) = enter([agent], rules := as_rules(game_for(game, [agent])), seed=seed_number(seed))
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
    target = _questionable(*enter([agent], settings.rules, seed=settings.seed))
    if (actions := target.agent.menu.size) > MAX_ACTIONS:
        cause = "; a bot that thinks in moves has one for each chip of a stack" * isinstance(target.agent, MoveAgent)
        raise ValueError(f"a best response takes a menu of up to {MAX_ACTIONS:,} actions, not {actions:,}{cause}")
    usual_hands, usual_range_size = _defaults(target.agent)
    hands = usual_hands if hands is None else hands
    range_size = usual_range_size if range_size is None else range_size
    label = f"{target.name} (2)" if target.name == EXPLOITER else target.name
    entrants = [target._replace(name=EXPLOITER, label=EXPLOITER), target._replace(label=label)]
    tunings = whole_number("tunings", tunings, 1, MAX_TUNINGS)
    each = 2 * -(-whole_number("hands", hands, 1, MAX_HANDS) // (2 * tunings))
    contest = Contest(entrants, (0, 1), settings, each * tunings)
    strategy = Strategy(
        whole_number("range_size", range_size, 1, MAX_RANGE_SIZE), whole_number("call_rounds", call_rounds, 0, RIVER)
    )
    pilot = _pilot_hands(pilot_hands, contest.most_hands, tunings)
    with open_pool([target], workers) as pool:
        total = pilot * tunings + contest.most_hands * (2 if settings.rules.rake else 1)
        runner = Runner(pool, contest.schedule, _batch_hands(target), total, progress)
        return _measured(contest, runner, strategy, pilot, tunings)


def _measured(contest: Contest, runner: Runner, untuned: Strategy, pilot: int, tunings: int) -> ExploitResult:
    sources, audit, rates, each = Sources(), Audit(), [], contest.most_hands // tunings
    for tuning in range(tunings):
        strategy, hands, won = tuned(untuned, runner, pilot, tuning), range(tuning * each, (tuning + 1) * each), 0.0
        for tally, more_sources, more_audit in runner.play(play_measured, hands, strategy):
            contest.add(tally)
            sources.add(more_sources)
            audit.add(more_audit)
            won += 2 * tally.winnings.samples * float(tally.winnings.mean[0])
        rates.append(100 * won / each)
    played, settings = contest.result(), contest.settings
    exploiter, agent = (dataclasses.replace(each, ci95=covering_interval(rates, each.ci95)) for each in played.agents)
    result = ExploitResult(
        dataclasses.replace(played, agents=(dataclasses.replace(exploiter, generation=None, slow=False), agent)),
        pilot,
        untuned.range_size,
        untuned.call_rounds,
        tuple(rates),
        _own_rake(Contest(contest.entrants[1:], (0, 0), settings, played.hands), runner)
        if settings.rules.rake
        else None,
        sources.by_street(),
        sources.by_showdown(),
        sources.by_line(),
    )
    return dataclasses.replace(result, leaks=largest_leaks(audit, sources, result.gain, partial(_example, contest)))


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


def _batch_hands(target: Entrant) -> int:
    """More at once are quicker. Fewer let workers share a slow agent's hands, and show progress."""
    if target.is_slow or isinstance(target.agent, FunctionAgent):
        return 64
    return 256 if isinstance(reader_for(target.agent), ObservationReader) else 1024


def _defaults(agent: Agent) -> tuple[int, int]:
    """The hands and the range size. They go by the kind of agent and not by a clock, so that a seed repeats."""
    if isinstance(agent, FunctionAgent | MoveAgent):  # it answers one decision at a time
        return 600, 32
    return 1800 if agent.name in BASELINES else 1200, 64


def _pilot_hands(asked: Any, hands: int, tunings: int) -> int:
    """For each tuning."""
    if asked is not None:
        if not whole_number("pilot_hands", asked, 0, MAX_PILOT_HANDS) and tunings > 1:
            raise ValueError(f"{tunings} tunings need pilot hands: with none, every exploiter is the same")
        return int(asked)
    if hands // 3 < _LEAST_DEFAULT_PILOT_HANDS:
        return _LEAST_DEFAULT_PILOT_HANDS * (tunings > 1)
    return min(hands // 3, _MOST_DEFAULT_PILOT_HANDS)


def _own_rake(contest: Contest, runner: Runner) -> Rate:
    """What a seat pays when the agent plays itself, which not even an equilibrium wins back."""
    for outcome in runner.run(run_job, contest.jobs()):
        contest.add(outcome.tally)
    paid = [(each.rake.bb_per_100, each.rake.ci95) for each in contest.result().agents if each.rake]
    return Rate(*np.mean(paid, axis=0).tolist())


def _example(contest: Contest, log: Log) -> PlayedHand:
    (hand,) = contest.schedule.replay([log])
    return PlayedHand(
        log.number + 1, sum(pot.amount for pot in hand.pots) + hand.rake, contest.labels(log.number), hand
    )
