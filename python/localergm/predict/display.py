"""How simulations and predictives show themselves."""

from abc import ABC, abstractmethod
from html import escape

import polars as pl


class Tabulated(ABC):
    """Shows a heading, notes and `summary()`, in a terminal and in a notebook."""

    notes: list[str]

    @abstractmethod
    def summary(self) -> pl.DataFrame: ...

    @abstractmethod
    def _heading(self) -> str: ...

    def __repr__(self) -> str:
        with _plain_tables():
            return "\n".join([self._heading(), *self.notes, str(self.summary())])

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in [self._heading(), *self.notes])
        with _plain_tables():
            return f"<div>{lines}{self.summary()._repr_html_()}</div>"


def _plain_tables() -> pl.Config:
    return pl.Config(tbl_rows=40, tbl_cols=-1, float_precision=2, tbl_hide_dataframe_shape=True)
