"""What ``nbgrader generate_feedback`` adds for our sheets: the working of what was missed."""

from itertools import groupby

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from traitlets import Bool

from .cells import role, sections
from .marking import Resources, solutions_of
from .restoring import is_ours


class ShowWorking(Preprocessor):
    """It comes after nbgrader has put the final marks, the teacher's too, into the cells."""

    enabled = Bool(True).tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        working = solutions_of(self, resources).working if is_ours(nb.cells) else {}
        numbered, nb.cells = list(zip(sections(nb.cells), nb.cells, strict=True)), []
        for number, group in groupby(numbered, key=lambda pair: pair[0]):
            cells = [cell for _, cell in group]
            marks = [role(cell) for cell in cells if "score" in role(cell)]
            if number in working and any(mark["score"] < mark["points"] for mark in marks):
                last = max(i for i, cell in enumerate(cells) if "score" in role(cell))
                cells.insert(last + 1, new_markdown_cell(f"### The working\n\n{working[number]}"))
            nb.cells += cells
        return nb, resources
