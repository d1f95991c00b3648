# A CSV file written, read back and summed by month, with dates and decimals.
import csv
import statistics
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

with open("sales.csv", "w", newline="") as file:
    csv.writer(file).writerows(
        (date(2024, 1, 1) + timedelta(i % 366), f"{i * 37 % 9000 / 100:.2f}") for i in range(80_000)
    )
months = defaultdict(list)
with open("sales.csv", newline="") as file:
    for day, amount in csv.reader(file):
        months[date.fromisoformat(day).month].append(Decimal(amount))
print([(month, str(sum(values)), str(statistics.median(values))) for month, values in sorted(months.items())][:2])
