"""Whether the maximum likelihood estimate exists, and which dyads are forced if it does not.

It exists when the sufficient statistics lie inside the polytope of their possible values (Rinaldo,
Petrović and Fienberg 2013). Otherwise they lie in a face, and the likelihood rises for ever along a
direction that we call the levels: each dyad keeps only the states that score highest under it.
The levels are zero exactly when the estimate exists.
"""

import numpy as np

from localergm import _core
from localergm.degree.classes import (
    DegreeClasses,
    Degrees,
    Floats,
    Integers,
    Structure,
    joined,
    parts,
)
from localergm.degree.reciprocity import remaining_levels
from localergm.errors import LocalErgmError
from localergm.network.ties import Index


def find_levels(
    degrees: Degrees, classes: DegreeClasses, structure: Structure, ties: Index
) -> Floats:
    """The levels of the smallest face that holds the data. Only reciprocity needs the `ties`."""
    levels = _degree_levels(degrees, classes, structure)
    if not structure.reciprocity or _core.mutual_count_can_vary(ties):
        return levels
    return remaining_levels(levels, classes, structure, ties)


def _degree_levels(degrees: Degrees, classes: DegreeClasses, structure: Structure) -> Floats:
    if structure.sender and structure.receiver:
        sender, receiver = map(classes.means, _tight_cuts(degrees.sent, degrees.received))
        if not structure.directed:
            return joined(sender + receiver, sender + receiver, 0)
        return joined(sender - sender[0], receiver + sender[0], 0)
    full = classes.sizes * (classes.n_nodes - 1)
    sender, receiver = (
        free * ((totals == full).astype(float) - (totals == 0))
        for totals, free in zip(parts(classes.observed)[:2], structure.free[:2], strict=True)
    )
    return joined(sender, receiver, 0)


def _tight_cuts(sent: Integers, received: Integers) -> tuple[Integers, Integers]:
    """Each node's sender and receiver level, in integer arithmetic and without the ties.

    The k keenest senders cannot send more than the receivers can take from k nodes (the
    Fulkerson-Chen inequalities, which describe the polytope). The k at which they send exactly
    that cut the senders into groups. A receiver takes a tie from all senders of the earlier groups
    and none of the later; it shares a level with the one group, if any, that it takes a part of.
    """
    n = len(sent)
    order = np.argsort(-(sent * n + received))
    rank = np.empty(n, np.int64)
    rank[order] = np.arange(1, n + 1)
    taking = n - np.cumsum(np.bincount(received, minlength=n))
    capacity = np.concatenate([[0], np.cumsum(taking)])
    # Among the first k, a node that could take k ties takes one fewer: none from itself.
    early = rank <= received
    entering = np.bincount(rank[early], minlength=n + 1)
    own = np.cumsum(entering - np.bincount(received[early] + 1, minlength=n + 1))
    slack = capacity - own - np.concatenate([[0], np.cumsum(sent[order])])
    if slack.min() < 0:
        raise LocalErgmError(
            f"No network has these degrees: the {int(np.argmax(slack < 0)):,} largest need more "
            "partners than the other degrees allow."
        )
    tight = slack == 0
    group = np.cumsum(tight) - tight
    latest = received + (rank <= received + 1)
    filled = np.where(tight[latest], latest, received + early)
    return -2 * group[rank], 2 * group[filled] + tight[filled]
