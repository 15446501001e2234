"""The likelihood-ratio test between nested degree models, with a parametric bootstrap."""

from dataclasses import dataclass
from itertools import repeat
from typing import TYPE_CHECKING, Any

import polars as pl

from localergm.degree.classes import Degrees
from localergm.degree.inputs import observed_degrees
from localergm.degree.monte_carlo import MonteCarloTest
from localergm.degree.simulation import draw_count, networks
from localergm.degree.solution import DegreeSolution, solve
from localergm.errors import LocalErgmError
from localergm.network import Network
from localergm.network.ties import Index
from localergm.predict import Predictive
from localergm.settings import resolve_seed, resolve_threads
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel


@storable
@dataclass(frozen=True, eq=False, repr=False)
class LikelihoodRatioTest(MonteCarloTest):
    """Twice the gain in log-likelihood, set against networks drawn from the fitted null model.

    Attributes:
        df: The number of parameters that the larger model adds.
    """

    df: int

    @property
    def chi_square_p_value(self) -> float:
        """From the chi-square approximation, which is doubtful with an effect for each node."""
        from scipy.special import chdtrc

        return float(chdtrc(self.df, self.statistic))

    def summary(self) -> pl.DataFrame:
        table = super().summary().drop("p_below")
        return table.with_columns(df=self.df, chi_square_p_value=self.chi_square_p_value)


def likelihood_ratio_test(
    model: "DegreeModel",
    net: Network,
    null: "DegreeModel",
    draws: int,
    seed: int | None,
    threads: int | None,
) -> LikelihoodRatioTest:
    _require_nested(model, null)
    net = observed_degrees(net, model.structure)[0]
    draws, seed, threads = draw_count(draws), resolve_seed(seed), resolve_threads(threads)
    structures = model.structure, null.structure

    def fits(ties: Index) -> list[DegreeSolution]:
        return [
            solve(Degrees.of(ties, net.n_nodes, each), ties, each, threads) for each in structures
        ]

    def gain(larger: DegreeSolution, smaller: DegreeSolution) -> float:
        return max(0.0, 2 * (larger.loglik - smaller.loglik))

    larger, smaller = fits(net.edge_index)
    drawn = networks(repeat(smaller.node_theta, draws), net, seed, threads)
    reference = Predictive(
        f"Likelihood-ratio test of {null.name} within {model.name}",
        pl.DataFrame({"likelihood_ratio": [gain(*fits(ties)) for ties in drawn]}),
        {"likelihood_ratio": gain(larger, smaller)},
        seed=seed,
    )
    added, fewer = (structure.n_parameters(net.n_nodes) for structure in structures)
    return LikelihoodRatioTest(reference, added - fewer)


def _require_nested(model: "DegreeModel", null: Any) -> None:
    if type(null) is not type(model):
        raise LocalErgmError(f"null must be a {type(model).__name__}, not {null!r}.")
    parts = zip(model.structure, null.structure, strict=True)
    if null.structure == model.structure or any(in_null > in_model for in_model, in_null in parts):
        raise LocalErgmError(
            f"The null model must be a proper sub-model, and {null.name} is not one of "
            f"{model.name}. Call the test on the larger model."
        )
