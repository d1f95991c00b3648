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
for action in (
    lambda: data.extend(b"b"),
    lambda: re.match("a", b"a"),
    lambda: re.match(b"a", "a"),
    lambda: re.finditer("a", None),
):
    try:
        action()
    except (BufferError, TypeError) as error:
        print(error)

#### random patterns
import random, re, zlib

random.seed(9)
ATOMS = [*"ababcéK .", "[ab]", "[^a]", r"\w", r"\W", r"\s", "[a-cé😀]", "abc", r"(?:\b)", "(?:^)", "(?:$)", "(?:)"]
COUNTS = ["*", "+", "?", "{2}", "{1,3}", "{2,}"]


def item(depth):
    if depth and random.random() < 0.45:
        text = random.choice(["(", "(", "(?:", "(?:", "(?=", "(?!", "(?>", "(?<=", "(?(1)"]) + pattern(depth - 1) + ")"
    else:
        text = random.choice([*ATOMS, r"\1"])
    return text + (random.choice(COUNTS) + random.choice(["", "", "?"]) if random.random() < 0.4 else "")


def pattern(depth):
    return "|".join("".join(item(depth) for _ in range(random.randint(1, 3))) for _ in range(random.choice([1, 1, 2])))


for flags in (0, re.IGNORECASE, re.MULTILINE | re.DOTALL, re.ASCII):
    seen = []
    for _ in range(120):
        try:
            compiled = re.compile(pattern(2), flags)
        except re.PatternError:
            continue
        for letters in ("ab", "abc \n", "aabcéÉ😀k\u212a \n"):
            text = "".join(random.choices(letters, k=random.randrange(9)))
            found = [*compiled.finditer(text), compiled.match(text, 1, 6), compiled.fullmatch(text)]
            seen.append(
                [[it and (it.regs, it.lastindex) for it in found], compiled.split(text), compiled.sub(r"<\g<0>>", text)]
            )
    print(len(seen), zlib.crc32(ascii(seen).encode()))

#### places far into a text that is not ASCII
import re

text = "é€😀 word " * 50
print([it.span() for it in re.finditer("word", text)][-2:], re.compile(r"(?<=(😀) )\w+").search(text, 300, 309).regs)

#### replacements of each kind
import re

buffer = bytearray(b"a1b2")
print(
    re.sub(rb"\d", lambda it: buffer.__setitem__(3, 50), buffer),
    re.sub(rb"(\d)", bytearray(rb"[\1]"), memoryview(buffer)),
)
for replacement in (b"x", lambda it: 1, 1, r"\2"):
    try:
        re.sub("(b)", replacement, "ab")
    except (TypeError, re.PatternError) as error:
        print(error)
