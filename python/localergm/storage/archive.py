"""The saved file: a ZIP archive of a JSON manifest, NumPy arrays and Parquet tables."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import polars as pl

from localergm._core import __version__
from localergm.errors import LocalErgmError
from localergm.limits import MAX_SAVED_BYTES, check_limit
from localergm.paths import PathName, existing_file
from localergm.storage.atomic import atomic_write
from localergm.storage.codec import Decoder, Encoder, UnknownContentError

FORMAT = "localergm"
FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_UPGRADE = "Upgrade localergm to open it."


class Saveable:
    """Gives a `storable` class its `save` method."""

    def save(self, path: PathName) -> None:
        """Write everything to one file, which `le.load` opens. The write is atomic."""
        save(self, path)


def save(value: object, path: PathName) -> None:
    """Write a storable object, or a list or dict of them, to one file."""
    with atomic_write(path) as stream, ZipFile(stream, "w", compresslevel=1) as archive:
        manifest = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "written_by": __version__,
            "content": Encoder(archive).encode(value, "content"),
        }
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1), ZIP_DEFLATED)


def load(path: PathName) -> Any:
    """Open what `save` wrote: a posterior, an estimate, a predictive, a simulation or a network."""
    file = existing_file(path)
    with file.open("rb") as stream:
        start = stream.read(2)
    if start and start != b"PK":
        raise _foreign(file)
    try:
        with ZipFile(file) as archive:
            manifest = _manifest(archive, file)
            try:
                return Decoder(archive).decode(manifest["content"])
            except LocalErgmError as error:
                raise ValueError(error) from error
    except LocalErgmError:
        raise
    except UnknownContentError as error:
        raise LocalErgmError(
            f"{file} holds {error}, from a newer release than this one, {__version__}. {_UPGRADE}"
        ) from error
    # Between them, zipfile, zlib, NumPy and Polars raise nearly every kind of error on bad bytes.
    except (Exception, pl.exceptions.PanicException) as error:
        raise LocalErgmError(f"{file} is damaged or incomplete ({error}).") from error


def _manifest(archive: ZipFile, file: Path) -> dict[str, Any]:
    """The manifest of an archive that is ours, intact and not too new."""
    size = sum(member.file_size for member in archive.infolist())
    check_limit(f"bytes in {file}", size, MAX_SAVED_BYTES)
    if (broken := archive.testzip()) is not None:
        raise BadZipFile(f"{broken} fails its checksum")
    manifest = json.loads(archive.read(_MANIFEST)) if _MANIFEST in archive.namelist() else None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _foreign(file)
    if manifest["version"] > FORMAT_VERSION:
        raise LocalErgmError(
            f"{file} has format version {manifest['version']}, from a newer release "
            f"({manifest.get('written_by')}); this one reads up to {FORMAT_VERSION}. {_UPGRADE}"
        )
    return manifest


def _foreign(file: Path) -> LocalErgmError:
    return LocalErgmError(
        f"{file} was not saved by localergm, or is damaged. For network data, use read_network."
    )
