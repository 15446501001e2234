"""The report as a file in the browser, with names that try to be markup."""

from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from browser_tools import expect, watched_page
from PIL import Image

import localergm as le
from localergm.widgets.binning import bin_edges, extent

IMAGE, SCRIPT = "<img src=x onerror=alert(1)>", "</script><script>alert(2)</script>"
TABS = ["Statistics", "Goodness of fit", "Network", "Blocks", "Traces", "Summary"]


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    monks = le.datasets.sampson()
    names = {"Basil": IMAGE, "Peter": SCRIPT}
    groups = pl.col("group").replace({"Turks": IMAGE, "Loyal": SCRIPT})
    nodes = monks.nodes.select(
        pl.col("id").replace(names),
        groups.alias("</title><img src=x>"),
        known=pl.when(pl.int_range(pl.len()) > 0).then(groups),
    )
    net = le.Network(monks.edges.select(pl.all().replace(names)), nodes, directed=True)
    model = le.LocalERGM("edges + nodefactor('</title><img src=x>')", blocks="known")
    path = tmp_path_factory.mktemp("report") / "fit.html"
    model.sample(net, draws=100, seed=1, progress=False).report(path, draws=100, seed=1)
    return path.as_uri()


def test_names_stay_text_and_nothing_is_fetched(page, report):
    requests, dialogs = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: dialogs.append(dialog.message) or dialog.dismiss())
    page.goto(report)
    for tab in TABS:
        page.get_by_role("tab", name=tab).click()
        page.locator(".figure, table").first.hover()
        assert page.locator("img").count() == 0
    for name in (IMAGE, SCRIPT):
        expect(page.get_by_role("cell", name=name, exact=True).first).to_be_attached()
    page.get_by_role("tab", name="Network").click()
    page.get_by_label("Find").fill(IMAGE)
    page.get_by_label("Find").press("Enter")
    expect(page.locator(".tooltip strong")).to_have_text(IMAGE)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 1
    assert dialogs == []
    assert [url for url in requests if not url.startswith("data:")] == [report]


@pytest.mark.parametrize("tab", ["Statistics", "Network"])
def test_figures_save_as_svg_and_png(page, report, tab):
    page.goto(report)
    page.get_by_role("tab", name=tab).click()
    saved = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        saved[kind] = download.value.path()
    drawing = ElementTree.parse(saved["SVG"]).getroot()
    assert ("Observed" if tab == "Statistics" else IMAGE) in list(drawing.itertext())
    picture = Image.open(saved["PNG"]).convert("RGB")
    assert picture.width == 3 * int(drawing.get("width"))
    red, _, blue = np.asarray(picture).astype(int).T
    assert (blue - red > 100).mean() > 0.002


def test_it_follows_a_dark_system_and_fits_a_phone(browser, report):
    with watched_page(browser, color_scheme="dark") as page:
        page.set_viewport_size({"width": 400, "height": 800})
        page.goto(report)
        expect(page.locator(".app")).to_have_class("app dark")
        for tab in TABS:
            page.get_by_role("tab", name=tab).click()
            assert page.evaluate("document.documentElement.scrollWidth") <= 400, tab


def test_the_browser_and_matplotlib_bin_alike(page, tmp_path):
    rng = np.random.default_rng(1)
    columns = {
        "even": 2.0 * rng.poisson(300, 500),
        "few": rng.poisson(2, 500).astype(float),
        "real": rng.normal(size=500),
        "constant": np.full(500, 7.0),
    }
    le.Predictive("made up", pl.DataFrame(columns), {}).report(tmp_path / "bins.html")
    page.goto((tmp_path / "bins.html").as_uri())
    for label, values in columns.items():
        bars = page.get_by_role("application", name=label).locator(".series rect")
        counts = np.histogram(values, bin_edges(*extent(values), 40))[0]
        expect(bars).to_have_count(int(np.count_nonzero(counts)))
        heights = np.array(
            bars.evaluate_all("bars => bars.map(bar => +bar.getAttribute('height'))")
        )
        np.testing.assert_allclose(heights / heights.sum(), counts[counts > 0] / 500)
