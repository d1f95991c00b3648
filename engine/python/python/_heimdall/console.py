"""The prompt of `python3 -i`, and of `python3` on a terminal."""

import code
import sys
from types import CodeType

from _heimdall import errors


class Console(code.InteractiveConsole):
    count = 0
    source = ""

    def raw_input(self, prompt: str = "") -> str:
        if sys.stdin.isatty():
            return input(prompt)
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        return input()

    def runsource(self, source: str, filename: str = "<stdin>", symbol: str = "single") -> bool:
        # Each statement has a name of its own, under which tracebacks and `inspect` find its lines.
        self.source = source
        return super().runsource(source, f"<stdin-{self.count}>", symbol)

    def showsyntaxerror(self, filename: str | None = None, *, source: str = "") -> None:
        super().showsyntaxerror("<stdin>", source=source)

    def runcode(self, code: CodeType) -> None:
        errors.remember_source(code, self.source)
        self.count += 1
        super().runcode(code)


def interact(namespace: dict[str, object], *, has_banner: bool) -> None:
    Console(namespace).interact(banner=f"Python {sys.version}" if has_banner else "", exitmsg="")
