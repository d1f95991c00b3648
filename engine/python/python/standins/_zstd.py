"""What `compression.zstd` is built on: the checking of arguments, and the buffering around the codec."""

from __future__ import annotations

import _thread
from _operator import index

import _heimdall_zstd as codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, TypeVar

    T = TypeVar("T")

# The release of libzstd whose interface this follows.
zstd_version, zstd_version_number = "1.5.7", 10507
ZSTD_CLEVEL_DEFAULT, ZSTD_DStreamOutSize = 3, 128 << 10
ZSTD_fast, ZSTD_dfast, ZSTD_greedy, ZSTD_lazy, ZSTD_lazy2, ZSTD_btlazy2 = range(1, 7)
ZSTD_btopt, ZSTD_btultra, ZSTD_btultra2 = range(7, 10)
ZSTD_c_compressionLevel, ZSTD_c_windowLog, ZSTD_c_hashLog, ZSTD_c_chainLog = range(100, 104)
ZSTD_c_searchLog, ZSTD_c_minMatch, ZSTD_c_targetLength, ZSTD_c_strategy = range(104, 108)
ZSTD_c_enableLongDistanceMatching, ZSTD_c_ldmHashLog, ZSTD_c_ldmMinMatch = range(160, 163)
ZSTD_c_ldmBucketSizeLog, ZSTD_c_ldmHashRateLog = range(163, 165)
ZSTD_c_contentSizeFlag, ZSTD_c_checksumFlag, ZSTD_c_dictIDFlag = range(200, 203)
ZSTD_c_nbWorkers, ZSTD_c_jobSize, ZSTD_c_overlapLog = range(400, 403)
ZSTD_d_windowLogMax = 100

COMPRESSION_BOUNDS = {100: (-131072, 22), 101: (10, 30), 102: (6, 30), 103: (6, 30), 104: (1, 30), 105: (3, 7)}
COMPRESSION_BOUNDS |= {106: (0, 131072), 107: (1, 9), 160: (0, 2), 161: (6, 30), 162: (4, 4096), 163: (1, 8)}
# As in a libzstd that was built without threads, there are no workers.
COMPRESSION_BOUNDS |= {164: (0, 24), 200: (0, 1), 201: (0, 1), 202: (0, 1), 400: (0, 0), 401: (0, 0), 402: (0, 0)}
DECOMPRESSION_BOUNDS = {ZSTD_d_windowLogMax: (10, 31)}
USUAL_WINDOW_LOG, SIZE_LIMIT = 27, (1 << 64) - 2
DICTIONARY_MAGIC, SKIPPABLE_MAGIC = 0xEC30A437, 0x184D2A50
DIGESTED, UNDIGESTED, PREFIX = range(3)

parameter_types: dict[bool, Any] = {}


class ZstdError(Exception):
    """An error in Zstandard data, or in what was asked of the codec."""

    __module__ = "compression.zstd"


def attempt(failure: str, function: Callable[..., T], *args: Any) -> T:
    """`failure` has a place for the codec's reason."""
    try:
        return function(*args)
    except ValueError as error:
        reason = str(error)
    raise ZstdError(failure.format(reason))


