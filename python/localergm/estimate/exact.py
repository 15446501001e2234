"""Newton's method on a likelihood with a closed form, out to infinity if need be.

Where no maximum exists the steps settle on a direction along which the likelihood rises for ever.
That direction is checked against every choice, the states that it rules out are dropped, and the
rest are fitted: the extended maximum likelihood estimate (Geyer 2009).
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from localergm import _core
from localergm.errors import LocalErgmError, listing
from localergm.estimate.part import Part, Solution, bounded_step, pressing
from localergm.estimate.span import Flags, Floats, Span, solve, square, unsigned, widened
from localergm.models.possible_ties import IMPOSSIBLE

_MOST_STEPS = 300
_ROUNDING = 1e-7
NEGLIGIBLE_GAIN = 1e-6


class Survey(NamedTuple):
    """How the states on a face score under a direction; see the engine's type of this name."""

    gram: Floats
    violation: float
    least_gap: float
    most_gap: float


class Ascent:
    """The search for the maximum of `choices` over the `movable` parameters.

    A dyad with one tie missing makes the log-likelihood not `concave`. The expected information is
    then a poor guide to its curvature, and it can peak short of a face that no outcome is off.
    """

    def __init__(
        self, part: Part, choices: _core.Choices, movable: Flags, *, concave: bool = True
    ) -> None:
        self.part, self.choices, self.movable, self.concave = part, choices, movable, concave

    def run(self, start: Floats, face: Floats) -> Solution:
        if (thinned := self.choices.thinned()) is not None:
            with suppress(LocalErgmError):
                rough = Ascent(self.part, thinned, self.movable, concave=self.concave)
                start = rough.run(start, face).theta
        self.start, self.face = start, face
        while True:
            self.gram = self._survey(0 * face).gram
            self.span = Span.of(self.gram, self.movable)
            found = self._climb()
            if isinstance(found, Solution):
                return found
            self.face = self._narrowed(found)

    def _narrowed(self, direction: Floats) -> Floats:
        """`direction`, plus enough of the present face to outweigh it off that face."""
        if not self.face.any():
            return direction

        def survey(way: Floats) -> Survey:
            return Survey(*self.choices.survey(self.start, 0 * way, way, _ROUNDING))

        weight = 2 * (1 + survey(direction).most_gap)
        if not self.part.has_likelihood and not self.part.moves_on(self.face):
            # Chains must leave such a face to move on it, and a needless weight would freeze them.
            gram = survey(direction + weight * self.face).gram
            while weight > 1:
                less = survey(direction + weight / 2 * self.face)
                if (
                    less.violation > _ROUNDING
                    or less.least_gap < 0.99
                    or not np.allclose(less.gram, gram)
                ):
                    break
                weight /= 2
        return direction + weight * self.face

    def _survey(self, direction: Floats, tolerance: float = _ROUNDING) -> Survey:
        return Survey(*self.choices.survey(self.start, self.face, direction, tolerance))

    def _climb(self) -> Solution | Floats:
        """The maximum on the present face, or a direction in which there is none."""
        theta, decays = self.start, self.part.decays & self.movable
        if self.concave and not decays.any():
            near = self.choices.near_maximum(theta, self.face, self.span.free)
            theta = theta if near is None else near
        value, gradient, information = self.choices.evaluate(theta, self.face)
        if value == -np.inf:
            raise LocalErgmError(IMPOSSIBLE)
        reach, earlier_gain = np.sqrt(np.maximum(self.gram.diagonal(), 0)), np.inf
        for count in range(_MOST_STEPS):
            free, step = self._step(theta, gradient, information)
            gain, stride = float(gradient @ step), np.abs(step * reach).max(initial=0)
            if gain < 1e-13 * max(1, abs(value) / 1e3) and (stride < 1e-2 or decays.any()):
                if self.part.bound.network.n_missing:
                    information = self.choices.evaluate(theta, self.face, observed=True)[2]
                kept = square(information, free)
                return Solution(theta + step, self.face, self.span, kept, free, value)
            # Near a maximum the gain falls quadratically; on the way to infinity, by e each step.
            recedes = count > 3 and gain > 0.1 * earlier_gain and stride > 0.1 and not decays.any()
            if recedes and (self.concave or gain < NEGLIGIBLE_GAIN):
                for guess in [step, theta] if gain < 1e-3 else [step]:
                    if (direction := self._recession(guess)) is not None:
                        return direction
            earlier_gain, step = gain, bounded_step(theta, step, decays)
            # Far from the maximum the information can vanish, and the step be absurd.
            step *= min(1, max(10, np.abs(theta).max()) / np.abs(step).max())
            for _ in range(50):
                trial = self.choices.evaluate(theta + step, self.face)
                rises = trial[0] >= value - 1e-12 * abs(value)
                if rises and trial[1] @ step > -0.5 * (gradient @ step):
                    break
                step /= 2
            theta, (value, gradient, information) = theta + step, trial
        moving = np.array(self.part.labels)[np.abs(step * reach) > 0.1 * np.abs(step * reach).max()]
        raise LocalErgmError(
            f"The fit did not converge: the network says almost nothing about "
            f"{listing(moving.tolist())}. Remove a term, or fix its decay."
        )

    def _step(self, theta: Floats, gradient: Floats, information: Floats) -> tuple[Flags, Floats]:
        free = self.span.free
        if not self.concave:
            observed = self.choices.evaluate(theta, self.face, observed=True)[2]
            information = information.copy()
            information[np.ix_(free, free)] = unsigned(
                square(observed, free), square(information, free)
            )
        while True:
            step = widened(free, solve(square(information, free), gradient[free]))
            if (
                not self.part.design.decays
                or not (held := pressing(theta, step, self.part.decays)).any()
            ):
                return free, step
            free = free & ~held

    def _recession(self, guess: Floats) -> Floats | None:
        """The direction near `guess` that no observed outcome goes against, if there is one."""
        rough = self._survey(guess, 0.1)
        if rough.violation > 0.1:
            return None
        span = Span.of(rough.gram, self.span.free)
        weights = guess[span.pinned]
        found = self._survey(span.null @ weights)
        if found.violation > _ROUNDING or not 1e-4 < found.least_gap < np.inf:
            return None
        # A coefficient is only called infinite if the same states cannot be ruled out without it.
        for index in np.argsort(np.abs(weights))[: min(len(weights) - 1, 12)]:
            fewer = np.where(np.arange(len(weights)) == index, 0, weights)
            other = self._survey(span.null @ fewer)
            same = np.allclose(other.gram, found.gram, rtol=1e-12, atol=1e-12)
            if not (same and other.violation <= _ROUNDING and other.least_gap > 1e-4):
                continue
            # Two faces can look alike and yet complete a half-missing dyad in different ways.
            if self.concave or np.isclose(
                self._value_on(span.null @ fewer / other.least_gap),
                self._value_on(span.null @ weights / found.least_gap),
            ):
                weights, found = fewer, other
        direction = span.null @ weights
        direction *= np.abs(direction) > 1e-9 * (np.abs(span.null) @ np.abs(weights))
        return direction / found.least_gap

    def _value_on(self, direction: Floats) -> float:
        return self.choices.evaluate(self.start, self._narrowed(direction))[0]


