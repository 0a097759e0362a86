"""Finding the row of names, and naming the columns."""

from collections import Counter
from dataclasses import dataclass
from math import prod
from typing import Self

from .cells import MISSING, is_number
from .grid import SAMPLE_ROWS, Row

MOST_TITLE_ROWS = 20
FEW_DISTINCT = 0.7  # a column holds categories if it has fewer distinct values than this per cell
FIRST_YEAR = 1801
UNLIKELY = 0.02


def find_header(rows: list[Row], header: bool | None, width: int) -> tuple[Row | None, int]:
    """The row of names, if there is one, and how many rows come before the data."""
    if header is not None:
        return (rows[0], 1) if header else (None, 0)
    if n_top := _rows_of_words(rows, width):
        # Of several rows of words, such as codes, names and units, take the first of the fullest.
        return max(rows[:n_top], key=lambda row: len(set(row.cells) - {""})), n_top
    return (rows[0], 1) if _counts_columns(rows[0]) else (None, 0)


def _rows_of_words(rows: list[Row], width: int) -> int:
    """How many rows at the top look like names. If they do not end, only the first counts."""
    below = _Columns.of(rows[1:SAMPLE_ROWS], width)
    for i, row in enumerate(rows[:MOST_TITLE_ROWS]):
        cells = {j: c.casefold() for j, c in enumerate(row.cells) if c.casefold() not in MISSING}
        if not (below.have_names(cells) if i == 0 else below.start_with_words(cells)):
            return i
    return 1


@dataclass(frozen=True)
class _Columns:
    """A sample of the rows below the first, and which columns hold numbers and which categories.

    The methods take a row as its cells that are not missing, by their column.
    """

    cells: list[list[str]]
    numeric: set[int]
    categorical: set[int]

    @classmethod
    def of(cls, rows: list[Row], width: int) -> Self:
        sample = [row.cells for row in rows if len(row.cells) == width]
        columns = [
            [cell.casefold() for cell in column if cell.casefold() not in MISSING]
            for column in zip(*sample, strict=True)
        ]
        numeric = {j for j, c in enumerate(columns) if sum(map(is_number, c)) > len(c) / 2}
        repetitive = {j for j, c in enumerate(columns) if len(set(c)) < FEW_DISTINCT * len(c)}
        return cls(columns, numeric, repetitive - numeric)

    def have_names(self, first: dict[int, str]) -> bool:
        """Names are words above numbers. With no numbers, they are words that do not recur."""
        if self.numeric:
            return self._excess_of_words(first) > 0
        return self._recurring(first, times=1) <= len(self.categorical) / 2

    def start_with_words(self, row: dict[int, str]) -> bool:
        """Whether a later row is no data yet. It is in the sample, so its cells occur once."""
        if not self.numeric:
            return not self._recurring(row, times=2) and self._chance_of_novelty(row) < UNLIKELY
        return self._excess_of_words(row) > self._recurring(row, times=2)

    def _excess_of_words(self, row: dict[int, str]) -> int:
        """In the numeric columns, how many more words than numbers the row has."""
        cells = [row[j] for j in self.numeric & row.keys()]
        numbers = sum(map(is_number, cells))
        words = len(cells) - numbers
        return words - numbers

    def _chance_of_novelty(self, row: dict[int, str]) -> float:
        """How often a row of data is new in every column, from each one's share of one-offs."""
        columns = [Counter(self.cells[j]) for j in self.categorical & row.keys()]
        shares = [list(counts.values()).count(1) / counts.total() for counts in columns]
        return prod(shares) if len(shares) > 1 else 1.0

    def _recurring(self, row: dict[int, str], times: int) -> int:
        """How many of the row's categories the sample holds at least so many times."""
        return sum(self.cells[j].count(row[j]) >= times for j in self.categorical & row.keys())


def _counts_columns(row: Row) -> bool:
    """Whether the row's numbers are names after all: 0, 1, 2, or years in a run."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    if len(numbers) < 3 or not numbers[0].isdecimal():
        return False
    start = int(numbers[0])
    in_a_run = numbers == [str(start + j) for j in range(len(numbers))]
    return in_a_run and (start == 0 or start >= FIRST_YEAR)


def told_apart(names: Row, top: list[Row]) -> Row:
    """A name that spans several columns, with what the other header rows say of each."""
    counts, cells = Counter(names.cells), []
    for j, name in enumerate(names.cells):
        parts = dict.fromkeys(row.cells[j] for row in top if j < len(row.cells))
        cells.append(" ".join(filter(None, parts)) if name and counts[name] > 1 else name)
    return Row(names.line, cells)


def unique_names(titles: dict[int, str]) -> list[str]:
    """A name for each numbered column. No two differ only in case."""
    taken: dict[str, str] = {}
    for j, title in titles.items():
        name = title or f"column {j + 1}"
        while name.casefold() in taken:
            name = f"{name} ({j + 1})"
        taken[name.casefold()] = name
    return list(taken.values())
