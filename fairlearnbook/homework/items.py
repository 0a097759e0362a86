"""One item of a sheet, whether it is an exercise of a chapter or a problem with fresh numbers."""

from dataclasses import dataclass

#: The points for an answer in words, for a function, and for each numeric answer.
WRITTEN_POINTS, CODE_POINTS, NUMBER_POINTS = 4, 3, 1
#: The first cell of every sheet.
OPENING_CODE = "import numpy as np"


@dataclass(frozen=True)
class Part:
    """An answer that is marked by a test cell. ``key`` and ``keys_code`` are source code."""

    variable: str
    key: str
    points: float
    keys_code: str = ""  # what must run before ``key`` can be evaluated
    size: int | None = None  # how many numbers the answer has, if that is known
    is_function: bool = False
    open_trial: bool = False  # whether the student may try the answer on the book's inputs
    library: bool = False  # whether the answer may call this package


@dataclass(frozen=True)
class Item:
    """A statement with its solution. It is answered in code, in words, or in both."""

    label: str
    title: str
    statement: str
    worked: str  # the solution, in Markdown
    background: str = ""  # the notation of its chapter
    setup: str = ""  # code that runs before the answer cell
    given: str = ""  # the answer cell, as the student gets it
    solution: str = ""  # code that gives the right answer
    parts: tuple[Part, ...] = ()
    written_points: float = 0  # for an answer in words, which the teacher marks

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts) + self.written_points


def chapter_of(label: str) -> str:
    return label.partition(".")[0]
