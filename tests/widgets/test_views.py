"""What Python hands to the widget, the report and Matplotlib."""

import io
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import polars as pl
import pytest
from matplotlib.patches import StepPatch

import localergm as le
from localergm.predict import Distribution
from localergm.widgets import fit_figures, pages

NET = le.datasets.sampson()
MODEL = le.LocalERGM("edges + mutual", blocks=le.StickBreaking(5))


@pytest.fixture(autouse=True)
def _close_figures():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def post():
    return MODEL.sample(NET, draws=150, seed=1, progress=False)


@pytest.fixture(scope="module")
def pred(post):
    return post.predictive(200, seed=1)


def test_pies_are_the_membership_probabilities(post):
    graph = pages.fit_page(post).graph
    table = post.membership_probabilities().filter(pl.col("probability") >= 0.005)
    owners = np.repeat(graph.names, np.diff(graph.slice_start))
    slices = zip(owners, graph.slice_block, graph.slice_share, strict=True)
    drawn = {(name, graph.block_names[block]): share for name, block, share in slices}
    assert drawn == pytest.approx({(id_, f"Block {b}"): p for id_, b, p in table.rows()})


@pytest.mark.parametrize("band", [18, 5])
def test_the_matrix_is_the_coclustering(post, band, monkeypatch):
    monkeypatch.setattr(fit_figures, "WHOLE_MATRIX_UP_TO", band)
    monkeypatch.setattr(fit_figures, "BAND", band)
    page = pages.fit_page(post)
    names = [page.graph.names[node] for node in page.partitions.order]
    together = {frozenset(row[:2]): row[2] for row in post.coclustering().rows()}
    for i, gap in np.ndindex(18, band):
        if gap and i + gap < 18:
            expected = 100 * together.get(frozenset([names[i], names[i + gap]]), 0)
            assert abs(int(page.partitions.percent[i, gap]) - expected) <= 0.5001
    shares = [(post.draws["n_blocks"] == count).mean() for count in page.partitions.n_blocks]
    assert page.partitions.share == pytest.approx(shares)


def test_fit_panels_align_the_categories_of_different_models():
    def predictive(categories, counts):
        geodesic = Distribution(categories, np.array([counts] * 3, float), None)
        statistics = pl.DataFrame({"edges": [1.0, 2.0, 3.0]})
        return le.Predictive("", statistics, {}, distributions={"geodesic": geodesic})

    short = predictive(["1", "unreachable"], [5, 9])
    long = predictive(["1", "2", "3", "4", "5", "unreachable"], [4, 3, 0, 0, 0, 7])
    (panel,) = pages.predictive_page(le.compare(a=short, b=long)).fit.panels
    assert panel.categories == ["1", "2", "3", "∞"]
    assert [levels[2].tolist() for levels in panel.quantiles] == [[5, 0, 0, 9], [4, 3, 0, 7]]


def test_fit_panels_keep_empty_categories_inside_a_scale():
    sizes = Distribution(
        ["1", "2", "3", "4", "5-8", "9-16"], np.array([[3.0, 0, 0, 0, 0, 1]]), None
    )
    pred = le.Predictive("", pl.DataFrame({"edges": [1.0]}), {}, distributions={"size": sizes})
    (panel,) = pages.predictive_page(pred).fit.panels
    assert (panel.categories, panel.ordered) == (sizes.categories, 6)


def test_plotted_bars_are_the_draws(pred):
    (axes,) = pred.plot(statistics="mutual", bins=8, n_blocks=3).axes
    shares, edges, _ = next(p for p in axes.patches if isinstance(p, StepPatch)).get_data()
    values = pred.statistics.filter(pred.origin["n_blocks"] == 3)["mutual"]
    assert shares == pytest.approx(np.histogram(values, edges)[0] / len(values))
    assert shares.sum() == pytest.approx(1)
    assert axes.lines[0].get_xdata()[0] == pred.observed["mutual"]


def test_the_sweep_plots_its_errors():
    sweep = MODEL.sweep(NET, [1, 3], draws=100, seed=1)
    plain = le.LocalERGM("edges").sweep(NET, [2, 3], draws=100, seed=1, terms="mutual")
    (axes,) = sweep.plot(statistics="mutual", against=plain).axes
    for line, each in zip(axes.lines, [sweep, plain], strict=True):
        expected = each.summary().filter(statistic="mutual").select("max_blocks", "rmsd")
        np.testing.assert_allclose(line.get_xydata(), expected.to_numpy())
    assert sweep.widget().tab == "sweep"


