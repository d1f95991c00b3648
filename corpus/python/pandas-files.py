#### types of columns
import io
import pandas as pd

d = pd.read_csv(io.StringIO("a,b,c,d,e\n1,1.5,x,True,\n2,,y,False,\n"))
print(d)
print(d.dtypes)
#### a byte order mark and CRLF
import pandas as pd

open("f.csv", "wb").write(b"\xef\xbb\xbfa,b\r\n1,x\r\n\r\n2,y\r\n")
print(pd.read_csv("f.csv").to_dict("list"))
#### semicolons and decimal commas
import io
import pandas as pd

print(pd.read_csv(io.StringIO("a;b\n1.234,5;x\n"), sep=";", decimal=",", thousands="."))
print(pd.read_csv(io.StringIO("a;b\n1;2\n"), sep=None, engine="python"))
#### a title and a footer
import io
import pandas as pd

print(pd.read_csv(io.StringIO("Report\n\na,b\n1,2\nTotal,2\n"), skiprows=2, skipfooter=1, engine="python"))
print(pd.read_csv(io.StringIO("Report\na,b\n1,2\n"), header=1))
#### quotes and line breaks
import io
import pandas as pd

print(pd.read_csv(io.StringIO('a,b\n"x, ""y""","1\n2"\n')).values.tolist())
#### names and chosen columns
import io
import pandas as pd

print(pd.read_csv(io.StringIO("1,2,3\n4,5,6\n"), names=list("abc"), usecols=["a", "c"]))
print(pd.read_csv(io.StringIO("1,2\n"), header=None))
print(pd.read_csv(io.StringIO("a,b\n1,2\n"), header=0, names=["x", "y"]))
#### repeated and empty names
import io
import pandas as pd

print(pd.read_csv(io.StringIO(",a,a\n0,1,2\n")))
print(pd.read_csv(io.StringIO(",a\nx,1\n"), index_col=0))
#### leading zeros
import io
import pandas as pd

print(
    pd.read_csv(io.StringIO("z,n\n007,1\n,2\n"), dtype={"z": str, "n": "Int8"}).pipe(
        lambda d: (d.z.tolist(), str(d.dtypes))
    )
)
#### missing markers
import io
import pandas as pd

print(pd.read_csv(io.StringIO("a,b\nNA,-\nx,3\n"), na_values=["-"]))
print(pd.read_csv(io.StringIO("a\nNA\n\n"), keep_default_na=False).a.tolist())
#### dates
import io
import pandas as pd

print(pd.read_csv(io.StringIO("d,v\n2024-01-05,1\n2024-02-06,2\n"), parse_dates=["d"]).dtypes)
print(pd.read_csv(io.StringIO("d,v\n05/01/2024,1\n"), index_col=0, parse_dates=True, dayfirst=True).index)
#### converters and flags
import io
import pandas as pd

print(
    pd.read_csv(
        io.StringIO("p,f\n$5,yes\n$7,no\n"),
        converters={"p": lambda t: int(t[1:])},
        true_values=["yes"],
        false_values=["no"],
    )
)
#### a long row
import io
import pandas as pd

t = "a,b\n1,2\n3,4,5\n6,7\n"
try:
    pd.read_csv(io.StringIO(t))
except pd.errors.ParserError as e:
    print(e)
print(pd.read_csv(io.StringIO(t), on_bad_lines="skip"))
#### short rows and trailing commas
import io
import pandas as pd

print(pd.read_csv(io.StringIO("a,b,c\n1\n2,3\n")))
print(pd.read_csv(io.StringIO("a,b\n1,2,\n3,4,\n")))
print(pd.read_csv(io.StringIO("a,b\n1,2,\n"), index_col=False))
#### an open quote
import io
import pandas as pd

try:
    pd.read_csv(io.StringIO('a\n"x\n'))
except pd.errors.ParserError as e:
    print(e)
#### an empty file
import io
import pandas as pd

try:
    pd.read_csv(io.StringIO(""))
except pd.errors.EmptyDataError as e:
    print(e)
print(pd.read_csv(io.StringIO("a,b\n")))
#### a file that is not there
import pandas as pd

try:
    pd.read_csv("no.csv")
except FileNotFoundError as e:
    print(e)
#### other encodings
import pandas as pd

open("f.csv", "wb").write("n\ncafé\n".encode("cp1252"))
try:
    pd.read_csv("f.csv")
except UnicodeDecodeError as e:
    print(e.encoding)
print(pd.read_csv("f.csv", encoding="latin1"))
#### UTF-16 with tabs
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.to_csv("f.txt", sep="\t", encoding="utf-16", index=False)
print(pd.read_table("f.txt", encoding="utf-16").equals(people))
#### chunks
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
sales.to_csv("f.csv", index=False)
print([(c.index[0], c.units.sum()) for c in pd.read_csv("f.csv", chunksize=3)])
print(pd.read_csv("f.csv", nrows=2))
#### comments and spaces
import io
import pandas as pd

print(pd.read_csv(io.StringIO("# note\na  b\n1   2 # x\n"), sep="\\s+", comment="#"))
print(pd.read_csv(io.StringIO("a, b\n1, x\n"), skipinitialspace=True).columns)
print(pd.read_csv(io.StringIO("a::b\n1::2\n"), sep="::", engine="python"))
#### huge integers
import io
import pandas as pd

