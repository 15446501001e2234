"""`mle` and `mple` of a model whose blocks are known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from localergm import limits
from localergm.estimate import exact
from localergm.estimate.boundary import settle_face
from localergm.estimate.coefficients import Coefficients
from localergm.estimate.independent import independent_fit
from localergm.estimate.missing import fit_with_missing
from localergm.estimate.monte_carlo import search
from localergm.estimate.part import Part, Solution
from localergm.estimate.result import ErgmEstimate, Method
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import allows_centring
from localergm.models.priors import Priors

if TYPE_CHECKING:
    from localergm.models.base import Model

_PSEUDO_ERRORS = (
    "The standard errors treat the ties as independent, so they are unreliable and usually too "
    "small. Use mle for inference."
)


def fit(
    model: "Model",
    bound: BoundModel,
    method: Method,
    seed: int,
    threads: int,
    notes: Sequence[str] = (),
) -> ErgmEstimate:
    """The likelihood is a product, so the terms within and between blocks are fitted apart."""
    stated = bound.stated_priors
    if not (allows_centring(stated.mean) and allows_centring(stated.between)):
        # A prior plays no part here, but some would stop the covariates from being centred.
        bound = replace(bound, stated_priors=Priors())
    between = None
    if bound.between is not None:
        between = _coefficients(Part(bound, bound.between, True, threads), method, seed)
    within = _coefficients(Part(bound, bound.within, False, threads), method, seed)
    caveats = list(notes)
    if not all(part.is_likelihood for part in (within, between) if part):
        caveats.append(_PSEUDO_ERRORS)
    if (within.mc_error**2 > 0.15**2 * within.covariance.diagonal()).any():
        caveats.append(
            "The run reached its cap on work, so the Monte Carlo error is large. The standard "
            "errors include it."
        )
    return ErgmEstimate(model, bound.network, bound.blocks, method, seed, within, between, caveats)


def _coefficients(part: Part, method: Method, seed: int) -> Coefficients:
    if method == "mple":
        return Coefficients.of(part, _pseudo(part), is_likelihood=part.ties_are_independent)
    solution = _exact(part) if part.has_likelihood else _monte_carlo(part, seed)
    return Coefficients.of(part, solution, is_likelihood=True)


def _pseudo(part: Part) -> Solution:
    choices = part.choices(conditional=True)
    fixed = exact.maximize(part, choices, np.where(part.absent_statistics(), -1.0, 0.0))
    exact.refuse_collinear(part, choices, fixed)
    return exact.free_decays(part, choices, fixed)


def _exact(part: Part) -> Solution:
    choices = part.choices(conditional=False)
    solution = independent_fit(part, choices)
    exact.refuse_collinear(part, choices, solution)
    return solution


def _monte_carlo(part: Part, seed: int) -> Solution:
    width = len(part.labels)
    limits.check_limit("parameters for a Monte Carlo fit", width, limits.MAX_SIMULATED_PARAMETERS)
    independent = _exact(part)
    if part.bound.network.n_missing:
        return fit_with_missing(part, independent, seed)
    return search(part, settle_face(part, independent, seed ^ 1), independent, seed)
