"""The order of reading. The tour's map gives it, with the parts and each chapter's question."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairlearnbook._chapters.conventions import headings, text
from fairlearnbook._chapters.files import read

from .downloads import ROOT

NOTEBOOKS = ROOT / "notebooks"
TOUR = NOTEBOOKS / "00_tour.ipynb"
_LINK = re.compile(r"\]\((\w+\.ipynb)\)")


@dataclass(frozen=True)
class Entry:
    """A chapter, or a toolbox, which has no ``question``."""

    path: Path
    part: str
    question: str = ""

    @property
    def name(self) -> str:
        """Such as "03" or "B"."""
        return self.path.stem.partition("_")[0]

    @property
    def slug(self) -> str:
        """A reader's work is kept under this, since a chapter's number may change."""
        return self.path.stem.partition("_")[2]

    @property
    def page(self) -> str:
        return f"notebooks/{self.path.stem}"

    @property
    def title(self) -> str:
        return _title(self.path)


@cache
def contents() -> list[Entry]:
    """Every notebook, with each toolbox before the chapter that needs it."""
    entries, part = (
        [Entry(TOUR, "Start here", "What does the method do, and what does it cost?")],
        "",
    )
    for row in "\n".join(map(text, read(TOUR)["cells"])).splitlines():
        if row.startswith("|") and _LINK.search(row):
            _, heading, chapter, question, toolboxes, _ = row.split("|")
            part = heading.strip("* ") or part
            entries += [Entry(NOTEBOOKS / name, part) for name in _LINK.findall(toolboxes)]
            entries += [
                Entry(NOTEBOOKS / n, part, question.strip()) for n in _LINK.findall(chapter)
            ]
    if left_out := set(NOTEBOOKS.glob("*.ipynb")) - {entry.path for entry in entries}:
        raise ValueError(f"Add {min(left_out).name} to the map in {TOUR.name}.")
    return entries


@cache
def _title(path: Path) -> str:
    return next(headings(text(read(path)["cells"][0]))).text.replace("'", "’")
