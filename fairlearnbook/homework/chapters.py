"""Reading the exercises out of a notebook, whether it is the book's or a teacher's."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._copies.blanks import may_be_answered, with_blank_exercises
from .._copies.notebooks import Cell, Refusal, label, notebooks_at, read, tags, text
from .._copies.solutions import FOLD, solution_in, without_solutions
from ..exercises.borrowing import borrowed_names
from ..exercises.keys import KEYS
from ..exercises.marking import Value
from . import snippets
from .items import CODE_POINTS, NUMBER_POINTS, OPENING_CODE, WRITTEN_POINTS, Item, Part

HEADING = re.compile(r"^#+ +(?:Exercise +)?(?P<label>\w+\.\d+\b)?[.: ]*(?P<title>.*)", flags=re.M)
FENCE = re.compile(r"^```.*?^```", flags=re.M | re.S)
LAST_CHECK = re.compile(r"\n+check\(.*\)(?=\n```)")
LINK = re.compile(r"\[([^]]+)\]\(\w+\.ipynb[^)]*\)")  # to a chapter, which is not beside the sheet
#: A cell with one of these tags is no part of a question. Other tags are the teacher's affair.
ROLES = {"answer", "key", "hint", "solution", "notebook-only"}
#: Any exercise may use these, wherever its notebook imports them.
KEYS_IMPORT = "from fairlearnbook.exercises import Code, Value"


@dataclass(frozen=True)
class Exercise:
    """The cells from an exercise's heading to the next heading. The heading itself is cut."""

    label: str
    title: str
    cells: list[Cell]
    first_cell: str
    path: Path

    @property
    def statement(self) -> str:
        prose = [c for c in self.lead if c["cell_type"] == "markdown" and not _has_a_role(c)]
        return "\n\n".join(map(text, without_solutions({"cells": prose})["cells"])).strip()

    @property
    def lead(self) -> list[Cell]:
        """What comes before the first cell to answer in."""
        return self.cells[: [_takes_an_answer(cell) for cell in self.cells].index(True)]

    def code(self, tag: str) -> str:
        return _code([cell for cell in self.cells if tag in tags(cell)])


def exercises_at(place: Path) -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for path in notebooks_at(place):
        for exercise in _exercises_in(path):
            if (twin := found.setdefault(exercise.label, exercise)) is not exercise:
                raise Refusal(
                    f"Two exercises have the number {twin.label}, in {twin.path.name} and in "
                    f"{path.name}. Change the number in one heading, or name one notebook."
                )
    return found


def _exercises_in(path: Path) -> list[Exercise]:
    cells = with_blank_exercises(read(path))["cells"]
    sections: list[tuple[str, str, list[Cell]]] = [("", "", [])]
    for cell in cells:
        if heading := _last_heading(cell):
            sections[-1][2].append(cell | {"source": text(cell)[: heading.start()]})
            rest = cell | {"source": text(cell)[heading.end() :]}
            sections.append((heading["label"] or "", heading["title"], [rest]))
        else:
            sections[-1][2].append(cell)
    first = KEYS_IMPORT + "\n" + _code([cell for cell in cells if cell["cell_type"] == "code"][:1])
    asked = [section for section in sections if any(map(_takes_an_answer, section[2]))]
    return [
        Exercise(number.upper() or f"{label(path.name)}.{count}", title, under, first, path)
        for count, (number, title, under) in enumerate(asked, start=1)
    ]


def _last_heading(cell: Cell) -> re.Match[str] | None:
    if cell["cell_type"] != "markdown" or _has_a_role(cell):
        return None
    prose = text(cell)
    for inner in (FENCE, FOLD):  # a # in either begins no section
        prose = inner.sub(lambda found: " " * len(found[0]), prose)
    return [None, *HEADING.finditer(prose)][-1]


def _takes_an_answer(cell: Cell) -> bool:
    return ("exercise" if cell["cell_type"] == "code" else "answer") in tags(cell)


def _has_a_role(cell: Cell) -> bool:
    return not ROLES.isdisjoint(tags(cell))


def _code(cells: list[Cell]) -> str:
    sources = [text(cell) for cell in cells if cell["cell_type"] == "code"]
    return snippets.without_magics("\n\n".join(sources))


