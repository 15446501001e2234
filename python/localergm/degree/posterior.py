"""The posterior of a degree model, on the shared sampling driver."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from localergm.degree import simulation
from localergm.degree.chains import DegreeChains
from localergm.degree.inputs import observed_degrees
from localergm.degree.parameters import Parameters, labels
from localergm.degree.priors import gaussians
from localergm.limits import MAX_DEGREE_SAMPLE_NODES, check_limit
from localergm.network import Network
from localergm.predict import Predictive
from localergm.predict.predictives import spread_draws
from localergm.results.posterior import Posterior
from localergm.sampling.target import Draws, Layout, Quantities, Target
from localergm.settings import resolve_seed
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel


@storable
@dataclass(frozen=True)
class DegreeTarget(Target):
    """A stored draw is one vector, in the order of an estimate's `coef`."""

    model: "DegreeModel"
    network: Network

    @cached_property
    def factory(self) -> DegreeChains:
        structure = self.model.structure
        net, degrees = observed_degrees(self.network, structure)
        check_limit("nodes to sample (mle takes more)", net.n_nodes, MAX_DEGREE_SAMPLE_NODES)
        priors = gaussians(self.model.prior, structure)
        return DegreeChains.of(degrees, net.edge_index, structure, priors)

    @property
    def layout(self) -> Layout:
        return {"theta": ((len(self._labels),), np.float64)}

    def keep(self, taken: Draws) -> Draws:
        structure, theta = self.model.structure, taken["theta"]
        sender, receiver = np.split(theta[:, :-1], 2, axis=1)
        means = sender.mean(axis=1, keepdims=True), receiver.mean(axis=1, keepdims=True)
        columns = {
            "density": means[0] + means[1],
            "reciprocity": theta[:, -1:],
            "sender": sender - means[0],
            "receiver": receiver - means[1],
            "beta": sender,
        }
        names = structure.overall_names + structure.effect_names
        return {"theta": np.hstack([columns[name] for name in names])}

    def label_free(self, stored: Draws) -> Quantities:
        return Quantities(self._labels, stored["theta"].transpose(2, 0, 1).copy())

    def present(self, stored: Draws, threads: int | None) -> Draws:
        structure, theta, n = self.model.structure, stored["theta"], self.network.n_nodes
        draws = {name: theta[..., at] for at, name in enumerate(structure.overall_names)}
        starts = range(len(draws), theta.shape[-1], n)
        sets = zip(structure.effect_names, starts, strict=True)
        return draws | {name: theta[..., start : start + n] for name, start in sets}

    @property
    def axes(self) -> dict[str, list[pl.Series]]:
        structure, ids = self.model.structure, self.network.nodes["id"].alias("node")
        overall: dict[str, list[pl.Series]] = {name: [] for name in structure.overall_names}
        return overall | {name: [ids] for name in structure.effect_names}

    @cached_property
    def _labels(self) -> list[str]:
        return labels(self.model.structure, self.network.nodes["id"]).to_list()


@storable
@dataclass(frozen=True, eq=False, repr=False)
class DegreePosterior(Posterior):
    """`draws` holds `density`, `reciprocity`, `sender` and `receiver`, or `beta`."""

    @property
    def nodes(self) -> pl.DataFrame:
        """`id`, and the posterior mean and standard deviation of each node effect."""
        self._require_draws()
        columns: dict[str, Any] = {"id": self.network.nodes["id"]}
        for name in self.model.structure.effect_names:
            values = self.draws[name]
            columns |= {name: values.mean(axis=(0, 1)), f"{name}_sd": values.std(axis=(0, 1))}
        return pl.DataFrame(columns)

    def predictive(self, draws: int = 1000, seed: int | None = None, **options: Any) -> Predictive:
        """An exact network for each of `draws` posterior draws, beside the observed one."""
        self._require_draws()
        stored, seed, net = self.run.draws["theta"], resolve_seed(seed), self.network
        chains, places = spread_draws(stored.shape[:2], simulation.draw_count(draws), seed)
        thetas = (
            Parameters.from_vector(self.model.structure, stored[at]).node_theta(net.n_nodes)
            for at in zip(chains, places, strict=True)
        )
        result = simulation.predictive(self.model, net, thetas, seed, **options)
        origin = result.origin.with_columns(chain=pl.Series(chains))
        return replace(result, origin=origin, notes=[*self._faults.values(), *result.notes])
