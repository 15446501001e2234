import csv

import pandas as pd
import polars as pl
import pytest

import localergm as le

TABLE = pl.DataFrame(
    {
        "id": ["=cmd()", "a_b", "[x] | *y*\n<b>", "-1", "50% & $5 \\ #1"],
        "=mean": [-0.12345, 2e-7, float("-inf"), None, 1234.5],
        "n": [1, 2, 3, 4, -5],
    }
)


def test_csv_guards_text_and_keeps_every_digit(tmp_path):
    le.write_table(TABLE, tmp_path / "table.CSV")
    with (tmp_path / "table.CSV").open(newline="") as stream:
        rows = list(csv.reader(stream))
    assert rows[:2] == [["id", "'=mean", "n"], ["'=cmd()", "-0.12345", "1"]]
    assert [row[0] for row in rows[2:]] == TABLE["id"][1:].to_list()


@pytest.mark.parametrize("text", ["+a", "-a", "@a", "\t1", " =a", "-1+1", "+\n1"])
def test_no_text_starts_a_formula(text):
    table = pl.DataFrame({"id": pl.Series([text], dtype=pl.Categorical)})
    assert list(csv.reader(le.format_table(table, "csv").splitlines(keepends=True)))[1] == [
        f"'{text}"
    ]


def test_markdown():
    assert le.format_table(TABLE).splitlines() == [
        r"| id                   |    =mean |   n |",
        r"| -------------------- | -------: | --: |",
        r"| =cmd()               |   -0.123 |   1 |",
        r"| a\_b                 | 2.00e-07 |   2 |",
        r"| \[x\] \| \*y\* \<b\> |     -inf |   3 |",
        r"| -1                   |          |   4 |",
        r"| 50% \& \$5 \\ \#1    | 1234.500 |  -5 |",
    ]


def test_latex():
    assert le.format_table(TABLE, "latex", digits=2).splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\hline",
        r"id & =mean & n \\",
        r"\hline",
        r"=cmd() & $-0.12$ & $1$ \\",
        r"a\_b & $2.0 \times 10^{-7}$ & $2$ \\",
        r"{[}x{]} \textbar{} {*}y{*} \textless{}b\textgreater{} & $-\infty$ & $3$ \\",
        r"-1 &  & $4$ \\",
        r"50\% \& \$5 \textbackslash{} \#1 & $1234.50$ & $-5$ \\",
        r"\hline",
        r"\end{tabular}",
    ]


def test_latex_spells_out_what_pdflatex_would_stop_at():
    table = pl.DataFrame({"age": ["\u226565", "\u2264\u22121\x9fa"]})
    assert le.format_table(table, "latex").splitlines()[4:6] == [
        r"$\geq$65 \\",
        r"$\leq$$-$1 a \\",
    ]


def test_the_row_names_of_pandas_are_kept():
    assert le.format_table(pd.DataFrame({"mean": [2]}, ["edges"]), "csv").split()[1] == "edges,2"


def test_a_table_needs_a_column():
    with pytest.raises(le.LocalErgmError, match="no columns"):
        le.format_table([], "latex")


def test_an_unknown_style_is_refused(tmp_path):
    with pytest.raises(le.LocalErgmError, match=r"'\.csv', '\.md', '\.tex'"):
        le.write_table(TABLE, tmp_path / "table.docx")
    with pytest.raises(le.LocalErgmError, match="'markdown'"):
        le.format_table(TABLE, "html")
