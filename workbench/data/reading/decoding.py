"""A text file's bytes as UTF-8."""

import codecs
import locale
from pathlib import Path

import chardet
import numpy as np
import pyarrow as pa

from workbench.core.errors import InputError
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.reading.formats import all_bytes
from workbench.data.reading.grid import TEXT, one_cell

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_PRINTABLE = b"\t\n\r" + bytes(range(ord(" "), ord("~") + 1))
_BLOCK = 1 << 20
_SAMPLE = _BLOCK + _BLOCK // 8
_DOS_END_OF_FILE = b"\n\x1a"


def read_text(path: Path, encoding: str | None, progress: Progress) -> tuple[bytes, list[Notice]]:
    """The text as UTF-8 with \\n line ends and no byte-order mark. It ends with a line end."""
    raw = all_bytes(path).removesuffix(_DOS_END_OF_FILE)
    used = encoding or _detect(raw)
    if not encoding and used == "ascii" and _has_plain_line_ends(raw):
        return raw, []
    if not encoding and used.lower() in ("ascii", "utf-8", "utf-8-sig") and _is_utf8_text(raw):
        skipped = len(codecs.BOM_UTF8) * raw.startswith(codecs.BOM_UTF8)
        return _with_plain_line_ends(raw, skipped), []
    text = _with_plain_line_ends(_decoded(raw, used, progress))
    if encoding or used.lower().startswith(("utf", "ascii")):
        return text, []
    return text, [Notice(f"Read the text as {used}; if letters look wrong, choose an encoding.")]


def _is_utf8_text(raw: bytes) -> bool:
    try:
        one_cell(raw, TEXT).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return bool(np.frombuffer(raw, np.uint8).min(initial=1))


def _decoded(raw: bytes, used: str, progress: Progress) -> bytes:
    decoder = codecs.getincrementaldecoder(used)()
    blocks = []
    # In blocks, because decoding holds the GIL.
    for start in range(0, len(raw), _BLOCK):
        progress.report(0.1 * start / len(raw), "Reading the text")
        try:
            block = decoder.decode(raw[start : start + _BLOCK], start + _BLOCK >= len(raw))
            blocks.append((block if start else block.removeprefix("\ufeff")).encode())
        except UnicodeError as error:
            before = raw[start : start + getattr(error, "start", 0)].decode(used, "ignore")
            text = b"".join([*blocks, before.encode(errors="ignore"), b"?"])
            line = _with_plain_line_ends(text).count(b"\n")
            raise InputError(f"Line {line:,} is not {used} text; choose its encoding.") from None
        if "\0" in block:
            raise InputError("It holds binary data, not text.")
    return b"".join(blocks)


def _has_plain_line_ends(text: bytes) -> bool:
    return text.endswith(b"\n") and b"\r" not in text


def _with_plain_line_ends(text: bytes, skipped: int = 0) -> bytes:
    if not skipped and _has_plain_line_ends(text):
        return text
    data = np.frombuffer(text, np.uint8)[skipped:]

    def plain(start: int) -> bytes:
        block, following = data[start : start + _BLOCK], data[start + 1 : start + _BLOCK + 1]
        returns = np.flatnonzero(block[: len(following)] == ord("\r"))
        if len(lone := returns[following[returns] != ord("\n")]):
            block = block.copy()
            block[lone] = ord("\n")
        return block.tobytes().replace(b"\r", b"")

    blocks = map_in_threads(plain, range(0, len(data), _BLOCK))
    return b"".join(blocks if text.endswith(b"\n") else [*blocks, b"\n"])


def _detect(raw: bytes) -> str:
    """Other code pages are left out: on short files they are mistaken for each other."""
    data = np.frombuffer(raw, np.uint8)
    starts = range(0, len(raw), _BLOCK)
    # ASCII blocks tell nothing, and detection over a whole large file holds the GIL.
    beyond_ascii = (start for start in starts if data[start : start + _BLOCK].max() > 127)
    telling = next(beyond_ascii, 0) if len(starts) > 1 else 0
    if raw and not raw[telling : telling + _SAMPLE].translate(None, _PRINTABLE):
        return "ascii"
    found = chardet.detect(
        raw[telling : telling + 2 * _BLOCK],
        max_bytes=_SAMPLE,
        include_encodings=(*_UNICODE, "cp1252", locale.getencoding()),
    )["encoding"]
    if found is None:
        raise InputError("It holds binary data, not text.")
    return found
