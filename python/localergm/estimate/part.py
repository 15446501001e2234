"""One factor of the likelihood: the ties within blocks, or those between."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from localergm import _core, limits
from localergm.estimate.span import Flags, Floats, Span
from localergm.formula import Design
from localergm.models.bound import BoundModel
from localergm.network.ties import Index

# Beyond this a geometric weight is a straight line, to within what any network can tell.
MAX_DECAY = 10.0
# The engine crosses phases with ease in blocks of up to this many nodes.
SMALL_BLOCK = 64
# The multiple of a face's direction that stands for infinity in a simulation.
FAR = 100.0

_OF_ONE_TIE = {"edges", "match", "mix", "factor", "covariate", "absdiff", "edgecov"}
OF_ONE_DYAD = _OF_ONE_TIE | {"mutual", "asymmetric"}


@dataclass(frozen=True, eq=False)
class Solution:
    """The maximum of a likelihood, in the engine's units.

    It is the limit of `theta + t * face` as `t` grows; `face` is zero where the estimate exists.
    Every state that it rules out scores at least 1 less than the observed one under `face`.
    """

    theta: Floats
    face: Floats
    span: Span
    information: Floats  # Of the parameters that are `estimated`.
    estimated: Flags  # `span.free`, less the decays that are at a bound.
    value: float = math.nan
    mc_error: Floats | None = None  # In the user's units.


@dataclass(frozen=True, eq=False)
class Part:
    bound: BoundModel
    design: Design
    between: bool
    threads: int

    @property
    def labels(self) -> list[str]:
        prefix = "" if self.bound.is_global else "between." if self.between else "within."
        return [prefix + label for label in self.design.labels]

    @cached_property
    def observed(self) -> _core.Observed:
        return self.observing(self.bound.network.edge_index, self.bound.network.missing_index)

    def observing(self, ties: Index, missing: Index) -> _core.Observed:
        labels = self.bound.blocks.labels
        compact = labels if self.bound.is_global else np.unique(labels, return_inverse=True)[1]
        return _core.Observed(ties, missing, compact.astype(np.uint32), self.threads)

    @cached_property
    def terms(self) -> _core.Terms:
        return self.design.terms

    @property
    def largest_block(self) -> int:
        return int(np.bincount(self.bound.blocks.labels).max())

    def choices(
        self, *, conditional: bool, observed: _core.Observed | None = None
    ) -> _core.Choices:
        """The pseudo-likelihood, or else the likelihood of the dyad-independent terms alone."""
        return _core.Choices(
            self.terms,
            observed or self.observed,
            between=self.between,
            conditional=conditional,
            most_classes=limits.MAX_MATRIX_NODES,
        )

    @property
    def has_likelihood(self) -> bool:
        """Whether the likelihood has a closed form."""
        return self.design.dyad_independent and self.design.max_out_degree is None

    @property
    def ties_are_independent(self) -> bool:
        """Whether the pseudo-likelihood is the likelihood."""
        kinds = {spec["kind"] for spec in self.design.specs}
        return self.has_likelihood and kinds <= _OF_ONE_TIE

    @property
    def has_reciprocity(self) -> bool:
        return any(spec["kind"] in OF_ONE_DYAD - _OF_ONE_TIE for spec in self.design.specs)

    @cached_property
    def of_one_tie(self) -> Flags:
        """The parameters whose statistics are sums over ties."""
        return self._of_kinds(_OF_ONE_TIE)

    @cached_property
    def of_one_dyad(self) -> Flags:
        return self._of_kinds(OF_ONE_DYAD)

    @cached_property
    def decays(self) -> Flags:
        return np.array([at in self.design.decays for at in range(len(self.design.labels))], bool)

    def _of_kinds(self, kinds: set[str]) -> Flags:
        specs = self.design.specs
        flags = [spec["kind"] in kinds for spec in specs for _ in range(spec.get("width", 1))]
        return np.array(flags, bool)[self.design.statistic_of]

    def start(self, choices: _core.Choices) -> Floats:
        """Ties as dense as the observed ones, and each decay where the formula puts it."""
        theta = np.zeros(len(self.design.labels))
        if "edges" in self.design.labels and self.design.size_scaling is None:
            odds = (choices.ties + 0.5) / (choices.variables - choices.ties + 0.5)
            theta[self.design.labels.index("edges")] = math.log(odds)
        for at, decay in self.design.decays.items():
            theta[at] = min(decay, MAX_DECAY)
        return theta

    @cached_property
    def statistics(self) -> Floats:
        """Of the ties within blocks."""
        ties, labels = self.bound.network.edge_index, self.bound.blocks.labels
        return self.terms.statistics(
            ties if self.bound.is_global else ties[np.equal(*labels[ties].T)]
        )

    def absent_statistics(self) -> Flags:
        """The coefficients of the counts of dependent structures that are surely zero."""
        counts = ~self.of_one_dyad & ~self.decays
        if self.bound.network.n_missing or not counts.any() or self.largest_block < 2:
            return np.zeros_like(counts)
        return np.asarray(counts & (self.statistics[self.design.statistic_of] == 0))

    def moves_on(self, face: Floats) -> bool:
        """Whether changing one tie at a time surely connects the graphs on `face`."""
        uncapped = self.design.max_out_degree is None
        return not face.any() or bool(self.of_one_tie[face != 0].all() and uncapped)

    def dependent(self, span: Span) -> Flags:
        """The coefficients of dependent terms, less those that `span` leaves open."""
        return ~self.of_one_dyad & ~self.decays & ~span.undetermined

    def movable(self, span: Span) -> Flags:
        """All parameters but the decays whose coefficient `span` leaves open."""
        return ~(self.decays & np.roll(span.undetermined, 1))

    def in_user_terms(self, directions: Floats) -> Floats:
        """`directions` for uncentred covariates, which is how the user's coefficients move."""
        if not self.design.shifts.any():
            return directions
        uncentre = self.design.to_user * self.design.scales[self.design.statistic_of, None]
        moved = uncentre @ directions
        return np.where(np.abs(moved) > 1e-7 * (np.abs(uncentre) @ np.abs(directions)), moved, 0.0)


def bounded_step(theta: Floats, step: Floats, decays: Flags) -> Floats:
    """`step`, shortened so that no decay moves by more than a half or leaves its range."""
    reached = (theta + step.clip(-0.5, 0.5)).clip(0, MAX_DECAY)
    moving = decays & (step != 0)
    return np.asarray(step * min(1.0, ((reached - theta)[moving] / step[moving]).min(initial=1)))


def pressing(theta: Floats, step: Floats, decays: Flags) -> Flags:
    """The decays that are at a bound and that `step` would take past it."""
    return decays & (((theta < 1e-9) & (step < 0)) | ((theta > MAX_DECAY - 1e-9) & (step > 0)))
