"""Running a notebook or a sheet in this process, which is far quicker than starting a kernel."""

import ast
import re
import warnings
from dataclasses import dataclass, field

import pandas as pd
from book_files import cells
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from wrong_formulas import wrong_versions

SOLUTION = re.compile(r"### BEGIN SOLUTION.*### END SOLUTION", flags=re.S)
pd.set_option("display.max_columns", 20)  # as in a kernel. In a terminal it fits the window


@dataclass
class Shown:
    """What a cell prints, and the plain text of all else that it shows.

    ``pictures`` differ between versions of matplotlib, so they are not compared with stored ones.
    """

    printed: str
    texts: list[str]
    pictures: list[str] = field(default_factory=list, compare=False, repr=False)
    value: object = field(default=None, compare=False)  # of the last line

    @classmethod
    def of(cls, outputs):
        texts = [_words(output["data"]) for output in outputs if "data" in output]
        return cls("".join(output.get("text", "") for output in outputs), texts)


class Run:
    """One run of some cells, with warnings as errors. Each check is tried with wrong formulas too.

    ``shown`` has an entry for each cell, and ``loose`` describes the wrong formulas that passed.
    """

    def __init__(self, sources):
        self.sources, self.names, self.loose = sources, {"__name__": "__main__"}, []
        self.shown = [self.execute(source, wrong_versions) for source in sources]

    @classmethod
    def of(cls, path):
        return cls([cell.source for cell in cells(path) if cell.cell_type == "code"])

    def execute(self, source, slips=lambda _: ()):
        InteractiveShell.instance()  # or nothing that is displayed would be captured
        value = None
        with capture_output() as caught, warnings.catch_warnings(action="error"):
            for statement in ast.parse(source).body:
                self.loose += [words for words, wrong in slips(statement) if self._passes(wrong)]
                value = _execute(statement, self.names)
            if value is not None:
                display(value)
        bundles = [output.data for output in caught.outputs if not output.update]
        texts, pictures = list(map(_words, bundles)), [b.get("image/png") for b in bundles]
        return Shown(caught.stdout + caught.stderr, texts, pictures, value)

    def _passes(self, statement):
        with capture_output(), warnings.catch_warnings(action="ignore"):
            try:
                _execute(ast.fix_missing_locations(statement), dict(self.names))
            except Exception:  # a wrong formula may also have the wrong shape
                return False
        return True


def _words(bundle):
    """A listing of the library's code is Markdown."""
    return bundle.get("text/markdown", bundle.get("text/plain"))


def _execute(statement, names):
    if isinstance(statement, ast.Expr):
        return eval(compile(ast.Expression(statement.value), "cell", "eval"), names)
    return exec(compile(ast.Module([statement], []), "cell", "exec"), names)


def marks(notebook, solved=True):
    """The points of a sheet's test cells that raise no error. Explorers are slow, and left out."""
    names, total = {"_ih": []}, 0
    for cell in notebook.cells:
        if cell.cell_type == "code" and "explorers." not in cell.source:
            names["_ih"].append(cell.source if solved else SOLUTION.sub("", cell.source))
            try:
                exec(names["_ih"][-1], names)
            except AssertionError:
                continue
            total += cell.metadata.get("nbgrader", {}).get("points", 0)
    return total
