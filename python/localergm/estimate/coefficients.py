"""A solution in the user's units and words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from localergm.errors import listing
from localergm.estimate.part import FAR, MAX_DECAY, Part, Solution
from localergm.estimate.span import Floats, inverse
from localergm.storage import storable

INFINITE, UNDETERMINED, AT_ZERO = "infinite: on the boundary", "not identified", "at its bound, 0"


@storable
@dataclass(frozen=True, eq=False)
class Coefficients:
    """The estimates within blocks, or between them.

    Attributes:
        origin, direction: The estimate is the limit of `origin + t * direction` as `t` grows.
        covariance: With the Monte Carlo error; NaN where there is no standard error.
        objective: The maximum of the function that was maximized; NaN after a Monte Carlo fit.
        is_likelihood: Whether that function is the likelihood.
    """

    labels: list[str]
    values: Floats
    origin: Floats
    direction: Floats
    covariance: Floats
    mc_error: Floats
    remarks: list[str | None]
    notes: list[str]
    objective: float
    is_likelihood: bool

    @property
    def finite(self) -> Floats:
        """Finite coefficients that give the fitted probabilities, also on the boundary."""
        return self.origin + FAR * self.direction

    @classmethod
    def of(cls, part: Part, solution: Solution, *, is_likelihood: bool) -> Self:
        to_user, theta = part.design.to_user, solution.theta
        values = to_user @ theta
        mc_error = np.zeros(len(theta)) if solution.mc_error is None else solution.mc_error.copy()
        covariance = to_user @ inverse(solution.information, solution.estimated) @ to_user.T
        covariance += np.diag(mc_error**2)

        remarks: list[str | None] = [None] * len(theta)
        sums = []
        if not solution.estimated.all():
            signs = np.sign(part.in_user_terms(solution.face))
            held = part.decays & solution.span.free & ~solution.estimated
            signs[held & (theta > MAX_DECAY / 2)] = 1
            null = part.in_user_terms(solution.span.null)
            undetermined = null.any(axis=1) | (part.decays & ~solution.span.free)
            sums = _finite_sums(part, values, null, signs)
            values[held], values[undetermined] = 0.0, np.nan
            values[signs != 0] = np.inf * signs[signs != 0]
            bare = held | ~np.isfinite(values)
            covariance[bare], covariance[:, bare], mc_error[bare] = np.nan, np.nan, np.nan
            remarks = [
                INFINITE if sign else UNDETERMINED if lost else AT_ZERO if at_zero else None
                for sign, lost, at_zero in zip(signs, undetermined, held, strict=True)
            ]
        return cls(
            part.labels,
            values,
            to_user @ theta,
            to_user @ solution.face,
            covariance,
            mc_error,
            remarks,
            sums,
            solution.value,
            is_likelihood,
        )


def _finite_sums(part: Part, values: Floats, null: Floats, signs: Floats) -> list[str]:
    """Where two infinite coefficients cancel, the sum that is left."""
    notes, labels = [], part.labels
    scales = part.design.scales[part.design.statistic_of]
    rising, falling = (np.flatnonzero(signs == sign)[:5] for sign in (1, -1))
    for a in falling:
        for b in rising:
            if np.allclose(null[a] / scales[a], -null[b] / scales[b], atol=0):
                notes.append(f"{labels[a]} + {labels[b]} is finite: {values[a] + values[b]:.4g}.")
    return notes


def boundary_notes(parts: list[Coefficients]) -> list[str]:
    labels = np.array([label for part in parts for label in part.labels])
    values = np.concatenate([part.values for part in parts])
    notes = []
    if np.isinf(values).any():
        limits = [
            f"{listing(labels[values == limit].tolist())} at {limit:+}"
            for limit in (-np.inf, np.inf)
            if (values == limit).any()
        ]
        notes.append(
            f"The estimate does not exist: it lies on the boundary, with {' and '.join(limits)}. "
            "The observed statistics are as extreme as they can be, which forces some ties to be "
            "present or absent. The other coefficients are the fit of the rest."
        )
    notes += [note for part in parts for note in part.notes]
    if np.isnan(values).any():
        unknown = listing(labels[np.isnan(values)].tolist())
        notes.append(f"The network says nothing about {unknown}: any value fits as well.")
    return notes
