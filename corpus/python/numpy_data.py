#### text arrays
import numpy as np

a = np.array(["apple", "Bob", "kiwi"])
a[1] = "a very long name"
print(repr((a, a == "kiwi", a + "!", a[a != "apple"], np.sort(a), "-".join(a), a[0].upper(), a == 1, a.tolist())))

#### functions on text
import numpy as np

a = np.array([" Ab ", "cd e"])
print(
    repr(
        (
            np.char.upper(a),
            np.char.strip(a),
            np.char.str_len(a),
            np.char.replace(a, " ", "__"),
            np.char.startswith(a, "c"),
            np.strings.find(a, "d"),
            np.char.add(a, "x"),
            np.char.split(a),
            np.char.zfill(["7"], 3),
            np.char.mod("%.1f", [1, 2]),
            np.char.isdigit(["1", "a"]),
        )
    )
)

#### records
import numpy as np

people = np.array([("Al", 30, 70.5), ("Beatrix", 25, 58.0)], dtype=[("name", "U10"), ("age", "i4"), ("kg", "f8")])
print(
    people,
    repr(people),
    people["age"].mean(),
    people[0],
    repr(people[1]),
    people[people["age"] < 28]["name"],
    people.dtype,
    people.dtype.names,
    people.tolist(),
)

#### changing and sorting records
import numpy as np

t = np.zeros(3, [("id", int), ("at", float, (2,)), ("ok", bool)])
t["id"] = [3, 1, 2]
t[0] = (9, [1, 2.5], True)
t[1]["ok"] = True
print(t, t[["id", "ok"]], np.sort(t[["id", "ok"]], order="id"), [(int(n), bool(ok)) for n, _, ok in t], t.itemsize)

#### fields as attributes
import numpy as np

r = np.rec.fromarrays([[1, 2], ["a", "bc"]], names="n,s")
print(r.n, r[1].s, r)

#### dates
import numpy as np

d = np.datetime64("2024-02-28")
print(
    repr(
        (
            d,
            d + 2,
            d - np.datetime64("2023-12-25"),
            np.datetime64("2024-03") + 11,
            d + np.timedelta64(36, "h"),
            str(d),
            d.item(),
            d.astype("datetime64[M]"),
            np.datetime64("2024-01-01T10:30:00.5"),
            np.datetime64(0, "s"),
        )
    )
)
try:
    np.datetime64("2023-02-29")
except Exception as error:
    print(type(error).__name__, error)

#### ranges of dates
import numpy as np

days = np.arange("2024-01-29", "2024-02-03", dtype="datetime64[D]")
print(
    repr(
        (
            days,
            np.diff(days),
            days.max(),
            days[days > np.datetime64("2024-01-31")],
            np.unique(days.astype("M8[M]"), return_counts=True),
            days.astype(int),
            days.astype(str),
            days.tolist()[0],
            days[0] + np.arange(2) * 7,
        )
    )
)

#### durations
import numpy as np

t = np.array(["2024-01-01T08:00", "2024-01-01T09:45", "NaT"], "datetime64[m]")
gaps = t - t[0]
print(
    gaps,
    repr(gaps),
    gaps / np.timedelta64(1, "h"),
    np.isnat(t),
    gaps[1],
    gaps[:2].mean(),
    gaps[:2].sum(),
    gaps[1].astype("m8[s]"),
    gaps[1].item(),
    gaps[1].astype(int),
    np.sort(t[::-1]),
)

#### dates from Python's
import numpy as np

import datetime

a = np.array([datetime.date(2020, 1, 1), datetime.date(1969, 12, 31)], "datetime64[D]")
print(
    repr(
        (
            a,
            np.datetime64(datetime.datetime(2020, 5, 17, 1, 2)),
            a.astype(object),
            a.astype("M8[Y]").astype(int) + 1970,
            np.datetime_as_string(a, unit="M"),
            np.timedelta64(datetime.timedelta(1)),
        )
    )
)

#### working days
import numpy as np

print(
    np.busday_count("2024-01-01", "2024-02-01"),
    np.is_busday(["2024-01-06", "2024-01-08"]),
    np.busday_offset("2024-01-05", [1, 5], holidays=["2024-01-08"]),
    np.busday_offset("2024-01-06", 0, roll="forward"),
    np.busday_count("2024-01", "2024-02", weekmask="Mon"),
)

#### masked arrays
import numpy as np

