"""The real nbgrader releases a sheet, collects and marks the answers, and exports the marks."""

import csv
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from zipfile import ZipFile

import nbformat
import pytest
import students
import teachers
from book_files import NOTEBOOKS, ROOT
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook

from fairlearnbook._cli.commands import main
from fairlearnbook.homework.problems import problem
from fairlearnbook.homework.settings import THE_LINE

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
PROOF_WAITS = "problem 1: it is for you to mark"
CLASS = {
    "right": RIGHT,
    "half": {2: RIGHT[2], 4: "predicted = [45, 0]", 5: RIGHT[5].splitlines()[0] + "\non_f = 0.1"},
    "untouched": {},
    "copied": COPIED,
    "loop": RIGHT | {2: "def model_basis(*given):\n    while True:\n        pass"},
    "jam": RIGHT | {3: "sum(range(10**12))"},
    "exit": RIGHT | {4: f"{RIGHT[4]}\nexit()", 3: "import os\nos._exit(1)"},
    "slip": {5: "import numpy as np, fairlearnbook as fb\non_g = np.abs(0.406)\non_f = 0.96"},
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
        upload.writestr("Right_hw1.ipynb", nbformat.writes(released(course)))
        upload.writestr("cut_hw1.ipynb", nbformat.writes(notebook)[:500])
        upload.write(NOTEBOOKS[-1], "muddled_hw1.ipynb")
    log = nbgrader(course, "zip_collect", "hw1")
    assert re.findall(r"NOT COLLECTED: \S*/(\w+)_hw1", log) == ["Right", "cut", "muddled"]
    nbgrader(course, "autograde", "hw1", "--Execute.timeout=8")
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


def exported(course):
    log = nbgrader(course, "export")
    with (course / "grades.csv").open() as stream:
        rows = {row["student_id"].lower(): row for row in csv.DictReader(stream)}
    assert all(row["to_review"] in log for row in rows.values())
    return rows


def feedback(course, student):
    html = (course / "feedback" / student / "hw1" / "hw1.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").body.get_text()


def test_each_sheet_gets_the_marks_that_it_deserves_or_the_teacher_is_told_why_not(marked):
    rows = exported(marked)
    proof = PROOF_WAITS
    expected = {
        "right": ("16.0", proof),
        "half": ("4.0", "problem 1: the cell for its answer was deleted"),
        "untouched": ("0.0", ""),
        "slip": ("1.0", ""),
        "copied": ("0.0", "problem 2 model_basis: its test stopped with Unmarkable: . No marks.*"),
        "loop": ("13.0", f"{proof}; problem 2 model_basis: its test stopped with CellTimeoutError"),
        "jam": ("13.0", f"{proof}; problem 3 .*'sum.range.10..12..' stopped .*over 8 seconds"),
        "exit": ("13.0", f"{proof}; problem 3 .*os._exit.*it ended Python"),
        "cut": ("", "the file submissions/cut_hw1.ipynb was not collected: it is damaged.*"),
        "muddled": ("", ".* it is another notebook than hw1.ipynb"),
    }
    assert {name: row["score"] for name, row in rows.items()} == {
        name: score for name, (score, _) in expected.items()
    }
    for name, (_, reason) in expected.items():
        assert re.fullmatch(reason, rows[name]["to_review"]), name
    with Gradebook(f"sqlite:///{marked / 'gradebook.db'}") as gradebook:
        waiting = [s for s in gradebook.assignment_submissions("hw1") if s.needs_manual_grade]
        assert {s.student.id.lower() for s in waiting} == set(CLASS) - {"untouched", "slip"}


def test_feedback_names_the_slip_and_gives_the_answer_and_the_working(marked):
    nbgrader(marked, "generate_feedback", "hw1")
    page = feedback(marked, "slip")
    assert "✗ That is γ, but ρg has already gone ρσ along f. The answer is 0.666." in page
    assert "✗ No answer was given. The answer is [0, 45]." in page
    assert "The weight on $g$ is their quotient" in page
    assert "The weight on $g$ is their quotient" not in feedback(marked, "loop")
    for student in ("slip", "half", "copied", "untouched"):
        assert not re.findall("Not yet|Not attempted|run the cell again", feedback(marked, student))


def hand_in(course, name, notebook):
    (archive := course / "downloaded" / "hw1" / "archive").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, archive / name)


