"""Public names that load when they are first used.

So the two proofs need only numpy and sympy, and ``book.py`` and ``fairlearnbook doctor`` need no
package at all. That is also why no library does this for us.
"""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def exports(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], Any], list[str]]:
    """A package's ``__getattr__``, ``__dir__`` and ``__all__``, from the imports in its stub."""
    stub = ast.parse(Path(file).with_suffix(".pyi").read_bytes())
    lines = [line for line in stub.body if isinstance(line, ast.ImportFrom)]
    homes = {alias.name: (line.level * ".", line.module) for line in lines for alias in line.names}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        dots, module = homes[name]
        found = import_module(dots + (module or name), package)
        return getattr(found, name) if module else found

    return load, homes.keys, sorted(name for name, (_, module) in homes.items() if module)
