# %% [markdown]
# # 18. Case studies
#
# So far, the data has been chosen to show off a method. Real work runs the other way: someone
# brings a question, and does not care which method answers it. Fitting the model is then one line.
# The work lies in finding out how far to believe it. We do that twice, and our LS-SVM will not
# always win. The third study is yours.
#
# **You will be able to**
#
# - choose a split that matches the question, compare models fairly, and test their intervals;
# - forecast a series several steps ahead, and test the forecasts in time order;
# - take your own table from a file to a result, and tell when to use something else.
#
# **Time:** about two hours with the exercises. **Before this:**
# [lesson 15](15_tuning_without_refitting.ipynb) and [lesson 16](16_uncertainty_and_outliers.ipynb),
# for `LSSVMRegressionCV` and `LSSVMClassifierCV`, which tune themselves.

# %%
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lssvm_teach import LSSVMRegressionCV
from lssvm_teach.course import confirm, datasets, setup, show_error
from lssvm_teach.course.plots import case_studies as figures
from lssvm_teach.course.sliders import explore, slider

setup()

# %% [markdown]
# ## Study 1: how strong will a new concrete be?
#
# A laboratory wants to screen recipes before it casts them. Write the question down first, as
# every later choice follows from it: *given a mix that has never been tested, and an age, what
# strength should we expect, and how far off might we be?*
#
# We will measure the misses in the target's own unit, megapascals (MPa), by the RMS error of lesson
# 15, or *RMSE*. With $\hat y_i$ for the prediction of $y_i$,
#
# $$\text{RMSE} = \sqrt{\frac1n \sum_i (y_i - \hat y_i)^2}. \tag{18.1}$$
#
# Before any model, look at the rows. We have used this table since lesson 00. We shall need a
# little more pandas: `.iloc` picks rows by position, and `.loc` by label. Are its 1,005 rows really
# 1,005 different concretes?

# %%
concrete, y = datasets.concrete()
recipes = concrete.drop(columns="age")
print(f"{len(recipes)} rows, {len(recipes.drop_duplicates())} different recipes\n")
print(concrete.join(y).loc[[336, 54]].round(2).to_string())

# %% [markdown]
# Far from it. A laboratory casts several specimens of one mix, and crushes them at different ages.
# And the two rows above show something else: they look like one test entered twice, once with its
# recipe rounded. No search for exact duplicates will find those. So we put two rows in the same
# *mix* if no ingredient differs by more than 1 kg/m³, or if a chain of such steps links them.
# SciPy's `fclusterdata` does that, and gives each row the number of its mix.

# %%
from scipy.cluster.hierarchy import fclusterdata

mix = fclusterdata(recipes, 1, criterion="distance", metric="chebyshev")  # the largest difference
assert len(set(mix)) == 315
figures.ageing(concrete["age"], y, mix)

# %% [markdown]
# That leaves 315 mixes. This is a small data set, whatever its row count says. The figure also
# suggests a better feature. Strength climbs fast and then slowly, but against the logarithm of age
# the lines are much straighter. We give that logarithm to every model.
#
# ### How should I split rows that belong together?
#
# `KFold` deals out rows with no regard to their mixes. `GroupKFold` takes a *group* for each row,
# and keeps every group whole, in one fold. `cross_val_predict` then predicts each row with a model
# that was fitted to the other folds. How much difference will the choice of folds make?
#
# This study tunes the LS-SVM twenty times. To keep that quick, `subset_size=300` tunes it on 300 of
# the training rows. Each final fit still uses them all.


# %% tags=["nbval-ignore-output"]
def rmse(y: ArrayLike, predicted: ArrayLike) -> float:
    return np.sqrt(np.mean((np.asarray(y) - predicted) ** 2))  # (18.1)


X = concrete.assign(age=np.log(concrete["age"]))
folds = list(GroupKFold(5, shuffle=True, random_state=0).split(X, groups=mix))

