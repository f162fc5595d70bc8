"""Helpers that tests of every part share."""

import contextlib
import dataclasses
import io
import itertools
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from omaha_agents import cli
from omaha_env import Rules

ROOT = Path(__file__).parent.parent
BUTTON_ON_SEAT_1 = 24
"""A seed that starts so at the first four heads-up tables. So do the next two seeds, at the first table."""

DEALS = {
    "4": {"hole_cards": 4},
    "5": {"hole_cards": 5},
    "6": {"hole_cards": 6},
    "courchevel": {"hole_cards": 5, "courchevel": True},
}
GAMES = {
    f"{betting}-{deal}-{'hi-lo' if hi_lo else 'high'}": {"betting": betting, "hi_lo": hi_lo, **DEALS[deal]}
    for betting, hi_lo, deal in itertools.product(("pot-limit", "no-limit", "fixed-limit"), (False, True), DEALS)
}
"""The fields of `Rules` for each of the 24 games."""


def random_rules(game, rng):
    """One of GAMES at an awkward table: any size, short and uneven stacks, antes and straddles."""
    fields = GAMES[game]
    players = rng.randint(2, {4: 10, 5: 9, 6: 7}[fields["hole_cards"]])
    small, big = rng.choice([(1, 2), (5, 10), (2, 5), (3, 3)])
    may_straddle = players > 2 and fields["betting"] != "fixed-limit"
    stacks = [rng.randint(1, big * rng.choice([2, 8, 60])) for _ in range(players)]
    for seat in rng.sample(range(players), 2):
        stacks[seat] += 5 * big
    return Rules(
        players=players,
        blinds=(small, big),
        stacks=stacks,
        ante=rng.choice([0, 0, 1]),
        big_blind_ante=rng.choice([0, 0, big]),
        straddle=rng.choice([0, 0, 2 * big]) * may_straddle,
        odd_chips=rng.choice(["first", "spread"]),
        **fields,
    )


def real_table_rules(game, rng):
    """An awkward table that also has some of: rake, posts, more straddles, a bomb pot and the small blind first."""
    rules = random_rules(game, rng)
    players, (small, big) = rules.players, rules.blinds
    changes = {"small_blind_first": rng.random() < 0.5}
    if rng.random() < 0.6:
        changes |= {"rake": rng.choice([0.05, 1 / 30, 0.1]), "rake_cap": rng.choice([None, 3 * big])}
    if rng.random() < 0.15:
        return dataclasses.replace(rules, bomb_pot=True, ante=2 * big, big_blind_ante=0, straddle=0, **changes)
    free = list(range(2, players))
    straddles = [
        big * 2**count for count in range(1, 1 + rng.choice([0, 0, 1, 2, 3]) * (rules.betting != "fixed-limit"))
    ]
    straddles = straddles[: len(free)]
    if straddles and rng.random() < 0.4:
        changes["button_straddle"], free = straddles.pop(), free[:-1]
    posters = [position for position in free[len(straddles) :] if rng.random() < 0.3]
    posts = [big * (position in posters) for position in range(players)]
    if not straddles and "button_straddle" not in changes and rules.betting != "fixed-limit" and rng.random() < 0.4:
        for count, position in enumerate(rng.sample(range(players), rng.randint(1, 2)), 1):
            posts[position] = big * 2**count  # from any seat
    return dataclasses.replace(
        rules,
        straddle=straddles,
        posts=posts,
        dead_posts=[small * (position in posters and rng.random() < 0.5) for position in range(players)],
        stacks=[stack + 40 * big * (rng.random() < 0.3) for stack in rules.seat_stacks],
        **changes,
    )


def random_move(hand, rng):
    """Make a random legal move of any amount, calling often enough that hands reach showdowns."""
    span, roll = hand.raise_range, rng.random()
    if span and roll < 0.3:
        hand.raise_to(rng.choice([*span, rng.randint(*span)]))
    elif hand.to_call and roll > 0.85:
        hand.fold()
    else:
        hand.check_or_call()


def play(hand, actions):
    """Play moves written as `f`, `c` and `r6`."""
    for action in actions.split():
        if action == "f":
            hand.fold()
        elif action == "c":
            hand.check_or_call()
        else:
            hand.raise_to(int(action[1:]))
    return hand


def play_out(hand, rng):
    while not hand.is_over:
        random_move(hand, rng)
    return hand


def python(*arguments, env=None, **options):
    """Run Python in a new process."""
    environment = os.environ | {"COLUMNS": "120"} | (env or {})
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=500, **options)


def omaha(*arguments, **options):
    """Run the command as a user would."""
    return python("-m", "omaha_agents", *arguments, **options)


def omaha_here(*arguments, input="", cwd="."):
    """Likewise in this process, which saves a second. Each command still has a test in a process of its own."""
    words, out, errors = ["omaha", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=words, stdin=io.StringIO(input), stdout=out, stderr=errors),
        mock.patch.object(cli, "announce_compiling"),
        mock.patch.object(cli.console.out, "_width", 120),
        contextlib.chdir(cwd),
    ):
        try:
            cli.main()
        except SystemExit as ended:
            return subprocess.CompletedProcess(words, ended.code, out.getvalue(), errors.getvalue())
