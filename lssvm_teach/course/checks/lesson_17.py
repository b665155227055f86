"""Checks for lesson 17: sparse, large and online."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, NotYet, agree, call
from lssvm_teach.course.checks.formulas import Array, bordered, lssvm, rbf, regression_data

Kernel = Callable[[Array, Array], Array]


def _inverse(K: Array, gamma: float) -> Array:
    return np.linalg.inv(bordered(K + np.eye(len(K)) / gamma))


def _largest(scores: Array, keep: int) -> Array:
    return np.argsort(-scores)[:keep]


def _in_order(answer: Any, alpha: Array, M: Array, keep: int) -> Any:
    rows = answer(alpha, M, keep)
    if isinstance(rows, set):
        return sorted(rows)
    if isinstance(rows, np.ndarray) and rows.dtype == bool:
        raise NotYet("That is a mask of True and False. The task asks for the row numbers.")
    return np.sort(rows) if isinstance(rows, np.ndarray | list | tuple) else rows


def _rounds() -> list[tuple[Array, Array, int]]:
    M = np.array([[5.0, -4.0, -1.0], [-4.0, 4.5, -0.5], [-1.0, -0.5, 1.5]])
    cases = [(np.array([5.0, -3.0, -2.0]), M, 1)]
    for n, keep in [(9, 3), (30, 20), (30, 8), (6, 6)]:
        X, y = regression_data(n, 2, seed=keep)
        M = _inverse(rbf(X, X), 20)[1:, 1:]
        cases.append((M @ y, M, keep))
    return cases


survivors = Exercise(
    "17.1",
    "One round of pruning",
    Matches(
        lambda alpha, M, keep: _largest(abs(alpha) / np.diag(M), keep),
        _rounds,
        through=_in_order,
        rule="No row that you drop should have a larger |α_i / M_ii| than a row that you keep. "
        "The checker sorts your rows before it compares them.",
    ),
    mistakes=[
        Mistake(
            "alpha_alone",
            "These are the rows with the largest |α_i|. That measures a row's error while it is in "
            "the fit. The question is what the error would be without it.",
            lambda alpha, M, keep: _largest(abs(alpha), keep),
        ),
        Mistake(
            "signed",
            "These are the rows with the highest residuals, counted with their signs. A row far "
            "below the curve is as useful as one far above it.",
            lambda alpha, M, keep: _largest(alpha / np.diag(M), keep),
        ),
        Mistake(
            "least_useful",
            "These are the least useful rows. In Python and NumPy, sorting puts the smallest "
            "first.",
            lambda alpha, M, keep: _largest(-abs(alpha) / np.diag(M), keep),
        ),
        Mistake(
            "multiplied",
            "These are the rows with the largest |α_i| × M_ii. A small M_ii marks a row that no "
            "other can replace, so it should raise that row's score.",
            lambda alpha, M, keep: _largest(abs(alpha) * np.diag(M), keep),
        ),
        Mistake(
            "drops_keep",
            "These are the rows that are left when `keep` rows are dropped. `keep` is the number "
            "that should be left.",
            lambda alpha, M, keep: np.argsort(abs(alpha) / np.diag(M))[keep:],
        ),
        Mistake(
            "values",
            "These are the sizes of the residuals. The caller needs to know which rows they "
            "belong to.",
            lambda alpha, M, keep: np.sort(abs(alpha) / np.diag(M))[-keep:],
        ),
        Mistake(
            "counted_from_one",
            "Each of your row numbers is one too high. The rows are counted from 0, and `alpha` "
            "and `M` have no place for the bias.",
            lambda alpha, M, keep: 1 + _largest(abs(alpha) / np.diag(M), keep),
        ),
        Mistake(
            "most_negative",
            "These are the rows with the most negative residuals. A useful row has a residual of "
            "large size, with either sign.",
            lambda alpha, M, keep: _largest(-alpha / np.diag(M), keep),
        ),
    ],
    hints=[
        "The leave-one-out residual of row i needs α_i and one entry of M. `np.diag` gets that "
        "entry for every row.",
        "`np.argsort` gives the row numbers from the smallest value to the largest. Which end do "
        "you want?",
    ],
    praise="Refit on these rows and repeat, and you have a pruning algorithm.",
)


def gaussian(X: Array, Z: Array) -> Array:
    return rbf(np.asarray(X), np.asarray(Z))


def linear(X: Array, Z: Array) -> Array:
    return np.asarray(X) @ np.asarray(Z).T


def quadratic(X: Array, Z: Array) -> Array:
    return (1 + linear(X, Z) / 2) ** 2


def _kept(kernel: Kernel, X: Array, U: Array, power: float = 0.5, by_row: bool = False) -> Array:
    """The squared length of each row's Nyström features."""
    eigenvalues, q = np.linalg.eigh(kernel(U, U))
    useful = eigenvalues > 1e-10 * eigenvalues.max()
    features = kernel(X, U) @ (q.T if by_row else q)[:, useful] / eigenvalues[useful] ** power
    return (features**2).sum(axis=1)


