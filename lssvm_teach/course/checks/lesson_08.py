"""Checks for lesson 08: the one-class SVM."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM

from lssvm_teach.course import datasets
from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, rbf

_ROOT_2_PI = np.sqrt(2 * np.pi)


def _density(scores: Array, n: int, p: int, sigma: float) -> Array:
    return scores / (n * (_ROOT_2_PI * sigma) ** p)


density = Exercise(
    "08.1",
    "The density limit",
    Matches(
        _density,
        lambda: [
            (np.array([1.0, 2.0]), 4, 1, 0.5),
            (np.array([0.3, 7.0, 2.5]), 20, 2, 0.3),
            (np.array([11.0, 0.0, 40.0, 3.0]), 50, 3, 1.5),
        ],
        rule="The score is a sum of n basis functions, and the density must have a total volume "
        "of 1.",
    ),
    mistakes=[
        Mistake(
            "not_averaged",
            "Your density has a volume of n. At ν = 1 each of the n points has α = 1, and adds a "
            "whole basis function to the score.",
            lambda scores, n, p, sigma: _density(scores, 1, p, sigma),
        ),
        Mistake(
            "one_feature",
            "Your density divides by the area for one feature, whatever p is. Each further "
            "feature spreads the basis function in another direction, and multiplies its volume "
            "again.",
            lambda scores, n, p, sigma: _density(scores, n, 1, sigma),
        ),
        Mistake(
            "width_not_raised",
            "σ appears only once in your volume. The basis function has that width in each of its "
            "p directions.",
            lambda scores, n, p, sigma: scores / (n * _ROOT_2_PI**p * sigma),
        ),
        Mistake(
            "only_width_raised",
            "√(2π) appears only once in your volume. Each feature multiplies the volume by a "
            "whole area.",
            lambda scores, n, p, sigma: scores / (n * _ROOT_2_PI * sigma**p),
        ),
        Mistake(
            "count_raised",
            "Your density is divided by n to the power p. There are n basis functions, however "
            "many features there are.",
            lambda scores, n, p, sigma: _density(scores, n**p, p, sigma),
        ),
        Mistake(
            "areas_added",
            "Your volume is p times the area, which is the sum of p areas. It should be their "
            "product.",
            lambda scores, n, p, sigma: _density(scores, n * p, 1, sigma),
        ),
        Mistake(
            "volume_multiplied",
            "Your density is multiplied by the basis function's volume. A wider one already has "
            "more volume, so it must be made lower. In Python, `a / b * c` divides by `b` alone.",
            lambda scores, n, p, sigma: _density(scores, n, -p, sigma),
        ),
        Mistake(
            "sums_to_one",
            "Your values are the scores, rescaled to sum to 1. They are only a few samples of the "
            "curve, and it is the volume under the whole curve that must be 1.",
            lambda scores, n, p, sigma: scores / scores.sum(),
        ),
    ],
    hints=[
        "At ν = 1, what is each α? So how many whole basis functions does the score add up?",
        "One feature gives a basis function the area √(2π) σ. Multiply p of those together, and "
        "divide the scores by the volume of all the basis functions.",
    ],
    praise="At ν = 1 the one-class SVM is a kernel density estimate, up to this constant.",
)


def _score(support_vectors: Array, dual_coef: Array, sigma: float, rows: Array) -> Array:
    return rbf(rows, support_vectors, sigma) @ dual_coef[0]


def _decision(support_vectors: Array, dual_coef: Array, sigma: float, X_new: Array) -> Array:
    score = partial(_score, support_vectors, dual_coef, sigma)
    return score(X_new) - score(support_vectors[dual_coef[0] < 1]).mean()


def _saved_models() -> list[tuple[Array, Array, float, Array]]:
    cases = [(np.array([[0.0], [2.0]]), np.array([[0.5, 0.5]]), 1.0, np.array([[1.0], [9.0]]))]
    for n, m, p, nu, sigma in [(30, 5, 2, 0.3, 1.2), (40, 7, 3, 0.5, 2.0)]:
        X, X_new = np.split(np.random.default_rng(n).normal(size=(n + m, p)), [n])
        model = OneClassSVM(nu=nu, gamma=1 / (2 * sigma**2), tol=1e-9).fit(X)
        cases.append((model.support_vectors_, model.dual_coef_, sigma, X_new))
    return cases


rebuild = Exercise(
    "08.2",
    "Rebuild the score",
    Matches(
        _decision,
        _saved_models,
        rule="The result is the f of (8.3), so it is zero at every free support vector.",
        tolerance=1e-4,
    ),
    mistakes=[
        Mistake(
            "no_offset",
            "This is `score_samples`, which is never negative. `decision_function` compares the "
            "score with ρ, which you have to recover.",
            _score,
        ),
        Mistake(
            "offset_added",
            "Your result is the raw score plus ρ. But ρ is the threshold that a score must reach, "
            "so a point far from the data should come out negative.",
            lambda *case: 2 * _score(*case) - _decision(*case),
        ),
        Mistake(
            "offset_from_capped",
            "Your ρ is too low, as it is averaged over all the support vectors. The bounded ones "
            "lie outside the region, and score less than ρ.",
            lambda S, a, sigma, X: _score(S, a, sigma, X) - _score(S, a, sigma, S).mean(),
        ),
        Mistake(
            "width_as_gamma",
            "Your kernel has `sigma` where scikit-learn's `gamma` belongs. One is a width, and "
            "the other multiplies the squared distance.",
            lambda S, a, sigma, X: _decision(S, a, (2 * sigma) ** -0.5, X),
        ),
        Mistake(
            "two_lost",
            "Your kernel is too narrow: the exponent is twice what it should be. Look again at "
            "how σ enters the RBF kernel.",
            lambda S, a, sigma, X: _decision(S, a, sigma / np.sqrt(2), X),
        ),
        Mistake(
            "width_multiplied",
            "Your kernel gets narrower as σ grows: its exponent is multiplied by σ². In Python, "
            "`a / 2 * b` divides by the 2 alone.",
            lambda S, a, sigma, X: _decision(S, a, 1 / sigma, X),
        ),
        Mistake(
            "capped_bells_dropped",
            "Your ρ is too low. It is the free points' raw score without the basis functions of "
            "the bounded points. Every support vector adds to a raw score.",
            lambda S, a, sigma, X: (
                _score(S, a, sigma, X) - _score(S, a * (a < 1), sigma, S[a[0] < 1]).mean()
            ),
        ),
        Mistake(
            "verdicts",
            "Those are the answers of `predict`. `decision_function` is the number whose sign "
            "gives them.",
            lambda *case: np.sign(_decision(*case)),
        ),
        Mistake(
            "normalised",
            "Your values are divided by νn, the sum of the αs. Some books scale α to sum to 1, "
            "and scikit-learn does not.",
            lambda S, a, sigma, X: _decision(S, a, sigma, X) / a.sum(),
        ),
    ],
    hints=[
        "Write a small function that gives the raw score g of any rows. You will use it twice.",
        "Equation (8.4) names some points whose raw score is exactly ρ. You still have them, and "
        "`dual_coef[0]` tells you which they are.",
    ],
    praise="The support vectors and their coefficients are the whole model, offset included.",
)


def _rates(X_train: Array, rows: Array, gamma_sk: Any, nus: list[float]) -> dict[float, float]:
    models = {nu: OneClassSVM(nu=nu, gamma=gamma_sk).fit(X_train) for nu in nus}
    return {nu: float(np.mean(model.predict(rows) == -1)) for nu, model in models.items()}


def _choose(
    X_train: Array, X_held_out: Array, gamma_sk: Any, candidates: list[float], limit: float
) -> float:
    rates = _rates(X_train, X_held_out, gamma_sk, candidates)
    return max(nu for nu in candidates if rates[nu] <= limit)


def _chooser(rule: Callable[[dict[float, float], float], float]) -> Callable[..., float]:
    """An answer that measures the rates properly, and then chooses by `rule(rates, limit)`."""
    return lambda X, held, gamma_sk, nus, limit: rule(_rates(X, held, gamma_sk, nus), limit)


def _before_first_failure(rates: dict[float, float], limit: float) -> float:
    return max(takewhile(lambda nu: rates[nu] <= limit, sorted(rates)))


def _alarm_tasks() -> list[tuple[Array, Array, float, list[float], float]]:
    def normal(seed: int, n: int = 40) -> Array:
        return datasets.moons(n, noise=0.15, seed=seed)[0]

    # No held-out row lies near a boundary, so the rates do not depend on the solver's tolerance.
    return [
        (normal(7), normal(107), 2.0, [0.1, 0.3, 0.5, 0.7], 0.58),
        (normal(2), normal(102), 2.0, [0.5, 0.9, 0.3], 0.625),  # the rate at 0.5 is the limit
        (normal(5), normal(105), 1.0, [0.6, 0.1, 0.3], 0.45),
        (normal(4), normal(104), 1.0, [0.5, 0.3, 0.7], 0.4),
        (normal(441), normal(541, 20), 3.0, [0.3, 0.7, 0.5], 0.57),  # 0.5 fails, yet 0.7 passes
        (normal(441), normal(541, 20), 3.0, [0.7, 0.3, 0.5], 0.4),
        # With more candidates, different slips lead to different choices.
        (normal(37), normal(137, 20), 3.0, [0.8, 0.3, 0.7, 0.6, 0.4], 0.52),  # 0.4 flags fewest
        (normal(22), normal(122, 20), 3.0, [0.4, 0.5, 0.8, 0.9, 0.6], 0.62),
    ]


choose_nu = Exercise(
    "08.3",
    "Choose ν for a false-alarm rate",
    Matches(
        _choose,
        _alarm_tasks,
        rule="Your ν should flag at most the fraction `limit` of the held-out rows, and every "
        "larger candidate should flag more than that.",
    ),
    mistakes=[
        Mistake(
            "trusts_nu",
            "On these tests, you choose the largest ν that is itself within the limit. But ν is "
            "close to the rate on rows that the model was fitted to. Only held-out rows show how "
            "often a new normal row is flagged.",
            lambda X, held, gamma_sk, nus, limit: max(nu for nu in nus if nu <= limit),
        ),
        Mistake(
            "smallest",
            "Your choice is always the smallest candidate. It gives the largest region, which "
            "will miss faults that a larger ν would catch within the limit.",
            _chooser(lambda rates, limit: min(nu for nu in rates if rates[nu] <= limit)),
        ),
        Mistake(
            "gamma_ignored",
            "Your choices are those for models with the default kernel width, and not the one "
            "that you were given.",
            lambda X, held, gamma_sk, nus, limit: _choose(X, held, "scale", nus, limit),
        ),
        Mistake(
            "wrong_total",
            "Your choices are those for a rate that divides the alarms by the number of training "
            "rows. The rate is a fraction of the rows that were tested.",
            lambda X, held, g, nus, limit: _choose(X, held, g, nus, limit * len(X) / len(held)),
        ),
        Mistake(
            "stops_early",
            "Your choice is never above a ν that fails. A measured rate need not rise steadily "
            "with ν, so a larger one may still meet the limit.",
            _chooser(_before_first_failure),
        ),
        Mistake(
            "first_in_the_list",
            "Your choice is the first ν in the list that meets the limit. The list is in no "
            "particular order, so a larger one may come later.",
            _chooser(lambda rates, limit: next(nu for nu in rates if rates[nu] <= limit)),
        ),
        Mistake(
            "no_alarms",
            "Here you choose the largest candidate, as if every ν met the limit. In some "
            "tests it flags too many held-out rows.",
            lambda X, held, gamma_sk, nus, limit: max(nus),
        ),
        Mistake(
            "trained_on_held_out",
            "Your choices are those for models that were fitted on the held-out rows too. Those "
            "rows are then no longer new, and tend to raise too few alarms.",
            lambda X, held, *rest: _choose(np.vstack([X, held]), held, *rest),
        ),
        Mistake(
            "returns_the_rate",
            "That is the false-alarm rate of the right model. The owners need its ν.",
            _chooser(lambda rates, limit: rates[max(nu for nu in rates if rates[nu] <= limit)]),
        ),
        Mistake(
            "last_in_the_list",
            "Your choice is the last ν in the list that meets the limit. The list is in no "
            "particular order, so that need not be the largest.",
            _chooser(lambda rates, limit: [nu for nu in rates if rates[nu] <= limit][-1]),
        ),
        Mistake(
            "closest",
            "Your choice is the ν whose rate is nearest to the limit, even when it is above. The "
            "limit is a maximum and not a target.",
            _chooser(lambda rates, limit: min(rates, key=lambda nu: abs(rates[nu] - limit))),
        ),
        Mistake(
            "strictly_below",
            "Your choice is too small when a rate is exactly the limit. The owners will accept "
            "that rate.",
            _chooser(lambda rates, limit: max(nu for nu in rates if rates[nu] < limit)),
        ),
        Mistake(
            "counts_the_accepted",
            "Your choices are those for a rate that counts the accepted rows. `predict` answers "
            "+1 for normal, so an alarm is the other answer.",
            _chooser(lambda rates, limit: max(nu for nu in rates if 1 - rates[nu] <= limit)),
        ),
    ],
    hints=[
        "Every held-out row is normal. What does it mean, then, when `predict` gives one a −1?",
        "The mean of an array of True and False is the fraction that is True. Keep the candidates "
        "for which it is small enough, and take the largest.",
    ],
    praise="You have measured the false-alarm rate, which ν alone could not promise.",
)


def _pick(
    detectors: dict[str, Any], X_train: Array, X_normal: Array, X_novel: Array, allowed: int
) -> tuple[str, float]:
    def catch(detector: Any) -> float:
        threshold = np.sort(detector.fit(X_train).score_samples(X_normal))[allowed]
        return float(np.mean(detector.score_samples(X_novel) < threshold))

    return _winner(detectors, catch)


def _winner(detectors: dict[str, Any], catch: Callable[[Any], float]) -> tuple[str, float]:
    caught = {name: catch(detector) for name, detector in detectors.items()}
    return max(caught.items(), key=lambda item: item[1])


def _pick_by_predict(detectors: dict[str, Any], X: Array, _: Array, novel: Array, __: int) -> Any:
    return _winner(detectors, lambda detector: np.mean(detector.fit(X).predict(novel) == -1))


def _pick_high(detectors: dict[str, Any], X: Array, normal: Array, novel: Array, k: int) -> Any:
    def catch(detector: Any) -> float:
        threshold = np.sort(detector.fit(X).score_samples(normal))[k]
        return float(np.mean(detector.score_samples(novel) > threshold))

    return _winner(detectors, catch)


def _pick_by(threshold: Callable[[Array, int], float]) -> Callable[..., tuple[str, float]]:
    """An answer whose only fault is its `threshold(normal_scores, allowed)`."""

    def imitation(detectors: dict[str, Any], X: Array, normal: Array, novel: Array, k: int) -> Any:
        def catch(detector: Any) -> float:
            bar = threshold(detector.fit(X).score_samples(normal), k)
            return float(np.mean(detector.score_samples(novel) < bar))

        return _winner(detectors, catch)

    return imitation


def _contests() -> list[tuple[dict[str, Any], Array, Array, Array, int]]:
    contests = []
    for seed, allowed, widths in [(0, 2, (2.0, 0.4)), (3, 5, (0.3, 3.0)), (5, 6, (3.0, 5.0))]:
        detectors: dict[str, Any] = {
            f"svm, σ = {sigma:g}": OneClassSVM(nu=0.3, gamma=1 / (2 * sigma**2)) for sigma in widths
        }
        detectors["lof"] = LocalOutlierFactor(n_neighbors=5, novelty=True, algorithm="kd_tree")
        X_train, X_normal = np.split(datasets.moons(90, noise=0.1, seed=seed)[0], [60])
        X_novel = np.random.default_rng(seed).uniform([-1.3, -0.8], [2.3, 1.3], size=(80, 2))
        contests.append((detectors, X_train, X_normal, X_novel, allowed))
    # Normal scores tie in pairs, so no threshold flags exactly three rows.
    contests.append((detectors, X_train, np.repeat(X_normal[:15], 2, axis=0), X_novel, 3))
    # Twin detectors tie, and some novel rows score exactly the threshold. The first and the last
    # in the dict are neither the first nor the last by name.
    names = ("svm", "the same svm", "another such svm", "one more svm")
    twins = {name: OneClassSVM(nu=0.3, gamma=2.0) for name in names}
    return [*contests, (twins, X_train, X_normal, np.vstack([X_novel, X_normal]), 4)]


pick = Exercise(
    "08.4",
    "Pick a detector",
    Matches(
        _pick,
        _contests,
        returns=("name", "caught"),
        rule="Each threshold should be the highest that flags at most `allowed` rows of "
        "`X_normal`. `caught` is the fraction, from 0 to 1, of `X_novel` that the winner then "
        "flags.",
    ),
    mistakes=[
        Mistake(
            "own_thresholds",
            "Your results are those of each detector's own threshold, the one that `predict` "
            "uses. The detectors then raise different numbers of false alarms, which favours the "
            "one that flags most easily.",
            _pick_by_predict,
        ),
        Mistake(
            "threshold_from_training",
            "Your results are those of a threshold from the training rows. A detector tends to "
            "give higher scores to the rows that it was fitted on, so they say little about false "
            "alarms.",
            lambda detectors, X, normal, novel, k: _pick(detectors, X, X, novel, k),
        ),
        Mistake(
            "one_alarm_short",
            "Your results are those of a threshold that is one place too low among the sorted "
            "normal scores. A row whose score equals the threshold is not flagged.",
            lambda detectors, X, normal, novel, k: _pick(detectors, X, normal, novel, k - 1),
        ),
        Mistake(
            "one_alarm_over",
            "Your results are those of a threshold that is one place too high among the sorted "
            "normal scores. Count the scores below it.",
            lambda detectors, X, normal, novel, k: _pick(detectors, X, normal, novel, k + 1),
        ),
        Mistake(
            "quantile",
            "Your results are those of a threshold between two normal scores, where a quantile "
            "falls. It could be higher without flagging another normal row.",
            _pick_by(lambda scores, k: np.quantile(scores, k / len(scores))),
        ),
        Mistake(
            "wrong_end",
            "Your results are those of a threshold among the highest normal scores, which flags "
            "most of the normal rows. The unusual rows are those with low scores.",
            _pick_by(lambda scores, k: np.sort(scores)[::-1][k]),
        ),
        Mistake(
            "equal_is_flagged",
            "Your `caught` includes the rows whose score equals the highest threshold that is "
            "allowed. Among the normal rows, that would be too many false alarms.",
            _pick_by(lambda scores, k: np.nextafter(np.sort(scores)[k], np.inf)),
        ),
        Mistake(
            "last_of_a_tie",
            "When several detectors catch equally many, your winner is the last in the dict. The "
            "task asks for the first.",
            lambda detectors, *rest: _pick(dict(reversed(detectors.items())), *rest),
        ),
        Mistake(
            "tie_by_name",
            "When several detectors catch equally many, your winner is the name that sorts last. "
            "The task asks for the first in the dict.",
            lambda detectors, *rest: _pick(dict(sorted(detectors.items(), reverse=True)), *rest),
        ),
        Mistake(
            "last_name_wins",
            "Your winner is always the name that sorts last, whatever it catches. The detectors "
            "should be compared by their fractions, and not by their names.",
            lambda detectors, *rest: _pick(dict([max(detectors.items())]), *rest),
        ),
        Mistake(
            "fitted_on_held_out",
            "Your results are those of detectors that were fitted on the held-out rows too. Their "
            "scores are then too good, and the threshold would raise more false alarms in use "
            "than it does here.",
            lambda d, X, normal, novel, k: _pick(d, np.vstack([X, normal]), normal, novel, k),
        ),
        Mistake(
            "flags_high_scores",
            "Your `caught` counts the novel rows that score above the threshold, which are the "
            "ones that the detector misses. A high score means normal.",
            _pick_high,
        ),
    ],
    hints=[
        "Sort one detector's scores for `X_normal`, lowest first. With `allowed = 2`, which rows "
        "may be flagged, and how high can the threshold go before it flags a third?",
        "In a sorted array, the entry at index k has k entries before it.",
        "Collect the fractions in a dict. `max(caught, key=caught.get)` gives the first key with "
        "the largest value.",
    ],
    praise="Make the false alarms equal, then count what is caught: this compares any two "
    "detectors fairly.",
)

EXERCISES = [density, rebuild, choose_nu, pick]
