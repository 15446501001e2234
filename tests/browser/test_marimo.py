"""The widgets in marimo."""

from browser_tools import LOOPBACK, drag, expect, server

APP = """
import marimo

app = marimo.App(width="medium")

@app.cell
def _():
    import marimo as mo
    import localergm as le
    net = le.datasets.sampson()
    model = le.LocalERGM("edges + mutual")
    post = model.sample(net, draws=100, seed=1, progress=False)
    checks = mo.ui.anywidget(post.predictive(300, seed=1).widget())
    checks
    return checks, mo, model, net

@app.cell
def _(checks, mo):
    mo.md(f"Python has {checks.selection.height} draws")

@app.cell
def _(model, net):
    run = model.start(net, draws=1_000_000, threads=1, seed=1)
    run
"""


def test_a_brush_reruns_a_cell_and_stop_works(page, tmp_path):
    (tmp_path / "app.py").write_text(APP)
    with server(["marimo", "run", "app.py", "--headless", f"--host={LOOPBACK}"], tmp_path) as url:
        page.goto(url)
        checks, run = (page.locator(".localergm").nth(i) for i in range(2))
        expect(run.locator(".trace").first).to_be_attached()
        run.get_by_role("button", name="Stop").click()
        expect(run.get_by_role("tab", name="Network")).to_be_visible()

        expect(page.get_by_text("Python has 300 draws")).to_be_visible()
        drag(page, checks.locator(".figure").first, (0.55, 0.5), (0.95, 0.5))
        selected = int(checks.locator(".caption").inner_text().split()[0])
        assert 0 < selected < 300
        expect(page.get_by_text(f"Python has {selected} draws")).to_be_visible()
        page.goto("about:blank")
