#### searching, splitting and stripping
import random, zlib

random.seed(1)
LETTERS = ["ab ", "aaab,\n\r\t", "abé€😀\t \u2003\x85\u2028\x1c\xa0\ud800힣"]
sums = {}
for _ in range(400):
    letters = random.choice(LETTERS)
    text = "".join(random.choices(letters, k=random.choice([0, 1, 3, 9, 70, 300])))
    part = "".join(random.choices(letters, k=random.choice([1, 1, 2, 3])))
    start, end = (random.randint(-len(text) - 1, len(text) + 1) for _ in "se")
    count = random.randint(-1, 3)
    calls = [(name, it, start, end) for name in ("find", "rfind", "count") for it in (part, "")]
    calls += [(name, it) for name in ("strip", "lstrip", "rstrip") for it in (part, None)]
    calls += [("split", part, count), ("split", None, count), ("splitlines", count > 0), ("__contains__", part)]
    calls += [("partition", part), ("rpartition", part), ("find", part), ("rfind", part)]
    calls += [("replace", old, new, count) for old in (part, "") for new in ("", "x", "é€")]
    calls += [(name, len(text) + count, part[0]) for name in ("center", "ljust", "rjust")] + [("expandtabs", count)]
    calls += [("removeprefix", part), ("removesuffix", part), ("__getitem__", slice(start, end, count or None))]
    for name, *arguments in calls:
        result = text[arguments[0]] if name == "__getitem__" else getattr(text, name)(*arguments)
        pieces = result if isinstance(result, (list, tuple)) else [result]
        shown = ascii([(it, len(it), it.isascii()) if isinstance(it, str) else it for it in pieces])
        sums[name] = zlib.crc32(shown.encode(), sums.get(name, 0))
print(sums)


#### methods of a subclass give plain strings
class Name(str):
    pass


name = Name("ab")
results = [
    name.strip(),
    name.replace("x", "y"),
    *name.split(),
    *name.split(","),
    *name.splitlines(),
    name.translate({}),
]
print([type(it).__name__ for it in results])

#### translate
import collections


class Counting:
    def __getitem__(self, key):
        asked.append(chr(key))
        raise IndexError


asked = []
print("abab".translate(Counting()), "éaé".translate(Counting()), asked)
table = {ord("a"): "é", ord("!"): "!!", ord("b"): None, ord("c"): 100, 233: "e", 233 + 64: 0x1F600, ord("x"): ""}
print(ascii(("a!bcéĩxyz" * 3).translate(table)), len(("cd" * 5000 + "b").translate(table)))
print("abc".translate(collections.defaultdict(lambda: None, {97: "A"})), "\0\1\2".translate("xy"))
for value in (-1, 0x110000, 1.5, b"a"):
    try:
        "a".translate({97: value})
    except (TypeError, ValueError) as error:
        print(repr(error))

#### formats of numbers and strings
import itertools, random, struct, zlib

random.seed(2)
values = [0, -7, 1234567, 2**63 - 1, -(2**63), 2**64, True, "", "héllo", 0.0, -0.0, 0.5, 2.5, -0.004, 0.125, 999.9996]
values += [1e15, 1e16, 1.5e-5, 5e-324, 1e300, float("inf"), float("nan"), 1234567.891]
specs = [
    "".join(parts)
    for parts in itertools.product(
        ["", "<", "*^", "0>"], ["", "+", " "], ["", "9", "09"], ["", ","], ["", ".0", ".2"], ["", *"sdfeg%Xb"]
    )
]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError, OverflowError) as error:
        return type(error).__name__


for value in values:
    print(repr(value), zlib.crc32(ascii([attempt(format, value, spec) for spec in specs]).encode()), end=" ")
    flags = itertools.product(["", "-", "+", "0", "-0", " 0", "0-"], ["", "8"], ["", ".", ".3"], "srdifegxXo")
    print(zlib.crc32(ascii([attempt(("%" + "".join(parts)).__mod__, (value,)) for parts in flags]).encode()))

floats = [random.uniform(-1, 1) * 10 ** random.randint(-8, 18) for _ in range(3000)]
floats += [random.randrange(10**6) / 2 ** random.randrange(12) for _ in range(3000)]
floats += [struct.unpack("d", random.randbytes(8))[0] for _ in range(300)]
print(
    zlib.crc32(repr(floats).encode()),
    zlib.crc32(" ".join(f"{it:.{index % 21}{'feg'[index % 5 % 3]}}" for index, it in enumerate(floats)).encode()),
)


#### templates
class Loud(str):
    def __format__(self, spec):
        return f"<{spec}>"

    def __str__(self):
        return self


cases = [
    "{} {}",
    "{1}{0}{1}",
    "{{{}}}",
    "{x!r:>6}|{x!s}",
    "{:5}|{:5}",
    "{2}",
    "{2!s:é<4}",
    "{} {0}",
    "{0} {}",
    "{3}",
    "{y}",
]
for template in [*cases, "{", "}", "{0:{0}}", "{0.real}", "{1[0]}", "{!a}", "{1:d}", "{0x}"]:
    try:
        print(template.format(3, "é", Loud("a"), x="b"))
    except (LookupError, ValueError) as error:
        print(template, repr(error))
named = {"a": 1, "b(c)": 2.5}
for template, values in [
    ("%s|%5s|%-5r|%%", (Loud("a"), None, "é")),
    ("%(a)03d %(a)s", named),
    ("%(b(c))s", named),
    ("%(z)s", named),
    ("%s", named),
    ("%s", [1]),
    ("none", []),
    ("none", 1),
    ("%s %s", (1,)),
    ("%d", "1"),
    ("%d", 2.9),
    ("%", ()),
]:
    try:
        print(template % values)
    except (LookupError, TypeError, ValueError) as error:
        print(template, repr(error))

#### JSON of all sorts of strings and numbers
import json

texts = ["", "plain", "é€😀", '"\\/\b\f\n\r\t\0\x1f\x7f', "\ud800 \udfff"]
value = [{text: text for text in texts}, {1: -0.0, 2.5: 1e-7, None: 1e22}, 2**63 - 1, -(2**63) - 1, 0.1, 1e15]
for options in ({}, {"ensure_ascii": False}, {"separators": (",", ":")}):
    text = json.dumps(value, **options)
    print(ascii(text), json.loads(text) == json.loads(json.dumps(value)))
first, second = json.loads('[{"key": 1}, {"k\\u0065y": -0}]')
print(next(iter(first)) is next(iter(second)), second, json.JSONDecoder().raw_decode('é["é",{"é":"€"}] 1', 1))
print(json.loads('"a\tb"', strict=False))
