"""From the book's one HTML document to a PDF with page numbers and bookmarks."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit


class PrintError(Exception):
    """The PDF would be wrong."""


def print_book(page: Page, html: str) -> PdfWriter:
    """Print twice: once to see where everything falls, and again with the page numbers.

    The functions that it calls in the page are in site/web/print.js.
    """
    with TemporaryDirectory() as folder:
        file = Path(folder, "book.html")
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri(), timeout=0)
        page.evaluate("drawScenes()")
        page.evaluate("keepEndingsTogether()")
        if errors := page.evaluate("typeset()"):
            raise PrintError("\n".join(["These formulas could not be typeset:", *errors]))
        headings = page.evaluate("markHeadings()")
        pages = _places(_print(page))
        if missing := page.evaluate("pages => numberPages(pages)", pages):
            raise PrintError(f"These links lead nowhere: {', '.join(missing)}")
        printed = _print(page)
    if _places(printed) != pages:  # each number has a slot of a fixed width, to prevent this
        raise PrintError("Writing in the page numbers moved the text, so they would be wrong.")
    return _with_bookmarks(printed, headings)


def _print(page: Page) -> PdfReader:
    return PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))


def _places(pdf: PdfReader) -> dict[str, int]:
    """The page of each element that a link leads to, by its id."""
    numbers: dict[Any, int] = {page.indirect_reference: i + 1 for i, page in enumerate(pdf.pages)}
    return {name.lstrip("/"): numbers[to.page] for name, to in pdf.named_destinations.items()}


def _with_bookmarks(pdf: PdfReader, headings: list[dict[str, Any]]) -> PdfWriter:
    """Chromium makes bookmarks only for a tagged PDF, which is six times as large."""
    writer, pages, places = PdfWriter(pdf, incremental=True), _places(pdf), pdf.named_destinations
    above: dict[int, Any] = {}
    for heading in headings:
        name, level = heading["id"], heading["level"]
        above = {rank: item for rank, item in above.items() if rank < level}
        above[level] = writer.add_outline_item(
            title=heading["title"],
            page_number=pages[name] - 1,
            parent=above[max(above)] if above else None,
            fit=Fit.xyz(top=places[f"/{name}"].top),
            is_open=False,
        )
    writer.page_mode = "/UseOutlines"
    writer.add_metadata({"/Author": "The fairlearnbook contributors", "/Creator": "fairlearnbook"})
    return writer
