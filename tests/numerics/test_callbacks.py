from inspect import signature

import numpy as np
import pytest
import sklearn
from sklearn.base import clone
from sklearn.callback import FitCallback, ScoringMonitor

from lssvm_teach import LSSVMRegression, LSSVMRegressionCV
from tests.reference import make_data


class Recorder(FitCallback):
    """Notes each finished task, and whether the model had been solved by then."""

    def __init__(self, interrupt=False):
        self.events, self.interrupt = [], interrupt

    def setup(self, estimator, context):
        self.announced = context.max_subtasks

    def on_fit_task_begin(self, estimator, context):
        if self.interrupt and context.task_name == "solve":
            raise KeyboardInterrupt

    def on_fit_task_end(self, estimator, context):
        self.events.append((context.task_name, hasattr(estimator, "dual_coef_")))

    def teardown(self, estimator, context):
        self.events.append("teardown")


@pytest.mark.parametrize(("kernel", "n"), [("rbf", 2000), ("linear", 100_000)])
def test_steps_are_reported_during_the_solve(kernel, n):
    recorder = Recorder()
    LSSVMRegression(kernel=kernel).set_callbacks(recorder).fit(*make_data(n)[:2])
    assert recorder.events == [("solve", False)] * recorder.announced + [("fit", True), "teardown"]


def test_an_interrupt_inside_the_factorisation():
    recorder = Recorder(interrupt=True)
    model = LSSVMRegression(gamma=100).set_callbacks(recorder)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*make_data(2000)[:2])
    assert recorder.events == ["teardown"]
    assert not hasattr(model, "support_vectors_")


def test_the_last_hook_is_given_a_model_that_predicts():
    X, y, _ = make_data()

    class Scorer(Recorder):
        def on_fit_task_end(self, estimator, context, *, fitted_estimator=None):
            if fitted_estimator is not None:
                self.events.append(fitted_estimator.score(X, y))

    scorer = Scorer()
    score = LSSVMRegression().set_callbacks(scorer).fit(X, y).score(X, y)
    assert scorer.events == [pytest.approx(score), "teardown"]


class Stopper(Recorder):
    def on_fit_task_end(self, estimator, context):
        super().on_fit_task_end(estimator, context)
        return True


def test_weights_reach_a_scoring_monitor():
    X, y, _ = make_data()
    keyword = next(iter(signature(ScoringMonitor).parameters))  # renamed in scikit-learn 1.10
    v, monitor = (np.arange(60) < 30) * 1.0, ScoringMonitor(**{keyword: "r2"})
    y[30:] = 9
    model = LSSVMRegression(gamma=100).set_callbacks(monitor).fit(X, y, v)
    logs = monitor.get_logs()
    logged = [row["r2"] for row in getattr(logs, "train_scores", None) or logs.data if "r2" in row]
    assert logged == [pytest.approx(model.score(X, y, v))] and model.score(X, y) < 0


def test_a_request_to_stop_ends_a_solve_and_keeps_the_last_model():
    model = LSSVMRegression().fit(*make_data()[:2]).set_callbacks(stopper := Stopper())
    with pytest.raises(InterruptedError, match="callback asked to stop"):
        model.fit(*make_data(2000)[:2])
    assert len(stopper.events) == 2 and model.support_vectors_.shape == (60, 3)


def test_a_request_to_stop_ends_a_search_with_the_best_model_so_far(capsys):
    X, y, _ = make_data(200)
    LSSVMRegressionCV(verbose=True).fit(X, y)
    all_steps = capsys.readouterr().out.count("\n")
    model = LSSVMRegressionCV(verbose=True).set_callbacks(Stopper()).fit(X, y)
    assert capsys.readouterr().out.count("\n") < all_steps and model.score(X, y) > 0.8


def test_a_clone_keeps_its_callbacks():
    recorder = Recorder()
    clone(LSSVMRegression().set_callbacks(recorder)).fit(*make_data()[:2])
    assert recorder.events[-2:] == [("fit", True), "teardown"]


def test_weights_that_no_callback_wants_are_no_error_with_metadata_routing():
    X, y, _ = make_data()
    with sklearn.config_context(enable_metadata_routing=True):
        LSSVMRegression().set_callbacks(recorder := Recorder()).fit(X, y, np.arange(60))
    assert recorder.events[-2:] == [("fit", True), "teardown"]
