"""Deciding which student each file belongs to, and recording every guess that this takes.

The ID in a file's name is taken as it is written. It is changed only to match a student whom the
course already knows, and a guess of that kind never puts two differently named files together.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product

from .archive import Upload
from .filenames import MAX_ID_BYTES, FileName, Source, as_id, parse, words_in

#: Canvas sends one notebook for each student. Where most names share their first two parts with
#: this many files of the same folder, they are IDs of the form cs_2027_10001 instead.
_SHARED_PREFIX = 3


@dataclass(frozen=True)
class Student:
    """A student whom the course knows.

    ``on_roster`` is true if the teacher entered them, and false if nbgrader added them from the
    name of a file. ``submitted`` is their notebook from an earlier collection of this assignment.
    """

    id: str
    on_roster: bool = False
    submitted: bytes | None = None


@dataclass(eq=False)
class Claim:
    """A file with the student it is attributed to. ``guesses`` are sentences for the teacher."""

    upload: Upload
    name: FileName
    is_sheet: bool
    student: str = ""
    guesses: list[str] = field(default_factory=list)


def attribute(
    uploads: Sequence[Upload], sheets: Collection[Upload], sheet: str, known: Sequence[Student]
) -> list[Claim]:
    """Attribute each upload to a student. ``sheets`` are those uploads that can be marked."""
    canvas = _is_from_canvas([parse(upload.path, sheet) for upload in sheets])
    claims = [Claim(u, parse(u.path, sheet, canvas=canvas), u in sheets) for u in uploads]
    students = {student.id: student for student in known}
    roster = {student.id for student in known if student.on_roster}
    _read_ids(claims, students, roster)
    _separate_namesakes(claims, roster)
    _match_similar_ids(claims, students, roster)
    markable = [claim for claim in claims if claim.is_sheet and claim.student]
    _note_unusual_names(markable, roster)
    _note_similar_ids(markable, roster)
    _note_missing_from_roster(markable, roster)
    _note_second_names([claim for claim in claims if claim.student], roster)
    return claims


def _is_from_canvas(names: list[FileName]) -> bool:
    matching = [name for name in names if name.source is Source.CANVAS]
    counts = Counter((name.location, name.account) for name in matching)
    shared = sum(count for count in counts.values() if count >= _SHARED_PREFIX)
    return any(name.is_late for name in matching) or 2 * shared <= len(matching)


def _read_ids(claims: list[Claim], students: Collection[str], roster: set[str]) -> None:
    """Set each ID from the file's name, in the spelling that the course already has for it."""
    # Some file systems ignore case, so IDs that differ only in case must share one spelling.
    spellings: dict[str, str] = {}
    for student in sorted(students, key=lambda student: student not in roster):
        spellings.setdefault(as_id(student).casefold(), student)
    known = set(spellings)
    known |= {c.name.student.casefold() for c in claims if c.is_sheet and not c.name.unnumbered}
    complete = {as_id(student).casefold() for student in roster}
    complete |= {claim.name.student.casefold() for claim in claims if claim.is_sheet}
    for claim in sorted(claims, key=lambda claim: not claim.is_sheet):
        name = claim.name
        if name.verbatim and name.verbatim.casefold() in known:
            written = name.verbatim
        elif name.unnumbered and name.unnumbered.casefold() in complete:
            written = name.unnumbered
        else:
            written = name.student
        if written in students:
            claim.student = written
        elif len(written.encode()) <= MAX_ID_BYTES:
            claim.student = spellings.setdefault(written.casefold(), written)


def _separate_namesakes(claims: list[Claim], roster: set[str]) -> None:
    """Give each Moodle participant an ID of their own if two of them have the same name."""
    from_moodle = [claim for claim in claims if claim.name.source is Source.MOODLE]
    accounts = defaultdict(set)
    for claim in from_moodle:
        accounts[claim.name.student.casefold()].add(claim.name.account)
    for claim in from_moodle:
        is_shared = len(accounts[claim.name.student.casefold()]) > 1
        is_resolved = claim.student == claim.name.account and claim.student in roster
        if claim.student and is_shared and not is_resolved:
            claim.student = claim.name.account
            claim.guesses.append(
                f"Two Moodle participants are called {claim.name.student}, so this one was given "
                f"the ID {claim.student}. Rename each of their folders after the right student."
            )


