import os
import time

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Fills a cold cache in two processes, as a first launch does, once for all the workers."""
    from workbench.state.compiler import Compiler

    if not hasattr(session.config, "workerinput"):
        compiler = Compiler()
        while not compiler.is_finished:
            time.sleep(0.1)


@pytest.fixture(scope="session", autouse=True)
def loaded():
    from workbench.core.progress import Progress
    from workbench.state.compiler import Compiler
    from workbench.state.workspace import load_everything

    load_everything(Compiler(), Progress())
