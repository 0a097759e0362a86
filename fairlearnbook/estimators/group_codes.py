"""Decide from the data whether whole numbers are codes for groups, or a quantity such as age.

A quantity is protected in a few bands of neighbouring values. That misses the differences between
groups whose codes are in an arbitrary order, such as 30 regions numbered from 1 to 30.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..core.checks import Array, Codes, Labels
from ..core.contrasts import ROWS_PER_CODE

#: Neighbouring values of a quantity differ far less than two random values do, and neighbouring
#: codes differ just as much. The values count as codes if the ratio is above this.
LEAST_ROUGHNESS = 0.5
SIGNIFICANCE_LEVEL = 0.001


def are_group_codes(s: Labels, X: Array, person: Codes) -> bool:
    """Return whether the features X, of shape (n, p), jump from each whole number in s to the next.

    It finds the mean of each standardised feature at each value of s. It then compares half the
    mean squared difference between neighbouring means with the variance of all the means, as von
    Neumann's ratio does. Sampling noise is subtracted from both, and the jumps must be significant.
    Only one row of each person is used, since a person's rows would pass for a group.
    """
    if s.dtype.kind not in "iuf" or np.any(s % 1):
        return False
    rows = np.unique(person, return_index=True)[1]
    codes = np.unique(s[rows], return_inverse=True)[1]
    sizes = np.bincount(codes)
    if not 2 < len(sizes) <= len(rows) / ROWS_PER_CODE:
        return False

    features = X[rows]
    features = features[:, np.ptp(features, axis=0) > 0]
    # Clipping keeps a rare indicator, or an outlier, in one small group from passing for a jump.
    features = np.clip((features - features.mean(axis=0)) / features.std(axis=0), -3, 3)
    features -= features.mean(axis=0)
    means = pd.DataFrame(features).groupby(codes).mean().to_numpy()
    between = sizes @ means**2
    within = (np.sum(features**2, axis=0) - between) / (len(rows) - len(sizes))
    variance_of_means = (between - within * (len(sizes) - 1)) / len(rows)

    # Disjoint pairs of neighbours give independent differences. If neighbours do not differ, each
    # feature's weighted sum of squares is at most χ², since its variance is at most 1.
    first = np.arange(0, len(sizes) - 1, 2)
    weights = 1 / (1 / sizes[first] + 1 / sizes[first + 1])
    squares = weights @ (means[first + 1] - means[first]) ** 2
    variance_of_neighbours = (squares - within * len(first)) / (2 * weights.sum())
    significant = np.any(chdtrc(len(first), squares) * len(squares) < SIGNIFICANCE_LEVEL)
    rough = variance_of_neighbours.sum() > LEAST_ROUGHNESS * variance_of_means.sum()
    return bool(significant and rough)
