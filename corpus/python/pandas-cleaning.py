#### counting gaps
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.isna().sum())
print(people.notna().mean().round(2))
print(people.isnull().any(axis=1).tolist())
#### dropping gaps
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.dropna())
print(people.dropna(axis=1).columns)
print(people.dropna(subset="score", ignore_index=True))
print(people.dropna(thresh=4).shape)
#### filling by column
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.fillna({"score": people.score.median(), "city": "none"}))
#### filling with means
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.fillna(people.mean(numeric_only=True)))
#### filling a frame with zero
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.fillna(0))
print(people.fillna(0).dtypes)
#### filling forward and back
import pandas as pd

s = pd.Series([None, 1, None, None, 4, None])
print(s.ffill(limit=1).tolist())
print(s.bfill().tolist())
print(s.ffill(limit_area="inside").tolist())
#### interpolating
import pandas as pd

s = pd.Series([None, 1, None, None, 7, None], [0, 1, 2, 5, 7, 8])
print(s.interpolate().tolist())
print(s.interpolate("index", limit_direction="both").tolist())
#### interpolating in time
import pandas as pd

print(pd.Series([1, None, 10], pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-10"])).interpolate("time"))
#### filling within groups
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.score.fillna(people.groupby("city").score.transform("mean")))
#### duplicates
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
print(sales.duplicated(["region", "product"]).sum())
print(sales.drop_duplicates("region", keep="last"))
#### replacing values
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.replace({"Oslo": "OSL", 34: 0}))
print(people.age.replace([28, 45], [1, 2]).tolist())
#### replacing with a gap
import numpy as np
import pandas as pd

print(pd.DataFrame({"a": ["?", "1"], "b": [-999, 2]}).replace(["?", -999], np.nan))
#### replacing by pattern
import pandas as pd

print(pd.Series(["$1,200", "$35"]).replace("[$,]", "", regex=True).astype(float))
#### replacing by column
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.replace({"city": {"Lima": "L"}, "age": {28: 29}}))
#### words to numbers
import pandas as pd

r = pd.Series(["y", "n"]).replace({"y": 1, "n": 0})
print(r)
print(r.astype(int))
print(pd.Series(["y", "n", "?"]).map({"y": True, "n": False}))
#### infinite values
import numpy as np
import pandas as pd

print(pd.Series([1, np.inf, -np.inf]).replace([np.inf, -np.inf], np.nan))
#### to_numeric
import pandas as pd

print(pd.to_numeric(pd.Series(["1", "2.5", "x", None]), errors="coerce"))
print(pd.to_numeric(["1", "2"], downcast="integer"))
#### to_numeric names the culprit
import pandas as pd

try:
    pd.to_numeric(pd.Series(["1", "n/a"]))
except ValueError as e:
    print(e)
#### astype
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.astype({"age": "float32", "city": "category"}).dtypes)
print(people.score.astype(str).tolist())
print(pd.Series(["1", "2"]).astype(int))
#### a gap is no integer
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
    people.score.astype(int)
except ValueError as e:
    print(type(e).__name__)
print(people.score.round().astype("Int64"))
#### a word is no float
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
    people.name.astype(float)
except ValueError as e:
    print(e)
#### renaming
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.rename(columns=str.title, index={0: "first"}).head(2))
print(people.add_suffix("_x").columns)
#### dropping
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.drop(columns=["city", "score"]).drop([0, 4]))
try:
    people.drop("x", axis=1)
except KeyError as e:
    print(e)
#### reindexing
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
print(people.reindex([4, 7]))
print(numbers.reindex([4, 7], columns=["units", "new"], fill_value=0))
#### clipping outliers
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
q = people.age.quantile([0.25, 0.75])
print(q)
print(people.age.clip(*q))
print(people[["age", "score"]].clip(upper=40))
#### rounding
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
print((sales[["units", "price"]] / 3).round({"units": 1}).head(2))
print(round(people.score / 7, 2))
#### combining with a fallback
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.score.combine_first(people.age))
print(people[["city"]].combine_first(pd.DataFrame({"city": "x", "z": 1}, [3, 7])))
#### cutting into bins
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(pd.cut(people.age, [0, 30, 40, 100]))
print(pd.cut(people.age, 3, labels=list("LMH")))
#### cutting by quantiles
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
print(pd.qcut(sales.price, 3).value_counts())
print(pd.qcut(sales.units, 2, labels=False).tolist())
#### bins closed on the left
import pandas as pd

print(pd.cut([1, 5, 10], [1, 5, 10], right=False))
print(pd.cut([1, 5], [1, 5], include_lowest=True))
#### dummies
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(pd.get_dummies(people[["age", "city"]], drop_first=True, dtype=int))
print(pd.get_dummies(people.city, dummy_na=True, prefix="c"))
#### factorize
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(pd.factorize(people.city))
#### ordered categories
import pandas as pd

c = pd.Series(list("mlhm")).astype(pd.CategoricalDtype(list("lmh"), True))
print(c.sort_values())
print(c > "l")
print(c.cat.codes.tolist())
print(c.max())
#### changing categories
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
c = people.city.astype("category")
print(c.cat.add_categories("x").fillna("x").cat.rename_categories(str.upper))
print(c.value_counts(dropna=False))
#### nullable arithmetic
import pandas as pd

a = pd.Series([1, None, 3], dtype="Int64")
print(a + 1)
print(a / 2)
print(a.sum())
print(a.mean())
print(a.isna().tolist())
print(a.cumsum())
#### three-valued logic
import pandas as pd

b = pd.Series([True, False, None], dtype="boolean")
print(b | True)
print(b & pd.NA)
print(b.any())
#### comparing frames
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
other.loc[1, "age"] = 0
print(people.compare(other))
print(people.equals(other))
print(people.equals(people.copy()))
#### sorting
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.sort_values(["city", "age"], ascending=[True, False], na_position="first"))
print(people.sort_values("name", key=lambda s: s.str.len() * -1, kind="stable").index)
#### sorting labels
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
print(totals.sort_index(level=1, ascending=False))
print(people.sort_index(axis=1).columns)
#### the index and back
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.set_index(["city", "name"]).reset_index(level=0))
print(people.age.reset_index(name="n").head(2))
#### assertions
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
    pd.testing.assert_frame_equal(people, people.assign(age=people.age * 1.0))
except AssertionError as e:
    print(e)
pd.testing.assert_series_equal(people.score, people.score + 1e-12)
#### questions about types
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
t = pd.api.types
print([(t.is_numeric_dtype(c), t.is_string_dtype(c), t.is_datetime64_any_dtype(c)) for _, c in sales.items()])
print(people.name.dtype == "str")
print(people.name.dtype == object)