def as_item(exercise: Exercise) -> Item:
    try:
        return _as_item(exercise)
    except (SyntaxError, Refusal) as error:
        why = f"its code is not valid Python: {error}" if type(error) is SyntaxError else error
        raise Refusal(f"Exercise {exercise.label} in {exercise.path.name}: {why}") from None


def _as_item(exercise: Exercise) -> Item:
    worked = "\n\n".join(filter(None, map(solution_in, exercise.cells)))
    given, checks = snippets.split_checks(exercise.code("exercise"))
    written = any("answer" in tags(cell) for cell in exercise.cells)
    if not (checks or written):
        raise Refusal("its cell tagged exercise must end with check(key, answer).")
    blocks = re.findall(r"```python\n(.*?)```", worked, flags=re.S) if checks else []
    solution, _ = snippets.split_checks("\n".join(blocks))
    own_setup = _code([cell for cell in exercise.lead if not _has_a_role(cell)])
    setup = _prepared(own_setup, f"{given}\n{solution}", exercise.first_cell, OPENING_CODE)
    parts = [_part(exercise, key, answer, setup, given, solution) for key, answer in checks]
    if any(may_be_answered(cell) for cell in exercise.cells if "exercise" in tags(cell)):
        raise Refusal(
            "its cell seems to hold your answer. Put the blank or the bug back, run the cell, "
            "and save."
        )
    numbers = [_books_number(key) for key, _ in checks]  # with no tick, the tolerance must be told
    return Item(
        exercise.label,
        exercise.title,
        exercise.statement,
        LINK.sub(r"\1", LAST_CHECK.sub("", worked)),
        setup=setup,
        given="\n".join([*(f"# to within {key.tol}" for key in numbers if key), given]),
        solution=solution,
        parts=tuple(parts),
        written_points=WRITTEN_POINTS * written,
    )


def _books_number(key: ast.expr) -> Value | None:
    found = KEYS.get(str(key.value)) if isinstance(key, ast.Constant) else None
    return found if isinstance(found, Value) else None


def _prepared(code: str, later: str, first_cell: str, earlier: str) -> str:
    """The code, after the lines of the first cell that it and the later code need."""
    needed = snippets.names_needed(f"{code}\n{later}")
    lines = snippets.needed_lines(first_cell, needed)
    if missing := sorted(needed - snippets.names_set(f"{earlier}\n{lines}")):
        raise Refusal(
            f"it uses {missing[0]}, which a sheet would lack. Set that in the notebook's first "
            "code cell, or under the exercise's heading."
        )
    fresh = [line for line in lines.splitlines() if line not in OPENING_CODE.splitlines()]
    return "\n".join([*fresh, code]).strip()


def _part(
    exercise: Exercise, key: ast.expr, answer: ast.expr, setup: str, given: str, solution: str
) -> Part:
    if not isinstance(answer, ast.Name):
        raise Refusal(f"give check the name of a variable, and not {ast.unparse(answer)}.")
    variable, keys_code = answer.id, exercise.code("key")
    if isinstance(key, ast.Constant) and key.value not in KEYS:
        raise Refusal(f"the book has no key named {key.value!r}. Give check a Value or a Code.")
    if isinstance(key, ast.Name) and key.id not in snippets.names_set(keys_code):
        raise Refusal(
            f"set {key.id} under its heading, in a cell tagged key, so that it is hidden."
        )
    if variable in snippets.names_set(keys_code):
        raise Refusal(f"its key sets {variable}, which would replace the student's answer.")
    is_function = f"def {variable}(" in given + solution
    return Part(
        variable,
        f'"{key.value!s}"' if isinstance(key, ast.Constant) else ast.unparse(key),
        CODE_POINTS if is_function else NUMBER_POINTS,
        _prepared(keys_code, ast.unparse(key), exercise.first_cell, f"{OPENING_CODE}\n{setup}"),
        size=np.size(number.right) if (number := _books_number(key)) else None,
        is_function=is_function,
        open_trial=is_function and isinstance(key, ast.Constant),
        library=variable in borrowed_names([setup, solution]),
    )
