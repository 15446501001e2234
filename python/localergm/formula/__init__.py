"""Model terms in the syntax of R's ergm: parsing them, and binding them to a network."""

from localergm.formula.design import Design as Design
from localergm.formula.formula import Formula as Formula
from localergm.formula.formula import parse as parse
from localergm.formula.formula import statistics as statistics
