"""The exit quizzes, each read from its file in notebooks/quizzes.

Every text is Markdown with maths between dollar signs.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from fairlearnbook._chapters.conventions import FOLD

FOLDER = Path(__file__).parents[2] / "notebooks" / "quizzes"

_HEADING = re.compile(r"# \[(.+)\]\(\.\./(\w+)\.ipynb\)")
_QUESTION = re.compile(r"\*\*(\d+)\.\*\* (.+)")
_OPTION = re.compile(r"(\([a-z]\)) (.+)")
_REPLY = re.compile(r"\*\*(\([a-z]\)|−?[\d./]+)\*\* (Right|Wrong)\. (.+)")
_HINT = re.compile(r"\*\*Hint\*\* (.+)")
_MISCONCEPTION = re.compile(r"\*\*False:\*\* (.+) \*\*True:\*\* (.+)")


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


def load_quizzes(folder: Path = FOLDER) -> dict[str, Quiz]:
    """Each quiz by its chapter, such as "03" or "B", in the book's order."""
    quizzes = {}
    for path in sorted(folder.glob("*.md")):
        heading, _, body = path.read_text(encoding="utf-8").partition("\n")
        try:
            quiz = _quiz(heading, body)
        except ValueError as error:
            raise ValueError(f"The quiz {path.name}: {error}") from None
        quizzes[quiz.chapter] = quiz
    return quizzes


def _quiz(heading: str, body: str) -> Quiz:
    title, notebook = _read(_HEADING, heading, "# [Title](../NAME.ipynb)")
    questions: list[Question] = []
    misconceptions: list[Misconception] = []
    *parts, rest = FOLD.split(body)
    for before, kind, folded in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if kind == "Answer":
            questions.append(_question(len(questions) + 1, before, folded))
            continue
        if before.strip():
            raise ValueError(f"this has no folded answer: {before.strip()}")
        form = "**False:** ... **True:** ..."
        misconceptions += [Misconception(*_read(_MISCONCEPTION, i, form)) for i in _items(folded)]
    if rest.strip():
        raise ValueError(f"this has no folded answer: {rest.strip()}")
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
