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


@pytest.mark.parametrize(
    ("exercise_id", "old", "new"),
    [
        ("02.2", "C - 1e-6", "C - 1e-8"),
        ("02.2", "C - 1e-6", "C - 1e-4"),
        ("02.3", "alpha > C - 1e-6", "alpha > 1e-6"),
        ("03.4", "np.abs(K - K.T).max() <= tolerance", "np.allclose(K, K.T, atol=tolerance)"),
        (
            "03.4",
            "np.linalg.eigvalsh(K).min() >= -tolerance",
            "all(np.linalg.det(K[:k, :k] / abs(K).max()) >= -1e-8 for k in range(len(K) + 1))",
        ),
        ("04.1", "min(0, C * y_j), max(0, C * y_j)", "(-C, 0) if beta_j < 0 else (0, C)"),
        ("04.3", "np.where(can_rise, r, -np.inf)", "r"),
        ("04.3", "np.where(can_rise, r,", "np.where(y * alpha < C, r,"),
        ("04.4", "r[i] + r[j]", "r[i] - r[j]"),
        ("05.2", "1 - 0.001", "1 - 0.01"),
        ("05.2", "model.classes_[1]", "y[1]"),
        ("05.2", "y == model.classes_[1]", "y >= np.median(y)"),
    ],
)
def test_a_slip_that_most_inputs_hide_does_not_pass(exercise_id, old, new):
    assert verdict_on(checks.find(exercise_id), edit(old, new)).status == "wrong"
