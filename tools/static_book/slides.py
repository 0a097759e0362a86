"""The deck for the 90-minute tutorial, as a part of the static book.

slides_outline/ chooses what it shows. reveal.js is fetched with npm at the first build.
"""

import shutil
from pathlib import Path

from fairlearnbook.plotting.style import PALETTE

from .downloads import BUILD, ROOT, fetch
from .quizzes import load_quizzes
from .slides_outline import tutorial
from .slides_plan import read_plan, with_notes
from .slides_source import Chapter
from .templating import fill

REVEAL = "6.0.2"
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"]


def deck_html(site: Path, root: Path = ROOT) -> str:
    """The deck's page, from the notebooks and docs under ``root`` and the explorers of ``site``."""
    chapters = [Chapter(path, site) for path in sorted(root.glob("notebooks/0[0-3]_*.ipynb"))]
    outline = tutorial(chapters, load_quizzes(root / "docs" / "quizzes.md")["03"])
    for chapter in chapters:
        chapter.check_formulas()
    slides = with_notes(outline, read_plan(root / "docs" / "teaching.md"))
    return fill("slides.html", slides=slides, palette=PALETTE)


def write_deck(site: Path) -> None:
    """Write ``slides/index.html`` and its files into a built site, whose ``_static`` it uses."""
    html, folder, reveal = deck_html(site), site / "slides", BUILD / f"reveal-{REVEAL}"
    fetch(f"reveal.js@{REVEAL}", REVEAL_FILES, reveal)
    shutil.copytree(reveal, folder / "reveal", dirs_exist_ok=True)
    for name in ("slides.css", "slides.js"):
        shutil.copy(ROOT / "docs" / "site" / "web" / name, folder)
    (folder / "index.html").write_text(html, encoding="utf-8")
