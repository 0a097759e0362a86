"""What site/web/search.js looks through: the words of each section, and each landmark's names."""

import re
import unicodedata
from collections.abc import Iterator
from copy import copy
from typing import Any

from bs4 import BeautifulSoup, Tag

#: A result must not give an answer away, and code would drown the words.
UNSEARCHED = "section, dl.py, details, script, form, pre, .cell, .dataframe, .headerlink"
_COMMAND = re.compile(r"\^?\\(?:var)?([A-Za-z]+)")
_SIGNS = {"top": "ᵀ", "le": "≤", "ge": "≥", "circ": "°", "times": "×", "mid": "|", "dots": "…"}
_SIGNS |= {name: f"{name} " for name in ("cos", "sin", "arccos", "max", "min", "dim")}
_SIGNS |= dict.fromkeys(("mathcal", "mathbb", "operatorname", "text"), "")


def search_entries(page: BeautifulSoup, name: str) -> Iterator[dict[str, Any]]:
    """The page's sections, its landmarks, and the names that it documents."""
    common = {"within": plain_words(page.select("h1")[0]), "book": name.startswith("notebooks/")}

    def entry(anchor: Any, title: str, about: Tag, names: Any = "") -> dict[str, Any]:
        found = {"url": f"{name}.html#{anchor}", "title": title, "text": plain_words(about)}
        return common | found | {"names": str(names).split("|") if names else []}

    for section in page.select("section"):
        heading = section.select("h1, h2, h3, h4")[0]
        anchor = heading.get("id", section["id"])
        bold = (term.get_text() for term in section.select(":scope > p > strong"))
        defined = "|".join(term for term in bold if term[-1].isalpha())
        yield entry(anchor, plain_words(heading), section, heading.get("data-names", defined))
    for mark in page.select("[data-names]:not(h3)"):
        about = mark if mark.name == "blockquote" else mark.find_all_previous("p")[0]
        yield entry(mark["id"], str(mark["data-names"]).split("|")[0], about, mark["data-names"])
    for term in page.select("dl.py > dt[id]"):
        title = str(term["id"]).removeprefix("fairlearnbook.")
        yield entry(term["id"], title, term.find_next_siblings("dd")[0], title.split(".")[-1])


def plain_words(element: Tag) -> str:
    """Its own text, with no heading or section that is inside it."""
    element = copy(element)
    for part in element.select(f"{UNSEARCHED}, h1, h2, h3, h4"):
        part.extract()
    for formula in element.select(".math"):
        formula.string = _plain_formula(formula.text)
    return " ".join(element.get_text().split())


def _plain_formula(tex: str) -> str:
    """A formula that plain text would garble, as it would a root or a power, is left out."""
    plain = re.sub(r"\\[(),;! ]", "", _COMMAND.sub(_sign, tex))
    return " … " if re.search(r"[\\^]|_\{", plain) else re.sub("[{}]", "", plain)


def _sign(command: re.Match[str]) -> str:
    case = "CAPITAL" if command[1].istitle() else "SMALL"
    try:
        letter = unicodedata.lookup(f"GREEK {case} LETTER {command[1].replace('mbd', 'md')}")
    except KeyError:
        return _SIGNS.get(command[1], command[0])
    return command[0] if command[0].startswith("^") else letter
