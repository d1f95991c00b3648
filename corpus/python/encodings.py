#### tables, with each error handler
import codecs


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


codecs.register_error("skip one", lambda error: ("é", error.start + 1))
HANDLERS = ["strict", "ignore", "replace", "backslashreplace", "surrogateescape", "skip one"]
for name in ("cp1252", "cp850", "koi8-r", "cp037"):
    whole = bytes(range(256)).decode(name, "surrogateescape")
    print(name, whole.encode(name, "surrogateescape") == bytes(range(256)))
    for errors in HANDLERS:
        print(
            ascii([attempt(b"a\x80\x81\x8dz\xe9".decode, name, errors), attempt("a€日😀é\udc81".encode, name, errors)])
        )

#### tables of a program's own
import codecs


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


for mapping in (
    "ab",
    "a\ufffe😀",
    {0: "xy", 1: 233, 2: ""},
    {0: None},
    {0: 0xFFFE},
    {0: -1},
    {0: 1.5},
    ["a", "b", "c"],
    None,
):
    print(ascii(attempt(codecs.charmap_decode, b"\0\1\2\0", "strict", mapping)))
for mapping in ({97: b"xy", 233: 1}, {97: 1, 233: None}, {97: 256}, {97: "a"}, codecs.charmap_build("\0aé"), None):
    print(attempt(codecs.charmap_encode, "aéa", "strict", mapping))
print(type(codecs.charmap_build("\0a")).__name__, codecs.charmap_build("ab"))

#### broken UTF-8, whole and in pieces
import codecs, random, zlib

random.seed(3)
PIECES = [b"a", "é€😀힣".encode(), b"\xe2\x82", b"\xf0\x9f", b"\xed\xa0", b"\x80", b"\xff", b"\xc3", b"\xe0\x80"]
samples = [b"".join(random.choices(PIECES, k=random.randrange(6))) for _ in range(300)]
for errors in ("ignore", "replace", "surrogateescape", "backslashreplace"):
    results = [data.decode(name, errors) for data in samples for name in ("utf-8", "ascii", "latin-1")]
    results += [codecs.utf_8_decode(data[:cut], errors, False) for data in samples for cut in range(len(data))]
    print(errors, zlib.crc32(ascii(results).encode()))
print(codecs.utf_8_encode("é€"), codecs.latin_1_decode(b"\xe9a"))

#### narrow encodings, with each error handler
for name in ("ascii", "latin-1", "utf-8"):
    for errors in (
        "strict",
        "ignore",
        "replace",
        "backslashreplace",
        "xmlcharrefreplace",
        "namereplace",
        "surrogateescape",
    ):
        for text in ("aé€😀힣z", "a\udc80\udcffz", "\ud800"):
            try:
                print(text.encode(name, errors), end=" ")
            except UnicodeEncodeError as error:
                print(error.start, error.end, end=" ")
        print()

#### wide encodings
text = "aé€" * 2000 + "😀힣z"
for name in ("utf-16", "utf-16-be", "utf-32"):
    data = text.encode(name)
    print(data[:12], data[-12:], data.decode(name) == text, ascii(data[:-5].decode(name, "replace")[-3:]))
