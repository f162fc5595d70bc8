"""A review in words, for the terminal and the page alike."""

from typing import TYPE_CHECKING

from omaha_agents.evaluation.results.statistics import seat_positions as positions
from omaha_agents.evaluation.results.wording import HI_LO_STATISTICS, STATISTICS
from omaha_agents.study.money import CHIPS
from omaha_env import Hand, Move

if TYPE_CHECKING:
    from omaha_agents.study.result import Review, Winnings

_STATISTICS = STATISTICS | HI_LO_STATISTICS
_HANDS_FOR_AN_INTERVAL = 30
OTHER_MONEY = "Hands for other money are in no other figure. --money chooses which kind to review."


def amount(big_blinds: float) -> str:
    return f"{big_blinds:z,.1f}".removesuffix(".0")


def margin(winnings: "Winnings", sign: str = "±") -> str:
    """Nothing for a few hands, whose spread says too little of the large pots that are still to come."""
    return "" if winnings.ci95 is None or winnings.hands < _HANDS_FOR_AN_INTERVAL else f" {sign} {winnings.ci95:,.1f}"


def counted(count: int, noun: str = "hand") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def move_text(move: Move, big_blind: int) -> str:
    if not move.amount:
        return move.kind
    return f"{move.kind}{' to' * (move.kind == 'raise')} {amount(move.amount / big_blind)}{' (all-in)' * move.all_in}"


def line_of(hand: Hand) -> tuple[str, ...]:
    """The betting by street, without the folds of those who never entered the pot."""
    names, entered, streets = positions(hand), set[int](), dict[str, list[str]]()
    for move in hand.actions:
        if move.kind != "fold" or move.seat in entered or move.street != "preflop":
            entered.add(move.seat)
            streets.setdefault(move.street, []).append(f"{names[move.seat]} {move_text(move, hand.rules.big_blind)}")
    return tuple(f"{street}: {', '.join(moves)}" for street, moves in streets.items())


def statistics_of(review: "Review") -> dict[str, str]:
    """By the names that trackers use."""
    values = {title: getattr(review.statistics, name) for name, title in _STATISTICS.items()}
    return {
        title: "-" if value is None else format(value, ".2f" if title == "AF" else ".1%")
        for title, value in values.items()
        if value is not None or title not in ("Scoops", "Quarters")
    }


def rake_in_words(review: "Review") -> str:
    if review.rake is None:
        return "The files do not give the rake."
    if not review.rake:
        return "No rake was paid."
    where = f", in the {counted(review.rake_hands)} where it is known" * (review.rake_hands < review.winnings.hands)
    return (
        f"That is after {amount(review.rake)} bb of rake ({100 * review.rake / review.rake_hands:,.1f} bb/100){where}."
    )


def hands_in_words(review: "Review") -> str:
    return counted(review.winnings.hands) + f" for {review.money}" * bool(review.other_money or review.money != CHIPS)


def verdict(review: "Review") -> str:
    if review.agreement is None:
        return f"{review.agent} could judge no decision."
    return (
        f"Over {counted(review.judged, 'decision')}, {review.agent} would make the same kind of move "
        f"{review.agreement:.0%} of the time. "
        f"It gives {review.disputed:,} of the moves a chance of under {100 * review.below:g}%."
    )


def omissions(review: "Review") -> list[tuple[str, list[str], int]]:
    """What was left out: a sentence, the first of its hands, and how many there are."""
    notes = [
        (f"{review.agent} has no policy for {table}: {counted(hands.count)} counted but not judged.", hands)
        for table, hands in review.unfit.items()
    ]
    notes.append((f"Left out as copies: {counted(review.duplicates.count)}.", review.duplicates))
    notes.append((f"Left out as bad: {counted(review.bad.count)}.", review.bad))
    notes.append((f"Skipped as cancelled, another game or no history: {review.skipped.count:,}.", review.skipped))
    counts = {
        f"Counted but not judged, as the cards of {review.player} are unknown": review.unknown_cards,
        f"Without {review.player}": review.without_player,
    }
    return [
        *((words, hands.first, hands.count) for words, hands in notes if hands.count),
        *((f"{words}: {counted(count)}.", [], count) for words, count in counts.items() if count),
    ]
