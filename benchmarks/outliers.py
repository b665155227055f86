"""The robust estimators on real tables whose targets have been spoiled."""

from typing import Any

import numpy as np
from scipy.stats import gmean
from sklearn.metrics import root_mean_squared_error

from benchmarks.measure import print_table
from benchmarks.tables import SETS, Split, split
from lssvm_teach import LSSVMRegression, LSSVMRegressionCV, RobustLSSVMRegression


def _spoiled(y: np.ndarray) -> list[np.ndarray]:
    """Move a tenth of the targets: up by 3 to 6 deviations, and either way by 5 to 50."""
    rng = np.random.default_rng(0)
    wrong = rng.permutation(len(y)) < len(y) // 10
    one_sided = rng.uniform(3, 6, len(y))
    two_sided = rng.uniform(5, 50, len(y)) * rng.choice([-1, 1], len(y))
    return [y + wrong * shift * y.std() for shift in (one_sided, two_sided)]


def _ratios(data: Split) -> dict[str, list[float]]:
    """Return each model's test errors over that of its plain counterpart on the clean targets."""

    def error(model: Any, y: np.ndarray) -> float:
        options = {"groups": data.groups} if isinstance(model, LSSVMRegressionCV) else {}
        return root_mean_squared_error(
            data.y_test, model.fit(data.X, y, **options).predict(data.X_test)
        )

    tuned = LSSVMRegressionCV(kernel="matern")
    default, matern = error(LSSVMRegressionCV(), data.y), error(tuned, data.y)
    settings: dict[str, Any] = {"gamma": tuned.gamma_, "sigma": tuned.sigma_, "kernel": "matern"}
    models = {
        "`LSSVMRegressionCV(robust=True)`": (LSSVMRegressionCV(robust=True), default),
        "`RobustLSSVMRegression`, Hampel": (
            RobustLSSVMRegression(**settings, weighting="hampel"),
            matern,
        ),
        "`RobustLSSVMRegression`, Huber": (
            RobustLSSVMRegression(**settings, weighting="huber"),
            matern,
        ),
        "`LSSVMRegression`": (LSSVMRegression(**settings), matern),
    }
    return {
        name: [error(model, y) / clean for y in _spoiled(data.y)]
        for name, (model, clean) in models.items()
    }


def outliers() -> None:
    """Robust fits with a tenth of the targets grossly wrong."""
    results = [_ratios(split(table, 0)) for table in SETS["first set"]]

    def row(name: str) -> list[str]:
        sides = np.transpose([ratios[name] for ratios in results])
        return [name, *(f"{of(side):.2f}" for side in sides for of in (gmean, np.max))]

    header = ["Model", *(f"{side}, {of}" for side in "+±" for of in ("geometric mean", "worst"))]
    print_table("Test RMSE over that of a fit to clean data", header, map(row, results[0]))
