"""A review in tables and words, for the terminal and the page alike."""

import itertools
import os
import sys

from omaha_agents.reports.figures import RATE, Figure, FigureTable, counted, decimal, signed, whole
from omaha_agents.reports.matches import statistic_figures
from omaha_agents.reports.names import short_names
from omaha_agents.reports.pages import write_html
from omaha_agents.reports.replays import CaptionedHand, replay_of
from omaha_agents.study.disagreements import amount
from omaha_agents.study.money import CHIPS
from omaha_agents.study.result import Review, Winnings
from omaha_env import phh

_HANDS_FOR_AN_INTERVAL = 30
OTHER_MONEY = "Hands for other money are in no other figure. --money chooses which kind to review."


def win_rate(winnings: Winnings) -> Figure:
    """With no interval for a few hands, whose spread says too little of the large pots that are still to come."""
    if winnings.ci95 is None or winnings.hands < _HANDS_FOR_AN_INTERVAL:
        return Figure(signed(winnings.bb_per_100))
    return Figure(signed(winnings.bb_per_100), f"± {decimal(winnings.ci95)}")


def results_table(heading: str, rows: dict[str, Winnings]) -> FigureTable:
    columns = {
        "hands": [Figure(whole(row.hands)) for row in rows.values()],
        "bb": [Figure(signed(row.big_blinds)) for row in rows.values()],
        RATE: list(map(win_rate, rows.values())),
    }
    return FigureTable(heading, list(rows), columns)


def statistics_of(review: Review) -> dict[str, Figure]:
    return statistic_figures(review.statistics, hi_lo=review.statistics.scoops is not None, digits=1)


def rake_in_words(review: Review) -> str:
    if review.rake is None:
        return "The files do not give the rake."
    if not review.rake:
        return "No rake was paid."
    where = f", in the {counted(review.rake_hands)} where it is known" * (review.rake_hands < review.winnings.hands)
    rate = decimal(100 * review.rake / review.rake_hands)
    return f"That is after {amount(review.rake)} bb of rake ({rate} bb/100){where}."


def hands_in_words(review: Review) -> str:
    return counted(review.winnings.hands) + f" for {review.money}" * bool(review.other_money or review.money != CHIPS)


def verdict(review: Review) -> str:
    if review.agreement is None:
        return f"{review.agent} could judge no decision."
    return (
        f"Over {counted(review.judged, 'decision')}, {review.agent} would make the same kind of move "
        f"{review.agreement:.0%} of the time. "
        f"It gives {review.disputed:,} of the moves a chance of under {100 * review.below:g}%."
    )


def omissions(review: Review) -> list[tuple[str, list[str], int]]:
    """What was left out: a sentence, the first of its hands, and how many there are."""
    notes = [
        (f"{review.agent} has no policy for {table}: {counted(hands.count)} counted but not judged.", hands)
        for table, hands in review.unfit.items()
    ]
    notes.append((f"Left out as copies: {counted(review.duplicates.count)}.", review.duplicates))
    notes.append((f"Left out as bad: {counted(review.bad.count)}.", review.bad))
    notes.append((f"Skipped as cancelled, another game or no history: {review.skipped.count:,}.", review.skipped))
    counts = [
        (f"Counted but not judged, as the cards of {review.player} are unknown", review.unknown_cards, "hand"),
        ("Not judged, as the hand had left our rules", review.unreachable, "decision"),
        (f"Without {review.player}", review.without_player, "hand"),
    ]
    return [
        *((words, hands.first, hands.count) for words, hands in notes if hands.count),
        *((f"{words}: {counted(count, noun)}.", [], count) for words, count, noun in counts if count),
    ]


def write_page(review: Review, path: str | os.PathLike[str]) -> None:
    replays = [_replay(each.replay, each.move_number) for each in review.disagreements]
    short = short_names([review.player, *(name for replay in replays for name in replay.names)])
    write_html(path, "review.html", review=review, replays=replays, short=short, words=sys.modules[__name__])


def _replay(record: phh.Replay, move_number: int) -> CaptionedHand:
    """The hand has random cards in place of those that the file does not reveal, and they must not be shown."""
    hand = record.hand
    unknown = set(itertools.chain(hand.board, *hand.holes)).difference(record.known_board, *record.known_holes)
    net = [float(each / record.unit) for each in record.net] if record.net else None
    return replay_of(
        hand, record.names, move=move_number, before_move=True, in_big_blinds=True, unknown=unknown, net=net
    )
