import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Fills a cold cache in two processes, as a first launch does."""
    from workbench.core.progress import Progress
    from workbench.state.compiler import Compiler
    from workbench.state.workspace import load_everything

    load_everything(Compiler(), Progress())
