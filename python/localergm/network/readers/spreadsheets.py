"""Read the cells of Excel workbooks and Parquet files."""

import io
from typing import Any

import polars as pl

from localergm.errors import LocalErgmError, import_extra, listing
from localergm.network.edge_lists import words
from localergm.network.readers.grid import Grid, check_shape
from localergm.network.readers.text import tidy

_NODE_SHEET_WORDS = {"node", "nodes", "nodelist", "vertices", "attributes"}
_PANDAS_INDEX = "__index_level_0__"


class Workbook:
    """The visible sheets of a workbook that have any cells: the node sheet, and the rest."""

    def __init__(self, data: bytes) -> None:
        excel = import_extra("fastexcel", "files")
        try:
            book = excel.read_excel(data)
            sheets = [
                book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
                for name in book.sheet_names
            ]
        except excel.FastExcelError as error:
            raise LocalErgmError(
                f"It is not a workbook that can be read ({str(error).splitlines()[0]}). Unpack "
                "a ZIP archive first, and open a saved result with le.load."
            ) from error
        self._sheets: dict[str, Any] = {
            sheet.name: sheet for sheet in sheets if sheet.height and sheet.visible == "visible"
        }
        if not self._sheets:
            raise LocalErgmError("It is empty.")
        named = [name for name in self._sheets if _NODE_SHEET_WORDS & set(words(name))]
        self.node_sheet = named[0] if len(named) == 1 and len(self._sheets) > 1 else None
        others = [name for name in self._sheets if name != self.node_sheet]
        # A sheet with one column holds notes, not ties.
        self.other_sheets = [name for name in others if self._sheets[name].width > 1] or others

    def grid(self, name: str, skip_rows: int = 0) -> Grid:
        sheet = self._sheets[name]
        check_shape(sheet.height, sheet.width)
        return Grid.of(_tidied(sheet.to_polars()), skip_rows)

    def node_grid(self) -> Grid:
        if self.node_sheet is None and len(self.other_sheets) > 1:
            raise LocalErgmError(
                f"It has the sheets {listing(self.other_sheets)}. Call the one with the node "
                "table 'nodes', or give the table itself as nodes=."
            )
        return self.grid(self.node_sheet or self.other_sheets[0])


def parquet_table(data: bytes) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise LocalErgmError(f"It is a damaged Parquet file ({error}).") from error
    if _PANDAS_INDEX in table.columns:
        index = table.drop_in_place(_PANDAS_INDEX)
        if not index.dtype.is_integer() or table.width == table.height:
            table.insert_column(0, index.alias(""))
    return table


def _tidied(cells: pl.DataFrame) -> pl.DataFrame:
    columns = []
    for values in cells.cast(pl.String):
        odd = values.filter(values.str.contains(r"[^\x00-\x7f]")).unique()
        columns.append(values.replace(odd, list(map(tidy, odd))) if len(odd) else values)
    return pl.DataFrame(columns)
