#### lines
import math
import matplotlib.pyplot as plt

x = [i / 20 for i in range(200)]
plt.plot(x, [math.sin(v) for v in x], label=r"$\sin(x)$")
plt.plot(x, [math.exp(-v / 4) * math.cos(2 * v) for v in x], "--", label=r"$e^{-x/4}\cos(2x)$")
plt.plot(x[::10], [v / 10 - 0.5 for v in x[::10]], "o:", label="trend")
plt.axhline(0, color="gray", lw=0.5)
plt.annotate("first peak", (math.pi / 2, 1), (3.2, 0.85), arrowprops={"arrowstyle": "->"})
plt.title("Signals"), plt.xlabel("Time (s)"), plt.ylabel("Amplitude"), plt.legend(), plt.grid(alpha=0.3)
plt.savefig("chart.png")
print([round(float(v), 6) for v in plt.axis()])

#### grouped bars
import matplotlib.pyplot as plt

fig, ax = plt.subplots(layout="constrained")
for i, (name, values) in enumerate(
    {"2023": [20, 34, 30, 35], "2024": [25, 32, 34, 20], "2025": [28, 36, 39, 31]}.items()
):
    ax.bar_label(ax.bar([x + i * 0.27 for x in range(4)], values, 0.27, label=name), padding=3)
ax.set_xticks([x + 0.27 for x in range(4)], ["North", "South", "East", "West"])
ax.set(title="Revenue by region", ylabel="Revenue", ylim=(0, 48))
ax.yaxis.set_major_formatter("${x:.0f}k")
ax.legend(ncols=3, loc="upper left")
ax.spines[["top", "right"]].set_visible(False)
fig.savefig("chart.png")
print([t.get_text() for t in ax.get_yticklabels()])

#### level bars with errors
import matplotlib.pyplot as plt

names = ["Gradient boosting", "Random forest", "Logistic regression", "Nearest neighbours", "Baseline"]
plt.barh(names, [0.91, 0.88, 0.81, 0.77, 0.5], xerr=[0.02, 0.03, 0.02, 0.05, 0], capsize=4, color="skyblue", ec="navy")
plt.gca().invert_yaxis(), plt.xlabel("Accuracy"), plt.title("Models", loc="left", fontweight="bold")
plt.tight_layout()
plt.savefig("chart.png")
print([round(float(v), 6) for v in plt.axis()])

#### scatter with a colour bar
import random
import matplotlib.pyplot as plt

random.seed(1)
x = [random.gauss(0, 1) for _ in range(200)]
y = [v + random.gauss(0, 0.7) for v in x]
plt.scatter(x, y, s=[random.uniform(10, 160) for _ in x], c=y, cmap="viridis", alpha=0.7, edgecolors="white")
bar = plt.colorbar(label="Height")
plt.title("Samples"), plt.xlabel("x"), plt.ylabel("y")
plt.savefig("chart.png")
print(bar.get_ticks().tolist())

#### histograms
import random
import matplotlib.pyplot as plt

random.seed(2)
counts, _, _ = plt.hist([random.gauss(100, 15) for _ in range(2000)], 30, alpha=0.7, edgecolor="black", label="Control")
plt.hist([random.gauss(125, 10) for _ in range(1000)], "auto", histtype="step", lw=2, label="Treated")
plt.axvline(100, color="red", ls="--", label="Mean")
plt.text(
    0.03,
    0.95,
    "n = 2000\n$\\sigma = 15$",
    transform=plt.gca().transAxes,
    va="top",
    bbox={"boxstyle": "round", "fc": "wheat"},
)
plt.legend(title="Group")
plt.savefig("chart.png")
print(counts.tolist())

#### pie and ring
import matplotlib.pyplot as plt

fig, (left, right) = plt.subplots(1, 2)
_, _, shares = left.pie(
    [35, 30, 20, 15], [0.1, 0, 0, 0], ["Rent", "Food", "Travel", "Other"], autopct="%1.1f%%", startangle=90, shadow=True
)
wedges, _ = right.pie([5, 3, 2], colors=plt.cm.Set2.colors, wedgeprops={"width": 0.4, "edgecolor": "w"})
right.legend(wedges, ["Rust", "Python", "Shell"], loc="center", frameon=False)
fig.suptitle("Shares")
fig.savefig("chart.png")
print([t.get_text() for t in shares])

#### boxes and violins
import random
import matplotlib.pyplot as plt

random.seed(3)
data = [[random.gauss(m, s) for _ in range(150)] for m, s in [(0, 1), (1, 2), (3, 1.2)]]
fig, (left, right) = plt.subplots(1, 2, sharey=True)
parts = left.boxplot(data, tick_labels=["A", "B", "C"], patch_artist=True, notch=True, showmeans=True)
for box, color in zip(parts["boxes"], ["pink", "lightblue", "lightgreen"], strict=True):
    box.set_facecolor(color)
right.violinplot(data, showmedians=True)
fig.savefig("chart.png")
print([round(float(m.get_ydata()[0]), 6) for m in parts["medians"]])

#### heat map
import matplotlib.pyplot as plt

