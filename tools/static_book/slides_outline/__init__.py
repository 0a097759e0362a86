"""What the tutorial's deck shows, row by row of the plan in docs/teaching.md.

Titles, prompts and notes are written here. Every formula, result and picture is quoted.
"""

from ..quizzes import Quiz
from ..slides_source import Chapter
from . import angles, ending, proposition, theorem, tour
from .kinds import Rows


def tutorial(chapters: list[Chapter], quiz: Quiz) -> Rows:
    start, first, second, third = chapters
    return (
        tour.rows(start)
        | proposition.rows(first)
        | angles.rows(second)
        | theorem.rows(third)
        | ending.rows(third, quiz)
    )
