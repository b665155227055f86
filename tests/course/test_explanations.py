"""The diagnoses that need no listed mistake: relations, errors, repairs, and our own faults."""

import itertools
import os
import sys
import time
import tracemalloc
from fractions import Fraction
from functools import partial

import numpy as np
import psutil
import pytest

from lssvm_teach.course import check, checks
from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, agree, limits, repair
from lssvm_teach.course.checker.exercise import FITS
from lssvm_teach.course.checker.isolation import in_a_copy
from lssvm_teach.course.checker.relations import relation, shared_relation
from tests.course.answers import edit
from tests.course.test_exercises import answer_in

RIGHT = np.array([[1.5, -2.25, 3.1], [0.4, 5.7, -6.2], [7.3, 8.9, 2.6]])
RANDOM = np.random.default_rng(0)
CASES = [(RANDOM.normal(size=(n, n)), RANDOM.normal(size=n), n + 1.5) for n in (2, 3, 5)]
CALLS = []


def reference(K, y, gamma):
    return (K + np.eye(len(y)) / gamma) @ y


def exercise_with(judge=None, mistakes=()):
    judge = judge or Matches(reference, lambda: CASES, "It is (K + I/γ) y.")
    return Exercise("99.1", "A product", judge, mistakes, [], "Good.")


def told(answer, **options):
    verdict = exercise_with(**options).assess(answer)
    assert verdict.status == "wrong"
    return verdict.message


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (-RIGHT, "wrong sign"),
        (3 * RIGHT, "3 times"),
        (RIGHT + 0.3, "same amount"),
        (RIGHT.T, "transpose"),
        (np.flip(RIGHT), "reverse order"),
        (RIGHT[[1, 0, 2]], "another order"),
        (1 / RIGHT, "reciprocal"),
        (RIGHT**2, "the square of"),
        (RIGHT.astype(int), "fractional part"),
        (abs(RIGHT), "absolute value"),
        (RIGHT.clip(0), "0 where it should be negative"),
        (RIGHT + np.eye(3), "except on the diagonal"),
        (RIGHT + 1 - np.eye(3), "right on the diagonal"),
        (RIGHT.ravel(), "wrong shape"),
        (RIGHT.sum(), "the sum"),
    ],
)
def test_a_relation_is_named(value, words):
    assert words in relation(value, RIGHT)


@pytest.mark.parametrize(
    ("value", "expected"), [(RIGHT, RIGHT), (3.7, 1.2), (3, 3.4), ("a", 1), (np.nan, 1), ([], [1])]
)
def test_chance_is_no_relation(value, expected):
    assert relation(value, expected) is None


def test_a_relation_does_not_quote_the_right_value():
    assert relation(7, 3.5) == "Your value is twice the right value."


def test_a_relation_must_hold_on_every_case():
    assert shared_relation([-1, -2, 5], [1, 2, 3]) is None


def test_a_factor_may_be_an_argument():
    assert "multiplied by `gamma`" in told(lambda K, y, g: g * reference(K, y, g))


def test_swapped_results_are_not_taken_for_a_mistake_in_one_of_them():
    judge = Matches(lambda K, y, g: (y, 2 * y), lambda: CASES, "", returns=("a", "b"))
    doubled = Mistake("doubled", "Doubled.", lambda K, y, g: (2 * y, 2 * y))
    message = told(lambda K, y, g: (2 * y, y), judge=judge, mistakes=[doubled])
    assert message.startswith("`a` and `b` are right, but each is in the place of the other.")


def test_a_known_mistake_is_found_under_a_second_slip():
    bare = Mistake("bare", "The ridge is missing.", lambda K, y, gamma: K @ y)
    message = told(lambda K, y, gamma: -K @ y, mistakes=[bare])
    assert bare.message in message and "wrong sign" in message


def test_two_known_mistakes_are_found_together():
    def model(K, y, gamma, turn=np.asarray, power=-1):
        return (turn(K) + np.eye(len(y)) * gamma**power) @ y

    turned = Mistake("turned", "K is turned.", partial(model, turn=np.transpose))
    inverse = Mistake("inverse", "γ is not inverted.", partial(model, power=1))
    verdict = exercise_with(mistakes=[turned, inverse]).grade(lambda K, y, g: K.T @ y + g * y)
    assert turned.message in verdict.message and inverse.message in verdict.message


