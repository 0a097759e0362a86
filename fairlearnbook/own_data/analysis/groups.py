"""Each group's size and rates on the held-out rows, and which way it differs from the others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from ...core.checks import Array, Mask
from ...evaluation.intervals import LEVEL
from ...evaluation.sweep import Sweep
from .columns import MOST_CATEGORIES
from .rows import combination_name
from .yardstick import FAIR, FREE

TRUTH = "truth"
N_BANDS = 4
COLUMNS = ["attribute", "group", "size", "model", "metric", "rows", "value", "low", "high"]


def group_table(rows: pd.DataFrame, test: pd.Index, ends: Sweep, notes: list[str]) -> pd.DataFrame:
    """``ends`` has the scores of the rows ``test``, unconstrained and fair."""
    found, measures = [], list(_measures(ends))
    interval = _rate if ends.task.classifies else _mean
    for attribute, labels in _groupings(rows, ends, notes).items():
        held_out = labels.loc[test]
        for group, size in labels.value_counts(sort=False).loc[lambda sizes: sizes > 0].items():
            inside = (held_out == group).to_numpy()
            for model, metric, values, among in measures:
                own, others = values[inside & among], values[~inside & among]
                value, low, high = interval(own) if len(own) else (np.nan,) * 3
                difference = value - others.mean() if len(others) else np.nan
                names = (attribute, str(group), size, model, metric)
                found.append((*names, len(own), value, low, high, difference))
    return pd.DataFrame(found, columns=[*COLUMNS, "difference"])


def _groupings(rows: pd.DataFrame, ends: Sweep, notes: list[str]) -> dict[str, pd.Series]:
    """Each attribute's groups, or bands of a quantity; and the combinations of them all."""
    found = {
        a.name: _as_groups(rows[a.name]) if a.discrete else _as_bands(rows[a.name])
        for a in ends.attributes
    }
    if len(found) > 1:
        first, *others = (labels.astype(str) for labels in found.values())
        together = _as_groups(first.str.cat(others, sep=" & "))
        if (count := together.nunique()) <= MOST_CATEGORIES:
            found[combination_name(list(found), found)] = together
        else:
            notes.append(f"The groups have {count:,} combinations, too many to list.")
    return found


def _as_groups(column: pd.Series) -> pd.Series:
    def name(group: object) -> object:
        return int(group) if isinstance(group, float) and group.is_integer() else group

    return column.astype("category").cat.rename_categories(name)


def _as_bands(column: pd.Series) -> pd.Series:
    edges = np.unique(np.quantile(column, np.arange(1, N_BANDS) / N_BANDS, method="lower"))
    bands = pd.Series(np.searchsorted(edges, column.to_numpy(dtype=float)), column.index)
    spans = column.groupby(bands).agg(["min", "max"])
    names = {i: f"{low:.10g} to {high:.10g}" for i, low, high in spans.itertuples()}
    if max(map(len, names.values())) > 22:
        short = {i: f"{low:.4g} to {high:.4g}" for i, low, high in spans.itertuples()}
        names = short if len(set(short.values())) == len(short) else names
    return bands.astype("category").cat.rename_categories(names)


def _measures(ends: Sweep) -> Iterator[tuple[str, str, Array, Mask]]:
    """The model, the metric, each row's value, and the rows over which its mean is taken."""
    everyone, models = np.ones(len(ends.y), dtype=bool), (FREE, FAIR)
    if not ends.task.classifies:
        y = ends.y.astype(float)
        yield TRUTH, "mean", y, everyone
        for model, score in zip(models, ends.scores.T, strict=True):
            yield model, "mean", score, everyone
            yield model, "mean_excess", score - y, everyone
        return
    positive = ends.y == ends.task.positive
    yield TRUTH, "selection_rate", positive.astype(float), everyone
    for model, selected in zip(models, ends.task.selected(ends.scores).T, strict=True):
        yield model, "selection_rate", selected.astype(float), everyone
        yield model, "true_positive_rate", selected.astype(float), positive
        yield model, "false_positive_rate", selected.astype(float), ~positive
        yield model, "error", (selected != positive).astype(float), everyone


def _rate(hits: Array) -> tuple[float, float, float]:
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci(LEVEL, "wilson")
    return hits.mean(), low, high


def _mean(values: Array) -> tuple[float, float, float]:
    if len(values) < 2:
        return values.mean(), np.nan, np.nan
    margin = stats.t.ppf((1 + LEVEL) / 2, len(values) - 1) * values.std(ddof=1) / len(values) ** 0.5
    return values.mean(), values.mean() - margin, values.mean() + margin
