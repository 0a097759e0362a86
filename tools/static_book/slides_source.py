"""Quoting a chapter for the deck. A part is found by a few of its words, and comes as HTML.

The words only say where to look, so a corrected formula or number reaches the slide. If they are
no longer there, or are there twice, the build stops.
"""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode

from fairlearnbook.exercises.marking import Value

from .chapters import exercise_key
from .quizzes import as_html
from .slides_maths import as_lines

_MATHS = re.compile(r"(?<!\\)\$.+?(?<!\\)\$")
_SENTENCE_END = re.compile(r"""[.?!][*)"]* (?=[A-Z$*("])""")
_NOT_PROSE = re.compile(r"```.*?```|<summary>.*?</summary>|</?details>|^> ?", re.S | re.M)
_LINK = re.compile(r"\[([^]]+)\]\([^)]+\.(?:ipynb|md)[^)]*\)")
_EXPLORER = re.compile(r'<div class="explorer[^>]*>\s*(<script.*?</script>)', re.S)


class MismatchError(ValueError):
    """The deck asks for something that its source does not have."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(
            f"The deck no longer matches {place}: {problem}. "
            "Bring tools/static_book/slides_outline/ into line with it."
        )


def the_one(found: list[int], place: str, what: str) -> int:
    if len(found) != 1:
        raise MismatchError(place, f"it needs one {what}, and there are {len(found)}")
    return found[0]


def sentences(paragraph: str) -> list[str]:
    masked = _MATHS.sub(lambda maths: "$" * len(maths[0]), paragraph)
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked))]
    return [paragraph[a:b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True)]


def paragraph(text: str) -> str:
    unbroken = re.sub(r"(Step|chapter) (?=\d)", "\\1\N{NO-BREAK SPACE}", text)
    return f"<p>{as_html(unbroken)}</p>"


@dataclass
class Section:
    """What stands between one heading and the next."""

    title: str
    place: str
    page: str  # the chapter, as the static book has it
    explorers_before: int
    #: Each is a "sentence", a "formula", a "list" or a "table", with its text.
    parts: list[tuple[str, str]] = field(default_factory=list)
    cells: list[NotebookNode] = field(default_factory=list)
    placed: set[int] = field(default_factory=set)

    def read(self, markdown: str) -> None:
        for i, piece in enumerate(_LINK.sub(r"\1", _NOT_PROSE.sub("", markdown)).split("$$")):
            if i % 2:
                self.parts.append(("formula", piece.strip()))
                continue
            for block in filter(str.strip, re.split(r"\n\s*\n|^- ", piece, flags=re.M)):
                if block.lstrip().startswith(("|", "1. ")):
                    self.parts.append(("table" if "|" in block[:3] else "list", block.strip()))
                else:
                    self.parts += [("sentence", s) for s in sentences(" ".join(block.split()))]

    def _find(self, kind: str, words: str = "") -> int:
        found = [i for i, part in enumerate(self.parts) if part[0] == kind and words in part[1]]
        return the_one(found, self.place, f"{kind} with the words {words!r}" if words else kind)

    def words(self, *quotes: str) -> str:
        """As Markdown, the sentence that holds each quote. "A … B" is all those from A to B."""
        chosen = []
        for quote in quotes:
            start, _, end = quote.partition(" … ")
            run = self.parts[
                self._find("sentence", start) : self._find("sentence", end or start) + 1
            ]
            if {kind for kind, _ in run} != {"sentence"}:
                raise MismatchError(self.place, f"{quote!r} is no longer a run of sentences")
            chosen += [text for _, text in run]
        return " ".join(chosen)

    def say(self, *quotes: str) -> str:
        return paragraph(self.words(*quotes))

    def clause(self, start: str) -> str:
        """A sentence from these words on."""
        text = self.words(start)
        text = text[text.index(start) :]
        return paragraph(text[0].upper() + text[1:])

    def formula(self, after: str) -> str:
        """The displayed formula that follows the sentence with these words."""
        at = self._find("sentence", after) + 1
        if at == len(self.parts) or self.parts[at][0] != "formula":
            raise MismatchError(self.place, f"no formula follows the words {after!r}")
        self.placed.add(at)
        tex = as_lines(self.parts[at][1])
        kind = "math lines" if tex.startswith(r"\begin{aligned}") else "math"
        return rf'<div class="{kind}">\[{escape(tex)}\]</div>'

    def derive(self, quote: str) -> list[str]:
        """The words, and then the formula that they lead to."""
        return [self.say(quote), self.formula(quote.split(" … ")[-1])]

    def leave_out(self, after: str) -> None:
        """Say that a formula is on no slide by choice."""
        self.formula(after)

    def items(self) -> list[str]:
        _, *items = re.split(r"^\d+\. ", self.parts[self._find("list")][1], flags=re.M)
        return [" ".join(item.split()) for item in items]

    def options(self) -> str:
        return f"<ol>{''.join(f'<li>{as_html(item)}</li>' for item in self.items())}</ol>"

    def table(self) -> str:
        head, _, *body = self.parts[self._find("table")][1].splitlines()
        rows = [
            "".join(f"<{tag}>{as_html(cell.strip())}</{tag}>" for cell in line.split("|")[1:-1])
            for tag, line in [("th", head), *(("td", line) for line in body)]
        ]
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    def _cell(self, code: str) -> NotebookNode:
        found = [i for i, cell in enumerate(self.cells) if code in cell.source]
        return self.cells[the_one(found, self.place, f"cell with {code!r}")]

    def printed(self, code: str) -> str:
        """What the cell that holds this code prints."""
        text = "".join(output.get("text", "") for output in self._cell(code).outputs)
        if not text.strip():
            raise MismatchError(self.place, f"the cell with {code!r} prints nothing")
        return f"<pre>{escape(text.rstrip())}</pre>"

    def picture(self, name: str, *, caption: bool = False) -> str:
        """The picture that this function of ``plotting`` drew. Its caption is its alt text."""
        outputs = self._cell(f"plotting.{name}(").outputs
        html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
        if not (image := re.search(r'<img src="[^"]+" alt="([^"]+)"', html)):
            raise MismatchError(self.place, f"plotting.{name} left no picture")
        return f"<figure>{image[0]}></figure>" + caption * f"<p>{image[1]}</p>"

    def explorer(self, name: str, look: str = "") -> str:
        """This explorer, as the static book recorded it. ``look`` is a class of slides.css."""
        cell = self._cell(f"explorers.{name}(")
        index = self.explorers_before + _count_explorers(self.cells[: self.cells.index(cell)])
        scripts = _EXPLORER.findall(self.page)
        if index >= len(scripts):
            raise MismatchError(self.place, f"its built page lacks explorers.{name}")
        return f'<div class="explorer mathjax_ignore {look}">{scripts[index]}</div>'

    def answer_box(self) -> str:
        """The static book's form for this section's exercise."""
        name, _ = exercise_key(self._cell('check("'))
        form = re.search(rf'<form class="answer" id="answer-{name}".*?</form>', self.page, re.S)
        if not form:
            raise MismatchError(self.place, f"its built page has no answer box for {name}")
        return form[0]

    def answer(self) -> str:
        """The numbers that this section's exercise accepts, to one decimal."""
        name, key = exercise_key(self._cell('check("'))
        if not isinstance(key, Value):
            raise MismatchError(self.place, f"the answer to {name} is no longer a number")
        return ", ".join(f"{number:g}" for number in np.ravel(key.right).round(1))


