#### imports from the folder
import importlib, os, sys, zipfile

os.makedirs("pkg/sub")
open("pkg/__init__.py", "w").write("from .sub import leaf")
open("pkg/sub/leaf.py", "wb").write(b"\xef\xbb\xbfvalue = 1\r\n")
open("colorsys.py", "w").write("mine = True")
with zipfile.ZipFile("lib.zip", "w") as archive:
    archive.writestr("zipped.py", "value = 2")
sys.path.append("lib.zip")
sys.dont_write_bytecode = True
importlib.invalidate_caches()
import colorsys, pkg, zipped

print(pkg.leaf.value, os.path.relpath(pkg.leaf.__file__), zipped.value, colorsys.mine)
open("pkg/sub/leaf.py", "w").write("def f():\n    return 3\n")
import inspect, pkgutil

print(inspect.getsource(importlib.reload(pkg.leaf).f), [m.name for m in pkgutil.iter_modules(["pkg/sub"])])

#### subprocess
import os, subprocess
from subprocess import PIPE, Popen, run

done = run("echo out; echo err >&2; exit 3", shell=True, capture_output=True, text=True)
print(done.returncode, done.stdout, done.stderr)
print(run(["cat"], input=b"x" * 500_000, stdout=PIPE).stdout.count(b"x"))
first = Popen(["printf", "b\\na\\n"], stdout=PIPE)
print(subprocess.check_output(["sort"], stdin=first.stdout), first.wait())
os.mkdir("d")
print(run("echo $N ${PWD##*/}", shell=True, cwd="d", env={"N": "7"}, stdout=PIPE, stderr=subprocess.STDOUT).stdout)
print(os.popen("echo popen").read(), os.system("exit 2"), subprocess.getstatusoutput("echo a; false"))
with open("f", "w") as f:
    run(["echo", "to a file"], stdout=f)
print(open("f").read())

#### subprocess failures
import subprocess

for call in [
    lambda: subprocess.run(["no-such-program"]),
    lambda: subprocess.run(["false"], check=True),
    lambda: subprocess.run(["sleep", "9"], timeout=0.05),
    lambda: subprocess.run(["true"], cwd="missing"),
]:
    try:
        call()
    except Exception as error:
        print(type(error).__name__)
child = subprocess.Popen(["sleep", "9"])
print(child.poll())
child.terminate()
print(child.wait())

#### threads
import concurrent.futures, queue, threading, time

with concurrent.futures.ThreadPoolExecutor(4) as pool:
    print(list(pool.map(abs, range(-3, 1))))
items, lock = queue.Queue(), threading.Lock()
print(lock.acquire(), lock.acquire(timeout=0.02), lock.acquire(False), threading.Event().wait(0.01))
threading.Thread(target=lambda: (time.sleep(0.05), print("after the main thread", items.get()))).start()
items.put(1)

#### asyncio
import asyncio


async def after(delay, word):
    await asyncio.sleep(delay)
    return word


async def main():
    print(await asyncio.gather(after(0.02, "a"), after(0.01, "b"), asyncio.to_thread(len, "abc")))
    try:
        await asyncio.wait_for(after(9, "late"), 0.01)
    except TimeoutError:
        print("timed out")


asyncio.run(main())

#### leaving
import atexit, sys

atexit.register(print, "at exit")
try:
    sys.exit("a message")
finally:
    print("finally")

#### an uncaught exception
print("before")
raise KeyError(1)

#### argparse and unittest
import argparse, io, unittest

parser = argparse.ArgumentParser(prog="p")
parser.add_argument("-n", type=int)
print(parser.parse_args(["-n", "2"]), parser.format_usage())


class Case(unittest.TestCase):
    def test_fails(self):
        self.assertEqual(1, 2)


result = unittest.TextTestRunner(io.StringIO()).run(unittest.defaultTestLoader.loadTestsFromTestCase(Case))
print(result.testsRun, len(result.failures))

#### time and identity
import datetime, getpass, os, platform, secrets, time, uuid

print(time.strftime("%Y %Z", time.localtime(0)), datetime.datetime.fromtimestamp(86400))
print(len(str(uuid.uuid4())), len(secrets.token_hex(4)), bool(getpass.getuser()), platform.system(), os.name, os.sep)


#### time zones
import datetime, zoneinfo

print(datetime.datetime(2024, 7, 1, tzinfo=datetime.UTC).astimezone(zoneinfo.ZoneInfo("Europe/Oslo")))
print("Asia/Tokyo" in zoneinfo.available_timezones())
for key in "Mars/Olympus", "europe/oslo":
    try:
        zoneinfo.ZoneInfo(key)
    except zoneinfo.ZoneInfoNotFoundError as error:
        print(error)

#### a pool of threads from multiprocessing
import multiprocessing, multiprocessing.pool

with multiprocessing.pool.ThreadPool(2) as pool:
    print(pool.map(abs, [-1, -2]))
with multiprocessing.RLock() as taken:
    print(taken)

#### subprocesses in asyncio
import asyncio


