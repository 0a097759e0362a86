from pathlib import Path

import pytest

from fairlearnbook.homework.filenames import lateness, student_of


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
        ("gus_hw1_v2.ipynb", "gus"),
        ("gus_v2_hw1.ipynb", "gus"),
        ("ann_final_hw1.ipynb", "ann"),
        ("hw1 Ann FINAL (1).ipynb", "Ann"),
        ("hw1_kim_attempt_2027-03-01-09-30-05_hw1.ipynb", "kim"),
        ("hw1_kim_attempt_2027-03-01-09-30-05.txt", "kim"),
        ("newton_hw1.ipynb", "newton"),
        ("student_2_hw1.ipynb", "student_2"),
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


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("gus_hw1", "gus_hw1_v2"),
        ("gus_hw1_v9", "gus_hw1_v10"),
        ("gus_hw1 (9)", "gus_hw1 (10)"),
        ("gus2_hw1", "gus2_hw1-Copy1"),
        ("ann_hw1", "ann_final_hw1"),
        ("ann_hw1_final", "ann_hw1_final2"),
        ("doe_4711_98765_hw1_final", "doe_LATE_4711_98799_hw1-1"),
        ("hw1_kim_attempt_2027-02-28-23-59-00_v3", "hw1_kim_attempt_2027-03-01-09-30-05_hw1"),
    ],
)
def test_a_files_name_tells_which_is_later(earlier, later):
    paths = [Path("extracted", f"{name}.ipynb") for name in (earlier, later)]
    first, second = (lateness(path, "hw1") for path in paths)
    assert student_of(paths[0], "hw1") == student_of(paths[1], "hw1")
    assert second > first
    assert second.is_surely_after(first) and not first.is_surely_after(second)


def test_signs_that_disagree_settle_nothing():
    final, second = (lateness(Path(f"ann_hw1_{word}.ipynb"), "hw1") for word in ("final", "v2"))
    assert not final.is_surely_after(second) and not second.is_surely_after(final)
