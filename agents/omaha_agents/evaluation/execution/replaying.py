"""Playing one hand of a match again, above all the one in which an agent failed."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.evaluation.entrants import enter, match_rules
from omaha_agents.evaluation.execution.chunks import play_in_order
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.options import MatchOptions
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.lines import Lines, Misplay, play_raw
from omaha_agents.evaluation.played import Played, PlayedTurn
from omaha_agents.evaluation.results import PlayedHand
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
    return _replay(contest, number, path)


def _replay(contest: Contest, number: int, path: list[int]) -> PlayedHand:
    schedule = dataclasses.replace(contest.schedule, keep_moves=True)  # so that the hand can be shown wherever it stops
    first = number - number // schedule.agents % schedule.sample_deals * schedule.agents
    line: Lines

    def follow(dealt: Lines) -> Played:
        nonlocal line
        line, turns = dealt, list[PlayedTurn]()
        for branch in (path + [0] * len(STREETS))[dealt.records["street"][0] :]:
            played = play_raw(line, one_round=schedule.duplicate)
            turns += played.turns
            if not line.running[0]:
                break
            line = line.branched(np.zeros(1, np.int64), np.array([branch]))
        return played._replace(turns=turns)

    def so_far() -> PlayedHand:
        return contest.played_hand(int(line.numbers[0]), line.dealer.hand_at(0))

    agents = [entrant.agent for entrant in contest.entrants]
    try:
        play_in_order(schedule, agents, np.arange(first, number + 1, schedule.agents)[:, None], follow)
    except Misplay as misplay:
        error = match_error(misplay, contest)
        error.played = so_far()
        raise error from misplay.__cause__
    return so_far()
