"""Monte Carlo maximum likelihood where ties are missing.

The likelihood is a sum over the ways to complete the network, so it can have several maxima. Each
completion with extreme statistics may put one at infinity, on its own face. Those faces and the
interior are fitted in turn, and compared.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, compress, islice
from typing import NamedTuple

import numpy as np

from localergm.estimate.boundary import approach, settle_face
from localergm.estimate.failures import SearchError, unsettled
from localergm.estimate.monte_carlo import Face, OutdoneError, search
from localergm.estimate.part import FAR, SMALL_BLOCK, Part, Solution
from localergm.estimate.path import Path
from localergm.estimate.simulator import new_ensemble
from localergm.estimate.span import Span, square
from localergm.estimate.unseen import unseen_dependence

_FEW_MISSING = 5  # Up to this many, every completion is tried.
_MOST_PAIRS = 30


class Completion(NamedTuple):
    part: Part
    start: Solution  # Its pseudo-likelihood estimate, on its face.


class Maxima:
    """The maxima of the likelihood that have been found."""

    def __init__(self, part: Part, independent: Solution, seed: int) -> None:
        self.part, self.independent, self.seed = part, independent, seed
        self.found: list[tuple[Solution, Face]] = []
        self.tried: set[bytes] = set()
        self.failure: SearchError | None = None

    def is_extreme(self, start: Solution) -> bool:
        return len(start.span.pinned) > len(self.independent.span.pinned)

    def shared(self, first: Completion, *others: Completion) -> Completion:
        """With the narrowest face that holds them all."""
        peers = [other.part for other in others]
        return first._replace(start=settle_face(first.part, self.independent, self.seed ^ 1, peers))

    def climb(self, completed: Part, start: Solution) -> None:
        """Search the face of `start`, and keep its maximum unless the likelihood rises off it."""
        direction, width = start.face, start.span.free.sum()
        key = (direction / np.abs(direction).max(initial=1e-9) + 2).round(6).tobytes()
        if key in self.tried:
            return
        self.tried.add(key)
        narrower = [face for each, face in self.found if each.span.free.sum() < width]
        try:
            found = search(self.part, start, self.independent, self.seed, narrower)
            if self.is_extreme(start):
                stretch = approach(self.part, found.theta, direction, self.seed ^ 3)
                if stretch.gain < -3 * stretch.error - 1e-9:
                    return
        except OutdoneError:
            return
        except SearchError as failure:
            self.failure = failure
            return
        added = (completed.statistics - self.part.statistics)[self.part.design.statistic_of]
        self.found.append((found, Face(direction, float(added @ direction))))

    def highest(self) -> Solution:
        """Of maxima that seem equal, the one with the fewest free parameters."""
        maxima = sorted((each for each, _ in self.found), key=lambda each: each.span.free.sum())
        if not maxima:
            raise self.failure or unsettled(self.part)
        for fine, margin in ((False, 3), (True, 1)):
            if len(maxima) > 1:
                paths = (Path(self.part, each.theta, each.face, self.seed ^ 2) for each in maxima)
                values, errors = np.array([path.log_likelihood(fine=fine) for path in paths]).T
                level = values.max() - margin * np.hypot(errors, errors[values.argmax()])
                maxima = list(compress(maxima, values >= level))
        return maxima[0]


def fit_with_missing(part: Part, independent: Solution, seed: int) -> Solution:
    # Where the likelihood is flat in a coefficient, any face would pass for its maximum.
    unseen = unseen_dependence(part)
    flat = Span.of(np.zeros((len(part.labels),) * 2), unseen.coefficients)
    independent = replace(independent, span=independent.span.within(flat))
    if unseen.is_all:
        return independent
    maxima, completions = Maxima(part, independent, seed), _completions(part, independent, seed ^ 1)
    if part.largest_block <= SMALL_BLOCK:
        _climb_all(maxima, list(completions))
        return maxima.highest()
    # With so many data the first maximum will do.
    for completion in completions:
        maxima.climb(*completion)
        if maxima.found:
            return maxima.highest()
    maxima.climb(part, _off_face(part, independent))
    return maxima.highest()


def _climb_all(maxima: Maxima, completions: list[Completion]) -> None:
    completions.sort(key=lambda completion: completion.start.span.free.sum())
    extreme = [completion for completion in completions if maxima.is_extreme(completion.start)]
    for completion in completions:
        maxima.climb(*completion)
    if len(extreme) == len(completions):
        maxima.climb(*maxima.shared(*completions))
        if not maxima.found:
            maxima.climb(maxima.part, _off_face(maxima.part, maxima.independent))
    if maxima.failure is not None:
        # The search that failed may have been heading for a face between two completions.
        for pair in islice(combinations(extreme, 2), _MOST_PAIRS):
            maxima.climb(*maxima.shared(*pair))


def _completions(part: Part, independent: Solution, seed: int) -> Iterator[Completion]:
    """Completions that the independent fit allows, from the sparsest on, each kind once."""
    net, ensemble = part.bound.network, new_ensemble(part, part.terms, seed)
    shifts = [-FAR / 3, 0, 0, 1, 2] + [FAR / 3] * (part.largest_block <= SMALL_BLOCK)
    draws = [(independent.theta, shift) for shift in shifts]
    if net.n_missing <= _FEW_MISSING:
        draws += [(independent.theta * part.decays, 0)] * (8 << net.n_missing)
    filled, kinds = set(), set()
    for theta, shift in draws:
        ties = ensemble.impute(theta + FAR * independent.face, shift)
        if ties.tobytes() in filled:
            continue
        filled.add(ties.tobytes())
        whole = net.with_edges(np.concatenate([net.edge_index, ties]))
        completed = replace(part, bound=replace(part.bound, network=whole))
        if (kind := completed.statistics.round(9).tobytes()) not in kinds:
            kinds.add(kind)
            yield Completion(completed, settle_face(completed, independent, seed))


def _off_face(part: Part, independent: Solution) -> Solution:
    """A start on which only the dyad-independent terms force any tie."""
    theta, face, choices = independent.theta, independent.face, part.choices(conditional=True)
    # A count that no observed tie changes may still depend on the missing ones.
    unseen = np.diag(0.1 * part.dependent(independent.span))
    free = independent.span.free | (unseen.diagonal() > 0)
    information = square(choices.evaluate(theta, 0 * face)[2] + unseen, free)
    return Solution(theta, face, independent.span._replace(free=free), information, free)
