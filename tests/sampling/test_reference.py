"""Every posterior of reference.json, under default settings."""

import arviz
import numpy as np
import pytest
from reference_cases import quantity, reference_case

CASES = [
    "bali_local",
    "sampson_local",
    "bali_global",
    "kapferer_global",
    "sampson_global",
    "lazega_global",
]


def check_details(name, post):
    blocks = post.memberships()["block"]
    if name == "sampson_local":
        assert (
            blocks.n_unique()
            == len(set(zip(blocks, post.network.nodes["group"], strict=True)))
            == 3
        )
    if name == "bali_local":
        assert blocks[9:14].n_unique() == 1
        z = post.draws["z"]
        assert np.mean(z[..., 0] == z[..., 15]) == pytest.approx(0.49, abs=0.08)


@pytest.mark.parametrize("name", CASES)
def test_posterior_matches_the_reference(name):
    case, model, net = reference_case(name)
    post = model.sample(net, seed=1)
    assert post.converged
    for key, mean in case["mean"].items():
        values, sd = quantity(post, key), case["sd"][key]
        mean_error, sd_error = (arviz.mcse(values, method=kind) for kind in ("mean", "sd"))
        assert abs(values.mean() - mean) < 0.1 * sd + 2 * mean_error, key
        assert abs(values.std() - sd) < 0.1 * sd + 2 * sd_error, key
    if post.has_blocks:
        check_details(name, post)
