"""``nbgrader export``, with a last column that says which marks a person must still look at."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.plugins import CsvExportPlugin

from .cells import name_of, sections, variable_of
from .folders import folder, queries_file
from .marking import doubt_in


class Export(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        file = Path(self.to or "grades.csv")
        with file.open(newline="") as stream:
            header, *rows = csv.reader(stream)
        at = header.index("student_id")
        queries = {each.name: self._queries(each.name) for each in gradebook.assignments}
        for row in rows:
            reasons = queries[row[0]].pop(row[at], [])
            row.append("; ".join([*reasons, *self._waiting(gradebook, row[0], row[at])]))
        for assignment, left in queries.items():  # with no score, since nothing was marked
            for student, reasons in left.items():
                known = {"assignment": assignment, "student_id": student}
                if self._is_wanted(assignment, student):
                    rows.append([*(known.get(column, "") for column in header), "; ".join(reasons)])
        with file.open("w", newline="", errors="replace") as stream:
            csv.writer(stream, lineterminator="\n").writerows([[*header, "to_review"], *rows])

        waiting = [row for row in rows if row[-1]]
        for row in waiting:
            self.log.warning("TO REVIEW: %s, %s: %s", row[at] or "no name", row[0], row[-1])
        self.log.info("%d of the %d marks are final.", len(rows) - len(waiting), len(rows))

    def _is_wanted(self, assignment: str, student: str) -> bool:
        chosen = zip((assignment, student), (self.assignment, self.student), strict=True)
        return all(not names or name in map(str, names) for name, names in chosen)

    def _queries(self, assignment: str) -> dict[str, list[str]]:
        """By student: the collector's doubts, and whether a sheet has yet to be marked."""
        course = self.parent.coursedir
        record = queries_file(course, assignment)
        queries: dict[str, list[str]] = json.loads(record.read_bytes()) if record.exists() else {}
        for student in (
            path.name for path in Path(course.root, course.submitted_directory).glob("*")
        ):
            handed_in, marked = (
                folder(course, step, assignment, student) for step in ("submitted", "autograded")
            )
            if handed_in.exists() and not marked.exists():
                reason = "the sheet is not marked: run nbgrader autograde, and read any error"
                queries.setdefault(student, []).append(reason)
        return queries

    def _waiting(self, gradebook: Gradebook, assignment: str, student: str) -> Iterator[str]:
        try:
            submission = gradebook.find_submission(assignment, student)
        except MissingEntry:
            yield "no sheet of theirs was marked"
            return
        marked = folder(self.parent.coursedir, "autograded", assignment, student)
        for notebook in submission.notebooks:
            path = marked / f"{notebook.name}.ipynb"
            cells = nbformat.read(path, as_version=4).cells if path.exists() else []
            waiting = {grade.name: grade for grade in notebook.grades if grade.needs_manual_grade}
            for number, cell in zip(sections(cells), cells, strict=True):
                if grade := waiting.pop(name_of(cell), None):
                    place = f"problem {number}" if number else grade.name
                    yield f"{place} {variable_of(cell)}".strip() + f": {_reason(cell, grade)}"
            if waiting:
                yield f"there is no mark for {', '.join(waiting)}: run nbgrader autograde --force"


def _reason(cell: nbformat.NotebookNode, grade: Any) -> str:
    if grade.manual_score is not None:
        return "you marked it before the sheet was marked again, so confirm your mark"
    return doubt_in(cell) or "it is for you to mark"
