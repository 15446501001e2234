"""Chromium, and notebook servers on loopback, for the browser tests."""

import pytest
from browser_tools import chromium, jupyterlab, watched_page


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("lab")) as notebook:
        yield notebook


@pytest.fixture
def lab(notebook):
    """The shared notebook. A test fails if the console has errors or a request left loopback."""
    yield notebook
    faults, notebook.faults[:] = notebook.faults[:], []
    assert faults == []
