"""Drive Chromium, JupyterLab and marimo. The browser tests and the benchmarks share this."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest

LOOPBACK = "127.0.0.1"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium():
    """The browser on PATH. Without it tests skip, except in CI."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    missing = [name for name in ("playwright", "jupyterlab", "marimo") if not find_spec(name)]
    if missing or not path:
        lacking = ", ".join(missing if path else ["chromium on PATH", *missing])
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"browser tests need {lacking}")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def record_faults(page):
    """A list that collects console errors, and requests beyond loopback, which are blocked."""
    faults = []

    def block(route):
        faults.append(f"requested {route.request.url}")
        route.abort()

    page.route(lambda url: urlsplit(url).hostname not in (None, LOOPBACK), block)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
    return faults


@contextmanager
def watched_page(browser, **options):
    page = browser.new_page(viewport={"width": 1100, "height": 1000}, **options)
    faults = record_faults(page)
    yield page
    page.close()
    assert faults == []


@contextmanager
def server(arguments, folder):
    """Run `python -m` with the arguments and a free port, with all its settings in `folder`."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    homes += ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]
    env = os.environ | {name: str(folder / f".{name.lower()}") for name in homes}
    log = folder / "server.log"
    with log.open("w") as stream:
        command = [sys.executable, "-m", *arguments, f"--port={port}"]
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
        )
    try:
        deadline = time.monotonic() + 90
        while not _listening(port):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://{LOOPBACK}:{port}"
    finally:
        process.terminate()
        process.wait(60)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def jupyterlab(browser, folder):
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = {"cells": [], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    (folder / "test.ipynb").write_text(json.dumps(empty))
    settings = folder / ".jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    token = secrets.token_hex(16)
    arguments = [
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        f"--ip={LOOPBACK}",
        f"--IdentityProvider.token={token}",
        # JupyterLab itself would otherwise look for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with server(arguments, folder) as address:
        page = browser.new_page(viewport={"width": 1400, "height": 1100})
        yield Notebook(page, f"{address}/lab/tree/test.ipynb?token={token}")
        page.close()


class Notebook:
    """One cell of a notebook in JupyterLab, with a live kernel."""

    def __init__(self, page, address):
        self.page = page
        self.faults = record_faults(page)
        page.goto(address)
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.status === "idle" """,
            timeout=90_000,
        )

    def command(self, name, **arguments):
        script = "([name, args]) => { window.jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run(self, code):
        """Start `code` in the cell, and give the widget that it will show."""
        self.page.evaluate(
            """code => {
                const { model } = window.jupyterapp.shell.currentWidget.content.activeCell;
                model.clearExecution();
                model.sharedModel.setSource(code);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        return self.page.locator(".localergm")

    def execute(self, code, expression="None"):
        """Run `code` in the kernel, then give the value of `expression` by way of JSON."""
        reply = self.page.evaluate(
            """async ([code, value]) => {
                const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
                const request = { code, user_expressions: { value } };
                return (await kernel.requestExecute(request).done).content;
            }""",
            [code, f"__import__('json').dumps({expression}).encode().hex()"],
        )
        assert reply["status"] == "ok", reply
        value = reply["user_expressions"]["value"]
        assert value["status"] == "ok", value
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def value(self, expression):
        return self.execute("", expression)

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not self.value(f"bool({condition})"):
            assert time.monotonic() < deadline, f"never true in the kernel: {condition}"
            time.sleep(0.05)


def drag(page, figure, start, end):
    """Drag between two points of a figure, given as shares of its width and height."""
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    page.mouse.move(*points[0])
    page.mouse.down()
    page.mouse.move(*points[1], steps=4)
    page.mouse.up()
