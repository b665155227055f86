"""What tuning costs: against grid searches, against one exact fit, and on 50,000 rows."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import best_seconds, comparison, duration, in_fresh_process, print_table
from benchmarks.tables import from_r
from lssvm_teach import LSSVMRegression, LSSVMRegressionCV


def _against(peer: Callable[[], Any], X: np.ndarray, y: np.ndarray) -> list[str]:
    [ours] = best_seconds(partial(LSSVMRegressionCV().fit, X, y), budget=0.1)
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        peer()  # takes seconds, so it runs once
    return comparison(ours, time.perf_counter() - start)


def grids() -> None:
    """Tuning time against grid searches over KernelRidge."""
    from himalaya.kernel_ridge import KernelRidgeCV

    X, y = make_friedman1(1000, 10, noise=1, random_state=0)
    Z, z = StandardScaler().fit_transform(X), (y - y.mean()) / y.std()
    alphas, gammas = np.logspace(-5, 1, 13), np.logspace(-3, 0, 7)
    search = GridSearchCV(KernelRidge(kernel="rbf"), {"alpha": alphas, "gamma": gammas}, cv=5)
    fast = [KernelRidgeCV(alphas, "rbf", {"gamma": gamma}, cv=5) for gamma in gammas]
    peers: dict[str, Callable[[], Any]] = {
        "`GridSearchCV(KernelRidge)`": partial(search.fit, Z, z),
        "himalaya's `KernelRidgeCV`": lambda: [model.fit(Z, z) for model in fast],
    }
    rows = ([name, *_against(peer, X, y)] for name, peer in peers.items())
    print_table("Tuning on 1,000 rows of 10 features", ["Peer", "ours", "peer", "ratio"], rows)


def subset() -> None:
    """Tuning on many rows against one exact fit."""

    def row(n: int) -> list[str]:
        X, y = make_friedman1(n, 10, noise=1, random_state=0)
        start, tuned = time.perf_counter(), LSSVMRegressionCV(kernel="matern").fit(X, y)
        seconds = time.perf_counter() - start
        plain = LSSVMRegression(tuned.gamma_, "matern", sigma=tuned.sigma_)
        [once] = best_seconds(partial(plain.fit, X, y), budget=0.1)
        return [f"{n:,}", duration(seconds), duration(once), f"{seconds / once:.1f}"]

    header = ["Rows", "Tune and fit", "One fit with the chosen parameters", "ratio"]
    print_table("Many rows, Matérn kernel", header, map(row, (3000, 6000, 12_000)))


def _fit_diamonds(model: Any) -> tuple[float, float]:
    frame = from_r("ggplot2/diamonds")
    y = np.log(frame.pop("price").to_numpy())
    X = pd.get_dummies(frame).to_numpy(float)
    X, X_test, y, y_test = train_test_split(X, y, train_size=50_000, random_state=0)
    start = time.perf_counter()
    model.fit(X, y)
    seconds = time.perf_counter() - start
    return root_mean_squared_error(y_test, model.predict(X_test)), seconds


def diamonds() -> None:
    """Tuning and fitting 50,000 rows on 1,000 prototypes, against boosting."""
    models = {
        "`LSSVMRegressionCV(n_prototypes=1000)`": LSSVMRegressionCV(n_prototypes=1000),
        "`HistGradientBoostingRegressor`": HistGradientBoostingRegressor(random_state=0),
    }

    def row(name: str) -> list[str]:
        (error, seconds), peak = in_fresh_process(_fit_diamonds, models[name])
        return [name, f"{error:.4f}", duration(seconds), f"{peak:.2f} GiB"]

    header = ["Model", "Test RMSE", "Tune and fit", "Peak"]
    print_table("Log prices of 50,000 diamonds", header, map(row, models))
