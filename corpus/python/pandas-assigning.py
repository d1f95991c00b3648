#### a new column from others
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people["ratio"] = people.score / people.age
print(people)
#### by a mask and a label
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.loc[people.age > 35, "city"] = "?"
print(people)
#### a new column for some rows
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.loc[people.age > 35, "old"] = "yes"
people.loc[people.age > 35, "n"] = 1
print(people)
print(people.dtypes)
#### a new row
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.loc[len(people)] = ["Fay", 22, "Oslo", 70.5]
print(people)
print(people.dtypes)
print(people.index)
#### a new row from a dictionary
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.loc[9] = {"name": "Gus", "age": 50}
print(people)
print(people.dtypes)
#### rows into an empty frame
import pandas as pd

d = pd.DataFrame(columns=["a", "b"])
d.loc[0] = [1, "x"]
d.loc[1] = [2, "y"]
print(d)
print(d.dtypes)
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
#### a value of the wrong type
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
    people.loc[0, "age"] = 1.5
except TypeError as e:
    print(e)
#### a missing value widens integers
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
people.loc[0, "age"] = np.nan
print(people.age)
#### a view does not change its parent
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
v = people["age"]
v[0] = 99
w = people[:2]
w["age"] = 0
print(people.age.tolist())
print(v.tolist())
#### a parent does not change its view
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
v = people["age"]
people.loc[0, "age"] = 1
people.loc[1, "age"] = 2
print(v.tolist())
print(people.age.tolist())
#### chained assignment changes nothing
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
import warnings

with warnings.catch_warnings(record=True) as seen:
    warnings.simplefilter("always")
    people["age"][0] = 1
    people["score"].fillna(0, inplace=True)
print([w.category.__name__ for w in seen])
print(people.age[0])
print(people.score.isna().sum())
#### an array is copied
import numpy as np
import pandas as pd

a = np.arange(3)
d = pd.DataFrame({"a": a})
a[0] = 9
print(d)
#### values are read only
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
    people.age.values[0] = 1
except ValueError as e:
    print(e)
#### a series is aligned
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people["x"] = pd.Series([1, 2], [3, 0])
print(people.x)
#### a list of the wrong length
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
    people["x"] = [1, 2]
except ValueError as e:
    print(e)
#### several columns at once
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people[["a", "b"]] = people[["age", "score"]] * 2
print(people)
#### operators in place
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.age += 1
people["score"] /= 10
people.loc[1:2, "age"] *= 2
print(people)
#### insert pop and del
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.insert(1, "id", range(5))
print(people.pop("city").tolist())
del people["score"]
print(people)
#### assign in order
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.assign(a=lambda d: d.age * 2, b=lambda d: d.a + 1))
#### cells in a loop
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
for i in people.index:
    people.at[i, "score"] = i * 1.5
print(people.score)
#### a list in a cell
import pandas as pd

d = pd.DataFrame({"a": [None, None]})
d.at[0, "a"] = [1, 2]
print(d)
#### by a frame of flags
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
n = sales[["units", "price"]].head(4)
n[n > 4] = 0
print(n)
#### by position
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.iloc[0, 1] = 7
people.iloc[1:3, 3] = [1.0, 2.0]
people.iloc[-1] = ["Z", 0, "Q", 0.0]
print(people)
#### update from another
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.update(pd.DataFrame({"score": [1.0, None]}, [2, 0]))
print(people)
#### new labels
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.columns = people.columns.str.upper()
people.index = list("vwxyz")
people.index.name = "k"
print(people)
#### a series grows
import pandas as pd

s = pd.Series(dtype=float)
s["a"] = 1
s["b"] = 2.5
print(s)
#### select from conditions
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
people["band"] = np.select([people.age < 30, people.age < 40], ["young", "mid"], "old")
people["f"] = np.where(people.score > 80, 1, 0)
print(people)
print(people.dtypes)
#### swapping columns
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people[["age", "score"]] = people[["score", "age"]]
print(people)
#### a column of several levels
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
w = totals.unstack()
w["units", "all"] = w["units"].sum(axis=1)
print(w)
#### strings by a mask
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.loc[people.city.isna(), "city"] = people.name
print(people.city)
#### dates by a string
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
sales.loc[0, "date"] = "2020-01-01"
sales.loc[1, "date"] = pd.NaT
print(sales.date.head(3))