lssvm = LSSVMRegressionCV(subset_size=300)
by_row = rmse(y, cross_val_predict(lssvm, X, y, cv=KFold(5)))  # rows come shuffled
by_mix = rmse(y, cross_val_predict(lssvm, X, y, cv=folds))
assert 4 < by_row < 4.6 and 6.1 < by_mix < 6.8 and 1.35 < by_mix / by_row < 1.65
print(f"RMSE with folds by row: {by_row:.1f} MPa. By mix: {by_mix:.1f} MPa.")

# %% [markdown]
# The error grows by about half. With folds by row, most test rows have a relative in training, and
# the model need only slide along one of the lines in the figure. That score answers a real
# question: how strong is a mix that we have *already tested*, at another age? The concrete scores
# in earlier lessons were of that kind, helped a little by the double entries. But it is not the
# laboratory's question. **Hold out whatever will be new when the model is used:** whole mixes,
# whole patients, whole factories.
#
# ### Is it better than something simpler?
#
# An error means little until it has rivals, or *baselines*. We take four: always answering the
# mean, a straight line, a tuned `SVR`, and *gradient boosting*, a sum of many small decision trees
# that is a popular first choice for tables.
#
# A model that is tuned must be tuned without its test rows, or its score will flatter it. So there
# are two loops. The *outer* folds only judge. Inside each outer training set, *inner* folds choose
# the parameters, from scratch. This is *nested cross-validation*, and it scores the whole
# procedure, tuning included. `LSSVMRegressionCV` tunes itself inside `fit`, so it is nested
# already. The two rivals with parameters get a small grid. All three are given `groups`, so that
# they tune for the right question: the rivals use inner folds by mix, and the LS-SVM leaves out one
# mix at a time, by the formula of lesson 15.

# %%
inner = {"cv": GroupKFold(3), "scoring": "neg_mean_squared_error"}
svr = make_pipeline(StandardScaler(), SVR(epsilon=2))
trees = GradientBoostingRegressor(n_estimators=150, max_features=3, random_state=0)
models = {
    "mean": DummyRegressor(),
    "line": LinearRegression(),
    "SVR": GridSearchCV(svr, {"svr__C": [30, 100], "svr__gamma": [0.01, 0.03, 0.1]}, **inner),
    "boosting": GridSearchCV(trees, {"max_depth": [3, 5]}, **inner),
    "LS-SVM": lssvm,
}

# %%
held_out = {name: np.zeros(len(y)) for name in models}
fitted = {name: [] for name in models}
for train, test in folds:
    for name, model in models.items():
        groups = {"groups": mix[train]} if name in ("SVR", "boosting", "LS-SVM") else {}
        fitted[name].append(clone(model).fit(X.iloc[train], y.iloc[train], **groups))
        held_out[name][test] = fitted[name][-1].predict(X.iloc[test])

overall = {name: rmse(y, predicted) for name, predicted in held_out.items()}
confirm(
    "our loop is cross_val_predict",
    held_out["line"],
    cross_val_predict(models["line"], X, y, cv=folds),
)
assert round(overall["mean"]) == 16 and round(overall["line"]) == 7 and 6 < overall["LS-SVM"] < 6.8

# %%
per_fold = pd.DataFrame(
    {name: [rmse(y.iloc[test], p[test]) for _, test in folds] for name, p in held_out.items()}
)
figures.contest(per_fold.drop(columns="mean"), overall)
flexible = [overall[name] for name in ("SVR", "boosting", "LS-SVM")]
assert overall["line"] - max(flexible) > 0.5 and overall["line"] - min(flexible) < 1.4
assert (
    np.ptp(flexible) < 0.5 < 1 < np.ptp(per_fold["LS-SVM"]) and min(flexible) == overall["boosting"]
)
assert 0 < (per_fold["LS-SVM"] < per_fold["boosting"]).sum() < 5

