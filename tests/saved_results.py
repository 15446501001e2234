"""A small result of every kind that can be saved.

Run as a script, this writes those that `storage/version_1` lacks. The files there stand for users'
saved work, so once released they are never written again.
"""

import json
import warnings
from pathlib import Path

import localergm as le

VERSION_1 = Path(__file__).parent / "storage" / "version_1"
SHORT = {"draws": 20, "warmup": 20, "chains": 2, "seed": 1, "progress": False}


def monks():
    return le.datasets.sampson()


def with_gaps():
    """Undirected, with a missing pair, a dyad covariate, and a node whose block is unknown."""
    ties = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (5, 6), (3, 5), (6, 7), (1, 7)]
    nodes = {"id": range(8), "team": ["=a", "=a", "=a", "b_1", "b_1", "b_1", "b_1", None]}
    distance = [[abs(i - j) for j in range(8)] for i in range(8)]
    return le.Network(
        ties, nodes, directed=False, missing=[(4, 6)], dyad_covariates={"km": distance}
    )


LATENT = le.LocalERGM("edges + mutual + ttriple", "edges + mutual", le.StickBreaking(3))
GROUPS = le.LocalERGM("edges + mutual", blocks="group", pooling="complete")
PARTLY_KNOWN = le.LocalERGM(
    "edges + edgecov('km')", blocks="team", priors=le.Priors(precision=le.Wishart(3, 1))
)
GLOBAL = le.ERGM("edges + mutual", prior=le.Uniform(-5, 5))
BLOCK_MODEL = le.LocalERGM("edges", blocks=le.Dirichlet(2))
P1 = le.P1Model()

RESULTS = {
    "network": with_gaps,
    "global_posterior": lambda: GLOBAL.sample(monks(), **SHORT),
    "latent_posterior": lambda: LATENT.sample(monks(), **SHORT),
    "two_step_estimate": lambda: le.LocalERGM("edges + mutual", pooling="complete").mple(
        monks(), seed=1
    ),
    "observed_posterior": lambda: GROUPS.sample(monks(), **SHORT),
    "posterior_with_gaps": lambda: PARTLY_KNOWN.sample(with_gaps(), **SHORT),
    "global_estimate": lambda: le.ERGM("edges + triangle").mle(with_gaps(), seed=1),
    "local_estimate": lambda: GROUPS.mple(monks(), seed=1),
    "predictive": lambda: GROUPS.mle(monks(), seed=1).predictive(20, seed=1),
    "prior_predictive": lambda: BLOCK_MODEL.prior_predictive(10, 20, seed=1),
    "simulation": lambda: GROUPS.simulate(monks(), [0, 1, -2], draws=5, seed=1),
    "comparison": lambda: le.compare({"a": GLOBAL.mle(monks())}, draws=20, seed=1),
    "sweep": lambda: le.LocalERGM("edges").sweep(with_gaps(), (1, 2), 20, 1, progress=False),
    "beta_estimate": lambda: le.BetaModel().mle(with_gaps().with_edges(with_gaps().edge_index)),
    "p1_estimate": lambda: P1.mle(monks()),
    "p1_posterior": lambda: P1.sample(monks(), **SHORT),
    "p1_simulation": lambda: P1.simulate(monks(), P1.mle(monks()).coef, draws=5, seed=1),
    "loglinear_fit": lambda: P1.loglinear(monks()),
    "conditional_test": lambda: le.P1Model(reciprocity=False).conditional_test(
        monks(), draws=20, seed=1
    ),
    "likelihood_ratio_test": lambda: P1.likelihood_ratio_test(
        monks(), le.P1Model.erdos_renyi(), draws=5, seed=1
    ),
}


def fresh(kind):
    with warnings.catch_warnings(action="ignore", category=le.ConvergenceWarning):
        return RESULTS[kind]()


def headline(result):
    """Figures that follow from what a file holds, whichever release reads it."""
    if isinstance(result, le.Network):
        return [result.n_nodes, result.n_edges, result.n_missing]
    summary = result.summary()
    return summary[
        next(name for name in ("mean", "estimate", "observed") if name in summary)
    ].to_list()


if __name__ == "__main__":
    for kind in RESULTS:
        if not (path := VERSION_1 / f"{kind}.lergm").exists():
            result = fresh(kind)
            result.save(path)
            path.with_suffix(".json").write_text(json.dumps(headline(result)) + "\n")
