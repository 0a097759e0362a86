"""What the name of a file that was handed in says: whose it is, and how late a version."""

import re
from pathlib import Path
from typing import NamedTuple

#: What a browser adds to a second download, and Jupyter to a duplicate.
_COPY = re.compile(r"\s*(?:\((\d+)\)|-Copy(\d+))$")
#: What students add to a file's name, in place of their own or beside it.
_LATER = "corrected|final|fixed|latest|new|resubmission|revised|updated"
_REMARK = f"{_LATER}|answers?|completed?|copy|done|finished|of|solutions?|solved|submission"
_WORD = rf"(?:(?:{_REMARK})(?:_?\d)?|v(?:ersion)?_?\d\d?)"
_NO_NAME = re.compile(rf"(?:{_WORD}[._-]*)*", flags=re.I)
_REMARKS = re.compile(rf"(?:[._-]+{_WORD})+$", flags=re.I)
#: What learning platforms add: Blackboard a time, Canvas the file's number, Moodle a folder.
_ATTEMPT = re.compile(r"(.+?)_attempt_(\d[\d_-]*\d)", flags=re.I)
_UPLOAD = re.compile(r"(?:_LATE)?(_\d+)_(\d+)$")
_FOLDER = re.compile(r"(.+)_\d+_assignsubmission_file_?")


class Lateness(NamedTuple):
    """The signs that a file is a later version, the strongest first."""

    platform: int
    number: int
    word: bool
    copy: int

    def is_surely_after(self, other: "Lateness") -> bool:
        if self.platform and other.platform:
            return self.platform > other.platform
        return self != other and all(a >= b for a, b in zip(self, other, strict=True))


def student_of(path: Path, sheet: str) -> str:
    """What the file's name holds besides the sheet's, or else the name of a folder of its own."""
    if folder := _FOLDER.fullmatch(path.parent.name):
        return _tidy(folder[1])
    if name := _name_in(path, sheet):
        return name
    is_shared = any(_name_in(other, sheet) for other in path.parent.glob("[!.]*.ipynb"))
    return "" if is_shared or path.parent.name == "extracted" else _tidy(path.parent.name)


def lateness(path: Path, sheet: str) -> Lateness:
    stamps = [_ATTEMPT.match(name := _named_part(path, sheet)), _UPLOAD.search(name)]
    platform = next((int(re.sub(r"\D", "", found[2])) for found in stamps if found), 0)
    rest = _COPY.sub("", path.stem).lower().replace(sheet.lower(), "_", 1)
    rest = _tidy(rest).replace(_name_in(path, sheet).lower(), "", 1)
    numbers = re.findall(r"(?<!\d)\d\d?(?!\d)", rest)
    copy = _COPY.search(path.stem)
    return Lateness(
        platform,
        int(numbers[-1]) if numbers and not platform else 1,
        bool(re.search(_LATER, rest)),
        int(copy[1] or copy[2]) if copy else 0,
    )


def _named_part(path: Path, sheet: str) -> str:
    parts = re.split(re.escape(sheet), _COPY.sub("", path.stem), maxsplit=1, flags=re.I)
    return next((part for part in map(_tidy, parts) if not _NO_NAME.fullmatch(part)), "")


def _name_in(path: Path, sheet: str) -> str:
    name = _named_part(path, sheet)
    if attempt := _ATTEMPT.match(name):
        return attempt[1]
    return _REMARKS.sub("", _UPLOAD.sub(r"\1", name))


def _tidy(name: str) -> str:
    return re.sub(r"[^\w.@-]+", "_", name).strip("_.@-")
