"""One term of a range as players write it, such as `AAds`, `AKs` or `top 10%`, in ProPokerTools' notation.

A term is what stands between two operators. It comes here in lower case.
"""

import re
from collections import Counter

from omaha_env.cards import RANK_NAMES
from omaha_env.ranges.patterns import MOST_CARDS

_RANKS = RANK_NAMES.lower()
_RANK = f"[{_RANKS}]"
_NUMBER = r"\d{1,20}(?:\.\d{1,20})?"
_PAIRS = "deuces threes fours fives sixes sevens eights nines tens jacks queens kings aces"
_NAMES = {name: 2 * rank for name, rank in zip(_PAIRS.split(), RANK_NAMES, strict=True)}
_EVERY_HAND = re.compile(r"(?:any|all|every|random)(?: ?(?:[2456]|two|four|five|six))?(?: ?(?:hands?|cards|thing))?")
_SHARE = re.compile(rf"(?:(top|best|bottom|worst) ?)?({_NUMBER}) ?(?:%|per ?cent)(6h)?")
_SUITING = {"ds|double[ -]?suited": "$ds", "ss|single[ -]?suited": "$ss", "rb|rainbow": ":wxyz"}
_SUITED_CARDS = (
    rf"(?:{_RANK}(?:[cdhs](?=.*ds$))??|[ronx*? ]|\[[^][]*\]|\{{[^{{}}]*\}}|\$[bmzlnfrw]|{'|'.join(_NAMES)}|[+-])*?"
)
_SUITED = re.compile(rf"({_SUITED_CARDS})(?:{'|'.join(f'({words})' for words in _SUITING)})([+-]?)")
_HOLDEM = re.compile(rf"({_RANK})({_RANK})([so]?)(?:xx)?(?:(\+)|(-)(?:({_RANK})({_RANK})\3)?)?")
_ONE_CARD = re.compile(rf"(?:{_RANK}|[^\W\d]|\*)[cdhswxyz]?|\?\?|x+|\*+|\?+")
_PLAIN_CARDS = re.compile(rf"(?:{_RANK}[cdhswxyz]?)*r[ronpgwxyz]*")


class Unclear(ValueError):
    """The term has two likely readings, or none."""


def either(term: str, readings: dict[str, str]) -> Unclear:
    return Unclear(f"{term} is unclear: write {', or '.join(f'{text} for {what}' for text, what in readings.items())}")


