"""The parameters as users see them: by label, with the density apart from the node effects."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from localergm.degree.classes import Floats, Structure, far_along, joined
from localergm.errors import LocalErgmError, listing, suggestion
from localergm.storage import storable


@storable
class Parameters(NamedTuple):
    """Values by name: of the whole network, and of each node. Absent ones are not in the model."""

    overall: dict[str, float]
    effects: dict[str, Floats]

    @classmethod
    def from_vector(cls, structure: Structure, vector: Floats) -> "Parameters":
        names, sets = structure.overall_names, structure.effect_names
        effects = np.split(vector[len(names) :], len(sets)) if sets else []
        overall = dict(zip(names, vector[: len(names)].tolist(), strict=True))
        return cls(overall, dict(zip(sets, effects, strict=True)))

    @property
    def vector(self) -> Floats:
        """The values in the order of `labels`."""
        return np.concatenate([list(self.overall.values()), *self.effects.values()])

    def node_theta(self, n_nodes: int) -> Floats:
        """The engine's parameters. Any values that are infinite must have the same sign."""
        sender, receiver = (
            self.effects.get("beta", self.effects.get(name, np.zeros(n_nodes)))
            for name in ("sender", "receiver")
        )
        density, reciprocity = (self.overall.get(name, 0.0) for name in ("density", "reciprocity"))
        values = joined(sender + density / 2, receiver + density / 2, reciprocity)
        infinite = np.isinf(values)
        return far_along(np.where(infinite, 0, values), np.sign(values) * infinite)


def labels(structure: Structure, ids: pl.Series) -> pl.Series:
    """`density`, `reciprocity`, and then for example `sender.ID` for each node."""
    effects = (f"{name}." + ids for name in structure.effect_names)
    overall = pl.Series(structure.overall_names, dtype=pl.String)
    return pl.concat([overall, *effects]).alias("parameter")


def read_parameters(coef: Any, structure: Structure, ids: pl.Series) -> Parameters:
    """The user's coefficients: a dict by label or by set of effects, or a list of all of them."""
    overall, sets, n = structure.overall_names, structure.effect_names, len(ids)
    if not isinstance(coef, Mapping):
        values = _numbers("coef", coef)
        if len(values) == len(overall):
            values = np.append(values, np.zeros(len(sets) * n))
        if len(values) != len(overall) + len(sets) * n:
            wanted = ", ".join([*overall, *(f"{n:,} of {name}" for name in sets)])
            raise LocalErgmError(f"coef has {len(values):,} values, but it needs: {wanted}.")
        return Parameters.from_vector(structure, values)
    if unknown := coef.keys() - {*overall, *sets}:
        unknown -= {f"{name}.{node}" for name in sets if name not in coef for node in ids}
    if unknown:
        raise LocalErgmError(
            f"This model has no coefficient {listing(sorted(map(str, unknown)))}, or it is given "
            f"twice.{suggestion(str(min(unknown, key=str)), [*overall, *sets])} It takes "
            f"{listing([*overall, *sets])}."
        )
    _require(coef, overall)
    return Parameters(
        {name: float(_numbers(name, coef[name], 1)[0]) for name in overall},
        {name: _effects(coef, name, ids) for name in sets},
    )


def _effects(coef: Mapping[str, Any], name: str, ids: pl.Series) -> Floats:
    if name in coef:
        return _numbers(name, coef[name], len(ids))
    wanted = (f"{name}." + ids).to_list()
    if name != "beta" and coef.keys().isdisjoint(wanted):
        return np.zeros(len(ids))
    _require(coef, wanted)
    return _numbers(name, [coef[label] for label in wanted], len(ids))


def _require(coef: Mapping[str, Any], wanted: list[str]) -> None:
    if absent := [label for label in wanted if label not in coef]:
        raise LocalErgmError(f"coef has no value for {listing(absent)}.")


def _numbers(name: str, given: Any, count: int | None = None) -> Floats:
    """`given` as a vector. With a `count`, a single number stands for that many."""
    try:
        values = np.atleast_1d(np.asarray(given, dtype=float))
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if values.ndim > 1 or not np.all(np.isinf(values) | (np.abs(values) < 1e6)):
        raise LocalErgmError(f"{name} must hold numbers below a million in size, or infinities.")
    if count is not None and len(values) not in (1, count):
        raise LocalErgmError(f"{name} has {len(values):,} values, but it needs {count:,}.")
    return values if count is None else np.resize(values, count)