def _missed(kernel: Kernel, X: Array, U: Array, **options: Any) -> Array:
    return np.diag(kernel(X, X)) - _kept(kernel, X, U, **options)


def _prototypes() -> list[tuple[Kernel, Array, Array]]:
    X, U = regression_data(7, 3)[0], regression_data(4, 3, seed=1)[0]
    return [
        (linear, np.array([[3.0, 4.0], [1.0, 0.0]]), np.array([[2.0, 0.0]])),
        (gaussian, X, U),
        (quadratic, X[:4], U),
        (gaussian, X, U[[0, 0, 1, 2, 1, 0, 2, 2]]),
        (linear, X, np.outer([1.0, 0, 1, 0, 1], [1, 0, 0])),
        # An eigenvalue of 1e-12 that counts, as it is above 1e-10 of the largest.
        (linear, X[:5], np.array([[1e-6, 0.0, 0.0], [0.0, 0.03, 0.0]])),
    ]


def _missed_unless_repeated(answer: Any, kernel: Kernel, X: Array, U: Array) -> Any:
    """Call the answer. Dividing by a zero eigenvalue fails in many ways: make them all one."""
    if len(np.unique(U, axis=0)) == len(U):
        return answer(kernel, X, U)
    try:
        result = answer(kernel, X, U)
    except np.linalg.LinAlgError:
        raise Diagnosis("zero_eigenvalue") from None
    if np.asarray(result).dtype.kind == "f" and not np.isfinite(result).all():
        raise Diagnosis("zero_eigenvalue")
    return result


