"""Split delimited text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import polars as pl

from localergm.errors import LocalErgmError
from localergm.limits import MAX_CELLS, check_limit
from localergm.network.readers.grid import Grid
from localergm.network.readers.options import Options
from localergm.network.tables import unnamed

# In order of preference: a comma may also be a decimal mark, or part of a name.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_CHUNK_ROWS = 50_000

_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_COMMENT = r"(?m)^(?:[#%]+(?:[ \t].*)?|```.*)$"
_COMMENTED_HEADER = r"\A# ((?:[^\s,;]+[,;])+[^\s,;]+\n)"  # As NumPy writes it.
# What networkx writes after each tie.
_ATTRIBUTE_DICT = r"(?m)\{(?:.*'weight': (?:np\.\w+\()?([-+.\deE]+).*|'.*|)\}$"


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
    if text[:1000].rstrip().partition("\n")[0].endswith("}"):
        text = _replace(text, _ATTRIBUTE_DICT, "$1")
    separator = separator or _separator(text, ragged=options.layout == "nominations")
    if separator == " ":
        text = _replace(_replace(text, r"[ \t]{2,}|\t", " "), r"(?m)^ | $", "")
    return Grid.of(_cells(text.rstrip("\n "), separator), notes=notes)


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
    check_limit("cells in a table", width * (text.count("\n") + 1), MAX_CELLS)
    if '"' not in text or _is_well_quoted(text, separator):
        header = separator.join(unnamed(width))
        try:
            data = f"{header}\n{text}\n".encode()
            return pl.read_csv(data, separator=separator, infer_schema=False)
        except pl.exceptions.ComputeError:
            pass  # A later line is longer than those sampled.
    return pl.concat(_typed_by_hand(text, separator), how="diagonal")


def _is_well_quoted(text: str, separator: str) -> bool:
    """Whether quotes only ever enclose whole cells. Polars misreads them elsewhere."""
    mark = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"\n{mark}]*)'
    return bool(pl.Series([text]).str.contains(rf"\A{cell}(?:[\n{mark}]{cell})*\z").item())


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
            check_limit("cells in a table", height * width, MAX_CELLS)
            columns = [pl.Series(values, dtype=pl.String) for values in zip_longest(*rows)]
            yield pl.DataFrame(dict(zip(unnamed(len(columns)), columns, strict=True)))
            rows = []
        if row is None:
            return
