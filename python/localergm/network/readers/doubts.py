"""Point out what may be a slip in a file that could be read."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.cells import MISSING_WORDS, first_non_number
from localergm.network.ties import Ties

_MOST_LEVELS = 100_000
_SPREADSHEET_ERRORS = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
_ROUNDED_BY_SPREADSHEET = r"^\d([.,]\d+)?E\+[1-9]\d$"
_AMOUNT = r"^\W{0,2}\d[\d.,' ]*\W{0,2}$"


def check_ids(ids: pl.Series) -> None:
    if ids.is_empty():
        raise LocalErgmError("It has no nodes: there are no rows of data.")
    if len(errors := ids.filter(ids.is_in(_SPREADSHEET_ERRORS))):
        raise LocalErgmError(f"It has spreadsheet errors in place of ids: {listing(errors)}.")
    if len(rounded := ids.filter(ids.str.contains(_ROUNDED_BY_SPREADSHEET))):
        raise LocalErgmError(
            f"A spreadsheet has rounded its long ids, as in {rounded[0]!r}. Read the workbook "
            "itself, or save it again with the ids formatted as text."
        )


def doubts(ties: Ties) -> Iterator[str]:
    """A sentence for each."""
    ids = ties.nodes["id"]
    if len(words := ids.filter(ids.is_in(MISSING_WORDS))):
        yield f"Ids are text, so these are nodes and not missing values: {listing(words)}."
    if lists := _lists_of_ids(ids.head(_MOST_LEVELS)):
        yield (
            f"Took each of these as one id: {listing(lists)}. If they list several, give "
            "layout='nominations'."
        )
    for values in ties.nodes.select(pl.col(pl.String)):
        text = values.head(_MOST_LEVELS).drop_nulls()
        if len(twins := _look_alikes(text.unique(maintain_order=True))):
            yield f"In {values.name!r}, these look alike but are kept apart: {listing(twins)}."
        amounts = values.name != "id" and 2 * text.str.contains(_AMOUNT).sum() > len(text)
        if amounts and (culprit := first_non_number(text)):
            yield f"Kept {values.name!r} as text, because {culprit!r} is not a plain number."
    if _lacks_absent_ties(ties):
        yield "Every pair is tied or missing. If an empty cell means no tie, fill it with 0."


def _look_alikes(levels: pl.Series) -> pl.Series:
    """Those that differ only in case, accents, apostrophes, spaces, leading zeros or a stop."""
    folded = levels.str.normalize("NFKD").str.to_lowercase().str.strip_chars_end(".")
    folded = folded.str.replace_all(r"[\u0300-\u036f'\u2019]", "").str.replace_all(r"\s+", " ")
    return levels.filter(folded.str.strip_chars_start("0").is_duplicated())


def _lists_of_ids(ids: pl.Series) -> list[str]:
    marked = ids.filter(ids.str.contains("[,;]"))
    known = set(ids) if len(marked) else set()
    return [
        name
        for name in marked
        if all(part.strip() in known for part in name.replace(";", ",").split(","))
    ]


def _lacks_absent_ties(ties: Ties) -> bool:
    n_pairs = ties.nodes.height * (ties.nodes.height - 1) // (1 if ties.both_directions else 2)
    if ties.weights is None or ties.directed is None or len(ties.weights) < n_pairs:
        return False
    weights = ties.weights[ties.tails != ties.heads]
    return bool(np.count_nonzero(weights) == n_pairs and np.isnan(weights).any())