missed = Exercise(
    "17.2",
    "What the prototypes miss",
    Matches(
        _missed,
        _prototypes,
        through=_missed_unless_repeated,
        rule="The result is zero at a prototype, and never below zero or above K(x, x). An "
        "eigenvalue counts as zero only if it is below 10⁻¹⁰ times the largest.",
    ),
    mistakes=[
        Mistake(
            "length_one",
            "That is the result if the squared length of φ(x) is 1. This holds for the RBF kernel, "
            "but not for every kernel. A squared length is a dot product, so the kernel can tell "
            "you.",
            lambda kernel, X, U: 1 - _kept(kernel, X, U),
        ),
        Mistake(
            "no_root",
            "That is the result when each eigenvalue divides once too often: the features are "
            "divided by λ in place of √λ, or their squares by λ² in place of λ. An eigenvalue is "
            "the squared length of a combination of prototypes, and not its length.",
            partial(_missed, power=1),
        ),
        Mistake(
            "raw_kernel",
            "That is the result with the kernel values themselves as features. Prototypes overlap, "
            "so that counts the same part of φ(x) several times. See (17.2) for directions that "
            "are perpendicular and have length 1.",
            partial(_missed, power=0),
        ),
        Mistake(
            "eigenvectors_in_rows",
            "That is the result with the matrix of eigenvectors transposed. `np.linalg.eigh` "
            "returns them as columns.",
            partial(_missed, by_row=True),
        ),
        Mistake(
            "part_kept",
            "That is the squared length of the part that the map keeps. At a prototype, nothing "
            "should be missed.",
            _kept,
        ),
        Mistake(
            "zero_eigenvalue",
            "When a prototype is repeated, your code gives NaN, infinity or a `LinAlgError`. The "
            "prototypes' kernel matrix then has an eigenvalue of zero. It has no inverse, and that "
            "eigenvalue gives no direction.",
        ),
        Mistake(
            "squared_twice",
            "That is the result with K(x, x)² as the first term. As the dot product of φ(x) with "
            "itself, K(x, x) is a squared length already.",
            lambda kernel, X, U: np.diag(kernel(X, X)) ** 2 - _kept(kernel, X, U),
        ),
        Mistake(
            "length_not_squared",
            "That is K(x, x) minus the length of the Nyström features. Pythagoras needs its "
            "square.",
            lambda kernel, X, U: np.diag(kernel(X, X)) - np.sqrt(_kept(kernel, X, U)),
        ),
        Mistake(
            "length_of_input",
            "That is the result with the squared length of x in place of that of φ(x). They are "
            "the same for the linear kernel, but not for every kernel.",
            lambda kernel, X, U: (X**2).sum(axis=1) - _kept(kernel, X, U),
        ),
        Mistake(
            "every_pair",
            "Your result is a matrix, from the kernel between every pair of rows. A squared length "
            "pairs a row only with itself.",
            lambda kernel, X, U: kernel(X, X) - _kept(kernel, X, U),
        ),
    ],
    hints=[
        "There are two squared lengths. The first is the dot product of φ(x) with itself, and the "
        "kernel gives dot products.",
        "For the second, build the features (17.3) from `np.linalg.eigh(kernel(U, U))`, leaving "
        "out the tiny eigenvalues. Then sum their squares along each row.",
    ],
    praise="The row that loses most would make a good next prototype.",
)

Block = tuple[Array, Array, Array]


def _read(blocks: list[Block]) -> Iterator[Block]:
    """Hand out the blocks once, through one buffer, as a file reader would."""
    buffers = [np.zeros_like(np.concatenate(part)) for part in zip(*blocks)]
    for block in blocks:
        Phi, y, v = (buffer[: len(block[1])] for buffer in buffers)
        Phi[:], y[:], v[:] = block
        yield Phi, y, v


