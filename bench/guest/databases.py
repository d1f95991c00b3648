"""Times everyday work on a database of so many rows, and prints each job's seconds and result."""

import json
import sqlite3
import sys
import time
from collections.abc import Callable

count = int(sys.argv[1])
customers = [(n, f"customer {n}", f"city {n * 7 % 97}") for n in range(count // 10)]
orders = [(n, n * 7919 % len(customers), n * 37 % 9001 / 4, f"2024-{n % 12 + 1:02}-01") for n in range(count)]
db = sqlite3.connect("shop.db")
db.executescript("""
    create table customers(id integer primary key, name text, city text);
    create table orders(id integer primary key, customer integer, total real, day text);
""")


def insert() -> int:
    with db:
        db.executemany("insert into customers values (?, ?, ?)", customers)
        return db.executemany("insert into orders values (?, ?, ?, ?)", orders).rowcount


def query(sql: str) -> Callable[[], object]:
    def run() -> object:
        with db:
            rows = db.execute(sql).fetchall()
        return len(rows), rows[:1], rows[-1:]

    return run


def look_up() -> int:
    keys = range(0, count, 10)
    return sum(db.execute("select customer from orders where id = ?", (key,)).fetchone()[0] for key in keys)


JOBS = {
    "bulk insert": insert,
    "fetch all": query("select * from orders"),
    "filter and sum": query("select count(*), sum(total) from orders where total > 1000"),
    "group by a text": query("select day, count(*), avg(total) from orders group by day"),
    "group by many keys": query("select customer, sum(total) from orders group by customer"),
    "join": query("select count(name) from orders join customers on customers.id = customer where total < 2000"),
    "join and group": query("select city, sum(total) from orders o join customers c on c.id = customer group by 1"),
    "sort": query("select id from orders order by total, id"),
    "look-ups by key": look_up,
    "make an index": query("create index by_customer on orders(customer)"),
    "update": query("update orders set total = total + 1"),
}
results = {}
for name, job in JOBS.items():
    start = time.perf_counter()
    result = job()
    results[name] = time.perf_counter() - start, repr(result)
db.close()
print(json.dumps(results))
