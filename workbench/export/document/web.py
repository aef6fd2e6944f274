"""A document as one HTML file, with its pictures and font inside it."""

import html
from base64 import b64encode
from collections.abc import Sequence

from workbench.core.progress import Progress
from workbench.core.resources import RESOURCES
from workbench.drawing.theme import FONT_FAMILY
from workbench.export.document.blocks import (
    THEME,
    Block,
    Cell,
    Column,
    Document,
    Grid,
    Items,
    Picture,
    Role,
    Text,
    plain,
)
from workbench.export.images import FALLBACK_FONTS, svg_element

_ZOOM = 1.2  # A screen is read from further away than paper.
_TAGS = {Role.TITLE: "h1", Role.SECTION: "h2", Role.HEADING: "h3"}
_FONT_FILES = {400: "Inter-Regular.otf", 600: "Inter-SemiBold.otf"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
_STYLE = f"""
body {{ margin: 0; background: {THEME.window}; color: {THEME.text}; overflow-wrap: break-word;
  font: 15px/1.5 {FONT_FAMILY}, {FALLBACK_FONTS}; font-feature-settings: "calt" 0;
  print-color-adjust: exact; }}
main {{ max-width: 810px; margin: 32px auto; padding: 56px 64px; background: {THEME.surface};
  border: 1px solid {THEME.line}; border-radius: 8px; }}
h1, h2, h3, th, .bold {{ font-weight: 600; }}
h1 {{ margin: 0 0 4px; font-size: 32px; line-height: 1.25; }}
h2 {{ margin: 44px 0 12px; padding-bottom: 6px; font-size: 22px;
  border-bottom: 2px solid {THEME.text}; }}
h3 {{ margin: 28px 0 6px; font-size: 16px; }}
h2, h3, .caption {{ break-after: avoid; }}
p, ul, ol {{ margin: 0 0 12px; }}
ul, ol {{ padding-left: 26px; }}
li {{ margin: 4px 0; }}
.subtitle, .caption, .muted, th, footer {{ color: {THEME.muted}; }}
.caption, footer {{ font-size: 13px; }}
.caption {{ margin-bottom: 6px; }}
.verdict {{ margin-top: 24px; padding: 16px 20px; font-size: 18px;
  background: {THEME.accent_soft}; border-radius: 6px; }}
figure {{ margin: 0 0 -12px; break-inside: avoid; }}
.grid {{ margin-bottom: 14px; overflow-x: auto; }}
table {{ width: 100%; border-collapse: collapse; font-size: 13.5px; line-height: 1.4; }}
tr {{ break-inside: avoid; }}
th, td {{ padding: 6px 8px; text-align: left; vertical-align: top;
  border-bottom: 1px solid {THEME.line}; }}
th {{ vertical-align: bottom; border-color: {THEME.faint}; }}
th:first-child, td:first-child {{ padding-left: 0; }}
.number {{ text-align: right; }}
td.number {{ font-variant-numeric: tabular-nums; }}
.short {{ white-space: nowrap; }}
.wide {{ width: 60%; overflow-wrap: anywhere; }}
.wide:last-child {{ width: 75%; }}
.swatch {{ display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  border-radius: 2px; }}
.bar {{ height: 11px; min-width: 1px; margin-top: 4px; background: {THEME.accent_line}; }}
footer {{ margin-top: 40px; }}
@media print, (max-width: 700px) {{
  body {{ background: none; }}
  main {{ margin: 0; padding: 16px; border: 0; }}
}}
"""
_LONGEST_UNBROKEN = 22


def as_html(document: Document, progress: Progress) -> str:
    parts = []
    for done, block in enumerate(document.blocks):
        progress.report(done / len(document.blocks), "Writing the report")
        parts.append(_markup(block))
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_escaped(document.title)}</title>",
        f"<style>{_STYLE}{_font_faces()}</style>\n</head>\n<body>\n<main>",
        *parts,
        "<footer>Made with Tree Workbench</footer>\n</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _font_faces() -> str:
    """The cards were measured in this font, which the reader may not have."""
    files = {weight: RESOURCES / "fonts" / name for weight, name in _FONT_FILES.items()}
    return "".join(
        f"@font-face {{ font-family: {FONT_FAMILY}; font-weight: {weight}; "
        f"src: url(data:font/otf;base64,{b64encode(file.read_bytes()).decode()}); }}\n"
        for weight, file in files.items()
    )


def _escaped(text: str) -> str:
    return html.escape(plain(text))


def _markup(block: Block) -> str:
    match block:
        case Text(role, text):
            tag = _TAGS.get(role, "p")
            return f'<{tag} class="{role}">{_escaped(text)}</{tag}>'
        case Items(items, is_numbered):
            tag = "ol" if is_numbered else "ul"
            return f"<{tag}>{''.join(f'<li>{_escaped(item)}</li>' for item in items)}</{tag}>"
        case Picture(figure, area, scale):
            return f"<figure>{svg_element(figure, area, scale * _ZOOM)}</figure>"
        case Grid():
            return _table(block)


def _table(grid: Grid) -> str:
    labels = "".join(
        f'<th scope="col"{_classes(number=each.is_number)}>{_escaped(each.label)}</th>'
        for each in grid.columns
    )
    header = f"<thead><tr>{labels}</tr></thead>" * grid.has_header
    rows = "\n".join(_row(grid.columns, row) for row in grid.rows)
    return f'<div class="grid"><table>{header}<tbody>\n{rows}\n</tbody></table></div>'


def _row(columns: Sequence[Column], cells: Sequence[Cell]) -> str:
    return f"<tr>{''.join(map(_cell, columns, cells, strict=True))}</tr>"


def _cell(column: Column, cell: Cell) -> str:
    classes = _classes(
        number=column.is_number,
        wide=column.is_wide,
        short=len(cell.text) <= _LONGEST_UNBROKEN,
        bold=cell.is_bold,
        muted=cell.is_muted,
    )
    fill = f' style="background: {cell.fill}"' * bool(cell.fill)
    swatch = f'<span class="swatch" style="background: {cell.swatch}"></span>' * bool(cell.swatch)
    bar = f'<div class="bar" style="width: {cell.bar:.1%}"></div>' * bool(cell.bar)
    return f"<td{classes}{fill}>{swatch}{bar}{_escaped(cell.text)}</td>"


def _classes(**applying: bool) -> str:
    names = " ".join(name for name, applies in applying.items() if applies)
    return f' class="{names}"' * bool(names)
