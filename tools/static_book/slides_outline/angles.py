"""The slides on chapter 2."""

from ..slides_plan import Slide
from ..slides_source import Chapter
from .kinds import Rows, ask, live, opener


def rows(chapter: Chapter) -> Rows:
    room, setup, arccos = chapter["in a room"], chapter["From shadows"], chapter["arccos fails"]
    one, two, three, four, five = (chapter[f"Step {n}."] for n in range(1, 6))
    exercise = chapter["2.1"]
    three.leave_out("top two rows")
    return {
        "Chapter 2": [
            opener(chapter, "Two lines meet … What about"),
            live(room.title, room.explorer("angles_3d")),
            Slide(
                "Can both angles be above zero?",
                [room.explorer("angles_3d", "no-task")],
                [room.say("always zero")],
                note="Choose the plane in the menu, and wait for a reason from the room.",
                kind="live ask",
            ),
            Slide(
                "Which angle counts?",
                [room.say("makes many angles")],
                [room.say("holds many lines"), room.say("Which of them")],
            ),
            live("Which lines stand out?", room.explorer("extremes")),
            Slide(
                "Canonical angles",
                [room.say("has a least value")],
                [room.say("that is the definition … The least and"), setup.say("In general")],
                note=room.words("need not share"),
            ),
        ],
        "flat pictures": [
            Slide(
                one.title,
                [setup.say("The matrices")],
                [one.say("**projector**"), one.say("is a combination"), *one.derive("left over")],
                note=one.words("Only one point … subspace alone"),
            ),
            Slide(
                two.title, [two.picture("projection_diagram"), two.say("Unit vectors … range over")]
            ),
            Slide(
                two.title,
                [two.say("Cauchy")],
                [two.formula("Cauchy"), two.say("with equality"), *two.derive("Pythagoras")],
            ),
            Slide(
                three.title,
                [three.say("holds the cosine")],
                [
                    three.clause("every matrix has"),
                    three.formula("every matrix has"),
                    three.say("have orthonormal columns"),
                ],
            ),
            Slide(
                three.title,
                [three.say("as instructions")],
                [*three.derive("for their columns"), three.say("Each family")],
            ),
            Slide(
                three.title,
                [three.say("across the families")],
                [
                    three.formula("across the families"),
                    three.say("lies along the shadow"),
                    three.say("in increasing order"),
                ],
            ),
            Slide(
                four.title,
                [four.say("Any unit vector")],
                [*four.derive("Its shadow is"), four.say("weighted average … the nearest")],
                note="State it. " + four.words("do not depend on the bases"),
            ),
            Slide(five.title, [five.say("scaled to unit")], [*five.derive("has length")]),
            Slide(
                five.title,
                [five.say("to all of")],
                [five.say("four terms"), five.say("the planes spanned"), five.say("However many")],
            ),
            live(
                "The flat pictures",
                five.explorer("angles", "no-matrices"),
                "Ask everyone to draw one pair's plane, with its three unit vectors.",
            ),
        ],
        "Exercise 2.1": [
            ask(exercise, "be the floor … Predict both", "The difference … perpendicular to it"),
            Slide(
                "Check it: type the two vectors into B",
                [exercise.say("be spanned by"), exercise.explorer("angles", "no-task")],
                note=exercise.words("holds the floor"),
                kind="live",
            ),
            Slide(
                arccos.title,
                [arccos.printed("by_cosine")],
                [arccos.say("Near zero"), arccos.say("Floating-point")],
                note=arccos.words("information is gone … The remainder still"),
                cut="Why arccos fails",
            ),
        ],
    }
