"""`omaha review`."""

from pathlib import Path
from typing import Annotated

import typer

from omaha_agents.cli import outputs
from omaha_agents.cli.console import harmless, notices, working
from omaha_agents.cli.options import AGENT_HELP, JsonOption, SeedOption


def review(
    files: Annotated[list[Path], typer.Argument(help="Hand histories, or folders of them.", show_default=False)],
    player: Annotated[str | None, typer.Option(help="Whose play to review. By default the files' hero.")] = None,
    agent: Annotated[str, typer.Option(help=AGENT_HELP)] = "pretrained",
    money: Annotated[
        str | None,
        typer.Option(
            help="Which kind to review, such as EUR, play or tournament. By default the commonest real money."
        ),
    ] = None,
    top: Annotated[int, typer.Option(help="How many disputed decisions to list.")] = 10,
    below: Annotated[float, typer.Option(help="Dispute a kind of move that the agent makes less often.")] = 0.1,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a page that replays those decisions.", rich_help_panel="Output"),
    ] = None,
    overwrite: outputs.OverwriteOption = False,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """A player's results and statistics, and the decisions that an agent most disagrees with.

    Example: omaha review hands.phhs --player tight --report review.html
    """
    from omaha_agents import study
    from omaha_agents.cli.terminal.reviews import print_review

    outputs.check_outputs(report, overwrite=overwrite, agents=[agent], histories=files)
    with working("Reviewing") as progress:
        result = study.review(files, player, agent, money=money, top=top, below=below, seed=seed, progress=progress)
    outputs.show(result, print_review, as_json, report)
    if report:
        notices.print(harmless(f"Wrote {report}"), style="dim")
