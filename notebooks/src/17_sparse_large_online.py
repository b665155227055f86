# %% [markdown]
# # 17. Sparse, large and online
#
# The LS-SVM keeps every training row, and that hurts in three ways. The model may be too bulky to
# use, as each prediction visits every row. It may be too big to fit: for a million rows, $K$ would
# take eight terabytes. And it may be out of date, if new rows arrive faster than we can refit.
# Each trouble has its own cure, and each cure is a few lines of linear algebra.
#
# **You will be able to**
#
# - prune a fitted model, and say what that costs in accuracy;
# - derive the fixed-size LS-SVM, and fit it to more rows than memory can hold;
# - add and remove a row exactly, and follow a target that changes with time.
#
# **Time:** about two hours with the exercises. The heading "How do I add a row without refitting?"
# is a good place for a break. **Before this:** [lesson 03](03_kernels.ipynb),
# [lesson 11](11_solving_it_well.ipynb), and the leave-one-out residuals of
# [lesson 15](15_tuning_without_refitting.ipynb).

# %%
import numpy as np
from sklearn.metrics import root_mean_squared_error
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR

from lssvm_teach import FixedSizeLSSVMRegression, LSSVMRegression, OnlineLSSVMRegression, prune
from lssvm_teach.course import confirm, datasets, setup, show_error
from lssvm_teach.course.plots import scaling as figures
from lssvm_teach.course.sliders import explore, slider

setup()

# %% [markdown]
# We try each idea first on the wave, with the RBF kernel. As in lesson 11,
# $A$ is the matrix of the bordered system (9.8), with $H = K + I/\gamma$ inside its border.

# %%
X, y = datasets.wave(100)
gamma, sigma = 10.0, 0.7
exact = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y)


def kernel(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    return rbf_kernel(X, Z, gamma=1 / (2 * sigma**2))


def bordered(X: np.ndarray, gamma: float = gamma) -> np.ndarray:
    ones = np.ones((len(X), 1))
    return np.block([[0, ones.T], [ones, kernel(X, X) + np.eye(len(X)) / gamma]])


# %% [markdown]
# ## Can an LS-SVM be sparse?
#
# No $\alpha_i$ is zero, but some are small. So drop the row with the smallest
# $\lvert \alpha_i \rvert$, refit, and repeat. This is *pruning*, as Suykens, Lukas and Vandewalle
# proposed it in 2000.
#
# There is a flaw in that rule. By (9.5), $\alpha_i = \gamma e_i$, so it drops the row that is
# fitted best. But the curve may pass close to a row only *because* the row is there. What we want
# to know is the error once it has gone. That is the leave-one-out residual (15.2),
# $\alpha_i / M_{ii}$, where $M$ is the matrix that turns any targets into their multipliers,
# $\alpha = My$. Since $A^{-1}$ turns $(0, y)$ into $(b, \alpha)$, $M$ is just $A^{-1}$ without its
# first row and column.
#
# We prune from 100 rows to 12 by each rule. Which kind of row will survive: those near the curve,
# or those far from it?


# %%
def prune_to(size: int, leave_one_out: bool) -> np.ndarray:
    kept = np.arange(len(y))
    while len(kept) > size:
        M = np.linalg.inv(bordered(X[kept]))[1:, 1:]
        alpha = M @ y[kept]
        usefulness = abs(alpha / np.diag(M)) if leave_one_out else abs(alpha)
        kept = np.delete(kept, usefulness.argmin())
    return kept


# %%
models = {}
for name, leave_one_out in {"α": False, "leave-one-out residual": True}.items():
    kept = prune_to(12, leave_one_out)
    small = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X[kept], y[kept])
    models[f"Dropping the smallest {name}"] = kept, small.predict
    assert abs(y - exact.predict(X))[kept].mean() > abs(y - exact.predict(X)).mean()
figures.pruned(X, y, exact.predict, models)

