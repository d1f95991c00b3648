"""Times charts against matplotlib, which the Python that runs this must have. It can also draw both galleries."""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import BENCH, command_line, compare, seconds

GALLERY = BENCH.parent / "corpus/python/gallery.py"
FIRST_CHART = """
import matplotlib.pyplot as plt
plt.plot(range(100), [n * n for n in range(100)], label="squares")
plt.title("A first chart"); plt.xlabel("n"); plt.ylabel("n * n"); plt.legend(); plt.grid()
plt.savefig("chart.png")
"""
# Each prints the seconds that it took to draw and save, without the imports and the data.
LARGE = {
    "a line of 1,000,000 points": ("rng.normal(size=10**6).cumsum()", "plt.plot(data)"),
    "a scatter plot of 100,000 points": ("rng.normal(size=(3, 10**5))", "plt.scatter(*data[:2], c=data[2], s=4)"),
    "a histogram of 1,000,000 values": ("rng.normal(size=10**6)", "plt.hist(data, 100)"),
    "an image of 1,000 by 1,000": ("rng.random((1000, 1000))", "plt.imshow(data); plt.colorbar()"),
    "nine subplots": ("rng.random(50)", "[ax.plot(data) for ax in plt.subplots(3, 3)[1].flat]; plt.tight_layout()"),
}
TIMED = """
import time, matplotlib.pyplot as plt, numpy as np
rng = np.random.default_rng(0); data = {}
start = time.perf_counter(); {}; plt.savefig("chart.png"); print(time.perf_counter() - start)
"""


def run(python: list[str], folder: Path, code: str) -> str:
    return subprocess.run([*python, "-c", code], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def reported(python: list[str], folder: Path, code: str) -> float:
    return float(run(python, folder, code))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--gallery", type=Path, metavar="FOLDER", help="draw each chart with both, and time nothing")
    options = parser.parse_args()
    pythons = {"heimdall": [str(options.heimdall), "python"], "matplotlib": [sys.executable]}
    if folder := options.gallery:
        folder.mkdir(parents=True, exist_ok=True)
        _, *parts = re.split(r"^#### (.+)\n", GALLERY.read_text(), flags=re.MULTILINE)
        for name, code in zip(parts[::2], parts[1::2], strict=True):
            for maker, python in pythons.items():
                run(python, folder, code)
                (folder / "chart.png").replace(folder / f"{name} - {maker}.png")
        return
    with tempfile.TemporaryDirectory() as name:
        ours, theirs = (partial(seconds, partial(run, each, Path(name), FIRST_CHART)) for each in pythons.values())
        # matplotlib's very first run builds its list of fonts.
        theirs()
        compare("a first chart, from the process's start : matplotlib", ours, theirs, 11)
        for label, steps in LARGE.items():
            ours, theirs = (partial(reported, each, Path(name), TIMED.format(*steps)) for each in pythons.values())
            compare(f"{label} : matplotlib", ours, theirs, 5)


if __name__ == "__main__":
    main()
