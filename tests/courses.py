"""Running nbgrader's real commands in a course folder, and reading what they write."""

import csv
import os
import subprocess
import sys
import sysconfig

import nbformat
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook


def nbgrader(folder, *arguments):
    """Run a command, check that it succeeds, and return its log."""
    private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(folder.parent))
    private["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # activated
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | private, capture_output=True)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0, log
    return log


def released(course):
    return nbformat.read(course / "release" / "hw1" / "hw1.ipynb", as_version=4)


def archive(course):
    (folder := course / "downloaded" / "hw1" / "archive").mkdir(parents=True, exist_ok=True)
    return folder


def hand_in(course, name, notebook):
    nbformat.write(notebook, archive(course) / name)


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def score_by_hand(course, student, cell, score):
    """Store a score as Formgrader does."""
    with gradebook(course) as book:
        grade = book.find_grade(cell, "hw1", "hw1", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def mark(course):
    """Run the commands of docs/homework.md, and return the exported rows."""
    nbgrader(course, "zip_collect", "hw1", "--force")
    nbgrader(course, "autograde", "hw1")
    return exported(course)


def exported(course):
    """Export the marks, and return each student's row."""
    log = nbgrader(course, "export")
    rows = _table(course / "grades.csv", "student_id")
    assert all(row["to_review"] in log for row in rows.values())
    return rows


def file_statuses(course):
    """Return the student and the status of each file in the last export."""
    rows = _table(course / "grades_files.csv", "file")
    return {file: (row["student_id"], row["status"]) for file, row in rows.items()}


def _table(path, key):
    with path.open(encoding="utf-8", newline="") as stream:
        return {row[key]: row for row in csv.DictReader(stream)}


def feedback(course, student):
    """Return the text of a student's feedback page."""
    html = (course / "feedback" / student / "hw1" / "hw1.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").body.get_text()
