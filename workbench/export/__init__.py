"""Writing models to files. The package is also the function `workbench.export`."""

import sys
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    # Importing this package binds the name `workbench.export`, so a function could not keep it.
    def __call__(self, *args: Any, **options: Any) -> Any:
        from workbench.export.models import export

        return export(*args, **options)


sys.modules[__name__].__class__ = _CallablePackage