# %% [markdown]
# Those far from it. The first rule is left with the noisiest readings, in pairs that pull against
# each other, and it has emptied the whole valley on the left. The second does much better, as it
# spares a row that has no neighbours to stand in for it.
#
# Both rules share a deeper weakness. A dropped row used to do two jobs. It carried a bell, which
# made the model bulky. It also told us where the curve should go, which cost nothing at prediction
# time. We wanted to be rid of the first, and threw away the second with it.
#
# ## Few bells, all of the data
#
# So let us keep all $n$ errors in the objective (9.1), and limit only the bells. Choose $m$ inputs
# $u_1, \dots, u_m$ (no relation to the $u$ of lesson 16), the *prototypes*, such as a random
# sample of the rows. By (9.3), the exact $w$ is a combination of all the $\varphi(x_i)$. We allow
# only combinations of the prototypes':
#
# $$
# w = \sum_{l=1}^m \beta_l \, \varphi(u_l), \qquad\text{so that}\qquad
# f(x) = \sum_{l=1}^m \beta_l K(u_l, x) + b. \tag{17.1}
# $$
#
# However long $\varphi$ is, these $w$ fill a space of at most $m$ dimensions. If we had axes for
# that space, we could write $w$ down as $m$ numbers, and solve for it directly. The $\varphi(u_l)$
# themselves make poor axes, as neighbouring prototypes point nearly the same way. We want axes that
# are perpendicular and of length 1.
#
# ### The Nyström map
#
# Let $K_U$ be the $m \times m$ kernel matrix of the prototypes. As in lesson 11, it has
# perpendicular unit eigenvectors $q_j$, with $K_U q_j = \lambda_j q_j$. Use each one as a recipe
# for mixing the prototypes, with its entry $l$, written $q_{lj}$, as the amount of $\varphi(u_l)$:
#
# $$\psi_j = \frac{1}{\sqrt{\lambda_j}} \sum_l q_{lj} \, \varphi(u_l). \tag{17.2}$$
#
# These $\psi_j$ (psi) are the axes that we want. Take the dot product of two of them:
#
# $$
# \psi_j^\top \psi_{j'}
# = \frac{\sum_l \sum_{l'} q_{lj} \, q_{l'j'} \, K(u_l, u_{l'})}{\sqrt{\lambda_j \lambda_{j'}}}
# = \frac{q_j^\top K_U \, q_{j'}}{\sqrt{\lambda_j \lambda_{j'}}}
# = \frac{\lambda_{j'} \; q_j^\top q_{j'}}{\sqrt{\lambda_j \lambda_{j'}}}.
# $$
#
# That is 0 if $j \ne j'$, and 1 if $j = j'$. The same steps show that the sum in (17.2) has the
# squared length $\lambda_j$. So if $\lambda_j$ is zero, as when a prototype is repeated, that mix
# is the zero vector. We leave it out, and lose nothing.
#
# We cannot compute $\psi_j$. But the coordinate of any $\varphi(x)$ along it is a dot product, so
# the kernel can give it. With $k(x)$ for the vector of the $m$ values $K(u_l, x)$,
#
# $$
# \hat\varphi_j(x) = \psi_j^\top \varphi(x)
# = \frac{1}{\sqrt{\lambda_j}} \sum_l q_{lj} \, K(u_l, x)
# = \frac{q_j^\top k(x)}{\sqrt{\lambda_j}}. \tag{17.3}
# $$
#
# These coordinates make a short feature vector $\hat\varphi(x)$, the *Nyström map*. It is the
# shadow of $\varphi(x)$ on the prototypes' space. Its dot products are a kernel of their own. If no
# $\lambda_j$ is zero, (11.1) says that $\sum_j q_j q_j^\top / \lambda_j$ is $K_U^{-1}$, and so
#
# $$
# \hat\varphi(x)^\top \hat\varphi(z)
# = \sum_j \frac{k(x)^\top q_j \; q_j^\top k(z)}{\lambda_j}
# = k(x)^\top K_U^{-1} \, k(z). \tag{17.4}
# $$
#
# If $z$ is prototype $l$, then $k(z)$ is column $l$ of $K_U$. Multiplying by $K_U^{-1}$ turns that
# into column $l$ of $I$, which picks out $K(u_l, x)$. So the new kernel equals the true one
# whenever either of its two inputs is a prototype.


# %%
def axes_from(U: np.ndarray) -> np.ndarray:
    """Column j is q_j / √λ_j, the recipe (17.2) for ψ_j."""
    eigenvalues, q = np.linalg.eigh(kernel(U, U))
    useful = eigenvalues > 1e-12 * eigenvalues.max()  # the others are zero, blurred by rounding
    return q[:, useful] / np.sqrt(eigenvalues[useful])


def features(X: np.ndarray, U: np.ndarray) -> np.ndarray:
    return kernel(X, U) @ axes_from(U)  # (17.3)


# %%
from sklearn.kernel_approximation import Nystroem

U = np.linspace(-3, 3, 8)[:, None]
T, Phi = axes_from(U), features(X, U)
confirm("(17.2)  the axes are perpendicular, of length 1", T.T @ kernel(U, U) @ T, np.eye(8))
confirm("(17.4)", Phi @ Phi.T, kernel(X, U) @ np.linalg.solve(kernel(U, U), kernel(U, X)))
confirm("the kernel is exact at the prototypes", Phi @ features(U, U).T, kernel(X, U))

theirs = Nystroem(gamma=1 / (2 * sigma**2), n_components=8).fit(U).transform(X)
confirm("scikit-learn's Nystroem has the same dot products", theirs @ theirs.T, Phi @ Phi.T)

