"""The options of `read_network` that settle what a file leaves open."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.network.edge_lists import Weight
from localergm.settings import whole_number

Layout = Literal["edges", "matrix", "nominations"]


@dataclass(frozen=True)
class Options:
    relation: str | None = None
    layout: Layout | None = None
    source: str | None = None
    target: str | None = None
    weight: Weight = None
    header: bool | None = None
    skip_rows: int = 0
    separator: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        whole_number("skip_rows", self.skip_rows, 0, 2**31)
        if self.layout not in (None, *get_args(Layout)):
            raise LocalErgmError(
                f"layout must be one of {listing(get_args(Layout))}, not {self.layout!r}."
            )
        if not isinstance(self.header, bool | None):
            raise LocalErgmError(f"header must be True or False, not {self.header!r}.")
        if self.separator is not None and self.separator not in list(",;\t| :^~"):
            raise LocalErgmError(
                f"separator must be a tab, a space or one of , ; | : ^ ~, not {self.separator!r}."
            )
        try:
            codecs.lookup(self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise LocalErgmError(f"The encoding {self.encoding!r} is unknown.") from None


def choose_relation(names: Sequence[str], relation: str | None, kind: str = "relations") -> int:
    """The position of the relation to read, which must be named if there are several."""
    if relation is None:
        if len(names) == 1:
            return 0
        raise LocalErgmError(
            f"It holds {len(names)} {kind}: {listing(names, 50)}. Choose one with relation=."
        )
    wanted = str(relation)
    matches = [at for at, name in enumerate(names) if name == wanted] or [
        at for at, name in enumerate(names) if name.casefold() == wanted.casefold()
    ]
    if len(matches) != 1:
        raise LocalErgmError(
            f"relation={relation!r} must name one of its {kind}: {listing(names, 50)}."
            + ("" if matches else suggestion(wanted, names))
        )
    return matches[0]


def refuse_relation(relation: str | None) -> None:
    if relation is not None:
        raise LocalErgmError(f"It has no named relations, so relation={relation!r} cannot apply.")
