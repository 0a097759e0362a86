"""Where things lie in a course. ``course`` is nbgrader's ``CourseDirectory``."""

from pathlib import Path
from typing import Any


def folder(course: Any, step: str, assignment: str, student: str = ".") -> Path:
    """``step`` is "release", "submitted" or "autograded"."""
    return Path(course.format_path(getattr(course, f"{step}_directory"), student, assignment))


def queries_file(course: Any, assignment: str) -> Path:
    """Each student's files that a person should look at. The collector writes it for the export."""
    return Path(course.root, "downloaded", assignment, "to_review.json")
