"""Writing hands as PHH."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from omaha_env.game.hand import Hand
from omaha_env.game.rules import FIELDS, REAL_TABLE_FIELDS
from omaha_env.histories.leeway import has_loose_raise
from omaha_env.histories.openings import loose_opening_of
from omaha_env.histories.phh.openings import OPENING, written_opening
from omaha_env.histories.phh.stakes import (
    ANY_RAISE,
    EXTENSION,
    EXTRA_DEAD,
    FORMAT,
    bet_fields,
    implied_rules,
    stakes_of,
)
from omaha_env.histories.record import CALL, DEAL_BOARD, DEAL_HOLE, FOLD, RAISE, SHOW

_VERBS = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE, "show": SHOW, "muck": SHOW}
_STATED_FIELDS = [name for name in FIELDS if name != "start"]  # a spot's start is in the actions


def texts(hands: Iterable[tuple[Hand, Sequence[str]]], path: Path, viewer: int | None = None) -> Iterator[str]:
    """With a `viewer`, the cards that this seat did not see are ??."""
    tables = (_table(hand, names, viewer) for hand, names in hands)
    first = list(itertools.islice(tables, 2))
    numbered = len(first) > 1 or path.suffix.lower() != ".phh"
    for count, table in enumerate(itertools.chain(first, tables), 1):
        yield f"[{count}]\n{table}\n" if numbered else table


def _table(hand: Hand, names: Sequence[str], viewer: int | None) -> str:
    return "".join(f"{name} = {_toml(value)}\n" for name, value in _fields(hand, names, viewer).items())


def _fields(hand: Hand, names: Sequence[str], viewer: int | None) -> dict[str, Any]:
    rules, stacks, seats = hand.rules, hand.starting_stacks, hand.seated
    stakes, opening = stakes_of(rules, len(seats)), None if hand.has_all_moves else loose_opening_of(hand)
    posted, told = written_opening(stakes, opening) if opening else (stakes, None)
    extra = [hand._extra_dead[seat] if hand._extra_dead else 0 for seat in seats]
    fields = {
        "variant": stakes.variant,
        "ante_trimming_status": not (rules.big_blind_ante or rules.dead_posts),
        "antes": [ante + chips for ante, chips in zip(posted.antes, extra, strict=True)],
        "blinds_or_straddles": posted.blinds,
        **{name: size * stakes.big_blind for name, size in bet_fields(stakes.variant).items()},
        "starting_stacks": [stacks[seat] + chips for seat, chips in zip(seats, extra, strict=True)],
        "actions": list(_actions(hand, seats, viewer)),
        "players": [names[seat] for seat in seats],
        "seats": [seat + 1 for seat in seats],
        "seat_count": rules.players,
    }
    if hand.is_over:
        final = hand.stacks
        fields["finishing_stacks"] = [final[seat] for seat in seats]
    ours = rules.to_dict() | {"posts": list(rules.posts), "dead_posts": list(rules.dead_posts)}
    actual = {name: ours.get(name, getattr(rules, name)) for name in _STATED_FIELDS}
    implied = implied_rules(stakes, stacks)
    unsaid = {name: value for name, value in actual.items() if value != implied.get(name, value)}
    if told:
        unsaid[OPENING] = told
    if any(extra):
        unsaid[EXTRA_DEAD] = extra
    if has_loose_raise(hand):
        unsaid[ANY_RAISE] = True
    is_new = len(hand.boards) > 1 or len(rules.straddles) > 1 or any(actual[name] for name in REAL_TABLE_FIELDS)
    return fields | {EXTENSION: {"format": FORMAT if is_new else 1} | unsaid}


def _actions(hand: Hand, seats: Sequence[int], viewer: int | None) -> Iterator[str]:
    """Forced bets and payments follow from the other fields."""
    players: dict[int | None, str] = {seat: f"p{number}" for number, seat in enumerate(seats, 1)}
    for event in hand.events(viewer):
        player, cards = players.get(event.seat), "".join(event.cards)
        if event.kind == "hole":
            yield f"d {DEAL_HOLE} {player} {cards}"
        elif event.kind == "board":
            if hand.rules.bomb_pot and event.street == "flop" and hand.street != "preflop":
                # PHH has no way to leave a round out, so everybody checks.
                yield from (f"{players[seat]} {CALL}" for seat in seats if event.stacks[seat])
            yield f"d {DEAL_BOARD} {cards}"
        elif verb := _VERBS.get(event.kind):
            yield f"{player} {verb} {event.amount if verb == RAISE else cards}".rstrip()


def _toml(value: Any) -> str:
    """On one line, where a TOML library would give every item its own. TOML reads JSON's lists and strings."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(item)}" for name, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
