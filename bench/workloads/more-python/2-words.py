# Words counted, filtered and grouped.
import itertools
import re
from collections import Counter

text = " ".join(f"Word{i * i % 4999}, the{'.' if i % 9 else '!'}" for i in range(150_000))
words = [word.lower() for word in re.findall(r"\w+", text)]
groups = itertools.groupby(sorted(set(words), key=lambda word: (len(word), word)), len)
print(Counter(words).most_common(3), [(size, len(list(group))) for size, group in groups])
