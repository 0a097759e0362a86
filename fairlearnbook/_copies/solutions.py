"""Finding the solutions in a notebook, and taking them out."""

import re
from collections.abc import Iterator

from .notebooks import Cell, Notebook, notebooks_at, read, source_folder, tags, text

#: A fold counts even in a cell that its author forgot to tag.
FOLD = re.compile(
    r"<details[^>]*>\s*<summary>\W*(?:<\w+>)?\W*(?:Solution|Answer)\b.*?</summary>"
    r"(?P<inside>(?:<details.*?</details>|.)*?)(?:</details>|\Z)",
    flags=re.S | re.I,
)
CHECK = re.compile(r'^check\("(\w+)"', flags=re.M)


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


def with_blank_exercises(notebook: Notebook) -> Notebook:
    """Where a teacher has answered one of the book's exercises, put the book's cell back."""
    if not any(map(is_answered, notebook["cells"])):
        return notebook
    book = [cell for path in notebooks_at(source_folder()) for cell in read(path)["cells"]]
    blanks = {name: cell for cell in book if "exercise" in tags(cell) for name in _checks(cell)}

    def blank(cell: Cell) -> Cell:
        known = [blanks[name] for name in _checks(cell) if name in blanks and is_answered(cell)]
        return cell | {part: known[0][part] for part in ("source", "outputs")} if known else cell

    return notebook | {"cells": list(map(blank, notebook["cells"]))}


def is_answered(cell: Cell) -> bool:
    """Whether ``check`` gave this cell a tick when it was last run."""
    return any("✓ Correct" in "".join(out.get("text", "")) for out in cell.get("outputs", []))


def _checks(cell: Cell) -> list[str]:
    return CHECK.findall(text(cell))
