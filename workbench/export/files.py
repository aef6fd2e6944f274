"""Files are written whole or not at all."""

import os
import secrets
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.wording import quoted


def check_destination(path: Path) -> None:
    """Refuse, before any work is done, a path that plainly cannot be written."""
    if path.is_dir():
        reason = "it is a folder"
    elif not path.parent.is_dir():
        reason = f"there is no folder {quoted(path.parent)}"
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        reason = "it is read-only" if path.exists() else "its folder is read-only"
    else:
        return
    raise InputError(f"Cannot save {quoted(path)}: {reason}.")


def write_whole(path: Path, content: bytes) -> None:
    """An existing file stays as it was unless the new one is complete."""
    try:
        check_destination(path)
        real = path.resolve()
        draft = real.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot save {quoted(path)}: {error.strerror.lower() if error.strerror else error}."
        ) from error
