"""The quizzes for a class: pages to project and to print, and a list of them."""

from pathlib import Path

from .contents import contents
from .quizzes import load_quizzes
from .templating import fill


def index_page() -> str:
    """The Markdown of the page that links to them all."""
    quizzes = load_quizzes()
    return fill("quizzes.md", quizzes=[quizzes[entry.name] for entry in contents()])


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
