"""The time to set and mark a sheet for a class. Run: python tools/benchmarks/homework.py

It runs the commands of docs/homework.md, so the environment must be active.
"""

import csv
import subprocess
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat

STUDENTS = 60
SHEET = "--name hw1 --exercises 1.3 3.4 --variant 2027"
TROUBLE = ["while True:\n    pass", "sum(range(10**12))", "import os\nos._exit(1)"]


def timed(command: str, course: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command.split(), cwd=course, check=True, capture_output=True)
    print(f"| `{command}` | {(seconds := time.perf_counter() - start):.0f} |")
    return seconds


def hand_in(course: Path) -> None:
    """Each student solves the first few problems. Every third then moves a cell and copies one,
    and the last three write an endless loop, jam Python and end it."""
    source = nbformat.read(course / "source/hw1/hw1.ipynb", as_version=4)
    answers = [(cell.id, cell.source) for cell in source.cells if cell.id.endswith("answer")]
    (archive := course / "downloaded/hw1/archive").mkdir(parents=True)
    with ZipFile(archive / "class.zip", "w") as upload:
        for student in range(1, STUDENTS + 1):
            work = dict(answers[: student % (len(answers) + 1)])
            if student > STUDENTS - len(TROUBLE):
                work[answers[0][0]] = TROUBLE[STUDENTS - student]
            sheet = nbformat.read(course / "release/hw1/hw1.ipynb", as_version=4)
            for cell in sheet.cells:
                cell.source = work.get(cell.id, cell.source)
            if student % 3 == 0:
                cells, rng = sheet.cells, Random(student)
                cells.insert(rng.randrange(len(cells)), cells.pop(rng.randrange(len(cells))))
                cells.append(nbformat.from_dict(rng.choice(cells) | {"id": "copy"}))
            upload.writestr(f"student{student}_hw1.ipynb", nbformat.writes(sheet))


def main() -> None:
    print("| Command | Seconds |\n|---|---|")
    with TemporaryDirectory() as folder:
        course = Path(folder)
        total = timed(f"fairlearnbook homework . {SHEET}", course)
        total += timed("nbgrader generate_assignment hw1", course)
        hand_in(course)
        for step in ("zip_collect hw1 --force", "autograde hw1", "export", "generate_feedback hw1"):
            total += timed(f"nbgrader {step}", course)
        with (course / "grades.csv").open(encoding="utf-8") as stream:
            rows = list(csv.DictReader(stream))
    marks = Counter(float(row["score"]) for row in rows)
    print(f"| In all | {total:.0f} |\n\nStudents with each mark: {dict(sorted(marks.items()))}")
    print(
        *(f"{row['student_id']}: {row['to_review']}" for row in rows if row["to_review"]), sep="\n"
    )


if __name__ == "__main__":
    main()
