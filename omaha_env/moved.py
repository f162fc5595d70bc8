"""Keeping the import paths of released modules that now live elsewhere."""

import importlib
import sys
from collections.abc import Callable, Mapping
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Forwarder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.homes: dict[str, str] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.homes else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self.homes[module.__name__])


_FORWARDER = _Forwarder()
sys.meta_path.insert(0, _FORWARDER)


def forward(package: str, homes: Mapping[str, str]) -> Callable[[str], ModuleType]:
    """Make `import package.name` give the module `homes[name]` itself. Returns a `__getattr__` for the package."""
    _FORWARDER.homes |= {f"{package}.{name}": home for name, home in homes.items()}

    def old_module(name: str) -> ModuleType:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(homes[name])

    return old_module
