"""`omaha replay`."""

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from omaha_agents.cli.console import WRONG_INPUT, notices, print_json, progress_bar
from omaha_agents.cli.options import JsonOption

if TYPE_CHECKING:
    from omaha_env.phh import HandError, Replay


def replay(
    files: Annotated[
        list[Path], typer.Argument(help="Files or folders: PHH, Open Hand History, PokerStars or GGPoker.")
    ],
    hand: Annotated[str | None, typer.Option(help="Only the hand with this label or number.")] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only the bad hands and the count.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check hand histories action by action, and print them. The exit status is 2 if any hand is bad.

    Example: omaha replay hands.phhs --hand 3
    """
    from omaha_agents.reports.figures import counted
    from omaha_env import phh
    from omaha_env.checks import printable
    from omaha_env.histories.reading import HANDS_AT_A_TIME

    hands, errors, skipped = [], [], Counter[str]()
    replayed = checked = loose = bad = 0
    stdout = sys.stdout  # a progress bar diverts sys.stdout to the terminal
    narrating = not quiet and not as_json
    untold: list[Replay] = []

    def tell() -> None:
        text = "".join([phh.describe(each) + "\n\n" for each in untold])
        untold.clear()
        if not text.isascii():
            text = text.encode(stdout.encoding, "backslashreplace").decode(stdout.encoding)
        stdout.write(text)

    def report(error: "HandError") -> None:
        nonlocal bad
        tell()
        bad += 1
        errors.extend([_error_as_json(error)] * as_json)
        notices.print(f"error: {error}", style="red")

    no_bar = contextlib.nullcontext(lambda done, total: None)
    with no_bar if narrating and stdout.isatty() else progress_bar("Replaying") as progress:
        try:
            for each in _replays(files, hand, report, lambda skip: skipped.update([skip.reason]), progress):
                replayed, checked = replayed + 1, checked + each.checked
                loose += each.left_rules_at is not None
                if narrating:
                    untold.append(each)
                    if len(untold) == HANDS_AT_A_TIME:
                        tell()
                elif not quiet:
                    hands.append(_hand_as_json(each))
        finally:
            tell()

    if as_json:
        counts = {"format": 1, "replayed": replayed, "checked": checked, "skipped": skipped.total()}
        print_json(counts | {"hands": hands, "errors": errors})
    else:
        for reason, count in skipped.most_common():
            print(f"Skipped {count:,}: {printable(reason)}")
        if loose:
            print(f"{counted(loose)} left our rules, in ways that real tables allow")
        others = f", {bad:,} bad" * bool(bad) + f", {skipped.total():,} skipped" * bool(skipped)
        print(f"{counted(replayed)} replayed, {checked:,} checked against a recorded result{others}")
    if bad:
        raise typer.Exit(WRONG_INPUT)


def _replays(
    files: list[Path],
    label: str | None,
    report: Callable[["HandError"], None],
    skip: Callable[["HandError"], None],
    progress: Callable[[float, float | None], None],
) -> Iterator["Replay"]:
    from omaha_env import phh

    for index, file in enumerate(files):

        def advance(done: float, total: float, index: int = index) -> None:
            progress(index + done / total, len(files))

        try:
            if label is None:
                yield from phh.read(file, on_error=report, on_skip=skip, progress=advance)
            else:
                yield phh.read_hand(file, label, unfinished=False)
        except phh.HandError as error:
            report(error)


def _hand_as_json(replay: "Replay") -> dict[str, Any]:
    """Lists are by seat, and amounts are the file's."""
    hand = replay.hand

    def amount(chips: int) -> float:
        return chips if replay.unit == 1 else float(chips * replay.unit)

    return {
        "file": replay.file,
        "hand": replay.label or None,
        "game": hand.rules.name,
        "players": replay.names,
        "button": hand.button,
        "holes": ["".join(hole) for hole in replay.known_holes],
        "board": "".join(replay.known_board),
        "further_boards": ["".join(board) for board in hand.boards[1:]],
        "moves": [move._asdict() | {"amount": amount(move.amount)} for move in replay.moves],
        "starting_stacks": list(map(amount, hand.starting_stacks)),
        "finishing_stacks": list(map(amount, hand.stacks)),
        "payoffs": list(map(amount, hand.payoffs)),
        "rake": amount(hand.rake),
        "net": [int(net) if net == int(net) else float(net) for net in replay.net or ()],
        "checked": replay.checked,
        "notes": replay.notes,
        "left_rules_at": replay.left_rules_at,
    }


def _error_as_json(error: "HandError") -> dict[str, Any]:
    number, text = error.action or (None, None)
    return {"file": error.file, "hand": error.label or None, "action": number, "text": text, "reason": error.reason}
