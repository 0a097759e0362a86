"""A learner's folder from a release still works. README.md says where the folders are from."""

import re
import tarfile
from pathlib import PurePosixPath

import nbformat
import pytest
from book_files import NOTEBOOKS, RELEASES, ROOT, solutions
from nbclient import NotebookClient

from fairlearnbook.cli import main

#: The chapters that the changelog tells a reader to renew, because a cell of theirs now stops.
STOPS = set(
    re.findall(r"^\| `(\w+\.ipynb)` \| Stops", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
)


def unpack(release):
    with tarfile.open(release / "notebooks.tar.xz") as archive:
        assert archive.pax_headers["comment"].startswith(release.name)  # git wrote its commit there
        files = [member for member in archive if member.isfile()]
        return {PurePosixPath(file.name).name: archive.extractfile(file).read() for file in files}


FOLDERS = {release.name: unpack(release) for release in RELEASES}


def printed(cell):
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in FOLDERS for name in FOLDERS[release]]
)
def test_a_released_notebook_runs_or_is_to_be_renewed_and_its_solutions_pass(
    release, name, tmp_path
):
    stored = nbformat.reads(FOLDERS[release][name].decode(), as_version=4)
    answers = [nbformat.v4.new_code_cell(source) for source in solutions(stored.cells)]
    stored.cells += answers
    NotebookClient(stored, timeout=300, allow_errors=name in STOPS).execute(cwd=str(tmp_path))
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
