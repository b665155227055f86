# %% [markdown]
# # 15. Tuning without refitting
#
# We have derived the LS-SVM and built it. Part IV puts it to work, and begins with the best reason
# to choose it. The grid search of lesson 14 took 75 fits to set two parameters, roughly. But an
# LS-SVM is a linear system, and a single fit holds enough information to say how well it will
# predict rows that it has not seen. That makes tuning so cheap that every feature can have a width
# of its own.
#
# **You will be able to**
#
# - get the exact error of leaving out one row, or a whole group of rows, from a single fit;
# - derive the *evidence*, a second way to choose parameters, which holds out no rows at all;
# - tune one width per feature, read the result, and say why the tuned score is too good.
#
# **Time:** about two and a half hours with the exercises. The heading "Which setting is least
# surprised?" is a good place for a break. **Before this:** [lesson 11](11_solving_it_well.ipynb).
# You need no Bayesian statistics.

# %%
import numpy as np
from scipy.optimize import minimize
from sklearn.metrics.pairwise import rbf_kernel

from lssvm_teach import LSSVMClassifier, LSSVMClassifierCV, LSSVMRegression, LSSVMRegressionCV
from lssvm_teach.course import confirm, datasets, setup
from lssvm_teach.course.plots import tuning as figures
from lssvm_teach.course.sliders import explore, slider

setup()

# %% [markdown]
# ## Leaving one out
#
# The training errors cannot choose $\gamma$ for us, since a higher price always makes them smaller.
# We need errors on rows that the model has not seen, and with few rows we want to hold back as few
# as possible. So take cross-validation to its limit. Leave out point $i$ alone, fit the others, and
# call the result $f_{-i}$. The *leave-one-out residual* is what that fit misses the point by:
#
# $$r_i = y_i - f_{-i}(x_i).$$
#
# Here are all 40 of them for the wave, the slow way. We sum up a set of errors by their *root mean
# square* (RMS), which has the units of $y$.

# %%
X, y = datasets.wave(40)
n, gamma, sigma = len(y), 100.0, 0.7


def without(i: int, gamma: float) -> LSSVMRegression:
    return LSSVMRegression(gamma=gamma, sigma=sigma).fit(np.delete(X, i, axis=0), np.delete(y, i))


def by_refitting(gamma: float) -> np.ndarray:
    return np.array([y[i] - without(i, gamma).predict(X[[i]])[0] for i in range(n)])


def rms(errors: np.ndarray) -> float:
    return np.sqrt(np.mean(errors**2))


# %%
X_test, y_test = datasets.wave(1000, seed=1)
model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y)
print(f"RMS error in training:    {rms(y - model.predict(X)):.2f}")
print(f"RMS error, leave-one-out: {rms(by_refitting(gamma)):.2f}")
print(f"RMS error on new points:  {rms(y_test - model.predict(X_test)):.2f}")

# %% [markdown]
# Leave-one-out comes close to the truth, without any new points. But it took $n$ fits to judge one
# setting. We are going to do it with one.
#
# ## How do I get leave-one-out errors without refitting?
#
# We need one preparation and one trick. The preparation is to see how $\alpha$ depends on $y$.
# Recall from (11.3) and (11.4) that, with $H = K + I/\gamma$, $\eta = H^{-1} \mathbf 1$ and
# $\zeta = H^{-1} y$,
#
# $$b = \frac{\mathbf 1^\top \zeta}{\mathbf 1^\top \eta}, \qquad \alpha = \zeta - \eta\, b.$$
#
# As $H^{-1}$ is symmetric, $\mathbf 1^\top \zeta = \mathbf 1^\top H^{-1} y = \eta^\top y$. So
# $\alpha = H^{-1} y - \eta\, \eta^\top y / \mathbf 1^\top \eta$. Both terms end in $y$, and we can
# take it outside:
#
# $$
# \alpha = M y, \qquad M = H^{-1} - \frac{\eta\, \eta^\top}{\mathbf 1^\top \eta}. \tag{15.1}
# $$
#
# The $n \times n$ matrix $M$ depends on the inputs and the parameters, but **not on the targets**.
# Give it any targets, and it returns their multipliers. Until now we have avoided forming an
# inverse, but this time we shall want its entries.


# %%
def rbf(X: np.ndarray, Z: np.ndarray, sigma: float | np.ndarray) -> np.ndarray:
    return rbf_kernel(X / sigma, Z / sigma, gamma=0.5)  # distances in units of σ


def matrix_M(K: np.ndarray, gamma: float) -> np.ndarray:
    H_inverse = np.linalg.inv(K + np.eye(len(K)) / gamma)
    eta = H_inverse.sum(axis=1)  # multiplying by a column of ones sums each row
    return H_inverse - np.outer(eta, eta) / eta.sum()


K = rbf(X, X, sigma)
M = matrix_M(K, gamma)
confirm("(15.1)  α = My", M @ y, model.dual_coef_[0])

# %% [markdown]
# Now the trick. Removing a point changes the size of the system, and so changes $M$. Can we silence
# the point and leave it in? Suppose that we slide it up or down until it lies exactly on $f_{-i}$,
# and fit all $n$ points again. Which curve will we get? Decide, then try a few points.


# %%
def draw(i: int) -> None:
    f_without = without(i, model.gamma)
    y_moved = y.copy()
    y_moved[i] = f_without.predict(X[[i]])[0]
    f_moved = LSSVMRegression(gamma=model.gamma, sigma=sigma).fit(X, y_moved)
    figures.moved_point(X, y, i, model.predict, f_without.predict, f_moved.predict)


explore(draw, i=slider("point i", range(n), 0))

# %% [markdown]
# We get $f_{-i}$ itself. A point pulls in proportion to its error, and a point that lies on the
# curve has none. To prove it, take the bias $b'$ and the $n - 1$ multipliers of $f_{-i}$, and put a
# zero in place $i$, to make a vector $\alpha'$ of length $n$. Do these solve the full bordered
# system (9.8), with the moved target?
#
# - The top row asks that the multipliers sum to zero. They did, and we have only added a zero.
# - Each row $j \ne i$ held in the smaller system. It gains one term, $K_{ji} \alpha'_i$, which is
#   zero.
# - Row $i$ is new. Its left side is $b' + \sum_j K_{ij} \alpha'_j + 0/\gamma$, which by (9.9) is
#   $f_{-i}(x_i)$. And that is just where we moved its target to.
#
# So they do, and the system has no other solution. The moved target is $f_{-i}(x_i) = y_i - r_i$,
# and the other targets are as they were. Apply row $i$ of (15.1) to these targets:
#
# $$
# \alpha'_i = \sum_{j \ne i} M_{ij}\, y_j + M_{ii}\, (y_i - r_i)
# = \sum_j M_{ij}\, y_j - M_{ii}\, r_i = \alpha_i - M_{ii}\, r_i.
# $$
#
# But $\alpha'_i$ is the zero that we put in. Therefore
#
# $$r_i = \frac{\alpha_i}{M_{ii}}. \tag{15.2}$$
#
# Everything on the right comes from the one fit to all the points. We never had to find $f_{-i}$.


