from typing import Any, final

import numpy as np
from numpy.typing import NDArray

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
