# A log written to a file, then parsed line by line.
import re
from datetime import datetime

with open("app.log", "w") as file:
    for i in range(60_000):
        print(
            f"2024-03-{i % 28 + 1:02d}T{i % 24:02d}:15:00 {'ERROR' if i % 7 else 'INFO':5} took {i * 0.013:.2f} s",
            file=file,
        )
pattern, hours = re.compile(r"(\S+) (\w+) +took ([\d.]+)"), {}
with open("app.log") as file:
    for line in file:
        time, level, taken = pattern.match(line).groups()
        if level == "ERROR":
            hour = datetime.fromisoformat(time).hour
            hours[hour] = hours.get(hour, 0) + float(taken)
print(f"{max(hours.values()):,.1f}")
