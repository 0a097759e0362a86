"""Deciding which student each file belongs to, and recording every guess that this takes.

The ID in a file's name is taken as it is written. It is changed only to match a student whom the
course already knows, and a guess of that kind never puts two differently named files together.
An ID is a guess unless the roster has it, a platform's naming pattern gives it, or the file is
named as students are told to name it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product

from .archive import Upload
from .canvas import Reading, reading_of
from .filenames import MAX_ID_BYTES, FileName, Source, as_id, parse, words_in

#: An ID with more words than a first and a last name may be a phrase, or name several people.
MAX_WORDS = 2
#: The manual writes the required form as STUDENT_hw1.ipynb, and a student may copy that literally.
_PLACEHOLDER = "student"


@dataclass(frozen=True)
class Student:
    """A student whom the course knows.

    ``on_roster`` is true if the teacher entered them, and false if nbgrader added them from the
    name of a file. ``submitted`` is their notebook from an earlier collection of this assignment.
    ``name`` is their first and last name on the roster.
    """

    id: str
    on_roster: bool = False
    submitted: bytes | None = None
    name: str = ""


@dataclass(eq=False)
class Claim:
    """A file with the student it is attributed to. ``guesses`` are sentences for the teacher."""

    upload: Upload
    name: FileName
    is_sheet: bool
    student: str = ""
    #: The ID that the file would have if it came from Canvas, where that cannot be decided.
    canvas_id: str = ""
    guesses: list[str] = field(default_factory=list)


def attribute(
    uploads: Sequence[Upload], sheets: Collection[Upload], sheet: str, known: Sequence[Student]
) -> list[Claim]:
    """Attribute each upload to a student. ``sheets`` are those uploads that can be marked."""
    students = {student.id: student for student in known}
    roster = {student.id for student in known if student.on_roster}
    claims = _parse_names(uploads, sheets, sheet, roster)
    _read_ids(claims, students, roster)
    _separate_namesakes(claims, roster, sheet)
    _match_similar_ids(claims, students, roster, sheet)
    markable = [claim for claim in claims if claim.is_sheet and claim.student]
    _note_names_on_roster(markable, [students[each] for each in sorted(roster)], sheet)
    _note_possible_canvas_names(markable)
    _note_similar_ids(markable, roster)
    _note_unconfirmed_ids(markable, roster, sheet)
    _note_missing_from_roster(markable, roster, sheet)
    _note_second_names([claim for claim in claims if claim.student], roster)
    return claims


def _parse_names(
    uploads: Sequence[Upload], sheets: Collection[Upload], sheet: str, roster: set[str]
) -> list[Claim]:
    """Parse each path. A name is shortened as Canvas's only if there is evidence of Canvas."""
    claims = [Claim(upload, parse(upload.path, sheet), upload in sheets) for upload in uploads]
    names = [claim.name for claim in claims if claim.is_sheet]
    entered = {as_id(student).casefold() for student in roster}
    for claim in claims:
        if claim.name.source is Source.CANVAS:
            reading = reading_of(claim.name, names, entered)
            if reading is Reading.UNKNOWN:
                claim.canvas_id = claim.name.student
            if reading is not Reading.CANVAS:
                claim.name = parse(claim.upload.path, sheet, canvas=False)
    return claims


def _how_to_rename(claim: Claim, sheet: str, student: str = "ID") -> str:
    """Return an instruction, such as "rename the file to ID_hw1.ipynb"."""
    if claim.name.source is Source.MOODLE:  # the folder's name takes precedence over the file's
        return f"move the notebook out of its Moodle folder and name it {student}_{sheet}.ipynb"
    return f"rename the file to {student}_{sheet}.ipynb"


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
        if name.source is Source.CANVAS:
            written = name.student
        elif name.verbatim and name.verbatim.casefold() in known:
            written = name.verbatim
        elif name.unnumbered and name.unnumbered.casefold() in complete:
            written = name.unnumbered
        else:
            written = name.student
        if written in students:
            claim.student = written
        elif len(written.encode()) <= MAX_ID_BYTES:
            claim.student = spellings.setdefault(written.casefold(), written)


def _separate_namesakes(claims: list[Claim], roster: set[str], sheet: str) -> None:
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
                f"the ID {claim.student}. To keep that ID, add it to the roster, with a name. To "
                f"use another ID, {_how_to_rename(claim, sheet)}."
            )


def _match_similar_ids(
    claims: list[Claim], students: dict[str, Student], roster: set[str], sheet: str
) -> None:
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
        written: [student for student in absent if any(_mentions(c, student) for c in group)]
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
            namesakes = [each for each in students.values() if _is_name_of(written, each)]
            is_named_by_moodle = claim.name.source is Source.MOODLE and namesakes == [student]
            has_number = student.on_roster and _has_student_number(written, student.id)
            if is_named_by_moodle or (has_number and namesakes in ([], [student])):
                continue
            if others := [each.id for each in namesakes if each is not student]:
                otherwise = (
                    f"But {written} is the name of {' and '.join(others)} on the roster, so check "
                    "who sent the file before you choose its ID."
                )
            elif namesakes:
                otherwise = "If not, use the ID of the student who sent it."
            else:
                otherwise = (
                    f"If it is from a new student, add {written} to the roster, with a name."
                )
            claim.guesses.append(
                f"The file {claim.upload.path} names {written}, and was taken to be from "
                f"{student.id}. If that is right, {_how_to_rename(claim, sheet, student.id)}. "
                f"{otherwise}"
            )


