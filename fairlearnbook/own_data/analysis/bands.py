"""Cut a protected quantity, such as age, into bands of neighbouring values.

A set of bands maps each band's label to its largest value, in increasing order.
"""

import numpy as np
import pandas as pd

from ...core.checks import Codes
from ...core.sdr import slice_labels

Bands = dict[str, float]
N_QUARTILES = 4
LONGEST_LABEL = 22


def quantile_bands(column: pd.Series, n_bands: int = N_QUARTILES) -> Bands:
    """Return at most ``n_bands`` bands of about equal size. Equal values share a band."""
    values = column.dropna().astype(float)
    return _labelled(values, slice_labels(values.to_numpy(), n_bands, discrete=False))


def bands_of_at_least(column: pd.Series, fewest: int) -> Bands:
    """Return bands of at least ``fewest`` rows each, in which rare values join their neighbours."""
    values = column.dropna().astype(float)
    _, positions, sizes = np.unique(values, return_inverse=True, return_counts=True)
    band_of_value = []
    band = 0
    n_rows = 0
    for size in sizes:
        band_of_value.append(band)
        n_rows += size
        if n_rows >= fewest:
            band += 1
            n_rows = 0
    last_full_band = max(band - 1, 0)  # it takes the rows that are left over
    return _labelled(values, np.minimum(band_of_value, last_full_band)[positions])


def looks_like_amounts(column: pd.Series) -> bool:
    """Return whether a few distinct numbers are amounts, such as the ages 15 to 22, and not codes.

    Codes are whole numbers, and either start near 0 or are scattered.
    """
    values = np.unique(column.dropna().astype(float))
    if not np.isfinite(values).all():
        return False
    return bool(np.any(values % 1) or (values[0] > 2 and np.median(np.diff(values)) == 1))


def _labelled(values: pd.Series, codes: Codes) -> Bands:
    """Label each band with its range, in as few digits as tell the bands apart."""
    spans = values.groupby(codes).agg(["min", "max"]).to_numpy().tolist()

    def with_digits(digits: int) -> Bands:
        ends = [dict.fromkeys(f"{end:.{digits}g}" for end in span) for span in spans]
        return {" to ".join(texts): span[1] for texts, span in zip(ends, spans, strict=True)}

    options = [bands for bands in map(with_digits, (10, 4, 17)) if len(bands) == len(spans)]
    return next((bands for bands in options if max(map(len, bands)) <= LONGEST_LABEL), options[0])
