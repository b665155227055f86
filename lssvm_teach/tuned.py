"""The estimators that tune themselves, and say how sure they are (lessons 15 and 16)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.metrics import r2_score

from lssvm_teach import robust, selection
from lssvm_teach._numerics.callbacks import progress_between
from lssvm_teach._numerics.rows import Table
from lssvm_teach.estimators import BaseClassifier, BaseRegressor, evaluate, store
from lssvm_teach.search import Settings, Tuning
from lssvm_teach.uncertainty import Predictor, Softmax, one_column_per_class
from lssvm_teach.validation import all_or_nothing, check_data, check_option, check_rows

ROBUST_ROUNDS = 2  # of tuning, then judging the rows with the tuned model


def _tune_and_fit(self: Any, rows: Table, weights: Any, groups: Any) -> tuple[Any, ...]:
    """Set the shared attributes. Return the tuning, the fit, and a left-out f(x) for each row."""
    with progress_between(0, 0.5):
        tuning = Tuning(self, rows, weights, groups)
    scale, places, kept = tuning.scale, tuning.places, rows.v > 0
    table = tuning.table._replace(Y=scale(tuning.table.Y))
    with progress_between(0.5, 1):
        fit = tuning.posterior_maker(table)(table, tuning.gamma, tuning.holdout)
    left_out_values, alpha = np.zeros((2, *rows.Y.shape))
    left_out_values[kept] = (table.Y - fit.residuals)[places]
    if not kept.all():
        left_out_values[~kept] = fit.model(rows.X[~kept])

    if len(fit.alpha) == len(table.v):  # copies share their alpha
        alpha[kept] = fit.alpha[places] * (rows.v[kept] / table.v[places])[:, None]
        store(self, fit.model, alpha, rows.X)
    else:
        store(self, fit.model, fit.alpha, fit.model.kernel.Z)
    self.kernel_, self.gamma_ = tuning.name, tuning.gamma
    self.sigma_, self.relevance_ = tuning.sigma, tuning.relevance
    log_slopes = -np.average(scale.bend * table.Y + np.log(abs(scale.unit)), 0, fit.holdout.counts)
    self.log_evidence_ = float((fit.log_evidence() + fit.degrees_of_freedom * log_slopes).sum())
    return tuning, fit, left_out_values


def _trusted_rows(self: Any, rows: Table, groups: Any) -> np.ndarray:
    """Tune without the suspects, judge every row with the tuned model, and do so again."""
    kept, trusted = rows.v > 0, rows.v > 0
    table, places, holdout = selection.merge_copies(rows, rows.v)
    state = robust.Reweighting.start(table, holdout)
    for _ in range(ROBUST_ROUNDS if len(table.v) > 2 else 0):
        trusted[kept] = state.z[places] < robust.GROSS
        with progress_between(0, 0):
            tuning = Tuning(self, rows._replace(v=rows.v * trusted), rows.v, groups)
        scaled = table._replace(Y=tuning.scale(table.Y))
        state = robust.Reweighting.start(scaled, holdout)
        state = state.settle(tuning.posterior_maker(table), tuning.gamma, robust.hampel)
    trusted[kept] = state.z[places] < robust.GROSS
    return trusted


@dataclass(eq=False, repr=False, kw_only=True)
class LSSVMRegressionCV(Settings, BaseRegressor):
    """LS-SVM regression that chooses its own parameters and says how sure it is.

    It tunes gamma and one kernel width for each feature by gradient (lessons 15 and 16). The
    columns need no scaling. Copies and near-copies of a row do not predict each other.

    Parameters
    ----------
    criterion : {"evidence", "loo"}, default="evidence"
        Maximise the Bayesian evidence, or minimise the exact leave-one-out error. With `groups`,
        either gives way to the exact leave-group-out error.
    kernel : {"auto", "matern", "rbf", "linear"}, default="auto"
        "auto" puts skewed columns and targets on a log scale, adds a linear part to the Matern or
        the RBF kernel, and takes a plain straight line if that predicts better. A named kernel is
        the textbook LS-SVM on X and y as they are; "linear" does depend on the columns' units.
    widths : {"per_feature", "shared"}, default="per_feature"
        "shared" tunes a single width, measured in each column's standard deviations.
    pull : float or None, default=None
        How strongly the log widths are drawn to a common value. This guards against over-fitting
        with many features and few rows; 0 turns it off. None means 2 for the evidence and 8 for
        a left-out error, which over-fits more readily.
    subset_size : int or None, default=None
        Tune on at most this many rows. None means a sixth of them, but from 1,000 to 4,000, or to
        2,000 with `n_prototypes`. The final model always uses every row.
    verbose : bool, default=False
        Print a line for each step of the search.
    robust : bool, default=False
        Find grossly wrong targets, and leave them out of the tuning, the fit and the intervals.
    n_prototypes : int or None, default=None
        Build the final model on this many prototype rows (lesson 17), for tables too large for
        an exact fit.

    Attributes
    ----------
    kernel_ : str
        The chosen kernel: "matern", "rbf" or "linear".
    gamma_ : float
        The chosen weight of the errors.
    sigma_ : ndarray of shape (p,)
        The chosen widths, in the units of the columns, at their medians. A constant column gets
        1e300. A linear model has no widths, and gives the standard deviations.
    relevance_ : ndarray of shape (p,)
        How fast f may change along each column, per standard deviation, scaled to sum to 1.
    loo_predictions_ : ndarray with the shape of y
        The prediction for each row from a fit without its group, or without it and its copies.
    loo_score_ : float
        Their weighted R^2. It is a little hopeful, because the same rows chose the parameters.
    log_evidence_ : float
        The log probability density of y under the chosen parameters.
    weights_ : ndarray of shape (n,)
        With `robust`: 0 for a row that was judged wrong, and 1 for the others.
    dual_coef_ : ndarray of shape (t, n) or (t, m)
        The coefficient of each support vector, for the target on its chosen scale.
    intercept_ : ndarray of shape (t,)
        The bias b, on that scale.
    support_vectors_ : ndarray or sparse matrix of shape (n, p) or (m, p)
        A copy of the training rows, or the prototypes.
    coef_ : ndarray of shape (t, p)
        The weights w. With kernel="linear" only.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(-3, 3, size=(200, 3))
    >>> model = LSSVMRegressionCV().fit(X, np.sin(X[:, 1]) + 0.1 * rng.normal(size=200))
    >>> int(model.relevance_.argmax())
    1
    >>> model.predict_interval([[0, np.pi / 2, 0]], coverage=0.9).round(1)
    array([[0.8, 1.2]])
    """

    robust: bool = False

    # With metadata routing, these arrive unasked, as groups do at a GroupKFold.
    __metadata_request__fit = {"groups": True}
    __metadata_request__predict = {"coverage": True, "noise": True}

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Tune and fit to X (n, p) and y (n,) or (n, t). A weight of 2 counts a row twice.

        `groups` (n,) labels the rows that belong together, such as those of one patient, when the
        model is meant for new groups. Each is then left out whole.
        """
        rows = check_data(self, X, y, sample_weight)
        if check_option("robust", self.robust, (False, True)):
            self.weights_ = _trusted_rows(self, rows, groups).astype(float)
            rows = rows._replace(v=rows.v * self.weights_)
        tuning, fit, left_out_values = _tune_and_fit(self, rows, sample_weight, groups)

        self._predictor = Predictor(fit, tuning.scale, tuning.table.Y.min(axis=0), tuning.n_tuned)
        predictions, (_, Y, v) = self._predictor.mean(left_out_values), rows.take(rows.v > 0)
        self.loo_predictions_ = predictions.reshape(-1, *self._target_shape)
        self.loo_score_ = np.nan  # one row leaves nothing to predict it from
        if len(tuning.table.v) > 1:
            unit = np.where(Y.any(axis=0), abs(Y).max(axis=0), 1)  # in which squares fit
            self.loo_score_ = r2_score(Y / unit, predictions[rows.v > 0] / unit, sample_weight=v)
        return self

    @np.errstate(all="ignore")
    def predict(
        self, X: Any, return_std: bool = False, coverage: float | None = None, noise: bool = True
    ) -> Any:
        """Return the predicted mean of y, followed by any error bars that are asked for.

        `return_std` adds the standard deviation of a new observation, with the shape of the
        prediction. `coverage` adds `predict_interval`'s bounds, and works through a `Pipeline`.
        With `noise=False`, both describe only the uncertainty in the mean.
        """
        f, shape = evaluate(self, X), (-1, *self._target_shape)
        results, rows = [self._predictor.mean(f).reshape(shape)], check_rows(self, X, reset=False)
        if return_std:
            results.append(self._predictor.std(rows, f, noise).reshape(shape))
        if coverage is not None:
            results.append(self._predictor.interval(rows, f, coverage, noise).reshape(*shape, 2))
        return tuple(results) if len(results) > 1 else results[0]

    def predict_interval(self, X: Any, coverage: float = 0.9, noise: bool = True) -> np.ndarray:
        """Return bounds that hold a new observation with probability `coverage`.

        The shape is (n, 2), or (n, t, 2) if y had t columns. They follow the left-out residuals,
        so the noise may be skewed, and may vary. With `noise=False` they bound the mean of y.
        """
        return self.predict(X, coverage=coverage, noise=noise)[1]


