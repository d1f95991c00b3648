#### the library has source
import inspect, textwrap

print(inspect.getsource(textwrap.dedent).splitlines()[0])
#### modules have files
import importlib.resources, inspect, json, json.decoder, os, pkgutil, sys

print(json.__file__.split("/")[-2:], json.__path__ == [os.path.dirname(json.__file__)], json.__spec__.has_location)
print(json.loads.__code__.co_filename == json.__file__, os.path.dirname(os.__file__) in sys.path)
print(sorted(it.name for it in pkgutil.iter_modules(json.__path__)))
print("def loads" in importlib.resources.files("json").joinpath("__init__.py").read_text())
print(inspect.getsource(os.makedirs).splitlines()[0], os.walk.__code__.co_filename, hasattr(sys, "__file__"))
print(os.path.getsize(json.__file__) == len(open(json.__file__, "rb").read()))
#### a script's own module comes before the library, and a later folder after it
import os, sys

open("colorsys.py", "w").write("mine = True")
os.mkdir("late")
open("late/sched.py", "w").write("mine = True")
sys.path.append("late")
import colorsys, sched

print(hasattr(colorsys, "mine"), hasattr(sched, "mine"))
#### tracebacks show the library's lines
import json, traceback

for action in lambda: json.loads("{"), lambda: open("bad", "w+", encoding="utf-8").read() + b"\xff".decode("idna"):
    try:
        action()
    except ValueError as error:
        print(
            [
                (it.filename.rpartition("/")[2], it.name, bool(it.line))
                for it in traceback.extract_tb(error.__traceback__)[2:3]
            ]
        )
open("bad", "wb").write(b"\xff")
try:
    open("bad").read()
except ValueError as error:
    print(traceback.extract_tb(error.__traceback__)[-1].filename)
#### functions that are built in leave no frames
import os, sys, traceback

for action in lambda: open("missing"), lambda: os.scandir("missing"):
    try:
        action()
    except OSError as error:
        print([it.name for it in traceback.extract_tb(error.__traceback__)])
calls = []
sys.settrace(lambda frame, event, value: calls.append(frame.f_code.co_name))
open("new", "wb").close()
sys.settrace(None)
print(calls)
#### a warning at import names the importer
import os, warnings

open("old.py", "w").write("import warnings\nwarnings.warn('old', UserWarning, stacklevel=2)")
with warnings.catch_warnings(record=True) as seen:
    import old  # noqa: F401
print([(os.path.basename(it.filename), it.lineno) for it in seen if it.category is UserWarning])
#### sysconfig names the library's folder
import os, site, sysconfig

paths = sysconfig.get_paths()
print(paths["stdlib"] == os.path.dirname(os.__file__), paths["purelib"] in site.getsitepackages())
print(
    "x" + sysconfig.get_config_var("EXE"), sysconfig.get_config_var("Py_GIL_DISABLED"), sysconfig.get_python_version()
)
#### small gaps in the library
import locale, signal, sysconfig

for f in [
    lambda: "x" + sysconfig.get_config_var("EXE"),
    lambda: locale.setlocale(locale.LC_ALL, "C.UTF-8"),
    lambda: signal.setitimer,
    lambda: __import__("termios"),
]:
    try:
        f()
        print("ok")
    except Exception as e:
        print(repr(e))
#### decimal arithmetic
from decimal import Decimal, Inexact, getcontext

print(
    Decimal("1.10") + Decimal("2.205") * 3,
    bool(getcontext().flags[Inexact]),
    Decimal(1) / 3,
    bool(getcontext().flags[Inexact]),
)
#### strptime with no year
import datetime

print(datetime.datetime.strptime("Mar 10 12:00:01", "%b %d %H:%M:%S"))
#### a bad logging call goes on
import logging

logging.warning("%d", "x")
print("went on")
#### logging to a file that cannot be opened
import logging

logging.getLogger().addHandler(logging.FileHandler("no/such/log", delay=True))
logging.error("lost")
print("went on")
#### logging through a handler that removes itself
import logging


class Once(logging.Handler):
    def emit(self, record):
        print(self.name)
        logging.getLogger().removeHandler(self)


for name in "first", "second":
    handler = Once()
    handler.name = name
    logging.getLogger().addHandler(handler)
logging.error("x")
#### os._exit cannot be caught
import os

print("a", flush=True)
try:
    os._exit(0)
finally:
    print("b")
#### os._exit flushes nothing and runs no exit handler
import subprocess, sys

code = "import atexit, os; atexit.register(print, 'bye'); f = open('f', 'w'); f.write('x'); print('y'); os._exit(3)"
done = subprocess.run([sys.executable, "-c", code], capture_output=True)
print(done.returncode, done.stdout, done.stderr, repr(open("f").read()))
#### os._exit in a thread ends the script
import os, threading, time

