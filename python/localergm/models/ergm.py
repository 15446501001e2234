"""The global model."""

from dataclasses import dataclass

from localergm.errors import LocalErgmError
from localergm.models.base import Model, check_formula
from localergm.models.blocks import Blocks
from localergm.models.bound import BoundModel
from localergm.models.priors import DEFAULT_COEFFICIENTS, Normal, Priors, Uniform
from localergm.network import Network, require_network
from localergm.settings import whole_number
from localergm.storage import storable


@storable
@dataclass(frozen=True)
class ERGM(Model):
    """An exponential random graph model of the whole network.

    Attributes:
        terms: The terms, in the syntax of R's ergm: `"edges + gwesp(0.5, fixed=TRUE)"`.
        prior: The prior of the coefficients. The default is `Normal(0, 5)`, with numeric
            covariates standardized.
        max_out_degree: The most ties that a node may send, as in "name up to five friends".
    """

    terms: str
    prior: Normal | Uniform | None = None
    max_out_degree: int | None = None

    def __post_init__(self) -> None:
        check_formula("terms", self.terms)
        if not isinstance(self.prior, Normal | Uniform | None):
            raise LocalErgmError(
                f"prior must be an le.Normal or an le.Uniform, not {self.prior!r}."
            )
        if self.max_out_degree is not None:
            cap = whole_number("max_out_degree", self.max_out_degree, 1, 2**31)
            object.__setattr__(self, "max_out_degree", cap)

    @property
    def name(self) -> str:
        return f"ERGM: {self.terms}"

    @property
    def formulas(self) -> list[str]:
        return [self.terms]

    def bind(self, net: Network) -> BoundModel:
        return BoundModel(
            require_network(net),
            self.terms,
            None,
            Blocks.single(net.n_nodes),
            Priors(mean=self.prior or DEFAULT_COEFFICIENTS),
            max_out_degree=self.max_out_degree,
            is_global=True,
        )
