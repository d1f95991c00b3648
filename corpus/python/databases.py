#### rows, parameters and types
import sqlite3

db = sqlite3.connect(":memory:")
db.execute("create table t(id integer primary key, name text, score real, data blob)")
rows = [("Ann", 1.5, b"\0\1"), ("Zoë", 2, None), (None, None, b"")]
cursor = db.executemany("insert into t(name, score, data) values (?, ?, ?)", rows)
print(cursor.rowcount, db.in_transaction, db.total_changes)
cursor = db.execute("insert into t(name) values (:name) returning id", {"name": "Bo"})
print(cursor.fetchall(), cursor.lastrowid)
cursor = db.execute("select id, name as who, score * 2, typeof(data), count(*) over () from t order by 2 desc")
print([column[0] for column in cursor.description], cursor.fetchone(), cursor.fetchmany(2), list(cursor))
db.row_factory = sqlite3.Row
row = db.execute("select * from t where id = ?", (1,)).fetchone()
print(row["NAME"], row.keys(), dict(row), row[1:])
print(db.execute("update t set score = 0 where score is null").rowcount)
db.close()
#### transactions last only when they are committed
import os, sqlite3

db = sqlite3.connect("a.db")
db.execute("create table t(a unique)")
with db:
    db.execute("insert into t values (1)")
try:
    with db:
        db.execute("insert into t values (2)")
        db.execute("insert into t values (1)")
except sqlite3.IntegrityError as error:
    print(error, error.sqlite_errorname)
db.execute("insert into t values (3)")
other = sqlite3.connect("a.db", timeout=0)
print(other.execute("select * from t").fetchall())
try:
    other.execute("insert into t values (4)")
except sqlite3.OperationalError as error:
    print(error)
other.rollback()
db.commit()
db.execute("insert into t values (5)")
db.close()
print(other.execute("select * from t").fetchall(), os.listdir())
other.close()
#### errors of statements
import sqlite3

db = sqlite3.connect(":memory:")
db.executescript("create table t(a not null check (a > 0)); create view v as select * from t")
for sql, values in [
    ("select * from nope", ()),
    ("select b from t", ()),
    ("selec 1", ()),
    ("select nope(1)", ()),
    ("create table t(a)", ()),
    ("insert into t values (null)", ()),
    ("insert into t values (0)", ()),
    ("insert into t values (1, 2)", ()),
    ("select ?", ()),
    ("select ?", ([],)),
    ("select ?", (2**63,)),
    ("select 1; select 2", ()),
]:
    try:
        db.execute(sql, values)
    except (sqlite3.Error, OverflowError) as error:
        print(type(error).__name__, error)
db.close()
#### functions, aggregates, collations and converters
import json, sqlite3

sqlite3.register_adapter(dict, json.dumps)
sqlite3.register_converter("json", json.loads)
db = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES)


class Product:
    value = 1

    def step(self, n):
        self.value *= n

    def finalize(self):
        return self.value


db.create_function("twice", 1, lambda n: n * 2, deterministic=True)
db.create_aggregate("product", 1, Product)
db.create_collation("short", lambda a, b: len(a) - len(b))
db.execute("create table t(word, n, extra json)")
db.executemany("insert into t values (?, ?, ?)", [("three", 3, {"a": 1}), ("a", 4, {}), ("a", 5, None)])
print(db.execute("select word, product(twice(n)) from t group by word order by word collate short").fetchall())
print(db.execute("select extra from t").fetchall())
db.close()
#### copies of a database
import sqlite3

db = sqlite3.connect(":memory:")
db.executescript("create table t(id integer primary key autoincrement, a); insert into t(a) values ('it''s'), (x'ff')")
db.execute("create index by_a on t(a)")
print(*db.iterdump(), sep="\n")
copy = sqlite3.connect("copy.db")
db.backup(copy)
copy.close()
db.deserialize(open("copy.db", "rb").read())
print(db.execute("select * from t").fetchall(), db.execute("pragma integrity_check").fetchall())
db.close()
#### reading a database changes no byte
import os, sqlite3
from contextlib import closing

with closing(sqlite3.connect("a.db")) as db:
    db.executescript("create table t(a); insert into t values (1)")
before = open("a.db", "rb").read(), os.stat("a.db").st_mtime_ns
with closing(sqlite3.connect("a.db")) as db:
    print(db.execute("select * from t").fetchall(), os.listdir())
print(before == (open("a.db", "rb").read(), os.stat("a.db").st_mtime_ns))
#### dbm and shelve
import dbm.sqlite3, shelve

with dbm.sqlite3.open("keys", "c") as keys:
    keys["a"], keys[b"b"] = "1", b"2"
    del keys["a"]
with dbm.sqlite3.open("keys") as keys:
    print(dict(keys.items()))
with shelve.open("shelf") as shelf:
    shelf["point"] = {"x": (1, 2)}
with shelve.open("shelf") as shelf:
    print(dict(shelf), dbm.whichdb("shelf"))
#### an error keeps the transaction
import sqlite3

for sql in [
    "select fail(a) from t",
    "select json('{' || a) from t",
    "insert into t values (fail(1), 1)",
    "insert into t values (7, 7), (1, 1)",
    "update t set b = json(iif(a = 2, '{', 5))",
    "delete from t where a = 1 or fail(a)",
]:
    db = sqlite3.connect(":memory:")
    db.create_function("fail", 1, lambda a: 1 / 0)
    db.execute("create table t(a, b, unique (a, b))")
    db.execute("insert into t values (1, 1), (2, 2)")
    try:
        db.execute(sql).fetchall()
    except sqlite3.Error as error:
        print(error, db.in_transaction, db.execute("select * from t").fetchall())
    db.close()