class Chapter:
    """A notebook, cut at its headings. ``chapter["Step 2"]`` is the section with those words."""

    def __init__(self, notebook: Path, site: Path) -> None:
        self.name = f"notebooks/{notebook.name}"
        page = (site / "notebooks" / f"{notebook.stem}.html").read_text(encoding="utf-8")
        self.sections: list[Section] = []
        self.quoted: set[int] = set()
        for cell in nbformat.read(notebook, as_version=4).cells:
            if cell.cell_type == "code":
                self.sections[-1].cells.append(cell)
                continue
            for i, piece in enumerate(re.split(r"^#+ (.+)", cell.source, flags=re.M)):
                if i % 2:
                    before = sum(_count_explorers(each.cells) for each in self.sections)
                    place = f"{self.name}, under {piece!r}"
                    self.sections.append(Section(piece, place, page, before))
                elif piece.strip():
                    self.sections[-1].read(piece)
        self.opening = self.sections[0]

    def __getitem__(self, words: str) -> Section:
        found = [i for i, section in enumerate(self.sections) if words in section.title]
        self.quoted.add(index := the_one(found, self.name, f"heading with the words {words!r}"))
        return self.sections[index]

    def check_formulas(self) -> None:
        """A line that is added to a proof must not be missing from its slides unnoticed."""
        for section in (self.sections[index] for index in sorted(self.quoted)):
            for at, (kind, text) in enumerate(section.parts):
                if kind == "formula" and at not in section.placed:
                    raise MismatchError(section.place, f"no slide shows the formula {text}")


def _count_explorers(cells: list[NotebookNode]) -> int:
    return sum(bool(re.search(r"explorers\.\w+\(", cell.source)) for cell in cells)
