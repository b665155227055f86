# %% [markdown]
# # 16. Uncertainty and outliers
#
# A model says that a concrete will bear 40 MPa. Is that give or take 2, or give or take 20? Nobody
# can build with the prediction until they know. In this lesson the LS-SVM learns to say how sure it
# is, and we test whether it is telling the truth. Then we turn the question round, and let the
# model doubt its data.
#
# **You will be able to**
#
# - derive error bars, turn them into intervals that follow the noise, and measure their coverage;
# - turn a classifier's scores into probabilities, with no extra fits;
# - explain why one bad target can ruin a fit, and repair it by reweighting.
#
# **Time:** about two and a half hours with the exercises. The heading "How do I get probabilities
# from an LS-SVM classifier?" is a good place for a break. **Before this:**
# [lesson 15](15_tuning_without_refitting.ipynb), and the probabilities of
# [lesson 06](06_svms_in_practice.ipynb).

# %%
import numpy as np
from scipy.optimize import minimize
from scipy.stats import norm
from sklearn.metrics.pairwise import rbf_kernel

from lssvm_teach import (
    LSSVMClassifier,
    LSSVMClassifierCV,
    LSSVMRegression,
    LSSVMRegressionCV,
    RobustLSSVMRegression,
)
from lssvm_teach.course import confirm, datasets, setup
from lssvm_teach.course.plots import uncertainty as figures
from lssvm_teach.course.sliders import explore, slider

setup()

# %% [markdown]
# We bring two functions from lesson 15: the kernel, and the matrix $M$ of (15.1). As there,
# $H = K + I/\gamma$, $\eta = H^{-1} \mathbf 1$ and
# $M = H^{-1} - \eta\, \eta^\top / \mathbf 1^\top \eta$.


# %%
def rbf(X: np.ndarray, Z: np.ndarray, sigma: float | np.ndarray) -> np.ndarray:
    return rbf_kernel(X / sigma, Z / sigma, gamma=0.5)


def matrix_M(K: np.ndarray, gamma: float) -> np.ndarray:
    H_inverse = np.linalg.inv(K + np.eye(len(K)) / gamma)
    eta = H_inverse.sum(axis=1)
    return H_inverse - np.outer(eta, eta) / eta.sum()


# %% [markdown]
# ## A prediction is a blend of the targets
#
# To see how wrong a prediction can be, we first see what it is made of. Fix a new input $x$, and
# write $\mathbf k$ for the column of its $n$ kernel values $K(x_i, x)$. By (9.9) the prediction is
# $f(x) = \mathbf k^\top \alpha + b$. Lesson 15 wrote both unknowns in terms of the targets:
# $\alpha = My$ and $b = \eta^\top y / \mathbf 1^\top \eta$. As $M$ is symmetric,
# $\mathbf k^\top M y = (M \mathbf k)^\top y$. So $f(x) = a^\top y$, where
#
# $$
# a = M \mathbf k + \frac{\eta}{\mathbf 1^\top \eta}
# = H^{-1} \mathbf k - \frac{\eta\, \eta^\top \mathbf k}{\mathbf 1^\top \eta}
# + \frac{\eta}{\mathbf 1^\top \eta}.
# $$
#
# The last two terms are both multiples of $\eta$. Gather them, and call the multiple $\tau$ (tau):
#
# $$
# f(x) = a^\top y, \qquad a = H^{-1} \mathbf k + \tau \eta, \qquad
# \tau = \frac{1 - \eta^\top \mathbf k}{\mathbf 1^\top \eta}. \tag{16.1}
# $$
#
# The number $a_i$ is the *share* of target $i$ in the prediction. Some shares may be negative, but
# they add up to 1, since $\mathbf 1^\top a = \eta^\top \mathbf k + \tau\, \mathbf 1^\top \eta =
# \eta^\top \mathbf k + 1 - \eta^\top \mathbf k$. We try this on the wave, with a stretch of its
# readings missing.

# %%
X, y = datasets.wave(50)
outside = (X[:, 0] < 0.7) | (X[:, 0] > 2.3)
X, y = X[outside], y[outside]
n, gamma, sigma = len(y), 15.0, 0.7
model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y)

H = rbf(X, X, sigma) + np.eye(n) / gamma
eta = np.linalg.solve(H, np.ones(n))
k = rbf(X, np.array([[1.5]]), sigma)[:, 0]  # x = 1.5, in the middle of the gap
a = np.linalg.solve(H, k) + (1 - eta @ k) / eta.sum() * eta
confirm("(16.1) is the prediction", a @ y, model.predict([[1.5]])[0])
confirm("the shares add up to 1", a.sum(), 1)

# %% [markdown]
# ## How do I get error bars from an LS-SVM?
#
# Lesson 15 read the LS-SVM as a recipe for making data. Draw a random $w$, each entry with the
# variance $s^2$, to make a true curve. Add noise of variance $s^2/\gamma$ to make the targets.
# Suppose that our data were made that way. By how much will $f(x)$ typically miss the true curve?
#
# Measure everything from the recipe's bias, $b_0$. The true curve at $x$ is $b_0 + g$, where
# $g = w^\top \varphi(x)$. The targets are $y = b_0 \mathbf 1 + d$, where
# $d_i = w^\top \varphi(x_i) + e_i$. Because the shares add up to 1, the unknown $b_0$ drops out of
# the miss:
#
# $$(b_0 + g) - a^\top (b_0 \mathbf 1 + d) = g - a^\top d.$$
#
# Both $g$ and $d$ have mean zero, so the miss has too, and its variance is the mean of its square:
#
# $$
# \operatorname{mean}(g^2) - 2\, a^\top \operatorname{mean}(d\, g)
# + a^\top \operatorname{mean}(d\, d^\top)\, a.
# $$
#
# We found such means on the way to (15.6). The covariance of the curve's values at two inputs is
# $s^2$ times their kernel, and the noise is independent of the curve. So the three means are
# $s^2 K(x, x)$, $s^2 \mathbf k$ and $s^2 H$, and the variance is $s^2$ times
#
# $$u(x) = K(x, x) - 2\, a^\top \mathbf k + a^\top H a.$$
#
# This simplifies. Multiply (16.1) by $H$ to get $Ha = \mathbf k + \tau \mathbf 1$. Then
# $a^\top H a = a^\top \mathbf k + \tau$, as the shares add up to 1, and so
# $u(x) = K(x, x) - a^\top \mathbf k + \tau$. Now put in
# $a^\top \mathbf k = \mathbf k^\top H^{-1} \mathbf k + \tau\, \eta^\top \mathbf k$. The two terms
# in $\tau$ make $\tau\, (1 - \eta^\top \mathbf k)$, and we have
#
# $$
# u(x) = K(x, x) - \mathbf k^\top H^{-1} \mathbf k
# + \frac{(1 - \eta^\top \mathbf k)^2}{\mathbf 1^\top \eta}. \tag{16.2}
# $$
#
# So $s^2 u(x)$ says how unsure we are of the true curve at $x$, and is called its *posterior
# variance*. Read (16.2) from left to right: the variance before any data, less what the nearby
# points have told us, plus a little because $b$ had to be estimated too.


