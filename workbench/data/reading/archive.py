"""Checks on a zipped workbook, made before its cells are allocated."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from workbench.core.errors import InputError
from workbench.core.limits import MAX_CELLS, check_table_size
from workbench.core.progress import Progress
from workbench.data.reading.formats import check_bytes

_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_SHEET_PART = re.compile(r"xl/worksheets/[^/]+")
_BLOCK = 1 << 20


def check_archive(archive: ZipFile) -> bool:
    """Refuse a zip file that is too large or no workbook. Return whether it is OpenDocument."""
    check_bytes(sum(entry.file_size for entry in archive.infolist()))
    names = archive.namelist()
    if "index.json" in names:
        raise InputError("It is a saved model or project, not a table.")
    if "content.xml" not in names and not any("workbook" in name.lower() for name in names):
        raise InputError("It is a zip archive or another kind of document, not a workbook.")
    return "content.xml" in names


def check_sheet(archive: ZipFile, sheet: str, progress: Progress) -> bool:
    """Refuse a sheet that is too large. Return whether it may have merged cells.

    One stray cell in a far corner makes calamine allocate the whole rectangle up to it, and to
    look for merged cells it parses the sheet a second time.
    """
    if (part := _part_of(archive, sheet)) is None:
        return True
    rows = columns = 0
    has_merges = False
    with archive.open(part) as xml:
        block = xml.read(_BLOCK)
        # The declared size is optional, and counts cells that are only formatted.
        declared = _DIMENSION.search(block, 0, 4096)
        fits = declared and int(declared[2]) * _column_number(declared[1]) <= MAX_CELLS
        while block and not (fits and has_merges):
            progress.check()
            has_merges = has_merges or b"mergeCell" in block
            if not fits and (cells := _FILLED_CELL.findall(block)):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {cell[0] for cell in cells}))
            more = xml.read(_BLOCK)
            block = more and block[-100:] + more
    check_table_size(rows, columns)
    return has_merges


def _part_of(archive: ZipFile, sheet: str) -> str | None:
    index, links = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    names = archive.namelist()
    if index not in names or links not in names:
        return None
    # Read in any case, as calamine overlooks a wrong checksum in them.
    listing, relations = archive.read(index), archive.read(links)
    parts = [name for name in names if _SHEET_PART.fullmatch(name)]
    if len(parts) == 1:
        return parts[0]
    targets = {e.get("Id"): e.get("Target") for e in ElementTree.fromstring(relations)}
    for element in ElementTree.fromstring(listing).iterfind(".//{*}sheet"):
        if element.get("name") == sheet:
            link = next((v for key, v in element.items() if key.endswith("}id")), None)
            part = "xl/" + (targets.get(link) or "").removeprefix("/xl/")
            return part if part in names else None
    return None


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
