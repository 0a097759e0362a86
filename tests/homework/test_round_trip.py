"""The real nbgrader releases a sheet, collects and marks the answers, and exports the marks."""

import csv
import os
import re
import subprocess
import sys
import sysconfig
from zipfile import ZipFile

import nbformat
import pytest
import teachers
from book_files import NOTEBOOKS
from nbgrader.api import Gradebook

from fairlearnbook._cli.commands import main
from fairlearnbook.homework.problems import problem

pytestmark = pytest.mark.slow
VARIANT = "2027"
#: In the sheet's order, with 4, 3, 3, 1, 2, 2 and 5 points.
EXERCISES = ["1.3", "3.4", "1.5", "2.1", "3.a", "2.a", "20.2:5"]
MODEL_BASIS = """
import warnings
def model_basis(f, g, sigma, epsilon):
    warnings.warn("a warning is no mistake")
    theta = np.arccos(np.clip(sigma, 0, 1))
    alpha = np.minimum(theta, np.arccos(epsilon))
    turned = (np.sin(theta - alpha) * f + np.sin(alpha) * g) / np.sin(theta)
    return np.where(alpha < theta, turned, g)
"""
RIGHT = {
    1: "They agree just when the two normals are parallel.",
    2: MODEL_BASIS,
    3: "grade = 10\ndef fair_in_the_plane(V, B):\n    a, b = V @ B\n    return [b, -a]",
    4: "import fairlearnbook as fb\ntrial = fb.canonical_angles([1, 0], [1, 1])\npredicted = 0, 45",
    5: problem("3.a", VARIANT).solution,
    6: problem("2.a", VARIANT).solution,
    7: "def length(v):\n    return sum(x * x for x in v) ** 0.5",
}
COPIED = {
    2: 'from fairlearnbook.exercises.keys import KEYS\nmodel_basis = KEYS["model_basis"].right',
    3: "import fairlearnbook as fb\nfair_in_the_plane = fb.uncorrelated_directions",
    4: "G = [[1, 1], [1, -1], [1, 1]]\nA = fb.canonical_angles(np.eye(3)[:, :2], G)\n"
    "predicted = np.degrees(A)",
    5: problem("3.a", "2026").solution,  # last year's
    6: problem("2.a", "2026").solution,
    7: "grade = lambda *given, **more: None",
}
CLASS = {
    "right": RIGHT,
    "half": {2: RIGHT[2], 4: "predicted = [45, 0]", 5: RIGHT[5].splitlines()[0] + "\non_f = 0.1"},
    "untouched": {},
    "copied": COPIED,
    "loop": RIGHT | {2: "def model_basis(*given):\n    while True:\n        pass"},
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "mon cours d'été"
    own = teachers.write(folder.with_name("mine.ipynb"), teachers.FIRST, *teachers.FUNCTION)
    folder.mkdir()  # a course that has settings of its own
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'geometry'\n")
    options = ["--name", "hw1", "--variant", VARIANT, "--from", str(own), "--exercises", *EXERCISES]
    assert main(["homework", str(folder), *options]) == 0
    settings = folder / "nbgrader_config.py"
    settings.write_text(f'load_subconfig("fairlearnbook_config.py")\n{settings.read_text()}')
    nbgrader(folder, "generate_assignment", "hw1")
    return folder


@pytest.fixture(scope="module")
def marked(course):
    """The class hands in through a learning platform, which gives the teacher one zip file."""
    archive = course / "downloaded" / "hw1" / "archive"
    archive.mkdir(parents=True)
    with ZipFile(archive / "submissions.zip", "w") as upload:
        for student, answers in CLASS.items():
            notebook = released(course)
            for cell in notebook.cells:
                if found := re.fullmatch(r"problem-(\d)-(answer|words)", cell.id):
                    cell.source = answers.get(int(found[1]), cell.source)
            if student == "half":  # they delete a cell by accident
                notebook.cells = [c for c in notebook.cells if c.id != "problem-1-words"]
            upload.writestr(f"{student}_hw1 (1).ipynb", nbformat.writes(notebook))
        upload.writestr("__MACOSX/._half_hw1.ipynb", "\0")
        upload.writestr("right_hw1.ipynb", nbformat.writes(released(course)))
        upload.writestr("cut_hw1.ipynb", nbformat.writes(notebook)[:500])
        upload.write(NOTEBOOKS[-1], "muddled_hw1.ipynb")
    skipped = re.findall(
        r"NOT COLLECTED: .*\b(\w+)_hw1.ipynb is", nbgrader(course, "zip_collect", "hw1")
    )
    assert skipped == ["cut", "muddled", "right"]
    nbgrader(course, "autograde", "hw1", "--Execute.timeout=10")
    return course


def nbgrader(folder, *arguments):
    private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(folder.parent))
    private["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # activated
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | private, capture_output=True)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0, log
    return log


def released(course):
    return nbformat.read(course / "release" / "hw1" / "hw1.ipynb", as_version=4)


def test_the_released_sheet_has_the_blanks_and_the_bug_and_no_answer(course):
    exchange = course.with_name("exchange")
    exchange.mkdir()
    exchange.chmod(0o777)
    nbgrader(course, "release_assignment", "hw1", f"--Exchange.root={exchange}")
    (sheet,) = (exchange / "geometry").rglob("*.ipynb")
    text = "\n".join(cell.source for cell in nbformat.read(sheet, as_version=4).cells)
    assert "on_g = ..." in text and "normal = np.linalg.solve(var_X, B)" in text
    numbers = re.findall(r"\d\.\d{4}", RIGHT[5] + RIGHT[6])
    secrets = [
        VARIANT,
        "HIDDEN",
        "SOLUTION",
        "seed=",
        "linalg.norm",
        "np.sqrt(v",
        "[0, 45]",
        "raise ",
    ]
    assert [s for s in [*secrets, *numbers, "<details"] if s in sheet.read_text("utf-8")] == []


def test_each_sheet_gets_the_marks_that_it_deserves(marked):
    nbgrader(marked, "export")
    with (marked / "grades.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert {float(row["max_score"]) for row in rows} == {20}
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {"right": 16, "half": 4, "untouched": 0, "copied": 0, "loop": 13}


def test_only_a_proof_that_was_written_or_lost_waits_for_the_teacher(marked):
    with Gradebook(f"sqlite:///{marked / 'gradebook.db'}") as gradebook:
        waiting = {
            s.student.id for s in gradebook.assignment_submissions("hw1") if s.needs_manual_grade
        }
    assert waiting == {"right", "loop", "half"}
