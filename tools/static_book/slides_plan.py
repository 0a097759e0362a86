"""The teaching guide's plan, which gives the slides their times and a part of their notes."""

import re
from collections.abc import Iterator
from pathlib import Path

from .slides_source import Slide

_ROW = re.compile(r"^\| (\d+–\d+) \| *(.*?) *\| *(.*?) *\|$", flags=re.M)
CUT = "**✂ If you are late, skip this slide** with Alt and →."


def with_notes(deck: dict[str, list[Slide]], guide: Path) -> Iterator[tuple[Slide, list[str], int]]:
    """Each slide with its speaker's notes, and its even share of its row's time, in seconds."""
    plan = {minutes: row for minutes, *row in _ROW.findall(guide.read_text(encoding="utf-8"))}
    if odd := sorted(plan.keys() ^ deck.keys()):
        raise ValueError(f"The minutes {odd} are in only one of {guide.name} and tools/slides.")
    for minutes, slides in deck.items():
        (do, checkpoint), (start, end) = plan[minutes], map(int, minutes.split("–"))
        for number, slide in enumerate(slides, start=1):
            notes = [
                CUT * ("cut" in slide.kind.split()),
                f"**Minutes {minutes}**, slide {number} of {len(slides)}.",
                slide.note,
                f"**The plan:** {do}.",
                checkpoint and f"**Checkpoint by minute {end}:** {checkpoint}.",
            ]
            yield slide, list(filter(None, notes)), 60 * (end - start) // len(slides)
