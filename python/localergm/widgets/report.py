"""The widget as one HTML file that fetches nothing."""

import json
from base64 import b64encode
from dataclasses import replace
from html import escape
from typing import Any

from localergm.paths import PathName
from localergm.storage import atomic_write, check_writable
from localergm.widgets.page import Page
from localergm.widgets.pages import fit_page, predictive_page, stopped_in_warmup
from localergm.widgets.widget import BUNDLE, FitWidget, PredictiveWidget, View

# The code and the data are in Base64, so no text of a user's can end the script.
TEMPLATE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src blob: data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<body style="max-width: 1080px; margin: 24px auto; padding: 0 12px">
<noscript>This report needs JavaScript.</noscript>
<main></main>
<script type="module">
import {{ renderReport }} from "data:text/javascript;base64,{bundle}";
renderReport(document.querySelector("main"), {state}, "{page}");
</script>
</html>
"""


def write_report(path: PathName, fit: Any, draws: int = 1000, seed: int | None = None) -> None:
    """Write a fit beside its predictive check."""
    check_writable(path)
    page = fit_page(fit)
    checks = Page("") if stopped_in_warmup(fit) else predictive_page(fit.predictive(draws, seed))
    whole = replace(
        page,
        notices=list(dict.fromkeys(page.notices + checks.notices)),
        histograms=checks.histograms,
        fit=checks.fit,
        tables=[*(page.tables or []), *(checks.tables or [])],
    )
    write_page(path, whole)


def write_page(path: PathName, page: Page) -> None:
    state = {
        name: trait.default()
        for widget in (View, PredictiveWidget, FitWidget)
        for name, trait in widget.class_own_traits(sync=True).items()
        if name != "page"
    }
    text = TEMPLATE.format(
        title=escape(page.title),
        bundle=b64encode(BUNDLE.encode()).decode(),
        state=json.dumps(state),
        page=b64encode(page.encode()).decode(),
    )
    with atomic_write(path) as stream:
        stream.write(text.encode())
