"""All that a sheet can be made from: the book's exercises, a teacher's, and the problems."""

import tomllib
from dataclasses import replace
from pathlib import Path

from .._chapters.files import Refusal, source_folder
from .chapters import as_item, exercises_at
from .items import Item, chapter_of
from .problems import POSERS, problem

NOTATION = tomllib.loads(Path(__file__).with_name("notation.toml").read_text("utf-8"))


class Shelf:
    """A teacher's exercise takes the place of the book's one with the same label."""

    def __init__(self, own: Path | None = None) -> None:
        self.book = exercises_at(source_folder())
        self.own = exercises_at(own) if own else {}

    def item(self, label: str, variant: str) -> Item:
        found = problem(label, variant) if label in POSERS else self._exercise(label)
        return replace(found, background=NOTATION.get(chapter_of(label), "").strip())

    def _exercise(self, label: str) -> Item:
        exercises = self.book | self.own
        if label not in exercises:
            near = [k for k in (*exercises, *POSERS) if chapter_of(k) == chapter_of(label)]
            advice = f"That chapter has {' '.join(near)}." if near else "See --list."
            raise Refusal(f"There is no exercise {label}. {advice}")
        return as_item(exercises[label])
