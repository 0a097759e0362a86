"""What the tutorial's deck shows, row by row of the plan in docs/teaching.md.

Titles, prompts and notes are written here. Every formula, result and picture is quoted.
"""

from .quizzes import Quiz, as_html
from .slides_plan import Slide
from .slides_source import Chapter, Section, paragraph, sentences

Rows = dict[str, list[Slide]]
KEYS = "→ or Space goes on · S shows the notes · F fills the screen · O shows all the slides"
HANDS = "Count the hands for each option before you go on."
PAIRS = "Let pairs try it in their own notebooks first. Then do it here, as they tell you."


def tutorial(chapters: list[Chapter], quiz: Quiz) -> Rows:
    tour, proposition, angles, theorem = chapters
    return (
        _tour(tour)
        | _proposition(proposition)
        | _angles(angles)
        | _theorem(theorem)
        | {"exit quiz": [_summary(theorem), *_quiz(quiz)]}
    )


def _opener(chapter: Chapter, quote: str) -> Slide:
    return Slide(chapter.opening.title, [chapter.opening.say(quote)], kind="opener")


def _headline(section: Section, quote: str) -> str:
    return section.words(quote).strip("*.")


def _live(title: str, explorer: str, note: str = PAIRS) -> Slide:
    return Slide(title, [explorer], note=note, kind="live")


def _exercise(section: Section, question: str, solution: str) -> Slide:
    return Slide(
        f"Exercise {section.title}",
        [section.say(question), section.answer_box()],
        [paragraph(f"**Answer: {section.answer()}.** {section.words(solution)}")],
        note="Pairs work in their notebooks. Type an answer from the room into the box, before "
        "you show the solution.",
        kind="ask",
    )


def _tour(tour: Chapter) -> Rows:
    start, hiding, angle, cost = tour.opening, tour["hiding"], tour["One angle"], tour["it costs"]
    return {
        "Run All": [
            Slide(
                "Fairness as geometry",
                [
                    tour["The map"].say("The method is from"),
                    f'<p class="aside">{KEYS}</p>',
                ],
                note="While a slider has the keys, the arrows move it. Space, PageDown and a "
                "clicker still go on, and Esc hands the arrows back.",
                kind="opener",
            ),
            Slide(
                "Open the tour",
                [
                    start.say("To begin … foot of the page"),
                    paragraph("Follow that link, and wait at the title. Stuck? Join a neighbour."),
                ],
            ),
        ],
        "Tour": [
            Slide(
                "Who is offered credit?",
                [hiding.say("The task is … Imagine a lender")],
                [hiding.say("Sex is our"), hiding.say("obvious precaution")],
            ),
            Slide(
                f"Vote: {hiding.title[0].lower()}{hiding.title[1:]}",
                [start.say("A model selects … How often"), start.options()],
                note=HANDS,
                kind="ask",
            ),
            Slide(
                "It is not enough",
                [hiding.printed("model.score(")],
                [hiding.say("The model selects men"), hiding.say("Occupation, hours")],
            ),
            Slide(
                "The scores still track sex",
                [hiding.say("gives each person"), hiding.picture("histograms")],
                note=hiding.words("not making a mistake … Suppose we have"),
            ),
            Slide(
                "Three subspaces",
                [angle.say("A scoring rule … sets of them")],
                [angle.table()],
            ),
            Slide(
                angle.title,
                [angle.say("Our first model")],
                [angle.say("To make it fairer"), angle.say("The setting"), _last_task(angle)],
                note="Take a show of hands on the question. The next slide answers it.",
            ),
            _live(
                "Turn the model", angle.explorer("tradeoff"), angle.words("slider starts … Any sm")
            ),
            Slide(
                cost.title,
                [cost.say("The error rises")],
                [angle.say("The first half of"), angle.say("The means meet")],
            ),
            Slide(
                "A fair score is not a fair decision",
                [cost.printed("selected.groupby")],
                [cost.say("still selects men")],
                note=cost.words("is the share of a group … that share among the people"),
                cut="The rates",
            ),
            Slide(
                "Give both models the same quota",
                [cost.printed("quota =")],
                [cost.say("At the same quota"), cost.say("Whenever you report")],
                note=cost.words("equally many … So give both"),
                cut="the quota",
            ),
        ],
    }


def _last_task(section: Section) -> str:
    return paragraph(f"**Predict.** {sentences(section.items()[-1])[-1]}")


def _proposition(chapter: Chapter) -> Rows:
    start, test, four = chapter.opening, chapter["to the test"], chapter["Four people"]
    claim, buys, census = chapter["The statement"], chapter["assumption buys"], chapter["on data"]
    one, two, three, line, law, six = (chapter[f"Step {n}."] for n in range(1, 7))
    return {
        "Chapter 1": [
            _opener(chapter, "A linear model … Which directions"),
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
            _live("Find the fair direction", test.explorer("uncorrelated")),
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
            _exercise(chapter["1.1"], "and let the features … At which", "points at"),
        ],
    }


def _angles(chapter: Chapter) -> Rows:
    room, setup, arccos = chapter["in a room"], chapter["From shadows"], chapter["arccos fails"]
    one, two, three, four, five = (chapter[f"Step {n}."] for n in range(1, 6))
    exercise = chapter["2.1"]
    three.leave_out("top two rows")
    return {
        "Chapter 2": [
            _opener(chapter, "Two lines meet … What about"),
            _live(room.title, room.explorer("angles_3d")),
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
            _live("Which lines stand out?", room.explorer("extremes")),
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
            _live(
                "The flat pictures",
                five.explorer("angles", "no-matrices"),
                "Ask everyone to draw one pair's plane, with its three unit vectors.",
            ),
        ],
        "Exercise 2.1": [
            _exercise(
                exercise, "be the floor … Predict both", "The difference … perpendicular to it"
            ),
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


def _theorem(chapter: Chapter) -> Rows:
    demand, many = chapter["The demand"], chapter["Three angles"]
    one, two, three, four, five = (chapter[f"Step {n}."] for n in range(1, 6))
    claim = chapter["Proving"]
    swing = demand.explorer("swing", "no-task no-formula")
    demand.leave_out("That much of")
    return {
        "Chapter 3": [
            _opener(chapter, "is unfair … between them"),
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
            _live(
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
            _live(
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
            _exercise(
                chapter["3.1"],
                "The angles are … What are the three",
                "The allowed angle is … first pair",
            ),
        ],
    }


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
