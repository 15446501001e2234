"""A checked formula, and binding it to a network."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.formula.arguments import OFFSET_COEF, OFFSET_TERM, match_arguments
from localergm.formula.builders import Piece
from localergm.formula.catalogue import TERMS
from localergm.formula.design import Design, assemble
from localergm.formula.syntax import Call, read_terms
from localergm.network import Network, require_network


@dataclass(frozen=True)
class Use:
    """One term of a formula. `offset` holds the coefficients of an offset."""

    name: str
    arguments: dict[str, Any]
    text: str
    offset: list[float] | None = None


@dataclass(frozen=True)
class Formula:
    text: str
    uses: tuple[Use, ...]

    def __str__(self) -> str:
        return " + ".join(use.text for use in self.uses)

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def names(self) -> list[str]:
        """The names of the terms, offsets included."""
        return [use.name for use in self.uses]

    @property
    def dyad_independent(self) -> bool:
        return all(TERMS[name].dyad_independent for name in self.names)

    def require_dyad_independent(self) -> None:
        if dependent := [use.text for use in self.uses if not TERMS[use.name].dyad_independent]:
            allowed = dict.fromkeys(term.name for term in TERMS.values() if term.dyad_independent)
            raise LocalErgmError(
                f"Ties between blocks are independent by dyad, so `between` cannot hold the "
                f"dyad-dependent {listing(dependent)}. Move it to `within`. Between blocks, "
                f"these terms work: {', '.join(allowed)}."
            )

    def bind(
        self,
        net: Network,
        *,
        between: bool = False,
        centre: bool = True,
        standardize: bool = True,
        size_scaling: str | None = None,
        max_out_degree: int | None = None,
    ) -> Design:
        """The design on `net`. Without `standardize`, the engine's units are the user's."""
        require_network(net)
        if between:
            self.require_dyad_independent()
        return assemble(
            [piece for use in self.uses for piece in _pieces(use, net)],
            net.n_nodes,
            net.directed,
            dyad_independent=self.dyad_independent,
            standardize=standardize,
            centre=centre,
            size_scaling=size_scaling,
            max_out_degree=max_out_degree,
        )


def parse(text: str, *, between: bool = False, model: bool = True) -> Formula:
    """Check all that does not depend on a network. Outside a `model`, offsets need no `coef`."""
    if not isinstance(text, str):
        raise LocalErgmError(
            f"Terms must be one string, such as 'edges + triangle', not {type(text).__name__}."
        )
    formula = _parsed(text, model)
    if between:
        formula.require_dyad_independent()
    return formula


@lru_cache(maxsize=64)
def _parsed(text: str, model: bool) -> Formula:
    """Every verb parses its model's text again. No caller changes the result."""
    return Formula(text, tuple(_use(call, model) for call in read_terms(text)))


def statistics(net: Network, terms: str) -> dict[str, float]:
    """The value of each term on `net`, by R's label. A missing tie counts as absent.

    `terms` is a formula such as `"edges + nodematch('group') + gwesp(0.5)"`.
    """
    design = parse(terms, model=False).bind(net, standardize=False)
    values = design.terms.statistics(net.edge_index)
    return dict(zip(design.statistic_labels, values.tolist(), strict=True))


def _use(call: Call, model: bool) -> Use:
    text, offset = call.text, None
    if call.name == "offset":
        call, offset = match_arguments(call, (OFFSET_TERM, OFFSET_COEF)).values()
        if call.name == "offset":
            raise LocalErgmError(f"In {text}: an offset cannot hold another.")
        if offset is None and model:
            raise LocalErgmError(
                f"In {text}: an offset carries its coefficient, as in offset({call.text}, coef=1)."
            )
        offset = offset or [0.0]
    if call.name not in TERMS:
        hint = suggestion(call.name, [*TERMS, "offset"])
        known = ", ".join(sorted({term.name for term in TERMS.values()}))
        raise LocalErgmError(f"Unknown term {call.name!r}.{hint or f' The terms are: {known}.'}")
    term = TERMS[call.name]
    return Use(term.name, match_arguments(call, term.signature), text, offset)


def _pieces(use: Use, net: Network) -> list[Piece]:
    term, kind = TERMS[use.name], "directed" if net.directed else "undirected"
    if term.only not in (None, kind):
        advice = f"Use {term.instead} instead." if term.instead else "Remove it."
        raise LocalErgmError(
            f"The term {use.name!r} is for {term.only} networks, and this one is {kind}. {advice}"
        )
    try:
        pieces = term.build(net, use.name, **use.arguments)
        return pieces if use.offset is None else _as_offsets(pieces, use.offset)
    except LocalErgmError as error:
        raise LocalErgmError(f"In {use.text}: {error}") from None


def _as_offsets(pieces: list[Piece], coefficients: list[float]) -> list[Piece]:
    labels = [label for piece in pieces for label in piece.statistics]
    if any(piece.curved_parameters for piece in pieces):
        raise LocalErgmError("an offset needs a fixed decay.")
    if len(coefficients) not in (1, len(labels)):
        raise LocalErgmError(
            f"coef has {len(coefficients)} values for the statistics {listing(labels)}."
        )
    remaining = iter(coefficients * (len(labels) // len(coefficients)))
    return [
        Piece(
            {**piece.spec, "offset": [next(remaining) for _ in piece.statistics]},
            [f"offset({label})" for label in piece.statistics],
        )
        for piece in pieces
    ]
