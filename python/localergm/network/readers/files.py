"""Tell a file's format from its contents and its name, and hand it to its reader."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from localergm.errors import LocalErgmError
from localergm.network.readers.delimited import text_grid
from localergm.network.readers.graph_formats import GML_START, gml_ties, xml_ties
from localergm.network.readers.grid import Grid
from localergm.network.readers.layouts import grid_ties, table_ties
from localergm.network.readers.options import Options, choose_relation
from localergm.network.readers.pajek import pajek_ties
from localergm.network.readers.r_objects import r_node_table, r_ties
from localergm.network.readers.spreadsheets import Workbook, parquet_table
from localergm.network.readers.text import decode, file_bytes
from localergm.network.readers.ucinet import is_dl, ucinet_ties
from localergm.network.ties import Ties

NodeSource = Grid | pl.DataFrame

_R_SUFFIXES = (".rdata", ".rda", ".rds")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PAJEK_START = re.compile(r"(?:\s*+[%#].*+)*+\s*+\*\s*(?:vertices|network)\b", re.IGNORECASE)
_XML_START = re.compile(r"\s*<(?:\?xml|!|graphml|gexf|html)", re.IGNORECASE)
_OTHER_PROGRAMS = {".sav": "SPSS", ".dta": "Stata", ".sas7bdat": "SAS", ".numbers": "Numbers"}
_OTHER_FORMATS = {
    r"%%MatrixMarket": "Matrix Market: use Network.from_adjacency(scipy.io.mmread(path))",
    r'\s*(\[\s*[\[{]|\{\s*")': "JSON: load it, and pass its ties to Network",
    r"\s*(strict\s+)?(di)?graph(\s[^\n{]*)?\{": "DOT: load it, and use Network.from_networkx",
    r"\*[Nn]ode [Dd]ata|nodedef>": "VNA or GDF: export it as Pajek, DL or GraphML",
    r"version https://git-lfs": "a Git LFS pointer: fetch the file that it stands for",
}


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Name the file in any error."""
    try:
        yield
    except LocalErgmError as error:
        raise LocalErgmError(f"{file.name}: {error}") from error.__cause__
    except OSError as error:
        raise LocalErgmError(f"Cannot read {file}: {error.strerror or error}.") from error


def file_ties(file: Path, options: Options, known: pl.Series | None) -> tuple[Ties, Grid | None]:
    """The ties in a file, and its node sheet if it is a workbook that has one."""
    data, suffix = file_bytes(file), _suffix(file)
    if suffix in _R_SUFFIXES:
        return r_ties(data, options, known), None
    if _is_parquet(data, suffix):
        return table_ties(parquet_table(data), options, known), None
    if data.startswith(_WORKBOOK_STARTS):
        return _workbook_ties(Workbook(data), options, known)
    text, notes = decode(data, options.encoding)
    del data
    ties = _graph_format_ties(text, suffix, options)
    if ties is not None:
        return replace(ties, notes=notes), None
    grid = text_grid(text, options, notes)
    del text
    if suffix == ".adjlist":  # networkx lists an undirected tie once, and does not say so.
        options = replace(options, layout="nominations", header=False)
        return replace(grid_ties(grid, options, known), directed=None), None
    return grid_ties(grid, options, known), None


def file_nodes(file: Path, encoding: str | None) -> NodeSource:
    """The cells of a node table, or the table itself if the file has types."""
    data, suffix = file_bytes(file), _suffix(file)
    if suffix in _R_SUFFIXES:
        return r_node_table(data)
    if _is_parquet(data, suffix):
        return parquet_table(data)
    if data.startswith(_WORKBOOK_STARTS):
        return Workbook(data).node_grid()
    text, notes = decode(data, encoding)
    return text_grid(text, Options(), notes)


def _suffix(file: Path) -> str:
    suffix = Path(file.name.casefold().removesuffix(".gz")).suffix
    if program := _OTHER_PROGRAMS.get(suffix):
        raise LocalErgmError(f"It is a file of {program}. Export it from there as CSV or Excel.")
    return suffix


def _is_parquet(data: bytes, suffix: str) -> bool:
    return suffix == ".parquet" or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def _workbook_ties(
    book: Workbook, options: Options, known: pl.Series | None
) -> tuple[Ties, Grid | None]:
    sheets = book.other_sheets
    sheet = sheets[0]
    if len(sheets) > 1 or str(options.relation).casefold() == sheet.casefold():
        sheet = sheets[choose_relation(sheets, options.relation, "sheets")]
        options = replace(options, relation=None)
    nodes = book.node_grid() if book.node_sheet else None
    if known is None and nodes is not None and nodes.width:
        known = nodes.cells.to_series().drop_nulls()
    return grid_ties(book.grid(sheet, options.skip_rows), options, known), nodes


def _graph_format_ties(text: str, suffix: str, options: Options) -> Ties | None:
    """The ties of text that is not a table."""
    if _XML_START.match(text) or suffix in (".graphml", ".gexf"):
        return xml_ties(text, options)
    if GML_START.match(text) or suffix == ".gml":
        return gml_ties(text, options)
    if _PAJEK_START.match(text) or suffix == ".paj":
        ties = pajek_ties(text, options.relation)
    elif is_dl(text) or suffix == ".dl":
        ties = ucinet_ties(text, options.relation)
    else:
        for start, advice in _OTHER_FORMATS.items():
            if re.match(start, text):
                raise LocalErgmError(f"It is {advice}.")
        if suffix == ".net" and re.search(r"(?im)^\*(vertices|arcs|edges)", text):
            return pajek_ties(text, options.relation)
        return None
    return ties.unweighted() if options.weight is False else ties
