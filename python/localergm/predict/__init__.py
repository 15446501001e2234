"""Simulation, and prior and posterior predictive checks."""

from localergm.predict.comparison import Comparison as Comparison
from localergm.predict.comparison import compare as compare
from localergm.predict.predictive import Distribution as Distribution
from localergm.predict.predictive import Predictive as Predictive
from localergm.predict.predictives import at_estimate as at_estimate
from localergm.predict.predictives import from_graphs as from_graphs
from localergm.predict.simulation import Networks as Networks
from localergm.predict.simulation import Simulation as Simulation
