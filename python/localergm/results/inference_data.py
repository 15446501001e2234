"""Hand draws to ArviZ."""

from typing import Any

import numpy as np
import polars as pl

from localergm.errors import import_extra
from localergm.sampling.target import Draws


def to_arviz(draws: Draws, axes: dict[str, list[pl.Series]], attributes: dict[str, Any]) -> Any:
    arviz = import_extra("arviz", "arviz")
    # An array without entries, such as `between` with no terms, would break ArviZ's summaries.
    arrays = {name: np.array(array) for name, array in draws.items() if all(array.shape[2:])}
    named = {
        "dims": {name: [axis.name for axis in axes[name]] for name in arrays},
        "coords": {axis.name: axis.to_list() for name in arrays for axis in axes[name]},
    }
    if arviz.__version__.startswith("0."):
        data = arviz.from_dict(posterior=arrays, **named)
    else:
        data = arviz.from_dict({"posterior": arrays}, **named)
    data.posterior.attrs.update(attributes)
    return data
