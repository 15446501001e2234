"""The Gaussian prior of a degree model."""

from collections.abc import Iterator

import numpy as np

from localergm.degree.classes import Structure
from localergm.degree.parameters import Parameters
from localergm.errors import LocalErgmError, listing
from localergm.models.priors import DEFAULT_COEFFICIENTS, Normal

# The sampler's steps are bounded, so that their exponentials stay numbers.
_LEAST_SD, _LARGEST = 1e-6, 1e3


def gaussians(prior: Normal | None, structure: Structure) -> dict[str, tuple[float, float]]:
    """The mean and standard deviation of each overall parameter and each set of effects."""
    prior = DEFAULT_COEFFICIENTS if prior is None else prior
    if not isinstance(prior, Normal):
        raise LocalErgmError(f"The prior of a degree model must be an le.Normal, not {prior!r}.")
    names = structure.overall_names + structure.effect_names
    if not {np.size(prior.mean), np.size(prior.sd)} <= {1, len(names)}:
        raise LocalErgmError(
            f"{prior!r} needs single numbers, or one value for each of {listing(names)}."
        )
    means, sds = np.resize(prior.mean, len(names)), np.resize(prior.sd, len(names))
    if sds.min() < _LEAST_SD or max(sds.max(), np.abs(means).max()) > _LARGEST:
        raise LocalErgmError(
            f"These parameters are log-odds, so the prior's sd must be from {_LEAST_SD:g} to "
            f"{_LARGEST:g}, and its mean at most that in size, unlike {prior!r}."
        )
    return dict(zip(names, zip(means.tolist(), sds.tolist(), strict=True), strict=True))


def prior_draws(
    prior: Normal | None, structure: Structure, n_nodes: int, seed: int
) -> Iterator[Parameters]:
    """Centring independent Gaussians is the same as conditioning on a sum of zero."""
    priors, rng = gaussians(prior, structure), np.random.default_rng(seed)
    while True:
        effects = {name: rng.normal(*priors[name], n_nodes) for name in structure.effect_names}
        if not structure.is_beta:
            effects = {name: values - values.mean() for name, values in effects.items()}
        yield Parameters(
            {name: rng.normal(*priors[name]) for name in structure.overall_names}, effects
        )
