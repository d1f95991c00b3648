#### parsing usual spellings
import pandas as pd

print(
    [
        pd.to_datetime(t)
        for t in (
            "2024-03-05",
            "03/05/2024",
            "5 March 2024",
            "Mar 5, 2024 2:30 PM",
            "20240305",
            "2024-03-05T10:00:00Z",
            "Tue, 05 Mar 2024 10:00:00 +0100",
        )
    ]
)
#### day first
import pandas as pd

print(pd.to_datetime(pd.Series(["05/03/2024", "31/12/2024"]), dayfirst=True))
print(pd.to_datetime("5.3.24", format="%d.%m.%y"))
#### bad dates become gaps
import pandas as pd

print(pd.to_datetime(pd.Series(["2024-01-31", "2024-02-30", "soon", None]), errors="coerce"))
#### a second spelling is an error
import pandas as pd

try:
    pd.to_datetime(["2024-01-31", "02/03/2024"])
except ValueError as e:
    print(str(e)[:60])
print(pd.to_datetime(["2024-01-31", "02/03/2024"], format="mixed"))
#### from numbers
import pandas as pd

print(pd.to_datetime([1700000000], unit="s"))
print(pd.to_datetime(pd.Series([45000]), unit="D", origin="1899-12-30"))
print(pd.to_datetime(pd.Series([20240105]), format="%Y%m%d"))
#### from parts
import pandas as pd

print(pd.to_datetime(pd.DataFrame({"year": [2024], "month": [2], "day": [29], "hour": [6]})))
#### fields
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
d = sales.date.head(3).dt
print(
    pd.DataFrame(
        {
            "y": d.year,
            "q": d.quarter,
            "w": d.dayofweek,
            "n": d.day_name(),
            "m": d.month_name(),
            "e": d.is_month_end,
            "i": d.isocalendar().week,
        }
    )
)
#### formats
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
print(sales.date.head(2).dt.strftime("%d %b %Y"))
print(sales.date.head(2).dt.date)
print(sales.date.head(2).astype(str))
print(f"{sales.date[0]:%B}")
#### differences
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
g = sales.date - sales.date.min()
print(g.tail(2))
print(g.dt.days.tolist())
print(g.mean())
print((g / pd.Timedelta(weeks=1)).round(1).tolist())
print(g.dt.total_seconds().max())
#### offsets
import pandas as pd

t = pd.Timestamp("2024-01-31 10:00")
print(
    [
        t + pd.DateOffset(months=1),
        t + pd.offsets.MonthEnd(0),
        t - pd.offsets.MonthBegin(),
        t + pd.offsets.BDay(3),
        t + pd.offsets.QuarterEnd(),
        t + pd.offsets.Week(weekday=0),
    ]
)
#### offsets on a column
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
print(sales.date.head(3) + pd.DateOffset(years=1, days=2))
print(sales.date.head(3) + pd.offsets.MonthEnd())
#### ranges
import pandas as pd

print(pd.date_range("2024-01-01", periods=3, freq="W"))
print(pd.date_range("2024", "2025", freq="QS"))
print(pd.bdate_range("2024-03-01", periods=3))
print(pd.date_range("2024", periods=2, freq="90min"))
#### retired names of frequencies
import pandas as pd

for f in ("M", "H"):
    try:
        pd.date_range("2024", periods=2, freq=f)
    except ValueError as e:
        print(e)
#### downsampling
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(daily.resample("ME").mean())
print(daily.resample("W").agg(["sum", "size"]).head(3))
print(daily.resample("10D").ohlc())
#### resampling a column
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
print(sales.resample("MS", on="date").agg({"units": "sum", "price": "mean"}))
print(sales.resample("QE", on="date").size())
#### the edges of bins
import pandas as pd

h = pd.Series(range(6), pd.date_range("2024-01-01 00:20", periods=6, freq="25min"))
print(h.resample("h", closed="right", label="right").sum())
print(h.resample("h", origin="start").sum())
#### upsampling
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
s = daily.head(2)
print(s.resample("8h").ffill())
print(s.resample("12h").interpolate())
print(s.asfreq("12h"))
#### filling missing days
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
print(sales.set_index("date").units.head(2).reindex(pd.date_range("2024-01-05", periods=3), fill_value=0))
#### zones
import pandas as pd

