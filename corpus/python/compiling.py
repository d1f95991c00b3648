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