def pair_exercise(mistake):
    judge = Matches(lambda K, y, g: (K @ y, g * y), lambda: CASES, "", returns=("a", "b"))
    return exercise_with(judge, [mistake])


def test_a_part_that_is_wrong_is_not_called_right():
    claims = Mistake("claims", "Your `a` is right.", lambda K, y, g: (K @ y, np.cos(y) ** 3))

    def answer(K, y, gamma):
        return y @ K, np.cos(y) ** 3

    verdict = pair_exercise(claims).assess(answer)
    assert verdict.mistake is None and verdict.message.startswith("`a` and `b` are not right.")


def test_an_edit_that_only_causes_a_known_mistake_is_not_told():
    backwards = Mistake("backwards", "Backwards.", lambda K, y, gamma: y @ K)
    assert "Backwards" not in told(
        lambda K, y, gamma: K.T.T @ y[:] @ np.diag(np.cos(y)), mistakes=[backwards]
    )


def star(K, y, gamma):
    return (K + np.eye(len(y)) / gamma) * y


def everywhere(K, y, gamma):
    return (K + 1 / gamma) @ y


def two_slips(K, y, gamma):
    H = K - np.eye(len(y)) / gamma
    return H.T @ y


def returns_early(K, y, gamma):
    result = y / gamma
    for j in range(len(y)):
        result = result + K[:, j] * y[j]
        return result


def integers(K, y, gamma):
    result = np.full(len(y), 0)
    forgotten = 2 * y  # noqa: F841
    result[:] = np.cos(K) @ np.sin(y) ** 3
    return result


def truth(K, y, gamma):
    return K @ y if y > 0 else y


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (star, "becomes `(K + np.eye(len(y)) / gamma) @ y`"),
        (everywhere, "more than its diagonal"),
        (two_slips, "passes after two small changes"),
        (returns_early, "indent it one level less"),
        (integers, "`result` is an array of integers"),
        (integers, "never uses `gamma` or `forgotten`"),
        (truth, "need one True or False"),
        (lambda K, y, gamma: np.max(y, 0.0), "is an axis"),
        (lambda K, y, gamma: np.sum(K * y, 0) + y / gamma, "becomes `np.sum(K * y, 1)`"),
        (lambda K, y, gamma: K + np.ones(7), "entry by entry (broadcasting)"),
        (lambda K, y, gamma: K @ np.ones(7), "the last axis of A"),
        (lambda K, y, gamma: {y: gamma}, "must be a value that cannot change"),
    ],
)
def test_a_slip_is_pointed_at(answer, words, monkeypatch):
    monkeypatch.setattr(repair, "SECONDS", 1)
    assert words in told(answer)


def test_an_error_comes_with_the_shapes_in_its_line():
    assert "K has shape (2, 2); y has shape (2,)" in exercise_with().grade(truth).detail


def test_a_slip_is_found_in_a_class():
    exercise = checks.find("13.3")
    verdict = exercise.assess(answer_in("solutions", exercise, edit("np.any(", "(")))
    assert verdict.status == "wrong" and ".any()`" in verdict.message


def test_too_many_weights_must_be_refused():
    exercise = checks.find("14.3")
    lenient = edit("dtype=float)", "dtype=float)[: len(y)]")
    assert "too many" in exercise.grade(answer_in("solutions", exercise, lenient)).detail


def restless(K, y, gamma):
    """Many of its edits loop for ever, print, or write to a global."""
    i = 0
    while i < 3:
        i += 1
    print("called")
    CALLS.append(i)
    return np.linalg.solve(np.cos(K), np.r_[0, y][1:])


def test_the_search_ends_in_silence_and_leaves_the_learners_objects_alone(capsys):
    CALLS.clear()
    code, start = restless.__code__, time.thread_time()
    told(restless)
    assert time.thread_time() - start < 3 * repair.SECONDS
    assert len(CALLS) == capsys.readouterr().out.count("called") == len(CASES)
    assert restless.__code__ is code


def test_code_that_writes_files_is_not_experimented_on(tmp_path):
    def saves(K, y, gamma):
        np.save(tmp_path / "K", K)
        return star(K, y, gamma)

    assert "A copy" not in told(saves)


