"""A quick way through the TOML that programs write for a hand. It is JSON but for its keys and its quotes."""

import json
import re
from decimal import Decimal
from typing import Any

_KEY = r"[A-Za-z0-9_-]++"
_TEXT = r"""[^"'\\\x00-\x1f\x7f]*+"""
_SCALAR = rf"""(?:"{_TEXT}"|-?(?:0|[1-9][0-9]{{0,17}}+)(?:\.[0-9]{{1,30}}+)?|true|false|'{_TEXT}')"""
_LIST = rf"\[[ \n]*+(?:{_SCALAR}(?:,[ \n]*+{_SCALAR})*+)?\]"
_LONG_LIST = rf"\[(?:[ \n]*+{_SCALAR},)++[ \n]*+\]"
_TABLE = rf"\{{ {_KEY} = {_SCALAR}(?:, {_KEY} = {_SCALAR})*+ \}}"
_HEADER = re.compile(rf"\[({_KEY})\]\n")
# Whatever is not plain ends up in the last group.
_PAIR = re.compile(rf"({_KEY}) = (?:({_SCALAR}|{_LIST})|({_LONG_LIST})|({_TABLE}))(?:\n++|\Z)|(?s:(.+))")
_MEMBER = re.compile(rf"({_KEY}) = ({_SCALAR})")
_DECODER = json.JSONDecoder(parse_float=Decimal)


def parse_plain(text: str) -> dict[str, Any] | None:
    """What a TOML parser would make of one table, or None if it has anything more, such as a comment or a mistake."""
    header = _HEADER.match(text)
    pairs = []
    for key, value, long_list, table, other in _PAIR.findall(text, header.end() if header else 0):
        if other:
            return None
        if table:
            members = _MEMBER.findall(table)
            if len(dict(members)) < len(members):
                return None
            value = "{" + ",".join([f'"{name}":{each}' for name, each in members]) + "}"
        pairs.append(f'"{key}":{value or long_list[:-1].rstrip()[:-1] + "]"}')
    fields: dict[str, Any] = _DECODER.raw_decode("{" + ",".join(pairs).replace("'", '"') + "}")[0]
    if len(fields) < len(pairs):
        return None
    return {header[1]: fields} if header else fields