# %%
def posterior_variance(
    X: np.ndarray, Z: np.ndarray, gamma: float, sigma: float | np.ndarray
) -> np.ndarray:
    """u(x) of (16.2), for each row of Z. The RBF kernel has K(x, x) = 1."""
    H = rbf(X, X, sigma) + np.eye(len(X)) / gamma
    eta = np.linalg.solve(H, np.ones(len(X)))
    k = rbf(X, Z, sigma)  # a column for each new input
    return 1 - (k * np.linalg.solve(H, k)).sum(axis=0) + (1 - eta @ k) ** 2 / eta.sum()


# %% [markdown]
# We can test this by playing the recipe out. Make 20,000 true curves with $s = 1$ and $b_0 = 7$,
# take noisy readings of each, fit an LS-SVM to each, and see how far it misses at three places.

# %%
rng = np.random.default_rng(0)
places = np.array([[-1.0], [1.5], [5.0]])  # among the data, in the gap, and far outside
everywhere = np.vstack([X, places])
curves = 7 + rng.multivariate_normal(np.zeros(n + 3), rbf(everywhere, everywhere, sigma), 20_000).T
readings = curves[:n] + rng.normal(size=(n, 20_000)) / np.sqrt(gamma)

fits = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, readings)  # a column for each curve
measured = np.mean((curves[n:] - fits.predict(places)) ** 2, axis=1)
predicted = posterior_variance(X, places, gamma, sigma)
print("u(x) =", predicted.round(2))
confirm("(16.2), to within sampling error", measured / predicted, 1, tolerance=0.04)

# %% [markdown]
# There is a second route. Our recipe for random curves is known as a *Gaussian process*, and
# scikit-learn has one, with error bars of its own. A large constant added to its kernel plays the
# part of our free bias, as an aside in lesson 11 showed.

# %%
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

kernel = RBF(sigma) + ConstantKernel(1e6)
process = GaussianProcessRegressor(kernel, alpha=1 / gamma, optimizer=None)
_, deviations = process.fit(X, y).predict(places, return_std=True)
confirm("(16.2) is the Gaussian process's variance", predicted, deviations**2, tolerance=1e-6)

# %% [markdown]
# So far we have asked about the true curve. A new *reading* at $x$ also brings its own noise. That
# is independent of everything else, so its variance adds on. The standard deviation of the miss is
# then
#
# $$\operatorname{sd}(x) = s \sqrt{u(x) + 1/\gamma}, \tag{16.3}$$
#
# with $s^2 = y^\top \alpha / (n - 1)$ from (15.9). A normal number lies within 1.645 standard
# deviations of its mean 90% of the time, so we draw bands that reach that far to each side of the
# fit: an inner one for the true curve, and an outer one for a new reading. Where will they be
# widest? And will they warn you if the kernel is much too wide to follow the wave?


# %%
def draw(sigma: float) -> None:
    model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y)
    Z = np.linspace(-5, 5, 300)[:, None]
    s, u = np.sqrt(y @ model.dual_coef_[0] / (n - 1)), posterior_variance(X, Z, gamma, sigma)
    for_curve, for_reading = 1.645 * s * np.sqrt(u), 1.645 * s * np.sqrt(u + 1 / gamma)
    figures.bands(X, y, Z, model.predict(Z), for_curve, for_reading, f"σ = {sigma:g}")


explore(draw, sigma=slider("σ", [0.1, 0.2, 0.4, 0.7, 1, 2, 4], 0.7))

# %% [markdown]
# Among the data, the curve is pinned down and most of the outer band is noise, which no amount of
# data would remove. In the gap and beyond the ends, the posterior variance takes over.
#
# Now set $\sigma = 4$. The fit misses the hump and the dip in the gap, and yet its inner band is
# narrow in both places. It is confidently wrong. The targets do not appear in (16.2) at all: they
# affect the bands only through the one number $s$. **These error bars say how far you are from the
# data, assuming that the recipe is right.** So tune first, and then test them.
#
# ## Does my 90% interval really cover 90%?
#
# The *coverage* of an interval is the fraction of new readings that fall inside it. The factor
# 1.645 gives 90% if the noise is normal. Real noise often is not, and we can find out what
# factor the data need: the leave-one-out residuals are $n$ real misses on unseen points.
#
# First we put them on one scale, since an isolated point is expected to be missed by more. By
# (15.2), $r_i$ is entry $i$ of $My$, divided by $M_{ii}$. To find its variance we need two facts
# about $M$. Multiply (15.1) by $H$, and then by $\mathbf 1$:
#
# $$
# HM = I - \frac{\mathbf 1 \eta^\top}{\mathbf 1^\top \eta}, \qquad
# M \mathbf 1 = \eta - \eta\, \frac{\eta^\top \mathbf 1}{\mathbf 1^\top \eta} = 0.
# $$
#
# Together they give $MHM = M - (M \mathbf 1)\, \eta^\top / \mathbf 1^\top \eta = M$. The second
# also says that $\alpha = My = M (b_0 \mathbf 1 + d) = Md$, which has mean zero. $M$ is not random,
# so it comes outside any mean:
#
# $$
# \operatorname{mean}(\alpha\, \alpha^\top) = \operatorname{mean}(M d\, d^\top M)
# = M \operatorname{mean}(d\, d^\top)\, M = s^2 MHM = s^2 M.
# $$
#
# Entry $(i, i)$ says that $\alpha_i^2$ has the mean $s^2 M_{ii}$. So
# $r_i^2 = \alpha_i^2 / M_{ii}^2$ has the mean $s^2 / M_{ii}$, and the standard deviation of $r_i$
# is $s / \sqrt{M_{ii}}$. The size of the miss in those units is
#
# $$z_i = \frac{\lvert r_i \rvert \sqrt{M_{ii}}}{s}. \tag{16.4}$$
#
# We call $z_i$ the *surprise* at point $i$. It is the size of a *standardised residual*. If we are
# right, $1/M_{ii}$ must be what (16.3) has under its root, for a model trained without that point.

