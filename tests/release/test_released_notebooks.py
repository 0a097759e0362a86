"""A learner's folder from a release still works. README.md says where the folders are from."""

import re
import tarfile
from copy import deepcopy
from pathlib import PurePosixPath

import nbformat
import pytest
from book_files import NOTEBOOKS, RELEASES, solutions
from nbclient import NotebookClient

from fairlearnbook.cli import main

FORM = "The form starts with FairRidgeClassifier. test_form.py pins the paper's numbers."
#: Cells that may print other numbers than they did, by release, file and index, with the reason.
MAY_DIFFER = {
    ("4139e8e", "11_your_own_data.ipynb", 5): FORM,
    ("4139e8e", "11_your_own_data.ipynb", 7): FORM,
    ("4139e8e", "11_your_own_data.ipynb", 12): "It prints a script, which the next cell checks.",
}
NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?")


def unpack(release):
    with tarfile.open(release / "notebooks.tar.xz") as archive:
        assert archive.pax_headers["comment"].startswith(release.name)  # git wrote its commit there
        files = [member for member in archive if member.isfile()]
        return {PurePosixPath(file.name).name: archive.extractfile(file).read() for file in files}


FOLDERS = {release.name: unpack(release) for release in RELEASES}


def printed(cell):
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in FOLDERS for name in FOLDERS[release]]
)
def test_a_released_notebook_prints_the_same_numbers_and_its_solutions_pass(
    release, name, tmp_path
):
    stored = nbformat.reads(FOLDERS[release][name].decode(), as_version=4)
    answers = [nbformat.v4.new_code_cell(source) for source in solutions(stored.cells)]
    today = deepcopy(stored)
    today.cells += answers
    NotebookClient(today, timeout=300).execute(cwd=str(tmp_path))

    for index, (then, now) in enumerate(zip(stored.cells, today.cells, strict=False)):
        if then.cell_type == "code" and (release, name, index) not in MAY_DIFFER:
            assert NUMBER.findall(printed(now)) == NUMBER.findall(printed(then)), then.source
            assert bool(now.outputs) == bool(then.outputs), then.source
            assert [out.text for out in now.outputs if out.get("name") == "stderr"] == []
    assert answers
    assert [printed(cell) for cell in answers if not printed(cell).startswith("✓")] == []


@pytest.mark.parametrize("release", FOLDERS)
def test_a_released_folder_keeps_its_names_and_is_never_overwritten(release, tmp_path):
    files = FOLDERS[release]
    assert set(files) <= {path.name for path in NOTEBOOKS}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert main(["init", str(tmp_path)]) == main(["init", str(tmp_path), "--no-solutions"]) == 0
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
