"""Slides, and the rows of the teaching guide's plan that give them their times and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .slides_source import MismatchError

GUIDE = "the tutorial's plan in docs/teaching.md"


@dataclass(frozen=True)
class Slide:
    """``shown`` is HTML that is there from the start, and each of ``steps`` waits for a key.

    ``title`` and ``note`` are Markdown. ``cut`` holds the words by which the plan lets the slide
    go, and ``kind`` is a class of slides.css.
    """

    title: str
    shown: Sequence[str] = ()
    steps: Sequence[str] = ()
    note: str = ""
    cut: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    do: str
    checkpoint: str


def read_plan(guide: Path) -> list[Row]:
    rows = re.findall(r"^\| (\d+)–(\d+) \|(.*)\|(.*)\|$", guide.read_text("utf-8"), flags=re.M)
    return [Row(int(start), int(end), do.strip(), check.strip()) for start, end, do, check in rows]


def with_notes(
    outline: dict[str, list[Slide]], plan: list[Row]
) -> list[tuple[Slide, list[str], int]]:
    """Each slide with its speaker's notes, and its even share of its row's time, in seconds.

    The outline has one entry for each row, under a few of that row's words.
    """
    if len(outline) != len(plan):
        raise MismatchError(GUIDE, f"it has {len(plan)} rows, and the deck has {len(outline)}")
    noted = []
    for (words, slides), row in zip(outline.items(), plan, strict=True):
        minutes = f"{row.start}–{row.end}"
        if words not in row.do:
            raise MismatchError(GUIDE, f"the row {minutes} lacks the words {words!r}")
        for number, slide in enumerate(slides, start=1):
            if slide.cut not in row.do.partition("✂")[2]:
                raise MismatchError(GUIDE, f"the row {minutes} does not cut {slide.cut!r}")
            notes = [
                slide.cut and "**✂ If you are late, skip this slide** with Alt and →.",
                f"**Minutes {minutes}**, slide {number} of {len(slides)}.",
                slide.note,
                f"**The plan:** {row.do}.",
                row.checkpoint and f"**Checkpoint by minute {row.end}:** {row.checkpoint}.",
            ]
            seconds = 60 * (row.end - row.start) // len(slides)
            noted.append((slide, list(filter(None, notes)), seconds))
    return noted