# %%
M = matrix_M(rbf(X, X, sigma), gamma)
left_out = [posterior_variance(np.delete(X, i, axis=0), X[[i]], gamma, sigma)[0] for i in range(n)]
confirm("1 / M_ii = u + 1/γ, with point i left out", 1 / np.diag(M), np.add(left_out, 1 / gamma))

# %% [markdown]
# Now an argument that needs no normal noise. A new reading will have a surprise of its own,
# $\lvert y - f(x) \rvert / \operatorname{sd}(x)$. If it comes from the same source as the training
# rows, nothing sets it apart from their $n$ surprises. Sort all $n + 1$, and the new one is equally
# likely to be in any place. So the chance that it is no larger than the $j$-th smallest of the old
# ones is $j / (n + 1)$. We take the first $j$ that gives the coverage we want:
#
# $$
# j = \bigl\lceil \text{coverage} \times (n + 1) \bigr\rceil, \qquad
# \text{interval} = f(x) \pm z_{(j)} \operatorname{sd}(x). \tag{16.5}
# $$
#
# Here $\lceil \cdot \rceil$ rounds up, and $z_{(j)}$ is the $j$-th smallest surprise. This idea is
# called *conformal prediction*. Our version is not quite exact, as the old surprises come from fits
# to $n - 1$ rows, and the new one from a fit to $n$. So let us measure it.


# %%
def error_bars(
    X: np.ndarray, y: np.ndarray, Z: np.ndarray, gamma: float, sigma: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The standard deviation at each row of Z, and the surprise at each row of X."""
    M = matrix_M(rbf(X, X, sigma), gamma)
    s, r = np.sqrt(y @ M @ y / (len(y) - 1)), M @ y / np.diag(M)
    sd = s * np.sqrt(posterior_variance(X, Z, gamma, sigma) + 1 / gamma)  # (16.3)
    return sd, abs(r) * np.sqrt(np.diag(M)) / s  # (16.4)


def factor(surprises: np.ndarray, coverage: float) -> float:
    j = int(np.ceil(coverage * (len(surprises) + 1)))  # (16.5)
    return np.sort(surprises)[j - 1]


# %% [markdown]
# We draw 100 training points and 500 new ones, count how many of the new ones each kind of interval
# holds, and average over 100 repeats. We do it with normal noise, and then with spiky noise, in
# which one reading in ten has six times the usual error. With spikes, will the normal intervals be
# too narrow or too wide?

# %%
levels = np.array([0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98])
normal_factors = norm.ppf((1 + levels) / 2)  # 1.645 for 0.9


def coverages(spike: float, seed: int) -> np.ndarray:
    """A row for the normal factors and a row for (16.5), with a column for each level."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, size=(600, 1))
    y = datasets.true_wave(X) + rng.normal(size=600) * np.where(rng.random(600) < 0.1, spike, 1) / 5
    fit = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X[:100], y[:100])
    misses = y[100:] - fit.predict(X[100:])
    sd, surprises = error_bars(X[:100], y[:100], X[100:], gamma, sigma)
    factors = np.array([normal_factors, [factor(surprises, level) for level in levels]])
    return np.mean(abs(misses) <= factors[..., None] * sd, axis=-1)


# %%
measured = {
    title: np.mean([coverages(spike, seed) for seed in range(100)], axis=0)
    for title, spike in {"Normal noise": 1, "Spiky noise": 6}.items()
}
assert all(abs(both[1] - levels).max() < 0.02 for both in measured.values())
assert measured["Spiky noise"][0, 2] > 0.65 and measured["Spiky noise"][0, -1] < 0.965
figures.coverage(levels, measured)

# %% [markdown]
# Both at once. The spikes inflate $s$, so the normal "50%" interval is far too wide, and holds
# about 70% of the readings. Yet the spikes themselves are so large that the "98%" interval is too
# narrow. The intervals from leave-one-out stay within two points of their promise at every level,
# for both kinds of noise.
#
# ## What if the noise is not the same everywhere?
#
# So far every reading has had the same noise. But a large price is missed by more than a small one,
# and some instruments are less precise at one end of their range. Noise whose size varies is called
# *heteroscedastic*. We give the wave noise that grows from left to right. It is also *skewed*: its
# large errors are mostly upwards. We train on 1,000 readings and test on 8,000, which we cut into
# four quarters along $x$. Will (16.5) still cover 90%?


# %%
def uneven_wave(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    X = np.sort(rng.uniform(-3, 3, size=(n, 1)), axis=0)
    skewed = (rng.gamma(4, size=n) - 4) / 2  # its mean is 0, and its standard deviation 1
    return X, datasets.true_wave(X) + 0.2 * np.exp(X[:, 0] / 2) * skewed


def by_quarter(values: np.ndarray) -> np.ndarray:
    """The mean of each quarter of the values, in their order."""
    return np.array([part.mean() for part in np.array_split(values, 4)])


# %%
(X_old, y_old), (X_new, y_new) = uneven_wave(1000, seed=1), uneven_wave(8000, seed=2)
fit = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X_old, y_old)
f = fit.predict(X_new)
sd, z = error_bars(X_old, y_old, X_new, gamma, sigma)

low, high = f - factor(z, 0.9) * sd, f + factor(z, 0.9) * sd
inside = (low <= y_new) & (y_new <= high)
assert abs(inside.mean() - 0.9) < 0.02
assert by_quarter(inside)[0] > 0.99 and 0.56 < by_quarter(inside)[3] < 0.65
figures.band_by_quarter(X_old, y_old, X_new, low, high, by_quarter(inside), "One width")