def mark(course):
    """The guide's commands."""
    nbgrader(course, "zip_collect", "hw1", "--force")
    nbgrader(course, "autograde", "hw1")
    nbgrader(course, "generate_feedback", "hw1")
    return exported(course)


def test_a_disturbed_class_gets_its_true_marks_or_is_flagged(tmp_path):
    options = ["--name", "hw1", "--variant", VARIANT, "--exercises", *students.EXERCISES]
    course = tmp_path / "course"
    assert main(["homework", str(course), *options]) == 0
    nbgrader(course, "generate_assignment", "hw1")
    group = {f"s{seed}": students.disturbed(released(course), seed) for seed in range(16)}
    assert len({way for one in group.values() for way in one.did}) == 11  # which is every way
    for name, one in group.items():
        hand_in(course, f"{name}_hw1.ipynb", one.notebook)
    rows = mark(course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        for name, one in group.items():
            for cell, earned in one.earned.items():
                grade = gradebook.find_grade(cell, "hw1", "hw1", name)
                if grade.needs_manual_grade:
                    assert cell[:9].replace("-", " ") in rows[name]["to_review"]
                else:
                    assert grade.score == earned * grade.max_score, (name, cell, one.did)
                    assert not (earned and cell.endswith("words"))


def test_a_stored_course_keeps_its_marks_and_gets_the_repairs_by_one_line(tmp_path):
    course = shutil.copytree(ROOT / "tests" / "stored" / "course", tmp_path / "course")
    nbgrader(course, "generate_assignment", "hw1")
    notebook = released(course)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["problem-1-words"].source = RIGHT[1]
    cells["problem-4-answer"].source = "on_g = 0.406\non_f = 0.96"
    for name in ("ann", "bob"):
        hand_in(course, f"{name}_hw1.ipynb", notebook)
    assert THE_LINE in nbgrader(course, "zip_collect", "hw1")
    nbgrader(course, "autograde", "hw1")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:  # as Formgrader does
        grade = gradebook.find_grade("problem-1-words", "hw1", "hw1", "ann")
        grade.manual_score, grade.needs_manual_grade = 3, False
        gradebook.db.commit()
    nbgrader(course, "generate_feedback", "hw1")
    assert "Score: 1.0 / 10" in feedback(course, "bob")

    with (course / "nbgrader_config.py").open("a") as settings:
        print(THE_LINE.replace("(c)", f"(c, variants=[{VARIANT}])"), file=settings)
    notebook.cells.append(nbformat.from_dict(cells["problem-2-answer"] | {"id": "copied"}))
    notebook.cells[-1].source = "predicted = [20, 36.9, 36.9]"
    hand_in(course, "bob_hw1_v2.ipynb", notebook)
    rows = mark(course)
    assert (rows["ann"]["score"], rows["ann"]["to_review"]) == ("4.0", "")
    assert (rows["bob"]["score"], rows["bob"]["to_review"]) == ("2.0", PROOF_WAITS)
    for words in ("Score: 2.0 / 10", "That is γ, but", "The weight on $g$ is their quotient"):
        assert words in feedback(course, "bob")

    nbgrader(course, "autograde", "hw1", "--force", "--student", "ann")
    ann = exported(course)["ann"]
    assert ann["score"] == "4.0" and "confirm your mark" in ann["to_review"]

    for kind in ("submitted", "autograded"):  # so the gradebook alone knows of the proof
        shutil.rmtree(course / kind / "bob")
    assert "no mark for problem-1-words" in exported(course)["bob"]["to_review"]


def test_another_assignment_of_the_course_is_marked_as_nbgrader_would(course):
    def role(name, **more):
        plain = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
        return {"nbgrader": plain | {"grade_id": name} | more}

    answer = new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    test = new_code_cell("assert x == 1", metadata=role("b", grade=True, locked=True, points=2))
    answer.metadata = nbformat.from_dict(role("a", solution=True))
    other = course.with_name("other")
    for folder in (other / "source" / "lab", other / "submitted" / "ann" / "lab"):
        folder.mkdir(parents=True)
        notebook = new_notebook(cells=[answer, test], metadata=released(course).metadata)
        nbformat.write(notebook, folder / "lab.ipynb")
    shutil.copy(course / "fairlearnbook_config.py", other / "nbgrader_config.py")
    for command in ("generate_assignment", "autograde", "generate_feedback"):
        nbgrader(other, command, "lab")
    assert exported(other)["ann"]["score"] == "2.0"
