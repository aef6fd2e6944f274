"""Files are written whole or not at all."""

import os
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.wording import listed, quoted


def check_destination(path: Path, sources: Iterable[Path] = ()) -> None:
    """Refuse, before any work, a path that plainly cannot be written, or is one of the sources."""
    with _naming_the_cause(path):
        if path.exists() and any(each.exists() and path.samefile(each) for each in sources):
            raise OSError(0, "the table was read from it; choose another name")
        if path.is_dir():
            raise OSError(0, "it is a folder")
        if not path.parent.is_dir():
            raise OSError(0, f"there is no folder {quoted(path.parent)}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise OSError(0, "it is read-only" if path.exists() else "its folder is read-only")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a draft to write to. An existing file stays as it was unless the draft is finished."""
    check_destination(path)
    with _naming_the_cause(path):
        real = path.resolve()
        draft = real.with_name(f".{secrets.token_hex(6)}.part")
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _naming_the_cause(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"Cannot save {quoted(path)}: {cause[:1].lower()}{cause[1:]}.") from error


def check_export_path(path: Path, formats: Collection[str], sources: Iterable[Path] = ()) -> None:
    """As `check_destination`, and the name must end in one of the `formats`."""
    if path.suffix.lower() not in formats:
        raise InputError(
            f"Cannot save {quoted(path)}: the name must end in {listed(list(formats), last='or')}."
        )
    check_destination(path, sources)