def spelt_out(term: str, as_typed: str) -> str | None:
    """None if the term is to be read as it stands."""
    term = re.sub(r"(?<![\d.])(?:10)+(?![\d.]* ?(?:%|per|-[\d. ]+%))", lambda tens: "t" * (len(tens[0]) // 2), term)
    if term != "random" and _EVERY_HAND.fullmatch(term):
        return "*"
    if share := _SHARE.fullmatch(term):
        if share[1] in ("bottom", "worst"):
            return f"(*!{100 - float(share[2]):.10g}%)" if float(share[2]) < 100 else f"{share[2]}%"
        return f"{share[2]}%" if share[1] or "per" in term else None
    if term in _NAMES:
        return _NAMES[term]
    if term == "random" or "%" in term:
        return None
    if suited := _SUITED.fullmatch(term):
        return _with_suiting(suited, as_typed)
    if len(words := _words(term := re.sub(r" (s)uited$| (o)ff-?suit$", r"\1\2", term))) > 1:
        raise _spaced(words, as_typed)
    term = term.replace(" ", "")
    if holdem := _HOLDEM.fullmatch(term):
        return _from_holdem(holdem, as_typed)
    _check_suits(term, as_typed)
    _check_ranks(term, as_typed)
    return f"{term[0]}yy{term[3:]}" if re.fullmatch(rf"{_RANK}xs\+?", term) else None


def _with_suiting(found: re.Match[str], as_typed: str) -> str | None:
    cards, suiting = found[1].strip(), list(_SUITING.values())[[*map(bool, found.groups()[1:])].index(True)]
    if re.fullmatch(rf"(?:{_RANK}|{_RANK}*\*)?ss", found[0]):
        return None  # two spades, as with any other suit
    if re.fullmatch(f"{_RANK}{{2}}ss", found[0]) and cards[0] != cards[1]:
        high, low = map(str.upper, cards)
        readings = {f"{high}{low}$ss": "single-suited", f"{high}s{low}s": "those spades"}
        raise either(as_typed, readings | {f"{high}{low}:ss": "any two spades"})
    if cards.endswith("-"):
        plain = _shown(cards[:-1])
        raise either(as_typed, {f"{plain}{suiting}": "those ranks", f"({plain}-){suiting}": "those and lower ones"})
    if not cards.strip("x"):
        return suiting.lstrip(":")
    cards = cards + found[5]
    return f"({spelt_out(cards, cards.upper()) or _shown(cards)}{suiting})"


def _words(term: str) -> list[str]:
    """The parts that spaces may separate as commas would. One card after another is one part."""
    words = re.sub(r" ?- ?| (?=[+$])|\[[^]]*\]|\{[^}]*\}", lambda found: found[0].replace(" ", ""), term).split()
    lengthy = [word for word in words if not _ONE_CARD.fullmatch(word) and word[0] not in "[{$"]
    if not lengthy or (lengthy == words[:1] and not "".join(words[1:]).strip("x*?")):
        return ["".join(words)]
    return words


def _spaced(words: list[str], as_typed: str) -> Unclear:
    if {"and", "not", "no", "but", "with", "without", "except"} & {*words}:
        return either(as_typed, {"AA,KK": "either", "AA:KK": "both", "AA!KK": "the first without the second"})
    if any(_is_word(word, word) for word in words):
        return Unclear(f"{as_typed!r} is no hand that is known here: join parts with ',' for either or ':' for both")
    listed, joined = (mark.join(map(_shown, words)) for mark in (",", ""))
    if len(re.findall(_RANK, joined.lower())) > MOST_CARDS or not joined.isalnum():
        return Unclear("spaces do not separate hands: put commas between them")
    return either(as_typed, {listed: "any of them", joined: "all in one hand"})


def _from_holdem(found: re.Match[str], as_typed: str) -> str | None:
    """The hands that hold the two cards."""
    high, low = sorted(found.group(1, 2), key=_RANKS.index, reverse=True)
    suits = {"s": "xx", "o": "xy", "": ("", "")}[found[3]]
    gap = _RANKS.index(high) - _RANKS.index(low)

    def hand(first: str, second: str) -> str:
        return f"{first.upper()}{suits[0]}{second.upper()}{suits[1]}"

    if not gap and found[3] == "s":
        pair = 2 * high.upper()
        raise either(as_typed, {f"{pair}$s": "two cards of one suit", f"{pair[0]}s{pair[0]}": "that spade"})
    if found[6]:
        return f"{hand(*found.group(1, 2))}-{hand(*found.group(6, 7))}" if found[3] else None
    if gap < 2 or not (sign := found[4] or found[5]):
        return hand(high, low) + (found[4] or found[5] or "") if found[3] else None
    kickers = f"{hand(high, _RANKS[_RANKS.index(high) - 1] if sign == '+' else '2')}-{hand(high, low)}"
    if found[3] or (high, sign) == ("a", "+"):
        return kickers
    steps = len(_RANKS) - 1 - _RANKS.index(high) if sign == "+" else -_RANKS.index(low)
    together = f"{hand(high, low)}-{hand(*(_RANKS[_RANKS.index(rank) + steps] for rank in (high, low)))}"
    raise either(as_typed, {kickers: "the kickers", together: "both ranks moving together"})


def _check_suits(term: str, as_typed: str) -> None:
    if found := re.fullmatch(rf"ds({_RANK}+x*)", term):
        cards = _shown(found[1])
        raise either(as_typed, {f"{cards}$ds": "double-suited", f"{cards}:*d*s": "a diamond and a spade"})
    if as_typed == "r":
        raise either(as_typed, {"wxyz": "rainbow", "R": "any rank"})
    if found := re.fullmatch(rf"({_RANK}{{3,}}|{_RANK}+xx+|{_RANK}{{2}}x)([sor])\+?", term):
        cards = _shown(found[1])
        if found[2] == "s":
            raise either(as_typed, {f"{cards}$s": "two cards of one suit", f"{cards}:s": "any spade"})
        if len(cards) > 3 or as_typed[-1].islower():
            raise either(as_typed, {f"{cards}:wxyz": "rainbow", f"{cards}$o": "at least two suits"})
    if re.fullmatch(f"{_RANK}{{2}}r", term) and as_typed[-1] == "r":
        raise either(as_typed, {f"{term[:2].upper()}:wxyz": "rainbow", term.upper(): "a third rank"})
    if found := re.fullmatch(rf"({_RANK}{{2,}}x*)([cdh])\2", term):
        cards, suit = _shown(found[1]), found[2]
        readings = {f"{cards}:{suit}{suit}": "any two of that suit"}
        if len(cards) == 2 and cards[0] != cards[1]:
            readings[f"{cards[0]}{suit}{cards[1]}{suit}"] = "those two"
        raise either(as_typed, readings)


def _check_ranks(term: str, as_typed: str) -> None:
    if listed := re.search(rf"\[({_RANK}{{2,}})\]", term):
        ranks = listed[1].upper()
        if len({*ranks}) > 1:
            raise either(listed[0].upper(), {f"[{','.join(ranks)}]": "one of them", ranks: "all"})
    if re.fullmatch(rf"a{_RANK}+[2-9tj]\+", term) and term != "akqj+" and term != "akqjt+":
        cards = term.upper()
        raise either(as_typed, {f"{cards[:-2]}[{cards[-2:]}]": "a last card that high or higher", cards[:-1]: "those"})
    if _is_word(term, as_typed):
        raise Unclear(f"{as_typed!r} is no hand that is known here; rank variables are the capitals R, O and N")


def _is_word(term: str, as_typed: str) -> bool:
    """Nearly any word is a pattern, since every letter is a rank, a suit or a rank variable."""
    if term in ("and", "not", "no", "or", "none"):
        return term != "no" or as_typed != "NO"
    variables = Counter(re.findall(r"[befgilmnopruv]", re.sub(r"\$(?:[012]g|n[pt]|[ot]p|.)", "", term)))
    single = {letter for letter, count in variables.items() if count == 1}
    if single - set("ronpg" if variables.keys() >= set("ron") else "ron"):
        return True
    return bool(single & set(as_typed)) and term.isalpha() and not _PLAIN_CARDS.fullmatch(term)


def _shown(cards: str) -> str:
    return re.sub("[^cdhswxyz]", lambda letter: letter[0].upper(), cards)
