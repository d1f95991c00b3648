#### text modes, newlines and encodings
with open("f", "w", newline="\r\n", encoding="latin-1") as f:
    print("é", "b", sep="\n", file=f)
with open("f", "a", encoding="latin-1") as f:
    print(f.tell(), f.write("c"))
print(open("f", "rb").read(), open("f", encoding="latin-1").readlines(), open("f", errors="replace").read(1))
open("g", "w", encoding="utf-8-sig").write("a,b")
print(open("g", encoding="utf-8-sig").read(), repr(open("g", encoding="utf-8").read()))

#### reading and writing one handle
import os

with open("f", "w+b") as f:
    f.write(b"hello world")
    f.seek(-5, os.SEEK_END)
    print(f.read(2), f.tell())
    f.write(b"__")
    f.truncate(10)
    f.seek(12)
    f.write(b"!")
with open("f", "r+b", buffering=0) as f:
    buffer = bytearray(20)
    print(f.readinto(buffer), buffer, f.mode, f.name, f.seekable(), f.isatty())

#### errors carry their number and name
import os

os.mkdir("d")
open("d/f", "x").close()
os.symlink("loop", "loop")
for call in [
    lambda: open("missing"),
    lambda: open("d"),
    lambda: open("d", "w"),
    lambda: open("d/f", "x"),
    lambda: open("d/f/g", "w"),
    lambda: os.mkdir("d"),
    lambda: os.rmdir("d"),
    lambda: os.remove("d"),
    lambda: os.listdir("d/f"),
    lambda: os.rename("a", "b"),
    lambda: os.rename("d", "d/e"),
    lambda: open("loop"),
    lambda: os.readlink("d"),
    lambda: os.close(99),
    lambda: open("n" * 300, "w"),
    lambda: os.chdir("d/f"),
    lambda: open(""),
    lambda: open("d/f").write("x"),
    lambda: open("d/f", "rw"),
    lambda: open(None),
]:
    try:
        call()
    except Exception as error:
        print(type(error).__name__, getattr(error, "errno", None), str(getattr(error, "filename", None))[:9])

#### pathlib
from pathlib import Path

root = Path("a/b/c")
root.mkdir(parents=True)
(root / "x.txt").write_text("x")
Path("a/y.txt").write_bytes(b"yy")
Path("a/.hidden").touch()
Path("l").symlink_to("a/b")
print(sorted(map(str, Path().rglob("*.txt"))), sorted(p.name for p in Path("a").iterdir()))
print(Path("l/c/x.txt").resolve().relative_to(Path.cwd()), Path("l").readlink(), Path("l").is_dir())
print(Path("a/y.txt").rename("z").stat().st_size, Path("a/y.txt").exists(), Path("z").samefile("l/../../z"))
Path("z").unlink()
Path("z").unlink(missing_ok=True)

#### modes, times and links
import os, stat

open("f", "w").close()
print(oct(os.stat("f").st_mode), os.access("f", os.X_OK))
os.chmod("f", 0o750)
os.utime("f", ns=(1, 1_500_000_000_250_000_000))
os.link("f", "g")
info = os.stat("g")
print(stat.filemode(info.st_mode), info.st_nlink, info.st_mtime, info[stat.ST_MTIME], os.access("f", os.X_OK))
open("f", "w").write("both")
print(open("g").read(), oct(os.stat("f").st_mode))
os.umask(0o077)
os.mkdir("d")
print(oct(os.stat("d").st_mode), os.path.islink("g"), os.path.getsize("g"))

#### walking
import glob, os

for path in "a/b/1.py", "a/2.py", "c/3.txt", "a/.4.py":
    os.makedirs(os.path.dirname(path), exist_ok=True)
    open(path, "w").close()
print(sorted((top, sorted(folders), sorted(files)) for top, folders, files in os.walk(".")))
print(sorted(glob.glob("**/*.py", recursive=True)), sorted(os.listdir(b"a")))
with os.scandir("a") as entries:
    print(sorted((entry.path, entry.is_dir(), entry.is_file()) for entry in entries))

#### shutil
import os, shutil

os.makedirs("src/sub")
open("src/sub/f", "w").write("data")
os.utime("src/sub/f", (5, 7))
os.symlink("sub/f", "src/l")
shutil.copytree("src", "copy", symlinks=True)
print(os.stat("copy/sub/f").st_mtime, os.readlink("copy/l"), shutil.move("copy/sub", "moved"))
for kind in "zip", "gztar", "bztar", "xztar":
    shutil.unpack_archive(shutil.make_archive("packed", kind, "moved"), kind)
    print(open(f"{kind}/f").read())
shutil.rmtree("src")
print(os.path.exists("src"), shutil.disk_usage(".").total > 0, bool(shutil.which("cat")))

#### tempfile
import os, shutil, tempfile

