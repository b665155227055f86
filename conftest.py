"""Settings that test workers and nbval's kernels inherit, whichever way pytest is started."""

import os

import pytest

from lssvm_teach.course.authoring import strict_kernel


def pytest_configure(config: pytest.Config) -> None:
    # Parallel workers, each with a full pool of BLAS threads, would only get in each other's way.
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    # pytest's own warning filters do not reach a kernel.
    if item.path.suffix == ".ipynb":
        os.environ["PYTHONSTARTUP"] = strict_kernel.__file__
    else:
        os.environ.pop("PYTHONSTARTUP", None)
