"""Run by Heimdall: draws the ratios on standard input as a PNG on standard output."""

import json
import sys

import matplotlib.pyplot as plt

rows = [(label, *map(float, numbers)) for label, *numbers in json.load(sys.stdin) if "among" not in label]
labels, ratios, lows, highs = zip(*rows, strict=True)
figure, axes = plt.subplots(figsize=(9, 0.21 * len(rows) + 0.8))
places = range(len(rows))
colors = ["tab:blue" if ratio <= 1 else "tab:orange" for ratio in ratios]
axes.barh(places, [ratio - 1 for ratio in ratios], left=1, color=colors)
axes.hlines(places, lows, highs, color="black", linewidth=1)
axes.axvline(1, color="black", linewidth=0.8)
axes.set(xscale="log", xlim=(0.005, 20), ylim=(len(rows), -1), xlabel="Heimdall's time over the peer's; less is better")
axes.set_xticks([0.01, 0.1, 1, 10], ["0.01", "0.1", "1", "10"])
axes.set_yticks(places, labels, fontsize=8)
axes.grid(axis="x", alpha=0.3)
figure.tight_layout()
figure.savefig(sys.stdout.buffer, format="png", dpi=90)
