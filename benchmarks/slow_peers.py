"""LSSVMRegressionCV against the kernel methods that take too long to run on every split."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
from scipy.stats import gmean
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GroupShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy import Peers
from benchmarks.measure import duration, print_table
from benchmarks.tables import SETS, Split, split
from benchmarks.trials import Trial, rmse, run, run_quietly
from lssvm_teach import LSSVMRegressionCV


class GridXRFM(RegressorMixin, BaseEstimator):
    """xRFM at the best of six settings, on the fifth of the rows that also stops its iteration."""

    def __init__(self, groups: np.ndarray | None = None) -> None:
        self.groups = groups

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        from xrfm import xRFM

        X, y = X.astype(np.float32), y.astype(np.float32)[:, None]
        groups = np.arange(len(y)) if self.groups is None else self.groups
        [(train, held)] = GroupShuffleSplit(1, test_size=0.2, random_state=0).split(X, y, groups)
        errors = {}
        for diagonal, ridge in product((False, True), (1e-3, 1e-2, 1e-1)):
            kernel = {"kernel": "l2", "bandwidth": 10.0, "exponent": 1.0, "diag": diagonal}
            settings = {
                "model": kernel | {"bandwidth_mode": "constant"},
                "fit": {"reg": ridge, "iters": 5, "verbose": False, "early_stop_rfm": True},
            }
            model = xRFM(settings, device="cpu", tuning_metric="mse", random_state=0, verbose=False)
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                model.fit(X[train], y[train], X[held], y[held])
                errors[model] = root_mean_squared_error(y[held], model.predict(X[held]))
        self.model_ = min(errors, key=errors.__getitem__)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X.astype(np.float32)).ravel()


def _gaussian_process(data: Split) -> Any:
    p = data.X.shape[1]
    kernel = ConstantKernel() * Matern(np.full(p, np.sqrt(p)), nu=1.5) + WhiteKernel(0.1)
    return make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))


def _xrfm(data: Split) -> Any:
    model = make_pipeline(StandardScaler(), GridXRFM(data.groups))
    return TransformedTargetRegressor(model, transformer=StandardScaler())


def _peers() -> Peers:
    from neo_ls_svm import NeoLSSVM

    peers: Peers = {
        "GP": _gaussian_process,
        "neo-ls-svm": lambda _: NeoLSSVM(estimator_type="regressor"),
    }
    try:
        import xrfm  # noqa: F401
    except ImportError:
        print("\nxRFM is skipped, as it cannot be imported. See benchmarks/requirements.txt.")
        return peers
    return peers | {"xRFM": _xrfm}


def _attempt(peer: Any, data: Split) -> Trial:
    try:
        return run_quietly(peer, data)
    except ValueError:  # neo-ls-svm fails on some tables, which then do not count for it
        return Trial(np.nan, np.full(len(data.y_test), np.nan))


def _rows(peers: Peers) -> Iterator[list[str]]:
    first = split(next(iter(SETS["first set"])), 0)
    for make in peers.values():
        run_quietly(make(first), first)  # compiling and loading are no part of a fit's time
    ratios, seconds = [], []
    for table in SETS["first set"]:
        data = split(table, 0)
        ours = run(LSSVMRegressionCV(), data, groups=data.groups)
        theirs = [_attempt(make(data), data) for make in peers.values()]
        ratios.append([rmse(ours, data) / rmse(trial, data) for trial in theirs])
        seconds.append([trial.seconds for trial in (ours, *theirs)])
        yield [table, *(f"{r:.3f}" for r in ratios[-1]), *map(duration, seconds[-1])]
    summaries = {"**Geometric mean**": partial(gmean, nan_policy="omit"), "**Worst**": np.nanmax}
    for label, of in summaries.items():
        times = map(duration, of(seconds, axis=0))
        yield [label, *(f"{ratio:.3f}" for ratio in of(ratios, axis=0)), *times]


def slow_peers() -> None:
    """Error and time against a Gaussian process, neo-ls-svm and, if it is installed, xRFM."""
    peers = _peers()
    header = ["Table", *peers, *(f"Time, {name}" for name in ("ours", *peers))]
    print_table(
        "Our test RMSE over each peer's, and the time to tune and fit", header, _rows(peers)
    )
