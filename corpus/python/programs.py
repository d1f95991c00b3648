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