print(pd.read_csv(io.StringIO("a,b\n18446744073709551615,1e3\n")).dtypes)
#### compression
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
for n in ("gz", "bz2", "xz", "zip"):
    people.to_csv(f"f.csv.{n}", index=False)
    print(pd.read_csv(f"f.csv.{n}").equals(people))
#### writing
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
print(people.to_csv())
print(sales.head(2).to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y"))
#### writing with formats
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.to_csv(float_format="%.2f", na_rep="NA", columns=["name", "score"], quoting=2))
print(pd.Series(["a,b", '"']).to_csv(header=False))
#### appending
import pandas as pd

numbers = pd.DataFrame({"units": [3, 7, 1, 5, 7, 2], "price": [2.5, 4, 10.25, 3, 6.5, 8]})
numbers.head(1).to_csv("f.csv", index=False, encoding="utf-8-sig")
numbers.tail(1).to_csv("f.csv", mode="a", header=False, index=False, encoding="utf-8-sig")
print(open("f.csv", "rb").read())
#### headers of two levels
import io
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
t = totals.unstack().to_csv()
print(t)
print(pd.read_csv(io.StringIO(t), header=[0, 1], index_col=0))
#### fixed widths
import io
import pandas as pd

print(pd.read_fwf(io.StringIO("id  name\n1   Al B\n22  Cy\n")))
#### paths
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
import pathlib

people.to_csv(pathlib.Path("f.csv"))
print(pd.read_csv(pathlib.Path("f.csv"), index_col=0).shape)
try:
    people.to_csv("no/f.csv")
except OSError as e:
    print(e)
#### json in each form
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
for o in ("columns", "records", "index", "split", "values"):
    print(people.tail(3).to_json(orient=o))
#### json with dates and indents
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
print(sales.head(1).to_json(orient="records", date_format="iso", indent=2))
print(pd.Series([1 / 3, 1e20, None]).to_json())
#### json lines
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
sales.to_json("f.jsonl", orient="records", lines=True, date_format="iso")
print(pd.read_json("f.jsonl", lines=True).head(2))
#### reading json
import io
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(pd.read_json(io.StringIO('[{"a":1,"b":{"c":2}},{"a":null,"b":"7"}]')))
print(pd.read_json(io.StringIO(people.to_json())).equals(people))
#### a workbook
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
sales.to_excel("f.xlsx", index=False)
d = pd.read_excel("f.xlsx")
print(d.head(2))
print(d.dtypes)
#### several sheets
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
with pd.ExcelWriter("f.xlsx") as w:
    people.to_excel(w, sheet_name="p & q", index=False)
    totals.to_excel(w, sheet_name="m")
print(pd.ExcelFile("f.xlsx").sheet_names)
print(pd.read_excel("f.xlsx", None)["p & q"])
print(pd.read_excel("f.xlsx", "m", index_col=[0, 1]))
#### part of a sheet
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.to_excel("f.xlsx", startrow=2, startcol=1, index=False)
print(pd.read_excel("f.xlsx", skiprows=2, usecols="B:C", nrows=2, dtype={"age": str}))
print(pd.read_excel("f.xlsx").head(3))
#### a sheet with two header rows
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
totals.unstack().to_excel("f.xlsx")
print(pd.read_excel("f.xlsx", header=[0, 1], index_col=0))
#### a missing sheet
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.to_excel("f.xlsx")
try:
    pd.read_excel("f.xlsx", "x")
except ValueError as e:
    print(e)
#### parquet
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
d = sales.assign(
    c=sales.region.astype("category"),
    n=sales.units.astype("Int32"),
    z=sales.date.dt.tz_localize("Asia/Tokyo"),
    f=sales.units > 3,
).set_index("product")
for c in ("snappy", "zstd", "gzip", None):
    d.to_parquet("f.parquet", compression=c)
    print(pd.read_parquet("f.parquet").equals(d))
#### part of a parquet file
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
people.to_parquet("f.parquet")
print(pd.read_parquet("f.parquet", columns=["score", "city"], filters=[("age", ">", 30)]))
#### pickles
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
totals = sales.groupby(["region", "product"])[["units", "price"]].sum()
daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
d = sales.assign(c=sales.region.astype("category"), p=sales.date.dt.to_period("M"))
d.to_pickle("f.pkl.gz")
print(pd.read_pickle("f.pkl.gz").equals(d))
import copy, pickle

print(pickle.loads(pickle.dumps(totals)).equals(copy.deepcopy(totals)))
print(pickle.loads(pickle.dumps(daily)).index.freq)
#### a database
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
import sqlite3

db = sqlite3.connect(":memory:")
print(sales.to_sql("s", db, index=False))
print(people.to_sql("p", db))
print(pd.read_sql("select region, sum(units) n from s where price > ? group by 1", db, params=(3,)))
print(pd.read_sql_query("select * from p", db, index_col="index"))
#### replacing a table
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
import sqlite3

db = sqlite3.connect("f.db")
print(sales.to_sql("s", db))
try:
    sales.to_sql("s", db)
except ValueError as e:
    print(e)
print(sales.head(2).to_sql("s", db, if_exists="replace", index=False))
print(pd.read_sql("select * from s", db, parse_dates=["date"]).dtypes)
print(db.execute("select sql from sqlite_master").fetchone()[0])