def _match_similar_ids(claims: list[Claim], students: dict[str, Student], roster: set[str]) -> None:
    """Attribute the files of an unknown ID to the one known student who may have sent them.

    That student must have no file of their own, and no other ID outside the roster may resemble
    theirs.
    """
    groups = defaultdict(list)
    for claim in claims:
        if claim.is_sheet and claim.student:
            groups[claim.student].append(claim)
    absent = [student for student in students.values() if student.id not in groups]
    candidates = {
        written: [student for student in absent if any(_mentions(c, student.id) for c in group)]
        for written, group in groups.items()
        if written not in roster
    }
    mentions = Counter(student.id for found in candidates.values() for student in found)
    for written, found in candidates.items():
        found = [s for s in found if mentions[s.id] == 1 and _may_have_sent(s, groups[written])]
        if written in students or len(found) != 1:
            continue
        (student,) = found
        for claim in claims:
            if claim.student != written:
                continue
            claim.student = student.id
            if not (student.on_roster and _has_student_number(written, student.id)):
                claim.guesses.append(
                    f"The file {claim.upload.path} names {written}, and was taken to be from "
                    f"{student.id}. If that is right, rename the file. If not, add {written} to "
                    "the roster, with a name."
                )


def _mentions(claim: Claim, student: str) -> bool:
    """Return whether the path holds this ID, ignoring case, accents and punctuation."""
    in_path = _contains(words_in(str(claim.upload.path)), words_in(student))
    return in_path or _resemble(claim.student, student)


def _may_have_sent(student: Student, group: list[Claim]) -> bool:
    if student.submitted is not None:  # a guess must not replace other work
        return any(claim.upload.content == student.submitted for claim in group)
    written, known = words_in(group[0].student), words_in(student.id)
    return student.on_roster or written[: len(known)] == known or "".join(written) == "".join(known)


def _has_student_number(written: str, student: str) -> bool:
    """Return whether a longer name, such as Ann_Lee_s123, holds an ID that cannot be a name."""
    has_digits = sum(map(str.isdigit, student)) >= 2
    return has_digits and _contains(words_in(written), words_in(student))


def _note_unusual_names(claims: list[Claim], roster: set[str]) -> None:
    """Record a guess for an ID that may not be an ID at all.

    That is a number that may be a version, or the name of a folder or a file without the sheet's
    name, unless other students' files in the same place are named in the same way.
    """
    neighbours = defaultdict(set)
    for claim in claims:
        neighbours[claim.name.source, claim.name.location].add(claim.student)
    for claim in claims:
        is_unusual = claim.name.source in (Source.BARE_NAME, Source.FOLDER)
        is_alone = len(neighbours[claim.name.source, claim.name.location]) == 1
        if (claim.name.may_be_version or (is_unusual and is_alone)) and claim.student not in roster:
            claim.guesses.append(
                f"The ID {claim.student} was guessed from the path {claim.upload.path}. Rename "
                "the file after its student and the sheet, or add the ID and a name to the roster."
            )


def _note_similar_ids(claims: list[Claim], roster: set[str]) -> None:
    """Record a guess for IDs such as ann and ann_new, which may belong to one student."""
    present = sorted({claim.student for claim in claims})
    for claim in claims:
        for other in present:
            is_settled = other == claim.student or {claim.student, other} <= roster
            if not is_settled and _resemble(claim.student, other):
                claim.guesses.append(
                    f"{claim.student} and {other} were marked separately, but may be one student. "
                    "If so, rename or remove a file. If not, add both to the roster, with names."
                )


def _note_missing_from_roster(claims: list[Claim], roster: set[str]) -> None:
    missing = roster - {claim.student for claim in claims}
    for claim in claims:
        if missing and claim.student not in roster and not claim.guesses:
            claim.guesses.append(
                f"{claim.student} is not on the roster, so {claim.upload.path} may be from a "
                "student who has no submission. Rename the file, or add the ID and a name to the "
                "roster."
            )


def _note_second_names(claims: list[Claim], roster: set[str]) -> None:
    """Record a guess for a path such as ann/bob_hw1.ipynb, which names two students."""
    for claim, other in product(claims, sorted(roster)):
        own, second = words_in(claim.student), words_in(other)
        parts = [part for part in map(words_in, claim.name.parts) if _contains(part, second)]
        if _contains(own, second):  # ann_lee_hw1.ipynb does not name ann
            parts = [part for part in parts if not _contains(part, own)]
        readings = {words_in(claim.name.student), words_in(claim.name.unnumbered)} - {own, ()}
        if parts or second in readings:
            claim.guesses.append(
                f"The file {claim.upload.path} was taken to be from {claim.student}, but its path "
                f"also names {other}. Rename it or move it."
            )


def _resemble(first: str, second: str) -> bool:
    """Return whether one ID is part of the other, or they differ only in how they are spelled."""
    a, b = words_in(first), words_in(second)
    return "".join(a) == "".join(b) or _contains(a, b) or _contains(b, a)


def _contains(words: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return bool(part) and any(words[i : i + len(part)] == part for i in range(len(words)))
