"""Games, moves and showdowns in words, for every screen, file and page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from omaha_env.game.events import events_of
from omaha_env.game.hand_value import HandValue, evaluate
from omaha_env.game.state import HandState
from omaha_env.game.structure import Structure

Subject: TypeAlias = Callable[[int, str], str]
"""From a seat and a verb such as "show" to "player_1 shows" or "You show"."""


class Phrase(NamedTuple):
    text: str
    role: str = ""
    """For styling: "cards", "title", "high" or "low"."""


def game_title(rules: Structure, amount: Callable[[int], str] = "{:,}".format, blinds: str | None = None) -> str:
    extras = {
        "ante": [rules.ante],
        "big-blind ante": [rules.big_blind_ante],
        "straddle": rules.straddles,
        "button straddle": [rules.button_straddle],
        "posted": rules.posts,
        "posted dead": rules.dead_posts,
        "cash drop": [rules.cash_drop],
    }
    stakes = [blinds or f"blinds {'/'.join(map(amount, rules.blinds))}"]
    if rules.bomb_pot:
        stakes = ["bomb pot", f"least bet {amount(rules.big_blind)}"]
    stakes += [f"{name} {'/'.join(map(amount, filter(None, each)))}" for name, each in extras.items() if any(each)]
    if rules.rake:
        cap = "" if rules.rake_cap is None else f" up to {amount(rules.rake_cap)}"
        stakes.append(f"rake {100 * rules.rake:.4g}%{cap}")
    if start := rules.start:
        stakes.append(" ".join(["from a spot", *["on", start.board] * bool(start.board)]))
    return ", ".join([capitalised(rules.name), *stakes])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def position(hand: HandState, seat: int) -> str:
    """A seat's place in words, such as "big blind" or "cutoff"."""
    order = hand.seated
    posts_small = (len(order) > 2 or hand.rules.small_blind_first) and not hand.rules.dead_small_blind
    early = ["small blind"] * posts_small + ["big blind"] + ["straddle"] * len(hand.rules.straddles)
    names = [*early, "under the gun", *(f"under the gun + {count}" for count in range(1, len(order)))][: len(order)]
    for place, name in enumerate(("button", "cutoff", "hijack"), 1):
        if place == 1 or len(order) - place > len(early) - (place == 2):
            names[-place] = name
    return names[order.index(seat)] if seat in order else "out of the game"


def raise_verb(hand: HandState) -> str:
    return "raise" if any(hand.bets) else "bet"


def pot_title(index: int, pots: int) -> str:
    return "Pot" if pots == 1 else f"Side pot {index}" if index else "Main pot"


def halves_shown(value: HandValue, hi_lo: bool, rivals: Iterable[HandValue] = ()) -> list[tuple[str, tuple[str, ...]]]:
    """The words for the high hand, and in hi-lo for the low, each with the two hole cards that play."""
    high = value.description_beside(rivals), value.high_hole
    return [high, (value.low_description, value.low_hole if value.low else ())] if hi_lo else [high]


def result_lines(
    hand: HandState, subject: Subject, amount: Callable[[int], str] = str, kickers: bool = False
) -> Iterator[list[Phrase]]:
    """What each player showed, which two cards played, and who took which half of which pot.

    The environment's own text names no `kickers`, since a released version keeps every word.
    """
    events, pots = events_of(hand, None), hand.pots_by_board
    for run, board in enumerate(hand.boards):
        if len(pots) > 1:
            yield [Phrase(f"Board {run + 1}: ", "title"), Phrase(" ".join(board), "cards")]
        values = {event.seat: evaluate(event.cards, board) for event in events if event.kind == "show"}
        for event in events:
            if event.kind == "muck" and not run:
                yield [Phrase(subject(event.seat or 0, "muck"))]
            elif event.kind == "show":
                line = [Phrase(subject(event.seat or 0, "show"))]
                halves = halves_shown(values[event.seat], hand.rules.hi_lo, values.values() if kickers else ())
                for place, (words, hole) in enumerate(halves):
                    line += [Phrase(f"{' and' * place} {words}"), *_playing(hole)]
                yield line
        for index, awards in groupby((event for event in events if event.run == run), lambda event: event.pot_index):
            if index is not None:
                line = [Phrase(f"{pot_title(index, len(pots[run]))} of {amount(pots[run][index].amount)}: ", "title")]
                for award in awards:
                    share = f"{subject(award.seat or 0, 'take')} {amount(award.amount)}"
                    share += f" for {award.half}" if award.half else ""
                    line += [Phrase(share, award.half or "high"), Phrase(", ")]
                yield line[:-1]
    if rake := hand.rake:
        yield [Phrase("Rake: ", "title"), Phrase(amount(rake))]


def _playing(hole: Sequence[str]) -> list[Phrase]:
    return [Phrase(" (playing "), Phrase(" ".join(hole), "cards"), Phrase(")")] if hole else []