# %% [markdown]
# The mean, at 16 MPa, is too large for the chart. The line gets most of the way from there, and the
# three flexible models gain roughly another 1 MPa. Boosting has the lowest error overall. But the
# winner changes from fold to fold, and the gaps are small beside the spread between folds. The
# honest summary is a tie. (Exercise 18.4 puts error bars on such a gap.) The choice of split
# mattered far more than the choice among these three. What the LS-SVM can claim is that it needed
# no grid and no scaling, and that it comes with intervals.
#
# ### Which ingredients matter?
#
# The LS-SVM has one width for each feature, and `relevance_` is large where that width is small
# beside the feature's spread. A second opinion is cheap. Shuffle one column of the test rows, so
# that it tells the model nothing, and see how much the error rises. This is *permutation
# importance*. We have five fitted models, so we get five answers of each kind. Where do you expect
# age to rank?

# %%
from sklearn.inspection import permutation_importance

options = {"scoring": "neg_root_mean_squared_error", "n_repeats": 3, "random_state": 0}
rises = [
    permutation_importance(model, X.iloc[test], y.iloc[test], **options).importances_mean
    for model, (_, test) in zip(fitted["LS-SVM"], folds)
]
damage = pd.DataFrame(rises, columns=X.columns)
relevance = pd.DataFrame([model.relevance_ for model in fitted["LS-SVM"]], columns=X.columns)
assert set(damage.mean().nlargest(2).index) == {"age", "cement"}
assert damage.mean()[["age", "cement"]].min() > 5 * damage.mean().min()
assert (
    relevance.mean().max() < 2 * relevance.mean().min() and relevance.idxmax(axis=1).nunique() > 2
)
figures.what_matters(relevance, damage)

# %% [markdown]
# The right panel is clear: the model relies most on cement and age. The left one hardly separates
# the features, and its leader changes from fold to fold. It answers another question. `relevance_`
# says how fast the function *may* change along a feature, and not how much it does change. A strong
# effect that is nearly straight, like that of the logarithm of age, needs no small width. And
# neither panel is chemistry. The ingredients share a cubic metre, so none can change alone, and a
# shuffled column makes recipes that nobody could cast.
#
# ### Do my intervals hold for new groups?
#
# The intervals of lesson 16 take their width from left-out residuals. Our five models left out
# whole mixes. For comparison we fit five more without `groups`, which leave out a row with its
# near-copies, and keep the same mix at other ages. We ask both kinds for 90% on the new mixes of
# the outer folds. Which will deliver it? And will it hold for weak and strong concretes alike?

# %%
ungrouped = [clone(lssvm).fit(X.iloc[train], y.iloc[train]) for train, _ in folds]
results = {}
for name, five in {"without groups": ungrouped, "groups=mix": fitted["LS-SVM"]}.items():
    f, bounds = np.zeros(len(y)), np.zeros((len(y), 2))
    for model, (_, test) in zip(five, folds):
        f[test], bounds[test] = model.predict(X.iloc[test], coverage=0.9)
    inside = (bounds[:, 0] <= y) & (y <= bounds[:, 1])
    results[name] = pd.DataFrame({"f": f, "inside": inside, "half": np.ptp(bounds, axis=1) / 2})

quarters = {name: rows.groupby(pd.qcut(rows["f"], 4)).mean() for name, rows in results.items()}
figures.coverage_and_width(quarters)

# %%
without, grouped = results.values()
assert 0.79 < without["inside"].mean() < 0.845 and 0.865 < grouped["inside"].mean() < 0.9
assert quarters["without groups"]["inside"].max() < 0.89
assert quarters["without groups"]["inside"].iloc[3] < 0.82
assert quarters["groups=mix"]["inside"].between(0.835, 0.95).all()
weakest, *_, strongest = quarters["groups=mix"]["half"]
assert 4.3 < weakest < 5.7 and 15 < strongest < 18.5
assert abs(rmse(y, without["f"]) - rmse(y, grouped["f"])) < 0.4
by_fold = [grouped["inside"].iloc[test].mean() for _, test in folds]
assert 0.73 < min(by_fold) < 0.83 and max(by_fold) > 0.92

