"""The deck for the 90-minute tutorial, as a part of the static book.

Its text is in tools/slides. reveal.js is fetched with npm at the first build.
"""

import shutil
from pathlib import Path

from fairlearnbook.plotting.style import PALETTE

from .downloads import BUILD, ROOT, fetch
from .quizzes import load_quizzes
from .slides_parts import Parts
from .slides_plan import with_notes
from .slides_source import quiz_slides, read_deck
from .templating import fill

QUIZ = "03"  # the deck ends on it
REVEAL = "6.0.2"
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"]


def deck_html(site: Path, root: Path = ROOT) -> str:
    """The deck's page, from the sources under ``root`` and the explorers of ``site``."""
    deck = read_deck(root / "tools" / "slides", Parts(root.glob("notebooks/*.ipynb"), site))
    *_, last = deck.values()
    last += quiz_slides(load_quizzes()[QUIZ])
    slides = with_notes(deck, root / "docs" / "teaching.md")
    return fill("slides.html", slides=slides, palette=PALETTE)


def write_deck(site: Path) -> None:
    """Write ``slides/index.html`` and its files into a built site, whose ``_static`` it uses."""
    html, folder, reveal = deck_html(site), site / "slides", BUILD / f"reveal-{REVEAL}"
    fetch(f"reveal.js@{REVEAL}", REVEAL_FILES, reveal)
    shutil.copytree(reveal, folder / "reveal", dirs_exist_ok=True)
    for name in ("slides.css", "slides.js"):
        shutil.copy(ROOT / "tools" / "site" / "web" / name, folder)
    (folder / "index.html").write_text(html, encoding="utf-8")
