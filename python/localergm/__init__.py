"""Exponential random graph models with local dependence."""

from localergm import datasets as datasets
from localergm._core import __version__ as __version__
from localergm.errors import ConvergenceWarning as ConvergenceWarning
from localergm.errors import LocalErgmError as LocalErgmError
from localergm.formula import statistics as statistics
from localergm.models.blocks import Dirichlet as Dirichlet
from localergm.models.blocks import StickBreaking as StickBreaking
from localergm.models.ergm import ERGM as ERGM
from localergm.models.local_ergm import LocalERGM as LocalERGM
from localergm.models.priors import Gamma as Gamma
from localergm.models.priors import Normal as Normal
from localergm.models.priors import Priors as Priors
from localergm.models.priors import Uniform as Uniform
from localergm.models.priors import Wishart as Wishart
from localergm.network import Network as Network
from localergm.network import read_network as read_network
from localergm.predict import Comparison as Comparison
from localergm.predict import Predictive as Predictive
from localergm.predict import Simulation as Simulation
from localergm.predict import compare as compare
from localergm.results.posterior import Posterior as Posterior
from localergm.sampling.interrupts import Interrupted as Interrupted
from localergm.sampling.interrupts import last_interrupted as last_interrupted
from localergm.storage import load as load
from localergm.table_export import format_table as format_table
from localergm.table_export import write_table as write_table
