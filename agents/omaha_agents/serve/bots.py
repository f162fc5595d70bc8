"""The objects that a `Host` holds. They are given no card that the seat in question has not seen."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from omaha_agents.advice.answer import advice_for, most_likely
from omaha_agents.advice.explorer import Explorer, Group
from omaha_agents.agent import Agent, blamed
from omaha_agents.bots.copying import fresh
from omaha_agents.loading import load
from omaha_agents.play.asking import listens
from omaha_agents.play.loop import play_turns
from omaha_agents.play.seating import Seats
from omaha_agents.serve.hosts import Progress
from omaha_agents.serve.moves import move_told
from omaha_env import Hand, Rules, View
from omaha_env.game.dealer import Dealer

_HINT_SAMPLES, _HINT_SECONDS = 20_000, 1
_GAMES_KEPT = 3


class SeatedBots:
    """One agent at a table, with a copy for each of its seats."""

    def __init__(self, agent: str, rules: Rules, seeds: Mapping[int, int], seconds: float) -> None:
        self._bots = {
            seat: fresh(load(agent, rules, seed, move_seconds=seconds), seed, seat) for seat, seed in seeds.items()
        }
        self._seats = Seats.of([[self._bots.get(seat) for seat in range(rules.players)]])

    def order(self, view: View) -> int:
        return int(next(play_turns(Dealer.of(view.to_hand()), self._seats)).orders[0])

    def show_end(self, views: list[View]) -> None:
        for view in views:
            if listens(bot := self._bots[view.seat]):
                with blamed(bot):
                    bot.hand_finished(view)  # type: ignore[attr-defined]


class Adviser:
    """One agent away from the table, for hints and the explorer."""

    def __init__(self, agent: str, rules: Rules, seconds: float) -> None:
        self._agent_for = lru_cache(_GAMES_KEPT)(lambda rules: load(agent, rules, move_seconds=seconds))
        self._explorer_for = lru_cache(_GAMES_KEPT)(lambda rules: Explorer(self._agent_for(rules)))
        self._first: Agent = self._agent_for(rules)

    def has_memory(self) -> bool:
        return self._first.has_memory

    def hint(self, view: View) -> dict[str, Any]:
        hand = view.to_hand()
        advice = advice_for(self._agent_for(hand.rules), hand, _HINT_SAMPLES, _HINT_SECONDS, seed=0)
        choices = [
            move_told(hand, choice.move)
            | {"share": choice.probability, "value": choice.value, "error": choice.value_standard_error}
            for choice in most_likely(advice.choices)
        ]
        figures = {"equity": advice.equity, "rivals": advice.rivals, "needs": advice.break_even}
        return figures | {"choices": choices, "notes": advice.notes}

    def explore(self, hand: Hand, only: str, hole: str, progress: Progress) -> dict[str, Any]:
        explorer = self._explorer_for(hand.rules)
        progress(0)
        view = explorer.view(hand, only, hole, progress)
        return vars(view) | {
            "moves": [move_told(hand, move) for move in view.moves],
            "seats": [each._asdict() for each in view.seats],
            "sortings": {title: list(map(_group, groups)) for title, groups in view.sortings.items()},
            "filtered": view.filtered and _group(view.filtered),
            "hand": view.hand and _group(view.hand),
        }


def _group(group: Group) -> dict[str, Any]:
    return group._asdict() | {"examples": [each._asdict() for each in group.examples]}
