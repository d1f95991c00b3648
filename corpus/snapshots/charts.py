"""One small chart of each kind. tests/charts.rs compares each with the PNG of its name in this folder.

Run as a script, in any Python with matplotlib, this draws them all into the working directory.
"""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import patches, patheffects

CHARTS: dict[str, Callable[[Any], object]] = {}
X = np.linspace(0, 6, 25)
# Values that look random, and are the same in every version of NumPy.
NOISE = np.sin(np.arange(600) ** 2).reshape(3, 200).sum(axis=0)
GRID_X, GRID_Y = np.meshgrid(np.linspace(-2, 2, 13), np.linspace(-2, 2, 13))
HILLS = GRID_X * np.exp(-(GRID_X**2) - GRID_Y**2)


def chart(draw: Callable[[Any], object]) -> Callable[[Any], object]:
    CHARTS[draw.__name__] = draw
    return draw


def save(name: str) -> None:
    figure, ax = plt.subplots(figsize=(4, 3), dpi=72, layout="tight")
    CHARTS[name](ax)
    figure.savefig(f"{name}.png")
    plt.close(figure)


def replaced(ax: Any, projection: str) -> Any:
    figure = ax.figure
    ax.remove()
    return figure.add_subplot(projection=projection)


@chart
def lines(ax: Any) -> None:
    ax.plot(X, np.sin(X), "o-", label="sine", markevery=3)
    ax.plot(X, np.cos(X), "--", label="cosine")
    ax.step(X[::4], X[::4] / 6, ":", where="mid")
    ax.set(title="Lines", xlabel="time", ylabel="level")
    ax.legend()
    ax.grid()


@chart
def gaps(ax: Any) -> None:
    masked = np.ma.masked_inside(X, 2, 3)
    ax.plot(X, masked, ".-")
    ax.plot(X, np.where(X == 4, np.nan, X + 2))
    ax.fill_between(X, masked - 1, masked - 2)
    ax.scatter(X, masked + 4, s=9)


@chart
def log(ax: Any) -> None:
    ax.loglog([1, 10, 100], [2, 300, 5000], "s-")


@chart
def dates(ax: Any) -> None:
    ax.plot([date(2024, 1, 1) + timedelta(days=7 * week) for week in range(25)], X**2)
    ax.figure.autofmt_xdate()


@chart
def scatter(ax: Any) -> None:
    ax.figure.colorbar(ax.scatter(X, NOISE[:25], s=10 + 15 * X, c=X, alpha=0.8), label="depth")


@chart
def errorbar(ax: Any) -> None:
    ax.errorbar([1, 2, 3], [2, 4, 3], yerr=[0.5, 1, 0.3], xerr=0.2, fmt="o", capsize=4, label="mean")
    ax.legend()


@chart
def stem(ax: Any) -> None:
    ax.stem(X[::2], np.sin(X[::2]))


@chart
def rules(ax: Any) -> None:
    ax.eventplot([[1, 2, 4], [2.5, 3]], linelengths=0.6)
    ax.axhline(0.5, color="red")
    ax.axvspan(1.5, 2.2, alpha=0.2)
    ax.axline((1, 0), slope=0.3, color="k", ls=(3, (6, 2)))


@chart
def bar(ax: Any) -> None:
    ax.bar(["unit", "api", "ui"], [4, 3, 5], hatch="//", edgecolor="k")
    ax.bar_label(ax.bar(["unit", "api", "ui"], [1, 2, 1], bottom=[4, 3, 5]), label_type="center")


@chart
def barh(ax: Any) -> None:
    ax.bar_label(ax.barh(["north", "south"], [3, -2], xerr=0.3, color=["teal", "tomato"]))
    ax.margins(x=0.15)


@chart
def pie(ax: Any) -> None:
    ax.pie([5, 3, 2], explode=[0, 0.1, 0], labels=["a", "b", "c"], autopct="%.0f%%", startangle=90)


@chart
def stackplot(ax: Any) -> None:
    ax.stackplot([0, 1, 2, 3], [1, 2, 2, 3], [2, 1, 2, 2], labels=["old", "new"])
    ax.legend(loc="upper left")


