"""Build the static book in build/site. Run: python book.py site

The first build fetches MathJax with npm. The site itself, and later builds, need no network.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from static_book.chapters import write_chapter
from static_book.downloads import BUILD, ROOT, fetch
from static_book.quiz_pages import marking_page, write_handouts
from static_book.record import explorer_html
from static_book.slides import write_deck

from fairlearnbook import explorers
from fairlearnbook.explorers import bundle

MATHJAX = "4.1.3"
#: Each package with the files that the site needs from it. The first is MathJax with its font.
MATHJAX_FILES = {
    f"@mathjax/mathjax-tex-font@{MATHJAX}": ["tex-mml-svg-mathjax-tex.js"],
    f"mathjax@{MATHJAX}": ["a11y/assistive-mml.js", "LICENSE"],
}


def stage(source: Path) -> None:
    """Lay the pages out as in the repository, so that the same links work in both."""
    shutil.copytree(ROOT / "docs", source / "docs")
    shutil.copytree(ROOT / "tools" / "site", source, dirs_exist_ok=True)
    shutil.copytree(BUILD / f"mathjax-{MATHJAX}", source / "_static" / "mathjax")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    (source / "quizzes.md").write_text(marking_page(), encoding="utf-8")
    (source / "_static" / "explorers.css").write_text(bundle.style(), encoding="utf-8")
    (source / "_static" / "book.js").write_text(site_script(), encoding="utf-8")

    task = "Drag the green tip down to the floor. Drag the background to walk around."
    front, html = source / "index.md", explorer_html(explorers.swing(), "front", source, "", task)
    front.write_text(front.read_text("utf-8").replace("<!-- explorer -->", html), "utf-8")
    (source / "notebooks").mkdir()
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        list(pool.map(write_chapter, (ROOT / "notebooks").glob("*.ipynb"), repeat(source)))


def site_script() -> str:
    """One classic script, since a page from file:// cannot import a module."""
    modules = [*sorted(bundle.WEB.glob("scenes/*.js")), ROOT / "tools" / "site" / "web" / "site.js"]
    code = bundle.script(*(str(path.with_suffix("")) for path in modules))
    return f'(() => {{\n"use strict";\n{code}}})();\n'


def main() -> int:
    for package, names in MATHJAX_FILES.items():
        fetch(package, names, BUILD / f"mathjax-{MATHJAX}")
    site = BUILD / "site"
    with TemporaryDirectory() as work:
        source, html = Path(work, "source"), Path(work, "html")
        stage(source)
        options = ["-q", "-W", "--keep-going", "-d", str(Path(work, "doctrees"))]
        if code := subprocess.call([sys.executable, "-m", "sphinx", *options, source, html]):
            return code
        write_handouts(html)
        write_deck(html)
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(html, site)
    print(f"Open {site / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
