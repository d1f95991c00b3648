#### tokenize reads line by line
import tokenize

lines = iter(["x = 1\n", "\n", "y = 2\n"])
n = 0


def readline():
    global n
    n += 1
    return next(lines, "")


next(tokenize.generate_tokens(readline))
print(n)

#### tokens and their places
import io, tokenize

SOURCE = """if é:  # note\r
\tx = f'a{{{b!r:>{w}} \\N{DASH}' rt\"\"\"{
c}
d\"\"\" \\
 + 0x_f ** 1_0.e-3j

y = [$, b'\\''] ->..."""
for token in tokenize.generate_tokens(io.StringIO(SOURCE, newline="").readline):
    print(tokenize.tok_name[token.exact_type], *map(repr, token[1:]))

#### source that cannot be tokenized
import io, tokenize

for source in [
    "x = (1,\n",
    "'a\\'",
    '"""a\nb',
    "f'{a",
    "f'a}'",
    "f'{a:{b:{c:{d}}}}'",
    "1_",
    "0o8",
    "ub''",
    "a \\ b",
    "a\0",
    "if a:\n    b\n  c\n",
    "if a:\n\tb\n        c\n",
    "(" * 201,
]:
    try:
        list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (tokenize.TokenError, SyntaxError) as error:
        print(type(error).__name__, error.args)

#### csv with any characters
import csv, io


class Arrows(csv.excel):
    delimiter, quotechar, escapechar, lineterminator = "→", "😀", "\udc80", "\n"


rows = [["a→b", "↑😀", "\udc80\udcff", "two\nlines", ""], [1.5, None]]
for options in {}, {"doublequote": False}, {"quoting": csv.QUOTE_NONE}, {"quoting": csv.QUOTE_STRINGS}:
    file = io.StringIO()
    csv.writer(file, Arrows(), **options).writerows(rows)
    print(ascii(file.getvalue()), ascii(list(csv.reader(io.StringIO(file.getvalue()), Arrows, **options))))

#### csv that cannot be read or written
import csv, io

csv.field_size_limit(3)
for action in [
    lambda: list(csv.reader(["ééé", '"é\n', 'é"'])),
    lambda: list(csv.reader(["éééé"])),
    lambda: list(csv.reader(["a\rb"])),
    lambda: list(csv.reader([b"a"])),
    lambda: list(csv.reader(['"a"b'], strict=True)),
    lambda: list(csv.reader(['"a'], strict=True)),
    lambda: csv.reader([], delimiter="é", quotechar="é"),
    lambda: csv.reader([], delimiter="ab"),
    lambda: csv.reader([], "unknown"),
    lambda: csv.writer(io.StringIO(), quoting=csv.QUOTE_NONE).writerow(["a,b"]),
    lambda: csv.writer(io.StringIO()).writerow(1),
]:
    try:
        print(action())
    except (csv.Error, TypeError, ValueError) as error:
        print(type(error).__name__, error)
csv.field_size_limit(131072)

#### JSON with long integers, and one value after another
import json

print(len(str(json.loads("9" * 4300))))
for action in lambda: json.loads("9" * 4301), lambda: json.decoder.scanstring('"a"', 4):
    try:
        action()
    except ValueError as error:
        print(error)
text, decoder, at, total = '{"é": 1}' * 200_000, json.JSONDecoder(), 0, 0
while at < len(text):
    value, at = decoder.raw_decode(text, at)
    total += value["é"]
print(total)

#### a decompressor is flushed twice
import zlib

decompressor = zlib.decompressobj()
print(decompressor.decompress(zlib.compress(b"tea")), decompressor.flush(), decompressor.flush())

#### ISO dates have only digits
import _pydatetime

for text in "2024-01-02T03:04", "2024-+1-02", "2_24-01-02", "2024-01-02T 3:04", "2024-01-٠٢":
    try:
        print(_pydatetime.datetime.fromisoformat(text))
    except ValueError as error:
        print(error)

#### IDNA keeps letters that had no lower case
print("\N{CHEROKEE LETTER A}.\N{GEORGIAN CAPITAL LETTER AN}.É".encode("idna"))

#### JSON with bad strings
import json

for text in '"a\nb"', r'"\x"':
    try:
        json.loads(text)
    except ValueError as error:
        print(error)
