"""A stored notebook as a chapter on paper. What was folded moves to the back of the book."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode

from fairlearnbook._chapters.conventions import EXERCISE, FOLD, headings, is_solution, tags
from fairlearnbook.exercises.marking import BLANK, Value
from fairlearnbook.explorers.view import NO_KERNEL

from .chapters import exercise_key, shown_cells
from .print_markup import code_html, markdown_html

STILL = '<p class="still">A still picture of an explorer. In the notebook you can move it.</p>'
#: A listing or an output of more lines than this may run over the end of a page.
SHORT = 14


@dataclass
class Note:
    """Something at the back, whose id is ``name``. The pointer to it has the id ``name``-from."""

    name: str
    part: str  # "hints", "solutions" or "listings"
    label: str  # as HTML too
    html: str


@dataclass
class Chapter:
    name: str  # such as "03" or "B"
    title: str = ""
    html: str = ""
    notes: list[Note] = field(default_factory=list)


def read_chapter(path: Path) -> Chapter:
    reader = _Reader(Chapter(path.stem.partition("_")[0]))
    html = "".join(map(reader.cell, shown_cells(nbformat.read(path, as_version=4))))
    reader.chapter.html = html.replace('</p><p class="pointers">', " ")  # a hint and its solution
    return reader.chapter


class _Reader:
    """Goes through the cells in order, and remembers which section and exercise it is in."""

    def __init__(self, chapter: Chapter) -> None:
        self.chapter, self.section, self.number = chapter, "", ""
        self.answer = ""  # what the exercise's box would accept, until its solution is written

    def cell(self, cell: NotebookNode) -> str:
        if cell.cell_type == "markdown":
            return self._markdown(cell.source)
        if EXERCISE in tags(cell):
            _, key = exercise_key(cell)
            if isinstance(key, Value):
                self.answer = _answer(key)
                return ""
        html = _kept_whole(code_html(cell.source))
        texts = [output.get("data", {}).get("text/plain") for output in cell.outputs]
        for output in _merged(cell.outputs):
            html += self._output(output, STILL if NO_KERNEL in texts else "")
        return f'<div class="exercise">{html}</div>' if EXERCISE in tags(cell) else html

    def _output(self, output: NotebookNode, caption: str) -> str:
        data = output.get("data", {})
        if "text/html" in data:
            return f"<figure>{data['text/html']}{caption}</figure>"
        if "text/markdown" in data:  # from source_of
            folds = FOLD.findall(data["text/markdown"])
            return "".join(self._fold("listings", name, name, body) for name, body in folds)
        text = output.get("text", data.get("text/plain", "")).strip("\n")
        if text in (BLANK, NO_KERNEL):
            return ""
        return _kept_whole(f'<pre class="output">{escape(text)}</pre>')

    def _markdown(self, text: str) -> str:
        if not (fold := FOLD.search(text)):
            return self._prose(text)
        html = self._prose(text[: fold.start()])
        summary, body = fold.groups()
        label = f"Exercise {self.number}" if self.number else f"{summary}, in “{self.section}”"
        if is_solution(fold):
            body, self.answer = self.answer + body, ""
        html += self._fold("hints" if summary == "Hint" else "solutions", summary, label, body)
        return html + self._markdown(text[fold.end() :])

    def _prose(self, text: str) -> str:
        for heading in headings(text):
            self.section, self.number = heading.text, heading.number
            if heading.level == 1:
                self.chapter.title = heading.text.replace("'", "’")  # as the typesetting does
        return markdown_html(text)

    def _fold(self, part: str, summary: str, label: str, body: str) -> str:
        """Send this to the back, and return a pointer to it."""
        name = f"{part}-{self.chapter.name}-{len(self.chapter.notes)}"
        note = Note(name, part, markdown_html(label), _kept_whole(markdown_html(body)))
        self.chapter.notes.append(note)
        page = f'page <span class="page" data-of="{name}"></span>'
        pointer = f'<a id="{name}-from" href="#{name}">{summary}: {page}</a>'
        return f'<p class="{"listing" if part == "listings" else "pointers"}">{pointer}</p>'


def _merged(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs, with each run of printed text as one."""
    merged: list[NotebookNode] = []
    for output in outputs:
        if merged and "text" in output and "text" in merged[-1]:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def _kept_whole(html: str) -> str:
    return f'<div class="whole">{html}</div>' if html.count("\n") <= SHORT else html


def _answer(key: Value) -> str:
    """Many solutions only compute their number, and paper cannot run them."""
    numbers = ", ".join(f"{number:.3g}".replace("-", "−") for number in np.ravel(key.right))
    return f"*Answer:* {numbers}\n\n"
