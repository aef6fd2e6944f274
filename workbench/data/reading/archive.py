"""Size checks on a zipped workbook, made before its cells are allocated."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from workbench.core.errors import InputError
from workbench.core.limits import MAX_CELLS, check_table_size
from workbench.core.progress import Progress
from workbench.data.reading.formats import check_bytes

_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_BLOCK = 1 << 20


def check_archive(archive: ZipFile) -> bool:
    """Refuse a zip file that is too large or no workbook. Return whether it is OpenDocument."""
    check_bytes(sum(entry.file_size for entry in archive.infolist()))
    names = archive.namelist()
    if "content.xml" not in names and not any("workbook" in name.lower() for name in names):
        raise InputError("It is a zip archive or another kind of document, not a workbook.")
    return "content.xml" in names


def check_extent(archive: ZipFile, sheet: str, progress: Progress) -> None:
    """One stray cell in a far corner makes calamine allocate the whole rectangle up to it."""
    if (part := _part_of(archive, sheet)) is None:
        return
    with archive.open(part) as xml:
        block = xml.read(4096)
        declared = _DIMENSION.search(block)
        if declared and int(declared[2]) * _column_number(declared[1]) <= MAX_CELLS:
            return
        # The declared size is optional, and counts cells that are only formatted.
        rows = columns = 0
        while block:
            progress.check()
            if cells := _FILLED_CELL.findall(block):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {cell[0] for cell in cells}))
            more = xml.read(_BLOCK)
            block = more and block[-100:] + more
    check_table_size(rows, columns)


def _part_of(archive: ZipFile, sheet: str) -> str | None:
    index, links = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    names = archive.namelist()
    if index not in names or links not in names:
        return None
    targets = {e.get("Id"): e.get("Target") for e in ElementTree.fromstring(archive.read(links))}
    for element in ElementTree.fromstring(archive.read(index)).iterfind(".//{*}sheet"):
        if element.get("name") == sheet:
            link = next((v for key, v in element.items() if key.endswith("}id")), None)
            part = "xl/" + (targets.get(link) or "").removeprefix("/xl/")
            return part if part in names else None
    return None


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
