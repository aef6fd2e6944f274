"""A text file's bytes as UTF-8."""

import codecs
import io
import locale
from pathlib import Path

import chardet
import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.notices import Notice

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_BLOCK = 1 << 20
_SAMPLE = _BLOCK + _BLOCK // 8
_DOS_END_OF_FILE = b"\n\x1a"

Utf8 = bytes | bytearray


def read_text(path: Path, encoding: str | None, progress: Progress) -> tuple[Utf8, list[Notice]]:
    """The text as UTF-8 with \\n line ends and no byte-order mark. It ends with a line end."""
    raw = path.read_bytes().removesuffix(_DOS_END_OF_FILE)
    used = encoding or _detect(raw)
    if not encoding and used == "ascii" and raw.endswith(b"\n") and b"\r" not in raw:
        return raw, []
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(used)(), translate=True)
    text = bytearray()
    # In blocks, because decoding holds the GIL.
    for start in range(0, len(raw), _BLOCK):
        progress.report(0.1 * start / len(raw), "Reading the text")
        try:
            block = decoder.decode(raw[start : start + _BLOCK], start + _BLOCK >= len(raw))
            text += (block if start else block.removeprefix("\ufeff")).encode()
        except UnicodeError as error:
            before = raw[start : start + getattr(error, "start", 0)].decode(used, "ignore")
            line = text.count(b"\n") + before.count("\n") + 1
            raise InputError(f"Line {line:,} is not {used} text; choose its encoding.") from None
        if "\0" in block:
            raise InputError("It holds binary data, not text.")
    if not text.endswith(b"\n"):
        text += b"\n"
    if encoding or used.lower().startswith(("utf", "ascii")):
        return text, []
    return text, [Notice(f"Read the text as {used}; if letters look wrong, choose an encoding.")]


def _detect(raw: bytes) -> str:
    """Other code pages are left out: on short files they are mistaken for each other."""
    data = np.frombuffer(raw, np.uint8)
    starts = range(0, len(raw), _BLOCK)
    # ASCII blocks tell nothing, and detection over a whole large file holds the GIL.
    telling = next((start for start in starts if data[start : start + _BLOCK].max() > 127), 0)
    if raw and _is_printable(data[telling : telling + _SAMPLE]):
        return "ascii"
    found = chardet.detect(
        raw[telling : telling + 2 * _BLOCK],
        max_bytes=_SAMPLE,
        include_encodings=(*_UNICODE, "cp1252", locale.getencoding()),
    )["encoding"]
    if found is None:
        raise InputError("It holds binary data, not text.")
    return found


def _is_printable(data: NDArray[np.uint8]) -> bool:
    odd = data[(data < ord(" ")) | (data > ord("~"))]
    return not odd.tobytes().strip(b"\t\n\r")
