"""Finding the solutions in a notebook, and taking them out."""

import re
from collections.abc import Iterator

from .notebooks import Cell, Notebook, tags, text

#: A fold counts even in a cell that its author forgot to tag.
FOLD = re.compile(
    r"<details[^>]*>\s*<summary>\W*(?:<\w+>)?\W*(?:Solution|Answer)\b.*?</summary>"
    r"(?P<inside>(?:<details.*?</details>|.)*?)(?:</details>|\Z)",
    flags=re.S | re.I,
)


def solution_in(cell: Cell) -> str:
    """The solution that this cell holds, if any, as Markdown."""
    if cell["cell_type"] == "code":
        return f"```python\n{text(cell)}\n```" if "solution" in tags(cell) else ""
    folds = [fold["inside"].strip() for fold in FOLD.finditer(text(cell))]
    return "\n\n".join(folds) or (text(cell) if "solution" in tags(cell) else "")


def without_solutions(notebook: Notebook) -> Notebook:
    return notebook | {"cells": list(_kept(notebook["cells"]))}


def _kept(cells: list[Cell]) -> Iterator[Cell]:
    for cell in cells:
        if not solution_in(cell):
            yield cell
        elif "solution" not in tags(cell) and (rest := FOLD.sub("", text(cell)).strip()):
            yield cell | {"source": rest.splitlines(keepends=True)}