# %% [markdown]
# Overall it does, and yet it is wrong almost everywhere. It holds nearly every reading on the left,
# and only about six in ten on the right. The targets do not appear in (16.2), so
# $\operatorname{sd}(x)$ cannot know where the noise is large. And (16.5) promises only an average
# over all new rows, which is called *marginal* coverage. Someone who has one particular $x$ wants
# 90% at that $x$, which is called *conditional* coverage.
#
# ### A local size
#
# The surprises do know where the noise is large. So we fit a smooth curve to them, the *local size*
# $\kappa(x)$ (kappa). A weighted mean of the nearby surprises is enough, and cannot be negative:
#
# $$\kappa(x) = \frac{\sum_i K(x_i, x)\, z_i}{\sum_i K(x_i, x)}. \tag{16.6}$$
#
# This kernel has its own width, here 0.3, which must be large enough to average many surprises.
# If $\kappa$ has caught the pattern, then $z_i / \kappa(x_i)$ has a mean near 1 in every quarter.


# %%
def local_size(Z: np.ndarray) -> np.ndarray:
    K = rbf(Z, X_old, sigma=0.3)
    return K @ z / K.sum(axis=1)  # (16.6)


assert by_quarter(z)[3] > 5 * by_quarter(z)[0]
confirm("z / κ is within 0.2 of 1 in each quarter", by_quarter(z / local_size(X_old)), 1, 0.2)
figures.local_size(X_old, z, local_size(X_old))

# %% [markdown]
# Once divided by $\kappa$, the surprises look alike from left to right, so one factor can suit them
# all. We take the factor of (16.5) from these divided surprises, and multiply it by $\kappa(x)$
# again at each new input.
#
# ### A unit for each side
#
# Skewed noise also needs more room on one side than on the other. So we keep the sign of each miss.
# For a new reading and for training row $i$, the signed and divided surprises are
#
# $$
# t = \frac{y - f(x)}{\kappa(x) \operatorname{sd}(x)}, \qquad
# t_i = \operatorname{sign}(r_i)\, \frac{z_i}{\kappa(x_i)}.
# $$
#
# Let $U_-$ be the root mean square of the negative $t_i$, and $U_+$ that of the positive ones. We
# measure each miss in the unit of its own side, as $z' = \max(-t / U_-,\; t / U_+)$. One of those
# two numbers is negative, so the maximum picks the other. The argument for (16.5) holds for any
# such measure, called a *nonconformity score*: a new $z'$ is at most $z'_{(j)}$, the $j$-th
# smallest of the old ones, with the chance $j / (n + 1)$.
#
# A maximum is at most $z'_{(j)}$ when both of its numbers are:
#
# $$-\frac{t}{U_-} \le z'_{(j)} \qquad \text{and} \qquad \frac{t}{U_+} \le z'_{(j)}.$$
#
# Multiply the first by $-U_-$, which is negative and so reverses the inequality:
# $t \ge -z'_{(j)} U_-$. Multiply the second by $U_+$: $t \le z'_{(j)} U_+$. Together, these say
#
# $$-z'_{(j)} U_- \le t \le z'_{(j)} U_+.$$
#
# Now multiply by $\kappa(x) \operatorname{sd}(x)$, and add $f(x)$:
#
# $$
# f(x) - z'_{(j)} U_-\, \kappa(x) \operatorname{sd}(x) \;\le\; y \;\le\;
# f(x) + z'_{(j)} U_+\, \kappa(x) \operatorname{sd}(x). \tag{16.7}
# $$
#
# We measure the coverage after each of the two steps. The sign of $r_i = \alpha_i / M_{ii}$ is that
# of $\alpha_i$, since $M_{ii}$ is positive. The reason came just before (16.4): $s^2 M_{ii}$ is the
# mean of $\alpha_i^2$, and the mean of a square is positive unless that square is always zero.

# %%
t = np.sign(fit.dual_coef_[0]) * z / local_size(X_old)
U_minus, U_plus = np.sqrt(np.mean(t[t < 0] ** 2)), np.sqrt(np.mean(t[t > 0] ** 2))
z_j = factor(np.maximum(-t / U_minus, t / U_plus), 0.9)
step = local_size(X_new) * sd
reaches = {  # how far each interval goes below f, and above it
    "one width": (factor(z, 0.9) * sd,) * 2,
    "local size": (factor(abs(t), 0.9) * step,) * 2,
    "and two units": (z_j * U_minus * step, z_j * U_plus * step),  # (16.7)
}

# %%
print(f"{'':13} {'coverage in each quarter':25} below above  mean width")
for name, (down, up) in reaches.items():
    below, above = y_new < f - down, y_new > f + up
    quarters = " ".join(f"{share:5.0%}" for share in by_quarter(~below & ~above))
    misses = f"{below.mean():5.0%} {above.mean():5.0%}"
    print(f"{name:13} {quarters:25} {misses} {np.mean(down + up):11.1f}")

t_new = (y_new - f) / step
scores = np.maximum(-t_new / U_minus, t_new / U_plus)
confirm("a reading is inside (16.7) just when z′ ≤ z′₍ⱼ₎", ~below & ~above, scores <= z_j)
assert (
    abs(by_quarter(~below & ~above) - 0.9).max() < 0.06 and abs(below.mean() - above.mean()) < 0.02
)

