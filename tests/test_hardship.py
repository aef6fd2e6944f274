"""A full disk, a read-only folder, and input past each limit, in processes that are capped."""

import os
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet
import pytest

from workbench.core.resources import SAMPLES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses Linux's limits")

CAPPED = """
import resource, signal, sys
kind, most, *arguments = sys.argv[1:]
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(getattr(resource, kind), (int(most), int(most)))
from workbench.cli import main
sys.exit(main(arguments))
"""
CHURN = SAMPLES / "churn.xlsx"


def refusal(folder, *arguments, cap=("RLIMIT_DATA", 2 << 30), prefix=()):
    command = [*prefix, sys.executable, "-c", CAPPED, *map(str, (*cap, *arguments))]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    import workbench as wb

    table = wb.read_table(CHURN)
    return wb.save_model(wb.ID3().fit(table), tmp_path_factory.mktemp("model") / "tree.twm")


@pytest.mark.parametrize("name", ["out.twm", "out.csv", "out.xlsx", "out.png", "tree.xlsx"])
def test_a_disk_that_fills_leaves_the_old_file(model, tmp_path, name):
    (tmp_path / name).write_text("old")
    arguments = {
        "out.twm": ["train", CHURN, "--learner", "id3", "--out"],
        "out.png": ["export", model],
        "tree.xlsx": ["export", model],
    }.get(name, ["predict", model, CHURN, "--out"])
    assert "Cannot save" in refusal(tmp_path, *arguments, name, cap=("RLIMIT_FSIZE", 3_000))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(name, "old")]


def test_a_read_only_folder_is_named(model, tmp_path):
    (tmp_path / "locked").mkdir(mode=0o555)
    # The administrator could write there anyway.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert "read-only" in refusal(tmp_path, "export", model, "locked/tree.svg", prefix=prefix)


def too_many_cells(path):
    column = pa.nulls(1_000_000, pa.int8())
    pyarrow.parquet.write_table(pa.table([column] * 201, list(map(str, range(201)))), path)


def too_many_bytes(path):
    with path.open("wb") as file:
        file.write(b"a,b\n1,2\n")
        file.truncate((2 << 30) + 1)


def too_much_packed(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.filelist[0].file_size = 3 << 30


@pytest.mark.parametrize(
    ("name", "write", "limit"),
    [
        ("rows.csv", lambda path: path.write_text("a,b\n" + "1,2\n" * 5_000_001), "5,000,000"),
        ("columns.csv", lambda path: path.write_text(("1," * 16_384 + "2\n") * 3), "16,384"),
        ("cells.parquet", too_many_cells, "200,000,000"),
        ("bytes.csv", too_many_bytes, "2 GB"),
        ("packed.xlsx", too_much_packed, "2 GB"),
        (
            "classes.csv",
            lambda path: path.write_text(
                "x,y\n" + "".join(f"{n % 7},c{n // 4}\n" for n in range(4_004))
            ),
            "1,000 classes",
        ),
    ],
)
def test_a_table_past_a_limit_is_refused_by_name(tmp_path, name, write, limit):
    write(tmp_path / name)
    assert limit in refusal(tmp_path, "compare", name)


def test_a_picture_past_the_limit_is_refused_by_name(model, tmp_path):
    arguments = ["export", model, "tree.png", "--width", "40", "--dpi", "600"]
    assert "100 megapixels" in refusal(tmp_path, *arguments)
