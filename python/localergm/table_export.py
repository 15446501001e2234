"""Write result tables as CSV, Markdown and LaTeX, in which users' text stays text."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

import polars as pl

from localergm.display import number_text
from localergm.errors import LocalErgmError, listing
from localergm.network.csv_guard import csv_bytes
from localergm.network.tables import as_ids, as_table, with_row_names
from localergm.paths import PathName, as_path
from localergm.settings import whole_number
from localergm.storage import atomic_write

Style = Literal["csv", "markdown", "latex"]

STYLES: dict[str, Style] = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # A row that starts with [ or * would be read as an argument of the line break above it.
    | {mark: f"{{{mark}}}" for mark in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # pdfLaTeX stops at these, which are common in the names of levels.
        "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
        "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
        "\N{MINUS SIGN}": "$-$",
    }
)


def format_table(table: Any, style: Style = "markdown", *, digits: int = 3) -> str:
    """A table as text.

    Args:
        table: Any table, such as `post.memberships()`, or a result, which stands for its summary
            and its notes (such as that it did not converge).
        style: `"csv"`, `"markdown"` or `"latex"`.
        digits: Decimals in Markdown and LaTeX. CSV keeps every digit.
    """
    digits = whole_number("digits", digits, 0, 17)
    notes: Sequence[str] = ()
    if callable(getattr(type(table), "summary", None)):
        notes, table = getattr(table, "notes", ()), table.summary()
    if isinstance(table, str):
        raise LocalErgmError(
            "Expected a table or a result. For a network, give net.nodes or net.edges."
        )
    table = as_table(with_row_names(table), "table")
    if not table.width:
        raise LocalErgmError("The table has no columns.")
    if style == "csv":
        return csv_bytes(table).decode()
    if style == "markdown":
        return _markdown(table, notes, digits)
    if style == "latex":
        return _latex(table, notes, digits)
    raise LocalErgmError(f"style must be one of {listing(STYLES.values())}, not {style!r}.")


def write_table(table: Any, path: PathName, *, digits: int = 3) -> None:
    """Write what `format_table` gives, in the style of the path's ending: .csv, .md or .tex."""
    style = STYLES.get(as_path(path).suffix.casefold())
    if style is None:
        raise LocalErgmError(f"The name {str(path)!r} must end in one of {listing(STYLES)}.")
    text = format_table(table, style, digits=digits)
    with atomic_write(path) as stream:
        stream.write(text.encode())


def _markdown(table: pl.DataFrame, notes: Sequence[str], digits: int) -> str:
    columns = []
    for values in table:
        name, *cells = _cells(values, _markdown_text, lambda number: number_text(number, digits))
        width = max(3, len(name), *map(len, cells))
        numeric = values.dtype.is_numeric()
        rule = "-" * (width - 1) + (":" if numeric else "-")
        pad = str.rjust if numeric else str.ljust
        columns.append([pad(cell, width) for cell in (name, rule, *cells)])
    lines = [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]
    return "\n\n".join(["\n".join(lines), *map(_markdown_text, notes)]) + "\n"


def _latex(table: pl.DataFrame, notes: Sequence[str], digits: int) -> str:
    columns = [
        _cells(values, _latex_text, lambda number: _latex_number(number, digits))
        for values in table
    ]
    rows = [" & ".join(row) + r" \\" for row in zip(*columns, strict=True)]
    alignment = "".join("r" if dtype.is_numeric() else "l" for dtype in table.dtypes)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", *rows[:1], r"\hline", *rows[1:]]
    tabular = "\n".join([*lines, r"\hline", r"\end{tabular}"])
    return "\n\n".join([tabular, *map(_latex_text, notes)]) + "\n"


def _cells(
    values: pl.Series, text: Callable[[str], str], number: Callable[[float], str]
) -> list[str]:
    """A column's name and values, written out. A null is blank."""
    numeric = values.dtype.is_numeric()
    write: Callable[[Any], str] = number if numeric else text
    cells = values if numeric else as_ids(values)
    return [text(values.name), *("" if cell is None else write(cell) for cell in cells)]


def _latex_number(value: float, digits: int) -> str:
    written = number_text(value, digits).replace("inf", r"\infty").replace("nan", r"\mathrm{NaN}")
    return "$" + re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", written) + "$"


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", text)


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]", r"\\\g<0>", _one_line(text))


def _latex_text(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", _one_line(text).translate(_LATEX))
