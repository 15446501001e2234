from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Chains",
    "Choices",
    "DegreeChains",
    "Dyads",
    "Ensemble",
    "Measure",
    "Observed",
    "Problem",
    "Redraw",
    "Rewiring",
    "Scenarios",
    "Terms",
    "__version__",
    "autocorrelation_times",
    "bin_start",
    "block_visits",
    "diagnose",
    "find_blocks",
    "inspect_direction",
    "mutual_count_can_vary",
    "relabel",
    "shared_blocks",
    "simulate_dyads",
]

__version__: str

def find_blocks(
    n_nodes: int,
    directed: bool,
    edge_index: NDArray[np.uint32],
    missing_index: NDArray[np.uint32],
    *,
    kinds: NDArray[np.uint32],
    observed: NDArray[np.int32],
    n_blocks: int,
    exact: bool,
    seed: int,
    threads: int,
) -> NDArray[np.uint32]: ...

@final
class Terms:
    def __new__(
        cls,
        specs: list[dict[str, Any]],
        n_nodes: int,
        directed: bool,
        size_scaling: str | None = None,
        max_out_degree: int | None = None,
    ) -> Terms: ...
    def statistics(self, edge_index: NDArray[np.uint32]) -> NDArray[np.float64]: ...

def bin_start(bin: int) -> int: ...

@final
class Measure:
    def __new__(
        cls,
        terms: Terms,
        unobserved: NDArray[np.uint32] | None = None,
        split: bool = False,
        observed: NDArray[np.uint32] | None = None,
        distributions: bool = False,
    ) -> Measure: ...
    def networks(self, edge_indices: list[NDArray[np.uint32]], threads: int) -> dict[str, Any]: ...

@final
class Scenarios:
    def __new__(cls, within: Terms, between: Terms | None, spec: dict[str, Any]) -> Scenarios: ...
    def simulate(self, measure: Measure, keep: bool, threads: int) -> dict[str, Any]: ...
    def replay(
        self, start: int, end: int, stretch: int, threads: int
    ) -> list[NDArray[np.uint32]]: ...

@final
class Problem:
    def __new__(
        cls,
        edge_index: NDArray[np.uint32],
        missing_index: NDArray[np.uint32],
        within: Terms,
        between: Terms | None,
        spec: dict[str, Any],
    ) -> Problem: ...
    @property
    def default_warmup(self) -> int: ...
    @property
    def default_spacing(self) -> int: ...

@final
class Chains:
    def __new__(
        cls,
        problem: Problem,
        seed: int,
        indices: list[int],
        warmup: int,
        states: list[bytes] | None = None,
    ) -> Chains: ...
    def advance(
        self,
        draws: list[int],
        spacing: int,
        threads: int,
        max_work: float,
        watch: Callable[[], None],
    ) -> None: ...
    def progress(self) -> list[tuple[int, int, float]]: ...
    def take(self) -> list[dict[str, NDArray[Any]]]: ...
    def states(self) -> list[bytes]: ...
    def reports(self) -> list[dict[str, Any]]: ...

def diagnose(
    values: NDArray[np.float64], threads: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def relabel(
    z: NDArray[np.int16], n_blocks: int, threads: int
) -> tuple[NDArray[np.int16], NDArray[np.int16]]: ...
def block_visits(
    z: NDArray[np.int16], n_blocks: int, threads: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint32]]: ...
def shared_blocks(
    z: NDArray[np.int16], n_blocks: int, at_least: int, threads: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint32]]: ...

@final
class Observed:
    def __new__(
        cls,
        edge_index: NDArray[np.uint32],
        missing_index: NDArray[np.uint32],
        labels: NDArray[np.uint32],
        threads: int,
    ) -> Observed: ...

