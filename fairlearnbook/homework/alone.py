"""What the book's exercises need in order to stand alone, away from their chapters."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from .items import Item, chapter_of

NOTES: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def with_notation(item: Item) -> Item:
    return replace(item, background=NOTES["notation"].get(chapter_of(item.label), "").strip())


def standing_alone(item: Item) -> Item:
    """One of the book's exercises, with the changes that alone.toml lists for it."""
    notes, statement = NOTES.get(item.label, {}), item.statement
    for old, new in notes.get("reword", {}).items():
        statement = new.join(phrase(old).split(statement))
    statement = f"{notes.get('given', '').strip()}\n\n{statement.strip()}".strip()
    return replace(
        item, statement=statement, setup=f"{item.setup}\n{notes.get('code', '')}".strip()
    )


def phrase(words: str) -> re.Pattern[str]:
    """These words, wherever the lines are broken. An ellipsis stands for all that follows."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    return re.compile(pattern.replace("…", ".*"), flags=re.S)
