"""Running a notebook or a sheet in this process, which is far quicker than starting a kernel."""

import ast
import re
import warnings
from typing import NamedTuple

from book_files import cells
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from wrong_formulas import wrong_versions

SOLUTION = re.compile(r"### BEGIN SOLUTION.*### END SOLUTION", flags=re.S)


class Shown(NamedTuple):
    """What a cell prints, and the plain text of all else that it shows."""

    printed: str
    texts: list[str]

    @classmethod
    def of(cls, outputs):
        texts = [output["data"]["text/plain"] for output in outputs if "data" in output]
        return cls("".join(output.get("text", "") for output in outputs), texts)


class Run:
    """One run of a notebook, with warnings as errors. Each check is also tried with wrong formulas.

    ``shown`` has an entry for each code cell, and ``values`` the value of its last line.
    ``loose`` describes the wrong formulas that passed.
    """

    def __init__(self, path=None, sources=()):
        self.names, self.values, self.loose = {"__name__": "__main__"}, [], []
        sources = sources or [cell.source for cell in cells(path) if cell.cell_type == "code"]
        self.shown = [self.again(source) for source in sources]

    def again(self, source):
        InteractiveShell.instance()  # or nothing that is displayed would be captured
        value = None
        with capture_output() as caught, warnings.catch_warnings(action="error"):
            for statement in ast.parse(source).body:
                self.loose += [
                    words for words, wrong in wrong_versions(statement) if self._passes(wrong)
                ]
                value = _execute(statement, self.names)
            if value is not None:
                display(value)
        self.values.append(value)
        texts = [output.data["text/plain"] for output in caught.outputs if not output.update]
        return Shown(caught.stdout + caught.stderr, texts)

    def _passes(self, statement):
        with capture_output(), warnings.catch_warnings(action="ignore"):
            try:
                _execute(ast.fix_missing_locations(statement), dict(self.names))
            except Exception:  # a wrong formula may also have the wrong shape
                return False
        return True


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
            total += cell.metadata.nbgrader.get("points", 0)
    return total