# %%
def loo_residuals(K: np.ndarray, y: np.ndarray, gamma: float) -> np.ndarray:
    M = matrix_M(K, gamma)
    return M @ y / np.diag(M)


r = loo_residuals(K, y, gamma)
confirm("(15.2) gives the residuals of 40 refits", r, by_refitting(gamma))

# %% [markdown]
# This is exact, and no approximation. It also tells us by how much a training error flatters the
# model. By (9.5), $e_i = \alpha_i / \gamma$, so $e_i = (M_{ii} / \gamma)\, r_i$. Which points will
# have the smallest factor $M_{ii}/\gamma$?

# %%
confirm("e_i = (M_ii / γ) r_i", y - model.predict(X), np.diag(M) / gamma * r)
assert np.flatnonzero(np.diag(M) / gamma < 0.5).tolist() == [0, 7, 39]
figures.hidden_errors(X, np.diag(M) / gamma)

# %% [markdown]
# The lone point near $x = -2$, and the two at the ends, which have neighbours on one side only.
# Such a point has the curve largely to itself, pulls it close, and hides more than half of its
# error. In the middle of a crowd, no point can do that.
#
# Nothing in the argument needed the diagonal of $H$ to be the same for every row, or the targets to
# be measurements. So (15.2) also holds with the weights of (10.10), and for a classifier, which by
# (10.8) is regression on $\pm 1$.
#
# ## Every γ from one eigendecomposition
#
# Each new $\gamma$ still costs an inverse, about $n^3$ operations. But lesson 11 showed that $H$
# has the same eigenvectors $q_j$ as $K$, whatever $\gamma$ is. Only the eigenvalues move, from
# $\lambda_j$ to $\lambda_j + 1/\gamma$. So we find the eigenvectors of $K$ once, and (11.1) then
# solves for any $\gamma$:
#
# $$
# \eta = \sum_j \frac{q_j^\top \mathbf 1}{\lambda_j + 1/\gamma}\, q_j, \qquad
# \zeta = \sum_j \frac{q_j^\top y}{\lambda_j + 1/\gamma}\, q_j. \tag{15.3}
# $$
#
# Those give $\alpha$. We also need the diagonal of $M$. Column $i$ of $H^{-1}$ is the solution for
# a right-hand side with 1 in place $i$ and zeros elsewhere. The dot product of that with $q_j$ is
# entry $i$ of $q_j$, which we write $q_{ij}$. So the column is
# $\sum_j q_{ij}\, q_j / (\lambda_j + 1/\gamma)$. Take its entry $i$, and put that into (15.1):
#
# $$
# M_{ii} = \sum_j \frac{q_{ij}^2}{\lambda_j + 1/\gamma} - \frac{\eta_i^2}{\mathbf 1^\top \eta}.
# \tag{15.4}
# $$
#
# Each of these sums is a matrix times a vector. A further $\gamma$ now costs a few times $n^2$.


# %%
def loo_path(K: np.ndarray, y: np.ndarray, gammas: np.ndarray) -> np.ndarray:
    """The RMS of the leave-one-out residuals, for each γ."""
    eigenvalues, q = np.linalg.eigh(K)  # the only n³ step
    path = []
    for gamma in gammas:
        lifted = eigenvalues + 1 / gamma
        eta, zeta = q @ (q.sum(axis=0) / lifted), q @ (q.T @ y / lifted)  # (15.3)
        alpha = zeta - eta * zeta.sum() / eta.sum()
        diagonal = q**2 @ (1 / lifted) - eta**2 / eta.sum()  # (15.4)
        path.append(rms(alpha / diagonal))
    return np.array(path)


# %%
gammas = np.logspace(-1, 5, 61)
path = loo_path(K, y, gammas)
refitted = [rms(by_refitting(gamma)) for gamma in gammas[::20]]
confirm("(15.3) and (15.4) agree with refits", path[::20], refitted)

fits = [LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y) for gamma in gammas]
training = [rms(y - fit.predict(X)) for fit in fits]
test = [rms(y_test - fit.predict(X_test)) for fit in fits]
assert test[path.argmin()] < 1.01 * min(test)
figures.gamma_path(gammas, training, path, test)

