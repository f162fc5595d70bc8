"""The policies that ship with the package, in generations. A generation's play never changes once it is released."""

from functools import cache
from pathlib import Path
from typing import cast

from omaha_agents.policies.solved import SolvedPolicy
from omaha_agents.policies.stored import StoredPolicy
from omaha_env.game.rules import Game, Rules, as_rules

SHIPPED = Path(__file__).parent / "shipped"
PRETRAINED = "pretrained"
FIRST_GENERATION = "pretrained-v0"
"""What `pretrained` means in a checkpoint or a run that does not say."""
GENERATIONS = {"pretrained-v2": SHIPPED / "v2", "pretrained-v1": SHIPPED / "v1", FIRST_GENERATION: SHIPPED}
"""Newest first. A file is named after its preset, with -ring or -6max added if it is for larger tables."""


def newest_generation(rules: Game) -> str | None:
    """What `pretrained` means in this game at this table size, if anything."""
    return next((name for name in GENERATIONS if _fitting(name, rules)), None)


def pretrained_fits(rules: Game) -> bool:
    """Whether the agent `pretrained` can play this game at this table size."""
    return newest_generation(rules) is not None


def pretrained_policy(rules: Game, name: str = PRETRAINED) -> StoredPolicy:
    rules, generations = as_rules(rules), list(GENERATIONS) if name == PRETRAINED else [name]
    for generation in generations:
        if policy := _fitting(generation, rules):
            return policy
    policies = _shipped(generations[0])
    at_other_sizes = [policy.game for policy in policies if policy.rules.name == rules.name]
    games = ", ".join(at_other_sizes or dict.fromkeys(policy.rules.name for policy in policies))
    raise ValueError(
        f"there is no {name} policy for {rules.name} with {rules.players} players, only for {games}; "
        "`omaha solve` makes one for any game"
    )


def _fitting(generation: str, rules: Game) -> StoredPolicy | None:
    rules = as_rules(rules)
    files = (file for file, game in _files(generation).items() if game.game_differences(rules).keys() <= {"players"})
    return next((policy for policy in map(_policy_in, files) if not policy.differences(rules)), None)


def _shipped(generation: str) -> list[StoredPolicy]:
    return list(map(_policy_in, _files(generation)))


@cache
def _files(generation: str) -> dict[Path, Rules]:
    """Each with the preset that it is named after, so that only a game's own files are opened."""
    files = sorted(GENERATIONS[generation].glob("*.npz"))
    return {file: Rules.preset(file.stem.removesuffix("-ring").removesuffix("-6max")) for file in files}


@cache
def _policy_in(file: Path) -> StoredPolicy:
    return StoredPolicy.load(file)


def nearest_solved(rules: Rules) -> SolvedPolicy:
    """The one of `pretrained-v1` whose game is most like this. Exploiters start from it, so it must never change."""

    def unlikeness(policy: StoredPolicy) -> tuple[bool, ...]:
        differences, is_heads_up = policy.rules.game_differences(rules), policy.rules.players == 2
        is_limit = "fixed-limit" in differences.get("betting", ())
        return (
            "hi_lo" in differences,
            is_heads_up != (rules.players == 2),
            is_limit,
            policy.rules.hole_cards != min(rules.hole_cards, 5),
        )

    return cast(SolvedPolicy, min(_shipped("pretrained-v1"), key=unlikeness))
