"""CSV whose text a spreadsheet cannot run as a formula."""

import polars as pl

from localergm.network.tables import as_ids

# What a spreadsheet would run as a formula, after any apostrophes that already guard it.
_FORMULA = r"'*(?:[=@\t\r]|[+-].*[^\d.]|\s+[=@+-])"


def csv_bytes(table: pl.DataFrame) -> bytes:
    """CSV in which an apostrophe keeps a spreadsheet from running any text as a formula."""
    names = _guarded(pl.Series(table.columns, dtype=pl.String))
    columns = [
        values
        if values.dtype.is_numeric() or values.dtype == pl.Boolean
        else _guarded(as_ids(values))
        for values in table
    ]
    return pl.DataFrame(dict(zip(names, columns, strict=True))).write_csv().encode()


def unguarded(text: pl.Series) -> pl.Series:
    """Text without the apostrophes that `csv_bytes` adds."""
    if not text.str.starts_with("'").any():
        return text
    return text.str.replace(f"(?s)^'({_FORMULA})", "$1")


def _guarded(text: pl.Series) -> pl.Series:
    return text.str.replace(f"(?s)^({_FORMULA})", "'$1")
