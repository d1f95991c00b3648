#### case and spaces
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.strip().str.lower())
print(words.str.title())
print(words.str.len())
#### contains
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.contains("an"))
print(words.str.contains("^a", case=False).tolist())
print(words.str.contains(".", regex=False).tolist())
#### starts and ends
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.startswith(("B", "c")).tolist())
print(words.str.endswith("7").tolist())
#### replace
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.replace("\\d+", "#", regex=True))
print(words.str.replace("a", "$").tolist())
print(words.str.replace("(\\w)-(\\d)", "\\2\\1", regex=True).tolist())
#### split
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.split("-"))
print(words.str.split("-", expand=True))
print(words.str.split("-").str[-1].tolist())
#### split from the right and on spaces
import pandas as pd

print(pd.Series(["a b  c", "d"]).str.rsplit(n=1, expand=True))
print(pd.Series(["a, b;c"]).str.split("[,;]\\s*").tolist())
#### extract
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.extract("(?P<word>[a-z]+)-(\\d+)"))
print(words.str.extract("(\\d+)", expand=False).astype(float))
#### extractall and findall
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.extractall("(\\d)"))
print(words.str.findall("[aeiou]").str.len())
#### slices
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str[:3].tolist())
print(words.str[-1].tolist())
print(words.str[::-1].tolist())
print(words.str.slice_replace(0, 1, "_").tolist())
#### padding
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.age.astype(str).str.zfill(4).tolist())
print(people.name.str.center(7, "*").tolist())
#### joining
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.name + " of " + people.city)
print(people.name.str.cat(people.city, sep="/", na_rep="?").tolist())
print(people.name.str.cat(sep=", "))
print(", ".join(people.name))
#### tests of characters
import pandas as pd

s = pd.Series(["12", "ab", "A1", " "])
print(pd.DataFrame({n: getattr(s.str, n)() for n in ("isdigit", "isalpha", "isupper", "isspace")}))
#### counting words
import pandas as pd

print(pd.Series(["a b a", "b c"]).str.split().explode().value_counts())
#### dummies from tags
import pandas as pd

print(pd.Series(["a|b", "b", None]).str.get_dummies())
#### accents
import pandas as pd

print(pd.Series(["Été", "straße"]).str.upper())
print(pd.Series(["Été"]).str.normalize("NFKD").str.encode("ascii", "ignore").str.decode("ascii"))
#### a column that is no text
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
try:
    people.age.str.len()
except AttributeError as e:
    print(e)
#### mixed objects
import pandas as pd

print(pd.Series(["a", 1, None]).str.upper())
print(pd.Series(["ab", None], dtype=object).str.contains("a", na=False))
#### nullable strings
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
s = words.astype("string")
print(s.str.len())
print(s.str.contains("a"))
print(s.str.upper())
#### labels as text
import pandas as pd

print(pd.Index([" Unit Price", "Qty (kg)"]).str.strip().str.lower().str.replace("\\W+", "_", regex=True))
#### count find and match
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.count("a").tolist())
print(words.str.find("-").tolist())
print(words.str.fullmatch("\\w+-\\d+").tolist())
#### prefixes and partitions
import pandas as pd

words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print(words.str.removeprefix("c").tolist())
print(words.str.partition("-"))
#### comparing and sorting text
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
words = pd.Series([" Apple-12 ", "Banana-7", None, "cherry"])
print((people.name > "C").tolist())
print(people.name.max())
print(words.sort_values().tolist())
#### formatting numbers
import pandas as pd

people = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Eve"],
        "age": [34, 28, 45, 31, 39],
        "city": ["Oslo", "Lima", "Oslo", None, "Rome"],
        "score": [88.5, 92, None, 79.25, 85],
    }
)
print(people.score.map("{:.1f}%".format).tolist())
print(people.age.apply(lambda n: f"{n:>4}").tolist())
