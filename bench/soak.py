"""Many mixed calls to one server, with faults among them. No call may be lost, and the server may not grow."""

import random
import tempfile

from harness import Server, command_line

SAMPLES = 10
# Tool, argument, code, and words that the reply must have.
MISHAPS = [
    ("execute_python", "code", "1/0", "ZeroDivisionError"),
    ("execute_python", "code", "def f(): f()\nf()", "RecursionError"),
    ("execute_python", "code", "print('x' * 100000)", "truncated"),
    ("execute_bash", "command", "if then", "syntax error"),
    ("execute_bash", "command", "f() { f; }; f", "nesting"),
    ("execute_bash", "command", "cat missing | nosuch", "not found"),
    ("read_file", "path", "../x", "traversal"),
]
STOPS = [
    ("execute_python", "code", "while True: pass", "timed out"),
    ("execute_python", "code", "import time; time.sleep(99)", "timed out"),
    ("execute_bash", "command", "{ echo x; sleep 99; } > half & yes > /dev/null", "timed out"),
    ("execute_bash", "command", "python3 -c 'while True: pass'", "timed out"),
]
RENEWALS = [
    ("execute_python", "code", "m = abs\nfor _ in range(10**6): m = staticmethod(m)\nm(1)", "restart"),
    ("execute_python", "code", "s = []\nwhile True: s.append('x' * 10000)", "HEIMDALL_MAX_MEMORY"),
]


def ordinary_call(server: Server, number: int, kind: int) -> None:
    name = f"f{number % 50}"
    if kind < 30:
        server.expect("execute_python", f"Result: {number}", code=f"x = [{number}] * 100\ndef f(): return x[0]\nf()")
    elif kind < 40:
        code = f"import json\njson.dump({number}, open('{name}', 'w'))\njson.load(open('{name}'))"
        server.expect("execute_python", f"Result: {number}", code=code)
    elif kind < 65:
        server.expect("execute_bash", f"kept {number}", command=f"n={number}; echo $mark $n")
    elif kind < 83:
        server.expect("execute_bash", str(number), command=f"echo {number} | sort | tee /tmp/{name} | grep .")
    elif kind < 85:
        server.expect("execute_bash", str(number), command=f"python3 -c 'import math; print({number})'")
    else:
        server.expect("write_file", "Written", path=name, content=str(number))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    total, program = parser.parse_args().calls, parser.parse_args().heimdall
    chance = random.Random(1)
    with (
        tempfile.TemporaryDirectory() as work,
        Server(program, "--workspace", work, "--max-memory=300000000") as server,
    ):
        server.call("execute_bash", command="mark=kept")
        print("  calls  resident MB  descriptors  threads")
        for number in range(1, total + 1):
            # A renewal would hide a leak, so the first half has none.
            rare = RENEWALS if number > total // 2 else STOPS
            faults = chance.choices([None, MISHAPS, STOPS, rare], weights=[9870, 110, 15, 5])[0]
            if faults is None:
                ordinary_call(server, number, chance.randrange(100))
            else:
                tool, argument, code, words = chance.choice(faults)
                server.expect(tool, words, **{argument: code, "timeout_ms": 30 if words == "timed out" else 60_000})
                # A stop keeps variables, and this one would look like a leak.
                server.call("execute_python", code="s = None")
            if number % (total // SAMPLES) == 0:
                print(
                    f"{number:7} {server.resident_megabytes():12.1f} {server.count('fd'):12} {server.count('task'):8}"
                )
    print("every call was answered as expected")


if __name__ == "__main__":
    main()
