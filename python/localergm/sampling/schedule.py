"""What an automatic run does at the end of a round. It never looks at the clock."""

import math
from dataclasses import replace

from localergm.sampling.diagnostics import MAX_R_HAT, MIN_ESS, Diagnosis
from localergm.sampling.run import WORK_PER_SECOND, Run
from localergm.sampling.target import Target

# A run this cheap goes on to this many draws and iterations a chain before its first check.
_CHEAP_WORK = 1.2 * WORK_PER_SECOND
_AMPLE_DRAWS, _AMPLE_ITERATIONS = 1000, 2000
_LEAST_GROWTH, _MOST_GROWTH = 1.2, 2.0
# The draws of all chains are thinned to fit `_STORED_BYTES`, within these bounds on their number.
_STORED_BYTES = 250e6
_LEAST_STORED, _MOST_STORED = 2400, 20_000


def next_round(target: Target, run: Run) -> tuple[Run, Diagnosis | None]:
    """The run, finished or with a new goal, and the diagnosis behind that."""
    # More draws cannot repair auxiliary draws that do not mix.
    if run.settings.draws is not None or not run.auxiliary_mixed:
        return replace(run, status="finished"), None
    ample = min(max(_AMPLE_DRAWS, _AMPLE_ITERATIONS // run.spacing), _most_stored(run))
    if run.goal < ample and run.work < _CHEAP_WORK:
        return replace(run, goal=ample, store=run.store.with_room(ample)), None
    run, diagnosis = _diagnosed(target, run)
    if diagnosis.passed.all():
        return replace(run, status="finished"), diagnosis
    return _grown(run, diagnosis), diagnosis


def _diagnosed(target: Target, run: Run) -> tuple[Run, Diagnosis]:
    """Drops the first half of the draws if warm-up was too short.

    The sign is that the ESS doubles without the first quarter. The drift may last beyond it, and
    diagnostics on ranks would not notice a few wild draws.
    """
    quantities = target.label_free(run.draws)

    def diagnose_from(first: int) -> Diagnosis:
        return Diagnosis.of(quantities._replace(values=quantities.values[..., first:]), run.threads)

    whole = diagnose_from(0)
    if whole.least_ess >= MIN_ESS / 2:
        return run, whole
    if not diagnose_from(run.goal // 4).least_ess > 2 * whole.least_ess:
        return run, whole
    early = run.goal // 2
    kept = range(early, run.goal)
    store = run.store.with_room(len(kept), kept)
    discarded = run.discarded + early * run.spacing
    return replace(run, goal=len(kept), store=store, discarded=discarded), diagnose_from(early)


def _grown(run: Run, diagnosis: Diagnosis) -> Run:
    # ESS grows in proportion to the draws, and the excess of R-hat over 1 falls in proportion.
    by_ess = MIN_ESS / max(diagnosis.least_ess, 1.0)
    by_r_hat = math.sqrt((diagnosis.worst_r_hat - 1) / (MAX_R_HAT - 1))
    growth = 1.1 * max(by_ess, by_r_hat)
    growth = max(_LEAST_GROWTH, growth) if growth < _MOST_GROWTH else _MOST_GROWTH
    goal, step, most = math.ceil(run.goal * growth), 1, _most_stored(run)
    if goal > most >= run.goal * _LEAST_GROWTH:
        goal = most
    while goal > most:
        goal, step = math.ceil(goal / 2), 2 * step
    # The last draw stays, so that the next follows it at the new spacing.
    kept = range((run.goal - 1) % step, run.goal, step)
    goal = max(goal, len(kept) + 1)
    store = run.store.with_room(goal, kept)
    return replace(run, goal=goal, spacing=run.spacing * step, store=store)


def _most_stored(run: Run) -> int:
    """The most draws that a chain keeps."""
    chains = run.settings.chains
    fitting = int(_STORED_BYTES / run.store.bytes_per_draw)
    return max(200, _LEAST_STORED // chains, min(fitting, _MOST_STORED // chains))
