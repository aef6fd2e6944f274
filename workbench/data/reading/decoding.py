"""A text file's bytes as UTF-8."""

import codecs
import io
import locale
from pathlib import Path

import chardet

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.notices import Notice

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_BLOCK = 1 << 20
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
    blocks = (raw[start : start + _BLOCK] for start in range(0, len(raw), _BLOCK))
    # ASCII blocks tell nothing, and detection over a whole large file holds the GIL.
    telling = next((n for n, block in enumerate(blocks) if not block.isascii()), 0) * _BLOCK
    found = chardet.detect(
        raw[telling : telling + 2 * _BLOCK],
        max_bytes=_BLOCK + _BLOCK // 8,
        include_encodings=(*_UNICODE, "cp1252", locale.getencoding()),
    )["encoding"]
    if found is None:
        raise InputError("It holds binary data, not text.")
    return found
