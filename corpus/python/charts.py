#### limits follow the data
import matplotlib.pyplot as plt

nan, inf = float("nan"), float("inf")
for draw in [
    lambda a: None,
    lambda a: a.plot([]),
    lambda a: a.plot([5]),
    lambda a: a.plot([0, 0]),
    lambda a: a.plot([nan, nan]),
    lambda a: a.plot([1, nan, 3, inf, 2]),
    lambda a: a.plot([1, None, 3]),
    lambda a: a.plot([[1, 2], [3, 7], [5, 6]]),
    lambda a: a.plot(range(3), {1: 2, 2: 3, 3: 9}.values()),
    lambda a: a.plot(2, 3, "o"),
    lambda a: a.scatter([], []),
    lambda a: a.scatter([1, 2, nan], [4, 5, 9]),
    lambda a: a.scatter(1, 2),
    lambda a: a.bar([], []),
    lambda a: a.bar("abc", 3),
    lambda a: a.bar([1, 2], [-3, -4]),
    lambda a: a.bar([1, 2], [nan, 4]),
    lambda a: a.bar([1, 2], [3, 4], bottom=10, align="edge"),
    lambda a: a.barh(["a", "b"], [3, -4], 0.5),
    lambda a: a.bar([1, 2], [10, 1000], log=True),
    lambda a: a.bar([1, 2], [3, 4], yerr=[[1, 1], [2, 3]]),
    lambda a: a.hist([]),
    lambda a: a.hist([3, 3, 3]),
    lambda a: a.hist([1, 2, nan, 2], 3),
    lambda a: a.hist([1, 2, 2], log=True),
    lambda a: a.axhline(5),
    lambda a: a.axvline(0.5),
    lambda a: (a.plot([1, 2]), a.axhline(7), a.axvspan(3, 4)),
    lambda a: a.fill_between([1, 2, 3], [1, nan, 3]),
    lambda a: a.fill_between([], []),
    lambda a: a.hlines([1, 2], 0, [3, 4]),
    lambda a: a.errorbar([1, 2], [3, 4], 0.5, 0.25),
    lambda a: a.boxplot([[1, 2, 3, 50], []]),
    lambda a: a.boxplot([1, 2, 3], orientation="horizontal"),
    lambda a: a.stackplot([1, 2], [1, 2], [3, 4]),
    lambda a: a.stem([1, -2, 3]),
    lambda a: a.stairs([1, 3, 2]),
    lambda a: a.pie([1, 2]),
    lambda a: a.imshow([[1, 2, 3], [4, 5, 6]]),
    lambda a: a.imshow([[1, nan]], origin="lower", extent=(0, 4, 1, 2)),
    lambda a: a.pcolormesh([1, 2, 4], [1, 2], [[1, 2, 3], [4, 5, 6]]),
    lambda a: a.semilogy([0, 1, 100]),
    lambda a: a.loglog([-1, 10], [5, 5]),
    lambda a: (a.plot([1, 2]), a.margins(0.2, 0)),
    lambda a: (a.plot([1, 2]), a.set_ylim(bottom=0), a.plot([5, 9])),
    lambda a: (a.invert_yaxis(), a.plot([1, 2])),
    lambda a: (a.plot([1, 2]), a.set_xticks([-3, 8])),
    lambda a: (a.plot([1, 9]), a.axis("scaled")),
    lambda a: (a.add_patch(plt.Circle((3, 3), 2)), a.text(9, 9, "far")),
    lambda a: (a.add_patch(plt.Rectangle((3, 3), 2, 1)), a.autoscale()),
    lambda a: (a.plot([1, 2]), a.autoscale(tight=True)),
    lambda a: a.violinplot([[1, 2, 4], [2, 3, 9]]),
    lambda a: a.ecdf([3, 1, 2]),
    lambda a: a.broken_barh([(1, 2), (5, 1)], (3, 1)),
    lambda a: a.fill([0, 1, 2], [0, 3, 0]),
    lambda a: a.eventplot([[1, 2], [3, 5]]),
]:
    fig, ax = plt.subplots()
    draw(ax)
    print([float(f"{v:.6g}") for v in ax.axis()])
    fig.canvas.draw()
    plt.close()

#### ticks are round
import matplotlib.pyplot as plt

