"""The files of ``web/`` as text for a page, which may be unable to import or fetch a file."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from ..plotting.style import PALETTE

WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import [^;]*"(\.[^"]+)";\n', re.M)
_NOT_NEEDED = re.compile(r"^export |^ */\*\*.*?\*/\n?", re.M | re.S)


@cache
def script(*modules: str) -> str:
    """These modules as one script, each after those that it imports.

    They then share one scope, so no two modules may use the same name at their top level.
    """
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _NOT_NEEDED.sub("", _IMPORT.sub("", source))

    for name in modules:
        add((WEB / f"{name}.js").resolve())
    return "".join(sources.values())


@cache
def style() -> str:
    """The style sheet, with a variable and a class for each of the book's colours."""
    colours = "".join(
        f".flb {{ --flb-{name}: light-dark({light}, {dark}); }}\n"
        f".flb .{name} {{ color: var(--flb-{name}); }}\n"
        for name, (light, dark) in PALETTE.items()
    )
    return colours + (WEB / "view.css").read_text(encoding="utf-8")


def literal(value: Any) -> str:
    """A value as JavaScript that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