# %% [markdown]
# The solid curve would have taken $61 \times 40$ refits. While the training error only falls, it
# turns upwards, as the error on new points does. The two do not turn at quite the same place, since
# 40 points are a small sample. But the valley is wide, and the $\gamma$ that leave-one-out picks
# has a test error within 1% of the best.
#
# ## Which setting is least surprised?
#
# There is a quite different way to choose. A friend has three dice, with 4, 6 and 20 faces. She
# picks one behind a screen, rolls it three times, and calls out 3, 5, 2. Which die was it?
#
# Not the first, which cannot roll a 5. Either of the others could have done it. But the 6-sided die
# gives that sequence a probability of $1/6^3$, and the 20-sided die only $1/20^3$, which is 37
# times less. It can explain so many results that it has little probability to spare for each.
#
# The probability that an explanation gives to the data that we actually saw is called the
# *evidence* for it. It rejects an explanation that is too rigid, and also one that is too flexible,
# with no data held out. To use it, we must turn each setting of $\gamma$ and $\sigma$ into a die: a
# recipe for making random targets.
#
# ### The LS-SVM as a recipe
#
# From here to (15.10) is the steepest stretch of the course. It is fine to read it for the story
# first and the algebra later, since the rest of this lesson needs only the result.
#
# We need a little probability. The *mean* of a random quantity is its average over very many rolls.
# The *variance* of a random number is the mean of its squared distance from its mean, and the root
# of that is its *standard deviation*. The *covariance* of two random numbers is the mean of the
# product of their distances from their means. It is positive if they tend to rise together. Two
# numbers are *independent* if neither tells you anything about the other, like two rolls of a die.
# Then a distance above the mean in one meets distances of both signs in the other, which cancel, so
# the covariance is zero.
#
# A measurement can take any real value, so in place of a probability we use a *density*, a
# probability per unit of length. A *normal* number $t$ with mean 0 and variance $V$ has the density
#
# $$\frac{1}{\sqrt{2\pi V}} \exp\Bigl( -\frac{t^2}{2V} \Bigr), \tag{15.5}$$
#
# a bell with an area of 1 beneath it. The chances of independent rolls multiplied, to give us
# $1/6^3$, and the densities of independent numbers do the same. Now the recipe, which has one new
# parameter, the *amplitude* $s$. It sets the vertical scale.
#
# 1. Draw each weight in $w$ independently, from a normal with mean 0 and variance $s^2$.
# 2. Draw each error $e_i$ in the same way, with variance $s^2/\gamma$.
# 3. Take any $b$, and report $y_i = w^\top \varphi(x_i) + b + e_i$.
#
# Why this recipe? Multiply the densities (15.5) of all the weights and errors. Their exponents add
# up to
#
# $$
# -\sum_j \frac{w_j^2}{2s^2} - \sum_i \frac{\gamma e_i^2}{2s^2}
# = -\frac{1}{s^2} \Bigl( \tfrac12 \lVert w \rVert^2 + \frac{\gamma}{2} \sum_i e_i^2 \Bigr).
# $$
#
# The bracket is our objective, (9.1). So of all the ways in which the recipe could have made our
# targets, **the LS-SVM is the most probable**. And $\gamma$ has a new meaning: it is the variance
# of a weight divided by that of the noise. Statisticians call such a recipe for the unknowns a
# *prior*, and this way of reasoning *Bayesian*.
#
# What do its targets look like? For a given $b$, each has the mean $b$, and lies
# $w^\top \varphi(x_i) + e_i$ away from it. For the covariance of two of them, multiply out
# $(\varphi(x_i)^\top w + e_i)(w^\top \varphi(x_j) + e_j)$ and take the mean. The two terms with one
# weight and one error vanish, as those are independent, which leaves
#
# $$
# \varphi(x_i)^\top \operatorname{mean}(w w^\top)\, \varphi(x_j) + \operatorname{mean}(e_i e_j).
# $$
#
# Entry $(j, l)$ of $w w^\top$ is $w_j w_l$, and different weights are independent too. So
# $\operatorname{mean}(w w^\top) = s^2 I$, and the first term is $s^2 K_{ij}$. The second is
# $s^2/\gamma$ if $i = j$, and otherwise zero. As a matrix,
#
# $$\operatorname{cov}(y) = s^2 (K + I/\gamma) = s^2 H. \tag{15.6}$$
#
# Once more the feature map has gone. We can test this by following the recipe a million times, with
# the short feature map of lesson 09.

# %%
rng = np.random.default_rng(0)
x_tiny = np.array([-1.0, 0.0, 0.5, 1.0])
Phi = np.column_stack([np.ones(4), np.sqrt(2) * x_tiny, x_tiny**2])

w = rng.normal(scale=3, size=(1_000_000, 3))  # s = 3; `scale` is the standard deviation
e = rng.normal(scale=3 / np.sqrt(2), size=(1_000_000, 4))  # γ = 2
targets = w @ Phi.T + 5 + e  # b = 5
H_tiny = (1 + np.outer(x_tiny, x_tiny)) ** 2 + np.eye(4) / 2
confirm("(15.6), to within sampling error", np.cov(targets.T), 3**2 * H_tiny, tolerance=0.01)

# %% [markdown]
# So the kernel says which targets rise and fall together. That is all NumPy needs to roll the die
# for the RBF kernel. Here is one roll at our 40 inputs for each of three widths, with $s = 1$,
# $b = 1$ and $\gamma = 20$, beside the real data. Which width would be least surprised by the wave?

# %%
rolls = {}
for width in (0.1, 0.7, 4):
    H = rbf(X, X, width) + np.eye(n) / 20
    rolls[f"A roll with σ = {width}"] = rng.multivariate_normal(np.ones(n), H, method="cholesky")
figures.rolls(X, rolls | {"The real data": y})

# %% [markdown]
# The second. With $\sigma = 4$ the recipe makes gentle slopes, and a sharp hump is as good as
# impossible: it is the 4-sided die. With $\sigma = 0.1$ it could make the wave, but also almost
# anything else: it is the 20-sided die. Now we put a number on that.
#
# ## What is the evidence, and how do I compute it?
#
# We want the density of the whole vector $y$. There are three steps.
#
# **First, for a given $b$ and $s$.** Write $d = y - b \mathbf 1$. Its entries are not independent,
# so we cannot multiply their densities. But look at its parts along the eigenvectors of $H$,
# $t_j = q_j^\top d$, and write $h_j = \lambda_j + 1/\gamma$ for the eigenvalues. The covariance of
# two parts is
#
# $$
# \operatorname{mean}(q_j^\top d\, d^\top q_l) = q_j^\top (s^2 H)\, q_l = s^2 h_l\, q_j^\top q_l.
# $$
#
# The eigenvectors are perpendicular unit vectors, so this is $s^2 h_j$ if $j = l$, and otherwise
# zero. We take one fact on trust: weighted sums of independent normal numbers are normal, and are
# themselves independent if their covariances are zero. So we may multiply the densities of the
# $t_j$. That product is a probability per unit of volume. The $t_j$ are just the coordinates of $d$
# along turned axes, and turning changes no volumes, so it is also the density of $y$:
#
# $$
# \prod_j \frac{1}{\sqrt{2\pi s^2 h_j}} \exp\Bigl( -\frac{t_j^2}{2 s^2 h_j} \Bigr)
# = \frac{1}{\sqrt{(2\pi s^2)^n \det H}} \exp\Bigl( -\frac{d^\top H^{-1} d}{2s^2} \Bigr).
# \tag{15.7}
# $$
#
# On the right we have used two things. The determinant, $\det H$, is the factor by which $H$
# multiplies volumes, which is the product of its stretches $h_j$. And by (11.1),
# $H^{-1} d = \sum_j (t_j / h_j)\, q_j$, so $d^\top H^{-1} d = \sum_j t_j^2 / h_j$.

# %%
from scipy.stats import multivariate_normal

