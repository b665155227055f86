"""Carries a fit's progress to scikit-learn's callbacks, past the equations between.

That interface is experimental. Only this module touches it, and only once a callback is set.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from inspect import signature
from typing import Any, Self

from sklearn import get_config
from sklearn.utils.metadata_routing import MetadataRouter

try:
    from sklearn.callback import CallbackSupportMixin
except ImportError:  # then only set_callbacks fails
    CallbackSupportMixin = object

STEPS = 20

_listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda _: None)


class CallbacksMixin(CallbackSupportMixin):
    """Gives an estimator `set_callbacks`, and notes whether it was used."""

    _has_callbacks = False

    def set_callbacks(self, *callbacks: Any) -> Self:
        """Report each fit to these scikit-learn callbacks, such as `ProgressBar()`."""
        super().set_callbacks(*callbacks)
        self._has_callbacks = bool(callbacks)
        return self

    def __sklearn_clone__(self) -> Self:
        clone = super().__sklearn_clone__()  # this keeps the callbacks
        if self._has_callbacks:
            clone._has_callbacks = True
        return clone


def report_progress(fraction: float) -> None:
    """Say what fraction of the work is done. Raises InterruptedError if a callback says to stop."""
    _listener.get()(fraction)


@contextmanager
def progress_between(start: float, stop: float, report: Any = None) -> Iterator[None]:
    """Count the enclosed work as the part of the whole from `start` to `stop`."""
    report = report or _listener.get()
    token = _listener.set(lambda fraction: report(start + fraction * (stop - start)))
    try:
        yield
    finally:
        _listener.reset(token)


def fit_with_callbacks(fit: Callable[..., Any], estimator: Any, *args: Any, **kwargs: Any) -> Any:
    """Call `fit`, and show it to the estimator's callbacks as equal subtasks."""
    from sklearn.callback import with_callbacks

    given = signature(fit).bind(estimator, *args, **kwargs).arguments
    weights = given.get("sample_weight")
    metadata = {} if weights is None else {"sample_weight": weights}
    hooks, routing = ("on_fit_task_begin", "on_fit_task_end"), estimator.get_metadata_routing()
    wanted = dict.fromkeys(hooks, metadata)
    if get_config()["enable_metadata_routing"] and isinstance(routing, MetadataRouter):
        wanted = routing.route_params(caller=fit.__name__, params=metadata)["callback"]
    data = {"estimator": estimator, "X": given["X"], "y": given["y"]}
    begin, end = (data | {"metadata": wanted[hook]} for hook in hooks)
    steps_done = 0

    def advance(task: Any, fraction: float) -> None:
        nonlocal steps_done
        while steps_done < int(fraction * STEPS):
            step = task.subcontext(task_name="solve")
            step.call_on_fit_task_begin(**begin)
            steps_done += 1
            if step.call_on_fit_task_end(**end):
                steps_done = STEPS  # no further step is reported
                if fraction < 1:
                    raise InterruptedError("A callback asked to stop before there was a model.")

    @with_callbacks
    def run(estimator: Any) -> Any:
        task = estimator._init_callback_context(max_subtasks=STEPS)
        task.call_on_fit_task_begin(**begin)
        with progress_between(0, 1, lambda fraction: advance(task, fraction)):
            fit(estimator, *args, **kwargs)
        advance(task, 1)
        task.call_on_fit_task_end(**end, reconstruction_attributes={})
        return estimator

    return run(estimator)