def test_the_time_limit_of_check_passes_through_the_search():
    with pytest.raises(limits.TimeUp):
        limits.within(0.2, lambda: exercise_with().assess(restless))


def broken_at_once(answer, mistakes):
    return {}["missing"]


def broken_later(answer, mistakes):
    answer(*CASES[0])
    raise RuntimeError("ours")


def unlisted(answer, mistakes):
    raise Diagnosis("unlisted")


@pytest.mark.parametrize(
    "judge",
    [
        Matches(lambda K, y, gamma: K @ np.ones(7), lambda: CASES, ""),
        Matches(reference, lambda: 1 / 0, ""),
        broken_at_once,
        broken_later,
        unlisted,
    ],
)
def test_our_fault_is_neither_wrong_nor_a_pass(judge, monkeypatch, capsys):
    verdict = exercise_with(judge).assess(reference)
    assert (verdict.status, verdict.our_fault) == ("not started", True)
    monkeypatch.setattr(checks, "find", lambda _: exercise_with(judge))
    check("99.1", reference)
    assert "Not checked. The checker failed." in capsys.readouterr().out


def test_a_result_that_a_judge_cannot_use_is_not_our_fault():
    verdict = exercise_with(lambda answer, _: len(answer())).assess(lambda: None)
    assert (verdict.status, verdict.our_fault) == ("wrong", False)


def test_no_edited_copy_fills_the_memory():
    def forget(B, solution, rows):  # one edit, np.diag(solution), squares its size in every round
        for row in sorted(rows):
            column = B[:, row + 1]
            solution = np.delete(solution, row + 1)
            B = B - np.outer(column, column) / column[row + 1]
            B = np.delete(np.delete(B, row + 1, 0), row + 1, 1)
        return B, solution

    tracemalloc.start()
    try:
        assert checks.find("17.4").assess(forget).status == "wrong"
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_silent_trap_replaces_a_known_mistakes_guess_at_the_cause():
    def cases(support, dual_coef, n, C):
        result = np.zeros(n, int)
        result[support] = 1
        result[support][abs(dual_coef).ravel() > C - 1e-6] = 2
        return result

    message = checks.find("02.2").assess(cases).message
    assert "`result[support]` is a copy" in message and "tolerance" not in message


def test_a_list_that_holds_one_list_many_times_is_named():
    def shared(K, y, gamma):
        rows = [[]] * len(y)
        for row, value in zip(rows, (K + np.eye(len(y)) / gamma) @ y):
            row.append(value)
        return [sum(row) for row in rows]

    assert "holds the same object many times" in told(shared)


def test_a_known_mistake_says_what_was_seen_and_leaves_the_cure():
    minus = Mistake("minus", "The ridge is subtracted.", lambda K, y, gamma: K @ y - y / gamma)

    def answer(K, y, gamma):
        return K @ y - y / gamma

    message = told(answer, mistakes=[minus])
    assert message.startswith(f"{FITS} {minus.message}")
    assert "becomes" not in message


def test_a_trap_behind_a_known_mistake_is_named_and_its_question_is_dropped():
    bare = Mistake("bare", "No sum. Is it the loop?", lambda K, y, g: star(K, y, g))
    message = told(star, mistakes=[bare])
    assert "No sum." in message and "loop" not in message and "matrix product" in message


def test_a_comparison_in_the_place_of_an_assignment_is_named():
    def answer(K, y, gamma):
        result = np.zeros(len(y))
        result[:] == reference(K, y, gamma)  # noqa: B015
        return result

    assert "only compares" in told(answer)


def test_exact_fractions_are_numbers():
    assert agree([Fraction(2, 5), 1], [0.4, 1]) and not agree(Fraction(2, 5), 0.5)


def test_an_edit_with_no_reason_is_located_but_not_quoted():
    message = told(lambda K, y, gamma: (K - np.eye(len(y)) / gamma) @ y)
    assert "look at `K - np.eye(len(y)) / gamma`" in message and "becomes" not in message


def test_cures_in_two_lines_are_both_named():
    def answer(K, y, gamma):
        ridge = np.eye(len(y)) / -gamma
        return (K + ridge) @ y

    message = told(answer)
    assert "either in" in message and "`ridge = " in message and "`return " in message


