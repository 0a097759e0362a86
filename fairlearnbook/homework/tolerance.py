"""Marking a number with the tolerance that its sheet states.

The test of one of the book's exercises names its key, which a later version of the book may make
stricter. A student who met the tolerance on the sheet must still get the marks.
"""

import re
from collections.abc import Sequence

import numpy as np

from .._chapters.conventions import Cell, text
from ..exercises.keys import KEYS
from ..exercises.marking import Value
from .cells import is_answer, sections

_STATED = re.compile(r"\A# to within (\d+(?:\.\d+)?(?:e-\d+)?)$", flags=re.M)
_NAMED_KEY = re.compile(r'^(grade\("\w+", )"(\w+)"\)$', flags=re.M)


def stated_tolerances(released: Sequence[Cell]) -> dict[int, float]:
    """Return the tolerance at the top of each problem's answer cell, by the problem's number."""
    return {
        number: float(found[1])
        for number, cell in zip(sections(released), released, strict=True)
        if is_answer(cell) and (found := _STATED.match(text(cell)))
    }


def with_tolerance(test: str, stated: float) -> str:
    """Return a test's code, with any key that is stricter than ``stated`` widened to it."""

    def widened(call: re.Match[str]) -> str:
        key = KEYS.get(call[2])
        if not isinstance(key, Value) or key.tol >= stated:
            return call[0]
        arguments = (
            f"{np.asarray(key.right).tolist()}, {key.hint!r}, tol={stated}, share={key.share}"
        )
        return f"from fairlearnbook.exercises import Value\n{call[1]}Value({arguments}))"

    return _NAMED_KEY.sub(widened, test)
