"""What `omaha match` and `omaha tournament` share: options, output files, and the advice when a bot fails."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from omaha_agents.cli.console import notices, progress_bar
from omaha_agents.cli.streams import bots_on_stderr
from omaha_agents.shell import command_line

if TYPE_CHECKING:
    from omaha_agents.evaluation import MatchResult, TournamentResult
    from omaha_agents.evaluation.execution.jobs import Progress

_RAY_ADDRESS = re.compile(r"local|auto|\w+://.*|.*:\d+|[\d.]+")
_COUNTING, _BOTS, _OUTPUT, _SCALE = "Counting", "Bots", "Output", "Scale"

RawOption = Annotated[
    bool, typer.Option("--raw", help="Count plain chips on independent deals.", rich_help_panel=_COUNTING)
]
RerunsOption = Annotated[
    bool | None,
    typer.Option(
        "--reruns/--no-reruns",
        help="Also play each hand on from the flop, turn and river with other boards. Slower, but far narrower. "
        "By default on, unless a bot thinks in moves or searches.",
        show_default=False,
        rich_help_panel=_COUNTING,
    ),
]
PrecisionOption = Annotated[
    float | None,
    typer.Option(help="Play until the 95% intervals are ± this many bb/100, or --hands.", rich_help_panel=_COUNTING),
]
SessionHandsOption = Annotated[
    int | None,
    typer.Option(
        help="Play in sessions of this many hands, with fresh bots for each. For a bot with memory it is 200 by "
        "default, or less in a short match.",
        rich_help_panel=_BOTS,
    ),
]
CarryStacksOption = Annotated[
    bool, typer.Option("--carry-stacks", help="Keep stacks from hand to hand of a session.", rich_help_panel=_BOTS)
]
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
SaveHandsOption = Annotated[
    Path | None, typer.Option(metavar="FILE.phhs", help="Write every hand, by default as PHH.", rich_help_panel=_OUTPUT)
]
HandsFormatOption = Annotated[
    str | None,
    typer.Option(
        metavar="phh|pokerstars", help="Of --save-hands. Trackers import PokerStars text.", rich_help_panel=_OUTPUT
    ),
]
WorkersOption = Annotated[
    int, typer.Option(help="Processes. They change the speed, never the result.", rich_help_panel=_SCALE)
]
RayOption = Annotated[
    str | None,
    typer.Option(metavar="[ADDRESS]", help="Play on a Ray cluster, or on a local Ray.", rich_help_panel=_SCALE),
]
CheckpointOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="Keep finished work here. The same command then resumes.", rich_help_panel=_SCALE
    ),
]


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


def write_outputs(result: "MatchResult | TournamentResult", csv: Path | None, report: Path | None) -> None:
    if csv:
        from omaha_agents.evaluation import write_csv

        write_csv(result, csv)
    if report:
        from omaha_agents.evaluation.report import write_report

        write_report(result, report)


@contextlib.contextmanager
def playing(
    agents: Sequence[str],
    game: str | None,
    players: int | None,
    stacks: str | None,
    house: dict[str, Any],
    method: dict[str, Any],
) -> Iterator["Progress"]:
    """A progress bar. What bots print stays out of the result, and a bot's failure gets the command to replay it."""
    from omaha_agents.evaluation import MatchError
    from omaha_agents.loading import game_source

    try:
        with bots_on_stderr(), progress_bar("Playing") as progress:
            yield progress
    except MatchError as error:
        options = {
            "--game": game or game_source(agents),
            "--seed": error.seed,
            "--players": players,
            "--stacks": stacks,
            "--rake": house.get("rake"),
            "--rake-cap": house.get("rake_cap"),
            "--session-hands": error.session_hands,
            "--on-illegal": None if method["on_illegal"] == "raise" else method["on_illegal"],
            "--move-seconds": method["move_seconds"],
        }
        given = [word for name, value in options.items() if value is not None for word in (name, str(value))]
        words = ["omaha", "match", *error.agents, *given, *["--raw"] * method["raw"]]
        words += ["--carry-stacks"] * method["carry_stacks"]
        command = command_line([*words, "--replay-hand", error.line])
        raise ValueError(f"{error.fault}. To replay that hand:\n  {command}") from error
