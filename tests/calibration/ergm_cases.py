"""Calibration cases for `ERGM` and `LocalERGM`: a draw from the prior, and the quantities to rank.

The priors are drawn here, with NumPy and SciPy, so that the package's reading of them is tested.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from degree.oracles import adjacency
from scipy import special, stats

import localergm as le


@dataclass(frozen=True)
class GlobalCase:
    """`hidden` is the share of pairs whose tie is missing from the data."""

    model: le.ERGM | le.LocalERGM
    n_nodes: int
    directed: bool = False
    hidden: float = 0.0

    def draw(self, rng):
        """True values, named and shaped as one posterior draw, and the data that they gave."""
        nodes = pl.DataFrame(
            {
                "id": np.arange(self.n_nodes),
                "sex": np.arange(self.n_nodes) % 2,
                "age": rng.uniform(1, 3, self.n_nodes),
            }
        )
        truth, nodes, options = self.draw_parameters(nodes, rng)
        empty = le.Network([], nodes, directed=self.directed)
        whole = self.model.simulate(empty, **options, seed=new_seed(rng), threads=1).networks[0]
        if not self.hidden:
            return truth, whole
        ties, pairs = adjacency(whole), self.pairs()
        missing = pairs & (rng.random(ties.shape) < self.hidden)
        truth["missing"] = ties[missing]
        seen, missing = np.argwhere(pairs & ~missing & (ties > 0)), np.argwhere(missing)
        return truth, le.Network(seen, nodes, directed=self.directed, missing=missing)

    def draw_parameters(self, nodes, rng):
        theta = draw_normal(self.model.prior, rng)
        return {"theta": theta}, nodes, {"coef": theta}

    def quantities(self, draws, net):
        """Functions of the parameters and the data, by name, with a value for each of `draws`."""
        theta = draws["theta"]
        observed = list(le.statistics(net, self.model.terms).values())
        return columns("theta", theta) | {"energy": theta @ observed}

    def pairs(self):
        every = ~np.eye(self.n_nodes, dtype=bool)
        return every if self.directed else np.triu(every)


@dataclass(frozen=True)
class LocalCase(GlobalCase):
    """With observed blocks, there are `n_observed`, and the first `unlabelled` nodes have none."""

    n_observed: int = 0
    unlabelled: int = 0

    def draw_parameters(self, nodes, rng):
        priors = self.model.priors
        truth = self.draw_blocks(rng)
        mu, n_blocks = draw_normal(priors.mean, rng), len(truth["pi"])
        covariance = np.linalg.inv(draw_precision(priors.precision, rng))
        covariance *= self.model.pooling == "partial"
        truth |= {
            "mu": mu,
            "sigma": np.sqrt(np.diag(covariance)),
            "within": rng.multivariate_normal(mu, covariance, n_blocks),
            "between": draw_normal(priors.between, rng),
        }
        if self.n_observed:
            labels = pl.Series("group", truth["z"]).scatter(range(self.unlabelled), None)
            nodes = nodes.with_columns(labels)
        used = truth["within"][np.unique(truth["z"])]
        return truth, nodes, {"coef": [*used.T, *truth["between"]], "blocks": truth["z"]}

    def draw_blocks(self, rng):
        prior, blocks = self.model.priors.concentration, self.model.blocks
        while True:
            alpha = rng.gamma(prior.shape, 1 / prior.rate)
            if isinstance(blocks, le.StickBreaking):
                sticks = np.append(rng.beta(1, alpha, blocks.max_blocks - 1), 1)
                pi = sticks * np.append(1, np.cumprod(1 - sticks[:-1]))
            else:
                pi = rng.dirichlet([alpha] * (self.n_observed or blocks.n_blocks))
            z = rng.choice(len(pi), self.n_nodes, p=pi)
            # A fit knows only the labels that occur. Selection on data leaves ranks uniform.
            if len(set(z[self.unlabelled :])) >= self.n_observed:
                return {"concentration": alpha, "pi": pi, "z": z}

    def quantities(self, draws, net):
        """None depends on how blocks are numbered. The hub is the node with the most ties."""
        z, ties, pairs = draws["z"], adjacency(net), self.pairs()
        each, hub = np.arange(len(z)), (ties + ties.T).sum(axis=0).argmax()
        together = z[:, :, None] == z[:, None, :]
        inside = ties * together
        own = draws["within"][each[:, None], z]
        # The first within term counts ties and the last rewards closed triples, in every case.
        energy = own[..., 0] * (inside * pairs).sum(axis=2)
        energy += own[..., -1] * (inside @ inside * inside).sum(axis=2) / (1 if net.directed else 6)
        log_odds = draws["between"][:, :1, None]
        across = special.log_expit((2 * ties - 1) * log_odds) * (pairs & ~together)
        found = {
            "concentration": draws["concentration"],
            **columns("mu", draws["mu"]),
            **columns("between", draws["between"]),
            "pi of node 0": draws["pi"][each, z[:, 0]],
            "energy": energy.sum(axis=1),
            "fit between blocks": across.sum(axis=(1, 2)),
        }
        if self.model.pooling == "partial":
            found |= columns("sigma", draws["sigma"]) | columns("within of the hub", own[:, hub])
            deviations = (own[:, 0] - draws["mu"]) / draws["sigma"]
            found["product of deviations"] = deviations[:, 0] * deviations[:, -1]
        if self.unlabelled or not self.n_observed:
            found |= {
                "n_blocks": [len(set(labels)) for labels in z],
                "within_pairs": together.sum(axis=(1, 2)),
                "size of node 0's block": together[:, 0].sum(axis=1),
                "size of the hub's block": together[:, hub].sum(axis=1),
                "ties within blocks": inside.sum(axis=(1, 2)),
            }
        if self.hidden:
            found |= columns("missing tie", draws["missing"][:, :3])
        return found


def draw_normal(prior, rng):
    return rng.normal(prior.mean, prior.sd)


def draw_precision(prior, rng):
    if isinstance(prior, le.Wishart):
        return stats.wishart(prior.df, prior.scale).rvs(random_state=rng)
    return np.diag(rng.gamma(prior.shape, 1 / np.array(prior.rate)))


def new_seed(rng):
    return int(rng.integers(2**31))


def columns(name, values):
    return {f"{name}[{at}]": column for at, column in enumerate(values.T)}
