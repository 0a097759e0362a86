from pathlib import Path

import pytest

from fairlearnbook.homework.collecting import student_of


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("john_doe_hw1.ipynb", "john_doe"),
        ("gus_HW1 (2).ipynb", "gus"),
        ("hw1-Zoë Åberg.ipynb", "Zoë_Åberg"),
        ("s1234567.ipynb", "s1234567"),
        ("class/doejane_4711_98765_hw1-1.ipynb", "doejane_4711"),
        ("class/doejane_LATE_4711_98799_hw1.ipynb", "doejane_4711"),
        ("Mo Li_98_assignsubmission_file/my_hw1.ipynb", "Mo_Li"),
        ("class/ann/hw1.ipynb", "ann"),
        ("class/ann/hw1-Copy1.ipynb", "ann"),
        ("class/ann/Copy of hw1.ipynb", "ann"),
        ("class/ann/HW1 final v2.ipynb", "ann"),
        ("final_hw1_Newton.ipynb", "Newton"),
        ("12_hw1.ipynb", "12"),
        ("V00123456_hw1.ipynb", "V00123456"),
        ("hw1 (1).ipynb", ""),
        ("hw1_solutions.ipynb", ""),
    ],
)
def test_a_files_name_tells_the_student(file, student):
    assert student_of(Path("downloaded/hw1/extracted", file), "hw1") == student


def test_a_folder_that_the_class_shares_is_no_student(tmp_path):
    (folder := tmp_path / "submissions").mkdir()
    (nameless := folder / "hw1.ipynb").touch()
    assert student_of(nameless, "hw1") == "submissions"
    (folder / "ann_hw1.ipynb").touch()
    assert student_of(nameless, "hw1") == ""
