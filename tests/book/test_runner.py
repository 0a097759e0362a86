"""What runs a cell in a reader's browser. It is plain Python, so most of it is tested here."""

import json

import pytest
import runner

CHECKS = "from fairlearnbook.exercises import confirm"


@pytest.fixture(autouse=True)
def own_stdin(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)  # the runner replaces it


def run(*cells):
    """Each cell is the book's code, or that and the reader's. The last one is run."""
    pairs = [(cell, cell) if isinstance(cell, str) else cell for cell in cells]
    pieces = [{"given": a, "code": b, "place": f"cell {i}"} for i, (a, b) in enumerate(pairs)]
    printed, used = [], []
    error = runner.run(json.dumps(pieces), printed.append, used.append)
    return "".join(printed), error, used


def test_only_the_earlier_cells_that_are_needed_run_and_in_silence():
    assert run("a = 2; print('x')", "b = 1 / 0", "def f(): return 3 * a", "f()") == ("6\n", "", [])


@pytest.mark.parametrize("change", ["a[0] = 5", "a.insert(0, 5)", "a = [5]", "a += [0]; a[0] += 4"])
def test_a_change_to_an_earlier_cell_counts_and_is_named(change):
    assert run("a = [1]", ("pass", change), "a[0]") == ("5\n", "", ["cell 1"])


def test_a_second_run_does_not_build_on_the_first():
    assert run("a = 1", "a += 1\na") == run("a = 1", "a += 1\na") == ("2\n", "", [])
    assert "NameError" in run("a")[1]


def test_an_earlier_check_that_fails_stops_nothing_but_this_cells_check_does():
    wrong = ("a = 1", "a = 2\nconfirm('one', a, 1)\nb = a")
    printed, error, used = run(CHECKS, wrong, "print(b)\nconfirm('three', b, 3)\nprint('on')")
    assert (printed, used) == ("2\n", ["cell 1"])
    assert error == "✗ three: the first side is 2 and the second is 3."


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (["x = 1\n1 / (x - 1)"], "In line 2 of this cell:\n    1 / (x - 1)\n✗ ZeroDivisionError"),
        ([("a = 1", "a = (1"), "a"], "In line 1 of cell 0:\n    a = (1\n        ^\n✗ SyntaxError"),
        (["def f():\n    return [][0]", "f()"], "In line 2 of cell 0:\n    return [][0]\n✗ Index"),
        (["raise SystemExit"], "✗ SystemExit"),
        (["import not_here"], "This page has only numpy and sympy"),
    ],
)
def test_an_error_says_where_it_is(program, expected):
    assert expected in run(*program)[1]


def test_two_cells_of_one_section_do_not_lend_each_other_their_lines():
    program = [
        {"given": c, "code": c, "place": "it"} for c in ("def f(): 1 / 0", "a = 1", "f() + a")
    ]
    assert "def f(): 1 / 0" in runner.run(json.dumps(program), print, print)


def test_a_cell_that_cannot_run_here_does_not_stop_one_that_reuses_a_name():
    assert run("import not_here\nage = 1", "age = 2\nage")[:2] == ("2\n", "")


def test_endless_printing_is_cut_short():
    printed, error, _ = run("for _ in range(50_000): print('again')")
    assert not error
    assert len(printed) < 1.01 * runner.MOST
    assert printed.endswith("The rest is left out.\n")
