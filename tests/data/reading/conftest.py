import pytest
import xlsxwriter

from workbench.data.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file."""

    def save_and_read(content, name="table.csv", **overrides):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **overrides)

    return save_and_read


@pytest.fixture
def workbook(tmp_path):
    """Save sheets, each a list of rows or a function that fills it, and return the path."""

    def save(options=None, **sheets):
        path = tmp_path / "book.xlsx"
        options = {"default_date_format": "dd/mm/yyyy", **(options or {})}
        with xlsxwriter.Workbook(path, options) as book:
            for name, content in sheets.items():
                sheet = book.add_worksheet(name)
                if callable(content):
                    content(sheet)
                else:
                    for index, row in enumerate(content):
                        sheet.write_row(index, 0, row)
        return path

    return save
