"""A course's worked solutions, read back from the file that was written with the sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .._chapters.conventions import text
from .._chapters.files import read
from .cells import sections
from .problems import POSERS, numbers

_SOLUTION = re.compile(r"### Solution \(exercise (\S+)\)\s*(.*)", flags=re.S)
_numbers = cache(numbers)


@dataclass(frozen=True)
class Solutions:
    """Each problem's label and its working, by its number on the sheet."""

    labels: dict[int, str]
    working: dict[int, str]

    @classmethod
    def at(cls, path: Path) -> "Solutions":
        """A teacher who takes the file away keeps the working out of the feedback."""
        cells = read(path)["cells"] if path.exists() else []
        matches = zip(sections(cells), (_SOLUTION.match(text(c)) for c in cells), strict=True)
        found = {number: match for number, match in matches if match}
        return cls({n: m[1] for n, m in found.items()}, {n: m[2] for n, m in found.items()})

    def with_slips(self, problem: int, test: str, variants: Sequence[str]) -> str:
        """A test from version 0.1 has only the right number. Its variant gives the slips back."""
        label = self.labels.get(problem, "")
        for variant in variants if label in POSERS else ():
            for answer in _numbers(label, variant).answers:
                bare = f'grade("{answer.variable}", {answer.key(slips=False)})'
                test = test.replace(bare, f'grade("{answer.variable}", {answer.key()})')
        return test
