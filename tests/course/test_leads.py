"""A slip that no small edit mends is found by comparing values with the worked solution's."""

import ast

import numpy as np
import pytest

from lssvm_teach.course import check, checks
from lssvm_teach.course.checker import Exercise, Matches
from lssvm_teach.course.checker.origins import Origins
from lssvm_teach.course.checker.program import Program
from lssvm_teach.course.material.solutions import worked_solution
from tests.course.answers import edit
from tests.course.test_exercises import CODE_EXERCISES, answer_in, undo_notebook_setup  # noqa: F401
from tests.course.test_explanations import CASES


def solution(K, y, gamma):
    ridge = 1 / gamma
    H = K + ridge * np.eye(len(y))
    alpha = np.linalg.solve(H, y)
    return K @ alpha


def told(answer):
    exercise = Exercise("99.2", "Ridge", Matches(solution, lambda: CASES, ""), [], [], "Good.")
    verdict = exercise.assess(answer, solution=lambda: solution)
    assert verdict.status == "wrong"
    return verdict.message


def test_a_wrong_number_on_the_way_is_shown_beside_the_right_one():
    def answer(K, y, gamma):
        extra = np.cos(gamma) / np.trace(K)
        weights = np.linalg.inv(K + np.diag(np.full(len(y), extra))) @ y
        return K @ weights

    message, (K, _, gamma) = told(answer), CASES[0]
    assert "`extra = np.cos(gamma) / np.trace(K)`" in message and "weights" not in message
    assert f"`extra` is {np.cos(gamma) / np.trace(K):.5g}" in message
    assert f"solution's {1 / gamma:.5g}" in message


def test_lines_before_the_slip_that_reach_the_solutions_values_are_cleared():
    def answer(K, y, gamma):
        system = K + np.eye(len(y)) / gamma
        weights = np.cos(system) @ np.exp(y)
        return K @ weights

    message = told(answer)
    assert "`weights = " in message and "`system = " not in message and "`return" not in message


def test_a_loop_is_compared_with_an_array():
    def answer(K, y, gamma):
        weights = np.linalg.solve(K + np.eye(len(y)) / gamma, y)
        fitted = []
        for row in K:
            fitted.append(np.cos(row).max() * np.exp(weights).sum())
        return np.array(fitted)

    message = told(answer)
    assert "`fitted.append(" in message and "`weights = " not in message


def test_another_method_is_not_called_wrong_for_being_another():
    def answer(K, y, gamma):
        scaled = gamma * K + np.eye(len(y))
        weights = np.cos(scaled) @ np.exp(y)
        return K @ weights

    message = told(answer)
    assert "Some of them may be right" in message
    assert "`scaled = " in message and "`weights = " in message


def test_a_change_that_only_makes_up_for_a_slip_names_the_other_place():
    def answer(K, y, gamma):
        system = gamma * K + np.eye(len(y))
        weights = np.linalg.solve(system, y / gamma)
        return K @ weights

    message, other_line = told(answer), answer.__code__.co_firstlineno + 1
    assert "look at `y / gamma`" in message
    assert f"only makes up for a slip in line {other_line}." in message


def test_the_first_of_two_distant_slips_is_shown_as_only_one():
    def answer(K, y, gamma):
        system = K + np.eye(len(y)) * np.tanh(gamma) ** 3
        weights = np.linalg.solve(system, y)
        first = weights.sum() * np.cos(K)
        second = first @ np.tanh(weights)
        third = np.sin(second) / 50
        fourth = third * np.exp(-(third**2))
        return K @ weights + fourth

    message = told(answer)
    assert "`system = " in message and "There may be another slip as well." in message


def test_a_return_inside_a_loop_decides_what_the_last_line_returns():
    def by_minors(K):
        if not K.any():
            return True
        for i, j in np.ndindex(K.shape):
            if K[i, j] ** 2 > K[i, i] * K[j, j] + 1e-8 * abs(K).max() ** 2:
                return False
        return np.allclose(K, K.T)

    program = Program(by_minors)
    origins = Origins(program)
    behind = origins.behind(program.trees[0].body[-1], right=())
    assert any(ast.unparse(each).startswith("K[i, j] ** 2 >") for each in behind)


def test_check_compares_with_the_solution_notebook(capsys):
    slip = edit("np.outer(y, y)", "np.cos(np.add.outer(y, y))")
    check("02.1", answer_in("solutions", checks.find("02.1"), slip))
    assert "compared with the worked solution's" in capsys.readouterr().out


@pytest.mark.parametrize(
    "exercise",
    [each for each in CODE_EXERCISES if isinstance(each.judge, Matches)],
    ids=lambda each: each.id,
)
def test_a_solution_passes_with_only_its_imports_and_definitions(exercise):
    assert exercise.grade(worked_solution(exercise.id)).status == "passed"


def test_the_line_that_makes_room_is_not_offered_the_finished_array():
    def bordered_system(K, y, gamma):
        n = len(y)
        rest = np.arange(1, n + 1)
        A = np.zeros((n + 1, n + 1))
        A[0, rest] = A[rest, 0] = 1
        A[rest][:, rest] = K + np.eye(n) / gamma
        return A, np.r_[0, y]

    verdict = checks.find("09.2").assess(bordered_system, solution=lambda: worked_solution("09.2"))
    assert "`A[rest]` is a copy" in verdict.message and "np.zeros" not in verdict.message
