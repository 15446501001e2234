"""The predictives of several fits, side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from localergm.display import Tabulated
from localergm.errors import LocalErgmError, listing
from localergm.predict.predictive import Predictive
from localergm.predict.quantities import FurtherTerms, listed
from localergm.settings import resolve_seed
from localergm.storage import Saveable, storable
from localergm.widgets import PredictiveViews


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabulated, PredictiveViews, Saveable):
    """`predictives` maps the name of each model to its `Predictive`."""

    predictives: dict[str, Predictive]

    @property
    def notes(self) -> list[str]:
        return [f"{name}: {note}" for name, pred in self.predictives.items() for note in pred.notes]

    def summary(self, distribution: str | None = None) -> pl.DataFrame:
        """The rows of each predictive's summary, under the column `model`."""
        return pl.concat(
            pred.summary(distribution).select(pl.lit(name).alias("model"), pl.all())
            for name, pred in self.predictives.items()
        )

    def _heading(self) -> str:
        return f"Predictive comparison of {len(self.predictives)} models"


def compare(
    fits: Any = None,
    /,
    *more: Any,
    draws: int = 1000,
    seed: int | None = None,
    terms: FurtherTerms = None,
    distributions: bool = True,
    threads: int | None = None,
    **named: Any,
) -> Comparison:
    """Compare fits of one network by what they predict.

    Give posteriors, estimates or predictives: as a `dict` by name, as a list, one by one, or as
    keywords. Each fit also predicts the statistics of the others' terms. A `Predictive` is taken
    as it is. The other arguments are those of `predictive`.
    """
    by_name = _by_name(fits, more, named)
    seed = resolve_seed(seed)
    models = [getattr(fit, "model", None) for fit in by_name.values()]
    formulas = [text for model in models for text in getattr(model, "formulas", [])]
    shared = [*dict.fromkeys(formulas), *listed(terms)]
    predictives = {
        name: fit
        if isinstance(fit, Predictive)
        else fit.predictive(draws, seed, terms=shared, distributions=distributions, threads=threads)
        for name, fit in by_name.items()
    }
    _require_one_network(predictives)
    return Comparison(predictives)


def _by_name(fits: Any, more: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    pairs = list(named.items())
    if isinstance(fits, Mapping):
        pairs, fits = [*((str(name), fit) for name, fit in fits.items()), *pairs], None
    unnamed = [*listed(fits), *more]
    if not unnamed and not pairs:
        raise LocalErgmError("compare needs fits, as in le.compare({'global': a, 'local': b}).")
    for name, fit in [*((None, fit) for fit in unnamed), *pairs]:
        if not isinstance(fit, Predictive) and not hasattr(fit, "predictive"):
            given = type(fit).__name__ + ("" if name is None else f" (given as {name!r})")
            raise LocalErgmError(
                f"compare takes posteriors, estimates and predictives, not {given}."
            )
    uses = Counter(name for name, _ in pairs)
    if repeated := [name for name, count in uses.items() if count > 1]:
        raise LocalErgmError(f"Two fits have the name {listing(repeated)}.")
    names = [fit.name if isinstance(fit, Predictive) else fit.model.name for fit in unnamed]
    uses.update(names)
    names = [f"{name} ({i})" if uses[name] > 1 else name for i, name in enumerate(names, 1)]
    return dict([*zip(names, unnamed, strict=True), *pairs])


def _require_one_network(predictives: Mapping[str, Predictive]) -> None:
    seen: dict[str, tuple[str, float]] = {}
    for name, pred in predictives.items():
        for label, value in pred.observed.items():
            other, expected = seen.setdefault(label, (name, value))
            if abs(value - expected) > 1e-9 * abs(expected):
                raise LocalErgmError(
                    f"{other!r} and {name!r} are fits of different networks: the observed {label} "
                    f"is {expected:g} in one and {value:g} in the other."
                )