names = ["price", "area", "rooms", "age", "distance"]
grid = [[1 if i == j else ((i + 1) * (j + 1) * 37 % 19 - 9) / 10 for j in range(5)] for i in range(5)]
fig, ax = plt.subplots()
image = ax.imshow(grid, cmap="coolwarm", vmin=-1, vmax=1)
ax.set_xticks(range(5), names, rotation=45, ha="right", rotation_mode="anchor"), ax.set_yticks(range(5), names)
for i in range(5):
    for j in range(5):
        ax.text(j, i, f"{grid[i][j]:.1f}", ha="center", va="center")
fig.colorbar(image, shrink=0.8), ax.set_title("Correlation"), fig.tight_layout()
fig.savefig("chart.png")
print([float(v) for v in ax.axis()])

#### dates with a band
import datetime as dt, math
import matplotlib.dates as mdates, matplotlib.pyplot as plt

days = [dt.date(2024, 1, 1) + dt.timedelta(n) for n in range(300)]
price = [100 + n / 6 + 8 * math.sin(n / 17) + 2 * math.sin(n) for n in range(300)]
fig, ax = plt.subplots()
ax.plot(days, price, label="Price")
ax.fill_between(days, [p - 6 for p in price], [p + 6 for p in price], alpha=0.25, label="Range")
ax.axvspan(dt.date(2024, 6, 1), dt.date(2024, 7, 15), color="orange", alpha=0.2, label="Campaign")
ax.xaxis.set_major_formatter(mdates.DateFormatter("%b %Y"))
ax.legend(), fig.autofmt_xdate()
fig.savefig("chart.png")
print([t.get_text() for t in ax.get_xticklabels()])

#### logarithms
import math
import matplotlib.pyplot as plt

n = [2**k for k in range(1, 14)]
for label, f, marker in [
    ("$n$", float, "o"),
    (r"$n \log n$", lambda v: v * math.log2(v), "s"),
    ("$n^2$", lambda v: v * v, "^"),
]:
    plt.loglog(n, [f(v) for v in n], marker=marker, label=label)
plt.grid(which="both", ls=":"), plt.legend(), plt.xlabel("Size"), plt.ylabel("Steps")
plt.savefig("chart.png")
print(plt.yticks()[0].tolist())

#### twin axes
import matplotlib.pyplot as plt

months = "Jan Feb Mar Apr May Jun Jul Aug".split()
fig, ax = plt.subplots()
ax.bar(months, [1.2e6, 1.5e6, 1.1e6, 1.9e6, 2.4e6, 2.2e6, 2.9e6, 3.1e6], color="tab:blue", label="Visits")
ax.set_ylabel("Visits", color="tab:blue"), ax.tick_params(axis="y", labelcolor="tab:blue")
twin = ax.twinx()
twin.plot(months, [2.1, 2.4, 2.2, 3.0, 3.4, 3.1, 3.9, 4.4], "D-", color="tab:red", label="Conversion")
twin.set_ylabel("Conversion (%)", color="tab:red")
fig.legend(loc="upper left", bbox_to_anchor=(0, 1), bbox_transform=ax.transAxes), fig.tight_layout()
fig.savefig("chart.png")
print(ax.yaxis.get_offset_text().get_text())

#### four panels
import math
import matplotlib.pyplot as plt

x = list(range(12))
y = [math.sin(v / 2) for v in x]
fig, axes = plt.subplots(2, 2, sharex=True)
axes[0, 0].step(x, y, where="mid"), axes[0, 1].stem(x, y)
axes[1, 0].errorbar(x, y, 0.2, fmt="o-", capsize=3, label="measured"), axes[1, 0].legend()
(
    axes[1, 1].fill_between(x, y, where=[v > 0 for v in y], interpolate=True, color="green", alpha=0.4),
    axes[1, 1].plot(x, y, "k"),
)
for ax, name in zip(axes.flat, ["step", "stem", "errorbar", "fill_between"], strict=True):
    ax.set_title(name)
fig.suptitle("Four kinds"), fig.supxlabel("Sample"), fig.tight_layout()
fig.savefig("chart.png")
print(axes.shape, axes[1, 1].get_xticks().tolist())

#### stacked areas in ggplot
import matplotlib.pyplot as plt

plt.style.use("ggplot")
years = range(2016, 2025)
plt.stackplot(
    years,
    [[40 - 2 * n for n in range(9)], [20 + n for n in range(9)], [4 + n * n / 2 for n in range(9)]],
    labels=["Coal", "Gas", "Solar"],
)
plt.legend(loc="upper left", bbox_to_anchor=(1.02, 1)), plt.title("Power"), plt.ylabel("TWh"), plt.tight_layout()
plt.savefig("chart.png")
print([round(float(v), 6) for v in plt.axis()])

#### contours
import math
import matplotlib.pyplot as plt

