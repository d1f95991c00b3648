#### a line for each column
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
ax = numbers.plot(title="t")
print([line.get_label() for line in ax.lines])
print(ax.get_title())
print(tuple(map(float, ax.get_xlim())))
#### bars have the labels of the rows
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
ax = sales.groupby("region").units.sum().plot.bar()
print([t.get_text() for t in ax.get_xticklabels()])
print([float(p.get_height()) for p in ax.patches])
print(ax.get_xlabel())
#### stacked bars start where the last ended
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
ax = numbers.head(2).plot.barh(stacked=True)
print([(float(p.get_x()), float(p.get_width())) for p in ax.patches])
#### a histogram counts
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
ax = sales.price.plot.hist(bins=3)
print([float(p.get_height()) for p in ax.patches])
print(ax.get_ylabel())
#### a scatter names its axes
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
ax = sales.plot.scatter("units", "price")
print((ax.get_xlabel(), ax.get_ylabel()))
print(np.asarray(ax.collections[0].get_offsets())[:2])
#### a panel for each column
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
axes = numbers.plot(subplots=True)
print(axes.shape)
print([ax.get_title() for ax in numbers.hist().ravel()])
#### a pie has a wedge for each row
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
ax = sales.region.value_counts().plot.pie(autopct="%.0f%%")
print([t.get_text() for t in ax.texts])
#### boxes by group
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
ax = sales.boxplot("units", by="region")
print([t.get_text() for t in ax.get_xticklabels()])
print(ax.get_title())
#### a second axis
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
ax = numbers.plot(secondary_y="price")
print((len(ax.lines), len(ax.right_ax.lines)))
#### nothing numeric to draw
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
    people[["name"]].plot()
except TypeError as e:
    print(e)
#### columns are passed to pyplot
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
import matplotlib.pyplot as plt

(line,) = plt.plot(sales.units, sales.price)
print(line.get_ydata()[:3])
bars = plt.bar(people.name, people.age)
print(len(bars))
#### columns are named with data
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
import matplotlib.pyplot as plt

(line,) = plt.plot("units", "price", data=sales)
print(line.get_label())
#### a triangulation
import pandas as pd

import matplotlib.tri as tri

t = tri.Triangulation([0, 2, 1, 1], [0, 0, 3, 1])
print(sorted(map(sorted, t.triangles.tolist())))
print(len(t.edges))
#### linear interpolation on triangles
import pandas as pd

import matplotlib.tri as tri

t = tri.Triangulation([0, 2, 0, 2.5], [0, 0, 2, 2])
f = tri.LinearTriInterpolator(t, t.x + 2 * t.y)
print(f([0.5, 9], [0.5, 9]).round(6).tolist())
#### contours on triangles
import numpy as np
import pandas as pd

import matplotlib.pyplot as plt

x, y = np.random.default_rng(0).random((2, 30))
print(plt.tricontourf(x, y, x + y).levels.round(3))
print(plt.tripcolor(x, y, x).get_array().shape)
print(len(plt.triplot(x, y)))
