"""The slides on the tour."""

from ..slides_plan import Slide
from ..slides_source import Chapter, Section, paragraph, sentences
from .kinds import HANDS, Rows, live

KEYS = "→ or Space goes on · S shows the notes · F fills the screen · O shows all the slides"


def rows(tour: Chapter) -> Rows:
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
            live(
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