async def main():
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_shell("wc -c; exit 3", stdin=pipe, stdout=pipe)
    print(await child.communicate(b"x" * 300_000), child.returncode)


asyncio.run(main())

#### descriptors that do not block
import os

reader, writer = os.pipe()
os.set_blocking(reader, False)
print(os.get_blocking(reader), open(reader, "rb", buffering=0, closefd=False).read(1))
os.write(writer, b"a")
print(os.read(reader, 9))

#### the rest of the library
import codecs, decimal, doctest, email, fractions, hashlib, hmac, html, pickle, ssl, statistics, struct, unicodedata

print(decimal.Decimal(1) / 7, fractions.Fraction(3, 6), statistics.stdev([1, 2, 4]), struct.pack(">H", 1))
print(hmac.new(b"k", b"m", "sha256").hexdigest(), hashlib.pbkdf2_hmac("sha1", b"p", b"s", 2).hex())
print([codecs.encode("日本", name) for name in ("shift_jis", "gbk", "big5", "euc_kr")], unicodedata.name("é"))
print(email.message_from_string("To: a\n\nb")["to"], html.unescape("&eacute;"), pickle.loads(pickle.dumps(1j)))
print(doctest.run_docstring_examples(">>> 1 + 1\n2", {}), ssl.create_default_context().check_hostname)

#### the user and group databases
import grp, os, pwd

print(pwd.getpwuid(0).pw_name, grp.getgrnam("root").gr_gid, pwd.getpwuid(os.getuid()).pw_uid == os.getuid())


#### a descriptor with only __set__ still runs once the code is warm
class Integer:
    def __set__(self, instance, value):
        instance.__dict__["x"] = int(value)


class Base:
    x = Integer()


class Point(Base):
    def __init__(self):
        self.x = "1"


print({Point().x for _ in range(100)})


#### decimal agrees with CPython's in value, exponent and flags
import decimal
import hashlib
import operator
import random
from decimal import Decimal

chance, digest = random.Random(1), hashlib.sha256()
modes = "05UP CEILING DOWN FLOOR HALF_DOWN HALF_EVEN HALF_UP UP".split()
operations = [getattr(operator, name) for name in "add sub mul truediv eq lt le gt ge".split()] + [Decimal.quantize]


def number():
    digits = "".join(chance.choices(chance.choice(["0", "05", "09", "0123456789"]), k=chance.choice([1, 2, 5, 30])))
    point = chance.randint(0, len(digits))
    return Decimal(chance.choice("+-") + digits[:point] + "." + digits[point:] + chance.choice(["", "", "", "e7"]))


for _ in range(4000):
    limit = chance.choice([999999, 999999, 12])
    context = decimal.Context(chance.choice([1, 3, 28]), "ROUND_" + chance.choice(modes), -limit, limit, traps=[])
    context.traps[decimal.Inexact] = chance.random() < 0.1
    decimal.setcontext(context)
    operation, a, b = chance.choice(operations), number(), chance.choice([number(), number(), chance.randint(-9, 9)])
    try:
        result = operation(a, b) if operation is Decimal.quantize or chance.random() < 0.5 else operation(b, a)
        digest.update(f"{result!r} {sorted(flag.__name__ for flag, on in context.flags.items() if on)}".encode())
    except decimal.Inexact:
        digest.update(b"trapped")
print(digest.hexdigest())
decimal.setcontext(decimal.Context())
print(Decimal("2.675").quantize(Decimal("0.01"), rounding="ROUND_HALF_UP"), Decimal(1) / 3, Decimal(" 1_0 "), Decimal())
print(Decimal("NaN") == 1, Decimal(1) == 1.0, type(type("Money", (Decimal,), {})("1")).__name__, hash(Decimal("2.0")))


#### csv with special characters beyond ASCII
import csv
import io

print(list(csv.reader(["þa,bþ,c\x02", "þþþþ,d"], quotechar="þ")))
print(list(csv.DictReader(["a→b", "1→é\x01"], delimiter="→")))
csv.register_dialect("section", delimiter="§")
text = io.StringIO()
csv.writer(text, "section").writerows([["a§b", 1.5, None], ("c,d", ["§"], "\x01")])
print(repr(text.getvalue()))
rows = csv.reader(io.StringIO(text.getvalue()), dialect="section")
print(list(rows), rows.line_num)


#### the version has three numbers
import platform

print([part.isdigit() for part in platform.python_version_tuple()])
#### ulimit-holds-for-python
import os, subprocess


def limited(option, code):
    script = f"import errno, os\ntry:\n    {code}\nexcept OSError as error:\n    print(errno.errorcode[error.errno])"
    print(subprocess.check_output(["bash", "-c", f'ulimit {option}; python3 -c "$0"', script], text=True), end="")


limited("-f 1", "with open('f', 'w') as file: file.write('x' * 5000)")
limited("-f 1", "os.truncate('f', 5000)")
limited("-n 9", "files = [open('f') for _ in range(20)]")
print(os.path.getsize("f"))
