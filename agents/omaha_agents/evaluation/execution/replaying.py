"""Playing one hand of a match again, above all the one in which an agent failed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.evaluation.entrants import enter, match_rules
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.options import MatchOptions
from omaha_agents.evaluation.execution.sessions import Session
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.lines import Lines, Misplay, at_table
from omaha_agents.evaluation.results import PlayedHand
from omaha_agents.play.seating import seeded
from omaha_env.checks import shown, whole_number
from omaha_env.game.moves import STREETS
from omaha_env.game.rules import Game

_LINE_NAME = re.compile(r"[0-9]{1,20}(\.[0-9]{1,3}){0,3}")


class MatchError(AgentError):
    """An agent failed in a hand of a match."""

    fault: str
    """Who failed, how, and in which hand."""
    line: str
    """The hand's number, followed in a rerun by its branch on each street, as in "37.2.1"."""
    names: list[str]
    """The agents of that match, in order."""
    agents: list[str]
    """The same, but a shipped policy is named by its generation."""
    seed: int
    """That match's."""
    session_hands: int | None = None
    """Likewise."""
    played: PlayedHand | None = None
    """From `replay_hand`: the hand, waiting for the decision that failed."""


def match_error(misplay: Misplay, contest: Contest) -> MatchError:
    message, number, path = misplay.args
    line = ".".join(map(str, [number + 1, *np.trim_zeros(path, "b")]))
    names, settings = [entrant.name for entrant in contest.entrants], contest.settings
    where = f"a rerun of hand {number + 1}" if any(path) else f"hand {number + 1}"
    fault = f"{message}, in {where} of {' against '.join(names)} with seed {settings.seed}"
    unusual: dict[str, Any] = {"session_hands": settings.session_hands, "carry_stacks": settings.carry_stacks}
    unusual |= {"on_illegal": settings.on_illegal} if settings.on_illegal != "raise" else {}
    options = "".join(f", {name}={value!r}" for name, value in unusual.items() if value)
    error = MatchError(
        f"{fault}. To replay that hand: omaha_agents.evaluation.replay_hand(agents, game, {line!r}, "
        f"seed={settings.seed}, players={settings.rules.players}, raw={settings.raw}{options})"
    )
    error.fault, error.line, error.names, error.seed = fault, line, names, settings.seed
    error.agents = [entrant.agent.generation or entrant.name for entrant in contest.entrants]
    error.session_hands = settings.session_hands
    return error


def replay_hand(
    agents: Sequence[Any] | Mapping[str, Any],
    game: "Game | None",
    hand: int | str,
    seed: int = 0,
    *,
    players: int | None = None,
    raw: bool = False,
    session_hands: int | None = None,
    carry_stacks: bool = False,
    on_illegal: str = "raise",
    move_seconds: float | None = None,
) -> PlayedHand:
    """Play just one hand of the match that has these settings, asking for one decision at a time.

    `hand` is its number, from 1, or a `MatchError`'s `line`. If an agent fails again, the error has the hand. In
    sessions, the hands that led up to it are played first.
    """
    if not _LINE_NAME.fullmatch(str(hand)):
        raise ValueError(f"a hand is named by its number, such as 37, or 37.2.1 for a rerun, not {shown(hand)}")
    number, *path = map(int, str(hand).split("."))
    number = whole_number("the hand's number", number, 1, MAX_HANDS) - 1
    if raw and path:
        raise ValueError(f"{hand} names a rerun, and a raw match has none")
    rules = match_rules(game, players, agents)
    options = MatchOptions.checked(rules, seed, raw, None, None, session_hands, carry_stacks, on_illegal)
    entrants = enter(agents, rules, move_seconds=move_seconds, seed=options.seed)
    contest = Contest(entrants, range(len(entrants)), options.settings_for(entrants, None), None)
    if contest.schedule.session_hands and path:
        raise ValueError(f"{hand} names a rerun, and sessions have none")
    replay, loaded = _Replay(contest, path), [entrant.agent for entrant in entrants]
    try:
        with seeded(loaded, contest.schedule.rng("agents", number)):
            if contest.schedule.session_hands:
                replay.play_session(loaded, number)
            else:
                with at_table(contest.schedule, loaded) as (bots, seating):
                    replay.play(Lines.dealt(contest.schedule, np.array([number]), seating=seating), bots)
    except Misplay as misplay:
        error = match_error(misplay, contest)
        error.played = replay.played()
        raise error from misplay.__cause__
    return replay.played()


class _Replay:
    """Follows one line of a hand, so that it can be shown wherever it stops."""

    def __init__(self, contest: Contest, path: list[int]) -> None:
        self._contest, self._path = contest, path
        self._lines: Lines
        self._orders: list[int] = []

    def play(self, lines: Lines, agents: Sequence[Agent]) -> None:
        self._lines, self._orders = lines, []
        for branch in (self._path + [0] * len(STREETS))[lines.records["street"][0] :]:
            for turn, _ in self._lines.play(agents, one_round=lines.schedule.duplicate):
                self._orders.append(int(turn.orders[0]))
            if not self._lines.running[0]:
                return
            self._lines = self._lines.branched(np.zeros(1, np.int64), np.array([branch]))

    def play_session(self, agents: Sequence[Agent], number: int) -> None:
        schedule = self._contest.schedule
        earlier = number // schedule.agents % schedule.sample_deals
        with Session(schedule, agents, np.array([number - earlier * schedule.agents])) as session:
            for _ in range(earlier + 1):
                self.play(session.deal(), session.agents)
                session.finish(self._lines.records, [self._orders])

    def played(self) -> PlayedHand:
        number, hand = int(self._lines.numbers[0]), self._lines.dealer.hand_after(0, self._orders)
        pot = sum(pot.amount for pot in hand.pots) + hand.rake or hand.pot
        return PlayedHand(number + 1, pot, self._contest.labels(number), hand)
