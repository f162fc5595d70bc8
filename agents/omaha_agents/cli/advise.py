"""`omaha advise`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from omaha_agents.cli.cards import cards_text
from omaha_agents.cli.console import new_table, out, print_json
from omaha_agents.cli.options import AGENT_HELP, GameOption, JsonOption, SeedOption, TableOptions
from omaha_agents.cli.streams import bots_on_stderr

if TYPE_CHECKING:
    from omaha_agents.advice import Advice

_BAR_WIDTH = 20


@dataclasses.dataclass(frozen=True)
class _SpotOptions(TableOptions):
    stacks: Annotated[
        str | None, typer.Option(help='Starting chips: one number, or one a seat ending with the button, as "80 200".')
    ] = None


def advise(
    hole: Annotated[
        list[str] | None, typer.Argument(help="The hole cards of whoever is to act.", show_default=False)
    ] = None,
    *,
    board: Annotated[str, typer.Option(help="The face-up cards.")] = "",
    actions: Annotated[str, typer.Option(help='Every move since the blinds, such as "r6 c / check, pot".')] = "",
    agent: Annotated[
        str | None, typer.Option(help=f"{AGENT_HELP} By default pretrained where one fits, else equity.")
    ] = None,
    game: GameOption = None,
    table: _SpotOptions,
    phh: Annotated[Path | None, typer.Option(help="Take the spot from this hand history instead.")] = None,
    hand: Annotated[str | None, typer.Option(help="Which hand of that file. By default the first.")] = None,
    at: Annotated[str | None, typer.Option(help="Where in it: after this many moves, or at a street's start.")] = None,
    samples: Annotated[int, typer.Option(help="Deals for the equity. More also sharpen the values.")] = 100_000,
    seconds: Annotated[
        float, typer.Option(help="About the longest that a slow bot is asked about other hands. 0 asks about none.")
    ] = 20,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """What an agent would do in a spot and what each move is worth, beside equity and pot odds.

    Example: omaha advise AsKsQdJd --board Ts9s3h --actions "r6 c / pot"
    """
    import omaha_agents.advice

    if bool(hole) == bool(phh):
        raise ValueError("give either hole cards, as in `omaha advise AsKsQdJd`, or a hand history with --phh")
    with bots_on_stderr():
        advice = omaha_agents.advice.advise(
            agent,
            table.rules(game, [agent]) if game or table.changes() else None,
            hole=hole or None,
            board=board,
            actions=actions,
            phh=phh,
            label=hand,
            at=int(at) if at and at.removeprefix("-").isdecimal() else at,
            samples=samples,
            seconds=seconds,
            seed=seed,
        )
    if as_json:
        print_json(advice.to_dict())
        return
    out.print(f"{advice.position.capitalize()} to act, {advice.street}, {advice.game}", style="bold")
    cards = Text.assemble("Hole ", cards_text(advice.hole, 1))
    out.print(cards + Text.assemble("   Board ", cards_text(advice.board, 1)) if advice.board else cards)
    out.print(f"Pot {advice.pot:,}, to call {advice.to_call:,}, stack {advice.stack:,}")
    if advice.chip_value != 1:
        out.print(f"The file has fractional amounts, so each chip here stands for {advice.chip_value:g}.", style="dim")
    print_advice(advice)


def print_advice(advice: "Advice") -> None:
    from omaha_agents.advice.answer import most_likely
    from omaha_env.checks import printable

    name, plus_or_minus = printable(advice.agent), "+-" if out.options.ascii_only else "±"
    error = f" {plus_or_minus} {advice.equity_standard_error:.1%}" * (advice.equity_standard_error >= 0.005)
    out.print(Text.assemble("Equity ", (f"{advice.equity:.1%}", "bold"), f"{error} against {printable(advice.rivals)}"))
    if advice.break_even < advice.pot_odds:  # the equity is for a pot that everyone has paid into
        out.print(Text.assemble("A call needs ", (f"{advice.break_even:.1%}", "bold"), " if they all stay in"))
    elif advice.to_call:
        ratio = f" ({1 / advice.pot_odds - 1:.1f} to 1), the equity that a call needs"
        out.print(Text.assemble("Pot odds ", (f"{advice.pot_odds:.1%}", "bold"), ratio))
    shown, has_values = most_likely(advice.choices), any(choice.value is not None for choice in advice.choices)
    table = new_table(f"{name} would", "size", *["value"] * has_values, "probability", text_columns=2)
    bars, length = out.width >= (3 + has_values) * _BAR_WIDTH, _BAR_WIDTH // (1 + has_values)
    if bars:
        table.add_column()
    for choice in shown:
        bar = Text(("#" if out.options.ascii_only else "█") * round(choice.probability * length), "green")
        size = choice.size if choice.move.kind in ("bet", "raise") else ""
        style = "bold" if choice is advice.likeliest else "" if choice.probability else "dim"
        value = [f"{choice.value:+,.1f} {plus_or_minus} {choice.value_standard_error:,.1f}"] if has_values else []
        table.add_row(str(choice.move), size, *value, f"{choice.probability:.1%}", *[bar] * bars, style=style)
    out.print(table)
    if len(shown) < len(advice.choices):
        out.print(f"These are the likeliest {len(shown)} of {len(advice.choices):,} actions.", style="dim")
    if has_values:
        out.print(
            f"Value: chips won from here if {name} plays every seat, {plus_or_minus} standard error.", style="dim"
        )
    for note in advice.notes:
        out.print(printable(note), style="yellow")
