"""Find training rows that repeat the same observation, so that they are left out together.

Leave-one-out predictions stand in for test data only if no copy of the row stays in the training
set. Copies arise from resampling, oversampling, joins and repeated measurements. Left ungrouped,
they reward a model that memorises its rows, and they make sampling noise look significant.

Rows can also be equal by coincidence, as in a table of a few discrete features. New rows then
coincide with them too, so those must not be grouped. Two things tell the cases apart. Copies have
feature values that would be improbable twice, and they also agree in the target or an attribute.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..core.checks import Array, Codes, Labels
from ..core.sdr import is_discrete
from .near_copies import exact_copies, near_copies

#: In a larger table the search for near copies would take longer than the fit, so only exact copies
#: are found there.
MOST_ROWS_TO_SEARCH, MOST_COLUMNS_TO_SEARCH = 5000, 1000
#: Copies are grouped if they make up at least this share of the rows. Fewer do little harm.
LEAST_SHARE = 0.05
#: Copies agree in a variable if its variance among them is below this share of its total variance.
MOST_VARIANCE = 0.1


def group_repeated_rows(X: Array, variables: list[Labels], person: Codes) -> Codes:
    """Return ``person``, of shape (n,), with the groups merged that hold copies of one row.

    ``variables`` holds the target and the protected attributes, each of shape (n,).
    """
    n, p = X.shape
    if n <= MOST_ROWS_TO_SEARCH and p <= MOST_COLUMNS_TO_SEARCH:
        copies = near_copies(pd.DataFrame(X)).to_numpy()
    else:
        copies = exact_copies(X)
    links = coo_array((np.ones(n), (person, n + copies)), shape=(2 * n, 2 * n))
    components = connected_components(links, directed=False)[1][person]
    merged = np.unique(components, return_inverse=True)[1]

    n_groups = merged.max() + 1
    n_before = person.max() + 1
    if n_groups < 2 or n_before - n_groups < LEAST_SHARE * n_before:
        return person
    agree = any(_variance_ratio(values, copies) < MOST_VARIANCE for values in variables)
    return merged if agree else person


def _variance_ratio(values: Labels, groups: Codes) -> float:
    """Return the pooled variance within the groups, divided by the total variance.

    For labels, the variance is that of their indicators. A constant variable gives 1.
    """
    n = len(values)
    sizes = np.bincount(groups)
    if is_discrete(values):
        codes = pd.factorize(values)[0]
        cells, counts = np.unique(groups * n + codes, return_counts=True)
        within = n - np.sum(counts**2 / sizes[cells // n])
        total = n - np.sum(np.bincount(codes) ** 2) / n
    else:
        scaled = values / np.abs(values).max()
        within = np.sum((scaled - (np.bincount(groups, scaled) / sizes)[groups]) ** 2)
        total = np.sum((scaled - scaled.mean()) ** 2)
    return float(within / (n - len(sizes)) / (total / (n - 1))) if total > 0 else 1.0
