"""What is measured on each drawn network, and the engine's tables as a `Predictive`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from localergm import _core
from localergm.formula import parse
from localergm.models.engine_priors import Floats
from localergm.network import Network
from localergm.predict.predictive import Distribution, Predictive

Tables: TypeAlias = dict[str, Any]
FurtherTerms: TypeAlias = str | Sequence[str] | None

_TRIADS = "003 012 102 021D 021U 021C 111D 111U 030T 030C 201 120D 120U 120C 210 300"
_NUMBERS = ("statistics", "within", "observed_within")


def listed(given: Any) -> list[Any]:
    """An argument that may be None, one item, or a list of items."""
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


class Quantities:
    """The statistics of several formulas on the nodes of `net`, each label once."""

    def __init__(self, net: Network, formulas: Sequence[str], further: FurtherTerms = None) -> None:
        specs, columns, width = [], dict[str, int](), 0
        for text in [*formulas, *listed(further)]:
            design = parse(text, model=False).bind(net, standardize=False)
            remaining = iter(design.statistic_labels)
            for spec in design.specs:
                labels = [next(remaining) for _ in range(spec.get("width", 1))]
                if not all(label in columns for label in labels):
                    specs.append(spec)
                    for label in labels:
                        columns.setdefault(label, width)
                        width += 1
        self.net, self.labels, self._columns = net, list(columns), list(columns.values())
        self.terms, self._width = _core.Terms(specs, net.n_nodes, net.directed), width

    def values_per_draw(self, distributions: bool) -> int:
        return 3 * self._width + (min(6 * self.net.n_nodes, 600) + 16 if distributions else 0)

    def table(self, values: Floats, prefix: str = "") -> pl.DataFrame:
        rows = values.reshape(-1, self._width)
        pairs = zip(self.labels, self._columns, strict=True)
        return pl.DataFrame({prefix + label: rows[:, column] for label, column in pairs})

    def measure(self, *, observed: bool, split: bool, distributions: bool) -> _core.Measure:
        """With `observed`, the network is split by block along with each draw."""
        to_split = self.net.edge_index if observed else None
        return _core.Measure(self.terms, self.net.missing_index, split, to_split, distributions)

    def predictive(
        self, name: str, measure: _core.Measure, batches: Sequence[Tables], observed: bool
    ) -> Predictive:
        """The draws in the engine's tables, beside the network if it was `observed`."""
        drawn = {key: np.concatenate([batch[key] for batch in batches]) for key in _NUMBERS}
        own = measure.networks([self.net.edge_index], 1)
        distributions = {}
        for key, counts in own["distributions"].items():
            parts = [*([counts] * observed), *(batch["distributions"][key] for batch in batches)]
            categories, rows = _categorized(key, _stacked(parts))
            distributions[key] = Distribution(
                categories, rows[int(observed) :], rows[0] if observed else None
            )
        result = Predictive(
            name,
            self.table(drawn["statistics"]),
            self.table(own["statistics"]).row(0, named=True) if observed else {},
            self._split(drawn["statistics"], drawn["within"]),
            self._split(own["statistics"], drawn["observed_within"]),
            distributions=distributions,
        )
        if not self.net.n_missing:
            return result
        note = (
            f"The {self.net.n_missing:,} missing pairs count as untied, in the observed network "
            "and in every draw."
        )
        return replace(result, notes=[note])

    def _split(self, whole: Floats, within: Floats) -> pl.DataFrame:
        if not within.size:
            return pl.DataFrame()
        whole, within = whole.reshape(-1, self._width), within.reshape(-1, self._width)
        between = np.where(np.isclose(whole, within, rtol=1e-11, atol=0), 0.0, whole - within)
        return self.table(within, "within.").hstack(self.table(between, "between."))


def _stacked(parts: Sequence[Floats]) -> Floats:
    width = max(1, *(part.shape[1] for part in parts))
    return np.vstack([np.pad(part, [(0, 0), (0, width - part.shape[1])]) for part in parts])


def _categorized(key: str, counts: Floats) -> tuple[list[str], Floats]:
    width = counts.shape[1]
    if key == "triad_census":
        return (_TRIADS if width > 4 else "0 1 2 3").split(), counts
    spans = [(_core.bin_start(index), _core.bin_start(index + 1) - 1) for index in range(width)]
    names = [str(low) if low == high else f"{low}-{high}" for low, high in spans]
    if key == "geodesic":
        return [*names[1:], "unreachable"], np.roll(counts, -1, axis=1)
    return (names[1:], counts[:, 1:]) if key == "component_size" else (names, counts)