# %% [markdown]
# The local size brings every quarter to within about five points of 90%, with intervals that are
# narrower on average. But most of its misses are above. With the two units, the misses fall about
# equally often above and below the interval.
#
# We did use the old surprises twice, to choose $\kappa$ and the units and then to choose the
# factor. With 1,000 rows and so smooth a curve, that does little harm. A $\kappa$ that followed
# every surprise would make all the old ones look ordinary, and the intervals too narrow.
#
# ### The library's intervals
#
# `LSSVMRegressionCV` builds its intervals by (16.7), with these differences.
#
# - **Its local size follows the prediction, and up to two columns** along which the surprises
#   clearly vary. With many features, no row has enough near neighbours for (16.6). So it fits one
#   curve along each of these, and multiplies them.
# - **It allows for the tuning**, which makes the left-out residuals too small (lesson 15). If the
#   data moved $n_\text{tuned}$ parameters, it widens the intervals by the factor
#   $1 + 2 (n_\text{tuned} + 2) / n$, up to at most 2. Here $n_\text{tuned}$ counts 1 for $\gamma$,
#   1 for the common width of the columns, and from 0 to 1 for each column's own width,
#   according to how far it has left the common value. The slopes of a linear part are counted like
#   the widths. The factor has the form of *Akaike's correction*, which estimates the error on new
#   rows by raising the error on the fitted rows a little for each fitted parameter. Its constants
#   were set by measurement.
# - **A target that was never negative gets no negative bound**, unless the whole interval is below
#   zero.
# - **With `fit(X, y, groups=...)`, the surprises come from leaving out whole groups**, so the
#   intervals are meant for a new group. [Lesson 18](18_case_studies.ipynb) needs this.
#
# `predict_interval(X, coverage=0.9)` returns the bounds. A `Pipeline` has no such method, but it
# passes the options of `predict` on to its last step, and `predict(X, coverage=0.9)` returns the
# predictions and the bounds.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

pipeline = make_pipeline(StandardScaler(), LSSVMRegressionCV()).fit(X_old, y_old)
f, bounds = pipeline.predict(X_new, coverage=0.9)
low, high = bounds.T
inside = (low <= y_new) & (y_new <= high)
assert abs(by_quarter(inside) - 0.9).max() < 0.05 and np.mean(high - f) > 1.2 * np.mean(f - low)
figures.band_by_quarter(X_old, y_old, X_new, low, high, by_quarter(inside), "LSSVMRegressionCV")

# %% [markdown]
# The band follows the noise, reaches further up than down, and is within five points of 90% in
# every quarter.
#
# `return_std=True` gives (16.3), times the local size and the factor for tuning. To fit the
# surprises, it is also multiplied by their root mean square, after each is divided by its local
# size. With `noise=False`, both kinds of error bar describe the true curve alone, like
# the inner band of our first figure. No reading shows the true curve, so those rest more on the
# model's assumptions than an interval for a reading does. The option only drops the $1/\gamma$ from
# (16.3), so the ratio of the two standard deviations must be $\sqrt{u / (u + 1/\gamma)}$.
#
# To check that, we name a kernel. With `"rbf"` or `"matern"`, the library fits the model that we
# derived. The default, `"auto"`, adds a linear part and may transform the columns and the target,
# so `gamma_` and `sigma_` alone do not describe it.

# %%
named = LSSVMRegressionCV(kernel="rbf").fit(X, y)
f, for_reading = named.predict(places, return_std=True)
_, for_curve = named.predict(places, return_std=True, noise=False)

ours = LSSVMRegression(gamma=named.gamma_, sigma=named.sigma_).fit(X, y)
u = posterior_variance(X, places, named.gamma_, named.sigma_)
confirm("a named kernel predicts as our model does", f, ours.predict(places))
confirm("noise=False drops the 1/γ", for_curve / for_reading, np.sqrt(u / (u + 1 / named.gamma_)))

# %% [markdown]
# Now we can answer the question that we began with. We train on 800 concretes, and ask for 90%
# intervals on the other 205.

# %%
table, strength = datasets.concrete()
y_train, y_test = strength[:800].to_numpy(), strength[800:].to_numpy()
f, bounds = LSSVMRegressionCV().fit(table[:800], y_train).predict(table[800:], coverage=0.9)
inside = (bounds[:, 0] <= y_test) & (y_test <= bounds[:, 1])

half_widths, order = (bounds[:, 1] - bounds[:, 0]) / 2, np.argsort(f)
assert 0.89 < inside.mean() < 0.95 and by_quarter(inside[order]).min() >= 0.85
assert 7 < np.median(half_widths[abs(f - 40) < 5]) < 9 and bounds.min() >= 0
assert by_quarter(half_widths[order])[0] < 5 and 8.2 < by_quarter(half_widths[order])[3] < 10
figures.intervals(f, bounds, y_test, inside)

# %% [markdown]
# Each bar is one concrete's interval, drawn with its prediction subtracted. At 40 MPa the answer is
# give or take about 8. It is below 5 for the quarter that is predicted to be weakest, and about 9
# for the strongest. The coverage is near 90% overall, and at least 85% in each quarter. With 205
# test rows, luck alone moves it by about two points either way, and by four in a quarter.
#
# No method can guarantee the coverage at every single $x$, so **measure it on the kinds of row that
# matter to you**. It also fails if the new rows come from another source than the old ones.
#
# ## How do I get probabilities from an LS-SVM classifier?
#
# For a classifier, "how sure?" asks for a probability. The score $f(x)$ is not one: it aims at
# $\pm 1$, and often overshoots. [Lesson 06](06_svms_in_practice.ipynb) met the same problem with
# `SVC`, and the cure is the same. Pass the score through an S-shaped *sigmoid*, to get the
# probability of the class $+1$:
#
# $$q(x) = \frac{1}{1 + \exp\bigl( A f(x) + B \bigr)}.$$
#
# The other class gets $1 - q$. Multiply the top and bottom of that by $\exp(-Af - B)$, and it is
# the same formula with the sign of the exponent reversed. So the probability given to the true
# label $y_i$ is $1 / \bigl( 1 + \exp(y_i (A f_i + B)) \bigr)$, where $f_i$ is the row's score. We
# choose $A$ and $B$ to make the true labels probable, by minimising the mean of minus its
# logarithm. That is just what the *log loss* (6.5) charged each row, before Platt softened its
# targets. Minus the logarithm of $1/(1 + \dots)$ is the logarithm of $1 + \dots$, so we minimise
#
# $$\frac1n \sum_i \log\Bigl( 1 + \exp\bigl( y_i (A f_i + B) \bigr) \Bigr).$$