def as_bytes(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    try:
        return memoryview(data).tobytes()
    except TypeError:
        raise TypeError(f"a bytes-like object is required, not {type(data).__name__!r}") from None


def number_at(data: bytes | bytearray, start: int) -> int:
    return int.from_bytes(data[start : start + 4], "little")


def is_skippable(frame: bytes | bytearray) -> bool:
    return len(frame) >= 4 and number_at(frame, 0) & ~0xF == SKIPPABLE_MAGIC


def set_parameter_types(c_parameter_type: type, d_parameter_type: type) -> None:
    if not isinstance(c_parameter_type, type) or not isinstance(d_parameter_type, type):
        raise TypeError("the arguments must be types")
    parameter_types.update({True: c_parameter_type, False: d_parameter_type})


def get_param_bounds(parameter: int, is_compress: bool) -> tuple[int, int]:
    if bounds := (COMPRESSION_BOUNDS if is_compress else DECOMPRESSION_BOUNDS).get(parameter):
        return bounds
    raise ZstdError(
        f"Unable to get zstd {'' if is_compress else 'de'}compression parameter bounds: Unsupported parameter"
    )


def c_int(value: Any) -> int:
    if not -(1 << 31) <= index(value) < 1 << 31:
        raise OverflowError("Python int too large to convert to C int")
    return index(value)


def checked_level(level: Any) -> int:
    low, high = COMPRESSION_BOUNDS[ZSTD_c_compressionLevel]
    if not low <= index(level) <= high:
        shown = f" {level}" if -(1 << 31) <= level < 1 << 31 else ""
        raise ValueError(f"illegal compression level{shown}; the valid range is [{low}, {high}]")
    return index(level)


def checked_options(options: Any, is_compress: bool) -> dict[int, int]:
    word, bounds = ("compression", COMPRESSION_BOUNDS) if is_compress else ("decompression", DECOMPRESSION_BOUNDS)
    if not isinstance(options, dict):
        kind = type(options).__name__
        raise TypeError(f"Zstd{word.title()[:-3]}or() argument 'options' must be dict, not {kind}")
    checked = {}
    for key, value in list(options.items()):
        if type(key) is (other := parameter_types.get(not is_compress)):
            raise TypeError(f"{word} options dictionary key must not be a {other.__name__} attribute")
        number, value = c_int(key), c_int(value)
        if number not in bounds:
            raise ValueError(f"invalid {word} parameter 'unknown parameter (key {number})'")
        low, high = bounds[number]
        if is_compress and number == ZSTD_c_compressionLevel:
            checked_level(value)
        elif is_compress and (low, high) == (0, 1):
            value = int(value != 0)
        elif value != 0 and not low <= value <= high:
            name = parameter_types[is_compress](number).name
            problem = f"received an illegal value {value}; the valid range is [{low}, {high}]"
            raise ValueError(f"{word} parameter {name!r} {problem}")
        checked[number] = value
    return checked


class Final:
    """None of the codec's classes can be extended or pickled."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if Final not in cls.__bases__:
            raise TypeError(f"type 'compression.zstd.{cls.__bases__[0].__name__}' is not an acceptable base type")
        cls.__module__ = "compression.zstd"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle 'compression.zstd.{type(self).__name__}' object")


class ZstdDict(Final):
    """A dictionary, which makes small pieces of similar data smaller. With `is_raw`, any bytes will do."""

    __slots__ = ("_content",)

    def __init__(self, dict_content: Any, /, *, is_raw: bool = False) -> None:
        self._content = as_bytes(dict_content)
        if len(self._content) < 8:
            raise ValueError("Zstandard dictionary content too short (must have at least eight bytes)")
        if not is_raw and not self.dict_id:
            raise ValueError("invalid Zstandard dictionary")

    @property
    def dict_content(self) -> bytes:
        return self._content

    @property
    def dict_id(self) -> int:
        return number_at(self._content, 4) if number_at(self._content, 0) == DICTIONARY_MAGIC else 0

    as_digested_dict = property(lambda self: (self, DIGESTED))
    as_undigested_dict = property(lambda self: (self, UNDIGESTED))
    as_prefix = property(lambda self: (self, PREFIX))

    def __len__(self) -> int:
        return len(self._content)

    def __repr__(self) -> str:
        return f"<ZstdDict dict_id={self.dict_id} dict_size={len(self)}>"


def dictionary_of(argument: Any) -> tuple[bytes | None, bool]:
    """The content, and whether it is a prefix: raw, and for one frame."""
    match argument:
        case None:
            return None, False
        case ZstdDict():
            return argument.dict_content, False
        case tuple((ZstdDict() as dictionary, int(use))) if c_int(use) in (DIGESTED, UNDIGESTED, PREFIX):
            return dictionary.dict_content, use == PREFIX
    raise TypeError("zstd_dict argument should be a ZstdDict object.")


class ZstdCompressor(Final):
    """Compresses data that comes in pieces."""

    __slots__ = ("_encoder", "_has_prefix", "_is_pledged", "_last_mode", "_lock", "_options")
    CONTINUE, FLUSH_BLOCK, FLUSH_FRAME = range(3)

    def __init__(self, level: int | None = None, options: Any = None, zstd_dict: Any = None) -> None:
        if level is not None and options is not None:
            raise TypeError("Only one of level or options should be used.")
        if not isinstance(level, int | None):
            raise TypeError("invalid type for level, expected int")
        chosen = {} if options is None else checked_options(options, True)
        if level is not None:
            chosen[ZSTD_c_compressionLevel] = checked_level(level)
        self._options = [number for pair in chosen.items() for number in pair]
        content, self._has_prefix = dictionary_of(zstd_dict)
        failure = "Failed to create a ZSTD_CDict instance from Zstandard dictionary content." if content else "{}"
        self._encoder = attempt(failure, codec.encoder, self._options, content, self._has_prefix)
        self._last_mode, self._is_pledged, self._lock = self.FLUSH_FRAME, False, _thread.RLock()

    @property
    def last_mode(self) -> int:
        return self._last_mode

    def compress(self, data: Any, mode: int = CONTINUE) -> bytes:
        """Take more data, and return what is ready of the output."""
        data = as_bytes(data)
        if c_int(mode) not in (self.CONTINUE, self.FLUSH_BLOCK, self.FLUSH_FRAME):
            raise ValueError(
                "mode argument wrong value, it should be one of "
                "ZstdCompressor.CONTINUE, ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME."
            )
        with self._lock:
            try:
                if mode == self._last_mode == self.FLUSH_FRAME and not self._is_pledged:
                    self._encoder.pledge(len(data))
                output = attempt("Unable to compress Zstandard data: {}", self._encoder.compress, data, mode)
            except BaseException:
                self._encoder.abandon_frame()
                self._last_mode, self._is_pledged = self.FLUSH_FRAME, False
                raise
            self._last_mode, self._is_pledged = mode, self._is_pledged and mode != self.FLUSH_FRAME
            if mode == self.FLUSH_FRAME and self._has_prefix:
                self._encoder, self._has_prefix = codec.encoder(self._options, None, False), False
        return output

    def flush(self, mode: int = FLUSH_FRAME) -> bytes:
        """End the block or the frame, and return the rest of the output."""
        if c_int(mode) not in (self.FLUSH_BLOCK, self.FLUSH_FRAME):
            raise ValueError(
                "mode argument wrong value, it should be ZstdCompressor.FLUSH_FRAME or ZstdCompressor.FLUSH_BLOCK."
            )
        return self.compress(b"", mode)

    def set_pledged_input_size(self, size: int | None, /) -> None:
        """Promise the size of the next frame's content, which its header then has."""
        if size is not None and not 0 <= index(size) < SIZE_LIMIT:
            raise ValueError(f"size argument should be a positive int less than {SIZE_LIMIT}")
        with self._lock:
            if self._last_mode != self.FLUSH_FRAME:
                raise ValueError("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
            self._encoder.abandon_frame()
            self._is_pledged = size is not None
            if size is not None:
                self._encoder.pledge(index(size))


class ZstdDecompressor(Final):
    """Decompresses one frame, which may come in pieces."""

    __slots__ = ("_decoder", "_has_begun", "_input", "_is_full", "_is_whole", "_lock", "_output", "_to_skip", "_used")

    def __init__(self, zstd_dict: Any = None, options: Any = None) -> None:
        content, is_prefix = dictionary_of(zstd_dict)
        chosen = {} if options is None else checked_options(options, False)
        failure = "Failed to create a ZSTD_DDict instance from Zstandard dictionary content."
        window_log = chosen.get(ZSTD_d_windowLogMax) or USUAL_WINDOW_LOG
        self._decoder = attempt(failure, codec.decoder, window_log, content, is_prefix)
        self._input, self._used, self._output, self._lock = b"", 0, b"", _thread.RLock()
        self._has_begun = self._is_whole = self._is_full = False
        # What is left of a frame that holds no data.
        self._to_skip: int | None = None

    @property
    def eof(self) -> bool:
        return self._is_whole and not self._output

    @property
    def unused_data(self) -> bytes:
        return self._input[self._used :] if self.eof else b""

    @property
    def needs_input(self) -> bool:
        return not self._is_whole and not self._is_full

    def _needed(self) -> int:
        """The length of the next piece: a header, a block or a checksum."""
        start = self._input[self._used : self._used + 8]
        if self._to_skip is not None:
            return max(min(self._to_skip, len(self._input) - self._used), 1)
        if self._has_begun:
            return self._decoder.needs(start)
        return 8 if is_skippable(start) else codec.header_size(start)

    def _has_next_piece(self) -> bool:
        try:
            return self._used + self._needed() <= len(self._input)
        except ValueError:
            return True

    def _step(self) -> bytes:
        piece = self._input[self._used : self._used + self._needed()]
        self._used += len(piece)
        if self._to_skip is not None or (not self._has_begun and is_skippable(piece)):
            self._to_skip = number_at(piece, 4) if self._to_skip is None else self._to_skip - len(piece)
            self._is_whole = not self._to_skip
            return b""
        if not self._has_begun:
            self._decoder.begin(piece)
            self._has_begun = True
            return b""
        output = self._decoder.step(piece)
        self._is_whole = not self._decoder.needs(b"")
        return output

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        """Take more data, and return what it holds, but no more than `max_length` bytes unless that is negative."""
        data, most = as_bytes(data), index(max_length) if index(max_length) >= 0 else 1 << 63
        with self._lock:
            if self.eof:
                raise EOFError("Already at the end of a Zstandard frame.")
            if data:
                self._input, self._used = self._input[self._used :] + data, 0
            pieces, size = [self._output], len(self._output)
            try:
                while size <= most and not self._is_whole and self._has_next_piece():
                    pieces.append(attempt("Unable to decompress Zstandard data: {}", self._step))
                    size += len(pieces[-1])
            except ZstdError:
                self._input, self._used, self._output, self._has_begun = b"", 0, b"", False
                self._is_full = False
                raise
            output = b"".join(pieces)
            self._output, self._is_full = output[most:] if size > most else b"", size >= most
            return output[:most] if size > most else output


def get_frame_size(frame_buffer: Any) -> int:
    """Return the length of the first frame."""
    failure = (
        "Error when finding the compressed size of a Zstandard frame. Ensure the frame_buffer argument starts from the "
        "beginning of a frame, and its length is not less than this complete frame. Zstd error message: {}."
    )
    return attempt(failure, codec.frame_size, as_bytes(frame_buffer))


def get_frame_info(frame_buffer: Any) -> tuple[int | None, int]:
    failure = (
        "Error when getting information from the header of a Zstandard frame. Ensure the frame_buffer argument starts "
        "from the beginning of a frame, and its length is not less than the frame header (6~18 bytes)."
    )
    frame = as_bytes(frame_buffer)
    return (0, 0) if is_skippable(frame) and len(frame) >= 8 else attempt(failure, codec.frame_info, frame)


def make_dictionary(content: bytes | None, samples: bytes, sizes: tuple[int, ...], size: int, level: int) -> bytes:
    if not isinstance(content, bytes | None) or not isinstance(samples, bytes) or not isinstance(sizes, tuple):
        raise TypeError("the content and the samples must be bytes, and their sizes a tuple")
    if abs(index(size)) >= 1 << 63:
        raise OverflowError("Python int too large to convert to C ssize_t")
    if size <= 0:
        raise ValueError("dict_size argument should be positive number.")
    if any(index(it) < 0 for it in sizes) or sum(sizes) != len(samples):
        raise ValueError("The samples size tuple doesn't match the concatenation's size.")
    failure = f"Unable to {'train' if content is None else 'finalize'} the Zstandard dictionary: {{}}"
    # A dictionary is never much larger than what it is made of.
    room = min(size, len(content or b"") + len(samples) + (1 << 16))
    return attempt(failure, codec.train, content, samples, list(sizes), room, c_int(level))


def train_dict(samples_bytes: bytes, samples_sizes: tuple[int, ...], dict_size: int, /) -> bytes:
    return make_dictionary(None, samples_bytes, samples_sizes, dict_size, 0)


def finalize_dict(
    custom_dict_bytes: bytes, samples_bytes: bytes, samples_sizes: tuple[int, ...], dict_size: int, level: int, /
) -> bytes:
    return make_dictionary(custom_dict_bytes, samples_bytes, samples_sizes, dict_size, level)
