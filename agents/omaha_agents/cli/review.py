"""`omaha review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from omaha_agents.cli import outputs
from omaha_agents.cli.console import harmless, new_table, notices, out, print_json, progress_bar
from omaha_agents.cli.options import AGENT_HELP, JsonOption, SeedOption
from omaha_agents.cli.streams import bots_on_stderr
from omaha_agents.cli.table.cards import cards_text

if TYPE_CHECKING:
    from omaha_agents.study.result import Disagreement, Review, Winnings

_HANDS_NAMED = _OPTIONS_SHOWN = 3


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
    import omaha_agents.study

    outputs.check_outputs(report, overwrite=overwrite, agents=[agent], histories=files)
    with bots_on_stderr(), progress_bar("Reviewing") as advance:
        result = omaha_agents.study.review(
            files, player, agent, money=money, top=top, below=below, seed=seed, progress=advance
        )
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            _print_results(result)
            _print_judgement(result)
    finally:  # a closed pipe must not cost the page
        if report:
            result.write_report(report)
            notices.print(harmless(f"Wrote {report}"), style="dim")


def _rate(winnings: "Winnings") -> str:
    from omaha_agents.reports.reviews import margin

    return f"{winnings.bb_per_100:+z,.1f}" + margin(winnings, "+/-" if out.options.ascii_only else "±")


def _print_results(result: "Review") -> None:
    from omaha_agents.reports import reviews as wording

    total = result.winnings
    headline = (
        f"{result.player}: {total.big_blinds:+z,.1f} bb in {wording.hands_in_words(result)}, {_rate(total)} bb/100"
    )
    out.print(harmless(headline), style="bold")
    out.print(f"{wording.rake_in_words(result)} Amounts are in big blinds, and intervals are 95%.", style="dim")
    statistics = wording.statistics_of(result)
    table = new_table(*statistics, text_columns=0)
    table.add_row(*statistics.values())
    out.print(table)
    tables = {"position": result.positions, "table": result.tables, "other money": result.other_money}
    for title, rows in filter(lambda pair: pair[1], tables.items()):
        table = new_table(title, "hands", "bb", "bb/100")
        for name, row in rows.items():
            table.add_row(harmless(name), f"{row.hands:,}", f"{row.big_blinds:+z,.1f}", _rate(row))
        out.print(table)
    if result.other_money:
        out.print(f"{wording.OTHER_MONEY}\n", style="yellow")


def _print_judgement(result: "Review") -> None:
    from omaha_agents.reports import reviews as wording

    out.print(harmless(wording.verdict(result)) + " Largest pots first:" * bool(result.disagreements))
    for rank, each in enumerate(result.disagreements, 1):
        _print_disagreement(rank, each)
    for sentence, first, count in wording.omissions(result):
        out.print(f"\n{harmless(sentence)}", style="yellow")
        more = [f"and {count - _HANDS_NAMED:,} more"] * (len(first) > _HANDS_NAMED)
        for line in first[:_HANDS_NAMED] + more:
            out.print(f"  {harmless(line)}", style="dim", soft_wrap=True)


def _print_disagreement(rank: int, each: "Disagreement") -> None:
    from omaha_agents.reports.reviews import amount

    heading = Text.assemble((f"\n{rank}. Pot {amount(each.pot)}, {each.street}", "bold"), f", {each.position} with ")
    heading += cards_text(each.hole)
    out.print(heading + Text.assemble(" on ", cards_text(each.board)) if each.board else heading)
    price = f"{amount(each.to_call)} to call, " * bool(each.to_call)
    options = ", ".join(f"{option.move} {option.probability:.0%}" for option in each.options[:_OPTIONS_SHOWN])
    lines = [
        *map(Text, each.line),
        Text.assemble("Played: ", (each.move, "bold red"), f" ({price}{amount(each.stack)} behind)"),
        Text.assemble("Agent:  ", (options, "green")),
        Text(harmless(f"Result {each.net:+z,.1f}. {each.file}, hand {each.hand}, move {each.move_number}"), "dim"),
    ]
    out.print(Padding(Text("\n").join(lines), (0, 0, 0, 3), expand=False))
