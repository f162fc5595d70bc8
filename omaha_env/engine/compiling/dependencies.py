"""The source files that a module's compiled code can depend on: all that it imports, however indirectly."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

kernel_packages = {"omaha_env"}
"""The top-level packages and modules that hold compiled code. Imports of other libraries are not followed."""


def sources_of(module: str) -> dict[str, Path]:
    """By module name. It is worked out from the files, so it does not depend on what has been imported so far."""
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and (path := _file_of(name)):
            found[name] = path
            waiting += (each for each in _imports(name, path) if each.partition(".")[0] in kernel_packages)
    return found


def _file_of(name: str) -> Path | None:
    if file := getattr(sys.modules.get(name), "__file__", None):
        return Path(file) if Path(file).is_file() else None
    top, *parts = name.split(".")
    return _file_under(tuple(getattr(sys.modules.get(top), "__path__", ())), *parts) if parts else None


@cache
def _file_under(folders: tuple[str, ...], *parts: str) -> Path | None:
    for folder in folders:
        for path in (Path(folder, *parts, "__init__.py"), Path(folder, *parts).with_suffix(".py")):
            if path.is_file():
                return path
    return None


@cache
def _imports(name: str, path: Path) -> tuple[str, ...]:
    """Each imported name is listed as a module too, since it may be one."""
    package, names = name.split(".")[: None if path.stem == "__init__" else -1], list[str]()
    for node in _run_on_import(ast.parse(path.read_bytes()).body):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            source = ".".join(filter(None, [*base, node.module]))
            names += (source, *(f"{source}.{alias.name}" for alias in node.names))
    return tuple(names)


def _run_on_import(nodes: list[ast.stmt]) -> Iterator[ast.AST]:
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node
        elif isinstance(node, ast.Try | ast.With) or (
            isinstance(node, ast.If) and not ast.unparse(node.test).endswith("TYPE_CHECKING")
        ):
            yield from ast.walk(node)
