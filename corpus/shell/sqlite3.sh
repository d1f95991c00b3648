#### sqlite3 modes
sqlite3 a.db "create table t(id integer primary key, name text, score real, data blob); insert into t values (1,'Ann Lee',1.5,null),(2,'Bo \"B\"',20,null),(3,null,-0.125,null)"
for mode in list csv json line markdown table box column html quote; do sqlite3 -header -$mode a.db 'select id, name, score from t'; done
printf '.mode insert other\nselect * from t;\n.mode column\n.width 4 -9\nselect id, name from t;\n.mode tabs\n.nullvalue NULL\nselect * from t;\n' | sqlite3 a.db
ls
#### sqlite3 schema, tables and dump
sqlite3 a.db <<'SQL'
CREATE TABLE Users (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  email TEXT NOT NULL UNIQUE, -- a comment
  age int DEFAULT 3 CHECK (age > 0)
);
create table "order items"(user integer references Users(id), note text);
CREATE INDEX ByAge ON Users (age);
create view adults as select email from Users where age >= 18;
create trigger counted after insert on Users begin insert into "order items" values (new.id, 'it''s
new'); end;
insert into Users(email, age) values ('a@example.com', 30), ('b@example.com', 4);
.tables
.indexes
.schema
.dump
select type, name, tbl_name from sqlite_master;
SQL
sqlite3 a.db .dump | sqlite3 b.db; sqlite3 b.db 'select * from adults; pragma integrity_check'
#### sqlite3 import and output
printf '\xef\xbb\xbfname,qty\r\n"a, b",2\r\nc,3\r\nshort\r\n' > in.csv
sqlite3 a.db '.import --csv in.csv t' '.schema t' 'select sum(qty), count(*) from t' '.mode csv' '.headers on' '.once out.csv' 'select * from t'
printf '.once one\nselect 1;\nselect 2;\n' | sqlite3; cat one
cat -A out.csv
#### sqlite3 errors
sqlite3 a.db 'create table t(a unique not null)' 'insert into t values (1)'
for sql in 'select * from nope' 'selec 1' 'insert into t values (1)' 'insert into t values (null)' 'select b from t'; do sqlite3 a.db "$sql" 2>&1 | head -1; echo "${PIPESTATUS[0]}"; done
printf 'select 1;\nselect * from nope;\nselect 2;\n' | sqlite3 a.db 2>&1; echo $?
printf 'select 1;\nselect * from nope;\nselect 2;\n' | sqlite3 -bail a.db 2>&1; echo $?
echo 'this is not a database, though it is long enough to have the header of one.............................' > b.db; sqlite3 b.db 'select * from sqlite_master' 2>&1
sqlite3 -readonly a.db 'insert into t values (2)' 2>&1
#### sqlite3 transactions
sqlite3 a.db 'create table t(a); begin; insert into t values (1); savepoint s; insert into t values (2); rollback to s; insert into t values (3); commit; begin; insert into t values (4)'
sqlite3 a.db 'select group_concat(a) from t' 'begin' 'create table u(b)' 'rollback' .tables; ls
#### sqlite3 attach, vacuum and backup
sqlite3 a.db "create table t(id integer primary key autoincrement, a); insert into t(a) select hex(zeroblob(200)) from generate_series(1, 500); create index i on t(a); delete from t where id > 2; pragma user_version = 7"
before=$(stat -c %s a.db); sqlite3 a.db vacuum; [ "$(stat -c %s a.db)" -lt "$before" ] && echo smaller
sqlite3 a.db "insert into t(a) values ('x')" "vacuum into 'b.db'" '.backup c.db' "attach 'd.db' as d" 'create table d.u as select id from t' 'pragma user_version'
sqlite3 :memory: "attach 'b.db' as b; attach 'c.db' as c; attach 'd.db' as d; select max(id) from b.t; select count(*) from c.t; select sum(id) from u"; ls
#### sqlite3 foreign keys and pragmas
sqlite3 a.db 'create table p(id integer primary key); create table c(p references p(id) on delete cascade); insert into c values (5)' 'pragma foreign_key_check' 'pragma table_info(c)' 'pragma foreign_keys = on' 'insert into p values (1); insert into c values (1); delete from p; select * from c' 'pragma journal_mode' 'pragma journal_mode = wal' 'insert into p values (2)' 'pragma page_size'
sqlite3 a.db 'pragma journal_mode' 'select * from p'; ls
#### sqlite3 queries
sqlite3 <<'SQL' 2>&1
create table s(day text, shop text, n int); insert into s values ('2024-01-01','a',1),('2024-01-02','a',4),('2024-02-01','b',2),('2024-02-03','b',8),('2024-02-04','a',3);
select shop, sum(n), avg(n), total(n) from s group by 1 having count(*) > 1 order by 2 desc;
select day, sum(n) over (partition by shop order by day), avg(n) over (order by day rows between 1 preceding and current row), rank() over (order by n) from s order by day;
with recursive c(x) as (select 1 union all select x * 2 from c where x < 50) select group_concat(x, '-') from c;
select strftime('%Y-%m', day) m, json_group_array(n) from s group by m;
select * from s where n in (select 1 union select 8) order by (select count(*) from s t where t.n > s.n);
select key, value from json_each('{"a":1,"b":[2]}'); select 1e20, 0.1 + 0.2, 7 / 2, printf('%05.1f', 2.56), '{"a":3}' ->> 'a';
create table k(a primary key, b); insert into k values (1, 1) on conflict(a) do update set b = b + 1 returning *; insert into k values (1, 1) on conflict(a) do update set b = b + 1 returning *;
create temp table tt as select * from s; update tt set n = n + k.b from k where k.a = tt.n; select sum(n) from tt;
alter table k add column c default 'x'; alter table k rename column b to d; alter table k rename to j; select a, d, c from j;
SQL
#### sqlite3 names keep their case
sqlite3 a.db <<'SQL'
create table Users(id integer primary key autoincrement, Email unique); create table Log(n);
create unique index if not exists main.ByMail on users(Email); create view Mails as select Email from USERS;
create trigger Noted after insert on Users begin insert into log values (new.id); end;
insert into users(email) values ('a'), ('b'); delete from users where id = 2;
SQL
all='select type, name, tbl_name from sqlite_master; select * from sqlite_sequence; pragma integrity_check'
sqlite3 a.db "insert into USERS(email) values ('c'); select * from log; $all"
sqlite3 a.db "select name from pragma_index_list('users') order by 1"
sqlite3 a.db "drop index bymail; drop view mails; drop trigger noted; alter table users rename to People; $all"
sqlite3 a.db "insert into people(email) values ('d'); alter table PEOPLE add Age; alter table people rename email to Mail; $all"
sqlite3 -header a.db "select id, Mail, Age from people; drop table PEOPLE; $all"