def test_every_view_plots_with_names_that_look_like_formulas():
    rename = pl.all().replace({"Basil": r"$\nonsense{$"})
    net = le.Network(NET.edges.select(rename), directed=True)
    post = MODEL.sample(net, draws=20, seed=1, progress=False)
    both = le.compare({r"$\nonsense{$": post, "_other": post}, draws=20, seed=1)
    for result, view, text in [
        (post, "network", "nonsense"),
        (post, "blocks", "nonsense"),
        (post, "traces", "R-hat"),
        (both, "statistics", "_other"),
        (both, "fit", "nonsense"),
    ]:
        drawing = io.StringIO()
        result.plot(view).savefig(drawing, format="svg")
        assert text in drawing.getvalue(), view


@pytest.mark.parametrize(
    ("fit", "views"),
    [
        (lambda: le.ERGM("edges").sample(NET, draws=20, seed=1), "network traces summary"),
        (
            lambda: le.LocalERGM("edges", blocks="group").sample(NET, draws=20, seed=1),
            "network traces summary",
        ),
        (lambda: le.P1Model().sample(NET, draws=20, seed=1), "network traces summary"),
        (lambda: le.P1Model().mle(NET), "network summary"),
        (lambda: le.ERGM("edges + mutual").mple(NET), "network summary"),
        (lambda: le.LocalERGM("edges", pooling="complete").mple(NET, seed=1), "network summary"),
    ],
)
def test_every_kind_of_fit_has_a_widget_and_a_report(fit, views, tmp_path):
    result = fit()
    assert pages.fit_page(result).views() == views.split()
    assert result.widget(nodes=[2]).selection["id"].to_list() == [NET.nodes["id"][2]]
    result.report(tmp_path / "fit.html", draws=10, seed=1)
    assert "renderReport" in (tmp_path / "fit.html").read_text()


def test_a_selection_spans_models_with_different_statistics(pred):
    prior = le.ERGM("edges + mutual").prior_predictive(NET, draws=50, seed=1)
    widget = le.compare(prior=prior, local=pred).widget(n_blocks=3)
    assert widget.selection.filter(model="prior").height == 50
    widget.brushes = {"within.edges": (0, 1000)}
    assert widget.selection["model"].unique().to_list() == ["local"]
    assert widget.selection.height == (pred.origin["n_blocks"] == 3).sum()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda post, pred: pred.widget("edgs"), "Did you mean 'edges'"),
        (lambda post, pred: pred.widget(bin=3), "Did you mean 'bins'"),
        (lambda post, pred: pred.widget(bins=0), "bins"),
        (lambda post, pred: pred.widget(tab="network"), "no tab 'network'"),
        (lambda post, pred: pred.widget(brushes={"x": (0, 1)}), "no statistic 'x'"),
        (lambda post, pred: pred.plot("traces"), "no view 'traces'"),
        (lambda post, pred: pred.plot(n_blocks=17), "has 17 blocks"),
        (lambda post, pred: pred.plot("fit", bins=3), "no option 'bins'"),
        (lambda post, pred: post.widget(nodes=[18]), "below 18"),
        (lambda post, pred: post.plot("traces", "mu"), "no parameter 'mu'"),
        (lambda post, pred: post.report("no/such/folder.html"), "does not exist"),
        (lambda post, pred: MODEL.start(NET, draws=-1), "draws"),
    ],
)
def test_bad_arguments_are_named(post, pred, call, message):
    with pytest.raises(le.LocalErgmError, match=message):
        call(post, pred)


def test_parameters_may_be_a_column_and_are_checked_when_set(post):
    labels = post.summary()["parameter"][:2]
    view = post.widget(parameters=labels)
    assert view.parameters == labels.to_list()
    with pytest.raises(le.LocalErgmError, match="no parameter 'absent'"):
        view.parameters = ["absent"]


def test_a_network_past_the_limit_is_left_out_with_a_notice(post, monkeypatch):
    monkeypatch.setattr(pages, "MAX_DRAWN_NODES", 17)
    page = pages.fit_page(post)
    assert page.views() == ["traces", "summary"]
    assert "not drawn" in page.notices[-1]


def test_a_background_run_gives_the_draws_of_sample(post):
    run = MODEL.start(NET, draws=150, seed=1)
    np.testing.assert_array_equal(run.result().draws["z"], post.draws["z"])
    assert run.page == post.widget().page


def test_a_run_stopped_in_warm_up_still_ends():
    run = MODEL.start(NET, warmup=1_000_000, seed=1)
    run.stop()
    assert run.result().interrupted
    assert run.status is None


def test_a_forgotten_run_lets_python_exit():
    code = "import localergm as le; le.ERGM('edges').start(le.datasets.sampson(), warmup=10**7)"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
