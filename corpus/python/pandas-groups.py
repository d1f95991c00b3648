#### one column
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
print(sales.groupby("region").units.sum())
print(sales.groupby("region")["price"].mean())
#### several keys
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
print(sales.groupby(["region", "product"])[["units", "price"]].mean())
#### keys as columns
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
print(sales.groupby(["region", "product"], as_index=False).units.sum())
print(sales.groupby("region", as_index=False).size())
#### sizes and counts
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
print(people.groupby("city").size())
print(people.groupby("city", dropna=False).count())
print(sales.groupby("region").size().reset_index(name="n"))
#### named aggregations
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
print(
    sales.groupby("region").agg(
        n=("units", "size"), top=("price", "max"), kinds=("product", "nunique"), last=("date", "max")
    )
)
#### lists of functions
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
print(sales.groupby("region").units.agg(["sum", "mean", "std"]))
print(sales.groupby("region").agg({"units": ["min", "max"], "price": "median"}))
#### flattening the columns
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
g = sales.groupby("region")[["units", "price"]].agg(["sum", "max"])
g.columns = ["_".join(c) for c in g.columns]
print(g.reset_index())
#### functions of the user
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
print(sales.groupby("region").units.agg([lambda s: s.max() - s.min(), lambda s: s.iloc[0]]))
print(sales.groupby("region")["product"].agg(", ".join))
#### collecting lists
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
print(sales.groupby("region").units.apply(list))
print(sales.groupby("region")["product"].unique())
print(sales.groupby("region").units.agg(set).map(sorted))
#### builtins and numpy functions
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
print(sales.groupby("region").units.agg([sum, len, np.mean, max]))
#### transform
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
print(sales.units / sales.groupby("region").units.transform("sum"))
print(sales.groupby("region").price.transform(lambda s: s - s.mean()).round(3))
#### filter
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
print(sales.groupby("region").filter(lambda g: g.units.sum() > 12))
#### apply to scalars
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
print(sales.groupby("region").apply(lambda g: (g.units * g.price).sum()))
#### apply to series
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
print(sales.groupby("region").apply(lambda g: pd.Series({"n": len(g), "w": np.average(g.price, weights=g.units)})))
#### apply to frames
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
print(sales.groupby("region").apply(lambda g: g.nlargest(1, "units")))
print(sales.groupby("region", group_keys=False)[["units"]].apply(lambda g: g - g.min()))
#### the top of each group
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
print(sales.sort_values("price").groupby("region").head(1))
print(sales.loc[sales.groupby("product").units.idxmax()])
print(sales.groupby("region").units.nlargest(2))
#### first last and nth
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
print(people.groupby("city").first())
print(sales.groupby("region").nth(-1))
print(sales.groupby("product").tail(1))
#### running values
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
g = sales.groupby("region").units
print(
    pd.DataFrame(
        {
            "c": g.cumsum(),
            "n": g.cumcount(),
            "r": g.rank(),
            "s": g.shift(),
            "d": g.diff(),
            "p": g.pct_change().round(2),
            "g": g.ngroup(),
        }
    )
)
#### describe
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
print(sales.groupby("product").price.describe())
#### counts within groups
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
print(sales.groupby("region")["product"].value_counts())
print(sales.groupby("region")["product"].value_counts(normalize=True).unstack(fill_value=0))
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
print(sales.groupby("product").price.quantile([0.25, 0.75]))
print(sales.groupby("product").units.quantile(0.5))
#### iterating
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
for key, g in sales.groupby(["region"]):
    print(key, g.shape)
print(sales.groupby("product").get_group("B"))
print(sales.groupby("product").groups)
print(sales.groupby("product").ngroups)
#### by month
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
print(sales.groupby(sales.date.dt.to_period("M")).units.sum())
print(sales.groupby([sales.date.dt.year, sales.date.dt.month]).size())
#### by a grouper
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
print(sales.groupby([pd.Grouper(key="date", freq="MS"), "product"]).units.sum())
#### by bins
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.groupby(pd.cut(people.age, [0, 20, 35, 60]), observed=False).score.agg(["mean", "count"]))
#### by unobserved pairs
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
print(
    sales.astype({"region": "category", "product": "category"})
    .head(3)
    .groupby(["region", "product"], observed=False)
    .units.sum()
)
#### by level and by function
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
totals = sales.groupby(["region", "product"])[["units", "price"]].sum()
print(totals.groupby(level="product").sum())
print(people.groupby(lambda i: i % 2).age.sum())
print(totals.units / totals.groupby(level=0).units.transform("sum"))
#### by a condition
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
print(people.groupby(people.age > 30).score.mean())
print(sales.groupby("region", sort=False).price.max())
#### text has no mean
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
try:
    sales.groupby("region").mean()
except TypeError:
    print("TypeError")
print(sales.groupby("region").mean(numeric_only=True))
#### sums of text and flags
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
print(sales.groupby("region")["product"].sum())
print(sales.assign(f=sales.units > 3).groupby("region").f.agg(["sum", "mean", "any"]))
#### rolling within groups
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
print(sales.groupby("product").units.rolling(2).mean())
print(sales.groupby("product").units.transform(lambda s: s.rolling(2, min_periods=1).sum()).tolist())
#### resampling within groups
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
print(sales.set_index("date").groupby("product").units.resample("ME").sum())
#### expanding and ewm within groups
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
print(sales.groupby("product").price.expanding().max().tail(3))
print(sales.groupby("product").price.ewm(span=2).mean().round(4).tail(3))
#### runs of equal values
import pandas as pd

s = pd.Series(list("aabaa"))
print(s.groupby((s != s.shift()).cumsum()).agg(["first", "size"]))
#### correlation within groups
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
print(sales.groupby("product")[["units", "price"]].corr().round(4))
#### an empty table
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
print(sales[:0].groupby("region").units.sum())
print(sales[:0].groupby("region").agg(n=("units", "mean")))
#### a missing key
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
try:
    sales.groupby("x")
except KeyError as e:
    print(e)
try:
    sales.groupby("region")["x"]
except KeyError as e:
    print(e)
#### nullable values
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.convert_dtypes().groupby("city").agg({"age": ["sum", "mean"], "score": "max"}))
#### durations within groups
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
print(sales.groupby("region").date.agg(lambda d: d.max() - d.min()))
print(sales.groupby("region").date.diff().dt.days.tolist())
