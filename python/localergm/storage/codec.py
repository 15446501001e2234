"""Turn objects into JSON and members of a ZIP archive, and back.

Only classes marked `storable` are ever built, so opening a file runs no code from it.
"""

import dataclasses
import inspect
import io
import math
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
import polars as pl
from numpy.typing import NDArray

Class = TypeVar("Class", bound=type)

_CLASSES: dict[str, type] = {}


class UnknownContentError(Exception):
    """The file holds a class or a field that this release does not have."""


def storable(cls: Class) -> Class:
    """Let a class be saved. Its name and the names of its fields become part of the file format.

    The fields are the parameters of its constructor, each read from the attribute of that name, as
    in a dataclass or a named tuple. A field added later needs a default, so that old files open.
    A class may instead define `_to_fields()` and a class method `_from_fields(**fields)`.
    """
    known = _CLASSES.get(cls.__name__, cls)
    if known.__module__ != cls.__module__:
        raise TypeError(f"{known.__module__} already has a storable class {cls.__name__}.")
    _CLASSES[cls.__name__] = cls
    return cls


class Encoder:
    """Describes values in JSON, and writes their bulk to the archive."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # Holding each value keeps its id from being reused.
        self._written: dict[int, tuple[Any, dict[str, Any]]] = {}

    def encode(self, value: Any, place: str) -> Any:
        """The JSON for `value`. `place` names its members."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"type": "float", "value": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if _CLASSES.get(type(value).__name__) is type(value):
            fields = {name: self.encode(field, name) for name, field in _fields(value).items()}
            return {"type": "object", "class": type(value).__name__, "fields": fields}
        if isinstance(value, list):
            return [self.encode(item, place) for item in value]
        if type(value) is tuple:
            return {"type": "tuple", "items": self.encode(list(value), place)}
        if isinstance(value, Mapping):
            items = [[self.encode(key, place), self.encode(value[key], place)] for key in value]
            return {"type": "dict", "items": items}
        if id(value) not in self._written:
            self._written[id(value)] = value, self._write(value, place)
        return self._written[id(value)][1]

    def _write(self, value: Any, place: str) -> dict[str, Any]:
        stem = f"{len(self._written)}-{place}"
        if isinstance(value, np.ndarray):
            return self._write_array(value, f"{stem}.npy")
        if isinstance(value, pl.DataFrame | pl.Series):
            buffer = io.BytesIO()
            pl.DataFrame(value).write_parquet(buffer)
            with self._open(f"{stem}.parquet", compress=False) as stream:
                stream.write(buffer.getbuffer())
            kind = "table" if isinstance(value, pl.DataFrame) else "column"
            return {"type": kind, "member": f"{stem}.parquet"}
        if isinstance(value, bytes):
            with self._open(f"{stem}.bin", compress=True) as stream:
                stream.write(value)
            return {"type": "bytes", "member": f"{stem}.bin"}
        raise TypeError(f"{place} holds a {type(value).__name__}, which is not storable.")

    def _write_array(self, array: NDArray[Any], name: str) -> dict[str, Any]:
        node: dict[str, Any] = {"type": "array", "member": name}
        once = array[tuple(slice(None if stride else 1) for stride in array.strides)]
        if once.size < array.size:  # A view that repeats itself is written once.
            array, node["repeat_to"] = once, list(array.shape)
        if array.dtype == object:  # Labels, which NumPy could otherwise only pickle.
            array = np.array(array.tolist())
        # Draws of real numbers barely shrink, and deflating them is ten times slower.
        with self._open(name, compress=array.dtype.kind != "f") as stream:
            np.lib.format.write_array(stream, array, allow_pickle=False)
        return node

    def _open(self, name: str, *, compress: bool) -> IO[bytes]:
        self._archive.compression = ZIP_DEFLATED if compress else ZIP_STORED
        return self._archive.open(name, "w", force_zip64=True)


class Decoder:
    """Rebuilds what an `Encoder` described."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._read: dict[str, Any] = {}

    def decode(self, node: Any) -> Any:
        match node:
            case list():
                return [self.decode(item) for item in node]
            case {"type": "float", "value": text}:
                return float(text)
            case {"type": "tuple", "items": items}:
                return tuple(self.decode(items))
            case {"type": "dict", "items": items}:
                return dict(self.decode(items))
            case {"type": "object", "class": name, "fields": fields}:
                return _builder(name, fields)(**{key: self.decode(fields[key]) for key in fields})
            case {"type": "array" | "table" | "column" | "bytes" as kind, "member": member}:
                if member not in self._read:
                    self._read[member] = self._member(kind, member)
                if "repeat_to" in node:
                    return np.broadcast_to(self._read[member], node["repeat_to"])
                return self._read[member]
            case dict():
                raise UnknownContentError(f"a value of the type {node.get('type')!r}")
        return node

    def _member(self, kind: str, member: str) -> Any:
        if kind == "array":
            with self._archive.open(member) as stream:
                return np.lib.format.read_array(stream, allow_pickle=False)
        data = self._archive.read(member)
        if kind == "bytes":
            return data
        table = pl.read_parquet(io.BytesIO(data))
        return table if kind == "table" else table.to_series()


def _fields(value: Any) -> dict[str, Any]:
    if hasattr(value, "_to_fields"):
        return dict(value._to_fields())
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
    else:
        names = list(inspect.signature(type(value)).parameters)
    return {name: getattr(value, name) for name in names}


def _builder(name: str, fields: Mapping[str, Any]) -> Callable[..., Any]:
    if name not in _CLASSES:
        raise UnknownContentError(f"an object of the class {name!r}")
    build: Callable[..., Any] = getattr(_CLASSES[name], "_from_fields", _CLASSES[name])
    if unknown := sorted(set(fields) - set(inspect.signature(build).parameters)):
        raise UnknownContentError(f"a {name} with the field {unknown[0]!r}")
    return build