@dataclass(eq=False, repr=False, kw_only=True)
class LSSVMClassifierCV(Settings, BaseClassifier):
    """LS-SVM classification that chooses its own parameters and gives probabilities.

    It tunes like `LSSVMRegressionCV`, then fits a softmax to the left-out scores (lesson 16).
    `predict`, `decision_function` and `predict_proba` all come from that softmax, so they agree,
    and a class that lies between two others is not masked.

    Parameters
    ----------
    criterion : {"loo", "evidence"}, default="loo"
        Minimise the log loss of the exact left-out scores, or maximise the evidence for the
        targets of +1 and -1. With `groups` it is always the former.
    kernel : {"auto", "matern", "rbf", "linear"}, default="auto"
        "auto" puts skewed columns on a log scale, adds a linear part to a curved kernel, and takes
        a straight boundary if that predicts as well. A named kernel is the textbook LS-SVM.
    widths : {"per_feature", "shared"}, default="per_feature"
        "shared" tunes a single width, measured in each column's standard deviations.
    pull : float or None, default=None
        How strongly the log widths are drawn to a common value. None means 8.
    subset_size : int or None, default=None
        Tune on at most this many rows. None means a sixth of them, but from 1,000 to 4,000, or to
        2,000 with `n_prototypes`.
    verbose : bool, default=False
        Print a line for each step of the search.
    class_weight : dict, "balanced" or None, default=None
        Multiplies each row's weight by that of its class, in the tuning and the probabilities too.
    n_prototypes : int or None, default=None
        Build the final model on this many prototype rows (lesson 17).

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    loo_values_ : ndarray of shape (n,) for two classes, else (n, k)
        The uncalibrated scores of each row, from a fit without its group, or it and its copies.
    loo_predictions_ : ndarray of shape (n,)
        The labels that the softmax gives to those scores.
    loo_score_ : float
        Their weighted accuracy. It is a little hopeful, because the same rows chose the parameters.
    kernel_ : str
        The chosen kernel: "matern", "rbf" or "linear".
    gamma_ : float
        The chosen weight of the errors.
    sigma_ : ndarray of shape (p,)
        The chosen widths, in the units of the columns.
    relevance_ : ndarray of shape (p,)
        How fast the scores may change along each column, scaled to sum to 1.
    log_evidence_ : float
        The log probability density of the targets of +1 and -1.
    dual_coef_ : ndarray of shape (t, n) or (t, m)
        The coefficient of each support vector in the uncalibrated scores.
    intercept_ : ndarray of shape (t,)
        Their bias b.
    support_vectors_ : ndarray or sparse matrix of shape (n, p) or (m, p)
        A copy of the training rows, or the prototypes.
    coef_ : ndarray of shape (t, p)
        Their weights w. With kernel="linear" only.

    Examples
    --------
    >>> x = np.linspace(0, 3, 90, endpoint=False)
    >>> model = LSSVMClassifierCV().fit(x[:, None], np.repeat(["low", "mid", "top"], 30))
    >>> model.predict([[1.5]]).tolist()
    ['mid']
    >>> model.predict_proba([[1.5]]).round(1)
    array([[0., 1., 0.]])
    """

    criterion: str = "loo"
    class_weight: dict[Any, float] | str | None = None

    __metadata_request__fit = {"groups": True}

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Tune and fit to X (n, p) and labels y (n,). A weight of 2 counts a row twice.

        `groups` (n,) labels the rows that belong together, such as those of one patient, when the
        model is meant for new groups. Each is then left out whole.
        """
        rows = check_data(self, X, y, sample_weight)
        _, fit, scores = _tune_and_fit(self, rows, sample_weight, groups)
        self._softmax = Softmax(fit.table.Y - fit.residuals, fit.table, fit.holdout.counts.sum())
        winners = self._softmax(scores).argmax(axis=1)
        self.loo_values_ = scores[:, 0] if len(self.classes_) == 2 else scores
        self.loo_predictions_ = self.classes_[winners]
        right = winners == one_column_per_class(rows.Y).argmax(axis=1)
        self.loo_score_ = float(np.average(right, weights=rows.v))
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the log odds of `classes_[1]` with two classes, else a logit for each class."""
        scores = evaluate(self, X)
        logits = self._softmax(scores)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class, shape (n, k)."""
        scores = evaluate(self, X)
        return softmax(self._softmax(scores), axis=1)
