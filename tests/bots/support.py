"""Bots of each kind, as users would write them."""

import sys

import numpy as np

from omaha_agents import Agent
from omaha_agents.play.loop import play_turns
from omaha_agents.play.seating import Seats
from omaha_agents.shell import command_line
from omaha_env.game.dealer import Dealer
from tests.support import ROOT


class Caller:
    def decide(self, view):
        return "call"


class OddRaiser:
    """It raises by amounts that no default menu has."""

    def decide(self, view):
        if view.raise_range and not any(move.kind in ("bet", "raise") for move in view.moves[-1:]):
            return f"raise to {min(view.raise_range[0] + 1, view.raise_range[1])}"
        return "call"


class Grudge:
    """It folds a session's first hands, and raises once it has seen ten."""

    def __init__(self):
        self.hands = 0

    def decide(self, view):
        return "pot" if self.hands >= 10 and view.raise_range else "fold" if view.to_call else "check"

    def hand_finished(self, view):
        self.hands += 1


class Moody:
    """Its first cards decide a whole session, so an interval over hands would be far too narrow."""

    bold = None

    def decide(self, view):
        self.bold = view.hole[0][1] in "cd" if self.bold is None else self.bold
        return "pot" if self.bold else "fold" if view.to_call else "check"

    def hand_finished(self, view):
        pass


class Learner(Agent):
    """It reads fields that only version 1 has."""

    observation_version = 1

    def probabilities(self, observations, masks):
        seen = self.layout.split(observations)
        raising = (seen["edge"][:, 0] > 0.2) & (seen["turn_raises"].sum(axis=(1, 2, 3)) < 1) & (masks[:, 2] > 0)
        return np.eye(self.menu.size)[np.where(raising, 2, 1)]


def named(bot):
    return f"{ROOT / 'tests' / 'bots' / 'support.py'}:{bot.__name__}"


def program(folder, on_decide, before="", after=""):
    """A program that runs `on_decide` with each such `message`, and `after` at the end of its input."""
    path = folder / "my bot.py"
    path.write_text(
        f"import json, os, sys, time\n{before}\nfor line in sys.stdin:\n    message = json.loads(line)\n"
        f"    if message['type'] == 'decide':\n        {on_decide}\n        sys.stdout.flush()\n{after}\n"
    )
    return f"exec:{command_line([sys.executable, '-S', path])}"


def played_by(bots, hand):
    """The hand at its end, which the bots are shown."""
    dealer, seats = Dealer.of(hand), Seats.of([bots])
    list(play_turns(dealer, seats))
    seats.show_ends([0], dealer.hand_at)
    return dealer.hand_at(0)
