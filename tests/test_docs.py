import re
import shlex
from pathlib import Path

import pytest

from docs.make_options_page import PAGE
from docs.make_options_page import page as options_page
from workbench.cli import main
from workbench.ui.manual import anchor_of

ROOT = Path(__file__).parent.parent


def test_the_options_page_is_current():
    assert PAGE.read_text("utf-8") == options_page()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return "".join(found).replace("sample_datasets/", f"{ROOT.as_posix()}/sample_datasets/")


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("page", [x for x in PAGES if blocks_of(x, "python")], ids=lambda x: x.stem)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks_of(page, "python"), {"__name__": "__main__"})
    assert "wb.export(" not in blocks_of(page, "python") or list(tmp_path.glob("*.svg"))


@pytest.mark.usefixtures("qapp")
def test_the_commands_in_the_readme_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^tree-workbench (.*)", blocks_of(PAGES[0], "sh"), re.MULTILINE)
    assert [main(shlex.split(line)) for line in lines] == [0] * 4


def test_every_link_leads_somewhere_and_every_page_is_listed():
    for page in PAGES:
        for file, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(anchor_of, headings), (page.name, file, anchor)
    contents = (ROOT / "docs" / "README.md").read_text("utf-8")
    assert all(f"({page.name})" in contents for page in PAGES if page.name != "README.md")
