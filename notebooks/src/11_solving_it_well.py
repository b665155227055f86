# %% [markdown]
# # 11. Solving it well
#
# On paper, training an LS-SVM is finished once we have written down the linear system. On a
# computer, which keeps about 16 digits of each number, it matters how we solve it. One popular way
# is the slowest on offer, and can return a useless model without a word of warning. We will watch
# it fail, find out why, and let the reason lead us to a better method.
#
# **You will be able to**
#
# - tell from $\gamma$ and $n$ how many digits of a solution to trust, and what it will cost;
# - solve the bordered system with one Cholesky factorisation, as the library does;
# - say exactly how the LS-SVM is related to `Ridge` and `KernelRidge`.
#
# **Time:** about 90 minutes with the exercises. **Before this:**
# [lesson 09](09_from_qp_to_linear_system.ipynb), and the weights of
# [lesson 10](10_lssvm_classification.ipynb).

# %%
from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.metrics import r2_score
from sklearn.metrics.pairwise import rbf_kernel

from lssvm_teach.course import confirm, datasets, setup, show_error
from lssvm_teach.course.plots import solving as figures
from lssvm_teach.course.sliders import decades, explore, slider

setup()

# %% [markdown]
# ## Why not just use pinv?
#
# Write $H = K + I/\gamma$. The bordered system (9.8), with its matrix named $A$, is
#
# $$
# A \begin{bmatrix} b \\ \alpha \end{bmatrix} = \begin{bmatrix} 0 \\ y \end{bmatrix},
# \qquad A = \begin{bmatrix} 0 & \mathbf 1^\top \\ \mathbf 1 & H \end{bmatrix}.
# $$
#
# We have been giving it to `np.linalg.solve`, which eliminates one unknown after another, as you
# would by hand. Some implementations multiply by the *pseudo-inverse*, `np.linalg.pinv`, instead.
# It equals the inverse when there is one, and still gives an answer when there is not, so it sounds
# like the safe choice.

# %%
Solution = tuple[np.ndarray, float]  # α and b


def bordered(K: np.ndarray, gamma: float) -> np.ndarray:
    ones = np.ones((len(K), 1))
    return np.block([[0, ones.T], [ones, K + np.eye(len(K)) / gamma]])


def by_pinv(K: np.ndarray, y: np.ndarray, gamma: float) -> Solution:
    solution = np.linalg.pinv(bordered(K, gamma)) @ np.append(0, y)
    return solution[1:], solution[0]


def by_solve(K: np.ndarray, y: np.ndarray, gamma: float) -> Solution:
    solution = np.linalg.solve(bordered(K, gamma), np.append(0, y))
    return solution[1:], solution[0]


# %% [markdown]
# Here is about the easiest task there is: a straight line through a month of daily measurements of
# a growing plant. We fit it twice. First the days are numbered from 1. Then they are numbered as a
# spreadsheet stores dates, in days since 1900. That only slides the data sideways, and $b$ can make
# up for it at no cost. Should the fitted heights change?

# %%
days = np.arange(1.0, 31.0)
height = 20 + 0.5 * days + np.random.default_rng(0).normal(size=30)
numberings = {"Days from 1": days, "Spreadsheet dates": 45_000 + days}

fits = {}
for title, x in numberings.items():
    K, lines = np.outer(x, x), {}  # the linear kernel
    for name, solver in {"pinv": by_pinv, "solve": by_solve}.items():
        alpha, b = solver(K, height, gamma=1)
        lines[name] = K @ alpha + b
        print(f"{title:18} {name:6} R² = {r2_score(height, lines[name]):z.2f}, b = {b:z,.0f}")
    fits[title] = x, lines
figures.trends(height, fits)

