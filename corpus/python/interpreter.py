#### options that change how code is compiled
import subprocess, sys

code = "'doc'\nimport sys\nprint(__debug__, __doc__, sys.flags.optimize)\nassert False, 'kept'"
for options, variables in (
    (["-O"], {}),
    (["-OO"], {}),
    ([], {"PYTHONOPTIMIZE": "1"}),
    (["-E"], {"PYTHONOPTIMIZE": "1"}),
    ([], {}),
):
    done = subprocess.run([sys.executable, *options, "-c", code], env=variables, capture_output=True, text=True)
    print(done.stdout, done.stderr.splitlines()[-1:])
print(
    subprocess.run([sys.executable, "-X", "no_debug_ranges", "-c", "x = 1 / 0"], capture_output=True, text=True).stderr
)
#### options that warn
import subprocess, sys


def run(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    print(done.returncode, done.stdout, done.stderr)


for option in "-b", "-bb", "-B":
    run(option, "-c", "print(b'a' == 'a', 'a' != bytearray(), b'a' == 1, str(b'a'), b'a' == b'a')")
run("-X", "warn_default_encoding", "-c", "open('/dev/null').close()")
run(
    "-X",
    "dev",
    "-W",
    "ignore::UserWarning",
    "-Xa=b",
    "-c",
    "import sys; print(sys.warnoptions, sys._xoptions, sys.flags.dev_mode)",
)
run("-X", "int_max_str_digits=700", "-c", "import sys; print(sys.get_int_max_str_digits())")
for option in "-I", "-P", "-S", "-s", "-d", "-R":
    run(
        option,
        "-c",
        "import sys; f = sys.flags; print(f.isolated, f.safe_path, f.ignore_environment, f.no_site, f.debug)",
    )
#### options that choose what runs
import os, py_compile, subprocess, sys, zipfile


def run(*arguments, **more):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **more)
    print(done.returncode, repr(done.stdout), done.stderr.splitlines()[-1:])


with open("first.py", "w") as file:
    file.write("not python at all\nprint(__import__('sys')._getframe().f_lineno, type(__loader__).__name__)\n")
run("-x", "first.py")
with open("plain.py", "w") as file:
    file.write("print(__name__, type(__loader__).__name__)\n")
run(py_compile.compile("plain.py", "compiled.pyc"))
with zipfile.ZipFile("app.zip", "w") as archive:
    archive.writestr("inner/__main__.py", "print('inner')")
run("app.zip/inner")
with open("nul.py", "w") as file:
    file.write("x = 1\n#\0\n")
run("nul.py")
run(
    "-i",
    "-c",
    "x = 2; 1 / 0",
    input="x * 21\ndef f():\n    return x\n\nimport inspect; print(inspect.getsource(f))\nexit(3)\n",
)
run("-c", "raise SystemExit(2 ** 128)")
#### finalisers run as a script ends
import subprocess, sys

for code in [
    "import sys\nlog = ['gone']\nclass A:\n    def __del__(self): print(log, sys.is_finalizing())\na = A()",
    "class A:\n    def __del__(self): print('cycle')\nitems = [A()]\nitems.append(items)\nraise SystemExit",
    "class A:\n    def __del__(self): print('unreachable')\na = A(); a.a = a; del a",
    "import threading\ngo = True\ndef spin():\n    while go: pass\nthreading.Thread(target=spin, daemon=True).start()",
    "import sys; print(sys.is_finalizing())",
]:
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    print(done.returncode, done.stdout, done.stderr)
#### the stack ends at the script
import subprocess, sys

code = "import inspect, sys, warnings; print(len(inspect.stack()), sys._getframe().f_back); warnings.warn('far', stacklevel=9)"
done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
print(done.stdout, done.stderr)
#### errors that cannot be raised
import contextlib, io, re, sys


class A:
    def __del__(self):
        raise KeyError(1)


for hook in sys.unraisablehook, None, lambda report: [][0]:
    sys.unraisablehook = hook
    with contextlib.redirect_stderr(io.StringIO()) as text:
        A()
    print([re.sub("0x\\w+", "", line) for line in text.getvalue().splitlines() if line[0] != " "])
#### warnings show their line
import os, subprocess, sys

with open("escape.py", "w") as file:
    file.write(
        "print('\\d')\nimport warnings\nwarnings.warn_explicit('far', UserWarning, 'other', 99, module_globals=globals())\n"
    )
print(
    subprocess.run([sys.executable, "escape.py"], capture_output=True, text=True)
    .stderr.replace(os.getcwd(), "")
    .splitlines()[1:2]
)
#### made and moved code has its lines
import types


def fail():
    x = 1
    return x / 0


c = fail.__code__
made = types.CodeType(
    c.co_argcount,
    0,
    0,
    c.co_nlocals,
    c.co_stacksize,
    c.co_flags,
    c.co_code,
    c.co_consts,
    c.co_names,
    c.co_varnames,
    "made",
    "f",
    "f",
    50,
    c.co_linetable,
    c.co_exceptiontable,
)
for code in made, c.replace(co_firstlineno=100):
    try:
        types.FunctionType(code, {})()
    except ZeroDivisionError as error:
        print(error.__traceback__.tb_next.tb_lineno)
#### writing to a stream that is closing
import io, threading, time


class Slow(io.RawIOBase):
    started = threading.Event()

    def writable(self):
        return True

    def write(self, data):
        print(bytes(data))
        return len(data)

    def flush(self):
        self.started.set()
        time.sleep(0.05)


