"""The models that are calibrated.

Normalizers are tabulated for small blocks under motif terms, and never past 16 nodes. Larger blocks
and `gwesp` take the exchange algorithm. The priors reach both a sparse and a dense phase.
"""

import numpy as np
from calibration.degree_cases import DegreeCase
from calibration.ergm_cases import GlobalCase, LocalCase

import localergm as le


def priors(mean, sd, between):
    """Blocks vary about their mean by about as much as the mean varies, which is `sd`."""
    precision = le.Gamma(4, 4 * np.square(sd))
    return le.Priors(le.Normal(between, 0.5), le.Normal(mean, sd), precision, le.Gamma(4, 2))


def triangles(blocks, prior=None):
    prior = prior or priors([-0.5, 0.15], [0.5, 0.1], [-2])
    return le.LocalERGM("edges + triangle", "edges", blocks, priors=prior)


def triples(blocks, **options):
    prior = priors([-1, 1, 0.05], [0.5, 0.5, 0.05], [-2.5, 1])
    return le.LocalERGM(
        "edges + mutual + ttriple", "edges + mutual", blocks, priors=prior, **options
    )


COVARIATES = le.LocalERGM(
    "edges + nodematch('sex') + nodecov('age') + gwesp(0.5, fixed=TRUE)",
    "edges + nodematch('sex')",
    le.StickBreaking(3),
    priors=priors([-1.5, 0.5, 0, 0.5], [0.5, 0.5, 0.15, 0.25], [-2.5, 0.5]),
)
CORRELATED = le.Priors(
    le.Normal([-2], 0.5),
    le.Normal([-0.5, 0.3], [0.5, 0.2]),
    le.Wishart(5, np.linalg.inv([[0.5, -0.15], [-0.15, 0.08]]) / 5),
    le.Gamma(4, 2),
)
SMALL_BLOCKS = priors([0, 0.5], [1, 0.5], [-1.5])

CASES = {
    "small-blocks": LocalCase(triangles(le.StickBreaking(5), SMALL_BLOCKS), 12),
    "stick-breaking": LocalCase(triangles(le.StickBreaking(3)), 28),
    "dirichlet": LocalCase(triangles(le.Dirichlet(2)), 28),
    "stick-breaking-directed": LocalCase(triples(le.StickBreaking(3)), 18, directed=True),
    "dirichlet-directed": LocalCase(triples(le.Dirichlet(2)), 18, directed=True),
    "covariates-gwesp": LocalCase(COVARIATES, 14),
    "observed-blocks": LocalCase(triangles("group"), 40, n_observed=3),
    "partly-observed-pooled": LocalCase(
        triples("group", pooling="complete", size_scaling="offset"),
        18,
        directed=True,
        n_observed=2,
        unlabelled=6,
    ),
    "missing-ties": LocalCase(triangles(le.StickBreaking(3)), 24, hidden=0.25),
    "wishart": LocalCase(triangles(le.Dirichlet(4), CORRELATED), 24),
    "global": GlobalCase(le.ERGM("edges + triangle", le.Normal([-1.5, 0.25], [0.5, 0.1])), 20),
    "global-gwesp": GlobalCase(
        le.ERGM(COVARIATES.within, le.Normal([-3, 0.5, 0, 0.5], [0.5, 0.5, 0.15, 0.25])), 24
    ),
    "global-large": GlobalCase(
        le.ERGM(COVARIATES.within, le.Normal([-4.5, 0.5, 0, 0.6], [0.3, 0.3, 0.1, 0.2])), 70
    ),
    "beta": DegreeCase(le.BetaModel(le.Normal(0, 1.5)), 8, False, {"beta": slice(8)}),
    "p1": DegreeCase(
        le.P1Model(le.Normal(0, 1.5)),
        8,
        True,
        {"density": 0, "reciprocity": 1, "sender": slice(2, 10), "receiver": slice(10, 18)},
    ),
}
