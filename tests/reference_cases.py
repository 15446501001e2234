"""The models and quantities of ../shared/reference.json."""

import json

from shared_data import shared_network, shared_path

import localergm as le


def reference_case(name, priors=None):
    """The case's entry, its model and its network. A local model has the paper's priors."""
    case = json.loads(shared_path("reference.json").read_text())[name]
    if "terms" in case:
        model = le.ERGM(case["terms"])
    else:
        blocks, priors = le.StickBreaking(case["max_blocks"]), priors or le.Priors.paper()
        model = le.LocalERGM(case["within"], case["between"], blocks, priors=priors)
    return case, model, shared_network(case["data"])


def quantity(post, name):
    if name == "within_pairs":
        z = post.draws["z"]
        return ((z[..., :, None] == z[..., None, :]).sum(axis=(-2, -1)) - z.shape[-1]) / 2
    array, _, index = name.partition(".")
    return post.draws[array][..., int(index)] if index else post.draws[array].astype(float)
