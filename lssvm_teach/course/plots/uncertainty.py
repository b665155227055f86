"""Figures on error bars, probabilities and outliers."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from lssvm_teach.course import datasets, plots
from lssvm_teach.course.plots import BLACK, BLUE, GREEN, GREY, ORANGE, RED, Predictor

_WAVE_LIMITS = (-1.5, 5.0)


def bands(
    X: np.ndarray,
    y: np.ndarray,
    Z: np.ndarray,
    f: np.ndarray,
    for_curve: np.ndarray,
    for_reading: np.ndarray,
    title: str,
) -> None:
    """A fit to the wave at the inputs Z, with the half-widths of two bands around it."""
    ax = plots.panels(height=3.9)
    ax.plot(Z, datasets.true_wave(Z), color=BLACK, linestyle=":", lw=1.3, label="true curve")
    plots.readings(ax, X, y)
    ax.plot(Z, f, color=BLUE, linewidth=1.5, label="fit")
    for half, alpha, name in [(for_curve, 0.35, "the curve"), (for_reading, 0.15, "a new reading")]:
        ax.fill_between(Z[:, 0], f - half, f + half, fc=BLUE, alpha=alpha, label=f"90% for {name}")
    ax.set(title=title, ylim=(-1, 4.8))
    ax.legend(loc="upper center", ncols=3)


def coverage(levels: np.ndarray, measured: Mapping[str, np.ndarray]) -> None:
    """Measured against promised coverage. Each array has a normal and a leave-one-out row."""
    axes = plots.panels(len(measured), height=3.5, sharey=True)
    for ax, (title, (normal, conformal)) in zip(axes, measured.items()):
        ax.plot([25, 100], [25, 100], color=GREY, linestyle=":", lw=1.2, label="promise kept")
        ax.plot(100 * levels, 100 * normal, "^-", color=ORANGE, lw=1.2, label="normal factor")
        ax.plot(100 * levels, 100 * conformal, "o", color=BLUE, ms=4, label="leave-one-out factor")
        ax.set(xlabel="promised coverage (%)", ylabel="measured coverage (%)", title=title)
        ax.label_outer()
    axes[0].legend()


def band_by_quarter(
    X: np.ndarray,
    y: np.ndarray,
    Z: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    coverages: np.ndarray,
    title: str,
) -> None:
    """Training readings, and a band at the sorted inputs Z with its coverage in each quarter."""
    ax = plots.panels(height=3.9)
    ax.scatter(X[:, 0], y, s=4, color=BLACK, linewidths=0, zorder=3, label="training readings")
    ax.fill_between(Z[:, 0], low, high, fc=BLUE, alpha=0.3, label="90% interval")
    for place, (part, share) in enumerate(zip(np.array_split(Z[:, 0], 4), coverages)):
        ax.text(part.mean(), 5.1, f"covers {share:.0%}", ha="center")
        if place:
            ax.axvline(part[0], color=GREY, linewidth=0.8, linestyle=":")
    ax.set(xlabel="$x$", ylabel="$y$", title=title, ylim=(-1, 5.6))
    ax.legend(loc="lower left", markerscale=2)


def local_size(X: np.ndarray, surprises: np.ndarray, sizes: np.ndarray) -> None:
    """The surprises with their local size, and after division by it."""
    left, right = plots.panels(2, height=3.2, sharey=True)
    left.scatter(X[:, 0], surprises, s=4, color=BLACK, linewidths=0)
    left.plot(X[:, 0], sizes, color=ORANGE, label=r"local size $\kappa(x)$")
    right.scatter(X[:, 0], surprises / sizes, s=4, color=BLACK, linewidths=0)
    right.plot(X[[0, -1], 0], [1, 1], color=ORANGE)
    left.set(xlabel="$x$", ylabel="surprise", title="The surprises $z_i$")
    right.set(xlabel="$x$", title=r"After division: $z_i / \kappa(x_i)$")
    left.legend(loc="upper left")


def intervals(f: np.ndarray, bounds: np.ndarray, y: np.ndarray, inside: np.ndarray) -> None:
    """Each concrete's interval and measured strength, both relative to its prediction."""
    ax = plots.panels(height=3.9)
    ax.vlines(f, *(bounds.T - f), color=BLUE, alpha=0.3, lw=1.2, label="90% interval")
    ax.scatter(f[inside], (y - f)[inside], s=8, color=BLACK, zorder=3, label="inside")
    ax.scatter(f[~inside], (y - f)[~inside], s=28, color=RED, marker="x", zorder=3, label="outside")
    ax.set(xlabel="predicted strength (MPa)", ylabel="measured − predicted (MPa)")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def calibration(
    sigmoids: Mapping[str, np.ndarray], probabilities: Mapping[str, np.ndarray], labels: np.ndarray
) -> None:
    """Some sigmoids, each given by its A and B, and a reliability plot in five equal ranges."""
    left, right = plots.panels(2, height=3.5)
    scores = np.linspace(-1.5, 2, 200)
    right.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.2, label="perfect")
    for (name, (A, B)), colour, marker in zip(sigmoids.items(), (ORANGE, BLUE), "^o"):
        left.plot(scores, expit(-A * scores - B), color=colour, label=name.lower())
        q = probabilities[name]
        bins = np.digitize(q, [0.2, 0.4, 0.6, 0.8])
        means = [(q[bins == j].mean(), np.mean(labels[bins == j] == 1)) for j in np.unique(bins)]
        right.plot(*np.transpose(means), color=colour, marker=marker, linewidth=1.2)
    left.set(xlabel="score $f(x)$", ylabel="probability $q$", title="The two sigmoids")
    right.set(xlabel="mean probability $q$", ylabel="fraction with $y = +1$")
    right.set_title("Reliability on the test rows")
    left.legend(title="fitted to", loc="lower right")
    right.legend(loc="upper left")


