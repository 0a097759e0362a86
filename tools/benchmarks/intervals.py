"""How often audit's 95% intervals cover the truth. Run: python tools/benchmarks/intervals.py"""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import fairlearnbook as fb

N_SAMPLES = 1000


def rmse(rng: np.random.Generator, n: int, law: stats.rv_continuous) -> tuple[pd.Series, float]:
    y, s = law.rvs(n, random_state=rng), np.arange(n) % 2
    return fb.audit(y, np.full(n, law.mean()), sensitive_features=s).iloc[0], law.std()


def classifier(rng: np.random.Generator, metric: str, truth: float) -> tuple[pd.Series, float]:
    """200 rows. Half are positive, 4% are in the small group, and the two are independent."""
    y, s = rng.integers(2, size=200), np.r_[1, rng.random(199) < 0.04]
    score = rng.normal(size=200) + y - 0.5
    table = fb.audit(y, score, selected=score > 0, sensitive_features=s)
    return table.set_index("metric").loc[metric], truth


def show(case: str, sample: Callable[[np.random.Generator], tuple[pd.Series, float]]) -> None:
    found = (sample(np.random.default_rng(seed)) for seed in range(N_SAMPLES))
    print(
        f"| {case} | {np.mean([row['low'] <= truth <= row['high'] for row, truth in found]):.0%} |"
    )


def main() -> None:
    warnings.simplefilter("ignore", fb.FairnessWarning)
    show("RMSE, normal errors, 100 rows", partial(rmse, n=100, law=stats.norm()))
    for n, spread in ((100, 0.8), (30, 0.8), (100, 1.2)):
        case = f"RMSE, a log-normal target with σ = {spread}, {n} rows"
        show(case, partial(rmse, n=n, law=stats.lognorm(spread)))
    truths = {"error": stats.norm.cdf(-0.5), "auc": stats.norm.cdf(0.5**0.5), "correlation": 0}
    for metric, truth in (truths | {"selection_rate_gap": 0, "true_positive_rate_gap": 0}).items():
        show(
            f"`{metric}`, with a group of 4% in 200 rows",
            partial(classifier, metric=metric, truth=truth),
        )


if __name__ == "__main__":
    main()
