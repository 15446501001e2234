"""The arguments of terms: what each accepts, and matching a call against a signature."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from localergm import limits
from localergm.errors import LocalErgmError, listing, suggestion
from localergm.formula.syntax import Call, Scalar, Value

PARTNER_TYPES = ("OTP", "ITP", "RTP", "OSP", "ISP")


@dataclass(frozen=True)
class Argument:
    """`read` turns what was written into what the term's builder takes, or raises `TypeError`."""

    name: str
    expects: str
    read: Callable[[Value], Any]
    default: Value = None
    default_text: str | None = None  # None: the argument is required

    def __str__(self) -> str:
        return self.name if self.default_text is None else f"{self.name}={self.default_text}"


@dataclass(frozen=True)
class Matrix:
    """R's `matrix(...)`, with its values column by column."""

    values: tuple[Scalar, ...]
    rows: int


def _vector(value: Value, kind: type, valid: Callable[[Any], bool] = lambda _: True) -> list[Any]:
    if isinstance(value, tuple) and value and all(type(v) is kind and valid(v) for v in value):
        return list(value)
    raise TypeError


def _single(value: Value, kind: type, valid: Callable[[Any], bool] = lambda _: True) -> Any:
    first, *rest = _vector(value, kind, valid)
    if rest:
        raise TypeError
    return first


def _not_a_call(value: Value) -> Value:
    if isinstance(value, Call):
        raise TypeError
    return value


def _a_call(value: Value) -> Call:
    if not isinstance(value, Call):
        raise TypeError
    return value


def _optional(read: Callable[[Value], Any]) -> Callable[[Value], Any]:
    return lambda value: None if value is None else read(value)


def _null(value: Value) -> None:
    if value is not None:
        raise TypeError


def _cells(value: Value) -> Value | Matrix:
    if not isinstance(value, Call):
        return value
    if value.name != "matrix":
        raise TypeError
    data, rows, columns, by_row = match_arguments(value, _MATRIX_SIGNATURE).values()
    rows = rows or math.ceil(len(data) / (columns or 1))
    columns = columns or math.ceil(len(data) / rows)
    limits.check_limit("cells in a matrix", rows * columns, 2 * limits.MAX_STATISTICS)
    if rows * columns % len(data):
        raise LocalErgmError(
            f"In {value.text}: {len(data)} values do not fill {rows} rows and {columns} columns."
        )
    cells = ((i, j) for j in range(columns) for i in range(rows))
    places = (i * columns + j if by_row else j * rows + i for i, j in cells)
    return Matrix(tuple(data[place % len(data)] for place in places), rows)


def _values(value: Value) -> tuple[Scalar, ...]:
    if isinstance(value, tuple) and value:
        return value
    raise TypeError


def _extent(name: str) -> Argument:
    def read(value: Value) -> int:
        return int(_single(value, float, lambda v: 1 <= v < 2**31 and v % 1 == 0))

    return Argument(name, "a whole number of at least 1", _optional(read), None, "NULL")


def counts(name: str, least: int) -> Argument:
    def read(value: Value) -> list[int]:
        numbers = _vector(value, float, lambda v: least <= v < 2**31 and v % 1 == 0)
        if len(set(numbers)) < len(numbers):
            raise TypeError
        return [int(number) for number in numbers]

    return Argument(name, f"distinct whole numbers of at least {least}, such as 2 or 2:4", read)


def flag(name: str, default: bool | None) -> Argument:
    read = _optional(lambda value: _single(value, bool))
    if default is None:
        return Argument(name, "TRUE or FALSE", read, None, "NULL")
    return Argument(name, "TRUE or FALSE", read, (default,), str(default).upper())


def selection(name: str, drop_first: bool = False) -> Argument:
    expects = "positions such as -1 or 2:3, names such as c('a', 'b'), or TRUE for all"
    if drop_first:
        return Argument(name, expects, _not_a_call, (-1.0,), "-1")
    return Argument(name, expects, _not_a_call, None, "NULL")


