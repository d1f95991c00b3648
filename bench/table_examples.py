"""The examples of pandas's docstrings, in the real pandas and in ours. This Python must have it, without pyarrow."""

import doctest
import importlib
import inspect
import json
import operator
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BENCH, command_line

OWNERS = """DataFrame Series Index MultiIndex DatetimeIndex TimedeltaIndex PeriodIndex IntervalIndex CategoricalIndex
RangeIndex Categorical Timestamp Timedelta Period Interval Series.str Series.cat offsets api.types testing
api.typing.DataFrameGroupBy api.typing.SeriesGroupBy api.typing.Resampler api.typing.Rolling api.typing.Expanding
api.typing.ExponentialMovingWindow core.indexes.accessors.DatetimeProperties
core.indexes.accessors.TimedeltaProperties core.indexes.accessors.PeriodProperties""".split()
# A docstring is left out if it needs the network, a screen, the clock, another package, or a part that we lack.
LEFT_OUT = """pyarrow pa. http plot .hist( clipboard Sparse sparse .now( today( numba stata hdf HDF feather orc xml
style latex utcnow locale= pytz xarray Flags flags .test( iceberg dateutil show_versions""".split()
NOT_SELF_CONTAINED = ("!NameError", "!ModuleNotFound", "!ImportError", "!FileNotFound", "!SyntaxError")
ADDRESS = re.compile(r"<[\w.]+ (object )?at 0x\w+>")


def examples() -> dict[str, list[str]]:
    pandas = importlib.import_module("pandas")
    titles: dict[str, str] = {}
    for path, owner in [("pandas", pandas), *((path, operator.attrgetter(path)(pandas)) for path in OWNERS)]:
        for name in dir(owner):
            member = None if name.startswith("_") else getattr(owner, name, None)
            if member is not None and not inspect.ismodule(member):
                titles.setdefault(inspect.getdoc(member) or "", f"{path}.{name}")
    found = {}
    for text, title in titles.items():
        cells = [one.source for one in doctest.DocTestParser().get_examples(text) if "SKIP" not in one.source]
        if cells and not any(word in cell for cell in cells for word in LEFT_OUT):
            found[title] = cells
    return found


def main() -> None:
    program, cells = command_line(__doc__).parse_args().heimdall, examples()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(BENCH / "guest/run_cells.py", folder)
        Path(folder, "cells.json").write_text(json.dumps(cells))

        def outputs(*python: str) -> dict[str, list[str]]:
            subprocess.run([*python, "run_cells.py", "cells.json", "out.json"], cwd=folder, check=True)
            return dict(json.loads(ADDRESS.sub("<object>", Path(folder, "out.json").read_text())))

        real, ours = outputs(sys.executable), outputs(str(program), "python")
    same = count = 0
    for title, sources in cells.items():
        for source, expected, found in zip(sources, real[title], ours[title], strict=True):
            if not expected.startswith(NOT_SELF_CONTAINED):
                same, count = same + (found == expected), count + 1
                if found != expected:
                    print(f"{title}: {source.splitlines()[0]}")
    print(f"{same:,} of {count:,} examples print the same: {same / count:.1%}")


if __name__ == "__main__":
    main()
