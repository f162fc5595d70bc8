"""Player statistics, as poker trackers define them."""

import dataclasses
from typing import Self

import numpy as np

from omaha_agents.belief.pots import dead_chips
from omaha_agents.evaluation.contributions import called_chips
from omaha_agents.evaluation.played import Played
from omaha_agents.evaluation.results.winnable import write_winnable
from omaha_env.game.moves import PREFLOP
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

EVENTS = (
    *("hands", "decided", "entered", "raised", "could_three_bet", "three_bet", "attacks", "calls", "folds"),
    *("flops", "showdowns", "wins", "scoops", "quarters"),
)


@dataclasses.dataclass(frozen=True)
class Statistics:
    """Shares from 0 to 1, but for `aggression_factor`. Each is None if the chance never came."""

    vpip: float | None
    """Called or raised before the flop, of the hands in which it had a decision there."""
    pfr: float | None
    """Raised before the flop, of the same hands."""
    three_bet: float | None
    """Raised again, of the times that it faced a first raise before the flop and could."""
    aggression_factor: float | None
    """Bets and raises for each call, from the flop on."""
    aggression_frequency: float | None
    """Bets and raises, of its bets, raises, calls and folds from the flop on."""
    went_to_showdown: float | None
    """Of the flops that it saw."""
    won_at_showdown: float | None
    """Took some of the pot, of its showdowns."""
    scoops: float | None
    """Took all that it could win, of its showdowns. Only in hi-lo."""
    quarters: float | None
    """Took a quarter of what it could win, of its showdowns. Only in hi-lo."""

    @classmethod
    def from_counts(cls, counts: np.ndarray, hi_lo: bool) -> Self:
        """From how often each of EVENTS happened."""
        count = dict(zip(EVENTS, counts.tolist(), strict=True))

        def ratio(event: str, *chances: str) -> float | None:
            total = sum(count[chance] for chance in chances)
            return count[event] / total if total else None

        return cls(
            vpip=ratio("entered", "decided"),
            pfr=ratio("raised", "decided"),
            three_bet=ratio("three_bet", "could_three_bet"),
            aggression_factor=ratio("attacks", "calls"),
            aggression_frequency=ratio("attacks", "attacks", "calls", "folds"),
            went_to_showdown=ratio("showdowns", "flops"),
            won_at_showdown=ratio("wins", "showdowns"),
            scoops=ratio("scoops", "showdowns") if hi_lo else None,
            quarters=ratio("quarters", "showdowns") if hi_lo else None,
        )


def count_events(played: Played, seating: np.ndarray, agents: int) -> np.ndarray:
    """How often each of EVENTS happened to each agent."""
    events = _betting_events(played)
    events |= _showdown_events(played, stayed=events.pop("folded_preflop") == 0)
    by_seat = np.array([events[name].ravel() for name in EVENTS], np.float32)
    return (np.equal.outer(np.arange(agents), seating.ravel()).astype(np.float32) @ by_seat.T).astype(np.int64)


def count_slips(played: Played, seating: np.ndarray, agents: int) -> np.ndarray:
    """How many illegal answers each agent gave."""
    slippers = [seating[turn.rows[turn.slips], turn.seats[turn.slips]] for turn in played.turns]
    return np.bincount(np.concatenate(slippers), minlength=agents)


def _betting_events(played: Played) -> dict[str, np.ndarray]:
    hands, players = played.payoffs.shape
    raises, raises_before = np.zeros(hands, np.int64), []
    for turn in played.turns:
        raises_before.append(raises[turn.rows])
        raises[turn.rows] += turn.orders > CALL_ORDER
    rows, seats, streets, facing_bet, may_raise, orders = (
        np.concatenate([getattr(turn, field) for turn in played.turns])
        for field in ("rows", "seats", "streets", "facing_bet", "may_raise", "orders")
    )
    cells, preflop = rows * players + seats, streets == PREFLOP
    attack, call, fold = orders > CALL_ORDER, (orders == CALL_ORDER) & facing_bet, orders == FOLD_ORDER
    could_three_bet = preflop & may_raise & (np.concatenate(raises_before) == 1)

    def times(happened: np.ndarray) -> np.ndarray:
        return np.bincount(cells.compress(happened), minlength=hands * players).reshape(hands, players)

    return {
        "hands": np.ones((hands, players)),
        "decided": times(preflop) > 0,
        "entered": times(preflop & (attack | call)) > 0,
        "raised": times(preflop & attack) > 0,
        "could_three_bet": times(could_three_bet),
        "three_bet": times(could_three_bet & attack),
        "folded_preflop": times(preflop & fold),
        "attacks": times(~preflop & attack),
        "calls": times(~preflop & call),
        "folds": times(~preflop & fold),
    }


def _showdown_events(played: Played, stayed: np.ndarray) -> dict[str, np.ndarray]:
    records, seats = played.records, np.arange(played.payoffs.shape[1])
    live = records["live"][:, None]
    showdowns = (live >> seats & 1 > 0) & (live & live - 1 > 0)
    called, dead = called_chips(records, len(seats)), dead_chips(records, len(seats))
    taken = played.payoffs + called + dead
    if records["rules"]["rake_parts"][0]:
        write_winnable(records, winnable := np.empty_like(called))
    else:
        matched = sum(np.minimum(called, called[:, seat, None]) for seat in seats)
        winnable = dead.sum(axis=1, keepdims=True) + matched
    return {
        "flops": stayed & (records["face_up"][:, None] >= 3),
        "showdowns": showdowns,
        "wins": showdowns & (taken > 0),
        "scoops": showdowns & (taken == winnable),
        "quarters": showdowns & (taken > 0) & (np.abs(taken - winnable / 4) < 1),
    }
