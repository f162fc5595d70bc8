"""Copying a user's object, which may hold what has no copy, and generators that must not repeat each other."""

import copy
import gc
import random
import sys
from collections.abc import Collection
from functools import partial
from types import MethodType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numpy as np

Thing = TypeVar("Thing")
_HOLDERS = (Collection, MethodType, partial, SimpleNamespace)
_GENERATOR_DEPTH = 4  # an adapter, its bot, an agent in that, and one more


def copy_around_resources(thing: Thing, own: Collection[Any]) -> Thing:
    """A deep copy that shares the locks, files and clients which have none. The parts in `own` are no such things."""
    try:
        return copy.deepcopy(thing)
    except Exception:
        shared: dict[int, Any] = {}
        _find_resources(thing, set(map(id, own)), shared, {})
        return copy.deepcopy(thing, shared)


def reseed(thing: Any, rng: np.random.Generator, depth: int = _GENERATOR_DEPTH) -> None:
    """Stir `rng` into the generators among its attributes, which would otherwise give every copy the same numbers."""
    if isinstance(thing, random.Random):
        thing.seed(thing.getrandbits(63) ^ int(rng.integers(2**63)))
    elif isinstance(thing, np.random.RandomState):
        thing.seed([int(thing.randint(2**31)), int(rng.integers(2**31))])
    elif isinstance(thing, np.random.Generator):
        bits: Any = thing.bit_generator
        bits.state = type(bits)([thing.integers(2**63), rng.integers(2**63)]).state
    elif isinstance(thing, MethodType):
        reseed(thing.__self__, rng, depth)
    elif depth and not isinstance(thing, type | ModuleType):
        for part in list(getattr(thing, "__dict__", {}).values()):
            reseed(part, rng, depth - 1)


def _find_resources(thing: Any, own: set[int], shared: dict[int, Any], holders: dict[int, Any]) -> None:
    """Both dicts are memos for `deepcopy`, which takes what they hold as it is."""

    def has_copy() -> bool:
        try:
            copy.deepcopy(thing, shared | holders)
        except Exception:
            return False
        return True

    if has_copy():
        return
    if id(thing) in own or not _is_resource(thing):
        for part in gc.get_referents(thing):
            _find_resources(part, own, shared, holders | {id(thing): thing})
        if has_copy():
            return
    shared[id(thing)] = thing


def _is_resource(thing: Any) -> bool:
    """Half a copy of a queue or a connection would be broken."""
    kind = type(thing)
    is_standard = str(kind.__module__).partition(".")[0] in sys.stdlib_module_names
    return hasattr(kind, "__exit__") or hasattr(kind, "__del__") or (is_standard and not isinstance(thing, _HOLDERS))
