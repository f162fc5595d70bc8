"""What every kind of policy has: the game that it is for, and a file."""

import dataclasses
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from omaha_agents.commands import without_arguments
from omaha_agents.policies.archive import damaged, read_archive, write_archive
from omaha_env import ActionMenu, Layout, Rules

POLICY_FILE = "policy.npz"
"""Its name in a run folder."""

Player: TypeAlias = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From a batch of observations and masks to probabilities."""


class _OtherInputs(ValueError):
    pass


@dataclasses.dataclass(frozen=True, eq=False)
class StoredPolicy(ABC):
    KIND: ClassVar[str]
    FORMAT: ClassVar[int]

    rules: Rules
    menu: ActionMenu
    training: Mapping[str, Any] = dataclasses.field(default_factory=dict, kw_only=True)
    """How it was made. Play does not depend on this."""

    @abstractmethod
    def player(self, rules: Rules) -> Player:
        """For a game that has no `differences`."""

    def layout(self, rules: Rules) -> Layout:
        """Of the observations that its player needs."""
        return Layout(rules, plain=True)

    @property
    def seats(self) -> range:
        """The table sizes that it plays."""
        return range(self.rules.players, self.rules.players + 1)

    @property
    def game(self) -> str:
        """What it plays, in words."""
        return f"{self.rules.name} with {self._seats_in_words} players"

    def differences(self, rules: Rules) -> list[str]:
        """Why this policy cannot play by `rules`. Stacks, forced bets and rake may be any."""
        found = self.rules.game_differences(rules)
        found.pop("players", None)
        if rules.players not in self.seats:
            found["players"] = self._seats_in_words, rules.players
        return [f"{name} is {theirs}, not {ours}" for name, (ours, theirs) in found.items()]

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, self.KIND, self.FORMAT, self.header(), self.arrays())

    def header(self) -> dict[str, Any]:
        """All that its file holds beside the `arrays`."""
        return {
            "kind": self.KIND,
            "format": self.FORMAT,
            "rules": self.rules.to_dict(),
            "menu": {"pot_fractions": self.menu.pot_fractions, "actions": self.menu.names},
            **self._input_versions(self.rules),
            **self._header(),
            "training": without_arguments(dict(self.training)),
        }

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "StoredPolicy":
        """Read a policy file of any kind, or the policy in a run folder."""
        file = Path(path)
        if file.is_dir():
            file /= POLICY_FILE
            if not file.exists():
                raise ValueError(f"{path} holds no {POLICY_FILE}: it is no run folder, or its run has yet to save one")
        formats = {kind.KIND: kind.FORMAT for kind in StoredPolicy.__subclasses__()}
        header, arrays = read_archive(file, "policy", formats["policy"], also=formats)
        try:
            return StoredPolicy.of(header, arrays)
        except _OtherInputs as error:
            raise ValueError(f"{file} was made for another observation layout: {error}") from None
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(file, "policy", error) from None

    @staticmethod
    def of(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "StoredPolicy":
        kind = {kind.KIND: kind for kind in StoredPolicy.__subclasses__()}[header["kind"]]
        rules = Rules.from_dict(header["rules"])
        if changes := _input_changes(header, kind._input_versions(rules)):
            raise _OtherInputs("; ".join(changes))
        return kind._restored(rules, ActionMenu(rules, header["menu"]["pot_fractions"]), header, arrays)

    @property
    def _seats_in_words(self) -> str:
        return " to ".join(map(str, sorted({self.seats[0], self.seats[-1]})))

    def _header(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def arrays(self) -> Mapping[str, np.ndarray]: ...

    @classmethod
    def _input_versions(cls, rules: Rules) -> dict[str, Any]:
        """What its file records of the network's inputs. A file that says otherwise is refused."""
        return {}

    @classmethod
    @abstractmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        """It raises ValueError if the arrays make no policy."""


def _input_changes(header: Mapping[str, Any], versions: Mapping[str, Any]) -> list[str]:
    then, now = {name: header[name] for name in versions}, dict(versions)
    for each in (then, now):
        each.update(each.pop("layout", {}))
    return [
        f"{name} is {then.get(name, 'absent')} in the file and {now.get(name, 'absent')} here"
        for name in now | then
        if then.get(name) != now.get(name)
    ]
