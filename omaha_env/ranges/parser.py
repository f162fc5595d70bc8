"""Reading a range: how patterns, percentages and weights combine.

range   = chain ("," chain)*
chain   = operand (":" operand | "!" operand | macro | "@" number)*
operand = "(" range ")" | percentage | macro | pattern
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from omaha_env.cards import CARD_NAMES
from omaha_env.ranges.patterns import MAX_SHAPES, MOST_CARDS, read_pattern
from omaha_env.ranges.scanner import Scanner
from omaha_env.ranges.syntax import AnyOf, Exact, Expression, Filter, Filtered, Pattern, Percent, WeightLayers

MAX_NESTING = 32
LEAST_WEIGHT = 1e-12
"""Above 0. The product of ten must not vanish."""

_MACROS = {
    "s": "xx",
    "o": "xy",
    "ds": "xxyy",
    "ss": "xxyz",
    "np": "*!RR",
    "op": "RRON",
    "tp": "RROO",
    "nt": "*!RRR",
    "0g": "AKQJ-",
    "1g": "AKQT-,AKJT-,AQJT-",
    "2g": "AKQ9-,AKT9-,AJT9-",
}
_MACRO = re.compile(rf"\$({'|'.join(sorted(_MACROS, key=len, reverse=True))})")
_NUMBER = r"([0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
_WEIGHT = re.compile(rf"{_NUMBER}(?:\s*%)?")
_PERCENT = re.compile(rf"(?:{_NUMBER}\s*+(?:%(?:6h)?\s*+)?-\s*+)?{_NUMBER}\s*+%(?:6h)?")
_RANDOM = re.compile(r"random(?=\s*+(?:[,:!@$)]|\Z))")
_EXACT = re.compile(rf"(?:[2-9tjqka][cdhs]){{1,{MOST_CARDS}}}(?=\s*+(?:[,:!@)]|\Z))")
_CARD_BITS = {name.lower(): 1 << card for card, name in enumerate(CARD_NAMES)}


class Parsed(NamedTuple):
    layers: WeightLayers
    longest: int
    """The most cards in a pattern."""
    longest_place: int


@lru_cache(maxsize=32)
def parse(text: str) -> Parsed:
    parser = _Parser(text)
    layers = parser.read_range(0)
    if parser.scanner.place < len(text):
        raise parser.scanner.expected("',', ':', '!', '@' or the end")
    return Parsed(layers, parser.longest, parser.longest_place)


@cache
def _macro(name: str) -> Expression:
    return parse(_MACROS[name]).layers[1.0]


class _Parser:
    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text)
        self.longest = self.longest_place = self._shapes = 0

    def read_range(self, depth: int) -> WeightLayers:
        by_weight: dict[float, list[Expression]] = {}
        while True:
            for weight, node in self._read_chain(depth):
                by_weight.setdefault(weight, []).append(node)
            if not self.scanner.take(","):
                return {weight: AnyOf(tuple(nodes)) if nodes[1:] else nodes[0] for weight, nodes in by_weight.items()}

    def _read_chain(self, depth: int) -> list[tuple[float, Expression]]:
        scanner, layers, filters, scale = self.scanner, self._read_operand(depth), list[Filter](), None
        while scanner.sees(":!$@"):
            place, sign = scanner.place, scanner.take(":!@")
            if sign == "@":
                if scale is not None:
                    raise scanner.error("this part has a weight already", place)
                scale = self._read_weight(min(filter(None, layers), default=1.0))
                continue
            if not sign and not scanner.look(_MACRO):
                raise self._unknown_macro()
            operand = self._read_operand(depth)
            if operand.keys() != {1.0}:
                if sign == "!" or layers.keys() != {1.0}:
                    raise scanner.error("weights cannot follow '!', or be on both sides of ':'", place)
                layers, operand = operand, layers
            filters.append(Filter(operand[1.0], sign != "!", place))
        shared, scale = tuple(filters), 1.0 if scale is None else scale
        return [(weight * scale, Filtered(node, shared) if shared else node) for weight, node in layers.items()]

    def _read_weight(self, least_inside: float) -> float:
        place, number = self.scanner.place, self.scanner.match(_WEIGHT)
        if not number or (weight := float(number[1]) / 100) > 1:
            raise self.scanner.error("a weight is a number from 0 to 100, as in AA@50", place)
        if 0 < weight * least_inside < LEAST_WEIGHT:
            raise self.scanner.error("this weight is too small to count: write 0", place)
        return weight

    def _read_operand(self, depth: int) -> WeightLayers:
        scanner, place = self.scanner, self.scanner.place
        if not scanner.take("("):
            return {1.0: self._read_hands()}
        if depth == MAX_NESTING:
            raise scanner.error(f"brackets nest at most {MAX_NESTING} deep", place)
        layers = self.read_range(depth + 1)
        scanner.close(")", place)
        return layers

    def _read_hands(self) -> Expression:
        scanner, place = self.scanner, self.scanner.place
        if exact := scanner.match(_EXACT):
            return self._exact(exact[0], place)
        if percent := scanner.match(_PERCENT):
            return self._percent(float(percent[1] or 0), float(percent[2]), place)
        if macro := scanner.match(_MACRO):
            return _macro(macro[1])
        if scanner.match(_RANDOM):
            return Pattern(((),), place)
        try:
            shapes = read_pattern(scanner)
        except ValueError:
            if scanner.place == place and scanner.sees("$"):
                raise self._unknown_macro() from None
            raise
        self._shapes += len(shapes)
        if self._shapes > MAX_SHAPES:
            raise scanner.error(f"by here the range stands for more than {MAX_SHAPES:,} patterns", place)
        self._note_length(max(map(len, shapes)), place)
        return Pattern(tuple(shapes), place)

    def _exact(self, names: str, place: int) -> Exact:
        cards = 0
        for start in range(0, len(names), 2):
            if cards & (card := _CARD_BITS[names[start : start + 2]]):
                raise self.scanner.error(f"the card {CARD_NAMES[card.bit_length() - 1]} is repeated", place + start)
            cards |= card
        self._note_length(len(names) // 2, place)
        return Exact(cards, place)

    def _percent(self, start: float, stop: float, place: int) -> Percent:
        if max(start, stop) > 100:
            raise self.scanner.error("a percentage is at most 100", place)
        if start > stop:
            raise self.scanner.error("the smaller percentage comes first, as in 5%-10%", place)
        return Percent(0 if (start, stop) == (1, 100) else start, stop, place)  # how ProPokerTools writes every hand

    def _note_length(self, cards: int, place: int) -> None:
        if cards > self.longest:
            self.longest, self.longest_place = cards, place

    def _unknown_macro(self) -> ValueError:
        return self.scanner.error(
            f"expected one of ${', $'.join(_MACROS)}, or among cards $B, $M, $Z, $L, $N, $F, $R or $W"
        )
