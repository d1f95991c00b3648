#### strptime on seeded text
import random, warnings, zlib
from datetime import date, datetime, time

warnings.simplefilter("ignore")
random.seed(1)
formats = """%Y-%m-%d; %Y%m%d%H%M%S; %d/%m/%y %H:%M; %a, %d %b %Y %H:%M:%S %z; %B  %d, %Y %I:%M %p; %Y-%m-%dT%H:%M:%S.%f%z
%H%M; %I%p; %A %m %Y; %d.%m.; %m%d%y; %H:%M %p; %Y %j; %S%z%M""".replace("\n", "; ").split("; ")
for format in formats:
    results = []
    for _ in range(60):
        moment = datetime.fromtimestamp(random.randrange(2**31) + 0.125).astimezone()
        text = list(
            moment.strftime(format).replace("+0000", random.choice(["Z", "-03:30", "+0100", "+01:00:30", "+2500"]))
        )
        for _ in range(random.randrange(3)):
            text[random.randrange(len(text))] = random.choice(["", "", "0", "3", "6", " ", "\t", "z", "٢"])
        for kind in datetime, date, time:
            try:
                results.append(repr(kind.strptime("".join(text), format)))
            except ValueError as error:
                results.append(str(error))
    print(format, sum("datetime." in it for it in results), zlib.crc32(ascii(results).encode()))
print(type(type("Day", (date,), {}).strptime("2020", "%Y")).__name__)
for kind in datetime, time:
    try:
        kind.strptime("2021-02-30", "%Y-%m-%d")
    except ValueError as error:
        print(error)

#### a zone around its changes
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

paris = ZoneInfo("Europe/Paris")
for start in datetime(1911, 3, 10, 23), datetime(2020, 3, 29), datetime(2020, 10, 25), datetime(2060, 10, 31):
    for moment in (start + timedelta(minutes=50 * step) for step in range(4)):
        local = moment.replace(tzinfo=UTC).astimezone(paris)
        print(local, local.fold, *(moment.replace(tzinfo=paris, fold=fold).utcoffset() for fold in (0, 1)))

#### seeded random numbers
import random

random.seed(7)
print(
    [random.getrandbits(bits) for bits in (0, 1, 7, 31, 32, 33, 64)], random.sample(range(100), 5), random.randint(1, 6)
)
