"""Read text cells as numbers, booleans and missing values."""

import polars as pl

from localergm.network.csv_guard import unguarded
from localergm.network.tables import as_ids, distinct

MISSING_WORDS = ("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", ".")

_THOUSANDS = r"^-?[1-9]\d{0,2},\d{3}$"


def without_missing_words(text: pl.Series) -> pl.Series:
    """Text with a null wherever it spells a missing value."""
    return text.set(text.is_in(MISSING_WORDS).fill_null(False), None)


def as_numbers(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The values as floats, null where missing, and a mask of those that are no number."""
    if values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Null):
        numbers = values.cast(pl.Float64).fill_nan(None)
        return numbers, pl.repeat(False, len(values), eager=True)
    text = as_ids(values)
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count() > text.null_count():
        text = without_missing_words(text.str.strip_chars())
        words = {"true": "1", "false": "0", "yes": "1", "no": "0"}
        spelt = text.str.to_lowercase().replace(words).str.replace("\N{MINUS SIGN}", "-")
        # A comma is a decimal mark, unless each one could also group thousands.
        if (spelt.str.contains(r"^-?\d*,\d+$") & ~spelt.str.contains(_THOUSANDS)).any():
            spelt = spelt.str.replace(",", ".", literal=True)
        numbers = spelt.cast(pl.Float64, strict=False)
    return numbers.fill_nan(None), numbers.is_null() & text.is_not_null()


def typed_column(text: pl.Series) -> pl.Series:
    """Text as whole numbers, floats or booleans, if all of it is. Codes such as 007 stay text."""
    known = without_missing_words(text)
    lower = known.str.to_lowercase()
    if known.count() == 0 or known.str.contains(r"^[+-]?0\d|^\d{19}").any():
        return known
    if lower.is_in(["true", "false"]).all():
        return lower == "true"
    whole = known.cast(pl.Int64, strict=False)
    if whole.count() == known.count():
        return whole
    numbers, bad = as_numbers(known)
    if (bad | _may_group(known)).any() or lower.is_in(["true", "false", "yes", "no"]).any():
        return unguarded(known)
    return numbers


def typed_table(cells: pl.DataFrame) -> pl.DataFrame:
    names = distinct(unguarded(pl.Series(cells.columns, dtype=pl.String)))
    return pl.DataFrame(dict(zip(names, map(typed_column, cells), strict=True)))


def first_non_number(text: pl.Series) -> str | None:
    """The first cell that keeps a column from being numbers, leading zeros apart."""
    culprits = text.filter(as_numbers(text)[1] | _may_group(text))
    return culprits[0] if len(culprits) else None


def _may_group(text: pl.Series) -> pl.Series:
    """Where a point may group thousands, as that of 1.250 may in a column that also holds 900."""
    grouped = text.str.contains(r"^-?[1-9]\d{0,2}\.\d{3}$").fill_null(False)
    if not grouped.any():
        return grouped
    rest = text.filter(~grouped)
    return grouped & (rest.str.contains(r"^-?\d{1,3}$").all() and rest.str.contains(r"\d{3}").any())
