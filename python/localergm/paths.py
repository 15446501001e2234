"""Check the paths that users give."""

from os import PathLike, fspath
from os.path import expanduser
from pathlib import Path

from localergm.errors import LocalErgmError, suggestion

PathName = str | PathLike[str]


def as_path(path: PathName) -> Path:
    if not isinstance(path, str | PathLike) or not fspath(path) or "\0" in str(path):
        raise LocalErgmError(
            f"Expected the path of a file, not {type(path).__name__} {path!r:.60}."
        )
    # Path.expanduser raises on a name such as Excel's ~$ties.xlsx.
    return Path(expanduser(path))


def existing_file(path: PathName) -> Path:
    """`path`, if it is a file that can be opened."""
    file = as_path(path)
    try:
        if file.is_file():
            file.open("rb").close()
            return file
        if file.exists():
            raise LocalErgmError(f"{file} is not a file.")
        beside = [entry.name for entry in file.parent.iterdir()] if file.parent.is_dir() else []
    except OSError as error:
        raise LocalErgmError(f"Cannot read {file}: {error.strerror}.") from error
    raise LocalErgmError(f"The file {file} does not exist.{suggestion(file.name, beside[:1000])}")
