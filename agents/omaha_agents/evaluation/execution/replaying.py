"""Playing one hand of a match again, above all the one in which an agent failed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.evaluation.execution.contest import Contest, checked_settings
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.play.entrants import enter, match_rules
from omaha_agents.evaluation.play.lines import Lines, Misplay
from omaha_agents.evaluation.results import PlayedHand
from omaha_env import Hand
from omaha_env.checks import shown, whole_number
from omaha_env.game.cards import CARD_NAMES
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
    played: PlayedHand | None = None
    """From `replay_hand`: the hand, waiting for the decision that failed."""


def match_error(misplay: Misplay, contest: Contest) -> MatchError:
    message, number, path = misplay.args
    line = ".".join(map(str, [number + 1, *np.trim_zeros(path, "b")]))
    names, settings = [entrant.name for entrant in contest.entrants], contest.settings
    where = f"a rerun of hand {number + 1}" if any(path) else f"hand {number + 1}"
    fault = f"{message}, in {where} of {' against '.join(names)} with seed {settings.seed}"
    error = MatchError(
        f"{fault}. To replay that hand: omaha_agents.evaluation.replay_hand(agents, game, {line!r}, "
        f"seed={settings.seed}, players={settings.rules.players}, raw={settings.raw})"
    )
    error.fault, error.line, error.names, error.seed = fault, line, names, settings.seed
    error.agents = [entrant.agent.generation or entrant.name for entrant in contest.entrants]
    return error


def replay_hand(
    agents: Sequence[Any] | Mapping[str, Any],
    game: "Game | None",
    hand: int | str,
    seed: int = 0,
    *,
    players: int | None = None,
    raw: bool = False,
) -> PlayedHand:
    """Play just one hand of the match that has these settings, asking for one decision at a time.

    `hand` is its number, from 1, or a `MatchError`'s `line`. If an agent fails again, the error has the hand.
    """
    if not _LINE_NAME.fullmatch(str(hand)):
        raise ValueError(f"a hand is named by its number, such as 37, or 37.2.1 for a rerun, not {shown(hand)}")
    number, *path = map(int, str(hand).split("."))
    number = whole_number("the hand's number", number, 1, MAX_HANDS) - 1
    if raw and path:
        raise ValueError(f"{hand} names a rerun, and a raw match has none")
    settings = checked_settings(match_rules(game, players, agents), seed, raw, None)
    entrants, menu = enter(agents, settings.rules)
    contest = Contest(entrants, range(len(entrants)), menu, settings, None)

    lines, actions = Lines.dealt(contest.schedule, np.array([number])), list[int]()
    try:
        for branch in path + [0] * (len(STREETS) - len(path)):
            for turn, _ in lines.play([entrant.agent for entrant in entrants], one_round=not raw):
                actions.append(int(turn.actions[0]))
            if not lines.running[0]:
                break
            lines = lines.branched(np.zeros(1, np.int64), np.array([branch]))
    except Misplay as misplay:
        error = match_error(misplay, contest)
        error.played = _as_played(contest, lines, actions)
        raise error from misplay.__cause__
    return _as_played(contest, lines, actions)


def _as_played(contest: Contest, line: Lines, actions: Sequence[int]) -> PlayedHand:
    number = int(line.numbers[0])
    dealt = next(line.schedule.replay([(number, ())]))
    board = [CARD_NAMES[card] for card in line.records["board"][0]]
    hand = Hand(dealt.rules, button=dealt.button, holes=dealt.holes, board=board)
    for action in actions:
        line.schedule.menu.play(hand, action)
    pot = sum(pot.amount for pot in hand.pots) or hand.pot
    return PlayedHand(number + 1, pot, contest.labels(number), hand)
