"""A cache with a limit in bytes, since one range may take a kilobyte or a hundred megabytes."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_BYTES, _MOST_RESULTS = 2**27, 64


def keeps_recent(function: Function) -> Function:
    """Keep the latest results, which must have `nbytes`. The very latest is kept whatever its size."""
    shelf = threading.local()  # one for each thread, as a lock that is held during a fork is never released

    @wraps(function)
    def cached(*arguments: Hashable) -> Any:
        results = vars(shelf).setdefault("results", {})
        if arguments in results:
            results[arguments] = results.pop(arguments)
            return results[arguments]
        results[arguments] = function(*arguments)
        while len(results) > 1 and (
            len(results) > _MOST_RESULTS or sum(each.nbytes for each in results.values()) > _MOST_BYTES
        ):
            del results[next(iter(results))]
        return results[arguments]

    return cast(Function, cached)