def _mentions(claim: Claim, student: Student) -> bool:
    """Return whether the path holds their ID or name, ignoring case, accents and punctuation."""
    in_path = _contains(words_in(str(claim.upload.path)), words_in(student.id))
    return in_path or resemble(claim.student, student.id) or _is_name_of(claim.student, student)


def _is_name_of(written: str, student: Student) -> bool:
    """Return whether an ID consists of the student's first and last name, in either order."""
    return bool(student.name) and sorted(words_in(written)) == sorted(words_in(student.name))


def _may_have_sent(student: Student, group: list[Claim]) -> bool:
    if student.submitted is not None:  # a guess must not replace other work
        return any(claim.upload.content == student.submitted for claim in group)
    written, known = words_in(group[0].student), words_in(student.id)
    return student.on_roster or written[: len(known)] == known or "".join(written) == "".join(known)


def _has_student_number(written: str, student: str) -> bool:
    """Return whether a longer name, such as Ann_Lee_s123, holds an ID that cannot be a name."""
    has_digits = sum(map(str.isdigit, student)) >= 2
    return has_digits and _contains(words_in(written), words_in(student))


def _note_names_on_roster(claims: list[Claim], roster: list[Student], sheet: str) -> None:
    """Record a guess for a new ID that is the name of a student who has another ID."""
    for claim in claims:
        named = [student.id for student in roster if _is_name_of(claim.student, student)]
        if named and all(claim.student != student.id for student in roster):
            claim.guesses.append(
                f"The file {claim.upload.path} was marked under the new ID {claim.student}, but "
                f"that is the name of {' and '.join(named)} on the roster. Check who sent it, and "
                f"{_how_to_rename(claim, sheet)}, with that student's ID."
            )


def _note_possible_canvas_names(claims: list[Claim]) -> None:
    for claim in claims:
        if claim.canvas_id and claim.student == claim.name.student:
            claim.guesses.append(
                f"The name {claim.upload.path} may hold the ID {claim.student}, which was used, or "
                "may have been written by Canvas. If that ID is right, add it to the roster, with "
                f"a name. Only if the file came from Canvas, add {claim.canvas_id} instead."
            )


def _note_unconfirmed_ids(claims: list[Claim], roster: set[str], sheet: str) -> None:
    """Record a guess unless the name's form, a platform's pattern or the roster confirms the ID."""
    for claim in claims:
        name = claim.name
        words = [word for word in words_in(claim.student) if word.isalpha()]
        is_one_person = len(words) <= MAX_WORDS and claim.student.casefold() != _PLACEHOLDER
        if claim.guesses or name.account or (name.has_required_form and is_one_person):
            continue
        # The 2 of hw1_2.ipynb or Assignment 2.ipynb is no evidence, even if a student has that ID.
        is_count = claim.student.isdecimal() and len(claim.student) <= 2
        is_count = is_count and name.source is not Source.FOLDER
        if is_count or claim.student not in roster:
            confirm = (
                ""
                if is_count
                else " If the ID is right, you can add it to the roster instead, with a name."
            )
            claim.guesses.append(
                f"The ID {claim.student} was guessed from the path {claim.upload.path}. Check who "
                f"sent it, and {_how_to_rename(claim, sheet)}, with that student's ID.{confirm}"
            )


def _note_similar_ids(claims: list[Claim], roster: set[str]) -> None:
    """Record a guess for IDs such as ann and ann_new, which may belong to one student."""
    present = sorted({claim.student for claim in claims})
    for claim in claims:
        for other in present:
            is_settled = other == claim.student or {claim.student, other} <= roster
            if not is_settled and resemble(claim.student, other):
                claim.guesses.append(
                    f"{claim.student} and {other} were marked separately, but may be one student. "
                    "If so, rename or remove a file. If not, add both to the roster, with names."
                )


def _note_missing_from_roster(claims: list[Claim], roster: set[str], sheet: str) -> None:
    missing = roster - {claim.student for claim in claims}
    for claim in claims:
        if missing and claim.student not in roster and not claim.guesses:
            claim.guesses.append(
                f"{claim.student} is not on the roster, so {claim.upload.path} may be from a "
                f"student who has no submission. If so, {_how_to_rename(claim, sheet)}, with that "
                f"student's ID. If not, add {claim.student} to the roster, with a name."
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
                f"also names {other}. Rename or move it, so that the path names one student."
            )


def resemble(first: str, second: str) -> bool:
    """Return whether one ID is part of the other, or they differ only in spelling or word order."""
    a, b = words_in(first), words_in(second)
    is_respelled = "".join(a).lstrip("0") == "".join(b).lstrip("0") or sorted(a) == sorted(b)
    return is_respelled or _contains(a, b) or _contains(b, a)


def _contains(words: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return bool(part) and any(words[i : i + len(part)] == part for i in range(len(words)))
