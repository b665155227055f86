"""Checks for lesson 00: start here."""

import numpy as np

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, regression_data


def _predictions() -> list[tuple[Array, Array]]:
    X, y = regression_data(20, 2)
    tiny = np.array([1.0, 2.0, 6.0]), np.array([2.0, 2.0, 4.0])
    return [tiny, (y, 3.2 + X[:, 1]), (y[:7], y[:7] + 4 + X[:7, 0])]  # the last is a bad model


example = Exercise(
    "00.0",
    "The mean squared error",
    Matches(
        lambda y, predicted: np.mean((y - predicted) ** 2),
        _predictions,
        rule="It should be the average, over all the points, of the squared error.",
    ),
    mistakes=[
        Mistake(
            "square_of_the_mean",
            "You average the errors and then square the average. Errors of +3 and −3 "
            "cancel that way, and a bad model can look perfect.",
            lambda y, predicted: np.mean(y - predicted) ** 2,
        ),
        Mistake(
            "sum_for_mean",
            "That is the total of the squared errors, which grows with the number of points.",
            lambda y, predicted: np.sum((y - predicted) ** 2),
        ),
        Mistake(
            "not_squared",
            "That is the average size of an error. Squaring makes a large one count for more.",
            lambda y, predicted: np.mean(abs(y - predicted)),
        ),
    ],
    hints=[
        "There are three steps: subtract, square and average. The brackets decide their order.",
        "Whatever stands inside the brackets of `np.mean(...)` happens before the averaging.",
    ],
    praise="Every error now counts, whichever its sign.",
)


def _squares(values: Array) -> float:
    return float(values @ values)


def _r_squared(y: Array, predicted: Array) -> float:
    return 1 - _squares(y - predicted) / _squares(y - y.mean())


r_squared = Exercise(
    "00.1",
    "Score a prediction",
    Matches(
        _r_squared,
        _predictions,
        rule="R² is 1 for a perfect prediction, 0 for always answering the mean of `y`, and "
        "negative for anything worse.",
    ),
    mistakes=[
        Mistake(
            "only_the_ratio",
            "Your score is 0 for a perfect model, and grows as the model gets worse. R² is not "
            "the fraction alone: there is one more step.",
            lambda y, predicted: 1 - _r_squared(y, predicted),
        ),
        Mistake(
            "swapped",
            "Your lower sum measures the spread of the predictions. It should be the same for "
            "every model, and depend on the true values alone.",
            lambda y, predicted: _r_squared(predicted, y),
        ),
        Mistake(
            "mean_of_the_predictions",
            "Your lower sum uses the mean of the predictions. It should be the same for every "
            "model, and ȳ is the mean of the true values.",
            lambda y, predicted: 1 - _squares(y - predicted) / _squares(y - predicted.mean()),
        ),
        Mistake(
            "not_centred",
            "Your lower sum compares the model with always answering 0, which is far too easy to "
            "beat. The baseline should answer the mean.",
            lambda y, predicted: 1 - _squares(y - predicted) / _squares(y),
        ),
        Mistake(
            "sum_over_mean",
            "Your fraction is n times too large, as when a sum is divided by a mean. A variance, "
            "such as `np.var`, is a mean.",
            lambda y, predicted: 1 - _squares(y - predicted) / y.var(),
        ),
        Mistake(
            "squared_correlation",
            "That is the squared correlation, which stays at 1 if every prediction is 100 too "
            "high. R² counts the errors themselves.",
            lambda y, predicted: np.corrcoef(y, predicted)[0, 1] ** 2,
        ),
        Mistake(
            "square_of_the_sum",
            "The top of your fraction is the square of the total error, in which errors of "
            "opposite sign cancel. Each error needs its own square.",
            lambda y, predicted: 1 - np.sum(y - predicted) ** 2 / _squares(y - y.mean()),
        ),
        Mistake(
            "variance_of_the_misses",
            "Your score depends on the variance of the errors, and not on their mean. A model that "
            "is always 100 too high would score 1.",
            lambda y, predicted: 1 - np.var(y - predicted) / y.var(),
        ),
        Mistake(
            "lengths",
            "Your score holds the square root of the fraction. A length, such as `np.linalg.norm`, "
            "includes a root, and the sums in R² have none.",
            lambda y, predicted: 1 - np.sqrt(1 - _r_squared(y, predicted)),
        ),
    ],
    hints=[
        "Work out the upper and the lower sum on separate lines, and give each a name.",
        "`y - predicted` holds every error, and `** 2` squares each one. `y.mean()` is ȳ, and "
        "`np.sum` adds up an array.",
    ],
    praise="That is what `score` returns for every regressor in the course. You are ready.",
)

EXERCISES = [example, r_squared]