def test_mistakes_that_share_a_helper_are_found_together():
    def helper(K, y, gamma, slip=""):
        K = np.cos(K) if slip == "cosine" else K
        return K @ y + (gamma if slip == "inverse" else 1 / gamma) * y

    cosine = Mistake("cosine", "A cosine.", partial(helper, slip="cosine"))
    inverse = Mistake("inverse", "Not inverted.", partial(helper, slip="inverse"))
    verdict = exercise_with(mistakes=[cosine, inverse]).grade(lambda K, y, g: np.cos(K) @ y + g * y)
    assert "The first: A cosine.\nThe second: Not inverted." in verdict.message


def test_mistakes_that_change_different_arguments_are_found_together():
    cosine = Mistake("cosine", "A cosine.", lambda K, y, g: reference(np.cos(K), y, g))
    inverse = Mistake("inverse", "Not inverted.", lambda K, y, g: reference(K, y, 1 / g))
    verdict = exercise_with(mistakes=[cosine, inverse]).grade(lambda K, y, g: np.cos(K) @ y + g * y)
    assert "The first: A cosine.\nThe second: Not inverted." in verdict.message


def repeated_index(K, y, gamma):
    result = np.cos(y)
    result[np.zeros(2, int)] += 1
    return result


def repeated_row(K, y, gamma):
    result = np.cos(K)
    result[np.zeros(2, int), :] += 1
    return result @ y


def two_names(K, y, gamma):
    first = second = np.zeros(len(y))
    first += np.cos(y)
    return second


def equals_plus(K, y, gamma):
    result = +np.cos(y)
    return result


def stored_in_a_copy(K, y, gamma):
    K = np.cos(K)
    K[:, np.arange(2)][0] = gamma
    return K @ y


def after_the_loop(K, y, gamma):
    result = np.cos(y)
    for i in range(len(y)):  # noqa: B007
        result = np.cos(result)
    result[i] = gamma
    return result


def loop_variable(K, y, gamma):
    for row in K:
        row = row + 1 / gamma
    return np.cos(K @ y)


def no_copy(K, y, gamma):
    new = np.cos(y)
    old = new
    new[:] = np.sin(K @ y)
    return new - old


def no_copy_in_a_loop(K, y, gamma):
    w = np.cos(y)
    for _ in range(2):
        step = w
        step -= np.sin(K @ y)
        w = w * np.cos(step)
    return w


def shared_default(K, y, gamma, seen=[]):  # noqa: B006
    seen.append(gamma)
    return np.cos(y) * len(seen)


def stored_nowhere(K, y, gamma):
    y / gamma
    return np.cos(K @ y)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda K, y, gamma: y * len(y > 0), "counts every entry of `y > 0`"),
        (lambda K, y, gamma: y * len(np.where(y > 0)), "`len` counts the axes"),
        (lambda K, y, gamma: y * (y.any() <= 0), "`any` comes before the comparison"),
        (lambda K, y, gamma: y * ((y > 0) @ (y < 1)), "It is no count"),
        (lambda K, y, gamma: y * ((y > 0) + (y < 1)), "It never gives 2"),
        (lambda K, y, gamma: y * np.argmax(np.r_[y, np.nan]), "`argmax` is given NaN"),
        (stored_in_a_copy, "is a copy, because its index is an array"),
        (repeated_index, "changes that entry only once"),
        (repeated_row, "changes that entry only once"),
        (lambda K, y, gamma: y * (y in K), "does not compare whole rows"),
        (after_the_loop, "`i` has only its last value"),
        (loop_variable, "`row` gets a new value, but"),
        (no_copy, "`old` is not a copy of `new`"),
        (no_copy_in_a_loop, "`step` is not a copy of `w`"),
        (shared_default, "the default of `seen` is made only once"),
        (two_names, "two names for one array"),
        (equals_plus, "`=+` replaces the old value"),
        (stored_nowhere, "stores it nowhere"),
    ],
)
def test_a_silent_trap_is_named(answer, words):
    assert words in told(answer)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux runs the search in a copy.")
