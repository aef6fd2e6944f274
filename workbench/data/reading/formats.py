"""Which reader a file needs, going by its first bytes and then by its name."""

import re
import stat
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.limits import MAX_BYTES

_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    ".arff": "arff",
    ".parquet": "parquet",
}
SUFFIXES = tuple(_READERS)
_OVERRIDES_OF_SOME_READERS = {
    "sheet": ("workbook",),
    "header_row": ("workbook", "delimited"),
    "delimiter": ("delimited",),
    "encoding": ("delimited", "arff"),
}

ZIP_START = b"PK\x03\x04"
_SIGNATURES = {ZIP_START: "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1\x15": "parquet"}
_FOREIGN = {b"%PDF-": "a PDF document", b"\x89PNG": "a picture", b"\x1f\x8b": "a gzip archive"}
_ARFF_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*@relation\s")


def first_bytes(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.read(4096)


def all_bytes(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.readall()


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        gigabytes = f"{size / 2**30:.1f} GB; the limit is {MAX_BYTES / 2**30:g} GB"
        raise InputError(f"Its contents take {gigabytes}.")


def reader_for(path: Path) -> str:
    """The name of the module that reads `path`."""
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError("It is a folder, not a file.")
    check_bytes(status.st_size)
    start = first_bytes(path)
    suffix = path.suffix.lower()
    if not start:
        raise InputError("It is empty.")
    for signature, reader in _SIGNATURES.items():
        if start.startswith(signature):
            return reader
    for signature, description in _FOREIGN.items():
        if start.startswith(signature):
            raise InputError(f"It is {description}, not a table.")
    if suffix == ".arff" or _ARFF_START.match(start):
        return "arff"
    # Many systems export tab-separated text under the name .xls.
    if _READERS.get(suffix, "delimited") == "delimited" or suffix == ".xls":
        return "delimited"
    raise InputError(f"It is not a real {suffix} file: it is damaged, or has the wrong extension.")


def inapplicable_overrides(path: Path) -> list[str]:
    try:
        reader = reader_for(path)
    except InputError, OSError:
        reader = None
    return overrides_foreign_to(reader)


def overrides_foreign_to(reader: str | None) -> list[str]:
    return [name for name, readers in _OVERRIDES_OF_SOME_READERS.items() if reader not in readers]
