"""Wrong answers that only one of an exercise's cases tells from a right one, or from a mistake."""

import pytest

from lssvm_teach.course import checks
from tests.course.answers import edit
from tests.course.test_exercises import undo_notebook_setup, verdict_on  # noqa: F401

NEAR_MISSES = [
    ("16.2", "np.sort(surprises)[j - 1]", "np.quantile(surprises, coverage, method='higher')"),
    ("16.2", "if j <= n", "if coverage <= 1 - 1 / n"),
    ("16.5", "v = np.maximum", "v = (np.nan if _ else 1) * np.maximum"),
    ("16.6", "np.ceil", "1 + np.floor"),
    ("17.2", "1e-10 * eigenvalues.max()", "1e-10"),
    ("17.2", "1e-10 * eigenvalues.max()", "1e-12"),
    ("17.2", "1e-10 *", "1e-8 *"),
    ("18.5", "np.unique(groups[allowed])", "groups[allowed]"),
    ("19.4", "radii >= length", "radii > length"),
]


@pytest.mark.parametrize(("exercise", "old", "new"), NEAR_MISSES)
def test_a_near_miss_is_wrong_and_is_not_taken_for_a_known_mistake(exercise, old, new):
    verdict = verdict_on(checks.find(exercise), edit(old, new))
    assert (verdict.status, verdict.mistake) == ("wrong", None), verdict
    assert "stopped" not in verdict.message
