"""The endings that a model can be exported under, with their names for the user."""

IMAGE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
TEXT_FORMATS = {".txt": "Indented text", ".dot": "Graphviz DOT"}
FORMATS = IMAGE_FORMATS | TEXT_FORMATS
CODE_FORMATS = {
    ".sql": "an SQL query",
    ".xlsx": "a workbook with a formula",
    ".py": "a Python function",
}
REPORT_FORMATS = {".html": "Web page", ".pdf": "PDF document"}
