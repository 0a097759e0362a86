"""Separating the given cells of a sheet that a student has merged into one."""

from collections.abc import Iterator, Sequence

from .._chapters.conventions import Cell, text
from .cells import is_answer, name_of


def unmerged(theirs: Sequence[Cell], given: Sequence[Cell]) -> list[Cell]:
    """Return a student's cells, with each merged cell divided into the cells that it was made of.

    A merged cell keeps the metadata of one of its parts, and the neighbours of that part are then
    missing from the notebook. Their text shows where to divide it.
    """
    names = [name_of(cell) for cell in given]
    present = {name_of(cell) for cell in theirs}
    cells: list[Cell] = []
    for cell in theirs:
        if name_of(cell) not in names:
            cells.append(cell)
            continue
        first = last = names.index(name_of(cell))
        while first > 0 and names[first - 1] not in present:
            first -= 1
        while last + 1 < len(names) and names[last + 1] not in present:
            last += 1
        parts = list(_parts(cell, given[first : last + 1])) if first < last else []
        is_merged = len({name_of(part) for part in parts} - {""}) > 1
        cells += parts if is_merged else [cell]
    return cells


def _parts(merged: Cell, candidates: Sequence[Cell]) -> Iterator[Cell]:
    """Yield the candidates whose text is in the cell, and the student's text between them."""
    lines = text(merged).splitlines()
    answers: list[Cell] = []  # those that come after the last candidate that was found
    for candidate in candidates:
        if is_answer(candidate):
            answers.append(candidate)
        elif span := _find(text(candidate).splitlines(), lines):
            yield from _between(lines[: span.start], answers, merged)
            yield candidate
            lines = lines[span.stop :]
            answers = []
    yield from _between(lines, answers, merged)


def _between(lines: list[str], answers: list[Cell], merged: Cell) -> Iterator[Cell]:
    """Yield the student's text as the answer that belongs in this place, or as an added cell."""
    source = "\n".join(lines).strip("\n")
    if source.strip():
        own = [answer for answer in answers if name_of(answer) == name_of(merged)]
        model = (own or answers or [{"cell_type": merged["cell_type"]}])[0]
        attachments = {key: merged[key] for key in ["attachments"] if key in merged}
        yield {**model, **attachments, "source": source}


def _find(wanted: list[str], lines: list[str]) -> range | None:
    """Return where these lines occur, ignoring blank lines and the spaces at the ends of lines."""
    wanted = [line.strip() for line in wanted if line.strip()]
    rows = [row for row, line in enumerate(lines) if line.strip()]
    for start in range(len(rows) - len(wanted) + 1 if wanted else 0):
        found = rows[start : start + len(wanted)]
        if [lines[row].strip() for row in found] == wanted:
            return range(found[0], found[-1] + 1)
    return None