gamma, s = 20.0, 0.9
H = K + np.eye(n) / gamma
d = y - 1.5  # b = 1.5
ours = np.exp(-d @ np.linalg.solve(H, d) / (2 * s**2))
ours /= np.sqrt((2 * np.pi * s**2) ** n * np.linalg.det(H))

scipys = multivariate_normal(cov=s**2 * H).pdf
confirm("(15.7) is SciPy's density", np.log(ours), np.log(scipys(d)))

# %% [markdown]
# **Second, remove $b$.** The objective puts no price on $b$, so the recipe should favour no value
# of it. We average (15.7) over a very wide range of $b$, which means integrating, and dividing by
# the length of the range. That length is the same for every setting, so we drop it. Only the
# exponent holds $b$. Multiply it out:
#
# $$
# d^\top H^{-1} d
# = y^\top H^{-1} y - 2b\, \mathbf 1^\top H^{-1} y + b^2\, \mathbf 1^\top H^{-1} \mathbf 1
# = y^\top H^{-1} y - 2b\, \eta^\top y + b^2\, \mathbf 1^\top \eta.
# $$
#
# This is a parabola in $b$. Let $\hat b = \eta^\top y / \mathbf 1^\top \eta$, the bias that the
# LS-SVM finds. Replace $\eta^\top y$ by $\hat b\, \mathbf 1^\top \eta$, and complete the square
# with $b^2 - 2b \hat b = (b - \hat b)^2 - \hat b^2$:
#
# $$
# d^\top H^{-1} d = \mathbf 1^\top \eta\, (b - \hat b)^2
# + \Bigl( y^\top H^{-1} y - \frac{(\eta^\top y)^2}{\mathbf 1^\top \eta} \Bigr).
# $$
#
# By (15.1), the large bracket is $y^\top M y = y^\top \alpha$, with no $b$ in it. The first term
# puts a factor $\exp(-(b - \hat b)^2 / 2V)$ into (15.7), with $V = s^2 / \mathbf 1^\top \eta$. As
# (15.5) has an area of 1, that factor integrates to $\sqrt{2\pi V}$, which cancels one of the $n$
# factors $2\pi s^2$ under the root. We are left with the evidence,
#
# $$
# E = \frac{1}{\sqrt{(2\pi s^2)^{n-1} \, \det H \;\, \mathbf 1^\top \eta}}
# \exp\Bigl( -\frac{y^\top \alpha}{2s^2} \Bigr). \tag{15.8}
# $$

# %%
alpha, eta = matrix_M(K, gamma) @ y, np.linalg.solve(H, np.ones(n))
E = np.exp(-y @ alpha / (2 * s**2))
E /= np.sqrt((2 * np.pi * s**2) ** (n - 1) * np.linalg.det(H) * eta.sum())

biases = np.linspace(-20, 20, 2001)
densities = scipys(y - biases[:, None])
confirm("(15.8) is the integral over b", np.log(E), np.log(np.trapezoid(densities, biases)))

# %% [markdown]
# **Third, choose $s$.** We give each setting the amplitude that suits it best. Take the logarithm,
# which does not move the maximum:
#
# $$
# \log E = -\frac12 \Bigl( (n - 1) \log(2\pi s^2) + \frac{y^\top \alpha}{s^2}
# + \log \det H + \log \mathbf 1^\top \eta \Bigr).
# $$
#
# Set the derivative of the bracket with respect to $s^2$ to zero:
#
# $$
# \frac{n - 1}{s^2} - \frac{y^\top \alpha}{s^4} = 0
# \quad\Longrightarrow\quad s^2 = \frac{y^\top \alpha}{n - 1}. \tag{15.9}
# $$
#
# The second term of the bracket is then $n - 1$, and joins the first:
#
# $$
# \log E = -\frac12 \Bigl( (n - 1) \bigl( 1 + \log(2\pi s^2) \bigr)
# + \log \det H + \log \mathbf 1^\top \eta \Bigr). \tag{15.10}
# $$
#
# What does $y^\top \alpha$ measure? Put in $y = \mathbf 1 b + K\alpha + \alpha/\gamma$. The term in
# $b$ vanishes, as the multipliers sum to zero. Then (9.3) and (9.5) give
#
# $$
# y^\top \alpha = \alpha^\top K \alpha + \alpha^\top \alpha / \gamma
# = \lVert w \rVert^2 + \gamma \sum_i e_i^2,
# $$
#
# which is twice the objective at its minimum. So both lessons of the dice are in (15.10). A setting
# that has to strain to fit the data needs large weights or large errors, and so a large $s$. And
# $\det H$ measures how wide a range of targets the setting expects, like the number of faces. Each
# lowers the evidence. In code we ask `slogdet` for the logarithm directly, since a product of
# hundreds of small eigenvalues rounds to zero.


# %%
def log_evidence(K: np.ndarray, y: np.ndarray, gamma: float) -> float:
    n = len(y)
    H = K + np.eye(n) / gamma
    eta, zeta = np.linalg.solve(H, np.column_stack([np.ones(n), y])).T
    alpha = zeta - eta * zeta.sum() / eta.sum()
    s_squared = y @ alpha / (n - 1)  # (15.9)
    strain = (n - 1) * (1 + np.log(2 * np.pi * s_squared))
    return -(strain + np.linalg.slogdet(H).logabsdet + np.log(eta.sum())) / 2


e = y - LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y).predict(X)
confirm("yᵀα is twice the objective", y @ alpha, alpha @ K @ alpha + gamma * e @ e)


# %%
from scipy.optimize import minimize_scalar


def by_brute_force(s: float) -> float:
    """Minus the log evidence at this amplitude, with none of our algebra."""
    densities = multivariate_normal(cov=s**2 * H).pdf(y - biases[:, None])
    return -np.log(np.trapezoid(densities, biases))


best = minimize_scalar(by_brute_force, bounds=(0.3, 3))
confirm("(15.9) is the best amplitude", np.sqrt(y @ alpha / (n - 1)), best.x, tolerance=1e-4)
confirm("(15.10) is the log evidence there", log_evidence(K, y, gamma), -best.fun, tolerance=1e-8)

for width in (0.1, 0.7, 4):
    print(f"σ = {width:<3}  log evidence = {log_evidence(rbf(X, X, width), y, gamma):.0f}")

# %% [markdown]
# These are the three dice that we rolled, with $\gamma = 20$, and the width 0.7 wins as it did by
# eye. Only differences between these numbers mean anything: a lead of 17 says that the data were
# $\exp(17)$ times as probable, which is millions to one.
#
# ## Leave-one-out or evidence?
#
# We now have two judges, which reason in quite different ways. We let each score the same grid of
# settings. Will they agree?

