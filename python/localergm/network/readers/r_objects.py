"""Read R's `network` objects, matrices and data frames from .RData and .rds files."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError, import_extra
from localergm.network.graphs import record_ties
from localergm.network.matrices import align_columns, matrix_ties, square_matrix
from localergm.network.nodes import node_table, numbered_nodes
from localergm.network.readers.layouts import table_ties
from localergm.network.readers.options import Options, choose_relation
from localergm.network.tables import as_table, column, from_records, is_pandas, table_of
from localergm.network.ties import Ties


class _Found(NamedTuple):
    name: str
    value: Any


def r_ties(data: bytes, options: Options, known: pl.Series | None) -> Ties:
    contents = _contents(data)
    everything = _objects(contents, "", lambda value: _is_network(value) or _is_table(value))
    networks = [found for found in everything if _is_network(found.value)]
    choices = networks if networks and options.relation is None else everything
    if not choices:
        raise LocalErgmError(
            "It holds no network object, matrix or data frame. From igraph, save the graph with "
            "write_graph(g, 'g.graphml', 'graphml')."
        )
    names = [found.name or "network" for found in choices]
    value = choices[choose_relation(names, options.relation, "objects")].value
    options = replace(options, relation=None)
    if is_pandas(value):
        table = _frame(value, row_names=len(value) == len(value.columns))
        return table_ties(table, options, known)
    if not _is_network(value):
        return _matrix_ties(value, options, known)
    try:
        return _network_ties(value, options)
    except LocalErgmError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        raise LocalErgmError(f"Its network object is malformed ({error!r}).") from error


def r_node_table(data: bytes) -> pl.DataFrame:
    frames = _objects(_contents(data), "", is_pandas)
    if len(frames) != 1:
        raise LocalErgmError(f"It must hold one data frame, but holds {len(frames)}.")
    return _frame(frames[0].value, row_names=True)


def _contents(data: bytes) -> Any:
    rdata = import_extra("rdata", "files")
    try:
        with warnings.catch_warnings(action="ignore"):
            return rdata.conversion.convert(rdata.parser.parse_data(data), default_encoding="utf-8")
    # rdata reports bad files with errors of many kinds.
    except Exception as error:
        raise LocalErgmError(f"It is not an R data file that can be read ({error!r}).") from error


def _objects(value: Any, name: str, wanted: Callable[[Any], bool]) -> list[_Found]:
    """The wanted objects, also inside lists, named as R code would reach them."""
    if wanted(value):
        return [_Found(name, value)]
    if isinstance(value, Mapping):
        parts = {f"{name}${key}" if name else str(key): part for key, part in value.items()}
    elif isinstance(value, list):
        parts = {f"{name}[[{at}]]" if name else str(at): part for at, part in enumerate(value, 1)}
    else:
        return []
    return [found for key, part in parts.items() for found in _objects(part, key, wanted)]


def _is_network(value: Any) -> bool:
    return isinstance(value, Mapping) and {"mel", "gal", "val"} <= value.keys()


def _is_table(value: Any) -> bool:
    return getattr(value, "ndim", None) == 2


def _frame(frame: Any, row_names: bool) -> pl.DataFrame:
    """A data frame, after its row names if these are wanted and are not numbers."""
    table = as_table(frame.reset_index(drop=True), "The data frame")
    names = column("", frame.index)
    if row_names and names.dtype == pl.String and names.cast(pl.Int64, strict=False).has_nulls():
        table.insert_column(0, names)
    return table


def _matrix_ties(matrix: Any, options: Options, known: pl.Series | None) -> Ties:
    rows, columns = (
        (
            column("id", matrix.coords[axis].values) if axis in matrix.coords else None
            for axis in matrix.dims
        )
        if hasattr(matrix, "coords")
        else (None, None)
    )
    if matrix.shape[0] != matrix.shape[1] or options.layout not in (None, "matrix"):
        table = as_table(np.asarray(matrix), "The matrix")
        names = table.columns if columns is None else columns.to_list()
        return table_ties(table_of(names, table.get_columns()), options, known)
    values = square_matrix(matrix.values if hasattr(matrix, "coords") else matrix)[0]
    if hasattr(matrix, "coords"):  # Here R's NA among integers arrives as the lowest one.
        values = np.where(values == np.iinfo(np.int32).min, np.nan, values)
    return matrix_ties(*align_columns(values, rows, columns))


def _scalar(value: Any) -> Any:
    """R has no scalars, only vectors of length one."""
    if not hasattr(value, "tolist"):
        return value
    values = value.tolist()
    return values[0] if isinstance(values, list) and len(values) == 1 else values


def _record(attributes: Any) -> dict[str, Any]:
    return {str(name): _scalar(value) for name, value in (attributes or {}).items()}


def _network_ties(network: Mapping[str, Any], options: Options) -> Ties:
    settings = _record({key: network["gal"].get(key) for key in ("directed", "hyper", "bipartite")})
    if settings["hyper"] or settings["bipartite"]:
        raise LocalErgmError(
            "It holds a two-mode network or a hypergraph, which these models do not describe."
        )
    attributes = from_records([_record(node) for node in network["val"]]).drop("na", strict=False)
    ids = numbered_nodes(len(network["val"]), first=1)["id"]
    names = attributes.get_column("vertex.names", default=None)
    if names is not None and not names.has_nulls() and names.n_unique() == len(names):
        ids = attributes.drop_in_place("vertex.names")
    nodes = node_table(ids, map(_whole_if_possible, attributes))
    edges = [edge for edge in network["mel"] if edge is not None]  # Deleted ties leave a NULL.
    pairs = np.array([(_scalar(edge["outl"]), _scalar(edge["inl"])) for edge in edges], int) - 1
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < nodes.height:
        raise LocalErgmError("Its network object has a tie to a node that it does not hold.")
    records = [_record(edge["atl"]) for edge in edges]
    unknown = np.array([bool(record.pop("na", False)) for record in records], bool)
    ties = record_ties(nodes, pairs, records, options.weight, bool(settings["directed"]))
    weights = np.where(unknown, np.nan, 1 if ties.weights is None else ties.weights)
    covariates = {
        str(name): np.asarray(matrix, float)
        for name, matrix in network["gal"].items()
        if getattr(matrix, "shape", None) == (nodes.height,) * 2
        and _is_table(matrix)
        and np.asarray(matrix).dtype.kind in "biuf"
        and not np.ma.is_masked(matrix)
        and np.isfinite(np.asarray(matrix)).all()
    }
    return replace(ties, weights=weights, covariates=covariates)


def _whole_if_possible(values: pl.Series) -> pl.Series:
    """R keeps most whole numbers as floats."""
    if values.dtype != pl.Float64:
        return values
    whole = values.cast(pl.Int64, strict=False)
    return whole if whole.cast(pl.Float64).equals(values) else values
