"""A large tree's code is written by another process, and must be the same."""

import pytest
from python_calamine import CalamineWorkbook

import workbench as wb
from tests.tables import random_frame
from workbench.core.errors import Cancelled, InputError
from workbench.core.progress import Progress
from workbench.data.frames import as_table
from workbench.export.code import apart
from workbench.export.code.save import save_code


@pytest.fixture
def children(monkeypatch):
    started, start = [], apart.start_child
    monkeypatch.setattr(apart, "_MOST_NODES", 0)
    monkeypatch.setattr(apart, "start_child", lambda *x: started.append(start(*x)) or started[-1])
    return started


@pytest.fixture(scope="module")
def table():
    return as_table(random_frame(3, 1_200, gaps=0.1).drop(columns="w"))


def contents(path):
    if path.suffix == ".xlsx":
        return (
            CalamineWorkbook.from_path(path)
            .get_sheet_by_name("Predict", load_merged_cells=False)
            .to_python()
        )
    return path.read_bytes()


@pytest.mark.parametrize("suffix", [".sql", ".py", ".xlsx"])
def test_it_is_the_same_file(children, table, tmp_path, suffix):
    model = wb.C45(max_depth=2, prune="none").fit(table)
    save_code(model, here := tmp_path / f"here{suffix}", table)
    apart.save_code_apart(model, there := tmp_path / f"there{suffix}", table, Progress())
    assert len(children) == 1
    assert contents(there) == contents(here)
    assert sorted(tmp_path.iterdir()) == [here, there]


def test_a_refusal_comes_back_in_its_own_words(children, table, tmp_path):
    model, other = (
        wb.C45(max_depth=2, prune="none").fit(table),
        as_table(table.source.add_prefix("é")),
    )
    with pytest.raises(InputError, match="which the data lacks"):
        apart.save_code_apart(model, tmp_path / "tree.xlsx", other, Progress())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [Cancelled, InputError])
def test_when_cancelled_or_killed_it_leaves_the_old_file(children, table, tmp_path, error):
    def stop():
        for child in children:
            progress.cancel() if error is Cancelled else child.kill()

    (path := tmp_path / "tree.sql").write_text("old")
    progress = Progress(give_way=stop)
    with pytest.raises(error):
        apart.save_code_apart(wb.CART(max_depth=2).fit(table), path, table, progress)
    assert children[0].poll() is not None
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
