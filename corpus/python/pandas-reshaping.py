#### an inner join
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
print(sales.merge(regions, on="region").head(4))
#### a left join with gaps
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
print(sales.merge(regions, how="left").tail(4))
#### an outer join with its source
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
print(sales.head(3).merge(regions, how="outer", indicator=True))
#### a right join on other names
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
print(sales.head(4).merge(regions.rename(columns={"region": "r"}), left_on="region", right_on="r", how="right"))
#### suffixes
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.merge(people, on="city", suffixes=("", "_2")).query("name < name_2"))
#### joins on the index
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
print(regions.set_index("region").join(sales.groupby("region").units.sum(), how="outer"))
print(sales.join(regions.set_index("region"), on="region").head(3))
#### a cross join and an anti join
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
print(regions[["region"]].merge(pd.DataFrame({"k": [1, 2]}), how="cross"))
print(sales.merge(regions, how="left_anti"))
#### validation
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
try:
    sales.merge(regions, validate="1:1")
except pd.errors.MergeError as e:
    print(str(e).splitlines()[0])
#### keys of different types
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
    people.merge(people.astype({"age": str}), on="age")
except ValueError as e:
    print(e)
#### integer and float keys
import pandas as pd

print(pd.DataFrame({"k": [1, 2]}).merge(pd.DataFrame({"k": [2.0, None], "v": [5, 6]}), how="outer"))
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
totals = sales.groupby(["region", "product"])[["units", "price"]].sum()
print(sales.merge(totals.reset_index(), on=["region", "product"]).head(3))
#### the nearest earlier row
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
q = pd.DataFrame({"date": pd.to_datetime(["2024-01-01", "2024-02-10"]), "rate": [1.0, 2.0]})
print(pd.merge_asof(sales[["date", "units"]], q, on="date", tolerance=pd.Timedelta("30D")))
#### the nearest row of a group
import pandas as pd

a = pd.DataFrame({"t": [1, 5, 9], "k": list("aba")})
print(
    pd.merge_asof(
        a, pd.DataFrame({"t": [2, 4, 8], "k": list("aab"), "v": [1, 2, 3]}), on="t", by="k", direction="nearest"
    )
)
#### rows end to end
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
regions = pd.DataFrame({"region": ["N", "S", "W"], "staff": [12, 7, 3]})
print(pd.concat([people.head(1), people.tail(1)]))
print(pd.concat([people.head(1), regions.head(1)], ignore_index=True))
#### columns side by side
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
print(pd.concat([people.name, people.age.rename("n")[1:]], axis=1))
print(pd.concat({"a": numbers.head(2), "b": numbers.head(2)}, axis=1))
#### parts under keys
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(pd.concat([numbers.head(1), numbers.tail(1)], keys=["x", "y"], names=["part", "row"]))
#### onto an empty frame
import pandas as pd

d = pd.DataFrame()
for n in range(2):
    d = pd.concat([d, pd.DataFrame([{"n": n, "t": "a"}])], ignore_index=True)
print(d)
print(d.dtypes)
#### pivot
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
print(totals.reset_index().pivot(index="region", columns="product", values="units"))
#### pivot with duplicates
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
    sales.pivot(index="region", columns="product", values="units")
except ValueError as e:
    print(e)
#### a pivot table with totals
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
print(sales.pivot_table(index="region", columns="product", values="units", aggfunc="sum", fill_value=0, margins=True))
#### a pivot table of means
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
print(sales.pivot_table(["units", "price"], "region", margins=True, margins_name="Total").round(2))
#### a pivot table of several functions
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
print(sales.pivot_table("units", "region", "product", ["sum", "count"]))
print(sales.pivot_table(index="region", aggfunc={"units": "sum", "price": ["min", "max"]}))
#### a pivot table of sizes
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
print(sales.pivot_table(index="region", columns="product", aggfunc="size", fill_value=0))
#### a pivot table by month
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
print(sales.pivot_table("units", sales.date.dt.month, ["product", "region"], "sum"))
#### crosstab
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
print(pd.crosstab(sales.region, sales["product"], margins=True))
print(pd.crosstab(sales.region, sales["product"], normalize="index").round(2))
#### crosstab of values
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
print(pd.crosstab([sales.region, sales.units > 3], sales["product"], sales.price, aggfunc="mean"))
print(pd.crosstab(sales.region, sales["product"], normalize=True, margins=True))
#### melt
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
print(people.head(2).melt("name", ["age", "score"], "what", "amount"))
print(numbers.head(1).melt())
#### stack and unstack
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
totals = sales.groupby(["region", "product"])[["units", "price"]].sum()
print(totals.unstack())
print(totals.units.unstack(0, fill_value=0))
print(totals.unstack().stack())
print(numbers.head(2).stack())
#### explode
import pandas as pd

print(pd.DataFrame({"k": [1, 2, 3], "v": [[1, 2], [], "x"]}).explode("v"))
#### transposing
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
print(people.head(2).T)
print(numbers.describe().T.round(2))
#### levels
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
print(totals.swaplevel().sort_index().head(3))
print(totals.droplevel(0).index)
print(totals.index.get_level_values(1).unique())
print(totals.rename_axis(["r", "p"]).head(1))
#### a product of labels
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
i = pd.MultiIndex.from_product([["N", "X"], ["A", "B"]], names=["region", "product"])
print(totals.reindex(i, fill_value=0))
#### wide to long
import pandas as pd

print(pd.wide_to_long(pd.DataFrame({"id": [1, 2], "a1": [3, 4], "a2": [5, 6]}), "a", "id", "n"))
#### sets of labels
import pandas as pd

a, b = (pd.Index([3, 1, 2]), pd.Index([2, 5]))
print(a.union(b))
print(a.intersection(b))
print(a.difference(b))
#### frames from records
import pandas as pd

print(pd.DataFrame([{"a": 1}, {"b": "x", "a": 2}]))
print(pd.DataFrame([(1, "a")], columns=["n", "t"]))
print(pd.DataFrame.from_dict({"r": [1, 2]}, orient="index"))
print(pd.DataFrame({"x": {"a": 1}, "y": {"b": 2}}))
#### frames from unequal lists
import pandas as pd

try:
    pd.DataFrame({"a": [1], "b": [1, 2]})
except ValueError as e:
    print(e)
try:
    pd.DataFrame({"a": 1})
except ValueError as e:
    print(e)
#### frames from other containers
import numpy as np
import pandas as pd

import collections

print(pd.Series(collections.Counter("abca")))
print(pd.DataFrame(zip("ab", [1, 2])))
print(pd.DataFrame(np.eye(2), list("ab"), list("xy")))
print(pd.Series({"a": 1}.values()))
#### nested records
import pandas as pd

d = [{"id": 1, "u": {"n": "a", "g": {"x": 1}}, "items": [{"k": 1}, {"k": 2}]}]
print(pd.json_normalize(d))
print(pd.json_normalize(d, "items", ["id", ["u", "n"]]))