# %%
def fit_sigmoid(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The A and B that minimise the log loss. The labels are ±1."""

    def loss(AB: np.ndarray) -> float:
        return np.logaddexp(0, labels * (AB[0] * scores + AB[1])).mean()  # log(e⁰ + e^t)

    return minimize(loss, [0, 0], tol=1e-8).x


# %% [markdown]
# Which scores should the $f_i$ be? For `SVC`, honest ones cost five more fits. We have them for
# nothing: row $i$'s leave-one-out score is $y_i - r_i$. To see whether it matters, we ask of yeast
# proteins, as lesson 06 did, whether each belongs in the cell's nucleus. We train a rather flexible
# model on 600 of them. Then we fit one sigmoid to its training scores, and another to its
# leave-one-out scores. Which will be the steeper?

# %%
from sklearn.metrics import log_loss

proteins, site = datasets.yeast()
proteins = ((proteins - proteins[:600].mean()) / proteins[:600].std()).to_numpy()
rows, rows_test = np.split(proteins, [600])
labels, labels_test = np.split(np.where(site == "NUC", 1, -1), [600])

flexible = LSSVMClassifier(gamma=3, sigma=1).fit(rows, labels)
M = matrix_M(rbf(rows, rows, sigma=1), gamma=3)
scores = {
    "Training scores": flexible.decision_function(rows),
    "Leave-one-out scores": labels - M @ labels / np.diag(M),
}

# %%
sigmoids, probabilities = {}, {}
for name, values in scores.items():
    A, B = sigmoids[name] = fit_sigmoid(values, labels)
    q = probabilities[name] = 1 / (1 + np.exp(A * flexible.decision_function(rows_test) + B))
    print(f"{name:21} log loss in test = {log_loss(labels_test, q):.2f}")

by_hand = np.logaddexp(0, labels_test * (A * flexible.decision_function(rows_test) + B)).mean()
confirm("our formula is scikit-learn's log loss", by_hand, log_loss(labels_test, q))
figures.calibration(sigmoids, probabilities, labels_test)

# %% [markdown]
# The one fitted to the training scores. The model has pulled those towards their own labels, so
# they seem more trustworthy than a new score is.
#
# On the right is a reliability plot, as in lesson 06. It cuts the probabilities into five equal
# ranges, or *bins*, and asks of the test rows in each: what fraction really are in the nucleus?
# Honest probabilities lie on the diagonal. The sigmoid from the training scores is too sure of
# itself at both ends. The one from leave-one-out stays closer, and has the lower log loss.
#
# Leave-one-out scores have one fault. Leaving out a row of class $+1$ tips the rest slightly
# towards $-1$. If the features say nothing, that is the only pattern in the scores, and the sigmoid
# learns it. Here the labels are shuffled. A sigmoid that rises with the score has $A < 0$.

# %%
shuffled = np.random.default_rng(0).permutation(labels)
M = matrix_M(rbf(rows, rows, sigma=10), gamma=0.001)  # a model that hardly uses the features
A, B = fit_sigmoid(shuffled - M @ shuffled / np.diag(M), shuffled)
print("The sigmoid", "rises" if A < 0 else "falls", "as the score rises.")
assert A > 0

# %% [markdown]
# This calibration has reversed its model. `LSSVMClassifierCV` cannot do that. It gives each class
# $c$ a slope $A_c$, which must be positive, and an offset $B_c$, and fits them to the left-out
# scores. Then it uses the *softmax*, which works for any number of classes. If $f_c$ is the score
# of class $c$, its probability is
#
# $$\frac{\exp(A_c f_c + B_c)}{\sum_{c'} \exp(A_{c'} f_{c'} + B_{c'})}.$$
#
# The offsets guard against the masking of lesson 10, since a middle class can win where its two
# neighbours both score low. Two classes have the scores $f_+ = f$ and $f_- = -f$. Divide the top
# and bottom by the top, and the probability of the class $+1$ is
#
# $$
# \frac{1}{1 + \exp\bigl( (-A_- f + B_-) - (A_+ f + B_+) \bigr)}
# = \frac{1}{1 + \exp\bigl( -(A_+ + A_-) f + B_- - B_+ \bigr)}.
# $$
#
# That is our sigmoid, with $A = -(A_+ + A_-)$, which is always negative. The library also holds
# back a little from certainty, much as (6.6) did, so its probabilities are close to ours and not
# identical. We name the kernel again, so that we can rebuild the model.

# %%
classifier = LSSVMClassifierCV(kernel="rbf").fit(rows, labels)
plain = LSSVMClassifier(gamma=classifier.gamma_, sigma=classifier.sigma_).fit(rows, labels)
A, B = fit_sigmoid(classifier.loo_values_, labels)
ours = 1 / (1 + np.exp(A * plain.decision_function(rows_test) + B))

q = classifier.predict_proba(rows_test)[:, 1]
confirm("predict_proba is our sigmoid, to within 0.01", q, ours, tolerance=0.01)
confirm("predict follows the probabilities", classifier.predict(rows_test), np.sign(q - 0.5))
print(f"log loss in test = {log_loss(labels_test, q):.1f}")

# %% [markdown]
# ## Why does one outlier ruin my fit?
#
# So far we have trusted every target. Now suppose that one is a blunder, such as a slipped decimal
# point. By (16.1), adding $\delta$ to target $i$ adds $a_i \delta$ to the prediction. The share
# $a_i$ does not depend on the targets, so it does not shrink when the target becomes absurd. We
# compare with `SVR`. Which of the two will care how large the blunder is?

# %%
from sklearn.svm import SVR

X_all, y_all = datasets.wave(60)  # this time with no gap


def draw(blunder: float) -> None:
    spoilt = y_all + blunder * (np.arange(60) == 12)
    models = {"LS-SVM": LSSVMRegression(gamma=gamma, sigma=sigma), "SVR": SVR(C=3, gamma=1)}
    curves = {name: model.fit(X_all, spoilt).predict for name, model in models.items()}
    figures.spoilt_fits(X_all, spoilt, curves, f"Point 12 is wrong by {blunder:g}")


explore(draw, blunder=slider("blunder", [0, 1, 2, 5, 10, 20, 50], 20))

# %% [markdown]
# The triangle marks the blunder, which is off the scale. The LS-SVM follows it without limit, and
# ripples spread to each side, with a dip wherever that point's share is negative. `SVR` barely
# moves. This is the trade of lesson 09: SVR's multipliers stop at $\pm C$, and ours are
# $\alpha_i = \gamma e_i$, however large the error.
#
# ## How do I make an LS-SVM robust?
#
# A method that a few blunders cannot ruin is called *robust*. To recognise a blunder, we need the
# usual size of an error. We cannot use the errors' standard deviation for that, as the blunders
# would inflate it. A median takes no notice of how large the largest values are. Half of all normal
# numbers lie within 0.6745 standard deviations of their mean, so a *robust scale* for the errors is
#
# $$\hat s = \frac{\operatorname{median}_i \lvert e_i \rvert}{0.6745}. \tag{16.8}$$
#
# It estimates the standard deviation of the noise, which the recipe calls $s / \sqrt\gamma$, and
# not the amplitude $s$.


# %%
def robust_scale(errors: np.ndarray) -> float:
    return np.median(abs(errors)) / 0.6745


noise = np.random.default_rng(0).normal(size=100_000)
confirm("(16.8) is the standard deviation of normal noise", robust_scale(noise), 1, tolerance=0.01)
noise[::20] = 1000
print(f"With 5% blunders: standard deviation {noise.std():.0f}, ŝ = {robust_scale(noise):.1f}")

# %% [markdown]
# Now we would like to cap each point's pull and still solve linear systems. Weights can do it, for
# by (10.10) a point of weight $v_i$ pulls with $\alpha_i = \gamma v_i e_i$. Choose a limit $T$ for
# the errors. If an error is beyond it, choose the weight so that $v_i \lvert e_i \rvert = T$:
#
# $$v_i = \min\Bigl( 1, \frac{T}{\lvert e_i \rvert} \Bigr). \tag{16.9}$$
#
# These are *Huber's weights*. The customary limit is $T = 1.345\, \hat s$, which costs very little
# accuracy when the noise is normal after all.
#
# A capped pull is still a pull. *Hampel's weights* go further, and give up on a point that is far
# enough out. Their pull $v_i \lvert e_i \rvert$ is capped at $2 \hat s$, starts to fall in a
# straight line at $4 \hat s$, and is zero from $8 \hat s$ on. We write both rules as functions of
# the error's size in robust scales, $\lvert e_i \rvert / \hat s$.


# %%
def huber(size: np.ndarray) -> np.ndarray:
    return 1.345 / np.maximum(size, 1.345)  # (16.9), with no division by zero


def hampel(size: np.ndarray) -> np.ndarray:
    return 2 / np.maximum(size, 2) * np.clip((8 - size) / 4, 0, 1)


figures.weights_and_pulls({"plain LS-SVM": np.ones_like, "Huber": huber, "Hampel": hampel})

# %% [markdown]
# There is a circle here. The weights need the errors, and the errors come from a fit that needs the
# weights. So we go round it: fit, reweight, and fit again. This is *iteratively reweighted least
# squares*. We give the wave six blunders.

# %%
from collections.abc import Callable

wrong = [5, 12, 24, 33, 44, 53]
spoilt = y_all.copy()
spoilt[wrong] += [6, 20, -5, 8, 4, 10]


def reweight(rule: Callable, v: np.ndarray, rounds: int) -> tuple[LSSVMRegression, np.ndarray]:
    """Start from the weights v. Return the last fit and its weights."""
    model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X_all, spoilt, sample_weight=v)
    for _ in range(rounds):
        errors = spoilt - model.predict(X_all)
        v = rule(abs(errors) / robust_scale(errors))
        model.fit(X_all, spoilt, sample_weight=v)
    return model, v


# %%
stages = {"No reweighting": reweight(huber, np.ones(60), rounds=0)}
stages["Huber, 1 round"] = reweight(huber, np.ones(60), rounds=1)
stages["Huber, 50 rounds"] = huber_fit, v_huber = reweight(huber, np.ones(60), rounds=50)
stages["Then Hampel, 10 rounds"] = hampel_fit, v_hampel = reweight(hampel, v_huber, rounds=10)

assert np.flatnonzero(v_hampel == 0).tolist() == wrong
figures.stages(X_all, spoilt, {title: (fit.predict, v) for title, (fit, v) in stages.items()})

# %% [markdown]
# The paler a point, the less its weight. The first fit is so far off that good points have large
# errors too, and some of them lose weight in the first round. But the blunders lose more, so the
# curve moves back and the good points are restored. Hampel's rule then gives exactly the six
# blunders a weight of zero. We use it second because it is less forgiving: from a bad first fit it
# could drop a whole stretch of good points, and nothing would draw the curve back to them.
#
# ### What does reweighting minimise?
#
# Go back to the loop with Huber's weights. When it has settled, $\alpha_i = \gamma v_i e_i$, which
# by (16.9) is $\gamma e_i$ clipped to $\pm \gamma T$. Now take (9.1), and replace each $e_i^2 / 2$
# by some other loss $\ell(e_i)$. Of the four conditions only (9.5) changes, to
# $\alpha_i = \gamma\, \ell'(e_i)$. So we have met the conditions for the loss whose slope is $e$
# clipped to $\pm T$:
#
# $$
# \ell(e) = \begin{cases} e^2 / 2 & \text{if } \lvert e \rvert \le T, \\
# T \lvert e \rvert - T^2 / 2 & \text{otherwise.} \end{cases} \tag{16.10}
# $$
#
# This is *Huber's loss*: the LS-SVM's parabola in the middle, and straight sides like SVR's. A
# general optimiser that minimises it directly should find our curve. It needs features, and any
# matrix with $\Phi \Phi^\top = K$ will do: we use the eigenvectors of $K$, each times the root of
# its eigenvalue.

# %%
from scipy.special import huber as huber_loss

T = 1.345 * robust_scale(spoilt - huber_fit.predict(X_all))
eigenvalues, eigenvectors = np.linalg.eigh(rbf(X_all, X_all, sigma))
Phi = eigenvectors[:, -25:] * np.sqrt(eigenvalues[-25:])  # the other eigenvalues are next to zero
confirm("ΦΦᵀ = K", Phi @ Phi.T, rbf(X_all, X_all, sigma))


def objective(unknowns: np.ndarray) -> float:
    w, b = unknowns[:-1], unknowns[-1]
    return w @ w / 2 + gamma * huber_loss(T, spoilt - Phi @ w - b).sum()


found = minimize(objective, np.zeros(26), jac="3-point", tol=1e-8).x
confirm(
    "reweighting minimises (16.10)", huber_fit.predict(X_all), Phi @ found[:-1] + found[-1], 1e-5
)

# %% [markdown]
# ### The library's version
#
# Our loop has a weakness, which lesson 15 showed us. An isolated point pulls the curve close, and
# hides most of its error. So `RobustLSSVMRegression` judges each row by its leave-one-out residual,
# which the row cannot hide. Like us, it starts with Huber's weights and ends with Hampel's. On the
# wave it rejects the same six points, and what it returns is simply a weighted LS-SVM.

# %%
robust = RobustLSSVMRegression(gamma=gamma, sigma=sigma).fit(X_all, spoilt)
print("Rows of weight zero:", np.flatnonzero(robust.weights_ == 0))

weighted = LSSVMRegression(gamma=gamma, sigma=sigma).fit(
    X_all, spoilt, sample_weight=robust.weights_
)
confirm("it is the LS-SVM with those weights", robust.predict(X_all), weighted.predict(X_all))
confirm(
    "its curve is close to ours", robust.predict(X_all), hampel_fit.predict(X_all), tolerance=0.01
)

# %% [markdown]
# A large residual has two possible causes: the target is wrong, or the model is. So the library
# calls a row an outlier **only if its neighbours contradict it**. Where most of them are missed by
# as much, they support one another, and keep their weight. To see this, suppose that our six rows
# came from a second instrument, which reads 6 too high. We fit once without saying so, and once
# with a column that marks them, which makes them neighbours of one another.

# %%
second = np.isin(np.arange(60), wrong)
for name, inputs in {"x alone": X_all, "x and the mark": np.c_[X_all, 5 * second]}.items():
    weights = (
        RobustLSSVMRegression(gamma=gamma, sigma=sigma).fit(inputs, y_all + 6 * second).weights_
    )
    print(f"With {name}, rows of weight zero: {np.flatnonzero(weights == 0)}")
assert weights[second].min() > 0.5

# %% [markdown]
# The same six targets are outliers in the first table, and a small, consistent group in the second.
#
# `RobustLSSVMRegression` needs `gamma` and `sigma`, and blunders spoil the tuning too.
# `LSSVMRegressionCV(robust=True)` does both jobs: it judges the rows, and leaves those that it
# finds wrong out of the tuning, the fit and the intervals. We try it on real data. We slip the
# decimal point in one in ten of the concretes' training strengths, making them ten times too large.
# The test rows stay as they were.

# %% tags=["nbval-ignore-output"]
slipped = np.arange(800) % 10 == 0
targets = {"clean": y_train, "spoilt": np.where(slipped, 10 * y_train, y_train)}

errors = {}
for is_robust in (False, True):
    for name, values in targets.items():
        fit = LSSVMRegressionCV(robust=is_robust).fit(table[:800], values)
        errors[is_robust, name] = error = np.sqrt(np.mean((y_test - fit.predict(table[800:])) ** 2))
        print(f"robust={is_robust!s:5} on {name:6} targets: RMS error in test {error:2.0f} MPa")
assert np.sum(fit.weights_[slipped] == 0) >= 76 and np.sum(fit.weights_[~slipped] == 0) < 5
assert max(errors[True, name] for name in targets) < 1.15 * errors[False, "clean"]
assert errors[False, "spoilt"] > 5 * errors[False, "clean"]

# %% [markdown]
# The plain model is ruined. The robust one has found nearly all of the 80 slips, and does almost as
# well as if they had never happened. On the clean targets it costs only time.
#
# A weight near zero means only that the other rows cannot explain this one. It may be a typing
# error, or it may be the most interesting row in your table. Sort by `weights_`, and go and look.
#
# ## Recap
#
# - A prediction is a blend of the targets. Under the recipe of lesson 15, it misses a new reading
#   with the standard deviation $s \sqrt{u(x) + 1/\gamma}$, which grows away from the data.
# - The leave-one-out surprises say how many standard deviations an interval needs, whatever the
#   shape of the noise. Its coverage is an average over new rows, so measure it where it matters.
# - If the noise varies, divide the surprises by a smooth local size before you take the factor. If
#   it is skewed, give each side its own unit.
# - A sigmoid turns scores into probabilities. Fit it to leave-one-out scores, and check it with a
#   reliability plot.
# - The squared loss lets one target pull without limit. Reweighting on a robust scale caps that
#   pull, or removes it. A row is an outlier only if its neighbours contradict it.
#
# ## Test yourself
#
# **1.** You collect a hundred times as much data, over the same range. What happens to the 90%
# interval for a new reading in the middle of that range? (a) It shrinks to a tenth. (b) It shrinks
# a little, and then stops. (c) It comes to cover nearly 100%.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). In (16.3), $u(x)$ goes to zero, but the reading's own noise remains. Option (a) is roughly
# what happens to the inner band, for the true curve. As for (c), the interval is made to cover 90%,
# and more data only makes it keep that promise more exactly.
#
# </details>
#
# **2.** You have 15 training rows, and want a 99% interval from (16.5). What do you get? (a) The
# interval from the largest surprise. (b) The normal factor, 2.58. (c) Nothing: there are too few
# rows.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). The formula asks for the 16th smallest of 15 surprises, and the library raises an error. A
# new surprise beats all 15 one time in 16, so (a) covers only about 94%. Option (b) is available
# from `return_std`, but then the 99% rests on the assumption of normal noise, not on your data.
#
# </details>
#
# **3.** Huber's reweighting has settled, and one target lies far above the curve. You make that
# target ten times larger still, and let the loop settle again. The curve (a) stays where it was,
# (b) rises ten times as far, (c) drops, as the point's weight is now smaller.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (a). The point's pull was already at the cap, $\gamma T$, and the median that sets $T$ does not
# notice the change. Option (b) is what the plain LS-SVM does. In (c) the weight does fall, but by
# just the factor by which the error grows. Only a rule like Hampel's reduces the pull itself.
#
# </details>
#
# **Now do the [exercises](../exercises/16_uncertainty_and_outliers.ipynb).** Everything so far has
# needed an $n \times n$ matrix. [Lesson 17](17_sparse_large_online.ipynb) does without it.
