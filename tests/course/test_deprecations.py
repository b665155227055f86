"""Our deprecations fail the unit tests and the notebooks. Those among other packages do not."""

import os
import re
import subprocess
import sys

import nbformat

CALL_FROM = """
import warnings

def old(kind):
    warnings.warn("old", kind, stacklevel=2)

def call_from(module, kind):
    exec("old(kind)", {"__name__": module, "old": old, "kind": kind})
"""
KINDS = ["DeprecationWarning", "PendingDeprecationWarning", "FutureWarning"]
OURS = [
    *(f"old({kind})" for kind in KINDS),
    *(f"call_from('lssvm_teach.kernels', {kind})" for kind in KINDS),
    "call_from('lssvm_teach.course.plots.smo', DeprecationWarning)",
    "from sklearn.utils import deprecated; deprecated()(lambda: None)()",
    "call_from('sklearn.svm._base', FutureWarning)",
]
THEIRS = [
    "call_from('sklearn.utils.validation', DeprecationWarning)",  # as with SciPy's csr_matrix
    *(f"call_from('matplotlib.axes', {kind})" for kind in KINDS),
    "call_from('lssvm_teacher', DeprecationWarning)",
]
EXPECTED = ["FAILED"] * len(OURS) + ["PASSED"] * len(THEIRS)


def outcomes(path, config):
    """Run a file under this project's pytest settings."""
    settings = ["-c", config.inipath, "-p", "conftest", "--rootdir", path.parent]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", "--noconftest", *settings, path],
        cwd=path.parent,
        env=os.environ | {"PYTHONPATH": str(config.rootpath)},
        capture_output=True,
    )
    return re.findall(r" (PASSED|FAILED) +\[", result.stdout.decode(errors="replace"))


def test_in_a_unit_test(tmp_path, pytestconfig):
    tests = [f"def test_{i}():\n    {line}\n" for i, line in enumerate(OURS + THEIRS)]
    path = tmp_path / "test_old.py"
    path.write_text("\n".join(["__name__ = 'tests.test_old'", CALL_FROM, *tests]))
    assert outcomes(path, pytestconfig) == EXPECTED


def test_in_a_notebook_under_nbval(tmp_path, pytestconfig):
    # With a count, a cell must give its stored output, so a printed warning would fail it too.
    sources = enumerate([CALL_FROM, *OURS, *THEIRS], start=1)
    cells = [nbformat.v4.new_code_cell(text, execution_count=count) for count, text in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "old.ipynb")
    assert outcomes(tmp_path / "old.ipynb", pytestconfig) == ["PASSED", *EXPECTED]
