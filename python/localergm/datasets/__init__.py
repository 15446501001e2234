"""Networks that ship with the package."""

from pathlib import Path

import polars as pl

from localergm.network import Network


def sampson() -> Network:
    """Liking among 18 novices in a New England monastery: 88 directed ties.

    A tie means that one novice named the other at any of three points in time. `group` holds
    Sampson's factions, `group3` and `group4` are later groupings, and `cloisterville` marks those
    who had attended the minor seminary.

    Collected by S. F. Sampson (1968), "A novitiate in a period of change: an experimental and
    case study of relationships", PhD thesis, Cornell University.
    """
    folder = Path(__file__).parent
    edges, nodes = (
        pl.read_csv(Path(folder, f"sampson_{part}.csv").read_bytes()) for part in ("edges", "nodes")
    )
    return Network(edges, nodes, directed=True)
