import pickle

import arviz
import numpy as np
import polars as pl
import pytest

import localergm as le

SAMPSON = le.datasets.sampson()


@pytest.fixture(scope="module")
def post():
    model = le.LocalERGM("edges + mutual", "edges", le.StickBreaking(6))
    return model.sample(SAMPSON, 150, chains=3, seed=1)


def test_draws_have_their_documented_axes(post):
    shapes = {name: array.shape[2:] for name, array in post.draws.items()}
    scalars = {"concentration": (), "n_blocks": ()}
    vectors = {"pi": (6,), "mu": (2,), "sigma": (2,), "between": (1,), "z": (18,)}
    assert shapes == {**scalars, **vectors, "within": (6, 2)}
    assert all(array.shape[:2] == (3, 150) for array in post.draws.values())
    assert post.draws["pi"].sum(axis=-1) == pytest.approx(1)
    with pytest.raises(ValueError, match="read-only"):
        post.draws["mu"][0] = 0


def test_the_counts_agree_with_the_relabelled_blocks(post):
    sizes = (post.draws["z"][..., None] == np.arange(6)).sum(axis=2)
    assert np.array_equal((sizes > 0).sum(axis=-1), post.draws["n_blocks"])
    assert np.array_equal((sizes * (sizes - 1)).sum(axis=-1) / 2, post.label_free()["within_pairs"])


def test_the_summary_describes_the_draws(post):
    row = post.summary([0.05, 1]).row(by_predicate=pl.col("parameter") == "mu.mutual", named=True)
    values = post.draws["mu"][..., 1]
    expected = {
        "mean": values.mean(),
        "sd": values.std(ddof=1),
        "q5": np.quantile(values, 0.05),
        "q100": values.max(),
        "p_positive": np.mean(values > 0),
        "ess": arviz.ess(values),
        "r_hat": arviz.rhat(values),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_a_block_is_described_over_the_draws_that_use_it(post):
    row = post.block_summary().filter(block=3, term="edges").row(0, named=True)
    used = (post.draws["z"] == 3).any(axis=-1)
    assert 0 < row["p_occupied"] == used.mean() < 1
    assert row["mean"] == pytest.approx(post.draws["within"][used][:, 3, 0].mean())


def test_a_short_run_says_that_it_has_not_converged(post):
    assert not post.converged
    assert "NOT CONVERGED" in repr(post)
    assert post.summary()["note"].str.contains("not converged").all()
    longer = post.extend()
    assert longer.converged
    assert np.array_equal(longer.draws["mu"][:, :150], post.draws["mu"])


def test_tidy_tables_hold_every_draw(post):
    table = post.to_polars("within")
    assert table.columns == ["chain", "draw", "block", "within_term", "value"]
    assert table.height == post.draws["within"].size
    one = table.filter(chain=2, draw=7, block=1, within_term="mutual")
    assert one["value"].item() == post.draws["within"][2, 7, 1, 1]
    one = post.to_polars().filter(chain=1, draw=9, parameter="sigma.edges")
    assert one["value"].item() == post.draws["sigma"][1, 9, 0]


def test_arviz_gets_named_dimensions(post):
    data = post.to_arviz().posterior
    assert data["within"].dims == ("chain", "draw", "block", "within_term")
    assert np.array_equal(data["z"].sel(node="Basil"), post.draws["z"][..., 2])
    assert len(arviz.summary(post.to_arviz(), var_names=["mu", "between"])) == 3


@pytest.mark.parametrize("how", ["file", "pickle"])
def test_a_restored_fit_does_all_that_a_fresh_one_does(post, how, tmp_path):
    post.save(tmp_path / "fit")
    copy = le.load(tmp_path / "fit") if how == "file" else pickle.loads(pickle.dumps(post))
    assert repr(copy.model) == repr(post.model)
    assert repr(copy) == repr(post)
    assert copy.coclustering().equals(post.coclustering())
    assert np.array_equal(copy.extend(5).draws["within"], post.extend(5).draws["within"])


def test_the_summary_says_when_max_blocks_binds():
    post = le.LocalERGM("edges", blocks=le.StickBreaking(2)).sample(SAMPSON, 100, seed=1)
    assert "max_blocks binds" in post.summary().filter(parameter="n_blocks")["note"].item()
    assert "max_blocks binds" in repr(post)


def test_max_blocks_binds_when_the_prior_expects_many_nodes_beyond_it():
    priors = le.Priors(mean=[-30], precision=100, concentration=200)
    model = le.LocalERGM("edges", blocks=le.StickBreaking(100), priors=priors)
    post = model.sample(le.Network.empty(110, directed=False), 20, 20, seed=1)
    assert post.draws["n_blocks"].max() < 100
    assert "expects 67 nodes" in post.summary().filter(parameter="n_blocks")["note"].item()


@pytest.mark.parametrize(("n_nodes", "most"), [(4, 4), (18, 10), (205, 103), (10_000, 5000)])
def test_the_default_max_blocks(n_nodes, most):
    assert le.StickBreaking().bound(n_nodes) == most


def test_observed_blocks_show_their_labels_as_text():
    labels = SAMPSON.nodes["group"].replace("Turks", "<img src=x>")
    net = le.Network(SAMPSON.edges, SAMPSON.nodes.with_columns(labels), directed=True)
    post = le.LocalERGM("edges", blocks="group").sample(net, 20, seed=1)
    assert post.memberships()["block"].equals(labels)
    assert post.coclustering().height == 21 + 21 + 6
    assert "within[<img src=x>].edges" in repr(post)
    assert "<img" not in post._repr_html_()


def test_complete_pooling_gives_every_block_the_same_parameters():
    post = le.LocalERGM("edges + mutual", pooling="complete").sample(SAMPSON, 20, seed=1)
    assert np.all(post.draws["within"] == post.draws["mu"][:, :, None])
    assert [name for name in post.label_free() if "mutual" in name] == ["within.mutual"]


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (le.ERGM("edges + mutual"), []),
        (le.ERGM("edges + mutual", le.Normal(0, 0.01)), []),
        (
            le.ERGM("edges + mutual + asymmetric + nodematch('group')"),
            ["edges", "mutual", "asymmetric"],
        ),
        (
            le.LocalERGM("edges + nodematch('group')", "edges + nodematch('group')", "group"),
            ["mu.edges", "mu.nodematch.group", "between.nodematch.group"],
        ),
    ],
)
def test_collinear_terms_are_named(model, named):
    post = model.sample(SAMPSON, seed=1)
    assert post.converged
    assert post.summary().filter(pl.col("note") != "")["parameter"].to_list() == named
    assert ("collinear" in repr(post)) == bool(named)
