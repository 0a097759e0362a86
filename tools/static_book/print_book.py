"""The whole book as one HTML document, ready to be printed."""

import re
from collections.abc import Mapping
from pathlib import Path

import matplotlib

import fairlearnbook
from fairlearnbook.explorers import bundle

from .contents import Entry
from .downloads import ROOT
from .print_chapters import read_chapters
from .print_markup import CODE_STYLE, markdown_html
from .print_stills import Still
from .record import page_script
from .templating import fill

#: matplotlib brings these fonts, so the pages are the same whichever fonts a computer has.
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


def book_html(entries: list[Entry], stills: Mapping[tuple[str, str], Still], katex: Path) -> str:
    """Each page number is an empty span of the class "page", whose ``data-of`` names an id."""
    return fill(
        "book.html",
        chapters=list(read_chapters(entries, stills)),
        glossary=markdown_html(_text("docs/glossary.md")),
        data_credit=_minor_headings(markdown_html(_text("fairlearnbook/datasets/data/NOTICE.md"))),
        code_licence=markdown_html(_text("LICENSE")),
        version=fairlearnbook.__version__,
        code_style=CODE_STYLE,
        script=page_script("print"),
        explorer_style=bundle.style(),
        fonts=FONTS.as_uri(),
        katex=katex.as_uri(),
    )


def _text(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def _minor_headings(html: str) -> str:
    """Headings that get no bookmark."""
    return re.sub(r"<h\d>(.*?)</h\d>", r'<p class="minor">\1</p>', html)
