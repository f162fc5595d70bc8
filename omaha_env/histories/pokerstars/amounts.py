"""Amounts in any currency, with the separators of any country."""

import re
from decimal import Decimal
from functools import lru_cache

from omaha_env.checks import shown

_GAPS = " \u00a0\u202f'\u2019"
_SIGN = r"[^\d\s()\[\]|/:,.+-]"
NUMBER = rf"\d(?>(?:\d|[.,](?=\d)|[{_GAPS}](?=\d{{3}}(?!\d))){{0,30}})"
MONEY = rf"(?:{_SIGN}{{1,4}}\.?\s?)?({NUMBER})(?:\s?(?:[^\w\s()\[\]|/:,.+-]|[A-Z]{{2,4}}\b|kr|zł))?"
"""Its one group is the number."""
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([., ])(?:\d{2,3}\2)*\d{3}))(?:(?!\2)[.,](\d+))?")
_PLAIN = re.compile(r"(\d+)(?:[.,](\d+))?")
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "CNY", "\uffe5": "CNY", "₹": "INR", "₽": "RUB", "₮": "USDT"}


@lru_cache(4096)
def number(text: str) -> Decimal:
    """A lone separator before three digits marks thousands, since money has two decimals."""
    if grouped := _GROUPED.fullmatch(re.sub(f"[{_GAPS}]", " ", text)):
        whole, fraction = grouped[1].replace(grouped[2], ""), grouped[3]
    elif plain := _PLAIN.fullmatch(text):
        whole, fraction = plain.groups()
    else:
        raise ValueError(f"{shown(text)} is not an amount")
    if len(whole) > 15 or len(fraction or "") > 6:
        raise ValueError(f"{shown(text)} has too many digits")
    return Decimal(f"{whole}.{fraction}" if fraction else whole)


def currency(stakes: str) -> str | None:
    if code := re.search(r"\b(?!CAP)[A-Z]{3,4}\b", stakes) or re.search(r"\b(?!US)[A-Z]{1,2}\$", stakes):
        return code[0]
    return next((code for sign, code in _CURRENCIES.items() if sign in stakes), None)
