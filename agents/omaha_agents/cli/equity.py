"""`omaha equity`."""

from typing import Annotated

import typer

from omaha_agents.cli.console import new_table, notices, out, print_json
from omaha_agents.cli.options import GAME_HELP, JsonOption, SeedOption

_LONGEST_NAME = 40


def equity(
    hands: Annotated[
        list[str],
        typer.Argument(help="Hole cards such as AsKsQdJd or AsAh????, ranges such as AAxx, 15% or 'KK$ds', or random."),
    ],
    board: Annotated[str, typer.Option(help="The board so far.")] = "",
    dead: Annotated[str, typer.Option(help="Cards that are out of the deck.")] = "",
    game: Annotated[str | None, typer.Option("--game", "-g", help=f"{GAME_HELP} By default, high only.")] = None,
    samples: Annotated[int, typer.Option(help="Deals to sample. If there are fewer, all are counted.")] = 2_000_000,
    exact: Annotated[bool, typer.Option("--exact", help="Count every deal, however many there are.")] = False,
    threads: Annotated[int, typer.Option(help="They change the speed, never the result.")] = 1,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Each hand's share of the pot at a showdown.

    Example: omaha equity AsAh2s3h KdKcQdJc --board 4c5d9h --game plo8

    Put a range in single quotes if it has $, !, * or brackets: omaha equity 'AA$ds' '15%!AA'
    """
    import omaha_env
    from omaha_env.cards import CARD_NAMES, UNKNOWN
    from omaha_env.ranges.reading import read_hands

    rules = None if game is None else omaha_env.Rules.preset(game)
    hi_lo, hole_cards = (rules.hi_lo, rules.hole_cards) if rules else (False, None)
    holes = [None if hand.lower() in ("random", "?") else hand for hand in hands]
    with notices.status("Counting showdowns"):
        result = omaha_env.equity(
            holes, board, hi_lo, None if exact else samples, seed, threads, dead=dead, hole_cards=hole_cards
        )

    names = [
        hand.text
        if isinstance(hand, omaha_env.Range)
        else "".join("??" if card == UNKNOWN else CARD_NAMES[card] for card in hand) or "random"
        for hand in read_hands(holes, hole_cards, hi_lo)[0]
    ]
    rows = list(zip(names, result.shares, result.standard_error, result.high, result.low, result.scoop, strict=True))
    if as_json:
        keys = ("hand", "share", "standard_error", "high", "low", "scoop")
        by_hand = [dict(zip(keys, row, strict=True)) for row in rows]
        print_json({"format": 1, "samples": result.samples, "exact": result.exact, "hands": by_hand})
        return
    title = f"{'All' if result.exact else 'A sample of'} {result.samples:,} deals"
    table = new_table("hand", "equity", *(("high", "low") if hi_lo else ()), "scoops", title=title)
    for name, share, error, high, low, scoop in rows:
        halves = (f"{high:.2%}", f"{low:.2%}") if hi_lo else ()
        table.add_row(
            _shortened(name),
            f"{share:.2%}" + ("" if result.exact else f" ± {1.96 * error:.2%}"),
            *halves,
            f"{scoop:.2%}",
        )
    out.print(table)


def _shortened(name: str) -> str:
    line = " ".join(name.split())
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 3] + "..."
