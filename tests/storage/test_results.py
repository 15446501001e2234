"""A loaded result does all that a fresh one does, also when an earlier release saved it."""

import inspect
import json

import numpy as np
import polars as pl
import pytest
from saved_results import GLOBAL, RESULTS, SHORT, VERSION_1, fresh, headline, monks

import localergm as le

ARGUMENTS = {"predictive": {"draws": 5, "seed": 2}, "extend": {"draws": 5, "progress": False}}
ARGUMENTS["simulate"] = ARGUMENTS["predictive"]
# These show or write what the other methods give, and have tests of their own.
VIEWS = {"widget", "plot", "to_arviz", "to_igraph", "to_networkx"}


def plain(value):
    """A value in a form that `assert_equal` can compare."""
    if isinstance(value, pl.DataFrame):
        return [value.columns, list(map(str, value.dtypes)), value.rows()]
    if isinstance(value, pl.Series | np.ndarray):
        return np.asarray(value).tolist()
    if hasattr(value, "items"):
        return [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, le.Network | str | bytes | int | float | None):
        return value
    if hasattr(value, "summary"):
        return plain(value.summary())
    if hasattr(value, "__dataclass_fields__"):
        return [
            plain(getattr(value, name)) for name in value.__dataclass_fields__ if name != "store"
        ]
    return list(map(plain, value))


def answers(result):
    """What every public attribute holds, and every method that needs no argument returns."""
    found = {"text": repr(result), "html": result._repr_html_()}
    for name in dir(result):
        if name.startswith("_") or name in VIEWS:
            continue
        try:
            value = getattr(result, name)
            if callable(value):
                parameters = inspect.signature(value).parameters.values()
                if any(
                    each.default is each.empty and each.kind != each.VAR_KEYWORD
                    for each in parameters
                ):
                    continue
                value = value(**ARGUMENTS.get(name, {}))
            found[name] = plain(value)
        except le.LocalErgmError as error:
            found[name] = str(error)
    return found


@pytest.mark.parametrize("kind", RESULTS)
def test_a_loaded_result_answers_as_a_fresh_one(kind, tmp_path):
    result = fresh(kind)
    result.save(tmp_path / "first")
    le.load(tmp_path / "first").save(tmp_path / "second")
    loaded = le.load(tmp_path / "second")
    assert type(loaded) is type(result)
    np.testing.assert_equal(answers(loaded), answers(result))
    if hasattr(result, "widget"):
        shown, expected = (each.widget().get_state() | {"layout": 0} for each in (loaded, result))
        assert shown == expected


@pytest.mark.parametrize("kind", RESULTS)
def test_version_1_files_still_open(kind):
    result = le.load(VERSION_1 / f"{kind}.lergm")
    assert headline(result) == pytest.approx(json.loads((VERSION_1 / f"{kind}.json").read_text()))
    assert repr(result)
    if hasattr(result, "predictive"):
        assert result.predictive(5, seed=1).statistics.height == 5
    if hasattr(result, "extend"):
        assert result.extend(5, progress=False).run.n_draws == result.run.n_draws + 5


def test_an_exported_summary_says_that_the_run_has_not_converged():
    short = GLOBAL.sample(monks(), **SHORT)
    assert not short.converged
    for style in ("csv", "markdown", "latex"):
        assert "not converged" in le.format_table(short, style).lower()
