"""From a term's arguments to the engine's description of it, and R's labels.

A builder takes the network, the term's name and its arguments, and returns `Piece`s.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from localergm import limits
from localergm.errors import LocalErgmError
from localergm.formula import attributes
from localergm.formula.attributes import r_text
from localergm.formula.syntax import Value
from localergm.network import Network

Spec = dict[str, Any]
STARTING_DECAY = 0.5


@dataclass(frozen=True)
class Piece:
    """One spec of the engine. Only a curved term has parameters other than its statistics."""

    spec: Spec
    statistics: list[str]
    curved_parameters: list[str] | None = None


Builder = Callable[..., list[Piece]]


def require_room(n_statistics: int) -> None:
    limits.check_limit("statistics", n_statistics, limits.MAX_STATISTICS)


def plain(**spec: object) -> Builder:
    """A term of one statistic and no arguments."""
    return lambda net, name: [Piece(dict(spec), [name])]


def twopath(net: Network, name: str) -> list[Piece]:
    if net.directed:
        return [Piece({"kind": "dsp", "type": "OTP", "shape": "choose", "value": 1.0}, [name])]
    return [Piece({"kind": "degree", "of": "total", "shape": "choose", "value": 2.0}, [name])]


def shared_partners(net: Network, name: str, d: list[int], type: str) -> list[Piece]:
    stem = f"{name}.{type}" if net.directed else name
    return counted({"kind": name, "type": type, "shape": "equal"}, stem, d)


def counted(spec: Spec, stem: str, values: list[int]) -> list[Piece]:
    return [Piece({**spec, "value": float(value)}, [f"{stem}{value}"]) for value in values]


def weighted_partners(
    net: Network,
    name: str,
    decay: float | None,
    fixed: bool | None,
    cutoff: float | None,
    type: str,
) -> list[Piece]:
    stem = f"{name}.{type}" if net.directed else name
    return weighted({"kind": name.removeprefix("gw"), "type": type}, stem, stem, decay, fixed)


def weighted(
    spec: Spec, fixed_stem: str, curved_stem: str, decay: float | None, fixed: bool | None
) -> list[Piece]:
    if decay is None and fixed:
        raise LocalErgmError("fixed=TRUE needs a decay, such as 0.5.")
    value = STARTING_DECAY if decay is None else decay
    labels = [f"{fixed_stem}.fixed.{r_text(value)}"]
    if decay is not None and fixed is not False:
        return [Piece({**spec, "shape": "geometric", "value": value}, labels)]
    parameters = [curved_stem, f"{curved_stem}.decay"]
    return [Piece({**spec, "shape": "curved", "value": value}, labels, parameters)]


def without(base: list[float] | None, selection: Value) -> Value:
    """`selection`, unless it is the default and R's older `base` says which levels to drop."""
    if base is None or selection != (-1.0,):
        return selection
    return tuple(-position for position in base) if any(base) else None


def kept_levels(keep: list[float] | None, levels: Value) -> Value:
    """`levels`, unless it is the default and R's older `keep` says which levels to keep."""
    return tuple(keep) if keep and levels is None else levels


def node_effects(end: str) -> Builder:
    def build(net: Network, name: str, base: list[float] | None, nodes: Value) -> list[Piece]:
        numbers = [str(node + 1) for node in range(net.n_nodes)]
        nodes = without(base, nodes)
        by_id = not isinstance(nodes, tuple) or any(isinstance(node, str) for node in nodes)
        names = [str(node) for node in net.nodes["id"].to_list()] if by_id else numbers
        kept = attributes.select(names, nodes)
        codes = attributes.ranks(kept, net.n_nodes)
        spec = {"kind": "factor", "codes": codes, "end": end, "width": len(kept)}
        return [Piece(spec, [name + numbers[node] for node in kept])]

    return build


def factor_effects(end: str) -> Builder:
    def build(
        net: Network, name: str, attr: list[str], base: list[float] | None, levels: Value
    ) -> list[Piece]:
        factor = attributes.factor(net, attr).select(without(base, levels))
        spec = {"kind": "factor", "codes": factor.codes, "end": end, "width": len(factor.levels)}
        return [Piece(spec, [f"{name}.{factor.name}.{level}" for level in factor.levels])]

    return build


def nodematch(
    net: Network, name: str, attr: list[str], diff: bool, keep: list[float] | None, levels: Value
) -> list[Piece]:
    factor = attributes.factor(net, attr).select(kept_levels(keep, levels))
    stem, n_levels = f"{name}.{factor.name}", len(factor.levels)
    labels = [f"{stem}.{level}" for level in factor.levels] if diff else [stem]
    columns = np.arange(n_levels, dtype=np.int32) if diff else np.zeros(n_levels, dtype=np.int32)
    spec = {"kind": "match", "codes": factor.codes, "columns": columns, "width": len(labels)}
    return [Piece(spec, labels)]


def covariate(end: str) -> Builder:
    def build(net: Network, name: str, attr: list[str]) -> list[Piece]:
        spec = {"kind": "covariate", "end": end}
        return [
            Piece({**spec, "values": attributes.numeric(net, column)}, [f"{name}.{column}"])
            for column in attr
        ]

    return build


def absdiff(net: Network, name: str, attr: list[str], pow: float) -> list[Piece]:
    stem = name if pow == 1 else name + r_text(pow)
    spec = {"kind": "absdiff", "power": pow, "shift": 0.0}
    return [
        Piece({**spec, "values": attributes.numeric(net, column)}, [f"{stem}.{column}"])
        for column in attr
    ]


def edgecov(net: Network, name: str, x: str, attrname: str | None) -> list[Piece]:
    spec = {"kind": "edgecov", "values": attributes.dyad_matrix(net, x)}
    return [Piece(spec, [f"{name}.{attrname or x}"])]