# %% [markdown]
# Without `groups`, the intervals cover only about 82%, and less for the strongest quarter. They are
# the right size for a tested mix at a new age, which is the easier question. With `groups=mix` they
# are wider, and cover about 88%. They also follow the noise, from about ±5 MPa for the weakest
# quarter to ±17 for the strongest, so every quarter is within about five points of 90%. The RMSE is
# nearly the same either way. Here `groups` did not buy better predictions. It bought a better
# account of their errors.
#
# Is 88% too low? The rows of a mix tend to be missed together, so we have less evidence than 1,005
# rows suggest. In single folds, the coverage runs from about 80% to more than 90%. As a rough test,
# take the five folds as five measurements. The *standard error* of their mean is their standard
# deviation divided by $\sqrt5$.

# %% tags=["nbval-ignore-output"]
standard_error = np.std(by_fold, ddof=1) / np.sqrt(5)
print(f"standard error of the coverage: {standard_error:.0%}")
assert 0.02 < standard_error < 0.04 and abs(np.mean(by_fold) - 0.9) < standard_error

# %% [markdown]
# It is about three points, so this test cannot tell 88% from 90%. The model to hand over is one
# more fit, `lssvm.fit(X, y, groups=mix)`, and this goes with it.
#
# > **Report.** We predicted compressive strength from seven ingredients and the logarithm of age,
# > using 1,005 tests of 315 mixes. In five-fold cross-validation that held out whole mixes, with
# > all tuning inside the folds, an LS-SVM had an RMSE between 6 and 7 MPa. A straight line was
# > about 1 MPa worse, and the mean had 16. `SVR` and boosted trees were about as good as the
# > LS-SVM. The model relies most on cement and age. Its 90% intervals held about 88% of the tests
# > of new mixes, for weak and strong concretes alike to within about five points. They reach about
# > ±5 MPa for weak concretes and ±17 for strong ones. That is enough to screen out poor recipes,
# > and not enough to replace a test. We have no evidence about other materials, or about recipes
# > outside the range of this table.
#
# ## Study 2: forecasting sunspots
#
# The number of dark spots on the Sun rises and falls about every eleven years, and no two cycles
# are alike. Can we forecast the next one?

# %%
spots = datasets.sunspots()
starts = [1900, 1920, 1940, 1960, 1980]  # we will train afresh at each dashed line
figures.record(spots, starts)

# %% [markdown]
# ### How do I forecast with a regressor?
#
# There is no `X` here, so we make one. Write $s_t$ for the value in year $t$. The features are the
# $p$ values before it, called its *lags*:
#
# $$s_t \approx f(s_{t-p}, \dots, s_{t-2}, s_{t-1}). \tag{18.2}$$
#
# The year itself would be a poor feature. Every future year lies beyond the data, where a kernel
# model can at best continue a straight trend. But the next *pattern of lags* will probably resemble
# one that we have seen.


# %%
def lagged(series: ArrayLike, p: int) -> tuple[np.ndarray, np.ndarray]:
    """Each run of p values as a row of X, oldest first, and the value after it as y."""
    windows = np.lib.stride_tricks.sliding_window_view(np.asarray(series), p + 1)
    return windows[:, :-1], windows[:, -1]


print(*lagged([10, 20, 30, 40, 50], p=3), sep="\n")

# %% [markdown]
# Such a model sees one year ahead. To see two, it needs a value that has not happened yet, so we
# give it its own forecast in that place, and so on. This is *recursive* forecasting.


# %%
def forecast(model: BaseEstimator, recent: np.ndarray, steps: int) -> np.ndarray:
    """Continue each row of `recent`, which holds the latest p values, for some steps."""
    p, paths = recent.shape[1], recent
    for _ in range(steps):
        paths = np.column_stack([paths, model.predict(paths[:, -p:])])
    return paths[:, p:]


counter = LinearRegression().fit(*lagged([10, 20, 30, 40, 50], p=2))
confirm("it can count in tens", forecast(counter, np.array([[40, 50]]), 3), [[60, 70, 80]])

# %% [markdown]
# ### Why can't I shuffle a time series?
#
# Because what will be new is the future. With shuffled folds, a model is tested on 1957 after
# training on 1958, whose lags hold the very answer. It has also seen how high that cycle went,
# which nobody knew beforehand. So we replay history, in a *backtest*. Train on the years before
# 1900. In each of the next twenty years, forecast eleven years ahead from the values known by then.
# Train again on the years before 1920, and carry on.
#
# We fix $p = 12$ in advance, a little over one cycle. The baselines are a straight line in the same
# lags, and simply repeating the value of eleven years earlier.

