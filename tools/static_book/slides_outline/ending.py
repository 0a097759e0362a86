"""The last slides: what to take home, and the exit quiz."""

from ..quizzes import Quiz, as_html
from ..slides_plan import Slide
from ..slides_source import Chapter, paragraph
from .kinds import Rows


def rows(theorem: Chapter, quiz: Quiz) -> Rows:
    return {"exit quiz": [_summary(theorem), *_quiz(quiz)]}


def _summary(theorem: Chapter) -> Slide:
    summary = theorem["Summary"]
    return Slide(
        "What to take home",
        [
            summary.say("Pair the subspaces … In each pair"),
            summary.say("ratio of sines"),
            summary.say("are orthonormal"),
            '<p class="aside">On Binder, keep your work with File ▸ Download.</p>',
        ],
    )


def _quiz(quiz: Quiz) -> list[Slide]:
    slides = []
    for question in quiz.questions:
        right, options = question.right, [f"{o.label} {o.text}" for o in question.options]
        listed = "".join(f"<li>{as_html(option)}</li>" for option in options)
        wrong = [f"**{each.label}** {each.reply}" for each in question.answers if not each.right]
        slides.append(
            Slide(
                f"Exit quiz: question {question.number} of {len(quiz.questions)}",
                [paragraph(question.text), listed and f"<ul>{listed}</ul>"],
                [paragraph(f"**Answer: {right.label}.** {right.reply}")],
                note=f"If they say: {' '.join(wrong)}",
                kind="ask",
            )
        )
    return slides
