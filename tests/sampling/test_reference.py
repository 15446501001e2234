"""Every posterior of reference.json, under default settings."""

import json

import numpy as np
import pytest
from shared_data import shared_network, shared_path

import localergm as le

CASES = [
    "bali_local",
    "sampson_local",
    "bali_global",
    "kapferer_global",
    "sampson_global",
    "lazega_global",
]


def quantity(post, name):
    if name == "within_pairs":
        z = post.draws["z"]
        return ((z[..., :, None] == z[..., None, :]).sum(axis=(-2, -1)) - z.shape[-1]) / 2
    array, _, index = name.partition(".")
    return post.draws[array][..., int(index)] if index else post.draws[array].astype(float)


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
    import arviz

    case = json.loads(shared_path("reference.json").read_text())[name]
    if "terms" in case:
        model = le.ERGM(case["terms"])
    else:
        blocks = le.StickBreaking(case["max_blocks"])
        model = le.LocalERGM(case["within"], case["between"], blocks, priors=le.Priors.paper())
    post = model.sample(shared_network(case["data"]), seed=1)
    assert post.converged
    for key, mean in case["mean"].items():
        values, sd = quantity(post, key), case["sd"][key]
        mean_error, sd_error = (arviz.mcse(values, method=kind) for kind in ("mean", "sd"))
        assert abs(values.mean() - mean) < 0.1 * sd + 2 * mean_error, key
        assert abs(values.std() - sd) < 0.1 * sd + 2 * sd_error, key
    if post.has_blocks:
        check_details(name, post)
