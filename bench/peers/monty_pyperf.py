"""Goes before one of pyperformance's scripts in Monty, which cannot import a file, and has no argparse or CPU clock.

Only a script that is content with its options' defaults can run. `LOOPS` is set after this text.
"""

import json
import time
from collections.abc import Callable

LOOPS: dict[str, int] = {}
RESULTS: dict[str, tuple[int, float]] = {}


class Options:
    def add_argument(self, *names: str, **settings: object) -> None:
        setattr(self, names[-1].lstrip("-").replace("-", "_"), settings.get("default"))


class Runner:
    def __init__(self, add_cmdline_args: object = None) -> None:
        self.metadata: dict[str, object] = {}
        self.argparser = Options()

    def parse_args(self) -> Options:
        return self.argparser

    def bench_time_func(self, name: str, timed: Callable[..., float], *args: object, inner_loops: int = 1) -> None:
        if name in LOOPS:
            RESULTS[name] = LOOPS[name], timed(LOOPS[name], *args)

    def bench_func(self, name: str, function: Callable[..., object], *args: object, inner_loops: int = 1) -> None:
        def timed(loops: int) -> float:
            start = time.perf_counter()
            for _ in range(loops):
                function(*args)
            return time.perf_counter() - start

        self.bench_time_func(name, timed)


class Pyperf:
    def __init__(self) -> None:
        self.Runner = Runner
        self.perf_counter = time.perf_counter


pyperf = Pyperf()


def print_results() -> None:
    print(json.dumps(RESULTS))
