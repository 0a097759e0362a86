"""The kinds of slide that come up in every chapter."""

from ..slides_plan import Slide
from ..slides_source import Chapter, Section, paragraph

#: Some rows of the plan, each under a few of its words, with their slides.
Rows = dict[str, list[Slide]]
HANDS = "Count the hands for each option before you go on."
PAIRS = "Let pairs try it in their own notebooks first. Then do it here, as they tell you."


def opener(chapter: Chapter, quote: str) -> Slide:
    return Slide(chapter.opening.title, [chapter.opening.say(quote)], kind="opener")


def live(title: str, explorer: str, note: str = PAIRS) -> Slide:
    return Slide(title, [explorer], note=note, kind="live")


def ask(section: Section, question: str, solution: str) -> Slide:
    return Slide(
        f"Exercise {section.title}",
        [section.say(question), section.answer_box()],
        [paragraph(f"**Answer: {section.answer()}.** {section.words(solution)}")],
        note="Pairs work in their notebooks. Type an answer from the room into the box, before "
        "you show the solution.",
        kind="ask",
    )