@pytest.mark.parametrize(
    "work",
    [
        lambda: len(list(itertools.product((0, 1), repeat=40))),
        lambda: max(itertools.repeat(0)),
        lambda: os._exit(1),
    ],
    ids=["fills the memory", "never returns to Python", "crashes"],
)
def test_a_search_that_cannot_be_stopped_is_ended_with_its_process(work):
    children = psutil.Process().children()
    assert in_a_copy(work, seconds=1.5) is None
    assert psutil.Process().children() == children
    assert in_a_copy(lambda: 7, seconds=5) == 7


def test_a_total_that_is_never_reset_is_named():
    def answer(K, y, gamma):
        result = []
        total = 0
        for i in range(len(y)):
            for j in range(len(y)):
                total += K[i, j] * y[j]
            result.append(total + y[i] / gamma)
        return result

    assert "at `total = 0`, move it into the loop" in told(answer)


def test_a_best_value_that_is_never_updated_is_named():
    def answer(K, y, gamma):
        place, best = 0, -np.inf
        for i, value in enumerate(y):
            if value > best:
                place = i
        return np.cos(K[place])

    assert "`best` never changes" in told(answer)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda K, y, g: np.linalg.matrix_power(K, 2), "repeats the matrix product"),
        (lambda K, y, g: np.append(K[:1] ** 2, K[1:] ** 2), "along which axis"),
    ],
)
def test_a_function_that_does_another_job_is_explained(answer, words):
    assert words in told(answer, judge=Matches(lambda K, y, g: K**2, lambda: CASES, ""))


def test_a_power_of_minus_one_is_no_inverse():
    judge = Matches(lambda K, y, g: np.linalg.solve(K, y), lambda: CASES, "")
    assert "does not invert" in told(lambda K, y, g: K**-1 @ y, judge=judge)


def test_a_list_that_is_repeated_is_not_said_to_need_an_array():
    judge = Matches(lambda K, y, g: [g * len(y)], lambda: CASES, "")
    assert "does not do arithmetic" not in told(lambda K, y, g: [g] * len(y), judge=judge)


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        (
            lambda K, y, g: K.T.ravel(),
            lambda K, y, g: K.ravel(),
            "row by row",
        ),
        (
            lambda K, y, g: np.array([row[j] for row, j in zip(K, np.argsort(y))]),
            lambda K, y, g: K[:, np.argsort(y)],
            "selects whole columns",
        ),
    ],
)
def test_a_habit_from_another_language_is_explained(right, answer, words):
    assert words in told(answer, judge=Matches(right, lambda: CASES, ""))


def test_a_second_name_for_a_dict_is_not_a_copy():
    def answer(K, y, gamma):
        old = {"gamma": gamma}
        new = old
        new["gamma"] = y[0]
        return new["gamma"] * old["gamma"]

    judge = Matches(lambda K, y, gamma: y[0] * gamma, lambda: CASES, "")
    assert "second name for a dict" in told(answer, judge=judge)


def test_two_known_mistakes_are_not_read_from_yes_and_no():
    def model(K, y, gamma, turn=np.positive, limit=0):
        return bool(turn(y[0]) > limit)

    cases = [(None, np.array([each]), 1.0) for each in (-2, -0.5, 0.5, 2)]
    mistakes = [
        Mistake("turned", "Turned.", partial(model, turn=np.negative)),
        Mistake("limit", "Another limit.", partial(model, limit=1)),
    ]
    exercise = exercise_with(Matches(model, lambda: cases, ""), mistakes)
    verdict = exercise.grade(lambda K, y, gamma: bool(y[0] ** 3 < -5))
    assert verdict.status == "wrong" and "Turned." not in verdict.message


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux runs the search in a copy.")
def test_a_trap_is_still_told_if_an_edit_ends_the_search(monkeypatch):
    monkeypatch.setattr(repair, "all_steps", lambda *_: os._exit(1))
    assert "two names for one array" in told(two_names)