# %%
widths = np.geomspace(0.2, 2.5, 40)
kernels = [rbf(X, X, width) for width in widths]
loo_map = np.array([loo_path(kernel, y, gammas) for kernel in kernels])
evidence_map = np.array([[log_evidence(kernel, y, g) for g in gammas] for kernel in kernels])

winners = {"Leave-one-out": loo_map.argmin(), "The evidence": evidence_map.argmax()}
for name, place in winners.items():
    row, column = np.unravel_index(place, loo_map.shape)
    chosen = LSSVMRegression(gamma=gammas[column], sigma=widths[row]).fit(X, y)
    error = rms(y_test - chosen.predict(X_test))
    print(f"{name:13} picks γ = {chosen.gamma:.0f}, σ = {chosen.sigma:.1f}: test error {error:.2f}")
figures.two_maps(gammas, widths, loo_map, evidence_map)

# %% [markdown]
# Their choices are close, and equally good. In the maps, lighter is better and a star marks the
# winner. The bands are comparable: by (15.10), making $s$ 5% larger costs $39 \log 1.05 \approx 2$
# in log evidence. Now look to the right of each star. Leave-one-out has a long valley of settings
# that are not much worse, even at $\gamma = 10^5$, and a little luck could move the winner far
# along it. The evidence falls away in every direction, which makes it the steadier guide when there
# are many parameters to set. In return it relies on the recipe, with its normal noise of one size
# everywhere. Leave-one-out assumes no recipe, and can be used with any loss.
#
# ## One width for each feature
#
# A single $\sigma$ says that the target bends equally fast along every feature. That is seldom so,
# and some features do not matter at all. So let feature $l$ have its own width:
#
# $$K(x, z) = \exp\Bigl( -\sum_{l=1}^p \frac{(x_l - z_l)^2}{2\sigma_l^2} \Bigr). \tag{15.11}$$
#
# Our `rbf` can do this already, as it divides each column by its own entry of `sigma`. A huge
# $\sigma_l$ makes its term vanish, which switches the feature off.
#
# A grid is now hopeless: five values for $\gamma$ and for each of eight widths make two million
# settings. But both of our judges are smooth functions of the parameters, so an optimiser can
# follow their slopes. We let it work on their logarithms, which keeps the parameters positive.
#
# Here is a target that wiggles along feature 1, climbs steeply and steadily along feature 2, and
# ignores feature 3. Put the three widths in order before you run the cells.

# %%
rng = np.random.default_rng(0)
X3 = rng.normal(size=(120, 3))
wiggle, climb = np.sin(2 * X3[:, 0]), 1.5 * X3[:, 1]
y3 = wiggle + climb + 0.2 * rng.normal(size=120)


def to_minimise(logs: np.ndarray) -> float:
    gamma, sigma = np.exp(logs[0]), np.exp(logs[1:])
    return -log_evidence(rbf(X3, X3, sigma), y3, gamma)


# %%
limits = np.log([(0.01, 1e5)] + 3 * [(0.1, 100)])  # for γ, then for each σ
found = np.exp(minimize(to_minimise, np.zeros(4), bounds=limits, jac="3-point").x)
tuned = LSSVMRegression(gamma=found[0], sigma=found[1:]).fit(X3, y3)

assert 5 * found[1] < found[2] < 20 and found[3] > 99 and climb.var() > 3 * wiggle.var()
figures.slices(X3, y3, tuned.predict, found[1:])

# %% [markdown]
# Each curve shows the model along one feature, with the other two held at zero. Feature 3 has been
# given the largest width that we allowed. Nobody told the model that it was useless. For this
# reason the method is known as *automatic relevance determination*, and a feature's *relevance* is
# its standard deviation divided by its width.
#
# Read that word with care. Feature 2 accounts for most of the variation in $y$, and yet it is far
# less "relevant" than feature 1. **A width says how quickly the target bends along a feature, and
# not how much the feature matters.** A straight line needs no narrow bells, however steep it is.
#
# ## The library's version
#
# `LSSVMRegressionCV` does all of this inside `fit`. It tunes $\gamma$ and one width per feature,
# by the evidence unless you pass `criterion="loo"`. With a named kernel, `"rbf"`, `"matern"` or
# `"linear"`, it is the textbook model that we have derived. So we can check it against our own
# formulas, at the parameters that it picks for the wave.

# %%
textbook = LSSVMRegressionCV(kernel="rbf").fit(X, y)
print(f"γ = {textbook.gamma_:.0f}, σ = {textbook.sigma_[0]:.1f}")

K, gamma = rbf(X, X, textbook.sigma_), textbook.gamma_
r = loo_residuals(K, y, gamma)
confirm("loo_predictions_ is y − r, by (15.2)", textbook.loo_predictions_, y - r)
confirm("log_evidence_ is (15.10)", textbook.log_evidence_, log_evidence(K, y, gamma))
assert textbook.log_evidence_ > evidence_map.max()

# %% [markdown]
# It has found the peak of our map, a little more exactly than the grid could. Its search differs
# from our few lines in three main ways.
#
# - **It has a formula for the gradient.** Our optimiser nudged each parameter in turn, at the cost
#   of two fits for each. The library gets all the slopes at once, from $M$.
# - **It draws the widths towards a common value**, by a gentle penalty on their differences. Its
#   strength is the parameter `pull`, and we shall soon see why it is there.
# - **It measures each width against the spread of its column**, so the RBF and Matérn kernels need
#   no scaler.
#
# The *Matérn* kernel is $(1 + u) \exp(-u)$, where $u$ is $\sqrt3$ times the distance between two
# inputs, in units of the widths. It has a sharper top and longer tails than the RBF kernel, and
# often suits real measurements better. We try it on the raw concrete table, with one more column
# that holds the roll of a die. Its rival is the winner of lesson 14's grid search, without the die.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

table, strength = datasets.concrete()
rival = make_pipeline(StandardScaler(), LSSVMRegression(gamma=1000, sigma=4))
rival.fit(table[:800], strength[:800])
print(f"Grid search: test R² = {rival.score(table[800:], strength[800:]):.2f}")

table["die"] = np.random.default_rng(0).integers(1, 7, size=len(table))
matern = LSSVMRegressionCV(kernel="matern").fit(table[:800], strength[:800])
print(f"Self-tuned:  test R² = {matern.score(table[800:], strength[800:]):.2f}")

