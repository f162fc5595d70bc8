"""The table at which the player sits. The server holds all of it, so a page that is reloaded loses nothing."""

import contextlib
import itertools
import logging
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from pydantic import Field

from omaha_agents.advice.luck import expected_payoffs
from omaha_agents.reports.names import short_names
from omaha_agents.serve.catalog import Catalog, TableChoice
from omaha_agents.serve.hands import HERO, FinishedHand, SeenHand
from omaha_agents.serve.hosts import Host, NoAnswer
from omaha_agents.serve.moves import usual_moves
from omaha_env import Hand
from omaha_env.checks import printable
from omaha_env.game.display.wording import game_title
from omaha_env.limits import MAX_SEATS

_deal_ids = itertools.count()  # a hand that is left unfinished passes its number on


class Stale(Exception):
    """The table has moved on since the page last saw it, as after the first of two clicks."""


class Seating(TableChoice):
    opponents: list[str] = Field(default=[], max_length=MAX_SEATS)
    """Repeated to fill the seats."""
    adviser: str = ""


class Table:
    """The player has the first button. Every hand starts from the rules' stacks."""

    def __init__(self, catalog: Catalog, seating: Seating, rng: np.random.Generator, past: list[FinishedHand]) -> None:
        self.rules, offer = catalog.rules(seating), catalog.offer(seating)
        named, adviser = seating.opponents or offer["agents"][:1], seating.adviser or offer["adviser"]
        if len(named) >= self.rules.players:
            raise ValueError(f"you and {len(named)} opponents need more than {self.rules.players} seats")
        agents = {seat: named[(seat - 1) % len(named)] for seat in range(1, self.rules.players)}
        self._deals, choices = rng.spawn(2)
        self._hosts: dict[Host, list[int]] = {}
        for name in dict.fromkeys(named):
            seeds = {seat: int(choices.integers(2**63)) for seat, agent in agents.items() if agent == name}
            self._hosts[catalog.opponents(name, self.rules, seeds)] = list(seeds)
        self.adviser, counts = catalog.adviser(adviser, self.rules), Counter(agents.values())
        self.names = ["Hero", *(name + f"#{seat}" * (counts[name] > 1) for seat, name in agents.items())]
        fallback = offer["adviser"]
        self._explorers = [
            name if name in offer["without_memory"] else fallback for name in (adviser, *agents.values())
        ]
        self._seating = {key: offer[key] for key in ("game", "players", "stacks")}
        self._seating |= {"opponents": list(agents.values()), "adviser": adviser}
        self._past, self._played, self._totals = past, 0, np.zeros((2, self.rules.players))

    def start_hand(self) -> None:
        self._number, self._deal_id = len(self._past) + 1, next(_deal_ids)
        self._go_on(Hand(self.rules, int(self._deals.integers(2**63)), button=self._played % self.rules.players))

    def deal(self) -> None:
        """The next hand. One in which a bot has failed may be called off, and then does not count."""
        if not self._hand.is_over and not self._fault:
            raise ValueError("this hand is not over yet")
        self.start_hand()

    def move(self, text: str) -> None:
        """The player's, in the move notation."""
        if self._hand.actor != HERO:
            raise ValueError("it is not your turn")
        after = self._hand.after(text)
        if after.actions[-1].kind == "fold" and not self._hand.to_call:
            raise ValueError("there is no bet to fold to")
        self._go_on(after)

    def advance(self) -> None:
        """A bot's move."""
        if (seat := self._hand.actor) in (None, HERO):
            raise ValueError("no bot is to act")
        host, order = next(host for host, seats in self._hosts.items() if seat in seats), None
        with self._faults_of(host):
            order = host.ask("order", self._hand.view())
        if order is not None:
            self._go_on(self._hand.copy().play_orders([order]))

    def close(self) -> None:
        for host in self._hosts:
            host.close()

    def told(self) -> dict[str, Any]:
        view, (won, due) = self.seen.view, self._totals.tolist()
        return {
            "seating": self._seating,
            "title": game_title(self.rules),
            "big_blind": self.rules.big_blind,
            "is_pot_limit": self.rules.betting == "pot-limit",
            "short": short_names(self.names),
            "number": self.seen.number,
            "deal": self._deal_id,
            "hand": self.seen.replay().table | {"names": self.names},
            "actor": self._hand.actor,
            "moves": usual_moves(view.to_hand()) if view.to_act else [],
            "fault": self._fault,
            "score": {"hands": self._played, "won": won, "due": due},
        }

    def _go_on(self, hand: Hand) -> None:
        self._hand, self._fault = hand, ""
        self.seen = SeenHand(hand.view(HERO), self._number, self._seating["game"], self.names, self._explorers)
        if not hand.is_over:
            return
        due = expected_payoffs(self.seen.view)
        self._totals += hand.payoffs, due
        self._played += 1
        self._past.append(FinishedHand(self.seen, due[HERO]))
        for host, seats in self._hosts.items():
            with self._faults_of(host):
                host.ask("show_end", [hand.view(seat) for seat in seats])

    @contextlib.contextmanager
    def _faults_of(self, host: Host) -> Iterator[None]:
        """What a bot says as it fails may give its cards away, so only the terminal gets that."""
        try:
            yield
        except NoAnswer as error:
            self._fault = f"{error}."
        except ValueError as error:
            logging.getLogger("omaha_agents").warning(printable(str(error)))
            self._fault = f"{host.name} failed. The terminal has its message, which might show its cards."


class Room:
    """One table at a time, and the finished hands of all. Each change names the `version` that it was meant for."""

    def __init__(self, catalog: Catalog, seed: int | None) -> None:
        self._catalog, self._rng, self._changing = catalog, np.random.default_rng(seed), threading.Lock()
        self._table: Table | None = None
        self.past: list[FinishedHand] = []
        self.state: dict[str, Any] = {"server": secrets.token_hex(4), "version": 0, "finished": 0, "table": None}
        """It is replaced whole, so it can be read while a bot thinks. `server` tells a page of a restart."""

    def sit(self, version: int, seating: Seating) -> dict[str, Any]:
        left = self._table
        if version != self.state["version"]:
            raise Stale
        table = Table(self._catalog, seating, self._rng, self.past)
        if left:
            left.close()  # which ends the wait for a bot that hangs
        with self._changing:
            if self._table is not left:
                raise Stale
            self.close()
            table.start_hand()
            self._table = table
            return self._publish(table)

    def change(self, version: int, action: Callable[[Table], None]) -> dict[str, Any]:
        with self._changing:
            action(table := self._table_at(version))
            return self._publish(table)

    def hint(self, version: int) -> dict[str, Any]:
        table = self._table_at(version)
        if not (view := table.seen.view).to_act:
            raise ValueError("it is not your turn")
        return table.adviser.ask("hint", view) | {"agent": table.adviser.name}

    def close(self) -> None:
        if self._table:
            self._table.close()

    def _table_at(self, version: int) -> Table:
        if version != self.state["version"] or not self._table:
            raise Stale
        return self._table

    def _publish(self, table: Table) -> dict[str, Any]:
        self.state = self.state | {
            "version": self.state["version"] + 1,
            "finished": len(self.past),
            "table": table.told(),
        }
        return self.state
