"""Checks for lesson 21: designing kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.gaussian_process.kernels import RBF, DotProduct, ExpSineSquared, Kernel

from lssvm_teach.course.checker import Exercise, Matches, Mistake, numbers
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data


def _parts(
    first: Kernel,
    second: Kernel,
    X: Array,
    y: Array,
    X_new: Array,
    gamma: float,
    *,
    separately: bool = False,
    with_bias: bool = False,
) -> tuple[Array, ...]:
    def part(kernel: Kernel) -> Array:
        alpha, b = lssvm(kernel(X) if separately else first(X) + second(X), y, gamma)
        return kernel(X_new, X) @ alpha + with_bias * b

    return part(first), part(second)


def _sums() -> list[tuple[Any, ...]]:
    X, y = regression_data(14, 1)
    wide, target = regression_data(20, 3, seed=1)
    tiny = np.array([[0.0], [1.0]]), np.array([1.0, 4.0]), np.array([[3.0]])
    return [
        (DotProduct(0), RBF(0.5), *tiny, 2.0),
        (4 * RBF(3.0), ExpSineSquared(0.8, 1.5), X[:9], y[:9], X[9:], 30.0),
        (RBF(1.5), DotProduct(0), wide[:13], target[:13], wide[13:], 0.4),
    ]


split = Exercise(
    "21.1",
    "Split a forecast into its parts",
    Matches(
        _parts,
        _sums,
        returns=("g_1", "g_2"),
        rule="The two parts and the bias should add up to the model's prediction.",
    ),
    mistakes=[
        Mistake(
            "two_fits",
            "These equal the results of two separate fits, one with each kernel. Then each kernel "
            "tries to explain all of y, and the parts do not add up to the model of the sum.",
            partial(_parts, separately=True),
        ),
        Mistake(
            "bias_in_both",
            "Each of your results equals its part plus b. The bias belongs to neither kernel, and "
            "the sum of these two would count it twice.",
            partial(_parts, with_bias=True),
        ),
        Mistake(
            "two_predictions",
            "These equal the predictions of two separate models, each with its own α and bias. "
            "The parts of one model share one α, and hold no bias.",
            partial(_parts, separately=True, with_bias=True),
        ),
    ],
    hints=[
        "Put K₁ + K₂ into f(x) = Σ α_i K(x_i, x) + b, and split the sum in two.",
        "`first + second` is a kernel object too. `first(X_new, X)` has a row for each new input.",
    ],
    praise="One fit, one α, and a curve for each part of the kernel.",
)


def _described(
    X: Array,
    Z: Array,
    s: float,
    sigma: float,
    period: float,
    *,
    power: int = 2,
    growth: Callable[[Array, Array], Array] = lambda x, z: x * z,
    join: Callable[[Array, Array], Array] = np.multiply,
    warp: Callable[[Array], Array] = np.abs,
) -> Array:
    periodic = np.exp(-2 * np.sin(np.pi * (X - Z.T) / period) ** 2 / sigma**2)
    growing = join(growth(X, Z.T), periodic)
    return s**power * rbf(X, Z, sigma) + growing + rbf(warp(X), warp(Z), sigma)


def _signals() -> list[tuple[Array, Array, float, float, float]]:
    rng = np.random.default_rng(0)
    return [
        (np.array([[-1.0], [2.0]]), np.array([[1.5]]), 3.0, 2.0, 4.0),
        (rng.normal(size=(4, 1)), rng.normal(size=(6, 1)), 0.4, 0.7, 1.3),
        (2 * rng.normal(size=(5, 1)), rng.normal(size=(3, 1)), -1.5, 1.6, 5.0),
    ]


describe = Exercise(
    "21.2",
    "A kernel from a description",
    Matches(_described, _signals, rule="Each entry should be the mean of g(x) g(z)."),
    mistakes=[
        Mistake(
            "amplitude_not_squared",
            "This equals the kernel with s in front of its first term. Both g(x) and g(z) hold a "
            "factor s, and the kernel is the mean of their product.",
            partial(_described, power=1),
        ),
        Mistake(
            "one_factor",
            "This equals the kernel with x alone in front of the periodic term. That is not "
            "symmetric in x and z, as a kernel must be.",
            partial(_described, growth=lambda x, z: x),
        ),
        Mistake(
            "same_factor_twice",
            "This equals the kernel with x² in front of the periodic term. In g(x) g(z), one "
            "factor is taken at x, and the other at z.",
            partial(_described, growth=lambda x, z: x**2),
        ),
        Mistake(
            "constant_in_the_linear_kernel",
            "This equals the kernel with 1 + xz in front of the periodic term, which gives a cycle "
            "even at x = 0. There x g₂(x) is zero.",
            partial(_described, growth=lambda x, z: 1 + x * z),
        ),
        Mistake(
            "sum_for_product",
            "This equals the kernel with linear + periodic as its middle term. That describes a "
            "line plus a cycle of fixed size, and here the cycle grows with x.",
            partial(_described, join=np.add),
        ),
        Mistake(
            "no_warp",
            "This equals the kernel with g₃(x) in place of g₃(|x|). The third part should have the "
            "same value at x and at −x.",
            partial(_described, warp=np.positive),
        ),
    ],
    hints=[
        "Write out g(x) g(z). A product of two different, independent parts has mean 0.",
        "The middle term is the mean of x g₂(x) · z g₂(z), and x and z are not random.",
        "The kernel object `DotProduct` is xz plus `sigma_0**2`, which is 1 by default.",
    ],
    praise="A sum, a product and a warp, in one kernel.",
)

MANY = 100_000  # features: each dot product then has a standard deviation below 0.005


def _laplacian(
    X: Array,
    sigma: float,
    m: int,
    rng: np.random.Generator,
    *,
    draw: str = "standard_cauchy",
    power: int = -1,
    shared: bool = False,
    first: Callable[[Array], Array] = np.sin,
    share: float = 1.0,
) -> Array:
    omega = getattr(rng, draw)((m // 2, 1 if shared else X.shape[1])) * sigma**power
    angles = (X[:, None, :] * omega).sum(axis=2)
    return np.hstack([first(angles), np.cos(angles)]) * np.sqrt(share / (m // 2))


def _dot_products(features: Callable[..., Any], X: Array, sigma: float) -> Array:
    Phi = numbers(features(X, sigma, MANY, np.random.default_rng(0)), (len(X), MANY))
    return Phi @ Phi.T


laplacian = Exercise(
    "21.3",
    "Random features for another kernel",
    Matches(
        _laplacian,
        lambda: [
            (np.array([[0.0], [1.0]]), 2.0),
            (np.array([[0.2, -0.1], [-0.1, 0.1], [0.3, 0.3]]), 0.6),
            (np.random.default_rng(0).normal(size=(5, 3)), 4.0),
        ],
        through=_dot_products,
        tolerance=0.03,
        rule="The checker compares the dot products of your rows. With many features, they should "
        "be near exp(−Σ|x_l − z_l| / σ).",
    ),
    mistakes=[
        Mistake(
            "normal_frequencies",
            "Your dot products are those of the RBF kernel, which normal frequencies give. The "
            "distribution of the frequencies decides which kernel you get.",
            partial(_laplacian, draw="standard_normal"),
        ),
        Mistake(
            "times_sigma",
            "Your dot products are those of the width 1/σ. A wider kernel is made of slower waves.",
            partial(_laplacian, power=1),
        ),
        Mistake(
            "one_frequency_for_all_columns",
            "Your dot products equal exp(−|Σ(x_l − z_l)| / σ), in which differences of opposite "
            "sign cancel. In the Laplacian kernel, each column adds to the distance.",
            partial(_laplacian, shared=True),
        ),
        Mistake(
            "cosines_only",
            "Your dot products equal those of cosines alone, which depend on x + z as well as on "
            "x − z. Which second term does (21.5) need, to give cos(A − B)?",
            partial(_laplacian, first=np.cos),
        ),
        Mistake(
            "half_the_kernel",
            "Your dot products are half of the kernel. Each row should have the squared length "
            "K(x, x) = 1, and the square of a sine or a cosine is only ½ on average.",
            partial(_laplacian, share=0.5),
        ),
    ],
    hints=[
        "Equation (21.9) holds for this kernel too. Only the draw of ω changes.",
        "You need cos(ωt) with t = (x − z)/σ, and an independent ω for each column of X.",
    ],
    praise="Another distribution of frequencies, and so another kernel.",
)


def _gapped(
    x: str, z: str, gap: int, *, step: int = 1, collect: Any = list, pair: Any = tuple
) -> int:
    def pairs(text: str) -> Any:
        ends = range(gap + step, len(text))
        return collect(pair([text[end - gap - step], text[end]]) for end in ends)

    return sum(one == other for one in pairs(x) for other in pairs(z))


gaps = Exercise(
    "21.4",
    "A string kernel that allows a change",
    Matches(
        _gapped,
        lambda: [
            ("GATTA", "GCCTGGT", 2),
            ("ATATAT", "TATAAT", 0),
            ("GATTACAGATTACA", "CATTAGACCAGT", 1),
            ("AAAAAAAC", "CAAAAAAAAAC", 3),
            ("ACG", "ACGTACGT", 4),
            ("banana", "cabana", 1),
        ],
        rule="For each pair of letters, multiply its count in x by its count in z, and add up.",
    ),
    mistakes=[
        Mistake(
            "gap_too_small",
            "This equals the kernel for letters that are `gap` places apart. With `gap` letters "
            "between them, they are further apart than that.",
            partial(_gapped, step=0),
        ),
        Mistake(
            "presence_only",
            "This equals the number of different pairs that the strings share. That is a kernel "
            "too, but here a pair that occurs twice has the feature 2.",
            partial(_gapped, collect=set),
        ),
        Mistake(
            "order_ignored",
            "This equals the kernel in which G..T and T..G are one feature. Here the order of the "
            "two letters matters.",
            partial(_gapped, pair=frozenset),
        ),
    ],
    hints=[
        "In GATTA with a gap of 2, the letter at place 0 is paired with the one at place 3.",
        "A `Counter` can count tuples of two letters, and gives 0 for one that it has not seen.",
    ],
    praise="You chose the features, so the kernel needs no proof.",
)

EXERCISES = [split, describe, laplacian, gaps]