# %% [markdown]
# They should not, and with `solve` they do not. But `pinv` has lost the trend. Look at its $b$. The
# right line, followed back to 1900, starts far below zero. `pinv` has returned a line through the
# origin, as if the model had no bias.
#
# To see why, we need one fact about symmetric matrices, which lesson 03 used to test kernels. Such
# a matrix has a full set of perpendicular unit vectors $q_j$, its *eigenvectors*, along which it
# merely stretches: $A q_j = \lambda_j q_j$. The stretch factors $\lambda_j$ are its *eigenvalues*.
# To solve $Az = r$, split $r$ into its parts along the $q_j$, and undo each stretch:
#
# $$z = \sum_j \frac{q_j^\top r}{\lambda_j} \, q_j. \tag{11.1}$$
#
# `pinv` computes this sum, but **leaves out every term whose $\lvert \lambda_j \rvert$ is less than
# $10^{-15}$ of the largest**. It assumes that so small a number is a zero, blurred by rounding.

# %%
A, r = bordered(np.outer(days, days), gamma=1), np.append(0, height)
eigenvalues, q = np.linalg.eigh(A)  # column j of q is q_j
confirm("(11.1) solves the system", q @ (q.T @ r / eigenvalues), np.linalg.solve(A, r))

sizes = {}
for title, x in numberings.items():
    # svd is what pinv calls. For a symmetric matrix it gives q_j and |λ_j|, largest first.
    q, sizes[title], _ = np.linalg.svd(bordered(np.outer(x, x), gamma=1))
print("With dates, the last eigenvector's entries for b, α_1, α_2, ...:", abs(q[:5, -1]))
figures.cut_off(sizes, 1e-15)

# %% [markdown]
# With dates, the kernel's entries are in the billions while the border still holds ones. The
# largest eigenvalue soars, the smallest sinks, and one term falls below the cut. Its eigenvector is
# almost exactly $(1, 0, 0, \dots)$, the direction of $b$. So `pinv` threw away the bias.
#
# Standardising the days would have saved this fit. But a tiny $\gamma$ also makes $H$ huge beside
# the border, and a grid search may well try one. Lesson 09 showed that the model should then be
# flat, at the mean of $y$. We try it on the wave, lifted by 100.

# %%
X, y = datasets.wave(100)
y = y + 100
K = rbf_kernel(X, gamma=1 / (2 * 0.7**2))  # σ = 0.7, in scikit-learn's terms

print(f"The mean of y is {y.mean():.1f}.")
for name, solver in {"pinv": by_pinv, "solve": by_solve}.items():
    alpha, b = solver(K, y, gamma=1e-10)
    print(f"{name} predicts {K[0] @ alpha + b:z.1f}.")

# %% [markdown]
# ## How many digits can I trust?
#
# Equation (11.1) also shows what rounding does to any solver. A small error in $r$ is divided by
# the eigenvalues along with everything else. At worst, the error is divided by the smallest one and
# the true $r$ by the largest. The relative error then grows by their ratio,
#
# $$\kappa = \frac{\max_j \lvert \lambda_j \rvert}{\min_j \lvert \lambda_j \rvert},$$
#
# the *condition number*. As a rule of thumb, a matrix with $\kappa = 10^6$ may cost you 6 of your
# 16 digits.
#
# In our two failures, $A$ had a huge $\kappa$ because $H$ and the border were on different scales.
# Elimination shrugs off much of such a mismatch, so `solve` survived. What about $H$ by itself?
# Start with $K$. Its entries are dot products of features, so for any vector $a$,
#
# $$
# a^\top K a = \sum_i \sum_j a_i a_j \, \varphi(x_i)^\top \varphi(x_j)
# = \Bigl\lVert \sum_i a_i \varphi(x_i) \Bigr\rVert^2 \ge 0.
# $$
#
# Take $a$ to be an eigenvector of $K$, and the left side is its eigenvalue. So no eigenvalue of $K$
# is negative: it is *positive semi-definite*, as in (3.6). And if $Kq = \lambda q$, then
# $Hq = \lambda q + q/\gamma$. The eigenvalues of $H$ are those of $K$, each lifted by $1/\gamma$.
# They are all above zero, and so is $a^\top H a = a^\top K a + \lVert a \rVert^2 / \gamma$ for
# every $a \ne 0$. With zero ruled out, the "semi" goes, and such a matrix is called *positive
# definite*.
#
# The smallest eigenvalue of $H$ is thus at least $1/\gamma$. For the largest, we use the fact that
# the eigenvalues of $K$ add up to its *trace*, $\operatorname{tr} K$, the sum of its diagonal. As
# none is negative, none can exceed that total:
#
# $$
# \kappa(H) \le \frac{\operatorname{tr} K + 1/\gamma}{1/\gamma} = 1 + \gamma \operatorname{tr} K.
# \tag{11.2}
# $$
#
# The RBF kernel has ones on its diagonal, so there the bound is $1 + \gamma n$. Before you move the
# sliders: will a wide kernel or a narrow one come closer to it?


