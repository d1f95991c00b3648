#### a slice within a key keeps the levels of a frame
import pandas as pd

sales = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-05", periods=8, freq="11D"),
        "region": list("NSNESNES"),
        "product": list("ABBAAAAB"),
        "units": [3, 7, 1, 5, 7, 2, 9, 4],
        "price": [2.5, 4, 10.25, 3, 6.5, 8, 1.75, 5],
    }
)
totals = sales.groupby(["region", "product"])[["units", "price"]].sum()
print(totals.loc[pd.IndexSlice[:, "A"], :])
print(totals.units.loc[:, "A"])
#### an index of several unnamed levels
import pandas as pd

print(pd.MultiIndex.from_tuples([("a", 1), ("b", 2)]))
#### boolean labels of columns
import pandas as pd

sales = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-05", periods=8, freq="11D"),
        "region": list("NSNESNES"),
        "product": list("ABBAAAAB"),
        "units": [3, 7, 1, 5, 7, 2, 9, 4],
        "price": [2.5, 4, 10.25, 3, 6.5, 8, 1.75, 5],
    }
)
print(pd.crosstab(sales.region, sales.units > 4))
#### isin tells the kinds of gap apart
import numpy as np
import pandas as pd

print(pd.Series([1, None, np.nan], dtype=object).isin([np.nan]))
print(pd.Series([1, None], dtype="Int64").isin([np.nan]))
#### map keeps nullable integers
import pandas as pd

s = pd.Series([1, None], dtype="Int64")
print(s.map(str))
print(s.apply(lambda v: v * 2))
#### correlation leaves out infinities
import numpy as np
import pandas as pd

print(pd.DataFrame({"a": [1, 2, np.inf, 5], "b": [2, 1, 3, 7]}).corr())
#### shifted objects start with None
import pandas as pd

print(pd.Series([1, "a"], dtype=object).shift())
#### unsigned differences within groups
import pandas as pd

print(pd.Series([3, 2], dtype="uint8").groupby([0, 0]).diff())
#### an empty interval overlaps nothing
import pandas as pd

print(pd.Interval(0, 1, "both").overlaps(pd.Interval(1, 1, "left")))
#### an ordered merge fills forward
import pandas as pd

print(
    pd.merge_ordered(
        pd.DataFrame({"k": [1, 3], "a": [5, 6]}), pd.DataFrame({"k": [2, 3], "b": [7, 8]}), fill_method="ffill"
    )
)
#### labels that are tuples at each level
import pandas as pd

k = (("hue", "a"), ("col", "x"))
print(pd.DataFrame({k: [1], (("hue", "b"), ("col", "x")): [2]})[k].tolist())
#### a frequency decides what starts and ends a year
import pandas as pd

for f in ["BYS", "QS-FEB", "QE-MAY", "B", "D", "YE-JUN", "BME", "h"]:
    i = pd.date_range("2022-12-29", periods=5, freq=f)
    print(
        [
            getattr(i, n).astype(int).tolist()
            for n in [
                "is_year_start",
                "is_year_end",
                "is_quarter_start",
                "is_quarter_end",
                "is_month_start",
                "is_month_end",
            ]
        ]
    )
#### periods are cut into spans of two days
import pandas as pd

print(pd.Series([1, 2], pd.period_range("2024-10", periods=2, freq="M")).resample("2D").mean().head(2))