# %% [markdown]
# ### The normal equations
#
# Write $w$ on the new axes, as $w = \sum_j \theta_j \psi_j$. They are perpendicular and of length
# 1, so $\lVert w \rVert^2 = \lVert \theta \rVert^2$. And by (17.3),
# $w^\top \varphi(x) = \sum_j \theta_j \, \psi_j^\top \varphi(x) = \theta^\top \hat\varphi(x)$.
# Problem (9.1) becomes
#
# $$
# \min_{\theta,\,b}\; \tfrac12 \lVert \theta \rVert^2 + \frac{\gamma}{2} \sum_i e_i^2,
# \qquad \text{where } e_i = y_i - b - \theta^\top \hat\varphi(x_i). \tag{17.5}
# $$
#
# This is the *fixed-size* LS-SVM. It is ridge regression (11.5) on $m$ features, and needs no
# multipliers. The derivative of $e_i$ is $-1$ with respect to $b$, and $-\hat\varphi(x_i)$ with
# respect to $\theta$. So the derivatives of the objective vanish when
#
# $$
# -\gamma \sum_i e_i = 0 \qquad\text{and}\qquad \theta - \gamma \sum_i e_i \, \hat\varphi(x_i) = 0.
# $$
#
# Let $\Phi$ be the matrix whose row $i$ is $\hat\varphi(x_i)$, and put a column of ones in front
# of it: $F = [\mathbf 1 \;\; \Phi]$. Then the two sums are the two parts of $F^\top e$. Divide both
# conditions by $\gamma$, and stack them:
#
# $$
# F^\top e = \begin{bmatrix} 0 \\ \theta / \gamma \end{bmatrix}
# = \frac{1}{\gamma} J \begin{bmatrix} b \\ \theta \end{bmatrix}.
# $$
#
# Here $J$ is the identity matrix with **a zero in its top-left corner**, because the objective puts
# no price on $b$. Now put in $e = y - F \begin{bmatrix} b \\ \theta \end{bmatrix}$, and move the
# unknowns to one side:
#
# $$
# \bigl( F^\top F + J/\gamma \bigr) \begin{bmatrix} b \\ \theta \end{bmatrix} = F^\top y.
# \tag{17.6}
# $$
#
# These are the *normal equations*, the usual name for the linear system of a least-squares fit.
# There are $m + 1$ of them, whatever $n$ may be.