threading.Timer(0.01, os._exit, [7]).start()
time.sleep(15)
print("too late")
#### an alarm ends a sleep, a loop, a read and a wait on a lock
import os, signal, threading, time


def ring(number, frame):
    raise TimeoutError(signal.Signals(number).name, frame.f_code.co_name)


def spin():
    while True:
        pass


signal.signal(signal.SIGALRM, ring)
lock = threading.Lock()
lock.acquire()
for action in lambda: time.sleep(15), spin, lambda: os.read(os.pipe()[0], 1), lambda: lock.acquire():
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        action()
    except TimeoutError as error:
        print(error.args)
print(signal.alarm(100), signal.alarm(0), signal.getitimer(signal.ITIMER_REAL))
#### a sleep and a write go on after a handler
import os, signal, threading, time

ticks = []
signal.signal(signal.SIGALRM, lambda *_: ticks.append(threading.current_thread().name))
signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
start = time.monotonic()
time.sleep(0.3)
print(time.monotonic() - start >= 0.3, len(ticks) > 1, set(ticks))
reader, writer = os.pipe()
data, got = os.urandom(1 << 20), []
late = threading.Timer(0.1, lambda: got.append(open(reader, "rb").read()))
late.start()
with open(writer, "wb") as pipe:
    pipe.write(data)
late.join()
signal.setitimer(signal.ITIMER_REAL, 0)
print(got == [data])
#### a timer of processor time
import signal

ticks = []
signal.signal(signal.SIGPROF, lambda number, frame: ticks.append(number))
signal.setitimer(signal.ITIMER_PROF, 0.02)
while not ticks:
    pass
print(ticks)
#### signals reach a child
import signal, subprocess, sys


def child(code):
    code = f"import signal, sys, time; {code}\ntry: print(flush=True); time.sleep(15)\nfinally: print('finally')"
    process = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, bufsize=0)
    process.stdout.readline()
    return process


for code in "pass", "signal.signal(15, lambda *_: sys.exit(4))":
    process = child(code)
    process.terminate()
    print(process.communicate()[0], process.returncode)
process = child("signal.setitimer(0, 0.3)")
print(process.communicate()[0], process.returncode, signal.strsignal(-process.returncode))
#### asyncio handles a signal
import asyncio, signal


async def main():
    done = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGALRM, done.set)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    print(await done.wait())


asyncio.run(main())
#### the locale C.UTF-8
import locale

print(locale.setlocale(locale.LC_ALL, "C.UTF-8"), locale.getlocale()[1], locale.getencoding())
print(
    locale.nl_langinfo(locale.MON_3), locale.localeconv()["grouping"], locale.format_string("%d", 12345, grouping=True)
)
print(locale.setlocale(locale.LC_TIME, "POSIX"), locale.setlocale(locale.LC_ALL)[:60], locale.strcoll("a", "B") > 0)
try:
    locale.setlocale(locale.LC_ALL, "xx_YY.UTF-8")
except locale.Error as error:
    print(error)
#### local time follows TZ
import datetime, os, time

for zone in "America/New_York", "AEST-10AEDT,M10.1.0,M4.1.0/3", "Asia/Kolkata", "UTC":
    os.environ["TZ"] = zone
    time.tzset()
    summer = time.localtime(1720000000)
    print(time.tzname, time.timezone, time.altzone, time.daylight, summer[:], summer.tm_zone, summer.tm_gmtoff)
    print(time.mktime(summer), time.ctime(0), time.strftime("%Z %z %s %%s", summer), time.strftime("%Z", summer[:]))
    print(datetime.datetime.fromtimestamp(1730611800), datetime.datetime(2024, 3, 10, 12).astimezone().isoformat())
    print(
        [time.mktime((2024, 11, 3, 1, 30, 0, 0, 0, flag)) for flag in (-1, 0)],
        time.mktime((2024, 14, 35, 0, 0, 0, 0, 0, -1)),
    )
#### a child starts in its TZ
import subprocess, sys

code = "import time; print(time.tzname, time.strftime('%H', time.localtime(0)))"
for zone in "Asia/Tokyo", "UTC":
    print(subprocess.check_output([sys.executable, "-c", code], env={"TZ": zone}, text=True))
#### zones are built in
import datetime, zoneinfo

print(
    datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Oslo")),
    "Asia/Tokyo" in zoneinfo.available_timezones(),
)
try:
    zoneinfo.ZoneInfo("Mars/Olympus")
except KeyError as error:
    print(error)
#### file locks
import fcntl, subprocess, sys


def attempt(function, file, kind):
    try:
        return function(file, kind | fcntl.LOCK_NB)
    except BlockingIOError as error:
        return error.errno


