import re
from pathlib import Path

import pytest

from docs.make_options_page import PAGE, page

ROOT = Path(__file__).parent.parent


def test_the_options_page_is_current():
    assert PAGE.read_text("utf-8") == page()


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    )
    exec(code.replace('"sample_datasets/', f'"{ROOT.as_posix()}/sample_datasets/'), {})
    assert list(tmp_path.glob("*.svg"))
