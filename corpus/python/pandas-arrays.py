#### a ufunc keeps the labels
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
print(np.log(numbers).round(3))
print(np.sqrt(people.age).round(2))
#### a ufunc of two series aligns them
import numpy as np
import pandas as pd

print(np.maximum(pd.Series([1, 5], ["a", "b"]), pd.Series([4, 2], ["b", "c"])))
#### where and select make a column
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
print(
    sales.assign(
        big=np.where(sales.units > 4, "yes", "no"),
        band=np.select([sales.price < 3, sales.price < 7], ["low", "mid"], "high"),
    ).tail(3)
)
#### reductions of a series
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
print(np.mean(people.score))
print(np.sum(numbers, axis=0))
print(np.max(sales.units))
print(np.std(sales.units))
#### percentiles and correlation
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
print(np.percentile(sales.price, [25, 75]))
print(np.corrcoef(sales.units, sales.price).round(4))
#### a fit of two columns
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
print(np.polyfit(sales.units, sales.price, 1).round(4))
#### clip and round give frames
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(np.clip(numbers, 2, 6))
print(np.round(numbers.price))
#### cumulative sums and differences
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
print(np.cumsum(sales.units).tolist())
print(np.diff(sales.units))
#### unique with counts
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
print(np.unique(sales.units, return_counts=True))
print(np.unique(sales.region))
#### a product of frames
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(numbers.T @ numbers)
print(np.dot(numbers.units, numbers.price))
#### an array on the left of an operator
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
print(np.arange(6) * numbers.units)
print(np.array([1, 10]) + numbers)
#### missing numbers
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
print(np.isnan(people.score).tolist())
print(np.nanmean(people.score))
print(np.isfinite(people.score).all())
#### a histogram of a column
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
print(np.histogram(sales.price, bins=3))
#### a weighted average by group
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
print(sales.groupby("region").apply(lambda g: np.average(g.price, weights=g.units)).round(3))
#### an array of a frame is read only
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
a = numbers.price.to_numpy()
try:
    a[0] = 1
except ValueError as e:
    print(e)
#### records become a frame
import numpy as np
import pandas as pd

print(pd.DataFrame(np.array([(1, 2.5), (2, 4.0)], dtype=[("a", "i4"), ("b", "f8")])).dtypes)
#### seeded random data
import numpy as np
import pandas as pd

print(pd.DataFrame(np.random.default_rng(3).normal(size=(3, 2)), columns=list("xy")))
#### two results of one ufunc
import numpy as np
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
a, b = np.modf(numbers.price)
print(a.head(2))
print(b.head(2))
#### a memory map is saved
import numpy as np
import pandas as pd

m = np.memmap("m.bin", "int32", "w+", shape=(2, 3))
m[1] = [4, 5, 6]
m[0][0] = 9
print(m.flush())
print(np.fromfile("m.bin", "int32"))
print(np.memmap("m.bin", "int32", "r", offset=12).tolist())
#### a memory map that is read only
import numpy as np
import pandas as pd

print(np.arange(4.0).tofile("m.bin"))
m = np.memmap("m.bin", float, "r")
try:
    m[0] = 1
except ValueError as e:
    print(e)
#### a copy on write leaves the file
import numpy as np
import pandas as pd

print(np.save("a.npy", np.arange(3)))
m = np.load("a.npy", mmap_mode="c")
m[0] = 7
print(m.tolist())
print(np.load("a.npy"))
#### a mapped npy file is changed in place
import numpy as np
import pandas as pd

print(np.save("a.npy", np.arange(3)))
m = np.load("a.npy", mmap_mode="r+")
m += 2
print(m.flush())
print(np.load("a.npy"))
#### fields are appended and dropped
import numpy as np
import pandas as pd

from numpy.lib import recfunctions as rfn

a = np.array([(1, 2.5), (2, 4.0)], dtype=[("k", "i8"), ("x", "f8")])
b = rfn.append_fields(a, "y", [7, 8], usemask=False)
print(b)
print(rfn.drop_fields(b, "x"))
print(rfn.structured_to_unstructured(b))
#### records are joined by a key
import numpy as np
import pandas as pd

from numpy.lib import recfunctions as rfn

a = np.array([(1, 2.5), (2, 4.0)], dtype=[("k", "i8"), ("x", "f8")])
b = np.array([(2, 9), (3, 8)], dtype=[("k", "i8"), ("y", "i8")])
print(rfn.join_by("k", a, b, usemask=False))
print(rfn.rename_fields(a, {"x": "z"}).dtype.names)
