"""Recorded decisions as arrays, for imitation learning."""

import warnings
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from omaha_agents.study.duplicates import occurrences
from omaha_agents.study.money import is_named, listed, not_played_for, ranked
from omaha_agents.study.reading import Files, SeenPlayers, count_unreachable, known_turns, replays, seats_of, table_kind
from omaha_agents.study.result import Problems
from omaha_env import ActionMenu, Hand, Layout, Move, Rules
from omaha_env.checks import instance_of
from omaha_env.game.observation import checked_version
from omaha_env.game.rules import Game
from omaha_env.histories.reading import Handler


class Decisions(NamedTuple):
    """A row for each decision, hand by hand, in an order that does not depend on how the files were listed."""

    observations: np.ndarray
    masks: np.ndarray
    actions: np.ndarray
    """Always legal by the mask."""
    exact: np.ndarray
    """False where the menu lacks the recorded move, and the action is the nearest that it has."""
    hands: np.ndarray
    """The number of the decision's hand, from 0. Split by this, so that no hand is on both sides."""


def decisions(
    files: Files,
    player: str | None = None,
    version: int = 1,
    *,
    game: "Game | None" = None,
    players: int | None = None,
    money: str | Collection[str] | None = None,
    plain: bool = False,
    features: bool | None = None,
    menu: ActionMenu | None = None,
    on_error: Handler | None = None,
) -> Decisions:
    """Every recorded decision whose player's cards are known, as the environment would have shown it.

    Args:
        files: Hand histories, or folders of them. A hand that they hold more than once counts once.
        player: Only this player's decisions. By default everyone's.
        version: That of the environment which the caller was written for. Any but today's is refused.
        game: Only hands of this game and its table size, at any stakes. Needed if the files mix games.
        players: Only hands with this many seats. Needed if the files mix table sizes.
        money: Only hands for this kind, such as "USD" or "play", or for a list of kinds. Needed if the files mix them.
        plain: Only the plain fields, as in `Layout`.
        features: As in `Layout`.
        menu: The actions. By default the game's own.
        on_error: Gets a `HandError` for each bad hand. Without it, one warning counts them.
    """
    checked_version(version)
    if menu is not None:
        instance_of("menu", menu, ActionMenu)
    wanted = None if game is None else Rules.preset(game, **({} if players is None else {"players": players}))
    asked = list(money) if isinstance(money, Collection) and not isinstance(money, str) else [money]
    bad, names, kinds, moneys = Problems(), SeenPlayers(), Counter[str](), Counter[str]()
    rows: list[tuple[np.ndarray, np.ndarray, int, bool, int]] = []
    layout, chosen, hands = None, set[str](), dict[int, int]()
    unreachable = 0
    read = replays(files, on_error or bad.add, None, unfinished=True)
    for seen in occurrences(read, lambda replay: seats_of(replay, player)):
        if not (seen.new_seats or seen.new_turns):
            names.add(seen.replay)
            continue
        rules, is_new = seen.replay.start.rules, not seen.earlier_seats
        kinds[table_kind(rules)] += is_new
        if (wanted and wanted.game_differences(rules)) or players not in (None, rules.players):
            continue
        moneys[seen.money] += is_new
        if money is not None and not any(is_named(seen.money, name) for name in asked):
            continue
        chosen.add(table_kind(rules))
        if len(chosen) > 1:
            continue  # only to count the kinds for the error
        layout, menu = layout or Layout(rules, features, plain=plain), menu or ActionMenu(rules)
        unreachable += count_unreachable(seen.replay, seen.new_turns.keys() & seen.new_seats)
        for _, hand, move in known_turns(seen.replay, seen.new_turns):
            number = hands.setdefault(seen.hand_id, len(hands))
            rows.append((layout.observe(hand), menu.mask(hand), *_nearest(menu, hand, move), number))
    if not kinds:
        raise names.missing(player) if names else bad.nothing_read()
    if moneys and not chosen:
        raise not_played_for(money, moneys)
    if len(chosen) != 1:
        held = "; ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common())
        problem = "the hands are of several kinds" if chosen else "no hand is of that kind"
        raise ValueError(f'{problem}; choose one, as with game="plo", players=6, from: {held}')
    if money is None and len(moneys) > 1:
        example = f"as with money={ranked(moneys)[0]!r}"
        raise ValueError(
            f"the hands are for several kinds of money; choose one or a list, {example}, from: {listed(moneys)}"
        )
    if not rows:
        raise ValueError("these hands have no decision whose player's hole cards are known")
    if bad.count:
        warnings.warn(f"bad hands were left out ({bad.count:,}), such as {bad.first[0]}", stacklevel=2)
    if unreachable:
        warnings.warn(f"decisions that no legal hand reaches were left out ({unreachable:,})", stacklevel=2)
    return Decisions(*map(np.array, zip(*rows, strict=True)))


def _nearest(menu: ActionMenu, hand: Hand, move: Move) -> tuple[int, bool]:
    """The action for a move, and whether it is that very move."""
    if move.kind == "fold" and hand.to_call:
        return ActionMenu.FOLD, True
    if move.kind not in ("bet", "raise"):
        return ActionMenu.CALL, move.kind != "fold"  # no mask allows a fold when checking is free
    if menu.exact and (span := hand.raise_range):
        chips = min(max(move.amount, span[0]), span[1])
        return chips + ActionMenu.EXACT_OFFSET, chips == move.amount
    gaps = {
        action: abs(legal.amount - move.amount)
        for action, legal in menu.legal_moves(hand).items()
        if action >= ActionMenu.LEAST
    }
    action = min(gaps, key=gaps.__getitem__, default=ActionMenu.CALL)
    return action, gaps.get(action) == 0
