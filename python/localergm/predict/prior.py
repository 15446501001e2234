"""Drawing blocks and coefficients from their priors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from localergm.formula import Design
from localergm.models.blocks import UNKNOWN
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import EnginePrior, Floats
from localergm.predict.scenarios import Scenarios, check_draws

# A Gamma draw of small shape can underflow to zero.
_TINY = 1e-100


def prior_scenarios(bound: BoundModel, draws: int, seed: int) -> Scenarios:
    n_vectors = 1 if bound.pooled else bound.blocks.n_blocks
    draws = check_draws(draws, n_vectors * len(bound.within.labels))
    rng, priors = np.random.default_rng(seed), bound.priors
    within = _with_valid_decays(partial(_coefficients, priors.mean, draws, rng), bound.within)
    within = within[:, None]
    if not bound.pooled:
        # As in the posterior, a block's own decay may fall below zero, and then acts as zero.
        noise = rng.normal(size=(draws, n_vectors, within.shape[-1]))
        within = within + _deviations(priors.precision, noise, rng)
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


def _deviations(prior: EnginePrior, noise: Floats, rng: np.random.Generator) -> Floats:
    """Standard normal `noise` of (draw, block, term), scaled by a precision for each draw."""
    kind, first, second, draws = prior[0], prior[1], prior[-1], len(noise)
    if kind == "gamma":
        precision = rng.gamma(first, 1 / second, (draws, 1, len(first)))
        return noise / np.sqrt(np.maximum(precision, _TINY))
    root = np.linalg.cholesky(second)
    if kind == "wishart":
        # Bartlett's decomposition.
        terms = np.arange(len(root))
        factor = np.tril(rng.normal(size=(draws, *root.shape)))
        squares = rng.chisquare(first - terms, (draws, len(root)))
        factor[:, terms, terms] = np.sqrt(np.maximum(squares, _TINY))
        root = root @ factor
    return noise @ np.linalg.inv(root)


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