@chart
def hist(ax: Any) -> None:
    ax.hist(NOISE, 12, edgecolor="white")
    ax.hist(NOISE / 2, 6, histtype="step")


@chart
def hist2d(ax: Any) -> None:
    ax.hist2d(NOISE[:100], NOISE[100:], 6)


@chart
def hexbin(ax: Any) -> None:
    ax.hexbin(NOISE[:100], NOISE[100:], gridsize=6, cmap="Blues")


@chart
def ecdf(ax: Any) -> None:
    ax.ecdf(NOISE[:20])


@chart
def boxplot(ax: Any) -> None:
    ax.boxplot([NOISE, [*NOISE[:20], 7]], tick_labels=["all", "few"], patch_artist=True, showmeans=True)


@chart
def violinplot(ax: Any) -> None:
    ax.violinplot([NOISE, NOISE[:30] + 1], showmedians=True)


@chart
def psd(ax: Any) -> None:
    ax.psd(np.sin(np.arange(200)) + NOISE / 9, NFFT=32)


@chart
def imshow(ax: Any) -> None:
    ax.figure.colorbar(ax.imshow(np.ma.masked_greater(HILLS, 0.35), cmap="RdBu"), extend="both")


@chart
def pcolormesh(ax: Any) -> None:
    ax.pcolormesh([0, 1, 3, 6], [0, 1, 2], [[1, 2, 3], [6, 5, 4]], edgecolor="white")


@chart
def contour(ax: Any) -> None:
    ax.contourf(GRID_X, GRID_Y, HILLS, 4, cmap="coolwarm")
    ax.clabel(ax.contour(GRID_X, GRID_Y, HILLS, [-0.1, 0.1], colors="k"))


@chart
def quiver(ax: Any) -> None:
    x, y = GRID_X[::2, ::2], GRID_Y[::2, ::2]
    ax.quiver(x, y, -y, x)


@chart
def streamplot(ax: Any) -> None:
    ax.streamplot(GRID_X, GRID_Y, 1 + 0 * GRID_X, GRID_X / 2, density=0.3)


@chart
def polar(ax: Any) -> None:
    replaced(ax, "polar").plot(X, X)


@chart
def surface(ax: Any) -> None:
    replaced(ax, "3d").plot_surface(GRID_X, GRID_Y, HILLS, cmap="viridis")


@chart
def text(ax: Any) -> None:
    ax.text(0.05, 0.85, r"$\sqrt{x^2} + \frac{\alpha}{2}$ and plain", size=14)
    ax.text(0.1, 0.2, "two\nlines", rotation=30, weight="bold", bbox={"boxstyle": "round", "fc": "wheat"})
    ax.text(0.6, 0.1, "halo", color="w", size=18, path_effects=[patheffects.withStroke(linewidth=3, foreground="k")])
    ax.annotate("here", (0.5, 0.4), (0.8, 0.7), arrowprops={"arrowstyle": "->"})


@chart
def shapes(ax: Any) -> None:
    ax.add_patch(patches.Circle((0.25, 0.7), 0.2, alpha=0.5))
    ax.add_patch(patches.Rectangle((0.6, 0.5), 0.3, 0.2, angle=20, fill=False, ls="--"))
    ax.add_patch(patches.Wedge((0.3, 0.1), 0.3, 0, 120, width=0.1, color="C2"))
    ax.arrow(0.7, 0.1, 0.1, 0.2, width=0.02)
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")


@chart
def table(ax: Any) -> None:
    ax.table([[1, 2], [3, 4]], colLabels=["a", "b"], rowLabels=["x", "y"], loc="center")
    ax.axis("off")


@chart
def twins_and_insets(ax: Any) -> None:
    ax.plot(X, X**2)
    ax.twinx().plot(X, -X * 1e6, "C1")
    ax.inset_axes((0.35, 0.65, 0.3, 0.3)).plot([1, 2])


@chart
def subplots(ax: Any) -> None:
    figure = ax.figure
    ax.remove()
    for name, each in figure.subplot_mosaic("AB;CC").items():
        each.set_title(name)
    figure.suptitle("Three")


if __name__ == "__main__":
    for name in CHARTS:
        save(name)