ax = plt.gca()
for limits in [
    (0, 1),
    (-3, 47),
    (0.001, 0.0042),
    (1995, 2025),
    (0, 3.2e6),
    (1e-7, 9e-7),
    (1000, 1000.5),
    (99990, 100030),
    (5, -5),
    (0, 17.5),
]:
    ax.set_xlim(limits)
    print([t.get_text() for t in ax.get_xticklabels()], ax.xaxis.get_major_formatter().get_offset())
ax.set_xscale("log")
for limits in [(1, 1000), (2, 8), (0.5, 2e10), (1e-5, 1e20)]:
    ax.set_xlim(limits)
    print([t.get_text() for t in ax.get_xticklabels(which="both") if t.get_text()])

#### locators and formatters
import matplotlib.pyplot as plt
from matplotlib import ticker as t

ax = plt.gca()
ax.set_xlim(-0.3, 2600)
for locator in [
    t.MultipleLocator(750),
    t.MaxNLocator(4),
    t.MaxNLocator(5, prune="both"),
    t.LinearLocator(3),
    t.FixedLocator([1, 2.5]),
    t.NullLocator(),
]:
    ax.xaxis.set_major_locator(locator)
    print([round(float(v), 6) for v in ax.get_xticks()])
ax.set_xticks([0, 0.5, 1500])
for formatter in [
    t.PercentFormatter(),
    t.PercentFormatter(1, 1),
    t.EngFormatter("B"),
    t.FormatStrFormatter("%.1f"),
    "{x:,.0f}",
    lambda x, pos: f"{pos}:{x:g}",
]:
    ax.xaxis.set_major_formatter(formatter)
    print([label.get_text() for label in ax.get_xticklabels()])
ax.set_ylim(0, 1), ax.minorticks_on()
print(len(ax.get_yticks(minor=True)))
ax.set_ylim(0, 5e7), ax.ticklabel_format(axis="y", style="plain")
print([label.get_text() for label in ax.get_yticklabels()])

#### dates
import datetime as dt
import matplotlib.dates as md, matplotlib.pyplot as plt, numpy as np

start = dt.datetime(2024, 2, 27, 9)
for days in [0, 0.02, 0.4, 3, 9, 40, 100, 400, 4000]:
    plt.clf()
    plt.plot([start, start + dt.timedelta(days)], [1, 2])
    print([label.get_text() for label in plt.gca().get_xticklabels()])
    plt.gca().xaxis.set_major_formatter(concise := md.ConciseDateFormatter(plt.gca().xaxis.get_major_locator()))
    print([label.get_text() for label in plt.gca().get_xticklabels()], concise.get_offset())
plt.clf()
plt.bar(np.arange("2024-01-01", "2024-01-20", 3, dtype="datetime64[D]"), range(7), width=dt.timedelta(2))
plt.gca().xaxis.set_major_locator(md.WeekdayLocator(md.MO))
print([round(float(v), 6) for v in plt.xlim()], plt.xticks()[0].tolist())
print(float(md.date2num(start)), md.num2date(19000.25), md.date2num([dt.date(1970, 1, 3)]).tolist())

#### categories
import matplotlib.pyplot as plt

plt.plot(["b", "a", "b"], ["10", "2", "33"])
plt.scatter(["c"], ["2"])
print([[label.get_text() for label in labels] for labels in (plt.xticks()[1], plt.yticks()[1])])
print(plt.gca().lines[0].get_xydata().tolist(), plt.gca().lines[0].get_xdata().tolist())

#### histogram counts
import matplotlib.pyplot as plt, numpy as np

data = [(n * n * 7 + n) % 31 / 3 for n in range(90)]
for options in [
    {},
    {"bins": "auto"},
    {"bins": "sqrt"},
    {"bins": [0, 1, 5, 20]},
    {"bins": range(0, 12, 4)},
    {"bins": 4, "range": (2, 6)},
    {"bins": 3, "density": True},
    {"bins": 3, "cumulative": True, "density": True},
    {"bins": 3, "cumulative": -1},
    {"bins": 3, "weights": data},
    {"bins": 3, "histtype": "step"},
]:
    counts, edges, patches = plt.hist(np.array(data), **options)
    print(counts.round(6).tolist(), edges.round(6).tolist(), len(patches))
for stacked in (False, True):
    counts, _, groups = plt.hist([data, data[:9]], 2, stacked=stacked)
    print(
        counts.tolist(),
        [
            [round(float(v), 6) for v in (bar.get_x(), bar.get_y(), bar.get_width())]
            for group in groups
            for bar in group
        ],
    )
