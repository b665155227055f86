"""One fit on one split, by any model or by the released version of ours."""

import io
import os
import pickle
import subprocess
import sys
import time
import warnings
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

import lssvm_teach
from benchmarks.tables import Split

RELEASED = "8c4e8b7"
_ROOT = Path(__file__).parents[1]


class Trial(NamedTuple):
    """What a fitted model said of the test rows."""

    seconds: float  # to fit
    predicted: np.ndarray
    covered: np.ndarray | None = None  # by the 90% interval
    probability: np.ndarray | None = None  # of the true class


def run(model: Any, data: Split, **fit_options: Any) -> Trial:
    """Fit a model, and keep whatever it can say of the test rows."""
    start = time.perf_counter()
    model.fit(data.X, data.y, **fit_options)
    trial = Trial(time.perf_counter() - start, model.predict(data.X_test))
    if isinstance(model, lssvm_teach.LSSVMRegressionCV):
        low, high = model.predict_interval(data.X_test).T
        return trial._replace(covered=(low <= data.y_test) & (data.y_test <= high))
    if hasattr(model, "classes_") and hasattr(model, "predict_proba"):
        is_true = model.classes_ == data.y_test[:, None]
        return trial._replace(probability=(model.predict_proba(data.X_test) * is_true).sum(axis=1))
    return trial


def run_quietly(model: Any, data: Split) -> Trial:
    """The same for a peer, which takes no groups and warns of bounds and rare classes."""
    with warnings.catch_warnings(action="ignore"):
        return run(model, data)


def run_released(estimator: str, splits: dict[str, list[Split]]) -> dict[str, list[Trial]]:
    """Run the released estimator of that name, in a process that imports it in place of ours."""
    command = ["git", "archive", "--format=zip", RELEASED, "lssvm_teach"]
    archive = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"This section needs a clone whose history holds commit {RELEASED}.")
    with TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        answer = subprocess.run(
            [sys.executable, "-c", "from benchmarks.trials import _serve; _serve()"],
            input=pickle.dumps((estimator, splits)),
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([folder, str(_ROOT)])},
            check=True,
        )
    return pickle.loads(answer.stdout)


def _serve() -> None:
    assert Path(lssvm_teach.__file__).parents[1].samefile("."), "this is not the released version"
    estimator, splits = pickle.load(sys.stdin.buffer)
    make = getattr(lssvm_teach, estimator)
    trials = {name: [run_quietly(make(), data) for data in each] for name, each in splits.items()}
    pickle.dump(trials, sys.stdout.buffer)


def rmse(trial: Trial, data: Split) -> float:
    """Return the root mean squared error on the test rows."""
    return float(np.sqrt(np.mean((trial.predicted - data.y_test) ** 2)))
