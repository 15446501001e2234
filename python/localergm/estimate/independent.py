"""The maximum likelihood estimate of the dyad-independent terms alone.

Under `mutual`, a dyad with one tie missing makes the likelihood a sum over the ways to complete it,
and each completion can put a maximum near its own estimate.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from localergm import _core
from localergm.errors import LocalErgmError
from localergm.estimate.exact import NEGLIGIBLE_GAIN, Ascent
from localergm.estimate.part import Part, Solution
from localergm.estimate.span import Flags, Floats
from localergm.network.ties import pair_keys

_FEW_VARIABLES = 200  # With more data the first maximum will do.
_FEW_HALVES = 5  # Up to this many, every completion is tried.
_NEAR_FACE = 3.0


def independent_fit(part: Part, choices: _core.Choices) -> Solution:
    start, halves = part.start(choices), _halves(part)
    ascent = Ascent(part, choices, part.of_one_dyad, concave=not halves.any())
    best = ascent.run(start, 0 * start)
    if halves.any() and part.has_likelihood and choices.variables <= _FEW_VARIABLES:
        for theta in _completed_fits(part, halves, start):
            with suppress(LocalErgmError):
                other = ascent.run(theta, 0 * start)
                best = other if other.value > best.value + NEGLIGIBLE_GAIN else best
    return best


def _halves(part: Part) -> Flags:
    """The missing ties that a term of `part` joins to an observed one in the other direction."""
    missing = part.bound.network.missing_index
    if not (len(missing) and part.has_reciprocity):
        return np.zeros(len(missing), bool)
    is_ours = np.equal(*part.bound.blocks.labels[missing].T) != part.between
    return np.asarray(is_ours & ~np.isin(pair_keys(*missing.T[::-1]), pair_keys(*missing.T)))


def _completed_fits(part: Part, halves: Flags, start: Floats) -> Iterator[Floats]:
    """A point near the estimate of each completion. They are fixed: this fit has no seed."""
    net, count, rng = part.bound.network, int(halves.sum()), np.random.default_rng(0)
    if count <= _FEW_HALVES:
        fillings = np.arange(2**count)[:, None] >> np.arange(count) & 1 == 1
    else:
        fillings = rng.random((2**_FEW_HALVES, count)) < np.linspace(0, 1, 2**_FEW_HALVES)[:, None]
    for present in np.unique(fillings, axis=0):
        ties = np.concatenate([net.edge_index, net.missing_index[halves][present]])
        filled = part.observing(ties, net.missing_index[~halves])
        with suppress(LocalErgmError):
            choices = part.choices(conditional=False, observed=filled)
            own = Ascent(part, choices, part.of_one_dyad).run(start, 0 * start)
            yield own.theta + _NEAR_FACE * own.face
