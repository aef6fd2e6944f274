"""The source of the functions that an exported module carries, if it calls them."""

HELPERS = {
    "_number": """
def _number(cell):
    try:
        number = float(cell)
    except (TypeError, ValueError, OverflowError):
        return GAP
    return number if math.isfinite(number) else GAP
""",
    "_seconds": '''
def _seconds(cell):
    """A date, or one written as year-month-day, in seconds since 1970."""
    try:
        moment = datetime.datetime.fromisoformat(str(cell).strip())
    except ValueError:
        return GAP
    return (moment.replace(tzinfo=None) - datetime.datetime(1970, 1, 1)).total_seconds()
''',
    "_text": """
def _text(cell):
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):  # The gaps of pandas.
        return GAP
    if isinstance(cell, float):
        return GAP if math.isnan(cell) else repr(float(cell) + 0.0).removesuffix(".0")
    return str(cell) or GAP
""",
    "_loosely": '''
def _loosely(text):
    """Forgives case and stray spaces."""
    return GAP if text is GAP else " ".join(text.casefold().split())
''',
    "_finite": """
def _finite(work_out):
    try:
        number = work_out()
    except (ArithmeticError, ValueError):
        return GAP
    return number if math.isfinite(number) else GAP
""",
}