class _Reader:
    """An iterator over the blocks that notices a loop begun after they have run out."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks, self._left, self.reread = _read(blocks), len(blocks), False

    def __iter__(self) -> "_Reader":
        self.reread = self._left < 0
        return self

    def __next__(self) -> Block:
        self._left -= 1
        return next(self._blocks)


def _streamed(answer: Any, blocks: list[Block], gamma: float) -> Any:
    reader = _Reader(blocks)
    try:
        return answer(reader, gamma)
    except Exception:
        if reader.reread:
            raise Diagnosis("read_twice") from None
        raise


def _fit(blocks: Any, gamma: float, slip: str = "") -> tuple[Array, float]:
    sums = []
    for Phi, y, v in blocks:
        F = np.column_stack([np.ones(len(y)), Phi])
        v = v ** {"squared": 2, "unweighted": 0, "root": 0.5}.get(slip, 1)
        sums.append((F.T * v @ F, F.T @ (y if slip == "one side" else v * y)))
    G, r = sums[-1] if slip == "last" else (np.sum(part, axis=0) for part in zip(*sums))
    J = np.eye(len(r)) * (len(sums) if slip == "each" else 1)
    J[0, 0] = slip == "bias"
    if slip == "corner":  # b is last and the zero first, so b pays and the first θ does not
        J = np.diag(np.arange(len(r)) != 1)
    solution = np.linalg.solve(G + J / gamma, r)
    return (solution[:-1], solution[-1]) if slip == "order" else (solution[1:], solution[0])


def _fit_without_first(blocks: Iterator[Block], gamma: float) -> tuple[Array, float]:
    next(blocks)
    return _fit(blocks, gamma)


def _streams() -> list[tuple[list[Block], float]]:
    first = np.array([[0.0], [1.0]]), np.array([3.0, 5.0]), np.array([1.0, 2.0])
    cases = [([first, (np.array([[2.0]]), np.array([4.0]), np.array([3.0]))], 0.5)]
    for n, m, cuts, gamma in [(20, 3, [7, 8, 15], 0.2), (45, 5, [3, 30], 4.0)]:
        Phi, y = regression_data(n, m, seed=n)
        v = np.random.default_rng(n).uniform(0.2, 3, size=n)
        v[1] = 0
        cases.append((list(zip(*(np.split(part, cuts) for part in (Phi, y, v)))), gamma))
    return cases


fit_blocks = Exercise(
    "17.3",
    "Weighted rows, a block at a time",
    Matches(
        _fit,
        _streams,
        through=_streamed,
        returns=("theta", "b"),
        rule="Wherever the blocks are cut, the result should be that of `Ridge(alpha=1/γ)` with "
        "these sample weights.",
    ),
    mistakes=[
        Mistake(
            "penalised_bias",
            "Your fit has the penalty on b too, which pulls b towards zero. The objective puts a "
            "cost on θ alone.",
            partial(_fit, slip="bias"),
        ),
        Mistake(
            "penalty_for_each_block",
            "Your fit has the penalty once for each block, so smaller blocks would give a smoother "
            "model. The objective has it only once.",
            partial(_fit, slip="each"),
        ),
        Mistake(
            "last_block",
            "This is the fit to the last block alone. The rows of every block should count.",
            partial(_fit, slip="last"),
        ),
        Mistake(
            "first_block_lost",
            "The first block is missing from your fit. A block that has been taken from `blocks` "
            "does not come again.",
            _fit_without_first,
        ),
        Mistake(
            "weights_squared",
            "Your weights act as their squares. A row that is multiplied by v_i brings that factor "
            "to both sides of a product such as FᵀF.",
            partial(_fit, slip="squared"),
        ),
        Mistake(
            "weights_ignored",
            "Every row counts the same in your fit. A weight of 2 should act as two copies of the "
            "row, and a weight of 0 as none.",
            partial(_fit, slip="unweighted"),
        ),
        Mistake(
            "weights_on_one_side",
            "This is the solution with the weights in the matrix, but not in the right-hand side. "
            "The weight multiplies a row's whole error, target included.",
            partial(_fit, slip="one side"),
        ),
        Mistake(
            "gamma_for_its_inverse",
            "Your penalty grows with γ. But γ is the cost of errors, so a larger one should "
            "put less penalty on θ.",
            lambda blocks, gamma: _fit(blocks, 1 / gamma),
        ),
        Mistake(
            "blocks_stored",
            "This is the fit to the blocks as they are after the last has been read, when the "
            "later ones have overwritten the earlier. Finish with each block while you have it.",
            lambda blocks, gamma: _fit(list(blocks), gamma),
        ),
        Mistake(
            "bias_at_the_wrong_end",
            "You have the right numbers in the wrong places: `theta` starts with the bias, and `b` "
            "is the last entry of θ. In the solution, the bias has the same place as the column of "
            "ones.",
            partial(_fit, slip="order"),
        ),
        Mistake(
            "first_block_only",
            "This is the fit to the first block alone. The rows of every block should count.",
            lambda blocks, gamma: _fit([next(blocks)], gamma),
        ),
        Mistake(
            "read_twice",
            "You go through the blocks a second time, and by then there are none left. Whatever "
            "you need from them has to come from one pass.",
        ),
        Mistake(
            "no_penalty",
            "This is plain weighted least squares, in which γ has no effect. The objective also "
            "puts a cost on θ.",
            lambda blocks, gamma: _fit(blocks, np.inf),
        ),
        Mistake(
            "weights_rooted",
            "Your weights act as their square roots. A root is right only if it goes into both "
            "factors of a product such as FᵀF.",
            partial(_fit, slip="root"),
        ),
        Mistake(
            "zero_in_the_wrong_corner",
            "Your fit has the penalty on b, and none on the first entry of θ. The zero in J has to "
            "be in the same place as the column of ones.",
            partial(_fit, slip="corner"),
        ),
    ],
    hints=[
        "Differentiate as the lesson does. Wherever there was an error e_i, there is now v_i e_i.",
        "Keep two running sums, a matrix and a vector. They can both start as the number 0. Each "
        "row should bring its weight to each sum exactly once.",
        "`v[:, None] * F` multiplies each row of F by its weight. Add the penalty after the loop, "
        "with a zero in the place of b.",
    ],
    praise="With these totals, a billion rows need no more memory than a thousand.",
)


def _forget(B: Array, solution: Array, rows: list[int], slip: str = "") -> tuple[Array, Array]:
    for row in sorted(rows, reverse=True):
        place = row + (slip != "no offset")
        rest = np.arange(len(B)) != place
        column, corner = B[rest, place], B[place, place]
        size = {"struck": 0, "added": -1, "undivided": corner}.get(slip, 1) / corner
        step = {"stale": 0, "solution added": -size, "solution undivided": 1}.get(slip, size)
        solution = solution[rest] - step * solution[place] * column
        squares = {"dot": column @ column, "entrywise": column * column}
        square = squares.get(slip, np.outer(column, column))
        B = B[np.ix_(rest, rest)] - size * square
    return B, solution


def _forget_checked(answer: Any, B: Array, solution: Array, rows: list[int]) -> Any:
    """Call the answer, and notice if it takes the rows one by one without renumbering them."""
    result = call(answer, B, solution, rows)
    if isinstance(result, tuple | list) and len(result) == 2:
        for order in (rows, sorted(rows), rows[::-1]):
            left = list(range(len(B) - 1))
            if all(row < len(left) - step for step, row in enumerate(order)):
                gone = [left.pop(row) for row in order]
                if set(gone) != set(rows) and all(map(agree, result, _forget(B, solution, gone))):
                    raise Diagnosis("numbers_shift")
    return result


def _requests() -> list[tuple[Array, Array, list[int]]]:
    cases = []
    for n, rows in [(3, [1]), (7, [1, 4]), (12, [5, 0, 8, 2]), (6, [5, 3]), (3, [1, 0])]:
        X, y = regression_data(n, 2, seed=n)
        B = _inverse(rbf(X, X), 5)
        cases.append((B, B @ np.append(0, y), rows))
    return cases


forget = Exercise(
    "17.4",
    "Forget several rows",
    Matches(
        _forget,
        _requests,
        through=_forget_checked,
        returns=("B", "solution"),
        rule="The result should be what a fit to the remaining rows would give.",
    ),
    mistakes=[
        Mistake(
            "no_offset",
            "Your result has lost the place before the one that was asked for. The first row and "
            "column of `B` belong to the bias.",
            partial(_forget, slip="no offset"),
        ),
        Mistake(
            "numbers_shift",
            "It works for one row. With several, your result is a model that has forgotten the "
            "wrong rows. Once a row has gone, those after it move up, and the numbers in `rows` no "
            "longer point to the same records.",
        ),
        Mistake(
            "struck_out",
            "Your result holds the old entries, with some rows and columns deleted. That works for "
            "the bordered matrix, but not for its inverse, where every entry depends on every "
            "training row.",
            partial(_forget, slip="struck"),
        ),
        Mistake(
            "stale_solution",
            "Your `B` is right, but the remaining αs and b are the old ones. They no longer even "
            "meet Σα = 0: the other coefficients have to change too.",
            partial(_forget, slip="stale"),
        ),
        Mistake(
            "correction_added",
            "Your results have the corrections of (17.12) and (17.13) with the wrong sign. Adding "
            "the row put those terms in, so removing it must take them out.",
            partial(_forget, slip="added"),
        ),
        Mistake(
            "not_divided",
            "These are the results if the corrections are not divided by the row's diagonal entry "
            "of `B`. By (17.10) the column is −g/δ, so its outer product is divided by δ². The "
            "term to be removed is divided only by δ.",
            partial(_forget, slip="undivided"),
        ),
        Mistake(
            "dot_for_outer",
            "Your correction is the same number for every entry of `B`: the dot product ℓᵀℓ, where "
            "(17.12) has the matrix ℓℓᵀ.",
            partial(_forget, slip="dot"),
        ),
        Mistake(
            "entrywise_for_outer",
            "Your correction is the same for every row of `B`: it comes from the squares of the "
            "entries of ℓ. In (17.12), ℓℓᵀ is a matrix. In NumPy, `*` multiplies two vectors entry "
            "by entry.",
            partial(_forget, slip="entrywise"),
        ),
        Mistake(
            "solution_sign",
            "The correction to `solution` has the wrong sign. Test it: the remaining αs should "
            "sum to zero.",
            partial(_forget, slip="solution added"),
        ),
        Mistake(
            "solution_not_divided",
            "Your `solution` moves by α_i times the column. The step should be in proportion to "
            "the row's leave-one-out residual.",
            partial(_forget, slip="solution undivided"),
        ),
    ],
    hints=[
        "Get one row right first, with (17.12) and (17.13). Both use the old `B`.",
        "Training row i has index i + 1 in `B` and in `solution`. For a mask `rest`, "
        "`B[np.ix_(rest, rest)]` is the square that remains.",
        "Removing a row renumbers those after it, but not those before. In which order is it safe "
        "to go?",
    ],
    praise="Up to rounding, this is the model that you would get without those rows.",
)


def _on_a_budget(
    kernel: Kernel, X: Array, y: Array, gamma: float, budget: int, slip: str = ""
) -> tuple[Array, list[int]]:
    K, held, forecasts = kernel(X, X), [0], []
    if slip == "unit diagonal":
        np.fill_diagonal(K, 1)
    if slip == "unit diagonal after the first":
        np.fill_diagonal(K[1:, 1:], 1)
    costs = np.full(len(y), gamma)
    if slip == "no error":
        costs[1:] = np.inf
    for new in range(1, len(y)):
        known = [*held, new] if slip == "peeks" else held
        alpha, b = lssvm(K[np.ix_(known, known)], y[known], costs[known])
        forecasts.append(K[new, known] @ alpha + (slip != "no bias") * b)
        held.append(new)
        if len(held) > budget - (slip == "one short"):
            M = np.linalg.inv(bordered(K[np.ix_(held, held)] + np.diag(1 / costs[held])))[1:, 1:]
            alpha = M @ y[held]
            residuals = alpha / np.diag(M)
            scores = {"oldest": np.array(held), "alpha": abs(alpha), "signed": residuals}
            scores |= {"largest": -abs(residuals), "newest spared": abs(residuals[:-1])}
            del held[np.argmin(scores.get(slip, abs(residuals)))]
    return (y[1:] - forecasts if slip == "errors" else np.array(forecasts)), held


def _out_of_step(
    kernel: Kernel, X: Array, y: Array, gamma: float, budget: int
) -> tuple[Array, list[int]]:
    """The learner that removes entry j of its list, and place j of its inverse too."""
    H, held, forecasts = kernel(X, X) + np.eye(len(y)) / gamma, [0], []
    B = np.linalg.inv(bordered(H[:1, :1]))
    for new in range(1, len(y)):
        a = np.append(1, H[held, new])
        forecasts.append(a @ B @ np.append(0, y[held]))
        edge = np.append(-B @ a, 1)
        B = np.pad(B, (0, 1)) + np.outer(edge, edge) / (H[new, new] - a @ B @ a)
        held.append(new)
        if len(held) > budget:
            j = int(np.argmin(abs(B[1:, 1:] @ y[held] / np.diag(B)[1:])))
            B = _forget(B, np.zeros(len(B)), [j], slip="no offset")[0]
            del held[j]
    return np.array(forecasts), held


def _arrivals() -> list[tuple[Kernel, Array, Array, float, int]]:
    return [
        (
            gaussian,
            np.array([[0.0], [1.0], [3.0], [0.5], [2.0]]),
            np.array([1.0, 2, 6, 3, 4]),
            4.0,
            3,
        ),
        (gaussian, *regression_data(30, 2), 20.0, 6),
        (quadratic, *regression_data(20, 3, seed=1), 2.0, 5),
        (gaussian, *regression_data(5, 1, seed=2), 0.5, 10),
    ]


on_a_budget = Exercise(
    "17.5",
    "A learner on a budget",
    Matches(
        _on_a_budget,
        _arrivals,
        returns=("forecasts", "held"),
        rule="Each forecast should equal that of an LS-SVM fitted again to the rows held just "
        "before. The row to remove is chosen from the fit that includes the new row.",
    ),
    mistakes=[
        Mistake(
            "peeks",
            "Each of your forecasts is that of a model which already holds the row, and so has "
            "seen the answer. Such forecasts look far better than they are.",
            partial(_on_a_budget, slip="peeks"),
        ),
        Mistake(
            "oldest",
            "These are the results if the oldest row is always removed, as in a sliding window. "
            "This learner should remove the least useful row.",
            partial(_on_a_budget, slip="oldest"),
        ),
        Mistake(
            "alpha_alone",
            "These are the results if the row with the smallest |α| is removed. α is its error "
            "while it is in the fit, times γ, and not its leave-one-out residual.",
            partial(_on_a_budget, slip="alpha"),
        ),
        Mistake(
            "signed",
            "These are the results if the row with the most negative residual is removed. That may "
            "be the one that the model needs most. It is the size that counts.",
            partial(_on_a_budget, slip="signed"),
        ),
        Mistake(
            "one_short",
            "You hold one row fewer than you may. Holding exactly `budget` rows is allowed.",
            partial(_on_a_budget, slip="one short"),
        ),
        Mistake(
            "no_bias",
            "Your forecasts leave out b. With one row held, b is the whole model.",
            partial(_on_a_budget, slip="no bias"),
        ),
        Mistake(
            "no_error_term",
            "These are the results if new rows are allowed no error, so that the curve is forced "
            "through them. The new diagonal entry of the bordered matrix is more than K(x, x).",
            partial(_on_a_budget, slip="no error"),
        ),
        Mistake(
            "unit_diagonal",
            "These are the results for K(x, x) = 1. That holds for the RBF kernel, but not for "
            "every kernel.",
            partial(_on_a_budget, slip="unit diagonal"),
        ),
        Mistake(
            "unit_corner",
            "These are the results if each new row has K(x, x) = 1, as in the lesson's code for h. "
            "That holds for the RBF kernel, but not for every kernel.",
            partial(_on_a_budget, slip="unit diagonal after the first"),
        ),
        Mistake(
            "largest",
            "These are the results if the row with the largest residual is removed. That is the "
            "one that the others are least able to replace.",
            partial(_on_a_budget, slip="largest"),
        ),
        Mistake(
            "newest_spared",
            "These are the results if the row that has just been added is never removed. If the "
            "others already predict it well, it may be the least useful.",
            partial(_on_a_budget, slip="newest spared"),
        ),
        Mistake(
            "errors_for_forecasts",
            "You return the errors of the forecasts, as the lesson's `forecast_errors` does. The "
            "task asks for the forecasts themselves.",
            partial(_on_a_budget, slip="errors"),
        ),
        Mistake(
            "no_offset",
            "These are the results if the inverse loses the place before that of the removed row, "
            "so the forecasts go wrong after the first removal. Index 0 of the inverse belongs to "
            "the bias.",
            _out_of_step,
        ),
    ],
    hints=[
        "Keep a list of the rows held, and the inverse B of their bordered matrix, which is 2 × 2 "
        "to begin with. B times (0, y of the rows held) is (b, α).",
        "The vector a of (17.8) is used twice. Its dot product with (b, α) is the forecast, and "
        "(17.10) needs it to grow B.",
        "After growing B, M is `B[1:, 1:]`. If the smallest residual is entry j, remove place "
        "j + 1 of B by (17.12), and entry j of your list.",
    ],
    praise="It learns from an endless stream, in fixed memory and in a fixed time for each row.",
)

EXERCISES = [survivors, missed, fit_blocks, forget, on_a_budget]
