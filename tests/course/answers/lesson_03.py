import math
import statistics

import numpy as np
from sklearn.svm import SVC

from tests.course.answers import Answers, edit


def rbf_by_loops(X, Z, gamma_sk):
    return [[math.exp(-gamma_sk * math.dist(x, z) ** 2) for z in Z] for x in X]


def all_ordered_pairs(X):
    return [[a * b for a in [1, *x] for b in [1, *x]] for x in X]


def valid_by_cholesky(K):
    scaled = K / abs(K).max()
    try:
        np.linalg.cholesky(scaled + 1e-8 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return np.allclose(scaled, scaled.T, rtol=0, atol=1e-8)


def by_letter_pairs(word, other):
    pairs = [{f" {w} "[k : k + 2] for k in range(len(w) + 1)} for w in (word, other)]
    return len(pairs[0] & pairs[1])


def scores_from_attributes(kernel, train, y, new, C):
    K = [[kernel(a, b) for a in train] for b in train]
    model = SVC(kernel="precomputed", C=C, tol=1e-9).fit(K, y)
    terms = list(zip(model.dual_coef_[0], model.support_))
    return [model.intercept_[0] + sum(c * kernel(train[i], x) for c, i in terms) for x in new]


def scores_through_row_numbers(kernel, train, y, new, C):
    items = train + new

    def between(rows, columns):
        return np.array([[kernel(items[int(i)], items[int(j)]) for [j] in columns] for [i] in rows])

    places = np.arange(len(items))[:, None]
    model = SVC(kernel=between, C=C).fit(places[: len(train)], y)
    return model.decision_function(places[len(train) :])


ANSWERS = {
    "03.1": Answers(
        right=[lambda X: 1 / len(X[0]) / statistics.pvariance(X.ravel().tolist())],
        wrong={
            "by_column": edit("X.var()", "X.var(axis=0).mean()"),
            "one_for_each_column": edit("X.var()", "X.var(axis=0)"),
            "standard_deviation": edit("X.var()", "X.std()"),
            "rows_for_features": edit("shape[1]", "shape[0]"),
            "missing_brackets": lambda X: 1 / X.shape[1] * X.var(),
            "auto": lambda X: 1 / len(X.T),
            "two_features": edit("X.shape[1]", "2"),
            "features_not_counted": edit("X.shape[1] * ", ""),
            "upside_down": edit("1 / ", ""),
            "sample_variance": edit("X.var()", "X.var(ddof=1)"),
        },
    ),
    "03.2": Answers(
        right=[rbf_by_loops, edit("np.maximum(squared_distances, 0)", "squared_distances")],
        wrong={
            "no_factor_2": edit("2 * X @", "X @"),
            "cross_term_added": edit("- 2 * X", "+ 2 * X"),
            "distance_not_squared": edit(
                "np.maximum(squared_distances, 0)", "squared_distances**0.5"
            ),
            "no_minus": edit("-gamma_sk", "gamma_sk"),
            "fixed_gamma": edit("-gamma_sk", "-0.5"),
            "summed_over_all_rows": edit(
                "sum(axis=1)[:, None]", "sum()", "sum(axis=1)[None, :]", "sum()"
            ),
            "matrices_for_lengths": lambda X, Z, g: np.exp(-g * (X @ X.T + Z @ Z.T - 2 * X @ Z.T)),
            "squared_twice": edit("distances, 0)", "distances, 0) ** 2"),
        },
    ),
    "03.3": Answers(
        right=[all_ordered_pairs, edit("np.sqrt(2) * X,", "X, -X,")],
        wrong={
            "no_factors": edit("np.sqrt(2) * ", ""),
            "two_for_its_root": edit("np.sqrt(2)", "2"),
            "no_products": edit(", np.sqrt(2) * products", ""),
            "products_twice": edit("np.triu_indices(p, k=1)", "np.nonzero(1 - np.eye(p))"),
            "no_constant": edit("np.ones((n, 1)), ", ""),
            "degree_two_only": lambda X: [np.outer(x, x).ravel() for x in X],
            "products_unweighted": edit("np.sqrt(2) * products", "products"),
            "squares_twice": edit("k=1", "k=0"),
            "neighbours_only": edit("np.triu_indices(p, k=1)", "np.arange(p - 1), np.arange(1, p)"),
        },
    ),
    "03.4": Answers(
        right=[
            valid_by_cholesky,
            edit(
                "np.abs(K - K.T).max() <= tolerance", "np.allclose(K, K.T, rtol=0, atol=tolerance)"
            ),
        ],
        wrong={
            "entries_for_eigenvalues": edit("np.linalg.eigvalsh(K)", "K"),
            "symmetry_only": lambda K: np.allclose(K, K.T),
            "no_symmetry": [
                edit("symmetric and ", ""),
                edit("symmetric and ", "", "eigvalsh(K)", "eigvals(K).real"),
            ],
            "no_allowance": [edit(">= -tolerance", ">= 0"), edit(">= -tolerance", "> tolerance")],
            "exact_symmetry": edit("<= tolerance", "== 0"),
            "fixed_allowance": edit(" * np.abs(K).max()", ""),
            "determinant": edit("np.linalg.eigvalsh(K).min()", "np.linalg.det(K)"),
            "tiny_and_lopsided": edit("np.abs(K - K.T).max() <= tolerance", "np.allclose(K, K.T)"),
        },
    ),
    "03.5": Answers(
        right=[scores_from_attributes, scores_through_row_numbers],
        wrong={
            "new_against_new": edit("for known in train", "for known in items"),
            "transposed": edit("against_training(new)", "against_training(new).T"),
            "support_columns_only": edit("training(new)", "training(new)[:, model.support_]"),
            "matrix_as_features": edit('kernel="precomputed", ', ""),
            "kernel_passed_to_svc": [
                lambda k, train, y, new, C: SVC(C=C, kernel=k).fit(train, y).decision_function(new),
            ],
            "labels_for_scores": edit("decision_function", "predict"),
            "default_C": edit(", C=C", ""),
            "kernel_ignored": lambda k, *rest: scores_from_attributes(by_letter_pairs, *rest),
            "whole_lists": edit("against_training(train)", "kernel(train, train)"),
        },
    ),
}
