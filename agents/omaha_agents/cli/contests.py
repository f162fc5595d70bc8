"""What `omaha match` and `omaha tournament` share: options, and the advice when a bot fails."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from omaha_agents.cli.console import notices, working
from omaha_agents.cli.options import TableOptions
from omaha_agents.shell import command_line

if TYPE_CHECKING:
    from omaha_agents.evaluation import MatchResult
    from omaha_env import Rules

_RAY_ADDRESS = re.compile(r"local|auto|\w+://.*|.*:\d+|[\d.]+")
_COUNTING, _BOTS, _OUTPUT, _SCALE = "Counting", "Bots", "Output", "Scale"

OnIllegalOption = Annotated[
    str,
    typer.Option(
        metavar="raise|check-or-fold", help="Stop at an illegal move, or count it and play on.", rich_help_panel=_BOTS
    ),
]
MoveSecondsOption = Annotated[
    float | None,
    typer.Option(help="The time limit for an answer of exec:COMMAND: 10 by default.", rich_help_panel=_BOTS),
]
CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE.csv", help="Write a row for each agent.", rich_help_panel=_OUTPUT)
]
ReportOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", help="Write a page with charts and the largest pots.", rich_help_panel=_OUTPUT),
]
WorkersOption = Annotated[
    int, typer.Option(help="Processes. They change the speed, never the result.", rich_help_panel=_SCALE)
]


@dataclasses.dataclass(frozen=True)
class MethodOptions:
    """How hands are played and counted. These and the next are keywords of `match` and `tournament`."""

    raw: Annotated[
        bool, typer.Option("--raw", help="Count plain chips on independent deals.", rich_help_panel=_COUNTING)
    ] = False
    reruns: Annotated[
        bool | None,
        typer.Option(
            help="Also play each hand on from the flop, turn and river with other boards. Slower, but far narrower. "
            "By default on, unless a bot thinks in moves, searches, or is an exploiter or OpenSpiel's.",
            show_default=False,
            rich_help_panel=_COUNTING,
        ),
    ] = None
    precision: Annotated[
        float | None,
        typer.Option(
            help="Play until the 95% intervals are ± this many bb/100, or --hands.", rich_help_panel=_COUNTING
        ),
    ] = None
    session_hands: Annotated[
        int | None,
        typer.Option(
            help="Play in sessions of this many hands, with fresh bots for each. For a bot with memory it is 200 by "
            "default, or less in a short match.",
            rich_help_panel=_BOTS,
        ),
    ] = None
    carry_stacks: Annotated[
        bool, typer.Option("--carry-stacks", help="Keep stacks from hand to hand of a session.", rich_help_panel=_BOTS)
    ] = False
    on_illegal: OnIllegalOption = "raise"
    move_seconds: MoveSecondsOption = None

    def for_one_hand(self) -> dict[str, Any]:
        """The keywords of `replay_hand`."""
        return {name: value for name, value in vars(self).items() if name not in ("reruns", "precision")}


@dataclasses.dataclass(frozen=True)
class ScaleOptions:
    """Where hands are played, and kept."""

    workers: WorkersOption = 1
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Play on a Ray cluster, or on a local Ray.", rich_help_panel=_SCALE),
    ] = None
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Keep finished work here, and play only what it lacks.", rich_help_panel=_SCALE
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return vars(self) | {"ray": self.ray or False}


class RayCommand(TyperCommand):
    """Lets `--ray` stand without its address, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = itertools.pairwise([*args, ""])
        words = [
            "--ray=local" if word == "--ray" and not _RAY_ADDRESS.fullmatch(then) else word for word, then in pairs
        ]
        return super().parse_args(ctx, words)


def note_missed_precision(matches: "Sequence[MatchResult]") -> None:
    wanted, widest = matches[0].settings.precision, max(agent.ci95 for match in matches for agent in match.agents)
    if wanted is not None and widest > wanted:
        notices.print(f"Stopped at --hands with an interval of ± {widest:.3g}, short of ± {wanted:g}.", style="yellow")


def game_of(game: str | None, table: TableOptions, agents: Sequence[str], seats: int = 2) -> "Rules | str | None":
    """A match seats the players itself, and a checkpoint may name the game, so --players alone makes no rules."""
    return table.rules(game, agents, seats) if table.changes().keys() - {"players"} else game


@contextlib.contextmanager
def playing(
    agents: Sequence[str], game: str | None, table: TableOptions, method: MethodOptions, checkpoint: Path | None
) -> Iterator[Callable[[float, float | None], None]]:
    """As `working`, and a bot's failure gets the command to replay it."""
    from omaha_agents.evaluation import MatchError
    from omaha_agents.loading import game_source

    try:
        with working("Playing") as progress:
            yield progress
    except MatchError as error:
        from omaha_agents.reports.reproducing import option_words

        # Where no game is named, a checkpoint has the say.
        options = {"checkpoint": checkpoint} if checkpoint and not game else {"game": game or game_source(agents)}
        options |= {
            "seed": error.seed,
            **{name.replace("_", "-"): value for name, value in vars(table).items()},
            "session-hands": error.session_hands,
            "on-illegal": method.on_illegal,
            "move-seconds": method.move_seconds,
            "raw": method.raw,
            "carry-stacks": method.carry_stacks,
            "replay-hand": error.line,
        }
        command = command_line(["omaha", "match", *error.agents, *option_words(options)])
        raise ValueError(f"{error.fault}. To replay that hand:\n  {command}") from error
