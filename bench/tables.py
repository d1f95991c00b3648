"""The built-in pandas beside the real one, which the Python that runs this must have, with pyarrow."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from harness import ENVIRONMENT, Server, command_line, compare

MAKE = """
import time, numpy as np, pandas as pd
rng, n = np.random.default_rng(0), {rows}
def chosen(prefix, count):
    return pd.Series([f"{{prefix}} {{i}}" for i in range(count)]).take(rng.integers(0, count, n)).reset_index(drop=True)
df = pd.DataFrame({{
    "id": rng.permutation(n), "shop": rng.integers(0, 1000, n), "city": chosen("City", 50),
    "product": chosen("Blue widget", 5000), "price": (rng.random(n) * 100).round(2), "units": rng.integers(1, 20, n),
    "at": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(rng.integers(0, 31_000_000, n)), unit="s"),
}})
shops = pd.DataFrame({{"shop": np.arange(1000), "region": [f"r{{i % 7}}" for i in range(1000)]}})
"""
WARM = """
gaps, stamps, timed_rows = df.price.where(df.units > 3), df["at"].astype(str), df.set_index("at")
df.to_csv("{name}.csv", index=False); df.to_parquet("{name}.parquet")
def timed(code):
    compiled, start = compile(code, "", "eval"), time.perf_counter()
    result = eval(compiled, globals())
    return time.perf_counter() - start
"""
VERBS = [
    "pd.read_csv(name + '.csv')",
    "df.to_csv(name + '.csv', index=False)",
    "pd.read_parquet(name + '.parquet')",
    "df.to_parquet(name + '.parquet')",
    "df[(df.price > 50) & (df.units < 5)]",
    "df.assign(total=df.price * df.units)",
    "df.query('price > 50 and units < 5')",
    "df.groupby('shop').price.sum()",
    "df.groupby('product').agg(p=('price', 'mean'), u=('units', 'max'))",
    "df.groupby(['city', 'units']).size()",
    "df.groupby('shop').price.transform('mean')",
    "df.groupby('city').price.median()",
    "df.merge(shops, on='shop')",
    "df[['id', 'price']].merge(df[['id', 'units']], on='id')",
    "pd.concat([df, df])",
    "df.pivot_table(index='city', columns='units', values='price')",
    "df.melt(id_vars='id', value_vars=['shop', 'units'])",
    "df.sort_values('price')",
    "df.sort_values(['city', 'shop'])",
    "df.nlargest(10, 'price')",
    "df.price.rank()",
    "df.drop_duplicates(['shop', 'city'])",
    "df['product'].value_counts()",
    "df.city.isin(['City 1', 'City 7'])",
    "df.city.astype('category')",
    "pd.cut(df.price, 10)",
    "gaps.fillna(0)",
    "gaps.ffill()",
    "df.describe()",
    "df[['price', 'units', 'shop']].corr()",
    "df.price.rolling(20).mean()",
    "df.price.ewm(span=10).mean()",
    "timed_rows.price.resample('D').sum()",
    "pd.to_datetime(stamps)",
    "df['at'].dt.month",
    "df['product'].str.upper()",
    "df['product'].str.contains('t 12')",
    "df['product'].str.replace('Blue', 'Red')",
    "df.price.map(lambda x: x + 1)",
    "repr(df)",
]
READ = "import pandas as pd; df = pd.read_csv('sales.csv'); "
ANALYSES = {
    "group": "print(df.groupby(['city', 'units']).price.agg(['mean', 'count']).round(3), df.describe().round(3))",
    "join": "m = df.merge(pd.read_csv('shops.csv'), on='shop'); print(m.groupby('region').units.sum())",
    "dates": "df['at'] = pd.to_datetime(df['at']); print(df.set_index('at').units.resample('ME').sum())",
    "text": "print(df['product'].str.lower().str.split().str[-1].value_counts().sort_index().head())",
    "sort and write": "df.sort_values(['price', 'id']).to_csv('out.csv'); print(open('out.csv').read(200))",
}


def run(python: list[str], code: str, folder: str) -> tuple[bytes, float, int]:
    """A program's output, wall time and peak memory."""
    start = time.perf_counter()
    with subprocess.Popen([*python, "-c", code], cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, code
    return output, time.perf_counter() - start, usage.ru_maxrss


def analyses(program: Path, rows: int, rounds: int, folder: str) -> None:
    ours, theirs = [str(program), "python"], [sys.executable]
    run(theirs, MAKE.format(rows=rows) + "df.to_csv('sales.csv', index=False); shops.to_csv('shops.csv')", folder)
    print(f"Whole analyses of {rows:,} rows, {Path(folder, 'sales.csv').stat().st_size / 1e6:.1f} MB")
    times, peaks = [], []
    for label, code in ANALYSES.items():
        mine, other = (partial(run, python, READ + code, folder) for python in (ours, theirs))
        (output, _, peak), (expected, _, their_peak) = mine(), other()
        assert output == expected, f"{label}: {output!r} is not {expected!r}"
        peaks.append(peak / their_peak)
        times.append(
            compare(f"{label} (peak memory {peaks[-1]:.2f}x)", partial(wall, mine), partial(wall, other), rounds)
        )
    print(f"time {statistics.geometric_mean(times):.2f}x, peak memory {statistics.geometric_mean(peaks):.2f}x")


def wall(action: partial[tuple[bytes, float, int]]) -> float:
    return action()[1]


def verbs(program: Path, rows: int, rounds: int, folder: str, words: str) -> None:
    print(f"Each verb, warm, on {rows:,} rows")
    setup = MAKE.format(rows=rows) + WARM + "name = '{name}'"
    real: dict[str, Any] = {}
    exec(setup.replace("{name}", f"{folder}/real"), real)
    with Server(program, "--workspace", folder, "--max-memory", "8G") as server:
        server.expect("execute_python", "success", code=setup.replace("{name}", "ours"), timeout_ms=300_000)

        def ours(code: str) -> float:
            return float(server.call("execute_python", code=f"timed({code!r})", timeout_ms=300_000).split()[-1])

        chosen = [code for code in VERBS if words in code]
        ratios = [compare(code[:58], partial(ours, code), partial(real["timed"], code), rounds) for code in chosen]
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x, worst {max(ratios):.2f}x")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[100, 10**6, 10**7], help="the sizes for the verbs")
    parser.add_argument("--only", default="", help="run just the verbs that hold this text")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for rows in () if options.only else (200, 800_000):
            analyses(options.heimdall, rows, options.rounds, folder)
        for rows in options.rows:
            verbs(options.heimdall, rows, options.rounds * (5 if rows < 10**4 else 1), folder, options.only)


if __name__ == "__main__":
    main()
