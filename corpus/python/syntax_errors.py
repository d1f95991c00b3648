#### a mistake among valid code
VALID = """\
def first(a, *rest, key=lambda x, *, y: x * y):
    text: str = "a" if a else "b"
    return (*rest, text), {"k": [a for a in rest if a]}, f"{a!r:>{key}}"


"""
for mistake in [
    "if a = 1:\n    pass",
    "for a in b\n    pass",
    "for a b:\n    pass",
    "print(a b)",
    'x = {"a": 1 "b": 2}',
    "x = [f(1) g(2), 3]",
    "def f(a b): pass",
    "retrun x",
    "a && b",
    "x = 1 +",
    "if a:\n    pass\nelse if b:\n    pass",
    "if a:\n    b\n  c",
    "a\n  b",
    'x = "say "hello" twice"',
    "x = a if b",
    "if a:\n    f() = 1",
    "x = (1,\ny = 2",
    "x = 1)",
    'x = """a\nb',
    'print "a"',
    "import a from b",
    "x = “a”",
    "x =\xa01",
    'p = "C:\\Users"',
    'p = "é\\x1"',
    'p = b"\\xg"',
    'p = "\\N{nothing}"',
    "{a: b for a in c} += 1",
    "f(a.b=1)",
]:
    try:
        compile(VALID + mistake + "\n" + VALID, "x", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.lineno, error.msg)
#### an indented expression
import ast

try:
    ast.literal_eval("\n 1")
except SyntaxError as error:
    print(type(error).__name__, error.msg)
#### ast.parse says what compile says
import ast

for source in "print(a b)", "if a\n    pass", "x = (1,", "f(a):\n    pass", "x = a if b", "1 <> 2":
    try:
        ast.parse(source)
    except SyntaxError as error:
        print(error.msg, error.lineno, error.offset)
#### an error after parsing shows its line
open("script.py", "w").write("return 1\n")
for name in "script.py", "missing.py":
    try:
        compile("return 1\n", name, "exec")
    except SyntaxError as error:
        print(repr(error.text))
