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