# %%
def draw(gamma: float, sigma: float) -> None:
    K = rbf_kernel(X, gamma=1 / (2 * sigma**2))
    of_K, of_H = np.linalg.eigvalsh(K), np.linalg.eigvalsh(K + np.eye(len(K)) / gamma)
    kappa, bound = of_H.max() / of_H.min(), 1 + gamma * np.trace(K)
    assert kappa <= bound  # (11.2)
    title = f"γ = {gamma:g}, σ = {sigma:g}:  κ = {kappa:,.1f}, and the bound is {bound:,.1f}"
    figures.floor(of_K, of_H, title)


explore(draw, gamma=slider("γ", decades(-3, 9), 1000), sigma=slider("σ", decades(-2, 1), 1))

# %% [markdown]
# A wide one. The rows of $K$ are then nearly alike, so a few eigenvalues take the whole trace and
# the rest plunge into rounding noise. $K$ alone would be hopeless to solve with. But $1/\gamma$
# puts a floor under the eigenvalues: the term that keeps the model from overfitting also keeps the
# arithmetic sound.
#
# ## Eliminating the bias
#
# So $H$ is the well-behaved part, and we would like to work with it alone. The lower rows of the
# system say $\mathbf 1 b + H\alpha = y$. Move $\mathbf 1 b$ to the right, and multiply by $H^{-1}$:
#
# $$\alpha = H^{-1} y - b \, H^{-1} \mathbf 1.$$
#
# We do not need the inverse itself, only two vectors, $\eta$ (eta) and $\zeta$ (zeta), which solve
#
# $$H \eta = \mathbf 1, \qquad H \zeta = y. \tag{11.3}$$
#
# Then $\alpha = \zeta - b\,\eta$. The top row says that the $\alpha_i$ sum to zero, so
# $\mathbf 1^\top \zeta - b \, \mathbf 1^\top \eta = 0$, and
#
# $$b = \frac{\mathbf 1^\top \zeta}{\mathbf 1^\top \eta}, \qquad \alpha = \zeta - b\,\eta.
# \tag{11.4}$$
#
# The division is safe. Since $\mathbf 1 = H\eta$, the denominator is $\eta^\top H \eta$, which is
# above zero for a positive definite $H$.
#
# Two solves sound like twice the work, but they share their matrix. A positive definite matrix can
# be written as $H = R^\top R$, with $R$ zero below its diagonal. This is its *Cholesky
# factorisation*, a kind of square root.

# %%
H = K + np.eye(len(y)) / 10
R = np.linalg.cholesky(H, upper=True)
print(R[:4, :4])
confirm("H = RᵀR", R.T @ R, H)

# %% [markdown]
# A triangular system is easy. One of its equations has a single unknown, the next has just one
# more, and so on. To solve $R^\top R \, \zeta = y$ we do that twice: $R^\top z = y$ gives a vector
# $z$, and then $R\zeta = z$ gives $\zeta$. Finding $R$ takes about $n^3/3$ operations, and each
# right-hand side only $2n^2$ more. SciPy calls the two stages `cho_factor` and `cho_solve`.


# %%
def by_cholesky(K: np.ndarray, y: np.ndarray, gamma: float) -> Solution:
    factor = cho_factor(K + np.eye(len(y)) / gamma)
    eta, zeta = cho_solve(factor, np.ones(len(y))), cho_solve(factor, y)  # (11.3)
    b = zeta.sum() / eta.sum()  # (11.4)
    return zeta - b * eta, b


(alpha, b), (alpha_before, b_before) = by_cholesky(K, y, 10), by_solve(K, y, 10)
confirm("(11.4) gives the bordered system's α", alpha, alpha_before)
confirm("(11.4) gives the bordered system's b", b, b_before)