with tempfile.TemporaryDirectory() as folder:
    with tempfile.NamedTemporaryFile("w+", dir=folder, suffix=".txt") as f:
        f.write("seen")
        f.flush()
        print(open(f.name).read(), oct(os.stat(f.name).st_mode))
    descriptor, name = tempfile.mkstemp(dir=folder)
    with os.fdopen(descriptor, "w") as f:
        f.write("moved")
    print(open(shutil.move(name, "here")).read(), os.listdir(folder))
print(os.path.exists(folder))
with tempfile.TemporaryFile() as f, tempfile.SpooledTemporaryFile(2) as g:
    for file in f, g:
        file.write(b"abc")
        file.seek(0)
        print(file.read())

#### a replaced file as its own process sees it
import os

open("f", "w").write("old")
f = open("f", "w")
print(repr(open("f").read()))
f.write("new")
f.flush()
print(open("f").read(), os.path.getsize("f"), os.listdir())
os.replace("f", "g")
f.write("er")
f.close()
print(open("g").read(), os.listdir())

#### descriptors
import os, sys

reader, writer = os.pipe()
os.write(writer, b"piped")
os.close(writer)
print(os.read(reader, 99), os.read(reader, 99), flush=True)
saved = os.dup(1)
os.dup2(os.open("log", os.O_WRONLY | os.O_CREAT), 1)
print("hidden", flush=True)
os.dup2(saved, 1)
print(open("log").read(), open(os.devnull).read(), len(os.urandom(9)), sys.stdout.fileno())

#### odd names
import os

for name in "a b", "é\n", os.fsdecode(b"\xff"), "-x", "a..b":
    open(name, "w").close()
print(sorted(os.listdir(b".")), ascii(sorted(os.listdir())))

#### formats of the standard library
import bz2, configparser, csv, gzip, json, logging, logging.handlers, lzma, pickle, tomllib
import xml.etree.ElementTree as tree

for module in gzip, bz2, lzma:
    with module.open("z", "wt") as f:
        csv.writer(f).writerows([["a,b", 1], ["é", None]])
    print(list(csv.reader(module.open("z", "rt", newline=""))))
pickle.dump({1: {2}}, open("p", "wb"))
json.dump({"k": [1.5]}, open("j", "w"))
open("t", "w").write("[a]\nb = 1\n")
parser = configparser.ConfigParser()
tree.ElementTree(tree.fromstring("<a b='c'/>")).write("x")
print(pickle.load(open("p", "rb")), json.load(open("j")), tomllib.load(open("t", "rb")), parser.read("t"))
print(tree.parse("x").getroot().attrib)
log = logging.getLogger("l")
log.addHandler(logging.handlers.RotatingFileHandler("log", maxBytes=8, backupCount=1))
for word in "first", "second":
    log.error(word)
print(open("log").read(), open("log.1").read())
#### text files encode surrogates by their error handler
for errors in "strict", "surrogateescape", "replace":
    with open("f", "w", errors=errors) as file:
        try:
            print("é", "\udcff", file=file)
        except UnicodeEncodeError as error:
            print(error.reason)
    print(open("f", "rb").read())
#### a folder's entry keeps its stat
import os

open("f", "w").write("abc")
(entry,) = os.scandir()
entry.stat()
os.remove("f")
print(entry.stat().st_size, entry.stat(follow_symlinks=False).st_size, entry.is_file())
#### broken XML is an error, and whole XML is not
import io, plistlib, xml.dom.minidom, xml.sax
import xml.etree.ElementTree as tree
from xml.parsers.expat import ExpatError


def outcome(read, data):
    try:
        read(data)
    except (tree.ParseError, ExpatError, xml.sax.SAXParseException) as error:
        return type(error).__name__
    return "read"


readers = [
    tree.fromstring,
    xml.dom.minidom.parseString,
    lambda data: xml.sax.parseString(data, xml.sax.ContentHandler()),
    lambda data: list(tree.iterparse(io.BytesIO(data))),
]
broken = [
    "",
    "junk",
    "<a>",
    "<a><b></a>",
    "<a/><b/>",
    "<a/>junk",
    "<a x=1/>",
    "<a>&x;</a>",
    "<a>a & b</a>",
    "<r><a>1</a><a>2",
]
whole = [
    "<a/>",
    "\ufeff<a>é</a>\r\n",
    "<a/><!-- end -->\n",
    '<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>',
    '<p:a xmlns:p="u"><a/></p:a>',
]
for data in [text.encode() for text in broken + whole] + ["<a>é</a>\n".encode("utf-16")]:
    print(data, [outcome(read, data) for read in readers])
print(plistlib.loads(plistlib.dumps({"a": [1, "é"]})))
#### mmap can be imported for an annotation
from mmap import mmap

print(bytes | mmap)
