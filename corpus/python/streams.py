#### lines of a binary file, among other steps
import random, zlib

random.seed(4)
for size in (2, 7, 4096):
    with open("data", "w+b", buffering=size) as file:
        file.write(b"one\ntwo\r\n\nthree is long\nend")
        file.seek(0)
        seen = []
        for _ in range(300):
            step = random.choice(
                [
                    ("readline",),
                    ("readline", 3),
                    ("readline", 0),
                    ("read", 2),
                    ("write", b"x\ny"),
                    ("seek", random.randrange(30)),
                ]
            )
            seen.append((getattr(file, step[0])(*step[1:]), file.tell()))
    print(zlib.crc32(repr(seen).encode()), len(list(open("data", "rb", buffering=size))))


#### a file that is closed from below
def attempt(function, *arguments):
    try:
        function(*arguments)
    except ValueError:
        print("refused", end=" ")
    else:
        print("done", end=" ")


open("data", "w").write("line\n" * 9)
for part in (lambda it: it.buffer.raw.close(), lambda it: it.detach(), lambda it: it.close()):
    reader, writer = open("data"), open("other", "w")
    for _ in range(2):
        attempt(reader.readline), attempt(writer.write, "a"), attempt(writer.write, "b")
        if _ == 0:
            kept = part(reader), part(writer)
    print()

#### text lines with each kind of newline
for newline in (None, "", "\n", "\r", "\r\n"):
    with open("data", "w", encoding="utf-8", newline=newline) as file:
        for _ in range(2000):
            print("é", "b\r", "c\rd", sep="\n", file=file)
    with open("data", encoding="utf-8", newline=newline) as file:
        first, place, second = file.readline(), file.tell(), file.readline()
        file.seek(place)
        print(ascii([first, second]), file.readline() == second, ascii(file.read(2)), sum(map(len, file)), file.tell())

#### print calls the write that a stream was given
import io

for stream in (io.StringIO(), open("data", "w")):
    seen = []
    stream.write = seen.append
    print(1, 2, file=stream)
    print(seen)

#### StringIO at any position
import io, pickle, random, zlib

random.seed(5)
for newline in (None, "", "\n", "\r", "\r\n"):
    seen = []
    for letters in ("ab\n\r", "aé€😀\ud800\n\r") * 15:
        text = lambda: "".join(random.choices(letters, k=random.randrange(7)))
        stream = io.StringIO(text(), newline)
        for _ in range(25):
            size = random.randrange(9)
            steps = [("write", text()), ("write", text()), ("read", size), ("read",), ("readline",), ("readline", size)]
            step = random.choice(
                [*steps, ("seek", size), ("seek", 0), ("seek", 0, 2), ("truncate", size), ("truncate",)]
            )
            seen.append((getattr(stream, step[0])(*step[1:]), stream.tell(), stream.getvalue()))
        copy = pickle.loads(pickle.dumps(stream, 2)) if newline in ("", "\n") else stream
        seen.append(list(copy))
    print(zlib.crc32(ascii(seen).encode()))

#### BytesIO shares its bytes
import io

start = b"abcdef"
stream = io.BytesIO(start)
print(stream.getvalue() is start, stream.write(b"X"), start)
before = stream.getvalue()
with stream.getbuffer() as view:
    during = stream.getvalue()
    view[1] = ord("Y")
print(before, during, stream.getvalue(), stream.seek(4), stream.write(b"123"), stream.seek(9), stream.write(b"!"))
whole = stream.getvalue()
print(stream.truncate(2), whole, stream.getvalue())

#### closed streams in memory
import io

for stream in (io.StringIO(), io.BytesIO()):
    print(stream.readable(), stream.close())
    for question in (stream.readable, stream.writable, stream.seekable):
        try:
            question()
        except ValueError:
            print("refused")
