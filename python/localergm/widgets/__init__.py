"""The notebook widget, Matplotlib figures and the HTML report.

Results inherit their `widget`, `plot` and `report` from here. Nothing heavy is imported until one
is called.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from localergm.errors import import_extra
from localergm.paths import PathName

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from localergm.network import Network
    from localergm.results.posterior import Posterior
    from localergm.widgets.live import BackgroundRun
    from localergm.widgets.page import Page
    from localergm.widgets.widget import FitWidget, PredictiveWidget

Labels = str | Sequence[str] | None


class PredictiveViews:
    """The figures of a predictive distribution, a comparison or a sweep."""

    def widget(self, statistics: Labels = None, **state: Any) -> PredictiveWidget:
        """Histograms that filter each other, and goodness-of-fit panels.

        `state` sets any trait of the widget, such as `bins`, `overlay`, `tab` or `theme`.
        """
        from localergm.widgets.widget import PredictiveWidget

        return PredictiveWidget(self, statistics, **state)

    def plot(
        self,
        view: str | None = None,
        statistics: Labels = None,
        *,
        against: Any = None,
        **options: Any,
    ) -> Figure:
        """A Matplotlib figure of the "statistics", the goodness of "fit" or the "sweep".

        `options` are `scale` and, for the first, `bins`, `overlay` and `n_blocks`.
        A sweep is drawn `against` another sweep, or a list of them.
        """
        from localergm.widgets.pages import predictive_page

        return _plot(predictive_page(self, statistics, against), view, options)

    def report(self, path: PathName, statistics: Labels = None) -> None:
        """Write the widget as one HTML file that needs neither Python nor a network."""
        from localergm.widgets.pages import predictive_page
        from localergm.widgets.report import write_page

        write_page(path, predictive_page(self, statistics))


class FitViews:
    """The figures of a posterior or an estimate."""

    def widget(self, parameters: Labels = None, **state: Any) -> FitWidget:
        """The network with its memberships, the co-clustering matrix, traces and the summary.

        `state` sets any trait of the widget, such as `tab`, `nodes` or `theme`.
        """
        from localergm.widgets.widget import FitWidget

        return FitWidget(self, parameters, **state)

    def plot(self, view: str | None = None, parameters: Labels = None, **options: Any) -> Figure:
        """A Matplotlib figure of the "network", the "blocks" or the "traces"."""
        from localergm.widgets.pages import fit_page

        return _plot(fit_page(self, parameters), view, options)

    def report(self, path: PathName, draws: int = 1000, seed: int | None = None) -> None:
        """Write the fit and `draws` predictive draws as one self-contained HTML file."""
        from localergm.widgets.report import write_report

        write_report(path, self, draws, seed)


class LiveVerbs:
    """Ways to watch a model's `sample`. `options` are those of `sample`."""

    def start(self, net: Network, **options: Any) -> BackgroundRun:
        """Sample in the background. The run shows itself as a live view with a Stop button."""
        from localergm.widgets.live import BackgroundRun

        return BackgroundRun(self, net, options)

    def sample_live(self, net: Network, **options: Any) -> Posterior:
        """`sample`, with traces that fill in while the chains run."""
        run = self.start(net, **options)
        run.show()
        return run.result()


def _plot(page: Page, view: str | None, options: dict[str, Any]) -> Figure:
    import_extra("matplotlib", "plot")
    from localergm.widgets.plots import plot

    return plot(page, view, options)