def maximize(part: Part, choices: _core.Choices, face: Floats) -> Solution:
    """The maximum with each decay at its starting value."""
    return Ascent(part, choices, ~part.decays).run(part.start(choices), face)


def free_decays(part: Part, choices: _core.Choices, fixed: Solution) -> Solution:
    if not part.design.decays:
        return fixed
    return Ascent(part, choices, part.movable(fixed.span)).run(fixed.theta, fixed.face)


def refuse_collinear(
    part: Part, choices: _core.Choices, solution: Solution, among: Flags | bool = True
) -> None:
    """Name the statistics that are combinations of each other on every graph."""
    if not solution.span.pinned.size or (solution.face.any() and not solution.span.free.any()):
        return
    zero = 0 * solution.face
    gram = choices.survey(solution.theta, zero, zero, _ROUNDING)[0]
    # Counts that are at their extremes can look alike from one tie away, and differ further off.
    extreme = ~part.of_one_dyad & (solution.face != 0)
    null = Span.of(gram, among & ~part.decays & ~extreme & (gram.diagonal() > 1e-18)).null
    labels = np.array(part.labels)
    sets = [listing(labels[way != 0].tolist()) for way in part.in_user_terms(null).T[:5]]
    if sets:
        raise LocalErgmError(
            f"These terms are collinear on this network: {'; and '.join(sets)}. One is a linear "
            "combination of the others, so their coefficients cannot be told apart. Remove one, "
            "or leave out a level with `levels`."
        )
