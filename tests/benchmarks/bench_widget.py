"""How fast the widget redraws, in headless Chromium without a GPU, and how large it is."""

import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from browser_tools import chromium, watched_page
from harness import Figure, timed
from planted import planted

import localergm as le
from localergm.widgets.widget import BUNDLE

# From each move of the pointer until the page has painted the frame that follows it.
TIME_EVENTS = """() => {
    window.times = [];
    addEventListener("pointermove", () => {
        const start = performance.now();
        const painted = new MessageChannel();
        painted.port1.onmessage = () => times.push(performance.now() - start);
        requestAnimationFrame(() => painted.port2.postMessage(0));
    }, { capture: true });
}"""
REDRAW_NETWORK = """() => new Promise(resolve => {
    const ties = document.querySelector(".localergm").shadowRoot.querySelector("select");
    const start = performance.now();
    ties.selectedIndex = 2 - ties.selectedIndex;  // Automatic and Within blocks, in turn.
    ties.onchange();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
})"""


@contextmanager
def opened(write, tab):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "report.html"
        write(path)
        with watched_page(browser) as page:
            page.goto(path.as_uri())
            page.get_by_role("tab", name=tab).click()
            page.locator(".figure").first.wait_for()
            yield page


def redraws(page):
    """Drag across the first figure, and give the time of each redraw."""
    box = page.locator(".figure").first.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 45, y)
    page.mouse.down()
    page.evaluate(TIME_EVENTS)
    for i, x in enumerate(np.linspace(60, 290, 20)):
        page.mouse.move(box["x"] + x, y)
        page.wait_for_function(f"times.length > {i}")
    return page.evaluate("times")


def bench_bundle():
    yield Figure("size", len(BUNDLE.encode()) / 1000, "kB", "under 150 kB")


def bench_brush():
    model = le.LocalERGM("edges + mutual + ttriple", "edges + mutual", le.StickBreaking(5))
    post = model.sample(le.datasets.sampson(), draws=250, seed=1, progress=False)
    pred = post.predictive(100_000, seed=1, distributions=False)
    labels = [*pred.statistics.columns, *pred.split.columns][:6]
    with opened(lambda path: pred.report(path, labels), "Statistics") as page:
        times = redraws(page)
    name = "100,000 draws, six histograms"
    yield Figure(f"{name}: median redraw", statistics.median(times), "ms", "50 ms")
    yield Figure(f"{name}: slowest redraw", max(times), "ms", "50 ms")


def bench_network():
    for n_nodes in (2000, 10_000):
        net, _ = planted(n_nodes, 1)
        model = le.LocalERGM("edges", blocks=le.StickBreaking(n_nodes // 4))
        post = model.sample(net, draws=50, warmup=20, chains=2, seed=1, progress=False)
        built = timed(post.widget)
        name = f"{n_nodes:,} nodes, {post.memberships()['block'].n_unique():,} blocks"
        yield Figure(f"{name}: post.widget()", built.cpu, "CPU s")
        with opened(lambda path, post=post: post.report(path, draws=2), "Network") as page:
            whole = statistics.median(page.evaluate(REDRAW_NETWORK) for _ in range(5))
            times = redraws(page)
        yield Figure(f"{name}: full redraw", whole, "ms")
        target = "usable" if n_nodes == 2000 else ""
        yield Figure(f"{name}: median frame while panning", statistics.median(times), "ms", target)
