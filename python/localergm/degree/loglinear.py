"""The p1 model as a log-linear model of a four-way table (Fienberg and Wasserman 1981)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.degree.classes import DegreeClasses, Floats, Structure, joined, parts
from localergm.degree.estimate import DegreeEstimate
from localergm.degree.existence import find_levels
from localergm.degree.inputs import observed_degrees
from localergm.degree.solution import DegreeSolution
from localergm.errors import LocalErgmError
from localergm.limits import MAX_LOGLINEAR_NODES, check_limit
from localergm.network import Network
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel

_TOLERANCE = 2e-14
_MOST_CYCLES = 200_000
# While it is fitted the table has its axes in this order, so that the long ones are contiguous.
_AXES = "3412"


@storable
@dataclass(frozen=True, eq=False, repr=False)
class LogLinearFit(DegreeEstimate):
    """A fit by iterative proportional fitting, in `cycles` passes over the margins.

    The tables have the axes i, j, k, l, numbered 1 to 4: cell (i, j, k, l) counts the dyad of i and
    j if the tie from i to j is k and the tie from j to i is l.
    """

    cycles: int = 0

    @property
    def observed(self) -> NDArray[np.int8]:
        """The n x n x 2 x 2 table of zeros and ones."""
        n = self.network.n_nodes
        ties, table = np.zeros((n, n), np.int8), np.zeros((n, n, 2, 2), np.int8)
        ties[*self.network.edge_index.T] = 1
        table[*np.indices((n, n), sparse=True), ties, ties.T] = 1 - np.eye(n, dtype=np.int8)
        return table

    @property
    def fitted(self) -> Floats:
        """The fitted counts, which are the probabilities of each dyad's four states."""
        classes = self.solution.classes
        table = _by_class(self.solution.dyads, classes).transpose(2, 3, 0, 1)
        table = table[np.ix_(classes.of_node, classes.of_node)]
        table[np.diag_indices(classes.n_nodes)] = 0
        return table

    @property
    def margins(self) -> dict[str, NDArray[np.int64]]:
        """The observed margins that the model fits, such as "13": its sufficient statistics."""
        observed, names = self.observed, _margin_names(self.model.structure)
        return {name: observed.sum(_other_axes("1234", name)) for name in names}

    @property
    def u_terms(self) -> dict[str, Floats]:
        """The term of each margin where its k and l are 1; elsewhere it is 0.

        "12" is the log-probability of a null dyad, "13" and "24" the sender effects plus the
        density, "14" and "23" the receiver effects, and "34" the reciprocity.
        """
        (overall, effects), none = self.values, np.zeros(self.network.n_nodes)
        with np.errstate(divide="ignore", invalid="ignore"):
            null = np.log(self.fitted[:, :, 0, 0])
            sender = effects.get("sender", none) + overall["density"]
        receiver, both = effects.get("receiver", none), np.array(overall.get("reciprocity", 0.0))
        return {"12": null, "13": sender, "24": sender, "14": receiver, "23": receiver, "34": both}

    @property
    def deviance(self) -> float:
        """G-squared of the table, halved because it holds each dyad twice."""
        return -2 * self.loglik

    def _heading(self) -> str:
        margins = "".join(f"[{name}]" for name in _margin_names(self.model.structure))
        return f"Log-linear model {margins}: deviance {self.deviance:,.3f}, {self.cycles:,} cycles"


def fit_table(model: DegreeModel, net: Network) -> LogLinearFit:
    """Nodes with the same margins keep the same cells throughout, so each class is fitted once."""
    structure = model.structure
    net, degrees = observed_degrees(net, structure)
    check_limit("nodes for the four-way table", net.n_nodes, MAX_LOGLINEAR_NODES)
    classes = DegreeClasses.of(degrees, structure)
    levels = find_levels(degrees, classes, structure, net.edge_index)
    margins = _class_margins(classes)
    # Cells that the margins force to zero start there, or the cycles would only creep towards it.
    table = (_by_class(_core.Dyads(0 * levels, levels), classes) > 0) * margins["12"]
    terms, cycles = _scale(table, {name: margins[name] for name in _margin_names(structure)})
    theta = _parameters(terms, len(classes.sizes), structure)
    held = (False, False, False)
    _, loglik = _core.Dyads(theta, levels).maximize(classes.sizes, classes.observed, held, 0, 1)
    return LogLinearFit.of(
        model, net, DegreeSolution(classes, theta, levels, loglik), 1, cycles=cycles
    )


def _margin_names(structure: Structure) -> list[str]:
    sender, receiver = ["13", "24"] * structure.sender, ["14", "23"] * structure.receiver
    return ["12", *(sender + receiver + ["34"] * structure.reciprocity or ["3", "4"])]


def _other_axes(axes: str, name: str) -> tuple[int, ...]:
    return tuple(position for position, axis in enumerate(axes) if axis not in name)


def _by_class(dyads: _core.Dyads, classes: DegreeClasses) -> Floats:
    count = len(classes.sizes)
    return np.ascontiguousarray(dyads.rows(0, count).reshape(2, 2, count, count).swapaxes(0, 1))


def _class_margins(classes: DegreeClasses) -> dict[str, Floats]:
    """Each margin of the table summed within classes, shaped to broadcast against that table."""
    sent, received, mutual = parts(classes.observed)
    dyads = np.outer(classes.sizes, classes.sizes) - np.diag(classes.sizes)
    out, into = (np.array([dyads.sum(1) - ties, ties]) for ties in (sent, received))
    one_way = sent.sum() - 2 * mutual
    census = np.array([[out[0].sum() - one_way, one_way], [one_way, 2 * mutual]])
    margins = {"12": dyads, "13": out, "24": out, "14": into, "23": into, "34": census}
    margins |= dict.fromkeys("34", out.sum(1))
    return {name: np.expand_dims(each, _other_axes(_AXES, name)) for name, each in margins.items()}


def _scale(table: Floats, margins: dict[str, Floats]) -> tuple[dict[str, Floats], int]:
    """Scale `table` to each margin in turn until all hold. Returns the log of the factors."""
    terms = {name: np.zeros_like(margin) for name, margin in margins.items()}
    for cycle in range(1, _MOST_CYCLES + 1):
        largest = 0.0
        for name, margin in margins.items():
            fitted = table.sum(_other_axes(_AXES, name), keepdims=True)
            ratio = np.divide(margin, fitted, out=np.ones_like(margin), where=margin > 0)
            table *= ratio
            if name != "12":
                terms[name] += np.log(ratio)
                largest = max(largest, np.abs(ratio - 1).max())
        if largest < _TOLERANCE:
            return terms, cycle
    raise LocalErgmError(f"Proportional fitting took over {_MOST_CYCLES:,} cycles. Use mle().")


def _parameters(terms: dict[str, Floats], count: int, structure: Structure) -> Floats:
    """The table holds each dyad twice, so each parameter is the mean of two terms."""

    def contrast(*names: str) -> Floats:
        pairs = (terms[name].reshape(2, -1) for name in names if name in terms)
        return sum(((on - off) / 2 for off, on in pairs), np.zeros(count))

    null, back, out, both = terms.get("34", np.zeros(4)).ravel()
    density = contrast("3", "4") + (out + back) / 2 - null
    sender, receiver = contrast("13", "24"), contrast("14", "23")
    (sender if structure.free[0] else receiver)[:] += density
    return joined(sender, receiver, both + null - out - back)
