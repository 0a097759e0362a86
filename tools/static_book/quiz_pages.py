"""The quizzes on the site: one page that marks them, and pages to project and to print."""

from pathlib import Path
from typing import Any

from .quizzes import Question, load_quizzes
from .templating import fill

#: A little over half of the second decimal place, since two places are enough.
TOLERANCE = 0.006


def marking_page() -> str:
    """The Markdown of the page on which every quiz marks itself."""
    return fill("quiz_marking.md", quizzes=load_quizzes().values(), key=_key)


def write_handouts(site: Path) -> None:
    """Write each quiz's screen, sheet and key into ``site/quizzes``, and all sheets and keys."""
    folder, quizzes = site / "quizzes", load_quizzes()
    folder.mkdir()
    pages = {f"{name}-screen": fill("quiz_screen.html", quiz=one) for name, one in quizzes.items()}
    bundles = {name: [one] for name, one in quizzes.items()} | {"all": list(quizzes.values())}
    for name, bundle in bundles.items():
        for kind in ("sheet", "key"):
            pages[f"{name}-{kind}"] = fill(f"quiz_{kind}.html", quizzes=bundle)
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")


def _key(question: Question) -> dict[str, Any]:
    """A key for site/web/answers.js. In place of each reply it has the reply's name."""
    answers = [([answer.value], TOLERANCE, answer.label) for answer in question.answers]
    return {"answers": answers, "otherwise": "hint"}
