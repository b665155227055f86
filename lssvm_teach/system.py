"""The LS-SVM equations (lessons 09 to 11). First reading, 2 of 3.

There are n rows, p features and t targets. Y has one column for each target, and v holds the
sample weights. A classifier is a regression on targets of +1 and -1 (lesson 10), so it needs no
equations of its own. K is an array, or a kernel, which computes its entries on demand.
"""

from dataclasses import dataclass

import numpy as np

from lssvm_teach._numerics.blocks import Rows, Symmetric, tile_slices, tiled_product
from lssvm_teach._numerics.safeguards import Routes
from lssvm_teach._numerics.solvers import solve_indefinite, solve_least_squares, solve_ridged
from lssvm_teach.kernels import RBF, Kernel

SAFE_CONDITION = 1e5  # costs 5 of 16 digits; with 3 more lost in K itself, at least 8 are right


@dataclass
class Model:
    """The fitted function: f(x) = sum_i alpha_i K(x, x_i) + b, or else w'phi(x) + b."""

    kernel: Kernel
    coefficients: np.ndarray  # alpha, or w if `is_primal`; one column for each target
    b: np.ndarray
    is_primal: bool = False

    def __call__(self, X: Rows) -> np.ndarray:
        if not self.is_primal:
            return tiled_product(self.kernel, X, self.coefficients) + self.b  # K(X, Z) alpha + b
        w, blocks = self.coefficients, tile_slices(X.shape[0], len(self.coefficients))
        return np.vstack([self.kernel.features(X[rows]) @ w for rows in blocks]) + self.b


def solve(kernel: Kernel, Y: np.ndarray, gamma: float, v: np.ndarray) -> tuple[Model, np.ndarray]:
    """Return the fitted function, and the multipliers alpha (n, t)."""
    # With K(x, x) = 1, the bound (11.2) on the condition number is about gamma n; v.sum() is n.
    if isinstance(kernel, RBF) and gamma * v.sum() < SAFE_CONDITION:
        alpha, b = solve_dual(kernel, Y, gamma, v)
        return Model(kernel, alpha, b), alpha

    # Otherwise rounding may matter. Try the solvers below until one proves accurate.
    best = Routes(solve_dual, solve_bordered, solve_primal, kernel, Y, gamma, v).most_accurate()
    return Model(*best.model), best.alpha


def solve_dual(
    K: Symmetric, Y: np.ndarray, gamma: float, v: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return alpha (n, t) and b (t,) of the bordered system of lesson 09.

        [ 0   1' ] [   b   ]   [ 0 ]
        [ 1   H  ] [ alpha ] = [ y ]      H = K + I / gamma

    With weights, the diagonal of H gains 1 / (gamma v_i) instead. Lesson 11 eliminates b.
    K is a matrix, or a kernel that stands for one.
    """
    # A constant added to y only moves b. Taking the mean out keeps its digits out of the solve.
    y_mean = v @ Y / v.sum()
    ones_and_y = np.column_stack([np.ones(len(Y)), Y - y_mean])

    # H eta = 1 and H zeta = y. With S = diag(sqrt(v)), the inverse of H is
    # S (S K S + I / gamma)^-1 S, which never divides by a weight. solve_ridged makes that
    # matrix, asking K for its entries as K[rows, columns], and solves with it by Cholesky.
    s = np.sqrt(v)[:, None]
    eta_and_zeta = s * solve_ridged(K, s, 1 / gamma, s * ones_and_y)

    alpha, b = eliminate_bias(eta_and_zeta)
    return alpha, b + y_mean


def eliminate_bias(eta_and_zeta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return alpha and b, given eta in the first column and each target's zeta in the others."""
    eta, zeta = eta_and_zeta[:, :1], eta_and_zeta[:, 1:]
    b = zeta.sum(axis=0) / eta.sum()  # b = 1'zeta / 1'eta makes the alphas sum to zero
    return zeta - b * eta, b


def solve_bordered(
    K: Symmetric, Y: np.ndarray, gamma: float, v: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the same alpha and b from lesson 09's system as it stands.

    This is slower, but H need not be positive definite, so it serves kernels like the sigmoid.
    """
    y_mean = v @ Y / v.sum()
    s = np.sqrt(v)[:, None]
    zero_and_y = np.vstack([np.zeros_like(y_mean), s * (Y - y_mean)])
    solution = solve_indefinite(K, s, 1 / gamma, zero_and_y)
    return s * solution[1:], solution[0] + y_mean


def solve_primal(
    Phi: Rows, Y: np.ndarray, gamma: float, v: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return w (m, t) and b (t,) of f(x) = w'phi(x) + b, given the m features phi of each row.

    This is ridge regression with a penalty of 1 / gamma (lesson 11). Its cost is linear in n.
    """
    phi_mean, y_mean = v @ Phi / v.sum(), v @ Y / v.sum()
    w = solve_least_squares(Phi, phi_mean, np.sqrt(v)[:, None], 1 / gamma, Y - y_mean)
    return w, y_mean - phi_mean @ w
