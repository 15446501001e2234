"""The beta model, the p1 model and their log-linear form."""

from localergm.degree.models import BetaModel as BetaModel
from localergm.degree.models import P1Model as P1Model