# %% [markdown]
# Why not factorise $A$ itself, and skip the algebra? Because it is not positive definite. Take
# $a = (1, 0, 0, \dots)$, and $a^\top A a$ is the zero in its corner.

# %%
with show_error(np.linalg.LinAlgError):
    np.linalg.cholesky(bordered(K, gamma=10))

# %% [markdown]
# ## Three solvers, side by side
#
# To measure an error we need the true answer. So we work backwards: choose $\alpha$ and $b$,
# compute the $y$ that they solve, and see whether each solver finds its way back. What does (11.2)
# predict for a large $\gamma$?

# %%
solvers = {"pinv": by_pinv, "solve": by_solve, "Cholesky": by_cholesky}
pattern = np.random.default_rng(0).normal(size=len(y))


def error(solver: Callable, gamma: float) -> float:
    alpha = (pattern - pattern.mean()) * min(gamma, 1)  # sums to zero; small if γ is, as α = γe
    found, _ = solver(K, 3 + K @ alpha + alpha / gamma, gamma)  # b = 3
    return abs(found - alpha).max() / abs(alpha).max()


# %%
gammas = np.logspace(-12, 12, 25)
errors = {name: [error(solver, gamma) for gamma in gammas] for name, solver in solvers.items()}
rule_of_thumb = 1e-16 * (1 + gammas * len(y))
assert errors["pinv"][0] > 0.1 and np.all(errors["Cholesky"] < 100 * rule_of_thumb)
figures.accuracy(gammas, errors, rule_of_thumb)

# %% [markdown]
# On the right, all three lose a digit for each factor of ten in $\gamma$, as the bound warned. That
# loss belongs to the problem: rounding $K$ and $y$ has already blurred the answer. On the left the
# problem is easy, and `solve` and Cholesky are right to nearly every digit. Only `pinv` goes wrong,
# first gradually and then completely.
#
# Cholesky is no more accurate than `solve`, then. Its advantage is the work. Your times will differ
# from the ones on this page.

# %%
from functools import partial
from timeit import repeat

rows = [150, 300, 600, 1200]
seconds = {name: [] for name in solvers}
for n in rows:
    X_big, y_big = datasets.wave(n)
    K_big = rbf_kernel(X_big)
    for name, solver in solvers.items():
        tries = 1 if name == "pinv" else 5  # pinv is too slow to repeat
        times = repeat(partial(solver, K_big, y_big, 10), number=1, repeat=tries)
        seconds[name].append(min(times))
figures.timings(rows, seconds)

# %% [markdown]
# `pinv` is far behind, since it finds every eigenvector to use each of them once. Cholesky does
# half the arithmetic of `solve`, which makes no use of the symmetry. For small matrices, the cost
# of filling and copying them hides some of that gain.
#
# ## How many rows can an LS-SVM handle?
#
# As $n$ grows, all three lines tend to the same slope. Twice the rows means eight times the
# arithmetic, and four times the memory, as $K$ holds $n^2$ numbers of 8 bytes each.

# %%
for n in (1_000, 10_000, 100_000):
    print(f"n = {n:>7,}:  {(n // 1000) ** 3:>9,} × the work,  {8 * n**2 / 1e6:>6,.0f} MB for K")

# %% [markdown]
# Thousands of rows are easy, and tens of thousands need patience and memory. Beyond that we have to
# approximate, as in [lesson 17](17_sparse_large_online.ipynb). The number of features matters far
# less, since it affects only the making of $K$.
#
# ## Is the LS-SVM just kernel ridge regression?
#
# Very nearly, and we can now say exactly where they differ. Begin with the linear kernel,
# $\varphi(x) = x$. Put the constraint of (9.1) into its objective, and multiply by $2/\gamma$,
# which does not move the minimum:
#
# $$\sum_i (y_i - w^\top x_i - b)^2 + \frac{1}{\gamma} \lVert w \rVert^2. \tag{11.5}$$
#
# This is *ridge regression*: least squares, with a penalty on the weights. scikit-learn calls the
# strength of the penalty `alpha`, which has nothing to do with our multipliers.

# %%
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

