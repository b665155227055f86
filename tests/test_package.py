import doctest
import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lssvm_teach
from lssvm_teach import estimators, fixed_size, online, pruning, robust, tuned

COURSE_ONLY = ["IPython", "ipykernel", "ipywidgets", "nbformat", "matplotlib", "lssvm_teach.course"]


def test_the_library_needs_no_notebook_plotting_or_table_package():
    """scikit-learn loads pandas if it can, so the test is that everything works without it."""
    script = f"""
import sys
sys.modules["pandas"] = None  # makes any import of it fail
import lssvm_teach
lssvm_teach.LSSVMClassifier().fit([[0], [1]], [0, 1]).predict([[2]])
print([name for name in {COURSE_ONLY} if name in sys.modules])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr


@pytest.mark.parametrize("module", [estimators, fixed_size, online, pruning, robust, tuned])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_a_change_in_scikit_learns_callbacks_cannot_break_a_plain_fit():
    script = """
import sklearn.callback, sklearn.metrics, sklearn.neighbors, sklearn.pipeline
del sklearn.callback.CallbackSupportMixin, sklearn.callback.with_callbacks
from lssvm_teach import LSSVMClassifierCV
print(LSSVMClassifierCV().fit([[0], [1], [8], [9]], list("aabb")).predict([[8.5]]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "['b']", run.stderr


def test_the_estimators_are_siblings():
    classes = [getattr(lssvm_teach, name) for name in lssvm_teach.__all__ if name != "prune"]
    assert not any(issubclass(a, b) for a, b in itertools.permutations(classes, 2))


def test_imports_point_one_way():
    layers = ["_numerics", "kernels", "system", "validation", "estimators", "fixed_size", "online"]
    layers += ["pruning", "auto", "selection", "uncertainty", "robust", "search", "tuned"]
    package = Path(lssvm_teach.__file__).parent
    for i, layer in enumerate(layers):
        for path in [*package.glob(f"{layer}.py"), *package.glob(f"{layer}/*.py")]:
            imports = re.findall(
                r"from lssvm_teach(?:\.(\w+)| import (.*))", path.read_text("utf-8")
            )
            named = {name for pair in imports for name in re.findall(r"\w+", " ".join(pair))}
            assert named <= set(layers[: i + 1]), path.name
