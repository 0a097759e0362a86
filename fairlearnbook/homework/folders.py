"""Reading a course's folders. ``course`` is nbgrader's ``CourseDirectory``."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.apps import ZipCollectApp

from .._chapters.files import read
from .accounting import Entry, account_for
from .archive import uploads_in
from .identity import Student


def folder(course: Any, step: str, assignment: str, student: str = ".") -> Path:
    """Return an assignment's folder. ``step`` is "release", "submitted" or "autograded"."""
    return Path(course.format_path(getattr(course, f"{step}_directory"), student, assignment))


def released_notebooks(course: Any, assignment: str) -> list[Path]:
    return list(folder(course, "release", assignment).glob("*.ipynb"))


def unmarked_students(course: Any, assignment: str) -> Iterator[str]:
    """Yield the students whose submission has been collected but not autograded."""
    for path in sorted(Path(course.root, course.submitted_directory).glob("*")):
        is_collected = folder(course, "submitted", assignment, path.name).exists()
        if is_collected and not folder(course, "autograded", assignment, path.name).exists():
            yield path.name


def submitted_notebook(course: Any, assignment: str, student: str) -> bytes | None:
    """Return the content of the notebook that was collected for a student, if there is one."""
    notebooks = sorted(folder(course, "submitted", assignment, student).glob("*.ipynb"))
    return notebooks[0].read_bytes() if notebooks else None


def archive_entries(course: Any, assignment: str, gradebook: Gradebook) -> list[Entry]:
    """Return the status of every file in an assignment's archive.

    An assignment with several notebooks is collected by nbgrader's own rules, and has no entries.
    """
    released = released_notebooks(course, assignment)
    if len(released) > 1:
        return []
    # nbgrader adds a student for each file that it marks, with an ID and no other detail.
    on_roster = dict.fromkeys(unmarked_students(course, assignment), False)
    for student in gradebook.students:
        details = student.first_name, student.last_name, student.email, student.lms_user_id
        on_roster[student.id] = any(details)
    known = [
        Student(student, is_entered, submitted_notebook(course, assignment, student))
        for student, is_entered in on_roster.items()
    ]
    uploads = list(uploads_in(_archive_folder(course, assignment)))
    if not released:
        return account_for(uploads, assignment, [], known)
    return account_for(uploads, released[0].stem, read(released[0])["cells"], known)


def _archive_folder(course: Any, assignment: str) -> Path:
    def setting(name: str) -> str:
        return str(course.config.ZipCollectApp.get(name, getattr(ZipCollectApp, name).default()))

    relative = setting("collect_directory_structure").format(
        downloaded=setting("downloaded_directory"),
        assignment_id=assignment,
        collect_step=setting("archive_directory"),
    )
    return Path(course.root, relative)
