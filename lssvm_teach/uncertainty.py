"""Turns left-out residuals into intervals, and left-out scores into probabilities (lesson 16)."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import minimize
from scipy.special import log_softmax

from lssvm_teach._numerics.blocks import TILE_SIDE, TINY, Rows, dense, slices
from lssvm_teach._numerics.rows import Table, row_keys, weighted_quantile
from lssvm_teach.auto import LogScale
from lssvm_teach.selection import FALSE_ALARMS, Posterior
from lssvm_teach.validation import check_number

LEVELS = (np.arange(40) + 0.5) / 40  # a distribution is averaged over these quantiles
NORMAL_NODES = stats.zscore(stats.norm.ppf(LEVELS))
MOST_INFLUENCE = 10  # no observation counts for more than this many typical ones in a quantile
CALIBRATION_ROWS = 10_000  # enough to fix a coverage to a fraction of a point
USUAL_ROWS = 2  # of the usual size join those near each knot, so that few rows cannot sway it
MOST_NOISE_COLUMNS = 2
LEAST_SLOPE = 0.5  # positive, so that a calibration never reverses its model
SLOPE_PULL = 4.0  # draws the classes' log slopes together
WEAK_PULL = 0.25  # settles the common slope where the scores leave it open


def one_column_per_class(scores: np.ndarray) -> np.ndarray:
    """Give two classes the scores -f and f, so that they need no code of their own."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


class Softmax:
    """Gives each class the logit slope * score + offset that best predicts the labels.

    The offsets let a class that lies between two others win where neither of them does.
    `loss` is the penalised log loss over n observations, `losses` holds each row's part, and
    `gradient` is in the scores.
    """

    def __init__(self, scores: np.ndarray, table: Table, n: float) -> None:
        labels, weights = (one_column_per_class(table.Y) + 1) / 2, n * table.v / table.v.sum()
        shares = (weights @ labels + TINY) / n
        # Doubt one label in n + 1, or separable classes would get probabilities of 0 and 1.
        targets = (n * labels + shares) / (n + 1)
        F, k = one_column_per_class(scores) - (2 * shares - 1), len(shares)  # 0 is "no idea"

        def loss_and_gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
            common, apart, offsets = x[0], x[1 : k + 1], x[k + 1 :]
            self.slopes = np.exp(common + apart)
            self.offsets = np.log(shares) + offsets - self.slopes * (2 * shares - 1)
            log_p = log_softmax(self.slopes * F + np.log(shares) + offsets, axis=1)
            self.losses = -(targets * log_p).sum(axis=1)
            self.gradient = weights[:, None] * (np.exp(log_p) - targets)
            by_slope = self.slopes * (self.gradient * F).sum(axis=0)
            pulls = np.r_[WEAK_PULL * (common - 1), SLOPE_PULL * apart, WEAK_PULL**3 * offsets]
            loss = weights @ self.losses + pulls @ (x - start) / 2
            return loss, np.r_[by_slope.sum(), by_slope, self.gradient.sum(axis=0)] + pulls

        start = np.append(1.0, np.zeros(2 * k))
        bounds = [(np.log(LEAST_SLOPE), None)] + [(None, None)] * 2 * k
        best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-15)
        self.loss = loss_and_gradient(best.x)[0]
        by_score = self.slopes * self.gradient
        self.gradient = by_score if scores.shape[1] == k else by_score[:, 1:] - by_score[:, :1]

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return self.slopes * one_column_per_class(scores) + self.offsets


def column_scores(X: Rows, sizes: np.ndarray, n: float) -> np.ndarray:
    """Say how clearly the sizes rise, fall or bend along each column. Chance seldom reaches 1."""
    scores, s = [np.empty(0)], (sizes - sizes.mean()) / (sizes.std() + 1e-9)
    for columns in slices(X.shape[1], TILE_SIDE):
        ranks = stats.rankdata(dense(X[:, columns]), axis=0) - (len(s) + 1) / 2
        correlations = [abs(s @ A) / (len(s) * A.std(axis=0) + 1e-3) for A in (ranks, abs(ranks))]
        scores.append(np.maximum(*correlations))
    return np.concatenate(scores) * np.sqrt(n) / stats.norm.isf(FALSE_ALARMS / 4 / (X.shape[1] + 1))


class LocalNoise:
    """How the size of one target's surprises varies with the prediction, and a column or two.

    Each adds a factor, which is a broken line through local means of the sizes, by rank.
    """

    def __init__(self, X: Rows, f: np.ndarray, sizes: np.ndarray, v: np.ndarray, n: float) -> None:
        self.factors: list[Any] = []  # a column (None for f), its values, and the factor at each
        j, v = None, n * v / v.sum()
        knots = np.linspace(0, 1, 1 + round((n / 3) ** (1 / 3)))  # more rows can show more detail
        for _ in range(1 + MOST_NOISE_COLUMNS):
            x = f if j is None else dense(X[:, [j]])[:, 0]
            values, places, counts = np.unique(x, return_inverse=True, return_counts=True)
            ranks = (counts.cumsum() - counts / 2) / len(x)
            hats = np.array([np.interp(ranks, knots, hat) for hat in np.eye(len(knots))])
            weights, relative = hats[:, places] * v, sizes / (v @ sizes / n + TINY)
            means = (weights @ relative + USUAL_ROWS) / (weights.sum(axis=1) + USUAL_ROWS)
            self.factors.append((j, values, means @ hats))
            sizes = sizes / (means @ hats)[places]
            scores = column_scores(X, stats.rankdata(sizes), n)
            if scores[j := scores.argmax()] < 1:
                break

    def __call__(self, X: Rows, f: np.ndarray) -> np.ndarray:
        sizes = np.ones(len(f))
        for j, values, factor in self.factors:
            sizes *= np.interp(f if j is None else dense(X[:, [j]])[:, 0], values, factor)
        return sizes