# %%
p, steps = 12, 11
years = np.arange(1900, 1999)  # the first year of each forecast; the last one ends in 2008
recent = np.array([spots.loc[year - p : year - 1] for year in years])  # loc includes both ends
actual = np.array([spots.loc[year : year + steps - 1] for year in years])

paths = {"repeat": recent[:, -11:]}
for name, model in {"line": LinearRegression(), "LS-SVM": LSSVMRegressionCV()}.items():
    paths[name] = np.zeros(actual.shape)
    for start in starts:
        model.fit(*lagged(spots.loc[: start - 1], p))
        now = (start <= years) & (years < start + 20)
        paths[name][now] = forecast(model, recent[now], steps)

# %% [markdown]
# Move the slider through the century. Try 1955, just before the highest peak in the record.


# %%
def draw(year: int) -> None:
    figures.forecast(spots, year, {name: path[year - 1900] for name, path in paths.items()})


explore(draw, year=slider("first year", years.tolist(), 1977))

# %% [markdown]
# All three have the rhythm. The height of the next peak is the hard part, and from 1955 every one
# of them falls far short. You can find a year to make any of the three look best, which is why one
# picture of one forecast proves nothing. Here are all 99, scored by how far ahead they look. Will
# the LS-SVM beat the line?

# %%
assert all(path[1955 - 1900].max() < 0.85 * spots.max() for path in paths.values())
assert {min(paths, key=lambda name: rmse(actual[i], paths[name][i])) for i in range(99)} == {*paths}

errors = {name: np.sqrt(np.mean((actual - path) ** 2, axis=0)) for name, path in paths.items()}
figures.horizons(errors)
ratio = errors["LS-SVM"] / errors["line"]
assert 0.77 < ratio[0] < 0.9 and ratio[1] < 1 and abs(ratio[2] - 1) < 0.05 and all(ratio[4:10] > 1)
assert errors["LS-SVM"][0] < 0.6 * errors["LS-SVM"][2]
assert all(min(errors[name][2:] / errors["repeat"][2:]) > 0.85 for name in ("line", "LS-SVM"))

# %% [markdown]
# Only at first. For next year's number, the LS-SVM's error is about a sixth below the line's. By
# the third year they are level, and after that the line is ahead. Neither lead is certain. The 99
# forecasts overlap, and between them they span just ten cycles.
#
# For both models the error climbs steeply for three years, as each forecast inherits the mistakes
# before it. From then on, neither is much better than repeating the last cycle. The LS-SVM was
# tuned to see one step ahead, and a score for one step would have hidden all this. So test a model
# at the distance at which you will use it.
#
# ## Study 3: how do I use this on my own data?
#
# Save your table as a CSV file, with one row for each case and a name above each column, and put it
# beside this notebook. Dates must be turned into numbers, or dropped. Then change `SOURCE` and
# `TARGET` below, and run the five cells of this template. They need nothing from the rest of the
# lesson, so you can copy them to a notebook of your own. To have some rows predicted, leave their
# target blank.
#
# Until then, the template reads an untidy example: 150 concretes, saved with a title line,
# semicolons, decimal commas, an id, a column of words and some gaps.

# %%
from lssvm_teach.course import tables

SOURCE = tables.example()  # your file, such as "measurements.csv" or r"C:\data\measurements.csv"
TARGET = "strength"  # the name of the column to predict

table = tables.read_table(SOURCE, TARGET)
print(*table.notes, sep="\n")

