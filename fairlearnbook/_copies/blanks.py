"""Keeping a teacher's own answers off a handout or a sheet, even if the outputs were cleared."""

import re
from functools import cache
from pathlib import Path

from .notebooks import Cell, Notebook, notebooks_at, read, source_folder, tags, text

CHECK = re.compile(r'^check\("(\w+)"', flags=re.M)
DOTS = "..."
IN_WORDS = "*Your answer: double-click here to write it. Maths goes between dollar signs.*"


def with_blank_exercises(notebook: Notebook) -> Notebook:
    """Empty each place for words, and put back each of the book's exercises that was worked in."""
    return notebook | {"cells": list(map(_blank, notebook["cells"]))}


def may_be_answered(cell: Cell) -> bool:
    """Whether an exercise has a tick, or else neither a blank nor any other reply of ``check``."""
    if cell["cell_type"] != "code" or "solution" in tags(cell):
        return False
    printed = "".join("".join(output.get("text", "")) for output in cell.get("outputs", []))
    is_open = DOTS in text(cell) or "✗" in printed or "Not attempted" in printed
    return "✓ Correct" in printed or ("check(" in text(cell) and not is_open)


def _blank(cell: Cell) -> Cell:
    if cell["cell_type"] != "code":
        return cell | {"source": [IN_WORDS]} if "answer" in tags(cell) else cell
    book = _exercises(source_folder())
    given = next((book[name] for name in CHECK.findall(text(cell)) if name in book), None)
    if given is None or "solution" in tags(cell):
        return cell
    if may_be_answered(cell) or (DOTS in text(given) and DOTS not in text(cell)):
        return cell | {part: given[part] for part in ("source", "outputs")}
    return cell


@cache
def _exercises(folder: Path) -> dict[str, Cell]:
    cells = [c for path in notebooks_at(folder) for c in read(path)["cells"]]
    return {name: c for c in cells if "exercise" in tags(c) for name in CHECK.findall(text(c))}
