"""The slides on chapter 1."""

from ..slides_plan import Slide
from ..slides_source import Chapter, Section, paragraph
from .kinds import HANDS, Rows, ask, live, opener


def rows(chapter: Chapter) -> Rows:
    start, test, four = chapter.opening, chapter["to the test"], chapter["Four people"]
    claim, buys, census = chapter["The statement"], chapter["assumption buys"], chapter["on data"]
    one, two, three, line, law, six = (chapter[f"Step {n}."] for n in range(1, 7))
    return {
        "Chapter 1": [
            opener(chapter, "A linear model … Which directions"),
            Slide(
                "Vote: which direction is fair?",
                [start.say("Take two features … Where must"), start.options()],
                note=HANDS,
                kind="ask",
            ),
            Slide(
                "Try the perpendicular",
                [test.say("Begin with")],
                [
                    test.printed("make_gaussian"),
                    test.say("obvious answer … stands in"),
                    test.say("some direction … Find it"),
                ],
            ),
            live("Find the fair direction", test.explorer("uncorrelated")),
            Slide(
                "What you found",
                [test.say("vanishes near")],
                [test.say("The same rule"), test.say("the third cloud")],
            ),
        ],
        "the mirror": [
            Slide(
                four.title,
                [four.table(), four.say("attribute depend … is perpendicular to that")],
                [four.say("Persons 1 and … we never asked")],
                note=four.words("Both features … mean products"),
                cut="The four people",
            ),
            Slide(
                "Elliptical clouds",
                [claim.say("no rotation")],
                [*claim.derive("stretched and shifted"), claim.say("A Gaussian is")],
            ),
            Slide(
                "Proposition 1",
                [claim.say("with a finite, invertible … is any function"), claim.formula("Then")],
                [claim.say("serves every")],
                kind="claim",
            ),
            Slide(one.title, [one.picture("stretch_diagram", caption=True)]),
            Slide(
                one.title,
                [one.say("Symmetry fixes")],
                [
                    one.say("is distributed as"),
                    one.say("Flipping"),
                    one.say("Swapping … Move that"),
                ],
            ),
            Slide(
                one.title,
                [one.say("Therefore")],
                [
                    one.formula("Therefore"),
                    one.say("Now put"),
                    one.formula("Then"),
                    one.say("odd-looking"),
                ],
            ),
            Slide(
                two.title,
                [two.picture("reflection_diagram", caption=True)],
                note=two.words("In the plane … half turn"),
            ),
            Slide(
                two.title,
                [two.say("which projects")],
                [
                    two.say("It is symmetric"),
                    two.say("The reflection"),
                    two.formula("two properties"),
                ],
            ),
            Slide(
                three.title,
                [two.picture("reflection_diagram")],
                [three.say("Someone tells … their midpoint")],
            ),
            Slide(
                three.title,
                [three.say("is orthogonal, so")],
                [three.say("Hence the pair"), three.say("Pairs with one law")],
            ),
            Slide(
                three.title,
                [three.say("Two equal things")],
                [three.formula("Two equal things"), three.say("The last equality")],
            ),
            Slide(
                line.title,
                [line.say("Knowing … Use Step")],
                [line.formula("Use Step"), *line.derive("original terms")],
            ),
            Slide(
                law.title,
                [law.say("For any")],
                [law.formula("Then")],
                note="State it. Toolbox A has the proof.",
            ),
            Slide(
                six.title,
                [six.say("Apply the law")],
                [six.say("is a constant … term is zero"), six.say("is independent of … Hence")],
            ),
            Slide(
                six.title,
                [six.say("Constants drop")],
                [six.formula("Constants drop"), six.say("All that we … If the last")],
            ),
            Slide(
                "Where did we use “elliptical”?",
                steps=[
                    paragraph(f"**{three.title}.**"),
                    three.say("is orthogonal, so"),
                    three.say("the only step"),
                ],
                note="Wait for an answer from the room.",
                kind="ask",
            ),
        ],
        "three clouds": [
            Slide(
                buys.title,
                [buys.say("Each panel"), buys.picture("clouds")],
                note="Ask: in which clouds does one axis tell nothing about the other?",
            ),
            Slide(
                _headline(buys, "A Gaussian gives"),
                [buys.picture("clouds")],
                [buys.say("Jointly Gaussian … and hence of")],
            ),
            Slide(
                _headline(buys, "A Student-t gives"),
                [buys.picture("clouds")],
                [buys.say("Take … It is uncorrelated"), buys.say("one random scale")],
                cut="The Student-t cloud",
            ),
            Slide(
                _headline(buys, "Without ellipticity"),
                [buys.say("be standard normal")],
                [*buys.derive("and yet"), buys.say("has no mirror")],
            ),
            Slide(
                "Census records are not elliptical",
                [census.clause("two features"), census.picture("curves")],
                [census.clause("this score is")],
                note=census.words("all that it needed … Cut the rows", "make an arch"),
                cut="the census check",
            ),
            ask(chapter["1.1"], "and let the features … At which", "points at"),
        ],
    }


def _headline(section: Section, quote: str) -> str:
    return section.words(quote).strip("*.")