class Predictor:
    """Turns a fit to targets on a log scale into predictions, error bars and intervals for y.

    `lowest` holds each target's least value, and `n_tuned` parameters were fitted to the same rows.
    """

    def __init__(self, fit: Posterior, scale: LogScale, lowest: np.ndarray, n_tuned: float) -> None:
        self.fit, self.scale, self.is_positive, self.n_tuned = fit, scale, lowest >= 0, n_tuned
        typical = fit.holdout.typical_weight(fit.table.v)
        self.weights = np.minimum(fit.table.v, MOST_INFLUENCE * typical * fit.holdout.repeats)
        self.noise, self.top = 1 / (fit.gamma * typical), fit.table.Y.max(axis=0)
        self.errors = weighted_quantile(np.nan_to_num(fit.residuals), self.weights, LEVELS)

    def _invert(self, z: np.ndarray) -> np.ndarray:
        y = self.scale.invert(z, self.top)
        return np.where(self.is_positive & (self.scale.bend * self.scale.unit > 0), y.clip(0), y)

    def mean(self, f: np.ndarray) -> Any:
        """Return the mean of y. On a log scale, an error upwards counts for more than one down."""
        errors = self.errors * (self.scale.bend > 0) if self.scale.bend.any() else [0]
        return sum(self._invert(f + e) for e in errors) / len(errors)

    @cached_property  # so that only those who want error bars wait for it
    def _calibration(self) -> tuple[np.ndarray, np.ndarray, list[LocalNoise]]:
        """Return the surprises (16.4) over their local sizes, their weights, and those sizes."""
        fit, rows = self.fit, slice(CALIBRATION_ROWS)
        expected = np.sqrt(fit.left_out_variances + self.noise)[:, None] * (fit.amplitude + TINY)
        surprises, v = np.nan_to_num(fit.residuals / expected)[rows], self.weights[rows]
        (X, Y, _), n = fit.table.take(rows), fit.holdout.take(rows).size(surprises)
        # Rows at one x share a prediction here, or its small changes would give away the residuals.
        means, places = Table(X, Y - np.nan_to_num(fit.residuals[rows]), v).merge(row_keys(X))
        F = means.Y[places].T
        noises = [LocalNoise(X, f, abs(z), v, n) for f, z in zip(F, surprises.T)]
        return surprises / np.transpose([noise(X, f) for noise, f in zip(noises, F)]), v, noises

    def _size(self, side: int) -> np.ndarray:
        """Return the root mean square of the surprises of one sign, or with 0 of them all."""
        surprises, v, _ = self._calibration
        chosen = side * surprises >= 0
        return np.sqrt(v @ (chosen * surprises**2) / (v @ chosen + TINY)) + TINY

    def _deviations(self, X: Rows, F: np.ndarray, noise: bool) -> np.ndarray:
        """Return the standard deviation (16.3), times the local size of the surprises."""
        local = np.transpose([size(X, f) for size, f in zip(self._calibration[2], F.T)])
        # Akaike's correction: new errors are larger than those that the parameters were fitted to.
        # The calibration itself counts as two more.
        optimism = 1 + min(2 * (self.n_tuned + 2) / self.fit.holdout.size(self.fit.residuals), 1)
        of_f = np.concatenate([self.fit.variances(X[rows]) for rows in slices(len(F), TILE_SIDE)])
        variances = of_f.clip(0) + noise * self.noise
        return optimism * local * self.fit.amplitude * np.sqrt(variances)[:, None]

    def std(self, X: Rows, f: np.ndarray, noise: bool) -> np.ndarray:
        """Return the standard deviation of a new y, or without `noise` that of its mean."""
        step = self._size(0) * self._deviations(X, f, noise)
        convert = self._invert if noise else self.mean
        offsets = [convert(f + step * node) - convert(f) for node in NORMAL_NODES]
        return np.hypot.reduce(offsets - np.mean(offsets, axis=0)) / np.sqrt(len(offsets))

    def interval(self, X: Rows, f: np.ndarray, coverage: float, noise: bool) -> np.ndarray:
        """Return the bounds, of shape (n, t, 2), for a new y or without `noise` for its mean."""
        check_number("coverage", coverage, "between 0 and 1", lambda x: 0 < x < 1)
        (surprises, v, _), n = self._calibration, self.fit.holdout.counts.sum()
        # Each side has its own unit, but the error of a mean is nearly normal.
        below, above = self._size(-noise), self._size(noise)
        factor, level = stats.t.ppf((1 + coverage) / 2, n - 1), coverage * (n + 1) / n - 1e-12
        if noise and level > 1:
            raise ValueError(f"coverage can be at most {n / (n + 1):.4g} on {n:.0f} distinct rows.")
        if noise:  # a new surprise is equally likely to fall in any of n + 1 gaps, by (16.5)
            in_units = np.fmax(-surprises / below, surprises / above)
            factor = weighted_quantile(in_units, v, abs(level))
        step, convert = factor * self._deviations(X, f, noise), self._invert if noise else self.mean
        bounds = np.sort([convert(f - below * step), convert(f + above * step)], axis=0)
        # A target that was never negative stays so, unless the whole interval says otherwise.
        floor = np.where(self.is_positive & (bounds[1] > 0), 0, -np.inf)
        return np.moveaxis(np.maximum(bounds, floor), 0, -1)
