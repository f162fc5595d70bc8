"""A review in the terminal."""

from rich.padding import Padding
from rich.text import Text

from omaha_agents.cli.cards import cards_text
from omaha_agents.cli.console import harmless, new_table, out
from omaha_agents.cli.terminal.tables import drawn, spelt
from omaha_agents.reports import reviews as wording
from omaha_agents.reports.figures import signed
from omaha_agents.study.disagreements import amount
from omaha_agents.study.result import Disagreement, Review
from omaha_env.game.display.wording import capitalised

_HANDS_NAMED = _OPTIONS_SHOWN = 3


def print_review(result: Review) -> None:
    total, rate = signed(result.winnings.big_blinds), spelt(wording.win_rate(result.winnings))
    out.print(harmless(f"{result.player}: {total} bb in {wording.hands_in_words(result)}, {rate} bb/100"), style="bold")
    out.print(f"{wording.rake_in_words(result)} Amounts are in big blinds, and intervals are 95%.", style="dim")
    statistics = wording.statistics_of(result)
    table = new_table(*map(capitalised, statistics), text_columns=0)
    table.add_row(*map(str, statistics.values()))
    out.print(table)
    results = {"position": result.positions, "table": result.tables, "other money": result.other_money}
    for heading, rows in results.items():
        if rows:
            out.print(drawn(wording.results_table(heading, rows)))
    if result.other_money:
        out.print(f"{wording.OTHER_MONEY}\n", style="yellow")
    _print_judgement(result)


def _print_judgement(result: Review) -> None:
    out.print(harmless(wording.verdict(result)) + " Largest pots first:" * bool(result.disagreements))
    for rank, each in enumerate(result.disagreements, 1):
        _print_disagreement(rank, each)
    for sentence, first, count in wording.omissions(result):
        out.print(f"\n{harmless(sentence)}", style="yellow")
        more = [f"and {count - _HANDS_NAMED:,} more"] * (len(first) > _HANDS_NAMED)
        for line in first[:_HANDS_NAMED] + more:
            out.print(f"  {harmless(line)}", style="dim", soft_wrap=True)


def _print_disagreement(rank: int, each: Disagreement) -> None:
    heading = Text.assemble((f"\n{rank}. Pot {amount(each.pot)}, {each.street}", "bold"), f", {each.position} with ")
    heading += cards_text(each.hole)
    out.print(heading + Text.assemble(" on ", cards_text(each.board)) if each.board else heading)
    price = f"{amount(each.to_call)} to call, " * bool(each.to_call)
    options = ", ".join(f"{option.move} {option.probability:.0%}" for option in each.options[:_OPTIONS_SHOWN])
    lines = [
        *map(Text, each.line),
        Text.assemble("Played: ", (each.move, "bold red"), f" ({price}{amount(each.stack)} behind)"),
        Text.assemble("Agent:  ", (options, "green")),
        Text(harmless(f"Result {signed(each.net)}. {each.file}, hand {each.hand}, move {each.move_number}"), "dim"),
    ]
    out.print(Padding(Text("\n").join(lines), (0, 0, 0, 3), expand=False))
