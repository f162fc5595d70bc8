"""The options that several commands share."""

import dataclasses
import functools
import inspect
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from omaha_env import Rules

AGENT_HELP = (
    "fold, call, random, maniac, tight, equity, adaptive, pretrained (or pretrained-v0 to -v2), search, "
    "a policy file, a run folder, module:attribute, file.py:attribute, exec:COMMAND, "
    "FILE.onnx, sb3:FILE.zip, exploiter:FILE,AGENT or mix:AGENT@70+AGENT@30."
)
GAME_HELP = (
    "plo, plo8, plo5, big-o, plo6, courchevel, courchevel8, flo, flo8, nlo, nlo8, the spots small-turn, small-flop, "
    "small-hi-lo, small-three, river-textbook, river-hi-lo and river-flush, or a TOML file of rules."
)

GameOption = Annotated[
    str | None, typer.Option("--game", "-g", help=f"{GAME_HELP} By default a run folder's own game, or else plo.")
]
SeedOption = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@dataclasses.dataclass(frozen=True)
class TableOptions:
    """What changes a game's rules."""

    players: Annotated[int | None, typer.Option(help="Seats at the table.", show_default=False)] = None
    stacks: Annotated[
        str | None,
        typer.Option(
            help='Starting chips: one number, or one for each seat, as "80 200". In the presets a big blind is 2.'
        ),
    ] = None
    rake: Annotated[float | None, typer.Option(help="The house's share of each pot that sees a flop: 0.05 is 5%.")] = (
        None
    )
    rake_cap: Annotated[int | None, typer.Option(help="The most rake in a hand, in chips.")] = None

    def changes(self) -> dict[str, Any]:
        """As fields of `Rules`."""
        changes = {name: value for name, value in vars(self).items() if value is not None}
        if self.stacks is None:
            return changes
        chips = _stacks(self.stacks)
        if len(chips) == 1:
            return changes | {"stacks": chips[0]}
        return {"players": len(chips)} | changes | {"stacks": chips}

    def rules(self, game: str | None, agents: Iterable[Any], seats: int = 2) -> "Rules":
        """Unless the options fix the table's size, it grows to `seats`."""
        from omaha_agents.loading import game_for
        from omaha_env import Rules

        base, changes = game_for(game, agents), self.changes()
        rules = Rules.preset(base, **changes)
        if self.rake_cap is not None and not rules.rake:
            raise ValueError("--rake-cap limits a rake, and this game has none: give --rake too, such as --rake 0.05")
        return rules if "players" in changes or rules.players >= seats else Rules.preset(rules, players=seats)


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer wants a parameter for each option. This lets one whose type is a dataclass stand for all its fields."""
    groups, flat = {}, list[inspect.Parameter]()
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(group := parameter.annotation, type) and dataclasses.is_dataclass(group):
            groups[name] = group
            flat += inspect.signature(group).parameters.values()
        else:
            flat.append(parameter)

    @functools.wraps(command)
    def grouped(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in dataclasses.fields(group)})
        command(**given)

    grouped.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])  # type: ignore[attr-defined]
    return grouped


def _stacks(text: str) -> list[int]:
    if re.search(r"\d,\d{3}\b", text):
        raise ValueError(f"a comma in --stacks {text} could mark thousands or seats: use only spaces, between seats")
    if re.fullmatch(r"\s*\d+,(\d|0\d)\s*", text):
        raise ValueError(
            f"a comma in --stacks {text} could mark decimals or seats: chips are whole, and spaces part seats"
        )
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() for word in words):
        raise ValueError(f'--stacks takes whole chips, such as 100 or "80 200", not {text!r}')
    return list(map(int, words))
