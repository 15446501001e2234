"""The stopping rule, on chains whose behaviour is known."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.signal import lfilter

import localergm as le
from localergm.sampling.driver import Options
from localergm.sampling.run import Settings
from localergm.sampling.target import Quantities, Target


@dataclass
class Autoregression(Target):
    """Chains with a standard normal target. Each draw also records its iteration."""

    correlation: float = 0.0
    start: float = 0.0
    apart: float = 0.0
    cost: float = 1e6
    mixed: bool = True

    model = SimpleNamespace(name="test")
    network = le.Network.empty(5, directed=False)
    default_warmup, default_spacing = 0, 1
    factory = property(lambda self: self)
    layout = property(lambda self: {"x": ((), np.float64), "iteration": ((), np.int64)})
    axes = property(lambda self: {"x": [], "iteration": []})

    def keep(self, taken):
        return taken

    def label_free(self, stored):
        return Quantities(["x"], stored["x"][None].copy())

    def open(self, seed, indices, warmup, states):
        return Chains(self, seed, indices, states)


class Chains:
    def __init__(self, target, seed, indices, states):
        self.target, self.paths = target, []
        for index in indices:
            noise = np.random.default_rng([seed, index]).normal(size=400_000)
            path = lfilter([np.sqrt(1 - target.correlation**2)], [1, -target.correlation], noise)
            path[:300] += target.start * (index + 1)
            self.paths.append(path + target.apart * index)
        self.done = [int(state) for state in states or [0] * len(indices)]
        self.drawn = [0] * len(indices)
        self.waiting = [[] for _ in indices]

    def advance(self, draws, spacing, threads, max_work, watch):
        for chain, count in enumerate(draws):
            while count and self.done[chain] * self.target.cost < max_work:
                self.done[chain] += spacing
                self.drawn[chain] += 1
                self.waiting[chain].append(self.done[chain])
                count -= 1

    def take(self):
        taken, self.waiting = self.waiting, [[] for _ in self.paths]
        return [
            {"x": path[at], "iteration": at} for path, at in zip(self.paths, taken, strict=True)
        ]

    def progress(self):
        return [(0, n, at * self.target.cost) for n, at in zip(self.drawn, self.done, strict=True)]

    def states(self):
        return [b"%d" % done for done in self.done]

    def reports(self):
        return [{"auxiliary_mixed": self.target.mixed}] * len(self.paths)


def sample(target, draws=None, max_work=None):
    settings = Settings.checked(1, 4, draws, None, max_work)
    return le.Posterior.sampled(target, settings, Options(1, False, None, None, 1), any_seed=False)


def test_a_run_stops_soon_after_it_converges():
    post = sample(Autoregression(0.8))
    assert post.converged
    assert post.notes == []
    assert 400 <= post.summary()["ess"][0] < 1500


def test_a_long_run_thins_its_draws_and_keeps_them_evenly_spaced():
    post = sample(Autoregression(0.995, cost=1e3))
    assert post.converged
    assert post.run.spacing >= 8
    assert post.draws["x"].shape[1] <= 5000
    assert np.all(np.diff(post.extend(10).draws["iteration"]) == post.run.spacing)


@pytest.mark.parametrize("cost", [1e5, 1e6, 1e7])
def test_an_early_drift_is_dropped(cost):
    post = sample(Autoregression(start=10, cost=cost))
    assert post.converged
    assert post.run.discarded >= 300
    assert post.summary()["sd"][0] < 1.5


def test_chains_that_disagree_stop_at_the_cap_and_say_so_everywhere():
    with pytest.warns(le.ConvergenceWarning, match="cap on work"):
        post = sample(Autoregression(apart=1), max_work=10)
    assert not post.converged
    assert not post.interrupted
    assert post.run.work == pytest.approx(10e9, rel=0.01)
    shown = (repr(post), post._repr_html_(), post.summary()["note"][0], post.notes[0])
    assert all("cap on work" in text for text in shown)
    assert "cap on work" in post.to_arviz().posterior.attrs["notes"]


def test_a_capped_run_goes_on_to_the_draws_of_an_uncapped_one():
    target = Autoregression(0.9)
    with pytest.warns(le.ConvergenceWarning):
        capped = sample(target, max_work=1.3)
    assert np.array_equal(capped.extend().draws["x"], sample(target).draws["x"])


def test_a_given_number_of_draws_is_capped_only_on_request():
    target = Autoregression(cost=1e9)
    assert sample(target, draws=500).draws["x"].shape == (4, 500)
    with pytest.warns(le.ConvergenceWarning):
        post = sample(target, draws=500, max_work=1600)
    assert post.draws["x"].shape == (4, 400)
    assert not post.converged


def test_auxiliary_draws_that_do_not_mix_are_never_called_converged():
    with pytest.warns(le.ConvergenceWarning, match="gwesp"):
        post = sample(Autoregression(mixed=False), draws=1000)
    assert post.summary()["r_hat"][0] < 1.01
    assert not post.converged
