"""The part of R's syntax that model formulas use. Text is parsed and never evaluated."""

import re
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from localergm import limits
from localergm.errors import LocalErgmError

Scalar = bool | float | str


@dataclass(frozen=True)
class AsIs:
    """R's `I(...)`: levels given by value where numbers would mean positions."""

    values: tuple[Scalar, ...]


@dataclass(frozen=True)
class Extreme:
    """ergm's `LARGEST` and `SMALLEST`: the level with the most or fewest nodes."""

    largest: bool
    excluded: bool = False


@dataclass(frozen=True)
class Call:
    """A name with its arguments, and the text that it was read from."""

    name: str
    positional: tuple["Value", ...]
    named: tuple[tuple[str, "Value"], ...]
    text: str


# As in R, a single number or string is a vector of length one.
Value = tuple[Scalar, ...] | AsIs | Extreme | Call | None

_CONSTANTS: dict[str, Value] = {
    **dict.fromkeys(("TRUE", "True", "T"), (True,)),
    **dict.fromkeys(("FALSE", "False", "F"), (False,)),
    **dict.fromkeys(("NULL", "None")),
    **dict.fromkeys(("Inf", "inf"), (float("inf"),)),
    "NA": (float("nan"),),
    "LARGEST": Extreme(largest=True),
    "SMALLEST": Extreme(largest=False),
}
_TOKEN = re.compile(
    r"""(?P<blank>\s+|\#[^\n]*)
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
      | (?P<name>[^\W\d][\w.]*)
      | (?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"
          |[\u2018\u2019][^\u2019]*\u2019|[\u201c\u201d][^\u201d]*\u201d)  # As editors curl them.
      | (?P<symbol>.)""",
    re.VERBOSE | re.DOTALL,
)
_DEEPEST = 20


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def read_terms(text: str) -> list[Call]:
    """The terms of a formula such as `~ edges + kstar(2:3)`, in order."""
    limits.check_limit("characters in the formula", len(text), limits.MAX_FORMULA_LENGTH)
    return _Reader(text).formula()


class _Reader:
    """Recursive descent, with R's precedence: signs, then `:`, then `/`."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = (_Token(str(m.lastgroup), m.group(), m.start()) for m in _TOKEN.finditer(text))
        self.tokens = [token for token in found if token.kind != "blank"]
        self.tokens += [_Token("end", "", len(text))] * 2
        self.position = 0
        self.depth = 0
        self.range_budget = 10 * limits.MAX_STATISTICS

    @property
    def token(self) -> _Token:
        return self.tokens[self.position]

    def advance(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def skip(self, symbol: str) -> bool:
        found = self.token.text == symbol
        self.position += found
        return found

    def name_before(self, symbol: str) -> str | None:
        if self.token.kind != "name" or self.tokens[self.position + 1].text != symbol:
            return None
        self.position += 2
        return self.tokens[self.position - 2].text

    def fail(self, problem: str) -> NoReturn:
        start = self.token.start
        near = self.text[max(0, start - 40) : start + 20]
        raise LocalErgmError(
            f"Cannot read the formula at character {start + 1}, near {near!r}: {problem}."
        )

    def expected(self, what: str) -> NoReturn:
        if self.token.text in ("'", '"'):
            self.fail("this quote is never closed")
        found = "the end" if self.token.kind == "end" else repr(self.token.text[:40])
        self.fail(f"expected {what}, found {found}")

    def formula(self) -> list[Call]:
        if not self.name_before("~"):
            self.skip("~")
        if self.token.kind == "end":
            raise LocalErgmError("The formula is empty. Name at least one term, such as 'edges'.")
        terms = [self.call()]
        while self.skip("+"):
            terms.append(self.call())
        if self.token.kind != "end":
            self.expected("'+' between terms")
        return terms

    def call(self) -> Call:
        if self.token.kind != "name":
            self.expected("the name of a term")
        name = self.advance()
        positional, named = self.arguments(")") if self.skip("(") else ((), ())
        last = self.tokens[self.position - 1]
        return Call(
            name.text, positional, named, self.text[name.start : last.start + len(last.text)]
        )

    def arguments(self, close: str) -> tuple[tuple[Value, ...], tuple[tuple[str, Value], ...]]:
        positional, named = [], []
        while not self.skip(close):
            if name := self.name_before("="):
                named.append((name, self.value()))
            else:
                positional.append(self.value())
            if not self.skip(",") and self.token.text != close:
                self.expected(f"',' or {close!r}")
        return tuple(positional), tuple(named)

    def value(self) -> Value:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.fail("brackets are nested too deeply")
        value = self.sequence()
        while self.skip("/"):
            dividend, divisor = self.number(value), self.number(self.sequence())
            if divisor == 0:
                self.fail("division by zero")
            value = (dividend / divisor,)
        self.depth -= 1
        return value

    def sequence(self) -> Value:
        value = self.signed()
        if not self.skip(":"):
            return value
        first, last = self.number(value), self.number(self.signed())
        if not abs(last - first) < self.range_budget:
            self.fail("the range is too long")
        length, step = int(abs(last - first)) + 1, 1 if last >= first else -1
        self.range_budget -= length
        return tuple(first + step * index for index in range(length))

    def signed(self) -> Value:
        if not self.skip("-"):
            self.skip("+")
            return self.atom()
        value = self.atom()
        if isinstance(value, Extreme):
            return Extreme(value.largest, not value.excluded)
        return tuple(-self.number((item,)) for item in self.vector(value))

    def atom(self) -> Value:
        kind, text, _ = self.token
        if kind == "number":
            return (float(self.advance().text.removesuffix("L")),)
        if kind == "string":
            return (re.sub(r"""\\(['"\\])""", r"\1", self.advance().text[1:-1]),)
        if self.skip("~"):
            if self.token.kind != "name":
                self.expected("the name of a node attribute")
            return (self.advance().text,)
        if self.skip("("):
            value = self.value()
            return value if self.skip(")") else self.expected("')'")
        if self.skip("["):
            return self.joined("]")
        if text in ("c", "I") and self.name_before("("):
            return self.joined(")") if text == "c" else AsIs(self.joined(")"))
        if text in _CONSTANTS:
            return _CONSTANTS[self.advance().text]
        return self.call() if kind == "name" else self.expected("a value")

    def joined(self, close: str) -> tuple[Scalar, ...]:
        positional, named = self.arguments(close)
        if named:
            self.fail("the items of a vector take no names")
        return tuple(item for value in positional for item in self.vector(value))

    def vector(self, value: Value) -> tuple[Scalar, ...]:
        return value if isinstance(value, tuple) else self.fail("expected numbers or quoted text")

    def number(self, value: Value) -> float:
        match value:
            case (float(number),):
                return number
        self.fail("expected a number")