# %%
def sums(X: np.ndarray, y: np.ndarray, U: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    F = np.column_stack([np.ones(len(y)), features(X, U)])
    return F.T @ F, F.T @ y


def solve_normal(FtF: np.ndarray, Fty: np.ndarray) -> tuple[np.ndarray, float]:
    J = np.eye(len(Fty))
    J[0, 0] = 0
    solution = np.linalg.solve(FtF + J / gamma, Fty)  # (17.6)
    return solution[1:], solution[0]


# %% [markdown]
# We can test this in three ways. It should agree with `Ridge`. Putting (17.2) into
# $w = \sum_j \theta_j \psi_j$ gives $\beta = \sum_j \theta_j q_j / \sqrt{\lambda_j}$, and with
# those heights the $m$ bells of (17.1) should predict as $\theta$ does. And if every row is a
# prototype we have forbidden nothing, so the exact model should come back.

# %%
from sklearn.linear_model import Ridge

theta, b = solve_normal(*sums(X, y, U))
ridge = Ridge(alpha=1 / gamma).fit(Phi, y)
confirm("(17.6) gives Ridge's weights and bias", [*theta, b], [*ridge.coef_, ridge.intercept_])
confirm("(17.1)  8 bells predict the same", kernel(X, U) @ (T @ theta) + b, Phi @ theta + b)

theta, b = solve_normal(*sums(X, y, U=X))
confirm("with m = n, the exact model", features(X, X) @ theta + b, exact.predict(X), tolerance=1e-7)

# %% [markdown]
# How many evenly spaced prototypes does the wave need, before you cannot tell the fit from the
# exact one? Its 100 rows span a range of 6, and $\sigma = 0.7$. Guess, then move the slider. The
# left panel shows how well (17.4) imitates one bell, $K(x, 0)$.


# %%
def draw(m: int) -> None:
    U, origin = np.linspace(-3, 3, m)[:, None], np.zeros((1, 1))
    theta, b = solve_normal(*sums(X, y, U))
    bells = (lambda Z: kernel(Z, origin), lambda Z: features(Z, U) @ features(origin, U).T)
    figures.bell_and_fit(X, y, U, bells, (exact.predict, lambda Z: features(Z, U) @ theta + b))


ten = np.linspace(-3, 3, 10)[:, None]
theta, b = solve_normal(*sums(X, y, ten))
assert abs(features(X, ten) @ theta + b - exact.predict(X)).max() < 0.02
explore(draw, m=slider("prototypes", range(2, 21), 6))

# %% [markdown]
# About ten. With six, the prototypes are too far apart to build a bell in the gap between them,
# and the fit cannot reach the peak. Once they are about $\sigma$ apart, there is little left to
# miss. So $m$ depends on how many bells it takes to cover the inputs, and not on how many rows
# there are. A narrower kernel needs more prototypes, and so do inputs that spread in more
# directions.
#
# ## How small can the model be?
#
# Time for real data. We predict a power plant's output from four readings, such as the air's
# temperature, taken over 9,527 hours. We keep the last 1,527 for testing, and begin by training on
# just 1,000. The score is the root mean squared error (RMSE), in megawatts.

# %%
table, output = datasets.power_plant()
hours = ((table - table[:8000].mean()) / table[:8000].std()).to_numpy()
power = output.to_numpy()
assert hours.shape == (9527, 4)
train, test = (hours[:1000], power[:1000]), (hours[8000:], power[8000:])
settings = {"gamma": 10, "sigma": 1}


def size_and_error(model: LSSVMRegression | SVR) -> tuple[int, float]:
    return len(model.support_vectors_), root_mean_squared_error(test[1], model.predict(test[0]))


full = LSSVMRegression(**settings).fit(*train)
print("The exact model: {:,} points, RMSE {:.1f} MW".format(*size_and_error(full)))

# %% [markdown]
# Four methods will compete to shrink it, all with the same kernel ($\gamma_{\text{sk}} = 0.5$). The
# first two are the original pruning rule, dropping a fifth of the rows in each round, and `SVR`,
# which gets sparser as we widen its tube.

# %%
kept, by_alpha = np.arange(1000), []
while len(kept) >= 10:
    model = LSSVMRegression(**settings).fit(hours[kept], power[kept])
    by_alpha.append(size_and_error(model))
    kept = kept[np.argsort(abs(model.dual_coef_[0]))[len(kept) // 5 :]]

tubes = [SVR(C=30, gamma=0.5, epsilon=epsilon) for epsilon in (0.1, 2, 4, 6, 8, 10, 12, 15, 20)]
by_svr = [size_and_error(svr.fit(*train)) for svr in tubes]

# %% [markdown]
# The other two come from the library. `FixedSizeLSSVMRegression` solves (17.6). It places its
# prototypes at the middle rows of clusters, found by *k-means*, and never looks at $y$ to do so.
#
# `prune` joins our two ideas. It starts with every row as a prototype (or with a large sample, if
# there are thousands). Then, in rounds, it drops the prototypes whose loss raises the objective
# (17.5) least. A dropped row gives up its bell, but its error still counts. Given some held-out
# rows, `prune` records its score after each round. Here we fix the final size, with `n_support`,
# so those scores decide nothing and the test rows will do. Which of the four will do best with 30
# points?

# %%
fixed = [FixedSizeLSSVMRegression(**settings, n_prototypes=m) for m in (10, 20, 40, 80, 160, 320)]
by_fixed_size = [size_and_error(model.fit(*train)) for model in fixed]

scoring = "neg_root_mean_squared_error"  # scikit-learn's scores are "higher is better"
smallest = prune(full, *train, n_support=10, validation=test, scoring=scoring)
by_prune = list(zip(smallest.pruning_sizes_, -smallest.pruning_scores_))

# %%
curves = {
    "prune": by_prune,
    "fixed-size": by_fixed_size,
    "SVR": by_svr,
    "dropping the smallest α": by_alpha,
}
level = size_and_error(full)[1]
needed = [min(size for size, error in c if error < 1.05 * level) for c in curves.values()]
assert needed[0] < 50 < min(needed[1:3]) and max(needed[1:3]) < 400 < needed[3]
figures.size_and_error(curves, level, top=10)

# %% [markdown]
# `prune`, by a distance. With fewer than 50 points it is within 5% of the exact model's error,
# where the original rule needs more than 400. Fixed-size and `SVR` lie between them. `prune` beats
# fixed-size because it uses the targets to choose its bells. But it starts from a full fit, so it
# cannot help when the full fit is the trouble.
#
# In practice you say how much accuracy you can spare, and let `prune` find the size. That is a
# choice made from data, so it needs validation rows of its own, and not the test rows.

# %%
validation = hours[1000:2000], power[1000:2000]
small = prune(full, *train, tolerance=0.1, validation=validation, scoring=scoring)  # 0.1 MW
assert len(small.support_vectors_) < 100
print(f"Pruned to under a tenth of its size: RMSE {size_and_error(small)[1]:.1f} MW")

large = FixedSizeLSSVMRegression(**settings, n_prototypes=300).fit(hours[:8000], power[:8000])
print("Fixed-size on 8,000 rows: {} points, RMSE {:.1f} MW".format(*size_and_error(large)))

# %% [markdown]
# The second line shows what fixed-size is really for. It can afford all 8,000 training rows, and so
# it is both smaller and more accurate than the exact model of 1,000. **An approximate model of all
# your data often beats an exact model of some of it.**
#
# So far we have set $\gamma$ and $\sigma$ by hand. Give lesson 15's `LSSVMRegressionCV` an
# `n_prototypes`, and it tunes them on a sample of the rows, and then fits a fixed-size model to
# every row. It needs no scaling, and still gives lesson 16's intervals. `LSSVMClassifierCV` takes
# the same parameter.

# %%
from lssvm_teach import LSSVMRegressionCV

tuned = LSSVMRegressionCV(n_prototypes=300).fit(table[:8000], power[:8000])
error = root_mean_squared_error(power[8000:], tuned.predict(table[8000:]))
assert len(tuned.support_vectors_) <= 300 and error < 1.02 * size_and_error(large)[1]
print(f"Self-tuned on 8,000 rows: RMSE {error:.1f} MW")

# %% [markdown]
# From the raw table, it does as well as the settings that we chose.
#
# Classification is regression on $\pm 1$ ([lesson 10](10_lssvm_classification.ipynb)), so the same
# method draws a curved boundary through more rows than `SVC` could take. We give it 200,000 points
# of the moons, and `SVC` a sample of 5,000.

# %%
from sklearn.svm import SVC

from lssvm_teach import FixedSizeLSSVMClassifier

points, labels = datasets.moons(200_000)
classifiers = [
    SVC(gamma=2).fit(*datasets.moons(5000)),
    FixedSizeLSSVMClassifier(sigma=0.5, n_prototypes=50).fit(points, labels),
]
for classifier in classifiers:
    kept, score = len(classifier.support_vectors_), classifier.score(*datasets.moons(5000, seed=1))
    print(f"{type(classifier).__name__:25} about {round(kept, -1):4} bells, accuracy {score:.2f}")

# %% [markdown]
# The classes overlap, so the extra rows add nothing to the accuracy here. But `SVC` keeps a fixed
# share of its rows, here about a fifth, while the fixed-size model needs 50 bells however many
# there are.
#
# ## What if my data does not fit in memory?
#
# $F$ has $n$ rows, so it can still be huge. But (17.6) does not ask for $F$. An entry of $F^\top F$
# is a sum over the rows, $\sum_i F_{ij} F_{il}$, and so is an entry of $F^\top y$. We may add up a
# sum in any groups we like. Cut the rows into blocks $F_1, F_2, \dots$, with the targets
# $y_{(1)}, y_{(2)}, \dots$, and
#
# $$
# F^\top F = F_1^\top F_1 + F_2^\top F_2 + \cdots, \qquad
# F^\top y = F_1^\top y_{(1)} + F_2^\top y_{(2)} + \cdots. \tag{17.7}
# $$
#
# So we can read a block, add it to two running totals, and let it go. This is called fitting *out
# of core*, after an old word for memory. It approximates nothing further. The penalty $J/\gamma$
# goes in once, at the end.

# %%
FtF, Fty = np.zeros((9, 9)), np.zeros(9)
for start in range(0, len(y), 30):
    more_FtF, more_Fty = sums(X[start : start + 30], y[start : start + 30], U)
    FtF, Fty = FtF + more_FtF, Fty + more_Fty

theta, b = solve_normal(FtF, Fty)
confirm("(17.7)  four blocks give the same model", [*theta, b], [*ridge.coef_, ridge.intercept_])

# %% [markdown]
# Each row costs about $m^2$ operations, so the time grows in step with $n$. The totals take about
# $m^2$ numbers, so their memory does not grow at all.
#
# The library always works in blocks. So we can hand it a *memory-mapped* array, which stays on disk
# and is read only as its parts are needed. Here are the million rows whose $K$ would take eight
# terabytes. `tracemalloc` reports the most memory that the fit allocated at any one time.

# %%
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

folder = TemporaryDirectory(ignore_cleanup_errors=True)
paths = [Path(folder.name) / name for name in ("X.npy", "y.npy")]
for path, array in zip(paths, datasets.wave(1_000_000)):
    np.save(path, array)
X_disk, y_disk = (np.load(path, mmap_mode="r") for path in paths)

# %% tags=["nbval-ignore-output"]
tracemalloc.start()
big = FixedSizeLSSVMRegression(gamma=gamma, sigma=sigma, n_prototypes=20).fit(X_disk, y_disk)
peak, whole_F = tracemalloc.get_traced_memory()[1], 8 * 1_000_000 * 21
tracemalloc.stop()

assert peak < whole_F / 4
print(f"The fit used {peak / 1e6:.0f} MB. F alone would take {whole_F / 1e6:.0f} MB.")
confirm("it finds the true wave, to 0.01", big.predict(X) - datasets.true_wave(X), 0, 0.01)

# %% [markdown]
# That is more than the totals need, as `fit` also makes a few numbers for each row, such as its
# weight. If even that is too much, or if the rows come in batches, say from a database or from
# `pd.read_csv(..., chunksize=...)`, give each batch to `partial_fit`. It adds to the totals, where
# `fit` would start them afresh. We feed it 600 readings of the wave in six batches, sorted by $x$.
# A sum does not depend on the order of its terms. So can the order of the rows matter?

# %%
X_all, y_all = datasets.wave(600)
in_order = FixedSizeLSSVMRegression(gamma=gamma, sigma=sigma, n_prototypes=12)
with show_error(ValueError):
    for batch in np.split(np.arange(600), 6):
        in_order.partial_fit(X_all[batch], y_all[batch])

# %% [markdown]
# It can. The totals can be added up only if every block uses the same features, so the prototypes
# are fixed by the first batch. Here that batch covers only the far left. Far from every prototype,
# $\hat\varphi(x)$ is nearly zero, and the model is flat whatever the rows there say. When too
# many rows lie that far out, the library refuses the batch, and keeps the model that it had. We
# follow its advice: a random sample first, and then the other rows, still sorted.

# %%
sample = np.random.default_rng(0).choice(600, size=100, replace=False)
sampled = FixedSizeLSSVMRegression(gamma=gamma, sigma=sigma, n_prototypes=12)
sampled.fit(X_all[sample], y_all[sample])
for batch in np.split(np.delete(np.arange(600), sample), 5):
    sampled.partial_fit(X_all[batch], y_all[batch])

assert in_order.support_vectors_.max() < -1.5
assert abs(sampled.predict(X) - datasets.true_wave(X)).max() < 0.1
streams = {"Sorted, until it was refused": in_order, "A random sample first": sampled}
figures.prototypes(X_all, y_all, {k: (m.support_vectors_, m.predict) for k, m in streams.items()})

# %% [markdown]
# Now the prototypes cover the inputs, and the order of the later rows does not matter. **Make the
# first batch typical of the whole.** It also fixes $\sigma$, if you leave that to be worked out
# from the data.
#
# ### Can I use several cores, or a cluster?
#
# No term of (17.7) depends on another, so different workers can compute them. Each needs the
# prototypes and its own rows, and sends back only its totals. `n_jobs` sets the number of workers.

# %%
shared = FixedSizeLSSVMRegression(gamma=gamma, sigma=sigma, n_prototypes=20, n_jobs=2)
confirm("two workers find the same model", shared.fit(X_disk, y_disk).predict(X), big.predict(X))

del X_disk, y_disk
folder.cleanup()

# %% [markdown]
# That gains nothing here, as starting the workers takes longer than this whole fit. And without
# `n_jobs` the library already shares its blocks among threads. Workers earn their keep when they
# are on other machines. The jobs go through joblib, as scikit-learn's do, so a
# [Dask](https://distributed.dask.org) cluster can take them with no change to the estimator. Dask
# is not installed with the course (`pip install distributed` adds it), so we do not run this block.
#
# ```python
# from distributed import Client
# from joblib import parallel_config
#
# # Client() starts workers on this machine. For a cluster, give it the scheduler's address.
# with Client(), parallel_config(backend="dask"):
#     model = FixedSizeLSSVMRegression(n_prototypes=1000, n_jobs=-1).fit(X, y)
# ```
#
# Every worker needs `lssvm_teach` installed. The rows travel to the workers over the network, so
# the gain is greatest with many prototypes, when there is much work to do on each row.
#
# ## How do I add a row without refitting?
#
# Now the third trouble. Rows arrive one at a time, and we want the exact model after each. Learning
# in this way is called *online*. A refit costs about $n^3$ operations, yet nearly all of the system
# is as it was. A new row $(x, y_{\text{new}})$ only gives $A$ one more row and column:
#
# $$
# A_+ = \begin{bmatrix} A & a \\ a^\top & h \end{bmatrix}, \qquad
# a = \bigl( 1,\, K(x_1, x),\, \dots,\, K(x_n, x) \bigr), \qquad
# h = K(x, x) + 1/\gamma. \tag{17.8}
# $$
#
# Suppose that we have kept the old inverse, $B = A^{-1}$. To find the new one, we solve the new
# system for an arbitrary right-hand side $(t, t_+)$, where $t_+$ is its last entry. With
# $(z, z_+)$ for the unknowns, it reads
#
# $$A z + a z_+ = t, \qquad a^\top z + h z_+ = t_+.$$
#
# Multiply the first equation by $B$, to get $z = Bt - Ba \, z_+$. Put that into the second:
#
# $$a^\top B t + (h - a^\top B a) \, z_+ = t_+.$$
#
# Two things here deserve names, a vector and a number (delta):
#
# $$g = Ba, \qquad \delta = h - a^\top g. \tag{17.9}$$
#
# $B$ is symmetric, as $A$ is, so $a^\top B = g^\top$. Solve for $z_+$, and put it back into $z$:
#
# $$
# z_+ = \frac{t_+ - g^\top t}{\delta}, \qquad
# z = Bt - g z_+ = \Bigl( B + \frac{g g^\top}{\delta} \Bigr) t - \frac{g}{\delta} \, t_+.
# $$
#
# The matrix that turns $(t, t_+)$ into $(z, z_+)$ is the inverse that we are after. Read it off:
#
# $$
# B_+ = \begin{bmatrix} B + g g^\top / \delta & -g/\delta \\ -g^\top / \delta & 1/\delta
# \end{bmatrix}. \tag{17.10}
# $$
#
# For our own system, $t = (0, y)$ and $t_+ = y_{\text{new}}$. Then $Bt$ is the old $(b, \alpha)$,
# and $g^\top t = a^\top B t = b + \sum_i \alpha_i K(x_i, x)$ is the old prediction $f(x)$. So the
# formulas for $z_+$ and $z$ say
#
# $$
# \alpha_{\text{new}} = \frac{y_{\text{new}} - f(x)}{\delta}, \qquad
# \begin{bmatrix} b \\ \alpha \end{bmatrix}_{\text{after}}
# = \begin{bmatrix} b \\ \alpha \end{bmatrix}_{\text{before}} - \alpha_{\text{new}} \, g.
# \tag{17.11}
# $$
#
# **The model moves in proportion to its miss.** A row that it predicted perfectly changes no
# coefficient. And the dearest steps, $Ba$ and $gg^\top$, take about $n^2$ operations each.


# %%
def add_row(B: np.ndarray, a: np.ndarray, h: float) -> np.ndarray:
    g = B @ a
    delta = h - a @ g  # (17.9)
    edge = -g / delta
    return np.block([[B + np.outer(g, g) / delta, edge[:, None]], [edge, 1 / delta]])  # (17.10)


B = np.linalg.inv(bordered(X[:-1]))  # the last row has not arrived yet
a, h = np.append(1, kernel(X[:-1], X[-1:])), 1 + 1 / gamma  # K(x, x) = 1 for the RBF kernel
B_plus = add_row(B, a, h)
confirm("(17.10) is the new inverse", B_plus, np.linalg.inv(bordered(X)))

# %%
before, g = B @ np.append(0, y[:-1]), B @ a
delta = h - a @ g
alpha_new = (y[-1] - a @ before) / delta
after = np.append(before - alpha_new * g, alpha_new)
confirm("(17.11) gives a refit's b and α", after, np.append(exact.intercept_, exact.dual_coef_))

# %% [markdown]
# Could $\delta$ be zero? Not while $A_+$ has an inverse: $A_+$ turns the vector $(-g, 1)$ into
# $(-Ag + a,\; -a^\top g + h) = (0, \delta)$, and an invertible matrix sends no such vector to zero.
# And it does have one: by (11.4) the bordered system has a single solution for every valid kernel,
# even if the new row repeats an old one.
#
# ### Removing a row
#
# Read (17.10) backwards. Now we have $B_+$ and want $B$, so we must take $gg^\top/\delta$ off the
# top-left block. Everything we need is in the last column. Call its corner entry
# $M_{ii} = 1/\delta$, since it lies on the diagonal of $M$, and call the rest of it
# $\ell = -g/\delta$. Then
# $\ell \ell^\top / M_{ii} = (gg^\top / \delta^2) \, \delta = gg^\top/\delta$, and
#
# $$
# B = (B_+ \text{ without row and column } i) - \frac{\ell \ell^\top}{M_{ii}}. \tag{17.12}
# $$
#
# Likewise $g = -\ell / M_{ii}$, so undoing (17.11) gives
#
# $$
# \begin{bmatrix} b \\ \alpha \end{bmatrix}_{\text{without } i} =
# \Bigl( \begin{bmatrix} b \\ \alpha \end{bmatrix} \text{ with } \alpha_i \text{ struck out} \Bigr)
# - \frac{\alpha_i}{M_{ii}} \, \ell. \tag{17.13}
# $$
#
# We wrote $i$ because the row need not be the last. Reordering the training rows only reorders the
# rows and columns of $A_+$ and of its inverse, so any row can play that part. Just remember that
# the bias has place 0, so in code `X[i]` has place `i + 1`.


# %%
def remove_row(B: np.ndarray, place: int) -> np.ndarray:
    rest = np.arange(len(B)) != place
    ell = B[rest, place]
    return B[np.ix_(rest, rest)] - np.outer(ell, ell) / B[place, place]  # (17.12)


others = np.arange(len(y)) != 40
confirm("(17.12) removes X[40]", remove_row(B_plus, 41), np.linalg.inv(bordered(X[others])))

# %%
ratio = after[41] / B_plus[41, 41]
without = np.delete(after - ratio * B_plus[:, 41], 41)
refit = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X[others], y[others])
confirm("(17.13) gives a refit's b and α", without, np.append(refit.intercept_, refit.dual_coef_))
confirm("α_i / M_ii is the leave-one-out residual", ratio, y[40] - refit.predict(X[[40]]))

# %% [markdown]
# The last line is an old friend. By (17.11), the model without row $i$ misses it by
# $\alpha_i \delta = \alpha_i / M_{ii}$. We have found lesson 15's formula again, from the other
# end. It also gives $\delta$ a meaning. Lesson 16 showed that $1/M_{ii}$ is the posterior variance
# of $f$ at the new input plus $1/\gamma$, which is the variance of the miss, in units of $s^2$. So
# in (17.11), a row gets a small multiplier if a large miss was only to be expected.
#
# ## What if the data changes with time?
#
# Sensors age and customers change their habits. When the relation between $x$ and $y$ moves, we
# speak of *drift*. Old rows then describe a world that has gone. A *sliding window* keeps only the
# latest rows: add the newest, and remove the oldest.
#
# Our stream has 700 readings of the wave, at random places. Between steps 300 and 450, the wave
# slides 1.5 to the right. We forecast each reading **before** we learn from it, so every error is
# a test error.

# %%
rng = np.random.default_rng(0)
shift = np.interp(np.arange(700), [300, 450], [0, 1.5])
X_stream = rng.uniform(-3, 3, size=(700, 1))
y_stream = datasets.true_wave(X_stream - shift[:, None]) + 0.2 * rng.normal(size=700)


def forecast_errors(window: int, gamma: float = gamma) -> np.ndarray:
    B, oldest, errors = np.linalg.inv(bordered(X_stream[:1], gamma)), 0, []
    for now in range(1, 700):
        a = np.append(1, kernel(X_stream[oldest:now], X_stream[[now]]))
        errors.append(y_stream[now] - a @ B @ np.append(0, y_stream[oldest:now]))
        B = add_row(B, a, h=1 + 1 / gamma)
        if len(B) - 1 > window:
            B, oldest = remove_row(B, place=1), oldest + 1
    return np.array(errors)


# %% [markdown]
# We try a window of 15, a window of 80, and a learner that never forgets. Which will be best before
# the wave moves, which while it moves, and which at the end?

# %%
windows = {"window of 15": 15, "window of 80": 80, "every row": 700}
errors = {name: forecast_errors(window) for name, window in windows.items()}
periods = {"before": slice(150, 300), "during": slice(300, 450), "at the end": slice(550, 700)}
for period, steps in periods.items():
    scores = (f"{name} {np.sqrt(np.mean(e[steps] ** 2)):.2f}" for name, e in errors.items())
    print(f"RMSE {period + ':':12}", ",  ".join(scores))
figures.tracking(errors, drift=(300, 450), noise=0.2)

# %% [markdown]
# Each has its turn. While the wave is still, more rows are better, and 15 are too few to cover it.
# While it moves, the short window wins, as its rows are the freshest. Afterwards the window of 80
# recovers completely, once the last stale row has left it. The learner that never forgets is still
# far off at the end, and is the slowest too. Use the sliders to see what each one remembers.


# %%
def draw(step: int, window: int) -> None:
    rows = slice(max(0, step - window), step)
    model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X_stream[rows], y_stream[rows])
    figures.remembered(
        X_stream[rows],
        y_stream[rows],
        model.predict,
        truth=lambda Z: datasets.true_wave(Z - shift[step - 1]),
        title=f"Step {step}, window of {window}",
    )


steps, sizes = range(50, 701, 50), [15, 30, 80, 200, 700]
explore(draw, step=slider("step", steps, 700), window=slider("window", sizes, 700))

# %% [markdown]
# With every row kept, the data holds two waves, and the model settles between them. No $\gamma$ or
# $\sigma$ can mend that, as nothing in $x$ says which rows are stale. The window is one more
# parameter to tune, by forecast errors such as these. Shuffled cross-validation would let the model
# see the future.
#
# ### Do the rounding errors pile up?
#
# Each update starts from the last one's result, so it inherits every rounding error so far. By
# (11.2), a large $\gamma$ magnifies them. We run the stream again, through our updates and through
# the library's `OnlineLSSVMRegression`, and compare the last forecast of each with a refit's.

# %% tags=["nbval-ignore-output"]
for price in (10, 1e7):
    online = OnlineLSSVMRegression(gamma=price, sigma=sigma, window=80)
    for now in range(699):
        online.partial_fit(X_stream[[now]], y_stream[[now]])
    refit = LSSVMRegression(gamma=price, sigma=sigma).fit(X_stream[619:699], y_stream[619:699])
    right = refit.predict(X_stream[-1:])[0]
    ours = abs(y_stream[-1] - forecast_errors(80, price)[-1] - right)
    library = abs(online.predict(X_stream[-1:])[0] - right)
    assert library < 1e-6 and (ours < 1e-9 if price == 10 else ours > 1e-4)
    print(f"γ = {price:<6g} ours is off by {ours:.0e}, the library's by {library:.0e}")

# %% [markdown]
# At $\gamma = 10$ both are right to many digits. At $\gamma = 10^7$ our inverse has decayed, though
# the algebra is exact. The library applies the same idea to lesson 11's Cholesky factor, which
# takes updates better than an inverse does. It also factorises afresh every so often, so that
# errors have no time to grow. Do likewise if you write your own.
#
# ## Recap
#
# | The trouble | The cure | What it costs |
# |---|---|---|
# | A fitted model is too bulky | `prune` | A full fit first, and a little accuracy |
# | Too many rows to fit | `FixedSizeLSSVMRegression` | $nm^2$ time, $m^2$ memory |
# | Rows arrive, or go stale | `OnlineLSSVMRegression` | $n^2$ time for each row |
#
# - Dropping the smallest $\alpha_i$ keeps the noise. The leave-one-out residual is a better guide,
#   and it is better still to drop a row's bell but keep its error.
# - The Nyström map (17.3) turns $m$ prototypes into $m$ features. The LS-SVM on them is ridge
#   regression with a free bias, (17.6).
# - The rows enter (17.6) only through sums, which can be made a block at a time, anywhere.
# - The inverse of the bordered matrix can gain a row by (17.10), and lose one by (17.12).
# - Under drift, a short window is noisy and a long one is stale.
#
# Each estimator has a twin for labels: `FixedSizeLSSVMClassifier` and `OnlineLSSVMClassifier`.
# To tune a fixed-size model as well, give `n_prototypes` to either self-tuning estimator.
#
# ## Test yourself
#
# **1.** You choose 50 rows, and fit an LS-SVM to those alone. You also fit a fixed-size model to
# all the data, with those same 50 rows as its prototypes. Which has the lower value of the
# objective (9.1), over all the data? (a) The first. (b) The fixed-size one. (c) They are the same
# model.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). Both have the form (17.1), with the same bells, and the fixed-size model is by definition the
# best of that form. That rules out (a). Option (c) would hold only if the other rows had no say,
# but their errors are still in (17.5).
#
# </details>
#
# **2.** A fixed-size fit with 1,000 prototypes takes a minute, nearly all of it spent on
# $F^\top F$. What happens if you double both the rows and the prototypes? (a) Four times the time,
# and twice the memory for the totals. (b) Eight times the time, and four times the memory.
# (c) Eight times both.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). The time goes as $nm^2$, and the totals hold about $m^2$ numbers. Option (a) forgets that
# $F^\top F$ has an entry for each *pair* of features. Option (c) lets the memory grow with the
# rows, but each block is let go once it has been added.
#
# </details>
#
# **3.** An online model is given a row that it already predicts perfectly. What changes?
# (a) Nothing, so the row can be skipped. (b) Every $\alpha_i$, a little. (c) No prediction now, but
# later ones may.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). By (17.11), $\alpha_{\text{new}} = 0$ and the other coefficients stay as they were, so (b) is
# wrong. But (17.10) changes $B$ whatever the target is. The row is evidence for the present curve,
# and will resist the next change nearby. Skipping it, as in (a), would give a different model from
# then on.
#
# </details>
#
# **Now do the [exercises](../exercises/17_sparse_large_online.ipynb).** Then
# [lesson 18](18_case_studies.ipynb) puts the whole course to work.
