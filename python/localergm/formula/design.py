"""A formula bound to a network: labels, the engine's terms and the change of units."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.errors import LocalErgmError, listing
from localergm.formula import units
from localergm.formula.builders import Piece, Spec, require_room


@dataclass(frozen=True, eq=False)
class Design:
    """The engine sees numeric covariates standardized, and the user sees them as given.

    `labels` name the free parameters, and `statistic_labels` the statistics, offsets included.
    A curved term has one statistic and two parameters, of which the second is in `decays`.
    """

    labels: list[str]
    statistic_labels: list[str]
    dyad_independent: bool
    specs: list[Spec]
    n_nodes: int
    directed: bool
    size_scaling: str | None
    max_out_degree: int | None
    decays: dict[int, float]  # position among the parameters -> starting decay
    statistic_of: list[int]  # for each parameter, the position of its statistic
    scales: NDArray[np.float64]  # for each statistic, as in `units.Standardized`
    shifts: NDArray[np.float64]

    @property
    def terms(self) -> "_core.Terms":
        return _core.Terms(
            self.specs, self.n_nodes, self.directed, self.size_scaling, self.max_out_degree
        )

    @property
    def to_user(self) -> NDArray[np.float64]:
        """The matrix with `theta_user = to_user @ theta_engine`."""
        scales, shifts = self.scales[self.statistic_of], self.shifts[self.statistic_of]
        matrix = np.diag(1 / scales)
        if shifts.any():
            matrix[self.labels.index("edges")] -= shifts / scales
        return matrix

    @property
    def to_engine(self) -> NDArray[np.float64]:
        """The inverse of `to_user`."""
        matrix = np.diag(self.scales[self.statistic_of])
        if self.shifts.any():
            matrix[self.labels.index("edges")] += self.shifts[self.statistic_of]
        return matrix

    def statistics_to_user(self, statistics: NDArray[np.float64]) -> NDArray[np.float64]:
        """The engine's statistics, along the last axis, in the user's units."""
        result = statistics * self.scales
        if self.shifts.any():
            result += statistics[..., [self.statistic_labels.index("edges")]] * self.shifts
        return result


def assemble(
    pieces: Sequence[Piece],
    n_nodes: int,
    directed: bool,
    *,
    dyad_independent: bool,
    standardize: bool,
    centre: bool,
    size_scaling: str | None,
    max_out_degree: int | None,
) -> Design:
    statistic_labels = [label for piece in pieces for label in piece.statistics]
    require_room(len(statistic_labels))
    centre = centre and "edges" in statistic_labels
    labels: list[str] = []
    statistic_of: list[int] = []
    scales: list[float] = []
    shifts: list[float] = []
    specs, decays = [], {}
    for piece in pieces:
        free, first, width = "offset" not in piece.spec, len(scales), len(piece.statistics)
        spec, scale, shift = (
            units.standardize(piece.spec, centre)
            if standardize and free
            else units.Standardized(piece.spec)
        )
        specs.append(spec)
        scales += [scale] * width
        shifts += [shift] * width
        if piece.curved_parameters:
            decays[len(labels) + 1] = spec["value"]
            labels += piece.curved_parameters
            statistic_of += [first, first]
        elif free:
            labels += piece.statistics
            statistic_of += range(first, first + width)
    _require_distinct(statistic_labels)
    _require_distinct(labels)
    return Design(
        labels,
        statistic_labels,
        dyad_independent,
        specs,
        n_nodes,
        directed,
        size_scaling,
        max_out_degree,
        decays,
        statistic_of,
        np.array(scales),
        np.array(shifts),
    )


def _require_distinct(labels: Sequence[str]) -> None:
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise LocalErgmError(
            f"The formula gives {listing(repeated)} more than once. Remove the repeat: a term is "
            "collinear with itself. For one statistic a level of nodematch, use diff=TRUE."
        )