#### a progress handler that removes itself
import sqlite3

db = sqlite3.connect(":memory:")
db.execute("create table t(a)")
db.set_progress_handler(lambda: db.set_progress_handler(None, 1) or True, 1)
for _ in range(2):
    try:
        print(db.execute("select * from t").fetchall())
    except sqlite3.Error as error:
        print(error)
db.close()
#### a window function of the user's
import sqlite3


class Joined:
    def __init__(self):
        self.parts = []

    def step(self, part):
        self.parts.append(part)

    def inverse(self, part):
        self.parts.remove(part)

    def value(self):
        return "".join(self.parts)

    finalize = value


db = sqlite3.connect(":memory:")
db.create_window_function("joined", 1, Joined)
db.execute("create table t(g, x)")
db.executemany("insert into t values (?, ?)", zip("11122", "abcde", strict=True))
for frame in "", "order by x", "order by x rows between 1 preceding and 1 following", "partition by g order by x":
    print(db.execute(f"select joined(x) over ({frame}) from t").fetchall())
print(db.execute("select joined(x) from t group by g").fetchall())
db.close()
#### an authorizer sees through views and triggers
import sqlite3

db = sqlite3.connect(":memory:", isolation_level=None)
db.executescript("""
    create table Users(id integer primary key, name, secret); create table log(line); create table open(a);
    create view everything as select * from Users;
    create trigger noted after delete on open begin insert into log values (1); end;
""")


def authorize(action, first, second, database, source):
    is_refused = (action, first, second) == (sqlite3.SQLITE_READ, "Users", "secret") or first == "log"
    is_refused |= action in (sqlite3.SQLITE_DROP_TABLE, sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_PRAGMA) or second == "hex"
    return sqlite3.SQLITE_DENY if is_refused else sqlite3.SQLITE_OK


db.set_authorizer(authorize)
for sql in [
    "select name from users",
    "select * from users",
    "select name from everything",
    "select name from users order by secret",
    "select (select max(secret) from users)",
    "select 1 from users where exists (select 1 from open where a = secret)",
    "with c as (select secret s from users) select s from c",
    "insert into open select secret from users",
    "update users set name = secret",
    "delete from users returning secret",
    "delete from users returning *",
    "insert into users values (1, 2, 3) on conflict do update set name = secret",
    "create table copy as select secret from users",
    "select count(*) from log",
    "delete from open",
    "insert into open values (1)",
    "select hex(1)",
    "drop table open",
    "attach ':memory:' as other",
    "pragma table_info(users)",
]:
    try:
        db.execute(sql)
        print("allowed:", sql)
    except sqlite3.DatabaseError:
        print("refused:", sql)
db.close()
#### a library can ask which parts were compiled in
import sqlite3

db = sqlite3.connect(":memory:")
for option in "ENABLE_MATH_FUNCTIONS", "SQLITE_THREADSAFE", "NOTHING":
    print(db.execute("select sqlite_compileoption_used(?), ceil(1.5)", (option,)).fetchone())
db.close()
#### a long list of rows is inserted as if one by one, up to the first that fails
import sqlite3

TABLES = [
    "t(a integer primary key, b)",
    "t(a unique, b)",
    "t(a, b not null)",
    "t(a, b check (b != 'bad'))",
    "t(a integer, b text) strict",
    "t(a, b)",
    "t(a integer primary key autoincrement, b)",
    "t(a unique on conflict fail, b)",
    "t(a unique on conflict rollback, b)",
    "t(a integer primary key, b references t(a))",
]
BAD_ROWS = [None, (7, None), ("text", "bad"), (5000, object()), (5000,), (5000, 703)]
for table in TABLES:
    for verb in ["insert", "insert or ignore"] + ["replace"] * ("references" not in table):
        results = []
        for bad in BAD_ROWS:
            db = sqlite3.connect(":memory:")
            db.execute("pragma foreign_keys = on")
            db.execute(f"create table {table}")
            rows = [(n, "0") for n in range(1000)]
            if bad:
                rows[700] = bad
            try:
                outcome = db.executemany(f"{verb} into t values (?, ?)", rows).rowcount
            except sqlite3.Error as error:
                outcome = type(error).__name__[:4]
            results.append((outcome, *db.execute("select count(*), last_insert_rowid() from t").fetchone()))
            if not bad:
                results.append((db.total_changes, *db.execute("select changes()").fetchone()))
            db.close()
        print(table, verb, *results)
db = sqlite3.connect(":memory:")
db.execute("create table t(a, b, c default (random()))")
db.execute("create table u(a, b)")
for table in "tu":
    db.executemany(f"insert into {table}(a, b) values (:y, :x)", [{"x": n, "y": -n} for n in range(1000)])
print(db.execute("select sum(a), sum(b), count(distinct c) from t").fetchall())
print(db.execute("select sum(a), sum(b), count(*) from u where rowid = b + 1").fetchall())
db.close()
#### a dump has names with a single quote
import sqlite3

db = sqlite3.connect(":memory:")
db.executescript("""create table "a'b"("c'd", e); insert into "a'b" values (1, 'it''s')""")
print(*db.iterdump(), sep="\n")
db.close()