first, second = open("lock", "w+"), open("lock", "r+")
fcntl.flock(first, fcntl.LOCK_SH)
print(attempt(fcntl.flock, second, fcntl.LOCK_SH), attempt(fcntl.flock, second, fcntl.LOCK_EX))
fcntl.flock(first, fcntl.LOCK_UN)
print(attempt(fcntl.flock, second, fcntl.LOCK_EX))
fcntl.flock(second, fcntl.LOCK_UN)
print(attempt(fcntl.lockf, first, fcntl.LOCK_EX), attempt(fcntl.lockf, second, fcntl.LOCK_EX))
other = [sys.executable, "-c", "import fcntl; fcntl.lockf(open('lock', 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"]
print(subprocess.run(other, capture_output=True).returncode)
first.close()
print(subprocess.run(other, capture_output=True).returncode)
#### flags of descriptors
import fcntl, os, subprocess, sys

reader, writer = os.pipe()
fcntl.fcntl(reader, fcntl.F_SETFL, fcntl.fcntl(reader, fcntl.F_GETFL) | os.O_NONBLOCK)
print(
    os.get_blocking(reader),
    fcntl.fcntl(writer, fcntl.F_GETFL),
    fcntl.fcntl(writer, fcntl.F_GETFD),
    fcntl.fcntl(1, fcntl.F_DUPFD, 20),
)
code = [sys.executable, "-c", f"import os; os.write({writer}, b'hi')"]
print(subprocess.run(code, close_fds=False, capture_output=True).returncode)
os.set_inheritable(writer, True)
print(subprocess.run(code, close_fds=False).returncode, os.read(reader, 9))
#### no descriptor is a terminal
import fcntl, os, termios, tty

reader, _ = os.pipe()
for action in termios.tcgetattr, tty.setraw, lambda it: fcntl.ioctl(it, termios.TIOCGWINSZ, bytes(8)):
    try:
        action(reader)
    except (termios.error, OSError) as error:
        print(type(error).__name__, error.args)
#### resource limits hold
import resource, signal

usage = resource.getrusage(resource.RUSAGE_SELF)
print(usage.ru_maxrss > 1000, usage.ru_utime + usage.ru_stime > 0, len(usage), resource.getpagesize())
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_NOFILE, (8, 8))
print(resource.getrlimit(resource.RLIMIT_NOFILE))
files = []
try:
    while True:
        files.append(open("many", "a"))
except OSError as error:
    print(len(files), error.errno)
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
try:
    files[0].truncate(11)
except OSError as error:
    print(error.errno)
#### a mapped file
import hashlib, mmap, re

open("data", "wb").write(b"first\n" + b"x" * 5000 + b"\nlast 42\n")
with open("data", "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
    print(len(view), view[:5], view[-2], view[4::-2], view.find(b"last"), view.rfind(b"first"), view.find(b"none"))
    print([len(line) for line in iter(view.readline, b"")], view.tell(), view.seek(-3, 2), view.read())
    print(re.search(rb"last (\d+)", view)[1], hashlib.md5(view).hexdigest())
    try:
        view[0] = 1
    except TypeError as error:
        print(error)
with open("data", "r+b") as file, mmap.mmap(file.fileno(), 0) as view:
    view[:5] = b"FIRST"
    print(open("data", "rb").read(6), file.tell(), view)
with mmap.mmap(-1, 8) as view:
    print(view.write(b"ab"), view[:], view.closed)
#### cProfile counts calls
import cProfile, io, pstats


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def main():
    items = []
    for n in range(5):
        items.append(len(sorted([fib(n), 1], key=abs)))


profile = cProfile.Profile()
profile.runcall(main)
profile.dump_stats("saved")
stats = pstats.Stats("saved", stream=io.StringIO())
for (_, _, name), (outermost, calls, own, total, callers) in sorted(stats.stats.items()):
    print(name, outermost, calls, 0 <= own <= total, sorted((key[2], row[:2]) for key, row in callers.items()))
print(stats.total_calls, stats.prim_calls)
#### Zstandard
import tarfile, zipfile
from compression import zstd

text = b"".join(b"line %d of a log\n" % (n * n) for n in range(20000))
quick, small = zstd.compress(text, 1), zstd.compress(text, 15)
print(
    len(quick) != len(small),
    len(small) < len(text) / 3,
    zstd.decompress(quick + small) == text * 2,
    zstd.get_frame_info(small),
)
print(zstd.decompress(bytes.fromhex("28b52ffd200529000068656c6c6f")))
with zstd.open("log.zst", "wt") as file:
    file.write(text.decode())
print(sum(1 for _ in zstd.open("log.zst", "rt")))
reader = zstd.ZstdDecompressor()
print(
    reader.decompress(small + b"rest", 4),
    reader.needs_input,
    len(reader.decompress(b"")),
    reader.eof,
    reader.unused_data,
)
with tarfile.open("a.tar.zst", "w:zst") as archive:
    archive.add("log.zst")
with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_ZSTANDARD) as archive:
    archive.writestr("log", text)
