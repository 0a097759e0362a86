"""The exit quizzes, read from their only source, docs/quizzes.md.

Every text is Markdown with maths between dollar signs. ``as_html`` makes it ready for MathJax.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

SOURCE = Path(__file__).parents[2] / "docs" / "quizzes.md"

_HEADING = re.compile(r"\[(.+)\]\(\.\./notebooks/(\w+)\.ipynb\)")
_FOLD = re.compile(r"(.*?)<details><summary>(Answer|Misconceptions)</summary>(.*?)</details>", re.S)
_QUESTION = re.compile(r"\*\*(\d+)\.\*\* (.+)")
_OPTION = re.compile(r"(\([a-z]\)) (.+)")
_REPLY = re.compile(r"\*\*(\([a-z]\)|−?[\d./]+)\*\* (Right|Wrong)\. (.+)")
_HINT = re.compile(r"\*\*Hint\*\* (.+)")
_MISCONCEPTION = re.compile(r"\*\*False:\*\* (.+) \*\*True:\*\* (.+)")
_MARKDOWN = MarkdownIt().use(dollarmath_plugin, renderer=lambda tex, _: rf"\({escape(tex)}\)")


@dataclass(frozen=True)
class Answer:
    """An option, whose label is such as "(b)". Or a number, which is its own label and text."""

    label: str
    text: str
    right: bool
    reply: str

    @property
    def value(self) -> float:
        return float(Fraction(self.label.replace("−", "-")))


@dataclass(frozen=True)
class Question:
    """If it asks for a number, its ``answers`` are not options, and must not be shown with it.

    They are the right number and the usual mistakes, and any other number gets the ``hint``.
    """

    number: int
    text: str
    answers: tuple[Answer, ...]
    hint: str = ""

    @property
    def options(self) -> tuple[Answer, ...]:
        """What to show under the question: nothing, if it asks for a number."""
        return () if self.hint else self.answers

    @property
    def right(self) -> Answer:
        return next(answer for answer in self.answers if answer.right)


@dataclass(frozen=True)
class Misconception:
    false: str
    true: str


@dataclass(frozen=True)
class Quiz:
    title: str
    notebook: str  # the file's name, without .ipynb
    questions: tuple[Question, ...]
    misconceptions: tuple[Misconception, ...]

    @property
    def chapter(self) -> str:
        """Such as "03" or "B"."""
        return self.notebook.partition("_")[0]


def load_quizzes(source: Path = SOURCE) -> dict[str, Quiz]:
    """Each quiz by its chapter, such as "03" or "B", in the book's order."""
    _, *sections = re.split(r"^## ", source.read_text(encoding="utf-8"), flags=re.M)
    quizzes = {}
    for section in sections:
        heading, _, body = section.partition("\n")
        try:
            quiz = _quiz(heading, body)
        except ValueError as error:
            raise ValueError(f"{source.name}, under {heading}: {error}") from None
        quizzes[quiz.chapter] = quiz
    return quizzes


def as_html(text: str) -> str:
    """One of the texts as HTML, with each formula in a span of the class "math"."""
    return str(_MARKDOWN.renderInline(text))


def _quiz(heading: str, body: str) -> Quiz:
    title, notebook = _read(_HEADING, heading, "[Title](../notebooks/NAME.ipynb)")
    questions: list[Question] = []
    misconceptions: list[Misconception] = []
    for before, kind, folded in _FOLD.findall(body):
        if kind == "Answer":
            questions.append(_question(len(questions) + 1, before, folded))
            continue
        if before.strip():
            raise ValueError(f"this has no folded answer: {before.strip()}")
        form = "**False:** ... **True:** ..."
        misconceptions += [Misconception(*_read(_MISCONCEPTION, i, form)) for i in _items(folded)]
    if rest := _FOLD.sub("", body).strip():
        raise ValueError(f"this has no folded answer: {rest}")
    return Quiz(title, notebook, tuple(questions), tuple(misconceptions))


def _question(number: int, shown: str, folded: str) -> Question:
    asked, *listed = _items(shown) or [""]
    written, text = _read(_QUESTION, asked, "**1.** The question")
    if int(written) != number:
        raise ValueError(f"question {number} is numbered {written}")
    options = [_read(_OPTION, item, "(a) An option") for item in listed]
    items, hint = _items(folded), ""
    if items and not options:
        (hint,) = _read(_HINT, items.pop(), "**Hint** ..., after the numbers")
    replies = [_read(_REPLY, item, "**(a)** Right. ..., or **0.5** Wrong. ...") for item in items]
    letters = [f"({letter})" for letter, _ in zip("abcdefgh", options, strict=False)]
    lettered = [label for label, *_ in replies if options or label.startswith("(")]
    if not letters == [label for label, _ in options] == lettered:
        raise ValueError(f"question {number} needs a reply for each option, in order from (a)")
    texts = {option[0]: option[1] for option in options}
    answers = tuple(
        Answer(label, texts.get(label, label), verdict == "Right", reply)
        for label, verdict, reply in replies
    )
    if sum(answer.right for answer in answers) != 1:
        raise ValueError(f"question {number} must have exactly one right answer")
    return Question(number, text, answers, hint)


def _items(text: str) -> list[str]:
    """What comes before a list, if anything does, and then its items, each on one line."""
    return [" ".join(item.split()) for item in re.split(r"^- ", text, flags=re.M) if item.strip()]


def _read(pattern: re.Pattern[str], text: str, form: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(text.strip())):
        raise ValueError(f"expected the form {form!r}, but found {text!r}")
    return match.groups()
