"""A checkpoint's `settings.json`: how it plays, every agent that it has known, and the matches that it has begun."""

import copy
import dataclasses
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omaha_agents.commands import public_name
from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.fingerprint import fingerprint, is_other_search, is_same_agent
from omaha_agents.evaluation.execution.options import DEFAULT_HANDS, MatchOptions
from omaha_agents.evaluation.execution.sealed import digest, read_sealed, write_sealed
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.results import Settings
from omaha_agents.policies.pretrained import FIRST_GENERATION, newest_generation
from omaha_env import Rules
from omaha_env.checks import shown, whole_number
from omaha_env.game.rules import Game

_SETTINGS_FILE = "settings.json"
_METHODS = "reruns and sessions by match"
_AFRESH = "or name another folder to start afresh"

Lineup = tuple[int, ...]


class CheckpointRecord:
    """An agent's *number* is its place in the record, which names its chunks and seeds its matches.

    A tournament's record `grows`: a new or changed agent gets the next number. A match's refuses one.
    Without a folder it keeps nothing, and the numbers are the agents' places.
    """

    def __init__(self, folder: str | os.PathLike[str] | None, grows: bool) -> None:
        self.folder, self._is_kept, self._grows = Path(folder or ""), folder is not None, grows
        exists = self._is_kept and os.path.exists(self.folder / _SETTINGS_FILE)  # noqa: PTH110 (it never raises)
        self._found = found = read_sealed(self.folder / _SETTINGS_FILE) if exists else {}
        self._begun_with: dict[str, Any] = found.get("settings", {})
        self.is_first_release = bool(found) and "pretrained" not in found
        self.pretrained: str | None = found.get("pretrained", FIRST_GENERATION) if found else None
        """What that name meant at the start."""
        self.one_menu: str | None = self._begun_with["actions"] if self.is_first_release else None
        # Releases 0.1 and 0.2 kept programs' whole commands.
        self._names = list(map(public_name, self._begun_with.get("agents", ())))
        self._prints: list[dict[str, Any]] = copy.deepcopy(found.get("fingerprints", []))
        lineups = list(map(tuple, self._begun_with.get("line-ups", ())))
        alike = [[self._begun_with.get(name) for name in ("reruns", "session_hands")]] * len(lineups)
        self._methods: dict[Lineup, list[Any]] = dict(
            zip(lineups, self._begun_with.get(_METHODS) or alike, strict=True)
        )
        self.numbers: list[int] = []
        """By entrant."""
        self.retired: set[int] = set()
        """The entrants that are `search`, and whose results are those of an earlier release's."""

    @property
    def lineups(self) -> list[Lineup]:
        return list(self._methods)

    def game(self, given: "Game | None") -> "Game | None":
        """By default its own, which a new agent must not change."""
        return Rules.from_dict(self._begun_with["rules"]) if given is None and self._found else given

    def enrol(self, entrants: Sequence[Entrant], options: MatchOptions, hands: Any) -> list[int]:
        """Check the options, and find each entrant's number. Nothing is written yet."""
        self.numbers = list(range(len(entrants)))
        if not self._is_kept:
            return self.numbers
        prints = list(map(fingerprint, entrants))
        if not self._found:
            self._names, self._prints = [entrant.name for entrant in entrants], prints
            return self.numbers
        self._check_options(options)
        if not self._grows:
            self._check_same("agents", self._names, [entrant.name for entrant in entrants])
        found, most = self._known(entrants, prints, with_retired=True), self._begun_with["hands"]
        has_more_hands = whole_number("hands", DEFAULT_HANDS if hands is None else hands, 1, MAX_HANDS) > most
        if self._grows and (None in found or has_more_hands):
            found = self._known(entrants, prints, with_retired=False)
        for place, (entrant, number, now) in enumerate(zip(entrants, found, prints, strict=True)):
            self.numbers[place] = number = self._add(entrant, now, found) if number is None else number
            if is_other_search(self._prints[number], now):
                self.retired.add(place)
            elif "content" in now:
                self._prints[number].setdefault("content", now["content"])  # which releases 0.1 and 0.2 did not keep
        return self.numbers

    def settings_for(self, lineup: Lineup, options: MatchOptions, entrants: Sequence[Entrant], hands: Any) -> Settings:
        """Those of one match. The usual length of a session goes by the hands, so it stays what it first was."""
        settings = options.settings_for(entrants, hands)
        if settings.session_hands and options.session_hands is None:
            alike = (length for other, (_, length) in self._methods.items() if len(other) == len(lineup))
            settings = dataclasses.replace(settings, session_hands=next(filter(None, alike), settings.session_hands))
        method = [settings.reruns, settings.session_hands]
        then = self._methods.setdefault(lineup, method)
        self._check_same("session_hands", then[1], method[1])
        self._check_same("reruns", then[0], method[0])
        return settings

    def save(self, settings: Settings, contests: Sequence[Contest]) -> None:
        """Before any chunk is played."""
        if not self._found:
            self._make_folder()
        if not os.access(self.folder, os.W_OK):
            raise PermissionError(f"cannot write to the checkpoint folder {self.folder}")
        first = {"settings": settings.to_dict() | {"hands": contests[0].most_hands}}
        saved = self._found or first | {"pretrained": newest_generation(settings.rules)}
        grown = {"agents": self._names, "line-ups": list(map(list, self._methods)), _METHODS: [*self._methods.values()]}
        saved = saved | {"settings": saved["settings"] | grown, "fingerprints": self._prints}
        self._identity = self._found.get("identity") or digest(self._found or saved)[:16]
        if saved != self._found:  # the chunks are marked with a digest of the first record, which must stay
            write_sealed(self.folder / _SETTINGS_FILE, saved | {"identity": self._identity} if self._found else saved)

    def identity(self, places: Sequence[int]) -> str:
        """Of the checkpoint and of these entrants. Two copies of a folder may give a later number to two agents."""
        return " ".join(
            [self._identity, *filter(None, (self._prints[self.numbers[at]].get("joined") for at in places))]
        )

    def first_hands(self, places: Sequence[int]) -> int:
        """How many the first release played in the match of these entrants."""
        is_new = any("format" in self._prints[self.numbers[place]] for place in places)
        return 0 if is_new else -(-self._begun_with["hands"] // len(places)) * len(places)

    def _known(self, entrants: Sequence[Entrant], prints: list[dict[str, Any]], with_retired: bool) -> list[int | None]:
        found: list[int | None] = []
        for place, (entrant, now) in enumerate(zip(entrants, prints, strict=True)):
            free = [at for at, name in enumerate(self._names) if name == entrant.name and at not in found]
            free = free if self._grows else [place]
            retired = [at for at in free if is_other_search(self._prints[at], now)]
            same = (at for at in free if at not in retired and is_same_agent(self._prints[at], now, entrant))
            found.append(next(same, retired[0] if retired and with_retired else None))
        return found

    def _add(self, entrant: Entrant, now: dict[str, Any], found: list[int | None]) -> int:
        change = f"agent {entrant.name!r} has changed since the checkpoint in {self.folder} was begun"
        if not self._grows:
            raise ValueError(f"{change}: restore it, {_AFRESH}")
        if any(name == entrant.name and at not in found for at, name in enumerate(self._begun_with["agents"])):
            logging.getLogger("omaha_agents").warning("%s, so its matches are played again", change)
        self._names.append(entrant.name)
        self._prints.append(now | {"joined": digest([entrant.name, now])[:16]})
        return len(self._names) - 1

    def _check_options(self, options: MatchOptions) -> None:
        then = {"carry_stacks": False, "on_illegal": "raise"} | self._begun_with
        self._check_same("game", then["game"], options.rules.name)
        for name, (old, new) in Rules.from_dict(self._begun_with["rules"]).differences(options.rules).items():
            self._check_same(name, old, new)
        for name in ("seed", "raw", "carry_stacks", "on_illegal"):
            self._check_same(name, then[name], getattr(options, name))

    def _check_same(self, name: str, old: Any, new: Any) -> None:
        if old != new:
            raise ValueError(
                f"the checkpoint in {self.folder} was played with {name} {shown(old)}, not {shown(new)}: "
                f"give the same settings, {_AFRESH}"
            )

    def _make_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(error.errno, f"cannot make the checkpoint folder {self.folder}: {error.strerror}") from None
        if any(not path.name.startswith(".") for path in self.folder.iterdir()):
            raise ValueError(f"{self.folder} holds other files, and no checkpoint: name a new or an empty folder")
