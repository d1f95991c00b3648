"""RustPython's XML parser stops at a fault in silence, so that a broken document would pass for a shorter one."""

from __future__ import annotations

import pyexpat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

NO_ELEMENT, NOT_WELL_FORMED, JUNK = 3, 4, 9
MESSAGES = {
    NO_ELEMENT: "no element found",
    NOT_WELL_FORMED: "not well-formed, or cut short, after this point",
    JUNK: "junk after document element",
}
# With the zero bytes of UTF-16.
BLANK = b" \t\r\n\0"

# Kept on the module, whose own name for it is about to mean `Parser`.
native_parser = vars(pyexpat).setdefault("_native_parser", pyexpat.ParserCreate)


class Progress:
    """Counts the open elements, on the way to the user's handlers."""

    def __init__(self, parser: Any) -> None:
        self.parser = parser
        self.StartElementHandler: Any = None
        self.EndElementHandler: Any = None
        self.depth = self.ErrorCode = 0
        self.has_root = False
        self.last_byte = b""

    def start(self, name: str, attributes: object) -> None:
        if not self.depth:
            if self.has_root:
                self.fail(JUNK)
            self.has_root = True
        self.depth += 1
        if self.StartElementHandler is not None:
            self.StartElementHandler(name, attributes)

    def end(self, name: str) -> None:
        self.depth -= 1
        if self.EndElementHandler is not None:
            self.EndElementHandler(name)

    def finish(self) -> None:
        if not self.last_byte:
            self.fail(NO_ELEMENT)
        if self.depth or not self.has_root:
            self.fail(NOT_WELL_FORMED)
        if self.last_byte != b">":
            self.fail(JUNK)

    def fail(self, code: int) -> NoReturn:
        self.ErrorCode = code
        line, column = self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber
        error = pyexpat.ExpatError(f"{MESSAGES[code]}: line {line}, column {column}")
        error.code, error.lineno, error.offset = code, line, column
        raise error


class Parser:
    """Stands before the native parser, and raises `ExpatError` unless that read one whole document."""

    _progress: Progress

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        progress = vars(self)["_progress"] = Progress(native_parser(*args, **kwargs))
        progress.parser.StartElementHandler, progress.parser.EndElementHandler = progress.start, progress.end

    def _owner(self, name: str) -> Any:
        is_ours = name in ("StartElementHandler", "EndElementHandler", "ErrorCode")
        return self._progress if is_ours else self._progress.parser

    def __getattr__(self, name: str) -> Any:
        if name in ("ErrorLineNumber", "ErrorColumnNumber", "ErrorByteIndex"):
            name = name.replace("Error", "Current")
        return getattr(self._owner(name), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._owner(name), name, value)

    def Parse(self, data: str | bytes, isfinal: bool = False, /) -> int:
        progress = self._progress
        data = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        progress.last_byte = data.rstrip(BLANK)[-1:] or progress.last_byte
        progress.parser.Parse(data, bool(isfinal))
        if isfinal:
            progress.finish()
        return 1

    def ParseFile(self, file: Any, /) -> int:
        return self.Parse(file.read(), True)
