import numpy as np
import polars as pl
import pytest

from localergm.models.blocks import UNKNOWN, Blocks
from localergm.results.memberships import Memberships, relabelled


def switched(rng, truth, n_blocks, draws, noise):
    """Noisy copies of `truth`, and the same under a random permutation of labels in each draw."""
    strays = rng.random((draws, len(truth))) < noise
    clean = np.where(strays, rng.integers(n_blocks, size=strays.shape), truth)
    new = rng.permuted(np.tile(np.arange(n_blocks), (draws, 1)), axis=1)
    z = np.take_along_axis(new, clean, axis=1).astype(np.int16)
    true_block = np.argsort(new, axis=1).astype(float)
    return clean, {"z": z[None], "pi": true_block[None], "within": true_block[None, ..., None]}


def memberships(z, n_blocks):
    ids = pl.Series("id", np.arange(z.shape[-1]))
    return Memberships(ids, Blocks(np.full(len(ids), UNKNOWN), n_blocks), z, 2)


@pytest.mark.parametrize(("n_used", "n_blocks"), [(3, 3), (3, 8), (150, 250)])
def test_switched_labels_are_undone(n_used, n_blocks):
    rng = np.random.default_rng(n_blocks)
    truth = np.repeat(np.arange(n_used), rng.integers(6, 12, n_used))
    _, stored = switched(rng, truth, n_blocks, 300, noise=0.03)
    draws = relabelled(stored, n_blocks, 2)
    estimate = memberships(draws["z"], n_blocks).point_estimate()
    assert len(set(zip(estimate["block"], truth, strict=True))) == n_used
    assert estimate["probability"].mean() > 0.96
    assert np.all(np.diff(np.bincount(estimate["block"])) <= 0)
    # Every node keeps the parameters that it had, and a label keeps to one true block.
    for name in ("pi", "within"):
        before, after = (
            np.take_along_axis(each[name].reshape(1, 300, -1), each["z"].astype(int), axis=2)
            for each in (stored, draws)
        )
        assert np.array_equal(before, after)
    assert np.all(np.sort(draws["pi"]) == np.arange(n_blocks))
    assert np.all(draws["pi"][0, :, :n_used] == draws["pi"][0, 0, :n_used])


def test_blocks_that_the_last_draw_merges_still_get_labels_of_their_own():
    rng = np.random.default_rng(1)
    truth = np.repeat(np.arange(60), 5)
    _, stored = switched(rng, truth, 100, 400, noise=0.0)
    stored["z"][0, -1] = truth // 3
    estimate = memberships(relabelled(stored, 100, 1)["z"], 100).point_estimate()
    assert estimate["block"].n_unique() == 60
    assert estimate["probability"].min() > 0.99


def test_threads_do_not_change_the_labels():
    rng = np.random.default_rng(2)
    _, stored = switched(rng, rng.integers(40, size=400), 50, 400, noise=0.4)
    assert np.array_equal(relabelled(stored, 50, 1)["z"], relabelled(stored, 50, 3)["z"])


@pytest.mark.parametrize("draws", [1, 63, 64, 200])
def test_tables_equal_brute_force(draws):
    rng = np.random.default_rng(draws)
    z = switched(rng, rng.integers(9, size=70), 12, draws, noise=0.1)[0].astype(np.int16)
    found = memberships(z[None], 12)

    together = np.triu((z[:, :, None] == z[:, None, :]).mean(axis=0), 1)
    for least in (0.0, 0.5):
        pairs = np.argwhere((together > 0) & (together >= least))
        expected = [(i, j, together[i, j]) for i, j in pairs]
        assert found.coclustering(least).rows() == expected

    shares = (z[..., None] == np.arange(12)).mean(axis=0)
    expected = [(node, block, shares[node, block]) for node, block in np.argwhere(shares)]
    assert sorted(found.probabilities().rows()) == expected
    assert found.point_estimate()["block"].to_list() == shares.argmax(axis=1).tolist()
