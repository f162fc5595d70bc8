"""The command of an `exec:` bot, and its name. Arguments may hold keys, and people share the files that name bots."""

import functools
import hashlib
import itertools
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Any

from omaha_agents.shell import command_line

EXEC, EXPLOITER = "exec:", "exploiter:"
MIX, SESSION_MIX = "mix:", "session-mix:"
_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s'"])+ """
_ABRIDGED = re.compile(rf"{EXEC}(?:{_WORD}(?:-m )?(?:{_WORD})?)?\[[0-9a-f]{{8}}\]")
_DIGEST_ROUNDS = 100_000  # so that guessing a password from the name is slow
_ASSIGNMENT = re.compile(r"\w+=")
_SWITCH = re.compile(r"-[a-zA-Z]|-jar")
_SCRIPT = re.compile(
    r".*\.(pyz?|[cm]?[jt]s|(ba|z)?sh|rb|pl|php|lua|jl|r|jar|java|go|exs|dll|exe|wasm|ps1|bat|cmd)", re.I
)


class Command:
    """Split as a shell would, but run without one, in the folder that it was given in."""

    def __init__(self, text: str) -> None:
        self.name, self.folder = public_name(EXEC + text), str(Path.cwd())
        check_whole(EXEC + text)
        try:
            self.words = _words(text)
        except ValueError as error:
            raise ValueError(f"cannot read the command of {self.name!r}: {str(error).lower()}") from None
        if not self.words:
            raise ValueError(f'give a command after {EXEC}, as in "{EXEC}node bot.js"')
        if shutil.which(program := self.words[0]):
            return
        if _ASSIGNMENT.match(program):
            raise ValueError(f"cannot run {self.name!r}: there is no shell, so write env before NAME=VALUE")
        raise ValueError(
            f"cannot run {self.name!r}: there is no program {_program(program)!r}, or it is not executable"
        )

    @property
    def files(self) -> list[Path]:
        """Those that its arguments name, or else the program itself."""
        program, *arguments = (Path(self.folder, word) for word in self.words)
        return [path for path in arguments if os.path.isfile(path)] or [program] * os.path.isfile(program)  # noqa: PTH113


def public_name(name: str) -> str:
    """Any agent's name as it may be shown and stored: of a command, the program, the script and a digest of it all."""
    if name.startswith(EXPLOITER):
        file, comma, target = name.partition(",")
        return file + comma + public_name(target)
    if name.startswith((MIX, SESSION_MIX)):  # which takes no program
        return "".join(name.partition(EXEC)[:2])
    if not name.startswith(EXEC) or is_abridged(name):
        return name
    text = name.removeprefix(EXEC)
    try:
        words = _words(text)
    except ValueError:
        return f"{EXEC}[{_digest(text)}]"
    if not words:
        return name
    is_env = Path(words[0]).name == "env"
    started = list(itertools.dropwhile(_ASSIGNMENT.match, words[is_env:]))
    program, *arguments = started if started and not started[0].startswith("-") else ["env", *words[1:]]
    public = [_program(program), *_script(program, arguments)]
    switches = list(itertools.takewhile(_SWITCH.fullmatch, arguments))
    if words in (public, [public[0], *switches, *public[1:]]):
        return name
    return f"{EXEC}{command_line(public)} [{_digest(*words)}]"


def without_arguments(settings: Any) -> Any:
    """With the `public_name` of every text in them."""
    if isinstance(settings, dict):
        return {without_arguments(key): without_arguments(each) for key, each in settings.items()}
    if isinstance(settings, tuple | list):
        return type(settings)(map(without_arguments, settings))
    return public_name(settings) if isinstance(settings, str) else settings


def is_abridged(name: str) -> bool:
    """Whether it is a `public_name` that leaves a part of its command out."""
    return bool(_ABRIDGED.fullmatch(name))


def check_whole(name: str, advice: str = "give the whole command in its place") -> None:
    if is_abridged(name):
        raise ValueError(f"{name!r} is only a bot's name, since its arguments may hold keys and are not kept: {advice}")


def _words(text: str) -> list[str]:
    return [word.strip('"') for word in shlex.split(text, posix=False)] if os.name == "nt" else shlex.split(text)


def _program(word: str) -> str:
    """A whole command may have been quoted as one word by mistake."""
    return word if shutil.which(word) else re.split(r"[\s=]|://", word)[0]


def _script(program: str, arguments: list[str]) -> list[str]:
    """Only a file counts, since code or a URL may end like a script's name."""
    if Path(program).name.startswith("py") and arguments[:1] == ["-m"]:
        return arguments[:2]
    return [word for word in arguments if _SCRIPT.fullmatch(word) and os.path.isfile(word)][:1]  # noqa: PTH113


@functools.lru_cache
def _digest(*words: str) -> str:
    text = "\0".join(words).encode(errors="backslashreplace")
    return hashlib.pbkdf2_hmac("sha256", text, EXEC.encode(), _DIGEST_ROUNDS, 4).hex()
