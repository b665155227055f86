import math

import numpy as np
from scipy.optimize import minimize
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR, NuSVR

from tests.course.answers import Answers, edit


def cost_from_two_slacks(y, predicted, epsilon, C):
    return C * sum(max(0, t - f - epsilon) + max(0, f - t - epsilon) for t, f in zip(y, predicted))


def predict_by_loop(support_vectors, dual_coef, intercept, gamma_sk, X_new):
    terms = list(zip(dual_coef.ravel(), support_vectors))
    return [
        intercept.item() + sum(a * math.exp(-gamma_sk * math.dist(x, z) ** 2) for a, x in terms)
        for z in X_new
    ]


def tube_by_least_squares(K, y, C, beta):
    free = (abs(beta) > 1e-8) & (abs(beta) < C - 1e-8)
    A = np.column_stack([np.ones(free.sum()), np.sign(beta[free])])
    return np.linalg.lstsq(A, (y - K @ beta)[free])[0]


def tube_from_two_points(K, y, C, beta):
    top, bottom = (next(i for i, v in enumerate(beta) if 0 < s * v < C) for s in (1, -1))
    epsilon = (y[top] - y[bottom] - (K[top] - K[bottom]) @ beta) / 2
    return y[top] - K[top] @ beta - epsilon, epsilon


def repair_with(scaler, model):
    def fit_and_predict(X, y, X_new):
        whole = TransformedTargetRegressor(
            make_pipeline(scaler, model), transformer=StandardScaler()
        )
        return whole.fit(X, y).predict(X_new).tolist()

    return fit_and_predict


def repair_settings(price=True, tube=True):
    def fit_and_predict(X, y, X_new):
        C, epsilon = 5 * (y.std() if price else 1), 0.1 * (y.std() if tube else 1)
        model = make_pipeline(StandardScaler(), SVR(C=C, epsilon=epsilon, gamma=0.1))
        return model.fit(X, y).predict(X_new)

    return fit_and_predict


def lopsided_from_the_primal(K, y, epsilon, C_above, C_below):
    """With no gradients, and the solver's default tolerance."""
    n = len(y)

    def objective(unknowns):
        beta, _, above, below = np.split(unknowns, [n, n + 1, 2 * n + 1])
        return beta @ K @ beta / 2 + C_above * above.sum() + C_below * below.sum()

    def room(unknowns):
        beta, b, above, below = np.split(unknowns, [n, n + 1, 2 * n + 1])
        errors = y - K @ beta - b
        return np.r_[epsilon + above - errors, epsilon + below + errors, above, below]

    found = minimize(objective, np.zeros(3 * n + 1), constraints={"type": "ineq", "fun": room})
    return found.x[:n], found.x[n]


ANSWERS = {
    "07.1": Answers(
        right=[cost_from_two_slacks],
        wrong={
            "one_side": edit("abs(y - predicted)", "y - predicted"),
            "refund_inside": edit("np.maximum(0, ", "("),
            "whole_error": lambda y, f, eps, C: C * sum(e for e in abs(y - f) if e > eps),
            "largest_only": lambda y, f, eps, C: C * np.max(abs(y - f) - eps, 0),
            "cut_after_sum": lambda y, f, eps, C: C * max(0, sum(abs(y - f) - eps)),
            "epsilon_inside": edit("predicted) - epsilon", "predicted - epsilon)"),
            "half_the_tube": edit("- epsilon", "- epsilon / 2"),
            "mean": edit(".sum()", ".mean()"),
            "no_price": edit("C * ", ""),
        },
    ),
    "07.2": Answers(
        right=[predict_by_loop],
        wrong={
            "dropped_bias": edit(" + intercept[0]", ""),
            "signs_removed": edit("dual_coef[0]", "abs(dual_coef[0])"),
            "gamma_as_width": edit("-gamma_sk *", "-1 / (2 * gamma_sk**2) *"),
            "distance_not_squared": edit("* squared_distances", "* np.sqrt(squared_distances)"),
            "minus_lost": edit("-gamma_sk", "gamma_sk"),
            "squared_after_sum": edit(" ** 2).sum(axis=2)", ").sum(axis=2) ** 2"),
            "bias_in_the_sum": edit(
                "K @ dual_coef[0] + intercept[0]", "(K * dual_coef + intercept).sum(1)"
            ),
        },
    ),
    "07.3": Answers(
        right=[tube_by_least_squares, tube_from_two_points],
        wrong={
            "full_width": edit("(upper - lower) / 2", "upper - lower"),
            "walls_swapped": edit("upper - lower", "lower - upper"),
            "capped_included": edit("abs(beta) < C", "beta != 0"),
            "lower_cap_missed": edit("abs(beta) < C", "beta < C"),
            "targets_ignored": edit(
                "y - K @ beta", "K @ beta", "(upper + lower)", "-(upper + lower)"
            ),
            "walls_pooled": edit("(upper + lower) / 2", "residuals[free & (beta != 0)].mean()"),
        },
    ),
    "07.4": Answers(
        right=[
            repair_with(StandardScaler(), SVR(C=10)),
            repair_with(StandardScaler(), NuSVR(C=3)),
            repair_with(MinMaxScaler(), SVR(C=10)),
            repair_settings(),
        ],
        wrong={
            "target_units_ignored": [
                repair_settings(price=False, tube=False),
                lambda X, y, X_new: SVR(C=5, epsilon=0.1, gamma=0.1).fit(X, y).predict(X_new),
            ],
            "tube_too_wide": repair_settings(tube=False),
            "price_too_low": repair_settings(price=False),
            "left_standardised": edit(" * spread + centre", ""),
            "mean_not_restored": edit(" + centre", ""),
            "spread_not_restored": edit(" * spread + centre", " + centre"),
            "undone_out_of_order": edit(
                "return model", "return (model", " * spread + centre", " + centre) * spread"
            ),
            "scaled_together": [
                edit("Scaler().fit(X)", "Scaler().fit(np.vstack([X, X_new]))", "gamma=0.1", gamma)
                for gamma in ("gamma=0.1", "gamma='scale'")
            ],
            "features_not_scaled": [
                edit("scaler.transform", ""),
                edit("scaler.transform", "", "gamma=0.1", "gamma='scale'"),
            ],
            "new_rows_not_scaled": edit("scaler.transform(X_new)", "X_new"),
            "new_rows_scaled_alone": edit("transform(X_new)", "fit_transform(X_new)"),
        },
    ),
    "07.5": Answers(
        right=[lopsided_from_the_primal, edit('"tol": 1e-12, ', "")],
        wrong={
            "prices_swapped": edit("n = len(y)", "n, C_above, C_below = len(y), C_below, C_above"),
            "one_price": edit("n = len(y)", "n, C_below = len(y), C_above"),
            "no_balance": edit("constraints=balance, ", ""),
            "no_tube": edit("n = len(y)", "n, epsilon = len(y), 0"),
            "bias_from_capped": edit("[free]", "[abs(beta) > 1e-4]"),
            "bias_with_one_cap": edit(
                "[free]", "[(abs(beta) > 1e-4) & (abs(beta) < max(C_above, C_below) - 1e-4)]"
            ),
            "bias_with_upper_cap": edit("-C_below + 1e-4", "-C_above + 1e-4"),
            "bias_from_wrong_wall": edit("- epsilon * np.sign", "+ epsilon * np.sign"),
            "bias_on_the_wall": edit(" - epsilon * np.sign(beta)", ""),
        },
    ),
}