m = np.ma.masked_array([1, 2, 3, 4], mask=[0, 1, 0, 0])
print(
    m,
    repr(m),
    m.mean(),
    m.sum(),
    m.count(),
    m.filled(0),
    m.compressed(),
    m * 2,
    m[1],
    np.mean(m),
    m.std(),
    m.max(),
    m.tolist(),
)

#### masking by value
import numpy as np

m = np.ma.masked_invalid([[1, np.nan], [3, 4.5]])
print(
    m,
    repr(m),
    m.mean(axis=0),
    np.sqrt(m),
    np.ma.masked_where(np.arange(3) > 1, np.arange(3)),
    repr(np.ma.masked_equal([1, -9], -9)),
    np.ma.median(m),
    np.ma.masked_less([1, 5], 2).mask,
)

#### savetxt and loadtxt
import numpy as np

np.savetxt("t.csv", [[1, 2.5], [3, 4]], delimiter=",", header="a,b", fmt="%.2f")
np.savetxt("u.txt", [1, 2])
print(
    open("t.csv").read(),
    open("u.txt").read(),
    np.loadtxt("t.csv", delimiter=","),
    np.loadtxt("u.txt"),
    np.loadtxt("t.csv", delimiter=",", usecols=1, max_rows=1),
)

#### options of loadtxt
import numpy as np

from io import StringIO

text = "name,x,y\nal,1,2\nbo,3,4\n"
print(
    np.loadtxt(StringIO(text), delimiter=",", skiprows=1, usecols=(1, 2), unpack=True, dtype=int),
    np.loadtxt(StringIO(text), str, delimiter=","),
    np.loadtxt(StringIO(text), "U2,i4,f4", delimiter=",", skiprows=1),
)
try:
    np.loadtxt(StringIO(text), delimiter=",")
except Exception as error:
    print(type(error).__name__, error)
try:
    np.loadtxt(["1 2", "3"])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.loadtxt("absent.txt")
except Exception as error:
    print(type(error).__name__, error)

#### genfromtxt
import numpy as np

from io import StringIO

text = "name,unit price,n\nal,1.5,2\nbeth,,4\n"
print(
    np.genfromtxt(StringIO(text), delimiter=",", skip_header=1),
    np.genfromtxt(StringIO(text), delimiter=",", skip_header=1, usecols=(1, 2), filling_values=0),
)
print(repr(np.genfromtxt(StringIO(text), delimiter=",", names=True, dtype=None, encoding="utf-8")))
try:
    np.genfromtxt(["1,2", "3"], delimiter=",")
except Exception as error:
    print(type(error).__name__, error)

#### npy files
import numpy as np

import hashlib

np.save("a", np.arange(6, dtype="i2").reshape(2, 3))
np.save("s.npy", np.array(["a", "bc"]))
np.save("d.npy", {"k": 1})
print(
    repr(np.load("a.npy")),
    np.load("s.npy"),
    hashlib.md5(open("a.npy", "rb").read()).hexdigest(),
    np.load("d.npy", allow_pickle=True).item(),
)
try:
    np.load("d.npy")
except Exception as error:
    print(type(error).__name__, error)

#### npz files
import numpy as np

np.savez("z", np.eye(2), y=[1, 2])
np.savez_compressed("c.npz", x=np.zeros(99))
with np.load("z.npz") as z:
    print(z.files, z["y"], z["arr_0"], "y" in z, np.load("c.npz")["x"].shape)

#### raw files
import numpy as np

np.arange(4, dtype="f4").tofile("raw")
print(np.fromfile("raw", "f4"), np.fromfile("raw", "f4", 2, offset=4), np.fromstring("1, 2, 3", sep=","))

#### assertions that hold
import numpy as np

np.testing.assert_allclose([1, np.nan], [1 + 1e-9, np.nan])
np.testing.assert_array_equal([[1, 1]], 1)
np.testing.assert_almost_equal(1.00000001, 1)
np.testing.assert_equal({"a": [np.arange(2)]}, {"a": [np.arange(2)]})
with np.testing.assert_raises(ValueError):
    np.ones(2) + np.ones(3)
print("passed")

#### assertions that fail
import numpy as np

try:
    np.testing.assert_allclose([1, 2, 3.0], [1, 2.1, 3], rtol=1e-3)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.testing.assert_array_equal([1, 2], [3, 4])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.testing.assert_array_equal([1, 2], [1, 2, 3])
except Exception as error:
    print(type(error).__name__, error)
try:
    np.testing.assert_array_almost_equal([1.0], [1.1], decimal=2)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.testing.assert_equal(1, 2)
except Exception as error:
    print(type(error).__name__, error)
