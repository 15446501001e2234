"""Whether the maximum likelihood estimate of a dependent model is finite.

It is finite if the pseudo-likelihood estimate is. If that runs off in some direction, no graph one
tie away scores more than the observed graph in that direction, but a distant one may. Annealing
looks for such rivals, which join the choices, until a direction stands or none is left.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from localergm import _core
from localergm.estimate.exact import Ascent, refuse_collinear
from localergm.estimate.failures import degenerate
from localergm.estimate.part import FAR, Part, Solution
from localergm.estimate.reweighting import mean_errors
from localergm.estimate.simulator import Simulator, new_ensemble
from localergm.estimate.span import Floats, Span

_PULLS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
_MOST_ROUNDS = 30
_MOST_WORK = 2e8  # Of one round, once it has tried each pull.


def settle_face(
    part: Part, independent: Solution, seed: int, peers: Sequence[Part] = ()
) -> Solution:
    """The pseudo-likelihood estimate on the face of the maximum likelihood estimate.

    No tie of `part` may be missing. What `independent` leaves open stays open. The face also holds
    the graphs of the `peers`.
    """
    choices, dependent = part.choices(conditional=True), part.dependent(independent.span)
    absent = part.absent_statistics() & dependent
    for peer in peers:
        absent = absent & peer.absent_statistics()
        for sign in (1, -1):
            choices.add_rival(part.largest_block, sign * (peer.statistics - part.statistics))
    known, zero = independent.face - absent, np.zeros(len(absent))
    movable = independent.span.free | dependent
    origin = independent.theta + FAR * independent.face * part.moves_on(independent.face)
    ensemble = new_ensemble(part, part.terms, seed)
    for _ in range(_MOST_ROUNDS):
        solution = Ascent(part, choices, movable).run(part.start(choices), known)
        certain = part.of_one_tie[independent.face != 0].all()
        if certain and (solution.span.undetermined == absent).all():
            break
        _add_rivals(ensemble, choices, origin, solution.face)
        violation = choices.survey(solution.theta, zero, solution.face, 0.5)[1]
        gram = choices.survey(solution.theta, solution.face, zero, 0.5)[0]
        if violation < 1e-6 and Span.of(gram, movable).free.sum() == solution.span.free.sum():
            break
    solution = replace(solution, span=solution.span.within(independent.span))
    refuse_collinear(part, choices, solution, part.of_one_dyad | dependent)
    return solution


def _add_rivals(
    ensemble: _core.Ensemble, choices: _core.Choices, origin: Floats, face: Floats
) -> None:
    work = 0.0
    for _ in range(8):
        for first in _PULLS:
            for pull in (first, first + 3, FAR):
                drawn = ensemble.scores(origin + pull * face, (4, 1, 1))
                work += _MOST_WORK if drawn is None else drawn[2]
                ensemble.add_rivals(choices)
            if drawn is None:
                ensemble.restart()
        if work > _MOST_WORK:
            return


class Approach(NamedTuple):
    """How much higher the log-likelihood is on a face than at `pull` times its direction."""

    pull: float
    gain: float = 0.0
    error: float = 0.0


def approach(part: Part, theta: Floats, face: Floats, seed: int) -> Approach:
    """The gain follows from the shares of the draws that fall on the face."""
    if part.moves_on(face):
        return Approach(FAR)
    simulator = Simulator(part, face, seed)
    simulator.draw(theta, 100)
    sample = simulator.draw(theta, min(10_000, max(100, _MOST_WORK / simulator.sweep_work)))
    if sample is None:
        raise degenerate(part)
    gain, errors = 0.0, []
    for sign, chain in zip((-1, 1), sample.series, strict=False):
        on_face = chain.on_face.reshape(len(chain.on_face), -1).T.astype(float)
        gain += sign * np.log(on_face.mean(axis=0)).sum()
        errors += list(mean_errors(on_face) / on_face.mean(axis=0))
    return Approach(simulator.pull, float(gain), float(np.linalg.norm(errors)))
