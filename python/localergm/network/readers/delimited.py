"""Split delimited text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError
from localergm.network.readers.grid import TOP_ROWS, Grid, check_shape
from localergm.network.readers.options import Options
from localergm.network.tables import unnamed

# In order of preference: a comma may also be a decimal mark, or part of a name.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_CHUNK_ROWS = 50_000
_CHUNK_BYTES = 1 << 18

_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_TOP_COMMENTS = re.compile(r"(?:(?:[#%]+(?:[ \t].*)?|)\n)*+")
# Further down, a line with a separator is a tie whose id starts with the mark.
_COMMENT = r"(?m)^(?:[#%]+(?: [^,;|\t\n]*)?|```.*)$"
_COMMENTED_HEADER = r"\A# ((?:[^\s,;]+[,;])+[^\s,;]+\n)"  # As NumPy writes it.
# What networkx writes after each tie.
_WEIGHT_IN_DICT = r"(?m)\{.*'weight': (?:np\.\w+\()?([-+.\deE]+).*\}$"
_OTHER_DICT = r"(?m)\{(?:'.*)?\}$"


def text_grid(text: str, options: Options, notes: tuple[str, ...] = ()) -> Grid:
    """The cells of delimited text. Lines are blanked, never removed, so their numbers hold."""
    separator = options.separator
    if hint := _EXCEL_HINT.match(text):
        separator = separator or Options(separator=hint[1]).separator
        text = "\n" + text[hint.end() :]
    if options.skip_rows:
        *skipped, rest = text.split("\n", options.skip_rows)
        text = "\n" * len(skipped) + (rest if len(skipped) == options.skip_rows else "")
    if any(mark in text for mark in "#%`"):
        text = _replace(_replace(text, _COMMENTED_HEADER, "$1"), _COMMENT, "")
        text = _TOP_COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text, count=1)
    if re.match(r".* \{('.*)?\}$", text[:1000], re.MULTILINE):
        text = _replace(_replace(text, _WEIGHT_IN_DICT, "$1"), _OTHER_DICT, "1")
    separator = separator or _separator(text, ragged=options.layout == "nominations")
    if separator == " ":
        text = _replace(_replace(text, r"[ \t]{2,}|\t", " "), r"(?m)^ | $", "")
    if text[-2:].isspace():
        text = text.rstrip("\n ")
    grid = Grid.of(_cells(text, separator), notes=notes)
    if grid.height <= grid.width + TOP_ROWS and len(lines := text.split("\n")) <= grid.n_lines + 1:
        return replace(grid, line_widths=tuple(_widths(lines, separator)))
    return grid


def _replace(text: str, pattern: str, replacement: str) -> str:
    """Polars' regular expressions take linear time, and are far quicker than Python's."""
    replaced: str = pl.Series([text]).str.replace_all(pattern, replacement).item()
    return replaced


def _sample(text: str) -> list[str]:
    lines = (match[0] for match in re.finditer(r".+", text))
    return list(islice((line for line in lines if line.strip()), _SAMPLE_LINES))


def _widths(lines: list[str], separator: str) -> list[int]:
    unquoted = (re.sub(r'"[^"]*"', "_", line) for line in lines)
    return [len(line.split(None if separator == " " else separator)) for line in unquoted]


def _separator(text: str, ragged: bool) -> str:
    """The mark that splits the most lines; spaces, if no other mark is common."""
    lines = _sample(text)
    counts = {mark: Counter(_widths(lines, mark)) for mark in _SEPARATORS + " "}
    split = {mark: len(lines) - counts[mark][1] for mark in counts}
    best = max(_SEPARATORS, key=split.__getitem__)
    # Some lines may have a tab where others have spaces.
    spaced = best == "\t" and split[best] < len(lines) - 1 and len(counts[" "]) == 1
    common = ragged or 2 * split[" "] > len(lines)
    return " " if spaced or (common and 3 * split[best] < split[" "]) else best


def _cells(text: str, separator: str) -> pl.DataFrame:
    width = max(_widths(_sample(text), separator), default=1)
    if not text:
        return pl.DataFrame()
    check_shape(text.count("\n") + 1, width)
    # Polars takes the width from the first line, which may be a title.
    is_title = _widths([text[: text.find("\n")]], separator) != [width] or text[:1] in "\n"
    data = (f"{separator.join(unnamed(width))}\n{text}" if is_title else text).encode()
    if _is_well_quoted(data, separator):
        try:
            cells = pl.read_csv(data, separator=separator, has_header=is_title, infer_schema=False)
        except pl.exceptions.PolarsError:
            pass  # A later line is longer than those sampled.
        else:
            return cells
    del data
    return pl.concat(_typed_by_hand(text, separator), how="diagonal")


def _is_well_quoted(data: bytes, separator: str) -> bool:
    """Whether quotes only ever enclose whole cells. Polars misreads them elsewhere."""
    everything = np.frombuffer(data, np.uint8)
    may_adjoin = np.zeros(256, bool)
    may_adjoin[list(f'"\n{separator}'.encode())] = True
    seen = 0
    for start in range(0, len(data), _CHUNK_BYTES):
        quotes = start + np.flatnonzero(everything[start : start + _CHUNK_BYTES] == ord('"'))
        outside = np.concatenate([quotes[seen % 2 :: 2] - 1, quotes[1 - seen % 2 :: 2] + 1])
        if not may_adjoin[everything.take(outside, mode="clip")].all():
            return False
        seen += len(quotes)
    return seen % 2 == 0


def _typed_by_hand(text: str, separator: str) -> Iterator[pl.DataFrame]:
    """Chunks of cells from text with ragged lines, stray quotes or spaces beside quotes."""
    if separator != " ":
        text = _replace(text, rf'(?m)" +(\x{ord(separator):02x}|$)', '"$1')
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    height, width, rows = 0, 1, []
    while True:
        line = reader.line_num + 1
        try:
            row = next(reader, None)
        except csv.Error as error:
            raise LocalErgmError(f"Line {line} has a stray or unclosed quote ({error}).") from error
        if row is not None:
            rows.append(row or [""])
            height, width = height + 1, max(width, len(row))
        if rows and (row is None or len(rows) == _CHUNK_ROWS):
            check_shape(height, width)
            columns = [pl.Series(values, dtype=pl.String) for values in zip_longest(*rows)]
            yield pl.DataFrame(dict(zip(unnamed(len(columns)), columns, strict=True)))
            rows = []
        if row is None:
            return
