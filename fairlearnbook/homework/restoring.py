"""Laying a student's notebook out as the sheet was given, with none of their work lost.

Students split, copy, move, add, delete and retype cells. Afterwards each given cell is there once,
in its place, and every other cell stands under the problem under which the student put it.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from .._chapters.conventions import Cell, is_code, text
from .cells import (
    does_something,
    heading,
    is_answer,
    is_locked,
    is_test,
    name_of,
    names_set_by,
    role,
    sections,
    variable_of,
)
from .merged_cells import unmerged

#: The key in a cell's metadata that holds its ``History``, and later any doubt about its mark.
NOTES = "fairlearnbook"
_NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell, "raw": new_raw_cell}


@dataclass(frozen=True)
class History:
    """What became of a cell in the student's hands."""

    problem: int
    #: Its place among their cells, or None if they deleted it.
    place: int | None = None
    added: bool = False
    #: For an added cell: it was split or copied from an answer's.
    copy: bool = False
    #: For a given cell: its text is not as it was given.
    changed: bool = False
    #: For a given cell that is locked: some of its lines were taken out or rewritten.
    rewritten: bool = False

    @classmethod
    def of(cls, cell: Cell) -> "History":
        return cls(**cell["metadata"][NOTES]["history"])


def is_ours(sheet: Sequence[Cell]) -> bool:
    """A course may have other assignments too."""
    return any(name_of(cell).startswith("problem-") for cell in sheet)


def likeness(theirs: Sequence[Cell], given: Sequence[Cell]) -> float:
    """The share of a sheet's cells that a notebook has, by their checksums or their text."""
    theirs = [*theirs, *unmerged(theirs, given)]
    has = {str(role(cell).get("checksum")) for cell in theirs} | set(map(_squeezed, theirs))
    return sum(role(c).get("checksum") in has or _squeezed(c) in has for c in given) / len(given)


def restored(theirs: Sequence[Cell], given: Sequence[Cell]) -> list[NotebookNode]:
    """The given cells with the student's answers in them, and the student's other cells."""
    theirs = unmerged(theirs, given)
    under, homes = sections(theirs), sections(given)
    origins = [_origin(cell, given) for cell in theirs]
    cells: list[NotebookNode] = []
    added = {place: dict(cell) for place, cell in enumerate(theirs)}
    for index, (cell, home) in enumerate(zip(given, homes, strict=True)):
        places = [place for place, origin in enumerate(origins) if origin == index]
        if not places and is_answer(cell):
            here = [p for p in added if origins[p] is None and under[p] == home]
            tests = [c for c, number in zip(given, homes, strict=True) if number == home]
            places = [p for p in here if _could_replace(theirs[p], cell, tests)][:1]
        places.sort(key=lambda p: (_squeezed(theirs[p]) == _squeezed(cell), under[p] != home))
        cells.append(_given(cell, home, theirs, places[0] if places else None))
        for place in places:  # what is left of them is the student's own
            if is_locked(cell):
                added[place]["source"] = _lines_beyond(theirs[place], cell)
            elif place == places[0] or _squeezed(theirs[place]) == _squeezed(cell):
                del added[place]
            else:
                added[place]["cell_type"] = cell["cell_type"]

    for place, cell in added.items():
        if text(cell).strip():
            origin = origins[place]
            is_copy = origin is not None and is_answer(given[origin])
            history = History(under[place], place, added=True, copy=is_copy)
            cells.insert(_slot(cells, history), _added(cell, history))
    return cells


def _squeezed(cell: Cell) -> str:
    """Its text, without the spaces that an editor may add or drop."""
    return "\n".join(line.rstrip() for line in text(cell).splitlines() if line.strip())


def _origin(cell: Cell, given: Sequence[Cell]) -> int | None:
    """Which given cell this is, by its metadata, or else by its text or its heading."""
    for clue in (name_of, _squeezed, heading):
        matches = [i for i, each in enumerate(given) if clue(cell) and clue(each) == clue(cell)]
        if len(matches) == 1:
            return matches[0]
    return None


def _could_replace(cell: Cell, answer: Cell, problem: list[Cell]) -> bool:
    """Whether a cell that lost its metadata, or was typed anew, holds this answer."""
    if is_code(answer):
        return not names_set_by(cell).isdisjoint(map(variable_of, filter(is_test, problem)))
    return bool(text(cell).strip()) and not does_something(cell)


def _lines_beyond(cell: Cell, other: Cell) -> str:
    known = {line.strip() for line in text(other).splitlines()}
    return "\n".join(line for line in text(cell).splitlines() if line.strip() not in known)


def _given(cell: Cell, problem: int, theirs: Sequence[Cell], place: int | None) -> NotebookNode:
    mine = cell if place is None else theirs[place]
    changed = _squeezed(mine) != _squeezed(cell)
    new = _cell_like(mine if changed and not is_locked(cell) else cell, cell["cell_type"])
    rewritten = is_locked(cell) and _squeezed(cell) not in _squeezed(mine)
    history = History(problem, place, changed=changed, rewritten=rewritten)
    new.id = cell.get("id", new.id)
    new.metadata.update(deepcopy(cell["metadata"]) | {NOTES: {"history": asdict(history)}})
    return new


def _added(cell: Cell, history: History) -> NotebookNode:
    new = _cell_like(cell, cell["cell_type"])
    new.metadata[NOTES] = {"history": asdict(history)}
    return new


def _cell_like(cell: Cell, kind: str) -> NotebookNode:
    """Return a new cell of this kind with the same text, and any attached photograph of a proof."""
    kept: dict[str, Any] = {key: cell[key] for key in ["attachments"] if key in cell}
    return _NEW_CELL.get(kind, new_raw_cell)(text(cell), **kept if kind == "markdown" else {})


def _slot(cells: list[NotebookNode], added: History) -> int:
    """After the last cell of its problem that the student had above it."""
    own = [i for i, cell in enumerate(cells) if History.of(cell).problem == added.problem]
    places = {i: History.of(cells[i]).place for i in own}
    above = [i for i, place in places.items() if place is not None and place < (added.place or 0)]
    return 1 + max(above or own[:1] or [len(cells)])