# %%
ranking = table.columns[np.argsort(-matern.relevance_)]
assert ranking[0] == "age" and ranking[-1] == "die"
assert matern.relevance_[table.columns.get_loc("cement")] < matern.relevance_.max() / 2
figures.relevance(table.columns, matern.relevance_)

# %% [markdown]
# It predicts better, with no grid to design, and it has almost switched off the die. (The library
# scales the relevances to sum to 1.) Age comes first, which makes sense: concrete gains strength
# quickly in its first weeks and then levels off, and that is a sharp bend. Cement scores far lower,
# although no concrete would have any strength without it.
#
# `LSSVMClassifierCV` is the same idea for labels. Labels of $\pm 1$ are a poor match for a recipe
# with normal noise, so by default it uses leave-one-out. A count of the misclassified rows moves in
# jumps, and gives an optimiser no slope to follow, so it minimises a smooth stand-in, the *log
# loss* of lesson 06, to which the next lesson returns. Here it is on 285 breast tumours with 30
# features, and a test of its leave-one-out scores against real refits.

# %%
from sklearn.datasets import load_breast_cancer

tumours, benign = load_breast_cancer(return_X_y=True)
rows, labels = tumours[::2], benign[::2]
classifier = LSSVMClassifierCV(kernel="rbf").fit(rows, labels)
assert rows.shape == (285, 30) and len(tumours[1::2]) == 284
assert classifier.score(tumours[1::2], benign[1::2]) > 0.95

plain = LSSVMClassifier(gamma=classifier.gamma_, sigma=classifier.sigma_)
for i in range(3):
    plain.fit(np.delete(rows, i, axis=0), np.delete(labels, i))
    refitted = plain.decision_function(rows[[i]])[0]
    confirm(f"the score of row {i}, left out", classifier.loo_values_[i], refitted, tolerance=1e-7)

# %% [markdown]
# With no grid and no scaler, it gets more than 95% of the other 284 tumours right.
#
# ### What the default adds
#
# If you name no kernel, both estimators use `kernel="auto"`, which goes beyond the textbook model.
#
# - **It puts *skewed* columns and targets on a log scale.** These have one long tail, as prices do,
#   and no single width suits both the crowded values and the tail.
# - **It adds a linear part** to a Matérn or RBF kernel, so that a trend need not be built from
#   bumps.
# - **It lets a plain straight line compete**, and takes that if it predicts the left-out rows
#   better. `kernel_` names the winner.
#
# The search also guards against a poor local optimum, with a named curved kernel too. If
# neighbouring rows have similar residuals, a fast pattern may have been taken for noise, so it
# restarts from a narrow width.
#
# Here is a cycle on a rising trend. What will each model predict beyond the last reading?

# %%
rng = np.random.default_rng(0)
X_trend = rng.uniform(0, 10, size=(150, 1))
y_trend = X_trend[:, 0] + np.sin(2 * X_trend[:, 0]) + 0.2 * rng.normal(size=150)

named, auto = (LSSVMRegressionCV(kernel=name).fit(X_trend, y_trend) for name in ("rbf", "auto"))
assert named.predict([[15]])[0] < 7 and abs(auto.predict([[15]])[0] - 15) < 2
figures.beyond(X_trend, y_trend, 15, {'kernel="rbf"': named.predict, 'kernel="auto"': auto.predict})

# %% [markdown]
# They agree where there are data. Further out, the RBF model returns to its bias $b$, while the
# linear part continues the trend. Neither continues the cycle. Name a kernel when you want to give
# `gamma_` and `sigma_` to a plain `LSSVMRegression`: with `"auto"`, those two are only a part of
# the model.
#
# ## Why is my tuned score too good?
#
# Both estimators report a `loo_score_`, the $R^2$ or the accuracy of their leave-one-out
# predictions. No row took part in the fit that predicted it. Can we quote that score as the
# model's performance?
#
# Let us try it where we know the truth. We make 40 tables, each of 40 rows and 10 features, whose
# targets are pure noise with a standard deviation of 1. No model can expect an RMS error below 1 on
# new rows. We set `pull=0`, and tune by leave-one-out. What error will it report? For comparison,
# we also run two searches with `pull` on.

# %%
searches = {
    "Leave-one-out,\nfree widths": LSSVMRegressionCV(kernel="rbf", criterion="loo", pull=0),
    "Leave-one-out,\nwith pull": LSSVMRegressionCV(kernel="rbf", criterion="loo"),
    "Evidence,\nwith pull": LSSVMRegressionCV(kernel="rbf"),
}
errors = {name: [] for name in ["Not tuned", *searches]}  # pairs: leave-one-out, then new rows
for seed in range(40):
    noise = np.random.default_rng(seed).normal(size=(540, 11))
    rows, targets, new_rows, new = noise[:40, 1:], noise[:40, 0], noise[40:, 1:], noise[40:, 0]
    fixed = LSSVMRegression(gamma=1, sigma=3).fit(rows, targets)
    r = loo_residuals(rbf(rows, rows, 3), targets, 1)
    errors["Not tuned"].append([rms(r), rms(new - fixed.predict(new_rows))])
    for name, search in searches.items():
        r = targets - search.fit(rows, targets).loo_predictions_
        errors[name].append([rms(r), rms(new - search.predict(new_rows))])

# %%
untuned, free, drawn, default = (np.mean(pairs, axis=0) for pairs in errors.values())
assert abs(untuned[0] - untuned[1]) < 0.1 and free[0] < 0.8 and free[1] > 1.2
assert 0 < drawn[1] - drawn[0] < 0.7 * (free[1] - free[0])
assert 0 < default[1] - default[0] < (free[1] - free[0]) / 2
figures.promised_and_delivered(errors)

# %% [markdown]
# Each line is one table. With fixed parameters, in the first panel, leave-one-out is honest:
# sometimes too high and sometimes too low. In the second it reports an average error below 0.8,
# which no model could achieve, and delivers one above 1.2, which is worse than answering zero every
# time.
#
# Each row was left out of the fit, but **no row was left out of the tuning**. The optimiser turned
# eleven knobs until those 40 residuals happened to be small. It overfitted the judge. Any search
# does this, `GridSearchCV` with its `best_score_` included, and the more knobs and the fewer rows,
# the worse it gets. Widths that are drawn together act more like a single knob, and in the third
# panel that alone narrows the gap. The last panel shows the default search for regression, the
# evidence with `pull` on, which closes more than half of it.
#
# For a score that you can publish, use rows that the tuning never saw. Keep a test set, as we did
# for the concrete, or put the whole self-tuning estimator inside `cross_val_score`, so that each
# fold is tuned afresh. That is called *nested* cross-validation.
#
# ## What if my rows come in groups?
#
# Leave-one-out can mislead even with no tuning. Suppose that 30 patients are each measured five
# times. A patient's five inputs are close together. The targets follow the wave, plus an offset
# that belongs to that patient and says nothing about anyone else. We want a model for *new*
# patients.