print(tarfile.open("a.tar.zst").getnames(), zipfile.ZipFile("a.zip").read("log") == text)
#### Zstandard with a dictionary, and with damaged data
from compression import zstd

samples = [b'{"id": %d, "name": "user%d", "active": true, "role": "reader"}' % (n, n * 7) for n in range(2000)]
dictionary = zstd.train_dict(samples, 2048)
packed = zstd.compress(samples[5], zstd_dict=dictionary)
print(len(packed) < len(zstd.compress(samples[5])), zstd.decompress(packed, dictionary) == samples[5])
checked = zstd.compress(b"abc", options={zstd.CompressionParameter.checksum_flag: 1})
for bad in packed, checked[:-1] + b"?", checked[:-1], b"plain text":
    try:
        zstd.decompress(bad)
    except zstd.ZstdError as error:
        print(str(error)[:35])
#### tar filters keep members inside
import io, os, tarfile


def extract(filter, *members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, kind, target in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            archive.addfile(member)
    buffer.seek(0)
    try:
        tarfile.open(fileobj=buffer).extractall("top/out", filter=filter)
    except tarfile.FilterError as error:
        print(type(error).__name__)
    print(sorted(os.path.join(folder, name) for folder, folders, files in os.walk("top") for name in folders + files))


os.makedirs("top/out")
extract("data", ("../stray/../out/kept", tarfile.REGTYPE, ""))
extract("data", ("../escaped", tarfile.REGTYPE, ""))
extract("data", (".", tarfile.SYMTYPE, "."))
extract("data", ("a/b/link", tarfile.SYMTYPE, "../../kept"), ("hard", tarfile.LNKTYPE, "a/b/link"))
print(os.path.islink("top/out/hard"))
#### zip members are read in bounded steps
import zipfile

for method in zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA:
    with zipfile.ZipFile("a.zip", "w", method) as archive:
        archive.writestr("zeros", bytes(1 << 20))
    with zipfile.ZipFile("a.zip").open("zeros") as member:
        print(len(first := member._read1(100)), len(first + member.read()))
#### unittest leaves out abstract test cases
import abc, sys, unittest


class Base(unittest.TestCase, abc.ABC):
    @abc.abstractmethod
    def value(self): ...
    def test_value(self):
        self.assertEqual(self.value(), 1)


class Real(Base):
    def value(self):
        return 1


print(unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"]).countTestCases())
#### spawn, exec and wait
import os, subprocess, sys

print(os.spawnlp(os.P_WAIT, "sh", "sh", "-c", "exit 3"), os.spawnl(os.P_WAIT, "missing", "missing"))
pid = os.spawnv(os.P_NOWAIT, sys.executable, [sys.executable, "-c", f"import os; exit(os.getppid() == {os.getpid()})"])
print(os.wait() == (pid, 256))
os.putenv("ONLY_CHILDREN", "yes")
print(subprocess.getoutput("echo $ONLY_CHILDREN"), os.getenv("ONLY_CHILDREN"), flush=True)
os.execvp("sh", ["sh", "-c", "echo replaced; exit 5"])
print("not reached")
#### a named pipe, and reading at an offset
import os, subprocess

os.mkfifo("pipe")
writer = subprocess.Popen("echo through > pipe", shell=True)
print(open("pipe").read(), writer.wait())
file = os.open("file", os.O_RDWR | os.O_CREAT)
print(os.pwrite(file, b"abc", 2), os.pread(file, 9, 1), os.lseek(file, 0, 1))
#### a file that is left open gives a warning
import os, warnings

with warnings.catch_warnings(record=True) as seen:
    warnings.simplefilter("always")
    open("a", "w").write("x")
    open("a", "rb", 0).read()
    with open("a") as file:
        pass
    next(os.scandir())
print([(it.category.__name__, it.lineno, str(it.message)[:16]) for it in seen])
#### deleting from a mapping proxy
import types

try:
    del types.MappingProxyType({"a": 1})["a"]
except TypeError as error:
    print(error)
#### a tracer sees no file that is not there
import os
import sys

names = set()
sys.settrace(lambda frame, *_: names.add(frame.f_code.co_filename))
import sqlite3

sqlite3.connect(":memory:").close()
sys.settrace(None)
print(len(names) > 3, [name for name in names if not name.startswith("<") and not os.path.exists(name)])
#### hexadecimal text
import binascii

every = bytes(range(256))
print(binascii.hexlify(every)[::17], binascii.unhexlify(binascii.hexlify(every).upper()) == every)
for byte in b"/:@G`g\xb1":
    try:
        binascii.unhexlify(b"00" * 40 + bytes([48, byte]))
    except binascii.Error as error:
        print(error)
