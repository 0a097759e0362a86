"""Reading the deck's Markdown in tools/slides. docs/CONTRIBUTING.md describes its form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, StrictUndefined, TemplateError

from .markup import as_block
from .quizzes import Quiz
from .slides_parts import Parts

STEP, NOTE = "+ ", "Note: "
_TITLE = re.compile(r"^(.+?)(?: \{((?:\.\w+ ?)+)\})?$")
_CALLS = Environment(undefined=StrictUndefined)


@dataclass
class Slide:
    """``shown`` is HTML that is there from the start, and each of ``steps`` waits for a key.

    ``title`` and ``note`` are Markdown. ``kind`` holds classes of slides.css, and "cut" if the
    slide may be skipped.
    """

    title: str
    kind: str = ""
    shown: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    note: str = ""


def read_deck(folder: Path, parts: Parts) -> dict[str, list[Slide]]:
    """The slides, under the minutes of the plan to which they belong, such as "22–35"."""
    deck = {}
    for path in sorted(folder.glob("*.md")):
        _, *pieces = re.split(r"^# Minutes (\S+)$", path.read_text(encoding="utf-8"), flags=re.M)
        for minutes, text in zip(pieces[::2], pieces[1::2], strict=True):
            _, *slides = re.split(r"^## ", text, flags=re.M)
            deck[minutes] = [_slide(source, parts, path.name) for source in slides]
    return deck


def _slide(source: str, parts: Parts, file: str) -> Slide:
    heading, *blocks = re.split(r"\n\s*\n", source.strip())
    ((title, classes),) = _TITLE.findall(heading)
    slide = Slide(title, classes.replace(".", ""))
    for block in blocks:
        if block.startswith(NOTE):
            slide.note = block.removeprefix(NOTE)
            continue
        try:
            html = _html(block.removeprefix(STEP).replace("\n  ", "\n"), parts)
        except (ValueError, TemplateError) as error:
            raise ValueError(f"The slide {title!r} in {file}: {error}.") from None
        (slide.steps if block.startswith(STEP) else slide.shown).append(html)
    return slide


def _html(block: str, parts: Parts) -> str:
    functions = {name: getattr(parts, name) for name in vars(Parts) if not name.startswith("_")}
    filled = _CALLS.from_string(block).render(functions)
    unbroken = re.sub(r"(Step|chapter) (?=\d)", "\\1\N{NO-BREAK SPACE}", filled)
    return filled if block.startswith("{{") else as_block(unbroken)


def quiz_slides(quiz: Quiz) -> Iterator[Slide]:
    for question in quiz.questions:
        options = "\n".join(f"- {option.label} {option.text}" for option in question.options)
        wrong = [f"**{each.label}** {each.reply}" for each in question.answers if not each.right]
        yield Slide(
            f"Exit quiz: question {question.number} of {len(quiz.questions)}",
            "ask",
            [as_block(question.text), as_block(options)],
            [as_block(f"**Answer: {question.right.label}.** {question.right.reply}")],
            f"If they say: {' '.join(wrong)}",
        )
