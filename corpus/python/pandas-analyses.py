#### monthly revenue with growth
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
m = sales.assign(revenue=sales.units * sales.price).groupby(sales.date.dt.to_period("M")).revenue.sum()
print(pd.DataFrame({"revenue": m, "growth": m.pct_change().round(3)}))
#### the best product of each region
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
print(sales.loc[sales.groupby("region").units.idxmax(), ["region", "product", "units"]].reset_index(drop=True))
#### outliers by the quartiles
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
a, b = sales.price.quantile([0.25, 0.75])
print(sales[~sales.price.between(a - 0.5 * (b - a), b + 0.5 * (b - a))])
#### a report of missing values
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(
    pd.DataFrame(
        {"missing": people.isna().sum(), "share": people.isna().mean().mul(100).round(1), "type": people.dtypes}
    ).sort_values("missing", ascending=False, kind="stable")
)
#### days since the last sale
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
print(sales.assign(gap=sales.groupby("region").date.diff().dt.days)[["region", "gap"]])
#### a cohort table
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
f = sales.groupby("region").date.transform("min")
print(
    sales.assign(age=(sales.date.dt.to_period("M") - f.dt.to_period("M")).apply(lambda o: o.n)).pivot_table(
        index="region", columns="age", values="units", aggfunc="sum", fill_value=0
    )
)
#### runs of equal values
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
g = sales["product"].ne(sales["product"].shift()).cumsum()
print(sales.groupby(g.rename("run")).agg(product=("product", "first"), length=("product", "size")))
#### a cumulative share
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
s = sales.groupby("region").units.sum().sort_values(ascending=False)
print((s.cumsum() / s.sum()).map("{:.1%}".format))
#### scores within groups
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
print(sales.groupby("region").price.transform(lambda s: (s - s.mean()) / s.std()).round(2))
#### money is cleaned
import pandas as pd

s = pd.Series(["$1,200.50", "(30)", "n/a"])
print(pd.to_numeric(s.str.replace("[$,)]", "", regex=True).str.replace("(", "-"), errors="coerce"))
#### column names are tidied
import pandas as pd

df = pd.DataFrame(columns=[" First Name", "Total ($)"])
print(df.columns.str.strip().str.lower().str.replace("\\W+", "_", regex=True).str.strip("_").tolist())
#### a log is parsed
import pandas as pd

s = pd.Series(["2024-03-01 10:00:02 ERROR db", "2024-03-01 11:15:00 INFO web"])
df = s.str.extract("(?P<at>\\S+ \\S+) (?P<level>\\w+) (?P<part>\\w+)")
df["at"] = pd.to_datetime(df["at"])
print(df.groupby([df["at"].dt.hour, "level"]).size().unstack(fill_value=0))
#### rows that are only in one table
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
regions = pd.DataFrame({"region": ["N", "S", "W"], "staff": [12, 7, 3]})
print(sales.merge(regions, how="left", indicator=True).query("_merge=='left_only'").drop(columns="_merge"))
#### a total row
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
t = sales.groupby("region")[["units", "price"]].sum()
t.loc["Total"] = t.sum()
print(t)
#### flattened column names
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
t = sales.groupby("region").agg({"units": ["min", "max"], "price": "mean"})
t.columns = ["_".join(c) for c in t.columns]
print(t.reset_index().round(2))
#### the largest drawdown
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
p = daily.add(10)
d = p / p.cummax() - 1
print((round(d.min(), 4), d.idxmin()))
#### weekdays in order
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(daily.groupby(daily.index.day_name()).mean().reindex(["Monday", "Saturday"]).round(2))
#### the strongest pairs
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
c = numbers.assign(both=numbers.units * numbers.price).corr()
print(c.where(np.triu(np.ones(c.shape, bool), 1)).stack().dropna().sort_values(key=abs).round(3))
#### a seeded split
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
train = sales.sample(frac=0.75, random_state=1)
print(train.index.tolist())
print(sales.drop(train.index).index.tolist())
#### two versions are compared
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
other = people.copy()
other.loc[1, "age"] = 29
other.loc[3, "city"] = "Bonn"
print(people.compare(other))
#### rows become sentences
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
for r in people.dropna().itertuples():
    print(f"{r.name:<4}{r.age:3d} {r.score:6.1f}")
#### a summary as JSON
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
import json

print(json.dumps(sales.groupby("region").units.agg(["sum", "count"]).to_dict("index")))