z = (
    pd.Series(pd.to_datetime(["2024-03-31 00:30", "2024-03-31 12:00"]))
    .dt.tz_localize("UTC")
    .dt.tz_convert("Europe/Berlin")
)
print(z)
print(z.dt.hour.tolist())
print(z.dt.tz_localize(None))
print(z[1])
#### a skipped and a repeated hour
import pandas as pd

i = pd.to_datetime(["2024-03-10 02:30", "2024-11-03 01:30"])
print(i.tz_localize("America/New_York", nonexistent="shift_forward", ambiguous="NaT"))
#### days across a change of clock
import pandas as pd

print(pd.Series(1, pd.date_range("2024-03-30", periods=72, freq="h", tz="Europe/London")).resample("D").sum())
#### mixed offsets
import pandas as pd

print(pd.to_datetime(["2024-01-01T00:00+01:00", "2024-06-01T00:00+02:00"], utc=True))
#### naive and aware do not compare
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
    sales.date > pd.Timestamp("2024", tz="UTC")
except TypeError as e:
    print(e)
#### periods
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
p = sales.date.dt.to_period("Q")
print(p.unique())
print(p[0] + 1)
print(p.dt.start_time[0])
print(sales.date.dt.to_period("W")[0])
print(p.astype(str)[0])
#### a period index
import pandas as pd

s = pd.Series(range(4), pd.period_range("2023-11", periods=4, freq="M"))
print(s)
print(s["2024"])
print(s.to_timestamp())
print(s.groupby(s.index.year).sum())
#### months between periods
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
m = sales.date.dt.to_period("M")
print((m - m.min()).apply(lambda o: o.n).tolist())
print((m.astype(int) - m.astype(int).min()).tolist())
#### rounding times
import pandas as pd

t = pd.Series(pd.to_datetime(["2024-01-01 10:29:31"]))
print(t.dt.round("min"))
print(t.dt.floor("h"))
print(t.dt.normalize())
print(t.dt.time)
#### durations
import pandas as pd

d = pd.to_timedelta(["1 days 02:00:00", "45min", "00:00:01.5", None])
print(d)
print(pd.Series(d).describe())
print(pd.Timedelta(hours=-1))
print(pd.Timedelta("2h") * 1.5)
#### comparing with strings and dates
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
import datetime

print((sales.date >= "2024-03").sum())
print(sales.date.between("2024-01-10", "2024-02-10").sum())
print((sales.date.dt.date == datetime.date(2024, 1, 5)).sum())
print((sales.date < datetime.datetime(2024, 2, 1)).sum())
#### shifting labels
import numpy as np
import pandas as pd

daily = pd.Series(np.arange(40) * 7 % 11, pd.date_range("2024-01-15", periods=40), name="v")
print(daily.head(2).shift(1, freq="MS"))
print(daily.index.freq)
print(pd.infer_freq(pd.to_datetime(["2024-01-31", "2024-02-29", "2024-03-31"])))
#### timestamps
import pandas as pd

t = pd.Timestamp(2024, 2, 29, 13, 5)
print(t)
print(t.isoformat())
print(t.timestamp())
print(t.replace(year=2028).day_name())
print(t.to_pydatetime())
print(t - pd.Timestamp("2024"))
print(t.to_period("M").days_in_month)
#### gaps among times
import pandas as pd

s = pd.Series([pd.Timestamp("2024"), None])
print(s)
print(s.dt.year)
print(s.max())
print(s.fillna(pd.Timestamp("2000")))
print(s - s)
#### holidays
import pandas as pd

from pandas.tseries.holiday import USFederalHolidayCalendar as C

print(C().holidays("2024", "2024-07-31"))
print(pd.Timestamp("2024-07-03") + pd.offsets.CustomBusinessDay(calendar=C()))
#### intervals
import pandas as pd

i = pd.interval_range(0, 3)
print(i.get_loc(1.5) == 1)
print(i.mid)
print(2 in i[1])
print(pd.Series([1, 2, 3], i).loc[2.5])