table, strength = datasets.concrete()
mixes = scale(table)  # standardised
assert mixes.shape == (1005, 8)
alpha, b = by_cholesky(mixes @ mixes.T, strength.to_numpy(), gamma=0.1)
w = mixes.T @ alpha  # (9.3)

ridge = Ridge(alpha=1 / 0.1).fit(mixes, strength)
confirm("(11.5)  the same w as Ridge(alpha=1/γ)", w, ridge.coef_)
confirm("(11.5)  the same b", b, ridge.intercept_)

# %% [markdown]
# `Ridge` had 8 weights to find here, where we solved for 1,005 multipliers. With a linear kernel
# and more rows than features, solving for $w$ is much the cheaper route.
#
# `KernelRidge` is the same objective with a kernel, but with no $b$. Without $b$ there is no
# border, and its coefficients solve $H\zeta = y$. They are our $\zeta$, before the correction
# (11.4). Recall that our wave lies near 100. What will each model predict, far from the data?

# %%
from sklearn.kernel_ridge import KernelRidge

Z = np.linspace(-6, 6, 300)[:, None]
K_new = rbf_kernel(Z, X, gamma=1 / (2 * 0.7**2))
alpha, b = by_cholesky(K, y, gamma=10)

kernel_ridge = KernelRidge(alpha=1 / 10, kernel="precomputed").fit(K, y)
confirm("KernelRidge's coefficients are ζ", kernel_ridge.dual_coef_, np.linalg.solve(H, y))
predictions = {"LS-SVM": K_new @ alpha + b, "KernelRidge": kernel_ridge.predict(K_new)}
figures.far_from_the_data(X, y, Z, predictions)

# %% [markdown]
# The LS-SVM settles at $b$. `KernelRidge` has to build the level of 100 out of bells, so it falls
# to zero beyond their reach.
#
# The usual advice is to subtract the mean $\bar y$ from the targets. That helps a great deal, but
# it is only half of the exact answer. Let $P = I - \mathbf 1 \mathbf 1^\top / n$, the matrix that
# subtracts a vector's mean from it (no relation to Part I's primal objective). Multiply
# $\mathbf 1 b + K\alpha + \alpha/\gamma = y$ by $P$:
#
# $$P \mathbf 1 \, b + P K \alpha + P\alpha / \gamma = P y.$$
#
# The first term vanishes, as $P\mathbf 1 = 0$. The $\alpha_i$ have mean zero already, so
# $P\alpha = \alpha$. We use that both ways, removing a $P$ from the third term and adding one to
# the second:
#
# $$(PKP + I/\gamma)\, \alpha = Py. \tag{11.6}$$
#
# This is kernel ridge regression with **both the targets and the kernel centred**. $PKP$ is the
# kernel matrix that we would get by subtracting the mean of the $\varphi(x_i)$ from each of them.
# scikit-learn's `KernelCenterer` computes it, and centres the kernel of new points to match.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KernelCenterer

P = np.eye(len(y)) - 1 / len(y)
confirm("(11.6)", (P @ K @ P + np.eye(len(y)) / 10) @ alpha, P @ y)

only_y = KernelRidge(alpha=1 / 10, kernel="precomputed")
both = make_pipeline(KernelCenterer(), KernelRidge(alpha=1 / 10, kernel="precomputed"))
for name, model in {"y": only_y, "y and K": both}.items():
    predicted = model.fit(K, y - y.mean()).predict(K_new) + y.mean()
    print(f"Centring {name}: largest difference {abs(predicted - predictions['LS-SVM']).max():.6f}")

# %% [markdown]
# ### Aside: Gaussian processes
#
# You can skip this aside and the next. A *Gaussian process* treats $f$ as a random function, with
# $K(x, z)$ as the covariance of its values at $x$ and $z$. If the readings have noise of variance
# $1/\gamma$, its best guess at $f$ is exactly kernel ridge regression. Adding a large constant to
# the kernel says that the overall level could be anything. That is a bias with almost no price on
# it, so the guess should approach the LS-SVM as the constant grows.

# %%
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

