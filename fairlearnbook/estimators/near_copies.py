"""Rows that are copies of one another, or nearly so, in a table that has no ID to say so.

Two rows are near if few other rows lie between them, column by column. Among independent rows, the
step from a row's j-th nearest neighbour to its next, times j, hardly falls as j grows. If people
have j + 1 rows each, that step leads to a stranger, and it stands out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.cluster.hierarchy import DisjointSet
from sklearn.neighbors import NearestNeighbors

from ..core.checks import Array, Codes

N_CANDIDATES, MOST_COPIES, USUAL_STEPS = 40, 12, slice(12, 20)
N_SAMPLED = 2000  # rows are enough to see a step
#: A step stands out if it is so many times the usual one, and more where few rows measure it.
LEAST_STEP, FOR_FEW_ROWS = 1.1, 4
#: A row is rare if chance alone would give it fewer exact copies than this.
RARE = 0.05


def near_copies(rows: pd.DataFrame) -> pd.Series:
    """Label a table's rows, so that copies and near copies share a label.

    It stands in for an ID, as ``person`` or to split by. Rows that chance alone would repeat, as in
    a table of a few yes-or-no columns, are no copies. It finds up to 13 rows of a person, and may
    miss some if different people are almost as alike. So give a real ID where there is one.

    Parameters
    ----------
    rows : DataFrame of shape (n, n_columns)
        What is known of each row, apart from the target. Values may be of any type, or missing.

    Returns
    -------
    Series of shape (n,)
        Whole numbers, with the index of ``rows``.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import fairlearnbook as fb
    >>> rows = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 5)))
    >>> fb.near_copies(rows.iloc[[0, 0, *range(1, 100)]]).head(4).tolist()
    [0, 0, 1, 2]
    """
    columns = [_Column.of(column) for _, column in rows.items()]
    rare = _rare_rows(columns)
    first = np.arange(len(rows))
    by_value = pd.Series(rare).groupby([column.low[rare] for column in columns])
    first[rare] = by_value.transform("first")

    # Search for near copies among the distinct rows. Exact copies in uneven numbers, as in a
    # bootstrap sample, would make different people look like each other's copies.
    distinct, labels = np.unique(first, return_inverse=True)
    candidates = np.flatnonzero(np.isin(distinct, rare))
    if len(candidates) > N_CANDIDATES:
        columns = [_Column.of(column) for _, column in rows.iloc[distinct].items()]
        labels = _joined(len(distinct), *_links(columns, candidates))[labels]
    return pd.Series(pd.factorize(labels)[0], rows.index)


def equal_rows(X: Array) -> Codes:
    """Return a label for each row of a matrix, shared by equal rows.

    It compares 64-bit hashes of the rows, because sorting the rows themselves would copy X twice.
    """
    hashes = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False)
    return np.asarray(pd.factorize(hashes)[0])


def exact_copies(X: Array, equal: Codes) -> Codes:
    """Label the rows as ``near_copies`` does, but join only rows that ``equal_rows`` has joined."""
    n = len(X)
    if equal.max() + 1 == n:
        return equal
    rare = _rare_rows([_Column.of(pd.Series(column)) for column in X.T])
    labels = n + np.arange(n)
    labels[rare] = equal[rare]
    return np.unique(labels, return_inverse=True)[1]


@dataclass(frozen=True)
class _Column:
    """With the column sorted, each row's value fills the places from ``low`` up to ``high``."""

    low: Codes
    high: Codes
    ordered: bool

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        ordered = is_numeric_dtype(column)
        codes = pd.factorize(column, sort=ordered, use_na_sentinel=False)[0]
        ends = np.r_[0, np.cumsum(np.bincount(codes))]
        return cls(ends[codes], ends[codes + 1], ordered)

    @property
    def log_shares(self) -> Array:
        return np.log((self.high - self.low) / len(self.low))

    @property
    def coordinates(self) -> Array:
        """For a rough search, which ``distances`` then puts in order."""
        if self.ordered:
            return ((self.low + self.high) / (2 * len(self.low)))[:, None]
        return np.equal.outer(self.low, np.unique(self.low)) / np.float32(2)

    def distances(self, rows: Codes, others: Codes) -> Array:
        """The log of how many rows are as like each row as these, over how many equal it."""
        low, high = self.low[rows, None], self.high[rows, None]
        between = np.maximum(high, self.high[others]) - np.minimum(low, self.low[others])
        alike = np.where(self.ordered | (low == self.low[others]), between, len(self.low))
        return np.log(alike / (high - low))


def _rare_rows(columns: list[_Column]) -> Codes:
    """Return the rows that would be unlikely to occur twice if the columns were independent."""
    log_probabilities = sum(column.log_shares for column in columns)
    return np.flatnonzero(np.log(len(columns[0].low)) + log_probabilities < np.log(RARE))


def _links(columns: list[_Column], rare: Codes) -> tuple[list[tuple[int, int]], int]:
    """The rows that are each other's neighbours, closest first, and a person's most rows."""
    points = np.hstack([column.coordinates for column in columns], dtype=np.float32)
    search = NearestNeighbors(n_neighbors=N_CANDIDATES + 1).fit(points)

    def nearest(rows: Codes) -> tuple[Codes, Array]:
        others = search.kneighbors(points[rows], return_distance=False)
        far = np.asarray(sum(column.distances(rows, others) for column in columns))
        order = np.argsort(np.where(others == rows[:, None], -1, far), axis=1)[:, 1:]
        return np.take_along_axis(others, order, 1), np.take_along_axis(far, order, 1)

    sample = np.random.default_rng(0).permutation(rare)[:N_SAMPLED]
    steps = np.diff(nearest(sample)[1]).mean(axis=0) * np.arange(1, N_CANDIDATES)
    bar = (LEAST_STEP + FOR_FEW_ROWS / np.sqrt(len(sample))) * steps[USUAL_STEPS].mean()
    if steps[:MOST_COPIES].max() <= bar:
        return [], 1
    # Some people may have more rows than most. Later peaks are only the strangers' own copies.
    count = int(steps[:MOST_COPIES].argmax()) + 1
    bar = max(bar, steps[count - 1] / 4)
    while count < MOST_COPIES and steps[count] > bar:
        count += 1
    others, far = (found[:, :count].ravel() for found in nearest(rare))
    rows, order = np.repeat(rare, count), np.argsort(far, kind="stable")
    links = list(zip(rows[order].tolist(), others[order].tolist(), strict=True))
    both_ways = set(links) & {link[::-1] for link in links}
    return [link for link in links if link in both_ways], count + 1


def _joined(n_rows: int, links: list[tuple[int, int]], most_rows: int) -> Codes:
    """Return a label for each row, such that linked rows share a label.

    A group may grow to twice ``most_rows``. Joining two people by mistake does little harm, but a
    chain of similar rows must not join them all.
    """
    if not links:
        return np.arange(n_rows)
    people = DisjointSet(range(n_rows))
    for row, other in links:
        if people.subset_size(row) + people.subset_size(other) <= 2 * most_rows:
            people.merge(row, other)
    return np.array([people[row] for row in range(n_rows)])