print(
    plt.hist2d(data, data[::-1], (2, 3))[0].tolist(),
    plt.hexbin(np.sqrt(data), np.sin(data), gridsize=4).get_array().tolist(),
)

#### bad input
import matplotlib.pyplot as plt

for call in [
    lambda: plt.plot([1, 2, 3], [1, 2]),
    lambda: plt.scatter([1, 2], [1]),
    lambda: plt.bar([1, 2, 3], [1, 2]),
    lambda: plt.plot([1], "q"),
    lambda: plt.scatter([1, 2], [1, 2], c=[1, 2, 3, 4, 5]),
    lambda: plt.scatter([1, 2], [1, 2], s=[1, 2, 3]),
    lambda: plt.plot([1], color="nosuch"),
    lambda: plt.pie([1, -1]),
    lambda: plt.pie([0, 0]),
    lambda: plt.imshow([1, 2]),
    lambda: plt.xlim(0, float("nan")),
    lambda: plt.subplot(2, 2, 5),
    lambda: plt.errorbar([1, 2], [1, 2], [1, 2, 3]),
    lambda: plt.errorbar([1], [1], -1),
    lambda: plt.fill_between([1, 2], [1, 2, 3]),
    lambda: plt.xticks([1, 2], ["a"]),
    lambda: plt.hist([1], 0),
    lambda: plt.hist([1], [3, 1]),
    lambda: plt.hist([1, float("inf")]),
    lambda: plt.plot([1], nosuch=1),
    lambda: plt.plot([1], alpha=2),
    lambda: plt.plot([1], marker="?"),
    lambda: plt.subplots(0),
    lambda: plt.colorbar(),
    lambda: plt.contour([1, 2], [1, 2, 3], [[1, 2], [3, 4]]),
    lambda: plt.boxplot([[1], [2]], tick_labels=["a"]),
    lambda: plt.figure(figsize=(-1, 2)),
]:
    plt.close("all")
    try:
        call()
    except Exception as error:
        print(type(error).__name__, str(error).partition("for color:")[0])
for call in [
    lambda: plt.savefig("a.xyz"),
    lambda: plt.savefig("no/a.png"),
    lambda: plt.style.use("nosuch"),
    lambda: plt.get_cmap("nosuch"),
    lambda: plt.legend(loc="top"),
    lambda: plt.rcParams.update(nosuch=1),
    lambda: plt.plot([[1, 2], [3]]),
    lambda: plt.xscale("nosuch"),
    lambda: plt.plot([1], ls="x"),
    lambda: plt.nosuch,
]:
    try:
        call()
    except Exception as error:
        print(type(error).__name__)

#### colours
import matplotlib as mpl, matplotlib.colors as mc, matplotlib.pyplot as plt, numpy as np

print(
    [
        mc.to_hex(c, True)
        for c in [
            "r",
            "g",
            "C3",
            "C12",
            "0.25",
            "tab:grey",
            "SteelBlue",
            "#abc",
            "#11223344",
            (1, 0.5, 0),
            ("red", 0.5),
            "none",
            "xkcd:sky blue",
        ]
    ]
)
print([mc.is_color_like(c) for c in ["bleu", "2", (1, 2, 3), 5, "#12345"]])
for name in ["Blues", "Reds_r", "RdYlGn", "tab10", "Set2", "gray"]:
    print(name, [mc.to_hex(mpl.colormaps[name](at)) for at in (0.0, 0.3, 1.0, 2, -1.0)], mpl.colormaps[name].N)
print(plt.cm.viridis(np.linspace(0, 1, 4)).round(1).tolist(), mc.to_hex(plt.get_cmap("Greens", 4)(3)))
print(
    mc.to_hex(mc.LinearSegmentedColormap.from_list("a", ["red", "white", "blue"])(0.25)),
    mc.to_hex(mc.ListedColormap(["r", "b"])(0.7)),
)
for norm in [
    mc.Normalize(1, 9),
    mc.LogNorm(1, 100),
    mc.TwoSlopeNorm(2, 1, 10),
    mc.PowerNorm(2, 0, 10),
    mc.BoundaryNorm([0, 2, 5, 20], 256),
    mc.CenteredNorm(),
]:
    print([round(v, 6) for v in norm([1, 3, 10]).tolist()])

#### a chart can be inspected
import matplotlib.colors as mc, matplotlib.pyplot as plt, numpy as np