def test_every_place_for_a_second_change_is_given():
    def answer(K, y, gamma):
        ridge = np.eye(len(y)) / -gamma
        return (K + ridge) @ (2 * y // 2)

    first = answer.__code__.co_firstlineno + 1
    assert f"second change can be made in line {first} or {first + 1}, but" in told(answer)


def test_an_input_is_not_changed_wherever_it_is_read():
    def recoded(groups, k):
        levels, counts = np.unique(groups, return_counts=True)
        load, fold = [0] * k, groups.copy()
        for j in np.argsort(-counts):
            target = load.index(min(load))
            fold[fold == levels[j]] = target
            load[target] += counts[j]
        return fold

    message = checks.find("18.3").assess(recoded).message
    assert "`fold == levels[j]`" in message and "np.unique" not in message


def test_a_line_that_needs_its_loop_is_not_moved_out_of_it():
    def first_pair(y):
        counts, limits = sorted(np.unique(y, return_counts=True)[1]), []
        for a in range(len(counts) - 1):
            for b in range(a + 1, len(counts)):
                total = counts[a] + counts[b]
                limits.append(2 * counts[a] / total)
        return limits[0]

    message = checks.find("05.1").assess(first_pair).message
    assert "two rarest" in message and "indent" not in message


def test_a_known_mistake_is_not_read_from_one_part_if_another_is_unlike_it():
    bare = Mistake("bare", "Bare.", lambda K, y, g: (np.cos(y), g * y))
    exercise = pair_exercise(bare)
    assert "Bare." in exercise.grade(lambda K, y, g: (-np.cos(y), g * y)).message
    assert "Bare." not in exercise.grade(lambda K, y, g: (-np.cos(y), np.exp(y))).message


def test_the_judges_own_time_is_not_taken_for_an_endless_loop():
    def slow_judge(answer, mistakes):
        Matches(reference, lambda: CASES, "")(answer)
        end = time.thread_time() + 0.3
        while time.thread_time() < end:
            pass
        answer(*CASES[0])

    def answer(K, y, gamma):
        result = y / gamma
        for j in range(len(y)):
            result = result + K[:, j] * y[j]
            return result

    assert "indent it one level less" in told(answer, judge=slow_judge)


def test_a_trap_is_told_of_code_that_is_too_slow_for_experiments(monkeypatch):
    monkeypatch.setattr(repair, "_LOOP_SECONDS", 0.05)

    def answer(K, y, gamma):
        first = second = np.zeros(len(y))
        for _ in range(30_000):
            first += np.cos(y)
        return second

    assert "two names for one array" in told(answer)


def test_a_part_that_is_wrong_only_on_another_input_is_told_apart():
    judge = Matches(lambda K, y, g: (K @ y, y), lambda: CASES, "", returns=("a", "b"))
    verdict = exercise_with(judge).grade(lambda K, y, g: (y @ K, y + (len(y) > 2) * K[0]))
    assert verdict.message.startswith("`a` is not right. `b` is right for the input below, but")


def test_an_edit_that_mends_one_part_is_told():
    def answer(K, y, gamma):
        first = K @ y - y / gamma
        return first, np.cos(np.exp(y)) * np.trace(K)

    judge = Matches(lambda K, y, g: (reference(K, y, g), y), lambda: CASES, "", returns=("a", "b"))
    message = told(answer, judge=judge)
    assert "gets `a` right after a small change" in message and "`first = " in message


def test_counts_are_not_said_to_be_in_another_order():
    assert relation([[2, 0, 1], [0, 2, 1]], [[2, 1, 0], [0, 2, 1]]) is None


def test_an_array_of_text_is_not_cured_by_a_change_that_fails_on_text():
    def weights(y):
        levels, counts = np.unique(y, return_counts=True)
        w = y.copy()
        for level, count in zip(levels, counts):
            w[y == level] = len(y) / len(levels) / count
        return w.astype(float)

    message = checks.find("06.1").assess(weights).message
    assert "is cut short" in message and "astype" not in message


def test_a_truth_value_of_numpy_is_not_pythons():
    message = told(lambda K, y, gamma: np.cos(y) * (y.any() is False))
    assert "NumPy's own True or False" in message and "before the comparison" not in message


def test_a_class_may_not_write_into_the_rows_that_it_predicts():
    exercise = checks.find("13.3")
    in_place = "rbf(np.divide(X, self.sigma_, out=X), self.support_vectors_ / self.sigma_, 1)"
    slip = edit("rbf(X, self.support_vectors_, self.sigma_)", in_place)
    assert "writes into" in exercise.grade(answer_in("solutions", exercise, slip)).message


def test_a_change_that_was_never_tried_is_not_blamed_on_clone():
    verdict = checks.find("13.4").grade(lambda estimator, changes, X, y: list(changes)[1:])
    assert verdict.mistake is None and "never calls `predict`" in verdict.message
