"""Makes a kernel fail on the deprecations that our code triggers, and pass over all others.

A kernel runs this file when `PYTHONSTARTUP` names it. `PYTHONWARNINGS` would not do: it cannot
match a whole package, and IPython overrides it for the cells. pyproject.toml sets the same rules
for the unit tests.
"""


def _set_filters() -> None:
    import warnings  # in here, or a notebook that forgot to import it would still run

    for kind in (DeprecationWarning, PendingDeprecationWarning, FutureWarning):
        warnings.filterwarnings("ignore", category=kind)
        warnings.filterwarnings("error", category=kind, module=r"(__main__|lssvm_teach)\b")
    # scikit-learn gives its own module as the place of most warnings that are about the caller.
    warnings.filterwarnings("error", category=FutureWarning, module=r"sklearn\b")


if __name__ == "__main__":
    _set_filters()
    del _set_filters
