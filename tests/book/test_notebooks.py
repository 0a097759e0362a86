"""What every notebook must be. nbval compares their outputs; this runs them as a learner would."""

import os
import re
import shutil
from copy import deepcopy

import nbformat
import pytest
from book_files import ROOT, cells, each_notebook
from nbclient import NotebookClient

import fairlearnbook as fb

STRICT = "import warnings; warnings.simplefilter('error')"
PEAK_MEMORY = """import pathlib, re
status = pathlib.Path('/proc/self/status')
print(re.search(r'VmHWM:\\s*(\\d+)', status.read_text())[1] if status.exists() else 0)"""


def shown(cell):
    """What a cell prints, and its pictures."""
    printed = "".join(output.get("text", "") for output in cell.outputs)
    bundles = [output.data for output in cell.outputs if "data" in output]
    return printed, [(bundle.get("text/plain"), bundle.get("image/png")) for bundle in bundles]


@each_notebook
@pytest.mark.slow
def test_runs_alone_in_an_odd_folder_with_warnings_as_errors_and_each_cell_runs_again(
    path, tmp_path
):
    folder = tmp_path / "mes leçons d'été"
    folder.mkdir()
    notebook = nbformat.read(shutil.copy(path, folder), as_version=4)
    first, last = (nbformat.v4.new_code_cell(source) for source in (STRICT, PEAK_MEMORY))
    once = [cell for cell in notebook.cells if cell.cell_type == "code"]
    again = deepcopy(once[::-1])  # last first, so that each runs after all the cells below it
    notebook.cells = [first, *once, last, *again]
    not_utf8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    NotebookClient(notebook, timeout=300).execute(cwd=str(folder), env=os.environ | not_utf8)
    assert int(last.outputs[0].text) * 1024 < 600e6
    for before, after in zip(once, again[::-1], strict=True):
        assert shown(after) == shown(before), before.source


@each_notebook
def test_is_stored_executed_with_each_picture_once_and_needing_no_kernel(path):
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    code = [cell for cell in cells(path) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert any(re.search(r"explorers\.\w+\(", cell.source) for cell in code)
    for cell in code:
        bundles = [output.get("data", {}) for output in cell.outputs]
        pictures = [bundle for bundle in bundles if "<img" in bundle.get("text/html", "")]
        assert not any("image/png" in bundle for bundle in bundles), "run python book.py refresh"
        assert all(picture["text/html"].count("base64,") == 1 for picture in pictures)
        assert all(re.search(r'alt="[^"]{20,}"', picture["text/html"]) for picture in pictures)
        assert not any("widget" in kind for bundle in bundles for kind in bundle)
        assert not any(output.get("name") == "stderr" for output in cell.outputs)
        if re.search(r"explorers\.\w+\(", cell.source):
            assert pictures


@each_notebook
def test_uses_public_names_only(path):
    text = "\n".join(cell.source for cell in cells(path))
    assert set(re.findall(r"\bfb\.(\w+)", text)) <= {*fb.__all__, "datasets"}
    for module, name in re.findall(r"\b(datasets|explorers|plotting)\.(\w+)", text):
        assert name in getattr(fb, module).__all__
    assert not re.search(r"\w\._[a-z]", text)


@each_notebook
def test_every_proof_step_has_a_check(path):
    text = "\n".join(cell.source for cell in cells(path))
    for step in re.findall(r"^### Step.*?(?=^##+ |\Z)", text, flags=re.M | re.S):
        assert re.search(r"^\s*confirm(_mean)?\(", step, flags=re.M), step[:60]


@each_notebook
def test_a_comparison_with_the_library_shows_its_source(path):
    code = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "code")
    assert ("library" in code) == bool(re.search(r"^source_of\(fb\.", code, flags=re.M))


@each_notebook
def test_links_lead_somewhere_and_maths_is_portable(path):
    text = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    for target in re.findall(r"\]\((?!http)([^)]+\.\w+)\)", text):
        assert (ROOT / "notebooks" / target).exists()
    assert not re.search(r"\\\(|\\\[|\\bm\b|\\eqref|\\newcommand", text)


@each_notebook
def test_chapters_have_four_kinds_of_exercise_each_with_a_hint_and_a_solution(path):
    if path.stem.startswith("00"):
        pytest.skip("the tour has one exercise, and is no chapter")
    text = "\n".join(cell.source for cell in cells(path))
    exercises = re.findall(r"^### \w+\.\d+ (\w+)(.*?)(?=^##+ |\Z)", text, flags=re.M | re.S)
    kinds = {"Predict", "On", "Code", "Bug"} if path.stem[0].isdigit() else {"Predict", "On"}
    assert {kind for kind, _ in exercises} == kinds  # a toolbox is short, and has two
    places_to_write = [cell.source for cell in cells(path, "answer")]
    for kind, body in exercises:
        assert any(place in body for place in places_to_write) == (kind == "On")
        assert "<summary>Hint</summary>" in body
        assert "<summary>Solution</summary>" in body