def positions(name: str) -> Argument:
    """R's superseded `base` and `keep`, which published models still use."""
    read = _optional(lambda value: _vector(value, float, lambda v: v >= 0))
    return Argument(name, "positions of levels, such as 1 or 2:3", read, None, "NULL")


def two_mode(name: str) -> Argument:
    """Keeps the places of R's later arguments."""
    return Argument(
        name, "NULL, since it is for two-mode networks: use levels", _null, None, "NULL"
    )


def optional_attribute(name: str) -> Argument:
    return Argument(name, ATTRIBUTE.expects, _optional(ATTRIBUTE.read), None, "NULL")


ATTRIBUTE = Argument("attr", "the name of a node column, in quotes", lambda v: _vector(v, str))
MATRIX = Argument("x", "the name of a dyad covariate, in quotes", lambda v: _single(v, str))
LABEL = Argument("attrname", "text in quotes", _optional(MATRIX.read), None, "NULL")
DECAY = Argument(
    "decay",
    "a number from 0 to 100",
    _optional(lambda value: abs(_single(value, float, lambda v: 0 <= v <= 100))),
    None,
    "NULL",
)
CUTOFF = Argument("cutoff", "a number", _optional(lambda v: _single(v, float)), None, "NULL")
POWER = Argument(
    "pow",
    "a number above 0 and at most 10",
    lambda value: _single(value, float, lambda v: 0 < v <= 10),
    (1.0,),
    "1",
)
PARTNER_TYPE = Argument(
    "type",
    f"one of {listing(PARTNER_TYPES)}",
    lambda value: _single(value, str, lambda v: v.upper() in PARTNER_TYPES).upper(),
    ("OTP",),
    "'OTP'",
)
CELLS = Argument(
    "levels2",
    "positions such as -1 or 2:3, TRUE for all, or a matrix such as matrix(c('a', '', NA, 'a'), 2)",
    _cells,
    (-1.0,),
    "-1",
)
_MATRIX_SIGNATURE = (
    Argument("data", "a vector, such as c('a', 'b')", _values),
    _extent("nrow"),
    _extent("ncol"),
    flag("byrow", False),
)
OFFSET_TERM = Argument("term", "a term, such as nodematch('sex')", _a_call)
OFFSET_COEF = Argument(
    "coef",
    "a number, or one number for each statistic",
    _optional(lambda value: _vector(value, float, lambda v: not math.isnan(v))),
    None,
    "NULL",
)


def usage(name: str, signature: Sequence[Argument]) -> str:
    return f"{name}({', '.join(map(str, signature))})" if signature else name


def match_arguments(call: Call, signature: Sequence[Argument]) -> dict[str, Any]:
    """Every argument's value. As in R, names are matched first and the rest go by position."""

    def refusal(problem: str) -> LocalErgmError:
        return LocalErgmError(f"In {call.text}: {problem} Usage: {usage(call.name, signature)}.")

    names = [argument.name for argument in signature]
    given: dict[str, Value] = {}
    for name, value in call.named:
        if name not in names:
            raise refusal(f"localergm has no argument {name!r} here.{suggestion(name, names)}")
        if name in given:
            raise refusal(f"the argument {name!r} is given twice.")
        given[name] = value
    unnamed = [name for name in names if name not in given]
    if len(call.positional) > len(unnamed):
        raise refusal("too many arguments.")
    given.update(zip(unnamed, call.positional, strict=False))

    values = {}
    for argument in signature:
        if argument.name not in given and argument.default_text is None:
            raise refusal(f"the argument {argument.name!r} is missing: {argument.expects}.")
        try:
            values[argument.name] = argument.read(given.get(argument.name, argument.default))
        except TypeError:
            raise refusal(f"{argument.name!r} must be {argument.expects}.") from None
    return values
