"""What a posterior says about the model itself that a reader could miss."""

import numpy as np

from localergm.errors import listing
from localergm.formula import Design
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import EnginePrior, Floats
from localergm.sampling.target import Draws

_BINDING_SHARE = 0.1
_BINDING_NODES = 10
# A direction is left to the prior if the posterior keeps this share of the prior's variance,
_KEPT_VARIANCE = 0.75
# and that variance is so large, in log-odds, that the prior cannot have been meant to decide.
_VAGUE_VARIANCE = 3.0
# A term takes part if those directions hold this share of its prior variance.
_TAKING_PART = 0.02
_LEAST_DRAWS_PER_TERM = 100


def posterior_notes(bound: BoundModel, draws: Draws, names: dict[str, list[str]]) -> dict[str, str]:
    """A sentence by the parameter that it concerns. `names` has the parameters of each array."""
    if not draws["mu"].shape[1]:
        return {}
    notes = _binding_truncation(bound, draws)
    parts = {
        "mu": (bound.within, bound.priors.mean),
        "between": (bound.between, bound.priors.between),
    }
    for array, (design, prior) in parts.items():
        if array in names and design and prior:
            unknown = [names[array][at] for at in _left_to_prior(design, prior, draws[array])]
            notes |= dict.fromkeys(unknown, _unidentified(unknown))
    return notes


def _binding_truncation(bound: BoundModel, draws: Draws) -> dict[str, str]:
    most = bound.blocks.n_blocks
    if bound.blocks.partition != "stick_breaking" or not 1 < most < bound.network.n_nodes:
        return {}
    share = np.mean(draws["n_blocks"] == most)
    concentration = draws["concentration"]
    beyond = bound.network.n_nodes * np.mean((concentration / (1 + concentration)) ** most)
    if share >= _BINDING_SHARE:
        sign = f"{share:.0%} of the draws use all {most:,} blocks"
    elif beyond > _BINDING_NODES:
        sign = f"the prior expects {beyond:,.0f} nodes beyond block {most:,}"
    else:
        return {}
    return {"n_blocks": f"max_blocks binds: {sign}. Raise it, unless you mean to limit the blocks."}


def _left_to_prior(design: Design, prior: EnginePrior, draws: Floats) -> list[int]:
    """The coefficients in a combination about which the data say almost nothing."""
    pooled = draws.reshape(-1, draws.shape[-1])
    if len(pooled) < _LEAST_DRAWS_PER_TERM * (1 + pooled.shape[1]):
        return []
    kind, first, second = prior
    precision = second if kind == "normal" else np.diag(12 / (second - first) ** 2)
    values, vectors = np.linalg.eigh(precision)
    if values[0] < 1e-12 * values[-1]:
        return []
    # In these coordinates the prior's covariance is the identity.
    to_white, from_white = (vectors * np.sqrt(values)).T, vectors / np.sqrt(values)
    white = np.einsum("ij,dj->di", to_white @ design.to_engine, pooled - pooled.mean(axis=0))
    kept, directions = np.linalg.eigh(np.einsum("di,dj->ij", white, white) / len(white))
    variances = (from_white @ directions) ** 2
    weak = (kept > _KEPT_VARIANCE) & (variances.sum(axis=0) > _VAGUE_VARIANCE)
    taking_part = variances[:, weak].sum(axis=1) > _TAKING_PART * variances.sum(axis=1)
    return [int(at) for at in np.flatnonzero(taking_part)]


def _unidentified(names: list[str]) -> str:
    if len(names) == 1:
        return f"The data say almost nothing about {listing(names)}, so it follows its prior."
    return (
        f"The data say almost nothing about a combination of {listing(names)}, so it follows its "
        "prior. Such terms are collinear here, or nearly: remove one before reading their values."
    )
