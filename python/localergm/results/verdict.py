"""Whether a run can be trusted, in words."""

import numpy as np

from localergm.errors import listing
from localergm.sampling.diagnostics import MAX_R_HAT, MIN_ESS, Diagnosis
from localergm.sampling.run import WORK_PER_SECOND, Run


def faults(run: Run, names: list[str], diagnosis: Diagnosis) -> dict[str, str]:
    """Each reason why the run has not converged: a few words, and the sentences behind them."""
    found = {}
    if run.status == "interrupted":
        found["interrupted"] = (
            f"Interrupted after {run.n_draws:,} draws a chain, so not converged. "
            "extend() goes on with the run."
        )
    if not run.auxiliary_mixed:
        found["not converged: auxiliary draws do not mix"] = (
            "Not converged: networks simulated from the model mix too slowly for these draws to "
            "be trusted, whatever their R-hat. This is the mark of a near-degenerate model. Use "
            "gwesp in place of triangles and gwdegree in place of stars, or smaller blocks."
        )
    if run.status == "capped" and (run.settings.draws or not diagnosis.passed.all()):
        found["not converged: stopped at the cap on work"] = (
            f"Not converged: stopped at the cap on work, with {run.n_draws:,} draws a chain from "
            f"about {run.work / WORK_PER_SECOND:,.3g} s of one core. {_shortfall(names, diagnosis)}"
            "extend() goes on, and max_work= sets the cap."
        )
    elif not diagnosis.passed.all() and not found:
        found["not converged"] = (
            f"Not converged. {_shortfall(names, diagnosis)}extend() goes on until it is."
        )
    return found


def _shortfall(names: list[str], diagnosis: Diagnosis) -> str:
    if diagnosis.passed.all():
        return ""
    if np.isnan(diagnosis.ess).all():
        return "There are too few draws to judge. "
    failed = [names[at] for at in np.argsort(diagnosis.ess) if not diagnosis.passed[at]]
    return (
        f"The worst R-hat is {diagnosis.worst_r_hat:.3f} (it should be below {MAX_R_HAT}) and the "
        f"least ESS {diagnosis.least_ess:,.0f} (at least {MIN_ESS}); short of that: "
        f"{listing(failed, most=5)}. "
    )
