"""The widgets in a real JupyterLab, with a live kernel."""

import re

import numpy as np
import pytest
from browser_tools import drag, expect

SETUP = """
import ipywidgets, numpy as np, polars as pl, localergm as le
net = le.datasets.sampson()
terms = "edges + mutual + ttriple"
model = le.LocalERGM(terms, "edges + mutual", le.StickBreaking(5))
post = model.sample(net, draws=200, seed=1, progress=False)
pred = post.predictive(400, seed=1)
overall = le.ERGM(terms).sample(net, draws=100, seed=1, progress=False)
both = le.compare({"global": overall, "local": pred}, draws=300, seed=1)
"""
BARS = """group => [...group.querySelectorAll("rect")].map(
    bar => ["x", "width", "height"].map(name => Number(bar.getAttribute(name))))"""
X_TICKS = """figure => [...figure.querySelectorAll("text.middle")].filter(tick => tick.textContent)
    .map(tick => [Number(tick.textContent.replace(",", "")), Number(tick.getAttribute("x"))])"""


@pytest.fixture(scope="module", autouse=True)
def _fits(notebook):
    notebook.execute(SETUP)


def histogram(widget, label):
    return widget.get_by_role("application", name=re.compile(f"^{label} observed"))


def assert_bars_match(figure, values, series=0):
    """Read the bars against the axis, as a reader does, and count the values under each."""
    ticks = np.array(figure.evaluate(X_TICKS))[:-1]  # The last may be nudged to fit.
    to_value = np.polynomial.Polynomial.fit(ticks[:, 1], ticks[:, 0], 1)
    left, width, height = np.array(figure.locator(".series").nth(series).evaluate(BARS)).T
    values = np.array(values)[:, None]
    counts = ((values > to_value(left)) & (values < to_value(left + width))).sum(axis=0)
    assert counts.sum() == len(values)
    np.testing.assert_allclose(height / height.sum(), counts / counts.sum())
    return to_value


def test_bars_and_observed_lines_match_the_data(lab):
    widget = lab.run("w = both.widget(); w")
    for label in ("edges", "mutual", "ttriple"):
        figure = histogram(widget, label)
        for series, name in enumerate(["global", "local"]):
            values = lab.value(f"both.predictives[{name!r}].statistics[{label!r}].to_list()")
            to_value = assert_bars_match(figure, values, series)
        marked = to_value(float(figure.locator(".observed").get_attribute("x1")))
        assert marked == pytest.approx(lab.value(f"pred.observed[{label!r}]"))


def test_a_brush_filters_the_others_and_reaches_python(lab):
    widget = lab.run("w = pred.widget(); w")
    drag(lab.page, histogram(widget, "edges"), (0.55, 0.5), (0.95, 0.5))
    lab.wait_for("w.brushes")
    low, high = lab.value("w.brushes['edges']")
    edges, mutual = (
        np.array(lab.value(f"list(pred.statistics[{i!r}])")) for i in ("edges", "mutual")
    )
    inside = (edges >= low) & (edges <= high)
    assert 0 < inside.sum() < 400
    assert lab.value("list(w.selection['draw'])") == np.flatnonzero(inside).tolist()
    expect(widget.locator(".caption")).to_contain_text(f"{inside.sum()} of 400 draws selected")
    assert_bars_match(histogram(widget, "mutual"), mutual[inside])

    widget.get_by_role("button", name="Clear selection").click()
    lab.wait_for("w.selection.height == 400")


def test_controls_work_both_ways(lab):
    widget = lab.run("w = pred.widget(); w")
    widget.locator("summary").click()
    widget.get_by_label("ttriple", exact=True).uncheck()
    widget.get_by_label("within.edges").check()
    lab.wait_for("w.statistics == ['edges', 'mutual', 'within.edges']")
    lab.page.keyboard.press("Escape")

    widget.get_by_label("Blocks", exact=True).select_option("3")
    lab.wait_for("w.n_blocks == 3")
    three = lab.value("list(pred.statistics.filter(pred.origin['n_blocks'] == 3)['edges'])")
    assert lab.value("list(w.selection['edges'])") == three
    assert_bars_match(histogram(widget, "edges"), three)

    widget.get_by_label("Bins").fill("6")
    lab.wait_for("w.bins == 6")
    assert histogram(widget, "edges").locator(".series rect").count() <= 6

    lab.execute("w.n_blocks = None; w.overlay = 'chains'")
    expect(histogram(widget, "edges").locator(".series")).to_have_count(4)
    last = lab.value("list(pred.statistics.filter(pred.origin['chain'] == 3)['edges'])")
    assert_bars_match(histogram(widget, "edges"), last, series=3)


