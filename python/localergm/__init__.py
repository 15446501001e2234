"""Exponential random graph models with local dependence."""

from localergm._core import __version__ as __version__
from localergm.errors import LocalErgmError as LocalErgmError
