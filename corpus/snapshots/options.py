"""Options that change matplotlib's picture. In Heimdall each must change it too, or warn, or be refused.

Run as a script, in any Python with matplotlib, this prints those that are silently ignored.
"""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib import collections, patches, patheffects

XS, YS, GRID = [0, 1, 2, 3], [0, 3, 1, 2], [[0, 1, 4], [2, 9, 3], [1, 2, 0]]
EDGED = {"edgecolor": "k", "linewidth": 4}
EDGE = [{"linestyle": "--"}, {"linewidth": 1}, {"edgecolor": "r"}, {"hatch": "//"}, {"alpha": 0.3}]
SHADOW = {"path_effects": [patheffects.withStroke(offset=(4, -4), linewidth=4, foreground="r")]}


def space(ax: Any) -> Any:
    return ax.figure.add_subplot(projection="3d")


def saved(ax: Any, **options: Any) -> bytes:
    ax.figure.savefig(file := io.BytesIO(), format="rgba", **options)
    return file.getvalue()


def framed(ax: Any, **options: Any) -> bytes:
    ax.figure.patch.set_linewidth(4)
    return saved(ax, **options)


def with_far_text(ax: Any, is_listed: bool = False) -> bytes:
    text = ax.text(2, 2, "far", in_layout=False)
    return saved(ax, bbox_inches="tight", bbox_extra_artists=[text] if is_listed else None)


def key(ax: Any, labelcolor: str = "linecolor", **props: Any) -> None:
    ax.plot(XS, "o-", mfc="r", mec="g", label="a")
    legend = ax.legend(labelcolor=labelcolor)
    legend.get_texts()[0].set(**props.pop("text", {}))
    legend.legend_handles[0].set(**props)


# A drawing, its usual options, and the changes to try one by one. A drawing may give its own pixels.
CASES: list[tuple[Callable[..., Any], dict[str, Any], list[dict[str, Any]]]] = [
    (lambda ax, **o: ax.plot(YS, **o), {"lw": 9}, [{"solid_joinstyle": "bevel"}, {"solid_capstyle": "round"}, SHADOW]),
    (
        lambda ax, **o: ax.plot(YS, **o),
        {"lw": 6, "ls": (0, (9, 1))},
        [{"ls": (3, (9, 1))}, {"dash_joinstyle": "miter"}, {"dash_capstyle": "round"}, {"gapcolor": "r"}],
    ),
    (
        lambda ax, **o: ax.plot(YS, path_effects=[patheffects.withStroke(**o)]),
        {"linewidth": 6, "foreground": "r"},
        [{"offset": (4, 4)}, {"alpha": 0.3}, {"capstyle": "round"}],
    ),
    (
        lambda ax, **o: ax.text(0.2, 0.2, "ab", size=30, path_effects=[patheffects.withSimplePatchShadow(**o)]),
        {},
        [{"offset": (5, 5)}, {"shadow_rgbFace": "r"}, {"alpha": 1}],
    ),
    (lambda ax, **o: ax.text(0.2, 0.2, "ab\nc", **o), {}, [SHADOW, {"style": "italic"}, {"linespacing": 3}]),
    (lambda ax, **o: ax.scatter(XS, YS, 900, **o), EDGED, EDGE),
    (lambda ax, **o: ax.bar(XS, YS, **o), EDGED, [*EDGE, {"joinstyle": "round"}, SHADOW]),
    (lambda ax, **o: ax.fill_between(XS, YS, **o), EDGED, EDGE),
    (lambda ax, **o: ax.pcolor(GRID, **o), EDGED, EDGE),
    (lambda ax, **o: ax.contour(GRID).set(**o), {}, [{"edgecolor": "r"}, {"color": "r"}, {"linewidth": 5}]),
    (lambda ax, **o: ax.contourf(GRID).set(**o), {}, [{"edgecolor": "r", "linewidth": 2}]),
    (lambda ax, **o: ax.contour(GRID, **o), {"linewidths": 6}, [{"capstyle": "round", "linestyles": "dashed"}]),
    (lambda ax, **o: ax.imshow(GRID, **o), {}, [{"interpolation": "bicubic"}, {"alpha": 0.5}]),
    (lambda ax, **o: ax.pie(YS, shadow=o), {"ox": -0.02}, [{"ox": 0.2}, {"oy": 0.2}, {"shade": 0.1}]),
    (lambda ax, **o: ax.stairs(YS, **o), {"fill": False}, [{"baseline": [0, 1, 0, 1], "fill": True}]),
    (
        lambda ax, **o: ax.add_collection(collections.PolyCollection([[(0.1, 0.1), (0.9, 0.2), (0.5, 0.9)]], **o)),
        EDGED,
        [{"closed": False}],
    ),
    (
        lambda ax, **o: ax.annotate("a", (0.1, 0.1), (0.8, 0.8), arrowprops=o),
        {"arrowstyle": "->"},
        [{"visible": False}, {"alpha": 0.3}, {"linestyle": ":"}],
    ),
    (lambda ax, **o: ax.figure.add_artist(patches.Circle((0.5, 0.5), 0.2, **o)), {}, [{"fill": False}]),
    (key, {}, [{"labelcolor": "mec"}, {"text": {"visible": False}}, {"visible": False}]),
    (lambda ax, **o: ax.grid(**o), {"lw": 6, "ls": ":"}, [{"dash_capstyle": "round"}]),
    (lambda ax, **o: plt.setp(ax.get_xticklines(), **o), {"color": "k"}, [{"alpha": 0.1}, {"markersize": 9}]),
    (lambda ax, **o: space(ax).plot(XS, YS, XS, "o-", **o), {}, [{"markevery": 2}, {"drawstyle": "steps"}]),
    (lambda ax, **o: space(ax).bar3d(0, 0, 0, 1, 1, 1, **o), EDGED, EDGE),
    (lambda ax, **o: ax.figure.set_layout_engine("tight", **o), {}, [{"pad": 3}, {"rect": (0, 0, 0.8, 0.8)}]),
    (framed, {}, [{"edgecolor": "r"}]),
    (framed, {"facecolor": "y"}, [{"edgecolor": "r"}]),
    (with_far_text, {}, [{"is_listed": True}]),
]


def picture(draw: Callable[..., Any], options: dict[str, Any]) -> bytes:
    figure, ax = plt.subplots(figsize=(2, 1.5), dpi=50)
    try:
        pixels = draw(ax, **options)
        return pixels if isinstance(pixels, bytes) else saved(ax)
    finally:
        plt.close(figure)


def ignored(index: int) -> list[dict[str, Any]]:
    draw, usual, changes = CASES[index]
    before, silent = picture(draw, usual), []
    for change in changes:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                is_same = picture(draw, usual | change) == before
            except NotImplementedError:
                continue
        if is_same and not any("is ignored" in str(warning.message) for warning in caught):
            silent.append(change)
    return silent


if __name__ == "__main__":
    for index in range(len(CASES)):
        if changes := ignored(index):
            print(index, changes)
