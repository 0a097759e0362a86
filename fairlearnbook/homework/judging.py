"""What to run of a restored sheet, and what each answer then earns.

The student's code runs in the student's order. A test does not run where it stands, but after each
cell that sets its name. So it sees every attempt, wherever that was put.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from .._chapters.conventions import is_code
from .cells import (
    does_something,
    heading,
    is_answer,
    is_locked,
    is_marked_by_hand,
    is_test,
    names_set_by,
    quoted,
    variable_of,
)
from .restoring import History

#: In a notebook these would end Python. Now they end only their cell.
PRELUDE = "from sys import exit, exit as quit"
#: The line by which a student sees that an answer can be marked. The key's line tells more.
_KEYLESS = re.compile(r'^grade\("\w+"(, size=\d+)?(, library=True)?\)\n(?=.*^grade\()', re.M | re.S)
BLANK, WRONG = "Unanswered", "FalseClaim"  # as ``grade`` names its errors


@dataclass
class Attempt:
    """A run of a test, straight after ``cell``. It is ``own`` unless it may be scratch work."""

    run: NotebookNode
    cell: NotebookNode
    own: bool

    @property
    def is_right(self) -> bool:
        return not any("ename" in out or out.get("name") == "stderr" for out in self.run.outputs)


@dataclass(frozen=True)
class Verdict:
    """What a test cell is to show, which sets its mark, and any reason for a person to look."""

    outputs: list[NotebookNode]
    doubt: str = ""


@dataclass
class Trial:
    """Make it, run the cells of ``steps`` in one kernel, and then ask for the verdicts."""

    cells: list[NotebookNode]
    steps: list[NotebookNode] = field(default_factory=lambda: [new_code_cell(PRELUDE)])
    _attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    _untried: dict[str, NotebookNode] = field(default_factory=dict)
    _prepared: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        tests = list(filter(is_test, self.cells))
        self._attempts = {test.id: [] for test in tests}
        work = sorted(filter(_is_work, self.cells), key=lambda cell: History.of(cell).place or 0)
        self._prepare(0)
        for problem, group in groupby(work, _problem):
            self._prepare(problem)
            self._add_work(list(group), tests)
        for test in tests:  # for what to say if there is no attempt
            self._prepare(_problem(test))
            blank = f"{variable_of(test)} = ...\n" * bool(variable_of(test))
            self._untried[test.id] = self._add_test(test, blank)

    def _prepare(self, problem: int) -> None:
        """Run a problem's given code once, before any work on it."""
        if problem not in self._prepared:
            self._prepared.add(problem)
            given = [c for c in self._of(problem) if is_code(c) and not is_test(c)]
            self.steps += [cell for cell in given if not _is_work(cell)]

    def _add_work(self, group: list[NotebookNode], tests: list[NotebookNode]) -> None:
        """The cells after a problem's answer may finish it, so the last of them is tested too."""
        begun = {""}  # a test with no name of its own is for whatever the problem's cells do
        for index, cell in enumerate(group):
            names = names_set_by(cell)
            due = [test for test in tests if variable_of(test) in names]
            due += [
                test
                for test in tests
                if variable_of(test) in begun - names and self._is_own(cell, test)
                if not any(self._is_own(later, test) for later in group[index + 1 :])
            ]
            due = [test for test in due if self._may_answer(cell, test)]
            for test in due:
                self._prepare(_problem(test))
            self.steps.append(cell)
            for test in due:
                attempt = Attempt(self._add_test(test), cell, self._is_own(cell, test))
                self._attempts[test.id].append(attempt)
            begun |= names

    def _add_test(self, test: NotebookNode, before: str = "") -> NotebookNode:
        self.steps.append(new_code_cell(before + _KEYLESS.sub("", test.source)))
        return self.steps[-1]

    def _of(self, problem: int) -> list[NotebookNode]:
        return [cell for cell in self.cells if _problem(cell) == problem]

    def _may_answer(self, cell: NotebookNode, test: NotebookNode) -> bool:
        """Not if the cell is for another problem that asks for the same name."""
        asked = set(map(variable_of, filter(is_test, self._of(_problem(cell)))))
        return _problem(cell) == _problem(test) or variable_of(test) not in asked

    def _is_own(self, cell: NotebookNode, test: NotebookNode) -> bool:
        """An answer's cell, a copy of it, or a cell that was added above the test."""
        mine, tested = History.of(cell), History.of(test).place
        is_above = tested is None or (mine.place or 0) < tested
        return _problem(cell) == _problem(test) and (not mine.added or mine.copy or is_above)

    def verdict(self, test: NotebookNode) -> Verdict:
        """The last of the student's own attempts counts, and failing those the last of any."""
        attempts = [a for a in self._attempts[test.id] if _error(a.run)[0] != BLANK]
        counted = [attempt for attempt in attempts if attempt.own] or attempts
        if counted and counted[-1].is_right:
            return Verdict(counted[-1].run.outputs)
        if right := [attempt for attempt in attempts if attempt.is_right]:
            cells = f"{quoted(right[-1].cell)} is right, but {quoted(counted[-1].cell)} is not"
            return Verdict(right[-1].run.outputs, f"there are two answers: {cells}")
        own = [attempt for attempt in attempts if attempt.own]
        run = own[-1].run if own else self._untried[test.id]
        doubts = list(self._faults(test, run))
        if not own:
            doubts += self._strays(test)
        return Verdict(run.outputs, doubts[0] if doubts else "")

    def doubt_about_words(self, answer: NotebookNode) -> str:
        """Why a place for words that is blank may not mean that there is no answer."""
        return "" if History.of(answer).changed else next(self._strays(answer), "")

    def _faults(self, test: NotebookNode, run: NotebookNode) -> Iterator[str]:
        """Why a test may have failed through no mistake in the mathematics."""
        for cell in self._of(_problem(test)):
            name, message = _error(cell)
            if name not in ("", BLANK, WRONG) and not is_test(cell):
                yield f"the cell {quoted(cell)} stopped with {name}: {message}".rstrip(": ")
            if heading(cell) and History.of(cell).rewritten:
                yield "the problem does not read as it was set"
        name, message = _error(run)
        if name not in ("", BLANK, WRONG, "AssertionError"):
            yield f"its test stopped with {name}: {message}".rstrip(": ")

    def _strays(self, marked: NotebookNode) -> Iterator[str]:
        """Where an answer that was not found may be."""
        cells, variable = self._of(_problem(marked)), variable_of(marked) * is_test(marked)
        asked = set(map(variable_of, filter(is_test, self.cells)))
        for cell in self.cells:
            if not History.of(cell).added:
                continue
            names = names_set_by(cell)
            is_near = _problem(cell) == _problem(marked) and names.isdisjoint(asked - {variable})
            is_untried = variable in names and not self._may_answer(cell, marked)
            if is_near or is_untried or not does_something(cell):
                yield f"it has no answer, but there is an added cell, {quoted(cell)}"
        places = [c for c in cells if is_answer(c) and is_marked_by_hand(c) != is_test(marked)]
        for cell in places:
            if History.of(cell).place is None:
                yield "the cell for its answer was deleted"
            elif History.of(cell).changed and not any(variable in names_set_by(c) for c in cells):
                yield f"no cell sets {variable}, but its cell reads {quoted(cell)}"


def _problem(cell: NotebookNode) -> int:
    return History.of(cell).problem


def _is_work(cell: NotebookNode) -> bool:
    """Whether it is code that the student wrote."""
    history = History.of(cell)
    return is_code(cell) and not is_locked(cell) and (history.added or history.changed)


def _error(cell: NotebookNode) -> tuple[str, str]:
    """The name of its error and the first line of the message, or two empty texts."""
    errors = [out for out in cell.get("outputs", []) if out.output_type == "error"]
    return (errors[-1].ename, errors[-1].evalue.partition("\n")[0][:150]) if errors else ("", "")
