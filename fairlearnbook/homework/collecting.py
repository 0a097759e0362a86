"""Which file is whose sheet, for ``nbgrader zip_collect``. Courses' settings name this class."""

import json
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from nbgrader.plugins import FileNameCollectorPlugin
from nbgrader.utils import rmtree

from .._chapters.conventions import text
from .._chapters.files import Refusal, read
from .filenames import lateness, student_of
from .folders import folder, queries_file
from .restoring import likeness
from .settings import THE_LINE


class Collector(FileNameCollectorPlugin):
    """It takes one file for each student, the latest, and says why it leaves any other."""

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        if len(self._sheets) != 1:  # so it is not one of our sheets
            return super().collect(submitted_file)
        if not (student := self._chosen.get(path := Path(submitted_file))):
            return None
        old, marked = self._folder("submitted", student), self._folder("autograded", student)
        before = old / self._sheets[0].name
        if marked.exists() and before.exists() and before.read_bytes() != path.read_bytes():
            self.log.warning("%s has handed in another sheet, which is to be marked.", student)
            rmtree(str(marked))  # autograde would pass over them
        return {"student_id": student, "file_id": before.name}

    def _folder(self, step: str, student: str = ".") -> Path:
        course = self.parent.coursedir
        return folder(course, step, course.assignment_id, student)

    def _downloaded(self, step: str) -> Path:
        app, course = self.parent, self.parent.coursedir
        names = {"downloaded": app.downloaded_directory, "assignment_id": course.assignment_id}
        return Path(course.root, app.collect_directory_structure.format(collect_step=step, **names))

    @cached_property
    def _sheets(self) -> list[Path]:
        return list(self._folder("release").glob("*.ipynb"))

    @cached_property
    def _chosen(self) -> dict[Path, str]:
        """The files to take, with whose they are. The choice needs a view of them all."""
        if "RunSheet" not in self.config:
            self.log.warning("To mark safely, end nbgrader_config.py with: %s", THE_LINE)
        chosen: dict[Path, str] = {}
        queries: dict[str, list[str]] = {}
        for student, files in self._by_student().items():
            taken, reasons = self._choose(student, files)
            chosen |= {taken: student} if taken else {}
            queries |= {student: reasons} if reasons else {}
            for reason in reasons:
                self.log.warning("TO REVIEW: %s: %s", student or "no name", reason)
        record = queries_file(self.parent.coursedir, self.parent.coursedir.assignment_id)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(queries, indent=1), encoding="utf-8")
        return chosen

    def _by_student(self) -> dict[str, list[Path]]:
        """Capitals do not make a second student. A spelling that the course knows is kept."""
        course, extracted = self.parent.coursedir, self._downloaded(self.parent.extracted_directory)
        known = Path(course.root, course.submitted_directory).glob("*")
        spellings = {path.name.casefold(): path.name for path in known}
        files = defaultdict(list)
        for path in sorted(filter(Path.is_file, extracted.rglob("*"))):
            if not any(part.startswith(".") for part in path.relative_to(extracted).parts):
                name = student_of(path, self._sheets[0].stem)
                files[spellings.setdefault(name.casefold(), name)].append(path)
        return files

    def _choose(self, student: str, files: list[Path]) -> tuple[Path | None, list[str]]:
        """The latest that can be marked, and the doubts that remain."""
        stem = self._sheets[0].stem
        files = sorted(files, key=lambda p: (lateness(p, stem), self._arrived(p)), reverse=True)
        faults = {path: self._fault(path, student) for path in files}
        taken, reasons = next((path for path in files if not faults[path]), None), []
        for path in (path for path in files if path != taken):
            why = faults[path] or f"{self._shown(taken)} was taken as the later"
            self.log.warning("NOT COLLECTED: %s: %s", self._shown(path), why)
            is_receipt = path.suffix == ".txt"  # Blackboard sends one with each attempt
            is_settled = taken is not None and (
                is_receipt
                or lateness(taken, stem).is_surely_after(lateness(path, stem))
                or (not faults[path] and _work(path) == _work(taken))
            )
            if not is_settled:
                reasons.append(f"the file {self._shown(path)} was not collected: {why}")
        return taken, reasons

    def _fault(self, path: Path, student: str) -> str:
        sheet = self._sheets[0]
        if path.suffix != ".ipynb":
            return "its name does not end in .ipynb"
        try:
            if likeness(read(path)["cells"], read(sheet)["cells"]) < 0.5:
                return f"it is another notebook than {sheet.name}"
        except Refusal:
            return "it is damaged, or no notebook"
        return "" if student else f"it names no student, so call it STUDENT_{sheet.name}"

    def _shown(self, path: Path | None) -> str:
        extracted = self._downloaded(self.parent.extracted_directory)
        return path.relative_to(extracted).as_posix() if path else ""

    def _arrived(self, path: Path) -> float:
        """When it, or the zip file that held it, was saved. Unpacking loses a file's own time."""
        top = self._shown(path).partition("/")[0]
        archive = self._downloaded(self.parent.archive_directory).glob("*")
        return max((p.stat().st_mtime for p in archive if top in (p.name, p.stem)), default=0)


def _work(path: Path) -> list[str]:
    return list(map(text, read(path)["cells"]))
