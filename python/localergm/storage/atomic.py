"""Write a file so that a crash leaves either the old contents or the new."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from localergm.errors import LocalErgmError
from localergm.paths import PathName, as_path

# Other programs would call a file with one of these endings damaged.
_NEVER_WRITTEN = (
    ".xlsx",
    ".xls",
    ".ods",
    ".docx",
    ".doc",
    ".pdf",
    ".rds",
    ".rdata",
    ".sav",
    ".dta",
)


def check_writable(path: PathName) -> Path:
    """`path`, if a file can be written there. Call it before a long run, not only after."""
    file = as_path(path)
    if file.suffix.casefold() in _NEVER_WRITTEN:
        raise LocalErgmError(
            f"Cannot write {file}: localergm writes no {file.suffix} files. Tables are .csv, .md "
            "or .tex, and reports .html."
        )
    if os.path.isdir(file):
        raise LocalErgmError(f"Cannot write {file}: it is a folder.")
    if not os.path.isdir(file.parent):
        raise LocalErgmError(f"Cannot write {file}: the folder {file.parent} does not exist.")
    if not os.access(file if os.path.exists(file) else file.parent, os.W_OK):
        raise LocalErgmError(f"Cannot write {file}: permission denied.")
    return file


@contextmanager
def atomic_write(path: PathName) -> Iterator[BinaryIO]:
    """A binary stream whose contents replace `path` once the block ends without an error."""
    file = check_writable(path)
    try:
        # A pipe or a device must be written to, not replaced.
        special = file.exists() and not file.is_file()
        with file.open("wb") if special else _replacing(file.resolve()) as stream:
            yield stream
    except OSError as error:
        raise LocalErgmError(f"Cannot write {file}: {error.strerror or error}.") from error


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    partial = file.with_name(f".{file.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as stream:
            with suppress(OSError):  # There is no old file, or the file system has no modes.
                shutil.copymode(file, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
