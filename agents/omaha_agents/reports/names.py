"""Long names cut short, so that those of one result can still be told apart."""

import itertools
import re
from collections.abc import Iterable

LONGEST_NAME = 20
_CUT = "\N{HORIZONTAL ELLIPSIS}"
_JOINS = "/\\-_. "  # of no use beside a cut
_WORD = re.compile(r"[^\W_]{1,12}|.", re.DOTALL)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """By name. One that is too long keeps the words in which it parts from the others, and what is nearest to them."""
    short = {name: name for name in names}
    long = [name for name in short if len(name) > LONGEST_NAME]
    for name in long:
        forks = {_fork(name, other) for other in long if other != name}
        cut = _shortened(name, sorted({min(fork, len(name) - 1) for fork in forks}, reverse=True))
        numbered = (f"{cut} #{number}" for number in itertools.count(2))
        short[name] = next(each for each in itertools.chain([cut], numbered) if each not in short.values())
    return short


def _fork(name: str, other: str) -> int:
    return next(at for at, (ours, theirs) in enumerate(itertools.zip_longest(name, other)) if ours != theirs)


def _shortened(name: str, forks: list[int]) -> str:
    """`forks` are the places where it parts from other names, the last first."""
    words = [range(*word.span()) for word in _WORD.finditer(name)]
    kept = set[int]()

    def keep(places: Iterable[int]) -> bool:
        if fits := len(_spelt(name, wider := kept.union(places))) <= LONGEST_NAME:
            kept.update(wider)
        return fits

    for fork in forks:
        keep([fork])
    for fork in forks:
        keep(next(word for word in words if fork in word))
    centre = forks[0] if forks and forks[0] else len(name) - 1  # the end of a path says more than its start
    is_open = {True: True, False: True}  # by side of the centre
    for word in sorted(words, key=lambda word: max(word.start - centre, centre - word[-1])):
        side = word.start > centre
        is_open[side] = is_open[side] and keep(word)
    stubs = {at for at in kept - {*forks, 0, len(name) - 1} if name[at] in _JOINS and not {at - 1, at + 1} <= kept}
    return _spelt(name, kept - stubs)


def _spelt(name: str, kept: set[int]) -> str:
    places = [-1, *sorted(kept), len(name)]
    return "".join(_CUT * (at > last + 1) + name[at : at + 1] for last, at in itertools.pairwise(places))
