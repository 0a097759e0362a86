"""The slides on chapter 3."""

from ..slides_plan import Slide
from ..slides_source import Chapter
from .kinds import Rows, ask, live, opener


def rows(chapter: Chapter) -> Rows:
    demand, many = chapter["The demand"], chapter["Three angles"]
    one, two, three, four, five = (chapter[f"Step {n}."] for n in range(1, 6))
    claim = chapter["Proving"]
    swing = demand.explorer("swing", "no-task no-formula")
    demand.leave_out("That much of")
    return {
        "Chapter 3": [
            opener(chapter, "is unfair … between them"),
            Slide(
                "The demand",
                [demand.say("state the demand … Call that")],
                [demand.say("no demand at all"), demand.say("must lie inside")],
            ),
            Slide(
                "The swing: when must the model move?",
                [demand.say("along its shadow … is a mixture"), swing],
                [demand.say("close enough … Otherwise")],
                note="Move the allowed angle from one end to the other, and drag the green tip.",
                kind="live",
            ),
            Slide(
                "How would you write it down?",
                [demand.say("In the face-on view … How would you"), swing],
                [demand.say("on a unit circle")],
                note="The chapter's explorer prints equation (8). Here it waits for its proof.",
                kind="live ask",
            ),
        ],
        "Steps 1 to 3": [
            Slide(
                "One swing in each plane",
                [demand.say("For larger")],
                [demand.formula("For larger"), demand.say("plane of its own")],
            ),
            Slide(
                one.title,
                [one.say("should make")],
                [
                    one.formula("should make"),
                    one.say("its old angle"),
                    *one.derive("The cosine falls … Call that"),
                ],
            ),
            Slide(
                two.title,
                [two.picture("construction_diagram")],
                [two.formula("as axes")],
                note=two.words("Look at one", "Suppose that"),
            ),
            Slide(
                two.title,
                [two.formula("as axes")],
                [two.say("SVD hands us … So solve"), two.formula("So solve")],
            ),
            Slide(
                "Equation (8)",
                [two.say("Name the ratio … share of its height")],
                [*two.derive("Both angles")],
                note=two.words("can supply height … You wanted"),
            ),
            live(
                "Equation (8), live: what is ρ?",
                demand.explorer("swing", "no-task"),
                two.words("share of its height"),
            ),
            Slide(
                "Theorem 1, first part",
                [claim.say("Let"), claim.say("are orthonormal"), claim.say("The canonical")],
                kind="claim",
            ),
            Slide(
                three.title,
                [three.say("We mix")],
                [three.formula("We mix"), three.say("The last line")],
            ),
            Slide(
                four.title,
                [four.say("for the weight on … For ")],
                [four.formula("For "), four.say("all four products … The middle two")],
                cut="Steps 4 and 5",
            ),
            Slide(
                five.title,
                [five.say("In chapter")],
                [five.say("The remainder"), five.formula("Hence")],
                note=five.words("We aimed … strays farther"),
                cut="Steps 4 and 5",
            ),
            Slide(
                five.title,
                [five.say("side by side")],
                [
                    five.formula("side by side"),
                    five.say("Orthonormal columns"),
                    five.say("By Step … singular values"),
                ],
                cut="Steps 4 and 5",
            ),
        ],
        "three angles": [
            live(
                many.title,
                many.explorer("clipping"),
                "Take predictions before you move the slider.",
            ),
            Slide(
                "One ceiling for all the pairs",
                [many.say("left alone")],
                [
                    many.say("equal only"),
                ],
                note=many.words("the smallest cosine … lies inside"),
            ),
            ask(
                chapter["3.1"],
                "The angles are … What are the three",
                "The allowed angle is … first pair",
            ),
        ],
    }