def _spoilt_readings(ax: Axes, X: np.ndarray, y: np.ndarray, v: np.ndarray) -> None:
    """Draw readings, darker for more weight. One off the scale is a triangle at its edge."""
    shown = np.clip(y, *_WAVE_LIMITS)
    shades = np.repeat(1 - v[:, None], 3, axis=1)
    for marker, rows in {"o": y == shown, "^": y > shown, "v": y < shown}.items():
        size, edge = (18, BLACK) if marker == "o" else (55, RED)
        ax.scatter(
            X[rows, 0], shown[rows], size, shades[rows], marker=marker, ec=edge, lw=0.7, zorder=3
        )
    plots.curve(ax, datasets.true_wave, X, color=GREY, linestyle=":", lw=1.5, label="true curve")
    ax.set(xlabel="$x$", ylabel="$y$", ylim=np.add(_WAVE_LIMITS, (-0.3, 0.3)))


def spoilt_fits(X: np.ndarray, y: np.ndarray, models: Mapping[str, Predictor], title: str) -> None:
    """Two fits to a wave that has a blunder in it."""
    ax = plots.panels(height=3.5)
    _spoilt_readings(ax, X, y, np.ones(len(y)))
    for (name, predict), style in zip(models.items(), ("-", "--")):
        plots.curve(ax, predict, X, linestyle=style, label=name)
    ax.set_title(title)
    ax.legend(loc="upper right")


def weights_and_pulls(rules: Mapping[str, Callable[[np.ndarray], np.ndarray]]) -> None:
    """Each rule's weight, and the pull that results, against the size of the error."""
    left, right = plots.panels(2, height=3.0)
    size = np.linspace(0, 10, 400)
    for (name, rule), colour, style in zip(rules.items(), (BLUE, ORANGE, GREEN), (":", "--", "-")):
        left.plot(size, rule(size), color=colour, linestyle=style)
        right.plot(size, size * rule(size), color=colour, linestyle=style, label=name)
    across = r"size of the error, $|e| / \hat s$"
    left.set(xlabel=across, ylabel="weight $v$")
    right.set(xlabel=across, ylabel=r"pull, $v\,|e| / \hat s$", ylim=(-0.2, 4))
    right.legend(loc="upper right")


def stages(X: np.ndarray, y: np.ndarray, fits: Mapping[str, tuple[Predictor, np.ndarray]]) -> None:
    """Four fits to a spoilt wave, each with the weights that it used."""
    axes = plots.panels(2, 2, height=2.6, sharex=True, sharey=True).ravel()
    for ax, (title, (predict, v)) in zip(axes, fits.items()):
        _spoilt_readings(ax, X, y, v)
        plots.curve(ax, predict, X, color=BLUE, label="fit")
        ax.set_title(title)
        ax.label_outer()
    axes[-1].legend(loc="lower right", ncols=2)