# %% [markdown]
# Read these notes every time: they say what was made of each column. Rows with no target are not
# used for training, since a made-up answer would teach the model nothing true. The id is left out,
# as it could only tell the model the order of the file. If something is not as you meant it, add an
# option to `read_table`.
#
# | Option | Use it when |
# |---|---|
# | `group="patient"` | Rows belong together, as the mixes did. They are then left out together |
# | `drop=["cost"]` | A column will not be known when you predict, or gives the answer away |
# | `keep=["dose"]` | A real feature was taken for an id |
# | `text=["grade"]` | Numbers stand for categories. This works for the target too |
# | `missing=["-999"]` | The file has its own way to write "not measured" |
# | `encoding="cp1252"` | The file was saved by Excel as plain "CSV", and not as "CSV UTF-8" |
# | `most_rows=10_000` | You have the time for more than a random 5,000 rows |
#
# A kernel needs numbers, with no gaps. So a gap in a numeric column gets that column's median, and
# a new column of 0s and 1s records where the gaps were. A column of words becomes one such column
# for each word, which is called *one-hot* coding. These steps learn from data, so they go inside
# the pipeline, where each fold redoes them.

# %%
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def prepared(model: BaseEstimator, table: tables.Table) -> Pipeline:
    fill = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    code = OneHotEncoder(max_categories=20, handle_unknown="ignore", sparse_output=False)
    numbers = make_pipeline(fill, StandardScaler())
    columns = make_column_transformer((numbers, table.numbers), (code, table.categories))
    return Pipeline([("columns", columns), ("model", clone(model))])  # no two share a model


# %% [markdown]
# Next come the contestants: a guess that ignores the features, a linear model, boosted trees at
# their default settings, and the LS-SVM. (`LogisticRegression` is a linear classifier, despite its
# name.) If you named a group column, the LS-SVM gets the groups too. A `Pipeline` hands the option
# `model__groups` of its `fit` to the step called `model`, as `groups`.

# %%
from sklearn import dummy, ensemble, linear_model

from lssvm_teach import LSSVMClassifierCV, LSSVMRegressionCV

REGRESSORS = {
    "guess": dummy.DummyRegressor(),
    "linear": linear_model.RidgeCV(),
    "boosting": ensemble.GradientBoostingRegressor(random_state=0),
    "LS-SVM": LSSVMRegressionCV(),
}
CLASSIFIERS = {
    "guess": dummy.DummyClassifier(),
    "linear": linear_model.LogisticRegression(max_iter=1000),
    "boosting": ensemble.GradientBoostingClassifier(random_state=0),
    "LS-SVM": LSSVMClassifierCV(),
}

# %%
from sklearn.metrics import balanced_accuracy_score, root_mean_squared_error
from sklearn.model_selection import GroupKFold, cross_val_predict

from lssvm_teach.course.plots.case_studies import held_out as draw_held_out


def study(table: tables.Table) -> Pipeline:
    """Score every contestant on held-out rows, and return the LS-SVM fitted to all the rows."""
    models = CLASSIFIERS if table.classify else REGRESSORS
    score = balanced_accuracy_score if table.classify else root_mean_squared_error
    print("Balanced accuracy (higher is better)" if table.classify else "RMSE (lower is better)")
    folds = list(GroupKFold(5, shuffle=True, random_state=0).split(table.X, groups=table.groups))
    has_groups = len(set(table.groups)) < len(table.y)  # with no group column, each row is alone
    for_lssvm, predicted = {"model__groups": table.groups} if has_groups else {}, {}
    for name, model in models.items():
        pipeline, params = prepared(model, table), for_lssvm if name == "LS-SVM" else {}
        predicted[name] = cross_val_predict(pipeline, table.X, table.y, cv=folds, params=params)
        print(f"  {name:9} {tables.rounded(score(table.y, predicted[name]), 3)}")
    draw_held_out(table.y, predicted["LS-SVM"], table.classify)
    return prepared(models["LS-SVM"], table).fit(table.X, table.y, **for_lssvm)


# %% tags=["nbval-ignore-output"]
final = study(table)
if len(table.X_new):
    answers = table.X_new[[]].assign(prediction=final.predict(table.X_new))
    if not table.classify:
        _, answers[["low", "high"]] = final.predict(table.X_new, coverage=0.9)
    print("\nRows with no target, numbered as in the file:")
    print(answers.to_string(float_format=tables.rounded, max_rows=20))

