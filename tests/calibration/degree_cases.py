"""Calibration cases for `BetaModel` and `P1Model`."""

from dataclasses import dataclass

import numpy as np
from calibration.ergm_cases import columns, new_seed
from degree import oracles
from scipy import special

import localergm as le


@dataclass(frozen=True)
class DegreeCase:
    """`parameters` has the place in `coef` of each array of the posterior's draws, in order."""

    model: le.BetaModel | le.P1Model
    n_nodes: int
    directed: bool
    parameters: dict[str, int | slice]

    def draw(self, rng):
        [coef] = oracles.prior_sample(self.model, self.n_nodes, 1, rng)
        nodes = le.Network.empty(self.n_nodes, directed=self.directed)
        net = self.model.simulate(nodes, coef, seed=new_seed(rng), threads=1).networks[0]
        return {name: coef[place] for name, place in self.parameters.items()}, net

    def quantities(self, draws, net):
        coef = np.column_stack([draws[name] for name in self.parameters])
        scores = oracles.design(self.model, self.n_nodes) @ coef.T
        normalizer = special.logsumexp(scores, axis=1).sum(axis=0)
        loglik = coef @ oracles.sufficient(self.model, net) - normalizer
        return columns("coef", coef) | {"log-likelihood": loglik}
