"""The verbs that the global and the local model share."""

from __future__ import annotations

from abc import ABC, abstractmethod

from localergm.errors import LocalErgmError
from localergm.formula import parse
from localergm.models.bound import BoundModel
from localergm.network import Network


class Model(ABC):
    """An `ERGM` or a `LocalERGM`."""

    @abstractmethod
    def bind(self, net: Network) -> BoundModel:
        """The model's designs, blocks and priors on the nodes of `net`."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A short description, for headings and legends."""


def check_formula(name: str, terms: object, *, between: bool = False) -> None:
    if not isinstance(terms, str):
        raise LocalErgmError(f"{name} must be text such as 'edges + triangle', not {terms!r}.")
    parse(terms, between=between)


def require_network(net: object) -> Network:
    if not isinstance(net, Network):
        raise LocalErgmError(
            f"Expected an le.Network, not {type(net).__name__}. Make one with le.Network(...), "
            "le.Network.from_networkx(...) or le.read_network(...)."
        )
    return net
