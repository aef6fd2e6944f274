"""A text file's bytes as UTF-8."""

import codecs
import locale
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.texts import TEXT, one_cell

_UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_PRINTABLE = b"\t\n\r" + bytes(range(ord(" "), ord("~") + 1))
_BLOCK = 1 << 20
_GLANCE = 1 << 14
_SAMPLE = _BLOCK + _BLOCK // 8
_DOS_END_OF_FILE = b"\n\x1a"


def read_text(path: Path, encoding: str | None, progress: Progress) -> tuple[bytes, list[Notice]]:
    """As UTF-8 with no byte-order mark. Every line, the last too, ends with \\n or \\r\\n."""
    with path.open("rb", buffering=0) as file:
        if not (is_marked := file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8):
            file.seek(0)
        raw = file.readall().removesuffix(_DOS_END_OF_FILE)
    used = encoding or ("utf-8" if is_marked else _detect(raw))
    is_utf8 = not encoding and (used == "ascii" or (used == "utf-8" and _is_utf8(raw)))
    text = _with_whole_line_ends(
        raw if is_utf8 and b"\0" not in raw else _decoded(raw, used, progress)
    )
    if encoding or used.lower().startswith(("utf", "ascii")):
        return text, []
    return text, [Notice(f"Read the text as {used}; if letters look wrong, choose an encoding.")]


def _is_utf8(raw: bytes) -> bool:
    try:
        one_cell(raw, TEXT).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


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
            line = _with_whole_line_ends(text).count(b"\n")
            raise InputError(f"Line {line:,} is not {used} text; choose its encoding.") from None
        if "\0" in block:
            raise InputError("It holds binary data, not text.")
    return b"".join(blocks)


def _with_whole_line_ends(text: bytes) -> bytes:
    """A lone \\r becomes \\n. In blocks, and without a copy if there is none, to spare the GIL."""
    data = np.frombuffer(text, np.uint8)

    def lone_returns(start: int) -> Indices:
        block = data[start : start + _BLOCK + 1]
        return start + np.flatnonzero((block[:-1] == ord("\r")) & (block[1:] != ord("\n")))

    lone = map_in_threads(lone_returns, range(0, len(text), _BLOCK)) if b"\r" in text else []
    if any(map(len, lone)):
        data = data.copy()
        data[np.concatenate(lone)] = ord("\n")
        text = data.tobytes()
    return text if text.endswith(b"\n") else b"".join([text, b"\n"])


def _detect(raw: bytes) -> str:
    """Other code pages are left out: on short files they are mistaken for each other."""
    data = np.frombuffer(raw, np.uint8)
    starts = range(0, len(raw), _BLOCK)
    # ASCII blocks tell nothing, and detection over a whole large file holds the GIL.
    beyond_ascii = (start for start in starts if data[start : start + _BLOCK].max() > 127)
    telling = next(beyond_ascii, None)
    if raw and telling is None and not raw[:_GLANCE].translate(None, _PRINTABLE):
        return "ascii"
    import chardet  # Late, as that takes longer than reading most files.

    found = chardet.detect(
        raw[telling : (telling or 0) + 2 * _BLOCK],
        max_bytes=_SAMPLE,
        include_encodings=(*_UNICODE, "cp1252", locale.getencoding()),
    )["encoding"]
    if found is None:
        raise InputError("It holds binary data, not text.")
    return found
