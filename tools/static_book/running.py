"""Running a chapter, to get the explorers and figures of which it stores only pictures."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from fairlearnbook._chapters.conventions import NOTEBOOK_ONLY, Cell, is_code, tags, text
from fairlearnbook._chapters.files import Notebook


def shown_cells(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook["cells"] if NOTEBOOK_ONLY not in tags(cell)]


def stored(cell: Cell, kind: str) -> str:
    """The cell's stored outputs of one MIME type."""
    return "".join("".join(out.get("data", {}).get(kind, "")) for out in cell.get("outputs", []))


def draws(cell: Cell) -> bool:
    return "<img" in stored(cell, "text/html")


def split_last(code: str) -> tuple[str, str]:
    """The code before its last statement, and that statement."""
    lines, start = code.splitlines(), ast.parse(code).body[-1].lineno - 1
    return "\n".join(lines[:start]).rstrip(), "\n".join(lines[start:])


def drawings(cells: Sequence[Cell]) -> Iterator[tuple[str, Any]]:
    """The id of each cell that draws, with its explorer or its ``Picture``."""
    last = max(i for i, cell in enumerate(cells) if draws(cell))
    names: dict[str, Any] = {}
    for cell in filter(is_code, cells[: last + 1]):
        before, drawing = split_last(text(cell)) if draws(cell) else (text(cell), "None")
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            exec(before, names)
            drawn = eval(drawing, names)
        if drawn is not None:
            yield cell["id"], drawn
