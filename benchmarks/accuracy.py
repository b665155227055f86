"""The self-tuning estimators against their released versions and their peers, on real tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.stats import gmean
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from benchmarks.measure import duration, print_table
from benchmarks.tables import CLASSIFICATION, REGRESSION, SETS, SOURCES, Split, describe, split
from benchmarks.trials import Trial, rmse, run, run_quietly, run_released
from lssvm_teach import LSSVMClassifierCV, LSSVMRegressionCV

SEEDS = range(3)
Peers = dict[str, Callable[[Split], Any]]
Trials = dict[str, list[Trial]]  # of one table: each model's, split by split


def _svm_grid(model: Any, data: Split, **options: Any) -> Any:
    grid = {"C": np.logspace(-1, 3, 5), "gamma": np.logspace(-2, 1, 5) / data.X.shape[1]}
    # Not stratified, as a rare class may have fewer rows than folds. The rows are shuffled already.
    folds = (
        KFold(5) if data.groups is None else list(GroupKFold(5).split(data.X, None, data.groups))
    )
    return make_pipeline(
        StandardScaler(), GridSearchCV(model, grid, cv=folds, n_jobs=-1, **options)
    )


def _svr(data: Split) -> Any:
    search = _svm_grid(SVR(), data, scoring="neg_mean_squared_error")
    return TransformedTargetRegressor(search, transformer=StandardScaler())


REGRESSORS: Peers = {
    "ridge": lambda _: make_pipeline(StandardScaler(), RidgeCV(np.logspace(-6, 3, 19))),
    "SVR": _svr,
    "boosting": lambda _: HistGradientBoostingRegressor(random_state=0),
}
CLASSIFIERS: Peers = {
    "logistic": lambda _: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "SVC": lambda data: _svm_grid(SVC(), data),
    "boosting": lambda _: HistGradientBoostingClassifier(random_state=0),
}


def _contest(ours: type, peers: Peers, tables: Iterable[str]) -> dict[str, Trials]:
    splits = {table: [split(table, seed) for seed in SEEDS] for table in tables}
    released = run_released(ours.__name__, splits)
    return {
        table: {
            "ours": [run(ours(), data, groups=data.groups) for data in each],
            "released": released[table],
            **{name: [run_quietly(make(d), d) for d in each] for name, make in peers.items()},
        }
        for table, each in splits.items()
    }


def _mean(score: Callable[[Trial, Split], float], table: str, trials: list[Trial]) -> float:
    return float(np.mean([score(trial, split(table, seed)) for trial, seed in zip(trials, SEEDS)]))


def _ratios(
    score: Callable[[Trial, Split], float], results: dict[str, Trials], peers: Sequence[str]
) -> dict[str, list[float]]:
    return {
        table: [_mean(score, table, by["ours"]) / _mean(score, table, by[peer]) for peer in peers]
        for table, by in results.items()
    }


def _cells(label: str, values: Iterable[float], form: str) -> list[str]:
    return [label, "", "", *(format(value, form) for value in values)]


def _by_set(figures: dict[str, list[float]]) -> dict[str, list[list[float]]]:
    """Return the rows of each set that has any, then all rows, keyed by a label's ending."""
    sets = {
        f", {name}": [row for table, row in figures.items() if table in tables]
        for name, tables in SETS.items()
    }
    sets = {ending: rows for ending, rows in sets.items() if rows}
    return sets | {f", all {len(figures)}" if sets else "": list(figures.values())}


def ratio_rows(ratios: dict[str, list[float]]) -> Iterator[list[str]]:
    """Yield a row for each table, then geometric means by kind, by set and for all, and worsts."""
    for table, row in ratios.items():
        yield [*describe(table), *(f"{ratio:.3f}" for ratio in row)]
    for kind in sorted({tag for table in ratios for tag in SOURCES[table].tags} - SETS.keys()):
        rows = [row for table, row in ratios.items() if kind in SOURCES[table].tags]
        yield _cells(f"The {len(rows)} {kind}", gmean(rows), ".3f")
    for ending, rows in _by_set(ratios).items():
        yield _cells(f"**Geometric mean{ending}**", gmean(rows), ".3f")
        yield _cells(f"**Worst{ending}**", np.max(rows, axis=0), ".3f")


def coverage(trials: list[Trial]) -> list[float]:
    """Return the coverage overall, then in the worst quarter of predictions: pooled, and per split.

    The worst of four small samples is low by chance alone, and pooling the splits lessens that.
    """
    by_prediction = [np.asarray(t.covered)[np.argsort(t.predicted, kind="stable")] for t in trials]
    quarters = np.array([[q.mean() for q in np.array_split(hits, 4)] for hits in by_prediction])
    overall = np.mean([hits.mean() for hits in by_prediction])
    return [float(overall), quarters.mean(axis=0).min(), quarters.min(axis=1).mean()]


def _coverage_rows(results: dict[str, Trials]) -> Iterator[list[str]]:
    figures = {
        table: [
            *coverage(by["ours"]),
            *coverage(by["released"]),
            np.mean([trial.seconds for trial in by["ours"]]),
        ]
        for table, by in results.items()
    }
    for ending, rows in _by_set(figures).items():
        figures[f"**Mean{ending}**"] = np.mean(rows, axis=0)
    for label, (*shares, seconds) in figures.items():
        yield [label, *(f"{share:.1%}" for share in shares), duration(seconds)]


def regression() -> None:
    """LSSVMRegressionCV's error and coverage on held-out tables."""
    results, peers = _contest(LSSVMRegressionCV, REGRESSORS, REGRESSION), ["released", *REGRESSORS]
    rows = ratio_rows(_ratios(rmse, results, peers))
    print_table("Our test RMSE over each peer's", ["Table", "Size", "Kind", *peers], rows)
    parts = ("all", "worst quarter", "worst per split")
    header = ["Table", *(f"{who}: {part}" for who in ("ours", "released") for part in parts)]
    print_table("Coverage of 90% intervals", [*header, "Our fit"], _coverage_rows(results))


def _error(trial: Trial, data: Split) -> float:
    return float(np.mean(trial.predicted != data.y_test))


def _log_loss(trial: Trial, _: Split) -> float:
    # A class that the training rows lack has probability 0 under every model.
    return float(-np.log(np.asarray(trial.probability).clip(1e-6)).mean())


def classification() -> None:
    """LSSVMClassifierCV's error and log loss on held-out tables."""
    results = _contest(LSSVMClassifierCV, CLASSIFIERS, CLASSIFICATION)
    errors = {
        table: [_mean(_error, table, trials) for trials in by.values()]
        for table, by in results.items()
    }
    errors["**Mean**"] = np.mean(list(errors.values()), axis=0)
    rows = ([label, *(f"{error:.1%}" for error in row)] for label, row in errors.items())
    print_table("Test error", ["Table", "ours", "released", *CLASSIFIERS], rows)
    peers = ["released", "logistic", "boosting"]
    losses = ratio_rows(_ratios(_log_loss, results, peers))
    print_table("Our log loss over each peer's", ["Table", "Size", "Kind", *peers], losses)