@final
class Choices:
    def __new__(
        cls,
        terms: Terms,
        observed: Observed,
        *,
        between: bool,
        conditional: bool,
        most_classes: int,
    ) -> Choices: ...
    @property
    def variables(self) -> float: ...
    @property
    def ties(self) -> float: ...
    def add_rival(self, size: int, difference: NDArray[np.float64]) -> None: ...
    def near_maximum(
        self, theta: NDArray[np.float64], face: NDArray[np.float64], free: NDArray[np.bool_]
    ) -> NDArray[np.float64] | None: ...
    def thinned(self) -> Choices | None: ...
    def evaluate(
        self, theta: NDArray[np.float64], face: NDArray[np.float64], observed: bool = False
    ) -> tuple[float, NDArray[np.float64], NDArray[np.float64]]: ...
    def survey(
        self,
        theta: NDArray[np.float64],
        face: NDArray[np.float64],
        direction: NDArray[np.float64],
        tolerance: float,
    ) -> tuple[NDArray[np.float64], float, float, float]: ...

@final
class Ensemble:
    def __new__(cls, terms: Terms, observed: Observed, most_groups: int, seed: int) -> Ensemble: ...
    @property
    def replicates(self) -> int: ...
    def keep_to_one_phase(self, one_phase: bool) -> None: ...
    def restart(self) -> None: ...
    def scores(
        self, theta: NDArray[np.float64], schedule: tuple[int, int, int], tilt: float = 0.0
    ) -> tuple[NDArray[np.float64], NDArray[np.float64] | None, float] | None: ...
    def slopes(
        self,
        origin: NDArray[np.float64],
        theta: NDArray[np.float64],
        share: float,
        schedule: tuple[int, int, int],
    ) -> tuple[NDArray[np.float64], NDArray[np.float64] | None, float] | None: ...
    def impute(self, theta: NDArray[np.float64], shift: float) -> NDArray[np.uint32]: ...
    def add_rivals(self, choices: Choices) -> None: ...

@final
class Redraw:
    def __new__(
        cls,
        within: Terms,
        between: Terms,
        observed: Observed,
        movers: NDArray[np.uint32],
        counts: tuple[int, int],
        seed: int,
    ) -> Redraw: ...
    def sweep(
        self,
        within: NDArray[np.float64],
        between: NDArray[np.float64],
        log_priors: NDArray[np.float64],
    ) -> NDArray[np.uint32]: ...

def autocorrelation_times(series: NDArray[np.float64]) -> NDArray[np.float64]: ...

@final
class Dyads:
    def __new__(cls, theta: NDArray[np.float64], levels: NDArray[np.float64]) -> Dyads: ...
    def rows(self, start: int, stop: int) -> NDArray[np.float64]: ...
    def at(self, classes: NDArray[np.uint32]) -> NDArray[np.float64]: ...
    def moments(self, sizes: NDArray[np.float64], threads: int) -> NDArray[np.float64]: ...
    def maximize(
        self,
        sizes: NDArray[np.float64],
        observed: NDArray[np.float64],
        free: tuple[bool, bool, bool],
        ridge: float,
        threads: int,
    ) -> tuple[NDArray[np.float64], float]: ...

@final
class Rewiring:
    def __new__(
        cls,
        n_nodes: int,
        ties: NDArray[np.uint32],
        directed: bool,
        held: tuple[bool, bool],
        seed: int,
        index: int,
    ) -> Rewiring: ...
    def advance(self, steps: int) -> NDArray[np.uint32]: ...

def simulate_dyads(
    thetas: NDArray[np.float64], directed: bool, seed: int, first: int, threads: int
) -> list[NDArray[np.uint32]]: ...
def mutual_count_can_vary(arcs: NDArray[np.uint32]) -> bool: ...
def inspect_direction(
    classes: NDArray[np.uint32],
    states: NDArray[np.uint8],
    levels: NDArray[np.float64],
    candidate: NDArray[np.float64],
) -> tuple[list[list[int]], float, list[float]]: ...

@final
class DegreeChains:
    def __new__(
        cls, spec: object, seed: int, indices: list[int], warmup: int, states: list[bytes] | None
    ) -> DegreeChains: ...
    def advance(
        self,
        draws: list[int],
        spacing: int,
        threads: int,
        max_work: float,
        watch: Callable[[], None],
    ) -> None: ...
    def progress(self) -> list[tuple[int, int, float]]: ...
    def take(self) -> list[dict[str, NDArray[Any]]]: ...
    def states(self) -> list[bytes]: ...
    def reports(self) -> list[dict[str, Any]]: ...
