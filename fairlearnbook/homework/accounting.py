"""Giving every file in an assignment's archive a status: marked, replaced, or to review.

The result depends only on the archive, the released sheet and the gradebook. Collection and export
both compute it, so the export also accounts for files that were collected by an earlier version,
or not collected at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Any

from .._chapters.conventions import Cell, text
from .._chapters.files import Refusal, parsed
from .archive import Upload
from .filenames import Source
from .identity import Claim, Student, attribute
from .restoring import likeness

#: A notebook counts as the sheet if it has at least this share of the sheet's cells.
MIN_LIKENESS = 0.5
_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}
_APPLE_DOUBLE = b"\x00\x05\x16\x07"  # the first bytes of the ._ files that macOS adds to a zip file


class Status(StrEnum):
    MARKED = "marked"
    REPLACED = "replaced"
    REVIEW = "review"


@dataclass(frozen=True)
class Entry:
    """The status of one file. If it ``needs_action``, its student's mark is not final."""

    upload: Upload
    status: Status
    student: str = ""
    reason: str = ""
    needs_action: bool = False


def account_for(
    uploads: Sequence[Upload], name: str, released: Sequence[Cell], known: Sequence[Student]
) -> list[Entry]:
    """Return one entry for each upload, in order. At most one is marked for each student.

    ``name`` is the sheet's name, such as "hw1", and ``released`` holds its cells.
    """
    paths = {upload.path for upload in uploads}
    entries = {}
    for upload in uploads:
        if reason := _why_automatic(upload, paths):
            entries[upload] = Entry(upload, Status.REVIEW, reason=reason)
    faults = {u: _why_not_the_sheet(u, name, released) for u in uploads if u not in entries}
    sheets = {upload for upload, fault in faults.items() if not fault}
    claims = attribute(list(faults), sheets, name, known)

    # The name of a stray file, such as notes.pdf, does not make a new student.
    students = {claim.student for claim in claims if claim.is_sheet} | {s.id for s in known}
    by_student = defaultdict(list)
    for claim in claims:
        is_unusual = claim.name.source in (Source.BARE_NAME, Source.FOLDER)
        is_stray = is_unusual and claim.student not in students
        by_student["" if is_stray else claim.student].append(claim)
    roster = {student.id for student in known if student.on_roster}
    for student, own in by_student.items():
        for entry in _entries_of(student, own, faults, claims, student in roster):
            entries[entry.upload] = entry
    return [entries[upload] for upload in uploads]


def _why_automatic(upload: Upload, paths: set[PurePosixPath]) -> str:
    """Return the reason to skip a file that a program added, or "" for any other file."""
    path = upload.path
    if path.name in _SYSTEM_FILES or upload.content.startswith(_APPLE_DOUBLE):
        return "The operating system added this file. No action is needed."
    original = path.parent.parent / path.name.replace("-checkpoint.", ".")
    if path.parent.name == ".ipynb_checkpoints" and original in paths:
        return f"This is Jupyter's backup of {original}. No action is needed."
    return ""


def _why_not_the_sheet(upload: Upload, name: str, released: Sequence[Cell]) -> str:
    """Return why a file cannot be marked, or "" if it can. Its content decides, not its suffix."""
    if upload.error:
        return upload.error
    if upload.path.parent.name == ".ipynb_checkpoints":
        return "It is Jupyter's backup of a notebook that was not handed in."
    try:
        cells = parsed(upload.content, upload.path.name)["cells"]
    except Refusal:
        is_damaged = upload.path.suffix.lower() == ".ipynb"
        return "It is damaged or incomplete." if is_damaged else "It is not a notebook."
    if not released:
        return "The released sheet is missing. Run nbgrader generate_assignment again."
    if likeness(cells, released) < MIN_LIKENESS:
        return f"It is a different notebook from {name}.ipynb."
    return ""


def _entries_of(
    student: str,
    own: list[Claim],
    faults: dict[Upload, str],
    everyone: list[Claim],
    on_roster: bool,
) -> Iterator[Entry]:
    """Mark the latest of a student's sheets, and give a status to each of their other files."""
    sheets = [claim for claim in own if claim.is_sheet and student]
    latest = max(sheets, key=lambda claim: (claim.name.version, claim.upload.saved), default=None)
    for claim in own:
        upload, fault = claim.upload, faults[claim.upload]
        if claim is latest:
            guesses = " ".join(dict.fromkeys(guess for each in own for guess in each.guesses))
            yield Entry(upload, Status.MARKED, student, guesses, needs_action=bool(guesses))
        elif latest is None:
            fault = fault or "Its name does not identify a student. Add the student's ID to it."
            yield _to_review(claim, student, fault)
        elif claim.name.is_receipt:
            reason = "This is Blackboard's receipt, which may hold a comment. No action is needed."
            yield Entry(upload, Status.REVIEW, student, reason)
        else:
            is_same_student = _is_same_student(claim, latest, everyone, on_roster)
            yield _compared_with_latest(claim, latest, fault, is_same_student)


def _compared_with_latest(claim: Claim, latest: Claim, fault: str, is_same_student: bool) -> Entry:
    upload, student, marked = claim.upload, latest.student, latest.upload.path
    is_copy = not fault and _work(upload) == _work(latest.upload)
    if is_copy and (is_same_student or upload.path.name == marked.name):
        return Entry(upload, Status.REPLACED, student, f"It holds the same work as {marked}.")
    is_notebook = not fault or upload.path.suffix.lower() == ".ipynb"
    is_earlier = latest.name.version.is_surely_after(claim.name.version)
    if is_notebook and is_same_student and is_earlier:
        return Entry(upload, Status.REPLACED, student, f"{marked} is a later version.")
    if fault:
        return _to_review(claim, student, fault)
    if is_same_student:
        doubt = "their names do not show which is later. Remove the earlier one."
    else:
        doubt = (
            "they may be from two students. If so, rename one. If not, remove the earlier one, "
            "or add the student to the roster, with a name."
        )
    return _to_review(claim, student, f"{marked} was marked instead, but {doubt}")


def _is_same_student(claim: Claim, latest: Claim, everyone: list[Claim], on_roster: bool) -> bool:
    """Return whether a platform or the roster shows that one student sent both files."""
    first, second = claim.name, latest.name
    if not (first.account and second.account):
        return on_roster
    if first.account != second.account:
        return False
    if second.source is not Source.CANVAS or second.is_late or on_roster:
        return True
    # An ID such as cs_2027_10001 fits Canvas's pattern too, so look for a whole class's download.
    beside = {c.name.account for c in everyone if c.name.location == second.location}
    classmates = {account.rpartition("_")[0] for account in beside if account}
    return first.location != second.location and len(classmates) > 1


def _to_review(claim: Claim, student: str, why: str) -> Entry:
    reason = f"The file {claim.upload.path} was not marked. {why}"
    return Entry(claim.upload, Status.REVIEW, student, reason, needs_action=True)


def _work(upload: Upload) -> list[tuple[str, Any]]:
    cells = parsed(upload.content, upload.path.name)["cells"]
    return [(text(cell), cell.get("attachments")) for cell in cells]