for constant in (1, 100, 10_000):
    kernel = RBF(0.7) + ConstantKernel(constant)
    process = GaussianProcessRegressor(kernel, alpha=1 / 10, optimizer=None).fit(X, y)
    gap = abs(process.predict(Z) - predictions["LS-SVM"]).max()
    print(f"constant = {constant:>6,}: largest difference {gap:.3f}")

# %% [markdown]
# ### Aside: kernel PCA
#
# An eigenvector $q_j$ of $PKP$ has an entry for each row, so it is a pattern of values over the
# training points. Those with large eigenvalues $\lambda_j$ are the patterns that the kernel draws
# most easily, and finding them is called *kernel principal component analysis*. The matrix of
# (11.6) has the same eigenvectors, with the eigenvalues $\lambda_j + 1/\gamma$. So by (11.1),
#
# $$\alpha = \sum_j \frac{q_j^\top Py}{\lambda_j + 1/\gamma} \, q_j.$$
#
# The fitted values $\hat y = K\alpha + \mathbf 1 b$ have mean $\bar y$, as the errors sum to zero.
# So $\hat y - \bar y \mathbf 1 = P\hat y = PK\alpha = PKP\alpha$, by $P\mathbf 1 = 0$ and
# $P\alpha = \alpha$ again. And $PKP$ multiplies each $q_j$ by $\lambda_j$:
#
# $$
# \hat y - \bar y \mathbf 1
# = \sum_j \frac{\lambda_j}{\lambda_j + 1/\gamma} \, (q_j^\top Py) \, q_j. \tag{11.7}
# $$
#
# So the LS-SVM is a filter. It keeps the patterns with $\lambda_j$ well above $1/\gamma$, and fades
# out those below.

# %%
from sklearn.decomposition import KernelPCA

pca = KernelPCA(kernel="precomputed").fit(K)
q, kept = pca.eigenvectors_, pca.eigenvalues_ / (pca.eigenvalues_ + 1 / 10)
confirm("(11.7)", y.mean() + q @ (kept * (q.T @ P @ y)), K @ alpha + b)
print("Share kept of each pattern:", kept[:14].round(2))

# %% [markdown]
# ## Reading the library
#
# You now know enough to read the two functions at the heart of `LSSVMRegression` and
# `LSSVMClassifier`. Look for (11.3) in the first, and (11.4) in the second.

# %%
import inspect

from lssvm_teach import system

print(inspect.getsource(system.solve_dual))
print(inspect.getsource(system.eliminate_bias))

# %% [markdown]
# Read `Symmetric` as "a symmetric matrix", and `'` as a transpose. `solve_ridged` does the Cholesky
# factorisation and the triangular solves, and returns $\eta$ and $\zeta$ as the columns of one
# array. `eliminate_bias` then matches the last two lines of `by_cholesky`. Three things are new.
#
# **Many targets.** `Y` has a column for each target or class. They go into one solve, side by side
# with the column of ones.
#
# **The mean comes out first.** Adding a constant to $y$ moves only $b$. If the targets were all
# near a million, $\zeta$ and $b\,\eta$ would be huge and nearly equal, and subtracting them would
# waste digits.
#
# **Weights.** By (10.10), a weight $v_i$ puts $1/(\gamma v_i)$ on the diagonal, which fails for a
# weight of zero. Let $S$ be the diagonal matrix with entries $\sqrt{v_i}$. Then
# $H = K + S^{-1} S^{-1} / \gamma$, and we can take one $S^{-1}$ out on each side:
# $H = S^{-1} (SKS + I/\gamma) \, S^{-1}$. The inverse of a product is the product of the inverses,
# in reverse order:
#
# $$H^{-1} = S \, (SKS + I/\gamma)^{-1} S. \tag{11.8}$$
#
# Nothing on the right divides by a weight.

# %%
v = np.random.default_rng(0).uniform(0.5, 2, size=len(y))
S, identity = np.diag(np.sqrt(v)), np.eye(len(y))
H_weighted = K + np.diag(1 / (10 * v))
confirm("(11.8)", S @ np.linalg.inv(S @ K @ S + identity / 10) @ S, np.linalg.inv(H_weighted))

alphas, biases = system.solve_dual(K, y[:, None], gamma=10, v=np.ones(len(y)))
confirm("with weights of 1, the library finds our α", alphas[:, 0], alpha)
confirm("and our b", biases[0], b)

