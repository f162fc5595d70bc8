"""A `Hand` as a pickle holds it: its deal and its moves, which are played again as it loads."""

from typing import Any

import numpy as np

from omaha_env.cards import CARD_NAMES, card_set, names_in, parse_cards
from omaha_env.engine import one_table
from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER
from omaha_env.engine.turns import TURNS
from omaha_env.game.moves import KINDS, STREETS
from omaha_env.game.payout import seats_in
from omaha_env.game.state import HandState
from omaha_env.game.structure import empty_tables

HAND_FORMAT = 1
_OWN_ATTRIBUTES = {
    "rules",
    "_table",
    "_log",
    "_taken_at",
    "_taken_turns",
    "_follower",
    "_further_boards",
    "_extra_dead",
}
_TURNS_OF_0_2 = np.dtype(
    [("taken", "u1", (10, 4)), ("raises", "u1"), ("raise_places", "u1", 48), ("raise_shares", "<f4", 48)], align=True
)

State = dict[str, Any]


def saved(hand: HandState) -> State:
    return _described(vars(hand), hand.starting_stacks, TURNS)


def restore(hand: HandState, state: State) -> None:
    """Fill in a hand that has no attributes yet."""
    try:
        if "_table" in state:  # release 0.2 pickled the record, and with it the names of its fields
            state = _described(state, _starting_stacks(state["_table"][0]), _TURNS_OF_0_2)
        if state["format"] != HAND_FORMAT:
            raise ValueError(f"it has format {state['format']!r}, and this release reads format {HAND_FORMAT}")
        _deal(hand, state)
        _replay(hand, state)
    except (LookupError, TypeError, ValueError) as error:
        cause = error if isinstance(error, ValueError) else "it is damaged"
        raise ValueError(
            f"this pickled Hand cannot be read: {cause}. Load it with the release that made it, and save it as PHH"
        ) from error


def _described(attributes: State, stacks: tuple[int, ...], turns: np.dtype) -> State:
    table, players = attributes["_table"][0], attributes["rules"].players
    state = {
        "format": HAND_FORMAT,
        "rules": attributes["rules"],
        "streams": (int(table["key"]), int(table["hand_number"])),  # for run-outs, and an environment's next deal
        "button": int(table["button"]),
        "starting_stacks": stacks,
        "holes": ["".join(names_in(hole)) for hole in table["seats"]["hole"][:players].tolist()],
        "board": "".join(CARD_NAMES[card] for card in table["board"].tolist()),
        "further_boards": attributes.get("_further_boards", ()),
        "extra_dead": attributes.get("_extra_dead", ()),
        "moves": [(seat, STREETS[street], KINDS[kind], *rest) for seat, street, kind, *rest in attributes["_log"]],
        "mucked": seats_in(int(table["mucked"])),
        "stacks_behind": table["seats"]["stack"][:players].tolist(),
        "attributes": {name: value for name, value in attributes.items() if name not in _OWN_ATTRIBUTES},
    }
    if (taken_at := attributes.get("_taken_at")) is not None:  # it lacks the moves that led there
        kept = attributes["_taken_turns"]
        state |= {"position": _by_name(taken_at), "turns": kept and _by_name(np.frombuffer(kept, turns))}
    return state


def _starting_stacks(table: np.void) -> tuple[int, ...]:
    """Of a record of release 0.2."""
    stacks = table["seats"]["stack"] + table["seats"]["invested"]
    stacks[table["big_blind_seat"]] += table["dead_ante"]
    stacks[list(seats_in(int(table["dead_posters"])))] += table["dead_post"]
    return tuple(stacks[: table["rules"]["players"]].tolist())


def _deal(hand: HandState, state: State) -> None:
    hand.rules = rules = state["rules"]
    hand._table, hand._log = (table := empty_tables(rules)), []
    stacks, button = state["starting_stacks"], state["button"]
    if len(stacks) != rules.players or not 0 <= button < rules.players or sum(chips > 0 for chips in stacks) < 2:
        raise ValueError("its seats do not fit its rules")
    table["key"], table["hand_number"] = state["streams"]
    table["button"], table["board"] = button, parse_cards(state["board"])
    table["seats"]["stack"][0, : rules.players] = stacks
    table["seats"]["hole"][0, : rules.players] = [card_set(parse_cards(hole)) for hole in state["holes"]]
    one_table.restart(table, rules._forced)
    if "position" in state:
        _fill(table, state["position"])
        hand._taken_at = hand.copy()._table
        hand._taken_turns = state["turns"] and _fill(np.zeros(1, TURNS), state["turns"]).tobytes()


def _replay(hand: HandState, state: State) -> None:
    for seat, street, kind, amount, all_in in state["moves"]:
        order = FOLD_ORDER if kind == "fold" else amount if kind in ("bet", "raise") else CALL_ORDER
        logged = seat, STREETS.index(street), KINDS.index(kind), amount, all_in
        if hand.actor != seat or hand._replay([order])._log[-1] != logged:
            raise ValueError("its moves do not fit its rules")
    if list(hand._by_seat("stack")) != state["stacks_behind"]:
        raise ValueError("its moves do not lead to its stacks")
    hand._table["mucked"] = sum(1 << seat for seat in state["mucked"])
    hand._further_boards, hand._extra_dead = state["further_boards"], state.get("extra_dead", ())
    vars(hand).update(state["attributes"])


def _by_name(record: np.ndarray) -> Any:
    if record.dtype.names is None:
        return record.tolist()
    return {name: _by_name(record[name]) for name in record.dtype.names if name != "rules"}


def _fill(record: np.ndarray, values: Any) -> np.ndarray:
    if record.dtype.names is None:
        record[...] = values
    elif values.keys() != set(record.dtype.names) - {"rules"}:
        raise ValueError("it was taken from Tables without its moves, by a release that kept other facts of a hand")
    else:
        for name, value in values.items():
            _fill(record[name], value)
    return record
