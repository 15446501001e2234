"""The ways in which a Monte Carlo fit ends without an estimate."""

from localergm.errors import LocalErgmError
from localergm.estimate.part import Part

_ADVICE = (
    "Use gwesp(0.5, fixed=TRUE) in place of triangle terms and gwdegree in place of k-stars, or a "
    "smaller, fixed decay, or confine the dependence to blocks with le.LocalERGM."
)


class SearchError(LocalErgmError):
    """The search from one start has failed."""


def degenerate(part: Part) -> SearchError:
    return SearchError(
        f"The model {part.bound.within_formula!r} is degenerate on this network: before its "
        "coefficients can reproduce the observed statistics, nearly all its probability jumps to "
        "graphs that are far denser. An estimate from the sparse phase alone would not be the "
        f"maximum likelihood estimate, so none is given. {_ADVICE}"
    )


def unsettled(part: Part) -> SearchError:
    causes = ["the model is nearly degenerate, so that its chain mixes slowly"]
    if part.decays.any():
        causes.append("the network says little about a decay, which fixed=TRUE would settle")
    if part.bound.network.n_missing:
        causes.append("too many ties are missing to determine every coefficient")
    return SearchError(
        f"The Monte Carlo fit of {part.bound.within_formula!r} did not converge. "
        f"Probably {', or '.join(causes)}. {_ADVICE}"
    )
