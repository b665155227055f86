import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_info, threadpool_limits

from lssvm_teach import LSSVMRegression
from lssvm_teach._numerics import blocks
from lssvm_teach._numerics.blocks import allowed_threads, threaded_map
from tests.reference import assert_close, make_data, rbf


def thread_counts():
    return [pool["num_threads"] for pool in threadpool_info()]


class Pool:
    """A BLAS of four threads, whose limit is the process's or, as in MKL, each thread's own."""

    user_api = "blas"

    def __init__(self, per_thread=False, interrupt_at=None):
        self.state = threading.local() if per_thread else SimpleNamespace()
        self.calls, self.interrupt_at = 0, interrupt_at

    @property
    def num_threads(self):
        return getattr(self.state, "limit", 4)

    def set_num_threads(self, limit):
        self.calls += 1
        if self.calls == self.interrupt_at:
            raise KeyboardInterrupt
        self.state.limit = limit


@pytest.fixture
def machine(monkeypatch):
    return lambda cores, *pools: monkeypatch.setattr(
        blocks, "_cores_and_pools", lambda: (cores, pools)
    )


def threads_used(count):
    all_running = threading.Barrier(count, timeout=60)
    return set(threaded_map(lambda _: (all_running.wait(), threading.get_ident())[1], [0] * 12))


def test_a_limit_of_one_keeps_the_work_on_the_callers_thread():
    with threadpool_limits(1):
        assert threads_used(1) == {threading.get_ident()}


@pytest.mark.parametrize(("cores", "pools", "expected"), [(8, 1, 4), (2, 1, 2), (3, 0, 3)])
def test_threads_follow_blas_or_the_cpu_quota(machine, cores, pools, expected):
    machine(cores, *[Pool()] * pools)  # Apple's Accelerate shows no pool
    assert len(threads_used(expected)) == expected


@pytest.mark.parametrize("per_thread", [False, True])
def test_each_worker_has_one_blas_thread(machine, per_thread):
    machine(4, pool := Pool(per_thread))
    assert threaded_map(lambda _: pool.num_threads, [0] * 12) == [1] * 12
    assert pool.num_threads == 4


@pytest.mark.parametrize("call", [1, 2], ids=["while setting", "while restoring"])
def test_limits_are_restored_wherever_an_interrupt_strikes(machine, call):
    machine(4, *(pools := [Pool(), Pool(interrupt_at=call), Pool()]))
    with pytest.raises(KeyboardInterrupt):
        threaded_map(abs, [1, 2])
    assert [pool.num_threads for pool in pools] == [4, 4, 4]


def test_joblibs_limit_is_seen_in_its_workers():
    with parallel_config("loky", inner_max_num_threads=1):
        assert Parallel(2)(delayed(allowed_threads)() for _ in range(2)) == [1, 1]


def test_concurrent_callers_get_the_serial_answer_and_restore_the_limits():
    X, y, _ = make_data(1100)
    with threadpool_limits(1):
        model = LSSVMRegression().fit(X, y)
        serial = model.predict(X)
    with threadpool_limits(2), ThreadPoolExecutor(3) as executor:
        before = thread_counts()
        assert_close(list(executor.map(model.predict, [X] * 30)), np.tile(serial, (30, 1)))
        assert thread_counts() == before


def test_a_kernel_function_runs_on_the_callers_thread():
    X, y, _ = make_data(1100)
    seen = set()
    model = LSSVMRegression(kernel=lambda A, B: seen.add(threading.get_ident()) or rbf(A, B))
    with threadpool_limits(2):
        model.fit(X, y).predict(X)
    assert seen == {threading.get_ident()}
