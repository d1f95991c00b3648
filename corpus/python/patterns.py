#### lazy repeats around other repeats
import re

for pattern, text in [
    (r"(?:(?:ab)+c){2}?d", "abcababcd"),
    (r"^(?:(\w\w)*,)+?;", "abcd,ef,;"),
    (r"(?:((?:(?:a)??)+){2}?){2}", ""),
    (r"^(?:a|ab){2}$", "aab"),
    (r"^((?:ß|[a-z])??){1,2}$", "bk"),
    (r"(?:a|ab)(?:b?c)*?d", "abccd"),
]:
    print(pattern, (found := re.search(pattern, text)) and found.regs)

#### groups after a lookahead that backtracked
import re

for pattern, text in [(r"(?:(a)(?=b|cc)x|ab)", "ab"), (r"(?:(a)(?>b*c)x|abc)", "abc"), (r"(?:(a)(?!b|cc)|ab)", "ab")]:
    print(pattern, re.match(pattern, text).groups())

#### pos and endpos
import re

pattern = re.compile(r"\d*")
for bounds in (), (1,), (1, 3), (-2,), (0, -1), (3, 2), (9, 7):
    found = [pattern.search("a12b", *bounds), *pattern.finditer("a12b", *bounds)]
    print(bounds, [match and (match.span(), match.pos, match.endpos) for match in found])
print(re.sub("b", lambda match: f"{match.pos}{match.endpos}", "abcb"), re.sub("a", "b", "aa", count=-1))

#### sets that ignore case by the locale
import re

print([re.findall(pattern, b"aBc_", re.L | re.I) for pattern in (b"[bC]", b"[^bC]", b"[ace]", rb"[^\Wa-b]")])

#### patterns and matches as objects
import copy, re

pattern = re.compile("a+", re.I | 0x10000)
match = pattern.match("a" * 80)
print(pattern, pattern.flags, match, copy.copy(pattern) is pattern, copy.deepcopy(match) is match)
data = bytearray(b"a")
matches = re.finditer(b"a", data)
for action in lambda: data.extend(b"b"), lambda: re.match("a", b"a"), lambda: re.match(b"a", "a"), lambda: re.finditer("a", None):
    try:
        action()
    except (BufferError, TypeError) as error:
        print(error)
