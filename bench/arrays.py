"""The built-in numpy beside the real one, which the Python that runs this must have."""

import statistics
import subprocess
import sys
from functools import partial
from typing import Any

from harness import Server, command_line, compare

ROUNDS = 9
SETUP = """
import time, numpy as np
rng = np.random.default_rng(0)
a, b, whole = rng.random({size}), rng.random({size}), rng.integers(0, 1000, {size})
table, square, small = a.reshape(-1, 1000), rng.random(({side}, {side})), a[:10]
def timed(code):
    compiled, start = compile(code, "", "exec"), time.perf_counter()
    exec(compiled, globals())
    return time.perf_counter() - start
"""
GROUPS = {
    "arithmetic": ["a + b", "a * 2.5", "a * b + a / 3", "np.sqrt(a)", "np.exp(a)", "a > b", "whole * 3"],
    "reductions": ["a.sum()", "a.mean()", "a.std()", "a.max()", "a.argmin()", "table.sum(0)", "a.cumsum()"],
    "sorting": ["np.sort(a)", "np.argsort(a)", "np.sort(whole)", "np.median(a)"],
    "product": ["square @ square"],
}
OTHERS = ["a[a > 0.5]", "np.where(a > b, a, b)", "np.histogram(a, 50)", "rng.normal(size=a.size)", "a.tolist()"]
OTHERS += ["for i in range(10000): a[i] * 2 + 1", "for i in range(1000): (small * 2 + 1).mean()"]
IMPORT = "import time; start = time.perf_counter(); import numpy as np; str(np.ones(3).mean()); "
IMPORT += "print(time.perf_counter() - start)"


def measure(server: Server, size: int, side: int) -> None:
    print(f"{size:,} elements, and a matrix of {side} by {side}")
    setup = SETUP.format(size=size, side=side)
    real: dict[str, Any] = {}
    exec(setup, real)
    server.expect("execute_python", "success", code=setup, timeout_ms=60_000)

    def ours(code: str) -> float:
        return float(server.call("execute_python", code=f"timed({code!r})", timeout_ms=60_000).split()[-1])

    def ratio(code: str) -> float:
        return compare(code, partial(ours, code), partial(real["timed"], code), ROUNDS)

    means = {group: statistics.geometric_mean(map(ratio, codes)) for group, codes in GROUPS.items()}
    print(", ".join(f"{group} {mean:.2f}x" for group, mean in means.items()))
    print(f"geometric mean of the four: {statistics.geometric_mean(means.values()):.2f}x")
    for code in OTHERS:
        ratio(code)


def import_time(*python: str) -> float:
    return float(subprocess.check_output([*python, "-c", IMPORT]))


def main() -> None:
    program = command_line(__doc__).parse_args().heimdall
    compare(
        "import, and a first result",
        partial(import_time, program, "python"),
        partial(import_time, sys.executable),
        ROUNDS,
    )
    with Server(program, "--in-memory") as server:
        server.call("execute_python", code="import numpy as np; np.ones(3)")
        before = server.resident_megabytes()
        server.expect("execute_python", "success", code="floats = np.ones(10**7)")
        print(f"{(server.resident_megabytes() - before) * 2**20 / 10**7:.2f} bytes a float")
        measure(server, 10**6, 500)
        measure(server, 10**7, 1600)


if __name__ == "__main__":
    main()
