"""The largest inputs accepted. Each is checked before the memory for it is allocated."""

from localergm.errors import LocalErgmError

MAX_NODES = 10_000_000
MAX_TIES = 200_000_000
MAX_SIMULATED_TIES = 50_000_000  # In one drawn network.
MAX_MATRIX_NODES = 30_000  # For anything that holds a value for every pair of nodes.
MAX_FILE_BYTES = 4_000_000_000
MAX_CELLS = 400_000_000  # Rows times columns of a table in a file.
MAX_COLUMNS = 50_000
MAX_DEGREE_CLASSES = 50_000  # Distinct degrees, or pairs of out- and in-degree, in a degree model.
MAX_DEGREE_SAMPLE_NODES = 10_000  # For the posterior of a degree model.
MAX_LOGLINEAR_NODES = 3_000
MAX_BLOCKS = 2_500_000
MAX_SAMPLED_BLOCKS = 30_000  # The draws of a node's block are 16-bit.
MAX_BLOCKS_BEYOND_NODES = 10_000  # Latent blocks, where they outnumber the nodes.
MAX_NODE_KINDS = 64  # Combinations of covariate levels that the search for blocks adjusts for.
MAX_FORMULA_LENGTH = 10_000  # Characters.
MAX_STATISTICS = 5_000  # In one formula.
MAX_SIMULATED_PARAMETERS = 1_000  # In a Monte Carlo maximum likelihood fit.
MAX_CHAINS = 1_000
MAX_DRAWS = 10_000_000  # Per chain.
MAX_STORED_VALUES = 1_000_000_000  # Numbers in all the draws of one result.
MAX_DRAWN_NODES = 100_000  # In the widget's and Matplotlib's picture of a network.
MAX_DRAWN_TIES = 1_000_000
MAX_SAVED_BYTES = 32_000_000_000  # The unpacked contents of a saved file.


def check_limit(what: str, count: int, limit: int) -> None:
    """Refuse a `count` of `what` (a plural, such as "nodes") that is above `limit`."""
    if count > limit:
        raise LocalErgmError(f"Too many {what}: {count:,}. The limit is {limit:,}.")
