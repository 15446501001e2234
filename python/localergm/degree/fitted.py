"""Fitted probabilities, for pairs of nodes."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from localergm.degree.classes import Floats
from localergm.degree.solution import DegreeSolution
from localergm.limits import MAX_MATRIX_NODES, MAX_TIES, check_limit
from localergm.network import Network
from localergm.network.edge_lists import edge_list_ties
from localergm.network.ties import Index


def states_of(solution: DegreeSolution, pairs: Index) -> Floats:
    """Axes: state (null, out only, back only, mutual); pair of node positions."""
    return solution.dyads.at(solution.classes.of_node[pairs].astype(np.uint32, order="C")).T


def tie_probabilities(solution: DegreeSolution, net: Network, pairs: Any) -> Floats:
    if pairs is not None:
        ties = edge_list_ties(pairs, net.nodes.select("id"), weight=False)[0]
        states = states_of(solution, np.column_stack([ties.tails, ties.heads]))
        return np.where(ties.tails == ties.heads, 0.0, _of_arc(states))
    check_limit("nodes for a matrix (give pairs instead)", net.n_nodes, MAX_MATRIX_NODES)
    of_node = solution.classes.of_node
    by_class = np.vstack([_of_arc(states) for _, states in solution.row_blocks()])
    matrix = by_class[np.ix_(of_node, of_node)]
    np.fill_diagonal(matrix, 0)
    return matrix


def forced_ties(solution: DegreeSolution, net: Network) -> pl.DataFrame:
    # Without the finite part, no probability that is merely tiny can pass for zero.
    face, sizes = replace(solution, theta=0 * solution.theta), solution.classes.sizes
    tables, count = [], 0
    for rows, states in face.row_blocks():
        probability = _of_arc(states)
        tail, head = np.nonzero(probability % 1 == 0)
        count += int(sizes[rows][tail] @ sizes[head])
        check_limit("forced ties to list", count, MAX_TIES)
        table = {"tail": tail + rows.start, "head": head, "probability": probability[tail, head]}
        tables.append(pl.DataFrame(table))
    nodes = net.nodes.select("id", kind=solution.classes.of_node).with_row_index()
    first, second = pl.col("index"), pl.col("index_right")
    return (
        pl.concat(tables)
        .join(nodes, left_on="tail", right_on="kind")
        .join(nodes, left_on="head", right_on="kind")
        .filter(first != second if net.directed else first < second)
        .sort(first, second)
        .select(source="id", target="id_right", probability="probability")
    )


def _of_arc(states: Floats) -> Floats:
    """Dividing by the total makes a forced arc's probability exactly 1."""
    null, out, back, both = states
    return np.asarray((out + both) / ((out + both) + (null + back)))
