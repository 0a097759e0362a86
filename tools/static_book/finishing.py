"""What the book adds to the HTML that Sphinx writes.

A landmark is a theorem, a step, an exercise or a numbered equation. It gets a class for book.css,
and the numbered ones an id to link to, and in ``data-names`` the names to search by.
"""

import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from .search import plain_words

_THEOREM = re.compile(r"((?:Theorem|Proposition) \d+)(.*)\.")
_STEP = re.compile(r"(Step \d[^.]*)\. ")
_EXERCISE = re.compile(r"(\w+\.\d+) ")
_EQUATION = re.compile(r"\\tag\{(\d+)\}")
#: The start of a tag for code or output, or for a formula, a table of results or a signature.
_UNTRANSLATED = re.compile(r'<(?:pre|code)\b|<\w+(?= class="(?:math|dataframe|sig)[ "])')


def finish_page(page: BeautifulSoup, *, is_chapter: bool) -> None:
    if is_chapter:
        _mark_landmarks(page)
    _keep_punctuation(page)
    for caption in page.select(".caption[role]"):  # it is a heading of no level
        del caption["role"]
    for table in page.select("table.docutils"):  # on a phone it may scroll
        table.wrap(page.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))


def prevent_translation(site: Path) -> None:
    """Tell browsers not to translate code, output and formulas, in every page of a built site."""
    for page in site.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        page.write_text(_UNTRANSLATED.sub(r'\g<0> translate="no"', html), encoding="utf-8")


def _mark_landmarks(page: BeautifulSoup) -> None:
    for opening in page.select("blockquote p:first-child > strong:first-child"):
        if (found := _THEOREM.fullmatch(opening.get_text())) and (
            quote := opening.find_parent("blockquote")
        ):
            _mark(quote, "theorem", found[1] + found[2], found[1])
    for heading in page.select("section > h3"):
        title, section = heading.get_text(), heading.find_parents("section")[0]
        if found := _STEP.match(title):
            section["class"] = "step"
            _label(page, heading, found[0], found[1])
        elif found := _EXERCISE.match(title):
            section["class"] = "exercise"
            _mark(heading, "", f"Exercise {found[1]}", found[1])
            _label(page, heading, found[0], f"Exercise {found[1]}")
    for section in page.select("section"):  # to tell the reader where they were, or where a cell is
        section["data-title"] = plain_words(section.select("h1, h2, h3, h4")[0])
    for formula in page.select("div.math"):
        if found := _EQUATION.search(formula.get_text()):
            _mark(formula, "math", f"Equation ({found[1]})", f"({found[1]})")


def _keep_punctuation(page: BeautifulSoup) -> None:
    """A line could otherwise begin with the comma that follows a formula."""
    for formula in page.select("span.math"):
        after = formula.next_sibling
        if isinstance(after, str) and (found := re.match(r"[.,;:?!)”]+", after)):
            after.replace_with(after[found.end() :])
            formula.wrap(page.new_tag("span", attrs={"class": "unbroken"})).append(found[0])


def _mark(element: Tag, kind: str, name: str, short: str) -> None:
    anchor = re.sub(r"\W+", "-", name.lower()).strip("-")
    element.attrs |= {"class": kind, "id": anchor, "data-names": f"{name}|{short}"}


def _label(page: BeautifulSoup, heading: Tag, opening: str, label: str) -> None:
    """Set the heading's opening words apart."""
    first = heading.contents[0]
    badge = page.new_tag("span", attrs={"class": "label"}, string=label)
    stop = page.new_tag("span", attrs={"hidden": ""}, string=".")  # for where the title is quoted
    first.replace_with(badge, stop, " " + str(first).removeprefix(opening))
