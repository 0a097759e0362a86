"""What is protected, as columns: a score has no gap if it has no covariance with any of them."""

import numpy as np

from .checks import Array, Codes, Labels, Mask, check_directions
from .constraints import centred_on
from .criteria import centred_columns, on_rows
from .sdr import is_discrete, slice_labels
from .subspaces import orthonormal_basis

#: Numbers may be codes for groups if there are so few of them, with so many rows each on average.
MOST_CODES, ROWS_PER_CODE = 25, 4
#: Each band adds a contrast, and raises the bar that ``multipliers`` sets against chance. So few
#: rows get few bands, but at least the three that can show a hump.
ROWS_PER_BAND, FEWEST_BANDS = 100, 3


def names_groups(s: Labels) -> bool:
    """Whether an attribute is best taken as groups: it is discrete, or a few codes that recur."""
    return is_discrete(s) or len(np.unique(s)) <= min(MOST_CODES, len(s) / ROWS_PER_CODE)


def slices_of(s: Labels, discrete: bool, n_slices: int = 10) -> Codes:
    """The slice of each row: one for each group or code, or else at most so many bands by rank."""
    n_bands = min(n_slices, max(len(s) // ROWS_PER_BAND, FEWEST_BANDS))
    return slice_labels(s, n_bands, discrete=discrete or names_groups(s))


def attribute_columns(s: Labels, discrete: bool, rows: Mask, n_slices: int = 10) -> Array:
    """On these rows: the indicators of the slices and, for a quantity, s itself.

    A score can have no covariance with age, and still favour the middle-aged. The slices see that.
    """
    columns = centred_columns(slices_of(s, discrete, n_slices)[rows], discrete=True)
    return columns if discrete else np.hstack([columns, centred_columns(s[rows], discrete=False)])


def contrasts(attributes: dict[str, tuple[Labels, bool]], conditions: dict[str, Mask]) -> Array:
    """Orthogonal columns C of variance 1, such that f has no gap exactly if Cᵀf = 0.

    ``attributes`` maps each name to the values, and to whether they are groups.
    """
    columns = []
    for name, (s, discrete) in attributes.items():
        for condition, rows in conditions.items():
            check_directions(1, "m", len(np.unique(s[rows])), on_rows(name, condition))
            columns.append(centred_on(rows, attribute_columns(s, discrete, rows)))
    return standardised(np.hstack(columns))


def standardised(columns: Array) -> Array:
    """Uncorrelated columns of variance 1, with the span of these centred ones."""
    return orthonormal_basis(columns) * np.sqrt(len(columns))
