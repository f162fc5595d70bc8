"""Commands that we print for users to paste."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w@+=:,./-]+", re.ASCII)
_SPECIAL_IN_QUOTES = re.compile(r'["$`\\!%\n]')


def command_line(words: Iterable[object]) -> str:
    """It means the same to sh and to cmd.exe where that can be written, and otherwise suits this system's shell."""
    return " ".join(_quoted(str(word)) for word in words)


def _quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL_IN_QUOTES.search(word):
        return f'"{word}"'  # cmd.exe knows no single quotes
    if os.name != "nt":
        return shlex.quote(word)
    quoted = subprocess.list2cmdline([word])
    if quoted.startswith('"') and not re.search('["%!]', word):
        return quoted
    return re.sub(r'[()%!^"<>&|]', r"^\g<0>", quoted)  # carets hide every mark from cmd.exe, the quotes included
