"""The options that several commands share."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from omaha_env import Rules

AGENT_HELP = (
    "fold, call, random, maniac, tight, equity, adaptive, pretrained (or pretrained-v0, pretrained-v1), search, "
    "a policy file, a run folder, module:attribute, file.py:attribute, exec:COMMAND or sb3:FILE.zip."
)
GAME_HELP = (
    "plo, plo8, plo5, big-o, plo6, courchevel, courchevel8, flo, flo8, nlo, nlo8, the spots river-textbook, "
    "river-hi-lo and river-flush, or a TOML file of rules."
)

GameOption = Annotated[
    str | None, typer.Option("--game", "-g", help=f"{GAME_HELP} By default a run folder's own game, or else plo.")
]
StacksOption = Annotated[
    str | None,
    typer.Option(
        "--stacks",
        help='Starting chips: one number, or one for each seat, as "80 200". In the presets a big blind is 2.',
    ),
]
PlayersOption = Annotated[int | None, typer.Option("--players", help="Seats at the table.", show_default=False)]
RakeOption = Annotated[
    float | None, typer.Option("--rake", help="The house's share of each pot that sees a flop: 0.05 is 5%.")
]
RakeCapOption = Annotated[int | None, typer.Option("--rake-cap", help="The most rake in a hand, in chips.")]
SeedOption = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def seating(players: int | None, stacks: str | None) -> dict[str, Any]:
    """The fields of `Rules` that --players and --stacks change."""
    changes: dict[str, Any] = {}
    if stacks is not None:
        chips = _stacks(stacks)
        changes = {"stacks": chips[0]} if len(chips) == 1 else {"stacks": chips, "players": len(chips)}
    return changes if players is None else changes | {"players": players}


def raking(rake: float | None, rake_cap: int | None) -> dict[str, Any]:
    """The fields of `Rules` that --rake and --rake-cap change."""
    return {name: value for name, value in {"rake": rake, "rake_cap": rake_cap}.items() if value is not None}


def rules_for(
    game: str | None, players: int | None, stacks: str | None, agents: Iterable[Any], seats: int = 2, **house: Any
) -> "Rules":
    """The table that the options describe. Unless they fix its size, it grows to `seats`."""
    from omaha_agents.loading import game_for
    from omaha_env import Rules

    base, changes = game_for(game, agents), seating(players, stacks)
    rules = Rules.preset(base, **changes, **house)
    if "rake_cap" in house and not rules.rake:
        raise ValueError("--rake-cap limits a rake, and this game has none: give --rake too, such as --rake 0.05")
    return rules if "players" in changes or rules.players >= seats else Rules.preset(rules, players=seats)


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