fig, ax = plt.subplots(figsize=(5, 3))
(line,) = ax.plot(np.arange(3), [2, 4, 8], "ro--", lw=3, label="a")
bars = ax.bar([0, 1], [3, 5], label="b")
dots = ax.scatter([1, 2], [3, 4], s=[9.5, 16], label="c")
ax.plot([1], label="_hidden"), ax.set(title="T", xlabel="X", ylabel="Y"), fig.suptitle("S")
print(
    line.get_xdata().tolist(),
    line.get_ydata().tolist(),
    line.get_color(),
    line.get_marker(),
    line.get_linestyle(),
    line.get_linewidth(),
)
print(
    [f"{bar.get_height():d}" for bar in bars],
    bars.datavalues.tolist(),
    mc.to_hex(bars[0].get_facecolor()),
    mc.to_hex(ax.lines[1].get_color()),
)
print(
    dots.get_offsets().tolist(),
    dots.get_sizes().tolist(),
    mc.to_hex(dots.get_facecolors()[0]),
    [t.get_text() for t in ax.bar_label(bars, fmt="{:.1f}")],
)
print([t.get_text() for t in ax.legend().get_texts()], ax.get_legend_handles_labels()[1], ax.get_legend() is not None)
print(
    len(ax.lines),
    len(ax.patches),
    len(ax.collections),
    len(ax.containers),
    len(ax.texts),
    len(fig.axes),
    fig.get_size_inches().tolist(),
    fig.dpi,
)
print(
    repr(ax),
    repr(fig),
    fig.get_suptitle(),
    ax.get_xscale(),
    ax.title.get_fontsize(),
    isinstance(ax, plt.Axes),
    isinstance(fig, plt.Figure),
)
plt.setp(ax.get_xticklabels(), rotation=45, ha="right"), line.remove()
print(ax.get_xticklabels()[0].get_rotation(), len(ax.lines), [round(float(v), 6) for v in ax.get_position().bounds])
print([round(v, 3) for v in ax.transAxes.transform((0.5, 0.5)).tolist()])

#### figures and subplots
import matplotlib.pyplot as plt

print(
    [
        getattr(plt.subplots(*shape, **more)[1], "shape", None)
        for shape, more in [((), {}), ((3,), {}), ((1, 2), {}), ((2, 3), {}), ((1, 2), {"squeeze": False})]
    ]
)
print(plt.get_fignums(), plt.figure(2).number, plt.gcf().number, plt.figure("named").number)
plt.close(2), plt.close(), print(plt.get_fignums()), plt.close("all")
print(plt.subplot(211) is plt.subplot(2, 1, 1), plt.subplot(212) is plt.gca(), len(plt.gcf().axes))
fig, (first, second) = plt.subplots(1, 2, sharey=True, width_ratios=[3, 1])
first.plot([1, 2]), second.plot([10, 20])
print([round(float(v), 6) for v in (*first.get_ylim(), *second.get_position().bounds)], second.get_yticklabels())
grid = fig.add_gridspec(3, 3, hspace=0.5, left=0.2)
print([round(float(v), 6) for v in fig.add_subplot(grid[1:, :-1]).get_position().bounds])
with plt.rc_context(
    {"lines.linewidth": 4, "axes.prop_cycle": plt.cycler(color="rg") + plt.cycler(linestyle=["-", ":"])}
):
    print(
        [(line.get_color(), line.get_linestyle(), line.get_linewidth()) for line in plt.subplots()[1].plot([[1, 2, 3]])]
    )
print(plt.rcParams["lines.linewidth"])

#### files
import io, pathlib
import matplotlib.pyplot as plt, numpy as np

plt.figure(figsize=(2, 1), facecolor="red"), plt.axis("off")
for name in ["a.png", "a.jpg", "a.svg", "a.pdf", pathlib.Path("b.PNG")]:
    plt.savefig(name, dpi=50)
    print(pathlib.Path(name).read_bytes()[:3])
(
    plt.savefig("bare"),
    plt.savefig(buffer := io.BytesIO(), format="png", transparent=True, facecolor="none"),
    buffer.seek(0),
)
print(
    plt.imread("bare.png").shape,
    plt.imread("a.png")[0, 0].tolist(),
    plt.imread("a.jpg").dtype,
    plt.imread(buffer)[0, 0, 3],
)
(
    plt.imsave("c.png", np.array([[0, 1], [2, 3]]), cmap="gray"),
    plt.imsave("d.png", np.array([[[255, 0, 0], [0, 0, 255]]], dtype=np.uint8)),
)
print((plt.imread("c.png")[..., 0] * 255).round().tolist(), plt.imread("d.png").tolist())