stream = io.BufferedWriter(Slow())
thread = threading.Thread(target=stream.close)
thread.start()
Slow.started.wait()
try:
    stream.write(b"late")
except ValueError as error:
    print(error, stream.closed)


class Signed(io.BufferedWriter):
    def flush(self):
        self.write(b"end")
        super().flush()


Signed(Slow()).close()
#### fields of a format string
for text in "{0[}]:[<4}|{0[a!b]}", "{0[}]}{0[:]!r:>{1}}", "{1!s:}":
    print(text.format({"}": 1, ":": "c", "a!b": 2}, 5))
for text in "{0!}", "{0!rs}", "{!", "{!r", "{0:{1}", "{a{b}", "{0[}", "{5.}", "{0.}", "{0:{0:{0}}}", "{0", "{", "}":
    try:
        text.format(1)
    except (ValueError, IndexError) as error:
        print(text, repr(error))
#### small gaps in the built-ins
import _thread, collections, gc, inspect, operator, os, pickle, time, typing, weakref

print(
    operator.length_hint((x for x in ()), -1),
    operator.length_hint([1], -1),
    weakref.ProxyType,
    weakref.CallableProxyType,
)
print([pickle.loads(pickle.dumps(it)) is it for it in (list.__len__, object.__setattr__, collections.deque.append)])
print(typing.ParamSpec("P").__bound__, sorted(gc.get_stats()[0]), inspect.signature(os.mkdir))
for attempt in lambda: time.sleep("1"), lambda: __import__("a\0"), _thread.interrupt_main:
    try:
        attempt()
        time.sleep(0.1)
    except BaseException as error:
        print(type(error).__name__)
#### PYTHONBREAKPOINT names the hook
import subprocess, sys

for hook in "print", "pprint.pprint", "0", "no.such":
    done = subprocess.run(
        [sys.executable, "-c", "breakpoint('here')"], env={"PYTHONBREAKPOINT": hook}, capture_output=True, text=True
    )
    print(done.stdout, done.stderr)
#### threads lose no update
from concurrent.futures import ThreadPoolExecutor

n = 0


def count(_):
    global n
    for _ in range(50000):
        n += 1


list(ThreadPoolExecutor(6).map(count, range(6)))
print(n)
#### what tools ask for as they start
import abc, itertools, locale, signal, sysconfig, types


def abstract():
    class A(abc.ABC):
        @abc.abstractmethod
        def f(self):
            pass

    try:
        A()
    except TypeError as e:
        assert str(e).startswith("Can't instantiate"), e


for f in [
    lambda: types.FunctionType(abstract.__code__, {}, None, None, None),
    lambda: "x" + sysconfig.get_config_var("EXE"),
    lambda: type("G", (itertools.groupby,), {}),
    lambda: locale.setlocale(locale.LC_ALL, "C.UTF-8"),
    lambda: signal.setitimer,
    lambda: __import__("termios"),
    abstract,
]:
    try:
        f()
        print("ok")
    except Exception as e:
        print(repr(e))


#### a nested class with conditional annotations
class Outer:
    a: int

    class Inner:
        if True:
            b: str
        if False:
            c: str

    def method(self):
        class Local:
            if self:
                d: bytes

        return Local


print(Outer.__annotations__, Outer.Inner.__annotations__, Outer().method().__annotations__)
#### valid code that looks like a mistake
for source in [
    "dict(a={k: (\n# don't\n1) for k in 'x'}, b=2)\n# it's\n",
    "dict(a=  # )\n1)",
    "dict(a\n=1)",
    "f'{f'x, yield'}'",
    "_ = {}\ncase = {**_}",
    "match 1:\n case {**_}: pass",
    "match 1:\n case 1 as _: pass",
    "f(a=x for x in y)",
    "f(True=1)",
    "f(a=)",
    "f(a.b=1)",
    "f(*a=1)",
    "f(*)",
]:
    try:
        exec(source, {})
        print("valid")
    except SyntaxError as error:
        print(error.msg)
#### source as bytes
for source in b"# coding: ascii\n'\xc3'", b"# coding: nonesuch\n", b"print(repr('''\r\r\n'''))":
    try:
        exec(source)
    except SyntaxError as error:
        print(error.msg)
#### a signal at the limit of recursion
import signal


def dive():
    try:
        dive()
    except RecursionError:
        dive()


signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    dive()
except KeyboardInterrupt:
    print("stopped")
#### odds and ends of the library
import array, linecache, os, signal, subprocess, sys, threading, zipfile

print(array.typecodes, type(vars(str)["maketrans"]), threading.get_native_id() > 0)
with zipfile.ZipFile("modules.zip", "w") as archive:
    archive.writestr("packed.py", "x = 1\n")
sys.path.append(os.path.abspath("modules.zip"))
packed = __import__("packed")
print(linecache.getlines(packed.__file__, vars(packed)))
child = subprocess.Popen(["sleep", "9"], start_new_session=True)
os.killpg(os.getpgid(child.pid), signal.SIGTERM)
print(child.wait())


#### reading text from a pipe that must not block
import os

reader, writer = os.pipe()
os.set_blocking(reader, False)
with open(reader) as file:
    try:
        file.read()
    except BlockingIOError as error:
        print(error)


#### a signal after the last call of a try block
import signal


def ring(*_):
    raise KeyError("rang")


def last():
    try:
        return signal.raise_signal(signal.SIGUSR1)
    except KeyError as error:
        return error


signal.signal(signal.SIGUSR1, ring)
print({repr(last()) for _ in range(50)})
