"""Drawing blocks and coefficients from their priors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from localergm.formula import Design
from localergm.models.blocks import UNKNOWN
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import EnginePrior
from localergm.predict.scenarios import Floats, Scenarios, check_draws

# A Gamma draw of small shape can underflow to zero.
_TINY = 1e-100


def prior_scenarios(bound: BoundModel, draws: int, seed: int) -> Scenarios:
    n_vectors = 1 if bound.pooled else bound.blocks.n_blocks
    draws = check_draws(draws, n_vectors * len(bound.within.labels))
    rng, priors = np.random.default_rng(seed), bound.priors
    within = _with_valid_decays(partial(_coefficients, priors.mean, draws, rng), bound.within)
    within = within[:, None]
    if not bound.pooled:
        mean, spread = within, _spread(priors.precision, draws, rng)
        shape = (draws, n_vectors, mean.shape[-1])
        within = _with_valid_decays(lambda: mean + spread(rng.normal(size=shape)), bound.within)
    between = np.empty((1, 0))
    if bound.between is not None and priors.between is not None:
        between = _coefficients(priors.between, draws, rng) @ bound.between.to_user.T
    labels = draw_blocks(bound, draws, rng)
    return Scenarios(bound, draws, seed, labels, within @ bound.within.to_user.T, between)


def _coefficients(prior: EnginePrior, draws: int, rng: np.random.Generator) -> Floats:
    kind, first, *rest = prior
    shape = (draws, len(first))
    if kind == "uniform":
        return rng.uniform(first, rest[0], shape)
    values = np.tile(np.asarray(first, dtype=float), (draws, 1))
    if kind == "normal":
        values += rng.normal(size=shape) @ np.linalg.inv(np.linalg.cholesky(rest[0]))
    return values


def _spread(prior: EnginePrior, draws: int, rng: np.random.Generator) -> Callable[[Floats], Floats]:
    """Draws a precision for each draw, as a map from standard normal noise to deviations."""
    kind, first, second = (*prior, None)[:3]
    if kind == "gamma":
        precision = rng.gamma(first, 1 / second, (draws, 1, len(first)))
        return lambda noise: noise / np.sqrt(np.maximum(precision, _TINY))
    root = np.linalg.cholesky(first if kind == "fixed" else second)
    if kind == "wishart":
        # Bartlett's decomposition.
        terms = np.arange(len(root))
        factor = np.tril(rng.normal(size=(draws, *root.shape)))
        squares = rng.chisquare(first - terms, (draws, len(root)))
        factor[:, terms, terms] = np.sqrt(np.maximum(squares, _TINY))
        root = root @ factor
    inverse = np.linalg.inv(root)
    return lambda noise: noise @ inverse


def _with_valid_decays(draw: Callable[[], Floats], design: Design) -> Floats:
    """Truncates at zero by rejection. A prior that lies far below zero ends up at zero."""
    values, decays = draw(), list(design.decays)
    for _ in range(200):
        rejected = (values[..., decays] < 0).any(axis=-1)
        if not rejected.any():
            break
        values[rejected] = draw()[rejected]
    values[..., decays] = np.maximum(values[..., decays], 0)
    return values


def draw_blocks(bound: BoundModel, draws: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """A (draw, node) array in which unknown blocks are drawn given the known; one row if none."""
    blocks = bound.blocks
    unknown = blocks.labels == UNKNOWN
    if not unknown.any():
        return blocks.labels[None]
    check_draws(draws, len(unknown))
    kind, *values = bound.priors.concentration
    alphas = rng.gamma(values[0], 1 / values[1], draws) if kind == "gamma" else values * draws
    sizes = np.bincount(blocks.labels[~unknown], minlength=blocks.n_blocks)
    labels = np.tile(blocks.labels, (draws, 1))
    for row, alpha in zip(labels, np.maximum(alphas, _TINY), strict=True):
        log_uniform = -rng.exponential(size=blocks.n_blocks)
        if blocks.partition == "stick_breaking":
            cumulative = -np.expm1(np.cumsum(log_uniform) / alpha)
        else:
            # Gamma(a) is Gamma(a + 1) times U^(1/a), whose logarithm does not underflow.
            logs = np.log(rng.gamma(alpha + sizes + 1)) + log_uniform / (alpha + sizes)
            cumulative = np.cumsum(np.exp(logs - logs.max()))
            cumulative /= cumulative[-1]
        row[unknown] = np.searchsorted(cumulative[:-1], rng.random(unknown.sum()))
    return labels
