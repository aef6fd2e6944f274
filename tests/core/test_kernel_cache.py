"""Each run is a new process, as each launch is."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

RUN = """
import numpy as np
from workbench.trees.kernels.walks import add_up
amounts = np.ones((3, 1))
add_up(np.zeros(3, np.int32), amounts)
print(amounts[0, 0], "loaded" if add_up.dispatcher.stats.cache_hits else "compiled")
"""


def launch(cache):
    environment = os.environ | {
        "TREE_WORKBENCH_CACHE": str(cache),
        "TMPDIR": str(cache.parent.parent),
    }
    return subprocess.check_output([sys.executable, "-c", RUN], env=environment, text=True).strip()


def test_cold_then_warm_then_damaged(tmp_path):
    cache = tmp_path / "user" / "cache"
    cache.parent.mkdir()
    assert [launch(cache), launch(cache)] == ["3.0 compiled", "3.0 loaded"]
    for file in cache.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert [launch(cache), launch(cache)] == ["3.0 compiled", "3.0 loaded"]


def test_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert launch(tmp_path / "a file" / "cache") == "3.0 compiled"


def test_two_launches_at_once_share_a_cold_cache(tmp_path):
    (cache := tmp_path / "user" / "cache").parent.mkdir()
    with ThreadPoolExecutor(2) as pool:
        assert [said[:3] for said in pool.map(launch, [cache] * 2)] == ["3.0"] * 2
    assert launch(cache) == "3.0 loaded"


LEFT_OUT = """
import gc, importlib, pathlib, workbench
from workbench.core.jit import Kernel
from workbench.state import compiler, warmup
for path in pathlib.Path(workbench.__file__).parent.glob("*/kernels/*.py"):
    importlib.import_module(f"workbench.{path.parts[-3]}.kernels.{path.stem}")
warmup.compile_all([command for share in compiler._SHARES for command in share])
print([x.dispatcher.__name__ for x in gc.get_objects() if type(x) is Kernel and not x._loaded])
"""


def test_the_first_launch_prepares_every_kernel():
    assert subprocess.check_output([sys.executable, "-c", LEFT_OUT], text=True).strip() == "[]"
