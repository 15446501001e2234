"""The predictive of a prior, a posterior, an estimate or any other source of networks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from localergm.errors import LocalErgmError
from localergm.formula import parse
from localergm.formula.catalogue import TERMS
from localergm.models.bound import BoundModel
from localergm.network import Network
from localergm.predict.predictive import Predictive
from localergm.predict.prior import prior_scenarios
from localergm.predict.quantities import FurtherTerms, Quantities
from localergm.predict.scenarios import Scenarios, check_draws, formulas_of
from localergm.predict.simulate import UNSETTLED, require_nodes
from localergm.settings import resolve_seed, resolve_threads, whole_number

_TIES_IN_A_BATCH = 2_000_000


def prior_network(formulas: Sequence[str], nodes: Network | int, directed: bool | None) -> Network:
    if isinstance(nodes, Network):
        if directed not in (None, nodes.directed):
            raise LocalErgmError(f"directed={directed} contradicts the network. Leave it out.")
        return nodes
    n_nodes = whole_number("net_or_n_nodes, if not a Network,", nodes)
    if directed is None:
        names = [name for text in formulas for name in parse(text).names]
        directed = any(TERMS[name].only == "directed" for name in names)
    return Network.empty(n_nodes, directed=directed)


def from_prior(
    name: str, bound: BoundModel, draws: int, seed: int | None, **options: Any
) -> Predictive:
    """A network without ties only supplies nodes, so nothing is marked as observed."""
    require_nodes(bound.network)
    scenarios = prior_scenarios(bound, draws, resolve_seed(seed))
    result = _predict(f"prior of {name}", scenarios, bound.network.n_edges > 0, **options)
    if bound.blocks.observed:
        return result
    # Blocks drawn from the prior have nothing to do with the observed ties.
    return replace(result, observed_split_by_draw=pl.DataFrame())


def spread_draws(
    shape: tuple[int, ...], draws: int, seed: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The chain and position of `draws` draws, taken evenly from a (chain, draw) array."""
    rng, total = np.random.default_rng(seed), shape[0] * shape[1]
    # In random order, so that the first draws, on which the engine tunes itself, are typical.
    spots = (rng.permutation(draws) + rng.random()) * (total / draws)
    return np.divmod(np.minimum(spots.astype(int), total - 1), shape[1])


def from_posterior(
    name: str,
    bound: BoundModel,
    posterior: Mapping[str, NDArray[Any]],
    draws: int,
    seed: int | None,
    **options: Any,
) -> Predictive:
    """One network for each of `draws` posterior draws, taken evenly from all chains."""
    within = posterior["theta"][:, :, None] if bound.is_global else posterior["within"]
    if bound.pooled:
        within = within[:, :, :1]
    n_chains, per_chain, n_vectors, n_terms = within.shape
    n_labels = 0 if bound.blocks.observed else bound.network.n_nodes
    draws, seed = check_draws(draws, n_vectors * n_terms + n_labels), resolve_seed(seed)
    chosen = spread_draws((n_chains, per_chain), draws, seed)
    labels = bound.blocks.labels[None] if bound.blocks.observed else posterior["z"][chosen]
    between = np.empty((1, 0)) if bound.between is None else posterior["between"][chosen]
    scenarios = Scenarios(bound, draws, seed, labels, within[chosen], between)
    result = _predict(name, scenarios, **options)
    origin = result.origin.with_columns(chain=pl.Series(chosen[0]))
    return replace(result, origin=origin)


def at_estimate(
    name: str,
    bound: BoundModel,
    within: ArrayLike,
    between: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    *,
    draws: int = 1000,
    seed: int | None = None,
    **options: Any,
) -> Predictive:
    """Networks at one value of the coefficients and blocks. `within` may have a row per block."""
    scenarios = Scenarios(
        bound,
        check_draws(draws),
        resolve_seed(seed),
        np.asarray(bound.blocks.labels if labels is None else labels)[None],
        np.atleast_2d(within)[None],
        np.asarray([] if between is None else between)[None],
    )
    return _predict(name, scenarios, **options)


def from_graphs(
    name: str,
    net: Network,
    graphs: Iterable[NDArray[np.uint32]],
    model_terms: str,
    observed: bool = True,
    *,
    terms: FurtherTerms = None,
    distributions: bool = True,
    threads: int | None = None,
    seed: int | None = None,
) -> Predictive:
    """Measure the networks of a model that has its own sampler, given as `edge_index` arrays."""
    quantities, threads = Quantities(net, [model_terms], terms), resolve_threads(threads)
    measure = quantities.measure(observed=False, split=False, distributions=bool(distributions))
    batches, pending, n_ties = [], [], 0
    for edge_index in graphs:
        pending.append(edge_index)
        n_ties += len(edge_index)
        if n_ties > _TIES_IN_A_BATCH and len(pending) >= threads:
            batches.append(measure.networks(pending, threads))
            pending, n_ties = [], 0
    batches.append(measure.networks(pending, threads))
    result = quantities.predictive(name, measure, batches, observed)
    origin = _origin(np.ones(result.statistics.height, dtype=np.int64))
    return replace(result, origin=origin, seed=seed)


def _origin(n_blocks: NDArray[np.int64]) -> pl.DataFrame:
    return pl.DataFrame({"chain": np.zeros_like(n_blocks), "n_blocks": n_blocks})


def _predict(
    name: str,
    scenarios: Scenarios,
    observed: bool = True,
    *,
    terms: FurtherTerms = None,
    distributions: bool = True,
    threads: int | None = None,
) -> Predictive:
    bound, distributions = scenarios.bound, bool(distributions)
    quantities = Quantities(bound.network, formulas_of(bound), terms)
    check_draws(scenarios.draws, quantities.values_per_draw(distributions))
    split = not bound.is_global
    measure = quantities.measure(observed=observed, split=split, distributions=distributions)
    tables = scenarios.engine().simulate(measure, False, resolve_threads(threads))
    result = quantities.predictive(name, measure, [tables], observed)
    notes = result.notes if tables["settled"] else [UNSETTLED, *result.notes]
    return replace(result, origin=_origin(scenarios.n_blocks()), seed=scenarios.seed, notes=notes)
