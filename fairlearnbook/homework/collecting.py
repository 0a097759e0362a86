"""Whose sheet a file is, for ``nbgrader zip_collect``. Courses' settings name this class."""

import re
from pathlib import Path
from typing import Any

from nbgrader.plugins import FileNameCollectorPlugin

from .._chapters.files import Refusal, read

#: What a browser adds to a second download, and Jupyter to a duplicate.
COPY_MARK = re.compile(r"\s*(?:\(\d+\)|-Copy\d+)$")
#: What students add to a file's name in place of their own.
REMARK = "answers?|completed?|copy|done|final|finished|new|of|solutions?|solved|submission"
NO_NAME = re.compile(rf"(?:(?:(?:{REMARK})(?:_?\d)?|v\d)[._-]*)*", flags=re.I)


class Collector(FileNameCollectorPlugin):
    """It skips, with a reason, each file that would otherwise stop the run or be marked as 0."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._taken: dict[str, Path] = {}

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        course, path = self.parent.coursedir, Path(submitted_file)
        release = course.format_path(course.release_directory, ".", course.assignment_id)
        sheets = list(Path(release).glob("*.ipynb"))
        if len(sheets) != 1:  # so it is not one of our sheets
            return super().collect(submitted_file)
        if path.name.startswith(".") or path.parent.name == ".ipynb_checkpoints":
            return None
        try:
            student = self._owner(path, sheets[0])
        except Refusal as reason:
            self.log.warning("NOT COLLECTED: %s", reason)
            return None
        return {"student_id": student, "file_id": sheets[0].name}

    def _owner(self, path: Path, sheet: Path) -> str:
        if path.suffix != ".ipynb":
            raise Refusal(f"The name of {path} does not end in .ipynb.")
        if len(_given_cells(path) & _given_cells(sheet)) < len(_given_cells(sheet)) / 2:
            raise Refusal(f"{path} is another notebook than {sheet.name}.")
        if not (student := student_of(path, sheet.stem)):
            raise Refusal(f"{path} names no student. Call it STUDENT_{sheet.name}.")
        if (first := self._taken.setdefault(student, path)) != path:
            raise Refusal(f"{path} is a second sheet of {student}. {first.name} was taken.")
        return student


def student_of(path: Path, sheet: str) -> str:
    """What the file's name holds besides the sheet's, or else the name of a folder of its own."""
    if folder := re.fullmatch(r"(.+)_\d+_assignsubmission_file_?", path.parent.name):
        return _tidy(folder[1])
    if name := _name_in(path, sheet):
        return name
    is_shared = any(_name_in(other, sheet) for other in path.parent.glob("[!.]*.ipynb"))
    return "" if is_shared or path.parent.name == "extracted" else _tidy(path.parent.name)


def _name_in(path: Path, sheet: str) -> str:
    parts = re.split(re.escape(sheet), COPY_MARK.sub("", path.stem), maxsplit=1, flags=re.I)
    name = next((part for part in map(_tidy, parts) if not NO_NAME.fullmatch(part)), "")
    return re.sub(r"(?:_LATE)?(_\d+)_\d+$", r"\1", name)  # the last number is the file's


def _tidy(name: str) -> str:
    return re.sub(r"[^\w.@-]+", "_", name).strip("_.-")


def _given_cells(path: Path) -> set[str]:
    marks = [cell.get("metadata", {}).get("nbgrader", {}) for cell in read(path)["cells"]]
    return {mark["checksum"] for mark in marks if "checksum" in mark}