#### three dimensions, streams and animation
import matplotlib.pyplot as plt, numpy as np
from matplotlib.animation import FuncAnimation

x, y = np.meshgrid(np.linspace(-1, 1, 6), np.linspace(0, 2, 5))
fig = plt.figure(figsize=(3, 2))
space, flat = fig.add_subplot(121, projection="3d"), fig.add_subplot(122)
surface = space.plot_surface(x, y, x * y, cmap="viridis")
space.scatter([0], [1], [2]), space.plot([0, 1], [0, 1], [0, 1]), space.set(zlim=(-2, 3), zlabel="z")
flat.streamplot(x, y, 1 - y, x, density=0.3)
print(len(surface.get_array()), [float(v) for v in (*space.get_zlim(), *flat.axis())], space.get_zlabel(), space.name)
FuncAnimation(fig, lambda turn: space.view_init(20, turn), [0, 90]).save("a.gif", writer="pillow", dpi=40)
print(open("a.gif", "rb").read(6), plt.imread("a.gif").shape[:2])


#### spectra
import matplotlib.pyplot as plt, numpy as np

signal = np.sin(np.arange(400) ** 2 / 500) + 0.1
power, frequencies, times, _ = plt.specgram(signal, NFFT=64, Fs=100, noverlap=16)
print(
    power.shape,
    power[:3, 1].round(6).tolist(),
    frequencies[-1],
    times.round(6).tolist(),
    [round(float(v), 6) for v in plt.axis()],
)
print(plt.psd(signal, NFFT=9, Fs=10)[0].round(6).tolist())


#### missing dates, tick marks and insets
import importlib.metadata
import matplotlib.pyplot as plt, numpy as np
from matplotlib.offsetbox import AnchoredText
from mpl_toolkits.axes_grid1.inset_locator import inset_axes

fig, ax = plt.subplots()
ax.plot(np.array(["2024-01-01T06", "NaT", "2024-01-03"], dtype="datetime64[h]"), [1, 2, 3])
print(ax.lines[0].get_xydata().tolist())
for tick in ax.yaxis.get_major_ticks():
    tick.tick1line.set_visible(False)
print([line.get_visible() for line in ax.get_yticklines()[:2] + ax.get_xticklines()[:2]])
inset = inset_axes(ax, "30%", 1, "lower right")
ax.add_artist(AnchoredText("a", "upper left")), fig.canvas.draw()
print([round(float(v), 4) for v in inset.get_position().bounds], importlib.metadata.version("matplotlib")[:4])
#### names that networkx draws with
import matplotlib.colors, matplotlib.pyplot as plt

print(matplotlib.colors.colorConverter.to_rgba_array("r", 0.5).tolist(), plt.draw_if_interactive())


#### subfigures
import matplotlib.pyplot as plt
from matplotlib.figure import SubFigure

fig = plt.figure(figsize=(8, 4))
left, right = fig.subfigures(1, 2, width_ratios=[3, 1])
top, bottom = right.subfigures(2, 1)
ax, low = left.subplots(), bottom.add_subplot()
for part in (left, right, top, bottom, ax, low):
    print([round(float(v), 3) for v in part.bbox.bounds])
print(len(fig.axes), len(fig.subfigs), len(right.axes), plt.gca() is low, isinstance(top, SubFigure))
print(ax.figure is left, ax.get_figure(root=True) is fig, left.dpi, left.suptitle("a").get_text(), fig.get_suptitle())
plt.sca(ax), plt.plot([1, 2]), plt.savefig("a.png")
print(len(ax.lines), plt.get_fignums(), plt.figure().subfigures(2, 3).shape)
print([[round(float(v), 3) for v in part.bbox.bounds] for part in plt.figure().subfigures(1, 2, wspace=0.5)])


#### a subfigure paints its own part
import matplotlib.pyplot as plt, numpy as np

fig = plt.figure(figsize=(2, 1))
fig.add_subfigure(fig.add_gridspec(1, 2)[1], facecolor="red")
fig.canvas.draw()
print(np.asarray(fig.canvas.buffer_rgba())[50, [5, 98, 101, 195]])