# %% [markdown]
# That is the whole template. Read the scores from the top. If nothing beats the guess, there is no
# sign that these features predict this target. If the linear model is as good as the rest, use it:
# `prepared(REGRESSORS["linear"], table).fit(table.X, table.y)`. That is the verdict on our example,
# where the two are within a few per cent: so few rows cannot show much bending.
#
# Whichever wins, the figure and `final` are the LS-SVM's. `final.predict` takes any DataFrame with
# the columns of `table.X`. The bounds `low` and `high` are 90% intervals: for a row of a new group
# if you named a group column, and otherwise for a new row like those in the file.
#
# With a target made of words, the same code classifies. Can it tell from the other columns which
# blend a concrete is? *Balanced accuracy* is the share of each class that was found, averaged over
# the classes, so a rare class counts as much as a common one.

# %% tags=["nbval-ignore-output"]
blends = study(tables.read_table(tables.example(), "blend"))

# %% [markdown]
# All three are far above the guess, and too close together to rank on 150 rows. The table of counts
# says more than the score: the diagonal holds the right answers, and the rest shows which blends
# are taken for which. For probabilities, call `blends.predict_proba`.
#
# ### Why not just call read_csv?
#
# `read_table` does call it, and then checks the result. Suppose that someone has typed a word in
# one cell of a numeric column. What will pandas make of that column?

# %%
from io import StringIO

typed = StringIO(tables.example().getvalue().replace(";333,0;", ";ask lab;", 1))
cement = pd.read_csv(typed, sep=";", decimal=",", skiprows=2)["cement"]
print("pandas reads:", cement.head(4).tolist())

with show_error(ValueError):
    tables.read_table(typed, "strength")