x = [i / 10 - 3 for i in range(61)]
z = [[(1 - a / 2 + a**5 + b**3) * math.exp(-a * a - b * b) for a in x] for b in x]
bands = plt.contourf(x, x, z, 12, cmap="RdYlBu_r")
plt.colorbar(bands)
plt.clabel(plt.contour(x, x, z, 6, colors="k", linewidths=0.6), fontsize=8)
plt.savefig("chart.png")
print([round(v, 6) for v in bands.levels.tolist()])

#### radar
import math
import matplotlib.pyplot as plt

skills = ["Speed", "Memory", "Safety", "Ease", "Tooling"]
angles = [math.tau * n / 5 for n in range(6)]
fig, ax = plt.subplots(subplot_kw={"projection": "polar"})
for name, scores in {"A": [5, 4, 5, 2, 4, 5], "B": [2, 2, 3, 5, 4, 2]}.items():
    ax.plot(angles, scores, "o-", label=name), ax.fill(angles, scores, alpha=0.2)
(
    ax.set_xticks(angles[:-1], skills),
    ax.set_ylim(0, 5),
    ax.set_title("Trade-offs"),
    ax.legend(loc="upper right", bbox_to_anchor=(1.25, 1.1)),
)
fig.savefig("chart.png")
print(ax.name, [float(v) for v in ax.get_ylim()])

#### mosaic
import random
import matplotlib.pyplot as plt

random.seed(4)
x, y = ([random.gauss(0, 1) for _ in range(3000)] for _ in "xy")
fig, axes = plt.subplot_mosaic("AB;CC", layout="constrained")
counts, *_, mesh = axes["A"].hist2d(x, y, 20, cmap="Blues")
fig.colorbar(mesh), axes["B"].hexbin(x, y, gridsize=14, cmap="magma")
axes["C"].plot([sum(x[: n + 1]) for n in range(400)], lw=1), axes["C"].set(xlabel="Step", ylabel="Position")
fig.savefig("chart.png")
print(list(axes), counts.max())

#### dark lines
import math
import matplotlib.pyplot as plt

plt.style.use("dark_background")
for n in range(1, 6):
    plt.plot([2 / n**0.5 * math.exp(-e * n / 30) + 0.1 for e in range(50)], label=f"rate {n / 100}")
plt.yscale("log"), plt.xlabel("Epoch"), plt.ylabel("Loss"), plt.legend(shadow=True)
plt.savefig("chart.png")
print([round(float(v), 6) for v in plt.axis()])

#### hatched stacks and a table
import matplotlib.pyplot as plt

plt.style.use("seaborn-v0_8-whitegrid")
fig, (top, below) = plt.subplots(2, height_ratios=[3, 1])
passed, failed = [42, 38, 51], [6, 11, 3]
top.bar(["unit", "api", "ui"], passed, label="passed", color="#55a868")
top.bar(["unit", "api", "ui"], failed, bottom=passed, label="failed", color="#c44e52", hatch="//", edgecolor="white")
top.legend(ncols=2), below.axis("off")
table = below.table(
    [passed, failed], rowLabels=["passed", "failed"], colLabels=["unit", "api", "ui"], loc="center", cellLoc="center"
)
fig.savefig("chart.png")
print(len(table.get_celld()), [float(p.get_y()) for p in top.patches])

#### shapes and arrows
import matplotlib.pyplot as plt
from matplotlib.patches import Circle, Ellipse, FancyBboxPatch, Polygon, Rectangle

fig, ax = plt.subplots()
for shape in [
    Circle((1, 3), 0.7, fc="gold", ec="k"),
    Rectangle((2.5, 2.3), 1.4, 1, angle=15, fill=False, ls="--"),
    Ellipse((5.5, 3), 1.8, 0.9, angle=30, alpha=0.5),
    Polygon([(0.3, 0.3), (1.8, 0.3), (1, 1.6)], color="teal"),
    FancyBboxPatch((4.6, 0.6), 1.6, 0.6, "round,pad=0.2", fc="mistyrose"),
]:
    ax.add_patch(shape)
ax.text(5.4, 0.9, "Result", ha="center", va="center", size=14, style="italic")
ax.annotate(
    "curved",
    (4.4, 0.9),
    (2.3, 1.6),
    arrowprops={"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.3", "color": "purple"},
)
ax.annotate("solid", (1.6, 0.7), (3, 0.2), arrowprops={"facecolor": "black", "shrink": 0.05})
ax.set(xlim=(0, 7), ylim=(0, 4), aspect="equal")
fig.savefig("chart.png")
print(len(ax.patches), len(ax.texts))

#### long labels with no layout
import matplotlib.pyplot as plt

teams = [
    "Customer success",
    "Engineering",
    "Human resources",
    "Marketing",
    "Operations",
    "Research",
    "Sales",
    "Security",
]
plt.bar(
    teams,
    [120000, 480000, 90000, 260000, 210000, 330000, 400000, 150000],
    color=plt.cm.viridis([n / 7 for n in range(8)]),
)
plt.gca().yaxis.set_major_formatter(lambda value, _: f"{value:,.0f} EUR")
plt.ylabel("Budget"), plt.xlabel("Team"), plt.title("Budgets")
plt.savefig("chart.png")
print([t.get_text() for t in plt.gca().get_yticklabels()])