#### importing every name
from matplotlib.patches import *  # noqa: F403
from matplotlib.pyplot import *  # noqa: F403

print([each.__name__ for each in (FancyArrowPatch, ConnectionPatch, Wedge, MaxNLocator, GridSpec, figure)])  # noqa: F405


#### crowded pie labels keep their positions
import matplotlib.pyplot as plt

_, names, shares = plt.pie([97, 1, 1, 1], labels=["most", "one", "two", "three"], autopct="%.1f%%", startangle=90)
plt.savefig("a.png")
print([[round(float(v), 4) for v in text.get_position()] for text in names + shares])
#### masked values are left out
import matplotlib.pyplot as plt
import numpy as np

x, y = [0, 1, 2, 3], np.ma.array([1, 2, 99, 4], mask=[0, 0, 1, 0])
grid = np.ma.masked_greater([[1, 2, 3], [4, 5, 6], [7, 8, 99]], 50)
for draw in [
    lambda a: a.plot(y),
    lambda a: a.plot(y, x),
    lambda a: a.plot(grid),
    lambda a: a.plot(list(y)),
    lambda a: a.plot([1, np.ma.masked, 3]),
    lambda a: a.scatter(x, list(y)),
    lambda a: a.hist(y),
    lambda a: a.step(x, y),
    lambda a: a.scatter(x, y),
    lambda a: a.bar(x, y),
    lambda a: a.fill_between(x, y),
    lambda a: a.errorbar(x, y, 0.5),
    lambda a: a.errorbar(x, x, y),
    lambda a: a.vlines(x, 0, y),
    lambda a: a.boxplot(y),
    lambda a: a.boxplot([y, y + 1]),
    lambda a: a.hexbin(x, y, gridsize=4),
]:
    ax = plt.figure().add_subplot()
    draw(ax)
    print([round(float(limit), 3) for limit in ax.axis()])
    plt.close()
print(np.isnan(plt.plot(x, y)[0].get_xydata()[:, 1]))
for mappable in plt.imshow(grid), plt.pcolormesh(grid), plt.scatter(x, x, c=y):
    print([float(limit) for limit in mappable.get_clim()])
print(plt.contourf(grid, 3).levels)
#### seldom used parameters are heeded
import io, os, struct
from datetime import datetime
import matplotlib.pyplot as plt
from matplotlib import colors, dates, font_manager


def rounded(values):
    return [round(float(value), 4) for value in values]


figure, (left, right) = plt.subplots(1, 2, sharey=True)
left.set_aspect(2, share=True)
print(right.get_aspect())
ax = plt.figure().add_subplot(aspect=1)
print(rounded(ax.get_position().bounds), rounded(ax.get_position(original=True).bounds))
ax = plt.figure().add_subplot()
ax.spines["bottom"].set_position(("outward", 18))
print([rounded(ax.get_xaxis_transform(which).transform((0.5, 0))) for which in ("grid", "tick1", "tick2")])
norm = colors.BoundaryNorm([0, 1, 2], 2)
print(norm([-5, 5]).tolist(), norm([-5, 5], clip=True).tolist())
ax.plot([datetime(2024, 1, 30), datetime(2024, 2, 9)], [1, 2], "o", mfc="r", mec="g", label="a")
ax.xaxis.set_major_formatter(formatter := dates.ConciseDateFormatter(ax.xaxis.get_major_locator()))
ax.invert_xaxis()
ax.figure.canvas.draw()
print(formatter.get_offset())
print([colors.to_hex(ax.legend(labelcolor=name).get_texts()[0].get_color()) for name in ("linecolor", "mfc", "mec")])
plt.imsave(file := io.BytesIO(), [[1]], dpi=254, format="png")
print(struct.unpack(">II", file.getvalue().partition(b"pHYs")[2][:8]))
os.makedirs("fonts/bold")
for name in "fonts/bold/a.TTF", "fonts/b.afm", "fonts/c.txt":
    open(name, "w").close()
print([os.path.relpath(path) for path in font_manager.findSystemFonts(["fonts"])])
#### a subclass of Axes keeps its own chart
import matplotlib.pyplot as plt


class Counting(plt.Axes):
    def stem(self, *args, **options):
        print("own")
        return super().stem(*args, **options)


ax = plt.gcf().add_axes(Counting(plt.gcf(), (0, 0, 1, 1)))
ax.stem([1, 2])
plt.stem([1, 2])
