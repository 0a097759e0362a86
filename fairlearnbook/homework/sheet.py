"""Laying items out as notebooks: the sheet for nbgrader, and its worked solutions."""

import hashlib
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .items import OPENING_CODE, Item, Part

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
IMPORT_GRADE = "from fairlearnbook.exercises import grade"
RULES = """\
Run the first cell. Then write each answer in the cell that is given for it, and keep the names that
it uses. You may add cells for your working, but leave the given ones where they are.

- A number may be written as a formula, such as `np.sqrt(3) / 2`. Keep four decimals as you work.
- Run your answer's cell, and then the `grade` cells under it. They tell you whether it can be
  marked. Hidden tests run after you hand in.
- Use numpy and scipy as you like. An answer that comes from the `fairlearnbook` package gets no
  marks, unless its problem allows that.

Before you hand in, choose Kernel ▸ Restart Kernel and Run All Cells, and save. Then run the last
cell again. It tells you of any answer that is missing, or not in its place."""
SELF_CHECK = """\
# Save the sheet, and then run this.
from fairlearnbook.homework import check_sheet

check_sheet()"""


def sheet(name: str, items: list[Item], variant: str) -> NotebookNode:
    """The teacher's source. nbgrader takes out its solutions and hidden tests for the class."""
    total = points(sum(item.points for item in items))
    cells = [
        _locked(new_markdown_cell(f"# {name}\n\n*{total} in all.*\n\n{RULES}"), "rules"),
        _locked(new_code_cell(OPENING_CODE), "opening"),
    ]
    for number, (item, text) in enumerate(zip(items, _statements(items), strict=True), start=1):
        cells.append(_locked(new_markdown_cell(text), f"problem-{number}"))
        cells += _cells_to_work_in(item, f"problem-{number}", variant)
    cells.append(new_code_cell(SELF_CHECK, id="self-check"))
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def worked_solutions(name: str, items: list[Item]) -> NotebookNode:
    """For the teacher, and for the class after the deadline. It does not name the variant."""
    note = "A solution's Steps and examples are those of the chapter that its exercise comes from."
    cells = [new_markdown_cell(f"# {name}: worked solutions\n\n{note}")]
    for item, text in zip(items, _statements(items), strict=True):
        solution = f"### Solution (exercise {item.label})\n\n{item.worked}"
        cells += [new_markdown_cell(text), new_markdown_cell(solution)]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def points(count: float) -> str:
    return f"{count:g} point{'s' * (count != 1)}"


def _statements(items: list[Item]) -> Iterator[str]:
    shown = {""}
    for number, item in enumerate(items, start=1):
        paragraphs = [f"## Problem {number} ({points(item.points)})"]
        if item.background not in shown:
            shown.add(item.background)
            paragraphs.append("> **Notation.** " + item.background.replace("\n", " "))
        paragraphs.append(item.statement)
        if any(part.library for part in item.parts):
            paragraphs.append("*You may use the `fairlearnbook` package here.*")
        yield "\n\n".join(paragraphs)


def _cells_to_work_in(item: Item, name: str, variant: str) -> Iterator[NotebookNode]:
    if item.setup:
        yield _locked(new_code_cell(item.setup), f"{name}-setup")
    if item.parts:
        code = f"{item.given}\n### BEGIN SOLUTION\n{item.solution}\n### END SOLUTION"
        yield _for_nbgrader(new_code_cell(code), f"{name}-answer", solution=True)
    for number, part in enumerate(item.parts, start=1):
        # The tag lets Run All go on past a problem that is not answered yet.
        test = new_code_cell(_test(part, variant), metadata={"tags": ["raises-exception"]})
        yield _locked(test, f"{name}-test-{number}", grade=True, points=part.points)
    if item.written_points:
        answer, marks = new_markdown_cell(item.worked), item.written_points
        yield _for_nbgrader(answer, f"{name}-words", solution=True, grade=True, points=marks)


def _test(part: Part, variant: str) -> str:
    def call(*arguments: str) -> str:
        every = [f'"{part.variable}"', *arguments, "library=True" * part.library]
        return f"grade({', '.join(filter(None, every))})"

    seed = int(hashlib.sha256(f"{variant} {part.variable}".encode()).hexdigest()[:8], 16)
    # Each test imports what it uses, in case the student has given that name to something else.
    shown = [IMPORT_GRADE, call(part.key * part.open_trial, f"size={part.size}" * bool(part.size))]
    hidden = [OPENING_CODE, part.keys_code, call(part.key, f"seed={seed}" * part.is_function)]
    lines = [*shown, "### BEGIN HIDDEN TESTS", *filter(None, hidden), "### END HIDDEN TESTS"]
    return "\n".join(lines)


def _locked(cell: NotebookNode, name: str, **role: Any) -> NotebookNode:
    return _for_nbgrader(cell, name, locked=True, **role)


def _for_nbgrader(cell: NotebookNode, name: str, **role: Any) -> NotebookNode:
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata["nbgrader"] = {"grade_id": name, "schema_version": 3} | plain | role
    cell.id = name
    return cell
