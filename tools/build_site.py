"""Build the static book in build/site. Run: python book.py site

The first build fetches MathJax, reveal.js and Python for the browser. Later ones need no network.
"""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from static_book.chapters import write_chapter
from static_book.contents import contents
from static_book.downloads import BUILD, ROOT, fetch
from static_book.finishing import finish_page, prevent_translation
from static_book.python_files import write_python
from static_book.questions import tasks
from static_book.quiz_pages import index_page, write_handouts
from static_book.record import explorer_html, page_script, write_for_page
from static_book.search import search_entries
from static_book.slides import write_deck
from static_book.versioning import add_versions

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
    static = source / "_static"
    shutil.copytree(ROOT / "docs", source / "docs")
    shutil.copytree(ROOT / "tools" / "site", source, dirs_exist_ok=True)
    shutil.copytree(BUILD / f"mathjax-{MATHJAX}", static / "mathjax")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    (source / "quizzes.md").write_text(index_page(), encoding="utf-8")
    (static / "explorers.css").write_text(bundle.style(), encoding="utf-8")
    script = f'(() => {{\n"use strict";\n{page_script("site")}}})();\n'
    (static / "book.js").write_text(script, encoding="utf-8")

    task = "Drag the green tip down to the floor. Drag the background to walk around."
    files = static / "drawn" / "front", "_static/drawn/front"
    front, html = source / "index.md", explorer_html(explorers.swing(), "front", *files, task)
    front.write_text(front.read_text("utf-8").replace("<!-- explorer -->", html), "utf-8")
    (source / "notebooks").mkdir()
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        chapters = pool.map(write_chapter, contents(), repeat(source))
        write_python(static / "python")
        list(chapters)


def write_pages(source: Path, html: Path) -> int:
    """Have Sphinx write the pages, and index them as it does. A broken link is a failure."""
    book = contents()
    index: list[dict[str, Any]] = []
    settings = {"html_context": {"book": book, "tasks": {each.name: tasks(each) for each in book}}}
    folders = source, source, html, source.with_name("doctrees")
    sphinx = Sphinx(*folders, "html", settings, status=None, warningiserror=True)
    sphinx.builder.search = False  # type: ignore[attr-defined]

    def finish(_: Sphinx, name: str, _template: str, page: dict[str, Any], _tree: Any) -> None:
        if "body" in page:
            body = BeautifulSoup(page["body"], "html.parser")
            finish_page(body, is_chapter=name.startswith("notebooks/"))
            page["body"] = str(body)
            index.extend(search_entries(body, name))

    sphinx.connect("html-page-context", finish)
    sphinx.build()
    write_for_page(html / "_static" / "search", index)
    return sphinx.statuscode


def main() -> int:
    for package, names in MATHJAX_FILES.items():
        fetch(package, names, BUILD / f"mathjax-{MATHJAX}")
    site = BUILD / "site"
    with TemporaryDirectory() as work:
        source, html = Path(work, "source"), Path(work, "html")
        stage(source)
        if code := write_pages(source, html):
            return code
        write_handouts(html)
        write_deck(html)
        prevent_translation(html)
        add_versions(html)
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(html, site)
    print(f"Open {site / 'index.html'}")
    print(f"To run code in its pages, serve it: python -m http.server -b 127.0.0.1 -d {site}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