def test_the_keyboard_reads_and_brushes(lab):
    widget = lab.run("w = pred.widget(bins=5); w")
    histogram(widget, "edges").focus()
    for key in ("Home", "ArrowRight", "Shift+ArrowRight"):
        lab.page.keyboard.press(key)
    lab.wait_for("w.brushes")
    heading, count = widget.locator(".tooltip strong"), widget.locator(".tooltip b")
    low, high = map(int, re.findall(r"\d+", heading.inner_text()))
    in_bin = lab.value(f"pred.statistics['edges'].is_between({low}, {high}).sum()")
    expect(count).to_have_text(f"{in_bin} selected of {in_bin}")
    assert lab.value("w.brushes['edges']") == [2 * low - high - 1, high]
    lab.page.keyboard.press("Escape")
    lab.wait_for("not w.brushes")

    widget.get_by_role("tab", name="Statistics").press("ArrowRight")
    lab.wait_for("w.tab == 'fit'")
    widget.get_by_role("application", name="Triad census").press("Home")
    empty = lab.value("int(pred.distributions['triad_census'].observed[0])")
    expect(widget.locator(".tooltip")).to_contain_text(f"Triad census: 003Observed{empty}")


def test_it_composes_with_ipywidgets_and_follows_the_theme(lab):
    widget = lab.run(
        "w = pred.widget(); slider = ipywidgets.IntSlider(9)\n"
        "ipywidgets.jslink((slider, 'value'), (w, 'bins'))\n"
        "ipywidgets.HBox([slider, w])"
    )
    expect(widget.get_by_label("Bins")).to_have_value("9")
    assert widget.bounding_box()["width"] > 400
    expect(widget.locator(".app")).to_have_class("app")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(widget.locator(".app")).to_have_class("app dark")
    widget.get_by_role("button", name="Switch between light and dark").click()
    expect(widget.locator(".app")).to_have_class("app")
    lab.wait_for("w.theme == 'light'")


def test_the_posterior_view_selects_nodes_and_shows_the_numbers(lab):
    widget = lab.run("w = post.widget(); w")
    expect(widget.locator(".name")).to_have_count(18)
    widget.get_by_label("Find").click()
    lab.page.keyboard.type("basil")  # B and A are also the notebook's keys for a new cell.
    expect(lab.page.locator(".jp-Cell")).to_have_count(1)
    widget.get_by_label("Find").press("Enter")
    lab.wait_for("list(w.selection['id']) == ['Basil']")
    share = lab.value("w.selection['probability'][0]")
    shown = widget.locator(".tooltip b").first.inner_text()
    assert float(shown.rstrip("%")) == pytest.approx(100 * share, abs=0.051)
    drag(lab.page, widget.locator(".network"), (0.01, 0.01), (0.02, 0.02))
    lab.page.keyboard.down("Shift")
    drag(lab.page, widget.locator(".network"), (0.001, 0.001), (0.999, 0.999))
    lab.page.keyboard.up("Shift")
    lab.wait_for("w.selection.height == 18")

    widget.get_by_role("tab", name="Blocks").click()
    matrix = widget.get_by_role("application", name="Co-clustering")
    for _ in range(6):
        matrix.press("ArrowRight")
    pair = widget.locator(".tooltip strong").inner_text().split(" and ")
    together = lab.value(
        f"sum(p for *ends, p in post.coclustering().rows() if set(ends) == set({pair}))"
    )
    expect(widget.locator(".tooltip b")).to_have_text(f"{round(100 * together)}%")

    widget.get_by_role("tab", name="Traces").click()
    r_hat = lab.value("post.summary().filter(parameter='mu.edges')['r_hat'][0]")
    expect(widget.get_by_role("application", name="mu.edges")).to_contain_text(f"R-hat {r_hat:.3f}")


def test_a_background_run_fills_in_and_stops(lab):
    widget = lab.run("run = model.start(net, draws=1_000_000, threads=1, seed=1); run")
    trace = widget.locator(".trace").first
    expect(trace).not_to_have_attribute("d", trace.get_attribute("d"))
    assert lab.value("run.done") is False
    widget.get_by_role("button", name="Stop").click()
    expect(widget.locator(".notice").first).to_contain_text("nterrupted")
    expect(widget.get_by_role("tab", name="Network")).to_be_visible()
    expect(widget.get_by_role("button", name="Stop")).to_be_hidden()
    assert lab.value("[run.done, run.result().interrupted]") == [True, True]


def test_a_live_view_fills_in_while_the_cell_runs(lab):
    widget = lab.run(
        "try:\n    model.sample_live(net, draws=1_000_000, threads=1, seed=1)\n"
        "except le.Interrupted as stop:\n    partial = stop.posterior"
    )
    trace = widget.locator(".trace").first
    expect(trace).not_to_have_attribute("d", trace.get_attribute("d"))
    lab.command("notebook:interrupt-kernel")
    expect(widget.get_by_role("tab", name="Network")).to_be_visible()
    assert lab.value("partial.interrupted")
