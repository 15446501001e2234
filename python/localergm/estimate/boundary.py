"""Whether the maximum likelihood estimate of a dependent model is finite.

It is finite if the pseudo-likelihood estimate is. If that runs off in some direction, no graph one
tie away scores more than the observed graph in that direction, but a distant one may. Annealing
looks for such rivals, which join the choices, until a direction stands or none is left.
"""

from localergm import _core
from localergm.estimate.exact import maximize
from localergm.estimate.part import FAR, Part, Solution
from localergm.estimate.simulator import new_ensemble
from localergm.estimate.span import Floats, Span

_PULLS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
_MOST_ROUNDS = 30
_MOST_WORK = 2e8  # Of one round, once it has tried each pull.


def settle_face(part: Part, choices: _core.Choices, independent: Solution, seed: int) -> Solution:
    """The pseudo-likelihood estimate on the face of the maximum likelihood estimate."""
    absent = part.absent_statistics()
    known = independent.face - absent
    ensemble = new_ensemble(part, part.terms, seed)
    for _ in range(_MOST_ROUNDS):
        solution = maximize(part, choices, known)
        certain = absent | (part.of_one_tie & (part.design.max_out_degree is None))
        if certain[solution.span.undetermined].all():
            break
        _add_rivals(ensemble, choices, independent.theta + FAR * known, solution.face)
        zero = 0 * known
        violation = choices.survey(solution.theta, zero, solution.face, 0.5)[1]
        gram = choices.survey(solution.theta, solution.face, zero, 0.5)[0]
        if violation < 1e-6 and Span.of(gram, ~part.decays).free.sum() == solution.span.free.sum():
            break
    return solution


def _add_rivals(
    ensemble: _core.Ensemble, choices: _core.Choices, origin: Floats, face: Floats
) -> None:
    work = 0.0
    for _ in range(8):
        for pull in _PULLS:
            for theta in (origin + pull * face, origin + (pull + 3) * face, origin + FAR * face):
                drawn = ensemble.scores(theta, (4, 1, 1))
                work += _MOST_WORK if drawn is None else drawn[2]
            ensemble.add_rivals(choices)
            if drawn is None:
                ensemble.restart()
        if work > _MOST_WORK:
            return
