import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from localergm.widgets.binning import bin_edges, extent


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(-500, 500), st.integers(1, 6), st.integers(2, 400), st.integers(1, 60))
def test_each_bin_holds_equally_many_possible_values(low, step, levels, most):
    possible = low + step * np.arange(levels, dtype=float)
    edges = bin_edges(*extent(possible), most)
    counts = np.histogram(possible, edges)[0]
    assert len(counts) <= most
    assert counts.sum() == levels
    assert set(counts[:-1]) <= {counts[0]}
    assert not np.isin(edges, possible).any()


def test_a_constant_gets_bins_around_it():
    for value in (0.0, 7.0, -0.25):
        edges = bin_edges(*extent(np.full(3, value)), 40)
        assert edges[0] < value < edges[-1]
