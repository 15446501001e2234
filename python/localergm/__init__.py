"""Exponential random graph models with local dependence."""

from localergm import datasets as datasets
from localergm._core import __version__ as __version__
from localergm.errors import LocalErgmError as LocalErgmError
from localergm.formula import statistics as statistics
from localergm.network import Network as Network
from localergm.network import read_network as read_network
from localergm.storage import load as load
