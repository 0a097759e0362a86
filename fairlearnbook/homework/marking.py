"""The steps that ``nbgrader autograde`` takes for our sheets. ``settings.py`` names them."""

from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_notebook, new_output
from nbgrader.api import Gradebook
from nbgrader.preprocessors import Execute, NbGraderPreprocessor, SaveAutoGrades
from traitlets import List, Unicode

from .._chapters.files import read
from .cells import is_marked_by_hand, is_test, name_of
from .folders import folder
from .judging import Trial
from .restoring import NOTES, History, is_ours, restored
from .solutions import Solutions

Resources = dict[str, Any]
DOUBTED = "This was put before your teacher, because {}."


def course_of(step: Any) -> Any:
    """nbgrader's ``CourseDirectory``. A step belongs to an exporter, and that to a command."""
    return step.parent.parent.coursedir


def solutions_of(step: Any, resources: Resources) -> Solutions:
    name = resources["nbgrader"]["notebook"]
    return Solutions.at(Path(course_of(step).root, "solutions", f"{name}.ipynb"))


def doubt_in(cell: NotebookNode) -> str:
    return str(cell.metadata.get(NOTES, {}).get("doubt", ""))


class Restore(NbGraderPreprocessor):
    """Lays the notebook out as the sheet that was released, before nbgrader looks at it."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        names = resources["nbgrader"]
        path = (
            folder(course_of(self), "release", names["assignment"]) / f"{names['notebook']}.ipynb"
        )
        if not path.exists():
            raise FileNotFoundError(f"{path} is gone. Run nbgrader generate_assignment again.")
        sheet = read(path)
        if is_ours(sheet["cells"]):
            nb = new_notebook(cells=restored(nb.cells, sheet["cells"]), metadata=sheet["metadata"])
        return nb, resources


class RunSheet(Execute):
    """Runs a ``Trial``. A cell that ends or jams Python is left out, and the rest run again."""

    variants = List(Unicode(), help="Those of sheets whose tests list no slips.").tag(config=True)

    def preprocess(
        self, nb: NotebookNode, resources: Resources, km: Any = None
    ) -> tuple[NotebookNode, Resources]:
        if not is_ours(nb.cells):
            return super().preprocess(nb, resources, km)
        tests, solutions = list(filter(is_test, nb.cells)), solutions_of(self, resources)
        for test in tests:
            test.source = solutions.with_slips(History.of(test).problem, test.source, self.variants)
        trial = Trial(nb.cells)
        nb.metadata.update(self._run(trial.steps, nb.metadata, resources))

        for test in tests:
            verdict = trial.verdict(test)
            test.outputs, test.metadata[NOTES].doubt = list(verdict.outputs), verdict.doubt
            if verdict.doubt:
                test.outputs.append(new_output("stream", text=DOUBTED.format(verdict.doubt)))
        for answer in filter(is_marked_by_hand, nb.cells):
            answer.metadata[NOTES].doubt = trial.doubt_about_words(answer)
        return nb, resources

    def _run(self, steps: list[NotebookNode], metadata: Any, resources: Resources) -> Any:
        """Fill in the steps' outputs, and return what the run adds to a notebook's metadata."""
        self.shutdown_kernel = "immediate"  # a jammed one would not answer
        program = new_notebook(metadata=dict(metadata))
        program.cells = list(steps)
        while True:
            try:
                return super().preprocess(program, resources)[0].metadata
            except (DeadKernelError, CellTimeoutError) as error:
                died = isinstance(error, DeadKernelError)
                why = "it ended Python" if died else f"it ran for over {self.timeout} seconds"
                name, fatal = type(error).__name__, program.cells.pop(self._running)
                fatal.outputs = [new_output("error", ename=name, evalue=why, traceback=[why])]

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Any:
        self._running = index
        return super().preprocess_cell(cell, resources, index)


class SaveMarks(SaveAutoGrades):
    """A mark that is in doubt waits for the teacher, as a proof does."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        nb, resources = super().preprocess(nb, resources)
        whose = self.notebook_id, self.assignment_id, self.student_id
        with Gradebook(self.db_url) as gradebook:
            for cell in filter(doubt_in, nb.cells):
                gradebook.find_grade(name_of(cell), *whose).needs_manual_grade = True
                if is_marked_by_hand(cell):
                    comment = gradebook.find_comment(name_of(cell), *whose)
                    comment.auto_comment = DOUBTED.format(doubt_in(cell))
                number, doubt = History.of(cell).problem, doubt_in(cell)
                self.log.warning("TO REVIEW: %s, problem %d: %s", self.student_id, number, doubt)
            gradebook.db.commit()
        return nb, resources