# %% [markdown]
# Text, all of it, and with no warning. A pipeline that one-hot codes its text columns would then
# treat 186,2 and 186,3 as unrelated words. It would run, and give you a poor score with no clue to
# the cause.
#
# One thing no reader can check is the split. If your rows come in groups, say so. If they are in
# time order, these shuffled folds will flatter every model, and you need the backtest of study 2.
#
# ## When should I not use an LS-SVM?
#
# It is at its best on some hundreds or thousands of costly rows, with a target that varies smoothly
# with a modest number of numeric features. Elsewhere, start with something else.
#
# | If | The trouble is that | Try |
# |---|---|---|
# | A line does as well | You pay for bends that you do not use | `Ridge`, `LogisticRegression` |
# | You must predict beyond the data | Only $b$ and any linear part remain | A physical model |
# | Rows run to many tens of thousands | Time grows as $n^3$ | Boosting, or prototypes (lesson 17) |
# | There are jumps, or many categories | Distance says little about the target | Boosting |
# | The model must be small | It keeps every row | `SVC`, `SVR`, or pruning (lesson 17) |
# | Inputs are images, sound or text | Raw distances miss the meaning | A neural network |
#
# Gross errors in the targets need no other method: `LSSVMRegressionCV(robust=True)` finds them.
#
# ## Other implementations
#
# - [LS-SVMlab](https://www.esat.kuleuven.be/sista/lssvmlab/) is the MATLAB toolbox from KU Leuven,
#   where the method began. It includes tuning, Bayesian inference, robust fitting and pruning.
# - [LSSVMlib](https://github.com/DannyVanpoucke/LSSVMlib), by Danny Vanpoucke, is a small Python
#   library that follows scikit-learn's interface. Our `LSSVMRegression` has the same name and
#   parameter names as its regressor.
# - [Neo LS-SVM](https://github.com/lsorber/neo-ls-svm) is a self-tuning Python regressor and binary
#   classifier. It uses random features to make its cost linear in the number of rows.
# - In R, `lssvm` in the package [kernlab](https://CRAN.R-project.org/package=kernlab) is a
#   classifier that by default works with a reduced kernel matrix.
# - scikit-learn's `KernelRidge` and `GaussianProcessRegressor` are close relatives, and
#   [lesson 11](11_solving_it_well.ipynb) says how close.
#
# Before you carry a width from one to another, look up how each writes its kernel.
#
# ## Further reading
#
# - J. A. K. Suykens, T. Van Gestel, J. De Brabanter, B. De Moor and J. Vandewalle, *Least Squares
#   Support Vector Machines*, World Scientific, 2002. The book by the method's makers.
# - Dilmen and Beyhan, *IFAC-PapersOnLine* 50(1), 8642–8647, 2017. LSSVMlib's source for the
#   regression system.
# - C. E. Rasmussen and C. K. I. Williams,
#   [*Gaussian Processes for Machine Learning*](https://gaussianprocess.org/gpml/), MIT Press, 2006.
#   Kernels, widths and error bars, seen through probability. It is free online.
# - G. C. Cawley and N. L. C. Talbot, ["On over-fitting in model selection and subsequent selection
#   bias in performance evaluation"](https://www.jmlr.org/papers/v11/cawley10a.html), *Journal of
#   Machine Learning Research* 11, 2079–2107, 2010. Why validation has to be nested.
# - Danny Vanpoucke, ["Building your own scikit-learn Regressor-Class: LS-SVM as an
#   example"](https://dannyvanpoucke.be/building-scikit-learn-regressor-lssvm-en/). Lessons 12 and
#   13 retrace the class of this tutorial.
# - Two more tutorials on writing estimators: Daniel Hnyk, ["Creating your own estimator in
#   scikit-learn"](https://danielhnyk.cz/creating-your-own-estimator-scikit-learn/), and Tim Book,
#   ["Building a Custom Model in
#   Scikit-Learn"](https://towardsdatascience.com/building-a-custom-model-in-scikit-learn-b0da965a1299).
#   Where a tutorial differs from scikit-learn's
#   [developer guide](https://scikit-learn.org/stable/developers/develop.html), follow the guide.
#
# ## Recap
#
# - Write down the question, look at the rows, and hold out whatever will be new in use.
# - Tune inside the folds, compare with baselines on the same folds, and call a tie a tie.
# - Left-out scores and intervals assume that a new row is like a left-out one. If whole groups will
#   be new, pass `groups`, and measure the coverage on held-out groups.
# - Lags turn forecasting into regression. Test in time order, at the distance that you need.
# - Check how each column of a file was read before you believe any score.
#
# ## Test yourself
#
# **1.** You have 20 blood samples from each of 50 patients, and want to diagnose new patients.
# Which estimate of accuracy do you report? (a) `loo_score_`, from `fit(X, y)`. (b) Five shuffled
# folds of rows. (c) Five folds of patients.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). Option (a) leaves out a sample with its near-copies at most, and (b) leaves about 15 of the
# patient's samples in training. In both, the model may score well just by recognising the patient,
# which is no help with a new one. With `groups=patient`, `loo_score_` would answer the right
# question, though it would be a little too high, as the same rows chose the parameters.
#
# </details>
#
# **2.** In nested cross-validation, the five outer folds choose three different values of `C`.
# Which goes into the final model? (a) That of the fold with the best outer score. (b) None: the
# search is run again on all the rows. (c) None, as the disagreement makes the score invalid.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). The score belongs to the procedure "search, then fit", so that is what you apply to all the
# rows. Option (a) mostly finds the fold with the easiest test rows. As for (c), neighbouring values
# often do almost equally well, and any harm from the wavering is already in the score.
#
# </details>
#
# **3.** A colleague plots twenty years of "forecasts" that hug the true curve. They came from
# `model.predict(X_test)`, where `X_test` holds the true lags of years that were not used in
# training. What does the plot show? (a) That the model can see twenty years ahead. (b) That it can
# see one year ahead. (c) Nothing, as the test years have leaked into training.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). Each point was given the true values up to the year before, so these are twenty forecasts of
# one step each. For (a), the model would have to be fed its own forecasts. Option (c) is too harsh:
# training never saw those years, and as a test of one step it is fair.
#
# </details>
#
# **Now do the [exercises](../exercises/18_case_studies.ipynb)**, the last of the course. You have
# derived the SVM and its least-squares cousin, solved both, built an estimator, and learned when to
# doubt its score. What is left is a table of your own.
