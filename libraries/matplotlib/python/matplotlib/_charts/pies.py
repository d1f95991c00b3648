"""Pie charts."""

from __future__ import annotations

import math

from matplotlib._charts.pie_labels import PieLabel, PieLabels
from matplotlib._data import plain, table
from matplotlib._rc import rcParams
from matplotlib._rgba import several
from matplotlib.artist import canonical
from matplotlib.patches import Wedge
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import ArrayLike, Colors, Properties
    from matplotlib.axes import Axes


def pie(
    axes: Axes,
    x: ArrayLike,
    explode: ArrayLike | None = None,
    labels: Any = None,
    colors: Colors | None = None,
    autopct: Any = None,
    pctdistance: float = 0.6,
    shadow: Any = False,
    labeldistance: float | None = 1.1,
    startangle: float = 0,
    radius: float = 1,
    counterclock: bool = True,
    wedgeprops: Properties | None = None,
    textprops: Properties | None = None,
    center: Any = (0, 0),
    frame: bool = False,
    rotatelabels: bool = False,
    *,
    normalize: bool = True,
    hatch: Any = None,
) -> tuple[list[Wedge], list[Text]] | tuple[list[Wedge], list[Text], list[Text]]:
    sizes, shape = table(x)
    if len(shape) > 1:
        raise ValueError("x must be 1D")
    if any(size < 0 for size in sizes):
        raise ValueError("Wedge sizes 'x' must be non negative values")
    if not math.isfinite(total := sum(sizes)):
        raise ValueError("Wedge sizes must be finite numbers")
    if not total:
        raise ValueError("All wedge sizes are zero")
    if not normalize and total > 1 + 1e-9:
        raise ValueError("Cannot plot an unnormalized pie with sum(x) > 1")
    labels, explode = (
        [""] * len(sizes) if labels is None else plain(labels),
        [0] * len(sizes) if explode is None else plain(explode),
    )
    for name, values in (("labels", labels), ("explode", explode)):
        if len(values) != len(sizes):
            raise ValueError(f"{name!r} must be of length 'x', not {len(values)}")
    faces, hatches = None if colors is None else several(colors), hatch if isinstance(hatch, list) else [hatch]
    wedges: list[Any] = []
    texts, percentages, start = [], [], startangle or 0

    siblings = PieLabels(axes.figure)

    def write(words: object, wedge: Wedge, angle: float, reach: float, **look: Any) -> Text:
        look = canonical({"va": "center", **look}, Text._aliases) | canonical(textprops or {}, Text._aliases)
        return axes.add_artist(PieLabel(siblings, wedge, angle, reach, words, **look))

    for index, (size, label, offset) in enumerate(zip(sizes, labels, explode, strict=True)):
        share = size / total if normalize else size
        end = start + 360 * share * (1 if counterclock else -1)
        angle = math.radians((start + end) / 2)
        cos, sin = math.cos(angle), math.sin(angle)
        middle_x, middle_y = center[0] + offset * cos, center[1] + offset * sin
        look = {
            "facecolor": faces[index % len(faces)] if faces else axes._next_color(),
            "hatch": hatches[index % len(hatches)],
            "clip_on": False,
        }
        look |= canonical(wedgeprops or {})
        wedges.append(
            axes.add_artist(Wedge((middle_x, middle_y), radius, min(start, end), max(start, end), label=label, **look))
        )
        if shadow:
            dark = dict(shadow) if isinstance(shadow, dict) else {}
            dx, dy, shade = dark.pop("ox", -0.02), dark.pop("oy", -0.02), dark.pop("shade", 0.7)
            color = [part * (1 - shade) for part in wedges[-1].get_facecolor()[:3]]
            dark = {
                "facecolor": color,
                "edgecolor": color,
                "alpha": 0.5,
                "zorder": 0.99,
                "clip_on": False,
            } | canonical(dark)
            axes.add_artist(
                Wedge(
                    (middle_x + dx, middle_y + dy),
                    radius,
                    min(start, end),
                    max(start, end),
                    width=look.get("width"),
                    label="_nolegend_",
                    **dark,
                )
            )
        if labeldistance is not None:
            x, y = middle_x + labeldistance * radius * cos, middle_y + labeldistance * radius * sin
            turned = (
                {"va": "bottom" if y > 0 else "top", "rotation": (start + end) / 2 + (0 if x > 0 else 180)}
                if rotatelabels
                else {}
            )
            texts.append(
                write(
                    label,
                    wedges[-1],
                    angle,
                    labeldistance,
                    ha="left" if x > center[0] else "right",
                    size=rcParams["xtick.labelsize"],
                    **turned,
                )
            )
        if autopct is not None:
            words = autopct % (100 * share) if isinstance(autopct, str) else autopct(100 * share)
            percentages.append((words, wedges[-1], angle))
        start = end
    shares = [write(*one, pctdistance, ha="center") for one in percentages]
    axes.set_aspect("equal")
    axes._include((center[0] - radius, center[0] + radius), (center[1] - radius, center[1] + radius))
    if not frame:
        axes.set(
            frame_on=False,
            xticks=[],
            yticks=[],
            xlim=(center[0] - 1.25, center[0] + 1.25),
            ylim=(center[1] - 1.25, center[1] + 1.25),
        )
    return (wedges, texts) if autopct is None else (wedges, texts, shares)
