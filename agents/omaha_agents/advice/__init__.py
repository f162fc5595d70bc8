"""Asking an agent what it would do: `hands` sets up the decision, and `answer` puts it to the agent.

For the figures, `weighing` reads the `ranges`, draws `deals` from them and plays those out for the `values`, all within
a `budget` of questions. The `explorer` asks about a whole range instead, by `following` it down the line.
"""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

from omaha_agents import loading
from omaha_agents.advice.answer import Advice, Choice, advice_for
from omaha_agents.advice.hands import check_undecided, described_hand, recorded_hand
from omaha_agents.bots.program import closing
from omaha_agents.policies.pretrained import PRETRAINED, pretrained_fits
from omaha_env import Hand, Rules
from omaha_env.cards import Cards
from omaha_env.checks import shown
from omaha_env.game.rules import Game

__all__ = ["Advice", "Choice", "advise"]


def advise(
    agent: Any = None,
    game: "Game | None" = None,
    *,
    hole: Cards | None = None,
    board: Cards = "",
    actions: str | Sequence[str] = "",
    hand: Hand | None = None,
    phh: str | os.PathLike[str] | None = None,
    label: str | int | None = None,
    at: int | str | None = None,
    samples: int = 100_000,
    seconds: float = 20,
    seed: int | None = 0,
) -> Advice:
    """An agent's probabilities in one spot and each move's value, beside pot odds and the equity against its ranges.

    It uses only what the actor can see. Give the spot in one of three ways: `hole`, a `hand` in play, or a `phh` file.

    Args:
        agent: Anything that `load` takes. By default "pretrained" where one fits the game, else "equity".
        game: With `hole`: a preset's name, a TOML file or `Rules`. By default a run folder's own, or else "plo".
        hole: The cards of whoever is to act after `actions`.
        board: With `hole`: the face-up cards.
        actions: With `hole`: every move since the blinds, such as "r6 c / check, pot". A spot's own may be left out.
        hand: A `Hand` in play. It is left as it is.
        phh: A hand history file.
        label: With `phh`: which of its hands. By default the first.
        at: With `phh`: a number of moves, or a street for its first decision. By default the end of the record.
        samples: Deals for the equity. More than the default also plays more of them out for the values.
        seconds: About the longest that a slow bot is asked about other hands. With 0 it is asked only about this one.
        seed: Fixes those deals.

    >>> advice = advise("call", hole="AsKsQdJd", board="Ts9s3h", actions="r6 c / pot")
    >>> str(advice.likeliest.move), round(advice.pot_odds, 3)
    ('call 12', 0.333)
    """
    if sum(way is not None for way in (hole, hand, phh)) != 1:
        raise ValueError("give the spot in exactly one way: as hole cards, as a Hand, or as a PHH file")
    if hole is None and (game is not None or board or actions):
        raise ValueError("a game, a board and actions go with hole cards; a Hand or a PHH file brings its own")
    if phh is None and (label is not None or at is not None):
        raise ValueError("a hand's label and a point in it go with a PHH file")
    if not isinstance(seconds, int | float) or not seconds >= 0:
        raise ValueError(f"seconds must be a number, 0 or more, not {shown(seconds)}")
    chip_value = 1.0
    if hole is not None:
        hand = described_hand(loading.rules_for(game, [agent]), hole, board, actions)
    elif phh is not None:
        replay = recorded_hand(phh, label, at)
        hand, chip_value = replay.hand, float(replay.unit)
    if not isinstance(hand, Hand):
        raise ValueError(f"hand must be a Hand, not {shown(hand)}; give cards as hole")
    check_undecided(hand)
    adviser = loading.load(default_agent(hand.rules) if agent is None else agent, hand.rules, seed)
    with closing([adviser] * (adviser is not agent)):
        return dataclasses.replace(advice_for(adviser, hand, samples, seconds, seed), chip_value=chip_value)


def default_agent(rules: Rules) -> str:
    return PRETRAINED if pretrained_fits(rules) else "equity"
