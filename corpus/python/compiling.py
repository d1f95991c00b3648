#### a long module
import ast

source = "".join(f"def f{index}(é):\n  return é + {index}\n" for index in range(8000))
tree = ast.parse(source)
last = tree.body[-1].body[0].value
print(last.lineno, last.col_offset, last.end_lineno, last.end_col_offset)
for code in (compile(source, "long", "exec"), compile(tree, "long", "exec")):
    names = {}
    exec(code, names)
    print(names["f7999"](1), names["f7999"].__code__.co_firstlineno)

#### names that a function declares global
source = """
before = 1
def outer():
    def inner():
        global before, after
after = other = 2
"""
outside, inside = {}, {}
exec(source, outside, inside)
print(sorted(set(outside) - {"__builtins__"}), sorted(inside))

#### code that went through marshal
import marshal, traceback

source = "def outer(é, b):\n    def inner():\n        return é.missing\n\n    return inner()\nouter(1, 2)\n"
code = marshal.loads(marshal.dumps(compile(source, "file", "exec")))
outer = code.co_consts[0]
inner = outer.co_consts[0]
print(outer.co_varnames, outer.co_cellvars, inner.co_qualname, inner.co_freevars, inner.co_names)
try:
    exec(code, {})
except AttributeError as error:
    print([(it.filename, it.name, it.lineno, it.colno) for it in traceback.extract_tb(error.__traceback__)[1:]])