# %%
def clinic(n_patients: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y, and the patient of each row."""
    rng, patient = np.random.default_rng(seed), np.repeat(np.arange(n_patients), 5)
    X = rng.uniform(-3, 3, size=(n_patients, 1))[patient]
    X += 0.05 * rng.normal(size=X.shape)
    offsets = 0.4 * rng.normal(size=n_patients)
    return X, datasets.true_wave(X) + offsets[patient] + 0.05 * rng.normal(size=len(X)), patient


X, y, patient = clinic(30, seed=0)
X_new, y_new, _ = clinic(1000, seed=1)

# %% [markdown]
# We fit with a very narrow kernel, first without one reading, and then without all five readings of
# that patient. How well will each fit predict the reading?

# %%
gamma, sigma = 10.0, 0.1


def fit_without(out: np.ndarray) -> LSSVMRegression:
    return LSSVMRegression(gamma=gamma, sigma=sigma).fit(X[~out], y[~out])


i = 95  # a reading of a patient who has no close neighbour
left_out = {"One reading": np.arange(len(y)) == i, "The whole patient": patient == patient[i]}
fits = {name: (out, fit_without(out).predict) for name, out in left_out.items()}
one, whole = (abs(y[i] - f(X[[i]])[0]) for _, f in fits.values())
assert whole > 5 * one
figures.group_left_out(X, y, patient == patient[i], i, fits)

# %% [markdown]
# On the left, the patient's other four readings hold the curve in place, and the residual is tiny.
# But a new patient has no readings in the table, so the right panel is the honest test. **Leave out
# what will be new.** Leaving out each group of related rows in turn is called *leave-group-out*
# cross-validation. The groups may be patients, factories, days or batches.
#
# ### Leave-group-out from one fit
#
# The argument that gave (15.2) works again. Let $G$ be the set of rows in one group, and $f_{-G}$
# the fit without them. For each $j$ in $G$, the residual is now $r_j = y_j - f_{-G}(x_j)$. Move
# every point of the group onto $f_{-G}$, so that its target becomes $y_j - r_j$. Take the bias $b'$
# and the multipliers of $f_{-G}$, and put a zero in each place of $G$, to make $\alpha'$. These
# solve the full bordered system (9.8) with the moved targets:
#
# - The multipliers still sum to zero, as we have added only zeros.
# - Each row $i$ outside $G$ held in the smaller system. It gains a term $K_{ij} \alpha'_j$ for each
#   $j$ in $G$, and all of these are zero.
# - Each row $i$ in $G$ has the left side $b' + \sum_j K_{ij} \alpha'_j + 0/\gamma = f_{-G}(x_i)$,
#   which is its moved target.
#
# The system has only one solution, so by (15.1), $\alpha'$ is $M$ times the moved targets. Write
# out row $i$ of that product, and collect the terms in $y$:
#
# $$
# \begin{aligned}
# \alpha'_i &= \sum_{j \notin G} M_{ij}\, y_j + \sum_{j \in G} M_{ij}\, (y_j - r_j) \\
# &= \sum_j M_{ij}\, y_j - \sum_{j \in G} M_{ij}\, r_j = \alpha_i - \sum_{j \in G} M_{ij}\, r_j.
# \end{aligned}
# $$
#
# For each $i$ in $G$, $\alpha'_i$ is a zero that we put in, and so
#
# $$\sum_{j \in G} M_{ij}\, r_j = \alpha_i.$$
#
# That is one linear equation for each row of the group, and one unknown $r_j$ for each. Write $r_G$
# and $\alpha_G$ for the group's entries of $r$ and $\alpha$, and $M_{GG}$ for the square block of
# $M$ whose rows and columns are both in $G$. The equations say $M_{GG}\, r_G = \alpha_G$. Multiply
# by the inverse of the block:
#
# $$r_G = (M_{GG})^{-1} \alpha_G. \tag{15.12}$$
#
# For a group of one row, the block is the number $M_{ii}$, and this is (15.2). For our patients it
# takes 30 systems of size 5, in place of 30 fits to 145 rows.
#
# The inverse exists if at least one row is outside $G$. To see why, suppose that $M_{GG}\, z = 0$
# for some vector $z$. Fit the targets $y$ that are $z$ in $G$ and zero elsewhere. Put in
# $\alpha = My$, and drop every term that contains one of the zero targets:
#
# $$
# y^\top \alpha = y^\top M y = \sum_{i \in G} \sum_{j \in G} z_i\, M_{ij}\, z_j
# = z^\top M_{GG}\, z = 0.
# $$
#
# Just after (15.10), we found that $y^\top \alpha = \lVert w \rVert^2 + \gamma \sum_i e_i^2$. No
# term of that sum is negative, so the sum is zero only if $w$ and every error $e_i$ are zero. With
# $w = 0$ every prediction is $b$, and with no errors every target equals its prediction. So all the
# targets equal $b$. A target outside $G$ is zero, so $b = 0$, and therefore $z = 0$.
#
# We have shown that $M_{GG}\, z = 0$ only for $z = 0$. That means that the columns of $M_{GG}$ are
# linearly independent, and a square matrix with independent columns has an inverse.


# %%
def patient_residuals(K: np.ndarray, y: np.ndarray, gamma: float) -> np.ndarray:
    M = matrix_M(K, gamma)
    alpha = M @ y
    groups = [slice(start, start + 5) for start in range(0, len(y), 5)]  # five adjacent rows each
    return np.concatenate([np.linalg.solve(M[G, G], alpha[G]) for G in groups])  # (15.12)


K = rbf(X, X, sigma)
r = patient_residuals(K, y, gamma)
refitted = [y[patient == j] - fit_without(patient == j).predict(X[patient == j]) for j in range(30)]
confirm("(15.12) gives the residuals of 30 refits", r, np.concatenate(refitted))

# %%
model = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, y)
print(f"RMS error, leave-one-out:   {rms(loo_residuals(K, y, gamma)):.2f}")
print(f"RMS error, leave-group-out: {rms(r):.2f}")
print(f"RMS error on new patients:  {rms(y_new - model.predict(X_new)):.2f}")
assert 2 * rms(loo_residuals(K, y, gamma)) < rms(y_new - model.predict(X_new)) < 1.25 * rms(r)

# %% [markdown]
# Leave-one-out reports less than half of the real error. Leave-group-out comes much closer, though
# 30 patients are a small sample.
#
# ### Tuning with groups
#
# Give `fit` a label for each row as `groups`, and either estimator leaves out whole groups. The
# evidence cannot leave anything out, so the tuning then minimises the leave-group-out error,
# whatever `criterion` says. `loo_predictions_` and `loo_score_` follow the groups too.

# %%
by_row = LSSVMRegressionCV(kernel="rbf").fit(X, y)
by_group = LSSVMRegressionCV(kernel="rbf").fit(X, y, groups=patient)
for name, fit in {"Without groups": by_row, "With groups": by_group}.items():
    reported, real = rms(y - fit.loo_predictions_), rms(y_new - fit.predict(X_new))
    print(f"{name:14}  σ = {fit.sigma_[0]:.1f}, reports {reported:.1f}, new patients {real:.1f}")

r = patient_residuals(rbf(X, X, by_group.sigma_), y, by_group.gamma_)
confirm("loo_predictions_ is y − r, by (15.12)", by_group.loo_predictions_, y - r)
assert rms(y_new - by_group.predict(X_new)) < 0.45

# %% [markdown]
# Without the groups, the search picks a narrow kernel, which learns each patient's offset. That
# model reports the smaller error, and has the larger one. With them it picks a wide kernel, and its
# error on new patients is close to 0.4, the standard deviation of the offsets, which no model can
# predict. To score such a model by nested cross-validation, keep the groups whole in the outer
# folds too, with `GroupKFold`.
#
# ### Copies and near-copies
#
# Some groups come with no label. Suppose that the wave was pasted into its table a second time,
# rounded to four decimals. Leave out a row, and its *near-copy* still gives the answer. The
# evidence is misled too: two readings that agree so closely suggest that there is almost no noise.

# %%
X, y = datasets.wave(40)
X, y = np.vstack([X, X.round(4)]), np.append(y, y.round(4))  # row 40 repeats row 0
settings = [(g, width) for g in np.logspace(0, 8, 9) for width in (0.01, 0.1, 0.7, 2)]
misled = max(settings, key=lambda at: log_evidence(rbf(X, X, at[1]), y, at[0]))
print(f"Our evidence picks γ = {misled[0]:g}, σ = {misled[1]:g}")

found = LSSVMRegressionCV(kernel="rbf").fit(X, y)
gamma, sigma = found.gamma_, found.sigma_
print(f"The library picks γ = {gamma:.0f}, σ = {sigma[0]:.1f}")
both_out = fit_without(np.isin(np.arange(80), [0, 40])).predict(X[[0]])[0]
confirm("it leaves out rows 0 and 40 together", found.loo_predictions_[0], both_out)

# %% [markdown]
# Our version takes a huge $\gamma$ and the narrowest kernel on offer, and memorises the data.
# The library keeps the width that it chose for the original wave, with about half the $\gamma$, as
# every error now counts twice.
#
# Without `groups`, it looks for copies, and for rows whose inputs are much closer together than
# chance would put them. It counts each such set as one row in the tuning, and leaves it out
# together. The exception is a table in which chance alone makes equal rows, as when every column
# holds a few categories. New rows will then have equals in the table too, so these are left out one
# at a time.
#
# That test sees only the numbers. It can join neighbours that are unrelated, and it did not protect
# us from the patients, whose readings overlap. **If you know the groups, pass them.**
#
# ## Recap
#
# - $\alpha = My$, and the leave-one-out residual is exactly $\alpha_i / M_{ii}$.
# - One eigendecomposition of $K$ gives those residuals for every $\gamma$, at a cost of about $n^2$
#   each.
# - Read as a recipe for random data, the LS-SVM gives its targets the covariance $s^2 H$. The
#   evidence (15.10) is the density that it gives to the targets that we saw.
# - Both judges are smooth, so an optimiser can tune a width for every feature. A narrow width means
#   a quick bend, which is not the same as a large effect.
# - A score that was used for tuning is too good. Report one from rows that the tuning never saw.
# - Leave out what will be new. For a group $G$ of related rows, the residuals are
#   $(M_{GG})^{-1} \alpha_G$, and `fit(X, y, groups=...)` tunes by them.
#
# ## Test yourself
#
# **1.** With $\gamma = 10$, a point has a training error of 0.1, and $M_{ii} = 2$. By how much
# would the model miss it if it were left out? (a) 0.05. (b) 0.1. (c) 0.5.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). Its multiplier is $\alpha_i = \gamma e_i = 1$, and (15.2) divides that by 2. Option (a)
# divides the error in place of the multiplier, and has the model doing better without the point
# than with it. Option (b) would need $M_{ii} = \gamma$, a point with no influence on the curve.
#
# </details>
#
# **2.** You want the leave-one-out error for 50 values of $\gamma$ and 4 of $\sigma$, on 1,000
# rows. How many eigendecompositions do you need? (a) 1. (b) 4. (c) 200.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). A new $\sigma$ changes $K$ and its eigenvectors, which rules out (a). A new $\gamma$ only
# lifts the eigenvalues, so (c) repeats the same work 50 times. Plain refitting would have taken
# 200,000 fits.
#
# </details>
#
# **3.** Setting A fits the training points more closely than setting B, but has a lower evidence.
# What do you conclude? (a) There is a bug, as a closer fit makes the data more probable. (b) A
# could have fitted many other sets of targets just as closely. (c) A will certainly do worse on
# new data.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). A is the 20-sided die, and spreads its probability thinly. Option (a) judges only the best
# curve that a setting can draw, whereas the evidence counts all of its curves. Option (c) goes too
# far: B is the better bet, but the evidence comes from one sample, and from a recipe that may be
# wrong.
#
# </details>
#
# **Now do the [exercises](../exercises/15_tuning_without_refitting.ipynb).** The residuals and the
# recipe have more to give. In [lesson 16](16_uncertainty_and_outliers.ipynb) they tell us how far
# to trust each prediction.
