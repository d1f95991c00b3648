"""Runs one of pyperformance's scripts with as much of pyperf as it needs, in CPU time and in this process.

The input is a JSON `Plan`. The last line of output is a JSON object: the loops and the seconds of each result.
"""

import argparse
import json
import os
import sys
import time
import types
from collections.abc import Awaitable, Callable
from typing import TypedDict


class Plan(TypedDict):
    path: str
    source: str
    arguments: list[str]
    # The results to measure, with their loops. With none, each is measured, with loops enough to fill `seconds`.
    loops: dict[str, int] | None
    seconds: float


PLAN: Plan = json.load(sys.stdin)
RESULTS: dict[str, tuple[int, float]] = {}


class Runner:
    def __init__(self, add_cmdline_args: object = None) -> None:
        """The argument tells pyperf how to start workers, and there are none here."""
        self.metadata: dict[str, object] = {}
        self.argparser = argparse.ArgumentParser()

    def parse_args(self) -> argparse.Namespace:
        return self.argparser.parse_args(PLAN["arguments"])

    def bench_time_func(self, name: str, timed: Callable[..., float], *args: object, inner_loops: int = 1) -> None:
        """`inner_loops` only scales pyperf's figures, so it cancels in a ratio."""
        if PLAN["loops"] is None:
            loops = 1
            while (taken := timed(loops, *args)) < PLAN["seconds"] / 4:
                loops *= 4
            RESULTS[name] = max(1, round(loops * PLAN["seconds"] / taken)), taken
        elif loops := PLAN["loops"].get(name, 0):
            RESULTS[name] = loops, timed(loops, *args)

    def bench_func(self, name: str, function: Callable[..., object], *args: object, inner_loops: int = 1) -> None:
        def timed(loops: int) -> float:
            start = time.process_time()
            for _ in range(loops):
                function(*args)
            return time.process_time() - start

        self.bench_time_func(name, timed)

    def bench_async_func(self, name: str, function: Callable[..., Awaitable[object]], *args: object) -> None:
        import asyncio

        async def timed(loops: int) -> float:
            start = time.process_time()
            for _ in range(loops):
                await function(*args)
            return time.process_time() - start

        self.bench_time_func(name, lambda loops: asyncio.run(timed(loops)))


def main() -> None:
    pyperf = sys.modules["pyperf"] = types.ModuleType("pyperf")
    vars(pyperf).update(Runner=Runner, perf_counter=time.process_time, python_implementation=lambda: "cpython")
    # One script reads this clock itself.
    time.perf_counter = time.process_time
    path = os.path.abspath(PLAN["path"])
    sys.path.insert(0, os.path.dirname(path))
    sys.dont_write_bytecode = True
    exec(compile(PLAN["source"], path, "exec"), {"__name__": "__main__", "__file__": path})
    print(json.dumps(RESULTS))


main()
