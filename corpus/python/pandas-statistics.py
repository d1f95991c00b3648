#### reductions
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.sum())
print(numbers.mean())
print(numbers.std().round(6))
print(numbers.median())
#### across rows
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.sum(axis=1).head(3))
print(numbers.max(axis=1).head(3))
print(numbers.idxmax(axis=1).head(3))
print(numbers.std(axis=1).round(4).head(2))
#### text has no mean
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
try:
    people.mean()
except TypeError:
    print("TypeError")
print(people.mean(numeric_only=True))
#### shape of a distribution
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
print(round(sales.price.skew(), 9))
print(round(sales.price.kurt(), 9))
print(round(sales.price.sem(), 9))
print(round(sales.price.var(ddof=0), 9))
#### quantiles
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
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.quantile([0.1, 0.9]))
print(sales.units.quantile(0.3, interpolation="nearest"))
print(numbers.quantile(0.5))
#### modes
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
print(sales.region.mode())
print(sales[["region", "units"]].mode())
print(sales.units.mode()[0])
#### counts
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
sales = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-05", periods=8, freq="11D"),
        "region": list("NSNESNES"),
        "product": list("ABBAAAAB"),
        "units": [3, 7, 1, 5, 7, 2, 9, 4],
        "price": [2.5, 4, 10.25, 3, 6.5, 8, 1.75, 5],
    }
)
print(sales.region.value_counts())
print(sales.region.value_counts(normalize=True).round(3))
print(people.city.value_counts(dropna=False))
#### counts of pairs and bins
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
print(sales.value_counts(["region", "product"]))
print(sales.price.value_counts(bins=3, sort=False))
#### counts as a frame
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
print(sales["product"].value_counts().reset_index())
#### correlation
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
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.corr().round(6))
print(numbers.corr("spearman").round(6))
print(numbers.cov().round(6))
print(round(sales.units.corr(sales.price), 9))
#### running totals
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(people.score.cumsum())
print(people.age.cummax().tolist())
print(numbers.cumprod().tail(1))
#### changes
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.age.diff())
print(people.age.pct_change().round(3))
print(people.age.shift(-1, fill_value=0).tolist())
#### ranks
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
sales = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-05", periods=8, freq="11D"),
        "region": list("NSNESNES"),
        "product": list("ABBAAAAB"),
        "units": [3, 7, 1, 5, 7, 2, 9, 4],
        "price": [2.5, 4, 10.25, 3, 6.5, 8, 1.75, 5],
    }
)
print(pd.DataFrame({m: sales.units.rank(method=m, ascending=False) for m in ("average", "min", "dense", "first")}))
print(people.score.rank(pct=True))
#### aligned arithmetic
import pandas as pd

a, b = (pd.Series([1, 2], ["x", "y"]), pd.Series([10, 20], ["z", "y"]))
print(a + b)
print(a.add(b, fill_value=0))
#### broadcasting
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(((numbers - numbers.mean()) / numbers.std()).round(3).head(3))
print(numbers.div(numbers.sum(axis=1), axis=0).round(3).head(2))
#### division by zero
import pandas as pd

s = pd.Series([1, 0, -1])
print(s / 0)
print(s // 0)
print(s % 0)
#### numpy functions
import numpy as np
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(np.log(numbers).round(3).head(2))
print(np.sqrt(people.age).round(2))
print(np.mean(people.score))
print(np.maximum(people.age, 35).tolist())
print(np.round(people.score))
print(np.percentile(people.age, 50))
#### more numpy functions
import numpy as np
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
sales = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-05", periods=8, freq="11D"),
        "region": list("NSNESNES"),
        "product": list("ABBAAAAB"),
        "units": [3, 7, 1, 5, 7, 2, 9, 4],
        "price": [2.5, 4, 10.25, 3, 6.5, 8, 1.75, 5],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(np.sum(numbers, axis=0))
print(np.cumsum(people.age).tolist())
print(np.unique(sales.units))
print(np.polyfit(sales.units, sales.price, 1).round(4))
print(np.average(sales.price, weights=sales.units).round(6))
print(np.isnan(people.score).sum())
print(np.clip(people.age, 30, 40).tolist())
#### products
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.T @ numbers)
print(numbers.units.dot(numbers.price))
#### agg
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.agg(["min", "mean"]))
print(numbers.agg({"units": "sum", "price": ["min", "max"]}))
print(people.age.agg(lambda s: s.max() - s.min()))
#### apply to columns
import numpy as np
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.apply(lambda c: c.max() - c.min()))
print(numbers.apply(np.sqrt).round(2).head(2))
print(people.apply(lambda c: c.isna().sum()))
#### apply to rows
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(people.apply(lambda r: f"{r['name']}:{r.age}", axis=1))
print(numbers.head(2).apply(lambda r: r["units"] * r["price"], axis=1))
#### apply that expands
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.head(2).apply(lambda r: pd.Series({"a": r.sum(), "b": r.min()}), axis=1))
print(numbers.head(2).apply(lambda r: [1, 2], axis=1, result_type="expand"))
print(numbers.head(2).apply(tuple, axis=1))
#### map and pipe
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.head(2).map(lambda v: v * 2))
print(people.pipe(lambda d, n: d.head(n), 1))
print(people.city.map(len, na_action="ignore"))
#### transform
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.head(2).transform(["abs", np.sqrt]).round(2))
#### rolling
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(daily.rolling(3).mean().head(5))
print(daily.rolling(4, min_periods=1, center=True).max().tail(3))
print(daily.rolling(5).std().round(6).tail(2))
#### rolling by time
import numpy as np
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
daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(sales.rolling("20D", on="date").units.sum())
print(daily.rolling("3D", closed="left").sum().head(4))
#### rolling functions
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(daily.rolling(3).apply(lambda w: w.iloc[-1] - w.iloc[0]).tail(2))
print(daily.rolling(3).agg(["min", "median"]).tail(2))
print(numbers.units.rolling(4).corr(numbers.price).round(6).tail(2))
#### expanding and ewm
import numpy as np
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(people.score.expanding().mean().round(4))
print(daily.ewm(span=3, adjust=False).mean().round(6).head(4))
print(daily.ewm(alpha=0.3).std().round(6).head(3))
#### any all and distinct counts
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
numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print((numbers > 3).any())
print((numbers > 3).all(axis=1).sum())
print(sales.nunique())
#### small and unsigned types
import pandas as pd

s = pd.Series([200, 100], dtype="uint8")
print(s + s)
print(s.sum())
print(s.astype("float32").mean())