# %% [markdown]
# ### Beyond a plain Cholesky
#
# The method of `by_cholesky` is all that your own estimator will need. The library finds the same
# model, but goes to more trouble, each time for a reason that you have met in this lesson.
#
# - **Memory runs out first.** So, unless the table is small, it does not store $K$ for its built-in
#   kernels. It computes a block of entries at a time, straight into the half of $H$ that the
#   factorisation needs, and then overwrites that half with the factor. If even this will not fit,
#   it says so before it starts.
# - **The $n^3$ work dominates a large fit.** With thousands of rows, if (11.2) says that it is
#   safe, the library factorises with 7-digit numbers (`float32`), which are faster and half the
#   size. It then measures in full precision what the equations still miss by, and solves for a
#   correction with the same factor. A few rounds of this *iterative refinement* restore the lost
#   digits.
# - **Sometimes $w$ is the smaller unknown.** The linear and polynomial kernels have a finite
#   $\varphi$. If there are far more rows than $\varphi(x)$ has entries, `solve_primal` minimises
#   (11.5) over $w$, with $\varphi(x_i)$ in place of $x_i$.
# - **Not every $H$ is positive definite.** A kernel that you supply may not be a dot product of
#   features. If Cholesky then fails, `solve_bordered` solves the bordered system as it stands.
# - **A wrong answer should not be silent.** With the RBF kernel and a moderate $\gamma n$, (11.2)
#   guarantees enough digits, and one solve is all that it does. Otherwise it estimates how much
#   rounding has affected the predictions. If that is too much, it tries the other solvers that suit
#   the kernel, and merges repeated rows, which give $K$ eigenvalues of zero. If nothing is accurate
#   enough, it raises an error that says what to change.

# %% [markdown]
# ## Recap
#
# - `pinv` drops the smallest eigenvalues, and the bias can go with them. It is also the slowest.
# - $H = K + I/\gamma$ is positive definite, with a condition number of at most
#   $1 + \gamma \operatorname{tr} K$.
# - Factorise $H$ once, solve for $\mathbf 1$ and for $y$, and combine the two by (11.4).
# - Time grows as $n^3$, and memory as $n^2$.
# - The linear LS-SVM is `Ridge(alpha=1/γ)`. With any kernel it is `KernelRidge`, provided that both
#   the kernel and the targets are centred.
#
# ## Test yourself
#
# **1.** You fit 10,000 rows with the RBF kernel and $\gamma = 10^6$. How many digits of $\alpha$
# can you count on? (a) All 16. (b) About 6. (c) It depends too much on $\sigma$ to say.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). By (11.2), $\kappa$ is at most about $10^{10}$, which may cost 10 of the 16 digits. Option
# (a) would need a $\kappa$ near 1. As for (c), a narrow kernel may leave you more digits, but the
# trace is $n$ whatever $\sigma$ is, so the bound holds for every width.
#
# </details>
#
# **2.** You have fitted a model and kept its Cholesky factor. Which of these can reuse it? (a) New
# targets for the same inputs. (b) A new $\gamma$. (c) A new $\sigma$.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (a). The targets appear only on the right-hand side of (11.3), so they cost one more pair of
# triangular solves. That is why many targets, or many classes, are cheap. Option (b) changes the
# diagonal of $H$, and (c) changes everything off it. Either needs a new factor.
#
# </details>
#
# **3.** A fit on 5,000 rows takes one second, and its kernel matrix 200 MB. What should you expect
# for 50,000 rows? (a) 10 seconds and 2 GB. (b) 100 seconds and 20 GB. (c) Up to 1,000 seconds, and
# 20 GB.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). Ten times the rows is $10^3$ times the arithmetic of the factorisation, and $10^2$ times the
# entries. Option (a) assumes that both grow in step with $n$. Option (b) has the memory right, but
# counts only the time to fill the matrix, and not the time to factorise it.
#
# </details>
#
# **Now do the [exercises](../exercises/11_solving_it_well.ipynb).** The mathematics is complete.
# In [lesson 12](12_first_estimator.ipynb) we start to turn it into a scikit-learn estimator.
